/* Views, triggers, routines and events. The server logs the head of each in its own words. */
#include "engine/draft.h"
#include "engine/show_create.h"
#include "types/temporal.h"

struct object {
    struct mkb_ddl *ddl;
    const struct mkb_object_statement *def;
    enum mkb_statement_kind verb;
    struct mkb_full_name name;
    struct mkb_database *home;   /* NULL if there is no such database */
    struct mkb_slice user, host; /* the definer */
};

static bool open_object(struct mkb_ddl *ddl, struct object *o)
{
    *o = (struct object){ddl, &ddl->statement->object, ddl->statement->kind};
    if (!mkb_ddl_resolve(ddl, &o->def->name, &o->name) ||
        !mkb_ddl_account_name(ddl, &o->def->definer, &o->user, &o->host))
        return false;
    ddl->event.has_invoker =
        o->verb == MKB_STATEMENT_CREATE_OBJECT && !o->def->definer.user.text.data;
    o->home = mkb_catalog_database(ddl->catalog, o->name.database);
    return o->verb != MKB_STATEMENT_CREATE_OBJECT || mkb_ddl_home(ddl, &o->name);
}

static void put_definer(const struct object *o)
{
    mkb_put_text(&o->ddl->text, "DEFINER=");
    mkb_ddl_put_name(o->ddl, o->user);
    mkb_put_byte(&o->ddl->text, '@');
    mkb_ddl_put_name(o->ddl, o->host);
    mkb_put_byte(&o->ddl->text, ' ');
}

static void put_create(const struct object *o)
{
    mkb_put_text(&o->ddl->text, o->def->or_replace ? "CREATE OR REPLACE " : "CREATE ");
    put_definer(o);
}

/* The typed text from an offset to the end, with comments but without those for versions. */
static void put_rest(const struct object *o, uint32_t start, bool trims)
{
    const struct mkb_statement *statement = o->ddl->statement;
    struct mkb_buf *text = &o->ddl->text;

    mkb_statement_put_visible(
        text, statement, (struct mkb_span){start, statement->text_offset + statement->text.size});
    while (trims && text->size && mkb_is_space(text->data[text->size - 1]))
        text->size--;
}

static bool log_change(const struct object *o)
{
    mkb_ddl_touch(o->ddl, o->name.database);
    o->ddl->event.atomic = true;
    return mkb_ddl_log(o->ddl);
}

static bool fail_missing(const struct object *o, int code, const char *kind)
{
    return mkb_ddl_fail(o->ddl, o->name.offset, code, "%s '%.*s.%.*s' does not exist", kind,
                        MKB_SHOW(o->name.database), MKB_SHOW(o->name.name));
}

/* Whether CREATE may go on though the name is taken. */
static bool check_replaces(const struct object *o, int code, const char *kind)
{
    return o->def->conditional || o->def->or_replace ||
           mkb_ddl_fail(o->ddl, o->name.offset, code, "%s '%.*s' already exists", kind,
                        MKB_SHOW(o->name.name));
}

/* Views */

static bool fail_not_view(struct mkb_ddl *ddl, const struct mkb_full_name *name, int code)
{
    return mkb_ddl_fail(ddl, name->offset, code, "'%.*s' is a table, not a view",
                        MKB_SHOW(name->name));
}

