/* The expressions in a draft: CHECK constraints, generated columns and defaults. */
#include "base/sql_error.h"
#include "base/text.h"
#include "engine/draft.h"

bool mkb_constraint_name(struct mkb_ddl *ddl, struct mkb_slice table, const char *infix,
                         uint64_t number, struct mkb_slice *name)
{
    uint8_t room[MKB_MOST_NAME_BYTES + 64];
    struct mkb_buf text = mkb_buf_fixed(room, sizeof room);

    mkb_put_slice(&text, table);
    mkb_put_text(&text, infix);
    mkb_put_uint(&text, number);
    return mkb_arena_copy(&ddl->catalog->arena, mkb_buf_slice(&text), name, ddl->err);
}

bool mkb_constraint_number(struct mkb_slice name, struct mkb_slice table, const char *infix,
                           uint64_t *number)
{
    size_t stem = table.size + strlen(infix);

    return name.size > stem && mkb_slice_equal(mkb_slice_of(name.data, table.size), table) &&
           memcmp(name.data + table.size, infix, stem - table.size) == 0 &&
           mkb_parse_uint(mkb_slice_after(name, stem), number);
}

const struct mkb_column_name *
mkb_expr_find_column(const struct mkb_expr *expr,
                     bool (*matches)(const void *context, const struct mkb_column_name *column),
                     const void *context)
{
    const struct mkb_column_name *found = NULL;

    if (expr && expr->kind == MKB_EXPR_COLUMN)
        return matches(context, expr->column) ? expr->column : NULL;
    for (size_t i = 0; expr && !found && i < expr->args.count; i++)
        found = mkb_expr_find_column(expr->args.items[i], matches, context);
    return found;
}

static bool is_any(const void *unused, const struct mkb_column_name *column)
{
    (void)unused;
    return column;
}

bool mkb_expr_reads_any_column(const struct mkb_expr *expr)
{
    return mkb_expr_find_column(expr, is_any, NULL);
}

/* This is how MariaDB tells a JSON column from other text. */
static void note_json(struct mkb_draft *draft, const struct mkb_check_def *def)
{
    struct mkb_draft_column *owner =
        def->column.text.data ? mkb_draft_column(draft, def->column.text) : NULL;

    if (owner && def->expr->kind == MKB_EXPR_CALL && mkb_slice_is(def->expr->text, "JSON_VALID") &&
        !draft->ddl->has[MKB_JSON_IS_BINARY])
        owner->column.type.holds_json = true;
}

bool mkb_expr_has_string(const struct mkb_expr *expr)
{
    bool found = expr && expr->kind == MKB_EXPR_STRING;

    for (size_t i = 0; expr && !found && i < expr->args.count; i++)
        found = mkb_expr_has_string(expr->args.items[i]);
    return found;
}

bool mkb_draft_add_check(struct mkb_draft *draft, const struct mkb_check_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_draft_check added = {
        .check = {.name = def->constraint.text,
                  .condition = def->expr,
                  .literals = ddl->settings->character_set_client,
                  .enforced = !def->not_enforced,
                  .column = def->column.text},
        .is_new = true,
    };

    if (!ddl->has[MKB_ENFORCES_CHECKS])
        return true;
    if (draft->checks.count == MKB_MOST_CLAUSES)
        return mkb_ddl_refuse(ddl, def->expr->span.start, "a table can have %d CHECKs here",
                              MKB_MOST_CLAUSES);
    if (def->constraint.text.data && !mkb_ddl_check_name(ddl, &def->constraint, ER_TOO_LONG_IDENT))
        return false;
    note_json(draft, def);
    return mkb_list_push_in(ddl->scratch, &draft->checks, added, ddl->err);
}

static bool is_unknown(const void *draft, const struct mkb_column_name *column)
{
    return !mkb_draft_column(draft, column->name.text);
}

static bool is_known(const void *draft, const struct mkb_column_name *column)
{
    return !is_unknown(draft, column);
}

