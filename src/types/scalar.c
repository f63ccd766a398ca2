#include "types/scalar.h"

#include <math.h>
#include <stdlib.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "types/decimal.h"
#include "types/numeral.h"

bool mkb_ordinal_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                           struct mkb_value *number)
{
    (void)context;
    *number = (struct mkb_value){MKB_VALUE_UINT, .natural = value->ordinal};
    return true;
}

bool mkb_adjust_range(struct mkb_value_context *context, const struct mkb_type *type)
{
    char memory[64];
    struct mkb_buf name = mkb_buf_fixed(memory, sizeof memory);

    if (!context->strict)
        return true;
    mkb_type_print(&name, type, context->dialect);
    return mkb_fail_sql(context->err, ER_WARN_DATA_OUT_OF_RANGE, "the value is out of range for %s",
                        mkb_buf_text(&name));
}

bool mkb_adjust_text(struct mkb_value_context *context, int code, const char *what,
                     struct mkb_slice text)
{
    return mkb_adjust(context, code, "'%.*s' is not %s", MKB_SHOW(text), what);
}

static struct mkb_whole round_decimal(struct mkb_decimal decimal)
{
    struct mkb_whole whole = {.negative = decimal.negative};

    mkb_decimal_round(&decimal, 0, MKB_ROUND_HALF_UP);
    whole.overflow = !mkb_decimal_magnitude(&decimal, &whole.magnitude);
    return whole;
}

static struct mkb_whole round_text(struct mkb_slice text)
{
    struct mkb_whole whole = {.used = text.size};
    struct mkb_decimal decimal;
    bool overflow;

    if (mkb_parse_uint(text, &whole.magnitude))
        return whole;

    size_t used = mkb_decimal_parse(&decimal, text, &overflow);

    whole = round_decimal(decimal);
    whole.negative = whole.negative && whole.magnitude;
    whole.used = used;
    return whole;
}

struct mkb_whole mkb_number_round(const struct mkb_value *number)
{
    if (number->kind == MKB_VALUE_STRING)
        return round_text(number->bytes);
    if (number->kind == MKB_VALUE_DECIMAL)
        return round_decimal(*number->decimal);
    if (number->kind == MKB_VALUE_DOUBLE) {
        double rounded = rint(number->real);
        bool overflow = !(fabs(rounded) < 0x1p64);

        return (struct mkb_whole){overflow ? UINT64_MAX : (uint64_t)fabs(rounded), rounded < 0,
                                  overflow};
    }
    bool negative = number->kind == MKB_VALUE_INT && number->integer < 0;

    return (struct mkb_whole){negative ? -number->natural : number->natural, negative};
}

void mkb_drop_time_fraction(const struct mkb_value_context *context, const struct mkb_value *value,
                            struct mkb_value *number)
{
    uint64_t magnitude;

    if (number->kind == MKB_VALUE_DECIMAL && mkb_value_is_temporal(value) &&
        context->dialect->has[MKB_INTEGER_OF_TIME_TRUNCATES] &&
        mkb_decimal_magnitude(number->decimal, &magnitude))
        *number = (struct mkb_value){MKB_VALUE_INT,
                                     .natural = number->decimal->negative ? -magnitude : magnitude};
}

bool mkb_number_to_decimal(const struct mkb_value *number, struct mkb_decimal *decimal)
{
    if (number->kind == MKB_VALUE_DOUBLE)
        return mkb_decimal_from_double(decimal, number->real);
    if (number->kind == MKB_VALUE_INT)
        mkb_decimal_from_int(decimal, number->integer);
    else if (number->kind == MKB_VALUE_UINT)
        mkb_decimal_from_uint(decimal, number->natural);
    else
        *decimal = *number->decimal;
    return true;
}

/* Spellings that each server, and each type on one server, reads its own way. */
static bool is_odd_numeral(struct mkb_slice text)
{
    struct mkb_numeral numeral;
    size_t used = mkb_numeral_scan(&numeral, text);

    if (!used)
        return false;

    struct mkb_slice rest = mkb_slice_after(text, used);

    for (size_t i = 0; mkb_is_space(text.data[i]); i++) {
        if (text.data[i] != ' ' && text.data[i] != '\t')
            return true;
    }
    return llabs(numeral.exponent) > 80 || mkb_slice_is(rest, "e") || mkb_slice_is(rest, "e+") ||
           mkb_slice_is(rest, "e-");
}