static bool drop_view(struct mkb_ddl *ddl, const struct mkb_object_name *typed, bool for_real)
{
    bool if_exists = ddl->statement->object.conditional;
    struct object o = {ddl};

    if (!mkb_ddl_resolve(ddl, typed, &o.name))
        return false;
    if (mkb_catalog_table(ddl->catalog, NULL, o.name.database, o.name.name))
        return (if_exists &&
                (ddl->has[MKB_DROP_VIEW_SKIPS_TABLES] || !ddl->has[MKB_DATA_DICTIONARY])) ||
               fail_not_view(ddl, &o.name, mkb_ddl_code(ddl, 1347, 1347, 4092));
    if (!mkb_catalog_view(ddl->catalog, o.name.database, o.name.name))
        return if_exists || fail_missing(&o, mkb_ddl_code(ddl, 1051, 1051, 4092), "view");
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

static void put_view(const struct object *o, const struct mkb_view *view)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;

    mkb_put_format(&ddl->text, "%s ALGORITHM=%s ",
                   o->verb == MKB_STATEMENT_ALTER_OBJECT ? "ALTER"
                   : def->or_replace                     ? "CREATE OR REPLACE"
                                                         : "CREATE",
                   view->algorithm);
    put_definer(o);
    mkb_put_format(&ddl->text, "SQL SECURITY %s VIEW %s", view->security,
                   def->conditional ? "IF NOT EXISTS " : "");
    mkb_ddl_put_full_name(ddl, &o->name);
    for (size_t i = 0; i < def->columns.count; i++) {
        mkb_put_text(&ddl->text, i ? ", " : "(");
        mkb_ddl_put_name(ddl, def->columns.items[i].text);
    }
    mkb_put_text(&ddl->text, def->columns.count ? ") AS " : " AS ");
    if (ddl->has[MKB_MARIADB_DDL_RULES])
        put_rest(o, def->after_as, true);
    else
        mkb_statement_put_visible(&ddl->text, ddl->statement, def->body);
}

/* ALTER VIEW keeps the definer and the security that it does not state. */
static struct mkb_view *define_view(struct object *o, const struct mkb_view *old)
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
    struct object o;

    ddl->event.recoverable = true;
    if (ddl->statement->kind == MKB_STATEMENT_DROP_OBJECT)
        return drop_views(ddl);
    if (!open_object(ddl, &o) || !check_view_sources(ddl, &o.def->sources))
        return false;
    old = mkb_catalog_view(ddl->catalog, o.name.database, o.name.name);
    is_table = mkb_catalog_table(ddl->catalog, NULL, o.name.database, o.name.name);
    if (is_table && (alters || o.def->or_replace))
        return fail_not_view(ddl, &o.name, 1347);
    if (alters ? !old && !fail_missing(&o, 1146, "view")
               : (old || is_table) && !check_replaces(&o, 1050, "table"))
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
    return mkb_named_put(&o.home->views, o.name.name, view, ddl->err) && log_change(&o);
}

/* Triggers */

static size_t trigger_position(const struct mkb_table *table, struct mkb_slice name)
{
    size_t at = 0;

    while (at < table->triggers.count && !mkb_slice_equal(table->triggers.items[at].name, name))
        at++;
    return at;
}

static void remove_trigger(const struct object *o, struct mkb_table *table)
{
    size_t at = trigger_position(table, o->def->name.name.text);

    mkb_list_remove(&table->triggers, at);
    mkb_named_put(&o->home->triggers, o->def->name.name.text, NULL, NULL);
    mkb_catalog_close_table(o->ddl->catalog, table);
}

static bool check_row_references(const struct object *o, const struct mkb_table *table)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;

    for (size_t i = 0; i < def->row_references.count; i++) {
        const struct mkb_row_reference *reference = &def->row_references.items[i];
        uint32_t offset = reference->column.offset, column;

        if (reference->assigned && (!reference->is_new || !def->before))
            return mkb_ddl_fail(ddl, offset, 1362,
                                "only a BEFORE trigger can set NEW, and none OLD");
        if (def->event == (reference->is_new ? MKB_TRIGGER_DELETE : MKB_TRIGGER_INSERT))
            return mkb_ddl_fail(ddl, offset, 1363, "this trigger has no %s row",
                                reference->is_new ? "NEW" : "OLD");
        if (!mkb_schema_need_column(table->schema, reference->column.text, &column, ddl->err))
            return mkb_error_at_offset(ddl->err, offset);
    }
    return true;
}

static struct mkb_table *trigger_table(const struct object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    struct mkb_object_name name = o->def->table;
    struct mkb_table *table;

    if (!name.database.text.data)
        name.database = o->def->name.database;
    table = mkb_session_table(ddl->session, &name, ddl->err);
    if (table && table->temporary)
        mkb_ddl_fail(ddl, name.name.offset, 1361, "a temporary table can have no trigger");
    else if (table && !mkb_slice_equal(table->schema->database, o->name.database))
        mkb_ddl_fail(ddl, o->name.offset, 1435, "a trigger belongs in its table's database");
    else if (table && check_row_references(o, table))
        return table;
    return NULL;
}

