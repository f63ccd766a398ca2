/*
 * A decoder names each field as it takes it. With a visitor, decoding is therefore also the walk
 * that hex dumps, JSON and comparisons are made from, and each layout is written down once.
 */
#ifndef MKB_BINLOG_DECODER_H
#define MKB_BINLOG_DECODER_H

#include "base/cursor.h"
#include "binlog/event.h"

struct mkb_type;

enum mkb_shown_as {
    MKB_AS_NUMBER,
    MKB_AS_FLAGS,
    MKB_AS_TEXT,
    MKB_AS_BYTES,
    MKB_AS_LAYOUT, /* a length, count or tag: a number that follows from the other fields */
    MKB_AS_FILLER, /* padding, terminators and bitmaps that follow from the other fields */
    MKB_AS_COLUMN, /* a packed value of `type`, or NULL if `bytes` has no data */
    MKB_AS_GROUP,  /* opens named fields */
    MKB_AS_LIST,   /* opens a sequence */
    MKB_AS_END,    /* closes the innermost group or list */
};

/* It lives as long as the visit. */
struct mkb_event_field {
    const char *name;
    enum mkb_shown_as shown_as;
    struct mkb_slice bytes; /* where it is stored; empty for what is derived from other fields */
    uint64_t number;        /* of a column: 1 if it holds JSON changes and not a document */
    struct mkb_slice text;
    const struct mkb_type *type;
};

struct mkb_visitor {
    void (*visit)(struct mkb_visitor *visitor, const struct mkb_event_field *field);
};

struct mkb_decoder {
    struct mkb_cursor in;
    uint8_t type;                /* of the event */
    struct mkb_visitor *visitor; /* usually NULL */
    struct mkb_error *err;
};

#define MKB_INLINE static inline __attribute__((always_inline))

/* Show the visitor what was taken since `from`. */
void mkb_visit_number(struct mkb_decoder *decoder, const char *name, enum mkb_shown_as shown_as,
                      const uint8_t *from, uint64_t number);
void mkb_visit_text(struct mkb_decoder *decoder, const char *name, const uint8_t *from,
                    struct mkb_slice text);

MKB_INLINE uint64_t mkb_note(struct mkb_decoder *decoder, const char *name,
                             enum mkb_shown_as shown_as, const uint8_t *from, uint64_t number)
{
    if (__builtin_expect(decoder->visitor != NULL, 0))
        mkb_visit_number(decoder, name, shown_as, from, number);
    return number;
}

MKB_INLINE uint64_t mkb_decode_as(struct mkb_decoder *decoder, const char *name,
                                  enum mkb_shown_as shown_as, size_t width)
{
    const uint8_t *from = decoder->in.at;

    return mkb_note(decoder, name, shown_as, from, mkb_take_le(&decoder->in, width));
}

MKB_INLINE uint64_t mkb_decode_number(struct mkb_decoder *decoder, const char *name, size_t width)
{
    return mkb_decode_as(decoder, name, MKB_AS_NUMBER, width);
}

MKB_INLINE uint64_t mkb_decode_length(struct mkb_decoder *decoder, const char *name, size_t width)
{
    return mkb_decode_as(decoder, name, MKB_AS_LAYOUT, width);
}

MKB_INLINE uint64_t mkb_decode_packed(struct mkb_decoder *decoder, const char *name,
                                      enum mkb_shown_as shown_as)
{
    const uint8_t *from = decoder->in.at;

    return mkb_note(decoder, name, shown_as, from, mkb_take_packed(&decoder->in));
}

MKB_INLINE struct mkb_slice mkb_decode_bytes(struct mkb_decoder *decoder, const char *name,
                                             enum mkb_shown_as shown_as, uint64_t size)
{
    struct mkb_slice bytes = mkb_take(&decoder->in, size);

    mkb_note(decoder, name, shown_as, bytes.data, 0);
    return bytes;
}

MKB_INLINE struct mkb_slice mkb_decode_rest(struct mkb_decoder *decoder, const char *name,
                                            enum mkb_shown_as shown_as)
{
    return mkb_decode_bytes(decoder, name, shown_as, decoder->in.left);
}

/* Text after `width` bytes of length, as one field. */
MKB_INLINE struct mkb_slice mkb_decode_counted(struct mkb_decoder *decoder, const char *name,
                                               size_t width)
{
    const uint8_t *from = decoder->in.at;
    struct mkb_slice text = mkb_take(&decoder->in, mkb_take_le(&decoder->in, width));

    if (__builtin_expect(decoder->visitor != NULL, 0))
        mkb_visit_text(decoder, name, from, text);
    return text;
}

static inline void mkb_put_counted(struct mkb_buf *out, struct mkb_slice text, size_t width)
{
    mkb_put_le(out, text.size, width);
    mkb_put_slice(out, text);
}

/* Bytes that a newer or an odd server put after the fields that are known. */
MKB_INLINE struct mkb_slice mkb_decode_trailer(struct mkb_decoder *decoder)
{
    if (!decoder->in.left)
        return mkb_slice_of(NULL, 0);
    return mkb_decode_rest(decoder, "trailer", MKB_AS_BYTES);
}

MKB_INLINE void mkb_decode_open(struct mkb_decoder *decoder, const char *name,
                                enum mkb_shown_as group_or_list)
{
    mkb_note(decoder, name, group_or_list, decoder->in.at, 0);
}

MKB_INLINE void mkb_decode_close(struct mkb_decoder *decoder)
{
    mkb_note(decoder, "", MKB_AS_END, decoder->in.at, 0);
}

/* Takes `size` bytes, for a decoder of their own. */
MKB_INLINE struct mkb_decoder mkb_decode_part(struct mkb_decoder *decoder, uint64_t size)
{
    struct mkb_decoder part = *decoder;

    part.in = mkb_cursor_of(mkb_take(&decoder->in, size));
    return part;
}

/*
 * A tagged field is a byte that names it, a packed length and a value. This gives the tag, and a
 * decoder of the value. The tag 0 ends a list of such fields, and has neither length nor value.
 */
uint8_t mkb_decode_tagged(struct mkb_decoder *decoder, struct mkb_decoder *value);
void mkb_put_tagged(struct mkb_buf *out, uint8_t tag, struct mkb_slice value);
void mkb_put_tagged_number(struct mkb_buf *out, uint8_t tag, uint64_t number);

/* Fails unless the fields that were taken fill the body exactly. */
MKB_INLINE bool mkb_decode_end(struct mkb_decoder *decoder)
{
    if (decoder->in.overrun)
        return mkb_fail(decoder->err, MKB_CORRUPT, "a field runs past the end of the event");
    if (decoder->in.left)
        return mkb_fail(decoder->err, MKB_CORRUPT, "%zu bytes are left after the last field",
                        decoder->in.left);
    return true;
}

#endif
