/* Runs a scenario, and decides which of its happenings are shown and which are folded. */
#include "timeline/story.h"

#include "base/units.h"
#include "build/build.h"
#include "engine/transaction.h"
#include "log/group.h"
#include "timeline/recorder.h"

enum {
    DEFAULT_LIMIT = 200,
    ANATOMY_PER_MOMENT = 3000, /* bytes */
};

/* Of the moment's transactions, the first that starts with the cache's events came from it. */
static void join_to_cache(const struct mkb_story *story, const struct mkb_story_moment *moment,
                          size_t since)
{
    for (size_t i = 0; moment->empties && i < moment->entry_count; i++) {
        struct mkb_story_entry *entry = &story->entries.items[moment->first_entry + i];

        for (size_t j = 0; j < entry->event_count; j++) {
            if (story->events.items[entry->first_event + j].cached == moment->cached) {
                entry->since = since;
                return;
            }
        }
    }
}

static bool has_room(const struct mkb_recorder *recorder)
{
    return recorder->room && recorder->step_room;
}

static bool start_step(struct mkb_recorder *recorder, const struct mkb_happening *happening)
{
    const struct mkb_step *step = happening->step;
    const mkb_steps *steps = &recorder->scenario->steps;
    const struct mkb_step_kind *kind = step->kind;
    bool restarts = kind == &mkb_restart_step, incident = kind == &mkb_incident_step;
    size_t share = recorder->limit / 4, steps_left = steps->count - (size_t)(step - steps->items);

    if (steps_left <= share && !recorder->in_last_steps) {
        recorder->in_last_steps = true;
        recorder->room += share;
    }
    recorder->generates = kind == &mkb_generate_step;
    recorder->step_room = steps->count == 1 && !recorder->generates ? SIZE_MAX : share + 1;
    recorder->shows_generated = recorder->generates && has_room(recorder);
    if (kind == &mkb_sql_step || kind == &mkb_include_step || kind->takes_no_time)
        return true;
    if (!has_room(recorder) && !(restarts && recorder->running_count))
        return mkb_recorder_fold(recorder, happening->time) && ++recorder->folded_statements;

    struct mkb_words text =
        restarts || incident
            ? mkb_words("%s: %.*s", restarts ? "restart" : "incident", MKB_SHOW(step->value->text))
            : mkb_words(recorder->generates ? "a workload starts" : "given events");

    if (!mkb_recorder_unfold(recorder) ||
        !mkb_recorder_add(recorder, happening->time, NULL, mkb_slice_text(text.text)))
        return false;
    if (restarts)
        mkb_recorder_clear_lanes(recorder);
    recorder->next_landing = recorder->story->moments.count - 1;
    return true;
}

static bool start_statement(struct mkb_recorder *recorder, const struct mkb_happening *happening,
                            struct mkb_lane *lane)
{
    enum mkb_statement_kind kind = happening->statement->kind;
    bool closes = lane->is_open && (kind == MKB_STATEMENT_COMMIT || kind == MKB_STATEMENT_ROLLBACK);

    if (!has_room(recorder) && !closes)
        return mkb_recorder_fold(recorder, happening->time) && ++recorder->folded_statements;
    if (!mkb_recorder_unfold(recorder) ||
        !mkb_recorder_add_to_lane(recorder, happening->time, lane, happening->session,
                                  happening->statement->text))
        return false;
    mkb_recorder_last(recorder)->state = MKB_LANE_RUNNING;
    lane->running = recorder->story->moments.count - 1;
    lane->started = happening->time;
    recorder->running_count++;
    return true;
}

