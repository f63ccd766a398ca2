#include "engine/statement_logging.h"

#include "binlog/query.h"
#include "binlog/table_map.h"
#include "dialect/charset.h"
#include "engine/statement_format.h"
#include "engine/transaction.h"
#include "types/temporal.h"

static uint32_t options_of(const struct mkb_session *session)
{
    const struct mkb_settings *settings = &session->settings;
    bool shows_defaults = session->dialect->has[MKB_QUERY_OPTIONS_HAVE_EXPLICIT_DEFAULTS];

    return (settings->sql_auto_is_null ? MKB_OPTION_AUTO_IS_NULL : 0) |
           (settings->check_constraint_checks ? 0 : MKB_OPTION_NO_CHECK_CONSTRAINTS) |
           (settings->foreign_key_checks ? 0 : MKB_OPTION_NO_FOREIGN_KEY_CHECKS) |
           (settings->unique_checks ? 0 : MKB_OPTION_NO_UNIQUE_CHECKS) |
           (shows_defaults && settings->explicit_defaults_for_timestamp
                ? MKB_OPTION_EXPLICIT_DEFAULTS
                : 0);
}

static void describe_session(struct mkb_query_status *status, const struct mkb_session *session)
{
    const struct mkb_settings *settings = &session->settings;
    const bool *has = session->dialect->has;

    mkb_status_set(status, MKB_STATUS_OPTIONS, options_of(session));
    mkb_status_set(status, MKB_STATUS_SQL_MODE, settings->sql_mode);
    mkb_status_set_text(status, MKB_STATUS_CATALOG, MKB_LITERAL("std"));
    if (settings->auto_increment_increment != 1 || settings->auto_increment_offset != 1)
        mkb_status_set(status, MKB_STATUS_AUTO_INCREMENT,
                       settings->auto_increment_increment | settings->auto_increment_offset << 16);
    mkb_status_set(status, MKB_STATUS_CHARSETS,
                   settings->character_set_client->id |
                       (uint64_t)settings->collation_connection->id << 16 |
                       (uint64_t)settings->collation_server->id << 32);
    if (session->values.used_zone)
        mkb_status_set_text(status, MKB_STATUS_TIME_ZONE, mkb_slice_text(session->zone.name));
    if (session->values.used_microseconds)
        mkb_status_set(status,
                       has[MKB_STATUS_HAS_MARIA_CODES] ? MKB_STATUS_MARIA_MICROSECONDS
                                                       : MKB_STATUS_MICROSECONDS,
                       (uint64_t)(session->running.time % MKB_MICROS_PER_SECOND));
    if (has[MKB_STATUS_HAS_UTF8MB4_COLLATION])
        mkb_status_set(status, MKB_STATUS_UTF8MB4_COLLATION,
                       settings->default_collation_for_utf8mb4->id);
}

static void describe_databases(struct mkb_query_status *status,
                               const struct mkb_query_extras *extras, struct mkb_buf *names)
{
    if (extras->too_many_databases || extras->database_count > MKB_MOST_LISTED_DATABASES) {
        mkb_status_set(status, MKB_STATUS_DATABASES, MKB_TOO_MANY_DATABASES);
    } else if (extras->database_count) {
        for (size_t i = 0; i < extras->database_count; i++) {
            mkb_put_slice(names, extras->databases[i]);
            mkb_put_byte(names, 0);
        }
        mkb_status_set(status, MKB_STATUS_DATABASES, extras->database_count);
        status->text[MKB_STATUS_DATABASES] = mkb_buf_slice(names);
    }
}

