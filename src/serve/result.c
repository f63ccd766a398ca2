#include "serve/result.h"

#include "dialect/charset.h"
#include "engine/catalog.h"

enum column_flag {
    NOT_NULL = 0x1,
    PRIMARY_KEY = 0x2,
    IS_BLOB = 0x10,
    UNSIGNED = 0x20,
    ZEROFILL = 0x40,
    BINARY = 0x80,
    IS_ENUM = 0x100,
    AUTO_INCREMENT = 0x200,
    IS_SET = 0x800,
};

enum {
    FLOATING_SCALE = 31,
    USUAL_TEXT_CHARACTERS = 1024,
};

struct wire_type {
    uint8_t code, scale;
    uint16_t flags;
    uint32_t length;                       /* in characters */
    const struct mkb_collation *collation; /* NULL for bytes */
};

static void type_of_string_column(const struct mkb_type *type, struct wire_type *wire)
{
    wire->code = type->kind == MKB_TYPE_VARCHAR ? MKB_FIELD_VAR_STRING
                 : type->kind == MKB_TYPE_BLOB  ? MKB_FIELD_BLOB
                                                : MKB_FIELD_STRING;
    wire->flags = type->kind == MKB_TYPE_BLOB   ? IS_BLOB
                  : type->kind == MKB_TYPE_ENUM ? IS_ENUM
                  : type->kind == MKB_TYPE_SET  ? IS_SET
                                                : 0;
    wire->length = type->kind == MKB_TYPE_BLOB      ? type->max_bytes
                   : type->kind <= MKB_TYPE_VARCHAR ? type->length
                                                    : USUAL_TEXT_CHARACTERS;
    wire->collation =
        type->collation ? type->collation : mkb_collation_by_id(MKB_LATIN1_SWEDISH_CI);
}

static struct wire_type type_of_column(const struct mkb_type *type)
{
    static const uint8_t integer_digits[] = {[1] = 4, [2] = 6, [3] = 9, [4] = 11, [8] = 20};
    struct wire_type wire = {type->code, type->scale,
                             (type->is_unsigned ? UNSIGNED : 0) | (type->zerofill ? ZEROFILL : 0),
                             type->length};

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        wire.length = type->has_length ? type->length : integer_digits[type->width];
        break;
    case MKB_TYPE_DECIMAL:
        wire.length += (type->scale > 0) + !type->is_unsigned;
        break;
    case MKB_TYPE_FLOAT:
    case MKB_TYPE_DOUBLE:
        wire.scale = type->has_scale ? type->scale : FLOATING_SCALE;
        wire.length = type->has_scale ? type->length : type->kind == MKB_TYPE_FLOAT ? 12 : 22;
        break;
    case MKB_TYPE_BIT:
    case MKB_TYPE_YEAR:
        wire.flags |= UNSIGNED;
        wire.length = type->kind == MKB_TYPE_YEAR ? 4 : type->length;
        break;
    case MKB_TYPE_DATE:
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
    case MKB_TYPE_TIMESTAMP:
        wire.code = (uint8_t[]){MKB_FIELD_DATE, MKB_FIELD_TIME, MKB_FIELD_DATETIME,
                                MKB_FIELD_TIMESTAMP}[type->kind - MKB_TYPE_DATE];
        wire.flags = BINARY;
        wire.length =
            (type->kind < MKB_TYPE_DATETIME ? 10 : 19) + (type->scale ? 1U + type->scale : 0);
        break;
    case MKB_TYPE_JSON:
    case MKB_TYPE_GEOMETRY:
    case MKB_TYPE_VECTOR:
        wire.flags = IS_BLOB | BINARY;
        wire.length = UINT32_MAX;
        break;
    default:
        type_of_string_column(type, &wire);
    }
    return wire;
}

static struct wire_type type_of(const struct mkb_result_column *column)
{
    const struct mkb_bound *value = column ? column->value : NULL;
    struct wire_type wire = {
        .code = MKB_FIELD_VAR_STRING, .scale = FLOATING_SCALE, .length = USUAL_TEXT_CHARACTERS};

    if (!column)
        return wire;
    if (column->type)
        return type_of_column(column->type);
    if (!value || value->result == MKB_VALUE_INT || value->result == MKB_VALUE_UINT)
        return (struct wire_type){MKB_FIELD_LONGLONG, 0,
                                  value && value->result == MKB_VALUE_UINT ? UNSIGNED : 0, 21};
    wire.collation =
        value->collation ? value->collation : mkb_collation_by_id(MKB_UTF8MB4_GENERAL_CI);
    return wire;
}

/* Text goes out in the character set that the client asked for. */
static const struct mkb_collation *sent_collation(const struct mkb_connection *connection,
                                                  const struct wire_type *wire)
{
    if (!wire->collation || mkb_collation_is_binary(wire->collation))
        return mkb_collation_by_id(MKB_BINARY);
    return connection->results ? connection->results : wire->collation;
}

