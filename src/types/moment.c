#include "types/moment.h"

#include "base/text.h"
#include "types/temporal.h"

static bool accept(struct mkb_cursor *in, const char *any_of)
{
    return in->left && *in->at && strchr(any_of, *in->at) && mkb_take_byte(in);
}

/* A missing number counts as an overrun. */
static unsigned take_number(struct mkb_cursor *in, size_t most_digits)
{
    uint64_t number = 0;

    in->overrun |=
        !mkb_parse_uint(mkb_take(in, MKB_MIN(mkb_digits_ahead(in), most_digits)), &number);
    return (unsigned)number;
}

static void skip_spaces(struct mkb_cursor *in)
{
    while (accept(in, " \t"))
        continue;
}

static bool accept_word(struct mkb_cursor *in, const char *word)
{
    return in->left >= strlen(word) && mkb_slice_is(mkb_slice_of(in->at, strlen(word)), word) &&
           mkb_take(in, strlen(word)).size;
}

static void take_time_of_day(struct mkb_cursor *in, struct mkb_temporal *time)
{
    time->hour = take_number(in, 2);
    accept(in, ":");
    time->minute = (uint8_t)take_number(in, 2);
    if (accept(in, ":") || mkb_digits_ahead(in))
        time->second = (uint8_t)take_number(in, 2);
    if (accept(in, ".,")) {
        size_t digits = MKB_MIN(mkb_digits_ahead(in), MKB_MAX_FRACTION_DIGITS);

        time->microsecond = take_number(in, digits) * mkb_fraction_unit((unsigned)digits);
        mkb_take(in, mkb_digits_ahead(in));
    }
    skip_spaces(in);

    bool afternoon = accept_word(in, "PM");

    if (afternoon || accept_word(in, "AM")) {
        in->overrun |= time->hour < 1 || time->hour > 12;
        time->hour = time->hour % 12 + 12 * afternoon;
    }
}

/* In seconds east of UTC. */
static int64_t take_zone(struct mkb_cursor *in)
{
    skip_spaces(in);
    (void)(accept(in, "Zz") || accept_word(in, "UTC") || accept_word(in, "GMT"));

    int64_t sign = accept(in, "+") ? 1 : accept(in, "-") ? -1 : 0;

    if (!sign)
        return 0;

    unsigned hours = take_number(in, mkb_digits_ahead(in) == 3 ? 1 : 2);
    unsigned minutes = accept(in, ":") || mkb_digits_ahead(in) ? take_number(in, 2) : 0;

    in->overrun |= hours > 14 || minutes > 59;
    return sign * (hours * 3600 + minutes * 60);
}

bool mkb_moment_parse(struct mkb_slice text, int64_t *moment)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    struct mkb_temporal time = {0};
    size_t leading = mkb_digits_ahead(&in);

    if (leading != 4 && leading != 8 && leading != 14)
        return false;
    time.year = (uint16_t)take_number(&in, 4);
    accept(&in, "-/.");
    time.month = (uint8_t)take_number(&in, 2);
    accept(&in, "-/.");
    time.day = (uint8_t)take_number(&in, 2);
    accept(&in, "Tt_");
    skip_spaces(&in);
    if (mkb_digits_ahead(&in))
        take_time_of_day(&in, &time);

    int64_t offset = take_zone(&in);

    if (in.overrun || in.left || time.month < 1 || time.month > 12 || time.day < 1 ||
        time.day > mkb_days_in_month(time.year, time.month) || time.hour > 23 || time.minute > 59 ||
        time.second > 59)
        return false;
    *moment = mkb_temporal_to_epoch(&time) - offset * MKB_MICROS_PER_SECOND;
    return true;
}

void mkb_put_utc(struct mkb_buf *out, int64_t seconds)
{
    struct mkb_value value = {.kind = MKB_VALUE_DATETIME};

    value.temporal = mkb_temporal_from_epoch(seconds * MKB_MICROS_PER_SECOND);
    mkb_temporal_print(out, &value);
}
