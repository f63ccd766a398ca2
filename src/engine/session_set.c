/* SET. As on the server, every value is computed and checked before any variable changes. */
#include <math.h>

#include "base/sql_error.h"
#include "base/units.h"
#include "dialect/charset.h"
#include "engine/statement_format.h"
#include "engine/transaction.h"
#include "types/decimal.h"

struct assignment {
    struct mkb_session *session;
    const struct mkb_set_item *item;
    struct mkb_slice name;
    bool global, is_default;
    struct mkb_value value;
    const struct state_variable *state;
    struct mkb_error *err;
};

/* Settings as they will be if the whole statement succeeds. */
struct pending {
    struct mkb_settings session, server;
    struct mkb_time_zone zone;
    bool changes_server, names_checksum, has_next_isolation;
    enum mkb_isolation next_isolation;
};

static bool fail_type(const struct assignment *a)
{
    return mkb_fail_sql(a->err, ER_WRONG_TYPE_FOR_VAR, "incorrect argument type to variable '%.*s'",
                        MKB_SHOW(a->name));
}

static bool to_setting(const struct assignment *a, struct mkb_setting_value *setting)
{
    const struct mkb_value *value = &a->value;
    struct mkb_value text;

    *setting = (struct mkb_setting_value){a->is_default ? MKB_SETTING_DEFAULT : MKB_SETTING_NULL};
    if (mkb_value_is_integer(value)) {
        setting->kind = MKB_SETTING_NUMBER;
        setting->negative = value->kind == MKB_VALUE_INT && value->integer < 0;
        setting->number = setting->negative ? -value->natural : value->natural;
    } else if (value->kind == MKB_VALUE_STRING) {
        if (!mkb_value_to_string(&a->session->values, value, mkb_collation_by_id(MKB_UTF8MB4_BIN),
                                 &text))
            return false;
        setting->kind = MKB_SETTING_TEXT;
        setting->text = text.bytes;
    } else if (value->kind != MKB_VALUE_NULL) {
        /* No setting that is kept has a fraction, and the others take anything. */
        setting->kind = MKB_SETTING_TEXT;
        setting->text = MKB_LITERAL("a fraction");
    }
    return true;
}

/* Variables that are a session's running state, or the log's */

static bool to_number(const struct assignment *a, uint64_t *number)
{
    *number = a->value.kind == MKB_VALUE_INT && a->value.integer < 0 ? 0 : a->value.natural;
    return a->is_default || mkb_value_is_integer(&a->value) || fail_type(a);
}

static bool to_text(const struct assignment *a, struct mkb_slice *text)
{
    *text = a->value.bytes;
    return a->value.kind == MKB_VALUE_STRING || fail_type(a);
}

static bool check_outside_transaction(const struct assignment *a, int code)
{
    return !mkb_session_in_transaction(a->session) ||
           mkb_fail_sql(a->err, code, "%.*s cannot change inside a transaction", MKB_SHOW(a->name));
}

static bool set_timestamp(const struct assignment *a)
{
    double seconds = 0;

    if (!a->is_default && (a->value.kind == MKB_VALUE_NULL || a->value.kind >= MKB_VALUE_STRING))
        return fail_type(a);
    if (!a->is_default && !mkb_value_to_double(&a->session->values, &a->value, &seconds))
        return false;
    if (seconds != 0 && (seconds < 1 || seconds >= 0x1p31))
        return mkb_fail_sql(a->err, ER_WRONG_VALUE_FOR_VAR,
                            "timestamp must be from 1 to 2147483647");
    a->session->has_timestamp = seconds != 0;
    a->session->timestamp =
        (int64_t)seconds * MKB_MICROS_PER_SECOND + llround(fmod(seconds, 1) * 1e6);
    return true;
}

static bool set_insert_id(const struct assignment *a)
{
    return to_number(a, &a->session->insert_id);
}

static bool set_last_insert_id(const struct assignment *a)
{
    return to_number(a, &a->session->last_insert_id);
}

static bool set_thread_id(const struct assignment *a)
{
    uint64_t id;

    if (!to_number(a, &id))
        return false;
    a->session->thread_id = MKB_MIN(id, UINT32_MAX);
    return true;
}

