/* What a server makes of a condition before it looks at any key. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "engine/planner.h"

enum {
    MOST_PARTS_PAIRED = 16
};

/* The columns that the ANDs around a condition hold to one value. */
struct fixed_column {
    const struct mkb_condition *by;
    struct mkb_slice field;
    bool anywhere; /* the value takes its place not only in =, < and the like */
};

typedef MKB_LIST(struct fixed_column) fixed_columns;

static bool reads_row(const struct mkb_planner *planner, const struct mkb_bound *bound)
{
    return bound->sources >> planner->finder->source & 1;
}

static bool is_column(const struct mkb_planner *planner, const struct mkb_bound *bound)
{
    return bound->kind == MKB_BOUND_COLUMN && reads_row(planner, bound);
}

/* Whether the server compares the two in the column's own order. */
static bool orders_alike(const struct mkb_type *type, const struct mkb_bound *bound,
                         const struct mkb_value *value)
{
    bool text = value->kind == MKB_VALUE_STRING && !value->is_hex_literal && !value->origin;

    if (mkb_type_has_collation(type))
        return value->kind == MKB_VALUE_STRING && (bound->coercibility > MKB_COLLATION_OF_COLUMN ||
                                                   value->collation == type->collation);
    if (mkb_type_has_date(type))
        return text || mkb_value_has_date(value);
    if (type->kind == MKB_TYPE_TIME)
        return text || value->kind == MKB_VALUE_TIME;
    if (type->kind == MKB_TYPE_BIT)
        return mkb_value_is_integer(value) || value->is_hex_literal;
    if (mkb_type_is_exact(type) && value->kind == MKB_VALUE_DOUBLE)
        return false;
    if (mkb_type_is_number(type))
        return mkb_value_is_number(value) || (text && type->kind == MKB_TYPE_INTEGER);
    return mkb_type_is_address(type) && text;
}

static bool pack(struct mkb_planner *planner, const struct mkb_type *type,
                 const struct mkb_value *value, bool strict)
{
    planner->packed.size = 0;
    planner->values.strict = strict;
    return mkb_value_pack(&planner->values, type, value, &planner->packed) &&
           mkb_buf_check(&planner->packed, &planner->trial);
}

static bool check_memory(struct mkb_planner *planner)
{
    return planner->trial.status != MKB_NO_MEMORY || mkb_fail_memory(planner->err);
}

bool mkb_planner_store(struct mkb_planner *planner, uint32_t column,
                       const struct mkb_bound *operand, struct mkb_stored *stored)
{
    const struct mkb_type *type = &planner->schema->columns[column].type;
    struct mkb_value value, held;
    bool fits;

    *stored = (struct mkb_stored){MKB_STORED_UNFIT};
    planner->values.strict = true;
    if (!mkb_expr_eval(&planner->eval, operand, &value))
        return check_memory(planner);
    if (value.kind == MKB_VALUE_NULL)
        stored->fit = MKB_STORED_NULL;
    if (!orders_alike(type, operand, &value))
        return true;
    fits = pack(planner, type, &value, true);
    if (!fits && !(planner->trial.status == MKB_SQL_ERROR &&
                   planner->trial.sql_code == ER_WARN_DATA_OUT_OF_RANGE &&
                   mkb_type_is_exact(type) && pack(planner, type, &value, false)))
        return check_memory(planner);
    if (!mkb_arena_copy(planner->arena, mkb_buf_slice(&planner->packed), &stored->field,
                        planner->err))
        return false;
    if (mkb_value_unpack(&planner->values, type, stored->field, &held) &&
        mkb_operand_compare(&planner->values, type->collation, &held, &value, &stored->order))
        stored->fit = fits ? MKB_STORED_FITS : MKB_STORED_OUT_OF_RANGE;
    return check_memory(planner);
}

static bool is_comparison(enum mkb_operator op)
{
    return op >= MKB_OP_EQUAL && op <= MKB_OP_NULL_SAFE_EQUAL;
}

static enum mkb_operator orient(enum mkb_operator op, bool mirrored, bool negated)
{
    bool less = op == MKB_OP_LESS || op == MKB_OP_LESS_EQUAL;
    bool inclusive = op == MKB_OP_LESS_EQUAL || op == MKB_OP_GREATER_EQUAL;

