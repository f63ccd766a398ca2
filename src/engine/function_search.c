/* Functions that look for one string in another, or pick one from a list. */
#include "engine/function_text.h"

static bool give_integer(const struct mkb_call *call, int64_t integer)
{
    *call->result = mkb_int_value(integer);
    return true;
}

static bool compared_text(const struct mkb_call *call, size_t index, struct mkb_slice *text)
{
    return mkb_operand_string(call->values, &call->args[index], call->bound->compare_collation,
                              text);
}

static bool same_unpadded(const struct mkb_call *call, struct mkb_slice a, struct mkb_slice b,
                          bool *same)
{
    struct mkb_collation unpadded = *call->bound->compare_collation;
    int order;

    unpadded.pads = false;
    if (!mkb_collation_compare(&unpadded, a, b, &order, call->values->err))
        return false;
    *same = order == 0;
    return true;
}

static bool find(const struct mkb_call *call, size_t text_index, size_t part_index)
{
    const struct mkb_collation *collation = call->bound->compare_collation;
    struct mkb_slice text, part;
    int64_t position = 1;
    bool found;

    if (!compared_text(call, text_index, &text) || !compared_text(call, part_index, &part) ||
        (call->arg_count > 2 && !mkb_operand_count(call->values, &call->args[2], &position)))
        return false;
    if (!collation->is_bin && collation->charset->max_bytes > 1 &&
        !(mkb_is_ascii(text) && mkb_is_ascii(part)))
        return mkb_refuse(call->values->err,
                          "servers differ on %s beyond ASCII in %s; add COLLATE %s",
                          call->bound->function->name, collation->name,
                          mkb_charset_bin(collation->charset)->name);
    if (position < 1 || (uint64_t)position - 1 > mkb_charset_length(collation->charset, text))
        return give_integer(call, 0);

    struct mkb_cursor in = mkb_cursor_of(text);

    mkb_take(&in, mkb_charset_left(collation->charset, text, (size_t)position - 1).size);
    for (; in.left >= part.size; position++) {
        found = mkb_slice_equal(mkb_slice_of(in.at, part.size), part);
        if (!found && !collation->is_bin &&
            !same_unpadded(call, mkb_slice_of(in.at, part.size), part, &found))
            return false;
        if (found)
            return give_integer(call, position);
        mkb_take(&in, mkb_charset_left(collation->charset, mkb_slice_of(in.at, in.left), 1).size);
    }
    return give_integer(call, 0);
}

static bool locate(const struct mkb_call *call)
{
    return find(call, 1, 0);
}

static bool instr(const struct mkb_call *call)
{
    return find(call, 0, 1);
}

static bool compare_strings(const struct mkb_call *call)
{
    struct mkb_slice a, b;
    int order;

    return compared_text(call, 0, &a) && compared_text(call, 1, &b) &&
           mkb_collation_compare(call->bound->compare_collation, a, b, &order, call->values->err) &&
           give_integer(call, MKB_COMPARE(order, 0));
}

static bool find_in_set(const struct mkb_call *call)
{
    const struct mkb_charset *charset = call->bound->compare_collation->charset;
    struct mkb_slice wanted, list;
    bool found;

    if (!compared_text(call, 0, &wanted) || !compared_text(call, 1, &list))
        return false;
    if (charset->min_bytes > 1)
        return mkb_refuse(call->values->err, "FIND_IN_SET is not supported in %s", charset->name);

    /* A SET is searched by its members, which count whether or not the value has them. */
    const struct mkb_type *set = call->args[1].origin;

    if (set && set->kind == MKB_TYPE_SET && !call->bound->args[0]->sources) {
        for (uint32_t i = 0; i < set->member_count; i++) {
            if (!same_unpadded(call, set->members[i], wanted, &found))
                return false;
            if (found)
                return give_integer(call, call->args[1].ordinal >> i & 1 ? i + 1 : 0);
        }
        return give_integer(call, 0);
    }
    struct mkb_cursor in = mkb_cursor_of(list);

    for (int64_t position = 1; list.size && !in.overrun; position++) {
        const uint8_t *comma = memchr(in.at, ',', in.left);

        if (!same_unpadded(call, mkb_take(&in, comma ? (size_t)(comma - in.at) : in.left), wanted,
                           &found))
            return false;
        if (found)
            return give_integer(call, position);
        mkb_take_byte(&in);
    }
    return give_integer(call, 0);
}

