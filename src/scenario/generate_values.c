#include "scenario/generate_values.h"

#include "base/buf.h"
#include "base/units.h"
#include "types/decimal.h"

/* The first six are the kinds of request, less one. */
enum {
    SEQUENCE,
    RANGE,
    CHOICE,
    PATTERN,
    TEXT,
    EDGE,
    LENGTH,
    NULLS,
    KEY_COUNT
};
static const char *const value_keys[] = {"sequence", "range",  "choice", "pattern", "text",
                                         "edge",     "length", "nulls",  NULL};

#define MOST_MILLIONTHS (UINT64_C(1000000000) * MKB_SHARE_WHOLE)
#define MOST_WEIGHT (UINT64_C(1000000) * MKB_GENERATE_UNIT_WEIGHT)

bool mkb_generate_read_text(const struct mkb_yaml *node, const char *what,
                            struct mkb_workload_text *text, struct mkb_error *err)
{
    text->origin = node;
    return mkb_yaml_text(node, what, &text->text, err);
}

/* a..b or [a, b]. A lone scalar leaves `high` as it is. */
static bool read_bounds(const struct mkb_yaml *node, const char *what,
                        struct mkb_workload_text *low, struct mkb_workload_text *high,
                        struct mkb_error *err)
{
    if (node->kind == MKB_YAML_LIST && node->count == 2)
        return mkb_generate_read_text(node->items[0], what, low, err) &&
               mkb_generate_read_text(node->items[1], what, high, err);
    if (node->kind != MKB_YAML_SCALAR)
        return mkb_yaml_fail(node, err, "'%s' takes two bounds, as in 1..5 or [1, 5]", what);

    struct mkb_slice text = node->text;
    const uint8_t *dots = memmem(text.data, text.size, "..", 2);
    size_t before = dots ? (size_t)(dots - text.data) : text.size;

    *low = (struct mkb_workload_text){mkb_slice_trim(mkb_slice_of(text.data, before)), node};
    if (dots)
        *high = (struct mkb_workload_text){
            mkb_slice_trim(mkb_slice_of(dots + 2, text.size - before - 2)), node};
    return true;
}

bool mkb_generate_read_counts(const struct mkb_yaml *node, const char *what, uint64_t *least,
                              uint64_t *most, struct mkb_error *err)
{
    struct mkb_workload_text low = {0}, high = {0};

    if (!node)
        return true;
    if (!read_bounds(node, what, &low, &high, err))
        return false;
    if (!mkb_parse_count(low.text, least) ||
        !mkb_parse_count(high.origin ? high.text : low.text, most))
        return mkb_yaml_fail(node, err, "'%s' must be a whole number, or a range such as 1..5",
                             what);
    return *least <= *most ||
           mkb_yaml_fail(node, err, "'%s' ends before it starts; write the lower bound first",
                         what);
}

/* A number that is not negative, times `unit`. */
static bool parse_scaled(struct mkb_slice text, uint64_t unit, uint64_t *scaled)
{
    struct mkb_decimal number, factor;
    bool overflow = false;

    text = mkb_slice_trim(text);
    if (mkb_parse_count(text, scaled))
        return !__builtin_mul_overflow(*scaled, unit, scaled) && *scaled <= MOST_MILLIONTHS;
    mkb_decimal_from_uint(&factor, unit);
    return text.size && mkb_decimal_parse(&number, text, &overflow) == text.size && !overflow &&
           !number.negative && mkb_decimal_multiply(&number, &number, &factor) &&
           mkb_decimal_magnitude(&number, scaled) && *scaled <= MOST_MILLIONTHS;
}

static bool parse_millionths(const struct mkb_yaml *node, uint64_t *millionths)
{
    struct mkb_slice text = node->text;

    if (node->kind != MKB_YAML_SCALAR)
        return false;
    if (text.size && text.data[text.size - 1] == '%')
        return parse_scaled(mkb_slice_of(text.data, text.size - 1), MKB_SHARE_WHOLE / 100,
                            millionths);
    return parse_scaled(text, MKB_SHARE_WHOLE, millionths);
}

bool mkb_generate_read_share(const struct mkb_yaml *node, const char *what, uint64_t *share,
                             struct mkb_error *err)
{
    return !node || (parse_millionths(node, share) && *share <= MKB_SHARE_WHOLE) ||
           mkb_yaml_fail(node, err, "'%s' must be a share, such as 5%% or 0.05", what);
}

bool mkb_generate_read_weight(const struct mkb_yaml *node, uint64_t *weight, struct mkb_error *err)
{
    return !node || (parse_millionths(node, weight) && *weight <= MOST_WEIGHT) ||
           mkb_yaml_fail(node, err, "a weight must be a number from 0 to a million");
}

/* The part after the slash of "10/min" or "3/10s". */
static bool parse_period(struct mkb_slice text, uint64_t *microseconds)
{
    char memory[32];
    struct mkb_buf one = mkb_buf_fixed(memory, sizeof memory);

    text = mkb_slice_trim(text);
    if (!text.size)
        return false;
    mkb_put_text(&one, mkb_is_digit(text.data[0]) ? "" : "1");
    mkb_put_slice(&one, text);
    return !one.failed && mkb_parse_duration(mkb_buf_slice(&one), microseconds) && *microseconds;
}

