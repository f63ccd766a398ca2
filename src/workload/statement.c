/* One generated statement, in the frame that the engine gives every statement. */
#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/locks.h"
#include "engine/statement_logging.h"
#include "workload/run.h"

enum {
    MOST_PICKS = 32, /* in search of rows that no child holds back */
};

/* Whether the engine has a part in the table's statements, beyond their frame. */
static bool involves_engine(const struct mkb_table_plan *plan)
{
    const struct mkb_table *table = plan->table;

    return plan->stored || table->references.count || table->foreign_keys.count ||
           (plan->operations != 1U << MKB_LOG_INSERT && mkb_store_record_count(table->rows));
}

bool mkb_turn_map(struct mkb_turn *turn)
{
    struct mkb_session *session = turn->session;

    mkb_statement_note_write(session, turn->table->table);
    if (turn->has_targets)
        return mkb_statement_map_all(session, session->targets.items, session->targets.count,
                                     turn->err);
    return mkb_statement_map(session, turn->table->table, turn->statement->given->operation,
                             turn->err);
}

static bool change_picks(struct mkb_turn *turn)
{
    const struct mkb_picked *picks = turn->run->picks.items;
    size_t count = turn->run->picks.count, stored = turn->table->stored ? count : 0;
    bool updates = turn->statement->given->operation == MKB_LOG_UPDATE;

    while (stored < count && picks[stored].record)
        stored++;
    if (stored && !mkb_stored_change(turn, picks, stored))
        return false;
    for (size_t i = stored; i < count; i++) {
        if (!(updates ? mkb_generated_update : mkb_generated_delete)(turn, picks[i].serial))
            return false;
    }
    return true;
}

static bool meet_empty_table(struct mkb_turn *turn)
{
    const struct mkb_workload_run *run = turn->run;
    const char *verb = turn->statement->given->operation == MKB_LOG_UPDATE ? "update" : "delete";

    if (mkb_table_plan_has(turn->table, MKB_LOG_INSERT) || turn->actor->rolls_back || turn->barred)
        return true;
    /* A rollback may bring rows back. */
    turn->barred = run->rolling_back > 0;
    return turn->barred || mkb_fail(turn->err, MKB_INVALID,
                                    "'%.*s' has no row to %s, after %" PRIu64
                                    " transactions; insert some first, or in this workload",
                                    MKB_SHOW_TABLE(turn->table), verb, run->committed);
}

static bool change_rows(struct mkb_turn *turn)
{
    bool may_repick = turn->table->stored && turn->statement->given->operation == MKB_LOG_DELETE;

    for (unsigned round = 0; round < (may_repick ? MOST_PICKS : 1) && turn->changed < turn->wanted;
         round++) {
        if (!mkb_pick_rows(turn, turn->wanted - turn->changed))
            return false;
        if (!turn->run->picks.count)
            return turn->changed || meet_empty_table(turn);
        if (!change_picks(turn))
            return false;
    }
    return true;
}

void mkb_turn_note_obstacle(struct mkb_turn *turn)
{
    struct mkb_error *err = turn->err;

    memcpy(turn->run->obstacle, err->message, strlen(err->message) + 1);
    *err = (struct mkb_error){0};
}

bool mkb_turn_met_lock(struct mkb_turn *turn)
{
    if (!turn->session->running.met_lock || turn->err->status != MKB_UNSUPPORTED)
        return false;
    turn->session->running.met_lock = false;
    turn->barred = true;
    mkb_turn_note_obstacle(turn);
    return true;
}

/* A lock, or a child deep in a cascade, undoes the statement; the transaction goes on. */
static bool recover(struct mkb_turn *turn, size_t inserted, size_t records)
{
    struct mkb_session *session = turn->session;

    if (turn->err->status == MKB_SQL_ERROR && turn->err->sql_code == ER_ROW_IS_REFERENCED_2)
        mkb_turn_note_obstacle(turn);
    else if (session->running.changed_plain || !mkb_turn_met_lock(turn))
        return false;
    turn->changed = 0;
    turn->actor->inserted.count = inserted;
    turn->actor->records.count = records;
    return mkb_statement_undo_changes(session, turn->err);
}

static bool work(struct mkb_turn *turn)
{
    struct mkb_session *session = turn->session;
    struct mkb_table *table = turn->table->table;
    enum mkb_log_operation operation = turn->statement->given->operation;

    session->running.text = turn->statement->text;
    session->running.shows_update = operation == MKB_LOG_UPDATE;
    session->values.used_zone = turn->statement->uses_zone;
    turn->has_targets = involves_engine(turn->table);
    if (turn->has_targets ? !mkb_targets_open(session, table, 1U << operation, NULL, turn->err)
                          : !mkb_statement_use(session, table, true, turn->err))
        return false;
    if (!turn->wanted)
        return true;
    if (operation != MKB_LOG_INSERT)
        return change_rows(turn);
    return turn->table->stored ? mkb_stored_insert(turn) : mkb_generated_insert(turn);
}

/* Small transactions spend most of their time in the frame, which these need only once. */
static bool opens_again(const struct mkb_turn *turn, int64_t now)
{
    return turn->statement == turn->run->repeatable && turn->wanted &&
           mkb_statement_open_again(turn->session, turn->run->repeatable_id, now);
}

static bool open_and_work(struct mkb_turn *turn, int64_t now)
{
    size_t inserted = turn->actor->inserted.count, records = turn->actor->records.count;

    mkb_statement_open(turn->session, now, turn->err);
    return work(turn) || recover(turn, inserted, records);
}

bool mkb_turn_take(struct mkb_turn *turn)
{
    const struct mkb_workload_statement *given = turn->statement->given;
    struct mkb_workload_run *run = turn->run;
    int64_t now = run->plan.context->time;

    turn->wanted = given->least_rows;
    if (given->most_rows > given->least_rows)
        turn->wanted += mkb_random_below(&run->random, given->most_rows - given->least_rows + 1);
    if (!(opens_again(turn, now) ? mkb_generated_insert(turn) : open_and_work(turn, now)))
        return mkb_plan_blame(&run->plan, given->table.origin);
    run->repeatable =
        given->operation == MKB_LOG_INSERT && !turn->has_targets ? turn->statement : NULL;
    run->repeatable_id = turn->session->running.query_id;
    turn->barred &= !turn->changed;
    turn->actor->has_changes |= turn->changed > 0;
    run->rough_size += turn->changed * turn->table->typical_size;
    return mkb_statement_close(turn->session, now, true, turn->err);
}
