/*
 * DATE, TIME, DATETIME and TIMESTAMP fields.
 *
 *   DATE       3 bytes, little-endian: year << 9 | month << 5 | day
 *   TIME       3 bytes } the ordinal's whole part, then a byte for each two digits of the fraction,
 *   DATETIME   5 bytes } as one big-endian signed number with its top bit flipped
 *   TIMESTAMP  4 bytes of seconds and such a fraction, big-endian
 *
 * The old formats are little-endian hhmmss, YYYYMMDDhhmmss and seconds. With a scale, which only
 * MariaDB gives them, they are big-endian counts of the last digit's units.
 */
#include "base/sql_error.h"
#include "dialect/sql_mode.h"
#include "types/family.h"
#include "types/temporal_read.h"
#include "types/temporal_text.h"

#define OLD_TIME_ZERO ((MKB_TIME_MAX_SECONDS + 1) * MKB_MICROS_PER_SECOND)

static const struct layout {
    const char *name;
    enum mkb_value_kind kind;
    uint8_t code, old_code, whole_size;
    uint8_t old_sizes[MKB_MAX_FRACTION_DIGITS + 1];
} layouts[] = {
    {"date", MKB_VALUE_DATE, MKB_FIELD_DATE, MKB_FIELD_DATE, 3, {3}},
    {"time", MKB_VALUE_TIME, MKB_FIELD_TIME2, MKB_FIELD_TIME, 3, {3, 4, 4, 5, 5, 5, 6}},
    {"datetime",
     MKB_VALUE_DATETIME,
     MKB_FIELD_DATETIME2,
     MKB_FIELD_DATETIME,
     5,
     {8, 6, 6, 7, 7, 7, 8}},
    {"timestamp",
     MKB_VALUE_DATETIME,
     MKB_FIELD_TIMESTAMP2,
     MKB_FIELD_TIMESTAMP,
     4,
     {4, 5, 5, 6, 6, 7, 7}},
};

static const struct layout *layout_of(const struct mkb_type *type)
{
    return &layouts[type->kind - MKB_TYPE_DATE];
}

static unsigned fraction_size(const struct mkb_type *type)
{
    return (type->scale + 1U) / 2;
}

/* The microseconds in one step of the stored fraction. */
static uint32_t stored_unit(const struct mkb_type *type)
{
    return mkb_fraction_unit(type->old_temporal ? type->scale : 2 * fraction_size(type));
}

static uint32_t stored_fraction(const struct mkb_type *type, uint32_t microsecond)
{
    uint32_t digits = microsecond / mkb_fraction_unit(type->scale);

    return type->scale % 2 && !type->old_temporal ? digits * 10 : digits;
}

static uint64_t top_bit(const struct mkb_type *type)
{
    return UINT64_C(1) << (8 * type->fixed_size - 1);
}

static uint8_t *store_old(uint8_t *at, const struct mkb_type *type, const struct mkb_temporal *t)
{
    int64_t number;

    if (!type->scale) {
        number = (t->year * 10000 + t->month * 100 + t->day) * INT64_C(1000000) + t->hour * 10000 +
                 t->minute * 100 + t->second;
        return mkb_store_le(at, (uint64_t)(t->negative ? -number : number), type->fixed_size);
    }
    number = type->kind == MKB_TYPE_TIME
                 ? OLD_TIME_ZERO
                 : ((t->year * 13 + t->month) * 32 + t->day) * MKB_MICROS_PER_DAY;
    number = number / stored_unit(type) + mkb_time_to_micros(t) / stored_unit(type);
    return mkb_store_be(at, (uint64_t)number, type->fixed_size);
}

static struct mkb_temporal load_old(const uint8_t *at, const struct mkb_type *type)
{
    struct mkb_temporal t;
    uint64_t number;

    if (!type->scale) {
        int64_t digits = mkb_sign_extend(mkb_load_le(at, type->fixed_size), type->fixed_size);

        number = digits < 0 ? -(uint64_t)digits : (uint64_t)digits;
        t = (struct mkb_temporal){
            .minute = number / 100 % 100, .second = number % 100, .negative = digits < 0};
        t.hour = (uint16_t)(type->kind == MKB_TYPE_TIME ? number / 10000 : number / 10000 % 100);
        if (type->kind != MKB_TYPE_TIME) {
            t.day = number / 1000000 % 100;
            t.month = number / 100000000 % 100;
            t.year = (uint16_t)MKB_MIN(number / 10000000000, UINT16_MAX);
        }
        return t;
    }
    number = mkb_load_be(at, type->fixed_size);
    if (type->kind == MKB_TYPE_TIME)
        return mkb_time_from_micros(
            (int64_t)MKB_MIN(number * stored_unit(type), (uint64_t)(2 * OLD_TIME_ZERO)) -
            OLD_TIME_ZERO);
    t = mkb_time_from_micros(
        (int64_t)(number % (uint64_t)(MKB_MICROS_PER_DAY / stored_unit(type)) * stored_unit(type)));
    number /= (uint64_t)(MKB_MICROS_PER_DAY / stored_unit(type));
    t.day = number % 32;
    t.month = number / 32 % 13;
    t.year = (uint16_t)MKB_MIN(number / 32 / 13, UINT16_MAX);
    return t;
}

