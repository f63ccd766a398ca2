/* CREATE, ALTER and DROP VIEW. */
#include "base/sql_error.h"
#include "engine/ddl_object.h"

static bool fail_not_view(struct mkb_ddl *ddl, const struct mkb_full_name *name, int code)
{
    return mkb_ddl_fail(ddl, name->offset, code, "'%.*s' is a table, not a view",
                        MKB_SHOW(name->name));
}

static bool drop_view(struct mkb_ddl *ddl, const struct mkb_object_name *typed, bool for_real)
{
    bool if_exists = ddl->statement->object.conditional;
    struct mkb_object o = {ddl};

    if (!mkb_ddl_resolve(ddl, typed, &o.name))
        return false;
    if (mkb_catalog_table(ddl->catalog, NULL, o.name.database, o.name.name))
        return (if_exists &&
                (ddl->has[MKB_DROP_VIEW_SKIPS_TABLES] || !ddl->has[MKB_DATA_DICTIONARY])) ||
               fail_not_view(
                   ddl, &o.name,
                   mkb_ddl_code(ddl, ER_WRONG_OBJECT, ER_WRONG_OBJECT, ER_MARIA_UNKNOWN_VIEW));
    if (!mkb_catalog_view(ddl->catalog, o.name.database, o.name.name))
        return if_exists ||
               mkb_object_fail_missing(
                   &o,
                   mkb_ddl_code(ddl, ER_BAD_TABLE_ERROR, ER_BAD_TABLE_ERROR, ER_MARIA_UNKNOWN_VIEW),
                   "view");
    if (!for_real)
        return true;
    mkb_ddl_touch(ddl, o.name.database);
    ddl->event.atomic = true;
    return mkb_named_put(&mkb_catalog_database(ddl->catalog, o.name.database)->views, o.name.name,
                         NULL, ddl->err);
}

static bool drop_views(struct mkb_ddl *ddl)
{
    const struct mkb_object_statement *def = &ddl->statement->object;

    for (int for_real = 0; for_real <= 1; for_real++) {
        if (!drop_view(ddl, &def->name, for_real))
            return false;
        for (size_t i = 0; i < def->more_names.count; i++) {
            if (drop_view(ddl, &def->more_names.items[i], for_real))
                continue;
            if (ddl->err->status == MKB_SQL_ERROR && !ddl->has[MKB_DATA_DICTIONARY]) {
                ddl->err->status = MKB_UNSUPPORTED;
                mkb_error_append(ddl->err, "; this server would drop only some of the views");
            }
            return false;
        }
    }
    return mkb_ddl_log(ddl);
}

static void put_view(const struct mkb_object *o, const struct mkb_view *view)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;

    mkb_put_format(&ddl->text, "%s ALGORITHM=%s ",
                   o->verb == MKB_STATEMENT_ALTER_OBJECT ? "ALTER"
                   : def->or_replace                     ? "CREATE OR REPLACE"
                                                         : "CREATE",
                   view->algorithm);
    mkb_object_put_definer(o);
    mkb_put_format(&ddl->text, "SQL SECURITY %s VIEW %s", view->security,
                   def->conditional ? "IF NOT EXISTS " : "");
    mkb_ddl_put_full_name(ddl, &o->name);
    for (size_t i = 0; i < def->columns.count; i++) {
        mkb_put_text(&ddl->text, i ? ", " : "(");
        mkb_ddl_put_name(ddl, def->columns.items[i].text);
    }
    mkb_put_text(&ddl->text, def->columns.count ? ") AS " : " AS ");
    if (ddl->has[MKB_VIEW_LOGS_ALL_AFTER_AS])
        mkb_object_put_rest(o, def->after_as, true);
    else
        mkb_statement_put_visible(&ddl->text, ddl->statement, def->body);
}

/* ALTER VIEW keeps the definer and the security that it does not state. */
static struct mkb_view *define_view(struct mkb_object *o, const struct mkb_view *old)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    struct mkb_arena *arena = &ddl->catalog->arena;
    struct mkb_view *view = mkb_arena_new(arena, struct mkb_view, 1, ddl->err);

    if (old && !def->has_definer) {
        o->user = old->definer_user;
        o->host = old->definer_host;
    }
    if (!view || !mkb_arena_copy(arena, o->user, &view->definer_user, ddl->err) ||
        !mkb_arena_copy(arena, o->host, &view->definer_host, ddl->err))
        return NULL;
    view->security = def->security ? def->security : old ? old->security : "DEFINER";
    view->algorithm = def->algorithm ? def->algorithm : "UNDEFINED";
    if (def->cannot_merge && strcmp(view->algorithm, "MERGE") == 0)
        view->algorithm = "UNDEFINED";
    return view;
}

static bool check_view_sources(struct mkb_ddl *ddl, const mkb_object_names *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        struct mkb_full_name name;

        if (!mkb_ddl_resolve(ddl, &sources->items[i], &name))
            return false;
        if (mkb_catalog_database(ddl->catalog, name.database) &&
            !mkb_catalog_view(ddl->catalog, name.database, name.name) &&
            !mkb_catalog_need_table(ddl->catalog, NULL, name.database, name.name, ddl->err))
            return mkb_error_at_offset(ddl->err, name.offset);
    }
    return true;
}

bool mkb_ddl_view(struct mkb_ddl *ddl)
{
    bool alters = ddl->statement->kind == MKB_STATEMENT_ALTER_OBJECT, is_table;
    struct mkb_view *old, *view;
    struct mkb_object o;

    ddl->event.recoverable = true;
    if (ddl->statement->kind == MKB_STATEMENT_DROP_OBJECT)
        return drop_views(ddl);
    if (!mkb_object_open(ddl, &o) || !check_view_sources(ddl, &o.def->sources))
        return false;
    old = mkb_catalog_view(ddl->catalog, o.name.database, o.name.name);
    is_table = mkb_catalog_table(ddl->catalog, NULL, o.name.database, o.name.name);
    if (is_table && (alters || o.def->or_replace))
        return fail_not_view(ddl, &o.name, ER_WRONG_OBJECT);
    if (alters
            ? !old && !mkb_object_fail_missing(&o, ER_NO_SUCH_TABLE, "view")
            : (old || is_table) && !mkb_object_check_replaces(&o, ER_TABLE_EXISTS_ERROR, "table"))
        return false;
    ddl->event.has_invoker |= o.def->has_definer && !o.def->definer.user.text.data;
    view = define_view(&o, alters ? old : NULL);
    if (!view)
        return false;
    put_view(&o, view);
    if ((old || is_table) && o.def->conditional) {
        mkb_ddl_touch(ddl, o.name.database);
        return mkb_ddl_log(ddl);
    }
    return mkb_named_put(&o.home->views, o.name.name, view, ddl->err) && mkb_object_log_change(&o);
}
