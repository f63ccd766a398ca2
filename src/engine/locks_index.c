#include "engine/locks_index.h"

#include <xxhash.h>

#include "engine/locks.h"
#include "store/beliefs.h"

enum {
    INDEX_SIZE = sizeof(uintptr_t) + 1 + MKB_PARTITION_SIZE /* with which its places start */
};

void mkb_place(struct mkb_buf *place, const struct mkb_index_id *index, struct mkb_slice entry,
               enum mkb_side side)
{
    const struct mkb_schema *schema = index->table->schema;
    bool secondary = mkb_key_is_secondary(schema, index->key);

    place->size = 0;
    mkb_put_be(place, (uintptr_t)index->table, sizeof(uintptr_t));
    mkb_put_byte(place, secondary ? (uint8_t)(1 + (index->key - schema->keys)) : 0);
    mkb_put_be(place, index->partition, MKB_PARTITION_SIZE);
    mkb_put_byte(place, 0); /* takes the carry after the highest entry */
    mkb_put_slice(place, entry);
    if (side == MKB_AT)
        mkb_put_byte(place, 0);
    if (side != MKB_AFTER || place->failed)
        return;
    while (place->data[place->size - 1] == UINT8_MAX)
        place->size--;
    place->data[place->size - 1]++;
}

static bool check_places(const struct mkb_lock *lock, struct mkb_error *err)
{
    return mkb_buf_check(lock->low, err) && mkb_buf_check(lock->high, err);
}

bool mkb_take_lock(struct mkb_session *session, const struct mkb_lock *lock, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    struct mkb_table_hold *hold;

    if (!mkb_locks_last(session, lock->index.table))
        return true;
    if (!transaction->has_spans && !mkb_list_push(&session->engine->span_lockers, transaction, err))
        return false;
    transaction->has_spans = true;
    hold = mkb_hold_table(transaction, lock->index.table, err);
    if (!hold || !check_places(lock, err))
        return false;
    hold->locks_spans = true;
    hold->locks_gaps |= lock->on_gap;
    hold->unsure |= lock->unsure;
    return mkb_spans_add(lock->exclusive ? &transaction->exclusive : &transaction->shared,
                         mkb_buf_slice(lock->low), mkb_buf_slice(lock->high), err);
}

bool mkb_doubt_locks(struct mkb_session *session, struct mkb_table *table, struct mkb_error *err)
{
    struct mkb_table_hold *hold = mkb_hold_table(session->transaction, table, err);

    if (hold)
        hold->unsure = hold->locks_spans = true;
    return hold;
}

void mkb_release_spans(struct mkb_engine *engine, struct mkb_transaction *transaction)
{
    for (size_t i = 0; transaction->has_spans; i++) {
        if (engine->span_lockers.items[i] == transaction) {
            mkb_list_remove(&engine->span_lockers, i);
            mkb_spans_free(&transaction->shared);
            mkb_spans_free(&transaction->exclusive);
            transaction->has_spans = false;
        }
    }
}

static bool overlaps(const struct mkb_spans *spans, const struct mkb_lock *lock)
{
    return mkb_spans_overlap(spans, mkb_buf_slice(lock->low), mkb_buf_slice(lock->high));
}

static bool conflicts(const struct mkb_transaction *holder, const struct mkb_lock *lock)
{
    return overlaps(&holder->exclusive, lock) ||
           (lock->exclusive && overlaps(&holder->shared, lock));
}

struct mkb_transaction *mkb_span_holder(const struct mkb_session *session,
                                        const struct mkb_lock *lock)
{
    const struct mkb_engine *engine = session->engine;

    for (size_t i = 0; i < engine->span_lockers.count; i++) {
        struct mkb_transaction *other = engine->span_lockers.items[i];

        if (other != session->transaction && conflicts(other, lock) &&
            (session->running.heeds_doubts ||
             !mkb_find_hold(&other->tables, lock->index.table)->unsure))
            return other;
    }
    return NULL;
}

