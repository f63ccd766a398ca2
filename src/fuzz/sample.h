/* One log that a corpus may take: a drawn scenario, and what building it gives. */
#ifndef MKB_FUZZ_SAMPLE_H
#define MKB_FUZZ_SAMPLE_H

#include "fuzz/coverage.h"
#include "fuzz/ingredients.h"

/* A version, and for each kind of ingredient a bit for each that may be used with it. */
struct mkb_pantry {
    struct mkb_dialect dialect;
    uint64_t usable[MKB_INGREDIENT_KIND_COUNT];
    bool has_key_type; /* INT is allowed */
};

/* A zeroed one is empty. */
struct mkb_sample {
    struct mkb_buf scenario, log, changes;
    struct mkb_features features;
};

/* Writes the scenario, and notes the choices that were made. */
void mkb_sample_draw(struct mkb_sample *sample, const struct mkb_pantry *pantry, uint64_t seed,
                     struct mkb_coverage *coverage);

/* Builds the scenario's first file. `*built` is false if the version cannot run the scenario. */
bool mkb_sample_build(struct mkb_sample *sample, bool *built, struct mkb_error *err);
void mkb_sample_free(struct mkb_sample *sample);

/* Takes out the ingredients that the version cannot build. */
bool mkb_pantry_try(struct mkb_pantry *pantry, struct mkb_error *err);

#endif
