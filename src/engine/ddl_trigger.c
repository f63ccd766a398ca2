/* CREATE and DROP TRIGGER. */
#include "base/sql_error.h"
#include "engine/ddl_object.h"

static size_t trigger_position(const struct mkb_table *table, struct mkb_slice name)
{
    size_t at = 0;

    while (at < table->triggers.count && !mkb_slice_equal(table->triggers.items[at].name, name))
        at++;
    return at;
}

static void remove_trigger(const struct mkb_object *o, struct mkb_table *table)
{
    size_t at = trigger_position(table, o->def->name.name.text);

    mkb_list_remove(&table->triggers, at);
    mkb_named_put(&o->home->triggers, o->def->name.name.text, NULL, NULL);
    mkb_catalog_close_table(o->ddl->catalog, table);
    mkb_catalog_list_children(table);
}

static bool check_row_references(const struct mkb_object *o, const struct mkb_table *table)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;

    for (size_t i = 0; i < def->row_references.count; i++) {
        const struct mkb_row_reference *reference = &def->row_references.items[i];
        uint32_t offset = reference->column.offset, column;

        if (reference->assigned && (!reference->is_new || !def->before))
            return mkb_ddl_fail(ddl, offset, ER_TRG_CANT_CHANGE_ROW,
                                "only a BEFORE trigger can set NEW, and none OLD");
        if (def->event == (reference->is_new ? MKB_TRIGGER_DELETE : MKB_TRIGGER_INSERT))
            return mkb_ddl_fail(ddl, offset, ER_TRG_NO_SUCH_ROW_IN_TRG,
                                "this trigger has no %s row", reference->is_new ? "NEW" : "OLD");
        if (!mkb_schema_need_column(table->schema, reference->column.text, &column, ddl->err))
            return mkb_error_at_offset(ddl->err, offset);
    }
    return true;
}

static struct mkb_table *trigger_table(const struct mkb_object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    struct mkb_object_name name = o->def->table;
    struct mkb_table *table;

    if (!name.database.text.data)
        name.database = o->def->name.database;
    table = mkb_session_table(ddl->session, &name, ddl->err);
    if (table && table->temporary)
        mkb_ddl_fail(ddl, name.name.offset, ER_TRG_ON_VIEW_OR_TEMP_TABLE,
                     "a temporary table can have no trigger");
    else if (table && !mkb_slice_equal(table->schema->database, o->name.database))
        mkb_ddl_fail(ddl, o->name.offset, ER_TRG_IN_WRONG_SCHEMA,
                     "a trigger belongs in its table's database");
    else if (table && check_row_references(o, table))
        return table;
    return NULL;
}

static bool add_trigger(const struct mkb_object *o, struct mkb_table *table)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    const struct mkb_name *other = def->follows.text.data ? &def->follows : &def->precedes;
    size_t count = table->triggers.count, at = trigger_position(table, other->text);
    struct mkb_trigger *triggers = table->triggers.items;

    if (other->text.data &&
        (at == count || triggers[at].event != def->event || triggers[at].before != def->before))
        return mkb_ddl_fail(
            ddl, other->offset,
            mkb_ddl_code(ddl, ER_REFERENCED_TRG_DOES_NOT_EXIST, ER_REFERENCED_TRG_DOES_NOT_EXIST,
                         ER_MARIA_REFERENCED_TRG_DOES_NOT_EXIST),
            "the table has no trigger '%.*s' for the same moment", MKB_SHOW(other->text));
    at += other == &def->follows;
    if (!mkb_list_add_in(&ddl->catalog->arena, &table->triggers, ddl->err))
        return false;
    triggers = table->triggers.items;
    memmove(triggers + at + 1, triggers + at, (count - at) * sizeof *triggers);
    triggers[at] = (struct mkb_trigger){
        .name = def->name.name.text,
        .event = def->event,
        .before = def->before,
        .sql_mode = ddl->settings->sql_mode,
        .literals = mkb_charset_default(ddl->dialect, ddl->settings->character_set_client->charset),
        .connection = ddl->settings->collation_connection,
        .definition = ddl->statement,
    };
    mkb_catalog_close_table(ddl->catalog, table);
    mkb_catalog_list_children(table);
    return mkb_named_put(&o->home->triggers, def->name.name.text, table, ddl->err);
}

bool mkb_ddl_trigger(struct mkb_ddl *ddl)
{
    struct mkb_table *holder, *table;
    struct mkb_object o;

    if (!mkb_ddl_keep_statement(ddl) || !mkb_object_open(ddl, &o))
        return false;
    ddl->event.recoverable = true;
    holder = o.home ? mkb_named_get(&o.home->triggers, o.def->name.name.text) : NULL;
    if (o.verb == MKB_STATEMENT_DROP_OBJECT) {
        if (!holder)
            return o.def->conditional
                       ? mkb_ddl_log(ddl)
                       : mkb_object_fail_missing(&o, ER_TRG_DOES_NOT_EXIST, "trigger");
        remove_trigger(&o, holder);
        return mkb_object_log_change(&o);
    }
    table = trigger_table(&o);
    if (!table || (holder && !mkb_object_check_replaces(&o, ER_TRG_ALREADY_EXISTS, "trigger")))
        return false;
    mkb_object_put_create(&o);
    mkb_object_put_rest(&o, o.def->keyword_offset, true);
    if (holder && o.def->conditional) {
        mkb_ddl_touch(ddl, o.name.database);
        return mkb_ddl_log(ddl);
    }
    if (holder)
        remove_trigger(&o, holder);
    /* The server notes when the trigger was made, to the hundredth of a second. */
    ddl->session->values.used_microseconds = true;
    return add_trigger(&o, table) && mkb_object_log_change(&o);
}