static uint64_t hash_of(const struct mkb_lock *lock)
{
    return XXH3_64bits(lock->low->data, lock->low->size);
}

/* Requests are granted in turn, but one that has a lock on the entry does not queue again. */
static struct mkb_transaction *earlier_waiter(const struct mkb_session *session,
                                              const struct mkb_lock *lock)
{
    const struct mkb_engine *engine = session->engine;

    for (size_t i = 0; i < engine->blocked.count && engine->blocked.items[i] != session; i++) {
        const struct mkb_session *other = engine->blocked.items[i];
        const struct mkb_wait *wait = &other->wait;

        if (wait->kind == MKB_WAIT_ROW && wait->entry == hash_of(lock) &&
            (wait->exclusive || lock->exclusive) &&
            !overlaps(&session->transaction->shared, lock) &&
            !overlaps(&session->transaction->exclusive, lock))
            return other->transaction;
    }
    return NULL;
}

struct mkb_transaction *mkb_entry_holder(const struct mkb_session *session,
                                         const struct mkb_lock *lock, const struct mkb_found *row)
{
    const struct mkb_index_id *index = &lock->index;
    struct mkb_transaction *holder;

    if (row->owner && (!mkb_key_is_secondary(index->table->schema, index->key) ||
                       mkb_record_changed_key(row->record, index->key)))
        return mkb_row_is_anothers(session, row) ? row->owner->holder : NULL;
    if (!mkb_has_rivals(session))
        return NULL;
    holder = mkb_span_holder(session, lock);
    return holder || !session->running.statement ? holder : earlier_waiter(session, lock);
}

bool mkb_pass_holder(struct mkb_session *session, const struct mkb_lock *lock,
                     struct mkb_transaction *holder, struct mkb_error *err)
{
    struct mkb_table_hold *hold;

    if (!check_places(lock, err))
        return false;
    if (!holder || (lock->unsure && !session->running.heeds_doubts))
        return true;
    /* No DDL may take the table from under a scan, even one that only a foreign key has led to. */
    if (!(hold = mkb_hold_table(session->transaction, lock->index.table, err)))
        return false;
    hold->opened = true;
    (void)mkb_wait_for(session, MKB_WAIT_ROW, lock->index.table, holder, err);
    session->wait.entry = hash_of(lock);
    session->wait.exclusive = lock->exclusive;
    session->wait.in_doubt =
        lock->unsure && (session->running.waits > 1 ||
                         mkb_store_has_ghosts(lock->index.table->rows, lock->index.key));
    return false;
}

static bool touches(const struct mkb_transaction *transaction, struct mkb_lock lock,
                    const struct mkb_buf *place)
{
    lock.low = lock.high = place;
    return conflicts(transaction, &lock);
}

bool mkb_gap_may_matter(const struct mkb_session *session, const struct mkb_lock *around)
{
    const struct mkb_engine *engine = session->engine;
    struct mkb_slice index = mkb_slice_of(around->low->data, INDEX_SIZE);
    uint8_t end[INDEX_SIZE + 1] = {[INDEX_SIZE] = UINT8_MAX};

    if (around->low->failed || around->high->failed)
        return true;
    memcpy(end, index.data, INDEX_SIZE);
    for (size_t i = 0; i < engine->span_lockers.count; i++) {
        const struct mkb_transaction *each = engine->span_lockers.items[i];

        if (each == session->transaction && touches(each, *around, around->low) &&
            touches(each, *around, around->high))
            continue;
        if (mkb_spans_overlap(&each->shared, index, mkb_slice_of(end, sizeof end)) ||
            mkb_spans_overlap(&each->exclusive, index, mkb_slice_of(end, sizeof end)))
            return true;
    }
    return false;
}

