#include "binlog/fields.h"

#include "base/text.h"
#include "binlog/event_rows.h"

static void show(struct mkb_visitor *visitor, const char *name, enum mkb_shown_as shown_as,
                 struct mkb_slice bytes)
{
    visitor->visit(visitor, &(struct mkb_event_field){name, shown_as, bytes, .text = bytes});
}

static void show_frame(struct mkb_visitor *visitor, const char *name, enum mkb_shown_as shown_as)
{
    show(visitor, name, shown_as, mkb_slice_of(NULL, 0));
}

static void show_derived(struct mkb_visitor *visitor, const char *name, struct mkb_slice text)
{
    visitor->visit(visitor, &(struct mkb_event_field){name, MKB_AS_TEXT, .text = text});
}

enum {
    MAX_COLUMN_NAME_SIZE = 256
};

static const char *column_name(char name[MAX_COLUMN_NAME_SIZE + 2], const struct mkb_schema *schema,
                               uint32_t index)
{
    struct mkb_buf text = mkb_buf_fixed(name, MAX_COLUMN_NAME_SIZE + 2);
    struct mkb_slice own = schema->columns[index].name;

    if (own.size && own.size <= MAX_COLUMN_NAME_SIZE) {
        mkb_put_slice(&text, own);
    } else {
        mkb_put_byte(&text, '@');
        mkb_put_uint(&text, index + 1);
    }
    name[text.size] = '\0';
    return name;
}

static void walk_image(struct mkb_visitor *visitor, const char *side, const struct mkb_image *image,
                       const struct mkb_schema *schema)
{
    char name[MAX_COLUMN_NAME_SIZE + 2];

    if (!image->columns)
        return;
    show_frame(visitor, side, MKB_AS_GROUP);
    if (image->options.size)
        show(visitor, "value_options", MKB_AS_FILLER, image->options);
    show(visitor, "null_bitmap", MKB_AS_FILLER,
         mkb_slice_of(image->bytes.data, mkb_bitmap_size(image->held)));
    for (uint32_t i = 0; i < schema->column_count; i++) {
        struct mkb_event_field field = {.bytes = image->fields[i],
                                        .type = &schema->columns[i].type};

        if (!mkb_bit(image->columns, i))
            continue;
        field.name = column_name(name, schema, i);
        field.shown_as = MKB_AS_COLUMN;
        field.number = field.bytes.data && mkb_image_is_partial(image, i);
        visitor->visit(visitor, &field);
    }
    show_frame(visitor, "", MKB_AS_END);
}

static void walk_rows(const struct mkb_event *event, struct mkb_visitor *visitor)
{
    struct mkb_row_walk walk;
    struct mkb_error unreadable;
    uint64_t count;

    if (event->table) {
        show_derived(visitor, "db", event->table->schema.database);
        show_derived(visitor, "table", event->table->schema.name);
    }
    if (mkb_rows_are_opaque(event) || !mkb_rows_count(event, &count, &unreadable) ||
        !mkb_event_rows(event, &walk, &unreadable)) {
        show(visitor, "rows_data", MKB_AS_BYTES, event->plain);
        return;
    }
    show_frame(visitor, "rows", MKB_AS_LIST);
    while (count-- && mkb_row_walk_next(&walk, &unreadable)) {
        show_frame(visitor, "row", MKB_AS_GROUP);
        walk_image(visitor, "before", &walk.before, &walk.table->schema);
        walk_image(visitor, "after", &walk.after, &walk.table->schema);
        show_frame(visitor, "", MKB_AS_END);
    }
    show_frame(visitor, "", MKB_AS_END);
}

static void walk_columns(const struct mkb_event *event, struct mkb_visitor *visitor)
{
    const struct mkb_schema *schema = &event->table->schema;

    show_frame(visitor, "columns", MKB_AS_LIST);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        char room[96];
        struct mkb_buf text = mkb_buf_fixed(room, sizeof room);
        struct mkb_type type = schema->columns[i].type;

        type.member_count = 0;
        if (mkb_type_has_members(&type))
            mkb_put_text(&text, type.kind == MKB_TYPE_SET ? "set" : "enum");
        else
            mkb_type_print(&text, &type, &event->file->dialect);
        show_derived(visitor, "column", mkb_buf_slice(&text));
    }
    show_frame(visitor, "", MKB_AS_END);
}

static bool walk_gtid_set(const struct mkb_event *event, struct mkb_visitor *visitor,
                          struct mkb_error *err)
{
    struct mkb_buf text = {0};
    bool ok = mkb_previous_gtids_print(&text, &event->body.previous_gtids, ",", "", err) &&
              mkb_buf_check(&text, err);

    if (ok)
        show_derived(visitor, "gtids", mkb_buf_slice(&text));
    mkb_buf_free(&text);
    return ok;
}

