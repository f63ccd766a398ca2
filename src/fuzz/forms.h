/* The files of a corpus, in the forms that harnesses take. */
#ifndef MKB_FUZZ_FORMS_H
#define MKB_FUZZ_FORMS_H

#include "base/staging.h"
#include "fuzz/sample.h"
#include "mkbinlog/fuzz.h"

/* Start it zeroed, but for the first three. */
struct mkb_forms {
    const struct mkb_corpus_options *options;
    struct mkb_staging *staging;
    struct mkb_error *err;
    uint64_t count;      /* of logs so far */
    struct mkb_map seen; /* the kinds of event and of token that have been written */
    struct mkb_buf out, key, dictionary;
};

bool mkb_forms_add(struct mkb_forms *forms, const struct mkb_sample *sample);
bool mkb_forms_finish(struct mkb_forms *forms);
void mkb_forms_free(struct mkb_forms *forms);

#endif