/* Makes the last moment one of the lane's running statement, at this time. */
static bool continue_statement(struct mkb_recorder *recorder, int64_t time, struct mkb_lane *lane)
{
    const struct mkb_story *story = recorder->story;
    const struct mkb_story_moment earlier = story->moments.items[lane->running];

    if (lane->running == story->moments.count - 1 && earlier.time == time &&
        earlier.state == MKB_LANE_RUNNING)
        return true;
    if (!mkb_recorder_close_fold(recorder) ||
        !mkb_recorder_add(recorder, time, lane, mkb_slice_text(earlier.text)))
        return false;
    mkb_recorder_last(recorder)->state = MKB_LANE_RUNNING;
    lane->running = story->moments.count - 1;
    return mkb_recorder_annotate(
        recorder, mkb_words("%s after %s", earlier.state == MKB_LANE_WAITING ? "goes on" : "ends",
                            mkb_words_span((uint64_t)MKB_MAX(time - lane->started, 0)).text));
}

static bool block_statement(struct mkb_recorder *recorder, const struct mkb_happening *happening,
                            struct mkb_lane *lane)
{
    const struct mkb_transaction *holder = happening->session->wait.holder;

    if (!continue_statement(recorder, happening->time, lane))
        return false;
    mkb_recorder_last(recorder)->state = MKB_LANE_WAITING;
    return mkb_recorder_annotate(recorder,
                                 holder && holder->session
                                     ? mkb_words("waits for %.*s", MKB_SHOW(holder->session->name))
                                     : mkb_words("waits for a lock"));
}

static bool end_statement(struct mkb_recorder *recorder, const struct mkb_happening *happening,
                          struct mkb_lane *lane)
{
    size_t start = lane->running;

    if (!continue_statement(recorder, happening->time, lane) || !mkb_recorder_land(recorder))
        return false;

    struct mkb_story_moment *moment = mkb_recorder_last(recorder);

    if (lane->cached && !recorder->story->moments.items[start].cached)
        lane->since = start;
    lane->is_open = mkb_session_in_transaction(happening->session);
    lane->running = MKB_NOWHERE;
    recorder->running_count--;
    moment->state = lane->is_open ? MKB_LANE_OPEN : MKB_LANE_IDLE;

    bool discards = lane->cached < recorder->story->moments.items[start].cached;

    moment->cached = lane->cached;
    moment->empties = lane->cached && !mkb_log_has_cached(happening->session->log);
    join_to_cache(recorder->story, moment, MKB_MIN(lane->since, start));
    if (happening->sql_code)
        return mkb_recorder_annotate(recorder, mkb_words("fails with %d", happening->sql_code));
    return !discards ||
           mkb_recorder_annotate(recorder, mkb_words(lane->cached ? "cut back" : "cache dropped"));
}

static bool follow_statement(struct mkb_recorder *recorder, const struct mkb_happening *happening,
                             struct mkb_lane *lane)
{
    bool ok;

    if (happening->kind == MKB_STATEMENT_STARTS)
        return start_statement(recorder, happening, lane);
    if (lane->running == MKB_NOWHERE) {
        /* A statement that is shown may end next, and must not get this one's events. */
        ok = mkb_recorder_fold(recorder, happening->time) &&
             (!recorder->running_count || mkb_recorder_drain(recorder));
    } else if (happening->kind == MKB_STATEMENT_ENDS) {
        ok = end_statement(recorder, happening, lane);
    } else {
        return happening->kind == MKB_STATEMENT_BLOCKS
                   ? block_statement(recorder, happening, lane)
                   : continue_statement(recorder, happening->time, lane);
    }
    if (happening->kind == MKB_STATEMENT_ENDS && !mkb_log_has_cached(happening->session->log)) {
        lane->cached = 0;
        lane->since = MKB_NOWHERE;
    }
    return ok;
}

static void observe(void *context, const struct mkb_happening *happening)
{
    struct mkb_recorder *recorder = context;

    if (recorder->failed)
        return;
    if (happening->kind == MKB_STEP_STARTS) {
        recorder->failed = !start_step(recorder, happening);
    } else if (happening->statement) {
        struct mkb_lane *lane = mkb_recorder_lane(recorder, happening->session);

        recorder->generates = false;
        recorder->failed = !lane || !follow_statement(recorder, happening, lane);
    }
}

