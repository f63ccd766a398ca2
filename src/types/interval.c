/* Adding INTERVALs to dates and times. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "dialect/sql_mode.h"
#include "types/decimal.h"
#include "types/family.h"
#include "types/temporal_read.h"

enum part {
    YEARS,
    MONTHS,
    DAYS,
    HOURS,
    MINUTES,
    SECONDS,
    MICROS,
};

struct mkb_interval_unit {
    const char *name;
    enum part first, last;
    uint8_t times;
};

/* Wide enough for any count of any unit. */
__extension__ typedef __int128 wide;

/* Months, or else microseconds: no unit has both. */
struct span {
    wide size;
    uint8_t scale;
};

static const struct mkb_interval_unit units[] = {
    {"YEAR", YEARS, YEARS, 1},
    {"QUARTER", MONTHS, MONTHS, 3},
    {"MONTH", MONTHS, MONTHS, 1},
    {"WEEK", DAYS, DAYS, 7},
    {"DAY", DAYS, DAYS, 1},
    {"HOUR", HOURS, HOURS, 1},
    {"MINUTE", MINUTES, MINUTES, 1},
    {"SECOND", SECONDS, SECONDS, 1},
    {"MICROSECOND", MICROS, MICROS, 1},
    {"YEAR_MONTH", YEARS, MONTHS, 1},
    {"DAY_HOUR", DAYS, HOURS, 1},
    {"DAY_MINUTE", DAYS, MINUTES, 1},
    {"DAY_SECOND", DAYS, SECONDS, 1},
    {"DAY_MICROSECOND", DAYS, MICROS, 1},
    {"HOUR_MINUTE", HOURS, MINUTES, 1},
    {"HOUR_SECOND", HOURS, SECONDS, 1},
    {"HOUR_MICROSECOND", HOURS, MICROS, 1},
    {"MINUTE_SECOND", MINUTES, SECONDS, 1},
    {"MINUTE_MICROSECOND", MINUTES, MICROS, 1},
    {"SECOND_MICROSECOND", SECONDS, MICROS, 1},
};

static const int64_t part_sizes[] = {12,
                                     1,
                                     MKB_MICROS_PER_DAY,
                                     3600 * MKB_MICROS_PER_SECOND,
                                     60 * MKB_MICROS_PER_SECOND,
                                     MKB_MICROS_PER_SECOND,
                                     1};

const struct mkb_interval_unit *mkb_interval_unit_find(struct mkb_slice name)
{
    for (size_t i = 0; i < MKB_COUNT(units); i++) {
        if (mkb_slice_is(name, units[i].name))
            return &units[i];
    }
    return NULL;
}

bool mkb_interval_unit_has_time(const struct mkb_interval_unit *unit)
{
    return unit->last > DAYS;
}

uint8_t mkb_interval_unit_scale(const struct mkb_interval_unit *unit, uint8_t count_scale)
{
    return unit->last == MICROS     ? MKB_MAX_FRACTION_DIGITS
           : unit->first == SECONDS ? count_scale
                                    : 0;
}

/* '1 2:30': numbers between any other characters. Those that are left out are the first ones. */
static bool parse_parts(struct mkb_slice text, const struct mkb_interval_unit *unit,
                        struct span *span)
{
    wide numbers[MICROS + 1];
    size_t count = 0, digits = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (!mkb_is_digit(text.data[i]))
            continue;
        if (i == 0 || !mkb_is_digit(text.data[i - 1])) {
            if (count > (size_t)(unit->last - unit->first))
                return false;
            numbers[count++] = 0;
            digits = 0;
        }
        numbers[count - 1] = MKB_MIN(numbers[count - 1] * 10 + (text.data[i] - '0'), INT64_MAX);
        digits++;
    }
    if (!count)
        return true;
    if (unit->last == MICROS && digits < MKB_MAX_FRACTION_DIGITS)
        numbers[count - 1] *= mkb_fraction_unit((unsigned)digits);
    for (size_t i = 0; i < count; i++)
        span->size += numbers[count - 1 - i] * part_sizes[unit->last - i];
    if (text.data[0] == '-')
        span->size = -span->size;
    return true;
}

