/* The timeline as a drawing: a lane for each session, and a card for each place in the log. */
#include "base/units.h"
#include "timeline/assets.h"
#include "timeline/fit.h"
#include "timeline/words.h"

MKB_EMBED(mkb_drawing_css, "drawing.css");

/* In pixels. */
enum {
    CHARACTER = 8, /* at least the width of one in the monospaced font */
    TOP = 72,
    ROW = 30,
    CARD = 62,
    LEGEND = 92,
    LANES_LEFT = 124,
    LANES_SPREAD = 280, /* from the first lane to the last, unless they are many */
    LAST_LANE = 410,
    GUTTER = 56,
    CARD_WIDTH = 400,
    COLOUR_COUNT = 6,
};

static const char *const legend[] = {
    "Thin bar: in a transaction. Thick bar: a statement runs. Dotted bar: it waits for a lock.",
    "Arrow: a commit writes to the log. Dashed line: where that transaction made its first event.",
    "Stamped: the time in its GTID event, then the earliest in the rest. GTIDs omit this server's "
    "UUID.",
    "Parallel with: a replica may apply it together with the transactions of these sequence "
    "numbers.",
};

struct drawing {
    const struct mkb_story *story;
    struct mkb_buf *out;
    size_t lane_width, lanes_right, cards_left, width;
    size_t *tops; /* of each moment, and of the legend */
};

static size_t height_of(const struct mkb_story_entry *entry)
{
    return entry->is_transaction ? CARD : ROW;
}

static size_t lane_x(const struct drawing *drawing, size_t lane)
{
    return LANES_LEFT + (lane == MKB_NOWHERE ? 0 : lane * drawing->lane_width);
}

static struct mkb_words colour_of(size_t lane)
{
    return mkb_words(lane == MKB_NOWHERE ? "server" : "lane%zu", lane % COLOUR_COUNT);
}

static void put_label(struct mkb_buf *out, const char *class, size_t x, size_t y, const char *text,
                      size_t most)
{
    if (!*text)
        return;
    mkb_put_format(out, "<text class=\"%s\" x=\"%zu\" y=\"%zu\">", class, x, y);
    mkb_put_fitted(out, text, most, mkb_put_markup);
    mkb_put_text(out, "</text>");
}

static void put_box(struct mkb_buf *out, const char *class, size_t x, size_t y, size_t width,
                    size_t height)
{
    mkb_put_format(out,
                   "<rect class=\"%s\" x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%zu\" rx=\"4\"/>",
                   class, x, y, width, height);
}

static void lay_out(struct drawing *drawing)
{
    const struct mkb_story *story = drawing->story;
    size_t gaps = MKB_MAX(story->lanes.count, 1) - 1;

    drawing->lane_width = gaps ? MKB_MAX(MKB_MIN(LANES_SPREAD / gaps, 150), 60) : LAST_LANE;
    drawing->lanes_right = LANES_LEFT + MKB_MAX(gaps * drawing->lane_width, 150) + LAST_LANE;
    drawing->cards_left = drawing->lanes_right + GUTTER;
    drawing->width = drawing->cards_left + CARD_WIDTH + 12;
    drawing->tops[0] = TOP;
    for (size_t i = 0; i < story->moments.count; i++) {
        const struct mkb_story_moment *moment = &story->moments.items[i];
        size_t height = 0;

        for (size_t j = 0; j < moment->entry_count; j++)
            height += height_of(&story->entries.items[moment->first_entry + j]);
        drawing->tops[i + 1] = drawing->tops[i] + MKB_MAX(height, ROW);
    }
}

static void put_head(const struct drawing *drawing)
{
    const struct mkb_story *story = drawing->story;
    struct mkb_buf *out = drawing->out;
    size_t bottom = drawing->tops[story->moments.count];

    put_box(out, "paper", 0, 0, drawing->width, bottom + LEGEND);
    put_label(out, "heading", 12, 26, "What the sessions do", SIZE_MAX);
    put_label(out, "heading", drawing->cards_left, 26, "The log, in file order", SIZE_MAX);
    put_label(out, "faint", 12, 56, mkb_words_day(story->moments.items[0].time).text, SIZE_MAX);
    put_label(out, "faint", drawing->cards_left, 56,
              mkb_words("%s; times are UTC", story->version).text, SIZE_MAX);
    for (size_t lane = 0; lane < story->lanes.count; lane++) {
        size_t x = lane_x(drawing, lane);

        mkb_put_format(out, "<g class=\"%s\"><path class=\"rail\" d=\"M%zu %dV%zu\"/>",
                       colour_of(lane).text, x, TOP - 8, bottom);
        put_label(out, "name", x - 4, 56, story->lanes.items[lane],
                  drawing->lane_width / CHARACTER);
        mkb_put_text(out, "</g>\n");
    }
    for (size_t i = 0; i < MKB_COUNT(legend); i++)
        put_label(out, "legend", 12, bottom + 24 + 18 * i, legend[i], SIZE_MAX);
}

