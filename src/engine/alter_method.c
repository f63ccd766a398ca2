/* How the server would carry out an ALTER TABLE. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/alter.h"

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

static bool has_action(const struct mkb_draft *draft, enum mkb_alter_kind kind)
{
    const struct mkb_alter_table *alter = &draft->ddl->statement->alter_table;

    for (size_t i = 0; i < alter->actions.count; i++) {
        if (alter->actions.items[i].kind == kind)
            return true;
    }
    return false;
}

static bool is_indexed(const struct mkb_table *table, uint32_t column)
{
    for (uint32_t i = 0; i < table->index_count; i++) {
        for (uint32_t j = 0; j < table->indexes[i].key.part_count; j++) {
            if (table->indexes[i].key.parts[j].column == column)
                return true;
        }
    }
    return false;
}

/*
 * MySQL 8 leaves text alone that gets another collation, or utf8mb4 for utf8mb3, if no key has it.
 */
static bool is_relabelled(const struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    struct mkb_type old = draft->old->schema->columns[column->origin].type;
    const struct mkb_collation *collation = column->column.type.collation;

    if (!draft->ddl->has[MKB_DATA_DICTIONARY] || !collation || !old.collation ||
        is_indexed(draft->old, column->origin))
        return false;
    if (old.collation->charset != collation->charset && !old.member_count &&
        (old.collation->charset->encoding != MKB_ENCODING_UTF8 ||
         collation->charset != mkb_charset_utf8()))
        return false;
    old.collation = collation;
    return mkb_type_keeps_bytes(&column->column.type, &old);
}

static enum mkb_alter_method method_for_kept(const struct mkb_draft *draft,
                                             const struct mkb_draft_column *column)
{
    const struct mkb_column *old = &draft->old->schema->columns[column->origin];
    const struct mkb_column_rules *rules = &draft->old->rules[column->origin];
    const struct mkb_type *type = &column->column.type;

    if (column->rules.auto_increment != rules->auto_increment ||
        (column->def && column->rules.generated && column->rules.stored))
        return MKB_ALTER_COPIES;
    if (!mkb_type_keeps_bytes(type, &old->type) && !is_relabelled(draft, column))
        return MKB_ALTER_COPIES;
    if (old->nullable != column->column.nullable)
        return old->nullable && !mkb_ddl_is_strict(draft->ddl) ? MKB_ALTER_COPIES
                                                               : MKB_ALTER_BUILDS;
    if (type->collation != old->type.collation && !type->member_count &&
        has_action(draft, MKB_ALTER_CONVERT))
        return MKB_ALTER_BUILDS;
    return type->max_bytes == old->type.max_bytes && type->collation == old->type.collation
               ? MKB_ALTER_INSTANTLY
               : MKB_ALTER_IN_PLACE;
}

static bool is_virtual(const struct mkb_column_rules *rules)
{
    return rules->generated && !rules->stored;
}

/* What an ALTER does to the columns that are stored. */
struct layout_change {
    bool appends, inserts, drops, reorders;
    bool changes_virtual; /* it adds or drops a virtual column too */
};

static enum mkb_alter_method method_for_columns(const struct mkb_draft *draft,
                                                struct layout_change *layout)
{
    enum mkb_alter_method method = MKB_ALTER_INSTANTLY;
    uint32_t last_origin = 0;

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];
        const struct mkb_column_rules *rules = &column->rules;
        enum mkb_alter_method needed = MKB_ALTER_INSTANTLY;

        if (is_virtual(rules)) {
            layout->changes_virtual |= !column->kept;
            continue;
        }
        if (column->kept) {
            needed = method_for_kept(draft, column);
            layout->inserts |= layout->appends;
            layout->reorders |= column->origin < last_origin;
            last_origin = column->origin;
        } else {
            layout->appends = true;
            needed = rules->generated || rules->default_expression ? MKB_ALTER_COPIES
                     : rules->auto_increment                       ? MKB_ALTER_BUILDS
                                                                   : needed;
        }
        method = MKB_MAX(method, needed);
    }
    for (uint32_t i = 0; i < draft->old->schema->column_count; i++) {
        if (!mkb_draft_heir(draft, i))
            *(is_virtual(&draft->old->rules[i]) ? &layout->changes_virtual : &layout->drops) = true;
    }
    return method;
}