bool mkb_pass_gap(struct mkb_session *session, const struct mkb_lock *gap, struct mkb_error *err)
{
    struct mkb_lock insertion = *gap, halves = *gap;

    insertion.exclusive = true;
    insertion.unsure |= mkb_store_has_ghosts(gap->index.table->rows, gap->index.key);
    halves.exclusive = false;
    return mkb_pass_holder(session, &insertion, mkb_span_holder(session, &insertion), err) &&
           (!conflicts(session->transaction, &insertion) || mkb_take_lock(session, &halves, err));
}

bool mkb_gaps_are_locked(const struct mkb_engine *engine, const struct mkb_table *table)
{
    for (size_t i = 0; i < engine->span_lockers.count; i++) {
        const struct mkb_table_hold *hold =
            mkb_find_hold(&engine->span_lockers.items[i]->tables, table);

        if (hold && hold->locks_gaps)
            return true;
    }
    return false;
}

static bool has_any_ghosts(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->key_count; i++) {
        if (mkb_store_has_ghosts(table->rows, &table->schema->keys[i]))
            return true;
    }
    return mkb_store_has_ghosts(table->rows, NULL);
}

/* Whether a server may have seen a conflict in the table that is not seen here. */
static bool is_in_doubt(const struct mkb_table_hold *own, const struct mkb_table_hold *other)
{
    const struct mkb_table *table = own->table;

    /* Some indexes have no entries here, and where a page ends its last gap is locked too. */
    return own->unsure || other->unsure || has_any_ghosts(table) ||
           table->index_count != table->schema->key_count ||
           (other->locks_gaps && mkb_store_count(table->rows) > MKB_MOST_ROWS_COUNTED);
}

/*
 * 0 if the transaction cannot be in the way. One with locks on rows is likelier than one without.
 */
static unsigned suspicion(const struct mkb_table_hold *own, const struct mkb_transaction *other)
{
    const struct mkb_table_hold *hold = mkb_find_hold(&other->tables, own->table);

    if (!hold || !own->table->schema->transactional || !(hold->writes || hold->locks_spans) ||
        !is_in_doubt(own, hold))
        return 0;
    return 1 + hold->locks_spans + (other->undo.count > 0);
}

bool mkb_pass_unknown_locks(struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;
    const mkb_table_holds *own = &session->transaction->tables;
    struct mkb_wait likeliest = {0};
    unsigned most = 0;

    for (size_t i = 0; i < mkb_transaction_count(engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(engine, i);

        for (size_t k = 0; other != session->transaction && k < own->count; k++) {
            unsigned weight = own->items[k].statement == session->running.query_id
                                  ? suspicion(&own->items[k], other)
                                  : 0;

            if (weight > most)
                likeliest = (struct mkb_wait){MKB_WAIT_ROW, own->items[k].table, other};
            most = MKB_MAX(most, weight);
        }
    }
    if (!most)
        return true;
    (void)mkb_wait_for(session, likeliest.kind, likeliest.table, likeliest.holder, err);
    session->wait.in_doubt = has_any_ghosts(likeliest.table);
    return false;
}

static bool pass_row(struct mkb_session *session, struct mkb_table *table,
                     const struct mkb_found *row, struct mkb_error *err)
{
    struct mkb_buf place = {0};
    struct mkb_lock lock = {{table, NULL, row->partition}, &place, &place, .exclusive = true};
    bool passed;

    mkb_place(&place, &lock.index, row->id, MKB_AT);
    passed = mkb_pass_holder(session, &lock, mkb_entry_holder(session, &lock, row), err);
    mkb_buf_free(&place);
    return passed;
}

bool mkb_lock_row(struct mkb_session *session, struct mkb_table *table, struct mkb_found *row,
                  struct mkb_error *err)
{
    if (!mkb_store_adopt(table->rows, row, err))
        return false;
    if ((mkb_row_is_anothers(session, row) || mkb_has_rivals(session)) &&
        !pass_row(session, table, row, err))
        return false;
    return mkb_store_lock(table->rows, mkb_statement_undo(session, table), row, err);
}
