/* Waits, and the locks on rows. */
#include "engine/locks.h"

#include <xxhash.h>

static void put_holder(struct mkb_buf *out, const struct mkb_transaction *holder)
{
    if (holder->session)
        mkb_put_format(out, "session '%.*s'", MKB_SHOW(holder->session->name));
    else
        mkb_put_format(out, "the prepared XA transaction '%.*s'", (int)holder->xa.gtrid_size,
                       (const char *)holder->xa.data);
}

static void describe(struct mkb_buf *out, const struct mkb_wait *wait)
{
    static const char *const locks[] = {
        [MKB_WAIT_ROW] = "row", [MKB_WAIT_METADATA] = "metadata", [MKB_WAIT_TABLE] = "table"};

    if (!wait->holder) {
        mkb_put_text(out, "a lock that has been released");
        return;
    }
    mkb_put_format(out, "the %s lock that ", locks[wait->kind]);
    put_holder(out, wait->holder);
    mkb_put_format(out, " holds %s %.*s.%.*s", wait->kind == MKB_WAIT_ROW ? "in" : "on",
                   MKB_SHOW(wait->table->schema->database), MKB_SHOW(wait->table->schema->name));
}

void mkb_session_describe_wait(const struct mkb_session *session, struct mkb_buf *out)
{
    describe(out, &session->wait);
}

static bool closes_circle(const struct mkb_session *session, const struct mkb_transaction *holder)
{
    while (holder && holder->session && holder->session != session)
        holder = holder->session->wait.holder;
    return holder && holder->session == session;
}

/* Which transaction a server rolls back depends on how many locks each holds. */
static bool fail_deadlock(const struct mkb_session *session, const struct mkb_wait *wait,
                          struct mkb_error *err)
{
    struct mkb_buf text = {0};

    describe(&text, wait);
    for (const struct mkb_session *next = wait->holder->session; next != session;
         next = next->wait.holder->session) {
        mkb_put_format(&text, ", and session '%.*s' for ", MKB_SHOW(next->name));
        describe(&text, &next->wait);
    }
    if (mkb_buf_check(&text, err))
        (void)mkb_refuse(err, "deadlock: session '%.*s' waits for %s; end one transaction sooner",
                         MKB_SHOW(session->name), mkb_buf_text(&text));
    mkb_buf_free(&text);
    return false;
}

bool mkb_wait_for(struct mkb_session *session, enum mkb_wait_kind kind,
                  const struct mkb_table *table, struct mkb_transaction *holder,
                  struct mkb_error *err)
{
    struct mkb_wait wait = {kind, table, holder};
    char memory[512];
    struct mkb_buf text = mkb_buf_fixed(memory, sizeof memory);

    session->running.met_lock = true;
    if (closes_circle(session, holder))
        return fail_deadlock(session, &wait, err);
    describe(&text, &wait);
    /* Only a statement that the engine can run again may wait; for others this is the end. */
    if (session->running.statement && !session->running.changed_plain) {
        if (!session->running.has_waited && !mkb_list_push(&session->engine->blocked, session, err))
            return false;
        session->running.has_waited = true;
        session->transaction->waited |= kind == MKB_WAIT_ROW;
        session->wait = wait;
        holder->waiters++;
    }
    return mkb_refuse(err, "the statement needs %s, and cannot wait for it here",
                      mkb_buf_text(&text));
}

void mkb_stop_waiting(struct mkb_session *session)
{
    struct mkb_engine *engine = session->engine;

    if (session->wait.holder)
        session->wait.holder->waiters--;
    session->wait = (struct mkb_wait){0};
    for (size_t i = 0; session->running.has_waited && i < engine->blocked.count; i++) {
        if (engine->blocked.items[i] == session) {
            mkb_list_remove(&engine->blocked, i);
            return;
        }
    }
}

void mkb_wake_waiters(struct mkb_engine *engine, struct mkb_transaction *holder)
{
    for (size_t i = 0; holder->waiters && i < engine->blocked.count; i++) {
        struct mkb_wait *wait = &engine->blocked.items[i]->wait;

        if (wait->holder == holder) {
            wait->holder = NULL;
            holder->waiters--;
        }
    }
}

bool mkb_session_is_blocked(const struct mkb_session *session)
{
    return session->wait.kind != MKB_WAIT_NONE;
}

struct mkb_session *mkb_engine_unblocked(struct mkb_engine *engine)
{
    for (size_t i = 0; i < engine->blocked.count; i++) {
        if (!engine->blocked.items[i]->wait.holder)
            return engine->blocked.items[i];
    }
    return NULL;
}

const struct mkb_table_hold *mkb_find_hold(const mkb_table_holds *holds,
                                           const struct mkb_table *table)
{
    for (size_t i = holds->count; i-- > 0;) {
        if (holds->items[i].table == table)
            return &holds->items[i];
    }
    return NULL;
}

struct mkb_table_hold *mkb_hold_table(struct mkb_transaction *transaction, struct mkb_table *table,
                                      struct mkb_error *err)
{
    struct mkb_table_hold *hold =
        (struct mkb_table_hold *)mkb_find_hold(&transaction->tables, table);