bool mkb_generate_read_rate(const struct mkb_yaml *node, uint64_t *interval, struct mkb_error *err)
{
    struct mkb_slice text = {0};
    uint64_t count = 0, period = MKB_MICROS_PER_SECOND;

    if (!node || !mkb_yaml_text(node, "rate", &text, err))
        return !node;

    const uint8_t *slash = memchr(text.data, '/', text.size);
    size_t before = slash ? (size_t)(slash - text.data) : text.size;

    if (parse_scaled(mkb_slice_of(text.data, before), MKB_SHARE_WHOLE, &count) &&
        (!slash || parse_period(mkb_slice_of(slash + 1, text.size - before - 1), &period))) {
        __uint128_t ticks = count ? (__uint128_t)period * MKB_TICKS * MKB_SHARE_WHOLE / count : 0;

        *interval = (uint64_t)ticks;
        if (ticks && ticks <= INT64_MAX)
            return true;
    }
    return mkb_yaml_fail(node, err,
                         "'rate' must be a number of transactions a second above 0 and up to a "
                         "billion, such as 500, 500/s or 10/min");
}

/* A list of values, or a mapping from values to weights. */
static bool read_choices(struct mkb_arena *arena, const struct mkb_yaml *node,
                         struct mkb_workload_request *request, struct mkb_error *err)
{
    bool weighted = node->kind == MKB_YAML_MAP;
    size_t count = node->kind == MKB_YAML_SCALAR ? 0 : node->count;
    struct mkb_workload_choice *choices =
        mkb_arena_new(arena, struct mkb_workload_choice, count + 1, err);

    if (!choices)
        return false;
    request->kind = MKB_REQUEST_CHOICE;
    request->choices = choices;
    for (size_t i = 0; i < count; i++) {
        const struct mkb_yaml *value = weighted ? node->keys[i] : node->items[i];
        struct mkb_workload_choice *choice = &choices[request->choice_count];

        *choice = (struct mkb_workload_choice){{.origin = value}, value->binary, 1};
        if ((!mkb_yaml_is_null(value) &&
             !mkb_generate_read_text(value, "a choice", &choice->value, err)) ||
            (weighted && !mkb_generate_read_weight(node->items[i], &choice->weight, err)))
            return false;
        request->choice_count += choice->weight > 0;
    }
    return request->choice_count ||
           mkb_yaml_fail(node, err,
                         "'choice' takes values, as in [a, b], or values with weights, as in "
                         "{a: 3, b: 1}");
}

static bool read_kind(struct mkb_arena *arena, const struct mkb_yaml *node, size_t key,
                      struct mkb_workload_request *request, struct mkb_error *err)
{
    const char *name = value_keys[key];
    bool wanted = true;

    if (request->kind != MKB_REQUEST_DEFAULT)
        return mkb_yaml_fail(node, err, "a column cannot have both '%s' and '%s'",
                             value_keys[request->kind - 1], name);
    request->kind = (enum mkb_request_kind)(key + 1);
    switch (key) {
    case SEQUENCE:
        return mkb_yaml_is_null(node) || mkb_slice_is(node->text, "true") ||
               read_bounds(node, name, &request->low, &request->high, err);
    case RANGE:
        return read_bounds(node, name, &request->low, &request->high, err) &&
               (request->high.origin ||
                mkb_yaml_fail(node, err, "'range' takes two bounds, as in 1..5 or [1, 5]"));
    case CHOICE:
        return read_choices(arena, node, request, err);
    case PATTERN:
        return mkb_generate_read_text(node, name, &request->pattern, err);
    default:
        if (!mkb_yaml_bool(node, name, &wanted, err))
            return false;
        request->kind = wanted ? request->kind : MKB_REQUEST_DEFAULT;
        return true;
    }
}

static bool read_request(struct mkb_arena *arena, const struct mkb_yaml *node,
                         struct mkb_workload_request *request, struct mkb_error *err)
{
    static const char *const words[] = {"sequence", "text", "edge", NULL};
    static const enum mkb_request_kind kinds[] = {MKB_REQUEST_SEQUENCE, MKB_REQUEST_TEXT,
                                                  MKB_REQUEST_EDGE};
    const struct mkb_yaml *field[KEY_COUNT];
    size_t word = 0;

    if (node->kind == MKB_YAML_LIST)
        return read_choices(arena, node, request, err);
    if (node->kind == MKB_YAML_SCALAR) {
        if (!mkb_yaml_choice(node, "a column's values", words, &word, err))
            return false;
        request->kind = kinds[word];
        return true;
    }
    if (!mkb_yaml_fields(node, "a column's values", value_keys, field, err))
        return false;
    for (size_t key = 0; key <= EDGE; key++) {
        if (field[key] && !read_kind(arena, field[key], key, request, err))
            return false;
    }
    request->has_length = field[LENGTH];
    request->has_nulls = field[NULLS];
    return mkb_generate_read_counts(field[LENGTH], "length", &request->least_length,
                                    &request->most_length, err) &&
           mkb_generate_read_share(field[NULLS], "nulls", &request->nulls, err);
}

bool mkb_generate_read_values(struct mkb_arena *arena, const struct mkb_yaml *node,
                              struct mkb_workload *workload, struct mkb_error *err)
{
    if (!mkb_yaml_expect(node, MKB_YAML_MAP, "values", err))
        return false;

    struct mkb_workload_request *requests =
        mkb_arena_new(arena, struct mkb_workload_request, node->count + 1, err);

    workload->requests = requests;
    workload->request_count = node->count;
    for (size_t i = 0; requests && i < node->count; i++) {
        if (!mkb_generate_read_text(node->keys[i], "a column", &requests[i].column, err) ||
            !read_request(arena, node->items[i], &requests[i], err))
            return false;
    }
    return requests;
}