static bool set_read_only(const struct assignment *a)
{
    struct mkb_session *session = a->session;
    bool on = a->value.kind == MKB_VALUE_STRING ? mkb_slice_is(a->value.bytes, "ON")
                                                : a->value.natural != 0;

    if (a->global)
        return !on || mkb_refuse(a->err, "a read-only server writes no log");
    if (a->item->next_transaction_only &&
        !check_outside_transaction(a, ER_CANT_CHANGE_TX_CHARACTERISTICS))
        return false;
    session->next_read_only = on && a->item->next_transaction_only;
    if (!a->item->next_transaction_only)
        session->read_only = on;
    return true;
}

static bool set_gtid_next(const struct assignment *a)
{
    struct mkb_slice text = MKB_LITERAL("AUTOMATIC");

    return check_outside_transaction(a, ER_CANT_CHANGE_GTID_NEXT_IN_TRANSACTION) &&
           (a->is_default || to_text(a, &text)) &&
           mkb_log_set_gtid_next(a->session->log, text, a->err);
}

static bool set_gtid_seq_no(const struct assignment *a)
{
    uint64_t number;

    return check_outside_transaction(
               a, ER_MARIA_INSIDE_TRANSACTION_PREVENTS_SWITCH_GTID_DOMAIN_ID_SEQ_NO) &&
           to_number(a, &number) && mkb_log_set_gtid_seq_no(a->session->log, number, a->err);
}

static bool add_executed(const struct assignment *a)
{
    struct mkb_slice text;

    if (!a->global)
        return mkb_fail_sql(a->err, ER_GLOBAL_VARIABLE, "%.*s needs SET GLOBAL", MKB_SHOW(a->name));
    if (!to_text(a, &text))
        return false;
    text = mkb_slice_trim(text);
    if (text.size && text.data[0] == '+')
        text = mkb_slice_after(text, 1);
    return mkb_log_add_executed(a->session->engine->log, text, a->err);
}

static const struct state_variable {
    const char *name;
    bool (*set)(const struct assignment *);
    enum {
        EVERYWHERE,
        IN_MYSQL,
        IN_MARIADB
    } where;
} state_variables[] = {
    {"timestamp", set_timestamp},
    {"insert_id", set_insert_id},
    {"last_insert_id", set_last_insert_id},
    {"identity", set_last_insert_id},
    {"pseudo_thread_id", set_thread_id},
    {"transaction_read_only", set_read_only},
    {"tx_read_only", set_read_only},
    {"gtid_next", set_gtid_next, IN_MYSQL},
    {"gtid_purged", add_executed, IN_MYSQL},
    {"gtid_seq_no", set_gtid_seq_no, IN_MARIADB},
    {"gtid_binlog_state", add_executed, IN_MARIADB},
};

static const struct state_variable *find_state_variable(const struct assignment *a)
{
    bool mariadb = a->session->dialect->has[MKB_GTIDS_HAVE_DOMAINS];

    for (size_t i = 0; i < MKB_COUNT(state_variables); i++) {
        if (mkb_slice_is(a->name, state_variables[i].name) &&
            state_variables[i].where != (mariadb ? IN_MYSQL : IN_MARIADB))
            return &state_variables[i];
    }
    return NULL;
}

/* Settings */

static bool set_charsets(const struct assignment *a, struct pending *pending)
{
    const struct mkb_dialect *dialect = a->session->dialect;
    const struct mkb_set_item *item = a->item;
    struct mkb_settings *settings = &pending->session;
    struct mkb_setting_value value = {item->charset.text.data ? MKB_SETTING_TEXT
                                                              : MKB_SETTING_DEFAULT,
                                      .text = item->charset.text};
    const struct mkb_collation *collation;

    if (!mkb_settings_set(settings, &pending->server, dialect, MKB_SCOPE_SESSION,
                          MKB_LITERAL("character_set_client"), &value, a->err))
        return false;
    collation =
        item->charset.text.data ? settings->character_set_client : pending->server.collation_server;
    if (item->collation.text.data)
        collation =
            mkb_collation_find_in(dialect, collation->charset, item->collation.text, a->err);
    settings->character_set_client = settings->character_set_results = collation;
    settings->collation_connection =
        item->kind == MKB_SET_NAMES ? collation : settings->collation_database;
    return collation;
}