    if (!hold && (hold = mkb_list_add(&transaction->tables, err)))
        hold->table = table;
    return hold;
}

void mkb_release_holds(struct mkb_engine *engine, struct mkb_transaction *transaction)
{
    transaction->tables.count = 0;
    if (!transaction->locks_widely)
        return;
    transaction->locks_widely = false;
    mkb_map_free(&transaction->shared_rows);
    for (size_t i = 0; i < engine->wide_lockers.count; i++) {
        if (engine->wide_lockers.items[i] == transaction) {
            mkb_list_remove(&engine->wide_lockers, i);
            return;
        }
    }
}

static bool lock_widely(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;

    if (!transaction->locks_widely &&
        !mkb_list_push(&session->engine->wide_lockers, transaction, err))
        return false;
    transaction->locks_widely = true;
    return true;
}

/* A row under a shared lock cannot change, so its image identifies it. */
struct shared_key {
    const struct mkb_table *table;
    XXH128_hash_t image;
};

static struct shared_key shared_key_of(const struct mkb_table *table, const struct mkb_found *row)
{
    return (struct shared_key){table, XXH3_128bits(row->image.data, row->image.size)};
}

static bool bars_row(const struct mkb_transaction *other, const struct mkb_table *table,
                     const struct mkb_found *row, bool exclusive)
{
    const struct mkb_table_hold *hold = mkb_find_hold(&other->tables, table);
    struct shared_key key;

    if (!hold || hold->every_row)
        return hold;
    if (!exclusive)
        return false;
    key = shared_key_of(table, row);
    return mkb_map_find(&other->shared_rows, mkb_slice_of(&key, sizeof key));
}

static bool pass_row(struct mkb_session *session, const struct mkb_table *table,
                     const struct mkb_found *row, bool exclusive, struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;

    if (row->owner)
        return !mkb_row_is_anothers(session, row) ||
               mkb_wait_for(session, MKB_WAIT_ROW, table, row->owner->holder, err);
    for (size_t i = 0; i < engine->wide_lockers.count; i++) {
        struct mkb_transaction *other = engine->wide_lockers.items[i];

        if (other != session->transaction && bars_row(other, table, row, exclusive))
            return mkb_wait_for(session, MKB_WAIT_ROW, table, other, err);
    }
    return true;
}

bool mkb_lock_row(struct mkb_session *session, struct mkb_table *table, struct mkb_found *row,
                  struct mkb_error *err)
{
    return pass_row(session, table, row, true, err) &&
           mkb_store_lock(table->rows, mkb_statement_undo(session, table), row, err);
}

bool mkb_share_row(struct mkb_session *session, struct mkb_table *table,
                   const struct mkb_found *row, struct mkb_error *err)
{
    struct shared_key key;

    if (!pass_row(session, table, row, false, err))
        return false;
    if (row->owner || !mkb_session_holds_changes(session) || !session->engine->logging ||
        !table->schema->transactional)
        return true;
    key = shared_key_of(table, row);
    return lock_widely(session, err) && mkb_hold_table(session->transaction, table, err) &&
           mkb_map_insert(&session->transaction->shared_rows, mkb_slice_of(&key, sizeof key), err);
}

bool mkb_lock_ranges(struct mkb_session *session, struct mkb_table *table, bool every_row,
                     struct mkb_error *err)
{
    struct mkb_table_hold *hold;

    if (!table->schema->transactional)
        return true;
    hold = mkb_hold_table(session->transaction, table, err);
    if (!hold || (every_row && !lock_widely(session, err)))
        return false;
    hold->ranges |= session->transaction->isolation >= MKB_REPEATABLE_READ;
    hold->every_row |= every_row;
    session->running.scanned_ranges = true;
    return true;
}

bool mkb_lock_gaps(struct mkb_session *session, struct mkb_table *table, struct mkb_error *err)
{
    struct mkb_table_hold *hold = mkb_hold_table(session->transaction, table, err);

    if (hold)
        hold->ranges |= table->schema->transactional;
    session->running.scanned_ranges = true;
    return hold;
}

static bool may_overlap(const struct mkb_session *session, const struct mkb_transaction *other,
                        const struct mkb_table *table)
{
    const struct mkb_table_hold *hold = mkb_find_hold(&other->tables, table);

    return other != session->transaction && hold &&
           (hold->ranges ||
            ((hold->writes || other->locks_widely) && session->running.scanned_ranges));
}

bool mkb_pass_range_locks(struct mkb_session *session, const struct mkb_table *table,
                          struct mkb_error *err)
{
    const struct mkb_engine *engine = session->engine;
    struct mkb_transaction *likeliest = NULL;

    for (size_t i = 0; i < mkb_transaction_count(engine); i++) {
        struct mkb_transaction *other = mkb_transaction_at(engine, i);

        /* Of several, one that has written the table is likelier to be in the way. */
        if (may_overlap(session, other, table) &&
            (!likeliest || !mkb_find_hold(&likeliest->tables, table)->writes))
            likeliest = other;
    }
    return !likeliest || mkb_wait_for(session, MKB_WAIT_ROW, table, likeliest, err);
}
