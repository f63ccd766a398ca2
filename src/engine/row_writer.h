/*
 * Changing one table's rows for one statement: the store, foreign keys, triggers and the log. The
 * statement's targets must be open.
 */
#ifndef MKB_ENGINE_ROW_WRITER_H
#define MKB_ENGINE_ROW_WRITER_H

#include "engine/row_auto_increment.h"

/* The rows that the expressions of DML can name. */
enum mkb_dml_source {
    MKB_SOURCE_TARGET,
    MKB_SOURCE_SELECTED,
    MKB_SOURCE_OFFERED,
    MKB_SOURCE_NEW,
    MKB_SOURCE_OLD,
};

/* Where a statement runs: at the top, or in a trigger that `caller` is firing. */
struct mkb_dml {
    struct mkb_session *session;
    struct mkb_error *err;
    struct mkb_writer *caller;
    const struct mkb_trigger *trigger;
};

struct mkb_writer {
    struct mkb_dml dml;
    struct mkb_table *table;
    struct mkb_table *source;   /* of INSERT ... SELECT, which triggers may not change either */
    struct mkb_row_builder row; /* the new row */
    struct mkb_slice *old;      /* the fields of the row that is being updated or deleted */
    bool ignore, single_row;    /* the second: an INSERT of one row of values */
    bool fresh_rows;            /* an INSERT of values that starts each row from the defaults */
    bool overwrites;            /* duplicates: it is a REPLACE or an upsert */
    bool defers_nulls;          /* NOT NULL is tested once the row is whole, not column by column */
    bool has_copies;     /* MariaDB's way of that: copies of the columns, which can be NULL */
    unsigned triggers;   /* mkb_trigger_bit of each kind that the table has */
    uint8_t *partitions; /* those that may take rows; NULL for all */
    struct mkb_auto_increment ids;
    struct mkb_log_row_detail detail;

    /* For the writer of a cascade: the writer whose row causes it, and through which key. */
    const struct mkb_writer *cause;
    const struct mkb_foreign_key *through;
    bool updating;    /* the present change is an update */
    bool replacing;   /* its deletes make room for `row` */
    bool has_parents; /* mkb_check_parents_first has passed the row */
};

/* A zeroed writer, or one that failed to open, can be closed. It must not move while open. */
bool mkb_writer_open(struct mkb_writer *writer, const struct mkb_dml *dml, struct mkb_table *table,
                     bool ignore);
void mkb_writer_close(struct mkb_writer *writer);

/* Starts on a row. Fails once the build is cancelled. */
bool mkb_writer_next(struct mkb_writer *writer);

/*
 * Gives a column the value, or with none its DEFAULT. A NULL for a NOT NULL column is left for
 * mkb_writer_settle_null, since a BEFORE trigger may yet replace it.
 */
bool mkb_writer_assign(struct mkb_writer *writer, uint32_t column, const struct mkb_value *value);

/* Fails where a server would not even try to store such a value in the column. */
bool mkb_writer_admit_type(const struct mkb_writer *writer, uint32_t column,
                           const struct mkb_bound *value);
bool mkb_writer_copy(struct mkb_writer *writer, uint32_t column, struct mkb_eval *eval,
                     const struct mkb_bound *value);

/* A server reads the date that a column has by default, and may find it wrong in this mode. */
bool mkb_writer_check_default(struct mkb_writer *writer, uint32_t column);

/* Whether the server would give the column the very bytes of the column `value`, unconverted. */
bool mkb_writer_copies(const struct mkb_writer *writer, uint32_t column,
                       const struct mkb_bound *value);

/* Whether the expression is a NOW() that the column takes as an instant, and its assignment. */
bool mkb_writer_takes_now(const struct mkb_writer *writer, uint32_t column,
                          const struct mkb_expr *expr);
bool mkb_writer_assign_now(struct mkb_writer *writer, uint32_t column, const struct mkb_expr *now);

/* `insists`: it is an error even outside strict mode, as in an INSERT of one row. */
bool mkb_writer_settle_null(struct mkb_writer *writer, uint32_t column, bool insists);
bool mkb_writer_settle_nulls(struct mkb_writer *writer, bool inserting, bool insists);

/* The same for a column that has just been assigned, unless the test is put off. */
bool mkb_writer_admit_null(struct mkb_writer *writer, uint32_t column, bool insists);

/* Sees to the generated columns once values have replaced deferred NULLs. */
bool mkb_writer_follow_settled(struct mkb_writer *writer);

/* Deferred NULLs can outlast their row: none, that of one column, or all that the row has. */
void mkb_writer_clear_left_nulls(const struct mkb_writer *writer);
void mkb_writer_leave_null(const struct mkb_writer *writer, uint32_t column);
void mkb_writer_leave_nulls(const struct mkb_writer *writer, enum mkb_trigger_event event);

/* Fails if one of them is in a column that a row without deferred NULLs assigns. */
bool mkb_writer_meet_left_nulls(const struct mkb_writer *writer, const uint8_t *named);

/* Sets `defers_nulls` for a row that is about to be inserted or updated. */
void mkb_writer_plan_nulls(struct mkb_writer *writer, enum mkb_trigger_event event);

/*
 * Ends such a row after its triggers, generated columns too. `missing` is NULL for an update, and
 * else marks the columns that nothing has assigned, which are left alone.
 */
bool mkb_writer_settle_deferred(struct mkb_writer *writer, enum mkb_trigger_event event,
                                bool insists, const uint8_t *missing);

/*
 * These make one change and log it, and fire no trigger. One that fails has changed nothing. An
 * insert reports a duplicate in `written`; the others take a locked row whose fields are in `old`.
 */
