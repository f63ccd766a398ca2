/* Columns of a draft: their defaults and attributes, and the limit on their number. */
#include "base/sql_error.h"
#include "engine/draft.h"
#include "engine/expr_operand.h"

enum {

    MOST_INNODB_COLUMNS = 1017,
    MOST_COLUMNS = 4096,
};

/* Defaults */

static bool fail_default(struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    return mkb_ddl_fail(draft->ddl, column->offset, ER_INVALID_DEFAULT,
                        "invalid default value for '%.*s': it does not fit the column's type, or "
                        "sql_mode forbids it",
                        MKB_SHOW(column->column.name));
}

/*
 * Only marks a default that does not fit, which a ? for a missing character does not make up for.
 */
static bool try_default(struct mkb_draft *draft, struct mkb_draft_column *column,
                        const struct mkb_value *value, struct mkb_buf *packed)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_type *type = &column->column.type;

    if (value->kind == MKB_VALUE_STRING && type->collation &&
        !mkb_text_would_lose(value, type->collation->charset, &column->lossy_default, ddl->err))
        return false;
    column->bad_default =
        column->lossy_default || !mkb_value_pack(&ddl->session->values, type, value, packed);
    return !column->bad_default || column->lossy_default ||
           mkb_ddl_forgive(ddl, ddl->err->sql_code) ||
           mkb_error_at_offset(ddl->err, column->offset);
}

/* With no `value`, the implicit one. */
static bool pack_default(struct mkb_draft *draft, struct mkb_draft_column *column,
                         const struct mkb_value *value)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_value_context *values = &ddl->session->values;
    const struct mkb_type *type = &column->column.type;
    bool is_temporal = mkb_type_has_date(type), ok;
    uint64_t sql_mode = values->sql_mode;
    struct mkb_buf packed = {0};

    /* Any loss is an error here, but a zero date is only a loss in strict mode. */
    values->strict = true;
    if (is_temporal && !mkb_ddl_is_strict(ddl) && ddl->has[MKB_ZERO_DEFAULTS_FAIL_ONLY_IF_STRICT])
        values->sql_mode &= ~(MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE);
    ok = !value || try_default(draft, column, value, &packed);
    if (!value || column->bad_default) {
        packed.size = 0;
        mkb_type_pack_implicit(type, &packed);
    }
    values->strict = mkb_ddl_is_strict(ddl);
    values->sql_mode = sql_mode;
    ok = ok && mkb_buf_check(&packed, ddl->err) &&
         mkb_arena_copy(&ddl->catalog->arena, mkb_buf_slice(&packed), &column->rules.default_field,
                        ddl->err);
    mkb_buf_free(&packed);
    return ok;
}

bool mkb_draft_drop_default(struct mkb_draft *draft, struct mkb_draft_column *column)
{
    column->rules.default_kind = MKB_DEFAULT_NONE;
    column->rules.default_expression = column->rules.default_literal = NULL;
    column->rules.default_field = (struct mkb_slice){0};
    return column->column.nullable || pack_default(draft, column, NULL);
}

bool mkb_draft_forbid_null(struct mkb_draft *draft, struct mkb_draft_column *column)
{
    column->column.nullable = false;
    if (column->rules.default_field.data)
        return true;
    if (column->rules.default_kind == MKB_DEFAULT_FIELD)
        column->rules.default_kind = MKB_DEFAULT_NONE;
    return pack_default(draft, column, NULL);
}

/* Whether it is CURRENT_TIMESTAMP or a synonym; `*digits` is -1 if it has no argument. */
static bool is_now(const struct mkb_expr *expr, int *digits)
{
    if (expr->kind != MKB_EXPR_CALL ||
        !(mkb_slice_is(expr->text, "CURRENT_TIMESTAMP") || mkb_slice_is(expr->text, "NOW") ||
          mkb_slice_is(expr->text, "LOCALTIME") || mkb_slice_is(expr->text, "LOCALTIMESTAMP")))
        return false;
    *digits = expr->args.count ? (int)MKB_MIN(expr->args.items[0]->number, 7) : -1;
    return true;
}

static bool now_fits(const struct mkb_ddl *ddl, const struct mkb_type *type, int digits)
{
    if (ddl->has[MKB_DEFAULT_NOW_MAY_BE_FINER])
        return mkb_type_is_moment(type) && (digits < 0 || digits >= type->scale);
    return mkb_type_is_moment(type) && MKB_MAX(digits, 0) == type->scale;
}

static bool is_literal(const struct mkb_expr *expr)
{
    if (mkb_expr_is(expr, MKB_OP_NEGATE))
        expr = expr->args.items[0];
    return expr->kind <= MKB_EXPR_TEMPORAL;
}

