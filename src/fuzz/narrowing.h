/* What a corpus's options allow. */
#ifndef MKB_FUZZ_NARROWING_H
#define MKB_FUZZ_NARROWING_H

#include "fuzz/sample.h"
#include "mkbinlog/fuzz.h"

/* Start it zeroed, and end it with mkb_list_free(&narrowing.pantries). */
struct mkb_narrowing {
    MKB_LIST(struct mkb_pantry) pantries; /* one for each version */
    bool bans_event[256];
};

/* A name that is not known is MKB_USAGE. */
bool mkb_narrowing_read(struct mkb_narrowing *narrowing, const struct mkb_corpus_options *options,
                        struct mkb_error *err);

#endif