static bool add_trigger(const struct object *o, struct mkb_table *table)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    const struct mkb_name *other = def->follows.text.data ? &def->follows : &def->precedes;
    size_t count = table->triggers.count, at = trigger_position(table, other->text);
    struct mkb_trigger *triggers = table->triggers.items;

    if (other->text.data &&
        (at == count || triggers[at].event != def->event || triggers[at].before != def->before))
        return mkb_ddl_fail(ddl, other->offset, mkb_ddl_code(ddl, 3011, 3011, 4031),
                            "the table has no trigger '%.*s' for the same moment",
                            MKB_SHOW(other->text));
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
        .literals = ddl->settings->character_set_client,
        .definition = ddl->statement,
    };
    mkb_catalog_close_table(ddl->catalog, table);
    return mkb_named_put(&o->home->triggers, def->name.name.text, table, ddl->err);
}

bool mkb_ddl_trigger(struct mkb_ddl *ddl)
{
    struct mkb_table *holder, *table;
    struct object o;

    if (!mkb_ddl_keep_statement(ddl) || !open_object(ddl, &o))
        return false;
    ddl->event.recoverable = true;
    holder = o.home ? mkb_named_get(&o.home->triggers, o.def->name.name.text) : NULL;
    if (o.verb == MKB_STATEMENT_DROP_OBJECT) {
        if (!holder)
            return o.def->conditional ? mkb_ddl_log(ddl) : fail_missing(&o, 1360, "trigger");
        remove_trigger(&o, holder);
        return log_change(&o);
    }
    table = trigger_table(&o);
    if (!table || (holder && !check_replaces(&o, 1359, "trigger")))
        return false;
    put_create(&o);
    put_rest(&o, o.def->keyword_offset, true);
    if (holder && o.def->conditional) {
        mkb_ddl_touch(ddl, o.name.database);
        return mkb_ddl_log(ddl);
    }
    if (holder)
        remove_trigger(&o, holder);
    /* The server notes when the trigger was made, to the hundredth of a second. */
    ddl->session->values.used_microseconds = true;
    return add_trigger(&o, table) && log_change(&o);
}

/* Routines */

static bool put_returns(const struct object *o)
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

static bool put_routine(const struct object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    struct mkb_buf *text = &ddl->text;

    put_create(o);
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
    put_rest(o, def->body.start, true);
    ddl->event.declares_timestamp |= def->declares_timestamp;
    return true;
}

static bool check_safe_function(const struct object *o)
{
    const struct mkb_object_statement *def = o->def;
    const char *access = def->data_access ? def->data_access : "";

    return def->kind != MKB_OBJECT_FUNCTION || def->deterministic ||
           strcmp(access, "NO SQL") == 0 || strcmp(access, "READS SQL DATA") == 0 ||
           o->ddl->session->engine->settings.log_bin_trust_function_creators ||
           mkb_ddl_fail(o->ddl, o->name.offset, 1418,
                        "with a binary log, a function must be DETERMINISTIC, NO SQL or READS SQL "
                        "DATA, unless log_bin_trust_function_creators is on");
}

bool mkb_ddl_routine(struct mkb_ddl *ddl)
{
    bool is_function = ddl->statement->object.kind == MKB_OBJECT_FUNCTION, exists;
    enum mkb_namespace space = is_function ? MKB_NAMES_OF_FUNCTIONS : MKB_NAMES_OF_PROCEDURES;
    const char *kind = is_function ? "function" : "procedure";
    struct object o;

    if (!open_object(ddl, &o))
        return false;
    exists = mkb_database_get(o.home, space, o.name.name);
    if (o.verb == MKB_STATEMENT_CREATE_OBJECT) {
        mkb_ddl_touch(ddl, o.name.database);
        ddl->event.atomic = !exists;
        return check_safe_function(&o) && (!exists || check_replaces(&o, 1304, kind)) &&
               put_routine(&o) && mkb_database_put(o.home, space, o.name.name, o.home, ddl->err) &&
               mkb_ddl_log(ddl);
    }
    ddl->event.not_ddl = is_function && o.verb == MKB_STATEMENT_DROP_OBJECT;
    if (!exists)
        return o.def->conditional ? mkb_ddl_log(ddl) : fail_missing(&o, 1305, kind);
    if (o.verb == MKB_STATEMENT_DROP_OBJECT)
        return mkb_database_put(o.home, space, o.name.name, NULL, ddl->err) && log_change(&o);
    ddl->event.atomic = true;
    return mkb_ddl_log(ddl);
}

