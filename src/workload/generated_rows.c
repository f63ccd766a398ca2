/* Changes of generated rows. They reach the log as recipes, and no row is written out here. */
#include "engine/transaction.h"
#include "types/temporal.h"
#include "workload/field.h"
#include "workload/run.h"

enum {
    LEAST_RANGE = 16,  /* rows, from which the log does better to measure them itself */
    MOST_REDRAWS = 64, /* in search of a value that differs from the old */
};

static uint8_t *new_state(struct mkb_turn *turn)
{
    struct mkb_state_copies *copies = &turn->run->states[turn->actor->states];

    copies->bytes += turn->table->history->stride;
    return mkb_arena_alloc(&copies->arena, turn->table->history->stride, turn->err);
}

static uint8_t *copy_state(struct mkb_turn *turn, struct mkb_slice state)
{
    uint8_t *copy = new_state(turn);

    return copy ? memcpy(copy, state.data, state.size) : NULL;
}

static bool note_change(struct mkb_turn *turn, uint64_t serial, uint64_t count,
                        const uint8_t *before)
{
    struct mkb_actor *actor = turn->actor;
    struct mkb_generated_change change = {turn->table, turn->statement->given->operation, serial,
                                          count, before};

    turn->changed += count;
    if (!turn->table->table->schema->transactional) {
        mkb_statement_note_plain_change(turn->session, turn->table->table);
        return true;
    }
    /* A session that is alone meets no deadlock, and is never paused in a transaction. */
    return (!actor->rolls_back && turn->run->actor_count == 1) ||
           mkb_list_push(&actor->undo, change, turn->err);
}

/* WRITESET */

MKB_HOT bool log_integer_keys(struct mkb_turn *turn, uint32_t key, uint64_t serial, uint64_t count)
{
    const struct mkb_table *table = turn->table->table;
    const struct mkb_values *values = mkb_history_edition(turn->table->history, serial)
                                          ->columns[table->schema->keys[key].parts[0].column];
    struct mkb_log_session *log = turn->session->log;
    uint64_t run = values->step == 1 && !values->nulls ? count : 1;

    for (uint64_t end = serial + count; serial < end; serial += run) {
        uint64_t draw = mkb_field_draw(values, serial, 0);

        if (!mkb_field_is_null(values, draw) &&
            !mkb_log_add_keys(log, table->opened, key, mkb_field_number(values, draw, serial), run,
                              turn->err))
            return false;
        if (serial + run < end && !mkb_log_wants_keys(log))
            break;
    }
    return true;
}

static bool log_other_keys(struct mkb_turn *turn, uint64_t serial, uint64_t count,
                           const uint8_t *state)
{
    const struct mkb_table_plan *table = turn->table;
    struct mkb_log_session *log = turn->session->log;
    struct mkb_buf *image = &turn->run->scratch;

    for (uint64_t i = 0; i < count && mkb_log_wants_keys(log); i++) {
        image->size = 0;
        mkb_history_put_columns(table->history, serial + i, state, table->key_columns, image);
        if (!mkb_buf_check(image, turn->err) ||
            !mkb_log_add_row_keys(log, table->table->opened, mkb_buf_slice(image), turn->err))
            return false;
    }
    return true;
}

MKB_HOT bool log_keys(struct mkb_turn *turn, uint64_t serial, uint64_t count, const uint8_t *state)
{
    const struct mkb_schema *schema = turn->table->table->schema;

    if (!turn->table->integer_keys)
        return log_other_keys(turn, serial, count, state);
    for (uint32_t key = 0; key < schema->key_count; key++) {
        if (schema->keys[key].unique && !log_integer_keys(turn, key, serial, count))
            return false;
    }
    return true;
}

/* Rows */

static void set_recipe(struct mkb_log_image *image, const struct mkb_history *history,
                       uint64_t serial, const uint8_t *state)
{
    image->source = &history->source;
    image->key = serial;
    image->version = (uintptr_t)state;
    image->bytes.size = mkb_history_row_size(history, serial, state);
}

MKB_HOT bool log_row(struct mkb_turn *turn, uint64_t serial, const uint8_t *before,
                     const uint8_t *after)
{
    struct mkb_log_change *change = &turn->statement->change;
    bool has_before = change->operation != MKB_LOG_INSERT;
    bool has_after = change->operation != MKB_LOG_DELETE;

    if (!turn->run->logs)
        return true;
    if (has_before)
        set_recipe(&change->before, turn->table->history, serial, before);
    if (has_after)
        set_recipe(&change->after, turn->table->history, serial, after);
    if (!turn->session->running.mapped && !mkb_turn_map(turn))
        return false;
    change->table = turn->table->table->opened;
    return mkb_log_row(turn->session->log, change, turn->err) &&
           (!has_before || log_keys(turn, serial, 1, before)) &&
           (!has_after || log_keys(turn, serial, 1, after));
}