/* From a moment to its lane's next. */
static void put_bar(const struct drawing *drawing, size_t from)
{
    static const char *const classes[] = {"", "open", "running", "waiting"};
    const struct mkb_story_moment *moments = drawing->story->moments.items;
    size_t lane = moments[from].lane, to = from + 1;

    if (moments[from].state == MKB_LANE_IDLE)
        return;
    while (moments[to].lane != lane && !moments[to].clears)
        to++;
    mkb_put_format(drawing->out, "<path class=\"%s %s\" data-moment=\"%zu\" d=\"M%zu %zuV%zu\"/>\n",
                   colour_of(lane).text, classes[moments[from].state], from, lane_x(drawing, lane),
                   drawing->tops[from] + ROW / 2, drawing->tops[to] + ROW / 2);
}

static void put_transaction(struct mkb_buf *out, const struct mkb_story_entry *entry, size_t x,
                            size_t y)
{
    struct mkb_words beside = mkb_words_beside(entry);
    size_t right = x + CARD_WIDTH - 20;

    put_label(
        out, "name", x, y + 17,
        mkb_words(entry->has_xid ? "GTID %s, xid %" PRIu64 : "GTID %s", entry->title, entry->xid)
            .text,
        31);
    put_label(
        out, "small", x, y + 34,
        mkb_words(entry->stamp == entry->earliest_stamp ? "stamped %s" : "stamped %s, then %s",
                  mkb_words_stamp(entry->stamp).text, mkb_words_stamp(entry->earliest_stamp).text)
            .text,
        SIZE_MAX);
    if (entry->back)
        put_label(out, "small end back", right, y + 34,
                  mkb_words("◀ time runs back %s",
                            mkb_words_span(entry->back * MKB_MICROS_PER_SECOND).text)
                      .text,
                  SIZE_MAX);
    if (entry->has_clock)
        put_label(out, "small", x, y + 50,
                  mkb_words("last_committed %" PRIu64 ", sequence_number %" PRIu64,
                            entry->last_committed, entry->sequence_number)
                      .text,
                  SIZE_MAX);
    if (*beside.text)
        put_label(out, "small end beside", right, y + 50,
                  mkb_words("parallel with %s", beside.text).text, SIZE_MAX);
}

/* `from` is where the moment's own text ends. */
static void put_entry(const struct drawing *drawing, size_t index, size_t from, size_t row,
                      size_t y)
{
    const struct mkb_story_entry *entry = &drawing->story->entries.items[index];
    struct mkb_buf *out = drawing->out;
    size_t x = drawing->cards_left, bend = drawing->lanes_right, middle = y + ROW / 2;

    if (entry->is_transaction)
        mkb_put_format(out, "<path class=\"join\" d=\"M%zu %zuH%zuL%zu %zuh8m-7 -4l7 4l-7 4\"/>",
                       from, row + ROW / 2, bend, x - 9, middle);
    mkb_put_format(out, "<g class=\"entry\" data-entry=\"%zu\">", index);
    put_box(out, "card", x, y + 2, CARD_WIDTH, height_of(entry) - 4);
    put_label(out, "small end faint", x + CARD_WIDTH - 10, y + 19,
              mkb_words("at %" PRIu64 ", %s", entry->start,
                        mkb_words_size(entry->end - entry->start).text)
                  .text,
              SIZE_MAX);
    if (entry->is_transaction)
        put_transaction(out, entry, x + 10, y + 2);
    else
        put_label(out, "faint", x + 10, y + 19, entry->title, 40);
    mkb_put_text(out, "</g>");
}

