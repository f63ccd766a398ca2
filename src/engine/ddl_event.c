/* CREATE, ALTER and DROP EVENT. */
#include "base/sql_error.h"
#include "engine/ddl_object.h"
#include "types/temporal.h"

/* Sets `*is_over` if the schedule's last moment has passed. */
static bool read_schedule(const struct mkb_object *o, bool *is_over)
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
            return mkb_ddl_fail(ddl, def->last_moment->span.start, ER_WRONG_VALUE,
                                "this is no date and time");
        mkb_temporal_pack_now(values, &type, &now);
        *is_over = mkb_slice_compare(mkb_buf_slice(&end), mkb_buf_slice(&now)) < 0;
    }
    values->used_zone = def->schedule.end;
    values->used_microseconds = def->starts_now && ddl->has[MKB_CLOCK_ALWAYS_READS_MICROSECONDS];
    return true;
}

static bool rename_event(const struct mkb_object *o)
{
    struct mkb_ddl *ddl = o->ddl;
    struct mkb_full_name name;
    struct mkb_database *home;

    if (!mkb_ddl_resolve(ddl, &o->def->new_name, &name) || !(home = mkb_ddl_home(ddl, &name)))
        return false;
    if (mkb_database_get(home, MKB_NAMES_OF_EVENTS, name.name))
        return mkb_ddl_fail(ddl, name.offset, ER_EVENT_ALREADY_EXISTS,
                            "event '%.*s' already exists", MKB_SHOW(name.name));
    mkb_ddl_touch(ddl, name.database);
    return mkb_database_put(o->home, MKB_NAMES_OF_EVENTS, o->name.name, NULL, ddl->err) &&
           mkb_database_put(home, MKB_NAMES_OF_EVENTS, name.name, home, ddl->err);
}

bool mkb_ddl_event(struct mkb_ddl *ddl)
{
    bool exists, is_over = false;
    struct mkb_object o;

    if (!mkb_object_open(ddl, &o) || !read_schedule(&o, &is_over))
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
        mkb_object_put_create(&o);
        mkb_object_put_rest(&o, o.def->keyword_offset, false);
        return (!exists || mkb_object_check_replaces(&o, ER_EVENT_ALREADY_EXISTS, "event")) &&
               mkb_database_put(o.home, MKB_NAMES_OF_EVENTS, o.name.name, o.home, ddl->err) &&
               mkb_ddl_log(ddl);
    }
    if (!exists)
        return o.def->conditional ? mkb_ddl_log(ddl)
                                  : mkb_object_fail_missing(&o, ER_EVENT_DOES_NOT_EXIST, "event");
    if (o.verb == MKB_STATEMENT_DROP_OBJECT)
        return mkb_database_put(o.home, MKB_NAMES_OF_EVENTS, o.name.name, NULL, ddl->err) &&
               mkb_ddl_log(ddl);
    if (is_over && !o.def->preserved)
        return mkb_refuse(ddl->err, "moving an event into the past is not supported");
    ddl->event.has_invoker = !o.def->definer.user.text.data;
    return (!o.def->new_name.name.text.data || rename_event(&o)) && mkb_ddl_log(ddl);
}
