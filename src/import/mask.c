#include "import/mask.h"

#include "base/text.h"
#include "binlog/event_rows.h"
#include "dialect/charset.h"
#include "import/mask_sql.h"
#include "import/mask_value.h"
#include "import/yaml_out.h"
#include "scenario/given_keys.h"
#include "scenario/given_rows.h"

struct mkb_mask {
    struct mkb_error *err;
    struct mkb_error fault; /* why a value could not be masked */
    struct mkb_value_mask values;
    struct mkb_arena arena; /* for one event */
    struct mkb_buf bytes, note;
    struct mkb_mapped_table table;
    struct mkb_map dropped;
    struct mkb_map members; /* see rank_member */
};

struct mkb_mask *mkb_mask_new(struct mkb_error *err)
{
    struct mkb_mask *mask = calloc(1, sizeof *mask);

    if (!mask) {
        mkb_fail_memory(err);
        return NULL;
    }
    mask->err = err;
    mask->values.cipher = mkb_cipher_new(err);
    if (mask->values.cipher)
        return mask;
    free(mask);
    return NULL;
}

void mkb_mask_free(struct mkb_mask *mask)
{
    if (!mask)
        return;
    mkb_cipher_free(mask->values.cipher);
    mkb_buf_free(&mask->values.text);
    mkb_buf_free(&mask->bytes);
    mkb_buf_free(&mask->note);
    mkb_arena_free(&mask->arena);
    mkb_map_free(&mask->dropped);
    mkb_map_free(&mask->members);
    free(mask);
}

const struct mkb_map *mkb_mask_dropped(const struct mkb_mask *mask)
{
    return &mask->dropped;
}

/* Counts `what`, after the words that are in `note`. */
static bool drop(struct mkb_mask *mask, const char *what)
{
    mkb_put_text(&mask->note, what);

    struct mkb_map_entry *entry =
        mkb_buf_check(&mask->note, mask->err)
            ? mkb_map_insert(&mask->dropped, mkb_buf_slice(&mask->note), mask->err)
            : NULL;

    mask->note.size = 0;
    return entry && ++entry->number;
}

bool mkb_mask_drop_event(struct mkb_mask *mask, const struct mkb_event *event)
{
    mkb_put_format(&mask->note, "%s event (type %u)", mkb_event_type_name(event->header.type),
                   event->header.type);
    return drop(mask, ", which has no other form than raw");
}

/* After a call on `values` that failed. */
static bool goes_on(struct mkb_mask *mask)
{
    bool has_memory = mask->fault.status != MKB_NO_MEMORY;

    mask->fault = (struct mkb_error){0};
    return has_memory || mkb_fail_memory(mask->err);
}

/* After one that nothing can stand in for. */
static bool pass_fault(struct mkb_mask *mask)
{
    *mask->err = mask->fault;
    return false;
}

/* Replaces the bytes by a copy that may be changed. */
static uint8_t *own(struct mkb_mask *mask, struct mkb_slice *bytes)
{
    return mkb_arena_copy(&mask->arena, *bytes, bytes, mask->err) ? (uint8_t *)bytes->data : NULL;
}

static bool mask_with(struct mkb_mask *mask, struct mkb_slice *bytes,
                      void (*change)(struct mkb_cipher *cipher, uint8_t *bytes, size_t size))
{
    uint8_t *copy = own(mask, bytes);

    if (copy)
        change(mask->values.cipher, copy, bytes->size);
    return copy;
}

static bool mask_xa_id(struct mkb_mask *mask, struct mkb_xa_id *id)
{
    id->format = (uint32_t)mkb_cipher_magnitude(mask->values.cipher, id->format);
    return mask_with(mask, &id->global, mkb_cipher_bytes) &&
           mask_with(mask, &id->branch, mkb_cipher_bytes);
}

static bool mask_statement(struct mkb_mask *mask, struct mkb_slice *text,
                           const struct mkb_sql_options *options)
{
    struct mkb_slice original = *text;
    uint8_t *copy = own(mask, text);

    return copy && (mkb_mask_sql(&mask->values, original, copy, options) ||
                    (goes_on(mask) &&
                     drop(mask, "text of a statement whose literals cannot be told apart")));
}

static bool mask_query(struct mkb_mask *mask, struct mkb_event *event, bool *is_masked)
{
    struct mkb_query *query = &event->body.query;
    struct mkb_decoder decoder = {mkb_cursor_of(query->status), .err = &mask->fault};
    struct mkb_query_status status = {0};

    *is_masked = mkb_query_status_decode(&decoder, &status);
    if (!*is_masked)
        return goes_on(mask);

    const struct mkb_collation *client =
        mkb_collation_by_id(status.number[MKB_STATUS_CHARSETS] & UINT16_MAX);
    const struct mkb_sql_options options = {
        &event->file->dialect, status.number[MKB_STATUS_SQL_MODE], client ? client->charset : NULL};

    if (status.unknown.size && !drop(mask, "unknown status variables of a query"))
        return false;
    status.unknown.size = 0;
    if (!mask_with(mask, &status.text[MKB_STATUS_INVOKER], mkb_cipher_text) ||
        !mask_with(mask, &status.invoker_host, mkb_cipher_text))
        return false;
    mkb_query_status_encode(&mask->bytes, &status);
    query->status = mkb_buf_slice(&mask->bytes);
    return mask_statement(mask, &event->plain,
                          client && mkb_status_has(&status, MKB_STATUS_SQL_MODE) ? &options : NULL);
}