static bool is_counter(const void *draft, const struct mkb_column_name *name)
{
    return mkb_draft_column(draft, name->name.text)->rules.auto_increment;
}

/* MariaDB's CHECK on a column is part of the column's definition, and goes with it. */
static bool goes_with_column(const struct mkb_draft *draft, const struct mkb_table *table,
                             const struct mkb_check *check)
{
    const struct mkb_draft_column *heir;
    uint32_t origin;

    if (!draft->ddl->has[MKB_COLUMN_CHECK_IS_PART_OF_COLUMN] ||
        !mkb_schema_find_column(table->schema, check->column, &origin))
        return false;
    heir = mkb_draft_heir(draft, origin);
    return !heir || heir->def;
}

bool mkb_draft_copy_checks(struct mkb_draft *draft, const struct mkb_table *table)
{
    struct mkb_ddl *ddl = draft->ddl;

    for (uint32_t i = 0; i < table->check_count; i++) {
        struct mkb_draft_check copy = {.check = table->checks[i]};

        if (goes_with_column(draft, table, &copy.check))
            continue;
        if (!draft->old && ddl->has[MKB_CHECK_NAMES_ARE_PER_DATABASE])
            copy.check.name = (struct mkb_slice){0};
        if (!mkb_list_push_in(ddl->scratch, &draft->checks, copy, ddl->err))
            return false;
    }
    return true;
}

/* The first call or variable whose value is not settled by the row. */
static const struct mkb_expr *find_unsteady(const struct mkb_expr *expr)
{
    static const char *const calls[] = {
        "NOW",     "CURRENT_TIMESTAMP", "LOCALTIME",    "LOCALTIMESTAMP", "SYSDATE",
        "CURDATE", "CURRENT_DATE",      "CURTIME",      "CURRENT_TIME",   "UTC_TIMESTAMP",
        "RAND",    "CONNECTION_ID",     "CURRENT_USER", "LAST_INSERT_ID", "UUID",
    };
    const struct mkb_expr *found = expr->kind == MKB_EXPR_VARIABLE ? expr : NULL;

    for (size_t i = 0; expr->kind == MKB_EXPR_CALL && i < MKB_COUNT(calls); i++) {
        if (mkb_slice_is(expr->text, calls[i]))
            return expr;
    }
    for (size_t i = 0; !found && i < expr->args.count; i++)
        found = expr->args.items[i] ? find_unsteady(expr->args.items[i]) : NULL;
    return found;
}

static bool need_columns(struct mkb_draft *draft, const struct mkb_expr *expr, bool is_new,
                         int code)
{
    const struct mkb_column_name *unknown = mkb_expr_find_column(expr, is_unknown, draft);
    struct mkb_ddl *ddl = draft->ddl;
    uint32_t column;

    if (!unknown)
        return true;
    if (!is_new)
        return mkb_fail_sql(ddl->err, code,
                            "an expression of the table still needs the column '%.*s'",
                            MKB_SHOW(unknown->name.text));
    mkb_schema_need_column(draft->schema, unknown->name.text, &column, ddl->err);
    ddl->err->sql_code = code;
    return mkb_error_at_offset(ddl->err, unknown->name.offset);
}

struct place {
    const struct mkb_draft *draft;
    const struct mkb_draft_column *column;
};

static bool is_computed_later(const void *context, const struct mkb_column_name *name)
{
    const struct place *place = context;
    const struct mkb_draft_column *read = mkb_draft_column(place->draft, name->name.text);

    return read >= place->column && read->rules.generated;
}

/* For a generated column that reads one which was dropped or renamed. */
static int dependency_error(const struct mkb_draft *draft, const struct mkb_expr *generated)
{
    const struct mkb_column_name *gone = mkb_expr_find_column(generated, is_unknown, draft);
    uint32_t origin;
    bool renamed = gone && mkb_schema_find_column(draft->old->schema, gone->name.text, &origin) &&
                   mkb_draft_heir(draft, origin);

    return mkb_ddl_code(draft->ddl, renamed ? ER_BAD_FIELD_ERROR : ER_DEPENDENT_BY_GENERATED_COLUMN,
                        ER_DEPENDENT_BY_GENERATED_COLUMN, ER_BAD_FIELD_ERROR);
}

