/* The timeline as a page: page.html with the drawing, and the story as JSON for page.js. */
#include "base/text.h"
#include "base/units.h"
#include "timeline/assets.h"
#include "timeline/fit.h"
#include "timeline/words.h"

MKB_EMBED(mkb_page_html, "page.html");
MKB_EMBED(mkb_page_css, "page.css");
MKB_EMBED(mkb_page_js, "page.js");

static void put_member(struct mkb_buf *out, const char *name, const char *text)
{
    mkb_put_format(out, "\"%s\":", name);
    mkb_put_json_string(out, mkb_slice_text(text));
    mkb_put_byte(out, ',');
}

static long long index_or_none(size_t index)
{
    return index == MKB_NOWHERE ? -1 : (long long)index;
}

static void put_event(struct mkb_buf *out, const struct mkb_story_event *event)
{
    put_member(out, "type", event->type ? event->type : "");
    put_member(out, "summary", event->summary);
    if (event->anatomy)
        mkb_put_format(out, "%s,", event->anatomy);
    if (event->back)
        put_member(out, "back", mkb_words_span(event->back * MKB_MICROS_PER_SECOND).text);
    mkb_put_format(
        out, "\"time\":%" PRIu32 ",\"offset\":%" PRIu64 ",\"size\":%" PRIu64 ",\"cached\":%" PRIu64,
        event->time, event->offset, event->size, event->cached);
}

static void put_entry(struct mkb_buf *out, const struct mkb_story *story,
                      const struct mkb_story_entry *entry)
{
    put_member(out, "title", entry->title);
    put_member(out, "file", entry->file);
    put_member(out, "beside", mkb_words_beside(entry).text);
    mkb_put_format(out, "\"ordinal\":%zu,\"start\":%" PRIu64 ",\"since\":%lld,\"events\":[",
                   entry->ordinal, entry->start, index_or_none(entry->since));
    for (size_t i = 0; i < entry->event_count; i++) {
        mkb_put_text(out, i ? ",\n{" : "\n{");
        put_event(out, &story->events.items[entry->first_event + i]);
        mkb_put_byte(out, '}');
    }
    mkb_put_byte(out, ']');
}

static void put_moment(struct mkb_buf *out, const struct mkb_story *story,
                       const struct mkb_story_moment *moment)
{
    static const char *const states[] = {"idle", "in a transaction", "running", "waiting"};

    put_member(out, "time", mkb_words_clock(moment->time).text);
    put_member(out, "text", moment->text);
    put_member(out, "note", moment->note);
    put_member(out, "state", states[moment->state]);
    mkb_put_format(
        out, "\"lane\":%lld,\"cached\":%" PRIu64 ",\"empties\":%d,\"clears\":%d,\"entries\":[",
        index_or_none(moment->lane), moment->cached, moment->empties, moment->clears);
    for (size_t i = 0; i < moment->entry_count; i++) {
        mkb_put_text(out, i ? ",{" : "{");
        put_entry(out, story, &story->entries.items[moment->first_entry + i]);
        mkb_put_byte(out, '}');
    }
    mkb_put_byte(out, ']');
}

static void put_json(struct mkb_buf *out, const struct mkb_story *story)
{
    mkb_put_text(out, "{\"lanes\":[");
    for (size_t i = 0; i < story->lanes.count; i++) {
        mkb_put_text(out, i ? "," : "");
        mkb_put_json_string(out, mkb_slice_text(story->lanes.items[i]));
    }
    mkb_put_text(out, "],\"moments\":[");
    for (size_t i = 0; i < story->moments.count; i++) {
        mkb_put_text(out, i ? ",\n{" : "\n{");
        put_moment(out, story, &story->moments.items[i]);
        mkb_put_byte(out, '}');
    }
    mkb_put_text(out, "]}");
}

/* With no "<" in it, nothing can end the script element that holds it. */
static void put_data(struct mkb_buf *out, const struct mkb_story *story)
{
    struct mkb_buf json = {0};

    put_json(&json, story);
    for (size_t i = 0; i < json.size; i++) {
        if (json.data[i] == '<')
            mkb_put_text(out, "\\u003c");
        else
            mkb_put_byte(out, json.data[i]);
    }
    out->failed |= json.failed;
    mkb_buf_free(&json);
}

static void fill_slot(struct mkb_buf *out, struct mkb_slice slot, const struct mkb_story *story)
{
    if (mkb_slice_is(slot, "name"))
        mkb_put_markup(out, mkb_slice_text(story->name));
    else if (mkb_slice_is(slot, "preface"))
        mkb_put_markup(out, mkb_slice_text(story->preface));
    else if (mkb_slice_is(slot, "drawing"))
        mkb_story_put_svg(out, story);
    else if (mkb_slice_is(slot, "story"))
        put_data(out, story);
    else
        mkb_put_text(out, mkb_slice_is(slot, "page.css") ? mkb_page_css : mkb_page_js);
}

void mkb_story_put_page(struct mkb_buf *out, const struct mkb_story *story)
{
    const char *rest = mkb_page_html;

    for (const char *slot; (slot = strstr(rest, "{{"));) {
        size_t size = strcspn(slot + 2, "}");

        mkb_put_bytes(out, rest, (size_t)(slot - rest));
        fill_slot(out, mkb_slice_of(slot + 2, size), story);
        rest = slot + size + 4;
    }
    mkb_put_text(out, rest);
}
