/* The values of one part of a key that one test of its column can be true of. */
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "engine/planner.h"

enum {
    LONGEST_EXCLUDED_LIST = 1000
};

struct subject {
    struct mkb_planner *planner;
    const struct mkb_condition *test;
    const struct mkb_column *column;
    uint32_t prefix;
};

static const struct mkb_edge last_edge = {.after = true};

static struct mkb_edge beside(struct mkb_edge edge, bool after)
{
    edge.after = after;
    return edge;
}

static struct mkb_edge null_edge(bool after)
{
    return (struct mkb_edge){.key = mkb_slice_of("", 1), .after = after};
}

/* Where the values that are not NULL begin. */
static struct mkb_edge first_edge(const struct subject *subject)
{
    return subject->column->nullable ? null_edge(true) : (struct mkb_edge){0};
}

/* Leaves `edge->key` empty for a text whose order is not known. */
static bool edge_of(const struct subject *subject, struct mkb_slice field, struct mkb_edge *edge)
{
    struct mkb_planner *planner = subject->planner;

    *edge = (struct mkb_edge){.field = field.data};
    planner->key.size = 0;
    if (subject->column->nullable)
        mkb_put_byte(&planner->key, 1);
    if (!mkb_field_sort_key(&planner->key, &subject->column->type, field, subject->prefix,
                            &planner->trial))
        return planner->trial.status != MKB_NO_MEMORY || mkb_fail_memory(planner->err);
    return mkb_buf_check(&planner->key, planner->err) &&
           mkb_arena_copy(planner->arena, mkb_buf_slice(&planner->key), &edge->key, planner->err);
}

static struct mkb_interval point(struct mkb_edge edge)
{
    return (struct mkb_interval){beside(edge, false), beside(edge, true)};
}

static bool misses_prefix(const struct subject *subject, struct mkb_slice field)
{
    const struct mkb_type *type = &subject->column->type;
    struct mkb_slice text = mkb_slice_after(field, type->prefix_size);

    return subject->prefix && mkb_type_is_short_string(type) && !type->collation->is_bin &&
           type->collation->charset->max_bytes > 1 &&
           subject->planner->has[MKB_LONG_TEXT_MISSES_PREFIX_KEY] &&
           mkb_charset_length(type->collation->charset,
                              mkb_charset_trim(type->collation->charset, text)) > subject->prefix;
}

/* Whether a bound takes in the stored value even if that is not quite the operand. */
static bool stays_closed(const struct subject *subject, enum mkb_operator op)
{
    bool is_text = mkb_type_is_string(&subject->column->type);

    return op == MKB_OP_LESS_EQUAL
               ? is_text || !subject->planner->has[MKB_ROUNDED_UPPER_BOUND_IS_OPEN]
               : op == MKB_OP_GREATER_EQUAL && is_text;
}

/* The values for which `column op operand` holds. Clears `*usable` if they are not known. */
static bool compare(const struct subject *subject, enum mkb_operator op,
                    const struct mkb_bound *operand, struct mkb_interval *interval, bool *usable)
{
    struct mkb_planner *planner = subject->planner;
    bool equals = op == MKB_OP_EQUAL || op == MKB_OP_NULL_SAFE_EQUAL;
    bool less = op == MKB_OP_LESS || op == MKB_OP_LESS_EQUAL;
    struct mkb_stored stored;
    struct mkb_edge edge;

    *interval =
        less || equals ? (struct mkb_interval){0} : (struct mkb_interval){last_edge, last_edge};
    if (!mkb_planner_store(planner, subject->test->column, operand, &stored))
        return false;
    *usable &= stored.fit != MKB_STORED_UNFIT && (equals || !subject->column->type.member_count);
    if (stored.fit == MKB_STORED_NULL && op == MKB_OP_NULL_SAFE_EQUAL && subject->column->nullable)
        *interval = point(null_edge(false));
    if (!*usable || stored.fit == MKB_STORED_NULL)
        return true;
    if (stored.fit == MKB_STORED_OUT_OF_RANGE) {
        if (!equals && (stored.order < 0) == less)
            *interval = (struct mkb_interval){first_edge(subject), last_edge};
        return true;
    }
    if (!edge_of(subject, stored.field, &edge))
        return false;
    *usable = edge.key.size && !misses_prefix(subject, stored.field);
    if (subject->prefix || stays_closed(subject, op))
        edge.after = less;
    else if (stored.order)
        edge.after = stored.order < 0;
    else
        edge.after = op == MKB_OP_LESS_EQUAL || op == MKB_OP_GREATER;
    *interval = equals ? point(edge)
                : less ? (struct mkb_interval){first_edge(subject), edge}
                       : (struct mkb_interval){edge, last_edge};
    return true;
}