static bool set_literal_default(struct mkb_draft *draft, const struct mkb_expr *literal,
                                struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_value value;

    if (!mkb_ddl_constant(ddl, literal, &value))
        return false;
    if (value.kind != MKB_VALUE_NULL && mkb_type_is_stored_apart(&column->column.type) &&
        !ddl->has[MKB_BLOBS_TAKE_LITERAL_DEFAULTS]) {
        if (mkb_ddl_is_strict(ddl) || value.kind != MKB_VALUE_STRING || value.bytes.size)
            return mkb_ddl_fail(ddl, column->offset, ER_BLOB_CANT_HAVE_DEFAULT,
                                "the BLOB, TEXT, geometry or JSON column '%.*s' cannot have a "
                                "literal default",
                                MKB_SHOW(column->column.name));
        column->rules.default_kind = MKB_DEFAULT_FIELD;
        return true;
    }
    if (value.kind == MKB_VALUE_NULL && column->rules.auto_increment)
        return true;
    if (value.kind == MKB_VALUE_NULL ? !column->column.nullable : column->rules.auto_increment)
        return fail_default(draft, column);
    if (column->column.type.member_count && value.kind != MKB_VALUE_NULL &&
        value.kind != MKB_VALUE_STRING)
        return fail_default(draft, column);
    column->rules.default_kind = MKB_DEFAULT_FIELD;
    column->rules.default_literal = literal;
    return value.kind == MKB_VALUE_NULL || pack_default(draft, column, &value);
}

bool mkb_draft_set_default(struct mkb_draft *draft, const struct mkb_column_def *def,
                           struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_expr *expr = def->default_value;
    bool needs_no_parentheses = ddl->has[MKB_SYNTAX_DEFAULT_CALL];
    int digits;

    if (!mkb_draft_drop_default(draft, column))
        return false;
    if (!def->default_in_parentheses || needs_no_parentheses) {
        if (is_literal(expr))
            return set_literal_default(draft, expr, column);
        if (is_now(expr, &digits) && now_fits(ddl, &column->column.type, digits)) {
            column->rules.default_kind = MKB_DEFAULT_NOW;
            return true;
        }
        if (!needs_no_parentheses)
            return fail_default(draft, column);
    }
    column->rules.default_kind = MKB_DEFAULT_EXPRESSION;
    column->rules.default_expression = expr;
    column->rules.literals = ddl->settings->character_set_client;
    return !column->rules.auto_increment || fail_default(draft, column);
}

/* Packs the default again, as the column now is. */
static bool restore_default(struct mkb_draft *draft, const struct mkb_type *old_type,
                            struct mkb_draft_column *column)
{
    struct mkb_value_context *values = &draft->ddl->session->values;
    struct mkb_value stored, text;

    if (!column->rules.default_field.data)
        return true;
    if (column->rules.default_kind != MKB_DEFAULT_FIELD)
        return pack_default(draft, column, NULL);
    return mkb_value_unpack(values, old_type, column->rules.default_field, &stored) &&
           mkb_value_to_string(values, &stored, NULL, &text) &&
           pack_default(draft, column, mkb_type_is_real(old_type) ? &text : &stored);
}

bool mkb_ddl_restore_float_defaults(struct mkb_ddl *ddl, struct mkb_table *table)
{
    const struct mkb_schema *schema = table->schema;
    struct mkb_draft draft = {.ddl = ddl};
    struct mkb_column_rules *rules = mkb_arena_new(&ddl->catalog->arena, struct mkb_column_rules,
                                                   schema->column_count, ddl->err);

    if (!rules)
        return false;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        struct mkb_draft_column column = {schema->columns[i], table->rules[i]};
        const struct mkb_type *type = &column.column.type;

        if (type->kind == MKB_TYPE_FLOAT && !restore_default(&draft, type, &column))
            return false;
        rules[i] = column.bad_default ? table->rules[i] : column.rules;
    }
    table->rules = rules;
    return true;
}

/* Columns */

static bool declare_attributes(struct mkb_draft *draft, const struct mkb_column_def *def,
                               struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_type *type = &column->column.type;
    int digits;

    if (column->rules.auto_increment && type->kind != MKB_TYPE_INTEGER) {
        if (mkb_type_is_real(type))
            return mkb_ddl_refuse(ddl, column->offset, "AUTO_INCREMENT needs an integer column");
        return mkb_ddl_fail(ddl, column->offset, ER_WRONG_FIELD_SPEC,
                            "AUTO_INCREMENT needs an integer column");
    }
    if (def->on_update && !(is_now(def->on_update, &digits) && now_fits(ddl, type, digits)))
        return mkb_ddl_fail(ddl, column->offset, ER_INVALID_ON_UPDATE,
                            "ON UPDATE of '%.*s' needs a DATETIME or TIMESTAMP column with as many "
                            "digits",
                            MKB_SHOW(def->name.text));
    if (def->generated && (def->default_value || def->on_update || def->auto_increment))
        return mkb_ddl_fail(ddl, column->offset,
                            mkb_ddl_code(ddl, ER_WRONG_USAGE, ER_WRONG_USAGE, ER_PARSE_ERROR),
                            "a generated column can have no DEFAULT, ON UPDATE or AUTO_INCREMENT");
    if (def->default_value)
        return mkb_draft_set_default(draft, def, column);
    if (!mkb_draft_drop_default(draft, column))
        return false;
    if (column->column.nullable)
        column->rules.default_kind = MKB_DEFAULT_FIELD;
    return true;
}

