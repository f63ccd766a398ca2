/* The values that a scenario asks for in a column. */
#include "workload/values.h"

/* So that a row's size stays within 32 bits, and a slip does not ask for all memory. */
#define LONGEST_STRING (UINT64_C(64) << 20)

struct asked {
    struct mkb_values_maker *maker;
    const struct mkb_workload_request *request;
    const void **culprit;
};

static bool misfit(const struct asked *asked, const char *what, const char *suits)
{
    struct mkb_values_maker *maker = asked->maker;

    maker->text.size = 0;
    mkb_type_print(&maker->text, &maker->column->type, maker->context.dialect);
    return mkb_fail(maker->context.err, MKB_INVALID, "'%s' is for %s, but column '%.*s' is %s",
                    what, suits, MKB_SHOW(maker->column->name), mkb_buf_text(&maker->text));
}

static bool read_bound(const struct asked *asked, const struct mkb_workload_text *bound,
                       uint64_t *number)
{
    if (!bound->text.data)
        return true;
    *asked->culprit = bound->origin;
    return mkb_values_pack_text(asked->maker, bound->text, false) &&
           mkb_values_number(asked->maker, number);
}

static bool ask_bounds(const struct asked *asked)
{
    const struct mkb_workload_request *request = asked->request;
    struct mkb_values *values = asked->maker->values;
    bool is_sequence = request->kind == MKB_REQUEST_SEQUENCE;

    values->counts = is_sequence;
    if (is_sequence && !request->low.text.data && mkb_values_are_strings(values))
        return true;
    if (!mkb_values_are_numbers(values))
        return misfit(asked, is_sequence ? "sequence" : "range", "numbers, dates and times");

    uint64_t first = values->first, last = values->most;

    if (!read_bound(asked, &request->low, &first) || !read_bound(asked, &request->high, &last))
        return false;
    if (mkb_values_less(values, last, first))
        return mkb_fail(asked->maker->context.err, MKB_INVALID,
                        "the range ends before it starts; write the lower bound first");
    values->first = values->least = first;
    values->last = values->most = last;
    return true;
}

static bool ask_choices(const struct asked *asked)
{
    struct mkb_values_maker *maker = asked->maker;

    for (size_t i = 0; i < asked->request->choice_count; i++) {
        const struct mkb_workload_choice *choice = &asked->request->choices[i];

        *asked->culprit = choice->value.origin;
        if (!choice->value.text.data && !maker->column->nullable)
            return mkb_fail(maker->context.err, MKB_INVALID,
                            "column '%.*s' is NOT NULL; for the word, write \"null\" in quotes",
                            MKB_SHOW(maker->column->name));
        if (!choice->value.text.data) {
            maker->values->nulls = 0;
            if (!mkb_template_add_null(maker, choice->weight))
                return false;
        } else if (!mkb_values_pack_text(maker, choice->value.text, choice->binary) ||
                   !mkb_template_add(maker, choice->weight)) {
            return false;
        }
    }
    return true;
}

static bool ask_kind(const struct asked *asked)
{
    struct mkb_values_maker *maker = asked->maker;
    bool is_string = mkb_values_are_strings(maker->values);

    switch (asked->request->kind) {
    case MKB_REQUEST_SEQUENCE:
    case MKB_REQUEST_RANGE:
        return ask_bounds(asked);
    case MKB_REQUEST_CHOICE:
        memset(&maker->templates, 0, sizeof maker->templates);
        return ask_choices(asked);
    case MKB_REQUEST_PATTERN:
        *asked->culprit = asked->request->pattern.origin;
        return is_string ? mkb_template_add_pattern(maker, asked->request->pattern.text)
                         : misfit(asked, "pattern", "strings");
    case MKB_REQUEST_TEXT:
        maker->values->kind = MKB_VALUES_WORDS;
        return is_string || misfit(asked, "text", "strings");
    case MKB_REQUEST_EDGE:
        return mkb_template_add_edges(maker);
    default:
        return true;
    }
}

static bool ask_length(const struct asked *asked)
{
    struct mkb_values *values = asked->maker->values;
    uint64_t most = MKB_MIN(values->most, LONGEST_STRING);

    if (!mkb_values_are_strings(values))
        return misfit(asked, "length", "strings of random letters or of words");
    if (asked->request->most_length > most)
        return mkb_fail(asked->maker->context.err, MKB_INVALID,
                        "'length' can be at most %" PRIu64 " in column '%.*s'", most,
                        MKB_SHOW(asked->maker->column->name));
    values->first = asked->request->least_length;
    values->last = values->most = asked->request->most_length;
    return true;
}

bool mkb_values_request(struct mkb_values_maker *maker, const struct mkb_workload_request *request,
                        const void **culprit)
{
    const struct asked asked = {maker, request, culprit};

    *culprit = request->column.origin;
    if (!ask_kind(&asked))
        return false;
    *culprit = request->column.origin;
    if (request->has_length && !ask_length(&asked))
        return false;
    if (request->has_nulls && request->nulls && !maker->column->nullable)
        return mkb_fail(maker->context.err, MKB_INVALID,
                        "column '%.*s' is NOT NULL, so it takes no 'nulls'",
                        MKB_SHOW(maker->column->name));
    if (request->has_nulls)
        maker->values->nulls =
            (uint32_t)((request->nulls * MKB_NULL_DRAWS + MKB_SHARE_WHOLE / 2) / MKB_SHARE_WHOLE);
    return true;
}