static bool is_padded(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_CHAR && mkb_type_is_text(type);
}

/* Whether PAD_CHAR_TO_FULL_LENGTH would change the expression's value. */
static bool shows_padding(const struct mkb_draft *draft, const struct mkb_expr *expr)
{
    static const char *const trims[] = {"RTRIM", "TRIM", "RPAD", NULL};
    bool shows = false;

    if (expr->kind == MKB_EXPR_COLUMN)
        return is_padded(&mkb_draft_column(draft, expr->column->name.text)->column.type);
    if (expr->kind == MKB_EXPR_CALL ? mkb_ddl_is_among(expr->text, trims)
                                    : expr->kind == MKB_EXPR_OPERATOR && expr->op >= MKB_OP_EQUAL &&
                                          expr->op <= MKB_OP_NULL_SAFE_EQUAL)
        return false;
    for (size_t i = 0; !shows && i < expr->args.count; i++)
        shows = expr->args.items[i] && shows_padding(draft, expr->args.items[i]);
    return shows;
}

/* MariaDB keeps no value, in a row or in a key, that depends on sql_mode. */
static bool check_padding(struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    const struct mkb_expr *generated = column->rules.generated;

    if (!draft->ddl->has[MKB_STORED_VALUES_EXCLUDE_PADDING] ||
        (!column->rules.stored &&
         !mkb_table_key_with(&draft->table, column - draft->columns.items)) ||
        (generated->kind == MKB_EXPR_COLUMN && is_padded(&column->column.type)) ||
        !shows_padding(draft, generated))
        return true;
    return mkb_ddl_fail(draft->ddl, column->offset,
                        ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED,
                        "'%.*s' is stored or in a key, and so cannot depend on the padding of a "
                        "CHAR column; put that in RTRIM()",
                        MKB_SHOW(column->column.name));
}

static bool is_wide(const void *draft, const struct mkb_column_name *name)
{
    const struct mkb_type *type = &mkb_draft_column(draft, name->name.text)->column.type;

    return mkb_type_is_text(type) && !type->collation->charset->keeps_ascii;
}

static bool check_column(struct mkb_draft *draft, const struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_expr *generated = column->rules.generated, *unsteady;
    bool is_new = column->def;
    bool uses_anything = ddl->has[MKB_VIRTUAL_COLUMNS_USE_ANYTHING] && !column->rules.stored;

    if (!need_columns(draft, column->rules.default_expression, is_new,
                      is_new || ddl->has[MKB_ERRORS_ARE_MARIADBS]
                          ? ER_BAD_FIELD_ERROR
                          : ER_DEFAULT_VAL_GENERATED_NAMED_FUNCTION_IS_NOT_ALLOWED) ||
        !need_columns(draft, generated, is_new,
                      is_new || !draft->old ? ER_BAD_FIELD_ERROR
                                            : dependency_error(draft, generated)))
        return false;
    if (!generated)
        return true;
    if (!is_new && ddl->has[MKB_ALTER_GARBLES_WIDE_LITERALS] && mkb_expr_has_string(generated) &&
        mkb_expr_find_column(generated, is_wide, draft))
        return mkb_refuse(ddl->err,
                          "this server would garble the strings in the expression of '%.*s', "
                          "which reads a UTF-16 or UTF-32 column; declare that column anew",
                          MKB_SHOW(column->column.name));
    if (mkb_expr_find_column(generated, is_computed_later, &(struct place){draft, column}))
        return mkb_ddl_fail(ddl, column->offset,
                            mkb_ddl_code(ddl, ER_GENERATED_COLUMN_NON_PRIOR,
                                         ER_GENERATED_COLUMN_NON_PRIOR,
                                         ER_MARIA_EXPRESSION_REFERS_TO_UNINIT_FIELD),
                            "'%.*s' can only use generated columns that stand before it",
                            MKB_SHOW(column->column.name));
    if (!uses_anything && mkb_expr_find_column(generated, is_counter, draft))
        return mkb_ddl_fail(ddl, column->offset,
                            mkb_ddl_code(ddl, ER_GENERATED_COLUMN_REF_AUTO_INC,
                                         ER_GENERATED_COLUMN_REF_AUTO_INC,
                                         ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED),
                            "the generated column '%.*s' cannot use an AUTO_INCREMENT column",
                            MKB_SHOW(column->column.name));
    unsteady = find_unsteady(generated);
    if (unsteady && uses_anything)
        return mkb_ddl_refuse(
            ddl, unsteady->span.start,
            "a virtual column that depends on more than its row is not supported");
    if (!unsteady)
        return check_padding(draft, column);
    return mkb_ddl_fail(ddl, unsteady->span.start,
                        mkb_ddl_code(ddl, ER_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED,
                                     ER_GENERATED_COLUMN_NAMED_FUNCTION_IS_NOT_ALLOWED,
                                     ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED),
                        "a generated column can depend on its row alone");
}

