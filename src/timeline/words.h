/* The wording that all forms of a timeline share. */
#ifndef MKB_TIMELINE_WORDS_H
#define MKB_TIMELINE_WORDS_H

#include "timeline/story.h"

/* A phrase that is short by its nature. */
struct mkb_words {
    char text[96];
};

struct mkb_words mkb_words(const char *format, ...) MKB_PRINTF(1);

/* "09:05:00" or "09:05:00.25", from microseconds; and "2024-01-31". */
struct mkb_words mkb_words_clock(int64_t time);
struct mkb_words mkb_words_day(int64_t time);
struct mkb_words mkb_words_stamp(uint32_t seconds);

/* "28.5s", "1h5m"; "230 B", "8.2 kB". */
struct mkb_words mkb_words_span(uint64_t microseconds);
struct mkb_words mkb_words_size(uint64_t bytes);

/* The sequence numbers that a replica may apply beside the transaction: "2", "2-4" or "". */
struct mkb_words mkb_words_beside(const struct mkb_story_entry *entry);

/* "cache 230 B", or "" if the moment leaves no cache. */
struct mkb_words mkb_words_cache(const struct mkb_story_moment *moment);

/* Whether a moment is on another day than the one before. */
bool mkb_story_day_changes(const struct mkb_story *story, size_t moment);

/* Any bytes as the story's kind of text, in its arena; or NULL. `scratch` is emptied. */
const char *mkb_story_keep(struct mkb_story *story, struct mkb_slice text, struct mkb_buf *scratch,
                           struct mkb_error *err);

/* Columns in a terminal. */
size_t mkb_text_width(struct mkb_slice text);

/* Appends at most `width` columns, the last of them an ellipsis if need be; returns how many. */
size_t mkb_put_fitted(struct mkb_buf *out, const char *text, size_t width,
                      void (*put)(struct mkb_buf *out, struct mkb_slice text));

/* As text or a quoted attribute of XML or HTML. */
void mkb_put_markup(struct mkb_buf *out, struct mkb_slice text);

#endif
