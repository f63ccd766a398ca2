/* The engine's life, and that of its sessions. */
#include "engine/locks.h"
#include "engine/row_auto_increment.h"

enum {
    FIRST_THREAD_ID = 8,
    FIRST_QUERY_ID = 1,
};

struct mkb_engine *mkb_engine_new(const struct mkb_engine_options *options, struct mkb_error *err)
{
    struct mkb_engine *engine = calloc(1, sizeof *engine);
    const struct mkb_database *database;

    if (!engine) {
        mkb_fail_memory(err);
        return NULL;
    }
    engine->dialect = options->dialect;
    engine->settings = engine->configured = *options->settings;
    engine->log = options->log;
    engine->cancel = options->cancel;
    engine->next_query_id = FIRST_QUERY_ID;
    engine->next_thread_id = FIRST_THREAD_ID;
    engine->catalog.folds_names = engine->settings.lower_case_table_names != 0;
    engine->catalog.closing_forgets = engine->dialect->has[MKB_CLOSING_FORGETS_ROW_COUNT];
    if (!options->database.size)
        return engine;
    database = mkb_catalog_add_database(&engine->catalog, options->database,
                                        engine->settings.collation_server, err);
    if (!database) {
        mkb_engine_free(engine);
        return NULL;
    }
    engine->database = database->name;
    return engine;
}

static void free_session(struct mkb_session *session)
{
    mkb_undo_free(&session->plain_undo);
    mkb_transaction_free(session->transaction);
    mkb_temporary_tables_free(&session->temporary);
    mkb_user_variables_free(&session->variables);
    mkb_list_free(&session->locked_tables);
    mkb_list_free(&session->targets);
    mkb_list_free(&session->text_log.databases);
    mkb_list_free(&session->text_log.variables);
    mkb_arena_free(&session->lock_names);
    mkb_arena_free(&session->arena);
    for (size_t i = 0; i < MKB_STATUS_VARIANTS; i++)
        mkb_buf_free(&session->usual_status[i]);
    mkb_buf_free(&session->status);
    free(session);
}

/* The log frees its own sessions. */
void mkb_engine_free(struct mkb_engine *engine)
{
    if (!engine)
        return;
    while (engine->blocked.count)
        mkb_stop_waiting(engine->blocked.items[0]);
    for (size_t i = 0; i < engine->sessions.count; i++)
        free_session(engine->sessions.items[i]);
    for (size_t i = 0; i < engine->detached.count; i++)
        mkb_transaction_free(engine->detached.items[i]);
    mkb_list_free(&engine->sessions);
    mkb_list_free(&engine->blocked);
    mkb_list_free(&engine->detached);
    mkb_map_free(&engine->xa_transactions);
    mkb_list_free(&engine->span_lockers);
    mkb_list_free(&engine->table_lockers);
    mkb_catalog_free(&engine->catalog);
    free(engine);
}

static bool set_up_session(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_engine *engine = session->engine;
    const struct mkb_database *database = mkb_catalog_database(&engine->catalog, engine->database);

    session->dialect = engine->dialect;
    session->settings = engine->settings;
    if (database) {
        session->database = database->name;
        session->settings.collation_database = database->collation;
    }
    if (!mkb_time_zone_parse(&session->zone, mkb_slice_text(session->settings.time_zone),
                             engine->dialect, err))
        return false;
    session->transaction = mkb_transaction_new(session, err);
    if (!session->transaction)
        return false;
    session->plain_undo.holder = session->transaction;
    session->thread_id = engine->next_thread_id++;
    session->serial = engine->sessions_made++;
    session->position = engine->sessions.count;
    session->log = mkb_log_connect(engine->log, &session->settings, session, err);
    return session->log && mkb_list_push(&engine->sessions, session, err);
}

struct mkb_session *mkb_engine_connect(struct mkb_engine *engine, struct mkb_slice name,
                                       struct mkb_error *err)
{
    struct mkb_session *session = calloc(1, sizeof *session + name.size + 1);

    if (!session) {
        mkb_fail_memory(err);
        return NULL;
    }
    session->engine = engine;
    if (name.size)
        memcpy(session + 1, name.data, name.size);
    session->name = mkb_slice_of(session + 1, name.size);
    if (set_up_session(session, err))
        return session;
    if (session->log)
        mkb_log_disconnect(session->log);
    free_session(session);
    return NULL;
}

bool mkb_session_disconnect(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_engine *engine = session->engine;
    struct mkb_session *last = engine->sessions.items[engine->sessions.count - 1];

    mkb_stop_waiting(session);
    if (session->transaction->xa_state == MKB_XA_PREPARED &&
        engine->dialect->has[MKB_PREPARED_XA_OUTLIVES_SESSION] && !mkb_xa_detach(session, err))
        return false;
    mkb_unlock_tables(session);
    mkb_undo_commit(&session->plain_undo);
    mkb_transaction_end(engine, session->transaction, false);
    mkb_log_disconnect(session->log);
    last->position = session->position;
    engine->sessions.items[last->position] = last;
    engine->sessions.count--;
    free_session(session);
    return true;
}

static bool disconnect_all(struct mkb_engine *engine, struct mkb_error *err)
{
    while (engine->sessions.count) {
        if (!mkb_session_disconnect(engine->sessions.items[engine->sessions.count - 1], err))
            return false;
    }
    engine->next_query_id = FIRST_QUERY_ID;
    engine->next_thread_id = FIRST_THREAD_ID;
    return true;
}

bool mkb_engine_begin_logging(struct mkb_engine *engine, struct mkb_error *err)
{
    engine->logging = true;
    return disconnect_all(engine, err);
}

/* A crash loses no more than a shutdown does, since every commit is durable. */
bool mkb_engine_stop(struct mkb_engine *engine, struct mkb_error *err)
{
    struct mkb_catalog_position position = {0};
    struct mkb_table *table;

    if (!disconnect_all(engine, err))
        return false;
    engine->settings = engine->configured;
    mkb_catalog_close_tables(&engine->catalog);
    while ((table = mkb_catalog_next_table(&engine->catalog, &position))) {
        if (mkb_schema_is_in_memory(table->schema))
            return mkb_refuse(err,
                              "a restart empties the MEMORY table '%.*s', and what a server logs "
                              "for that is not supported; drop the table first",
                              MKB_SHOW(table->schema->name));
        if (!mkb_auto_increment_reload(engine->dialect, table, err))
            return false;
    }
    return true;
}

struct mkb_slice mkb_session_name(const struct mkb_session *session)
{
    return session->name;
}

const struct mkb_settings *mkb_session_settings(const struct mkb_session *session)
{
    return &session->settings;
}