static bool name_is_taken(const struct mkb_draft *draft, const struct mkb_check *check,
                          struct mkb_slice name)
{
    for (size_t i = 0; i < draft->checks.count; i++) {
        const struct mkb_check *other = &draft->checks.items[i].check;

        if (other != check && mkb_same_name(other->name, name))
            return true;
    }
    return false;
}

static bool name_check(struct mkb_draft *draft, struct mkb_check *check, uint64_t *last)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (ddl->has[MKB_CHECK_NAMES_ARE_PER_DATABASE])
        return mkb_constraint_name(ddl, draft->schema->name, "_chk_", ++*last, &check->name);
    if (check->column.data) {
        check->name = check->column;
        return true;
    }
    do {
        if (!mkb_constraint_name(ddl, MKB_LITERAL("CONSTRAINT"), "_", ++*last, &check->name))
            return false;
    } while (name_is_taken(draft, check, check->name));
    return true;
}

static bool is_other(const void *name, const struct mkb_column_name *column)
{
    return !mkb_same_name(*(const struct mkb_slice *)name, column->name.text);
}

static bool is_changed_by_cascade(const void *context, const struct mkb_column_name *name)
{
    const struct mkb_draft *draft = context;

    for (size_t i = 0; i < draft->foreign_keys.count; i++) {
        const struct mkb_draft_foreign_key *item = &draft->foreign_keys.items[i];
        bool changes = item->key.on_delete == MKB_REFERENCE_SET_NULL ||
                       item->key.on_update == MKB_REFERENCE_SET_NULL ||
                       item->key.on_update == MKB_REFERENCE_CASCADE;

        for (uint32_t k = 0; changes && k < item->key.column_count; k++) {
            if (mkb_same_name(item->columns[k].text, name->name.text))
                return true;
        }
    }
    return false;
}

