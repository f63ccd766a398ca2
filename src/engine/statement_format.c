#include "engine/statement_format.h"

#include "base/sql_error.h"
#include "engine/statement_variables.h"
#include "engine/transaction.h"
#include "sql/ast_visit.h"

enum {
    INTERLEAVED_IDS = 2 /* as innodb_autoinc_lock_mode */
};

/* A plain table has no transactions. */
enum table_kind {
    TRANSACTIONAL = 1,
    PLAIN = 2,
    TEMPORARY_TRANSACTIONAL = 4,
    TEMPORARY_PLAIN = 8,
    ANY_TRANSACTIONAL = TRANSACTIONAL | TEMPORARY_TRANSACTIONAL,
    ANY_PLAIN = PLAIN | TEMPORARY_PLAIN,
    ANY_TEMPORARY = TEMPORARY_TRANSACTIONAL | TEMPORARY_PLAIN,
};

/* The kinds of table among a statement's targets. One that is locked for writing is written. */
struct access {
    unsigned used, written;
    bool unlogged; /* a temporary table that a replica does not have */
};

static struct access access_of(const struct mkb_session *session)
{
    struct access access = {0};

    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_target *target = &session->targets.items[i];
        const struct mkb_table *table = target->table;
        unsigned kind = table->temporary ? (table->schema->transactional ? TEMPORARY_TRANSACTIONAL
                                                                         : TEMPORARY_PLAIN)
                                         : (table->schema->transactional ? TRANSACTIONAL : PLAIN);

        access.used |= kind;
        access.written |= target->operations ? kind : 0;
        access.unlogged |= table->temporary && !table->creation_was_logged;
    }
    return access;
}

static enum mkb_isolation isolation_of(const struct mkb_session *session)
{
    return session->transaction->active ? session->transaction->isolation
                                        : session->settings.transaction_isolation;
}

/* Whether what it does to one engine depends on the other, so that it must wait for the commit. */
static bool mixes_engines(const struct mkb_session *session, struct access access)
{
    bool follows_others = mkb_log_has_cached(session->log);

    if (!mkb_session_holds_changes(session))
        return false;
    if (access.written & ANY_TRANSACTIONAL)
        return access.used & PLAIN;
    if ((access.written & PLAIN) && (access.used & TRANSACTIONAL) &&
        isolation_of(session) < MKB_REPEATABLE_READ)
        return true;
    return follows_others && (access.written & PLAIN ? access.used != PLAIN
                                                     : access.written && (access.used & PLAIN));
}

static bool is_same_on_replica(void *context, const struct mkb_expr *expr)
{
    (void)context;
    if (expr->kind == MKB_EXPR_VARIABLE)
        return expr->variable->scope == MKB_VARIABLE_USER || mkb_is_logged_variable(expr->variable);
    return expr->kind != MKB_EXPR_CALL ||
           !(mkb_slice_is(expr->text, "USER") || mkb_slice_is(expr->text, "CURRENT_USER"));
}

/* Whether it passes over or overwrites rows, by the order in which it meets them. */
static bool depends_on_order(const struct mkb_statement *statement)
{
    const struct mkb_insert *insert = &statement->insert;

    switch (statement->kind) {
    case MKB_STATEMENT_INSERT:
        return insert->select && (insert->ignore || insert->replace || insert->on_duplicate.count);
    case MKB_STATEMENT_UPDATE:
        return statement->modify.ignore;
    case MKB_STATEMENT_CREATE_TABLE:
        return statement->create_table.select_ignore || statement->create_table.select_replace;
    default:
        return false;
    }
}

bool mkb_is_unsafe_text(const struct mkb_statement *statement)
{
    const struct mkb_row_choice *rows = mkb_statement_rows(statement);

    return (rows && rows->has_limit) || depends_on_order(statement) ||
           !mkb_statement_visit(statement, false, is_same_on_replica, NULL);
}

/* Ids that depend on the order in which rows are read, or that one Intvar event cannot give. */
static bool has_unsafe_ids(const struct mkb_session *session)
{
    bool generates = false, reads = false;

    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_target *target = &session->targets.items[i];

        if (target->through && !session->dialect->has[MKB_CASCADES_ARE_LOGGED])
            continue;
        reads |= !target->operations;
        if (target->operations && target->table->has_auto_increment) {
            if (target->table->schema->transactional &&
                target->table->partitioning.method == MKB_PARTITION_NONE &&
                session->dialect->has[MKB_INTERLEAVED_IDS_ARE_UNSAFE] &&
                session->engine->settings.innodb_autoinc_lock_mode == INTERLEAVED_IDS)
                return true;
            generates = true;
            reads |= target->by_trigger || target->through;
        }
    }
    return generates && reads;
}

/* Which of two rows an upsert meets depends on the order of the keys. */
static bool has_unsafe_upsert(const struct mkb_session *session)
{
    const struct mkb_statement *statement = session->running.statement;

    if (statement->kind != MKB_STATEMENT_INSERT || !statement->insert.on_duplicate.count ||
        session->dialect->has[MKB_MIXED_LOOKS_AT_KEYS])
        return false;
    for (size_t i = 0; i < session->targets.count; i++) {
        const struct mkb_schema *schema = session->targets.items[i].table->schema;
        uint32_t unique_keys = 0;

        for (uint32_t k = 0; k < schema->key_count; k++)
            unique_keys += schema->keys[k].unique;
        if (session->targets.items[i].operations && unique_keys > 1)
            return true;
    }
    return false;
}

