/*
 * JSON documents in one column often differ only inside their strings, and generated ones always
 * do. A stencil is the text of such a document with gaps for the strings, and filling it in takes a
 * fraction of the time of printing.
 */
#ifndef MKB_CHANGES_STENCILS_H
#define MKB_CHANGES_STENCILS_H

#include "base/buf.h"
#include "base/list.h"

enum {
    MKB_STENCIL_DOCUMENT = 256 /* the size from which a document gets none */
};

struct mkb_stencil;

/* A zeroed struct has none. */
struct mkb_stencils {
    MKB_LIST(struct mkb_stencil) all;
    uint8_t by_size[MKB_STENCIL_DOCUMENT]; /* the newest for documents of a size, counted from 1 */
    unsigned attempts;
    struct mkb_buf text, scratch;
};

/*
 * Prints what mkb_json_print would or, if `quoted`, mkb_json_print_quoted. `quoted` must be the
 * same in every call.
 */
bool mkb_stencils_print(struct mkb_stencils *stencils, struct mkb_buf *out,
                        struct mkb_slice document, bool quoted, struct mkb_error *err);

void mkb_stencils_free(struct mkb_stencils *stencils);

#endif
