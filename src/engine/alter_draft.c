/* Applies the actions of an ALTER TABLE to a draft of the old table. */
#include "base/sql_error.h"
#include "engine/alter.h"

static bool skips(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    draft->skipped_actions += action->conditional;
    return action->conditional;
}

static bool skip_or_fail(struct mkb_draft *draft, const struct mkb_alter_action *action, int code,
                         const char *what)
{
    return skips(draft, action) ||
           mkb_ddl_fail(draft->ddl, action->name.offset, code, "table '%.*s' has no %s '%.*s'",
                        MKB_SHOW(draft->schema->name), what, MKB_SHOW(action->name.text));
}

/* Actions name columns as the old table does. */
static struct mkb_draft_column *old_column(const struct mkb_draft *draft, struct mkb_slice name)
{
    uint32_t origin;

    return mkb_schema_find_column(draft->old->schema, name, &origin) ? mkb_draft_heir(draft, origin)
                                                                     : NULL;
}

static bool fail_unknown(struct mkb_draft *draft, const struct mkb_name *name, int code)
{
    struct mkb_ddl *ddl = draft->ddl;
    uint32_t origin;

    if (mkb_schema_need_column(draft->old->schema, name->text, &origin, ddl->err))
        mkb_fail_sql(ddl->err, code, "this statement drops or changes '%.*s' elsewhere",
                     MKB_SHOW(name->text));
    ddl->err->sql_code = code;
    return mkb_error_at_offset(ddl->err, name->offset);
}

static bool drop_column(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    const struct mkb_draft_column *column;
    size_t at;

    if (action->kind != MKB_ALTER_DROP_COLUMN)
        return true;
    column = old_column(draft, action->name.text);
    if (!column)
        return skips(draft, action) ||
               fail_unknown(draft, &action->name, ER_CANT_DROP_FIELD_OR_KEY);
    at = column - draft->columns.items;
    mkb_list_remove(&draft->columns, at);
    return true;
}

static bool redeclare(struct mkb_draft *draft, const struct mkb_alter_action *action,
                      struct mkb_draft_column *column)
{
    if (mkb_column_is_virtual(&column->rules) !=
        (action->column.generated && !action->column.stored))
        return mkb_ddl_fail(draft->ddl, action->name.offset,
                            mkb_ddl_code(draft->ddl, ER_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN,
                                         ER_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN,
                                         ER_MARIA_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN),
                            "a column cannot become virtual or cease to be; drop it and add it");
    return mkb_draft_declare_column(draft, &action->column, column);
}

static bool change_column(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_draft_column *column;

    if (action->kind != MKB_ALTER_CHANGE_COLUMN && action->kind != MKB_ALTER_RENAME_COLUMN)
        return true;
    column = old_column(draft, action->name.text);
    if (!column || column->def)
        return skips(draft, action) || fail_unknown(draft, &action->name, ER_BAD_FIELD_ERROR);
    if (action->kind == MKB_ALTER_CHANGE_COLUMN)
        return redeclare(draft, action, column);
    column->column.name = action->new_name.text;
    column->offset = action->new_name.offset;
    return mkb_ddl_check_name(draft->ddl, &action->new_name, ER_WRONG_COLUMN_NAME);
}

static bool move_column(struct mkb_draft *draft, const struct mkb_alter_action *action, size_t from)
{
    struct mkb_draft_column *columns = draft->columns.items, moved = columns[from];
    const struct mkb_draft_column *after;
    size_t to;

    if (!action->first && !action->after.text.data)
        return true;
    mkb_list_remove(&draft->columns, from);
    after = action->first ? NULL : mkb_draft_column(draft, action->after.text);
    if (!action->first && !after)
        return fail_unknown(draft, &action->after, ER_BAD_FIELD_ERROR);
    to = after ? after - columns + 1 : 0;
    memmove(columns + to + 1, columns + to, (draft->columns.count++ - to) * sizeof *columns);
    columns[to] = moved;
    return true;
}

static bool place_column(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_draft_column *column = NULL;

    if (action->kind == MKB_ALTER_CHANGE_COLUMN) {
        column = old_column(draft, action->name.text);
    } else if (action->kind == MKB_ALTER_ADD_COLUMN &&
               !(mkb_draft_column(draft, action->column.name.text) && skips(draft, action))) {
        column = mkb_list_add_in(ddl->scratch, &draft->columns, ddl->err);
        if (!column || !mkb_draft_declare_column(draft, &action->column, column))
            return false;
    }
    return !column || move_column(draft, action, column - draft->columns.items);
}

