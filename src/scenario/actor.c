/* One session's way through the statements of a step, with `takes`, `waits` and `fails`. */
#include "base/sql_error.h"
#include "dialect/charset.h"
#include "scenario/hazards.h"
#include "scenario/sql_pieces.h"
#include "scenario/stage.h"
#include "scenario/yaml_text.h"
#include "sql/parser.h"

/* What the running statement needs next. */
enum phase {
    START,
    RESUME,
    FINISH,
    PAUSE, /* other sessions' steps, or time */
};

struct mkb_sql_options mkb_actor_sql_options(const struct mkb_runner *runner,
                                             const struct mkb_actor *actor)
{
    const struct mkb_settings *settings = mkb_session_settings(actor->session);

    return (struct mkb_sql_options){&runner->scenario->dialect, settings->sql_mode,
                                    settings->character_set_client->charset};
}

bool mkb_actor_fail_blocked(const struct mkb_actor *actor, const char *before, const char *after,
                            struct mkb_error *err)
{
    char text[sizeof err->message];
    struct mkb_buf lock = mkb_buf_fixed(text, sizeof text);

    mkb_session_describe_wait(actor->session, &lock);
    return mkb_fail(err, MKB_INVALID, "session '%.*s' %s %s; %s",
                    MKB_SHOW(mkb_session_name(actor->session)), before, mkb_buf_text(&lock), after);
}

static bool in_yaml(const struct mkb_actor *actor)
{
    return actor->step->kind == &mkb_sql_step;
}

static bool blame(const struct mkb_runner *runner, const struct mkb_actor *actor,
                  struct mkb_error *err)
{
    const struct mkb_statement *statement = actor->request.statement;
    const struct mkb_yaml *node = actor->step->value;

    if (err->status != MKB_INVALID && err->status != MKB_UNSUPPORTED &&
        err->status != MKB_SQL_ERROR)
        return false;

    size_t offset = actor->start + (err->has_offset ? err->offset
                                    : statement     ? statement->offset
                                                    : 0);

    return in_yaml(actor) ? mkb_source_blame(node->source, mkb_yaml_offset(node, offset), err)
                          : mkb_script_blame(runner->script, offset, err);
}

static void tell(const struct mkb_runner *runner, const struct mkb_actor *actor,
                 enum mkb_happening_kind kind, int sql_code)
{
    mkb_runner_tell(runner, (struct mkb_happening){.kind = kind,
                                                   .step = actor->step,
                                                   .session = actor->session,
                                                   .statement = actor->request.statement,
                                                   .sql_code = sql_code});
}

/* Whether the step expects the error that its statement has ended with. */
static bool expects(const struct mkb_actor *actor, struct mkb_error *err)
{
    int code = err->sql_code, wanted = actor->step->extras->fails;
    char cause[sizeof err->message];

    if (err->status != MKB_SQL_ERROR)
        return false;
    if (code == wanted && actor->is_last) {
        *err = (struct mkb_error){0};
        return true;
    }
    memcpy(cause, err->message, sizeof cause);
    err->message[0] = '\0';
    mkb_error_append(err, "error %d: %s", code, cause);
    if (code == wanted)
        mkb_error_append(err, "; the SQL after it would never run, so give that a step of its own");
    else if (wanted)
        mkb_error_append(err, "; but the step says 'fails: %d'", wanted);
    else if (in_yaml(actor) && code == ER_PARSE_ERROR)
        mkb_hint_at_spelling(actor->step->value, err);
    else if (in_yaml(actor) && !strstr(cause, "did you mean"))
        mkb_error_append(err, "; if the step is meant to fail, give it 'fails: %d'", code);
    return false;
}

/* In `BEGIN; UPDATE ...` a pinned xid or table id is meant for the UPDATE. */
static void use_pins(struct mkb_actor *actor)
{
    enum mkb_statement_kind kind = actor->request.statement->kind;
    bool prepares = !actor->is_last && (kind == MKB_STATEMENT_BEGIN || kind == MKB_STATEMENT_SET ||
                                        kind == MKB_STATEMENT_USE);
    struct mkb_pins *deferred = prepares ? &actor->request.pins : &actor->pins;

    actor->request.pins = actor->pins;
    actor->pins.has[MKB_PIN_THREAD_ID] = false;
    deferred->has[MKB_PIN_XID] = deferred->has[MKB_PIN_TABLE_ID] = false;
}

static struct mkb_statement *parse_next(struct mkb_runner *runner, struct mkb_actor *actor,
                                        const struct mkb_sql_options *options, size_t *used,
                                        struct mkb_error *err)
{
    struct mkb_slice rest = mkb_slice_after(actor->text, actor->end);

    if (actor->step->kind == &mkb_include_step)
        return mkb_script_parse(runner->script, rest, options, mkb_log_pool(runner->log),
                                &actor->trees, used, err);
    mkb_arena_reset(&actor->trees);
    return mkb_sql_parse(rest, options, &actor->trees, used, err);
}