/* Where the `nth` separator starts, from 1, or the text's size. `*count` is how many it passed. */
static size_t find_separator(const struct mkb_charset *charset, struct mkb_slice text,
                             struct mkb_slice separator, uint64_t nth, uint64_t *count)
{
    size_t at = 0;

    for (*count = 0; at < text.size;) {
        if (!has_at(text, at, separator))
            at += mkb_charset_left(charset, mkb_slice_after(text, at), 1).size;
        else if (++*count == nth)
            break;
        else
            at += separator.size;
    }
    return at;
}

static bool overlaps_itself(struct mkb_slice separator)
{
    for (size_t size = 1; size < separator.size; size++) {
        if (memcmp(separator.data, separator.data + separator.size - size, size) == 0)
            return true;
    }
    return false;
}

static bool substring_index(const struct mkb_call *call)
{
    struct mkb_slice text, separator;
    int64_t wanted;
    uint64_t count;

    if (!text_of(call, 0, &text) || !text_of(call, 1, &separator) ||
        !mkb_operand_count(call->values, &call->args[2], &wanted))
        return false;
    if (!wanted || !separator.size)
        return give_slice(call, MKB_LITERAL(""));

    size_t end = find_separator(charset_of(call), text, separator, MKB_MAX(wanted, 0), &count);

    if (wanted > 0 || -(uint64_t)wanted > count)
        return give_slice(call, mkb_slice_of(text.data, end));

    size_t start =
        find_separator(charset_of(call), text, separator, count + (uint64_t)wanted + 1, &count);

    /* In a one-byte set the server searches from the right, which finds other overlaps. */
    if (charset_of(call)->max_bytes == 1 && overlaps_itself(separator) &&
        memmem(text.data + start + 1, MKB_MIN(text.size - start - 1, 2 * separator.size - 2),
               separator.data, separator.size))
        return mkb_refuse(call->values->err,
                          "SUBSTRING_INDEX cannot count separators that overlap");
    start += separator.size;
    return give_slice(call, mkb_slice_after(text, start));
}

static bool element(const struct mkb_call *call)
{
    struct mkb_slice text;
    int64_t index = 0;

    if (call->args[0].kind != MKB_VALUE_NULL &&
        !mkb_operand_count(call->values, &call->args[0], &index))
        return false;
    if (index < 1 || (uint64_t)index >= call->arg_count || call->args[index].kind == MKB_VALUE_NULL)
        return true;
    return text_of(call, (size_t)index, &text) && give_slice(call, text);
}

static bool resolve_element(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_merge_collations(scope, bound, 1, bound->arg_count);
}

static bool resolve_substring_index(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_merge_collations(scope, bound, 0, 2);
}

static bool resolve_search(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return mkb_resolve_comparison(scope, bound, 2);
}

const struct mkb_function mkb_search_functions[] = {
    {"LOCATE", 2, 3, MKB_VALUE_INT, 0, locate, resolve_search},
    {"INSTR", 2, 2, MKB_VALUE_INT, 0, instr, resolve_search},
    {"STRCMP", 2, 2, MKB_VALUE_INT, 0, compare_strings, resolve_search},
    {"FIND_IN_SET", 2, 2, MKB_VALUE_INT, 0, find_in_set, resolve_search},
    {"SUBSTRING_INDEX", 3, 3, MKB_VALUE_STRING, 0, substring_index, resolve_substring_index},
    {"ELT", 2, MKB_ANY_COUNT, MKB_VALUE_STRING, MKB_TAKES_NULL, element, resolve_element},
    {0},
};
