#include "timeline/fit.h"

#include <uniwidth.h>

#include "base/text.h"

enum {
    MOST_KEPT = 600 /* bytes of a text */
};

const char *mkb_story_keep(struct mkb_story *story, struct mkb_slice text, struct mkb_buf *scratch,
                           struct mkb_error *err)
{
    scratch->size = 0;
    text = mkb_slice_trim(text);
    while (text.size && scratch->size < MOST_KEPT) {
        uint32_t character = 0;
        size_t size = MKB_MAX(mkb_utf8_decode(text, &character), 1);

        if (character == 0xfffe || character == 0xffff) /* XML has no way to write them */
            mkb_put_utf8(scratch, 0xfffd);
        else if (!mkb_is_space(text.data[0]))
            mkb_put_printable(scratch, mkb_slice_of(text.data, size), "");
        else if (!mkb_is_space(text.data[1]))
            mkb_put_byte(scratch, ' ');
        text = mkb_slice_after(text, size);
    }
    mkb_put_text(scratch, text.size ? "…" : "");
    return mkb_buf_check(scratch, err) ? mkb_arena_text(&story->arena, mkb_buf_slice(scratch), err)
                                       : NULL;
}

size_t mkb_text_width(struct mkb_slice text)
{
    return (size_t)u8_width(text.data, text.size, "UTF-8");
}

size_t mkb_put_fitted(struct mkb_buf *out, const char *text, size_t width,
                      void (*put)(struct mkb_buf *out, struct mkb_slice text))
{
    struct mkb_slice shown = mkb_slice_text(text);
    size_t used = mkb_text_width(shown);
    bool is_cut = used > width;

    while (is_cut && shown.size && used >= width) {
        size_t end = shown.size;

        while ((shown.data[--shown.size] & 0xc0) == 0x80) {
        }
        used -= mkb_text_width(mkb_slice_of(shown.data + shown.size, end - shown.size));
    }
    put(out, shown);
    mkb_put_text(out, is_cut ? "…" : "");
    return used + is_cut;
}

void mkb_put_markup(struct mkb_buf *out, struct mkb_slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] && strchr("<>&\"", text.data[i]))
            mkb_put_format(out, "&#%d;", text.data[i]);
        else
            mkb_put_byte(out, text.data[i]);
    }
}