static bool drop_default(struct mkb_draft *draft, struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool resets = ddl->has[MKB_DROP_DEFAULT_RESETS_COLUMN];

    if (mkb_type_is_stored_apart(&column->column.type) && !resets && !ddl->has[MKB_DATA_DICTIONARY])
        return mkb_ddl_fail(ddl, column->offset, ER_BLOB_CANT_HAVE_DEFAULT,
                            "a BLOB, TEXT or JSON column has no default");
    if (resets && column->rules.default_kind == MKB_DEFAULT_NOW && !column->column.nullable &&
        column->column.type.kind == MKB_TYPE_TIMESTAMP &&
        !ddl->settings->explicit_defaults_for_timestamp)
        return mkb_ddl_refuse(ddl, column->offset,
                              "with explicit_defaults_for_timestamp off, whether '%.*s' gets this "
                              "default back is not known; use MODIFY",
                              MKB_SHOW(column->column.name));
    column->rules.had_now |= column->rules.default_kind == MKB_DEFAULT_NOW && !resets;
    if (!mkb_draft_drop_default(draft, column))
        return false;
    if (column->column.nullable && resets)
        column->rules.default_kind = MKB_DEFAULT_FIELD;
    return true;
}

static bool set_default(struct mkb_draft *draft, const struct mkb_column_def *def,
                        struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (mkb_type_is_stored_apart(&column->column.type) && !def->default_in_parentheses &&
        !ddl->has[MKB_BLOBS_TAKE_LITERAL_DEFAULTS])
        return mkb_ddl_fail(ddl, column->offset, ER_BLOB_CANT_HAVE_DEFAULT,
                            "a BLOB, TEXT or JSON column cannot have a literal default");
    if (column->rules.generated && ddl->has[MKB_DATA_DICTIONARY])
        return mkb_ddl_fail(ddl, column->offset, ER_WRONG_USAGE,
                            "a generated column can have no DEFAULT");
    column->rules.had_now = false;
    return mkb_draft_set_default(draft, def, column);
}

/* The server first makes text of the old default, which for a TIMESTAMP needs the time zone. */
static bool give_up_default(struct mkb_ddl *ddl, struct mkb_draft_column *column)
{
    struct mkb_column_rules *rules = &column->rules;
    struct mkb_value unused;

    if (rules->default_kind == MKB_DEFAULT_NOW && ddl->has[MKB_ALTERS_AS_MARIADB])
        rules->now_on_update = false;
    return column->column.type.kind != MKB_TYPE_TIMESTAMP ||
           rules->default_kind != MKB_DEFAULT_FIELD || !rules->default_field.data ||
           mkb_value_unpack(&ddl->session->values, &column->column.type, rules->default_field,
                            &unused);
}

static bool adjust_column(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_draft_column *column;

    if (action->kind != MKB_ALTER_SET_DEFAULT && action->kind != MKB_ALTER_DROP_DEFAULT &&
        action->kind != MKB_ALTER_COLUMN_VISIBILITY)
        return true;
    column = mkb_draft_column(draft, action->name.text);
    if (!column ||
        (column->def && (column->kept || !draft->ddl->has[MKB_ALTER_COLUMN_SEES_NEW_COLUMNS])))
        return fail_unknown(draft, &action->name, ER_BAD_FIELD_ERROR);
    column->offset = action->name.offset;

    if (action->kind == MKB_ALTER_COLUMN_VISIBILITY) {
        column->column.invisible = !action->on;
        return true;
    }
    if (column->rules.auto_increment &&
        (action->kind == MKB_ALTER_SET_DEFAULT || !draft->ddl->has[MKB_DROP_DEFAULT_RESETS_COLUMN]))
        return mkb_ddl_refuse(draft->ddl, column->offset,
                              "after this a server no longer numbers rows that leave out '%.*s', "
                              "which is not supported; use MODIFY",
                              MKB_SHOW(column->column.name));
    return give_up_default(draft->ddl, column) &&
           (action->kind == MKB_ALTER_SET_DEFAULT ? set_default(draft, &action->column, column)
                                                  : drop_default(draft, column));
}

/* Keys and constraints */

static bool has_key_to_drop(const struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    const struct mkb_alter_action *earlier = draft->ddl->statement->alter_table.actions.items;

    for (; earlier < action; earlier++) {
        if (earlier->kind == MKB_ALTER_DROP_KEY &&
            mkb_same_name(earlier->name.text, action->name.text))
            return false;
    }
    for (uint32_t i = 0; i < draft->old->index_count; i++) {
        if (mkb_same_name(draft->old->indexes[i].key.name, action->name.text))
            return true;
    }
    return false;
}

