/*
 * The input's first line is a server version, or empty; the rest is a scenario, or an SQL script
 * if it starts with "--". It is built with --verify and --expect, into nothing.
 */
#include <sys/time.h>

#include "build/build.h"
#include "build/expect.h"
#include "build/verify.h"
#include "engine/session.h"
#include "target.h"

/* A scenario may ask for any amount of work, but must then stop when it is told to. */
enum {
    MOST_BYTES = 1 << 20,
    MOST_MICROSECONDS = 300000
};

static volatile sig_atomic_t cancel;

static void on_timer(int signal_number)
{
    cancel = signal_number;
}

static void set_timer(int microseconds)
{
    cancel = 0;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static bool open_nothing(void *context, const char *name, struct mkb_error *err)
{
    (void)context, (void)name, (void)err;
    return true;
}

static bool count(void *context, uint64_t offset, struct mkb_slice bytes, struct mkb_error *err)
{
    uint64_t *written = context;

    (void)offset;
    *written += bytes.size;
    return *written < MOST_BYTES || mkb_fail(err, MKB_INTERRUPTED, "that is enough");
}

static bool includes_a_file(const mkb_steps *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        if (steps->items[i].kind == &mkb_include_step && steps->items[i].value)
            return true;
    }
    return false;
}

static bool run(const struct mkb_scenario *scenario, struct mkb_error *err)
{
    uint64_t written = 0;
    const struct mkb_sink sink = {&written, true, open_nothing, count, mkb_sink_close_nothing};

    /* Events are written as they are given, whether they make sense or not. */
    if (scenario->given)
        return mkb_build_into(scenario, &(struct mkb_build_options){0}, sink, NULL, NULL, err);

    struct mkb_build_verifier *verifier = mkb_build_verifier_new(err);
    struct mkb_expect expect = {.sink = &sink};
    struct mkb_log_tap taps[2] = {mkb_build_verifier_tap(verifier)};
    const struct mkb_run_options options = {
        .log = {.sink = sink, .threads = 1, .taps = taps, .tap_count = 2, .cancel = &cancel}};
    struct mkb_runner *runner = NULL;
    bool ok = verifier && mkb_expect_start(&expect, &taps[1], err) &&
              (runner = mkb_runner_new(scenario, &options, err)) && mkb_runner_end(runner, err) &&
              mkb_build_verifier_finish(verifier, err) &&
              mkb_expect_finish(&expect, &mkb_runner_engine(runner)->catalog, 1, &cancel, err);

    mkb_runner_free(runner);
    mkb_expect_free(&expect);
    mkb_build_verifier_free(verifier);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(data, size));
    struct mkb_slice version = take_until(&in, MKB_LITERAL("\n"));
    char setting[256];
    const struct mkb_scenario_input input = {.path = "input",
                                             .text = in.left ? mkb_slice_of(in.at, in.left)
                                                             : MKB_LITERAL(""),
                                             .is_sql = in.left >= 2 && memcmp(in.at, "--", 2) == 0,
                                             .settings = (const char *[]){setting},
                                             .setting_count = version.size > 0};
    struct mkb_error err = {0};

    snprintf(setting, sizeof setting, "version=%.*s", MKB_SHOW(version));
    set_timer(MOST_MICROSECONDS);

    struct mkb_scenario *scenario = mkb_scenario_compile(&input, &err);
    bool ok = scenario && (includes_a_file(&scenario->setup) || includes_a_file(&scenario->steps) ||
                           run(scenario, &err));

    set_timer(0);
    mkb_scenario_free(scenario);
    insist_on_cause(ok, &err);
    /* A log that is written must be sound, and hold what the scenario did. */
    insist(ok || (err.status != MKB_CORRUPT && err.status != MKB_DIFFERENT), err.message);
    return 0;
}
