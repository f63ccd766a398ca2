/* An event's fields on its bytes, for the page. A field is [depth, name, value, offset, size]. */
#include "base/text.h"
#include "binlog/fields.h"
#include "timeline/entries.h"

enum {
    MOST_BYTES = 320,
    MOST_FIELDS = 120,
    MOST_VALUE_SIZE = 120,
};

struct anatomy {
    struct mkb_visitor visitor;
    const struct mkb_event *event;
    struct mkb_buf *out, text, scratch;
    size_t depth, count;
    bool is_cut;
};

static void put_text(struct anatomy *anatomy)
{
    mkb_put_byte(anatomy->out, ',');
    mkb_put_json_string(anatomy->out, mkb_buf_slice(&anatomy->text));
    anatomy->text.size = 0;
}

static void put_field(struct anatomy *anatomy, const struct mkb_event_field *field, size_t offset,
                      size_t size)
{
    mkb_put_format(anatomy->out, "%s[%zu", anatomy->count++ ? "," : "", anatomy->depth);
    mkb_put_printable(&anatomy->text, mkb_slice_text(field->name), "");
    put_text(anatomy);
    if (field->shown_as < MKB_AS_GROUP)
        mkb_event_field_print(&anatomy->text, field, MOST_VALUE_SIZE, &anatomy->scratch);
    put_text(anatomy);
    mkb_put_format(anatomy->out, ",%zu,%zu]", offset, size);
}

static void visit(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct anatomy *anatomy = (struct anatomy *)visitor;
    const struct mkb_event *event = anatomy->event;
    size_t size = mkb_field_is_stored(field, event) ? field->bytes.size : 0;
    size_t offset = size ? (size_t)(field->bytes.data - event->bytes.data) : 0;
    bool is_checksum = event->has_checksum && offset == event->bytes.size - MKB_CHECKSUM_SIZE;

    if (field->shown_as == MKB_AS_END) {
        anatomy->depth--;
        return;
    }
    if (!field->bytes.size && (field->shown_as == MKB_AS_BYTES || field->shown_as == MKB_AS_FILLER))
        return;
    anatomy->is_cut |= !is_checksum && (offset >= MOST_BYTES || anatomy->count >= MOST_FIELDS);
    if (!anatomy->is_cut || is_checksum)
        put_field(anatomy, field, offset, size);
    anatomy->depth += field->shown_as >= MKB_AS_GROUP;
}

bool mkb_put_anatomy(struct mkb_buf *out, const struct mkb_event *event, struct mkb_error *err)
{
    struct anatomy anatomy = {{visit}, event, out};
    struct mkb_slice bytes = event->bytes;
    size_t head = MKB_MIN(bytes.size, MOST_BYTES);
    size_t tail = MKB_MIN(bytes.size - head, MKB_CHECKSUM_SIZE);

    mkb_put_text(out, "\"hex\":[\"");
    mkb_put_hex(out, mkb_slice_of(bytes.data, head));
    mkb_put_text(out, "\",\"");
    mkb_put_hex(out, mkb_slice_of(bytes.data + bytes.size - tail, tail));
    mkb_put_text(out, "\"],\"fields\":[");

    bool ok = mkb_event_walk(event, &anatomy.visitor, err) && mkb_buf_check(&anatomy.text, err);

    mkb_put_text(out, "]");
    mkb_buf_free(&anatomy.text);
    mkb_buf_free(&anatomy.scratch);
    return ok && mkb_buf_check(out, err);
}