static bool add_generated(struct mkb_recorder *recorder, struct mkb_lane *lane,
                          const struct mkb_session *session)
{
    if (!mkb_recorder_add_to_lane(recorder, session->running.now, lane, session,
                                  lane->cached ? MKB_LITERAL("a generated statement")
                                               : MKB_LITERAL("ROLLBACK")))
        return false;
    mkb_recorder_last(recorder)->state = lane->cached ? MKB_LANE_OPEN : MKB_LANE_IDLE;
    return true;
}

static void note_cached(void *context, void *owner, uint64_t bytes)
{
    struct mkb_recorder *recorder = context;
    const struct mkb_session *session = owner;
    bool generated = recorder->generates && !session->running.statement;

    if (recorder->failed || (generated && !recorder->shows_generated))
        return;

    struct mkb_lane *lane = mkb_recorder_lane(recorder, session);

    recorder->generates = generated;
    if (lane)
        lane->cached = bytes;
    recorder->failed = !lane || (generated && (has_room(recorder) || lane->index == MKB_NOWHERE) &&
                                 recorder->room && !add_generated(recorder, lane, session));
}

/* A statement that is shown as running may commit amid a fold, before it is heard to end. */
static bool expect_commit(void *context, const struct mkb_group *group, struct mkb_error *err)
{
    struct mkb_recorder *recorder = context;

    if (!recorder->entries.skips || !recorder->running_count || recorder->generates)
        return true;

    const struct mkb_lane *lane = mkb_recorder_lane(recorder, group->owner);

    return (lane && (lane->running == MKB_NOWHERE || mkb_recorder_close_fold(recorder))) ||
           mkb_fail_memory(err);
}

static void note_commit(void *context, void *owner, const char *file,
                        const struct mkb_log_transaction *transaction)
{
    struct mkb_recorder *recorder = context;

    (void)file;
    recorder->waits_for = transaction->sequence_number > 1
                              ? MKB_MAX(recorder->waits_for, transaction->last_committed)
                              : 0;
    for (size_t i = 0; recorder->shows_generated && i < recorder->lanes.entries.count; i++) {
        struct mkb_lane *lane = recorder->lanes.entries.items[i].pointer;

        if (recorder->failed || lane->owner != owner || lane->running != MKB_NOWHERE)
            continue;
        recorder->failed =
            !mkb_recorder_add(recorder, transaction->commit_time, lane, MKB_LITERAL("COMMIT"));
        if (!recorder->failed)
            mkb_recorder_last(recorder)->empties = true;
        lane->cached = 0;
    }
}

/* A workload pauses after each commit, which is where its fold can start. */
static bool after_step(struct mkb_recorder *recorder)
{
    if (recorder->entries.skips)
        return !recorder->running_count || mkb_recorder_drain(recorder);
    if (!mkb_recorder_land(recorder))
        return false;
    if (!recorder->shows_generated || has_room(recorder))
        return true;
    recorder->shows_generated = false;
    if (!mkb_recorder_fold(recorder, mkb_runner_now(recorder->runner)))
        return false;
    if (!recorder->running_count)
        mkb_recorder_clear_lanes(recorder);
    return true;
}

static bool play(struct mkb_recorder *recorder, struct mkb_error *err)
{
    struct mkb_runner *runner = recorder->runner;
    bool ends_open = recorder->scenario->ends_open;

    if (!mkb_recorder_add(recorder, mkb_runner_now(runner), NULL,
                          MKB_LITERAL("the server starts")) ||
        !mkb_recorder_land(recorder))
        return false;
    while (!mkb_runner_done(runner)) {
        if (!mkb_runner_step(runner, err) || recorder->failed || !after_step(recorder))
            return false;
    }
    if (!mkb_runner_settle(runner, err) || recorder->failed || !mkb_recorder_unfold(recorder) ||
        !mkb_recorder_add(
            recorder, mkb_runner_now(runner) + (ends_open ? 0 : MKB_MICROS_PER_SECOND), NULL,
            ends_open ? MKB_LITERAL("the scenario ends") : MKB_LITERAL("the server stops")) ||
        !mkb_runner_end(runner, err))
        return false;
    recorder->generates = false;
    mkb_recorder_clear_lanes(recorder);
    mkb_recorder_place_entries(recorder);
    return true;
}

