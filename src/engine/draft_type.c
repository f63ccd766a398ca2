/* The types that DDL declares. */
#include "base/sql_error.h"
#include "engine/draft.h"

static bool check_member(struct mkb_ddl *ddl, const struct mkb_type *type, struct mkb_slice member,
                         struct mkb_map *seen)
{
    struct mkb_buf key = {0};
    struct mkb_map_entry *entry;

    if (type->kind == MKB_TYPE_SET && type->collation->charset->keeps_ascii &&
        memchr(member.data, ',', member.size))
        return mkb_fail_sql(ddl->err, ER_ILLEGAL_VALUE_FOR_TYPE,
                            "a member of a SET can have no comma");
    /* Where the collation's weights are not known, only the same bytes count as the same. */
    if (!mkb_collation_sort_key(&key, type->collation, member, &(struct mkb_error){0})) {
        key.size = 0;
        mkb_put_slice(&key, member);
    }
    entry =
        mkb_buf_check(&key, ddl->err) ? mkb_map_insert(seen, mkb_buf_slice(&key), ddl->err) : NULL;
    mkb_buf_free(&key);
    return entry && (!entry->number++ || !mkb_ddl_is_strict(ddl) ||
                     mkb_fail_sql(ddl->err, ER_DUPLICATED_VALUE_IN_TYPE,
                                  "the member '%.*s' is listed twice", MKB_SHOW(member)));
}

bool mkb_ddl_check_members(struct mkb_ddl *ddl, const struct mkb_type *type)
{
    struct mkb_map seen = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < type->member_count; i++)
        ok = check_member(ddl, type, type->members[i], &seen);
    mkb_map_free(&seen);
    return ok;
}

static bool declare_members(struct mkb_ddl *ddl, const mkb_exprs *literals, struct mkb_type *type)
{
    struct mkb_arena *arena = &ddl->catalog->arena;
    struct mkb_slice *members = mkb_arena_new(arena, struct mkb_slice, literals->count, ddl->err);

    if (!members)
        return false;
    for (size_t i = 0; i < literals->count; i++) {
        struct mkb_value typed, text;

        if (!mkb_ddl_constant(ddl, literals->items[i], &typed) ||
            !mkb_value_to_string(&ddl->session->values, &typed, type->collation, &text))
            return false;
        if (!mkb_collation_is_binary(type->collation))
            text.bytes = mkb_charset_trim(type->collation->charset, text.bytes);
        if (!mkb_arena_copy(arena, text.bytes, &members[i], ddl->err))
            return false;
    }
    type->members = members;
    type->member_count = literals->count;
    return true;
}

static bool finish_type(struct mkb_ddl *ddl, struct mkb_type *type)
{
    struct mkb_type declared = *type;

    if (mkb_type_finish(type, ddl->dialect, ddl->err))
        return true;
    if (declared.kind != MKB_TYPE_VARCHAR || mkb_ddl_is_strict(ddl) ||
        !mkb_ddl_forgive(ddl, ER_TOO_BIG_FIELDLENGTH))
        return false;
    *type = declared;
    type->kind = MKB_TYPE_BLOB;
    return mkb_type_finish(type, ddl->dialect, ddl->err);
}

static bool is_json_alias(const struct mkb_ddl *ddl, const struct mkb_type_def *def)
{
    return def->type.kind == MKB_TYPE_JSON && !ddl->has[MKB_JSON_IS_BINARY];
}

bool mkb_ddl_declare_type(struct mkb_ddl *ddl, const struct mkb_type_def *def,
                          const struct mkb_collation *inherited, struct mkb_type *type)
{
    *type = def->type;
    if (mkb_type_has_collation(type)) {
        type->collation = mkb_ddl_collation(ddl, &def->charset, &def->collation, inherited);
        if (!type->collation)
            return false;
        if (def->binary_collation && !def->collation.text.data)
            type->collation = mkb_charset_bin(type->collation->charset);
    } else if (is_json_alias(ddl, def)) {
        *type = (struct mkb_type){MKB_TYPE_BLOB, .width = 4,
                                  .collation = mkb_collation_by_id(MKB_UTF8MB4_BIN)};
    }
    type->old_temporal = (mkb_type_is_moment(type) || type->kind == MKB_TYPE_TIME) &&
                         !ddl->session->engine->settings.mysql56_temporal_format;
    ddl->event.declares_timestamp |= type->kind == MKB_TYPE_TIMESTAMP;
    return ((!def->members.count || declare_members(ddl, &def->members, type)) &&
            finish_type(ddl, type)) ||
           mkb_error_at_offset(ddl->err, def->offset);
}

bool mkb_draft_guard_json(struct mkb_draft *draft, const struct mkb_column_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct guard {
        struct mkb_expr call, argument, *arguments[1];
        struct mkb_column_name column;
    } * guard;

    if (!is_json_alias(ddl, &def->type))
        return true;
    for (size_t i = 0; i < draft->checks.count; i++) {
        if (draft->checks.items[i].is_new &&
            mkb_same_name(draft->checks.items[i].check.column, def->name.text))
            return true;
    }
    guard = mkb_arena_new(&ddl->catalog->arena, struct guard, 1, ddl->err);
    if (!guard)
        return false;
    guard->column.name = def->name;
    guard->argument = (struct mkb_expr){.kind = MKB_EXPR_COLUMN, .column = &guard->column};
    guard->arguments[0] = &guard->argument;
    guard->call = (struct mkb_expr){
        .kind = MKB_EXPR_CALL, .text = MKB_LITERAL("json_valid"), .args = {guard->arguments, 1, 1}};
    return mkb_draft_add_check(draft,
                               &(struct mkb_check_def){.expr = &guard->call, .column = def->name});
}

bool mkb_ddl_convert_type(struct mkb_ddl *ddl, struct mkb_type *type,
                          const struct mkb_collation *collation, bool grows)
{
    struct mkb_type old = *type;

    type->collation = collation;
    if (type->kind == MKB_TYPE_BLOB && grows) {
        type->length = MKB_MIN(old.max_bytes / old.collation->charset->max_bytes,
                               UINT32_MAX / collation->charset->max_bytes);
        type->has_length = true;
        type->width = 0;
    }
    /* The members of an ENUM or SET keep their bytes, whatever those now mean. */
    if (old.member_count && old.collation->charset != collation->charset &&
        !(old.collation->charset->keeps_ascii && collation->charset->keeps_ascii))
        return mkb_refuse(ddl->err,
                          "converting an ENUM or SET from %s to %s garbles its members; "
                          "MODIFY the column first",
                          old.collation->charset->name, collation->charset->name);
    return finish_type(ddl, type);
}
