/* Functions of strings. */
#include "engine/function_text.h"

static bool resolve_like_first(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_merge_collations(scope, bound, 0, 1);
}

static bool join(const struct mkb_call *call, size_t first, struct mkb_slice separator)
{
    struct mkb_buf joined = {0};
    struct mkb_slice part, before = {0};
    bool ok = true;

    for (size_t i = first;
         ok && i < call->arg_count && joined.size <= call->eval->max_allowed_packet; i++) {
        if (call->args[i].kind == MKB_VALUE_NULL || !(ok = text_of(call, i, &part)))
            continue;
        mkb_put_slice(&joined, before);
        mkb_put_slice(&joined, part);
        before = separator;
    }
    return give_buffer(call, &joined, ok);
}

static bool concat(const struct mkb_call *call)
{
    return join(call, 0, (struct mkb_slice){0});
}

static bool concat_with_separator(const struct mkb_call *call)
{
    struct mkb_slice separator;

    return call->args[0].kind == MKB_VALUE_NULL ||
           (text_of(call, 0, &separator) && join(call, 1, separator));
}

/* Appends `size` bytes of `text` said over and over. */
static void put_cycle(struct mkb_buf *out, struct mkb_slice text, size_t size)
{
    uint8_t *at = size ? mkb_buf_extend(out, size) : NULL;

    if (!at)
        return;
    memcpy(at, text.data, MKB_MIN(size, text.size));
    for (size_t done = text.size; done < size; done *= 2)
        memcpy(at + done, at, MKB_MIN(done, size - done));
}

static bool repeat(const struct mkb_call *call)
{
    struct mkb_buf repeated = {0};
    struct mkb_slice text;
    int64_t count;

    if (!text_of(call, 0, &text) || !mkb_operand_count(call->values, &call->args[1], &count))
        return false;
    if (count <= 0 || !text.size)
        return give_slice(call, MKB_LITERAL(""));
    if ((uint64_t)count > call->eval->max_allowed_packet / text.size)
        return give_too_large(call);
    put_cycle(&repeated, text, text.size * (size_t)count);
    return give_buffer(call, &repeated, true);
}

static bool pad(const struct mkb_call *call, bool on_left)
{
    struct mkb_slice text, filler;
    struct mkb_buf padded = {0};
    int64_t wanted;

    if (!text_of(call, 0, &text) || !text_of(call, 2, &filler) ||
        !mkb_operand_count(call->values, &call->args[1], &wanted))
        return false;
    if (wanted < 0)
        return true;

    size_t length = mkb_charset_length(charset_of(call), text);
    size_t period = mkb_charset_length(charset_of(call), filler);

    if ((size_t)wanted <= length)
        return give_slice(call, mkb_charset_left(charset_of(call), text, (size_t)wanted));
    if (!period)
        return mkb_refuse(call->values->err, "servers differ on padding with an empty string");
    if ((uint64_t)wanted > call->eval->max_allowed_packet / charset_of(call)->max_bytes)
        return give_too_large(call);

    size_t missing = (size_t)wanted - length;

    if (!on_left)
        mkb_put_slice(&padded, text);
    put_cycle(&padded, filler,
              missing / period * filler.size +
                  mkb_charset_left(charset_of(call), filler, missing % period).size);
    if (on_left)
        mkb_put_slice(&padded, text);
    return give_buffer(call, &padded, true);
}

static bool pad_left(const struct mkb_call *call)
{
    return pad(call, true);
}

static bool pad_right(const struct mkb_call *call)
{
    return pad(call, false);
}

static bool change_case(const struct mkb_call *call, bool upper)
{
    struct mkb_buf changed = {0};
    struct mkb_slice text;

    return text_of(call, 0, &text) &&
           give_buffer(call, &changed,
                       mkb_collation_change_case(&changed, call->bound->collation, text, upper,
                                                 call->values->err));
}

static bool upper(const struct mkb_call *call)
{
    return change_case(call, true);
}

static bool lower(const struct mkb_call *call)
{
    return change_case(call, false);
}

