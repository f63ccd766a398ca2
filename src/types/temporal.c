/* Dates and times in expressions: casts, comparisons, numbers and the session's clock. */
#include "types/temporal.h"

#include "base/sql_error.h"
#include "dialect/sql_mode.h"
#include "types/decimal.h"
#include "types/temporal_read.h"

static int64_t zone_micros(struct mkb_value_context *context)
{
    context->used_zone = true;
    return context->zone ? context->zone->offset * MKB_MICROS_PER_SECOND : 0;
}

int64_t mkb_temporal_clock(struct mkb_value_context *context, uint8_t scale)
{
    context->used_microseconds |= scale > 0;
    return context->now - context->now % mkb_fraction_unit(scale);
}

struct mkb_value mkb_temporal_at(struct mkb_value_context *context, int64_t micros, uint8_t scale)
{
    struct mkb_value value = {.kind = MKB_VALUE_DATETIME, .scale = scale};

    value.temporal = mkb_temporal_from_epoch(micros + zone_micros(context));
    value.temporal.microsecond -= value.temporal.microsecond % mkb_fraction_unit(scale);
    return value;
}

int64_t mkb_temporal_instant(struct mkb_value_context *context, const struct mkb_temporal *datetime)
{
    return mkb_temporal_to_epoch(datetime) - zone_micros(context);
}

bool mkb_temporal_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                            struct mkb_value *number)
{
    const struct mkb_temporal t = value->temporal;
    int64_t whole = t.year * 10000 + t.month * 100 + t.day;
    uint8_t scale = value->scale;
    struct mkb_decimal *decimal;

    if (value->kind != MKB_VALUE_DATE)
        whole = whole * 1000000 + t.hour * 10000 + t.minute * 100 + t.second;
    if (!scale) {
        *number = (struct mkb_value){.kind = MKB_VALUE_INT, .integer = t.negative ? -whole : whole};
        return true;
    }
    decimal = mkb_arena_new(context->arena, struct mkb_decimal, 1, context->err);
    if (!decimal)
        return false;
    mkb_decimal_from_int(decimal, whole);
    decimal->limbs[MKB_DECIMAL_POINT - 1] = t.microsecond * 1000;
    decimal->scale = MKB_MAX_FRACTION_DIGITS;
    decimal->shown_scale = scale;
    decimal->negative = t.negative;
    *number = (struct mkb_value){.kind = MKB_VALUE_DECIMAL, .decimal = decimal};
    return true;
}

static struct mkb_value value_of(const struct mkb_reading *reading, enum mkb_value_kind kind)
{
    if (reading->quality == MKB_READ_NOTHING)
        return (struct mkb_value){0};
    return (struct mkb_value){.kind = kind,
                              .scale = kind == MKB_VALUE_DATE ? 0 : reading->scale,
                              .temporal = reading->value};
}

/* Which zeros make NULL of a value that is a date already. None of them draws a warning. */
static uint64_t modes_for_date(const struct mkb_value_context *context,
                               const struct mkb_value *date, enum mkb_date_rule rule)
{
    const bool *has = context->dialect->has;
    uint64_t zeros = MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE;

    if (rule != MKB_DATE_BY_MODE)
        return rule == MKB_DATE_MUST_BE_REAL ? zeros : 0;
    if (has[MKB_MARIADB_TEMPORAL_RULES] ||
        (has[MKB_CAST_OF_ZERO_TIMESTAMP_IS_NULL] && date->origin &&
         date->origin->kind == MKB_TYPE_TIMESTAMP))
        return context->sql_mode & zeros;
    return 0;
}

bool mkb_temporal_operand(struct mkb_value_context *context, const struct mkb_value *value,
                          enum mkb_value_kind kind, uint8_t scale, enum mkb_date_rule rule,
                          struct mkb_value *result)
{
    uint64_t modes = context->sql_mode;
    struct mkb_reading reading;

