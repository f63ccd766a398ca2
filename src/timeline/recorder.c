#include "timeline/recorder.h"

#include "timeline/fit.h"

struct mkb_story_moment *mkb_recorder_last(const struct mkb_recorder *recorder)
{
    return &recorder->story->moments.items[recorder->story->moments.count - 1];
}

bool mkb_recorder_keep(struct mkb_recorder *recorder, struct mkb_slice text, const char **kept)
{
    *kept = mkb_story_keep(recorder->story, text, &recorder->scratch, recorder->err);
    return *kept;
}

bool mkb_recorder_annotate(struct mkb_recorder *recorder, struct mkb_words note)
{
    return mkb_recorder_keep(recorder, mkb_slice_text(note.text),
                             &mkb_recorder_last(recorder)->note);
}

struct mkb_lane *mkb_recorder_lane(struct mkb_recorder *recorder, const struct mkb_session *session)
{
    struct mkb_map_entry *entry = mkb_map_insert(&recorder->lanes, session->name, recorder->err);
    struct mkb_lane *lane = entry ? entry->pointer : NULL;

    if (entry && !lane) {
        lane = entry->pointer =
            mkb_arena_new(&recorder->story->arena, struct mkb_lane, 1, recorder->err);
        if (lane)
            lane->index = lane->since = lane->running = MKB_NOWHERE;
    }
    if (lane)
        lane->owner = session;
    return lane;
}

bool mkb_recorder_add(struct mkb_recorder *recorder, int64_t time, const struct mkb_lane *lane,
                      struct mkb_slice text)
{
    struct mkb_story *story = recorder->story;
    struct mkb_story_moment moment = {
        .time = time, .lane = lane ? lane->index : MKB_NOWHERE, .note = ""};

    moment.cached = lane ? lane->cached : 0;
    recorder->room -= recorder->room > 0;
    recorder->step_room -= recorder->step_room > 0;
    return mkb_recorder_keep(recorder, text, &moment.text) &&
           mkb_list_push_in(&story->arena, &story->moments, moment, recorder->err);
}

bool mkb_recorder_add_to_lane(struct mkb_recorder *recorder, int64_t time, struct mkb_lane *lane,
                              const struct mkb_session *session, struct mkb_slice text)
{
    struct mkb_story *story = recorder->story;
    const char *name = NULL;

    if (lane->index == MKB_NOWHERE) {
        lane->index = story->lanes.count;
        if (!mkb_recorder_keep(recorder, session->name, &name) ||
            !mkb_list_push_in(&story->arena, &story->lanes, name, recorder->err))
            return false;
    }
    return mkb_recorder_add(recorder, time, lane, text);
}

bool mkb_recorder_drain(const struct mkb_recorder *recorder)
{
    return mkb_log_drain(mkb_runner_log(recorder->runner), recorder->err);
}

void mkb_recorder_place_entries(struct mkb_recorder *recorder)
{
    const struct mkb_story *story = recorder->story;
    struct mkb_story_moment *moments = story->moments.items, *last = mkb_recorder_last(recorder);

    for (; recorder->placed < story->entries.count; recorder->placed++) {
        struct mkb_story_moment *moment = &moments[recorder->next_landing];

        while (moment < last &&
               (!recorder->generates || !moment->empties ||
                (moment->entry_count && story->entries.items[recorder->placed].is_transaction)))
            moment++;
        if (!moment->entry_count++)
            moment->first_entry = recorder->placed;
        recorder->next_landing = (size_t)(moment - moments);
    }
}

bool mkb_recorder_land(struct mkb_recorder *recorder)
{
    if (!mkb_recorder_drain(recorder))
        return false;
    mkb_recorder_place_entries(recorder);
    return true;
}

void mkb_recorder_clear_lanes(struct mkb_recorder *recorder)
{
    for (size_t i = 0; i < recorder->lanes.entries.count; i++) {
        struct mkb_lane *lane = recorder->lanes.entries.items[i].pointer;

        *lane = (struct mkb_lane){lane->index, .since = MKB_NOWHERE, .running = MKB_NOWHERE};
    }
    recorder->running_count = 0;
    mkb_recorder_last(recorder)->clears = true;
}

bool mkb_recorder_fold(struct mkb_recorder *recorder, int64_t time)
{
    if (recorder->entries.skips)
        return true;
    if (!mkb_recorder_land(recorder) || !mkb_recorder_add(recorder, time, NULL, MKB_LITERAL("")))
        return false;
    mkb_recorder_last(recorder)->is_fold = recorder->entries.skips = true;
    recorder->before_fold = mkb_log_status(mkb_runner_log(recorder->runner));
    recorder->folded_statements = 0;
    return true;
}

bool mkb_recorder_close_fold(struct mkb_recorder *recorder)
{
    const struct mkb_log_status *before = &recorder->before_fold;
    struct mkb_log_status now = mkb_log_status(mkb_runner_log(recorder->runner));
    struct mkb_buf *text = &recorder->text;

    if (!recorder->entries.skips)
        return true;
    recorder->entries.skips = false;
    recorder->entries.transactions = now.transactions;
    recorder->entries.waits_for = recorder->waits_for;
    text->size = 0;
    mkb_put_text(text, "folded: ");
    if (recorder->folded_statements)
        mkb_put_format(text, "%" PRIu64 " steps, ", recorder->folded_statements);
    mkb_put_format(text, "%" PRIu64 " transactions, %s", now.transactions - before->transactions,
                   mkb_words_size(now.bytes - before->bytes).text);
    if (now.files > before->files)
        mkb_put_format(text, ", up to %s", now.file);
    return mkb_buf_check(text, recorder->err) &&
           mkb_recorder_keep(recorder, mkb_buf_slice(text), &mkb_recorder_last(recorder)->text);
}

bool mkb_recorder_unfold(struct mkb_recorder *recorder)
{
    return mkb_recorder_land(recorder) && mkb_recorder_close_fold(recorder);
}