static uint16_t flags_of_place(const struct mkb_result_column *column)
{
    const struct mkb_schema *schema = column->table->schema;
    uint16_t flags =
        (schema->columns[column->value->column].nullable ? 0 : NOT_NULL) |
        (column->table->rules[column->value->column].auto_increment ? AUTO_INCREMENT : 0);

    for (uint32_t i = 0; schema->clustered && i < schema->keys[0].part_count; i++)
        flags |= schema->keys[0].parts[i].column == column->value->column ? PRIMARY_KEY : 0;
    return flags;
}

void mkb_result_describe(struct mkb_connection *connection, const struct mkb_result_column *column)
{
    const struct mkb_schema none = {0},
                            *schema = column && column->table ? column->table->schema : &none;
    struct wire_type wire = type_of(column);
    const struct mkb_collation *collation = sent_collation(connection, &wire);
    struct mkb_buf *out = mkb_packet_begin(&connection->out);

    if (schema != &none)
        wire.flags |= flags_of_place(column) |
                      (wire.collation && mkb_collation_is_binary(collation) ? BINARY : 0);
    mkb_put_packed_text(out, MKB_LITERAL("def"));
    mkb_put_packed_text(out, schema->database);
    mkb_put_packed_text(out, schema->name);
    mkb_put_packed_text(out, schema->name);
    mkb_put_packed_text(out, column ? column->name : MKB_LITERAL("?"));
    mkb_put_packed_text(out,
                        schema != &none ? schema->columns[column->value->column].name : none.name);
    mkb_put_byte(out, 12); /* the size of the rest */
    mkb_put_le(out, collation->id, 2);
    mkb_put_le(out, MKB_MIN((uint64_t)wire.length * collation->charset->max_bytes, UINT32_MAX), 4);
    mkb_put_byte(out, wire.code);
    mkb_put_le(out, wire.flags, 2);
    mkb_put_byte(out, wire.scale);
    mkb_put_le(out, 0, 2);
    mkb_packet_end(&connection->out);
}

static bool put_as_text(struct mkb_inquiry *inquiry, struct mkb_buf *out,
                        const struct wire_type *wire, const struct mkb_value *value)
{
    const struct mkb_collation *collation = sent_collation(inquiry->connection, wire);
    struct mkb_value text;

    if (!mkb_value_to_string(&inquiry->values, value,
                             mkb_collation_is_binary(collation) ? NULL : collation, &text))
        return false;
    mkb_put_packed_text(out, text.bytes);
    return true;
}

static void put_temporal(struct mkb_buf *out, const struct mkb_value *value)
{
    const struct mkb_temporal *time = &value->temporal;

    if (value->kind == MKB_VALUE_TIME) {
        mkb_put_byte(out, 12);
        mkb_put_byte(out, time->negative);
        mkb_put_le(out, time->hour / 24, 4);
    } else {
        mkb_put_byte(out, value->kind == MKB_VALUE_DATE ? 4 : 11);
        mkb_put_le(out, time->year, 2);
        mkb_put_bytes(out, (uint8_t[]){time->month, time->day}, 2);
    }
    if (value->kind != MKB_VALUE_DATE) {
        mkb_put_bytes(out, (uint8_t[]){time->hour % 24, time->minute, time->second}, 3);
        mkb_put_le(out, time->microsecond, 4);
    }
}

static bool put_as_binary(struct mkb_inquiry *inquiry, struct mkb_buf *out,
                          const struct wire_type *wire, const struct mkb_value *value)
{
    size_t width = mkb_binary_integer_width(wire->code);
    struct mkb_value whole;

    if (width) {
        if (!mkb_value_to_integer(&inquiry->values, value, &whole))
            return false;
        mkb_put_le(out, whole.natural, width);
    } else if (wire->code == MKB_FIELD_FLOAT) {
        mkb_put_le(out, mkb_float_bits((float)value->real), 4);
    } else if (wire->code == MKB_FIELD_DOUBLE) {
        mkb_put_le(out, mkb_double_bits(value->real), 8);
    } else if (mkb_value_is_temporal(value) && wire->code != MKB_FIELD_VAR_STRING) {
        put_temporal(out, value);
    } else {
        return put_as_text(inquiry, out, wire, value);
    }
    return true;
}

bool mkb_result_row(struct mkb_inquiry *inquiry, const struct mkb_result_column *columns,
                    const struct mkb_value *values, size_t count)
{
    enum {
        TEXT_NULL = 251,
        BITMAP_OFFSET = 2
    };
    bool binary = inquiry->form == MKB_BINARY_ROWS, ok = true;
    struct mkb_buf *out = mkb_packet_begin(&inquiry->connection->out);
    size_t bitmap_at = out->size + 1;

    if (binary)
        mkb_put_repeat(out, 0, 1 + mkb_bitmap_size(BITMAP_OFFSET + count));
    for (size_t i = 0; ok && !out->failed && i < count; i++) {
        struct wire_type wire = type_of(&columns[i]);

        if (values[i].kind != MKB_VALUE_NULL)
            ok = (binary ? put_as_binary : put_as_text)(inquiry, out, &wire, &values[i]);
        else if (binary)
            mkb_set_bit(out->data + bitmap_at, BITMAP_OFFSET + i);
        else
            mkb_put_byte(out, TEXT_NULL);
    }
    (ok ? mkb_packet_end : mkb_packet_abandon)(&inquiry->connection->out);
    return ok;
}