static bool encode_status(struct mkb_buf *out, const struct mkb_session *session,
                          const struct mkb_query_extras *extras, struct mkb_error *err)
{
    const struct mkb_settings *settings = &session->settings;
    const bool *has = session->dialect->has;
    struct mkb_query_status status = {0};
    struct mkb_buf names = {0};
    bool encoded;

    describe_session(&status, session);
    if (extras->is_update && has[MKB_STATUS_MARKS_UPDATE])
        mkb_status_set(&status, MKB_STATUS_UPDATED_TABLES, 1);
    if (extras->has_invoker) {
        mkb_status_set_text(&status, MKB_STATUS_INVOKER, MKB_LITERAL("root"));
        status.invoker_host = MKB_LITERAL("localhost");
    }
    if (has[MKB_STATUS_LISTS_DATABASES])
        describe_databases(&status, extras, &names);
    if (extras->has_explicit_defaults && !has[MKB_STATUS_HAS_MARIA_CODES])
        mkb_status_set(&status, MKB_STATUS_EXPLICIT_DEFAULTS,
                       settings->explicit_defaults_for_timestamp);
    if (extras->has_xid && has[MKB_STATUS_HAS_DDL_XID])
        mkb_status_set(&status,
                       has[MKB_STATUS_HAS_MARIA_CODES] ? MKB_STATUS_MARIA_XID : MKB_STATUS_DDL_XID,
                       session->running.query_id);
    if (extras->has_require_primary_key && has[MKB_STATUS_HAS_REQUIRE_PRIMARY_KEY])
        mkb_status_set(&status, MKB_STATUS_REQUIRE_PRIMARY_KEY, settings->sql_require_primary_key);
    if (extras->has_table_encryption && has[MKB_STATUS_HAS_TABLE_ENCRYPTION])
        mkb_status_set(&status, MKB_STATUS_DEFAULT_TABLE_ENCRYPTION,
                       settings->default_table_encryption);
    out->size = 0;
    mkb_query_status_encode(out, &status);
    encoded = mkb_buf_check(&names, err) && mkb_buf_check(out, err);
    mkb_buf_free(&names);
    return encoded;
}

static void fill_query(const struct mkb_session *session, const struct mkb_buf *status,
                       struct mkb_log_query *query)
{
    const struct mkb_running *running = &session->running;

    *query = (struct mkb_log_query){.time = running->time,
                                    .thread_id = session->thread_id,
                                    .database = session->database,
                                    .status = mkb_buf_slice(status),
                                    .text = running->text};
    if (running->pins && running->pins->has[MKB_PIN_EXEC_TIME])
        query->exec_time = (uint32_t)running->pins->value[MKB_PIN_EXEC_TIME];
    else if (running->now > running->start)
        query->exec_time = (uint32_t)(running->now / MKB_MICROS_PER_SECOND -
                                      running->start / MKB_MICROS_PER_SECOND);
}

bool mkb_session_query(struct mkb_session *session, const struct mkb_query_extras *extras,
                       struct mkb_log_query *query, struct mkb_error *err)
{
    static const struct mkb_query_extras none;

    if (!encode_status(&session->status, session, extras ? extras : &none, err))
        return false;
    fill_query(session, &session->status, query);
    return true;
}

bool mkb_statement_blocks_workers(const struct mkb_statement *statement)
{
    switch (statement->kind) {
    case MKB_STATEMENT_CREATE_DATABASE:
    case MKB_STATEMENT_ALTER_DATABASE:
    case MKB_STATEMENT_DROP_DATABASE:
    case MKB_STATEMENT_ANALYZE:
    case MKB_STATEMENT_OPTIMIZE:
        return true;
    case MKB_STATEMENT_ALTER_TABLE:
        return statement->alter_table.actions.count &&
               statement->alter_table.actions.items[0].kind == MKB_ALTER_TRUNCATE_PARTITION;
    default:
        return false;
    }
}

static bool has_timestamp_column(const struct mkb_statement *statement)
{
    const struct mkb_table_def *created = &statement->create_table.def;
    const struct mkb_alter_table *alter = &statement->alter_table;
    bool has = false;

    for (size_t i = 0; statement->kind == MKB_STATEMENT_CREATE_TABLE && i < created->columns.count;
         i++)
        has |= created->columns.items[i].type.type.kind == MKB_TYPE_TIMESTAMP;
    for (size_t i = 0; statement->kind == MKB_STATEMENT_ALTER_TABLE && i < alter->actions.count;
         i++)
        has |= alter->actions.items[i].column.type.type.kind == MKB_TYPE_TIMESTAMP;
    return has;
}