/* The error with which a change is turned down inside a transaction, or 0. */
static int transaction_error(const struct mkb_settings *before, const struct mkb_settings *after,
                             struct mkb_slice name)
{
    if (mkb_slice_is(name, "sql_log_bin"))
        return ER_INSIDE_TRANSACTION_PREVENTS_SWITCH_SQL_LOG_BIN;
    if (mkb_slice_is(name, "binlog_format"))
        return ER_INSIDE_TRANSACTION_PREVENTS_SWITCH_BINLOG_FORMAT;
    if (mkb_slice_is(name, "gtid_domain_id"))
        return ER_MARIA_INSIDE_TRANSACTION_PREVENTS_SWITCH_GTID_DOMAIN_ID_SEQ_NO;
    if (before->skip_parallel_replication != after->skip_parallel_replication)
        return ER_MARIA_INSIDE_TRANSACTION_PREVENTS_SWITCH_SKIP_REPLICATION;
    return mkb_slice_is(name, "binlog_row_value_options") ||
                   mkb_slice_is(name, "binlog_transaction_compression") ||
                   mkb_slice_is(name, "binlog_transaction_compression_level_zstd")
               ? ER_VARIABLE_NOT_SETTABLE_IN_TRANSACTION
               : 0;
}

/* A replica has either all of a session's temporary tables or none. */
static bool check_format(const struct assignment *a, enum mkb_binlog_format format)
{
    struct mkb_session *session = a->session;
    bool may_mix = session->dialect->has[MKB_MIXED_LOGS_TEMPORARY_TABLES];

    session->turned_to_rows = mkb_session_stays_in_rows(session);
    return !session->temporary.count ||
           (may_mix && !(session->turned_to_rows && format == MKB_FORMAT_STATEMENT)) ||
           mkb_fail_sql(a->err,
                        may_mix ? ER_TEMP_TABLE_PREVENTS_SWITCH_OUT_OF_RBR
                                : ER_TEMP_TABLE_PREVENTS_SWITCH_SESSION_BINLOG_FORMAT,
                        "binlog_format cannot change while the session has temporary tables");
}

static bool set_setting(const struct assignment *a, struct pending *pending)
{
    struct mkb_session *session = a->session;
    struct mkb_settings *target = a->global ? &pending->server : &pending->session;
    enum mkb_isolation isolation = target->transaction_isolation;
    struct mkb_setting_value value;
    struct mkb_time_zone unused;
    struct mkb_slice name = a->name;
    int code;

    /* SET TRANSACTION arrives under the newer name of its variable, which not all versions have. */
    if (mkb_slice_is(name, "transaction_isolation") &&
        a->item->variable.name.offset == a->item->offset &&
        a->item->value->span.start == a->item->offset &&
        session->dialect->has[MKB_SAYS_TX_ISOLATION])
        name = MKB_LITERAL("tx_isolation");
    if (!to_setting(a, &value) ||
        !mkb_settings_set(target, &pending->server, session->dialect,
                          a->global ? MKB_SCOPE_GLOBAL : MKB_SCOPE_SESSION, name, &value, a->err))
        return false;
    pending->changes_server |= a->global;
    pending->names_checksum |= mkb_slice_is(name, "binlog_checksum");
    if (a->item->next_transaction_only) {
        pending->has_next_isolation = true;
        pending->next_isolation = target->transaction_isolation;
        target->transaction_isolation = isolation;
        return check_outside_transaction(a, ER_CANT_CHANGE_TX_CHARACTERISTICS);
    }
    if (!a->global && target->collation_database != session->settings.collation_database) {
        target->collation_database = session->settings.collation_database;
        return a->is_default ||
               mkb_refuse(a->err, "setting %.*s is not supported; use ALTER DATABASE",
                          MKB_SHOW(name));
    }
    if (mkb_slice_is(name, "time_zone"))
        return mkb_time_zone_parse(a->global ? &unused : &pending->zone,
                                   mkb_slice_text(target->time_zone), session->dialect, a->err);
    if (!a->global && mkb_slice_is(name, "binlog_format") &&
        !check_format(a, target->binlog_format))
        return false;
    code = a->global ? 0 : transaction_error(&session->settings, target, name);
    return !code || check_outside_transaction(a, code);
}

