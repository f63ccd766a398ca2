/* The frame of a DDL statement: its names, its options and its Query event. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "dialect/charset.h"
#include "engine/ddl_context.h"
#include "engine/statement_logging.h"
#include "engine/transaction.h"
#include "sql/parser.h"

bool mkb_ddl_forgive(struct mkb_ddl *ddl, int code)
{
    if (ddl->err->status != MKB_SQL_ERROR || ddl->err->sql_code != code)
        return false;
    *ddl->err = (struct mkb_error){0};
    return true;
}

bool mkb_ddl_keep_statement(struct mkb_ddl *ddl)
{
    const struct mkb_statement *kept =
        mkb_statement_keep(ddl->statement, &ddl->catalog->arena, ddl->err);

    if (kept)
        ddl->statement = kept;
    return kept;
}

static bool respell(struct mkb_ddl *ddl, struct mkb_slice *name)
{
    struct mkb_folded_name room;

    return !ddl->catalog->folds_names ||
           mkb_arena_copy(&ddl->catalog->arena, mkb_catalog_spelling(ddl->catalog, *name, &room),
                          name, ddl->err);
}

bool mkb_ddl_resolve(struct mkb_ddl *ddl, const struct mkb_object_name *name,
                     struct mkb_full_name *full)
{
    bool qualified = name->database.text.data;

    full->database = qualified ? name->database.text : ddl->session->database;
    full->name = name->name.text;
    full->offset = qualified ? name->database.offset : name->name.offset;
    if (qualified ? !mkb_ddl_check_name(ddl, &name->database, ER_WRONG_DB_NAME)
                  : !full->database.size && !mkb_ddl_home(ddl, full))
        return false;
    return mkb_ddl_check_name(ddl, &name->name, ER_WRONG_TABLE_NAME) &&
           respell(ddl, &full->database) && respell(ddl, &full->name);
}

struct mkb_database *mkb_ddl_home(struct mkb_ddl *ddl, const struct mkb_full_name *name)
{
    struct mkb_database *home = mkb_catalog_need_database(ddl->catalog, name->database, ddl->err);

    if (!home)
        mkb_error_at_offset(ddl->err, name->offset);
    return home;
}

bool mkb_ddl_check_name(struct mkb_ddl *ddl, const struct mkb_name *name, int code)
{
    struct mkb_slice text = name->text;
    bool names_a_file = code == ER_WRONG_DB_NAME || code == ER_WRONG_TABLE_NAME;

    if (mkb_charset_length(mkb_charset_utf8(), text) > MKB_MOST_NAME_CHARACTERS)
        return mkb_ddl_fail(ddl, name->offset,
                            names_a_file
                                ? mkb_ddl_code(ddl, ER_TOO_LONG_IDENT, ER_TOO_LONG_IDENT, code)
                                : ER_TOO_LONG_IDENT,
                            "the name '%.*s' is longer than 64 characters", MKB_SHOW(text));
    if (!text.size || text.data[text.size - 1] == ' ')
        return mkb_ddl_fail(ddl, name->offset, code, "the name '%.*s' is empty or ends in a space",
                            MKB_SHOW(text));
    return true;
}

bool mkb_ddl_check_free(struct mkb_ddl *ddl, const struct mkb_full_name *name)
{
    if (mkb_catalog_table(ddl->catalog, NULL, name->database, name->name) ||
        mkb_catalog_view(ddl->catalog, name->database, name->name))
        return mkb_ddl_fail(ddl, name->offset, ER_TABLE_EXISTS_ERROR, "table '%.*s' already exists",
                            MKB_SHOW(name->name));
    return true;
}

const struct mkb_name *mkb_ddl_option(const mkb_ddl_options *options, const char *name)
{
    for (size_t i = options->count; i--;) {
        if (strcmp(options->items[i].name, name) == 0)
            return &options->items[i].value;
    }
    return NULL;
}

static bool is_stated(const struct mkb_name *name)
{
    return name && name->text.data && !mkb_slice_is(name->text, "DEFAULT");
}

const struct mkb_collation *mkb_ddl_collation(struct mkb_ddl *ddl, const struct mkb_name *charset,
                                              const struct mkb_name *collation,
                                              const struct mkb_collation *inherited)
{
    const struct mkb_charset *set = NULL;
    const struct mkb_collation *found;

    if (is_stated(charset) && !(set = mkb_charset_find(ddl->dialect, charset->text, ddl->err))) {
        mkb_error_at_offset(ddl->err, charset->offset);
        return NULL;
    }
    if (!is_stated(collation)) {
        if (set == mkb_charset_utf8() && ddl->has[MKB_DATA_DICTIONARY])
            return ddl->settings->default_collation_for_utf8mb4;
        return set ? mkb_charset_default(ddl->dialect, set) : inherited;
    }
    found = mkb_collation_find_in(ddl->dialect, set ? set : inherited->charset, collation->text,
                                  ddl->err);
    if (!found && !set && mkb_ddl_forgive(ddl, ER_COLLATION_CHARSET_MISMATCH))
        found = mkb_collation_find(ddl->dialect, collation->text, ddl->err);
    if (!found)
        mkb_error_at_offset(ddl->err, collation->offset);
    return found;
}

bool mkb_ddl_constant(struct mkb_ddl *ddl, const struct mkb_expr *expr, struct mkb_value *value)
{
    struct mkb_scope scope = mkb_session_scope(ddl->session);
    struct mkb_eval eval = mkb_session_eval(ddl->session);

    return mkb_expr_value(&scope, &eval, expr, value);
}

void mkb_ddl_touch(struct mkb_ddl *ddl, struct mkb_slice database)
{
    struct mkb_slice *listed = ddl->event.databases;
    size_t count = ddl->event.database_count, at = 0;

    while (at < count && mkb_slice_compare(listed[at], database) > 0)
        at++;
    if (count > MKB_MOST_LISTED_DATABASES || (at < count && mkb_slice_equal(listed[at], database)))
        return;
    memmove(listed + at + 1, listed + at, (count - at) * sizeof *listed);
    listed[at] = database;
    ddl->event.database_count++;
}

void mkb_ddl_put_name(struct mkb_ddl *ddl, struct mkb_slice name)
{
    const struct mkb_charset *client = ddl->settings->character_set_client->charset;
    struct mkb_buf quoted = {0};

    if (!ddl->converts_names || mkb_is_ascii(name)) {
        mkb_put_sql_name(&ddl->text, name, mkb_name_quote(ddl->settings->sql_mode));
        return;
    }
    mkb_put_sql_name(&quoted, name, mkb_name_quote(ddl->settings->sql_mode));
    if (quoted.failed || !mkb_charset_convert(&ddl->text, client, mkb_charset_utf8(),
                                              mkb_buf_slice(&quoted), NULL, ddl->err))
        ddl->text.failed = true;
    mkb_buf_free(&quoted);
}

void mkb_ddl_put_full_name(struct mkb_ddl *ddl, const struct mkb_full_name *name)
{
    if (!mkb_slice_equal(name->database, ddl->session->database) ||
        (ddl->event.flags & MKB_FLAG_SUPPRESS_USE)) {
        mkb_ddl_put_name(ddl, name->database);
        mkb_put_byte(&ddl->text, '.');
    }
    mkb_ddl_put_name(ddl, name->name);
}

bool mkb_ddl_query(struct mkb_ddl *ddl, struct mkb_log_query *query)
{
    const struct mkb_ddl_event *event = &ddl->event;
    bool too_many = event->reads_parent || event->database_count > MKB_MOST_LISTED_DATABASES;
    struct mkb_query_extras extras = {
        .has_invoker = event->has_invoker,
        .databases = event->databases,
        .database_count = too_many ? 0 : event->database_count,
        .too_many_databases = too_many,
        .has_explicit_defaults = event->declares_timestamp,
        .has_xid = ddl->has[MKB_DDL_XID_IS_FOR_RECOVERY] ? event->recoverable : event->atomic,
        .has_require_primary_key = event->defines_table,
        .has_table_encryption = event->inherits_encryption,
    };

    if (ddl->text.size && !ddl->settings->sql_quote_show_create)
        return mkb_refuse(ddl->err, "the server rewrites this statement, and how it does with "
                                    "sql_quote_show_create off is not known; turn that on");
    if (!mkb_buf_check(&ddl->text, ddl->err) ||
        !mkb_session_query(ddl->session, &extras, query, ddl->err))
        return false;
    query->text = ddl->text.size ? mkb_buf_slice(&ddl->text) : event->text;
    query->database = event->database;
    query->flags |= event->flags;
    query->error_code = event->error_code;
    return true;
}

bool mkb_ddl_land(struct mkb_ddl *ddl, const struct mkb_log_query *query)
{
    struct mkb_log_ddl group = {.query = query,
                                .now = ddl->session->running.now,
                                .not_ddl = ddl->event.not_ddl,
                                .never_deflated = ddl->event.never_deflated,
                                .blocks_workers = mkb_statement_blocks_workers(ddl->statement),
                                .waited = ddl->session->transaction->waited};

    return mkb_log_ddl(ddl->session->log, &group, ddl->err);
}

bool mkb_ddl_log(struct mkb_ddl *ddl)
{
    struct mkb_log_query query;
    bool ok = !mkb_session_logs(ddl->session) ||
              (mkb_ddl_query(ddl, &query) && mkb_ddl_land(ddl, &query));

    ddl->text.size = 0;
    return ok;
}

static bool run_object(struct mkb_ddl *ddl)
{
    switch (ddl->statement->object.kind) {
    case MKB_OBJECT_VIEW:
        return mkb_ddl_view(ddl);
    case MKB_OBJECT_TRIGGER:
        return mkb_ddl_trigger(ddl);
    case MKB_OBJECT_EVENT:
        return mkb_ddl_event(ddl);
    default:
        return mkb_ddl_routine(ddl);
    }
}

static bool (*const runners[MKB_STATEMENT_KIND_COUNT])(struct mkb_ddl *) = {
    [MKB_STATEMENT_USE] = mkb_ddl_use,
    [MKB_STATEMENT_CREATE_DATABASE] = mkb_ddl_create_database,
    [MKB_STATEMENT_ALTER_DATABASE] = mkb_ddl_alter_database,
    [MKB_STATEMENT_DROP_DATABASE] = mkb_ddl_drop_database,
    [MKB_STATEMENT_CREATE_TABLE] = mkb_ddl_create_table,
    [MKB_STATEMENT_ALTER_TABLE] = mkb_ddl_alter_table,
    [MKB_STATEMENT_CREATE_INDEX] = mkb_ddl_alter_table,
    [MKB_STATEMENT_DROP_INDEX] = mkb_ddl_alter_table,
    [MKB_STATEMENT_DROP_TABLE] = mkb_ddl_drop_tables,
    [MKB_STATEMENT_RENAME_TABLE] = mkb_ddl_rename_tables,
    [MKB_STATEMENT_TRUNCATE] = mkb_ddl_truncate,
    [MKB_STATEMENT_ANALYZE] = mkb_ddl_maintain,
    [MKB_STATEMENT_OPTIMIZE] = mkb_ddl_maintain,
    [MKB_STATEMENT_CREATE_OBJECT] = run_object,
    [MKB_STATEMENT_ALTER_OBJECT] = run_object,
    [MKB_STATEMENT_DROP_OBJECT] = run_object,
    [MKB_STATEMENT_CREATE_ACCOUNT] = mkb_ddl_account,
    [MKB_STATEMENT_ALTER_ACCOUNT] = mkb_ddl_account,
    [MKB_STATEMENT_DROP_ACCOUNT] = mkb_ddl_account,
    [MKB_STATEMENT_RENAME_ACCOUNT] = mkb_ddl_account,
    [MKB_STATEMENT_GRANT] = mkb_ddl_grant,
    [MKB_STATEMENT_REVOKE] = mkb_ddl_grant,
    [MKB_STATEMENT_FLUSH] = mkb_ddl_flush,
};

bool mkb_ddl_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err)
{
    struct mkb_ddl ddl = {
        .session = session,
        .statement = statement,
        .dialect = session->dialect,
        .has = session->dialect->has,
        .settings = &session->settings,
        .catalog = &session->engine->catalog,
        .scratch = &session->arena,
        .err = err,
        .event = {.text = statement->text, .database = session->database},
    };
    bool ok;

    ddl.catalog->folds_names = session->engine->settings.lower_case_table_names == 1;
    session->values.strict = mkb_ddl_is_strict(&ddl);
    ok = runners[statement->kind](&ddl);
    mkb_buf_free(&ddl.text);
    return ok || mkb_error_at_offset(err, statement->offset);
}