static struct mkb_draft_foreign_key *find_foreign_key(const struct mkb_draft *draft,
                                                      struct mkb_slice name)
{
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (mkb_same_name(draft->foreign_keys.items[i].key.name, name))
            return &draft->foreign_keys.items[i];
    }
    return NULL;
}

static struct mkb_draft_check *find_check(const struct mkb_draft *draft, struct mkb_slice name)
{
    for (size_t i = 0; i < draft->checks.count; i++) {
        if (mkb_same_name(draft->checks.items[i].check.name, name))
            return &draft->checks.items[i];
    }
    return NULL;
}

static bool drop_constraint(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_slice name = action->name.text;
    bool any = action->kind == MKB_ALTER_DROP_CONSTRAINT;
    const struct mkb_draft_foreign_key *reference = find_foreign_key(draft, name);
    const struct mkb_draft_check *check = find_check(draft, name);
    const struct mkb_draft_index *key = mkb_draft_index(draft, name);
    size_t at;

    if (reference && action->kind != MKB_ALTER_DROP_CHECK) {
        at = reference - draft->foreign_keys.items;
        mkb_list_remove(&draft->foreign_keys, at);
    } else if (check && action->kind != MKB_ALTER_DROP_FOREIGN_KEY) {
        at = check - draft->checks.items;
        mkb_list_remove(&draft->checks, at);
    } else if (key && any && key->index.key.unique) {
        at = key - draft->indexes.items;
        mkb_list_remove(&draft->indexes, at);
    } else if (action->kind == MKB_ALTER_DROP_FOREIGN_KEY) {
        /* MySQL leaves this to the engine, and MyISAM ignores it as it ignored the key. */
        return (!draft->schema->transactional && !draft->ddl->has[MKB_ALTERS_AS_MARIADB]) ||
               skip_or_fail(draft, action, ER_CANT_DROP_FIELD_OR_KEY, "foreign key");
    } else {
        return skip_or_fail(
            draft, action,
            mkb_ddl_code(draft->ddl, ER_CANT_DROP_FIELD_OR_KEY,
                         any ? ER_CONSTRAINT_NOT_FOUND : ER_CHECK_CONSTRAINT_NOT_FOUND,
                         ER_CANT_DROP_FIELD_OR_KEY),
            "constraint");
    }
    return true;
}

static bool change_key(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_draft_index *key = mkb_draft_index(draft, action->name.text);

    if (!key)
        return skip_or_fail(draft, action, ER_KEY_DOES_NOT_EXIST, "key");
    if (action->kind == MKB_ALTER_KEY_VISIBILITY) {
        key->index.invisible = !action->on;
        return true;
    }
    if (key->index.key.primary || mkb_slice_is(action->new_name.text, "PRIMARY"))
        return mkb_ddl_fail(draft->ddl, action->offset, ER_WRONG_NAME_FOR_INDEX,
                            "a primary key is named PRIMARY");
    key->index.key.name = action->new_name.text;
    key->offset = action->new_name.offset;
    return mkb_ddl_check_name(draft->ddl, &action->new_name, ER_WRONG_NAME_FOR_INDEX);
}

static bool change_constraint(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_draft_check *check;

    switch (action->kind) {
    case MKB_ALTER_DROP_KEY:
        return has_key_to_drop(draft, action) ||
               skip_or_fail(draft, action, ER_CANT_DROP_FIELD_OR_KEY, "key");
    case MKB_ALTER_DROP_FOREIGN_KEY:
    case MKB_ALTER_DROP_CHECK:
    case MKB_ALTER_DROP_CONSTRAINT:
        return drop_constraint(draft, action);
    case MKB_ALTER_RENAME_KEY:
    case MKB_ALTER_KEY_VISIBILITY:
        return change_key(draft, action);
    case MKB_ALTER_ENFORCE_CHECK:
        check = find_check(draft, action->name.text);
        if (!check)
            return skip_or_fail(draft, action, ER_CHECK_CONSTRAINT_NOT_FOUND, "CHECK");
        check->is_new = action->on && !check->check.enforced;
        check->check.enforced = action->on;
        return true;
    default:
        return true;
    }
}

static bool exists_already(const struct mkb_draft *draft, const struct mkb_key_def *key)
{
    struct mkb_slice name = key->kind == MKB_KEY_PRIMARY ? MKB_LITERAL("PRIMARY")
                            : key->constraint.text.data  ? key->constraint.text
                            : key->name.text.data        ? key->name.text
                                                         : key->parts.items[0].column.text;

    if (key->kind == MKB_KEY_FOREIGN)
        return find_foreign_key(draft, name);
    return mkb_draft_index(draft, name);
}