/* The running statement as its BEGIN, its COMMIT and in statement format its own event show it. */
static bool dml_query(struct mkb_session *session, struct mkb_log_query *query,
                      struct mkb_error *err)
{
    const struct mkb_running *running = &session->running;
    bool lists_databases = running->by_text || running->defines_temporary;
    bool declares_timestamp = running->statement && has_timestamp_column(running->statement);
    bool usual = !(session->values.used_microseconds || lists_databases || declares_timestamp ||
                   running->borrows_settings);
    unsigned variant = (running->shows_update ? MKB_STATUS_OF_UPDATE : 0) |
                       (session->values.used_zone ? MKB_STATUS_WITH_ZONE : 0) |
                       (running->uses_parent ? MKB_STATUS_OF_PARENT : 0);
    struct mkb_buf *status = usual ? &session->usual_status[variant] : &session->status;

    if (!usual || !status->size) {
        struct mkb_query_extras extras = {
            .is_update = running->shows_update,
            .has_explicit_defaults = declares_timestamp,
            .too_many_databases = running->uses_parent,
            .databases = session->text_log.databases.items,
            .database_count = lists_databases ? session->text_log.databases.count : 0};

        if (!encode_status(status, session, &extras, err))
            return false;
    }
    fill_query(session, status, query);
    query->flags = running->uses_temporary ? MKB_FLAG_THREAD_SPECIFIC : 0;
    return true;
}

/* MariaDB runs a statement that can have no rows in statement format, whatever the setting is. */
static bool runs_in_row_format(const struct mkb_session *session)
{
    const struct mkb_running *running = &session->running;
    bool has_rows = mkb_session_stays_in_rows(session) || running->late_to_rows || running->mapped;

    switch (running->statement ? running->statement->kind : MKB_STATEMENT_INSERT) {
    case MKB_STATEMENT_SELECT:
    case MKB_STATEMENT_INSERT:
    case MKB_STATEMENT_UPDATE:
    case MKB_STATEMENT_DELETE:
    case MKB_STATEMENT_ROLLBACK:
    case MKB_STATEMENT_SET:
    case MKB_STATEMENT_CREATE_TABLE:
    case MKB_STATEMENT_ALTER_TABLE:
    case MKB_STATEMENT_CREATE_INDEX:
    case MKB_STATEMENT_DROP_INDEX:
    case MKB_STATEMENT_DROP_TABLE:
    case MKB_STATEMENT_TRUNCATE:
        return has_rows;
    default:
        return false;
    }
}

static bool is_irreversible(const struct mkb_session *session)
{
    const struct mkb_transaction *transaction = session->transaction;
    const struct mkb_statement *statement = session->running.statement;
    enum mkb_binlog_format format = session->settings.binlog_format;

    if (!session->dialect->has[MKB_ROLLBACK_LOOKS_AT_CHANGES])
        return transaction->irreversible;
    if (transaction->named_temporary)
        return true;
    if (statement &&
        (statement->kind == MKB_STATEMENT_ROLLBACK_TO ||
         (statement->kind == MKB_STATEMENT_XA && statement->xa.verb == MKB_XA_ROLLBACK)))
        return transaction->changed_plain;
    if (format == MKB_FORMAT_MIXED && mkb_session_holds_changes(session))
        return transaction->changed_temporary_plain;
    return format != MKB_FORMAT_ROW && transaction->changed_plain;
}

static inline void describe_commit(const struct mkb_session *session,
                                   const struct mkb_log_query *query, struct mkb_log_commit *commit)
{
    const struct mkb_transaction *transaction = session->transaction;
    const struct mkb_running *running = &session->running;
    const struct mkb_statement *statement = running->statement;

    *commit = (struct mkb_log_commit){
        .query = query,
        .now = running->now,
        .xid = transaction->engine_wrote ? transaction->xid : 0,
        .waited = transaction->waited,
        .not_transactional =
            running->uses_temporary || (transaction->changed_plain && !runs_in_row_format(session)),
        .has_ddl = transaction->defined_temporary,
        .changed_plain = transaction->changed_plain,
        .irreversible = is_irreversible(session),
        .creates_with_rows = statement && statement->kind == MKB_STATEMENT_CREATE_TABLE &&
                             statement->create_table.select,
        .blocks_workers = statement && mkb_statement_blocks_workers(statement),
        .engine_idle = !running->engine_wrote,
        .autocommits = !mkb_session_holds_changes(session)};
}

