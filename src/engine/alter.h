/* The parts of ALTER TABLE: its actions, how the server would do it, and the rows. */
#ifndef MKB_ENGINE_ALTER_H
#define MKB_ENGINE_ALTER_H

#include "engine/draft.h"

/*
 * The log does not say how an ALTER was done, but its errors depend on that, and so does whether
 * the server looks at the clock and the time zone, which the Query event then carries.
 */
enum mkb_alter_method {
    MKB_ALTER_INSTANTLY,
    MKB_ALTER_IN_PLACE, /* with no pass over the rows */
    MKB_ALTER_BUILDS,   /* an index, or the table anew, inside InnoDB */
    MKB_ALTER_COPIES,   /* row by row into a new table */
};

/* Applies all actions but those on partitions to a draft that has the old columns. */
bool mkb_alter_apply(struct mkb_draft *draft);

/* Fails if the statement's ALGORITHM or LOCK rules the method out. */
bool mkb_alter_choose_method(struct mkb_draft *draft, enum mkb_alter_method *method);

/* Notes what the server evaluates of the DEFAULT CURRENT_TIMESTAMP columns of the new table. */
void mkb_alter_note_clock(const struct mkb_draft *draft, enum mkb_alter_method method);
void mkb_alter_note_default(struct mkb_ddl *ddl, const struct mkb_type *type,
                            const struct mkb_column_rules *rules);

/* Whether every packed value of the old type is the same value of the new one. */
bool mkb_type_keeps_bytes(const struct mkb_type *type, const struct mkb_type *old);

/*
 * Gives the draft its rows and its AUTO_INCREMENT counter. The rows are the old store, reshaped, or
 * a new one. `emptied` marks old partitions whose rows go, and may be NULL.
 */
bool mkb_alter_rows(struct mkb_draft *draft, enum mkb_alter_method method, const bool *emptied);

#endif
