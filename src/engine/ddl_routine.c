/* CREATE, ALTER and DROP of procedures and functions. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "engine/ddl_object.h"
#include "engine/draft.h"

static bool put_returns(const struct mkb_object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    struct mkb_type type;

    if (!mkb_ddl_declare_type(ddl, &o->def->returns, o->home->collation, &type))
        return false;
    mkb_put_text(&ddl->text, " RETURNS ");
    mkb_type_print(&ddl->text, &type, ddl->dialect);
    if (!mkb_type_is_text(&type))
        return true;
    mkb_put_format(&ddl->text, " CHARSET %s",
                   mkb_charset_name(ddl->dialect, type.collation->charset));
    if (ddl->has[MKB_MARIADB_SHOW_CREATE] ||
        type.collation != mkb_charset_default(ddl->dialect, type.collation->charset)) {
        mkb_put_text(&ddl->text, " COLLATE ");
        mkb_collation_name(&ddl->text, ddl->dialect, type.collation);
    }
    return true;
}

static bool put_routine(const struct mkb_object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    struct mkb_buf *text = &ddl->text;

    mkb_object_put_create(o);
    mkb_put_text(text, def->kind == MKB_OBJECT_FUNCTION ? "FUNCTION " : "PROCEDURE ");
    mkb_put_text(text, def->conditional ? "IF NOT EXISTS " : "");
    if (def->name.database.text.data) {
        mkb_ddl_put_name(ddl, o->name.database);
        mkb_put_byte(text, '.');
    }
    mkb_ddl_put_name(ddl, def->name.name.text);
    mkb_put_byte(text, '(');
    mkb_statement_put_visible(text, ddl->statement, def->parameters);
    mkb_put_byte(text, ')');
    if (def->kind == MKB_OBJECT_FUNCTION && !put_returns(o))
        return false;
    mkb_put_byte(text, '\n');
    if (def->data_access && strcmp(def->data_access, "CONTAINS SQL") != 0)
        mkb_put_format(text, "    %s\n", def->data_access);
    mkb_put_text(text, def->deterministic ? "    DETERMINISTIC\n" : "");
    if (def->security && strcmp(def->security, "INVOKER") == 0)
        mkb_put_text(text, "    SQL SECURITY INVOKER\n");
    if (def->comment.text.size) {
        mkb_put_text(text, "    COMMENT ");
        mkb_put_sql_string(text, def->comment.text, "''");
        mkb_put_byte(text, '\n');
    }
    mkb_object_put_rest(o, def->body.start, true);
    ddl->event.declares_timestamp |= def->declares_timestamp;
    return true;
}

static bool check_safe_function(const struct mkb_object *o)
{
    const struct mkb_object_statement *def = o->def;
    const char *access = def->data_access ? def->data_access : "";

    return def->kind != MKB_OBJECT_FUNCTION || def->deterministic ||
           strcmp(access, "NO SQL") == 0 || strcmp(access, "READS SQL DATA") == 0 ||
           o->ddl->session->engine->settings.log_bin_trust_function_creators ||
           mkb_ddl_fail(o->ddl, o->name.offset, ER_BINLOG_UNSAFE_ROUTINE,
                        "with a binary log, a function must be DETERMINISTIC, NO SQL or READS SQL "
                        "DATA, unless log_bin_trust_function_creators is on");
}

bool mkb_ddl_routine(struct mkb_ddl *ddl)
{
    bool is_function = ddl->statement->object.kind == MKB_OBJECT_FUNCTION, exists;
    enum mkb_namespace space = is_function ? MKB_NAMES_OF_FUNCTIONS : MKB_NAMES_OF_PROCEDURES;
    const char *kind = is_function ? "function" : "procedure";
    struct mkb_object o;

    if (!mkb_object_open(ddl, &o))
        return false;
    exists = mkb_database_get(o.home, space, o.name.name);
    if (o.verb == MKB_STATEMENT_CREATE_OBJECT) {
        mkb_ddl_touch(ddl, o.name.database);
        ddl->event.atomic = !exists;
        ddl->event.has_invoker |= ddl->has[MKB_ROUTINES_ALWAYS_HAVE_INVOKER];
        return check_safe_function(&o) &&
               (!exists || mkb_object_check_replaces(&o, ER_SP_ALREADY_EXISTS, kind)) &&
               put_routine(&o) && mkb_database_put(o.home, space, o.name.name, o.home, ddl->err) &&
               mkb_ddl_log(ddl);
    }
    ddl->event.not_ddl = is_function && o.verb == MKB_STATEMENT_DROP_OBJECT;
    if (!exists)
        return o.def->conditional ? mkb_ddl_log(ddl)
                                  : mkb_object_fail_missing(&o, ER_SP_DOES_NOT_EXIST, kind);
    if (o.verb == MKB_STATEMENT_DROP_OBJECT)
        return mkb_database_put(o.home, space, o.name.name, NULL, ddl->err) &&
               mkb_object_log_change(&o);
    ddl->event.atomic = true;
    return mkb_ddl_log(ddl);
}
