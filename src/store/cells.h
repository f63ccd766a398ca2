/*
 * The memory of a store's rows and index entries. It is cut from blocks, which are huge pages once
 * there are many, and is freed all at once with the store. A cell that is given back waits for
 * another of its class of sizes. A zeroed struct is empty, and may be moved.
 */
#ifndef MKB_STORE_CELLS_H
#define MKB_STORE_CELLS_H

#include "base/error.h"

enum {
    MKB_CELL_CLASSES = 48 /* up to 4 KiB; a larger cell is a block of its own */
};

struct mkb_cell_block;

struct mkb_cells {
    struct mkb_cell_block *blocks;
    uint8_t *next;
    size_t left, total;
    void *spare[MKB_CELL_CLASSES]; /* lists, linked through each cell's first bytes */
};

/* At least one byte, not zeroed. NULL on failure. */
void *mkb_cell_new(struct mkb_cells *cells, size_t size, struct mkb_error *err);

uint8_t mkb_cell_class(size_t size);
void mkb_cell_free(struct mkb_cells *cells, void *cell, uint8_t size_class);

void mkb_cells_free(struct mkb_cells *cells);

#endif