static bool mask_user_var(struct mkb_mask *mask, struct mkb_user_var *variable)
{
    struct mkb_cursor value = mkb_cursor_of(variable->value);
    struct mkb_type type;

    if (!mask_with(mask, &variable->name, mkb_cipher_text))
        return false;
    if (variable->is_null)
        return true;
    variable->flags.size = MKB_MIN(variable->flags.size, 1);
    if (variable->type == MKB_USER_VAR_STRING) {
        uint8_t *copy = own(mask, &variable->value);

        return copy && (mkb_mask_characters(&mask->values, mkb_collation_by_id(variable->collation),
                                            copy, variable->value.size) ||
                        pass_fault(mask));
    }

    bool has_type = variable->type == MKB_USER_VAR_DECIMAL
                        ? mkb_type_decode(&type, MKB_FIELD_DECIMAL, &value, &mask->fault)
                        : mkb_user_var_number_type(variable, &type);

    mkb_put_bytes(&mask->bytes, variable->value.data, variable->value.size - value.left);
    if (has_type && value.left == type.fixed_size &&
        mkb_mask_field(&mask->values, &type, mkb_take_rest(&value), &mask->bytes)) {
        variable->value = mkb_buf_slice(&mask->bytes);
        return true;
    }
    *variable = (struct mkb_user_var){variable->name, .is_null = 1};
    return goes_on(mask) && drop(mask, "value of a user variable");
}

/* The members of ENUM and SET are masked as in the DDL, and unknown metadata is left out. */
static bool mask_table_map(struct mkb_mask *mask, struct mkb_event *event)
{
    struct mkb_table_map *map = &event->body.table_map;
    struct mkb_cursor in = mkb_cursor_of(map->optional_metadata);
    struct mkb_decoder decoder = {.type = MKB_EVENT_TABLE_MAP, .err = mask->err};

    map->optional_metadata.size = 0;
    mkb_table_map_encode(&mask->bytes, map);
    while (in.left) {
        uint8_t tag = mkb_take_byte(&in);
        struct mkb_slice value = mkb_take(&in, mkb_take_packed(&in));

        if (tag && tag <= MKB_META_DIMENSIONS)
            mkb_put_tagged(&mask->bytes, tag, value);
        else if (!drop(mask, "unknown field of a table map"))
            return false;
    }
    event->stored_body = mkb_buf_slice(&mask->bytes);
    event->table = &mask->table;
    decoder.in = mkb_cursor_of(event->stored_body);
    if (!mkb_buf_check(&mask->bytes, mask->err) || !mkb_table_map_decode(&decoder, map) ||
        !mkb_table_map_describe(map, &event->file->dialect, &mask->table, &mask->arena, mask->err))
        return false;
    for (uint32_t i = 0; i < mask->table.schema.column_count; i++) {
        const struct mkb_type *type = &mask->table.schema.columns[i].type;

        for (uint32_t member = 0; member < type->member_count; member++) {
            if (!mkb_mask_characters(&mask->values, type->collation,
                                     (uint8_t *)type->members[member].data,
                                     type->members[member].size))
                return pass_fault(mask);
        }
    }
    return true;
}

/* A value that cannot be masked gives way to the one that its type starts with. */
static bool blank_value(struct mkb_mask *mask, const struct mkb_schema *schema, uint32_t column)
{
    const struct mkb_type *type = &schema->columns[column].type;

    mkb_type_pack_implicit(type, &mask->bytes);
    mkb_put_format(&mask->note, "value in column %" PRIu32 " of ", column + 1);
    mkb_put_yaml_bytes(&mask->note, schema->database);
    mkb_put_byte(&mask->note, '.');
    mkb_put_yaml_bytes(&mask->note, schema->name);
    return goes_on(mask) && drop(mask, "");
}

/*
 * Where a log does not list the members of an ENUM or a SET, a value becomes its rank among the
 * column's values by first appearance. That is a member too, and tells only which are equal.
 */
static bool rank_member(struct mkb_mask *mask, const struct mkb_schema *schema, uint32_t column,
                        struct mkb_slice field)
{
    struct mkb_buf *key = &mask->values.text;

    key->size = 0;
    mkb_put_counted(key, schema->database, 2);
    mkb_put_counted(key, schema->name, 2);
    mkb_put_le(key, column, 2);
    mkb_put_byte(key, (uint8_t)field.size);

    size_t column_size = key->size;

    mkb_put_slice(key, field);
    if (!mkb_buf_check(key, mask->err))
        return false;

    struct mkb_map_entry *entry = mkb_map_find(&mask->members, mkb_buf_slice(key));

