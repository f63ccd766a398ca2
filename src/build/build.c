#include "build/build.h"

#include "build/expect.h"
#include "build/given.h"
#include "build/replica.h"
#include "build/verify.h"
#include "engine/session.h"

struct build {
    const struct mkb_build_options *options;
    struct mkb_build_summary summary;
    uint32_t share; /* in millionths */

    struct mkb_log_tap taps[3];
    size_t tap_count;
    struct mkb_build_verifier *verifier;
    struct mkb_replica *replica;
    struct mkb_expect expect;
    struct mkb_directory_sink answers;
    struct mkb_sink answer_sink;
};

static void report(const struct build *build)
{
    build->options->progress(build->options->progress_context, &build->summary, build->share / 1e6);
}

static void note_share(void *context, uint32_t share)
{
    struct build *build = context;

    build->share = share;
    report(build);
}

static void note_totals(void *context, uint64_t bytes, uint64_t transactions)
{
    struct build *build = context;

    build->summary.bytes = bytes;
    build->summary.transactions = transactions;
    report(build);
}

static void note_happening(void *context, const struct mkb_happening *happening)
{
    const struct build *build = context;

    mkb_replica_watch(build->replica, happening);
}

static bool add_replica(struct build *build, const struct mkb_scenario *scenario,
                        struct mkb_run_options *run, struct mkb_error *err)
{
    const struct mkb_build_options *options = build->options;

    if (options->first_file || options->last_file)
        return mkb_fail(err, MKB_USAGE, "a replica needs all of the source's files");
    build->replica = mkb_replica_new(scenario, &options->replica, build->answers.staging, err);
    if (!build->replica)
        return false;
    build->taps[run->log.tap_count++] = mkb_replica_attach(build->replica, &run->log);
    run->observe = note_happening;
    return true;
}

static bool summarise(struct build *build, const struct mkb_scenario *scenario,
                      const struct mkb_log *log, struct mkb_error *err)
{
    const struct mkb_build_options *options = build->options;
    struct mkb_log_status status = mkb_log_status(log);

    build->summary =
        (struct mkb_build_summary){status.files, status.bytes, status.transactions, status.rows};
    if (options->first_file > status.file_number ||
        (options->last_file && options->last_file < scenario->first_file))
        return mkb_fail(err, MKB_INVALID,
                        "none of the chosen files exists: the log has the files %" PRIu64
                        " to %" PRIu64,
                        scenario->first_file, status.file_number);
    return true;
}

static bool add_taps(struct build *build, struct mkb_error *err)
{
    const struct mkb_build_options *options = build->options;

    if (options->verify) {
        build->verifier = mkb_build_verifier_new(err);
        if (!build->verifier)
            return false;
        build->taps[build->tap_count++] = mkb_build_verifier_tap(build->verifier);
    }
    build->expect.sink = &build->answer_sink;
    build->expect.staging = build->answers.staging;
    build->expect.format =
        options->expect == MKB_EXPECT_MAXWELL ? MKB_CHANGES_MAXWELL : MKB_CHANGES_NATIVE;
    return !options->expect ||
           mkb_expect_start(&build->expect, &build->taps[build->tap_count++], err);
}

static bool finish_taps(struct build *build, const struct mkb_engine *engine, struct mkb_error *err)
{
    const struct mkb_build_options *options = build->options;

    return (!options->verify || mkb_build_verifier_finish(build->verifier, err)) &&
           (!build->replica || mkb_replica_finish(build->replica, err)) &&
           (!options->expect || mkb_expect_finish(&build->expect, &engine->catalog,
                                                  options->threads, options->cancel, err));
}

static bool run(struct build *build, const struct mkb_scenario *scenario, struct mkb_sink sink,
                struct mkb_error *err)
{
    const struct mkb_build_options *options = build->options;
    struct mkb_run_options run_options = {
        .log = {.sink = sink,
                .threads = options->threads,
                .only_from = options->first_file,
                .only_to = options->last_file,
                .taps = build->taps,
                .tap_count = build->tap_count,
                .observer = {.context = build, .progress = options->progress ? note_totals : NULL},
                .cancel = options->cancel},
        .context = build,
        .progress = options->progress ? note_share : NULL,
    };

    if (options->replica.wanted && !add_replica(build, scenario, &run_options, err))
        return false;

    struct mkb_runner *runner = mkb_runner_new(scenario, &run_options, err);
    bool ok = runner && mkb_runner_end(runner, err) &&
              summarise(build, scenario, mkb_runner_log(runner), err) &&
              finish_taps(build, mkb_runner_engine(runner), err);

    mkb_runner_free(runner);
    return ok;
}

bool mkb_build_into(const struct mkb_scenario *scenario, const struct mkb_build_options *options,
                    struct mkb_sink sink, struct mkb_staging *staging,
                    struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct build build = {.options = options};

    if (scenario->given)
        return mkb_build_given(scenario->given, options, sink, summary, err);
    build.answer_sink = mkb_directory_sink(&build.answers, staging);

    bool ok = add_taps(&build, err) && run(&build, scenario, sink, err);

    mkb_build_verifier_free(build.verifier);
    mkb_expect_free(&build.expect);
    mkb_replica_free(build.replica);
    mkb_directory_sink_free(&build.answers);
    if (ok && summary)
        *summary = build.summary;
    return ok;
}

bool mkb_sink_close_nothing(void *context, struct mkb_error *err)
{
    (void)context, (void)err;
    return true;
}

struct mkb_scenario *mkb_build_compile_for_sink(const struct mkb_build_options *options,
                                                struct mkb_error *err)
{
    if (!options->golden && !options->update_golden && !options->expect && !options->replica.wanted)
        return mkb_scenario_compile(&options->scenario, err);
    mkb_fail(err, MKB_USAGE, "%s need a directory as the output",
             options->expect           ? "the expected answers"
             : options->replica.wanted ? "a replica's logs"
                                       : "golden files");
    return NULL;
}
