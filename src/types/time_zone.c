#include "types/time_zone.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sql_error.h"
#include "base/text.h"

static bool parse_offset(struct mkb_slice text, const struct mkb_dialect *dialect, int *minutes)
{
    const uint8_t *colon = memchr(text.data, ':', text.size);
    int most = dialect->has[MKB_ZONE_OFFSETS_TO_14_HOURS] ? 14 * 60 : 13 * 60;
    uint64_t hour = 0, minute = 0;
    size_t split;

    if (!colon)
        return false;
    split = (size_t)(colon - text.data);
    if ((split > 1 && !mkb_parse_uint(mkb_slice_of(text.data + 1, split - 1), &hour)) ||
        !mkb_parse_uint(mkb_slice_of(colon + 1, text.size - split - 1), &minute) || hour > 14 ||
        minute > 59)
        return false;
    *minutes = (int)(hour * 60 + minute) * (text.data[0] == '-' ? -1 : 1);
    return *minutes > -most && *minutes <= most;
}

bool mkb_time_zone_parse(struct mkb_time_zone *zone, struct mkb_slice text,
                         const struct mkb_dialect *dialect, struct mkb_error *err)
{
    static const char *const names_of_utc[] = {"SYSTEM", "UTC", "Etc/UTC", "GMT", "Etc/GMT"};
    int minutes;

    for (size_t i = 0; i < MKB_COUNT(names_of_utc); i++) {
        if (mkb_slice_is(text, names_of_utc[i])) {
            *zone = (struct mkb_time_zone){0};
            snprintf(zone->name, sizeof zone->name, "%s", names_of_utc[i]);
            return true;
        }
    }
    if (text.size && mkb_is_letter(text.data[0]))
        return mkb_refuse(err,
                          "the named time zone '%.*s' is not supported, because its rules differ "
                          "between servers; give its offset, such as '+01:00'",
                          MKB_SHOW(text));
    if (!text.size || (text.data[0] != '+' && text.data[0] != '-') ||
        !parse_offset(text, dialect, &minutes))
        return mkb_fail_sql(
            err, ER_UNKNOWN_TIME_ZONE,
            "unknown or incorrect time zone '%.*s'; write an offset such as '+05:30'",
            MKB_SHOW(text));
    *zone = (struct mkb_time_zone){.offset = minutes * 60};
    snprintf(zone->name, sizeof zone->name, "%c%02d:%02d", minutes < 0 ? '-' : '+',
             abs(minutes) / 60, abs(minutes) % 60);
    return true;
}
