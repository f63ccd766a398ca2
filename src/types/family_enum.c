/*
 * ENUM is a member's number from 1, or 0 for the empty error value; SET has a bit for each member.
 * Both are little-endian. A table map calls them STRING, with their own code and size as metadata.
 */
#include <math.h>

#include "base/sql_error.h"
#include "base/sql_text.h"
#include "base/text.h"
#include "types/numeral.h"
#include "types/scalar.h"

enum {
    MOST_SET_MEMBERS = 64,
    MOST_ENUM_DIGITS = 5,
};

static bool is_set(const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_SET;
}

static const struct mkb_collation *collation_of(const struct mkb_type *type)
{
    return type->collation ? type->collation : mkb_collation_by_id(MKB_UTF8MB4_BIN);
}

static bool decode(struct mkb_type *type)
{
    type->max_bytes = type->fixed_size = type->meta[1];
    return type->fixed_size >= 1 && type->fixed_size <= (is_set(type) ? 8 : 2);
}

static bool finish(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err)
{
    uint32_t most = is_set(type) ? MOST_SET_MEMBERS : UINT16_MAX;
    size_t set_size = mkb_bitmap_size(MKB_MAX(type->member_count, 1));

    (void)dialect;
    if (type->member_count > most)
        return mkb_fail_sql(err, is_set(type) ? ER_TOO_BIG_SET : ER_TOO_BIG_ENUM,
                            "the column can have at most %u members", most);
    type->code = MKB_FIELD_STRING;
    type->meta_size = 2;
    type->meta[0] = is_set(type) ? MKB_FIELD_SET : MKB_FIELD_ENUM;
    if (is_set(type))
        type->meta[1] = set_size > 4 ? 8 : (uint8_t)set_size;
    else
        type->meta[1] = type->member_count > UINT8_MAX ? 2 : 1;
    return decode(type);
}

static void print_type(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect)
{
    struct mkb_buf member = {0};
    struct mkb_error err = {0};

    (void)dialect;
    mkb_put_text(out, is_set(type) ? "set" : "enum");
    for (uint32_t i = 0; i < type->member_count; i++) {
        member.size = 0;
        if (!mkb_charset_convert(&member, mkb_charset_utf8(), collation_of(type)->charset,
                                 type->members[i], NULL, &err))
            out->failed = true;
        mkb_put_byte(out, i ? ',' : '(');
        mkb_put_sql_string(out, mkb_buf_slice(&member), "''");
    }
    if (type->member_count)
        mkb_put_byte(out, ')');
    mkb_buf_free(&member);
}

static uint64_t largest_value(const struct mkb_type *type)
{
    return is_set(type) ? mkb_low_bits(type->member_count) : type->member_count;
}

/* `*number` is the member's, from 1, or 0. */
static bool find_member(const struct mkb_type *type, struct mkb_slice name, uint64_t *number,
                        struct mkb_error *err)
{
    for (*number = 1; *number <= type->member_count; ++*number) {
        if (mkb_slice_equal(type->members[*number - 1], name))
            return true;
    }
    struct mkb_collation unpadded = *collation_of(type);

    unpadded.pads = false;
    for (*number = 1; *number <= type->member_count; ++*number) {
        struct mkb_slice member = type->members[*number - 1];
        int order;

        /* CONVERT TO CHARACTER SET can leave a member that is no longer text. */
        if (mkb_charset_span(unpadded.charset, member, SIZE_MAX) < member.size)
            continue;
        if (!mkb_collation_compare(&unpadded, member, name, &order, err))
            return false;
        if (!order)
            return true;
    }
    *number = 0;
    return true;
}

/* The size of what comes before the first comma. */
static size_t first_name_size(const struct mkb_charset *charset, struct mkb_slice list)
{
    uint8_t memory[8];
    struct mkb_buf comma = mkb_buf_fixed(memory, sizeof memory);
    size_t size = 0;

    mkb_charset_repeat(&comma, charset, ',', 1);
    while (size + comma.size <= list.size && memcmp(list.data + size, memory, comma.size) != 0)
        size += comma.size;
    return size + comma.size <= list.size ? size : list.size;
}

static bool find_members(const struct mkb_type *type, struct mkb_slice list, uint64_t *bits,
                         bool *all_known, struct mkb_error *err)
{
    const struct mkb_charset *charset = collation_of(type)->charset;
    struct mkb_cursor in = mkb_cursor_of(list);

    *bits = 0;
    *all_known = true;
    while (list.size && !in.overrun) {
        size_t size = first_name_size(charset, mkb_slice_of(in.at, in.left));
        uint64_t number;

        if (!find_member(type, mkb_take(&in, size), &number, err))
            return false;
        if (number)
            *bits |= UINT64_C(1) << (number - 1);
        else
            *all_known = false;
        mkb_take(&in, charset->min_bytes);
    }
    return true;
}

static bool adjust_member(struct mkb_value_context *context, struct mkb_slice text)
{
    return mkb_adjust_text(context, ER_WARN_DATA_TRUNCATED, "among the column's members", text);
}

static bool put_number(struct mkb_value_context *context, const struct mkb_type *type,
                       uint64_t number, struct mkb_buf *out)
{
    bool fits = number <= largest_value(type) && (number || is_set(type));

    mkb_put_le(out,
               is_set(type) ? number & largest_value(type)
               : fits       ? number
                            : 0,
               type->fixed_size);
    return fits ||
           mkb_adjust(context, ER_WARN_DATA_TRUNCATED,
                      "the column's members do not make the number %" PRId64, (int64_t)number);
}

