/* Reading any value as a date or a time, for the temporal files of this folder only. */
#ifndef MKB_TYPES_TEMPORAL_READ_H
#define MKB_TYPES_TEMPORAL_READ_H

#include "types/temporal.h"

enum mkb_reading_quality {
    MKB_READ_EXACT,
    MKB_READ_ADJUSTED, /* text was left over, or a TIME was brought into range: a warning */
    MKB_READ_NOTHING,
    MKB_READ_UNKNOWN, /* a spelling for which the dialect's rule is not known */
};

struct mkb_reading {
    struct mkb_temporal value;
    enum mkb_value_kind kind; /* what was spelled, whatever was asked for */
    enum mkb_reading_quality quality;
    uint8_t scale;
    bool half_microsecond; /* the digits past the sixth round up */
    bool has_offset;
    bool quiet;     /* nothing was read, yet a MySQL column takes zero with no warning */
    bool overflow;  /* nothing is left, because rounding went past the year 9999 */
    int32_t offset; /* seconds east of UTC */
};

/* Spellings (temporal_parse.c). No calendar is checked. A TIME's hour can be past its range. */
void mkb_read_datetime_text(struct mkb_reading *reading, struct mkb_slice text,
                            const struct mkb_dialect *dialect);
void mkb_read_time_text(struct mkb_reading *reading, struct mkb_slice text,
                        const struct mkb_dialect *dialect);
void mkb_read_datetime_number(struct mkb_reading *reading, uint64_t number,
                              const struct mkb_dialect *dialect);
void mkb_read_time_number(struct mkb_reading *reading, uint64_t number, bool negative,
                          const struct mkb_dialect *dialect);

/*
 * `value` as a `kind` with `scale` digits (or MKB_OWN_SCALE), rounded or cut as the session does.
 * `modes` are the sql_mode bits about dates that apply. What cannot be read gives zeros.
 */
bool mkb_temporal_read(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind, uint8_t scale, uint64_t modes,
                       struct mkb_reading *reading);

/* Where the server warns of `value` as a "date", "time" or "datetime": error 1292 if strict. */
bool mkb_temporal_warn(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind);

/* mkb_temporal_read for an operand, with the warning and the use of the zone that this brings. */
bool mkb_temporal_read_operand(struct mkb_value_context *context, const struct mkb_value *value,
                               enum mkb_value_kind kind, uint8_t scale, uint64_t modes,
                               struct mkb_reading *reading);

static inline bool mkb_date_is_zero(const struct mkb_temporal *date)
{
    return !(date->year | date->month | date->day | date->hour | date->minute | date->second |
             date->microsecond);
}

#endif
