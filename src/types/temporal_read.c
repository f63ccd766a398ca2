/* Any value as a date or a time: the checks, zones and rounding that follow its spelling. */
#include "types/temporal_read.h"

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "dialect/sql_mode.h"
#include "types/decimal.h"
#include "types/json.h"

static bool is_mariadb(const struct mkb_value_context *context)
{
    return context->dialect->has[MKB_MARIADB_TEMPORAL_RULES];
}

static bool rounds(const struct mkb_value_context *context)
{
    if (context->dialect->has[MKB_FRACTIONS_ROUND])
        return !(context->sql_mode & MKB_MODE_TIME_TRUNCATE_FRACTIONAL);
    return context->sql_mode & MKB_MODE_TIME_ROUND_FRACTIONAL;
}

bool mkb_temporal_warn(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind)
{
    const char *name = kind == MKB_VALUE_DATE   ? "date"
                       : kind == MKB_VALUE_TIME ? "time"
                                                : "datetime";
    struct mkb_value text;

    return !context->strict ||
           (mkb_value_to_string(context, value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &text) &&
            mkb_fail_sql(context->err, ER_TRUNCATED_WRONG_VALUE, "incorrect %s value '%.*s'", name,
                         MKB_SHOW(text.bytes)));
}

static bool refuse_spelling(struct mkb_value_context *context, const struct mkb_value *value)
{
    struct mkb_value text;

    return mkb_value_to_string(context, value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &text) &&
           mkb_refuse(context->err,
                      "what %s makes of the date or time '%.*s' is not known; write it as "
                      "'YYYY-MM-DD hh:mm:ss' or 'hh:mm:ss'",
                      context->dialect->name, MKB_SHOW(text.bytes));
}

static bool read_text(struct mkb_value_context *context, const struct mkb_value *value,
                      enum mkb_value_kind kind, struct mkb_reading *reading)
{
    struct mkb_value text = *value;

    if (value->collation && !value->collation->charset->keeps_ascii &&
        !mkb_value_to_string(context, value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &text))
        return false;
    if (kind == MKB_VALUE_TIME)
        mkb_read_time_text(reading, text.bytes, context->dialect);
    else
        mkb_read_datetime_text(reading, text.bytes, context->dialect);
    return true;
}

static bool read_number(struct mkb_value_context *context, const struct mkb_value *value,
                        enum mkb_value_kind kind, struct mkb_reading *reading)
{
    const struct mkb_decimal *number;
    uint64_t whole;
    uint32_t nanos;

    if (!mkb_value_to_decimal(context, value, &number))
        return false;
    mkb_decimal_magnitude(number, &whole);
    nanos = number->limbs[MKB_DECIMAL_POINT - 1];
    if (value->kind == MKB_VALUE_DOUBLE && whole < INT64_MAX) {
        /* The server takes the fraction that the double has, not the one that it prints. */
        double fraction = (value->real < 0 ? -value->real : value->real) - (double)whole;

        nanos = (uint32_t)MKB_MIN(fraction * 1e9 + (is_mariadb(context) ? 0 : 0.5), 999999999);
    }
    if (kind == MKB_VALUE_TIME)
        mkb_read_time_number(reading, whole, number->negative, context->dialect);
    else
        mkb_read_datetime_number(reading, number->negative ? UINT64_MAX : whole, context->dialect);
    reading->scale = value->kind == MKB_VALUE_DOUBLE
                         ? MKB_MAX_FRACTION_DIGITS
                         : MKB_MIN(number->scale, MKB_MAX_FRACTION_DIGITS);
    if (reading->kind != MKB_VALUE_DATE) {
        reading->value.microsecond = nanos / 1000;
        reading->half_microsecond = nanos % 1000 >= 500;
    } else if (nanos && reading->quality == MKB_READ_EXACT && !is_mariadb(context)) {
        reading->quality = MKB_READ_ADJUSTED;
    }
    return true;
}

static bool read_as_spelled(struct mkb_value_context *context, const struct mkb_value *value,
                            enum mkb_value_kind kind, struct mkb_reading *reading)
{
    struct mkb_value scalar;

    if (value->kind == MKB_VALUE_JSON) {
        if (!mkb_json_to_scalar(context, value, &scalar))
            return false;
        value = &scalar;
    }
    if (value->kind == MKB_VALUE_STRING)
        return read_text(context, value, kind, reading);
    if (!mkb_value_is_temporal(value))
        return read_number(context, value, kind, reading);
    *reading =
        (struct mkb_reading){.value = value->temporal, .kind = value->kind, .scale = value->scale};
    return true;
}

static bool date_is_allowed(const struct mkb_temporal *date, uint64_t modes)
{
    if (date->month && date->day)
        return date->day <= 28 || (modes & MKB_MODE_ALLOW_INVALID_DATES) ||
               date->day <= mkb_days_in_month(date->year, date->month);
    return !(modes & (mkb_date_is_zero(date) ? MKB_MODE_NO_ZERO_DATE : MKB_MODE_NO_ZERO_IN_DATE));
}