/* Text that names no member may spell a value's number. */
static bool pack_digits(struct mkb_value_context *context, const struct mkb_type *type,
                        struct mkb_slice text, struct mkb_buf *out)
{
    struct mkb_numeral numeral;
    uint64_t number = 0;
    bool is_number = mkb_numeral_scan(&numeral, text) &&
                     (is_set(type) || text.size <= MOST_ENUM_DIGITS) &&
                     numeral.whole.data + numeral.whole.size == text.data + text.size;

    if (is_number && (!mkb_parse_uint(numeral.whole, &number) ||
                      (numeral.negative && (is_set(type) || !number))))
        return mkb_refuse(context->err, "servers differ on which members '%.*s' means; name them",
                          MKB_SHOW(text));
    is_number = is_number && !numeral.negative;
    if (is_number && context->dialect->has[MKB_MEMBER_DIGITS_READ_AS_INTEGER])
        return put_number(context, type, number, out);
    is_number = is_number && number <= largest_value(type);
    mkb_put_le(out, is_number ? number : 0, type->fixed_size);
    return is_number || adjust_member(context, text);
}

static bool pack_string(struct mkb_value_context *context, const struct mkb_type *type,
                        const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value string;
    uint64_t number;
    bool all_known = true;

    if (!mkb_value_to_string(context, value, collation_of(type), &string))
        return false;

    struct mkb_slice text = string.bytes;

    if (!mkb_collation_is_binary(string.collation))
        text = mkb_charset_trim(string.collation->charset, text);
    if (!(is_set(type) ? find_members(type, text, &number, &all_known, context->err)
                       : find_member(type, text, &number, context->err)))
        return false;
    if (!number && value->collation && value->collation->charset->min_bytes > 1)
        all_known = is_set(type) && !string.bytes.size;
    else if (!number && (!is_set(type) || string.bytes.size))
        return pack_digits(context, type, is_set(type) ? string.bytes : text, out);
    mkb_put_le(out, number, type->fixed_size);
    return all_known || adjust_member(context, text);
}

static bool pack(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out)
{
    struct mkb_value bits;
    uint64_t number;
    double real;

    if (value->origin && value->origin->kind == MKB_TYPE_BIT) {
        if (!mkb_value_to_number(context, value, &bits))
            return false;
        value = &bits;
    }
    number = value->natural;
    if (value->kind >= MKB_VALUE_STRING)
        return pack_string(context, type, value, out);
    if (value->kind == MKB_VALUE_DOUBLE || value->kind == MKB_VALUE_DECIMAL) {
        if (!mkb_value_to_double(context, value, &real))
            return false;
        if (is_set(type) && !(fabs(real) < 0x1p63))
            return mkb_refuse(context->err, "servers differ on so large a SET; write an integer");
        number = fabs(real) < 0x1p63 ? (uint64_t)(int64_t)real : 0;
    }
    return put_number(context, type, number, out);
}

static void pack_first_member(const struct mkb_type *type, struct mkb_buf *out)
{
    mkb_put_le(out, 1, type->fixed_size);
}

static bool check(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err)
{
    uint64_t number = mkb_load_le(field.data, type->fixed_size);

    return !type->member_count || number <= largest_value(type) ||
           mkb_fail(err, MKB_CORRUPT, "%s of %u members cannot be %" PRIu64,
                    is_set(type) ? "a SET" : "an ENUM", type->member_count, number);
}

/* The members' names, borrowed if there is one at most, and else written to `scratch`. */
static struct mkb_slice names_of(const struct mkb_type *type, uint64_t number,
                                 struct mkb_buf *scratch)
{
    if (!number)
        return MKB_LITERAL("");
    if (!is_set(type))
        return type->members[number - 1];
    if (!(number & (number - 1)))
        return type->members[__builtin_ctzll(number)];
    for (; number; number &= number - 1) {
        if (scratch->size)
            mkb_charset_repeat(scratch, collation_of(type)->charset, ',', 1);
        mkb_put_slice(scratch, type->members[__builtin_ctzll(number)]);
    }
    return mkb_buf_slice(scratch);
}

static bool unpack(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value)
{
    uint64_t number = mkb_load_le(field.data, type->fixed_size);
    struct mkb_buf scratch = {0};

    if (!type->member_count) {
        value->kind = MKB_VALUE_UINT;
        value->natural = number;
        return true;
    }
    if (!check(type, field, context->err))
        return false;
    value->kind = MKB_VALUE_STRING;
    value->collation = collation_of(type);
    value->ordinal = number;
    value->bytes = names_of(type, number, &scratch);
    return (!scratch.data && !scratch.failed) || mkb_keep_scratch(context, &scratch, &value->bytes);
}

static bool print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err)
{
    uint64_t number = mkb_load_le(field.data, type->fixed_size);
    struct mkb_buf scratch = {0};

    if (!type->member_count) {
        *form = MKB_TEXT_NUMBER;
        mkb_put_uint(out, number);
        return true;
    }
    bool ok = check(type, field, err) &&
              mkb_print_text(out, type->collation, names_of(type, number, &scratch), form, err) &&
              mkb_buf_check(&scratch, err);

    mkb_buf_free(&scratch);
    return ok;
}

static bool sort_key(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     uint32_t prefix, struct mkb_error *err)
{
    (void)prefix, (void)err;
    mkb_put_be(out, mkb_load_le(field.data, type->fixed_size), type->fixed_size);
    return true;
}

#define SHARED_MEMBERS                                                                             \
    .finish = finish, .decode = decode, .print_type = print_type, .pack = pack, .unpack = unpack,  \
    .check = check, .print = print, .sort_key = sort_key, .to_number = mkb_ordinal_to_number

const struct mkb_family mkb_enum_family = {SHARED_MEMBERS, .pack_implicit = pack_first_member};
const struct mkb_family mkb_set_family = {SHARED_MEMBERS};