static bool start_statement(struct mkb_runner *runner, struct mkb_actor *actor,
                            struct mkb_error *err)
{
    const struct mkb_sql_options options = mkb_actor_sql_options(runner, actor);
    size_t used = 0;

    actor->start = actor->end;
    actor->is_last = true;
    actor->request = (struct mkb_request){
        .statement = parse_next(runner, actor, &options, &used, err),
        .start = runner->now,
        .takes_time = actor->ends_at > runner->now,
        .expected_error = actor->step->extras->fails,
        .may_wait = actor->step->extras->waits,
        .expects_wait = actor->step->extras->waits && !actor->has_waited,
    };
    if (!actor->request.statement)
        return false;
    actor->end += used;
    /* Empty statements go with this one, so that a run of them is passed only once. */
    for (size_t next;
         (next = mkb_sql_skip_comments(actor->text, actor->end, &options)) < actor->text.size &&
         actor->text.data[next] == ';';)
        actor->end = next + 1;
    actor->is_last = mkb_sql_skip_comments(actor->text, actor->end, &options) == actor->text.size;
    use_pins(actor);
    if (actor->is_last && actor->step->extras->tear)
        mkb_log_tear_next(runner->log, actor->step->extras->tear);
    tell(runner, actor, MKB_STATEMENT_STARTS, 0);
    return mkb_session_start(actor->session, &actor->request, err);
}

/* After a start or a resumption that did not fail, or an end that has blocked. */
static bool pause_or_finish(struct mkb_runner *runner, struct mkb_actor *actor, enum phase *next,
                            struct mkb_error *err)
{
    *next = PAUSE;
    if (mkb_session_is_blocked(actor->session)) {
        if (!actor->step->extras->waits && mkb_session_is_held_in_passing(actor->session))
            return true;
        if (!actor->step->extras->waits)
            return mkb_actor_fail_blocked(actor, "would wait here for",
                                          "end that transaction first, or give this step "
                                          "'waits: true'",
                                          err);
        actor->has_waited = true;
        tell(runner, actor, MKB_STATEMENT_BLOCKS, 0);
        return true;
    }
    if (actor->is_last && actor->ends_at > runner->now)
        return mkb_runner_schedule(runner, actor, err);
    *next = FINISH;
    return true;
}

static bool end_statement(struct mkb_runner *runner, struct mkb_actor *actor, bool succeeded,
                          enum phase *next, struct mkb_error *err)
{
    const struct mkb_step_extras *extras = actor->step->extras;

    if (!succeeded && !expects(actor, err))
        return false;
    tell(runner, actor, MKB_STATEMENT_ENDS, succeeded ? 0 : extras->fails);
    *next = actor->is_last ? PAUSE : START;
    if (!mkb_actor_release_gtid(actor, err))
        return false;
    if (!actor->is_last)
        return true;
    if (succeeded && extras->fails)
        return mkb_fail(err, MKB_INVALID, "the statement succeeds, but the step says 'fails: %d'",
                        extras->fails);
    if (extras->waits && !actor->has_waited && extras->fails != ER_LOCK_WAIT_TIMEOUT &&
        extras->fails != ER_LOCK_DEADLOCK)
        return mkb_fail(err, MKB_INVALID,
                        "the step says 'waits', but no other session holds a lock that it needs");
    actor->step = NULL;
    return true;
}

static bool proceed(struct mkb_runner *runner, struct mkb_actor *actor, enum phase phase,
                    struct mkb_error *err)
{
    while (phase != PAUSE) {
        bool ok = phase == START    ? start_statement(runner, actor, err)
                  : phase == RESUME ? mkb_session_resume(actor->session, err)
                                    : mkb_session_finish(actor->session, runner->now, err);

        if (ok && (phase != FINISH || mkb_session_is_blocked(actor->session))
                ? !pause_or_finish(runner, actor, &phase, err)
                : !end_statement(runner, actor, ok, &phase, err))
            return blame(runner, actor, err);
    }
    return true;
}

bool mkb_actor_run(struct mkb_runner *runner, struct mkb_actor *actor, const struct mkb_step *step,
                   struct mkb_slice text, struct mkb_error *err)
{
    actor->step = step;
    actor->text = text;
    actor->end = 0;
    actor->pins = step->extras->pins;
    actor->ends_at = runner->now + (int64_t)step->extras->takes;
    actor->has_waited = false;
    return proceed(runner, actor, START, err);
}

bool mkb_actor_finish(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err)
{
    return proceed(runner, actor, FINISH, err);
}

bool mkb_actor_resume(struct mkb_runner *runner, struct mkb_actor *actor, struct mkb_error *err)
{
    tell(runner, actor, MKB_STATEMENT_RESUMES, 0);
    return proceed(runner, actor, RESUME, err);
}
