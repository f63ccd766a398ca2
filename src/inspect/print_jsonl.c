/* A line of JSON for each event. A payload's line holds its events, as "events". */
#include "base/text.h"
#include "binlog/fields.h"
#include "inspect/printer.h"
#include "types/family.h"

/* Past this, parsers that read numbers as doubles would round. */
#define MAX_EXACT_NUMBER (UINT64_C(1) << 53)

struct jsonl {
    struct mkb_printing printing;
    struct mkb_visitor visitor;
    uint32_t lists; /* a bit for each open group, the innermost lowest: whether it is a list */
    bool needs_comma, payload_is_open, payload_has_events;
};

static void put_number(struct mkb_buf *out, uint64_t number)
{
    if (number > MAX_EXACT_NUMBER)
        mkb_put_byte(out, '"');
    mkb_put_uint(out, number);
    if (number > MAX_EXACT_NUMBER)
        mkb_put_byte(out, '"');
}

static void put_hex_string(struct mkb_buf *out, struct mkb_slice bytes)
{
    mkb_put_byte(out, '"');
    mkb_put_hex(out, bytes);
    mkb_put_byte(out, '"');
}

static void put_wrapped_hex(struct mkb_buf *out, const char *key, struct mkb_slice bytes)
{
    mkb_put_format(out, "{\"%s\":", key);
    put_hex_string(out, bytes);
    mkb_put_byte(out, '}');
}

static void put_column(struct mkb_printing *printing, const struct mkb_event_field *field)
{
    const struct mkb_type *type = field->type;
    struct mkb_buf *out = &printing->out, *text = &printing->scratch;
    struct mkb_error malformed;
    enum mkb_text_form form;

    text->size = 0;
    if (!field->bytes.data) {
        mkb_put_text(out, "null");
    } else if (field->number) {
        put_wrapped_hex(out, "json_changes", mkb_field_body(type, field->bytes));
    } else if (!mkb_field_print(text, type, field->bytes, &form, &malformed)) {
        put_wrapped_hex(out, "malformed", field->bytes);
    } else if (form == MKB_TEXT_HEX) {
        mkb_put_text(out, "{\"hex\":\"");
        mkb_put_slice(out, mkb_buf_slice(text));
        mkb_put_text(out, "\"}");
    } else if (form == MKB_TEXT_NUMBER && type->kind != MKB_TYPE_DECIMAL &&
               (type->fixed_size < 7 || type->kind == MKB_TYPE_DOUBLE)) {
        mkb_put_slice(out, mkb_buf_slice(text));
    } else {
        mkb_put_json_string(out, mkb_buf_slice(text));
    }
    out->failed |= text->failed;
}

static void put_key(struct jsonl *jsonl, const struct mkb_event_field *field)
{
    struct mkb_buf *out = &jsonl->printing.out;
    struct mkb_slice name = mkb_slice_text(field->name);
    uint8_t *at;

    if (jsonl->needs_comma)
        mkb_put_byte(out, ',');
    jsonl->needs_comma = true;
    if (jsonl->lists & 1)
        return;
    /* Only a column's name comes from the log. */
    if (field->shown_as == MKB_AS_COLUMN) {
        mkb_put_json_string(out, name);
        mkb_put_byte(out, ':');
    } else if ((at = mkb_buf_extend(out, name.size + 3))) {
        *at++ = '"';
        mkb_store_slice(mkb_store_slice(at, name), MKB_LITERAL("\":"));
    }
}

static void visit(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct jsonl *jsonl = (struct jsonl *)((char *)visitor - offsetof(struct jsonl, visitor));
    struct mkb_buf *out = &jsonl->printing.out;
    enum mkb_shown_as shown_as = field->shown_as;

    if (shown_as == MKB_AS_LAYOUT || shown_as == MKB_AS_FILLER)
        return;
    if (shown_as == MKB_AS_END) {
        mkb_put_byte(out, jsonl->lists & 1 ? ']' : '}');
        jsonl->lists >>= 1;
        jsonl->needs_comma = true;
        return;
    }
    put_key(jsonl, field);
    if (shown_as == MKB_AS_NUMBER || shown_as == MKB_AS_FLAGS) {
        put_number(out, field->number);
    } else if (shown_as == MKB_AS_COLUMN) {
        put_column(&jsonl->printing, field);
    } else if (shown_as == MKB_AS_BYTES) {
        put_hex_string(out, field->bytes);
    } else if (shown_as == MKB_AS_TEXT) {
        if (mkb_is_utf8(field->text))
            mkb_put_json_string(out, field->text);
        else
            put_wrapped_hex(out, "hex", field->text);
    } else {
        mkb_put_byte(out, shown_as == MKB_AS_LIST ? '[' : '{');
        jsonl->lists = jsonl->lists << 1 | (shown_as == MKB_AS_LIST);
        jsonl->needs_comma = false;
    }
}

static bool close_payload(struct mkb_printing *printing)
{
    struct jsonl *jsonl = (struct jsonl *)printing;

    if (jsonl->payload_is_open)
        mkb_put_text(&printing->out, "]}\n");
    jsonl->payload_is_open = false;
    return true;
}

static bool print(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct jsonl *jsonl = (struct jsonl *)printing;
    struct mkb_buf *out = &printing->out;

    if (!event->in_payload)
        close_payload(printing);
    if (jsonl->payload_is_open) {
        mkb_put_text(out, jsonl->payload_has_events ? ",{" : "{");
    } else {
        mkb_put_text(out, "{\"file\":");
        mkb_put_json_string(out, mkb_slice_text(event->file->name));
        mkb_put_text(out, ",\"pos\":");
        mkb_put_uint(out, event->offset);
        mkb_put_text(out, ",\"next_pos\":");
        mkb_put_uint(out, event->end);
        mkb_put_byte(out, ',');
    }
    mkb_put_text(out, "\"type\":\"");
    mkb_put_text(out, mkb_event_type_name(event->header.type));
    mkb_put_byte(out, '"');
    jsonl->visitor.visit = visit;
    jsonl->needs_comma = true;
    if (!mkb_event_walk(event, &jsonl->visitor, printing->err))
        return false;
    jsonl->payload_has_events = event->in_payload;
    if (event->body.kind == MKB_BODY_PAYLOAD) {
        mkb_put_text(out, ",\"events\":[");
        jsonl->payload_is_open = true;
    } else {
        mkb_put_text(out, jsonl->payload_is_open ? "}" : "}\n");
    }
    if (event->closes_group)
        close_payload(printing);
    return true;
}

const struct mkb_printer mkb_jsonl_printer = {sizeof(struct jsonl), false, print, close_payload};
