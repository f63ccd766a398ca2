#include "binlog/body.h"

void mkb_body_encode(struct mkb_buf *out, const struct mkb_body *body)
{
    switch (body->kind) {
#define BODY(NAME, member)                                                                         \
    case MKB_BODY_##NAME:                                                                          \
        mkb_##member##_encode(out, &body->member);                                                 \
        break;
        MKB_EACH_BODY(BODY)
#undef BODY
    }
}

bool mkb_body_decode(struct mkb_decoder *decoder, struct mkb_body *body)
{
    static const uint8_t kinds[256] = {
#define EVENT(NAME, number, name, kind) [number] = MKB_BODY_##kind,
#include "binlog/events.def"
#undef EVENT
    };

    body->kind = kinds[decoder->type];
    switch (body->kind) {
#define BODY(NAME, member)                                                                         \
    case MKB_BODY_##NAME:                                                                          \
        return mkb_##member##_decode(decoder, &body->member) && mkb_decode_end(decoder);
        MKB_EACH_BODY(BODY)
#undef BODY
    }
    __builtin_unreachable();
}
