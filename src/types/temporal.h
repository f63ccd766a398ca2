/* Dates and times: the calendar, their spellings, and their packed fields. */
#ifndef MKB_TYPES_TEMPORAL_H
#define MKB_TYPES_TEMPORAL_H

#include "base/units.h"
#include "types/time_zone.h"
#include "types/value.h"

#define MKB_SECONDS_PER_DAY INT64_C(86400)
#define MKB_MICROS_PER_DAY (MKB_SECONDS_PER_DAY * MKB_MICROS_PER_SECOND)
#define MKB_TIME_MAX_SECONDS INT64_C(3020399) /* 838:59:59 */
#define MKB_MAX_FRACTION_DIGITS 6
#define MKB_TEMPORAL_TEXT_ROOM (sizeof "9999-12-31 23:59:59.99999999")

/* The calendar (calendar.c). No zone is involved. */

unsigned mkb_days_in_month(unsigned year, unsigned month);

/* Microseconds since 1970, for the years 0 to 9999. Month and day must not be zero. */
int64_t mkb_temporal_to_epoch(const struct mkb_temporal *datetime);
struct mkb_temporal mkb_temporal_from_epoch(int64_t micros);

/* A TIME as signed microseconds; of a DATETIME, its time of day. */
int64_t mkb_time_to_micros(const struct mkb_temporal *time);
struct mkb_temporal mkb_time_from_micros(int64_t micros);

/* The server's 64-bit form, which sorts as the values do. JSON holds dates and times in it. */
int64_t mkb_temporal_to_ordinal(const struct mkb_temporal *temporal);

static inline struct mkb_temporal mkb_temporal_from_ordinal(int64_t ordinal,
                                                            enum mkb_value_kind kind)
{
    uint64_t size = ordinal < 0 ? -(uint64_t)ordinal : (uint64_t)ordinal;
    struct mkb_temporal result = {.hour = (uint16_t)MKB_MIN(size >> 36, UINT16_MAX),
                                  .minute = size >> 30 & 63,
                                  .second = size >> 24 & 63,
                                  .microsecond = size & 0xffffff,
                                  .negative = ordinal < 0};

    if (kind != MKB_VALUE_TIME) {
        result.year = (uint16_t)((size >> 46) / 13);
        result.month = (uint8_t)((size >> 46) % 13);
        result.day = size >> 41 & 31;
        result.hour = size >> 36 & 31;
    }
    return result;
}

/* Whether each part is within its limits. The 31st of February is. */
static inline bool mkb_temporal_in_range(const struct mkb_temporal *temporal,
                                         enum mkb_value_kind kind)
{
    if (temporal->minute > 59 || temporal->second > 59 ||
        temporal->microsecond >= MKB_MICROS_PER_SECOND)
        return false;
    if (kind == MKB_VALUE_TIME)
        return temporal->hour <= MKB_TIME_MAX_SECONDS / 3600;
    return temporal->year <= 9999 && temporal->month <= 12 && temporal->day <= 31 &&
           temporal->hour <= 23 && !temporal->negative;
}

/* The microseconds in one unit of the last of `scale` digits: 1000 for 3. */
static inline uint32_t mkb_fraction_unit(unsigned scale)
{
    static const uint32_t units[] = {1000000, 100000, 10000, 1000, 100, 10, 1};

    return units[scale];
}

/* "2024-02-29 01:02:03.400", with the value's `scale` digits. */
void mkb_temporal_print(struct mkb_buf *out, const struct mkb_value *value);

/* Values (temporal.c). */

/* 20240229010203 as an INT, or as a DECIMAL if the value has a scale. */
bool mkb_temporal_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                            struct mkb_value *number);

/* The session's clock, cut to `scale` digits. With any digits it sets `used_microseconds`. */
int64_t mkb_temporal_clock(struct mkb_value_context *context, uint8_t scale);

/* The DATETIME that the session's zone shows at an instant, cut to `scale`. Sets `used_zone`. */
struct mkb_value mkb_temporal_at(struct mkb_value_context *context, int64_t micros, uint8_t scale);

/* The instant of a DATETIME in the session's zone. Sets `used_zone`. */
int64_t mkb_temporal_instant(struct mkb_value_context *context,
                             const struct mkb_temporal *datetime);

/* For mkb_temporal_cast: the digits that the value has. */
#define MKB_OWN_SCALE UINT8_MAX

/*
 * CAST of any value to a DATE, TIME or DATETIME `kind`. What is no such value fails if `strict` and
 * else gives NULL. `result` may be `value`.
 */
bool mkb_temporal_cast(struct mkb_value_context *context, const struct mkb_value *value,
                       enum mkb_value_kind kind, uint8_t scale, struct mkb_value *result);

/* What a function makes of a month or a day of zero. */
enum mkb_date_rule {
    MKB_DATE_BY_MODE,
    MKB_DATE_MAY_HAVE_ZEROS,
    MKB_DATE_MUST_BE_REAL,
};

/* The same cast, for a function's argument. */
bool mkb_temporal_operand(struct mkb_value_context *context, const struct mkb_value *value,
                          enum mkb_value_kind kind, uint8_t scale, enum mkb_date_rule rule,
                          struct mkb_value *result);

/* DATE '...', TIME '...' or TIMESTAMP '...'; a wrong one is error 1525 in any mode. */
bool mkb_temporal_literal(struct mkb_value_context *context, struct mkb_slice text,
                          enum mkb_value_kind kind, struct mkb_value *result);

/* Compares two values that are not NULL, of which at least one is temporal. */
bool mkb_temporal_compare(struct mkb_value_context *context, const struct mkb_value *a,
                          const struct mkb_value *b, int *order);

/* Intervals (interval.c). */

struct mkb_interval_unit;

/* DAY, HOUR_MINUTE ... in any letter case, or NULL. */
const struct mkb_interval_unit *mkb_interval_unit_find(struct mkb_slice name);

/* Whether the unit has hours or less, so that adding it to a DATE gives a DATETIME. */
bool mkb_interval_unit_has_time(const struct mkb_interval_unit *unit);

/* The digits of a second that an interval has, if its count has `count_scale`. */
uint8_t mkb_interval_unit_scale(const struct mkb_interval_unit *unit, uint8_t count_scale);

/* `value` + INTERVAL `amount` `unit`, or minus. Either may be NULL, and so may the result. */
bool mkb_temporal_add(struct mkb_value_context *context, const struct mkb_value *value,
                      const struct mkb_value *amount, const struct mkb_interval_unit *unit,
                      bool subtract, struct mkb_value *result);

/*
 * Packed fields (temporal_field.c). These write `type->fixed_size` bytes and return their end. The
 * value must be in the type's range; digits past its scale are cut.
 */
uint8_t *mkb_temporal_store(uint8_t *at, const struct mkb_type *type,
                            const struct mkb_temporal *value); /* DATE, TIME, DATETIME */
uint8_t *mkb_timestamp_store(uint8_t *at, const struct mkb_type *type, int64_t micros);

/* The instant in a TIMESTAMP field; 0 for the zero date. */
int64_t mkb_timestamp_load(const uint8_t *at, const struct mkb_type *type);

/* Writes a field's text, with a TIMESTAMP in UTC, and gives its end; NULL if it is out of range. */
uint8_t *mkb_temporal_store_text(uint8_t *at, const struct mkb_type *type, const uint8_t *field);

/* Appends what DEFAULT or ON UPDATE CURRENT_TIMESTAMP gives a DATETIME or TIMESTAMP column. */
void mkb_temporal_pack_now(struct mkb_value_context *context, const struct mkb_type *type,
                           struct mkb_buf *out);

#endif
