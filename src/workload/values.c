/* The values that each type gets when nothing is asked for. */
#include "dialect/charset.h"
#include "types/decimal.h"
#include "types/numeral.h"
#include "types/temporal.h"
#include "workload/field.h"

enum {
    MODEST_DIGITS = 3,
    MOST_DIGITS = 18, /* that a number holds */
    SHORTEST_TEXT = 64,
    LONGEST_TEXT = 256,
    NULL_SHARE = 20, /* one in this many */
};

void mkb_noise_init(struct mkb_noise *noise)
{
    uint64_t fraction = 0;

    for (size_t i = 0; i < sizeof noise->letters; i++) {
        fraction = i % 8 ? fraction * 26 : mkb_draw_at(0, i);
        noise->letters[i] = (uint8_t)mkb_below(fraction, 26);
    }
}

static uint64_t all_nines(unsigned digits)
{
    return mkb_powers_of_ten[digits] - 1;
}

static void set_numbers(struct mkb_values *values, enum mkb_values_kind kind, uint64_t least,
                        uint64_t most)
{
    values->kind = kind;
    values->first = values->least = least;
    values->last = values->most = most;
}

static void default_integer(struct mkb_values *values, bool modest)
{
    const struct mkb_type *type = values->type;
    uint64_t most = mkb_low_bits(8U * type->width - !type->is_unsigned);
    bool is_boolean = type->width == 1 && type->has_length && type->length == 1;

    set_numbers(values, MKB_VALUES_INTEGER, type->is_unsigned ? 0 : ~most, most);
    values->first = is_boolean ? 0 : 1;
    if (is_boolean)
        values->last = 1;
    else if (modest)
        values->last = MKB_MIN(most / 2, all_nines(MODEST_DIGITS));
}

/* DECIMAL, FLOAT and DOUBLE. */
static void default_fraction(struct mkb_values *values, bool modest)
{
    const struct mkb_type *type = values->type;
    bool is_decimal = type->kind == MKB_TYPE_DECIMAL, declared = is_decimal || type->has_scale;
    /* Floating-point numbers get no more digits than they keep apart. */
    unsigned digits = is_decimal ? MOST_DIGITS : type->kind == MKB_TYPE_FLOAT ? 6 : 15;
    unsigned scale = MKB_MIN(declared ? type->scale : digits / 3, digits / 2);
    unsigned whole = MKB_MIN(declared ? type->length - type->scale : digits, digits - scale);
    uint64_t most = all_nines(whole + scale);

    set_numbers(values, is_decimal ? MKB_VALUES_DECIMAL : MKB_VALUES_REAL,
                type->is_unsigned ? 0 : -most, most);
    values->scale = (uint8_t)scale;
    values->first = 0;
    values->last = all_nines(MKB_MIN(whole, modest ? MODEST_DIGITS : 9) + scale);
}

static uint64_t start_of(uint16_t year)
{
    return (uint64_t)mkb_temporal_to_epoch(
        &(struct mkb_temporal){.year = year, .month = 1, .day = 1});
}

static void default_temporal(struct mkb_values *values)
{
    const struct mkb_type *type = values->type;
    uint64_t step =
        type->kind == MKB_TYPE_DATE ? (uint64_t)MKB_MICROS_PER_DAY : mkb_fraction_unit(type->scale);
    uint64_t longest = MKB_TIME_MAX_SECONDS * MKB_MICROS_PER_SECOND;

    values->step = step;
    if (type->kind == MKB_TYPE_TIME) {
        set_numbers(values, MKB_VALUES_TIME, -longest, longest);
        values->first = 0;
        values->last = MKB_MICROS_PER_DAY - step;
        return;
    }
    if (type->kind == MKB_TYPE_TIMESTAMP)
        set_numbers(values, MKB_VALUES_TIMESTAMP, MKB_MICROS_PER_SECOND,
                    INT32_MAX * MKB_MICROS_PER_SECOND);
    else
        set_numbers(values, MKB_VALUES_DATETIME, start_of(1000),
                    start_of(9999) + 365 * MKB_MICROS_PER_DAY - step);
    values->first = start_of(2000);
    values->last = start_of(2030) - step;
}