static void finish_time(const struct mkb_value_context *context, struct mkb_reading *reading)
{
    uint32_t unit = mkb_fraction_unit(reading->scale);
    int64_t most =
        MKB_TIME_MAX_SECONDS * MKB_MICROS_PER_SECOND + (is_mariadb(context) ? 999999 : 0);
    bool negative = reading->value.negative;
    int64_t size = mkb_time_to_micros(&reading->value) * (negative ? -1 : 1);

    if (rounds(context))
        size += reading->half_microsecond;
    if (size > most)
        reading->quality = MKB_READ_ADJUSTED;
    size = MKB_MIN(size + (rounds(context) ? unit / 2 : 0), most);
    size -= size % unit;
    reading->value = mkb_time_from_micros(negative ? -size : size);
}

/* Moves a date by `micros`, which the calendar allows only for a real date and up to year 9999. */
static void shift(struct mkb_reading *reading, int64_t micros)
{
    struct mkb_temporal *t = &reading->value;

    if (!t->month || !t->day || t->day > mkb_days_in_month(t->year, t->month)) {
        reading->quality = MKB_READ_NOTHING;
        return;
    }
    *t = mkb_temporal_from_epoch(mkb_temporal_to_epoch(t) + micros);
    reading->overflow = t->year > 9999;
    if (reading->overflow)
        reading->quality = MKB_READ_NOTHING;
}

static void round_datetime(const struct mkb_value_context *context, struct mkb_reading *reading)
{
    struct mkb_temporal *t = &reading->value;
    uint32_t unit = mkb_fraction_unit(reading->scale);

    if (rounds(context))
        t->microsecond += reading->half_microsecond + unit / 2;
    t->microsecond -= t->microsecond % unit;
    if (t->microsecond == MKB_MICROS_PER_SECOND) {
        shift(reading, 0);
        reading->has_offset = false; /* the server loses it in the carry */
    }
}

static int32_t zone_offset(const struct mkb_value_context *context)
{
    return context->zone ? context->zone->offset : 0;
}

static void finish_date(struct mkb_value_context *context, enum mkb_value_kind kind,
                        struct mkb_reading *reading)
{
    struct mkb_temporal *t = &reading->value;

    if (reading->kind == MKB_VALUE_TIME) {
        struct mkb_temporal today =
            mkb_temporal_from_epoch(context->now + zone_offset(context) * MKB_MICROS_PER_SECOND);

        today = (struct mkb_temporal){.year = today.year, .month = today.month, .day = today.day};
        *t = mkb_temporal_from_epoch(mkb_temporal_to_epoch(&today) + mkb_time_to_micros(t));
    }
    if (t->microsecond || reading->half_microsecond) {
        if (kind != MKB_VALUE_DATE || !is_mariadb(context))
            round_datetime(context, reading);
    }
    if (reading->has_offset && reading->quality != MKB_READ_NOTHING)
        shift(reading, (zone_offset(context) - reading->offset) * MKB_MICROS_PER_SECOND);
    if (kind == MKB_VALUE_DATE)
        *t = (struct mkb_temporal){.year = t->year, .month = t->month, .day = t->day};
}

bool mkb_temporal_read(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind, uint8_t scale, uint64_t modes,
                       struct mkb_reading *reading)
{
    if (!read_as_spelled(context, value, kind, reading))
        return false;
    if (reading->quality == MKB_READ_UNKNOWN)
        return refuse_spelling(context, value);
    if (scale != MKB_OWN_SCALE)
        reading->scale = scale;
    if (kind == MKB_VALUE_TIME && !is_mariadb(context))
        modes = mkb_value_is_temporal(value) ? MKB_MODE_ALLOW_INVALID_DATES : 0;
    if (reading->kind != MKB_VALUE_TIME && !date_is_allowed(&reading->value, modes))
        reading->quality = MKB_READ_NOTHING;
    if (reading->quality != MKB_READ_NOTHING) {
        bool has_date = reading->kind != MKB_VALUE_TIME;

        context->used_zone |=
            reading->has_offset && (kind != MKB_VALUE_TIME || !reading->value.microsecond);
        if (kind == MKB_VALUE_TIME)
            finish_time(context, reading);
        else
            finish_date(context, kind, reading);
        /* With TIME_ROUND_FRACTIONAL, MariaDB has its own ways when a carry leaves the day. */
        if (is_mariadb(context) && has_date &&
            (reading->quality == MKB_READ_NOTHING || reading->value.hour > 23))
            return refuse_spelling(context, value);
    }
    if (reading->quality == MKB_READ_NOTHING)
        reading->value = (struct mkb_temporal){0};
    return true;
}

bool mkb_temporal_read_operand(struct mkb_value_context *context, const struct mkb_value *value,
                               enum mkb_value_kind kind, uint8_t scale, uint64_t modes,
                               struct mkb_reading *reading)
{
    if (!mkb_temporal_read(context, value, kind, scale, modes, reading))
        return false;
    if (value->kind == MKB_VALUE_STRING && reading->quality != MKB_READ_NOTHING)
        context->used_zone |= context->dialect->has[MKB_DATETIME_STORE_USES_ZONE];
    else if (value->kind != MKB_VALUE_STRING && reading->quality == MKB_READ_ADJUSTED &&
             kind == MKB_VALUE_TIME && !is_mariadb(context))
        reading->quality = MKB_READ_NOTHING;
    return reading->quality == MKB_READ_EXACT || mkb_value_has_date(value) ||
           mkb_temporal_warn(context, value, kind);
}