static bool read_span(struct mkb_value_context *context, const struct mkb_value *amount,
                      const struct mkb_interval_unit *unit, struct span *span)
{
    struct mkb_value plain;

    *span = (struct span){.scale = mkb_interval_unit_scale(unit, 0)};
    if (unit->first != unit->last) {
        if (!mkb_value_to_string(context, amount, mkb_collation_by_id(MKB_UTF8MB4_BIN), &plain))
            return false;
        if (!parse_parts(mkb_slice_trim(plain.bytes), unit, span))
            return mkb_refuse(context->err, "'%.*s' has too many numbers for an interval of %s",
                              MKB_SHOW(plain.bytes), unit->name);
    } else if (unit->last == SECONDS) {
        const struct mkb_decimal *seconds;
        uint64_t whole;

        if (!mkb_value_to_decimal(context, amount, &seconds))
            return false;
        mkb_decimal_magnitude(seconds, &whole);
        span->size =
            (wide)whole * MKB_MICROS_PER_SECOND + seconds->limbs[MKB_DECIMAL_POINT - 1] / 1000;
        span->size *= seconds->negative ? -1 : 1;
        span->scale = amount->kind == MKB_VALUE_STRING || amount->kind == MKB_VALUE_DOUBLE
                          ? MKB_MAX_FRACTION_DIGITS
                          : MKB_MIN(seconds->scale, MKB_MAX_FRACTION_DIGITS);
    } else {
        if (!mkb_value_to_integer(context, amount, &plain))
            return false;
        span->size = plain.kind == MKB_VALUE_UINT ? (wide)plain.natural : (wide)plain.integer;
        span->size *= part_sizes[unit->last] * unit->times;
    }
    return true;
}

/* These three are false if the result is out of range. */
static bool add_months(struct mkb_temporal *t, wide months)
{
    months += t->year * 12 + t->month - 1;
    if (months < 0 || months >= 10000 * 12)
        return false;
    t->year = (uint16_t)(months / 12);
    t->month = (uint8_t)(months % 12 + 1);
    t->day = (uint8_t)MKB_MIN(t->day, mkb_days_in_month(t->year, t->month));
    return true;
}

static bool add_to_datetime(struct mkb_temporal *t, wide micros)
{
    static const struct mkb_temporal first = {.year = 1, .month = 1, .day = 1};
    static const struct mkb_temporal end = {.year = 10000, .month = 1, .day = 1};

    micros += mkb_temporal_to_epoch(t);
    if (micros < mkb_temporal_to_epoch(&first) || micros >= mkb_temporal_to_epoch(&end))
        return false;
    *t = mkb_temporal_from_epoch((int64_t)micros);
    return true;
}

static bool add_to_time(struct mkb_temporal *t, wide micros)
{
    micros += mkb_time_to_micros(t);
    if ((micros < 0 ? -micros : micros) / MKB_MICROS_PER_SECOND > MKB_TIME_MAX_SECONDS)
        return false;
    *t = mkb_time_from_micros((int64_t)micros);
    return true;
}

bool mkb_temporal_add(struct mkb_value_context *context, const struct mkb_value *value,
                      const struct mkb_value *amount, const struct mkb_interval_unit *unit,
                      bool subtract, struct mkb_value *result)
{
    enum mkb_value_kind kind = value->kind == MKB_VALUE_TIME ? MKB_VALUE_TIME : MKB_VALUE_DATETIME;
    uint64_t modes = MKB_MODE_NO_ZERO_DATE | MKB_MODE_NO_ZERO_IN_DATE;
    bool is_mariadb = context->dialect->has[MKB_MARIADB_TEMPORAL_RULES];
    struct mkb_value sum = {.kind = kind};
    struct mkb_reading reading;
    struct span span;

    if (value->kind == MKB_VALUE_NULL || amount->kind == MKB_VALUE_NULL) {
        *result = (struct mkb_value){0};
        return true;
    }
    if (kind == MKB_VALUE_TIME && unit->first <= DAYS)
        return mkb_refuse(
            context->err,
            "adding a %s interval to a TIME is not supported; cast it to DATETIME first",
            unit->name);
    if (mkb_value_has_date(value) && !is_mariadb)
        modes |= MKB_MODE_ALLOW_INVALID_DATES;
    if (!mkb_temporal_read_operand(context, value, kind, MKB_OWN_SCALE, modes, &reading) ||
        !read_span(context, amount, unit, &span))
        return false;
    if (reading.quality == MKB_READ_NOTHING) {
        if (mkb_value_has_date(value) && is_mariadb && !mkb_temporal_warn(context, value, kind))
            return false;
        *result = (struct mkb_value){0};
        return true;
    }
    sum.temporal = reading.value;
    if (!(kind == MKB_VALUE_TIME ? add_to_time
          : unit->last <= MONTHS
              ? add_months
              : add_to_datetime)(&sum.temporal, subtract ? -span.size : span.size)) {
        *result = (struct mkb_value){0};
        return mkb_adjust(context, ER_DATETIME_FUNCTION_OVERFLOW,
                          "datetime function: field overflow");
    }
    if (reading.kind == MKB_VALUE_DATE && !mkb_interval_unit_has_time(unit))
        sum.kind = MKB_VALUE_DATE;
    sum.scale = MKB_MAX(reading.scale, span.scale);
    if (mkb_value_is_temporal(value)) {
        *result = sum;
        return true;
    }
    if (context->dialect->has[MKB_DATE_SUM_TEXT_HAS_ALL_OR_NO_DIGITS])
        sum.scale = sum.temporal.microsecond ? MKB_MAX_FRACTION_DIGITS : 0;
    return mkb_value_to_string(context, &sum, NULL, result);
}