static bool log_range(struct mkb_turn *turn, uint64_t first, uint64_t count)
{
    if (!turn->run->logs)
        return true;
    if (count < LEAST_RANGE) {
        for (uint64_t serial = first; serial < first + count; serial++) {
            if (!log_row(turn, serial, NULL, NULL))
                return false;
        }
        return true;
    }
    if (!turn->session->running.mapped && !mkb_turn_map(turn))
        return false;

    struct mkb_log_change change = {
        .table = turn->table->table->opened,
        .operation = MKB_LOG_INSERT,
        .after = {.source = &turn->table->history->source, .key = first},
    };

    return mkb_log_row_range(turn->session->log, &change, count, turn->err) &&
           log_keys(turn, first, count, NULL);
}

static void give(const struct mkb_history *history, uint8_t *state, uint32_t column,
                 struct mkb_slice field)
{
    uint8_t *room = mkb_store_le(state + history->columns[column].slot,
                                 MKB_VERSION_GIVEN | field.size, MKB_VERSION_SIZE);

    if (field.size)
        memcpy(room, field.data, field.size);
}

/* Sets the foreign keys that the statement assigns. `*given` is false if a parent is lacking. */
static bool give_parents(struct mkb_turn *turn, uint8_t *state, bool *given)
{
    const struct mkb_table_plan *table = turn->table;

    *given = true;
    for (size_t i = 0; *given && i < table->parents.count; i++) {
        const struct mkb_parent_plan *parent = &table->parents.items[i];
        struct mkb_picked picked;
        bool found = false;

        if (!mkb_bit(turn->statement->assigned, parent->key->columns[0]))
            continue;
        if (!mkb_pick_parent(turn, parent, 0, NULL, &picked, &found))
            return false;
        *given = found || parent->optional;
        for (uint32_t n = 0; n < parent->key->column_count; n++) {
            struct mkb_slice field = {0};

            if (found && !mkb_picked_field(turn, parent->parent, &picked,
                                           parent->key->parent_columns[n], &field))
                return false;
            give(table->history, state, parent->key->columns[n], field);
        }
    }
    return true;
}

static bool keep_state(struct mkb_turn *turn, uint64_t serial, const uint8_t *state)
{
    uint8_t *kept = mkb_serials_touch(&turn->table->generated->serials, serial, turn->err);

    return kept && memcpy(kept, state, turn->table->history->stride);
}

/* Each child has a state, to remember its parents by. */
static bool insert_children(struct mkb_turn *turn, uint64_t *count)
{
    struct mkb_serials *serials = &turn->table->generated->serials;
    bool given = true;

    for (*count = 0; *count < turn->wanted; ++*count) {
        uint8_t *state = new_state(turn);
        uint64_t serial = serials->count;

        if (!state || !give_parents(turn, state, &given))
            return false;
        if (!given)
            break;
        serials->count++;
        if (!keep_state(turn, serial, state) || !log_row(turn, serial, NULL, state))
            return false;
        if (*count % 4096 == 4095 && !mkb_engine_goes_on(turn->session->engine, turn->err))
            return false;
    }
    return true;
}

static bool fail_exhausted(const struct mkb_turn *turn)
{
    const struct mkb_table_plan *table = turn->table;

    return mkb_fail(turn->err, MKB_INVALID,
                    "column '%.*s' of '%.*s' has run out of unique values; give it a wider type "
                    "or range, or insert fewer rows",
                    MKB_SHOW(table->table->schema->columns[table->scarcest].name),
                    MKB_SHOW_TABLE(table));
}

bool mkb_generated_insert(struct mkb_turn *turn)
{
    struct mkb_table_plan *plan = turn->table;
    struct mkb_table *table = plan->table;
    uint64_t first = plan->generated->serials.count, count = turn->wanted;

    if (count > plan->serial_limit - first)
        return fail_exhausted(turn);
    if (plan->parents.count ? !insert_children(turn, &count) : !log_range(turn, first, count))
        return false;
    if (!count)
        return true;
    plan->generated->serials.count = first + count;
    if (table->has_auto_increment) {
        const struct mkb_values *ids = &plan->values[table->auto_increment_column];
        uint64_t last = mkb_field_number(ids, 0, first + count - 1);
        uint64_t next = ids->most - last < ids->step ? ids->most : last + ids->step;

        table->next_auto_increment = MKB_MAX(table->next_auto_increment, next);
        table->kept_counters[0] = MKB_MAX(table->kept_counters[0], last + (last < ids->most));
    }
    return note_change(turn, first, count, NULL) && mkb_note_inserted(turn, first, count);
}

