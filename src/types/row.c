#include "types/row.h"

#include "types/value.h"

static inline size_t field_size(const struct mkb_type *type, const uint8_t *at)
{
    return type->prefix_size ? type->prefix_size + mkb_load_le(at, type->prefix_size)
                             : type->fixed_size;
}

size_t mkb_row_split(const struct mkb_schema *schema, struct mkb_slice row,
                     struct mkb_slice *fields)
{
    const struct mkb_column *columns = schema->columns;
    const uint8_t *at = row.data + mkb_bitmap_size(schema->column_count);

    for (size_t i = 0, count = schema->column_count; i < count; i++) {
        fields[i] = mkb_bit(row.data, i) ? (struct mkb_slice){0}
                                         : mkb_slice_of(at, field_size(&columns[i].type, at));
        at += fields[i].size;
    }
    return (size_t)(at - row.data);
}

size_t mkb_row_size(const struct mkb_schema *schema, const uint8_t *row)
{
    size_t size = mkb_bitmap_size(schema->column_count);

    for (uint32_t i = 0; i < schema->column_count; i++)
        size += mkb_bit(row, i) ? 0 : field_size(&schema->columns[i].type, row + size);
    return size;
}

uint8_t *mkb_row_start(struct mkb_buf *out, const struct mkb_schema *schema, size_t count,
                       size_t room)
{
    uint8_t *nulls = mkb_buf_extend(out, mkb_bitmap_size(count) + room);

    if (nulls)
        mkb_row_store_nulls(nulls, schema, count);
    return nulls;
}

void mkb_row_join(struct mkb_buf *out, const struct mkb_schema *schema,
                  const struct mkb_slice *fields, const uint8_t *present)
{
    size_t count = 0, size = 0;

    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (!present || mkb_bit(present, i)) {
            count++;
            size += fields[i].size;
        }
    }
    uint8_t *nulls = mkb_row_start(out, schema, count, size);

    if (!nulls)
        return;

    uint8_t *at = nulls + mkb_bitmap_size(count);

    for (uint32_t i = 0, bit = 0; i < schema->column_count; i++) {
        if (present && !mkb_bit(present, i))
            continue;
        if (fields[i].data)
            at = mempcpy(at, fields[i].data, fields[i].size);
        else
            mkb_set_bit(nulls, bit);
        bit++;
    }
}

bool mkb_row_sort_key(struct mkb_buf *out, const struct mkb_schema *schema,
                      const struct mkb_key *key, const struct mkb_slice *fields, bool *has_null,
                      struct mkb_error *err)
{
    *has_null = false;
    for (uint32_t i = 0; i < key->part_count; i++) {
        const struct mkb_key_part *part = &key->parts[i];
        const struct mkb_column *column = &schema->columns[part->column];
        struct mkb_slice field = fields[part->column];
        size_t start = out->size;

        if (column->nullable)
            mkb_put_byte(out, field.data != NULL);
        if (!field.data)
            *has_null = true;
        else if (!mkb_field_sort_key(out, &column->type, field, part->prefix, err))
            return false;
        for (size_t at = start; part->descending && at < out->size; at++)
            out->data[at] ^= 0xff;
    }
    return mkb_buf_check(out, err);
}

uint32_t mkb_server_field_size(const struct mkb_type *type)
{
    if (mkb_type_is_short_string(type) || mkb_type_is_address(type))
        return type->max_bytes + (type->kind == MKB_TYPE_VARCHAR ? type->prefix_size : 0);
    return type->prefix_size ? type->prefix_size + sizeof(uint64_t) : type->fixed_size;
}

uint32_t mkb_server_row_size(const struct mkb_schema *schema)
{
    uint32_t size = 0, bits = 0;

    for (uint32_t i = 0; i < schema->column_count; i++) {
        size += schema->columns[i].is_virtual ? 0 : mkb_server_field_size(&schema->columns[i].type);
        bits += schema->columns[i].nullable;
    }
    /* A row of fixed length has a bit to mark it as deleted. */
    return size + (uint32_t)mkb_bitmap_size(bits + !schema->packs_rows);
}