static bool prepare(struct assignment *a, struct pending *pending)
{
    const struct mkb_set_item *item = a->item;
    struct mkb_scope scope = mkb_session_scope(a->session);
    struct mkb_eval eval = mkb_session_eval(a->session);

    if (item->kind == MKB_SET_COLUMN)
        return mkb_fail_sql(a->err, ER_UNKNOWN_SYSTEM_VARIABLE,
                            "NEW and OLD exist only in a trigger");
    if (item->kind != MKB_SET_VARIABLE)
        return set_charsets(a, pending);
    a->name = item->variable.name.text;
    a->global = item->variable.scope == MKB_VARIABLE_GLOBAL;
    a->is_default = item->value->kind == MKB_EXPR_DEFAULT;
    if (!a->is_default && !mkb_expr_value(&scope, &eval, item->value, &a->value))
        return false;
    /* The value may be that of a variable which an earlier item is about to replace. */
    if (a->value.kind == MKB_VALUE_STRING &&
        !mkb_arena_copy(&a->session->arena, a->value.bytes, &a->value.bytes, a->err))
        return false;
    if (a->value.kind == MKB_VALUE_DECIMAL &&
        !(a->value.decimal = (const void *)mkb_arena_text(
              &a->session->arena, mkb_slice_of(a->value.decimal, sizeof *a->value.decimal),
              a->err)))
        return false;
    if (item->variable.scope == MKB_VARIABLE_USER)
        return true;
    a->state = find_state_variable(a);
    return a->state || set_setting(a, pending);
}

static bool apply(const struct assignment *a)
{
    if (a->state)
        return a->state->set(a);
    return a->item->kind != MKB_SET_VARIABLE || a->item->variable.scope != MKB_VARIABLE_USER ||
           mkb_user_variable_write(a->session, a->name, &a->value, a->err);
}

static bool adopt(struct mkb_session *session, const struct pending *pending, struct mkb_error *err)
{
    struct mkb_engine *engine = session->engine;

    if (pending->session.autocommit && !session->settings.autocommit &&
        !mkb_implicit_commit(session, err))
        return false;
    /* Even in the middle of a transaction, this makes a server forget its MyISAM changes. */
    if (session->settings.autocommit && !pending->session.autocommit)
        session->transaction->changed_plain = false;
    session->settings = pending->session;
    session->zone = pending->zone;
    if (pending->has_next_isolation) {
        session->has_next_isolation = true;
        session->next_isolation = pending->next_isolation;
    }
    if (!pending->changes_server)
        return true;
    /* The log rotates when the checksum changes, and a server does so even when it does not. */
    if (pending->names_checksum && engine->logging &&
        pending->server.binlog_checksum == engine->settings.binlog_checksum &&
        !mkb_log_rotate(engine->log, session->running.time, err))
        return false;
    engine->settings = pending->server;
    return mkb_log_configure(engine->log, &engine->settings, session->running.time, err);
}

bool mkb_set_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err)
{
    const struct mkb_set *set = &statement->set;
    struct pending pending = {session->settings, session->engine->settings, session->zone};
    struct assignment *assignments =
        mkb_arena_new(&session->arena, struct assignment, set->items.count, err);

    if (!assignments)
        return false;
    for (size_t i = 0; i < set->items.count; i++) {
        assignments[i] = (struct assignment){session, &set->items.items[i], .err = err};
        if (!prepare(&assignments[i], &pending))
            return mkb_error_at_offset(err, set->items.items[i].offset);
    }
    for (size_t i = 0; i < set->items.count; i++) {
        if (!apply(&assignments[i]))
            return mkb_error_at_offset(err, set->items.items[i].offset);
    }
    return adopt(session, &pending, err);
}