    if (less != (mirrored != negated))
        return inclusive != negated ? MKB_OP_LESS_EQUAL : MKB_OP_LESS;
    return inclusive != negated ? MKB_OP_GREATER_EQUAL : MKB_OP_GREATER;
}

static bool is_same_literal(const struct mkb_bound *a, const struct mkb_bound *b)
{
    const struct mkb_value *x = &a->constant, *y = &b->constant;

    if (x->kind != y->kind)
        return false;
    return mkb_value_is_integer(x)
               ? x->integer == y->integer
               : x->kind == MKB_VALUE_STRING && mkb_slice_equal(x->bytes, y->bytes);
}

static void find_column(const struct mkb_planner *planner, struct mkb_condition *condition)
{
    const struct mkb_bound *test = condition->test;
    enum mkb_operator op = test->expr->op;
    bool mirrored = is_comparison(op) && is_column(planner, test->args[1]);
    bool has_no_opposite = op == MKB_OP_NULL_SAFE_EQUAL || op == MKB_OP_LIKE;

    if (!is_column(planner, test->args[mirrored]) || (has_no_opposite && condition->negated) ||
        !(is_comparison(op) || op == MKB_OP_IS_NULL || (op >= MKB_OP_IN && op <= MKB_OP_LIKE)))
        return;
    condition->values = test->args + !mirrored;
    condition->value_count = test->arg_count - 1;
    for (size_t i = 0; i < condition->value_count; i++) {
        if (reads_row(planner, condition->values[i]))
            return;
    }
    condition->column = test->args[mirrored]->column;
    if (op >= MKB_OP_LESS && op <= MKB_OP_GREATER_EQUAL) {
        condition->op = orient(op, mirrored, condition->negated);
        return;
    }
    condition->excludes = condition->negated != (op == MKB_OP_NOT_EQUAL);
    condition->op = op;
    if (op == MKB_OP_NOT_EQUAL || (op == MKB_OP_IN && test->arg_count == 2) ||
        (op == MKB_OP_BETWEEN && planner->has[MKB_BETWEEN_EQUALS_IS_EQUALITY] &&
         is_same_literal(test->args[1], test->args[2]))) {
        condition->op = MKB_OP_EQUAL;
        condition->value_count = 1;
    }
}

static bool translate(struct mkb_planner *planner, const struct mkb_bound *bound, bool negated,
                      struct mkb_condition *condition);

static bool add_parts(struct mkb_planner *planner, const struct mkb_bound *junction, bool negated,
                      struct mkb_condition *condition)
{
    for (size_t i = 0; i < junction->arg_count; i++) {
        struct mkb_condition part;

        if (!translate(planner, junction->args[i], negated, &part))
            return false;
        for (size_t j = 0; j < (part.kind == condition->kind ? part.parts.count : 1); j++) {
            if (!mkb_list_push_in(planner->arena, &condition->parts,
                                  part.kind == condition->kind ? part.parts.items[j] : part,
                                  planner->err))
                return false;
        }
    }
    return true;
}

static bool translate(struct mkb_planner *planner, const struct mkb_bound *bound, bool negated,
                      struct mkb_condition *condition)
{
    bool is_and = mkb_bound_is(bound, MKB_OP_AND);

    if (mkb_bound_is(bound, MKB_OP_NOT))
        return translate(planner, bound->args[0], !negated, condition);
    *condition = (struct mkb_condition){
        .kind = MKB_CONDITION_TEST, .test = bound, .negated = negated, .column = MKB_NO_COLUMN};
    if (is_and || mkb_bound_is(bound, MKB_OP_OR)) {
        condition->kind = is_and != negated ? MKB_CONDITION_AND : MKB_CONDITION_OR;
        return add_parts(planner, bound, negated, condition);
    }
    if (bound->kind == MKB_BOUND_CALL && bound->expr->kind == MKB_EXPR_OPERATOR)
        find_column(planner, condition);
    return true;
}

static void settle(struct mkb_condition *condition, bool holds)
{
    *condition = (struct mkb_condition){.kind = holds ? MKB_CONDITION_TRUE : MKB_CONDITION_FALSE,
                                        .column = MKB_NO_COLUMN};
}

