/* The many spellings of dates and times, as text and as numbers. */
#include "base/cursor.h"
#include "types/temporal_read.h"

enum {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    PART_COUNT
};

/* Any part this large is out of range, so a longer number may stop here. */
#define TOO_LARGE UINT64_C(100000000000000)

static uint8_t peek(const struct mkb_cursor *in, size_t ahead)
{
    return in->left > ahead ? in->at[ahead] : 0;
}

static void step(struct mkb_cursor *in)
{
    in->at++;
    in->left--;
}

static bool accept(struct mkb_cursor *in, uint8_t c)
{
    if (peek(in, 0) != c)
        return false;
    step(in);
    return true;
}

static bool is_punctuation(uint8_t c)
{
    return c > ' ' && c < 0x7f && !mkb_is_digit(c) && !mkb_is_letter(c);
}

static uint64_t take_number(struct mkb_cursor *in, size_t most_digits)
{
    uint64_t number = 0;

    for (; most_digits && mkb_is_digit(peek(in, 0)); most_digits--, step(in))
        number = MKB_MIN(number * 10 + (*in->at - '0'), TOO_LARGE);
    return number;
}

/* The digits after a point. Returns all of them, of which only six are kept. */
static struct mkb_slice take_fraction(struct mkb_cursor *in, struct mkb_reading *reading)
{
    const uint8_t *start = in->at;
    uint32_t digits = (uint32_t)take_number(in, MKB_MAX_FRACTION_DIGITS);

    reading->scale = (uint8_t)(in->at - start);
    reading->value.microsecond = digits * mkb_fraction_unit(reading->scale);
    reading->half_microsecond = mkb_is_digit(peek(in, 0)) && peek(in, 0) >= '5';
    take_number(in, SIZE_MAX);
    return mkb_slice_of(start, (size_t)(in->at - start));
}

static void set_parts(struct mkb_reading *reading, const uint64_t parts[PART_COUNT])
{
    struct mkb_temporal *t = &reading->value;

    t->year = (uint16_t)MKB_MIN(parts[YEAR], UINT16_MAX);
    t->month = (uint8_t)MKB_MIN(parts[MONTH], UINT8_MAX);
    t->day = (uint8_t)MKB_MIN(parts[DAY], UINT8_MAX);
    t->hour = (uint16_t)MKB_MIN(parts[HOUR], 9999);
    t->minute = (uint8_t)MKB_MIN(parts[MINUTE], UINT8_MAX);
    t->second = (uint8_t)MKB_MIN(parts[SECOND], UINT8_MAX);
    if (reading->kind == MKB_VALUE_TIME ? t->minute > 59 || t->second > 59
                                        : !mkb_temporal_in_range(t, reading->kind))
        reading->quality = MKB_READ_NOTHING;
}

/* What a walk over the parts of a date found. */
struct date_scan {
    uint64_t parts[PART_COUNT];
    unsigned count;
    size_t year_digits;
    bool has_delimiter, has_space, misplaced_space, bad_offset;
    bool unusual; /* delimiters are doubled, or follow the last part */
};

/* The width of the year if the text is digits alone, as in 20240229T0102; else 0. */
static size_t undelimited_year_digits(struct mkb_cursor in, bool is_mariadb)
{
    size_t size = 0;

    while (mkb_is_digit(peek(&in, size)) || peek(&in, size) == 'T')
        size++;
    if (size < in.left && (peek(&in, size) != '.' || (is_mariadb && size < 6)))
        return 0;
    return size == 4 || size == 8 || size >= 14 ? 4 : 2;
}

static void skip_delimiters(struct mkb_cursor *in, struct date_scan *scan)
{
    size_t before = in->left;

    if (scan->count == DAY + 1 && mkb_is_digit(peek(in, 1)) && accept(in, 'T')) {
        return;
    }
    for (uint8_t c; mkb_is_space(c = peek(in, 0)) || is_punctuation(c); step(in)) {
        scan->has_delimiter = true;
        scan->has_space |= mkb_is_space(c);
        scan->misplaced_space |= mkb_is_space(c) && scan->count != DAY + 1;
        scan->unusual |= in->left != before && !mkb_is_space(c);
    }
    scan->unusual |= in->left != before && !mkb_is_digit(peek(in, 0));
}

/* "2024-02-29 01:02:03", as every dump has it, needs no search for delimiters. */
static bool scan_usual_date(struct mkb_cursor *in, struct date_scan *scan)
{
    static const char form[] = "0000-00-00 00:00:00";
    const size_t size = sizeof form - 1;
    const uint8_t *at = in->at;
    bool differs = in->left < size || mkb_is_digit(peek(in, size));

    if (differs)
        return false;
#pragma GCC unroll 19
    for (size_t i = 0; i < size; i++)
        differs |= (uint8_t)(at[i] - form[i]) > (form[i] == '0' ? 9 : 0);
    if (differs)
        return false;
    for (size_t i = YEAR; i < PART_COUNT; i++)
        scan->parts[i] = (at[2 + 3 * i] - '0') * 10U + (at[3 + 3 * i] - '0');
    scan->parts[YEAR] += (at[0] - '0') * 1000U + (at[1] - '0') * 100U;
    scan->count = PART_COUNT;
    scan->year_digits = 4;
    scan->has_delimiter = scan->has_space = true;
    mkb_take(in, size);
    return true;
}

