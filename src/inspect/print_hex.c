/* Each field's bytes, beside its name and its value. */
#include "base/text.h"
#include "binlog/fields.h"
#include "inspect/printer.h"
#include "types/moment.h"

enum {
    BYTES_PER_LINE = 16,
    OFFSET_WIDTH = 10,
    NAME_WIDTH = 28,
    VALUE_LIMIT = 72
};

struct hex {
    struct mkb_visitor visitor;
    struct mkb_printing *printing;
    const struct mkb_event *event;
    size_t depth;
};

static void put_bytes_line(struct hex *hex, struct mkb_slice line, bool is_stored, bool pads)
{
    struct mkb_buf *out = &hex->printing->out;
    const struct mkb_event *event = hex->event;

    mkb_put_style(hex->printing, MKB_STYLE_DIM);
    if (is_stored)
        mkb_put_format(out, "%*" PRIu64, OFFSET_WIDTH,
                       (event->in_payload ? 0 : event->offset) +
                           (uint64_t)(line.data - event->bytes.data));
    else
        mkb_put_repeat(out, ' ', OFFSET_WIDTH);
    mkb_put_style(hex->printing, MKB_STYLE_PLAIN);
    mkb_put_byte(out, ' ');
    for (size_t i = 0; i < line.size; i++) {
        mkb_put_byte(out, ' ');
        mkb_put_hex(out, mkb_slice_of(line.data + i, 1));
    }
    if (pads)
        mkb_put_repeat(out, ' ', 3 * (BYTES_PER_LINE - line.size) + 2);
}

static void put_name_and_value(struct hex *hex, const struct mkb_event_field *field)
{
    struct mkb_printing *printing = hex->printing;
    struct mkb_buf *out = &printing->out;
    size_t width = 2 * hex->depth + strlen(field->name);
    bool is_header = field->bytes.data == hex->event->bytes.data;

    mkb_put_repeat(out, ' ', 2 * hex->depth);
    mkb_put_style(printing, MKB_STYLE_CYAN);
    mkb_put_printable(out, mkb_slice_text(field->name), "");
    mkb_put_style(printing, MKB_STYLE_PLAIN);
    if (field->shown_as == MKB_AS_BYTES || field->shown_as == MKB_AS_FILLER ||
        field->shown_as >= MKB_AS_GROUP)
        return;
    mkb_put_repeat(out, ' ', width < NAME_WIDTH ? NAME_WIDTH - width : 1);
    mkb_event_field_print(out, field, VALUE_LIMIT, &printing->scratch);
    if (is_header) {
        mkb_put_text(out, " (");
        mkb_put_utc(out, hex->event->header.time);
        mkb_put_text(out, " UTC)");
    }
}

static void visit(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct hex *hex = (struct hex *)visitor;
    struct mkb_cursor in = mkb_cursor_of(field->bytes);
    bool is_stored = mkb_field_is_stored(field, hex->event), is_first = true;

    if (field->shown_as == MKB_AS_END) {
        hex->depth--;
        return;
    }
    if (!in.left && (field->shown_as == MKB_AS_BYTES || field->shown_as == MKB_AS_FILLER))
        return;
    for (; is_first || in.left; is_first = false) {
        put_bytes_line(hex, mkb_take(&in, MKB_MIN(in.left, BYTES_PER_LINE)), is_stored, is_first);
        if (is_first)
            put_name_and_value(hex, field);
        mkb_put_byte(&hex->printing->out, '\n');
    }
    hex->depth += field->shown_as >= MKB_AS_GROUP;
}

static bool print(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct hex hex = {{visit}, printing, event};
    struct mkb_buf *out = &printing->out;

    mkb_put_style(printing, MKB_STYLE_BOLD);
    mkb_put_printable(out, mkb_slice_text(event->file->name), "");
    if (event->offset == MKB_MAGIC_SIZE) {
        mkb_put_style(printing, MKB_STYLE_PLAIN);
        mkb_put_format(out, "\n%*d  %-*s magic\n\n", OFFSET_WIDTH, 0, 3 * BYTES_PER_LINE,
                       "fe 62 69 6e");
        mkb_put_style(printing, MKB_STYLE_BOLD);
        mkb_put_printable(out, mkb_slice_text(event->file->name), "");
    }
    mkb_put_format(out, ":%" PRIu64 "  %s, %zu bytes%s", event->offset,
                   mkb_event_type_name(event->header.type), event->bytes.size,
                   event->in_payload ? ", decompressed; offsets are within the event" : "");
    mkb_put_style(printing, MKB_STYLE_PLAIN);
    mkb_put_byte(out, '\n');
    if (!mkb_event_walk(event, &hex.visitor, printing->err))
        return false;
    mkb_put_byte(out, '\n');
    return true;
}

const struct mkb_printer mkb_hex_printer = {sizeof(struct mkb_printing), false, print, NULL};
