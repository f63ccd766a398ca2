/*
 * Where the rows of a MyISAM table lie in its data files, which is the order of a scan. A new row
 * takes the block that was freed last, or else goes at the end. Rows of varying length also split,
 * join and chain blocks. A zeroed struct has no rows.
 */
#ifndef MKB_STORE_HEAP_H
#define MKB_STORE_HEAP_H

#include "base/list.h"
#include "store/tree.h"
#include "types/schema.h"

/*
 * A place is the key of a record in a table with no clustered key: the partition, how many rows had
 * been generated before it, and an offset.
 */
#define MKB_PLACE_SIZE 16

struct mkb_heap_file {
    struct mkb_block *last_freed;
    uint64_t size;
};

struct mkb_heap {
    struct mkb_tree blocks;               /* by place */
    MKB_LIST(struct mkb_heap_file) files; /* by partition */
    uint64_t size;                        /* of them all */
};

/* One operation's view of a heap. */
struct mkb_heap_access {
    struct mkb_heap *heap;
    const struct mkb_schema *schema;
    uint64_t generated;
    struct mkb_error *err;
};

/* Appends the place that the partition's next new row will have. */
void mkb_heap_next_place(const struct mkb_heap_access *access, uint32_t partition,
                         struct mkb_buf *out);

/* A new row, whose place that was. */
bool mkb_heap_insert(const struct mkb_heap_access *access, uint32_t partition,
                     const struct mkb_slice *fields);
/* These take the place of a row, which may be a generated one, and the fields that it had. */
bool mkb_heap_update(const struct mkb_heap_access *access, struct mkb_slice place,
                     const struct mkb_slice *old, const struct mkb_slice *fields);
bool mkb_heap_delete(const struct mkb_heap_access *access, struct mkb_slice place,
                     const struct mkb_slice *old);

/* From now on new rows go at the end. */
void mkb_heap_forget_holes(struct mkb_heap *heap);
void mkb_heap_free(struct mkb_heap *heap);

/* The bytes that MyISAM packs a row of varying length into. */
uint64_t mkb_packed_row_size(const struct mkb_schema *schema, const struct mkb_slice *fields);

#endif
