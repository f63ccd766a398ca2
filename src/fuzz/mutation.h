/* The changes that the mutator makes. Each is false if it has found nothing to change. */
#ifndef MKB_FUZZ_MUTATION_H
#define MKB_FUZZ_MUTATION_H

#include "base/random.h"
#include "fuzz/loose.h"
#include "mkbinlog/fuzz.h"

struct mkb_mutation {
    struct mkb_loose_log log; /* never empty */
    size_t index;             /* of the event to change */
    struct mkb_random random;
    mkb_byte_mutator *bytes; /* may be NULL */
    struct mkb_slice other;  /* a log to take events from */
};

static inline uint64_t mkb_mutation_draw(struct mkb_mutation *mutation, uint64_t bound)
{
    return mkb_random_below(&mutation->random, bound);
}

/* Appends other bytes than `old`: as many with `same_size`, else at most `most`. */
void mkb_put_mutated(struct mkb_mutation *mutation, struct mkb_buf *out, struct mkb_slice old,
                     bool same_size, size_t most);

/* A field that the decoder names, a column's value, whether it is NULL, or a whole row. */
bool mkb_mutate_field(struct mkb_mutation *mutation);

/* A name, a text or a status variable, with the lengths that count it. */
bool mkb_mutate_text(struct mkb_mutation *mutation);

#endif