uint8_t *mkb_temporal_store(uint8_t *at, const struct mkb_type *type,
                            const struct mkb_temporal *value)
{
    int64_t ordinal;
    uint64_t size;

    if (type->kind == MKB_TYPE_DATE)
        return mkb_store_le(at, (uint64_t)(value->year << 9 | value->month << 5 | value->day), 3);
    if (type->old_temporal)
        return store_old(at, type, value);
    ordinal = mkb_temporal_to_ordinal(value);
    size = (uint64_t)(ordinal < 0 ? -ordinal : ordinal) >> 24;
    if (type->scale)
        size = size << 8 * fraction_size(type) | stored_fraction(type, value->microsecond);
    return mkb_store_be(at, top_bit(type) + (ordinal < 0 ? -size : size), type->fixed_size);
}

uint8_t *mkb_timestamp_store(uint8_t *at, const struct mkb_type *type, int64_t micros)
{
    uint64_t seconds = (uint64_t)micros / MKB_MICROS_PER_SECOND;

    if (!type->scale)
        return type->old_temporal ? mkb_store_le(at, seconds, 4) : mkb_store_be(at, seconds, 4);
    return mkb_store_be(mkb_store_be(at, seconds, 4),
                        stored_fraction(type, (uint32_t)((uint64_t)micros % MKB_MICROS_PER_SECOND)),
                        fraction_size(type));
}

static uint32_t timestamp_fraction(const uint8_t *at, const struct mkb_type *type)
{
    return (uint32_t)mkb_load_be(at + 4, fraction_size(type)) * stored_unit(type);
}

int64_t mkb_timestamp_load(const uint8_t *at, const struct mkb_type *type)
{
    uint64_t seconds = type->old_temporal && !type->scale ? mkb_load_le(at, 4) : mkb_load_be(at, 4);

    return (int64_t)seconds * MKB_MICROS_PER_SECOND + timestamp_fraction(at, type);
}

static inline __attribute__((always_inline)) struct mkb_temporal
load_ordinal(const uint8_t *at, const struct mkb_type *type)
{
    uint64_t stored = mkb_load_be(at, type->fixed_size);
    bool negative = stored < top_bit(type);
    uint64_t size = negative ? top_bit(type) - stored : stored - top_bit(type);
    unsigned bits = 8 * fraction_size(type);
    struct mkb_temporal t =
        mkb_temporal_from_ordinal((int64_t)(size >> bits << 24), layout_of(type)->kind);

    t.microsecond = (uint32_t)(size & ((1U << bits) - 1)) * stored_unit(type);
    t.negative = negative;
    return t;
}

/* The parts of a TIMESTAMP are in UTC. */
static inline __attribute__((always_inline)) struct mkb_temporal
load_parts(const uint8_t *at, const struct mkb_type *type)
{
    if (type->kind == MKB_TYPE_DATE) {
        uint64_t bits = mkb_load_le(at, 3);

        return (struct mkb_temporal){
            .year = (uint16_t)(bits >> 9), .month = bits >> 5 & 15, .day = bits & 31};
    }
    if (type->kind != MKB_TYPE_TIMESTAMP)
        return type->old_temporal ? load_old(at, type) : load_ordinal(at, type);

    int64_t micros = mkb_timestamp_load(at, type);
    struct mkb_temporal t = micros ? mkb_temporal_from_epoch(micros) : (struct mkb_temporal){0};

    t.microsecond = timestamp_fraction(at, type);
    return t;
}

static bool fail_out_of_range(const struct mkb_type *type, struct mkb_error *err)
{
    return mkb_fail(err, MKB_CORRUPT, "a %s value has a part that is out of range",
                    layout_of(type)->name);
}

static bool load(const struct mkb_type *type, struct mkb_slice field, struct mkb_value *value,
                 struct mkb_error *err)
{
    value->kind = layout_of(type)->kind;
    value->scale = type->scale;
    value->temporal = load_parts(field.data, type);
    return mkb_temporal_in_range(&value->temporal, value->kind) || fail_out_of_range(type, err);
}

