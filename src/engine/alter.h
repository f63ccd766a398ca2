/* The parts of ALTER TABLE: its actions, how the server would do it, and the rows. */
#ifndef MKB_ENGINE_ALTER_H
#define MKB_ENGINE_ALTER_H

#include "engine/draft.h"

/* How a finished draft differs from the old table. A stored column is one that is not virtual. */
enum mkb_alter_change {
    MKB_ADDS_STORED = 1 << 0,
    MKB_DROPS_STORED = 1 << 1,
    MKB_MOVES_STORED = 1 << 2, /* also by adding or dropping one before it */
    MKB_ADDS_VIRTUAL = 1 << 3,
    MKB_DROPS_VIRTUAL = 1 << 4,
    MKB_MOVES_VIRTUAL = 1 << 5,
    MKB_SHUFFLES_VIRTUAL = 1 << 6, /* an old one gets another, or a new one, before it */
    MKB_RENAMES_COLUMN = 1 << 7,
    MKB_RELABELS = 1 << 8, /* another type, in which the stored bytes mean the same */
    MKB_ALLOWS_NULL = 1 << 9,
    MKB_FORBIDS_NULL = 1 << 10,
    MKB_ADDS_PRIMARY = 1 << 11, /* or the unique key that stands in for one */
    MKB_DROPS_PRIMARY = 1 << 12,
    MKB_ADDS_UNIQUE = 1 << 13,
    MKB_DROPS_UNIQUE = 1 << 14,
    MKB_ADDS_KEY = 1 << 15,
    MKB_DROPS_KEY = 1 << 16,
    MKB_RENAMES_KEY = 1 << 17,
    MKB_CHANGES_FOREIGN_KEYS = 1 << 18,
    MKB_CHANGES_OPTIONS = 1 << 19,
    MKB_RECREATES = 1 << 20,
    MKB_NEEDS_NO_ROWS = 1 << 21,    /* a new column's implicit value may be a bad one */
    MKB_NEEDS_COPY = 1 << 22,       /* values must be computed or checked */
    MKB_RETYPES = 1 << 23,          /* or converted */
    MKB_IS_COPY_AT_SIGHT = 1 << 24, /* the server does not even ask the engine */
};

/*
 * The log does not say how an ALTER was done, but its errors and its waits depend on that, and so
 * does whether the server looks at the clock and the time zone, which the Query event then carries.
 */
enum mkb_alter_method {
    MKB_ALTER_INSTANTLY,
    MKB_ALTER_IN_PLACE, /* with no pass over the rows */
    MKB_ALTER_BUILDS,   /* an index, inside InnoDB */
    MKB_ALTER_REBUILDS, /* the table, inside InnoDB */
    MKB_ALTER_COPIES,   /* row by row into a new table */
};

struct mkb_alter_plan {
    uint32_t changes;
    enum mkb_alter_method method;
    bool *emptied;        /* marks old partitions whose rows go; may be NULL */
    bool spares_old_rows; /* the statement may yet have to wait, and start again */
};

/* Applies all actions but those on partitions to a draft that has the old columns. */
bool mkb_alter_apply(struct mkb_draft *draft);

uint32_t mkb_alter_changes(const struct mkb_draft *draft);
/* Whether the statement has this option with this value. */
bool mkb_alter_says(const struct mkb_draft *draft, const char *option, const char *value);
/* Whether every packed value of the old type is the same value of the new one. */
bool mkb_type_keeps_bytes(const struct mkb_type *type, const struct mkb_type *old);
/* Whether an old column's type changes in a way that needs a copy. */
bool mkb_alter_retypes(const struct mkb_draft *draft, const struct mkb_draft_column *column);
/* Whether the column is new, and has an implicit value that rows may not be able to take. */
bool mkb_alter_lacks_value(const struct mkb_draft *draft, const struct mkb_draft_column *column);

/* Fails if the statement's ALGORITHM or LOCK rules the method out. */
bool mkb_alter_make_plan(struct mkb_draft *draft, struct mkb_alter_plan *plan);

/* Notes what the server evaluates of the DEFAULT CURRENT_TIMESTAMP columns of the new table. */
void mkb_alter_note_clock(const struct mkb_draft *draft, const struct mkb_alter_plan *plan);
void mkb_alter_note_default(struct mkb_ddl *ddl, const struct mkb_type *type,
                            const struct mkb_column_rules *rules);

/* Fails if a copy would change a column at either end of a foreign key. */
bool mkb_alter_check_key_ends(struct mkb_draft *draft);
/* Fails if one of the draft's rows has no parent under a new foreign key. */
bool mkb_alter_check_parents(struct mkb_draft *draft);

/*
 * Gives the draft its rows and its AUTO_INCREMENT counter. The rows are the old store, reshaped, or
 * a new one.
 */
bool mkb_alter_rows(struct mkb_draft *draft, const struct mkb_alter_plan *plan);

/* After the rows: what InnoDB keeps of the counter, and what it loses. */
bool mkb_alter_settle_counter(struct mkb_draft *draft, const struct mkb_alter_plan *plan);

/*
 * Calls `visit` with the fields of each row but those of `skipped` partitions, which may be NULL.
 */
bool mkb_alter_visit_rows(struct mkb_ddl *ddl, const struct mkb_table *table, const bool *skipped,
                          bool (*visit)(void *context, const struct mkb_slice *fields),
                          void *context);

#endif