/* What takes more than the body's own bytes to show. */
static bool walk_meaning(const struct mkb_event *event, struct mkb_visitor *visitor,
                         struct mkb_error *err)
{
    char room[128];
    struct mkb_buf gtid = mkb_buf_fixed(room, sizeof room);

    if (event->body.kind == MKB_BODY_PREVIOUS_GTIDS)
        return walk_gtid_set(event, visitor, err);
    if (event->body.kind == MKB_BODY_ROWS)
        walk_rows(event, visitor);
    else if (event->body.kind == MKB_BODY_TABLE_MAP)
        walk_columns(event, visitor);
    else if (event->header.type == MKB_EVENT_QUERY_COMPRESSED)
        show(visitor, "query", MKB_AS_TEXT, event->plain);
    else if (event->role == MKB_ROLE_GTID && mkb_event_group_print(&gtid, event->group))
        show_derived(visitor, "gtid", mkb_buf_slice(&gtid));
    return true;
}

bool mkb_event_walk(const struct mkb_event *event, struct mkb_visitor *visitor,
                    struct mkb_error *err)
{
    struct mkb_decoder frame = {mkb_cursor_of(event->bytes), event->header.type, visitor, err};
    struct mkb_decoder body;
    struct mkb_body decoded;

    mkb_decode_number(&frame, "timestamp", 4);
    mkb_decode_number(&frame, "type_code", 1);
    mkb_decode_number(&frame, "server_id", 4);
    mkb_decode_number(&frame, "size", 4);
    mkb_decode_number(&frame, "end_log_pos", 4);
    mkb_decode_as(&frame, "flags", MKB_AS_FLAGS, 2);
    body = mkb_decode_part(&frame, event->stored_body.size);
    if (!mkb_body_decode(&body, &decoded) || !walk_meaning(event, visitor, err))
        return mkb_error_at_event(err, event);
    if (event->has_checksum)
        mkb_decode_as(&frame, "checksum", MKB_AS_FLAGS, MKB_CHECKSUM_SIZE);
    return true;
}

static void put_clipped(struct mkb_buf *out, struct mkb_slice bytes, enum mkb_text_form form,
                        size_t limit)
{
    struct mkb_slice shown = mkb_slice_of(bytes.data, MKB_MIN(bytes.size, limit));
    const char *quote = form == MKB_TEXT_STRING ? "'" : "";

    while (shown.size && shown.size < bytes.size && (bytes.data[shown.size] & 0xc0) == 0x80)
        shown.size--;
    mkb_put_text(out, form == MKB_TEXT_HEX ? "0x" : quote);
    mkb_put_printable(out, shown, "");
    mkb_put_text(out, shown.size < bytes.size ? "..." : quote);
}

static void put_bytes(struct mkb_buf *out, const char *prefix, struct mkb_slice bytes, size_t limit)
{
    mkb_put_text(out, prefix);
    mkb_put_hex(out, mkb_slice_of(bytes.data, MKB_MIN(bytes.size, limit / 2)));
    mkb_put_text(out, bytes.size > limit / 2 ? "..." : "");
}

static void put_column(struct mkb_buf *out, const struct mkb_event_field *field, size_t limit,
                       struct mkb_buf *scratch)
{
    struct mkb_error malformed;
    enum mkb_text_form form;

    scratch->size = 0;
    if (!field->bytes.data)
        mkb_put_text(out, "NULL");
    else if (field->number)
        put_bytes(out, "JSON changes 0x", mkb_field_body(field->type, field->bytes), limit);
    else if (mkb_field_print(scratch, field->type, field->bytes, &form, &malformed))
        put_clipped(out, mkb_buf_slice(scratch), form, form == MKB_TEXT_NUMBER ? SIZE_MAX : limit);
    else
        put_bytes(out, "malformed 0x", field->bytes, limit);
    out->failed |= scratch->failed;
}

void mkb_event_field_print(struct mkb_buf *out, const struct mkb_event_field *field, size_t limit,
                           struct mkb_buf *scratch)
{
    switch (field->shown_as) {
    case MKB_AS_NUMBER:
    case MKB_AS_LAYOUT:
        mkb_put_uint(out, field->number);
        break;
    case MKB_AS_FLAGS:
        mkb_put_format(out, "0x%0*" PRIx64, (int)(2 * field->bytes.size), field->number);
        break;
    case MKB_AS_TEXT:
        put_clipped(out, field->text, MKB_TEXT_STRING, limit);
        break;
    case MKB_AS_COLUMN:
        put_column(out, field, limit, scratch);
        break;
    default:
        put_bytes(out, field->bytes.size ? "0x" : "(none)", field->bytes, limit);
    }
}
