/* Partitions of a draft. */
#include "base/sql_error.h"
#include "engine/draft.h"

enum {
    MOST_PARTITIONS = 8192
};

typedef MKB_LIST(struct mkb_partition) partition_list;

/* Dates are partitioned by the number that `date + 0` gives, which is in their order. */
static const struct mkb_expr *as_number(struct mkb_ddl *ddl, const struct mkb_expr *date)
{
    struct sum {
        struct mkb_expr sum, date, zero, *operands[2];
    } *tree = mkb_arena_new(&ddl->catalog->arena, struct sum, 1, ddl->err);

    if (!tree)
        return NULL;
    *tree = (struct sum){
        .sum = {MKB_EXPR_OPERATOR, MKB_OP_ADD, .span = date->span, .args = {tree->operands, 2, 2}},
        .date = *date,
        .zero = {MKB_EXPR_INTEGER},
        .operands = {&tree->date, &tree->zero},
    };
    return &tree->sum;
}

static const struct mkb_type *date_type(const struct mkb_draft *draft)
{
    const struct mkb_expr *date = draft->table.partitioning.expression->args.items[0];

    return &mkb_draft_column(draft, date->column->name.text)->column.type;
}

static bool read_date(struct mkb_draft *draft, struct mkb_value *value)
{
    struct mkb_value_context *values = &draft->ddl->session->values;
    const struct mkb_type *type = date_type(draft);
    uint8_t room[16];
    struct mkb_buf packed = mkb_buf_fixed(room, sizeof room);
    struct mkb_value date;

    if (value->kind != MKB_VALUE_STRING || !mkb_value_pack(values, type, value, &packed))
        return mkb_fail_sql(draft->ddl->err, ER_WRONG_TYPE_COLUMN_VALUE_ERROR,
                            "a partition's value must be a date in quotes");
    return mkb_value_unpack(values, type, mkb_buf_slice(&packed), &date) &&
           mkb_value_to_integer(values, &date, value);
}

static bool add_value(struct mkb_draft *draft, const struct mkb_expr *expr,
                      struct mkb_partition *partition, int64_t *values)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_partitioning *partitioning = &draft->table.partitioning;
    struct mkb_value value;

    if (!mkb_ddl_constant(ddl, expr, &value))
        return false;
    if (value.kind == MKB_VALUE_NULL) {
        partition->takes_null = true;
        return partitioning->method == MKB_PARTITION_LIST ||
               mkb_ddl_fail(ddl, expr->span.start, ER_NULL_IN_VALUES_LESS_THAN,
                            "VALUES LESS THAN cannot be NULL");
    }
    if (partitioning->by_columns && partitioning->expression->kind != MKB_EXPR_COLUMN &&
        !read_date(draft, &value))
        return mkb_error_at_offset(ddl->err, expr->span.start);
    if (value.kind != MKB_VALUE_INT && value.kind != MKB_VALUE_UINT)
        return mkb_ddl_fail(ddl, expr->span.start, ER_VALUES_IS_NOT_INT_TYPE_ERROR,
                            "a partition's value must be an integer");
    if (partitioning->is_unsigned && value.kind == MKB_VALUE_INT && value.integer < 0)
        return mkb_ddl_fail(ddl, expr->span.start, ER_PARTITION_CONST_DOMAIN_ERROR,
                            "an unsigned column has no such value");
    values[partition->value_count++] = value.integer;
    return true;
}

