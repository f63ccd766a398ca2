/* What an ALTER TABLE changes, as the server sums it up for the storage engine. */
#include "dialect/charset.h"
#include "engine/alter.h"

enum {
    LONGEST_ONE_BYTE_VALUE = 127 /* InnoDB gives it a length of one byte in any column */
};

bool mkb_alter_says(const struct mkb_draft *draft, const char *option, const char *value)
{
    const struct mkb_name *said =
        mkb_ddl_option(&draft->ddl->statement->alter_table.options, option);

    return said && mkb_slice_is(said->text, value);
}

static bool members_are_appended(const struct mkb_type *type, const struct mkb_type *old)
{
    for (uint32_t i = 0; i < old->member_count; i++) {
        if (i == type->member_count || !mkb_slice_equal(type->members[i], old->members[i]))
            return false;
    }
    return true;
}

bool mkb_type_keeps_bytes(const struct mkb_type *type, const struct mkb_type *old)
{
    if (type->kind != old->kind || type->prefix_size != old->prefix_size ||
        type->fixed_size != old->fixed_size || type->collation != old->collation ||
        type->is_unsigned != old->is_unsigned || type->scale != old->scale ||
        type->old_temporal != old->old_temporal || type->geometry != old->geometry)
        return false;
    switch (type->kind) {
    case MKB_TYPE_INTEGER:
    case MKB_TYPE_BLOB:
    case MKB_TYPE_YEAR:
        return true;
    case MKB_TYPE_VARCHAR:
        return type->length >= old->length;
    case MKB_TYPE_ENUM:
    case MKB_TYPE_SET:
        return members_are_appended(type, old);
    default:
        return type->length == old->length;
    }
}

/* Columns */

static bool can_take_collation(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_type *type = &column->column.type;
    const struct mkb_charset *old =
        draft->old->schema->columns[column->origin].type.collation->charset;
    const struct mkb_index *key = mkb_table_key_with(draft->old, column->origin);
    const bool *has = draft->ddl->has;

    if (type->member_count)
        return has[MKB_MEMBERS_ARE_RELABELLED];
    if (!has[MKB_TEXT_IS_RELABELLED] ||
        (old != type->collation->charset &&
         (old->encoding != MKB_ENCODING_UTF8 || type->collation->charset != mkb_charset_utf8())))
        return false;
    return !key || has[MKB_ALTERS_AS_MARIADB];
}

bool mkb_alter_retypes(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_type *type = &column->column.type;
    struct mkb_type old = draft->old->schema->columns[column->origin].type;

    /* The digits of a FLOAT(M,D) do not count. */
    if (mkb_type_is_real(type))
        return type->kind != old.kind || type->is_unsigned != old.is_unsigned;
    if (type->collation && old.collation && type->collation != old.collation) {
        if (!can_take_collation(draft, column))
            return true;
        old.collation = type->collation;
    }
    if (draft->ddl->has[MKB_ALTERS_AS_MARIADB] && mkb_type_is_short_string(type) &&
        (type->kind == MKB_TYPE_CHAR || old.max_bytes <= LONGEST_ONE_BYTE_VALUE))
        old.prefix_size = MKB_MAX(old.prefix_size, type->prefix_size);
    return !mkb_type_keeps_bytes(type, &old);
}

bool mkb_alter_lacks_value(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_ddl *ddl = draft->ddl;
    enum mkb_type_kind kind = column->column.type.kind;
    bool is_date = kind == MKB_TYPE_DATE || kind == MKB_TYPE_DATETIME;

    if (column->kept || column->rules.default_kind != MKB_DEFAULT_NONE || column->rules.generated)
        return false;
    if (ddl->has[MKB_ALTERS_AS_MARIADB])
        return is_date && ddl->settings->sql_mode & MKB_MODE_NO_ZERO_DATE;
    return is_date || kind == MKB_TYPE_GEOMETRY;
}

static bool same_expression(const struct mkb_expr *a, const struct mkb_expr *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->args.count != b->args.count)
        return false;
    if (a->kind == MKB_EXPR_COLUMN)
        return mkb_same_name(a->column->name.text, b->column->name.text);
    if ((a->kind == MKB_EXPR_INTEGER && a->number != b->number) ||
        (a->kind == MKB_EXPR_CAST && !mkb_type_keeps_bytes(&a->cast->type, &b->cast->type)) ||
        !(a->kind == MKB_EXPR_CALL ? mkb_same_name : mkb_slice_equal)(a->text, b->text))
        return false;
    for (size_t i = 0; i < a->args.count; i++) {
        if (!same_expression(a->args.items[i], b->args.items[i]))
            return false;
    }
    return true;
}

static bool is_converted_for(const void *context, const struct mkb_column_name *name)
{
    const struct mkb_draft *draft = context;
    const struct mkb_type *type = &mkb_draft_column(draft, name->name.text)->column.type;

    return mkb_type_is_text(type) &&
           type->collation->charset != draft->ddl->settings->collation_connection->charset;
}