bool mkb_draft_declare_column(struct mkb_draft *draft, const struct mkb_column_def *def,
                              struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool counts = def->auto_increment;
    bool old_timestamp = def->type.type.kind == MKB_TYPE_TIMESTAMP && !def->generated &&
                         !ddl->settings->explicit_defaults_for_timestamp;

    column->def = def;
    column->offset = def->name.offset;
    column->column = (struct mkb_column){
        .name = def->name.text,
        .nullable = !def->says_not_null && (def->says_null || !(counts || old_timestamp)),
        .invisible = def->invisible,
    };
    column->rules = (struct mkb_column_rules){
        .generated = def->generated,
        .literals = ddl->settings->character_set_client,
        .stored = def->stored,
        .now_on_update = def->on_update != NULL,
        .auto_increment = counts,
        .explicit_collation = def->type.charset.text.data || def->type.collation.text.data ||
                              def->type.binary_collation,
        .has_srid = def->has_srid,
        .srid = def->srid,
        .comment = def->comment.text,
    };
    if (!mkb_ddl_check_name(ddl, &def->name, ER_WRONG_COLUMN_NAME) ||
        !mkb_ddl_declare_type(ddl, &def->type, draft->table.collation, &column->column.type) ||
        !declare_attributes(draft, def, column))
        return false;
    /* To MariaDB, ON UPDATE is a kind of default, so the zero date becomes a real one. */
    if (def->on_update && !def->default_value && !old_timestamp && ddl->has[MKB_ALTERS_AS_MARIADB])
        column->rules.default_kind = MKB_DEFAULT_FIELD;
    return true;
}

bool mkb_draft_convert_column(struct mkb_draft *draft, struct mkb_draft_column *column)
{
    struct mkb_type old = column->column.type;

    if (!mkb_type_is_text(&old))
        return true;

    return mkb_ddl_convert_type(draft->ddl, &column->column.type, draft->table.collation,
                                !column->def) &&
           restore_default(draft, &old, column);
}

/* With explicit_defaults_for_timestamp off, a NOT NULL TIMESTAMP always has a default. */
static bool imply_timestamp_defaults(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool first = true;

    for (size_t i = 0; i < draft->columns.count; i++) {
        struct mkb_draft_column *column = &draft->columns.items[i];
        struct mkb_column_rules *rules = &column->rules;

        if (column->column.type.kind != MKB_TYPE_TIMESTAMP)
            continue;
        if (rules->default_kind == MKB_DEFAULT_NONE && !column->column.nullable &&
            !rules->generated && !rules->had_now) {
            bool is_selected = !column->kept && !column->def;
            bool promoted = first && !rules->now_on_update && !is_selected;

            /* One whose default was dropped goes on counting as having none. */
            if (column->def ||

                (promoted && ddl->has[MKB_DROP_DEFAULT_RESETS_COLUMN]))
                rules->default_kind = promoted ? MKB_DEFAULT_NOW : MKB_DEFAULT_FIELD;
            else
                rules->had_now = promoted;
            rules->now_on_update |= promoted;
            if (!promoted && mkb_ddl_is_strict(ddl) &&
                ddl->settings->sql_mode & MKB_MODE_NO_ZERO_DATE)
                return fail_default(draft, column);
        }
        first = false;
    }
    return true;
}

static bool check_count(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;
    size_t count = draft->columns.count, visible = 0;
    size_t most = draft->schema->transactional ? MOST_INNODB_COLUMNS : MOST_COLUMNS;

    if (!count)
        return mkb_fail_sql(ddl->err,
                            draft->old ? ER_CANT_REMOVE_ALL_FIELDS
                                       : mkb_ddl_code(ddl, ER_TABLE_MUST_HAVE_COLUMNS,
                                                      ER_TABLE_MUST_HAVE_A_VISIBLE_COLUMN,
                                                      ER_TABLE_MUST_HAVE_COLUMNS),
                            "a table needs a column");
    if (count > most)
        return mkb_fail_sql(
            ddl->err,
            count > MOST_COLUMNS
                ? ER_TOO_MANY_FIELDS
                : mkb_ddl_code(ddl, ER_TOO_MANY_FIELDS, ER_TOO_MANY_FIELDS, ER_CANT_CREATE_TABLE),
            "%zu columns are too many; the limit is %zu", count, most);
    for (size_t i = 0; i < count; i++)
        visible += !draft->columns.items[i].column.invisible;
    return visible || mkb_fail_sql(ddl->err,
                                   mkb_ddl_code(ddl, ER_TABLE_MUST_HAVE_A_VISIBLE_COLUMN,
                                                ER_TABLE_MUST_HAVE_A_VISIBLE_COLUMN,
                                                ER_TABLE_MUST_HAVE_COLUMNS),
                                   "a table needs a visible column");
}