static bool add(const struct subject *subject, struct mkb_intervals *set,
                struct mkb_interval interval)
{
    return mkb_intervals_add(&subject->planner->maker, set, interval);
}

static int compare_starts(const void *a, const void *b)
{
    return mkb_edge_compare(&((const struct mkb_interval *)a)->low,
                            &((const struct mkb_interval *)b)->low);
}

static bool add_listed(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    const struct mkb_condition *test = subject->test;
    struct mkb_interval *points = mkb_arena_new(subject->planner->arena, struct mkb_interval,
                                                test->value_count, subject->planner->err);

    for (size_t i = 0; points && *usable && i < test->value_count; i++) {
        if (!compare(subject, MKB_OP_EQUAL, test->values[i], &points[i], usable))
            return false;
    }
    if (!points || !*usable)
        return points;
    qsort(points, test->value_count, sizeof *points, compare_starts);
    for (size_t i = 0; i < test->value_count; i++) {
        if (!add(subject, set, points[i]))
            return false;
    }
    return true;
}

/* For <>, NOT IN and NOT BETWEEN: what lies between the gaps that they leave. */
static bool add_outside(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    const struct mkb_condition *test = subject->test;
    size_t width = test->op == MKB_OP_BETWEEN, count = test->value_count - width;
    struct mkb_interval *gaps =
        mkb_arena_new(subject->planner->arena, struct mkb_interval, count, subject->planner->err);
    struct mkb_edge from = first_edge(subject);
    bool used_zone = subject->planner->values.used_zone;

    *usable = count <= LONGEST_EXCLUDED_LIST;
    for (size_t i = 0; gaps && *usable && i < count; i++) {
        struct mkb_interval below, above;

        if (!compare(subject, MKB_OP_LESS, test->values[i], &below, usable) ||
            !compare(subject, MKB_OP_GREATER, test->values[i + width], &above, usable))
            return false;
        gaps[i] = (struct mkb_interval){below.high, above.low};
    }
    /* The values of a list are stored as they were packed for comparing. */
    if (test->op == MKB_OP_IN && subject->column->type.kind == MKB_TYPE_DATETIME)
        subject->planner->values.used_zone = used_zone;
    if (!gaps || !*usable)
        return gaps;
    qsort(gaps, count, sizeof *gaps, compare_starts);
    for (size_t i = 0; i < count; i++) {
        if (!add(subject, set, (struct mkb_interval){from, gaps[i].low}))
            return false;
        if (mkb_edge_compare(&from, &gaps[i].high) < 0)
            from = gaps[i].high;
    }
    return add(subject, set, (struct mkb_interval){from, last_edge});
}

static bool text_edge(const struct subject *subject, struct mkb_slice text, struct mkb_edge *edge)
{
    struct mkb_bound operand = {
        .kind = MKB_BOUND_CONSTANT,
        .coercibility = MKB_COLLATION_OF_LITERAL,
        .constant = mkb_string_value(text, subject->test->values[0]->constant.collation)};
    struct mkb_stored stored;

    *edge = (struct mkb_edge){0};
    return mkb_planner_store(subject->planner, subject->test->column, &operand, &stored) &&
           (stored.fit != MKB_STORED_FITS || edge_of(subject, stored.field, edge));
}