static bool add_declared(struct mkb_draft *draft, partition_list *list,
                         const struct mkb_partition_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    enum mkb_partition_method method = draft->table.partitioning.method;
    enum mkb_partition_method stated = def->is_list                            ? MKB_PARTITION_LIST
                                       : def->is_maxvalue || def->values.count ? MKB_PARTITION_RANGE
                                                                               : MKB_PARTITION_HASH;
    int64_t *values = mkb_arena_new(&ddl->catalog->arena, int64_t, def->values.count, ddl->err);
    struct mkb_partition partition = {def->name.text, values};

    if (!values || !mkb_ddl_check_name(ddl, &def->name, ER_WRONG_PARTITION_NAME))
        return false;
    if (stated != method)
        return mkb_ddl_fail(ddl, def->name.offset,
                            stated == MKB_PARTITION_HASH ? ER_PARTITION_REQUIRES_VALUES_ERROR
                                                         : ER_PARTITION_WRONG_VALUES_ERROR,
                            "RANGE partitions take VALUES LESS THAN, LIST partitions VALUES IN, "
                            "and HASH partitions neither");
    if (method == MKB_PARTITION_RANGE && def->values.count > 1)
        return mkb_ddl_fail(ddl, def->name.offset, ER_TOO_MANY_VALUES_ERROR,
                            "VALUES LESS THAN takes one value");
    for (size_t i = 0; i < def->values.count; i++) {
        if (!add_value(draft, def->values.items[i], &partition, values))
            return false;
    }
    return mkb_list_push_in(&ddl->catalog->arena, list, partition, ddl->err);
}

/* Those that are declared or, if none is, `count` with the names p0, p1 ... */
static bool add_partitions(struct mkb_draft *draft, partition_list *list,
                           const mkb_partition_defs *defs, uint32_t count)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (list->count + MKB_MAX(defs->count, count) > MOST_PARTITIONS)
        return mkb_fail_sql(ddl->err, ER_TOO_MANY_PARTITIONS_ERROR,
                            "a table can have %d partitions", MOST_PARTITIONS);
    if (!defs->count && draft->table.partitioning.method != MKB_PARTITION_HASH)
        return mkb_fail_sql(ddl->err, ER_PARTITIONS_MUST_BE_DEFINED_ERROR,
                            "RANGE and LIST partitions must each be declared");
    for (size_t i = 0; i < defs->count; i++) {
        if (!add_declared(draft, list, &defs->items[i]))
            return false;
    }
    for (uint32_t i = 0; !defs->count && i < count; i++) {
        struct mkb_partition partition = {0};

        if (!mkb_constraint_name(ddl, MKB_LITERAL("p"), "", list->count, &partition.name) ||
            !mkb_list_push_in(&ddl->catalog->arena, list, partition, ddl->err))
            return false;
    }
    return true;
}

static void adopt(struct mkb_draft *draft, const partition_list *list)
{
    draft->table.partitioning.partitions = list->items;
    draft->table.partitioning.count = list->count;
}

static bool check_column_type(struct mkb_draft *draft)
{
    const struct mkb_partitioning *partitioning = &draft->table.partitioning;
    const struct mkb_expr *by = partitioning->expression;
    const struct mkb_draft_column *column =
        by->kind == MKB_EXPR_COLUMN ? mkb_draft_column(draft, by->column->name.text) : NULL;

    return !column || column->column.type.kind == MKB_TYPE_INTEGER ||
           column->column.type.kind == MKB_TYPE_YEAR ||
           mkb_ddl_fail(draft->ddl, column->offset, ER_FIELD_TYPE_NOT_ALLOWED_AS_PARTITION_FIELD,
                        "partitions need an integer, and '%.*s' is none",
                        MKB_SHOW(column->column.name));
}

/* The primary key's only column, or NULL. */
static const struct mkb_name *primary_column(const struct mkb_draft *draft)
{
    const struct mkb_draft_index *key = mkb_draft_index(draft, MKB_LITERAL("PRIMARY"));

    return key && key->part_count == 1 ? &key->parts[0].column : NULL;
}

static const struct mkb_expr *column_reference(struct mkb_ddl *ddl, const struct mkb_name *name)
{
    struct reference {
        struct mkb_expr expr;
        struct mkb_column_name column;
    } *tree = mkb_arena_new(&ddl->catalog->arena, struct reference, 1, ddl->err);

    if (tree)
        *tree = (struct reference){{MKB_EXPR_COLUMN, .column = &tree->column}, {.name = *name}};
    return tree ? &tree->expr : NULL;
}

