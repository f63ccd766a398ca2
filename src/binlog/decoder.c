#include "binlog/decoder.h"

static void visit(struct mkb_decoder *decoder, struct mkb_event_field *field, const uint8_t *from)
{
    bool is_frame = field->shown_as >= MKB_AS_GROUP;

    if (decoder->in.overrun && !is_frame)
        return;
    field->bytes = mkb_slice_of(from, from ? (size_t)(decoder->in.at - from) : 0);
    decoder->visitor->visit(decoder->visitor, field);
}

void mkb_visit_number(struct mkb_decoder *decoder, const char *name, enum mkb_shown_as shown_as,
                      const uint8_t *from, uint64_t number)
{
    struct mkb_event_field field = {.name = name, .shown_as = shown_as, .number = number};

    if (from)
        field.text = mkb_slice_of(from, (size_t)(decoder->in.at - from));
    visit(decoder, &field, from);
}

void mkb_visit_text(struct mkb_decoder *decoder, const char *name, const uint8_t *from,
                    struct mkb_slice text)
{
    struct mkb_event_field field = {.name = name, .shown_as = MKB_AS_TEXT, .text = text};

    visit(decoder, &field, from);
}

uint8_t mkb_decode_tagged(struct mkb_decoder *decoder, struct mkb_decoder *value)
{
    uint8_t tag = mkb_decode_length(decoder, "field_tag", 1);
    uint64_t size = tag ? mkb_decode_packed(decoder, "field_size", MKB_AS_LAYOUT) : 0;

    *value = mkb_decode_part(decoder, size);
    return tag;
}

void mkb_put_tagged(struct mkb_buf *out, uint8_t tag, struct mkb_slice value)
{
    mkb_put_byte(out, tag);
    mkb_put_packed(out, value.size);
    mkb_put_slice(out, value);
}

void mkb_put_tagged_number(struct mkb_buf *out, uint8_t tag, uint64_t number)
{
    mkb_put_byte(out, tag);
    mkb_put_packed(out, mkb_packed_size(number));
    mkb_put_packed(out, number);
}
