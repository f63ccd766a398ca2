/*
 * A scenario runs up to its mark `now`; its engine then waits, with the tables as they are there.
 */
#include "engine/session.h"
#include "scenario/runner.h"
#include "serve/source.h"

enum {
    FEW_TRANSACTIONS = 1000
};

struct mkb_live {
    struct mkb_scenario *scenario;
    struct mkb_runner *runner;
    bool ended;
};

static bool open_file(void *shelf, const char *name, struct mkb_error *err)
{
    return mkb_shelf_add_new(shelf, name, err);
}

static bool write_file(void *shelf, uint64_t offset, struct mkb_slice bytes, struct mkb_error *err)
{
    return mkb_shelf_write(shelf, offset, bytes, err);
}

static bool close_file(void *shelf, struct mkb_error *err)
{
    return mkb_shelf_settle(shelf, err);
}

static bool is_mark(const struct mkb_step *step, struct mkb_slice name)
{
    return name.data && step->kind == &mkb_mark_step &&
           mkb_slice_equal_fold(step->value->text, name);
}

bool mkb_live_has_more(const struct mkb_live *live)
{
    return live && !live->ended;
}

static bool has_mark(const mkb_steps *steps, size_t from, struct mkb_slice mark)
{
    while (from < steps->count && !is_mark(&steps->items[from], mark))
        from++;
    return from < steps->count;
}

bool mkb_live_has_mark_ahead(const struct mkb_live *live, struct mkb_slice mark)
{
    return mkb_live_has_more(live) &&
           has_mark(&live->scenario->steps,
                    (size_t)(mkb_runner_next_step(live->runner) - live->scenario->steps.items),
                    mark);
}

/* Makes what the log holds, and the server's state with it, visible to clients. */
static bool publish(struct mkb_service *service, struct mkb_error *err)
{
    const struct mkb_live *live = service->live;
    struct mkb_log *log = mkb_runner_log(live->runner);
    struct mkb_settings before = service->settings;
    struct mkb_buf executed = {0};

    if ((!live->ended && !mkb_log_drain(log, err)) || !mkb_shelf_settle(&service->original, err))
        return false;
    service->settings = mkb_runner_engine(live->runner)->settings;
    if (service->successors.count) {
        service->settings.server_id = before.server_id;
        memcpy(service->settings.server_uuid, before.server_uuid, sizeof before.server_uuid);
        memcpy(service->settings.log_bin, before.log_bin, sizeof before.log_bin);
    }
    mkb_log_print_executed(log, &executed);
    service->maria_executed.list.count = 0;

    bool ok = mkb_buf_check(&executed, err) &&
              (service->dialect.has[MKB_DUMPS_FROM_CONNECT_STATE]
                   ? mkb_maria_gtids_parse(&service->maria_executed, mkb_buf_slice(&executed), err)
                   : mkb_gtid_set_parse(&service->executed, mkb_buf_slice(&executed), err));

    mkb_buf_free(&executed);
    return ok;
}

bool mkb_live_advance(struct mkb_service *service, uint64_t transactions, struct mkb_slice mark,
                      uint64_t *released, struct mkb_error *err)
{
    struct mkb_live *live = service->live;
    struct mkb_log *log = mkb_runner_log(live->runner);
    uint64_t before = mkb_log_status(log).transactions;
    bool passed_mark = false;

    *released = 0;
    while (!passed_mark && *released < transactions && !mkb_runner_done(live->runner)) {
        passed_mark = is_mark(mkb_runner_next_step(live->runner), mark);
        /* A transaction that is being compressed counts only once it is out. */
        if (!mkb_runner_step(live->runner, err) ||
            (transactions <= FEW_TRANSACTIONS && !mkb_log_drain(log, err)))
            return false;
        *released = mkb_log_status(log).transactions - before;
    }
    if (mkb_runner_done(live->runner)) {
        live->ended = true;
        if (!mkb_runner_end(live->runner, err))
            return false;
        *released = mkb_log_status(log).transactions - before;
    }
    return publish(service, err);
}

bool mkb_source_open_scenario(struct mkb_service *service, struct mkb_error *err)
{
    const struct mkb_serve_options *options = service->options;
    struct mkb_live *live = service->live = calloc(1, sizeof *live);
    struct mkb_run_options run = {.log = {.sink = {.context = &service->original,
                                                   .open = open_file,
                                                   .write = write_file,
                                                   .close = close_file},
                                          .cancel = options->cancel}};
    struct mkb_format format;
    uint64_t released;

    if (!live)
        return mkb_fail_memory(err);
    if (!(live->scenario = mkb_scenario_compile(&options->input, err)))
        return false;
    if (live->scenario->given) {
        bool ok = mkb_source_open_given(service, live->scenario->given, err);

        mkb_live_free(live);
        service->live = NULL;
        return ok;
    }
    if (live->scenario->serve && !options->script &&
        !mkb_serve_script_read(&service->script, live->scenario->serve, err))
        return false;
    run.commits_per_step = has_mark(&live->scenario->steps, 0, MKB_LITERAL("now")) ? 1 : 0;
    if (!(live->runner = mkb_runner_new(live->scenario, &run, err)))
        return false;
    service->dialect = live->scenario->dialect;
    service->catalog = &mkb_runner_engine(live->runner)->catalog;
    mkb_format_init(&format, &service->dialect, false, 0);
    memcpy(service->version, format.server_version, sizeof service->version);
    return mkb_live_advance(service, UINT64_MAX, MKB_LITERAL("now"), &released, err);
}

void mkb_live_free(struct mkb_live *live)
{
    if (!live)
        return;
    mkb_runner_free(live->runner);
    mkb_scenario_free(live->scenario);
    free(live);
}