    if (!entry) {
        entry = mkb_map_insert(&mask->members, mkb_slice_of(key->data, column_size), mask->err);

        uint64_t rank = entry && mkb_load_le(field.data, field.size) ? ++entry->number : 0;

        if (!entry || !(entry = mkb_map_insert(&mask->members, mkb_buf_slice(key), mask->err)))
            return false;
        entry->number = rank;
    }
    mkb_put_le(&mask->bytes, entry->number, field.size);
    return true;
}

static bool mask_column(struct mkb_mask *mask, const struct mkb_schema *schema,
                        const struct mkb_image *image, uint32_t column)
{
    const struct mkb_type *type = &schema->columns[column].type;
    size_t start = mask->bytes.size;

    if (mkb_type_has_members(type) && !type->member_count)
        return rank_member(mask, schema, column, image->fields[column]);
    if ((mkb_image_is_partial(image, column) ? mkb_mask_json_changes : mkb_mask_field)(
            &mask->values, type, image->fields[column], &mask->bytes))
        return true;
    mask->bytes.size = start;
    return blank_value(mask, schema, column);
}

static bool mask_image(struct mkb_mask *mask, const struct mkb_schema *schema,
                       const struct mkb_image *image)
{
    struct mkb_buf *out = &mask->bytes;

    if (!image->columns)
        return true;
    mkb_put_slice(out, image->options);
    mkb_put_bytes(out, image->bytes.data, mkb_bitmap_size(image->held));
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (image->fields[i].data && !mask_column(mask, schema, image, i))
            return false;
    }
    return true;
}

static bool mask_rows(struct mkb_mask *mask, struct mkb_event *event, bool *is_masked)
{
    enum {
        MOST_PARTITION_BYTES = 5
    };
    struct mkb_slice *extra = &event->body.rows.extra;
    struct mkb_row_walk walk;

    if (extra->size &&
        (extra->data[0] != MKB_ROWS_EXTRA_PARTITION || extra->size > MOST_PARTITION_BYTES)) {
        extra->size = 0;
        if (!drop(mask, "extra data of a rows event"))
            return false;
    }
    *is_masked = event->table && mkb_rows_start_certain(event, &walk, &mask->fault);
    while (*is_masked && mkb_row_walk_more(&walk) &&
           (*is_masked = mkb_row_walk_next(&walk, &mask->fault))) {
        if (!mask_image(mask, &event->table->schema, &walk.before) ||
            !mask_image(mask, &event->table->schema, &walk.after))
            return false;
        mkb_arena_reset(&mask->arena);
    }
    event->plain = mkb_buf_slice(&mask->bytes);
    return *is_masked || goes_on(mask);
}

static bool mask_body(struct mkb_mask *mask, struct mkb_event *event, bool *is_masked)
{
    struct mkb_cipher *cipher = mask->values.cipher;
    struct mkb_body *body = &event->body;

    switch (body->kind) {
    case MKB_BODY_QUERY:
        return mask_query(mask, event, is_masked);
    case MKB_BODY_ROWS_QUERY:
        if (body->rows_query.length)
            body->rows_query.length = (uint8_t)body->rows_query.text.size;
        return mask_statement(mask, &body->rows_query.text, NULL);
    case MKB_BODY_TABLE_MAP:
        return mask_table_map(mask, event);
    case MKB_BODY_ROWS:
        return mask_rows(mask, event, is_masked);
    case MKB_BODY_USER_VAR:
        return mask_user_var(mask, &body->user_var);
    case MKB_BODY_INTVAR:
        body->intvar.value = mkb_cipher_magnitude(cipher, body->intvar.value);
        return true;
    case MKB_BODY_RAND:
        body->rand = (struct mkb_rand){mkb_cipher_magnitude(cipher, body->rand.seed1),
                                       mkb_cipher_magnitude(cipher, body->rand.seed2)};
        return true;
    case MKB_BODY_FILE_BLOCK:
        return mask_with(mask, &body->file_block.data, mkb_cipher_text);
    case MKB_BODY_INCIDENT:
        return mask_with(mask, &body->incident.message, mkb_cipher_text);
    case MKB_BODY_XA_PREPARE:
        return mask_xa_id(mask, &body->xa_prepare.id);
    case MKB_BODY_MARIA_GTID:
        return mask_xa_id(mask, &body->maria_gtid_event.xa);
    case MKB_BODY_OPAQUE:
        *is_masked = !body->opaque.bytes.size;
        return true;
    default:
        return true; /* it holds only numbers that the server counts, and the names of files */
    }
}

bool mkb_mask_event(struct mkb_mask *mask, const struct mkb_event *event, struct mkb_event *masked,
                    bool *is_masked)
{
    *masked = *event;
    *is_masked = true;
    mask->bytes.size = 0;
    mkb_arena_reset(&mask->arena);
    mask->values.context = mkb_given_values(&event->file->dialect, &mask->arena, &mask->fault);
    return mask_body(mask, masked, is_masked) && mkb_buf_check(&mask->bytes, mask->err) &&
           mkb_cipher_check(mask->values.cipher, mask->err);
}
