/* The timeline for a terminal: a rail for each session, the statements, and the log as a table. */
#include "base/units.h"
#include "timeline/fit.h"
#include "timeline/words.h"

enum {
    MOST_STATEMENT_WIDTH = 48,
    MOST_NAME_WIDTH = 10,
};

enum column {
    AT,
    GTID,
    XID,
    CLOCK,
    BESIDE,
    STAMP,
    COLUMN_COUNT
};

static const char *const headings[COLUMN_COUNT] = {"at", "gtid", "xid", "clock", "beside", "stamp"};

struct sheet {
    const struct mkb_story *story;
    struct mkb_buf *out;
    size_t time_width, statement_width, widths[COLUMN_COUNT];
    enum mkb_lane_state *states;
};

static size_t width_of(const char *text)
{
    return mkb_text_width(mkb_slice_text(text));
}

static void put_cell(struct mkb_buf *out, const char *text, size_t width, size_t gap)
{
    mkb_put_repeat(out, ' ', width + gap - mkb_put_fitted(out, text, width, mkb_put_slice));
}

static void end_line(struct mkb_buf *out)
{
    while (out->size && out->data[out->size - 1] == ' ')
        out->size--;
    mkb_put_byte(out, '\n');
}

static struct mkb_words cell_of(const struct mkb_story_entry *entry, enum column column)
{
    switch (column) {
    case AT:
        return mkb_words("%" PRIu64, entry->start);
    case GTID:
        return mkb_words("%s", entry->title);
    case XID:
        return entry->has_xid ? mkb_words("%" PRIu64, entry->xid) : (struct mkb_words){""};
    case CLOCK:
        return entry->has_clock ? mkb_words("%" PRIu64 "<%" PRIu64, entry->last_committed,
                                            entry->sequence_number)
                                : (struct mkb_words){""};
    case BESIDE:
        return mkb_words_beside(entry);
    default:
        return mkb_words(entry->back ? "%s ◀ %s" : "%s",
                         mkb_words_stamp(entry->earliest_stamp).text,
                         mkb_words_span(entry->back * MKB_MICROS_PER_SECOND).text);
    }
}

static size_t lane_width(const struct mkb_story *story, size_t lane)
{
    return MKB_MAX(MKB_MIN(width_of(story->lanes.items[lane]), MOST_NAME_WIDTH), 1);
}

static void measure(struct sheet *sheet)
{
    const struct mkb_story *story = sheet->story;

    for (size_t i = 0; i < story->moments.count; i++) {
        const struct mkb_story_moment *moment = &story->moments.items[i];
        size_t width = width_of(moment->text) + (*moment->note ? width_of(moment->note) + 3 : 0);

        sheet->time_width =
            MKB_MAX(sheet->time_width, width_of(mkb_words_clock(moment->time).text));
        sheet->statement_width =
            MKB_MAX(sheet->statement_width, MKB_MIN(width, MOST_STATEMENT_WIDTH));
    }
    for (enum column column = AT; column < COLUMN_COUNT; column++) {
        for (size_t i = 0; i < story->entries.count; i++) {
            const struct mkb_story_entry *entry = &story->entries.items[i];
            size_t width =
                entry->is_transaction || !column ? width_of(cell_of(entry, column).text) : 0;

            if (width)
                sheet->widths[column] =
                    MKB_MAX(sheet->widths[column], MKB_MAX(width, strlen(headings[column])));
        }
    }
}

static void put_head(const struct sheet *sheet)
{
    const struct mkb_story *story = sheet->story;
    struct mkb_buf *out = sheet->out;

    mkb_put_format(out, "%s on %s, %s UTC\n\n", story->name, story->version,
                   mkb_words_day(story->moments.items[0].time).text);
    put_cell(out, "time", sheet->time_width, 2);
    for (size_t lane = 0; lane < story->lanes.count; lane++)
        put_cell(out, story->lanes.items[lane], lane_width(story, lane), 1);
    put_cell(out, " statement", sheet->statement_width, 5);
    for (enum column column = AT; column < COLUMN_COUNT; column++) {
        if (sheet->widths[column])
            put_cell(out, headings[column], sheet->widths[column], 2);
    }
    end_line(out);
}

