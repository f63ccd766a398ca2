/* Which parts of a key hold all the rows that a condition can be true of. */
#ifndef MKB_ENGINE_DML_KEY_PLAN_H
#define MKB_ENGINE_DML_KEY_PLAN_H

#include "engine/session.h"

struct mkb_key_plan {
    struct mkb_range *ranges; /* in order; a zeroed one is the whole table */
    size_t count;
    bool points; /* each is one value of a unique key */
    bool merges; /* they are of several keys, and the rows are then taken in the table's order */
    bool sorts;  /* all of them are read before the first row is used */
    bool covers; /* a SELECT reads a secondary key alone */
    bool by_ref; /* a SELECT looks one value up, and reads on for as long as it stays the same */
    bool impossible; /* a key shows that no row can match, so a server does not even start */
    bool no_key_can; /* the condition names no column that starts a key, so a server scans too */
};

static inline bool mkb_bound_is(const struct mkb_bound *bound, enum mkb_operator op)
{
    return bound->kind == MKB_BOUND_CALL && mkb_expr_is(bound->expr, op);
}

/* `where` may be NULL. What it takes from rows other than `source` is read through `eval` now. */
bool mkb_key_plan_make(struct mkb_key_plan *plan, const struct mkb_table *table,
                       const struct mkb_bound *where, uint32_t source, const struct mkb_eval *eval,
                       struct mkb_arena *arena, struct mkb_error *err);

#endif