static void next_versions(const struct mkb_turn *turn, uint8_t *state)
{
    const struct mkb_table_plan *table = turn->table;

    for (size_t i = 0; i < turn->statement->drawn.count; i++) {
        uint32_t column = turn->statement->drawn.items[i];
        uint8_t *slot = state + table->history->columns[column].slot;
        uint32_t version = (uint32_t)mkb_load_le(slot, MKB_VERSION_SIZE);

        mkb_store_le(slot, table->first_version | ((version + 1) & 0xffff), MKB_VERSION_SIZE);
    }
}

static bool find_difference(struct mkb_turn *turn, uint64_t serial, struct mkb_slice before,
                            const uint8_t *after, bool *differs)
{
    const struct mkb_history *history = turn->table->history;
    struct mkb_buf *old = &turn->run->scratch, *fresh = &turn->run->other_scratch;

    for (size_t i = 0; !*differs && i < turn->statement->drawn.count; i++) {
        uint32_t column = turn->statement->drawn.items[i];
        struct mkb_slice state = mkb_slice_of(after, history->stride);

        if (mkb_history_plainly_differs(history, serial, before, state, column)) {
            *differs = true;
            break;
        }
        old->size = fresh->size = 0;
        mkb_history_put_field(history, serial, before, column, old);
        mkb_history_put_field(history, serial, state, column, fresh);
        if (!mkb_buf_check(old, turn->err) || !mkb_buf_check(fresh, turn->err))
            return false;
        *differs = !mkb_slice_equal(mkb_buf_slice(old), mkb_buf_slice(fresh));
    }
    return true;
}

static bool give_time(struct mkb_turn *turn, uint8_t *state)
{
    const struct mkb_history *history = turn->table->history;
    struct mkb_buf *field = &turn->run->scratch;

    for (size_t i = 0; i < turn->statement->stamped.count; i++) {
        uint32_t column = turn->statement->stamped.items[i];

        field->size = 0;
        mkb_temporal_pack_now(&turn->session->values, &history->schema->columns[column].type,
                              field);
        if (!mkb_buf_check(field, turn->err))
            return false;
        give(history, state, column, mkb_buf_slice(field));
    }
    return true;
}

/* The row's present state as a copy, or NULL if it has none. */
static bool copy_present(struct mkb_turn *turn, uint64_t serial, const uint8_t **copy)
{
    struct mkb_slice state = mkb_serials_state(&turn->table->generated->serials, serial);

    *copy = state.size ? copy_state(turn, state) : NULL;
    return *copy || !state.size;
}

bool mkb_generated_update(struct mkb_turn *turn, uint64_t serial)
{
    const uint8_t *before = NULL;
    bool differs = false, given = true;

    if (!copy_present(turn, serial, &before))
        return false;

    struct mkb_slice old = mkb_slice_of(before, before ? turn->table->history->stride : 0);
    uint8_t *after = before ? copy_state(turn, old) : new_state(turn);

    if (!after)
        return false;
    /* A server logs nothing for a row that stays as it was. */
    for (unsigned draws = 0; !differs && draws < MOST_REDRAWS; draws++) {
        next_versions(turn, after);
        if (turn->statement->sets_parent && !give_parents(turn, after, &given))
            return false;
        if (!given)
            return true;
        if (!find_difference(turn, serial, old, after, &differs))
            return false;
    }
    if (!differs)
        return true;
    if (turn->table->table->schema->transactional)
        mkb_store_le(after, turn->actor->stamp, MKB_STAMP_SIZE);
    return give_time(turn, after) && keep_state(turn, serial, after) &&
           note_change(turn, serial, 1, before) && log_row(turn, serial, before, after);
}

bool mkb_generated_delete(struct mkb_turn *turn, uint64_t serial)
{
    const uint8_t *before = NULL;

    return copy_present(turn, serial, &before) &&
           mkb_serials_remove(&turn->table->generated->serials, serial, turn->err) &&
           note_change(turn, serial, 1, before) && log_row(turn, serial, before, NULL);
}
