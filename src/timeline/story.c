/*
 * Runs a scenario and notes its moments. After each moment that is shown the log is drained, so
 * whatever it delivers then is that moment's doing. What is past the limit goes into a fold.
 */
#include "timeline/story.h"

#include "build/build.h"
#include "engine/transaction.h"
#include "log/group.h"
#include "timeline/entries.h"
#include "timeline/words.h"

enum {
    DEFAULT_LIMIT = 200,
    ANATOMY_PER_MOMENT = 3000, /* bytes */
};

struct lane {
    size_t index;      /* in the story, or MKB_NOWHERE while it has shown nothing */
    const void *owner; /* compared but never followed: a workload's sessions go when it ends */
    uint64_t cached;
    size_t since;   /* the moment when the cache began to fill */
    size_t running; /* the moment when its statement began or went on */
    int64_t started;
    bool is_open; /* it is drawn in a transaction, whose end is therefore shown too */
};

struct recorder {
    struct mkb_story *story;
    const struct mkb_scenario *scenario;
    struct mkb_runner *runner;
    struct mkb_entry_reader entries;
    struct mkb_map lanes; /* by name */
    struct mkb_buf text, scratch;
    struct mkb_error *err;
    bool failed; /* in a callback, which cannot say so */

    size_t limit, room, step_room; /* in moments */
    size_t running_count;
    bool in_last_steps, generates, shows_generated;
    size_t next_landing; /* the first moment that may still get entries */
    size_t placed;       /* entries that have their moment */
    struct mkb_log_status before_fold;
    uint64_t folded_statements, waits_for;
};

static struct mkb_story_moment *last_moment(const struct recorder *recorder)
{
    return &recorder->story->moments.items[recorder->story->moments.count - 1];
}

static bool keep(struct recorder *recorder, struct mkb_slice text, const char **kept)
{
    *kept = mkb_story_keep(recorder->story, text, &recorder->scratch, recorder->err);
    return *kept;
}

static bool annotate(struct recorder *recorder, struct mkb_words note)
{
    return keep(recorder, mkb_slice_text(note.text), &last_moment(recorder)->note);
}

static struct lane *lane_of(struct recorder *recorder, const struct mkb_session *session)
{
    struct mkb_map_entry *entry = mkb_map_insert(&recorder->lanes, session->name, recorder->err);
    struct lane *lane = entry ? entry->pointer : NULL;

    if (entry && !lane) {
        lane = entry->pointer =
            mkb_arena_new(&recorder->story->arena, struct lane, 1, recorder->err);
        if (lane)
            lane->index = lane->since = lane->running = MKB_NOWHERE;
    }
    if (lane)
        lane->owner = session;
    return lane;
}

/* `lane` may be NULL. */
static bool add_moment(struct recorder *recorder, int64_t time, const struct lane *lane,
                       struct mkb_slice text)
{
    struct mkb_story *story = recorder->story;
    struct mkb_story_moment moment = {
        .time = time, .lane = lane ? lane->index : MKB_NOWHERE, .note = ""};

    moment.cached = lane ? lane->cached : 0;
    recorder->room -= recorder->room > 0;
    recorder->step_room -= recorder->step_room > 0;
    return keep(recorder, text, &moment.text) &&
           mkb_list_push_in(&story->arena, &story->moments, moment, recorder->err);
}

static bool add_to_lane(struct recorder *recorder, int64_t time, struct lane *lane,
                        const struct mkb_session *session, struct mkb_slice text)
{
    struct mkb_story *story = recorder->story;
    const char *name = NULL;

    if (lane->index == MKB_NOWHERE) {
        lane->index = story->lanes.count;
        if (!keep(recorder, session->name, &name) ||
            !mkb_list_push_in(&story->arena, &story->lanes, name, recorder->err))
            return false;
    }
    return add_moment(recorder, time, lane, text);
}

static bool drain(const struct recorder *recorder)
{
    return mkb_log_drain(mkb_runner_log(recorder->runner), recorder->err);
}