/* `count` characters from `position`, which is 1 for the first and -1 for the last. */
static bool give_part(const struct mkb_call *call, int64_t position, int64_t count, bool clamps)
{
    struct mkb_slice text;

    if (!text_of(call, 0, &text))
        return false;

    int64_t length = (int64_t)mkb_charset_length(charset_of(call), text);
    int64_t skipped = position < 0 ? length + position : position - 1;

    if (count <= 0 || skipped >= length || (skipped < 0 && !clamps))
        return give_slice(call, MKB_LITERAL(""));

    size_t start = mkb_charset_left(charset_of(call), text, (size_t)MKB_MAX(skipped, 0)).size;

    return give_slice(
        call, mkb_charset_left(charset_of(call), mkb_slice_after(text, start), (size_t)count));
}

static bool substring(const struct mkb_call *call)
{
    int64_t position, count = INT64_MAX;

    return mkb_operand_count(call->values, &call->args[1], &position) &&
           (call->arg_count < 3 || mkb_operand_count(call->values, &call->args[2], &count)) &&
           give_part(call, position, count, false);
}

static bool left(const struct mkb_call *call)
{
    int64_t count;

    return mkb_operand_count(call->values, &call->args[1], &count) &&
           give_part(call, 1, count, false);
}

static bool right(const struct mkb_call *call)
{
    int64_t count;

    return mkb_operand_count(call->values, &call->args[1], &count) &&
           give_part(call, -MKB_MAX(count, 1), count, true);
}

static bool trim_sides(const struct mkb_call *call, bool leading, bool trailing)
{
    struct mkb_value space =
        mkb_string_value(MKB_LITERAL(" "), mkb_collation_by_id(MKB_ASCII_GENERAL_CI));
    struct mkb_slice text, unwanted;

    if (!text_of(call, 0, &text) ||
        !mkb_operand_string(call->values, call->arg_count > 1 ? &call->args[1] : &space,
                            call->bound->collation, &unwanted))
        return false;
    if (call->arg_count > 1 && charset_of(call)->hides_ascii)
        return mkb_refuse(call->values->err, "TRIM ... FROM is not supported in %s",
                          charset_of(call)->name);
    while (leading && has_at(text, 0, unwanted))
        text = mkb_slice_after(text, unwanted.size);
    while (trailing && text.size >= unwanted.size &&
           has_at(text, text.size - unwanted.size, unwanted))
        text.size -= unwanted.size;
    return give_slice(call, text);
}

static bool trim(const struct mkb_call *call)
{
    return trim_sides(call, true, true);
}

static bool trim_left(const struct mkb_call *call)
{
    return trim_sides(call, true, false);
}

static bool trim_right(const struct mkb_call *call)
{
    return trim_sides(call, false, true);
}

static bool replace(const struct mkb_call *call)
{
    struct mkb_slice text, from, to;
    struct mkb_buf replaced = {0};

    if (!text_of(call, 0, &text) || !text_of(call, 1, &from) || !text_of(call, 2, &to))
        return false;
    while (text.size && replaced.size <= call->eval->max_allowed_packet) {
        bool found = has_at(text, 0, from);
        struct mkb_slice passed = found ? from : mkb_charset_left(charset_of(call), text, 1);

        mkb_put_slice(&replaced, found ? to : passed);
        text = mkb_slice_after(text, passed.size);
    }
    return give_buffer(call, &replaced, true);
}

static bool measure(const struct mkb_call *call, bool in_characters)
{
    struct mkb_value text;

    if (!mkb_value_to_string(call->values, &call->args[0], NULL, &text))
        return false;
    *call->result = mkb_int_value(
        (int64_t)(in_characters ? mkb_charset_length(text.collation->charset, text.bytes)
                                : text.bytes.size));
    return true;
}

static bool byte_length(const struct mkb_call *call)
{
    return measure(call, false);
}

static bool char_length(const struct mkb_call *call)
{
    return measure(call, true);
}

static bool first_byte(const struct mkb_call *call)
{
    struct mkb_value text;

    if (!mkb_value_to_string(call->values, &call->args[0], NULL, &text))
        return false;
    *call->result = mkb_int_value(text.bytes.size ? text.bytes.data[0] : 0);
    return true;
}

static bool from_codes(const struct mkb_call *call)
{
    struct mkb_buf bytes = {0};
    struct mkb_value whole;
    bool ok = true;

    for (size_t i = 0; ok && i < call->arg_count; i++) {
        if (call->args[i].kind == MKB_VALUE_NULL ||
            !(ok = mkb_value_to_integer(call->values, &call->args[i], &whole)))
            continue;

        uint32_t code = (uint32_t)whole.natural;

        mkb_put_be(&bytes, code, 1 + (code > 0xff) + (code > 0xffff) + (code > 0xffffff));
    }
    return give_buffer(call, &bytes, ok);
}