    if (mkb_value_is_temporal(value))
        modes = MKB_MODE_ALLOW_INVALID_DATES | modes_for_date(context, value, rule);
    else if (rule == MKB_DATE_MUST_BE_REAL)
        modes |= MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE;
    else if (rule == MKB_DATE_MAY_HAVE_ZEROS || context->dialect->has[MKB_CASTS_ALLOW_ZERO_IN_DATE])
        modes &= ~MKB_MODE_NO_ZERO_IN_DATE;
    /* Unlike a DATE column, a cast does not round 23:59:59.9 into the next day. */
    if (kind == MKB_VALUE_DATE)
        scale = MKB_MAX_FRACTION_DIGITS;
    if (!mkb_temporal_read_operand(context, value, kind, scale, modes, &reading))
        return false;
    if (kind == MKB_VALUE_TIME && value->kind == MKB_VALUE_STRING &&
        reading.quality == MKB_READ_NOTHING)
        return mkb_refuse(context->err,
                          "'%.*s' is not a time, and servers differ in what they make of it",
                          MKB_SHOW(value->bytes));
    *result = value_of(&reading, kind);
    return true;
}

bool mkb_temporal_cast(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind, uint8_t scale, struct mkb_value *result)
{
    return mkb_temporal_operand(context, value, kind, scale, MKB_DATE_BY_MODE, result);
}

bool mkb_temporal_literal(struct mkb_value_context *context, struct mkb_slice text,
                          enum mkb_value_kind kind, struct mkb_value *result)
{
    struct mkb_value string = {.kind = MKB_VALUE_STRING, .bytes = text};
    struct mkb_reading reading;

    if (!mkb_temporal_read(context, &string, kind, MKB_OWN_SCALE, context->sql_mode, &reading))
        return false;
    if (reading.quality != MKB_READ_EXACT || reading.kind != kind)
        return mkb_fail_sql(context->err, ER_WRONG_VALUE, "incorrect date or time literal '%.*s'",
                            MKB_SHOW(text));
    context->used_zone |=
        kind == MKB_VALUE_DATETIME && context->dialect->has[MKB_DATETIME_STORE_USES_ZONE];
    *result = value_of(&reading, kind);
    return true;
}

static bool compare_as_numbers(struct mkb_value_context *context, const struct mkb_value *a,
                               const struct mkb_value *b, int *order)
{
    double left, right;

    if (!mkb_value_to_double(context, a, &left) || !mkb_value_to_double(context, b, &right))
        return false;
    *order = MKB_COMPARE(left, right);
    return true;
}

bool mkb_temporal_compare(struct mkb_value_context *context, const struct mkb_value *a,
                          const struct mkb_value *b, int *order)
{
    enum mkb_value_kind kind =
        mkb_value_has_date(a) || mkb_value_has_date(b) ? MKB_VALUE_DATETIME : MKB_VALUE_TIME;
    const struct mkb_value *sides[2] = {a, b};
    int64_t ordinals[2];

    for (size_t i = 0; i < 2; i++) {
        const struct mkb_value *side = sides[i];
        uint64_t modes = MKB_MODE_ALLOW_INVALID_DATES;
        struct mkb_reading reading;

        if (side->kind == MKB_VALUE_STRING &&
            context->dialect->has[MKB_COMPARED_DATES_OBEY_SQL_MODE])
            modes = context->sql_mode;
        if (!mkb_temporal_read(context, side, kind, MKB_MAX_FRACTION_DIGITS, modes, &reading))
            return false;
        if (reading.quality != MKB_READ_EXACT) {
            if (!mkb_temporal_warn(context, side, kind))
                return false;
            if (side->kind != MKB_VALUE_STRING)
                return compare_as_numbers(context, a, b, order);
            if (reading.quality == MKB_READ_NOTHING && kind != MKB_VALUE_TIME &&
                context->dialect->has[MKB_BAD_DATE_COMPARISON_FAILS])
                return mkb_fail_sql(context->err, ER_WRONG_VALUE, "incorrect datetime value '%.*s'",
                                    MKB_SHOW(side->bytes));
        }
        ordinals[i] = mkb_temporal_to_ordinal(&reading.value);
    }
    *order = (ordinals[0] > ordinals[1]) - (ordinals[0] < ordinals[1]);
    return true;
}