/* Gives new entries to the last moment, but a transaction to a generated commit that has none. */
static void place_entries(struct recorder *recorder)
{
    const struct mkb_story *story = recorder->story;
    struct mkb_story_moment *moments = story->moments.items, *last = last_moment(recorder);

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

static bool land(struct recorder *recorder)
{
    if (!drain(recorder))
        return false;
    place_entries(recorder);
    return true;
}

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

static void clear_lanes(struct recorder *recorder)
{
    for (size_t i = 0; i < recorder->lanes.entries.count; i++) {
        struct lane *lane = recorder->lanes.entries.items[i].pointer;

        *lane = (struct lane){lane->index, .since = MKB_NOWHERE, .running = MKB_NOWHERE};
    }
    recorder->running_count = 0;
    last_moment(recorder)->clears = true;
}

static bool fold(struct recorder *recorder, int64_t time)
{
    if (recorder->entries.skips)
        return true;
    if (!land(recorder) || !add_moment(recorder, time, NULL, MKB_LITERAL("")))
        return false;
    last_moment(recorder)->is_fold = recorder->entries.skips = true;
    recorder->before_fold = mkb_log_status(mkb_runner_log(recorder->runner));
    recorder->folded_statements = 0;
    return true;
}

/* The log has been drained. */
static bool close_fold(struct recorder *recorder)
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
           keep(recorder, mkb_buf_slice(text), &last_moment(recorder)->text);
}

static bool unfold(struct recorder *recorder)
{
    return land(recorder) && close_fold(recorder);
}

static bool has_room(const struct recorder *recorder)
{
    return recorder->room && recorder->step_room;
}

static bool start_step(struct recorder *recorder, const struct mkb_happening *happening)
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
        return fold(recorder, happening->time) && ++recorder->folded_statements;

    struct mkb_words text =
        restarts || incident
            ? mkb_words("%s: %.*s", restarts ? "restart" : "incident", MKB_SHOW(step->value->text))
            : mkb_words(recorder->generates ? "a workload starts" : "given events");

    if (!unfold(recorder) ||
        !add_moment(recorder, happening->time, NULL, mkb_slice_text(text.text)))
        return false;
    if (restarts)
        clear_lanes(recorder);
    recorder->next_landing = recorder->story->moments.count - 1;
    return true;
}

static bool start_statement(struct recorder *recorder, const struct mkb_happening *happening,
                            struct lane *lane)
{
    enum mkb_statement_kind kind = happening->statement->kind;
    bool closes = lane->is_open && (kind == MKB_STATEMENT_COMMIT || kind == MKB_STATEMENT_ROLLBACK);

    if (!has_room(recorder) && !closes)
        return fold(recorder, happening->time) && ++recorder->folded_statements;
    if (!unfold(recorder) || !add_to_lane(recorder, happening->time, lane, happening->session,
                                          happening->statement->text))
        return false;
    last_moment(recorder)->state = MKB_LANE_RUNNING;
    lane->running = recorder->story->moments.count - 1;
    lane->started = happening->time;
    recorder->running_count++;
    return true;
}

/* Makes the last moment one of the lane's running statement, at this time. */
static bool continue_statement(struct recorder *recorder, int64_t time, struct lane *lane)
{
    const struct mkb_story *story = recorder->story;
    const struct mkb_story_moment earlier = story->moments.items[lane->running];

    if (lane->running == story->moments.count - 1 && earlier.time == time &&
        earlier.state == MKB_LANE_RUNNING)
        return true;
    if (!close_fold(recorder) || !add_moment(recorder, time, lane, mkb_slice_text(earlier.text)))
        return false;
    last_moment(recorder)->state = MKB_LANE_RUNNING;
    lane->running = story->moments.count - 1;
    return annotate(recorder,
                    mkb_words("%s after %s", earlier.state == MKB_LANE_WAITING ? "goes on" : "ends",
                              mkb_words_span((uint64_t)MKB_MAX(time - lane->started, 0)).text));
}

static bool block_statement(struct recorder *recorder, const struct mkb_happening *happening,
                            struct lane *lane)
{
    const struct mkb_transaction *holder = happening->session->wait.holder;