/* The server compares a bound expression with an unbound one, which often finds them unequal. */
static bool seems_recomputed(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_expr *expr = column->rules.generated;
    const bool *has = draft->ddl->has;

    if (has[MKB_ALTERS_AS_MARIADB])
        return column->rules.stored || mkb_table_key_with(draft->old, column->origin);
    return (column->rules.stored && !has[MKB_DATA_DICTIONARY]) ||
           !same_expression(expr, draft->old->rules[column->origin].generated) ||
           (has[MKB_CONVERTED_LITERALS_SEEM_NEW] && mkb_expr_has_string(expr) &&
            mkb_expr_find_column(expr, is_converted_for, draft));
}

static uint32_t changes_of_values(const struct mkb_draft *draft,
                                  const struct mkb_draft_column *column)
{
    const struct mkb_column_rules *rules = &column->rules,
                                  *old = &draft->old->rules[column->origin];

    if (rules->has_srid && (!old->has_srid || old->srid != rules->srid))
        return MKB_IS_COPY_AT_SIGHT;
    if (mkb_alter_retypes(draft, column))
        return mkb_column_is_virtual(rules) ? MKB_NEEDS_COPY : MKB_RETYPES;
    if (!rules->generated != !old->generated ||
        (rules->auto_increment != old->auto_increment &&
         (rules->auto_increment || !draft->ddl->has[MKB_ALTERS_AS_MARIADB])))
        return MKB_RETYPES;
    return column->def && rules->generated && seems_recomputed(draft, column) ? MKB_NEEDS_COPY : 0;
}

static uint32_t changes_of_kept(const struct mkb_draft *draft,
                                const struct mkb_draft_column *column)
{
    const struct mkb_column *old = &draft->old->schema->columns[column->origin];
    const struct mkb_type *type = &column->column.type;
    const struct mkb_index *key = mkb_table_key_with(draft->old, column->origin);
    const bool *has = draft->ddl->has;
    uint32_t changes = changes_of_values(draft, column);

    if (!mkb_slice_equal(old->name, column->column.name))
        changes |= MKB_RENAMES_COLUMN;
    if (old->nullable != column->column.nullable)
        changes |= old->nullable ? MKB_FORBIDS_NULL : MKB_ALLOWS_NULL;
    /* Only a copy makes the present time of a NULL. */
    if (changes & MKB_FORBIDS_NULL && type->kind == MKB_TYPE_TIMESTAMP &&
        has[MKB_ALTERS_AS_MARIADB])
        changes |= MKB_RETYPES;
    if (type->member_count || !type->collation ||
        (type->max_bytes == old->type.max_bytes && type->collation == old->type.collation))
        return changes;
    if (key && !has[MKB_KEYS_GROW_IN_PLACE])
        changes |= MKB_DROPS_KEY | (key->key.primary ? MKB_RECREATES : MKB_ADDS_KEY);
    else if (key && type->collation != old->type.collation)
        changes |= key->key.primary ? MKB_RETYPES : MKB_DROPS_KEY | MKB_ADDS_KEY;
    return changes | MKB_RELABELS;
}

static uint32_t changes_of_new(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_column_rules *rules = &column->rules;
    bool is_computed =
        rules->default_expression && (!draft->ddl->has[MKB_ALTERS_AS_MARIADB] ||
                                      mkb_expr_reads_any_column(rules->default_expression));

    if (mkb_column_is_virtual(rules))
        return MKB_ADDS_VIRTUAL;
    if (rules->generated || is_computed)
        return MKB_NEEDS_COPY;
    return MKB_ADDS_STORED | (rules->auto_increment ? MKB_RECREATES : 0) |
           (mkb_alter_lacks_value(draft, column) ? MKB_NEEDS_NO_ROWS : 0);
}

static uint32_t changes_of_columns(const struct mkb_draft *draft)
{
    const struct mkb_table *old = draft->old;
    uint32_t changes = 0, stored = 0, last_virtual = 0;

    for (uint32_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];
        bool is_virtual = mkb_column_is_virtual(&column->rules);

        changes |= column->kept ? changes_of_kept(draft, column) : changes_of_new(draft, column);
        if (column->kept && is_virtual) {
            changes |= column->origin != i ? MKB_MOVES_VIRTUAL : 0;
            if (changes & MKB_ADDS_VIRTUAL || column->origin < last_virtual)
                changes |= MKB_SHUFFLES_VIRTUAL;
            last_virtual = column->origin;
        } else if (column->kept && mkb_stored_columns_before(old, column->origin) != stored) {
            changes |= MKB_MOVES_STORED;
        }
        stored += !is_virtual;
    }
    for (uint32_t i = 0; i < old->schema->column_count; i++) {
        if (!mkb_draft_heir(draft, i))
            changes |= mkb_column_is_virtual(&old->rules[i]) ? MKB_DROPS_VIRTUAL : MKB_DROPS_STORED;
        /* MariaDB replaces NULLs, which may have gone into a value that it keeps. */
        else if (changes & MKB_FORBIDS_NULL && draft->ddl->has[MKB_ALTERS_AS_MARIADB] &&
                 old->rules[i].generated && (old->rules[i].stored || mkb_table_key_with(old, i)))
            changes |= MKB_NEEDS_COPY;
    }
    return changes;
}