bool mkb_writer_insert(struct mkb_writer *writer, struct mkb_written *written);
bool mkb_writer_update(struct mkb_writer *writer, const struct mkb_found *row);
bool mkb_writer_delete(struct mkb_writer *writer, const struct mkb_found *row);

/* Whether a key has the column as one of its parts. */
bool mkb_table_indexes(const struct mkb_table *table, uint32_t column);

/* Whether it is a generated column that counts as written with those, or by an insert for NULL. */
bool mkb_writer_generates(const struct mkb_writer *writer, uint32_t column, const uint8_t *written);

/*
 * To the columns that an update names, adds those that follow: by triggers, ON UPDATE, generation.
 * The second adds only the last of these.
 */
void mkb_writer_mark_written(const struct mkb_writer *writer, uint8_t *written);
void mkb_writer_mark_generated(const struct mkb_writer *writer, uint8_t *written);

/*
 * For an update whose `detail.assigned` is set. With partitions a server reads every column in case
 * the row must move; the second tells whether it does so even where it finds the row by its key.
 */
bool mkb_writer_may_change_partition(const struct mkb_writer *writer);
bool mkb_writer_reads_whole_rows(const struct mkb_writer *writer);

/* Adds the virtual columns that count as written because an update's expression reads them. */
void mkb_writer_mark_read(const struct mkb_writer *writer, const struct mkb_bound *bound,
                          uint8_t *written);

/* Unless the log needs them, a server computes no generated columns but the `written` ones. */
void mkb_writer_spare_generated(struct mkb_writer *writer, const uint8_t *written);

/* Whether the new row differs from `old`. */
bool mkb_writer_differs(const struct mkb_writer *writer);

/* Whether two rows have other bytes in the key's columns. */
bool mkb_key_differs(const struct mkb_key *key, const struct mkb_slice *a,
                     const struct mkb_slice *b);

static inline bool mkb_writer_changes_key(const struct mkb_writer *writer,
                                          const struct mkb_key *key)
{
    return mkb_key_differs(key, writer->old, writer->row.fields);
}

/* Error 1062, for the new row. */
bool mkb_writer_fail_duplicate(struct mkb_writer *writer, const struct mkb_key *key);

/* After a failure: if IGNORE lets the statement go on without the row, clears it and is true. */
bool mkb_writer_skips(struct mkb_writer *writer);

/* Triggers */

static inline unsigned mkb_trigger_bit(enum mkb_trigger_event event, bool before)
{
    return 1U << (2 * event + before);
}

bool mkb_triggers_run(struct mkb_writer *writer, enum mkb_trigger_event event, bool before);

static inline bool mkb_writer_fire(struct mkb_writer *writer, enum mkb_trigger_event event,
                                   bool before)
{
    return !(writer->triggers & mkb_trigger_bit(event, before)) ||
           mkb_triggers_run(writer, event, before);
}

/* Sets the bits of the columns that the table's BEFORE triggers assign. */
void mkb_triggers_mark_assigned(const struct mkb_table *table, enum mkb_trigger_event event,
                                uint8_t *assigned);

/* And of those that count as written: all that they name in NEW, if only to read them. */
void mkb_triggers_mark_written(const struct mkb_table *table, enum mkb_trigger_event event,
                               uint8_t *written);

/* Whether a trigger for the event names the column of NEW or OLD. */
bool mkb_triggers_use(const struct mkb_table *table, enum mkb_trigger_event event, uint32_t column);

/* A scope with NEW and OLD where there are such rows, and those rows for an evaluation. */
struct mkb_scope mkb_dml_scope(const struct mkb_dml *dml);
void mkb_dml_lend_rows(const struct mkb_dml *dml, struct mkb_eval *eval);

/* The table that a statement names. One that it `changes` must not be in use by a caller. */
struct mkb_table *mkb_dml_table(const struct mkb_dml *dml, const struct mkb_table_ref *ref,
                                bool changes);

/* Once a statement's names are resolved: where MySQL locks its tables, and finds them in use. */
bool mkb_writer_lock(const struct mkb_writer *writer);

/* Makes a bitmap of the partitions in a PARTITION clause, or with none leaves `*named` alone. */
bool mkb_name_partitions(const struct mkb_dml *dml, const struct mkb_table *table,
                         const mkb_names *names, uint8_t **named);

/* Foreign keys */

/* Whether the SQL layer handles foreign keys, in place of InnoDB. */
static inline bool mkb_sql_handles_keys(const struct mkb_writer *writer)
{
    return writer->dml.session->dialect->has[MKB_CASCADES_ARE_LOGGED];
}

/* There, the parents are looked for once, before the row gets its id or goes to InnoDB. */
bool mkb_check_parents_first(struct mkb_writer *writer);

/* Error 1452 unless the new row has its parents. Keys after `last_key` are not looked at. */
bool mkb_check_parents(struct mkb_writer *writer, uint32_t last_key);

/* Does to the children of `old` what their keys say, now that it is deleted or being updated. */
bool mkb_act_on_children(struct mkb_writer *writer);

/* Statements */

bool mkb_dml_insert(const struct mkb_dml *dml, const struct mkb_insert *insert);
bool mkb_dml_update(const struct mkb_dml *dml, const struct mkb_modify *update);
bool mkb_dml_delete(const struct mkb_dml *dml, const struct mkb_modify *deletion);
bool mkb_dml_select(const struct mkb_dml *dml, const struct mkb_select *select);

static inline bool mkb_fields_equal(struct mkb_slice a, struct mkb_slice b)
{
    return !a.data == !b.data && mkb_slice_equal(a, b);
}

static inline bool mkb_writer_has_delete_trigger(const struct mkb_writer *writer)
{
    return writer->triggers &
           (mkb_trigger_bit(MKB_TRIGGER_DELETE, true) | mkb_trigger_bit(MKB_TRIGGER_DELETE, false));
}

#endif