static void default_string(struct mkb_values *values)
{
    const struct mkb_type *type = values->type;
    bool is_blob = type->kind == MKB_TYPE_BLOB;

    values->char_size = type->collation->charset->min_bytes;
    set_numbers(values,
                mkb_collation_is_binary(type->collation) ? MKB_VALUES_BYTES : MKB_VALUES_LETTERS, 0,
                is_blob ? type->max_bytes / values->char_size : type->length);
    values->last = is_blob ? MKB_MIN(values->most, LONGEST_TEXT) : values->most;
    values->first = is_blob ? MKB_MIN(values->last, SHORTEST_TEXT) : (values->last + 1) / 2;
    /* A shorter BINARY would read back with zeros after it. */
    if (type->kind == MKB_TYPE_CHAR && values->kind == MKB_VALUES_BYTES)
        values->first = values->last;
}

static bool default_of_kind(struct mkb_values_maker *maker, bool modest)
{
    struct mkb_values *values = maker->values;
    const struct mkb_type *type = values->type;

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        default_integer(values, modest);
        return true;
    case MKB_TYPE_DECIMAL:
    case MKB_TYPE_FLOAT:
    case MKB_TYPE_DOUBLE:
        default_fraction(values, modest);
        return true;
    case MKB_TYPE_BIT:
        set_numbers(values, MKB_VALUES_BIT, 0, mkb_low_bits(type->length));
        return true;
    case MKB_TYPE_YEAR:
        set_numbers(values, MKB_VALUES_INTEGER, 1901 - 1900, 2155 - 1900);
        values->first = 1970 - 1900;
        values->last = 2029 - 1900;
        return true;
    case MKB_TYPE_ENUM:
        set_numbers(values, MKB_VALUES_INTEGER, 1, type->member_count);
        return true;
    case MKB_TYPE_SET:
        set_numbers(values, MKB_VALUES_INTEGER, 0, mkb_low_bits(type->member_count));
        return true;
    case MKB_TYPE_DATE:
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
    case MKB_TYPE_TIMESTAMP:
        default_temporal(values);
        return true;
    case MKB_TYPE_JSON:
        return mkb_template_add_json(maker);
    case MKB_TYPE_GEOMETRY:
        return mkb_template_add_geometry(maker);
    case MKB_TYPE_VECTOR:
        return mkb_template_add_vector(maker);
    case MKB_TYPE_UUID:
    case MKB_TYPE_INET6:
    case MKB_TYPE_INET4:
        return mkb_template_add_address(maker);
    default:
        default_string(values);
        return !maker->holds_json || mkb_template_add_json(maker);
    }
}

bool mkb_values_default(struct mkb_values_maker *maker, bool modest)
{
    const struct mkb_column *column = maker->column;

    *maker->values = (struct mkb_values){
        .nulls = column->nullable ? MKB_NULL_DRAWS / NULL_SHARE : 0,
        .prefix_size = column->type.prefix_size,
        .step = 1,
        .period = 1,
        .type = &column->type,
        .noise = maker->noise,
    };
    memset(&maker->templates, 0, sizeof maker->templates);
    return default_of_kind(maker, modest);
}

/* Saturates, which loses one value of a whole BIGINT. */
static uint64_t count_between(uint64_t first, uint64_t last, uint64_t step)
{
    uint64_t steps = (last - first) / step;

    return steps + (steps != UINT64_MAX);
}

static uint64_t times_radix(uint64_t capacity, uint64_t radix, uint64_t places)
{
    for (; places && capacity != UINT64_MAX; places--)
        capacity = capacity > UINT64_MAX / radix ? UINT64_MAX : capacity * radix;
    return capacity;
}