bool mkb_session_commit_record(struct mkb_session *session, struct mkb_log_query *query,
                               struct mkb_log_commit *commit, struct mkb_error *err)
{
    describe_commit(session, query, commit);
    return dml_query(session, query, err);
}

bool mkb_transaction_end_in_log(struct mkb_session *session, bool commits, bool keeps_gtid,
                                struct mkb_error *err)
{
    struct mkb_log_query query = {.time = session->running.time};
    struct mkb_log_commit commit;

    describe_commit(session, &query, &commit);
    commit.keeps_gtid = keeps_gtid;
    if (!(commits && commit.xid && mkb_log_has_only_transaction(session->log)) &&
        !dml_query(session, &query, err))
        return false;
    return (commits ? mkb_log_commit : mkb_log_rollback)(session->log, &commit, err);
}

bool mkb_statement_end_in_log(struct mkb_session *session, bool succeeded, struct mkb_error *err)
{
    struct mkb_log_query query = {.time = session->running.time};
    struct mkb_log_commit commit;
    bool took_part = mkb_log_takes_part(session->log);

    describe_commit(session, &query, &commit);
    if (!mkb_log_has_only_transaction(session->log) && !dml_query(session, &query, err))
        return false;
    if (!commit.autocommits)
        commit.irreversible = session->running.changed_plain &&
                              session->settings.binlog_format == MKB_FORMAT_STATEMENT;
    if (!mkb_log_end_statement(session->log, &commit, succeeded, err))
        return false;
    /* A rotation that makes the transaction forget the log takes its xid too. */
    if ((took_part || !session->transaction->engine_joined) && !mkb_log_takes_part(session->log))
        session->transaction->xid = 0;
    return true;
}

static bool describe_reference(struct mkb_arena *arena, const struct mkb_foreign_key *key,
                               struct mkb_log_reference *reference, struct mkb_error *err)
{
    struct mkb_key_part *parts = mkb_arena_new(arena, struct mkb_key_part, key->column_count, err);

    if (!parts)
        return false;
    for (uint32_t i = 0; i < key->column_count; i++)
        parts[i].column = key->columns[i];
    *reference = (struct mkb_log_reference){
        .columns = {.name = key->name, .parts = parts, .part_count = key->column_count},
        .parent_database = key->parent->schema->database,
        .parent_table = key->parent->schema->name,
        .parent_key = key->parent->schema->keys[key->parent_key].name};
    return true;
}

struct mkb_log_table *mkb_table_opened(struct mkb_engine *engine, struct mkb_table *table,
                                       struct mkb_error *err)
{
    struct mkb_arena *arena = &engine->catalog.arena;
    struct mkb_log_table_definition definition;
    struct mkb_log_reference *references;
    size_t count = 0;

    if (table->opened)
        return table->opened;
    references = mkb_arena_new(arena, struct mkb_log_reference, table->foreign_keys.count + 1, err);
    if (!references)
        return NULL;
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        const struct mkb_foreign_key *key = table->foreign_keys.items[i];

        if (key->parent && !describe_reference(arena, key, &references[count++], err))
            return NULL;
    }
    definition = (struct mkb_log_table_definition){.schema = table->schema,
                                                   .is_parent = table->references.count > 0,
                                                   .references = references,
                                                   .reference_count = count};
    return table->opened = mkb_log_open_table(engine->log, &definition, err);
}

static bool map_of(struct mkb_session *session, struct mkb_table *table, struct mkb_log_map *map,
                   struct mkb_error *err)
{
    const bool *has = session->dialect->has;

    map->flags =
        MKB_MAP_EXACT_BIT_LENGTHS |
        (session->running.uses_parent && has[MKB_MAP_FLAGS_PARENTS] ? MKB_MAP_REFERENCED : 0) |
        (table->triggers.count && has[MKB_MAP_FLAGS_TRIGGERS] ? MKB_MAP_HAS_TRIGGERS : 0);
    map->table = mkb_table_opened(session->engine, table, err);
    return map->table;
}