/* ALTER TABLE can change both the key and its column. */
static bool measure_key(struct mkb_draft *draft)
{
    struct mkb_partitioning *partitioning = &draft->table.partitioning;
    struct mkb_slice name = partitioning->expression->column->name.text;
    const struct mkb_draft_column *column = mkb_draft_column(draft, name);
    const struct mkb_name *primary = primary_column(draft);

    if ((column && column->column.type.kind != MKB_TYPE_INTEGER) ||
        (partitioning->by_primary_key && !(primary && mkb_same_name(primary->text, name))))
        return mkb_refuse(draft->ddl->err, "KEY partitions must keep their one integer column");
    if (column)
        partitioning->key_size = column->column.type.fixed_size;
    return true;
}

bool mkb_draft_partition(struct mkb_draft *draft, const struct mkb_partitioning_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool by_key = def->method == MKB_PARTITION_KEY;
    const struct mkb_name *primary = by_key && !def->by.count ? primary_column(draft) : NULL;
    const struct mkb_expr *by = def->by.count == 1 ? def->by.items[0] : NULL;

    if (primary && !(by = column_reference(ddl, primary)))
        return false;

    const struct mkb_draft_column *column =
        by && by->kind == MKB_EXPR_COLUMN ? mkb_draft_column(draft, by->column->name.text) : NULL;
    bool is_integer = column && column->column.type.kind == MKB_TYPE_INTEGER;
    bool is_date = column && def->by_columns && !column->column.type.scale &&
                   (column->column.type.kind == MKB_TYPE_DATE ||
                    column->column.type.kind == MKB_TYPE_DATETIME);
    partition_list list = {0};

    if (!def->method)
        return true;
    if (!by || (by_key && !is_integer) || (def->by_columns && !is_integer && !is_date))
        return mkb_ddl_refuse(
            ddl, def->offset,
            "only partitions on one integer, or by RANGE or LIST on one date, are supported");
    if (is_date && !(by = as_number(ddl, by)))
        return false;

    if (def->count && def->partitions.count && def->count != def->partitions.count)
        return mkb_ddl_fail(ddl, def->offset, ER_PARSE_ERROR,
                            "PARTITIONS gives another number than the list");
    draft->table.partitioning = (struct mkb_partitioning){
        .method = by_key ? MKB_PARTITION_HASH : def->method,
        .key_size = by_key ? column->column.type.fixed_size : 0,
        .by_primary_key = primary,
        .linear = def->linear,
        .by_columns = def->by_columns,
        .counted = !def->partitions.count,
        .expression = by,
        .is_unsigned = is_integer && column->column.type.is_unsigned,
    };
    if (!check_column_type(draft))
        return false;
    if (!add_partitions(draft, &list, &def->partitions, MKB_MAX(def->count, 1)))
        return mkb_error_at_offset(ddl->err, def->offset);
    adopt(draft, &list);
    return true;
}

bool mkb_partitions_choose(struct mkb_ddl *ddl, const struct mkb_partitioning *partitioning,
                           const mkb_names *names, int code, bool *chosen)
{
    memset(chosen, !names->count, partitioning->count);
    for (size_t i = 0; i < names->count; i++) {
        uint32_t at = 0;

        while (at < partitioning->count &&
               !mkb_same_name(partitioning->partitions[at].name, names->items[i].text))
            at++;
        if (at == partitioning->count)
            return mkb_ddl_fail(ddl, names->items[i].offset, code, "unknown partition '%.*s'",
                                MKB_SHOW(names->items[i].text));
        chosen[at] = true;
    }
    return true;
}

/* New partitions must reach as far as those that they replace; the last may reach further. */
static bool covers(const struct mkb_partitioning *old, uint32_t last,
                   const struct mkb_partition *replacement)
{
    const struct mkb_partition *replaced = &old->partitions[last];

    if (!replaced->value_count || !replacement->value_count)
        return !replacement->value_count && last + 1 == old->count;
    return replacement->values[0] == replaced->values[0] ||
           (last + 1 == old->count &&
            mkb_partition_value_less(old, replaced->values[0], replacement->values[0]));
}