/* Keys and constraints */

static bool keeps_key(const struct mkb_draft *draft, const struct mkb_index *old)
{
    for (size_t i = 0; i < draft->indexes.count; i++) {
        if (draft->indexes.items[i].origin == old && !draft->indexes.items[i].is_new)
            return true;
    }
    return false;
}

static uint32_t changes_of_keys(const struct mkb_draft *draft)
{
    const struct mkb_table *old = draft->old;
    uint32_t changes = 0;

    for (uint32_t i = 0; i < old->index_count; i++) {
        if (!keeps_key(draft, &old->indexes[i]))
            changes |= !i && old->schema->clustered ? MKB_DROPS_PRIMARY
                       : old->indexes[i].key.unique ? MKB_DROPS_UNIQUE
                                                    : MKB_DROPS_KEY;
    }
    for (size_t i = 0; i < draft->indexes.count; i++) {
        const struct mkb_draft_index *item = &draft->indexes.items[i];
        const struct mkb_key *key = &item->index.key;

        if (!item->is_new) {
            if (!mkb_slice_equal(key->name, item->origin->key.name) ||
                item->index.invisible != item->origin->invisible)
                changes |= MKB_RENAMES_KEY;
        } else if (draft->schema->clustered && key->parts == draft->schema->keys[0].parts) {
            changes |= MKB_ADDS_PRIMARY;
        } else {
            changes |= key->unique ? MKB_ADDS_UNIQUE : MKB_ADDS_KEY;
        }
    }
    return changes;
}

static uint32_t changes_of_constraints(const struct mkb_draft *draft)
{
    bool as_mariadb = draft->ddl->has[MKB_ALTERS_AS_MARIADB];
    uint32_t changes =
        draft->foreign_keys.count != draft->old->foreign_keys.count ? MKB_CHANGES_FOREIGN_KEYS : 0;

    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (draft->foreign_keys.items[i].def)
            changes |= MKB_CHANGES_FOREIGN_KEYS |
                       (draft->ddl->settings->foreign_key_checks ? MKB_NEEDS_COPY : 0);
    }
    for (size_t i = 0; i < draft->checks.count; i++) {
        const struct mkb_draft_check *item = &draft->checks.items[i];

        /* In MariaDB a CHECK that comes with its column is no reason to look at the rows. */
        if (item->is_new && item->check.enforced && !(as_mariadb && item->check.column.data))
            changes |= as_mariadb ? MKB_NEEDS_COPY : MKB_IS_COPY_AT_SIGHT;
    }
    return changes;
}

static uint32_t changes_of_table(const struct mkb_draft *draft)
{
    static const char *const demands[] = {"ALGORITHM", "LOCK", NULL};
    static const char *const formats[] = {"ENGINE", "ROW_FORMAT", "KEY_BLOCK_SIZE", NULL};
    const struct mkb_alter_table *alter = &draft->ddl->statement->alter_table;
    const struct mkb_table *old = draft->old;
    uint32_t changes = 0;

    for (size_t i = 0; i < alter->options.count; i++) {
        struct mkb_slice name = mkb_slice_text(alter->options.items[i].name);

        if (!mkb_ddl_is_among(name, demands))
            changes |= mkb_ddl_is_among(name, formats) ? MKB_RECREATES : MKB_CHANGES_OPTIONS;
    }
    for (size_t i = 0; i < alter->actions.count; i++) {
        enum mkb_alter_kind kind = alter->actions.items[i].kind;

        changes |= kind == MKB_ALTER_CONVERT       ? MKB_CHANGES_OPTIONS
                   : kind == MKB_ALTER_FORCE       ? MKB_RECREATES
                   : kind == MKB_ALTER_ENABLE_KEYS ? MKB_IS_COPY_AT_SIGHT
                                                   : 0;
        if (kind == MKB_ALTER_CONVERT && !old->schema->transactional)
            changes |= MKB_NEEDS_COPY;
    }
    if (draft->schema->transactional != old->schema->transactional ||
        draft->schema->other_engine != old->schema->other_engine || old->temporary ||
        alter->partitioning.method ||
        draft->table.partitioning.method != old->partitioning.method ||
        mkb_alter_says(draft, "ALGORITHM", "COPY"))
        changes |= MKB_IS_COPY_AT_SIGHT;
    return changes;
}

uint32_t mkb_alter_changes(const struct mkb_draft *draft)
{
    return changes_of_columns(draft) | changes_of_keys(draft) | changes_of_constraints(draft) |
           changes_of_table(draft);
}
