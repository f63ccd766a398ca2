/* YEAR: one byte, the years since 1900, or 0 for the year 0000. */
#include <math.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "types/scalar.h"

enum {
    BASE_YEAR = 1900,
    LAST_YEAR = BASE_YEAR + UINT8_MAX,
    FIRST_SHORT_YEAR = 70, /* two digits mean 1970 to 2069 */
    DIGITS = 4,
};

static bool decode(struct mkb_type *type)
{
    type->length = DIGITS;
    type->is_unsigned = true;
    type->max_bytes = type->fixed_size = 1;
    return true;
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    if (type->has_length && type->length != DIGITS) {
        if (!dialect->has[MKB_HAS_TWO_DIGIT_YEAR])
            return mkb_fail_sql(err, ER_INVALID_YEAR_COLUMN_LENGTH, "write YEAR or YEAR(4)");
        if (type->length == 2)
            return mkb_refuse(err, "YEAR(2) is not supported; write YEAR");
    }
    type->code = MKB_FIELD_YEAR;
    return decode(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    (void)type;
    mkb_put_text(out, dialect->has[MKB_SHOWS_DISPLAY_WIDTHS] ? "year(4)" : "year");
}

static bool read_year(struct mkb_value_context *context, const struct mkb_type *type,
                      const struct mkb_value *value, struct mkb_value *number)
{
    if (value->kind == MKB_VALUE_TIME)
        return mkb_refuse(context->err, "a TIME cannot be stored as a YEAR; give the year");
    if (mkb_value_has_date(value)) {
        if (value->origin && context->alters)
            return mkb_refuse(context->err, "a date column cannot become a YEAR; use YEAR()");
        if (value->origin && mkb_is_short_cut(context, value, value->origin->kind))
            return mkb_value_to_number(context, value, number);
        *number = (struct mkb_value){MKB_VALUE_UINT, .natural = value->temporal.year};
        return !context->dialect->has[MKB_YEAR_OF_DATE_WARNS] ||
               mkb_adjust(context, ER_TRUNCATED_WRONG_VALUE,
                          "a date is cut to its year; use YEAR()");
    }
    if (!mkb_number_to_store(context, type, value, number))
        return false;
    if (number->kind == MKB_VALUE_DOUBLE)
        number->real = number->real > LAST_YEAR ? ceil(number->real) : floor(number->real);
    return true;
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value number;

    if (!read_year(context, type, value, &number))
        return false;

    struct mkb_whole whole = mkb_number_round(&number);
    uint64_t year = whole.magnitude;
    /* As a string, only '0000' is the year 0: '0' and '00' are 2000. */
    bool short_zero = whole.used && number.bytes.size != DIGITS;

    if (year < 100 && (year || short_zero))
        year += year < FIRST_SHORT_YEAR ? BASE_YEAR + 100 : BASE_YEAR;

    bool fits = !whole.negative && (!year || (year > BASE_YEAR && year <= LAST_YEAR));

    mkb_put_byte(out, fits && year ? (uint8_t)(year - BASE_YEAR) : 0);
    return fits ? mkb_adjust_integer_text(context, &number, &whole)
                : mkb_adjust_range(context, type);
}

static unsigned year_of(struct mkb_slice field)
{
    return field.data[0] ? BASE_YEAR + field.data[0] : 0;
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    (void)context, (void)type;
    value->kind = MKB_VALUE_UINT;
    value->natural = year_of(field);
    return true;
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    (void)type, (void)err;
    *form = MKB_TEXT_NUMBER;
    mkb_put_uint(out, year_of(field));
    return true;
}

const struct mkb_family mkb_year_family = {
    .finish = finish,
    .decode = decode,
    .print_type = print_type,
    .pack = pack,
    .unpack = unpack,
    .print = print,
};