/* Events */

/* Sets `*is_over` if the schedule's last moment has passed. */
static bool read_schedule(const struct object *o, bool *is_over)
{
    struct mkb_ddl *ddl = o->ddl;
    const struct mkb_object_statement *def = o->def;
    struct mkb_value_context *values = &ddl->session->values;
    struct mkb_type type = {MKB_TYPE_DATETIME};
    uint8_t room[2][16];
    struct mkb_buf end = mkb_buf_fixed(room[0], 16), now = mkb_buf_fixed(room[1], 16);
    struct mkb_value value;

    if (def->last_moment) {
        if (!mkb_type_finish(&type, ddl->dialect, ddl->err) ||
            !mkb_ddl_constant(ddl, def->last_moment, &value))
            return false;
        if (value.kind == MKB_VALUE_NULL || !mkb_value_pack(values, &type, &value, &end))
            return mkb_ddl_fail(ddl, def->last_moment->span.start, 1525,
                                "this is no date and time");
        mkb_temporal_pack_now(values, &type, &now);
        *is_over = mkb_slice_compare(mkb_buf_slice(&end), mkb_buf_slice(&now)) < 0;
    }
    values->used_zone = def->schedule.end;
    values->used_microseconds = def->starts_now && ddl->has[MKB_MARIADB_DDL_RULES];
    return true;
}

static bool rename_event(const struct object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    struct mkb_full_name name;
    struct mkb_database *home;

    if (!mkb_ddl_resolve(ddl, &o->def->new_name, &name) || !(home = mkb_ddl_home(ddl, &name)))
        return false;
    if (mkb_database_get(home, MKB_NAMES_OF_EVENTS, name.name))
        return mkb_ddl_fail(ddl, name.offset, 1537, "event '%.*s' already exists",
                            MKB_SHOW(name.name));
    mkb_ddl_touch(ddl, name.database);
    return mkb_database_put(o->home, MKB_NAMES_OF_EVENTS, o->name.name, NULL, ddl->err) &&
           mkb_database_put(home, MKB_NAMES_OF_EVENTS, name.name, home, ddl->err);
}

bool mkb_ddl_event(struct mkb_ddl *ddl)
{
    bool exists, is_over = false;
    struct object o;

    if (!open_object(ddl, &o) || !read_schedule(&o, &is_over))
        return false;
    exists = mkb_database_get(o.home, MKB_NAMES_OF_EVENTS, o.name.name);
    mkb_ddl_touch(ddl, o.name.database);
    if (ddl->has[MKB_EVENTS_ARE_IN_MYSQL_DATABASE])
        mkb_ddl_touch(ddl, MKB_LITERAL("mysql"));
    ddl->event.declares_timestamp = o.def->declares_timestamp;
    ddl->event.atomic = exists != (o.verb == MKB_STATEMENT_CREATE_OBJECT);
    if (o.verb == MKB_STATEMENT_CREATE_OBJECT) {
        if (is_over && !o.def->preserved)
            return true;
        put_create(&o);
        put_rest(&o, o.def->keyword_offset, false);
        return (!exists || check_replaces(&o, 1537, "event")) &&
               mkb_database_put(o.home, MKB_NAMES_OF_EVENTS, o.name.name, o.home, ddl->err) &&
               mkb_ddl_log(ddl);
    }
    if (!exists)
        return o.def->conditional ? mkb_ddl_log(ddl) : fail_missing(&o, 1539, "event");
    if (o.verb == MKB_STATEMENT_DROP_OBJECT)
        return mkb_database_put(o.home, MKB_NAMES_OF_EVENTS, o.name.name, NULL, ddl->err) &&
               mkb_ddl_log(ddl);
    if (is_over && !o.def->preserved)
        return mkb_refuse(ddl->err, "moving an event into the past is not supported");
    ddl->event.has_invoker = !o.def->definer.user.text.data;
    return (!o.def->new_name.name.text.data || rename_event(&o)) && mkb_ddl_log(ddl);
}
