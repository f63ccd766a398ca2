/* Functions of dates and times. */
#include "base/sql_error.h"
#include "base/text.h"
#include "engine/expr_operand.h"
#include "types/temporal.h"

/* 3001-01-18 23:59:59, where MySQL's 64-bit UNIX times end. */
#define LAST_WIDE_UNIX_TIME INT64_C(32536771199)

static int64_t last_unix_time(const struct mkb_dialect *dialect)
{
    return dialect->has[MKB_UNIX_TIME_PAST_2038]    ? LAST_WIDE_UNIX_TIME
           : dialect->has[MKB_TIMESTAMP_UNTIL_2106] ? UINT32_MAX
                                                    : INT32_MAX;
}

static bool resolve_clock(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_expr *digits = bound->arg_count ? bound->args[0]->expr : NULL;

    if (!digits)
        return true;
    if (digits->kind != MKB_EXPR_INTEGER)
        return mkb_refuse(scope->values->err, "%s takes a number of digits, from 0 to 6",
                          bound->function->name);
    if (digits->number > MKB_MAX_FRACTION_DIGITS)
        return mkb_fail_sql(scope->values->err, ER_TOO_BIG_PRECISION,
                            "a second has at most 6 digits");
    bound->scale = (uint8_t)digits->number;
    return true;
}

static bool resolve_local_clock(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    struct mkb_value_context *values = scope->values;

    if (!resolve_clock(scope, bound))
        return false;
    if (values->dialect->has[MKB_NOW_IS_READ_AT_PREPARE])
        mkb_temporal_at(values, mkb_temporal_clock(values, bound->scale), bound->scale);
    return true;
}

/* Gives the date, the time or both, as the function's row says. */
static bool give_part(const struct mkb_call *call, struct mkb_temporal t)
{
    enum mkb_value_kind kind = call->bound->function->result;

    if (kind == MKB_VALUE_DATE)
        t = (struct mkb_temporal){.year = t.year, .month = t.month, .day = t.day};
    else if (kind == MKB_VALUE_TIME)
        t = mkb_time_from_micros(mkb_time_to_micros(&t));
    *call->result = (struct mkb_value){.kind = kind, .scale = call->bound->scale, .temporal = t};
    return true;
}

static bool local_clock(const struct mkb_call *call)
{
    uint8_t scale = call->bound->scale;

    call->values->used_microseconds |=
        call->bound->function->result != MKB_VALUE_DATE &&
        call->values->dialect->has[MKB_CLOCK_ALWAYS_READS_MICROSECONDS];
    return give_part(
        call,
        mkb_temporal_at(call->values, mkb_temporal_clock(call->values, scale), scale).temporal);
}

static bool utc_clock(const struct mkb_call *call)
{
    return give_part(call,
                     mkb_temporal_from_epoch(mkb_temporal_clock(call->values, call->bound->scale)));
}

/* The digits of a second that an argument brings; text that is not a literal may have all. */
static uint8_t fraction_digits(const struct mkb_bound *arg)
{
    if (arg->result == MKB_VALUE_STRING || arg->result == MKB_VALUE_DOUBLE)
        return MKB_MAX_FRACTION_DIGITS;
    return MKB_MIN(arg->scale, MKB_MAX_FRACTION_DIGITS);
}

static bool resolve_own_scale(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    (void)scope;
    bound->scale = bound->arg_count ? fraction_digits(bound->args[0]) : 0;
    return true;
}

static bool argument_as(const struct mkb_call *call, size_t index, enum mkb_value_kind kind,
                        enum mkb_date_rule rule, struct mkb_value *value)
{
    return mkb_temporal_operand(call->values, &call->args[index], kind, MKB_OWN_SCALE, rule, value);
}

static bool convert(const struct mkb_call *call)
{
    return argument_as(call, 0, call->bound->function->result, MKB_DATE_BY_MODE, call->result);
}

static bool is_real_date(const struct mkb_value *value)
{
    return value->kind != MKB_VALUE_NULL && value->temporal.month && value->temporal.day;
}

static int64_t day_number(const struct mkb_temporal *date)
{
    static const struct mkb_temporal day_one = {.year = 0, .month = 1, .day = 1};

    return (mkb_temporal_to_epoch(date) - mkb_temporal_to_epoch(&day_one)) / MKB_MICROS_PER_DAY;
}

