/*
 * Templates: fields that are packed once, as SQL would store them, and copied for each row with
 * their blanks filled in.
 */
#include "base/units.h"
#include "dialect/charset.h"
#include "types/geometry.h"
#include "types/vector.h"
#include "workload/values.h"

typedef MKB_LIST(struct mkb_blank) blank_list;

bool mkb_values_pack(struct mkb_values_maker *maker, const struct mkb_value *value)
{
    maker->field.size = 0;
    return mkb_value_pack(&maker->context, &maker->column->type, value, &maker->field) &&
           mkb_buf_check(&maker->field, maker->context.err);
}

static bool value_of_text(struct mkb_values_maker *maker, struct mkb_slice text,
                          struct mkb_value *value)
{
    bool truth = false;

    switch (maker->column->type.kind) {
    case MKB_TYPE_GEOMETRY:
        if (!mkb_geometry_from_text(&maker->context, text, maker->rules->srid, MKB_SHAPE_ANY,
                                    value))
            return false;
        return value->kind != MKB_VALUE_NULL ||
               mkb_fail(maker->context.err, MKB_INVALID, "'%.*s' is not a geometry in WKT",
                        MKB_SHOW(text));
    case MKB_TYPE_VECTOR:
        return mkb_vector_from_text(&maker->context, text, value);
    case MKB_TYPE_BIT:
    case MKB_TYPE_INTEGER:
        if (mkb_parse_bool(text, &truth))
            *value = (struct mkb_value){.kind = MKB_VALUE_UINT, .natural = truth};
        else if (mkb_parse_count(text, &value->ordinal))
            *value = (struct mkb_value){.kind = MKB_VALUE_UINT, .natural = value->ordinal};
        return true;
    default:
        return true;
    }
}

bool mkb_values_pack_text(struct mkb_values_maker *maker, struct mkb_slice text, bool binary)
{
    struct mkb_value value = {
        .kind = MKB_VALUE_STRING,
        .collation = mkb_collation_by_id(binary ? MKB_BINARY : MKB_UTF8MB4_BIN),
        .bytes = text,
    };

    return (binary || value_of_text(maker, text, &value)) && mkb_values_pack(maker, &value);
}

static bool add_template(struct mkb_values_maker *maker, struct mkb_slice field,
                         const blank_list *blanks, uint64_t weight)
{
    struct mkb_arena *arena = maker->context.arena;
    struct mkb_template *added = mkb_list_add_in(arena, &maker->templates, maker->context.err);

    if (!added || (field.data && !mkb_arena_copy(arena, field, &added->field, maker->context.err)))
        return false;
    added->blanks = blanks->items;
    added->blank_count = (uint32_t)blanks->count;
    added->weight_through = weight + (maker->templates.count > 1 ? added[-1].weight_through : 0);
    maker->values->kind = MKB_VALUES_TEMPLATES;
    maker->values->templates = maker->templates.items;
    maker->values->template_count = maker->templates.count;
    return true;
}

bool mkb_template_add(struct mkb_values_maker *maker, uint64_t weight)
{
    return add_template(maker, mkb_buf_slice(&maker->field), &(blank_list){0}, weight);
}

bool mkb_template_add_null(struct mkb_values_maker *maker, uint64_t weight)
{
    return add_template(maker, (struct mkb_slice){0}, &(blank_list){0}, weight);
}

static bool add_blank(struct mkb_values_maker *maker, blank_list *blanks, struct mkb_blank blank)
{
    struct mkb_blank *last = blanks->count ? &blanks->items[blanks->count - 1] : NULL;

    if (last && last->offset + last->size == blank.offset && last->least == blank.least &&
        last->radix == blank.radix) {
        last->size += blank.size;
        return true;
    }
    return mkb_list_push_in(maker->context.arena, blanks, blank, maker->context.err);
}

static bool pack_pattern(struct mkb_values_maker *maker, struct mkb_slice pattern, uint8_t digit,
                         uint8_t letter)
{
    struct mkb_buf *text = &maker->text;

    text->size = 0;
    for (size_t i = 0; i < pattern.size; i++) {
        uint8_t c = pattern.data[i];

        if (c == '\\' && i + 1 < pattern.size)
            mkb_put_byte(text, pattern.data[++i]);
        else
            mkb_put_byte(text, c == '#' ? digit : c == '?' ? letter : c);
    }
    return mkb_buf_check(text, maker->context.err) &&
           mkb_values_pack_text(maker, mkb_buf_slice(text), false);
}

/* In any character set, and inside JSON, the blanks are where two fillings differ. */
bool mkb_template_add_pattern(struct mkb_values_maker *maker, struct mkb_slice pattern)
{
    struct mkb_slice highest;
    blank_list blanks = {0};

    if (!pack_pattern(maker, pattern, '9', 'z') ||
        !mkb_arena_copy(maker->context.arena, mkb_buf_slice(&maker->field), &highest,
                        maker->context.err) ||
        !pack_pattern(maker, pattern, '0', 'a'))
        return false;
    for (uint32_t i = 0; i < highest.size; i++) {
        uint8_t least = maker->field.data[i];
        struct mkb_blank blank = {i, 1, least, (uint8_t)(highest.data[i] - least + 1)};

        if (blank.radix > 1 && !add_blank(maker, &blanks, blank))
            return false;
    }
    return add_template(maker, mkb_buf_slice(&maker->field), &blanks, 1);
}