static bool finish_column(struct mkb_draft *draft, struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_type *type = &column->column.type;

    /* The server stores each default anew from its text, which for a FLOAT has six digits. */
    if (!column->def && !column->bad_default &&
        (mkb_type_has_date(type) || type->kind == MKB_TYPE_FLOAT) &&
        !restore_default(draft, type, column))
        return false;
    if (column->lossy_default && type->kind != MKB_TYPE_VARCHAR &&
        ddl->has[MKB_UNCONVERTIBLE_LITERAL_IS_NAMED])
        return mkb_ddl_fail(ddl, column->offset, ER_CANNOT_CONVERT_STRING,
                            "%s cannot hold the default of '%.*s'", type->collation->charset->name,
                            MKB_SHOW(column->column.name));
    if (type->member_count ? column->bad_default
                           : column->lossy_default &&
                                 (type->kind == MKB_TYPE_CHAR || ddl->has[MKB_ERRORS_ARE_MARIADBS]))
        return fail_default(draft, column);
    if (mkb_draft_column(draft, column->column.name) != column)
        return mkb_ddl_fail(ddl, column->offset, ER_DUP_FIELDNAME, "duplicate column name '%.*s'",
                            MKB_SHOW(column->column.name));

    return mkb_ddl_check_members(ddl, type) || mkb_error_at_offset(ddl->err, column->offset);
}

static bool check_geometry(struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    return column->column.type.kind != MKB_TYPE_GEOMETRY || !draft->table.partitioning.method ||
           mkb_ddl_fail(draft->ddl, column->offset, ER_CHECK_NOT_IMPLEMENTED,
                        "a table with partitions can have no geometry column");
}

bool mkb_draft_finish_columns(struct mkb_draft *draft)
{
    struct mkb_draft_column *columns = draft->columns.items;
    bool ok = check_count(draft), in_one_pass = draft->ddl->has[MKB_DATA_DICTIONARY];

    for (size_t i = 0; ok && i < draft->columns.count; i++)
        ok = finish_column(draft, &columns[i]) &&
             (!in_one_pass || check_geometry(draft, &columns[i]));
    for (size_t i = 0; ok && i < draft->columns.count; i++)
        ok = check_geometry(draft, &columns[i]);
    return ok;
}

/* MariaDB keeps the default of a TEXT column as an expression, in the table's character set. */
static bool check_blob_default(struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_charset *charset = draft->table.collation->charset;
    const struct mkb_type *type = &column->column.type;
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_value value;
    bool loses = false;

    if (type->kind != MKB_TYPE_BLOB || !mkb_type_is_text(type) || !column->rules.default_field.data)
        return true;
    return mkb_value_unpack(&ddl->session->values, type, column->rules.default_field, &value) &&
           mkb_text_would_lose(&value, charset, &loses, ddl->err) &&
           (!loses ||
            mkb_ddl_fail(ddl, column->offset, ER_MARIA_BAD_DATA,
                         "the table's character set, %s, cannot hold the default of '%.*s'",
                         charset->name, MKB_SHOW(column->column.name)));
}

bool mkb_draft_finish_defaults(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (!ddl->settings->explicit_defaults_for_timestamp && !imply_timestamp_defaults(draft))
        return false;
    for (size_t i = 0; ddl->has[MKB_INVISIBLE_COLUMNS_NEED_DEFAULTS] && i < draft->columns.count;
         i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (column->column.invisible && column->rules.default_kind == MKB_DEFAULT_NONE &&
            !column->column.nullable && !column->rules.auto_increment)
            return mkb_ddl_fail(ddl, column->offset, ER_GIPK_COLUMN_EXISTS,
                                "the invisible column '%.*s' needs a default",
                                MKB_SHOW(column->column.name));
    }
    if (!mkb_draft_check_row_size(draft))
        return false;
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (draft->columns.items[i].bad_default)
            return fail_default(draft, &draft->columns.items[i]);
        if (!check_blob_default(draft, &draft->columns.items[i]))
            return false;
    }
    return true;
}