/* The first rows of the table are in this order. */
enum part {
    YEAR,
    QUARTER,
    MONTH,
    DAY,
    DAY_OF_MONTH,
    DAY_OF_WEEK,
    WEEKDAY,
    TO_DAYS,
    HOUR,
    MINUTE,
    SECOND,
    MICROSECOND,
};

static int64_t part_of(const struct mkb_temporal *t, enum part part)
{
    const int64_t parts[] = {
        [YEAR] = t->year,     [QUARTER] = (t->month + 2) / 3, [MONTH] = t->month,
        [DAY] = t->day,       [DAY_OF_MONTH] = t->day,        [HOUR] = t->hour,
        [MINUTE] = t->minute, [SECOND] = t->second,           [MICROSECOND] = t->microsecond,
    };

    if (part == TO_DAYS)
        return day_number(t);
    if (part == DAY_OF_WEEK || part == WEEKDAY)
        return part == WEEKDAY ? (day_number(t) + 5) % 7 : (day_number(t) + 6) % 7 + 1;
    return parts[part];
}

static bool extract_part(const struct mkb_call *call)
{
    enum part part = (enum part)(call->bound->function - mkb_temporal_functions);
    bool counts_days = part >= DAY_OF_WEEK && part <= TO_DAYS;
    struct mkb_value value;

    if (!argument_as(call, 0, part >= HOUR ? MKB_VALUE_TIME : MKB_VALUE_DATE,
                     counts_days ? MKB_DATE_MUST_BE_REAL : MKB_DATE_MAY_HAVE_ZEROS, &value))
        return false;
    if (value.kind != MKB_VALUE_NULL)
        *call->result = mkb_int_value(part_of(&value.temporal, part));
    return true;
}

static bool date_difference(const struct mkb_call *call)
{
    struct mkb_value later, earlier;

    if (!argument_as(call, 0, MKB_VALUE_DATE, MKB_DATE_MUST_BE_REAL, &later) ||
        !argument_as(call, 1, MKB_VALUE_DATE, MKB_DATE_MUST_BE_REAL, &earlier))
        return false;
    if (later.kind != MKB_VALUE_NULL && earlier.kind != MKB_VALUE_NULL)
        *call->result = mkb_int_value(day_number(&later.temporal) - day_number(&earlier.temporal));
    return true;
}

static bool last_day(const struct mkb_call *call)
{
    struct mkb_temporal *date = &call->result->temporal;

    if (!convert(call))
        return false;
    if (date->month)
        date->day = (uint8_t)mkb_days_in_month(date->year, date->month);
    else
        *call->result = (struct mkb_value){0};
    return true;
}

static bool resolve_unix_time(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_bound *arg = bound->arg_count ? bound->args[0] : NULL;
    bool is_literal_text =
        arg && arg->kind == MKB_BOUND_CONSTANT && arg->result == MKB_VALUE_STRING;

    if (!is_literal_text || (arg->constant.bytes.size &&
                             memchr(arg->constant.bytes.data, '.', arg->constant.bytes.size)))
        resolve_own_scale(scope, bound);
    bound->result = bound->scale ? MKB_VALUE_DECIMAL : MKB_VALUE_INT;
    return true;
}

/* The instant in the argument, 0 if it is out of range, or -1 if it is no date. */
static bool read_instant(const struct mkb_call *call, int64_t *micros)
{
    bool gives_null = call->values->dialect->has[MKB_UNIX_TIME_OF_BAD_DATE_IS_NULL];
    struct mkb_value datetime;

    if (!argument_as(call, 0, MKB_VALUE_DATETIME,
                     gives_null ? MKB_DATE_MUST_BE_REAL : MKB_DATE_MAY_HAVE_ZEROS, &datetime))
        return false;

    *micros = is_real_date(&datetime) ? mkb_temporal_instant(call->values, &datetime.temporal) : -1;
    if (*micros < 0 || *micros / MKB_MICROS_PER_SECOND > last_unix_time(call->values->dialect))
        *micros = gives_null ? -1 : 0;
    return true;
}

static bool unix_timestamp(const struct mkb_call *call)
{
    uint8_t scale = call->bound->scale;
    int64_t micros = call->values->now;
    struct mkb_decimal seconds;

    if (call->bound->arg_count && !read_instant(call, &micros))
        return false;
    if (micros < 0)
        return true;
    *call->result = mkb_int_value(micros / MKB_MICROS_PER_SECOND);
    if (!scale)
        return true;
    mkb_decimal_from_int(&seconds, call->result->integer);
    seconds.limbs[MKB_DECIMAL_POINT - 1] = (uint32_t)(micros % MKB_MICROS_PER_SECOND * 1000);
    seconds.scale = MKB_MAX_FRACTION_DIGITS;
    seconds.shown_scale = scale;
    return mkb_decimal_result(call->values, &seconds, call->result);
}