uint8_t *mkb_temporal_store_text(uint8_t *at, const struct mkb_type *type, const uint8_t *field)
{
    enum mkb_value_kind kind = layout_of(type)->kind;
    struct mkb_temporal t = load_parts(field, type);

    return mkb_temporal_in_range(&t, kind) ? mkb_store_temporal_text(at, t, kind, type->scale)
                                           : NULL;
}

static void derive(struct mkb_type *type)
{
    const struct layout *layout = layout_of(type);

    type->code = type->old_temporal ? layout->old_code : layout->code;
    type->meta[0] = type->scale;
    type->meta_size = type->kind != MKB_TYPE_DATE && !type->old_temporal;
    type->prefix_size = 0;
    type->fixed_size = (uint8_t)(type->old_temporal ? layout->old_sizes[type->scale]
                                                    : layout->whole_size + fraction_size(type));
    type->max_bytes = type->fixed_size;
}

static bool temporal_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                            struct mkb_error *err)
{
    uint32_t digits = type->has_length ? type->length : type->scale;

    (void)dialect;
    if (digits > MKB_MAX_FRACTION_DIGITS)
        return mkb_fail_sql(err, ER_TOO_BIG_PRECISION,
                            "too big a precision, %" PRIu32 "; a second has at most 6 digits",
                            digits);
    type->scale = type->kind == MKB_TYPE_DATE ? 0 : (uint8_t)digits;
    type->length = 0;
    type->has_length = false;
    type->old_temporal &= type->kind != MKB_TYPE_DATE;
    derive(type);
    return true;
}

static bool temporal_decode(struct mkb_type *type)
{
    uint8_t code = type->code;

    type->old_temporal = type->kind != MKB_TYPE_DATE && code == layout_of(type)->old_code;
    type->scale = type->meta_size ? type->meta[0] : 0;
    if (type->scale > MKB_MAX_FRACTION_DIGITS)
        return false;
    derive(type);
    type->code = code;
    return true;
}

static void temporal_print_type(struct mkb_buf *out, const struct mkb_type *type,
                                const struct mkb_dialect *dialect)
{
    mkb_put_text(out, layout_of(type)->name);
    if (type->scale)
        mkb_put_format(out, "(%u)", type->scale);
    if (type->old_temporal && dialect && dialect->has[MKB_MARKS_OLD_TEMPORAL_TYPES])
        mkb_put_text(out, " /* mariadb-5.3 */");
}

static void put_value(struct mkb_buf *out, const struct mkb_type *type,
                      const struct mkb_temporal *t)
{
    uint8_t *at = mkb_buf_extend(out, type->fixed_size);

    if (at)
        mkb_temporal_store(at, type, t);
}

static void put_instant(struct mkb_buf *out, const struct mkb_type *type, int64_t micros)
{
    uint8_t *at = mkb_buf_extend(out, type->fixed_size);

    if (at)
        mkb_timestamp_store(at, type, micros);
}

static bool accept_reading(struct mkb_value_context *context, const struct mkb_value *value,
                           enum mkb_value_kind kind, const struct mkb_reading *reading)
{
    bool is_mysql = !context->dialect->has[MKB_MARIADB_TEMPORAL_RULES];

    if (reading->overflow && is_mysql)
        return mkb_adjust(context, ER_DATETIME_FUNCTION_OVERFLOW,
                          "the value rounds up past the year 9999");
    return reading->quality == MKB_READ_EXACT || (reading->quiet && is_mysql) ||
           mkb_temporal_warn(context, value, kind);
}

static bool pack_timestamp(struct mkb_value_context *context, const struct mkb_type *type,
                           const struct mkb_value *value, struct mkb_buf *out)
{
    const bool *has = context->dialect->has;
    uint64_t modes = (context->sql_mode & MKB_MODE_NO_ZERO_DATE) | MKB_MODE_NO_ZERO_IN_DATE;
    int64_t least = has[MKB_TIMESTAMP_HAS_FRACTIONS_OF_ZERO] ? 1 : MKB_MICROS_PER_SECOND;
    int64_t last_second = has[MKB_TIMESTAMP_UNTIL_2106] ? UINT32_MAX : INT32_MAX;
    struct mkb_reading reading;
    int64_t micros = 0;

    if (!mkb_temporal_read(context, value, MKB_VALUE_DATETIME, type->scale, modes, &reading))
        return false;
    if (reading.value.month) {
        micros = mkb_temporal_instant(context, &reading.value);
        if (micros < least || micros / MKB_MICROS_PER_SECOND > last_second) {
            micros = has[MKB_TIMESTAMP_HAS_FRACTIONS_OF_ZERO] ? reading.value.microsecond : 0;
            reading.quality = MKB_READ_NOTHING;
        }
    } else if (reading.quality != MKB_READ_NOTHING) {
        context->used_zone |= has[MKB_DATETIME_STORE_USES_ZONE];
    }
    put_instant(out, type, micros);
    return accept_reading(context, value, MKB_VALUE_DATETIME, &reading);
}