static void scan_date(struct mkb_cursor *in, struct date_scan *scan, bool is_mariadb)
{
    if (scan_usual_date(in, scan))
        return;

    size_t fixed_year = undelimited_year_digits(*in, is_mariadb);

    while (scan->count < PART_COUNT && mkb_is_digit(peek(in, 0))) {
        size_t before = in->left;
        size_t width = !fixed_year ? SIZE_MAX : scan->count == YEAR ? fixed_year : 2;

        scan->parts[scan->count] = take_number(in, width);
        if (scan->count++ == YEAR)
            scan->year_digits = before - in->left;
        if (scan->count < PART_COUNT)
            skip_delimiters(in, scan);
    }
    scan->unusual |=
        (fixed_year && scan->has_delimiter) || (scan->count == DAY + 1 && peek(in, 0) == 'T');
}

/* "+05:30", which must end the text. */
static void take_offset(struct mkb_cursor *in, struct mkb_reading *reading)
{
    bool west = peek(in, 0) == '-';
    bool well_formed = in->left == 6 && peek(in, 3) == ':';
    uint64_t hours, minutes;

    step(in);
    hours = take_number(in, 2);
    well_formed &= accept(in, ':');
    minutes = take_number(in, 2);
    reading->has_offset = true;
    reading->offset = (int32_t)(hours * 3600 + minutes * 60) * (west ? -1 : 1);
    if (!well_formed || in->left || minutes > 59 || hours * 60 + minutes > 14 * 60 ||
        (west && !reading->offset))
        reading->quality = MKB_READ_NOTHING;
}

static struct date_scan read_datetime(struct mkb_reading *reading, struct mkb_slice text,
                                      const struct mkb_dialect *dialect)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    struct date_scan scan = {0};

    *reading = (struct mkb_reading){0};
    mkb_skip_spaces(&in);
    if (dialect->has[MKB_MARIADB_TEMPORAL_RULES]) {
        in = mkb_cursor_of(mkb_slice_trim(text));
        accept(&in, '+');
    }
    scan_date(&in, &scan, dialect->has[MKB_MARIADB_TEMPORAL_RULES]);
    if (scan.count == PART_COUNT && accept(&in, '.'))
        take_fraction(&in, reading);
    if (scan.count == PART_COUNT && dialect->has[MKB_DATETIME_TEXT_HAS_OFFSET] &&
        (peek(&in, 0) == '+' || peek(&in, 0) == '-')) {
        in = mkb_cursor_of(mkb_slice_trim(mkb_take_rest(&in)));
        take_offset(&in, reading);
        scan.bad_offset = reading->quality == MKB_READ_NOTHING;
    }
    mkb_skip_spaces(&in);
    if (in.left && reading->quality == MKB_READ_EXACT)
        reading->quality = MKB_READ_ADJUSTED;

    reading->kind = scan.count > DAY + 1 ? MKB_VALUE_DATETIME : MKB_VALUE_DATE;
    set_parts(reading, scan.parts);
    if (scan.count <= DAY || scan.misplaced_space)
        reading->quality = MKB_READ_NOTHING;
    if (reading->quality != MKB_READ_NOTHING && scan.year_digits == 2 &&
        !mkb_date_is_zero(&reading->value))
        reading->value.year += reading->value.year < 70 ? 2000 : 1900;
    if (dialect->has[MKB_MARIADB_TEMPORAL_RULES] &&
        (scan.count > DAY ? scan.unusual : scan.year_digits > 4))
        reading->quality = MKB_READ_UNKNOWN;
    return scan;
}

void mkb_read_datetime_text(struct mkb_reading *reading, struct mkb_slice text,
                            const struct mkb_dialect *dialect)
{
    read_datetime(reading, text, dialect);
}

/* "D H:M:S" less any of its ends, or HHMMSS as one number. False if a number is far too large. */
static bool take_clock(struct mkb_cursor *in, uint64_t parts[PART_COUNT])
{
    uint64_t first = take_number(in, SIZE_MAX), days = 0;
    unsigned next = MINUTE;

    parts[HOUR] = first;
    if (mkb_skip_spaces(in) && in->left > 1 && mkb_is_digit(peek(in, 0))) {
        days = first;
        parts[HOUR] = take_number(in, SIZE_MAX);
    } else if (peek(in, 0) != ':' || !mkb_is_digit(peek(in, 1))) {
        parts[HOUR] = first / 10000;
        parts[MINUTE] = first / 100 % 100;
        parts[SECOND] = first % 100;
        next = PART_COUNT;
    }
    while (next < PART_COUNT && mkb_is_digit(peek(in, 1)) && accept(in, ':'))
        parts[next++] = take_number(in, SIZE_MAX);
    parts[HOUR] += days * 24;
    return first <= UINT32_MAX;
}