static bool replace_chosen(struct mkb_draft *draft, const struct mkb_alter_action *action,
                           const bool *chosen, partition_list *list)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_partitioning *old = &draft->table.partitioning;
    bool replaces = action->kind == MKB_ALTER_REORGANIZE_PARTITION, replaced = false;

    for (uint32_t i = 0; i < old->count; i++) {
        if (!chosen[i]) {
            if (!mkb_list_push_in(&ddl->catalog->arena, list, old->partitions[i], ddl->err))
                return false;
        } else if (replaces && (i + 1 == old->count || !chosen[i + 1])) {
            if (replaced && old->method == MKB_PARTITION_RANGE)
                return mkb_fail_sql(ddl->err, ER_CONSECUTIVE_REORG_PARTITIONS,
                                    "the partitions must be neighbours");
            if (!replaced && !add_partitions(draft, list, &action->partitions, 0))
                return false;
            if (old->method == MKB_PARTITION_RANGE &&
                !covers(old, i, &list->items[list->count - 1]))
                return mkb_fail_sql(ddl->err, ER_REORG_OUTSIDE_RANGE,
                                    "the new partitions must cover the same range");
            replaced = true;
        }
    }
    return true;
}

static bool choose_leaving(struct mkb_draft *draft, const struct mkb_alter_action *action,
                           bool *chosen)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_partitioning *old = &draft->table.partitioning;
    bool hashed = old->method == MKB_PARTITION_HASH;

    if (action->kind == MKB_ALTER_ADD_PARTITION)
        return true;
    if (action->kind == MKB_ALTER_COALESCE_PARTITION) {
        for (uint32_t i = 0; i < old->count; i++)
            chosen[i] = old->count - i <= action->count;
        return hashed || mkb_fail_sql(ddl->err, ER_COALESCE_ONLY_ON_HASH_PARTITION,
                                      "COALESCE is for HASH partitions");
    }
    if (hashed && action->kind == MKB_ALTER_DROP_PARTITION)
        return mkb_fail_sql(ddl->err, ER_ONLY_ON_RANGE_LIST_PARTITION,
                            "DROP PARTITION is for RANGE and LIST partitions");
    if (hashed)
        return mkb_refuse(ddl->err, "REORGANIZE of HASH partitions is not supported");
    return mkb_partitions_choose(ddl, old, &action->names, ER_DROP_PARTITION_NON_EXISTENT, chosen);
}

bool mkb_draft_alter_partitions(struct mkb_draft *draft, const struct mkb_alter_action *action)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool *chosen = mkb_arena_new(ddl->scratch, bool, draft->table.partitioning.count, ddl->err);
    partition_list list = {0};

    if (action->kind == MKB_ALTER_REMOVE_PARTITIONING) {
        draft->table.partitioning = (struct mkb_partitioning){0};
        return chosen;
    }
    if (!chosen || !choose_leaving(draft, action, chosen) ||
        !replace_chosen(draft, action, chosen, &list) ||
        (action->kind == MKB_ALTER_ADD_PARTITION &&
         !add_partitions(draft, &list, &action->partitions, action->count)))
        return false;
    adopt(draft, &list);
    return list.count || mkb_fail_sql(ddl->err, ER_DROP_LAST_PARTITION,
                                      "a table needs a partition; use DROP TABLE");
}

/* Whether a name or a value is new to `seen`. */
static bool note(struct mkb_ddl *ddl, struct mkb_map *seen, struct mkb_slice key, bool *is_new)
{
    struct mkb_map_entry *entry = mkb_map_insert(seen, key, ddl->err);

    *is_new = entry && !entry->number++;
    return entry;
}