    if (!continue_statement(recorder, happening->time, lane))
        return false;
    last_moment(recorder)->state = MKB_LANE_WAITING;
    return annotate(recorder, holder && holder->session
                                  ? mkb_words("waits for %.*s", MKB_SHOW(holder->session->name))
                                  : mkb_words("waits for a lock"));
}

static bool end_statement(struct recorder *recorder, const struct mkb_happening *happening,
                          struct lane *lane)
{
    size_t start = lane->running;

    if (!continue_statement(recorder, happening->time, lane) || !land(recorder))
        return false;

    struct mkb_story_moment *moment = last_moment(recorder);

    if (lane->cached && !recorder->story->moments.items[start].cached)
        lane->since = start;
    lane->is_open = mkb_session_in_transaction(happening->session);
    lane->running = MKB_NOWHERE;
    recorder->running_count--;
    moment->state = lane->is_open ? MKB_LANE_OPEN : MKB_LANE_IDLE;

    bool discards = lane->cached < recorder->story->moments.items[start].cached;

    moment->cached = lane->cached;
    moment->empties = lane->cached && !happening->session->transaction->has_logged;
    join_to_cache(recorder->story, moment, MKB_MIN(lane->since, start));
    if (happening->sql_code)
        return annotate(recorder, mkb_words("fails with %d", happening->sql_code));
    return !discards || annotate(recorder, mkb_words(lane->cached ? "cut back" : "cache dropped"));
}

static bool follow_statement(struct recorder *recorder, const struct mkb_happening *happening,
                             struct lane *lane)
{
    bool ok;

    if (happening->kind == MKB_STATEMENT_STARTS)
        return start_statement(recorder, happening, lane);
    if (lane->running == MKB_NOWHERE) {
        /* A statement that is shown may end next, and must not get this one's events. */
        ok = fold(recorder, happening->time) && (!recorder->running_count || drain(recorder));
    } else if (happening->kind == MKB_STATEMENT_ENDS) {
        ok = end_statement(recorder, happening, lane);
    } else {
        return happening->kind == MKB_STATEMENT_BLOCKS
                   ? block_statement(recorder, happening, lane)
                   : continue_statement(recorder, happening->time, lane);
    }
    if (happening->kind == MKB_STATEMENT_ENDS && !happening->session->transaction->has_logged) {
        lane->cached = 0;
        lane->since = MKB_NOWHERE;
    }
    return ok;
}

static void observe(void *context, const struct mkb_happening *happening)
{
    struct recorder *recorder = context;

    if (recorder->failed)
        return;
    if (happening->kind == MKB_STEP_STARTS) {
        recorder->failed = !start_step(recorder, happening);
    } else if (happening->statement) {
        struct lane *lane = lane_of(recorder, happening->session);

        recorder->generates = false;
        recorder->failed = !lane || !follow_statement(recorder, happening, lane);
    }
}

static bool add_generated(struct recorder *recorder, struct lane *lane,
                          const struct mkb_session *session)
{
    if (!add_to_lane(recorder, session->running.now, lane, session,
                     lane->cached ? MKB_LITERAL("a generated statement") : MKB_LITERAL("ROLLBACK")))
        return false;
    last_moment(recorder)->state = lane->cached ? MKB_LANE_OPEN : MKB_LANE_IDLE;
    return true;
}

static void note_cached(void *context, void *owner, uint64_t bytes)
{
    struct recorder *recorder = context;
    const struct mkb_session *session = owner;
    bool generated = recorder->generates && !session->running.statement;

    if (recorder->failed || (generated && !recorder->shows_generated))
        return;

    struct lane *lane = lane_of(recorder, session);

    recorder->generates = generated;
    if (lane)
        lane->cached = bytes;
    recorder->failed = !lane || (generated && (has_room(recorder) || lane->index == MKB_NOWHERE) &&
                                 recorder->room && !add_generated(recorder, lane, session));
}

/* A statement that is shown as running may commit amid a fold, before it is heard to end. */
static bool expect_commit(void *context, const struct mkb_group *group, struct mkb_error *err)
{
    struct recorder *recorder = context;

    (void)err;
    if (!recorder->entries.skips || !recorder->running_count || recorder->generates)
        return true;

    const struct lane *lane = lane_of(recorder, group->owner);

    return lane && (lane->running == MKB_NOWHERE || close_fold(recorder));
}

