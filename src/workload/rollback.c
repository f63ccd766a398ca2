/* Taking back changes of generated rows, for good or while a workload is paused. */
#include "workload/run.h"

static bool set_row(struct mkb_table_plan *table, uint64_t serial, bool live,
                    struct mkb_slice state, struct mkb_error *err)
{
    struct mkb_serials *serials = &table->generated->serials;
    bool is_live = mkb_serials_is_live(serials, serial);

    /* Removal is also what drops a state. */
    if (is_live && !state.size && !mkb_serials_remove(serials, serial, err))
        return false;
    if (live && (!is_live || !state.size) && !mkb_serials_restore(serials, serial, err))
        return false;
    if (!state.size)
        return true;

    uint8_t *kept = mkb_serials_touch(serials, serial, err);

    return kept && memcpy(memset(kept, 0, serials->stride), state.data, state.size);
}

bool mkb_actor_undo(struct mkb_actor *actor, struct mkb_error *err)
{
    for (size_t i = actor->undo.count; i--;) {
        const struct mkb_generated_change *change = &actor->undo.items[i];
        struct mkb_slice before = {change->before,
                                   change->before ? change->table->history->stride : 0};

        for (uint64_t n = 0; n < change->count; n++) {
            if (!set_row(change->table, change->serial + n, change->operation != MKB_LOG_INSERT,
                         before, err))
                return false;
        }
    }
    return true;
}

static bool save_rows(struct mkb_workload_run *run, const struct mkb_generated_change *change)
{
    const struct mkb_serials *serials = &change->table->generated->serials;

    for (uint64_t serial = change->serial; serial < change->serial + change->count; serial++) {
        struct mkb_hidden_row row = {change->table, serial, mkb_serials_is_live(serials, serial)};
        struct mkb_slice state = mkb_serials_state(serials, serial);

        if ((state.size && !mkb_arena_copy(&run->hidden_states, state, &row.state, run->err)) ||
            !mkb_list_push(&run->hidden, row, run->err))
            return false;
    }
    return true;
}

static void pin_tables(const struct mkb_plan *plan, bool pinned)
{
    for (size_t i = 0; i < plan->tables.count; i++)
        plan->tables.items[i]->generated->pinned = pinned;
}

bool mkb_hide_open_changes(struct mkb_workload_run *run)
{
    pin_tables(&run->plan, true);
    for (size_t i = 0; i < run->actor_count; i++) {
        struct mkb_actor *actor = &run->actors[i];

        for (size_t n = 0; n < actor->undo.count; n++) {
            if (!save_rows(run, &actor->undo.items[n]))
                return false;
        }
        if (!mkb_actor_undo(actor, run->err))
            return false;
    }
    return true;
}

bool mkb_show_open_changes(struct mkb_workload_run *run)
{
    pin_tables(&run->plan, false);
    for (size_t i = 0; i < run->hidden.count; i++) {
        const struct mkb_hidden_row *row = &run->hidden.items[i];

        if (!set_row(row->table, row->serial, row->live, row->state, run->err))
            return false;
    }
    run->hidden.count = 0;
    mkb_arena_reset(&run->hidden_states);
    return true;
}