static void put_rails(const struct sheet *sheet, const char *time, size_t acting)
{
    static const char *const rails[] = {" ", "│", "┃", "┊"};

    put_cell(sheet->out, time, sheet->time_width, 2);
    for (size_t lane = 0; lane < sheet->story->lanes.count; lane++)
        put_cell(sheet->out, lane == acting ? "●" : rails[sheet->states[lane]],
                 lane_width(sheet->story, lane), 1);
    mkb_put_byte(sheet->out, ' ');
}

/* From the end of a statement that takes `used` columns. */
static void put_entry(const struct sheet *sheet, const struct mkb_story_entry *entry, size_t used)
{
    struct mkb_buf *out = sheet->out;

    mkb_put_byte(out, ' ');
    for (; used <= sheet->statement_width; used++)
        mkb_put_text(out, entry->is_transaction ? "─" : " ");
    mkb_put_text(out, entry->is_transaction ? "▶ " : "  ");
    for (enum column column = AT; column < (entry->is_transaction ? COLUMN_COUNT : GTID);
         column++) {
        if (sheet->widths[column])
            put_cell(out, cell_of(entry, column).text, sheet->widths[column], 2);
    }
    mkb_put_text(out, entry->is_transaction ? "" : entry->title);
}

static void put_moment(const struct sheet *sheet, const struct mkb_story_moment *moment)
{
    const struct mkb_story *story = sheet->story;
    struct mkb_buf *out = sheet->out;
    size_t width = sheet->statement_width;
    size_t note = *moment->note ? MKB_MIN(width_of(moment->note) + 3, width) : 0;

    put_rails(sheet, moment->is_fold ? "⋮" : mkb_words_clock(moment->time).text, moment->lane);

    size_t used = note + mkb_put_fitted(out, moment->text,
                                        moment->is_fold ? SIZE_MAX : width - note, mkb_put_slice);

    if (note)
        mkb_put_format(out, " [%s]", moment->note);
    if (moment->clears)
        memset(sheet->states, 0, story->lanes.count * sizeof *sheet->states);
    if (moment->lane != MKB_NOWHERE)
        sheet->states[moment->lane] = moment->state;
    for (size_t i = 0; i < moment->entry_count; i++) {
        if (i) {
            end_line(out);
            put_rails(sheet, "", MKB_NOWHERE);
        }
        put_entry(sheet, &story->entries.items[moment->first_entry + i], i ? 0 : used);
    }
    if (!moment->entry_count && moment->cached) {
        mkb_put_repeat(out, ' ', width + 4 - MKB_MIN(used, width));
        mkb_put_text(out, mkb_words_cache(moment).text);
    }
    end_line(out);
}

void mkb_story_put_text(struct mkb_buf *out, const struct mkb_story *story)
{
    struct sheet sheet = {story, out,
                          .states = calloc(story->lanes.count + 1, sizeof *sheet.states)};

    if (!sheet.states) {
        out->failed = true;
        return;
    }
    measure(&sheet);
    put_head(&sheet);
    for (size_t i = 0; i < story->moments.count; i++) {
        if (mkb_story_day_changes(story, i))
            mkb_put_format(out, "%s\n", mkb_words_day(story->moments.items[i].time).text);
        put_moment(&sheet, &story->moments.items[i]);
    }
    mkb_put_text(out,
                 "\n│ in a transaction   ┃ running   ┊ waiting for a lock\n"
                 "stamp: the earliest time in its events   ◀ time runs back so far in the log\n");
    if (sheet.widths[CLOCK])
        mkb_put_text(out, "clock: last_committed<sequence_number");
    if (sheet.widths[BESIDE])
        mkb_put_text(out, "   beside: a replica may apply it in parallel with these");
    mkb_put_text(out, sheet.widths[CLOCK] ? "\n" : "");
    free(sheet.states);
}
