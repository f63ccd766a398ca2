#include "scenario/moment.h"

#include "base/units.h"
#include "types/moment.h"
#include "types/temporal.h"

static bool parse_epoch(struct mkb_slice text, int64_t *moment)
{
    uint64_t microseconds;

    if (strspn((const char *)text.data, "0123456789._") < text.size ||
        !mkb_parse_duration(text, &microseconds))
        return false;
    *moment = (int64_t)MKB_MIN(microseconds, INT64_MAX);
    return true;
}

bool mkb_yaml_moment(const struct mkb_yaml *node, const char *what, int64_t *moment,
                     struct mkb_error *err)
{
    struct mkb_slice text = {0};
    int64_t as_epoch = 0;

    if (!node || !mkb_yaml_text(node, what, &text, err))
        return !node;
    text = mkb_slice_trim(text);

    bool is_epoch = parse_epoch(text, &as_epoch), is_date = mkb_moment_parse(text, moment);

    if (!is_epoch && !is_date)
        return mkb_yaml_fail(node, err,
                             "%s must be a real date with the year first, such as 2024-01-31 "
                             "09:05:00 +08:00, or epoch seconds, not '%.*s'",
                             what, MKB_SHOW(text));
    if (is_epoch && is_date && text.size == 8 && *moment > 0 && *moment <= MKB_LAST_MOMENT)
        return mkb_yaml_fail(
            node, err,
            "%.*s could be a date or epoch seconds; write the date with dashes, or "
            "the seconds with .0",
            MKB_SHOW(text));
    if (is_epoch && (!is_date || as_epoch <= MKB_LAST_MOMENT))
        *moment = as_epoch;
    if (*moment < MKB_FIRST_MOMENT || *moment > MKB_LAST_MOMENT)
        return mkb_yaml_fail(node, err,
                             "%s must be from 1970-01-01 00:00:01 to 2106-02-07 06:28:15 UTC%s",
                             what, is_epoch ? "; a number counts seconds, not milliseconds" : "");
    return true;
}

const char *mkb_moment_print(int64_t moment, char text[32])
{
    struct mkb_buf out = mkb_buf_fixed(text, 32);
    struct mkb_value value = {.kind = MKB_VALUE_DATETIME, .scale = MKB_MAX_FRACTION_DIGITS};

    value.temporal = mkb_temporal_from_epoch(moment);
    while (value.scale && value.temporal.microsecond % mkb_fraction_unit(value.scale - 1U) == 0)
        value.scale--;
    mkb_temporal_print(&out, &value);
    return mkb_buf_text(&out);
}
