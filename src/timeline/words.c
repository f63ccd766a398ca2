#include "timeline/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <uniwidth.h>

#include "base/text.h"
#include "scenario/moment.h"

enum {
    SECOND = 1000000,
    DAY_SIZE = sizeof "2024-01-31" - 1,
    MOST_KEPT = 600, /* bytes of a text */
};

struct mkb_words mkb_words(const char *format, ...)
{
    struct mkb_words words;
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

struct mkb_words mkb_words_clock(int64_t time)
{
    char text[32];

    return mkb_words("%s", mkb_moment_print(time, text) + DAY_SIZE + 1);
}

struct mkb_words mkb_words_day(int64_t time)
{
    char text[32];

    return mkb_words("%.*s", DAY_SIZE, mkb_moment_print(time, text));
}

struct mkb_words mkb_words_stamp(uint32_t seconds)
{
    return mkb_words_clock((int64_t)seconds * SECOND);
}

struct mkb_words mkb_words_span(uint64_t microseconds)
{
    uint64_t seconds = microseconds / SECOND, tenths = microseconds % SECOND / 100000;

    if (seconds >= 3600)
        return mkb_words("%" PRIu64 "h%02" PRIu64 "m", seconds / 3600, seconds / 60 % 60);
    if (seconds >= 60)
        return mkb_words(seconds % 60 ? "%" PRIu64 "m%" PRIu64 "s" : "%" PRIu64 "m", seconds / 60,
                         seconds % 60);
    if (!seconds)
        return mkb_words("%" PRIu64 "ms", microseconds / 1000);
    return mkb_words(tenths ? "%" PRIu64 ".%" PRIu64 "s" : "%" PRIu64 "s", seconds, tenths);
}

struct mkb_words mkb_words_size(uint64_t bytes)
{
    const char *prefix = "kMGTPE";

    if (bytes < 10000)
        return mkb_words("%" PRIu64 " B", bytes);
    for (; bytes >= 1000000; bytes /= 1000)
        prefix++;
    return mkb_words("%" PRIu64 ".%" PRIu64 " %cB", bytes / 1000, bytes / 100 % 10, *prefix);
}

struct mkb_words mkb_words_beside(const struct mkb_story_entry *entry)
{
    uint64_t first = entry->waits_for + 1, last = entry->sequence_number - 1;

    if (!entry->has_clock || first > last)
        return (struct mkb_words){""};
    return mkb_words(first == last ? "%" PRIu64 : "%" PRIu64 "-%" PRIu64, first, last);
}

struct mkb_words mkb_words_cache(const struct mkb_story_moment *moment)
{
    if (!moment->cached || moment->empties)
        return (struct mkb_words){""};
    return mkb_words("cache %s", mkb_words_size(moment->cached).text);
}

bool mkb_story_day_changes(const struct mkb_story *story, size_t moment)
{
    const struct mkb_story_moment *moments = story->moments.items;
    const int64_t day = INT64_C(86400) * SECOND;

    return moment && moments[moment].time / day != moments[moment - 1].time / day;
}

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
        text = mkb_slice_of(text.data + size, text.size - size);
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
