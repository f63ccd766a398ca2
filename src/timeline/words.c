#include "timeline/words.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/units.h"
#include "scenario/moment.h"
#include "types/temporal.h"

enum {
    DAY_SIZE = sizeof "2024-01-31" - 1,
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
    return mkb_words_clock((int64_t)seconds * MKB_MICROS_PER_SECOND);
}

struct mkb_words mkb_words_span(uint64_t microseconds)
{
    uint64_t seconds = microseconds / MKB_MICROS_PER_SECOND,
             tenths = microseconds % MKB_MICROS_PER_SECOND / 100000;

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
    const int64_t day = MKB_MICROS_PER_DAY;

    return moment && moments[moment].time / day != moments[moment - 1].time / day;
}
