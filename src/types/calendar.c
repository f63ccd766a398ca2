/* The proleptic Gregorian calendar, and dates and times as text. */
#include "types/temporal_text.h"

/*
 * Counting years from March puts the leap day last. One more era keeps January of year 0 positive.
 */
enum {
    DAYS_PER_ERA = 146097,
    DAYS_BEFORE_1970 = 719468 + DAYS_PER_ERA,
};

unsigned mkb_days_in_month(unsigned year, unsigned month)
{
    /* The servers do not count year 0 as a leap year. */
    if (month == 2)
        return year % 4 == 0 && (year % 100 || (year % 400 == 0 && year)) ? 29 : 28;
    return 30 + ((month + month / 8) & 1);
}

int64_t mkb_time_to_micros(const struct mkb_temporal *time)
{
    int64_t seconds = time->hour * 3600 + time->minute * 60 + time->second;
    int64_t micros = seconds * MKB_MICROS_PER_SECOND + time->microsecond;

    return time->negative ? -micros : micros;
}

struct mkb_temporal mkb_time_from_micros(int64_t micros)
{
    uint64_t size = (uint64_t)(micros < 0 ? -micros : micros);
    uint32_t seconds = (uint32_t)(size / MKB_MICROS_PER_SECOND);

    return (struct mkb_temporal){.hour = (uint16_t)(seconds / 3600),
                                 .minute = (uint8_t)(seconds / 60 % 60),
                                 .second = (uint8_t)(seconds % 60),
                                 .microsecond = (uint32_t)(size % MKB_MICROS_PER_SECOND),
                                 .negative = micros < 0};
}

int64_t mkb_temporal_to_epoch(const struct mkb_temporal *datetime)
{
    int64_t year = datetime->year + 400 - (datetime->month <= 2);
    int64_t month = (datetime->month + 9) % 12;
    int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 +
                   datetime->day - 1 - DAYS_BEFORE_1970;

    return days * MKB_MICROS_PER_DAY + mkb_time_to_micros(datetime);
}

struct mkb_temporal mkb_temporal_from_epoch(int64_t micros)
{
    uint64_t since = (uint64_t)(micros + DAYS_BEFORE_1970 * MKB_MICROS_PER_DAY);
    struct mkb_temporal result = mkb_time_from_micros((int64_t)(since % MKB_MICROS_PER_DAY));
    uint32_t quarter_days = 4 * (uint32_t)(since / MKB_MICROS_PER_DAY) + 3;
    uint32_t in_century = quarter_days % DAYS_PER_ERA | 3;
    uint32_t day = in_century % 1461 / 4;
    uint32_t month = (5 * day + 2) / 153;

    result.year =
        (uint16_t)(quarter_days / DAYS_PER_ERA * 100 + in_century / 1461 - 400 + (month >= 10));
    result.month = (uint8_t)(month < 10 ? month + 3 : month - 9);
    result.day = (uint8_t)(day - (153 * month + 2) / 5 + 1);
    return result;
}

int64_t mkb_temporal_to_ordinal(const struct mkb_temporal *temporal)
{
    /* Unsigned, since the year may be one that has yet to be refused. */
    uint64_t date = (temporal->year * 13 + temporal->month) << 5 | temporal->day;
    uint64_t time = temporal->hour << 12 | temporal->minute << 6 | temporal->second;
    uint64_t ordinal = (date << 17 | time) << 24 | temporal->microsecond;

    return (int64_t)(temporal->negative ? -ordinal : ordinal);
}

void mkb_temporal_print(struct mkb_buf *out, const struct mkb_value *value)
{
    uint8_t spare[MKB_TEMPORAL_TEXT_ROOM], *start = mkb_draft_start(out, spare, sizeof spare);

    mkb_draft_keep(out, spare, start,
                   mkb_store_temporal_text(start, value->temporal, value->kind, value->scale));
}