static bool is_equality(const struct mkb_condition *condition)
{
    return condition->column != MKB_NO_COLUMN && !condition->excludes &&
           (condition->op == MKB_OP_EQUAL || condition->op == MKB_OP_NULL_SAFE_EQUAL);
}

/* A server trusts only the simpler collations to let one of two equal texts stand for both. */
static bool stands_for_column(const struct mkb_type *type, const struct mkb_bound *value)
{
    if (mkb_type_has_collation(type))
        return type->collation->is_bin || !type->collation->pads ||
               type->collation->charset->max_bytes == 1;
    return mkb_type_is_temporal(type) || mkb_bound_number_kind(value) != MKB_VALUE_DECIMAL ||
           type->kind == MKB_TYPE_DECIMAL;
}

static const struct fixed_column *find_fixed(const fixed_columns *fixed, uint32_t column)
{
    for (size_t i = 0; i < fixed->count; i++) {
        if (fixed->items[i].by->column == column)
            return &fixed->items[i];
    }
    return NULL;
}

/* b'1' is a string, so a BIT is not compared with it as an integer. */
static bool compares_bit_with_string(const struct mkb_planner *planner,
                                     const struct mkb_condition *comparison)
{
    return planner->schema->columns[comparison->column].type.kind == MKB_TYPE_BIT &&
           comparison->values[0]->result == MKB_VALUE_STRING;
}

/* A TIME's constant has become a number by now. */
static bool is_of_its_kind(const struct mkb_planner *planner, const struct mkb_condition *equality)
{
    return planner->schema->columns[equality->column].type.kind != MKB_TYPE_TIME &&
           !compares_bit_with_string(planner, equality);
}

static bool fix_columns(struct mkb_planner *planner, const struct mkb_condition *conjunction,
                        fixed_columns *fixed)
{
    for (size_t i = 0; i < conjunction->parts.count; i++) {
        const struct mkb_condition *part = &conjunction->parts.items[i];
        struct mkb_stored stored;

        if (!is_equality(part) || find_fixed(fixed, part->column) || !is_of_its_kind(planner, part))
            continue;
        if (!mkb_planner_store(planner, part->column, part->values[0], &stored))
            return false;

        const struct mkb_type *type = &planner->schema->columns[part->column].type;

        if (stored.fit != MKB_STORED_FITS || (stored.order && !mkb_type_is_temporal(type)))
            continue;

        struct fixed_column column = {
            part, stored.field, part->op == MKB_OP_EQUAL && stands_for_column(type, *part->values)};

        if (!mkb_list_push_in(planner->arena, fixed, column, planner->err))
            return false;
    }
    return true;
}

/* Puts the values of the columns that it reads in the finder's fields, if they are all known. */
static bool lend_values(struct mkb_planner *planner, const struct mkb_condition *condition,
                        const struct mkb_bound *bound, const fixed_columns *fixed)
{
    const struct fixed_column *column;

    for (size_t i = 0; i < bound->arg_count; i++) {
        if (!lend_values(planner, condition, bound->args[i], fixed))
            return false;
    }
    if (!is_column(planner, bound))
        return true;
    column = find_fixed(fixed, bound->column);
    if (!column || column->by == condition)
        return false;
    planner->finder->fields[bound->column] = column->field;
    if (condition->column != MKB_NO_COLUMN && is_comparison(condition->op))
        return !compares_bit_with_string(planner, condition);
    if (mkb_bound_is(condition->test, MKB_OP_LIKE))
        return !column->anywhere && planner->has[MKB_WEAK_EQUALITY_REACHES_LIKE];
    return column->anywhere &&
           (mkb_type_is_number(bound->type) ||
            (condition->column != MKB_NO_COLUMN && condition->op != MKB_OP_IS_NULL));
}

static bool evaluate(struct mkb_planner *planner, struct mkb_condition *condition)
{
    struct mkb_value value;
    bool truth = false;

    planner->values.strict = true;
    if (!mkb_expr_eval(&planner->eval, condition->test, &value) ||
        (value.kind != MKB_VALUE_NULL && !mkb_operand_truth(&planner->values, &value, &truth)))
        return check_memory(planner);
    settle(condition, value.kind != MKB_VALUE_NULL && truth != condition->negated);
    return true;
}