static void note_commit(void *context, void *owner, const char *file,
                        const struct mkb_log_transaction *transaction)
{
    struct recorder *recorder = context;

    (void)file;
    recorder->waits_for = transaction->sequence_number > 1
                              ? MKB_MAX(recorder->waits_for, transaction->last_committed)
                              : 0;
    for (size_t i = 0; recorder->shows_generated && i < recorder->lanes.entries.count; i++) {
        struct lane *lane = recorder->lanes.entries.items[i].pointer;

        if (recorder->failed || lane->owner != owner || lane->running != MKB_NOWHERE)
            continue;
        recorder->failed =
            !add_moment(recorder, transaction->commit_time, lane, MKB_LITERAL("COMMIT"));
        if (!recorder->failed)
            last_moment(recorder)->empties = true;
        lane->cached = 0;
    }
}

/* A workload pauses after each commit, which is where its fold can start. */
static bool after_step(struct recorder *recorder)
{
    if (recorder->entries.skips)
        return !recorder->running_count || drain(recorder);
    if (!land(recorder))
        return false;
    if (!recorder->shows_generated || has_room(recorder))
        return true;
    recorder->shows_generated = false;
    if (!fold(recorder, mkb_runner_now(recorder->runner)))
        return false;
    if (!recorder->running_count)
        clear_lanes(recorder);
    return true;
}

static bool play(struct recorder *recorder)
{
    struct mkb_runner *runner = recorder->runner;
    bool ends_open = recorder->scenario->ends_open;

    if (!add_moment(recorder, mkb_runner_now(runner), NULL, MKB_LITERAL("the server starts")) ||
        !land(recorder))
        return false;
    while (!mkb_runner_done(runner)) {
        if (!mkb_runner_step(runner, recorder->err) || recorder->failed || !after_step(recorder))
            return false;
    }
    if (!mkb_runner_settle(runner, recorder->err) || recorder->failed || !unfold(recorder) ||
        !add_moment(recorder, mkb_runner_now(runner) + (ends_open ? 0 : 1000000), NULL,
                    ends_open ? MKB_LITERAL("the scenario ends")
                              : MKB_LITERAL("the server stops")) ||
        !mkb_runner_end(runner, recorder->err))
        return false;
    recorder->generates = false;
    clear_lanes(recorder);
    place_entries(recorder);
    return true;
}

static bool describe(struct recorder *recorder)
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
           keep(recorder, mkb_buf_slice(&recorder->text), &story->preface) &&
           keep(recorder, mkb_slice_text(strrchr(path, '/') ? strrchr(path, '/') + 1 : path),
                &story->name) &&
           keep(recorder, mkb_slice_text(scenario->dialect.name), &story->version);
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

static bool run(struct recorder *recorder, mkb_cancel_flag cancel)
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
        recorder->runner = mkb_runner_new(recorder->scenario, &options, recorder->err);

    bool ok = recorder->runner && play(recorder);

    recorder->failed = true; /* so that sessions which roll back now are not heard */
    mkb_runner_free(recorder->runner);
    return ok;
}

bool mkb_story_record(struct mkb_story *story, const struct mkb_timeline_options *options,
                      struct mkb_error *err)
{
    size_t limit = options->limit ? options->limit : DEFAULT_LIMIT;
    struct mkb_scenario *scenario = mkb_scenario_compile(&options->scenario, err);
    struct recorder recorder = {
        .story = story,
        .scenario = scenario,
        .entries = {.story = story,
                    .anatomy_room =
                        options->format == MKB_TIMELINE_HTML ? limit * ANATOMY_PER_MOMENT : 0},
        .err = err,
        .limit = limit,
        .room = limit - limit / 4 + 1,
    };
    bool ok = scenario && describe(&recorder) && run(&recorder, options->cancel);

    mkb_entry_reader_free(&recorder.entries);
    mkb_map_free(&recorder.lanes);
    mkb_buf_free(&recorder.text);
    mkb_buf_free(&recorder.scratch);
    mkb_scenario_free(scenario);
    return ok;
}
