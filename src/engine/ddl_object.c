#include "engine/ddl_object.h"

bool mkb_object_open(struct mkb_ddl *ddl, struct mkb_object *o)
{
    *o = (struct mkb_object){ddl, &ddl->statement->object, ddl->statement->kind};
    if (!mkb_ddl_resolve(ddl, &o->def->name, &o->name) ||
        !mkb_ddl_account_name(ddl, &o->def->definer, &o->user, &o->host))
        return false;
    ddl->event.has_invoker =
        o->verb == MKB_STATEMENT_CREATE_OBJECT && !o->def->definer.user.text.data;
    ddl->converts_names = ddl->has[MKB_OBJECT_NAMES_USE_CLIENT_CHARSET];
    o->home = mkb_catalog_database(ddl->catalog, o->name.database);
    return o->verb != MKB_STATEMENT_CREATE_OBJECT || mkb_ddl_home(ddl, &o->name);
}

void mkb_object_put_definer(const struct mkb_object *o)
{
    mkb_put_text(&o->ddl->text, "DEFINER=");
    mkb_ddl_put_name(o->ddl, o->user);
    mkb_put_byte(&o->ddl->text, '@');
    mkb_ddl_put_name(o->ddl, o->host);
    mkb_put_byte(&o->ddl->text, ' ');
}

void mkb_object_put_create(const struct mkb_object *o)
{
    mkb_put_text(&o->ddl->text, o->def->or_replace ? "CREATE OR REPLACE " : "CREATE ");
    mkb_object_put_definer(o);
}

void mkb_object_put_rest(const struct mkb_object *o, uint32_t start, bool trims)
{
    const struct mkb_statement *statement = o->ddl->statement;
    struct mkb_buf *text = &o->ddl->text;

    mkb_statement_put_visible(
        text, statement, (struct mkb_span){start, statement->text_offset + statement->text.size});
    while (trims && text->size && mkb_is_space(text->data[text->size - 1]))
        text->size--;
}

bool mkb_object_log_change(const struct mkb_object *o)
{
    mkb_ddl_touch(o->ddl, o->name.database);
    o->ddl->event.atomic = true;
    return mkb_ddl_log(o->ddl);
}

bool mkb_object_fail_missing(const struct mkb_object *o, int code, const char *kind)
{
    return mkb_ddl_fail(o->ddl, o->name.offset, code, "%s '%.*s.%.*s' does not exist", kind,
                        MKB_SHOW(o->name.database), MKB_SHOW(o->name.name));
}

bool mkb_object_check_replaces(const struct mkb_object *o, int code, const char *kind)
{
    return o->def->conditional || o->def->or_replace ||
           mkb_ddl_fail(o->ddl, o->name.offset, code, "%s '%.*s' already exists", kind,
                        MKB_SHOW(o->name.name));
}
