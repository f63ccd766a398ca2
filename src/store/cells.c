#include "store/cells.h"

#include <stdlib.h>

#include "base/buf.h"

enum {
    LEAST_BLOCK = 1024,
    HUGE_BLOCK = 2 << 20,
    STEP_BITS = 4,           /* the small classes are 16 bytes apart, */
    CLASSES_IN_DOUBLING = 8, /* and the others an eighth */
#ifdef __SANITIZE_ADDRESS__
    LARGEST_CUT = 0, /* so that it sees every cell */
#else
    LARGEST_CUT = 4096,
#endif
};

struct mkb_cell_block {
    struct mkb_cell_block *newer, *older;
    uint8_t bytes[];
};

static unsigned step_bits(size_t size)
{
    return 60 - (unsigned)__builtin_clzll((size - 1) | CLASSES_IN_DOUBLING << STEP_BITS);
}

uint8_t mkb_cell_class(size_t size)
{
    if (size > LARGEST_CUT)
        return MKB_CELL_CLASSES;

    unsigned bits = step_bits(size);

    return (uint8_t)((size_t)(bits - STEP_BITS) * CLASSES_IN_DOUBLING + ((size - 1) >> bits));
}

static uint8_t *adopt(struct mkb_cells *cells, struct mkb_cell_block *block, struct mkb_error *err)
{
    if (!block) {
        mkb_fail_memory(err);
        return NULL;
    }
    *block = (struct mkb_cell_block){.older = cells->blocks};
    if (block->older)
        block->older->newer = block;
    cells->blocks = block;
    return block->bytes;
}

static bool add_block(struct mkb_cells *cells, size_t needed, struct mkb_error *err)
{
    bool is_huge = cells->total >= HUGE_BLOCK;
    size_t size = is_huge ? HUGE_BLOCK : MKB_MAX(cells->total / 2, needed) + LEAST_BLOCK;
    struct mkb_cell_block *block = is_huge ? aligned_alloc(size, size) : malloc(size);

    if (block && is_huge)
        mkb_ask_for_huge_pages(block, size);
    cells->next = adopt(cells, block, err);
    cells->left = block ? size - sizeof *block : 0;
    cells->total += cells->left;
    return block;
}

void *mkb_cell_new(struct mkb_cells *cells, size_t size, struct mkb_error *err)
{
    if (size > LARGEST_CUT)
        return adopt(cells, malloc(sizeof(struct mkb_cell_block) + size), err);

    void **spare = &cells->spare[mkb_cell_class(size)], *cell = *spare;

    if (cell) {
        *spare = *(void **)cell;
        return cell;
    }
    size = ((size - 1) | mkb_low_bits(step_bits(size))) + 1;
    if (size > cells->left && !add_block(cells, size, err))
        return NULL;
    cells->left -= size;
    cells->next += size;
    return cells->next - size;
}

void mkb_cell_free(struct mkb_cells *cells, void *cell, uint8_t size_class)
{
    if (size_class < MKB_CELL_CLASSES) {
        *(void **)cell = cells->spare[size_class];
        cells->spare[size_class] = cell;
        return;
    }

    struct mkb_cell_block *block = (struct mkb_cell_block *)cell - 1;

    *(block->newer ? &block->newer->older : &cells->blocks) = block->older;
    if (block->older)
        block->older->newer = block->newer;
    free(block);
}

void mkb_cells_free(struct mkb_cells *cells)
{
    for (struct mkb_cell_block *block = cells->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *cells = (struct mkb_cells){0};
}