static bool describe(struct mkb_recorder *recorder)
{
    const struct mkb_scenario *scenario = recorder->scenario;
    struct mkb_story *story = recorder->story;
    struct mkb_cursor in = mkb_cursor_of(scenario->source.text);
    const char *path = scenario->source.name ? scenario->source.name : "scenario";

    while (in.left && *in.at == '#') {
        struct mkb_slice line = mkb_take_item(&in, '\n');

        mkb_put_bytes(&recorder->text, line.data + 1, line.size - 1);
    }
    return mkb_buf_check(&recorder->text, recorder->err) &&
           mkb_recorder_keep(recorder, mkb_buf_slice(&recorder->text), &story->preface) &&
           mkb_recorder_keep(recorder,
                             mkb_slice_text(strrchr(path, '/') ? strrchr(path, '/') + 1 : path),
                             &story->name) &&
           mkb_recorder_keep(recorder, mkb_slice_text(scenario->dialect.name), &story->version);
}

static bool open_nothing(void *context, const char *name, struct mkb_error *err)
{
    (void)name;
    return mkb_sink_close_nothing(context, err);
}

static bool write_nothing(void *context, uint64_t offset, struct mkb_slice bytes,
                          struct mkb_error *err)
{
    (void)offset, (void)bytes;
    return mkb_sink_close_nothing(context, err);
}

static bool run(struct mkb_recorder *recorder, mkb_cancel_flag cancel, struct mkb_error *err)
{
    const struct mkb_log_tap tap = mkb_entry_reader_tap(&recorder->entries);
    const struct mkb_run_options options = {
        .log = {.sink = {NULL, true, open_nothing, write_nothing, mkb_sink_close_nothing},
                .threads = 1,
                .taps = &tap,
                .tap_count = 1,
                .observer = {recorder, note_cached, note_commit},
                .follower = {recorder, expect_commit},
                .cancel = cancel},
        .commits_per_step = 1,
        .context = recorder,
        .observe = observe,
    };

    recorder->entries.server_uuid = recorder->scenario->settings.server_uuid;
    recorder->entries.reader = mkb_reader_open_fed(NULL, recorder->err);
    if (recorder->entries.reader)
        recorder->runner = mkb_runner_new(recorder->scenario, &options, err);

    bool ok = recorder->runner && play(recorder, err);

    recorder->failed = true; /* so that sessions which roll back now are not heard */
    mkb_runner_free(recorder->runner);
    return ok;
}

bool mkb_story_record(struct mkb_story *story, const struct mkb_timeline_options *options,
                      struct mkb_error *err)
{
    size_t limit = options->limit ? options->limit : DEFAULT_LIMIT;
    struct mkb_scenario *scenario = mkb_scenario_compile(&options->scenario, err);
    struct mkb_error own = {0}; /* the runner may clear `err` after a callback has failed */
    struct mkb_recorder recorder = {
        .story = story,
        .scenario = scenario,
        .entries = {.story = story,
                    .anatomy_room =
                        options->format == MKB_TIMELINE_HTML ? limit * ANATOMY_PER_MOMENT : 0},
        .err = &own,
        .limit = limit,
        .room = limit - limit / 4 + 1,
    };
    bool ok = scenario && describe(&recorder) && run(&recorder, options->cancel, err);

    if (own.status)
        *err = own;
    mkb_entry_reader_free(&recorder.entries);
    mkb_map_free(&recorder.lanes);
    mkb_buf_free(&recorder.text);
    mkb_buf_free(&recorder.scratch);
    mkb_scenario_free(scenario);
    return ok;
}