static bool from_unix_time(const struct mkb_call *call)
{
    bool rounds = call->values->dialect->has[MKB_FRACTIONS_ROUND];
    const struct mkb_decimal *seconds;
    uint64_t whole;
    int64_t fraction;

    if (call->args[0].kind == MKB_VALUE_STRING &&
        call->values->dialect->has[MKB_UNIX_TIME_TEXT_KEEPS_SCALE])
        return mkb_refuse(call->values->err, "give FROM_UNIXTIME a number, not a string");
    if (!mkb_value_to_decimal(call->values, &call->args[0], &seconds))
        return false;
    call->values->used_zone = true;
    mkb_decimal_magnitude(seconds, &whole);
    fraction = (seconds->limbs[MKB_DECIMAL_POINT - 1] + (rounds ? 500 : 0)) / 1000;
    if (!seconds->negative && whole <= (uint64_t)last_unix_time(call->values->dialect))
        *call->result = mkb_temporal_at(
            call->values, (int64_t)whole * MKB_MICROS_PER_SECOND + fraction, call->bound->scale);
    return true;
}

/* ADDDATE and SUBDATE also take a bare number of days. */
static const struct mkb_interval_unit *interval_unit(const struct mkb_bound *bound)
{
    const struct mkb_expr *interval = bound->args[1]->expr;

    return mkb_interval_unit_find(interval->kind == MKB_EXPR_INTERVAL ? interval->text
                                                                      : MKB_LITERAL("DAY"));
}

static bool resolve_interval(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    const struct mkb_interval_unit *unit = interval_unit(bound);
    const struct mkb_bound *base = bound->args[0];

    if (!unit)
        return mkb_refuse(scope->values->err, "'%.*s' is not a unit of INTERVAL",
                          MKB_SHOW(bound->args[1]->expr->text));
    if (base->result < MKB_VALUE_DATE || base->result > MKB_VALUE_DATETIME) {
        bound->collation = scope->values->connection;
        bound->coercibility = MKB_COLLATION_OF_NUMBER;
        return true;
    }
    bound->result = base->result == MKB_VALUE_DATE && mkb_interval_unit_has_time(unit)
                        ? MKB_VALUE_DATETIME
                        : base->result;
    bound->scale =
        MKB_MAX(base->scale, mkb_interval_unit_scale(unit, fraction_digits(bound->args[1])));
    return true;
}

static bool date_add(const struct mkb_call *call)
{
    return mkb_temporal_add(call->values, &call->args[0], &call->args[1],
                            interval_unit(call->bound), false, call->result);
}

static bool date_sub(const struct mkb_call *call)
{
    return mkb_temporal_add(call->values, &call->args[0], &call->args[1],
                            interval_unit(call->bound), true, call->result);
}

/* False for a letter whose meaning needs names of months and days, or rules for weeks. */
static bool put_formatted_part(struct mkb_buf *out, const struct mkb_temporal *t, uint8_t letter)
{
    static const char letters[] = "YymcdeHkhIlisSf", widths[] = "422121212212226";
    const unsigned twelve = (t->hour + 11U) % 12 + 1;
    const unsigned parts[] = {t->year, t->year % 100U, t->month,  t->month,  t->day,
                              t->day,  t->hour,        t->hour,   twelve,    twelve,
                              twelve,  t->minute,      t->second, t->second, t->microsecond};
    const char *found = memchr(letters, letter, sizeof letters - 1);

    if (found)
        mkb_put_padded(out, parts[found - letters], (size_t)(widths[found - letters] - '0'));
    else if (letter == 'T')
        mkb_put_format(out, "%02u:%02u:%02u", t->hour, t->minute, t->second);
    else if (letter == 'p')
        mkb_put_text(out, t->hour < 12 ? "AM" : "PM");
    else if (letter == '%')
        mkb_put_byte(out, letter);
    else
        return false;
    return true;
}