bool mkb_template_add_json(struct mkb_values_maker *maker)
{
    /* Blanks stand only inside strings, where they cannot change a value's type or size. */
    static const char *const documents[] = {
        "{\"sku\": \"??:######\", \"count\": 3, \"active\": true, \"name\": \"??????????????\"}",
        "{\"ref\": \"##########\", \"tags\": [\"?????\", \"????????\"], \"score\": 4.5}",
        "{\"user\": {\"age\": 41, \"name\": \"?????????\"}, \"note\": null, \"zip\": \"#####\"}",
        "{\"id\": 70000, \"text\": \"????????????????????????????????????????????????\"}",
        "[{\"code\": \"????\", \"delta\": -12}, {\"code\": \"??????\", \"delta\": 250}, false]",
    };

    for (size_t i = 0; i < MKB_COUNT(documents); i++) {
        if (!mkb_template_add_pattern(maker, mkb_slice_text(documents[i])))
            return false;
    }
    return true;
}

/* Any byte but zero, which the server strips from the end of some fields. */
static bool add_bytes_blank(struct mkb_values_maker *maker, blank_list *blanks, size_t offset,
                            uint32_t size)
{
    return add_blank(maker, blanks, (struct mkb_blank){(uint32_t)offset, size, 1, 255});
}

bool mkb_template_add_geometry(struct mkb_values_maker *maker)
{
    static const char *const shapes[] = {
        [MKB_SHAPE_ANY] = "POINT(48 48)",
        [MKB_SHAPE_POINT] = "POINT(48 48)",
        [MKB_SHAPE_LINESTRING] = "LINESTRING(1 1,48 48,60 48)",
        [MKB_SHAPE_POLYGON] = "POLYGON((1 1,48 1,48 48,1 48,1 1))",
        [MKB_SHAPE_MULTIPOINT] = "MULTIPOINT(1 48,48 48)",
        [MKB_SHAPE_MULTILINESTRING] = "MULTILINESTRING((1 1,1 48),(48 1,48 48))",
        [MKB_SHAPE_MULTIPOLYGON] = "MULTIPOLYGON(((1 1,48 1,48 48,1 1)))",
        [MKB_SHAPE_COLLECTION] = "GEOMETRYCOLLECTION(POINT(1 48),LINESTRING(1 1,48 48))",
    };
    /* Each 48 becomes a number from 48 to 50, through the bytes below its top two. */
    static const uint8_t forty_eight[8] = {[6] = 0x48, [7] = 0x40};
    const struct mkb_buf *field = &maker->field;
    blank_list blanks = {0};

    if (!mkb_values_pack_text(maker, mkb_slice_text(shapes[maker->column->type.geometry]), false))
        return false;
    for (size_t i = 0; i + sizeof forty_eight <= field->size; i++) {
        if (memcmp(field->data + i, forty_eight, sizeof forty_eight) == 0 &&
            !add_bytes_blank(maker, &blanks, i + 3, 3))
            return false;
    }
    return add_template(maker, mkb_buf_slice(field), &blanks, 1);
}

bool mkb_template_add_vector(struct mkb_values_maker *maker)
{
    const struct mkb_type *type = &maker->column->type;
    struct mkb_buf *field = &maker->field;
    blank_list blanks = {0};

    field->size = 0;
    mkb_put_le(field, type->length * sizeof(float), type->prefix_size);
    for (uint32_t i = 0; i < type->length; i++) {
        if (!add_bytes_blank(maker, &blanks, field->size, 3))
            return false;
        /* The top byte leaves a float between 0.125 and 0.5, of either sign. */
        mkb_put_le(field, i % 2 ? 0xbe000000 : 0x3e000000, sizeof(float));
    }
    return mkb_buf_check(field, maker->context.err) &&
           add_template(maker, mkb_buf_slice(field), &blanks, 1);
}

bool mkb_template_add_address(struct mkb_values_maker *maker)
{
    enum mkb_type_kind kind = maker->column->type.kind;
    const char *text = kind == MKB_TYPE_UUID    ? "00000000-0000-4000-8000-000000000001"
                       : kind == MKB_TYPE_INET6 ? "2001:db8::1"
                                                : "10.0.0.1";
    uint32_t drawn = kind == MKB_TYPE_INET4 ? 3 : 7;
    blank_list blanks = {0};

    return mkb_values_pack_text(maker, mkb_slice_text(text), false) &&
           (kind != MKB_TYPE_UUID ||
            add_bytes_blank(maker, &blanks, maker->column->type.prefix_size, 6)) &&
           add_bytes_blank(maker, &blanks, maker->field.size - drawn, drawn) &&
           add_template(maker, mkb_buf_slice(&maker->field), &blanks, 1);
}