/* Returns where it ends. */
static size_t put_statement(const struct drawing *drawing, const struct mkb_story_moment *moment,
                            size_t y)
{
    struct mkb_buf *out = drawing->out;
    struct mkb_words cache = mkb_words_cache(moment);
    struct mkb_words aside =
        mkb_words("%s%s%s", moment->note, *moment->note && *cache.text ? ", " : "", cache.text);
    size_t x = lane_x(drawing, moment->lane), note = MKB_MIN(strlen(aside.text), 28);
    size_t room =
        ((moment->is_fold ? drawing->width : drawing->lanes_right) - x - 32 - note * 13 / 2) * 4 /
        29;
    size_t used = MKB_MIN(mkb_text_width(mkb_slice_text(moment->text)), room);
    size_t width = used * 29 / 4 + note * 13 / 2 + (note ? 22 : 14);

    if (moment->lane == MKB_NOWHERE && !moment->is_fold)
        x = drawing->lanes_right - width;
    if (moment->lane != MKB_NOWHERE)
        mkb_put_format(out, "<circle cx=\"%zu\" cy=\"%zu\" r=\"5\"/>", x, y + ROW / 2);
    put_box(out, "chip", x + 10, y + 4, width, ROW - 8);
    put_label(out, "sql", x + 17, y + 19, moment->text, room);
    put_label(out, "small end note", x + 3 + width, y + 19, aside.text, note);
    return x + 10 + width;
}

static void put_moment(const struct drawing *drawing, size_t index)
{
    const struct mkb_story *story = drawing->story;
    const struct mkb_story_moment *moment = &story->moments.items[index];
    struct mkb_buf *out = drawing->out;
    size_t top = drawing->tops[index], y = top;

    mkb_put_format(out, "<g class=\"moment %s\" data-moment=\"%zu\"><title>",
                   colour_of(moment->lane).text, index);
    mkb_put_markup(out, mkb_slice_text(moment->text));
    mkb_put_text(out, "</title>");
    put_box(out, "row", 4, top, drawing->width - 8, drawing->tops[index + 1] - top);
    if (mkb_story_day_changes(story, index))
        put_label(out, "small faint", 12, top + 7, mkb_words_day(moment->time).text, SIZE_MAX);
    put_label(out, "small", 12, top + 19,
              moment->is_fold ? "⋮" : mkb_words_clock(moment->time).text, SIZE_MAX);

    size_t end = put_statement(drawing, moment, top);

    for (size_t i = moment->first_entry; i < moment->first_entry + moment->entry_count; i++) {
        put_entry(drawing, i, end, top, y);
        y += height_of(&story->entries.items[i]);
    }
    mkb_put_text(out, "</g>\n");
}

/* From where a transaction's cache began to fill. These cross where one overtakes another. */
static void put_origins(const struct drawing *drawing, size_t index)
{
    const struct mkb_story_moment *moment = &drawing->story->moments.items[index];
    size_t y = drawing->tops[index], bend = drawing->lanes_right + GUTTER / 2;

    for (size_t i = 0; i < moment->entry_count; i++) {
        const struct mkb_story_entry *entry =
            &drawing->story->entries.items[moment->first_entry + i];

        if (entry->since < index) {
            size_t from = drawing->tops[entry->since] + ROW / 2, to = y + CARD - 20;

            mkb_put_format(drawing->out,
                           "<path class=\"%s origin\" data-moment=\"%zu\" d=\"M%zu %zuH%zuC%zu %zu "
                           "%zu %zu %zu %zu\"/>\n",
                           colour_of(moment->lane).text, index, lane_x(drawing, moment->lane), from,
                           drawing->lanes_right, bend, from, drawing->lanes_right, to,
                           drawing->cards_left, to);
        }
        y += height_of(entry);
    }
}

void mkb_story_put_svg(struct mkb_buf *out, const struct mkb_story *story)
{
    size_t count = story->moments.count;
    struct drawing drawing = {story, out, .tops = calloc(count + 1, sizeof *drawing.tops)};

    if (!drawing.tops) {
        out->failed = true;
        return;
    }
    lay_out(&drawing);
    mkb_put_format(out,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                   "viewBox=\"0 0 %zu %zu\">\n<style>\n%s</style>\n",
                   drawing.width, drawing.tops[count] + LEGEND, drawing.width,
                   drawing.tops[count] + LEGEND, mkb_drawing_css);
    put_head(&drawing);
    for (size_t i = 0; i < count; i++) {
        put_bar(&drawing, i);
        put_origins(&drawing, i);
    }
    for (size_t i = 0; i < count; i++)
        put_moment(&drawing, i);
    mkb_put_text(out, "</svg>\n");
    free(drawing.tops);
}