static bool spaces(const struct mkb_call *call)
{
    struct mkb_buf text = {0};
    int64_t count;

    if (!mkb_operand_count(call->values, &call->args[0], &count))
        return false;
    if (count > (int64_t)(call->eval->max_allowed_packet / charset_of(call)->min_bytes))
        return give_too_large(call);
    mkb_charset_repeat(&text, charset_of(call), ' ', (size_t)MKB_MAX(count, 0));
    return give_buffer(call, &text, true);
}

static bool reverse(const struct mkb_call *call)
{
    struct mkb_buf reversed = {0};
    struct mkb_slice text;

    if (!text_of(call, 0, &text))
        return false;
    for (uint8_t *out = mkb_buf_extend(&reversed, text.size); out && text.size;) {
        struct mkb_slice first = mkb_charset_left(charset_of(call), text, 1);

        text = mkb_slice_after(text, first.size);
        memcpy(out + text.size, first.data, first.size);
    }
    return give_buffer(call, &reversed, true);
}

static bool resolve_pad(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return resolve_like_first(scope, bound) && mkb_collation_merge(scope, bound, bound->args[2], 2);
}

const struct mkb_function mkb_string_functions[] = {
    {"CONCAT", 1, MKB_ANY_COUNT, MKB_VALUE_STRING, MKB_STOPS_AT_NULL, concat,
     mkb_resolve_collation},
    {"CONCAT_WS", 2, MKB_ANY_COUNT, MKB_VALUE_STRING, MKB_TAKES_NULL, concat_with_separator,
     mkb_resolve_collation},
    {"REPEAT", 2, 2, MKB_VALUE_STRING, 0, repeat, resolve_like_first},
    {"LPAD", 3, 3, MKB_VALUE_STRING, 0, pad_left, resolve_pad},
    {"RPAD", 3, 3, MKB_VALUE_STRING, 0, pad_right, resolve_pad},
    {"UPPER", 1, 1, MKB_VALUE_STRING, 0, upper, resolve_like_first},
    {"UCASE", 1, 1, MKB_VALUE_STRING, 0, upper, resolve_like_first},
    {"LOWER", 1, 1, MKB_VALUE_STRING, 0, lower, resolve_like_first},
    {"LCASE", 1, 1, MKB_VALUE_STRING, 0, lower, resolve_like_first},
    {"SUBSTRING", 2, 3, MKB_VALUE_STRING, 0, substring, resolve_like_first},
    {"SUBSTR", 2, 3, MKB_VALUE_STRING, 0, substring, resolve_like_first},
    {"MID", 3, 3, MKB_VALUE_STRING, 0, substring, resolve_like_first},
    {"LEFT", 2, 2, MKB_VALUE_STRING, 0, left, resolve_like_first},
    {"RIGHT", 2, 2, MKB_VALUE_STRING, 0, right, resolve_like_first},
    {"TRIM", 1, 2, MKB_VALUE_STRING, 0, trim, mkb_resolve_collation},
    {"LTRIM", 1, 2, MKB_VALUE_STRING, 0, trim_left, mkb_resolve_collation},
    {"RTRIM", 1, 2, MKB_VALUE_STRING, 0, trim_right, mkb_resolve_collation},
    {"REPLACE", 3, 3, MKB_VALUE_STRING, 0, replace, mkb_resolve_collation},
    {"LENGTH", 1, 1, MKB_VALUE_INT, 0, byte_length},
    {"OCTET_LENGTH", 1, 1, MKB_VALUE_INT, 0, byte_length},
    {"CHAR_LENGTH", 1, 1, MKB_VALUE_INT, 0, char_length},
    {"CHARACTER_LENGTH", 1, 1, MKB_VALUE_INT, 0, char_length},
    {"ASCII", 1, 1, MKB_VALUE_INT, 0, first_byte},
    {"CHAR", 1, MKB_ANY_COUNT, MKB_VALUE_STRING, MKB_TAKES_NULL, from_codes, resolve_binary},
    {"SPACE", 1, 1, MKB_VALUE_STRING, 0, spaces},
    {"REVERSE", 1, 1, MKB_VALUE_STRING, 0, reverse, resolve_like_first},
    {0},
};