static bool date_format(const struct mkb_call *call)
{
    struct mkb_value datetime;
    struct mkb_slice format;
    struct mkb_buf text = {0};

    if (!argument_as(call, 0, MKB_VALUE_DATETIME, MKB_DATE_MAY_HAVE_ZEROS, &datetime) ||
        !mkb_operand_string(call->values, &call->args[1], call->values->connection, &format))
        return false;
    if (datetime.kind == MKB_VALUE_NULL || !format.size)
        return true;
    for (size_t i = 0; i < format.size; i++) {
        if (format.data[i] != '%' || i + 1 == format.size) {
            mkb_put_byte(&text, format.data[i]);
        } else if (!put_formatted_part(&text, &datetime.temporal, format.data[++i])) {
            mkb_buf_free(&text);
            return mkb_refuse(call->values->err,
                              "DATE_FORMAT supports only numbers of years, months, days and times, "
                              "not all of '%.*s'",
                              MKB_SHOW(format));
        }
    }
    return mkb_string_result(call->values, &text, call->values->connection, call->result);
}

static bool resolve_format(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    bound->collation = scope->values->connection;
    bound->coercibility = MKB_COLLATION_OF_LITERAL;
    return true;
}

const struct mkb_function mkb_temporal_functions[] = {
    [YEAR] = {"YEAR", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [QUARTER] = {"QUARTER", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [MONTH] = {"MONTH", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [DAY] = {"DAY", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [DAY_OF_MONTH] = {"DAYOFMONTH", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [DAY_OF_WEEK] = {"DAYOFWEEK", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [WEEKDAY] = {"WEEKDAY", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [TO_DAYS] = {"TO_DAYS", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [HOUR] = {"HOUR", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [MINUTE] = {"MINUTE", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [SECOND] = {"SECOND", 1, 1, MKB_VALUE_INT, 0, extract_part},
    [MICROSECOND] = {"MICROSECOND", 1, 1, MKB_VALUE_INT, 0, extract_part},
    {"NOW", 0, 1, MKB_VALUE_DATETIME, 0, local_clock, resolve_local_clock},
    {"CURRENT_TIMESTAMP", 0, 1, MKB_VALUE_DATETIME, 0, local_clock, resolve_local_clock},
    {"LOCALTIME", 0, 1, MKB_VALUE_DATETIME, 0, local_clock, resolve_local_clock},
    {"LOCALTIMESTAMP", 0, 1, MKB_VALUE_DATETIME, 0, local_clock, resolve_local_clock},
    {"CURDATE", 0, 0, MKB_VALUE_DATE, 0, local_clock, resolve_local_clock},
    {"CURRENT_DATE", 0, 0, MKB_VALUE_DATE, 0, local_clock, resolve_local_clock},
    {"CURTIME", 0, 1, MKB_VALUE_TIME, 0, local_clock, resolve_local_clock},
    {"CURRENT_TIME", 0, 1, MKB_VALUE_TIME, 0, local_clock, resolve_local_clock},
    {"UTC_TIMESTAMP", 0, 1, MKB_VALUE_DATETIME, 0, utc_clock, resolve_clock},
    {"UTC_DATE", 0, 0, MKB_VALUE_DATE, 0, utc_clock},
    {"UTC_TIME", 0, 1, MKB_VALUE_TIME, 0, utc_clock, resolve_clock},
    {"DATE", 1, 1, MKB_VALUE_DATE, 0, convert},
    {"TIME", 1, 1, MKB_VALUE_TIME, 0, convert, resolve_own_scale},
    {"TIMESTAMP", 1, 1, MKB_VALUE_DATETIME, 0, convert, resolve_own_scale},
    {"LAST_DAY", 1, 1, MKB_VALUE_DATE, 0, last_day},
    {"DATEDIFF", 2, 2, MKB_VALUE_INT, 0, date_difference},
    {"DATE_FORMAT", 2, 2, MKB_VALUE_STRING, 0, date_format, resolve_format},
    {"UNIX_TIMESTAMP", 0, 1, MKB_VALUE_INT, 0, unix_timestamp, resolve_unix_time},
    {"FROM_UNIXTIME", 1, 1, MKB_VALUE_DATETIME, 0, from_unix_time, resolve_own_scale},
    {"DATE_ADD", 2, 2, MKB_VALUE_STRING, MKB_TAKES_INTERVAL, date_add, resolve_interval},
    {"ADDDATE", 2, 2, MKB_VALUE_STRING, MKB_TAKES_INTERVAL, date_add, resolve_interval},
    {"DATE_SUB", 2, 2, MKB_VALUE_STRING, MKB_TAKES_INTERVAL, date_sub, resolve_interval},
    {"SUBDATE", 2, 2, MKB_VALUE_STRING, MKB_TAKES_INTERVAL, date_sub, resolve_interval},
    {0},
};