/* The sort keys of all texts with one start begin with what those of two of them share. */
static bool add_like(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    struct mkb_planner *planner = subject->planner;
    const struct mkb_bound *pattern = subject->test->values[0];
    struct mkb_slice text = pattern->constant.bytes;
    struct mkb_edge low, high;
    size_t fixed = 0, shared = 0;
    char *longer;

    *usable = pattern->constant.kind == MKB_VALUE_STRING && subject->test->value_count == 1 &&
              pattern->coercibility > MKB_COLLATION_OF_COLUMN &&
              pattern->constant.collation->charset->min_bytes == 1 &&
              mkb_type_is_string(&subject->column->type);
    while (*usable && fixed < text.size && !strchr("%_\\", text.data[fixed]))
        fixed++;
    /* A server looks for a leading wildcard in the first byte, and so misses a wider one. */
    if (*usable && !fixed && text.size)
        return !(*usable = subject->column->type.collation->charset->min_bytes > 1) ||
               add(subject, set,
                   (struct mkb_interval){first_edge(subject),
                                         {MKB_LITERAL("\xff"), .after = true}});
    if (!*usable)
        return true;
    if (!text_edge(subject, mkb_slice_of(text.data, fixed), &low))
        return false;
    if (fixed == text.size)
        return !(*usable = low.key.size) || add(subject, set, point(low));
    if (!(longer = mkb_arena_text(planner->arena, mkb_slice_of(text.data, fixed), planner->err)))
        return false;
    longer[fixed] = 'z';
    if (!text_edge(subject, mkb_slice_of(longer, fixed + 1), &high))
        return false;
    while (shared < MKB_MIN(low.key.size, high.key.size) &&
           low.key.data[shared] == high.key.data[shared])
        shared++;
    if (!(*usable = shared) || shared == high.key.size)
        return add(subject, set, point(low));
    ((uint8_t *)high.key.data)[shared] = UINT8_MAX; /* so that it is not taken for one value */
    return add(subject, set,
               (struct mkb_interval){{.key = {low.key.data, shared}},
                                     {.key = {high.key.data, shared + 1}, .after = true}});
}

static bool add_null_test(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    static const uint8_t zero_date[8], zero_datetime[8] = {0x80};
    const struct mkb_type *type = &subject->column->type;
    struct mkb_edge zero;

    if (subject->test->excludes)
        return !(*usable = subject->column->nullable) ||
               add(subject, set, (struct mkb_interval){first_edge(subject), last_edge});
    if (!subject->test->test->takes_zero_date)
        return !subject->column->nullable || add(subject, set, point(null_edge(false)));
    return edge_of(subject,
                   mkb_slice_of(type->kind == MKB_TYPE_DATE ? zero_date : zero_datetime,
                                type->fixed_size),
                   &zero) &&
           add(subject, set, point(zero));
}

/* A server can do without the upper end, but gives up if the lower one yields no range. */
static bool add_between(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    const struct mkb_bound *const *ends = subject->test->values;
    struct mkb_interval from, to;
    bool has_end = true;

    return compare(subject, MKB_OP_GREATER_EQUAL, ends[0], &from, usable) &&
           compare(subject, MKB_OP_LESS_EQUAL, ends[1], &to, &has_end) &&
           add(subject, set, (struct mkb_interval){from.low, has_end ? to.high : last_edge});
}

static bool add_allowed(const struct subject *subject, struct mkb_intervals *set, bool *usable)
{
    const struct mkb_condition *test = subject->test;
    struct mkb_interval interval;

    if (test->excludes && test->op != MKB_OP_IS_NULL)
        return add_outside(subject, set, usable);
    switch (test->op) {
    case MKB_OP_IS_NULL:
        return add_null_test(subject, set, usable);
    case MKB_OP_LIKE:
        return add_like(subject, set, usable);
    case MKB_OP_IN:
        return add_listed(subject, set, usable);
    case MKB_OP_BETWEEN:
        return add_between(subject, set, usable);
    default:
        return compare(subject, test->op, test->values[0], &interval, usable) &&
               add(subject, set, interval);
    }
}

bool mkb_planner_values_allowed(struct mkb_planner *planner, const struct mkb_condition *test,
                                const struct mkb_planned_key *key, uint32_t part,
                                const struct mkb_intervals **result)
{
    struct subject subject = {planner, test, &planner->schema->columns[test->column],
                              key->parts[part].prefix};
    struct mkb_intervals *set = mkb_intervals_new(&planner->maker, part);
    bool usable = true;

    if (!set || !add_allowed(&subject, set, &usable))
        return false;
    *result = usable && !mkb_intervals_are_whole(set) ? set : NULL;
    return true;
}