static enum mkb_alter_method method_for_keys(const struct mkb_draft *draft)
{
    const struct mkb_schema *old = draft->old->schema;
    enum mkb_alter_method method = draft->table.index_count < draft->old->index_count
                                       ? MKB_ALTER_IN_PLACE
                                       : MKB_ALTER_INSTANTLY;

    if (old->clustered && !draft->schema->clustered)
        return MKB_ALTER_COPIES;
    if (old->key_count && old->keys[0].primary &&
        !(draft->schema->key_count && draft->schema->keys[0].primary))
        return MKB_ALTER_COPIES;
    for (size_t i = 0; i < draft->checks.count; i++) {
        if (draft->checks.items[i].is_new && draft->checks.items[i].check.enforced &&
            draft->ddl->has[MKB_NEW_CHECK_COPIES_TABLE])
            return MKB_ALTER_COPIES;
    }
    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        if (draft->foreign_keys.items[i].def && draft->ddl->settings->foreign_key_checks)
            return MKB_ALTER_COPIES;
    }
    if (draft->table.foreign_keys.count != draft->old->foreign_keys.count)
        method = MKB_ALTER_IN_PLACE;
    for (size_t i = 0; i < draft->indexes.count; i++) {
        if (draft->indexes.items[i].is_new)
            return MKB_ALTER_BUILDS;
    }
    return method;
}

static enum mkb_alter_method method_for_table(const struct mkb_draft *draft)
{
    const struct mkb_alter_table *alter = &draft->ddl->statement->alter_table;
    bool rebuilds = mkb_ddl_option(&alter->options, "ENGINE") ||
                    mkb_ddl_option(&alter->options, "ROW_FORMAT") ||
                    mkb_ddl_option(&alter->options, "KEY_BLOCK_SIZE");

    if (draft->schema->transactional != draft->old->schema->transactional ||
        draft->schema->other_engine != draft->old->schema->other_engine || draft->table.temporary ||
        alter->partitioning.method ||
        draft->table.partitioning.method != draft->old->partitioning.method)
        return MKB_ALTER_COPIES;
    if (rebuilds || has_action(draft, MKB_ALTER_FORCE) ||
        (!draft->schema->transactional && has_action(draft, MKB_ALTER_CONVERT)))
        return MKB_ALTER_BUILDS;
    return mkb_ddl_option(&alter->options, "AUTO_INCREMENT") ||
                   mkb_ddl_option(&alter->options, "COMMENT") ||
                   mkb_ddl_option(&alter->options, "CHARSET")
               ? MKB_ALTER_IN_PLACE
               : MKB_ALTER_INSTANTLY;
}

static bool says(const struct mkb_draft *draft, const char *option, const char *value)
{
    const struct mkb_name *said =
        mkb_ddl_option(&draft->ddl->statement->alter_table.options, option);

    return said && mkb_slice_is(said->text, value);
}

static bool is_instant(const struct mkb_draft *draft, const struct layout_change *layout)
{
    const bool *has = draft->ddl->has;
    const struct mkb_name *format = mkb_ddl_option(&draft->table.options, "ROW_FORMAT");

    if (layout->reorders || !draft->schema->transactional || draft->old->had_fulltext ||
        says(draft, "ALGORITHM", "INPLACE") ||
        (format && mkb_slice_is(format->text, "COMPRESSED")) ||
        draft->old->row_versions >= (has[MKB_ALLOWS_255_ROW_VERSIONS] ? 255 : 64))
        return false;
    if (has[MKB_REBUILDS_EMPTY_TABLES] && !mkb_store_count(draft->old->rows) &&
        !says(draft, "ALGORITHM", "INSTANT"))
        return false;
    return has[layout->inserts || layout->drops ? MKB_MOVES_COLUMNS_INSTANTLY
                                                : MKB_APPENDS_COLUMNS_INSTANTLY];
}

/* MariaDB does more without a copy than MySQL. This is what it certainly needs. */
static enum mkb_alter_method least_mariadb_method(const struct mkb_draft *draft)
{
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];
        const struct mkb_type *type = &column->column.type;
        const struct mkb_type *old =
            column->kept ? &draft->old->schema->columns[column->origin].type : type;

        if (type->kind != old->kind || type->fixed_size != old->fixed_size ||
            type->max_bytes < old->max_bytes)
            return MKB_ALTER_COPIES;
    }
    return method_for_keys(draft) == MKB_ALTER_BUILDS ? MKB_ALTER_BUILDS : MKB_ALTER_INSTANTLY;
}