static bool temporal_pack(struct mkb_value_context *context, const struct mkb_type *type,
                          const struct mkb_value *value, struct mkb_buf *out)
{
    enum mkb_value_kind kind = layout_of(type)->kind;
    struct mkb_reading reading;

    if (type->kind == MKB_TYPE_TIMESTAMP)
        return pack_timestamp(context, type, value, out);
    if (!mkb_temporal_read(context, value, kind, type->scale, context->sql_mode, &reading))
        return false;
    if (kind == MKB_VALUE_DATETIME && reading.quality != MKB_READ_NOTHING)
        context->used_zone |= context->dialect->has[MKB_DATETIME_STORE_USES_ZONE];
    put_value(out, type, &reading.value);
    return accept_reading(context, value, kind, &reading);
}

void mkb_temporal_pack_now(struct mkb_value_context *context, const struct mkb_type *type,
                           struct mkb_buf *out)
{
    int64_t now = mkb_temporal_clock(context, type->scale);

    if (type->kind == MKB_TYPE_TIMESTAMP) {
        put_instant(out, type, now);
    } else {
        struct mkb_value local = mkb_temporal_at(context, now, type->scale);

        put_value(out, type, &local.temporal);
    }
}

static void temporal_pack_implicit(const struct mkb_type *type, struct mkb_buf *out)
{
    if (type->kind == MKB_TYPE_TIMESTAMP)
        put_instant(out, type, 0);
    else
        put_value(out, type, &(struct mkb_temporal){0});
}

static bool temporal_unpack(struct mkb_value_context *context, const struct mkb_type *type,
                            struct mkb_slice field, struct mkb_value *value)
{
    if (!load(type, field, value, context->err))
        return false;
    if (type->kind == MKB_TYPE_TIMESTAMP && value->temporal.month)
        value->temporal =
            mkb_temporal_at(context, mkb_timestamp_load(field.data, type), type->scale).temporal;
    else if (type->kind == MKB_TYPE_TIMESTAMP)
        context->used_zone |= context->dialect->has[MKB_ZERO_TIMESTAMP_USES_ZONE];
    return true;
}

static bool temporal_check(const struct mkb_type *type, struct mkb_slice field,
                           struct mkb_error *err)
{
    struct mkb_value value;

    if (type->kind == MKB_TYPE_TIMESTAMP &&
        timestamp_fraction(field.data, type) < MKB_MICROS_PER_SECOND)
        return true;
    return load(type, field, &value, err);
}

static bool temporal_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                           enum mkb_text_form *form, struct mkb_error *err)
{
    uint8_t spare[MKB_TEMPORAL_TEXT_ROOM], *start = mkb_draft_start(out, spare, sizeof spare);
    uint8_t *end = mkb_temporal_store_text(start, type, field.data);

    if (!end)
        return fail_out_of_range(type, err);
    *form = MKB_TEXT_STRING;
    mkb_draft_keep(out, spare, start, end);
    return true;
}

static bool temporal_sort_key(struct mkb_buf *out, const struct mkb_type *type,
                              struct mkb_slice field, uint32_t prefix, struct mkb_error *err)
{
    (void)prefix;
    (void)err;
    if (type->kind == MKB_TYPE_DATE || (type->old_temporal && !type->scale))
        mkb_put_be(out,
                   mkb_load_le(field.data, field.size) ^
                       (type->kind == MKB_TYPE_TIME ? top_bit(type) : 0),
                   field.size);
    else
        mkb_put_slice(out, field);
    return true;
}

static bool temporal_to_text(struct mkb_value_context *context, const struct mkb_value *value,
                             struct mkb_buf *out)
{
    (void)context;
    mkb_temporal_print(out, value);
    return true;
}

const struct mkb_family mkb_temporal_family = {
    .finish = temporal_finish,
    .decode = temporal_decode,
    .print_type = temporal_print_type,
    .pack = temporal_pack,
    .pack_implicit = temporal_pack_implicit,
    .unpack = temporal_unpack,
    .check = temporal_check,
    .print = temporal_print,
    .sort_key = temporal_sort_key,
    .to_text = temporal_to_text,
    .to_number = mkb_temporal_to_number,
};
