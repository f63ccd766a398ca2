/* The boundary values of each type. */
#include "workload/field.h"

enum {
    LONGEST_EDGE = 65536 /* characters: enough for a third byte of length */
};

/* Candidates, each ended by '|'. A column takes those that it can store. */
static const char *const spelled_edges[MKB_TYPE_KIND_COUNT] = {
    [MKB_TYPE_FLOAT] = "3.402823466e38|-3.402823466e38|1.175494351e-38|1e-45|16777216|0.1|",
    [MKB_TYPE_DOUBLE] = ("1.7976931348623157e308|-1.7976931348623157e308|2.2250738585072014e-308|"
                         "5e-324|9007199254740992|0.1|"),
    [MKB_TYPE_YEAR] = "0000|2000|",
    [MKB_TYPE_DATE] = "1969-12-31|2024-02-29|",
    [MKB_TYPE_DATETIME] = "1969-12-31 23:59:59|2024-02-29 12:00:00|2038-01-19 03:14:08|",
    [MKB_TYPE_TIME] = "24:00:00|",
    [MKB_TYPE_JSON] = ("null|true|0|\"\"|{}|[]|-32769|32768|-9223372036854775808|"
                       "18446744073709551615|1.7976931348623157e308|{\"\": [[[{}]]]}|"
                       "\"\\u0000\\\"\\\\\xf0\x9f\x98\x80\"|"),
    [MKB_TYPE_GEOMETRY] = "POINT(0 0)|POINT(-90 90)|GEOMETRYCOLLECTION EMPTY|",
    [MKB_TYPE_VECTOR] = "[0]|[-3.4028234e38]|",
    [MKB_TYPE_UUID] = "00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff|",
    [MKB_TYPE_INET6] = "::|::1|::ffff:192.0.2.1|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff|",
    [MKB_TYPE_INET4] = "0.0.0.0|255.255.255.255|",
};

/* Keys count on the templates being distinct. */
static bool add_field(struct mkb_values_maker *maker)
{
    for (size_t i = 0; i < maker->templates.count; i++) {
        if (mkb_slice_equal(maker->templates.items[i].field, mkb_buf_slice(&maker->field)))
            return true;
    }
    return mkb_buf_check(&maker->field, maker->context.err) && mkb_template_add(maker, 1);
}

static bool offer(struct mkb_values_maker *maker, struct mkb_slice text)
{
    struct mkb_error *err = maker->context.err;

    if (mkb_values_pack_text(maker, text, false))
        return add_field(maker);
    if (err->status == MKB_NO_MEMORY)
        return false;
    *err = (struct mkb_error){0};
    return true;
}

static bool offer_built(struct mkb_values_maker *maker)
{
    bool ok = mkb_buf_check(&maker->text, maker->context.err) &&
              offer(maker, mkb_buf_slice(&maker->text));

    maker->text.size = 0;
    return ok;
}

static bool offer_each(struct mkb_values_maker *maker, const char *list)
{
    for (const char *end; list && (end = strchr(list, '|')); list = end + 1) {
        if (!offer(maker, mkb_slice_of(list, (size_t)(end - list))))
            return false;
    }
    return true;
}

/* Both ends, the values around zero, and where an unsigned number would turn negative. */
static bool offer_numbers(struct mkb_values_maker *maker, const struct mkb_values *range)
{
    uint64_t step = range->step, most = range->most;
    uint64_t middle = range->least || step > 1 ? most : most / 2 + 1;
    const uint64_t numbers[] = {range->least, -step, 0, step, middle, most};

    for (size_t i = 0; i < MKB_COUNT(numbers); i++) {
        if (mkb_values_less(range, numbers[i], range->least) ||
            mkb_values_less(range, most, numbers[i]))
            continue;
        maker->field.size = 0;

        uint8_t *at = mkb_buf_extend(&maker->field, range->fixed_size);

        if (!at)
            return mkb_fail_memory(maker->context.err);
        mkb_field_write_number(range, at, numbers[i]);
        if (!add_field(maker))
            return false;
    }
    return true;
}

/* All nines, and the least step, with either sign. */
static bool offer_decimals(struct mkb_values_maker *maker)
{
    const struct mkb_type *type = &maker->column->type;
    struct mkb_buf *text = &maker->text;

    for (int i = 0; i < 4; i++) {
        char digit = i < 2 ? '9' : '0';

        mkb_put_text(text, i % 2 ? "-0" : "0");
        mkb_put_repeat(text, (uint8_t)digit, type->length - type->scale);
        if (type->scale)
            mkb_put_byte(text, '.');
        mkb_put_repeat(text, (uint8_t)digit, type->scale);
        if (digit == '0' && !text->failed)
            text->data[text->size - 1] = '1';
        if (!offer_built(maker))
            return false;
    }
    return true;
}

static bool offer_strings(struct mkb_values_maker *maker, uint64_t most)
{
    /* Characters of one to four bytes in UTF-8. */
    static const char *const characters[] = {"z", "\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x98\x80"};
    const uint64_t lengths[] = {0, 1, 255, 256, MKB_MIN(most, LONGEST_EDGE)};

    for (size_t i = 0; i < MKB_COUNT(lengths) + MKB_COUNT(characters) - 1; i++) {
        size_t length = MKB_MIN(i, MKB_COUNT(lengths) - 1);

        for (uint64_t n = MKB_MIN(lengths[length], i > length ? 256 : most); n; n--)
            mkb_put_text(&maker->text, characters[i - length]);
        if (!offer_built(maker))
            return false;
    }
    return offer(maker, MKB_LITERAL("\0")) && offer_each(maker, " a |NULL|'\"\\%_|\r\n\t|");
}

bool mkb_template_add_edges(struct mkb_values_maker *maker)
{
    const struct mkb_type *type = &maker->column->type;
    enum mkb_type_kind kind = maker->holds_json ? MKB_TYPE_JSON : type->kind;

    mkb_values_settle(maker->values);
    maker->text.size = 0;

    const struct mkb_values usual = *maker->values;

    if (mkb_values_are_strings(&usual))
        return offer_strings(maker, usual.most);
    if (kind == MKB_TYPE_DECIMAL || (usual.kind == MKB_VALUES_REAL && type->has_scale))
        return offer_decimals(maker) && offer_each(maker, "0|");
    if (usual.kind == MKB_VALUES_REAL)
        return offer_each(maker, "0|") && offer_each(maker, spelled_edges[kind]);
    /* A geometry of one shape keeps its usual value, as none of the others may fit. */
    if (kind != MKB_TYPE_GEOMETRY)
        memset(&maker->templates, 0, sizeof maker->templates);
    return (!mkb_values_are_numbers(&usual) || offer_numbers(maker, &usual)) &&
           offer_each(maker, spelled_edges[kind]);
}
