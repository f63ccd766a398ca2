/*
 * InnoDB's locks on index entries and on the gaps between them. Each is a span of places, which are
 * byte strings in the order of the index: an entry has one, and a gap has all between two entries.
 * So a scan's locks are one span, and a lock on an entry that goes away is a lock on its gap.
 *
 * The store knows the rest: who owns a row, and so the entries that the owner made or deleted.
 */
#ifndef MKB_ENGINE_LOCKS_INDEX_H
#define MKB_ENGINE_LOCKS_INDEX_H

#include "engine/locks_wait.h"
#include "store/entries.h"

/* Each partition has indexes of its own. */
struct mkb_index_id {
    struct mkb_table *table;
    const struct mkb_key *key; /* as in a range */
    uint32_t partition;
};

enum mkb_side {
    MKB_BEFORE,
    MKB_AT,
    MKB_AFTER,
};

/* Sets `place`. Before or after, `entry` may be the start of entries; an empty one is of all. */
void mkb_place(struct mkb_buf *place, const struct mkb_index_id *index, struct mkb_slice entry,
               enum mkb_side side);

/* A lock to take or to get past. The two places are the same for that of one entry. */
struct mkb_lock {
    struct mkb_index_id index;
    const struct mkb_buf *low, *high;
    bool exclusive;
    bool unsure; /* a server may not ask for it, so only a statement that may wait does */
    bool on_gap; /* or on an entry that may go away */
};

/* Whether another session could meet the locks that the running statement takes. */
static inline bool mkb_locks_last(const struct mkb_session *session, const struct mkb_table *table)
{
    return (mkb_session_holds_changes(session) || session->running.lingers) &&
           session->engine->logging && table->schema->transactional && !table->temporary;
}

/* Whether other transactions have more locks than the store knows of, or wait for some. */
static inline bool mkb_has_rivals(const struct mkb_session *session)
{
    const struct mkb_engine *engine = session->engine;

    return engine->span_lockers.count > session->transaction->has_spans || engine->blocked.count;
}

/* Keeps the lock, if locks last. Nothing is in the way of a gap, and entries have been passed. */
bool mkb_take_lock(struct mkb_session *session, const struct mkb_lock *lock, struct mkb_error *err);

/* Notes that a server may have locked more or less of the table than the transaction has. */
bool mkb_doubt_locks(struct mkb_session *session, struct mkb_table *table, struct mkb_error *err);

/* Who is in the way of a lock on an entry, or NULL. The second knows the row's owner too. */
struct mkb_transaction *mkb_span_holder(const struct mkb_session *session,
                                        const struct mkb_lock *lock);
struct mkb_transaction *mkb_entry_holder(const struct mkb_session *session,
                                         const struct mkb_lock *lock, const struct mkb_found *row);

/* Waits unless `holder` is NULL. */
bool mkb_pass_holder(struct mkb_session *session, const struct mkb_lock *lock,
                     struct mkb_transaction *holder, struct mkb_error *err);

/* False if there is no need to find the gap of a new entry, which `around` just encloses. */
bool mkb_gap_may_matter(const struct mkb_session *session, const struct mkb_lock *around);

/* Lets a new entry into the gap that `gap` spans. Own locks on it then cover both its halves. */
bool mkb_pass_gap(struct mkb_session *session, const struct mkb_lock *gap, struct mkb_error *err);

/* Whether any transaction may have a lock on a gap of the table. */
bool mkb_gaps_are_locked(const struct mkb_engine *engine, const struct mkb_table *table);

/* For a statement that expects to wait and has not: waits for a lock that cannot be ruled out. */
bool mkb_pass_unknown_locks(struct mkb_session *session, struct mkb_error *err);

void mkb_release_spans(struct mkb_engine *engine, struct mkb_transaction *transaction);

static inline bool mkb_row_is_anothers(const struct mkb_session *session,
                                       const struct mkb_found *row)
{
    return row->owner && row->owner->holder != session->transaction;
}

/* Makes the transaction the owner of a row that was not found by a locking scan. */
bool mkb_lock_row(struct mkb_session *session, struct mkb_table *table, struct mkb_found *row,
                  struct mkb_error *err);

#endif