/* For a date that is NOT NULL, IS NULL becomes a comparison with '0000-00-00'. */
static void fold_null_test(const struct mkb_planner *planner, struct mkb_condition *condition,
                           bool in_or)
{
    enum mkb_type_kind kind = planner->schema->columns[condition->column].type.kind;

    if (!condition->excludes && (kind == MKB_TYPE_DATE || kind == MKB_TYPE_DATETIME) &&
        !(in_or && planner->has[MKB_OR_FOLDS_ZERO_DATE_TEST])) {
        ((struct mkb_bound *)condition->test)->takes_zero_date = true;
        planner->finder->values.used_zone |=
            kind == MKB_TYPE_DATETIME && planner->has[MKB_DATETIME_STORE_USES_ZONE];
    } else if (condition->excludes
                   ? planner->has[MKB_FOLDS_BY_COLUMN_TYPE]
                   : planner->has[MKB_FOLDS_NULL_TESTS] || planner->finder->selected) {
        settle(condition, condition->excludes);
    }
}

/* -1 or 1 if the integer or year is its type's least or greatest, else 0. */
static int extremity(const struct mkb_type *type, struct mkb_slice field)
{
    uint64_t greatest = UINT64_MAX >> (64 - 8 * field.size);
    uint64_t rank = mkb_load_le(field.data, field.size) ^
                    (type->is_unsigned || type->kind == MKB_TYPE_YEAR ? 0 : greatest / 2 + 1);

    return (rank == greatest) - (rank == 0);
}

static void settle_unless_null(const struct mkb_planner *planner, struct mkb_condition *condition,
                               bool holds)
{
    if (!holds || !planner->schema->columns[condition->column].nullable) {
        settle(condition, holds);
        return;
    }
    condition->op = MKB_OP_IS_NULL;
    condition->excludes = true;
    condition->value_count = 0;
}

/* Comparisons that the column's type alone decides. */
static bool fold_comparison(struct mkb_planner *planner, struct mkb_condition *condition)
{
    const struct mkb_type *type = &planner->schema->columns[condition->column].type;
    enum mkb_operator op = condition->op;
    int side = op == MKB_OP_LESS || op == MKB_OP_LESS_EQUAL ? -1 : 1;
    bool inclusive = op == MKB_OP_LESS_EQUAL || op == MKB_OP_GREATER_EQUAL;
    bool has_ends = type->kind == MKB_TYPE_INTEGER || type->kind == MKB_TYPE_YEAR;
    struct mkb_stored stored;

    if (!has_ends && type->kind != MKB_TYPE_DECIMAL && type->kind != MKB_TYPE_DATE &&
        !(mkb_type_is_real(type) && type->has_scale))
        return true;
    if (!mkb_planner_store(planner, condition->column, condition->values[0], &stored))
        return false;
    if (stored.fit < MKB_STORED_OUT_OF_RANGE)
        return true;
    if (op == MKB_OP_EQUAL || op == MKB_OP_NULL_SAFE_EQUAL) {
        if (stored.order)
            settle_unless_null(planner, condition, condition->excludes);
    } else if (stored.fit == MKB_STORED_OUT_OF_RANGE) {
        settle_unless_null(planner, condition, stored.order * side > 0);
    } else if (has_ends && !stored.order) {
        int outwards = extremity(type, stored.field) * side;

        if (outwards > 0 && inclusive)
            condition->op = MKB_OP_EQUAL;
        else if (outwards > 0 || (outwards < 0 && inclusive))
            settle_unless_null(planner, condition, inclusive);
    }
    return true;
}

static bool simplify_test(struct mkb_planner *planner, struct mkb_condition *condition,
                          const fixed_columns *fixed, bool in_or)
{
    if (condition->op == MKB_OP_IS_NULL && !planner->schema->columns[condition->column].nullable) {
        fold_null_test(planner, condition, in_or);
        return true;
    }
    if (lend_values(planner, condition, condition->test, fixed))
        return evaluate(planner, condition);
    return !is_comparison(condition->op) || !planner->has[MKB_FOLDS_BY_COLUMN_TYPE] ||
           fold_comparison(planner, condition);
}

