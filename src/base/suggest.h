/* The known name nearest to a misspelt one, for error messages. */
#ifndef MKB_BASE_SUGGEST_H
#define MKB_BASE_SUGGEST_H

#include "base/error.h"

/* Start with {.typed = name}, offer each known name, then add the result to the error. */
struct mkb_suggestion {
    struct mkb_slice typed;
    struct mkb_slice nearest;
    size_t distance;
};

void mkb_suggestion_offer(struct mkb_suggestion *suggestion, struct mkb_slice known);

/* Appends "; did you mean 'x'?" if any name was near enough. Returns false. */
bool mkb_error_suggest(struct mkb_error *err, const struct mkb_suggestion *suggestion);

#endif
