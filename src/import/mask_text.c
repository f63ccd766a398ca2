#include "import/mask_text.h"

#include <stdlib.h>

#include "base/text.h"
#include "types/temporal.h"

static int64_t day_of(unsigned year)
{
    return mkb_temporal_to_epoch(&(struct mkb_temporal){.year = year, .month = 1, .day = 1}) /
           MKB_MICROS_PER_DAY;
}

static int64_t mask_between(struct mkb_cipher *cipher, int64_t value, int64_t first, int64_t end,
                            uint64_t tweak)
{
    return first + (int64_t)mkb_cipher_range(cipher, (uint64_t)(value - first),
                                             (uint64_t)(end - 1 - first), tweak);
}

bool mkb_mask_temporal(struct mkb_cipher *cipher, struct mkb_value *value)
{
    static const unsigned eras[] = {1, 1000, 1971, 2038, 10000};
    struct mkb_temporal *temporal = &value->temporal;
    int64_t unit = mkb_fraction_unit(value->scale), time = mkb_time_to_micros(temporal) / unit;
    int64_t units_a_day = MKB_MICROS_PER_DAY / unit;
    size_t era = 0;

    if (value->kind == MKB_VALUE_TIME) {
        int64_t size = llabs(time), end = MKB_TIME_MAX_SECONDS * MKB_MICROS_PER_SECOND / unit + 1;

        if (size >= end)
            return false;
        if (size)
            size = size < units_a_day ? mask_between(cipher, size, 1, units_a_day, 0)
                                      : mask_between(cipher, size, units_a_day, end, 0);
        *temporal = mkb_time_from_micros((time < 0 ? -size : size) * unit);
        return true;
    }
    if (!temporal->year || !temporal->month || !temporal->day ||
        !mkb_temporal_in_range(temporal, value->kind) ||
        temporal->day > mkb_days_in_month(temporal->year, temporal->month))
        return !temporal->year && !temporal->month && !temporal->day && !time;
    while (eras[era + 1] <= temporal->year)
        era++;

    int64_t day =
        (mkb_temporal_to_epoch(temporal) - mkb_time_to_micros(temporal)) / MKB_MICROS_PER_DAY;

    if (value->kind == MKB_VALUE_DATETIME)
        time = mask_between(cipher, time, 0, units_a_day, (uint64_t)day);
    day = mask_between(cipher, day, day_of(eras[era]), day_of(eras[era + 1]), 0);
    *temporal = mkb_temporal_from_epoch(day * MKB_MICROS_PER_DAY + time * unit);
    return true;
}

static unsigned number_at(const uint8_t *text, size_t size, size_t at, size_t digits)
{
    uint64_t number = 0;

    return at + digits <= size && mkb_parse_uint(mkb_slice_of(text + at, digits), &number)
               ? (unsigned)number
               : 0;
}

static bool mask_date(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    static const char shape[] = "0000-00-00 00:00:00.000000";
    enum {
        DATE = 10,
        DATETIME = 19
    };
    uint8_t room[sizeof shape + 8];
    struct mkb_buf printed = mkb_buf_fixed(room, sizeof room);

    if (size != DATE && size != DATETIME && (size < DATETIME + 2 || size >= sizeof shape))
        return false;
    for (size_t i = 0; i < size; i++) {
        if (shape[i] == '0' ? !mkb_is_digit(text[i]) : text[i] != (uint8_t)shape[i])
            return false;
    }

    uint8_t scale = size > DATETIME ? (uint8_t)(size - DATETIME - 1) : 0;
    struct mkb_value value = {
        size == DATE ? MKB_VALUE_DATE : MKB_VALUE_DATETIME, scale,
        .temporal = {.year = number_at(text, size, 0, 4),
                     .month = number_at(text, size, 5, 2),
                     .day = number_at(text, size, 8, 2),
                     .hour = number_at(text, size, 11, 2),
                     .minute = number_at(text, size, 14, 2),
                     .second = number_at(text, size, 17, 2),
                     .microsecond = number_at(text, size, 20, scale) * mkb_fraction_unit(scale)}};

    if (!mkb_mask_temporal(cipher, &value))
        return false;
    mkb_temporal_print(&printed, &value);
    memcpy(text, room, MKB_MIN(size, printed.size));
    return printed.size == size;
}

void mkb_mask_number(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    uint64_t number;

    if (!mkb_parse_uint(mkb_slice_of(text, size), &number)) {
        mkb_cipher_numeral(cipher, text, size);
        return;
    }
    for (number = mkb_cipher_magnitude(cipher, number); size--; number /= 10)
        text[size] = (uint8_t)('0' + number % 10);
}

static size_t run_without(const uint8_t *text, size_t size, const char *stops)
{
    size_t run = 0;

    while (run < size && (!text[run] || !strchr(stops, text[run])))
        run++;
    return run;
}

/* From after the opening quote. Gives the size with the closing one. */
static size_t mask_json_string(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    size_t at = 0;

    for (;;) {
        size_t run = run_without(text + at, size - at, "\"\\");

        if (!mask_date(cipher, text + at, run))
            mkb_cipher_text(cipher, text + at, run);
        at += run;
        if (at == size || text[at++] == '"')
            return at;
        if (size - at >= 5 && text[at] == 'u') {
            memcpy(text + at + 1, "0078", 4); /* NOLINT(bugprone-not-null-terminated-result) */
            at += 5;
        } else if (at < size && text[at] && strchr("\"\\/bfnrt", text[at])) {
            at++;
        }
    }
}

/* It need not be valid. */
static void mask_json_text(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t run = run_without(text + at, size - at, "\"{}[]:, \t\r\n");
        size_t sign = run && text[at] == '-';
        struct mkb_slice word = mkb_slice_of(text + at, run);
        bool is_number = run > sign && mkb_is_digit(text[at + sign]);

        for (size_t i = 0, exponent = run; is_number && i < run; i++) {
            exponent = mkb_lower(word.data[i]) == 'e' ? MKB_MIN(exponent, i) : exponent;
            is_number =
                word.data[i] && strchr("0123456789.eE+-", word.data[i]) && i <= exponent + 4;
        }
        if (is_number)
            mkb_mask_number(cipher, text + at + sign, run - sign);
        else if (!mkb_slice_is(word, "true") && !mkb_slice_is(word, "false") &&
                 !mkb_slice_is(word, "null"))
            mkb_cipher_text(cipher, text + at, run);
        at += run;
        if (at < size && text[at++] == '"')
            at += mask_json_string(cipher, text + at, size - at);
    }
}

void mkb_mask_string(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    if (size >= 2 && (text[0] == '{' || text[0] == '[') && text[size - 1] == text[0] + 2)
        mask_json_text(cipher, text, size);
    else if (!mask_date(cipher, text, size))
        mkb_cipher_text(cipher, text, size);
}

void mkb_mask_json_path(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (text[at++] != '.')
            continue;
        if (at < size && text[at] == '"') {
            at++;
            at += mask_json_string(cipher, text + at, size - at);
            continue;
        }

        size_t run = run_without(text + at, size - at, ".[");

        mkb_cipher_text(cipher, text + at, run);
        at += run;
    }
}