static bool add_constraint(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    if (action->kind == MKB_ALTER_ADD_KEY)
        return (exists_already(draft, &action->key) && skips(draft, action)) ||
               mkb_draft_add_key(draft, &action->key);
    return action->kind != MKB_ALTER_ADD_CHECK || mkb_draft_add_check(draft, &action->check);
}

/* MariaDB carries a column's new name into the expressions that use it; MySQL fails instead. */
static bool follow_names(struct mkb_draft *draft, const struct mkb_expr **expr)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_arena *arena = &ddl->catalog->arena;
    struct mkb_expr *copy;

    if (!*expr)
        return true;
    copy = mkb_arena_new(arena, struct mkb_expr, 1, ddl->err);
    if (!copy)
        return false;
    *copy = **expr;
    copy->args = (mkb_exprs){0};
    for (size_t i = 0; i < (*expr)->args.count; i++) {
        const struct mkb_expr *argument = (*expr)->args.items[i];

        if (!follow_names(draft, &argument) ||
            !mkb_list_push_in(arena, &copy->args, (struct mkb_expr *)argument, ddl->err))
            return false;
    }
    *expr = copy;
    if (copy->kind == MKB_EXPR_COLUMN) {
        const struct mkb_draft_column *column = old_column(draft, copy->column->name.text);
        struct mkb_column_name *name = mkb_arena_new(arena, struct mkb_column_name, 1, ddl->err);

        if (!name)
            return false;
        name->name.text = column ? column->column.name : copy->column->name.text;
        copy->column = name;
    }
    return true;
}

static bool follow_all_names(struct mkb_draft *draft)
{
    bool ok = true, renames = false;

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        renames |= column->kept && !mkb_same_name(column->column.name,
                                                  draft->old->schema->columns[column->origin].name);
    }
    if (!renames)
        return true;
    for (size_t i = 0; ok && i < draft->columns.count; i++) {
        struct mkb_draft_column *column = &draft->columns.items[i];

        ok = column->def || (follow_names(draft, &column->rules.generated) &&
                             follow_names(draft, &column->rules.default_expression));
    }
    for (size_t i = 0; ok && i < draft->checks.count; i++) {
        struct mkb_check *check = &draft->checks.items[i].check;
        const struct mkb_draft_column *column = old_column(draft, check->column);

        if (column)
            check->name = check->column = column->column.name;
        ok = follow_names(draft, &check->condition);
    }
    return ok && follow_names(draft, &draft->table.partitioning.expression);
}

/*
 * This comes first, since it is also the character set of the columns that the statement declares.
 */
static bool choose_collation(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    if (action->kind == MKB_ALTER_CONVERT)
        draft->table.collation =
            mkb_ddl_collation(draft->ddl, &action->name, &action->new_name, draft->home->collation);
    return draft->table.collation;
}

static bool convert_columns(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    for (size_t i = 0; action->kind == MKB_ALTER_CONVERT && i < draft->columns.count; i++) {
        if (!mkb_draft_convert_column(draft, &draft->columns.items[i]))
            return false;
    }
    return true;
}

static bool for_each_action(struct mkb_draft *draft,
                            bool (*apply)(struct mkb_draft *, const struct mkb_alter_action *))
{
    const struct mkb_alter_table *alter = &draft->ddl->statement->alter_table;

    for (size_t i = 0; i < alter->actions.count; i++) {
        if (!apply(draft, &alter->actions.items[i]))
            return mkb_error_at_offset(draft->ddl->err, alter->actions.items[i].offset);
    }
    return true;
}

static bool guard_json_columns(struct mkb_draft *draft)
{
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_column_def *def = draft->columns.items[i].def;

        if (def && !mkb_draft_guard_json(draft, def))
            return false;
    }
    return true;
}

bool mkb_alter_apply(struct mkb_draft *draft)
{
    const struct mkb_table *old = draft->old;

    return for_each_action(draft, choose_collation) && for_each_action(draft, drop_column) &&
           for_each_action(draft, change_column) && for_each_action(draft, place_column) &&
           for_each_action(draft, adjust_column) && for_each_action(draft, convert_columns) &&
           mkb_draft_copy_keys(draft, old) && mkb_draft_copy_foreign_keys(draft, old) &&
           mkb_draft_copy_checks(draft, old) &&
           (!draft->ddl->has[MKB_EXPRESSIONS_FOLLOW_RENAMES] || follow_all_names(draft)) &&
           for_each_action(draft, change_constraint) && for_each_action(draft, add_constraint) &&
           guard_json_columns(draft);
}