/* The log takes part in the transaction as an engine does, which begins it if need be. */
static void join_transaction(struct mkb_session *session)
{
    struct mkb_transaction *transaction = session->transaction;

    if (!transaction->xid)
        transaction->xid = session->running.query_id;
    if (!transaction->active && mkb_session_holds_changes(session))
        mkb_transaction_activate(session);
    transaction->log_joined_first |= !transaction->engine_joined;
    session->running.logged = true;
}

static bool begin_rows(struct mkb_session *session, struct mkb_log_map *maps, size_t count,
                       struct mkb_error *err)
{
    struct mkb_running *running = &session->running;
    struct mkb_log_query query;

    if (running->pins && running->pins->has[MKB_PIN_TABLE_ID])
        mkb_log_pin_table_id(session->engine->log, maps[0].table,
                             running->pins->value[MKB_PIN_TABLE_ID]);
    join_transaction(session);
    running->mapped = true;
    return dml_query(session, &query, err) &&
           mkb_log_begin_rows(session->log, &query, maps, count, err);
}

bool mkb_statement_map_all(struct mkb_session *session, const struct mkb_target *targets,
                           size_t count, struct mkb_error *err)
{
    struct mkb_log_map *maps = mkb_arena_new(&session->arena, struct mkb_log_map, count, err);
    size_t mapped = 0;

    if (!maps)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (targets[i].operations && !targets[i].table->temporary &&
            !map_of(session, targets[i].table, &maps[mapped++], err))
            return false;
    }
    return begin_rows(session, maps, mapped, err);
}

bool mkb_statement_map(struct mkb_session *session, struct mkb_table *table,
                       enum mkb_log_operation operation, struct mkb_error *err)
{
    struct mkb_log_map map;

    session->running.shows_update = operation == MKB_LOG_UPDATE;
    session->running.uses_parent |= session->dialect->has[MKB_CASCADES_ARE_LOGGED] &&
                                    operation != MKB_LOG_DELETE && table->foreign_keys.count &&
                                    session->settings.foreign_key_checks;
    return map_of(session, table, &map, err) && begin_rows(session, &map, 1, err);
}

static bool cache_text(struct mkb_session *session, struct mkb_log_statement *statement,
                       struct mkb_error *err)
{
    struct mkb_transaction *transaction = session->transaction;
    struct mkb_running *running = &session->running;
    bool lands_like_rows = running->defines_temporary && session->turned_to_rows &&
                           session->dialect->has[MKB_ROW_FORMAT_NEVER_DEFERS_TEXT];

    /* Text that follows other text of the transaction may depend on it, so it waits its turn. */
    statement->transactional |=
        running->engine_wrote || (mkb_log_has_cached(session->log) && !lands_like_rows);
    transaction->irreversible |=
        statement->transactional && (running->changed_plain || running->defines_temporary);
    join_transaction(session);
    return mkb_log_statement(session->log, statement, err);
}

bool mkb_statement_log_text(struct mkb_session *session, int error_code, struct mkb_error *err)
{
    const struct mkb_statement_text_log *text_log = &session->text_log;
    struct mkb_log_query begin, query;
    struct mkb_log_statement statement = {.begin = &begin,
                                          .query = &query,
                                          .transactional = text_log->transactional,
                                          .has_last_insert_id = text_log->has_last_insert_id,
                                          .last_insert_id = text_log->last_insert_id,
                                          .has_insert_id = text_log->has_insert_id,
                                          .insert_id = text_log->insert_id,
                                          .variables = text_log->variables.items,
                                          .variable_count = text_log->variables.count};

    if (!dml_query(session, &begin, err))
        return false;
    query = begin;
    query.error_code = (uint16_t)error_code;
    return cache_text(session, &statement, err);
}

bool mkb_statement_log_cached(struct mkb_session *session, const struct mkb_log_query *query,
                              bool transactional, struct mkb_error *err)
{
    struct mkb_log_query begin, own = *query;
    struct mkb_log_statement statement = {&begin, &own, transactional};

    session->running.defines_temporary = session->transaction->defined_temporary = true;
    session->running.uses_temporary = true;
    return mkb_arena_copy(&session->arena, query->status, &own.status, err) &&
           dml_query(session, &begin, err) && cache_text(session, &statement, err);
}