static bool is_unsafe(const struct mkb_session *session, struct access access)
{
    const bool *has = session->dialect->has;

    return session->running.has_unsafe_trigger || mkb_is_unsafe_text(session->running.statement) ||
           has_unsafe_ids(session) || has_unsafe_upsert(session) ||
           mixes_engines(session, access) ||
           ((access.written & PLAIN) && mkb_log_has_cached(session->log)) ||
           (access.written && session->transaction->xa_state != MKB_XA_NONE &&
            has[MKB_MIXED_LOGS_XA_AS_ROWS]) ||
           ((access.used & ANY_TEMPORARY) && !has[MKB_MIXED_LOGS_TEMPORARY_TABLES]);
}

static bool list_databases(struct mkb_session *session, struct mkb_error *err)
{
    struct mkb_statement_text_log *text_log = &session->text_log;

    text_log->databases.count = 0;
    for (size_t i = 0; i < session->targets.count; i++) {
        struct mkb_slice name = session->targets.items[i].table->schema->database;
        struct mkb_slice *names = text_log->databases.items;
        size_t at = 0;

        while (at < text_log->databases.count && mkb_slice_compare(names[at], name) > 0)
            at++;
        if (at < text_log->databases.count && mkb_slice_equal(names[at], name))
            continue;
        if (!mkb_list_add(&text_log->databases, err))
            return false;
        names = text_log->databases.items;
        memmove(names + at + 1, names + at, (text_log->databases.count - 1 - at) * sizeof *names);
        names[at] = name;
    }
    return true;
}

static bool choose_text(struct mkb_session *session, struct access access, struct mkb_error *err)
{
    const struct mkb_table *own = session->targets.items[0].table;

    session->running.by_text = true;
    session->text_log.transactional = own->schema->transactional || mixes_engines(session, access);
    session->text_log.has_insert_id = session->text_log.has_last_insert_id = false;
    return list_databases(session, err) && mkb_note_early_variables(session, err);
}

void mkb_turn_to_rows(struct mkb_session *session)
{
    if (session->settings.binlog_format != MKB_FORMAT_MIXED)
        return;
    session->turned_to_rows = true;
    session->running.by_text = false;
}

static bool choose_outside_row_format(struct mkb_session *session, struct mkb_error *err)
{
    enum mkb_statement_kind kind = session->running.statement->kind;
    struct access access = access_of(session);
    bool needs_rows =
        (access.written & ANY_TRANSACTIONAL) && isolation_of(session) < MKB_REPEATABLE_READ;

    if (session->settings.binlog_format == MKB_FORMAT_MIXED) {
        if (mkb_session_stays_in_rows(session))
            return true;
        session->turned_to_rows = session->running.late_to_rows =
            needs_rows || access.unlogged || is_unsafe(session, access);
        if (session->turned_to_rows)
            return true;
    } else if (needs_rows && kind != MKB_STATEMENT_LOCK_TABLES) {
        return (access.unlogged && !(access.written & ~ANY_TEMPORARY) &&
                session->dialect->has[MKB_TEMPORARY_TABLES_NEED_NO_TEXT]) ||
               mkb_fail_sql(err, ER_BINLOG_STMT_MODE_AND_ROW_ENGINE,
                            "Cannot execute statement: InnoDB is limited to row-logging when the "
                            "isolation level is READ COMMITTED or READ UNCOMMITTED");
    }
    return kind == MKB_STATEMENT_SELECT || kind == MKB_STATEMENT_LOCK_TABLES ||
           choose_text(session, access, err);
}

bool mkb_choose_format(struct mkb_session *session, struct mkb_error *err)
{
    return !mkb_session_logs(session) || ((session->settings.binlog_format == MKB_FORMAT_ROW ||
                                           choose_outside_row_format(session, err)) &&
                                          mkb_check_gtid_consistency(session, err));
}

bool mkb_check_gtid_consistency(const struct mkb_session *session, struct mkb_error *err)
{
    const struct mkb_settings *server = &session->engine->settings;
    struct access access;

    if (!mkb_session_logs(session) || (server->gtid_mode != MKB_GTID_MODE_ON &&
                                       server->enforce_gtid_consistency != MKB_GTID_CONSISTENCY_ON))
        return true;
    access = access_of(session);
    if (!(access.written & (session->running.by_text ? ANY_PLAIN : PLAIN)) ||
        !((access.written & ANY_TRANSACTIONAL) || mkb_log_has_cached(session->log)))
        return true;
    return mkb_fail_sql(err, ER_GTID_UNSAFE_NON_TRANSACTIONAL_TABLE,
                        "Statement violates GTID consistency: a MyISAM table cannot be changed "
                        "with or after an InnoDB one; set gtid_mode and "
                        "enforce_gtid_consistency to OFF");
}