static bool check_demands(struct mkb_draft *draft, enum mkb_alter_method method)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool instant = says(draft, "ALGORITHM", "INSTANT");

    if (says(draft, "ALGORITHM", "COPY") && says(draft, "LOCK", "NONE"))
        return mkb_fail_sql(ddl->err, ER_ALTER_OPERATION_NOT_SUPPORTED_REASON,
                            "ALGORITHM=COPY needs at least LOCK=SHARED");
    if (ddl->has[MKB_HAS_ALGORITHM_NOCOPY])
        method = least_mariadb_method(draft);
    if (method == MKB_ALTER_COPIES &&
        (instant || says(draft, "ALGORITHM", "INPLACE") || says(draft, "LOCK", "NONE")))
        return mkb_fail_sql(ddl->err, ER_ALTER_OPERATION_NOT_SUPPORTED_REASON,
                            "this change needs ALGORITHM=COPY, and so at least LOCK=SHARED");
    return !instant || method == MKB_ALTER_INSTANTLY ||
           mkb_fail_sql(ddl->err,
                        mkb_ddl_code(ddl, ER_ALTER_OPERATION_NOT_SUPPORTED,
                                     ER_ALTER_OPERATION_NOT_SUPPORTED,
                                     ER_ALTER_OPERATION_NOT_SUPPORTED_REASON),
                        "ALGORITHM=INSTANT is not supported for this change");
}

bool mkb_alter_choose_method(struct mkb_draft *draft, enum mkb_alter_method *method)
{
    struct layout_change layout = {0};
    enum mkb_alter_method columns = method_for_columns(draft, &layout);
    enum mkb_alter_method keys = method_for_keys(draft), table = method_for_table(draft);
    bool rebuilds = columns >= MKB_ALTER_BUILDS || table >= MKB_ALTER_BUILDS;

    *method = MKB_MAX(columns, MKB_MAX(keys, table));
    draft->table.row_versions = draft->old->row_versions;
    if (layout.appends || layout.drops || layout.reorders) {
        rebuilds |= *method > MKB_ALTER_INSTANTLY || !is_instant(draft, &layout);
        draft->table.row_versions++;
    }
    /* InnoDB takes a table option for a reason to build, unless that is the only change. */
    if (rebuilds || (table && (columns || keys || layout.changes_virtual ||
                               has_action(draft, MKB_ALTER_RENAME_COLUMN) ||
                               has_action(draft, MKB_ALTER_RENAME_KEY))))
        *method = MKB_MAX(*method, MKB_ALTER_BUILDS);
    if (says(draft, "ALGORITHM", "COPY") || (layout.changes_virtual && rebuilds) ||
        (!draft->schema->transactional && (rebuilds || keys || columns || layout.changes_virtual)))
        *method = MKB_ALTER_COPIES;
    if (rebuilds || *method == MKB_ALTER_COPIES)
        draft->table.row_versions = 0;
    if (*method != MKB_ALTER_COPIES)
        draft->table.had_fulltext |= draft->old->had_fulltext;
    return check_demands(draft, *method);
}

void mkb_alter_note_default(struct mkb_ddl *ddl, const struct mkb_type *type,
                            const struct mkb_column_rules *rules)
{
    struct mkb_value_context *values = &ddl->session->values;
    bool is_datetime = type->kind == MKB_TYPE_DATETIME;

    if (rules->default_kind != MKB_DEFAULT_NOW && !rules->had_now)
        return;
    values->used_zone |= is_datetime;
    values->used_microseconds |=
        type->scale || (is_datetime && ddl->has[MKB_CLOCK_ALWAYS_READS_MICROSECONDS]);
}

void mkb_alter_note_clock(const struct mkb_draft *draft, enum mkb_alter_method method)
{
    bool reads_all = draft->ddl->has[MKB_ALTER_READS_EVERY_DEFAULT];

    /* MariaDB prepares for an ALTER in place unless it knows from the start that it must copy. */
    if (reads_all ? says(draft, "ALGORITHM", "COPY") || method_for_table(draft) == MKB_ALTER_COPIES
                  : method == MKB_ALTER_COPIES)
        return;
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (reads_all || method == MKB_ALTER_BUILDS || !column->kept)
            mkb_alter_note_default(draft->ddl, &column->column.type, &column->rules);
    }
}