bool mkb_number_to_store(struct mkb_value_context *context, const struct mkb_type *type,
                         const struct mkb_value *value, struct mkb_value *number)
{
    bool is_exact = type->kind != MKB_TYPE_FLOAT && type->kind != MKB_TYPE_DOUBLE;
    uint64_t most = type->is_unsigned ? UINT64_MAX : INT64_MAX;

    if (!mkb_value_to_number(context, value, number))
        return false;
    if (value->is_hex_literal && (value->bytes.size > sizeof most || number->natural > most)) {
        number->natural = most;
        return mkb_adjust_range(context, type);
    }
    return number->kind != MKB_VALUE_STRING || !is_exact || !is_odd_numeral(number->bytes) ||
           mkb_refuse(context->err, "servers differ on what number '%.*s' is; write it plainly",
                      MKB_SHOW(number->bytes));
}

bool mkb_adjust_integer_text(struct mkb_value_context *context, const struct mkb_value *number,
                             const struct mkb_whole *whole)
{
    if (number->kind != MKB_VALUE_STRING ||
        (whole->used && !mkb_has_more_than_number(number->bytes, whole->used)))
        return true;
    if (!context->strict && whole->used && number->bytes.data[whole->used] == '.')
        return mkb_refuse(context->err,
                          "servers differ on what integer '%.*s' is; write it plainly",
                          MKB_SHOW(number->bytes));
    return mkb_adjust_text(
        context, whole->used ? ER_WARN_DATA_TRUNCATED : ER_TRUNCATED_WRONG_VALUE_FOR_FIELD,
        "an integer", number->bytes);
}

bool mkb_check_scale(const struct mkb_type *type, unsigned most_scale, struct mkb_error *err)
{
    if (type->scale > most_scale)
        return mkb_fail_sql(err, ER_TOO_BIG_SCALE, "the scale can be at most %u", most_scale);
    if (type->scale > type->length)
        return mkb_fail_sql(err, ER_M_BIGGER_THAN_D,
                            "the scale, %u, must not be more than the precision, %u", type->scale,
                            type->length);
    return true;
}

void mkb_put_length(struct mkb_buf *out, const struct mkb_type *type, bool with_scale)
{
    mkb_put_format(out, with_scale ? "(%u,%u)" : "(%u)", type->length, type->scale);
}

void mkb_put_sign_attributes(struct mkb_buf *out, const struct mkb_type *type)
{
    if (type->is_unsigned)
        mkb_put_text(out, " unsigned");
    if (type->zerofill)
        mkb_put_text(out, " zerofill");
}

/* Two codes of one set can stand for the same code point, so a conversion may not come back. */
static bool converts_back(const struct mkb_charset *charset, struct mkb_slice utf8,
                          struct mkb_slice text, bool *same, struct mkb_error *err)
{
    struct mkb_buf back = {0};
    bool ok = mkb_charset_convert(&back, charset, mkb_charset_utf8(), utf8, NULL, err);

    *same = mkb_slice_equal(mkb_buf_slice(&back), text);
    mkb_buf_free(&back);
    return ok;
}

bool mkb_print_text(struct mkb_buf *out, const struct mkb_collation *collation,
                    struct mkb_slice text, enum mkb_text_form *form, struct mkb_error *err)
{
    const struct mkb_charset *charset = collation ? collation->charset : mkb_charset_utf8();
    size_t start = out->size;
    bool readable = charset->encoding != MKB_ENCODING_BINARY, lossy = false;

    if (readable && charset->keeps_ascii && mkb_is_ascii(text)) {
        mkb_put_slice(out, text);
    } else if (readable) {
        if (!mkb_charset_convert(out, mkb_charset_utf8(), charset, text, &lossy, err))
            return false;
        readable = !lossy && (charset != mkb_charset_utf8() || mkb_is_utf8(text));
        if (readable && *charset->iconv_name &&
            !converts_back(charset, mkb_slice_after(mkb_buf_slice(out), start), text, &readable,
                           err))
            return false;
    }
    *form = readable ? MKB_TEXT_STRING : MKB_TEXT_HEX;
    if (!readable) {
        out->size = start;
        mkb_put_hex(out, text);
    }
    return true;
}

bool mkb_keep_scratch(struct mkb_value_context *context, struct mkb_buf *scratch,
                      struct mkb_slice *kept)
{
    bool ok = mkb_buf_check(scratch, context->err) &&
              mkb_arena_copy(context->arena, mkb_buf_slice(scratch), kept, context->err);

    mkb_buf_free(scratch);
    return ok;
}