static bool is_same_expression(const struct mkb_bound *a, const struct mkb_bound *b)
{
    if (a->kind != b->kind || a->arg_count != b->arg_count)
        return false;
    if (a->kind != MKB_BOUND_CALL)
        return a->kind == MKB_BOUND_CONSTANT ? is_same_literal(a, b)
                                             : a->source == b->source && a->column == b->column;
    for (size_t i = 0; i < a->arg_count; i++) {
        if (!is_same_expression(a->args[i], b->args[i]))
            return false;
    }
    return a->expr->kind == MKB_EXPR_OPERATOR && mkb_bound_is(b, a->expr->op);
}

/* An expression that equals a constant is replaced too, which shows `e = 0 AND e <> 0` false. */
static bool denies_own_equality(const struct mkb_condition *conjunction)
{
    const struct mkb_condition *parts = conjunction->parts.items;
    size_t count = MKB_MIN(conjunction->parts.count, MOST_PARTS_PAIRED);

    for (size_t i = 0; i < count * count; i++) {
        const struct mkb_condition *a = &parts[i / count], *b = &parts[i % count];

        if (a->kind == MKB_CONDITION_TEST && b->kind == MKB_CONDITION_TEST &&
            a->column == MKB_NO_COLUMN && !a->negated && b->negated &&
            mkb_bound_is(a->test, MKB_OP_EQUAL) && !a->test->args[1]->sources &&
            is_same_expression(a->test, b->test))
            return true;
    }
    return false;
}

static void drop_settled_parts(struct mkb_condition *junction)
{
    bool is_and = junction->kind == MKB_CONDITION_AND;
    size_t kept = 0;

    for (size_t i = 0; i < junction->parts.count; i++) {
        const struct mkb_condition *part = &junction->parts.items[i];

        if (part->kind == (is_and ? MKB_CONDITION_FALSE : MKB_CONDITION_TRUE)) {
            settle(junction, !is_and);
            return;
        }
        if (part->kind > MKB_CONDITION_FALSE)
            junction->parts.items[kept++] = *part;
    }
    junction->parts.count = kept;
    if (kept == 1)
        *junction = junction->parts.items[0];
    else if (!kept)
        settle(junction, is_and);
}

static bool simplify(struct mkb_planner *planner, struct mkb_condition *condition,
                     fixed_columns *fixed, bool in_or)
{
    size_t inherited = fixed->count;

    if (condition->kind == MKB_CONDITION_TEST)
        return simplify_test(planner, condition, fixed, in_or);
    if (condition->kind == MKB_CONDITION_AND &&
        (planner->finder->selected || planner->has[MKB_CHANGES_PROPAGATE_EQUALITIES])) {
        if (denies_own_equality(condition)) {
            settle(condition, false);
            return true;
        }
        if (!fix_columns(planner, condition, fixed))
            return false;
    }
    for (size_t i = 0; i < condition->parts.count; i++) {
        if (!simplify(planner, &condition->parts.items[i], fixed,
                      in_or || condition->kind == MKB_CONDITION_OR))
            return false;
    }
    fixed->count = inherited;
    drop_settled_parts(condition);
    return true;
}

bool mkb_planner_translate(struct mkb_planner *planner)
{
    const struct mkb_bound *where = planner->finder->where;
    struct mkb_condition *condition =
        mkb_arena_new(planner->arena, struct mkb_condition, 1, planner->err);

    if (!(planner->condition = condition))
        return false;
    settle(condition, true);
    return !where || translate(planner, where, false, condition);
}

bool mkb_planner_simplify(struct mkb_planner *planner)
{
    fixed_columns fixed = {0};

    return mkb_planner_translate(planner) &&
           (!planner->finder->where || simplify(planner, planner->condition, &fixed, false));
}

const struct mkb_condition *mkb_condition_fixing(const struct mkb_condition *condition,
                                                 uint32_t column)
{
    for (size_t i = 0; condition->kind == MKB_CONDITION_AND && i < condition->parts.count; i++) {
        const struct mkb_condition *test = mkb_condition_fixing(&condition->parts.items[i], column);

        if (test)
            return test;
    }
    return condition->column == column &&
                   (is_equality(condition) ||
                    (condition->op == MKB_OP_IS_NULL && !condition->excludes))
               ? condition
               : NULL;
}