static bool check_condition(struct mkb_draft *draft, const struct mkb_draft_check *item)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_check *check = &item->check;
    bool maria_codes = ddl->has[MKB_ERRORS_ARE_MARIADBS];
    uint32_t offset = item->is_new ? check->condition->span.start : ddl->statement->offset;
    const struct mkb_table *holder =
        mkb_database_get(draft->home, MKB_NAMES_OF_CHECKS, check->name);

    if (name_is_taken(draft, check, check->name) ||
        (holder && holder != draft->old && ddl->has[MKB_CHECK_NAMES_ARE_PER_DATABASE] &&
         !draft->table.temporary))
        return mkb_ddl_fail(ddl, offset,
                            maria_codes ? ER_FK_DUP_NAME : ER_CHECK_CONSTRAINT_DUP_NAME,
                            "duplicate CHECK name '%.*s'", MKB_SHOW(check->name));
    if (item->is_new && check->column.data && ddl->has[MKB_COLUMN_CHECK_USES_NO_OTHER] &&
        mkb_expr_find_column(check->condition, is_other, &check->column))
        return mkb_ddl_fail(ddl, offset, ER_COLUMN_CHECK_CONSTRAINT_REFERENCES_OTHER_COLUMN,
                            "a column's CHECK can use no other column");
    if (!need_columns(draft, check->condition, item->is_new,
                      maria_codes || (item->is_new && draft->old) ? ER_BAD_FIELD_ERROR
                      : item->is_new ? ER_CHECK_CONSTRAINT_REFERS_UNKNOWN_COLUMN
                                     : ER_DEPENDENT_BY_CHECK_CONSTRAINT))
        return false;
    if (mkb_expr_find_column(check->condition, is_counter, draft))
        return mkb_ddl_fail(ddl, offset,
                            maria_codes ? ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED
                                        : ER_CHECK_CONSTRAINT_REFERS_AUTO_INCREMENT_COLUMN,
                            "a CHECK cannot use an AUTO_INCREMENT column");
    if (ddl->has[MKB_CHECKS_EXCLUDE_CASCADES] &&
        mkb_expr_find_column(check->condition, is_changed_by_cascade, draft))
        return mkb_ddl_fail(ddl, offset,
                            maria_codes ? ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED
                                        : ER_CHECK_CONSTRAINT_CLAUSE_USING_FK_REFER_ACTION_COLUMN,
                            "a CHECK cannot use a column that a foreign key's action changes");
    return !find_unsteady(check->condition) ||
           mkb_ddl_fail(ddl, offset,
                        maria_codes ? ER_MARIA_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED
                                    : ER_CHECK_CONSTRAINT_NAMED_FUNCTION_IS_NOT_ALLOWED,
                        "a CHECK can depend on its row alone");
}

/* A CHECK goes with the only column that it reads. MariaDB counts those behind a generated one. */
static bool lost_its_column(const struct mkb_draft *draft, const struct mkb_draft_check *item)
{
    const struct mkb_expr *condition = item->check.condition;
    const struct mkb_column_name *gone = mkb_expr_find_column(condition, is_unknown, draft);
    uint32_t origin;

    return !item->is_new && draft->old && gone &&
           !mkb_expr_find_column(condition, is_known, draft) &&
           mkb_schema_find_column(draft->old->schema, gone->name.text, &origin) &&
           !mkb_draft_heir(draft, origin) &&
           !(draft->old->rules[origin].generated && draft->ddl->has[MKB_ALTERS_AS_MARIADB]);
}

static bool check_key_expressions(struct mkb_draft *draft, const struct mkb_draft_index *key)
{
    for (size_t i = 0; i < key->part_count; i++) {
        if (!need_columns(draft, key->parts[i].expr, key->is_new,
                          key->is_new ? ER_BAD_FIELD_ERROR : ER_DEPENDENT_BY_FUNCTIONAL_INDEX))
            return false;
    }
    return true;
}

bool mkb_draft_finish_checks(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_check *checks =
        mkb_arena_new(&ddl->catalog->arena, struct mkb_check, draft->checks.count, ddl->err);
    uint64_t last = 0, number;
    bool ok = checks;

    for (size_t i = 0; draft->old && i < draft->old->check_count; i++) {
        if (mkb_constraint_number(draft->old->checks[i].name, draft->schema->name, "_chk_",
                                  &number))
            last = MKB_MAX(last, number);
    }
    for (size_t i = 0; ok && i < draft->checks.count; i++) {
        struct mkb_draft_check *item = &draft->checks.items[i];

        if (lost_its_column(draft, item))
            continue;
        ok = (item->check.name.data || name_check(draft, &item->check, &last)) &&
             check_condition(draft, item);
        checks[draft->table.check_count++] = item->check;
    }
    draft->table.checks = checks;
    for (size_t i = 0; ok && i < draft->columns.count; i++)
        ok = check_column(draft, &draft->columns.items[i]);
    for (size_t i = 0; ok && i < draft->indexes.count; i++)
        ok = check_key_expressions(draft, &draft->indexes.items[i]);
    return ok;
}