static void settle_templates(struct mkb_values *values)
{
    const struct mkb_template *first = values->templates;

    values->fixed_size = values->template_count == 1 ? (uint32_t)first->field.size : 0;
    values->capacity = values->template_count;
    for (uint32_t i = 0; values->template_count == 1 && i < first->blank_count; i++)
        values->capacity =
            times_radix(values->capacity, first->blanks[i].radix, first->blanks[i].size);
}

void mkb_values_settle(struct mkb_values *values)
{
    if (values->kind == MKB_VALUES_TEMPLATES) {
        settle_templates(values);
        return;
    }
    values->choices = count_between(values->first, values->last, values->step);
    if (mkb_values_are_numbers(values)) {
        values->fixed_size = values->type->fixed_size;
        values->capacity = count_between(values->first, values->most, values->step);
    } else {
        values->capacity = times_radix(1, values->lead_radix, values->lead);
    }
}

const struct mkb_values *mkb_values_constant(struct mkb_arena *arena, struct mkb_slice field,
                                             struct mkb_error *err)
{
    struct mkb_values *values = mkb_arena_new(arena, struct mkb_values, 1, err);
    struct mkb_template *template =
        values ? mkb_arena_new(arena, struct mkb_template, 1, err) : NULL;

    if (!template)
        return NULL;
    template->field = field;
    values->kind = MKB_VALUES_TEMPLATES;
    values->templates = template;
    values->template_count = 1;
    mkb_values_settle(values);
    return values;
}

bool mkb_values_less(const struct mkb_values *values, uint64_t a, uint64_t b)
{
    const struct mkb_type *type = values->type;
    bool is_unsigned =
        type->kind == MKB_TYPE_INTEGER ? type->is_unsigned : values->kind <= MKB_VALUES_BIT;

    return is_unsigned ? a < b : (int64_t)a < (int64_t)b;
}

static bool scaled_number(struct mkb_values_maker *maker, const struct mkb_value *value,
                          uint64_t *number)
{
    const struct mkb_decimal *given = NULL;
    struct mkb_decimal scaled;

    if (!mkb_value_to_decimal(&maker->context, value, &given))
        return false;
    mkb_decimal_from_uint(&scaled, all_nines(maker->values->scale) + 1);
    if (!mkb_decimal_multiply(&scaled, &scaled, given) ||
        !mkb_decimal_round(&scaled, 0, MKB_ROUND_HALF_UP) ||
        !mkb_decimal_magnitude(&scaled, number) || *number > all_nines(MOST_DIGITS))
        return mkb_fail(maker->context.err, MKB_INVALID,
                        "a bound can have %d digits before the point; use 'choice' for more",
                        MOST_DIGITS - maker->values->scale);
    if (scaled.negative)
        *number = -*number;
    return true;
}

bool mkb_values_number(struct mkb_values_maker *maker, uint64_t *number)
{
    const struct mkb_values *values = maker->values;
    const struct mkb_type *type = values->type;
    struct mkb_slice field = mkb_buf_slice(&maker->field);
    struct mkb_value value;

    if (!mkb_value_unpack(&maker->context, type, field, &value))
        return false;
    switch (values->kind) {
    case MKB_VALUES_INTEGER:
        *number =
            type->kind == MKB_TYPE_INTEGER ? value.natural : mkb_load_le(field.data, field.size);
        return true;
    case MKB_VALUES_BIT:
        *number = mkb_load_be(field.data, field.size);
        return true;
    case MKB_VALUES_TIME:
        *number = (uint64_t)mkb_time_to_micros(&value.temporal);
        return true;
    case MKB_VALUES_DATETIME:
    case MKB_VALUES_TIMESTAMP:
        if (!value.temporal.month || !value.temporal.day)
            return mkb_fail(maker->context.err, MKB_INVALID, "a zero date cannot be a bound");
        *number = (uint64_t)(values->kind == MKB_VALUES_TIMESTAMP
                                 ? mkb_timestamp_load(field.data, type)
                                 : mkb_temporal_to_epoch(&value.temporal));
        return true;
    default:
        return scaled_number(maker, &value, number);
    }
}