static bool starts_exponent(const struct mkb_cursor *in)
{
    bool has_sign = peek(in, 1) == '+' || peek(in, 1) == '-';

    return mkb_lower(peek(in, 0)) == 'e' && mkb_is_digit(peek(in, 1 + has_sign));
}

void mkb_read_time_text(struct mkb_reading *reading, struct mkb_slice text,
                        const struct mkb_dialect *dialect)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    uint64_t parts[PART_COUNT] = {0};
    bool is_mariadb = dialect->has[MKB_MARIADB_TEMPORAL_RULES], negative;
    size_t whole;

    mkb_skip_spaces(&in);
    negative = accept(&in, '-');
    if (is_mariadb && !negative)
        accept(&in, '+');
    if (is_mariadb)
        mkb_skip_spaces(&in);
    whole = in.left;
    if (whole >= 12) {
        struct date_scan scan = read_datetime(reading, mkb_slice_of(in.at, whole), dialect);

        if (is_mariadb && scan.count > HOUR && memchr(in.at, 'T', whole))
            return;

        if (scan.count && !scan.misplaced_space && !scan.bad_offset &&
            (scan.has_space || !scan.has_delimiter))
            return;
    }
    *reading = (struct mkb_reading){.kind = MKB_VALUE_TIME, .value.negative = negative};
    if (is_mariadb && !mkb_is_digit(peek(&in, 0))) {
        reading->quality = MKB_READ_NOTHING;
        return;
    }
    reading->quiet = !take_clock(&in, parts) || !whole;
    if ((in.left == 1 || mkb_is_digit(peek(&in, 1))) && accept(&in, '.')) {
        struct mkb_slice digits = take_fraction(&in, reading);

        /* In a TIME it is the last digit, not the seventh, that decides. */
        if (digits.size > MKB_MAX_FRACTION_DIGITS)
            reading->half_microsecond = digits.data[digits.size - 1] >= '5';
    }
    reading->quiet |= starts_exponent(&in);
    if (in.left == whole || reading->quiet)
        reading->quality = MKB_READ_NOTHING;
    else if (mkb_slice_trim(mkb_take_rest(&in)).size)
        reading->quality = is_mariadb && whole >= 11 ? MKB_READ_UNKNOWN : MKB_READ_ADJUSTED;
    set_parts(reading, parts);
}

/*
 * YYMMDD, YYYYMMDD or YYMMDDhhmmss as YYYYMMDDhhmmss. What falls between those forms is too large.
 */
static uint64_t widen(uint64_t number, const struct mkb_dialect *dialect)
{
    bool has_time = number > 99991231;
    uint64_t whole = has_time ? number : number * 1000000;
    uint64_t date = whole / 1000000;

    if (!number || date >= 10000101)
        return whole;
    if (date < 101 || (date > 691231 && date < 700101))
        return TOO_LARGE;
    if (date <= 991231)
        return whole + (date < 700101 ? 20 : 19) * UINT64_C(1000000000000);
    return has_time || !dialect->has[MKB_MARIADB_TEMPORAL_RULES] ? whole : TOO_LARGE;
}

static void split_number(struct mkb_reading *reading, uint64_t number, unsigned first_part)
{
    uint64_t parts[PART_COUNT] = {0};

    for (unsigned i = SECOND; i > first_part; i--, number /= 100)
        parts[i] = number % 100;
    parts[first_part] = number;
    set_parts(reading, parts);
}

void mkb_read_datetime_number(struct mkb_reading *reading, uint64_t number,
                              const struct mkb_dialect *dialect)
{
    *reading = (struct mkb_reading){.kind = number && number <= 99991231 ? MKB_VALUE_DATE
                                                                         : MKB_VALUE_DATETIME};
    split_number(reading, widen(number, dialect), YEAR);
}

void mkb_read_time_number(struct mkb_reading *reading, uint64_t number, bool negative,
                          const struct mkb_dialect *dialect)
{
    bool is_mariadb = dialect->has[MKB_MARIADB_TEMPORAL_RULES];

    if (!negative && number >= (is_mariadb ? 10000000 : UINT64_C(10000000000))) {
        mkb_read_datetime_number(reading, number, dialect);
        if (is_mariadb && (reading->quality != MKB_READ_EXACT || reading->kind == MKB_VALUE_DATE))
            reading->quality = MKB_READ_UNKNOWN;
        if (reading->quality != MKB_READ_NOTHING)
            return;
    }
    *reading = (struct mkb_reading){.kind = MKB_VALUE_TIME, .value.negative = negative};
    split_number(reading, number > 8385959 ? 9990000 : number, HOUR);
}
