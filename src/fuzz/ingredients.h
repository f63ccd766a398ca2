/*
 * What a corpus's scenarios are made of. In the templates:
 *     <a|b|c>     is one of these, which may be templates again
 *     <3*,e#>     is ",e1,e2,e3"
 *     ~           is any digit
 * An ingredient need not suit every version: each version tries it once, alone.
 */
#ifndef MKB_FUZZ_INGREDIENTS_H
#define MKB_FUZZ_INGREDIENTS_H

#include <stddef.h>

struct mkb_ingredient {
    const char *types; /* of its columns, with commas between; NULL if it has none */
    const char *text;
    const char *values; /* of a column */
};

enum mkb_ingredient_kind {
    MKB_INGREDIENT_SETTING, /* lines under `server` */
    MKB_INGREDIENT_COLUMN,  /* a declaration, for a table whose rows go in with IGNORE */
    MKB_INGREDIENT_STORY,   /* a line for each step, with table names that no other story has */
    MKB_INGREDIENT_EVENTS,  /* the middle of a transaction, in a scenario of events */
    MKB_INGREDIENT_KIND_COUNT
};

enum {
    MKB_MOST_INGREDIENTS = 64 /* of a kind */
};

/* Each list ends with one that has no text. */
extern const struct mkb_ingredient *const mkb_ingredients[MKB_INGREDIENT_KIND_COUNT];

#endif
