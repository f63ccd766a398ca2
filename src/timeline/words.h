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

#endif
