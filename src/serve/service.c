#include "serve/service.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "scenario/scenario.h"
#include "serve/failover.h"
#include "serve/source.h"

static bool read_script_file(struct mkb_service *service, struct mkb_error *err)
{
    const char *path = service->options->script;
    struct mkb_scenario *file =
        mkb_scenario_compile(&(struct mkb_scenario_input){.path = path}, err);
    bool ok = file && (file->serve ? mkb_serve_script_read(&service->script, file->serve, err)
                                   : mkb_fail(err, MKB_INVALID, "this file has no 'serve' key"));

    mkb_scenario_free(file);
    return ok || mkb_error_in_file(err, path);
}

bool mkb_service_init(struct mkb_service *service, const struct mkb_serve_options *options,
                      struct mkb_error *err)
{
    *service = (struct mkb_service){.options = options, .original.temporary = -1};
    service->shelf = &service->original;
    if (mkb_input_is_log(&options->input) ? !mkb_source_open_logs(service, err)
                                          : !mkb_source_open_scenario(service, err))
        return false;
    if (options->script && !read_script_file(service, err))
        return false;
    service->releasing = service->script.release == MKB_RELEASE_ON_START;
    return true;
}

void mkb_service_free(struct mkb_service *service)
{
    while (service->connections.count)
        mkb_connection_free(service->connections.items[service->connections.count - 1]);
    mkb_list_free(&service->connections);
    mkb_live_free(service->live);
    mkb_successors_free(service);
    mkb_shelf_free(&service->original);
    mkb_buf_free(&service->window.bytes);
    mkb_gtid_set_free(&service->executed);
    mkb_list_free(&service->maria_executed.list);
    mkb_arena_free(&service->script.arena);
}

/* Rows that a client is reading, or may go on to read, must stay those of the position it saw. */
static bool is_held(const struct mkb_service *service)
{
    for (size_t i = 0; i < service->connections.count; i++) {
        const struct mkb_connection *connection = service->connections.items[i];

        if (connection->holds_lock || connection->holds_snapshot || connection->selection)
            return true;
    }
    return false;
}

bool mkb_service_release(struct mkb_service *service, uint64_t transactions, struct mkb_slice mark,
                         uint64_t *released, struct mkb_error *err)
{
    *released = 0;
    if (!mkb_live_has_more(service->live) && !mark.data)
        return true;
    if (is_held(service))
        return mkb_fail_sql(err, ER_LOCK_WAIT_TIMEOUT,
                            "a connection holds a lock or a snapshot; release after it ends");
    if (mark.data && !mkb_live_has_mark_ahead(service->live, mark))
        return mkb_fail_sql(err, ER_WRONG_ARGUMENTS, "the scenario has no mark '%.*s' ahead",
                            MKB_SHOW(mark));
    service->stirred = true;
    if (mkb_live_advance(service, transactions, mark, released, &service->failure) &&
        mkb_successors_catch_up(service, &service->failure))
        return true;
    *err = service->failure;
    return false;
}

uint64_t mkb_service_tick(struct mkb_service *service)
{
    /* So that a long workload leaves time for the connections. */
    enum {
        MOST_AT_ONCE = 20000
    };
    uint64_t interval = service->script.interval, due = MOST_AT_ONCE, released;
    struct mkb_error err;

    if (!service->releasing || !mkb_live_has_more(service->live))
        return MKB_NEVER;
    if (is_held(service)) {
        service->next_release = 0;
        return MKB_NEVER;
    }
    if (!service->next_release)
        service->next_release = service->now + interval;
    if (service->now < service->next_release)
        return service->next_release;
    if (interval)
        due = MKB_MIN(due, 1 + (service->now - service->next_release) / interval);
    service->next_release += due * interval;
    if (!mkb_service_release(service, due, (struct mkb_slice){0}, &released, &err))
        return MKB_NEVER;
    return service->next_release;
}

void mkb_service_go_down(struct mkb_service *service, const struct mkb_connection *spared,
                         uint64_t microseconds)
{
    for (size_t i = 0; i < service->connections.count; i++) {
        if (service->connections.items[i] != spared)
            service->connections.items[i]->state = MKB_CLOSED;
    }
    service->down_until = service->now + microseconds;
    service->stirred = true;
}

void mkb_service_note(const struct mkb_connection *connection, const char *format, ...)
{
    const struct mkb_serve_options *options = connection->service->options;
    char raw[1024], safe[4 * sizeof raw + 32];
    struct mkb_buf line = mkb_buf_fixed(safe, sizeof safe);
    va_list args;

    if (!options->note)
        return;
    va_start(args, format);
    vsnprintf(raw, sizeof raw, format, args);
    va_end(args);
    mkb_put_format(&line, "connection %" PRIu32 ": ", connection->id);
    mkb_put_printable(&line, mkb_slice_text(raw), "");
    options->note(options->context, mkb_buf_text(&line));
}
