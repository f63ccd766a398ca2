#include "log/compressor.h"
#include "log/files.h"

static bool add_earlier_history(struct mkb_log *log, struct mkb_slice gtids, struct mkb_error *err)
{
    if (log->has[MKB_GTIDS_HAVE_DOMAINS])
        return mkb_domains_load(&log->domains, gtids, err);
    if (!mkb_gtid_set_parse(&log->gtids.executed, gtids, err))
        return false;
    if (mkb_gtid_set_is_tagged(&log->gtids.executed) && !log->has[MKB_GTIDS_HAVE_TAGS])
        return mkb_fail(err, MKB_INVALID, "GTIDs have no tags in %s; they came with MySQL 8.3",
                        log->options.dialect->name);
    return true;
}

struct mkb_log *mkb_log_new(const struct mkb_log_options *options, struct mkb_error *err)
{
    struct mkb_log *log = calloc(1, sizeof *log);

    if (!log) {
        mkb_fail_memory(err);
        return NULL;
    }
    log->options = *options;
    memcpy(log->has, options->dialect->has, sizeof log->has);
    log->settings = *options->settings;
    log->file_number = options->first_file ? options->first_file - 1 : 0;
    log->boot = 1;
    log->gtid_event.extent = mkb_gtid_extent_of(options->dialect);
    log->gtid_event.immediate_version = log->gtid_event.original_version =
        options->dialect->version;
    log->output.options = &log->options;
    log->output.pool = mkb_pool_new(options->threads, err);
    if (log->output.pool && mkb_output_init(&log->output, err) &&
        add_earlier_history(log, options->gtid_executed, err))
        return log;
    mkb_log_free(log);
    return NULL;
}

struct mkb_pool *mkb_log_pool(const struct mkb_log *log)
{
    return log->output.pool;
}

void mkb_log_abandon(struct mkb_log *log)
{
    if (log && log->output.pool)
        mkb_pool_stop(log->output.pool);
}

void mkb_log_free(struct mkb_log *log)
{
    if (!log)
        return;
    mkb_pool_free(log->output.pool);
    while (log->sessions.count)
        mkb_log_disconnect(log->sessions.items[log->sessions.count - 1]);
    mkb_list_free(&log->sessions);
    mkb_compressor_free(log->compressor);
    mkb_output_free(&log->output);
    mkb_gtids_free(&log->gtids);
    mkb_domains_free(&log->domains);
    mkb_clock_free(&log->clock);
    mkb_arena_free(&log->tables);
    mkb_cache_free(&log->alone.cache);
    mkb_buf_free(&log->index);
    mkb_buf_free(&log->body);
    mkb_buf_free(&log->text);
    mkb_buf_free(&log->rendered);
    mkb_buf_free(&log->images);
    mkb_buf_free(&log->bitmaps);
    mkb_list_free(&log->fields);
    free(log);
}

bool mkb_log_configure(struct mkb_log *log, const struct mkb_settings *settings, int64_t time,
                       struct mkb_error *err)
{
    const struct mkb_settings *old = &log->settings;
    bool rotates = log->is_open && (settings->binlog_checksum != old->binlog_checksum ||
                                    settings->gtid_mode != old->gtid_mode);

    if (!mkb_compressor_settle(log, err) || !mkb_gtids_settle(&log->gtids, err))
        return false;
    if (settings->binlog_transaction_dependency_tracking !=
        old->binlog_transaction_dependency_tracking)
        mkb_clock_change_tracking(&log->clock);
    log->settings = *settings;
    return !rotates || mkb_files_rotate(log, time, err);
}

bool mkb_log_add_executed(struct mkb_log *log, struct mkb_slice gtids, struct mkb_error *err)
{
    if (!log->file_count)
        return add_earlier_history(log, gtids, err);
    if (log->has[MKB_GTIDS_HAVE_DOMAINS])
        return mkb_refuse(err, "setting gtid_binlog_state deletes the log's files; give the state "
                               "as the server's gtid_executed");
    return mkb_compressor_settle(log, err) && mkb_gtids_add_unlogged(&log->gtids, gtids, err);
}

bool mkb_log_drain(struct mkb_log *log, struct mkb_error *err)
{
    return mkb_compressor_settle(log, err) && mkb_output_drain(&log->output, err);
}

static uint64_t total_bytes(const struct mkb_log *log)
{
    return log->output.closed_bytes + mkb_output_position(&log->output);
}

struct mkb_log_status mkb_log_status(const struct mkb_log *log)
{
    return (struct mkb_log_status){
        .file = log->file,
        .file_number = log->file_number,
        .position = mkb_output_position(&log->output),
        .files = log->file_count,
        .bytes = total_bytes(log),
        .transactions = log->output.transactions,
        .rows = log->rows,
    };
}

bool mkb_log_reached(struct mkb_log *log, uint64_t bytes, bool *reached, struct mkb_error *err)
{
    if (log->compressing && total_bytes(log) + mkb_compressor_bound(log->compressor) >= bytes &&
        !mkb_compressor_settle(log, err))
        return false;
    *reached = total_bytes(log) >= bytes;
    return true;
}

void mkb_log_print_executed(struct mkb_log *log, struct mkb_buf *out)
{
    struct mkb_maria_gtids gtids = {0};
    struct mkb_error err = {0};

    if (!mkb_compressor_settle(log, &err) || !mkb_gtids_settle(&log->gtids, &err) ||
        !mkb_domains_list(&log->domains, &gtids, &err))
        out->failed = true;
    else if (log->has[MKB_GTIDS_HAVE_DOMAINS])
        mkb_maria_gtids_print(out, &gtids);
    else
        mkb_gtid_set_print(out, &log->gtids.executed, ",\n");
    mkb_list_free(&gtids.list);
}