static bool check_partition(struct mkb_draft *draft, uint32_t position, struct mkb_map *names,
                            struct mkb_map *values)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_partitioning *partitioning = &draft->table.partitioning;
    const struct mkb_partition *partition = &partitioning->partitions[position];
    struct mkb_folded_name room;
    bool is_new;

    if (!note(ddl, names, mkb_fold_name(partition->name, &room), &is_new))
        return false;
    if (!is_new)
        return mkb_fail_sql(ddl->err, ER_SAME_NAME_PARTITION, "duplicate partition name '%.*s'",
                            MKB_SHOW(partition->name));
    if (partitioning->method == MKB_PARTITION_RANGE && position) {
        if (!partition[-1].value_count)
            return mkb_fail_sql(ddl->err, ER_PARTITION_MAXVALUE_ERROR,
                                "only the last partition can have MAXVALUE");
        if (partition->value_count &&
            !mkb_partition_value_less(partitioning, partition[-1].values[0], partition->values[0]))
            return mkb_fail_sql(ddl->err, ER_RANGE_NOT_INCREASING_ERROR,
                                "the bound of '%.*s' is not above the one before",
                                MKB_SHOW(partition->name));
    }
    for (uint32_t i = 0; is_new && i < partition->value_count; i++) {
        if (!note(ddl, values, mkb_slice_of(&partition->values[i], sizeof(int64_t)), &is_new))
            return false;
    }
    return is_new ||
           mkb_fail_sql(ddl->err, ER_MULTIPLE_DEF_CONST_IN_LIST_PART_ERROR,
                        "a value of partition '%.*s' is listed twice", MKB_SHOW(partition->name));
}

static bool is_unknown(const void *draft, const struct mkb_column_name *column)
{
    return !mkb_draft_column(draft, column->name.text);
}

struct key_of {
    const struct mkb_schema *schema;
    const struct mkb_key *key;
};

static bool is_outside_key(const void *context, const struct mkb_column_name *column)
{
    const struct key_of *of = context;

    for (uint32_t i = 0; i < of->key->part_count; i++) {
        if (mkb_same_name(of->schema->columns[of->key->parts[i].column].name, column->name.text))
            return false;
    }
    return true;
}

static bool check_table(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_schema *schema = draft->schema;
    const struct mkb_expr *expression = draft->table.partitioning.expression;
    const struct mkb_column_name *column = mkb_expr_find_column(expression, is_unknown, draft);

    if (draft->table.temporary)
        return mkb_fail_sql(ddl->err,
                            mkb_ddl_code(ddl, ER_PARTITION_NO_TEMPORARY, ER_PARTITION_NO_TEMPORARY,
                                         ER_ILLEGAL_HA_CREATE_OPTION),
                            "a temporary table can have no partitions");
    if (!schema->transactional && ddl->has[MKB_DATA_DICTIONARY])
        return mkb_fail_sql(ddl->err, ER_CHECK_NOT_IMPLEMENTED,
                            "MyISAM has no partitions in this version");

    if (column) {
        bool was_there = draft->old && draft->old->partitioning.expression == expression;

        return mkb_fail_sql(ddl->err,
                            was_there
                                ? mkb_ddl_code(ddl, ER_BAD_FIELD_ERROR,
                                               ER_DEPENDENT_BY_PARTITION_FUNC, ER_BAD_FIELD_ERROR)
                                : ER_BAD_FIELD_ERROR,
                            "the partitions need the column '%.*s'", MKB_SHOW(column->name.text));
    }
    /* The server stores the bounds anew. */
    if (draft->table.partitioning.by_columns && expression->args.count &&
        date_type(draft)->kind == MKB_TYPE_DATETIME)
        ddl->session->values.used_zone |= ddl->has[MKB_DATETIME_STORE_USES_ZONE];
    for (uint32_t i = 0; i < schema->key_count && schema->keys[i].unique; i++) {
        column = mkb_expr_find_column(expression, is_outside_key,
                                      &(struct key_of){schema, &schema->keys[i]});
        if (column)
            return mkb_fail_sql(ddl->err, ER_UNIQUE_KEY_NEED_ALL_FIELDS_IN_PF,
                                "the key '%.*s' must include '%.*s', which chooses the partition",
                                MKB_SHOW(schema->keys[i].name), MKB_SHOW(column->name.text));
    }
    return true;
}

bool mkb_draft_finish_partitions(struct mkb_draft *draft)
{
    struct mkb_map names = {0}, values = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < draft->table.partitioning.count; i++)
        ok = check_partition(draft, i, &names, &values);
    mkb_map_free(&names);
    mkb_map_free(&values);
    return ok && (!draft->table.partitioning.key_size || measure_key(draft)) &&
           (!draft->table.partitioning.method || (check_column_type(draft) && check_table(draft)));
}
