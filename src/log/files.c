#include "log/files.h"

#include <stdio.h>

#include "binlog/file_events.h"
#include "log/compressor.h"

enum {

    LAST_FILE_NUMBER = INT32_MAX,
};

/* Its body is in `log->body`. */
static bool add_event(struct mkb_log *log, uint8_t type, int64_t time, uint16_t flags,
                      struct mkb_error *err)
{
    struct mkb_header header = {.time = mkb_log_seconds(time),
                                .type = type,
                                .server_id = (uint32_t)log->settings.server_id,
                                .flags = flags};

    return mkb_chunk_add_encoded(log->output.chunk, header, &log->body, err);
}

static void name_file(const struct mkb_log *log, uint64_t number, char name[sizeof log->file])
{
    (void)snprintf(name, sizeof log->file, "%s.%06" PRIu32, log->settings.log_bin,
                   (uint32_t)number);
}

static bool add_checkpoint(struct mkb_log *log, uint64_t number, int64_t time,
                           struct mkb_error *err)
{
    char name[sizeof log->file];

    name_file(log, number, name);
    log->owes_checkpoint = number != log->file_number;
    mkb_checkpoint_encode(&log->body, &(struct mkb_checkpoint){mkb_slice_text(name)});
    return add_event(log, MKB_EVENT_CHECKPOINT, time, 0, err);
}

/* It has a checksum whatever the setting, and so is a block of its own. */
static bool add_format(struct mkb_log *log, int64_t time, bool booted, struct mkb_error *err)
{
    const struct mkb_log_options *options = &log->options;
    bool in_use = options->sink.patch || options->leaves_in_use;
    struct mkb_format format;

    mkb_format_init(&format, options->dialect, log->settings.binlog_checksum,
                    booted ? mkb_log_seconds(time) : 0);
    mkb_format_encode(&log->body, &format);
    log->output.checksum = true;
    if (!add_event(log, MKB_EVENT_FORMAT_DESCRIPTION, time, in_use ? MKB_FLAG_IN_USE : 0, err) ||
        !mkb_output_flush(&log->output, err))
        return false;
    log->output.checksum = log->settings.binlog_checksum;
    return true;
}

static bool add_earlier_gtids(struct mkb_log *log, int64_t time, struct mkb_error *err)
{
    if (!log->has[MKB_GTIDS_HAVE_DOMAINS])
        return mkb_gtids_put_previous(&log->gtids, &log->body, err) &&
               add_event(log, MKB_EVENT_PREVIOUS_GTIDS, time, MKB_FLAG_IGNORABLE, err);
    if (!mkb_domains_open_file(&log->domains, err))
        return false;
    mkb_maria_gtids_encode(&log->body, &log->domains.in_file);
    return add_event(log, MKB_EVENT_GTID_LIST, time, 0, err);
}

static bool open_next_file(struct mkb_log *log, int64_t time, bool booted, struct mkb_error *err)
{
    const struct mkb_log_options *options = &log->options;
    uint64_t number = ++log->file_number;
    bool wanted = number >= options->only_from && (!options->only_to || number <= options->only_to);

    if (number > LAST_FILE_NUMBER)
        return mkb_fail(err, MKB_INVALID,
                        "a server aborts when a file's number passes %d; lower first_file",
                        LAST_FILE_NUMBER);
    name_file(log, number, log->file);
    log->file_count++;
    log->is_open = true;
    mkb_put_format(&log->index, "./%s\n", log->file);
    mkb_clock_next_file(&log->clock);
    if (!mkb_buf_check(&log->index, err) ||
        !mkb_output_open(&log->output, log->file, wanted, err) ||
        !add_format(log, time, booted, err) || !add_earlier_gtids(log, time, err))
        return false;
    log->opening_size = mkb_output_position(&log->output);
    return !log->has[MKB_FILES_HAVE_CHECKPOINTS] ||
           add_checkpoint(log, booted ? number : number - 1, time, err);
}

static bool clear_in_use(struct mkb_log *log, struct mkb_error *err)
{
    const struct mkb_sink *sink = &log->options.sink;

    return !sink->patch || !log->output.wanted ||
           sink->patch(sink->context, log->file, MKB_IN_USE_AT, 0, err);
}

/* A server writes it some time after a rotation. Here that is always as late as can be. */
static bool pay_checkpoint(struct mkb_log *log, int64_t time, struct mkb_error *err)
{
    return !log->owes_checkpoint || add_checkpoint(log, log->file_number, time, err);
}

static bool close_with_event(struct mkb_log *log, uint8_t type, int64_t time, struct mkb_error *err)
{
    log->is_open = false;
    return add_event(log, type, time, 0, err) && mkb_output_drain(&log->output, err) &&
           clear_in_use(log, err) && mkb_output_close(&log->output, err);
}

bool mkb_files_rotate(struct mkb_log *log, int64_t time, struct mkb_error *err)
{
    char next[sizeof log->file];

    if (!mkb_files_check_open(log, err) || !pay_checkpoint(log, time, err))
        return false;
    name_file(log, log->file_number + 1, next);
    mkb_rotate_encode(&log->body, &(struct mkb_rotate){MKB_MAGIC_SIZE, mkb_slice_text(next)});
    return close_with_event(log, MKB_EVENT_ROTATE, time, err) &&
           open_next_file(log, time, false, err);
}

bool mkb_log_rotate(struct mkb_log *log, int64_t time, struct mkb_error *err)
{
    return mkb_compressor_settle(log, err) && mkb_files_rotate(log, time, err);
}

bool mkb_log_start(struct mkb_log *log, int64_t time, struct mkb_error *err)
{
    if (log->output.torn_at)
        return mkb_files_check_open(log, err);
    if (log->crashed && log->has[MKB_RECOVERY_CLEARS_IN_USE] && !clear_in_use(log, err))
        return false;
    if (log->file_count && !mkb_domains_reload(&log->domains, log->crashed, err))
        return false;
    log->crashed = false;
    log->commits = 0;
    mkb_clock_restart(&log->clock);
    return open_next_file(log, time, true, err);
}

bool mkb_log_stop(struct mkb_log *log, enum mkb_log_ending ending, int64_t time,
                  struct mkb_error *err)
{
    if (!mkb_compressor_settle(log, err))
        return false;
    if (log->tears_next && !log->output.torn_at)
        return mkb_fail(err, MKB_INVALID, "no transaction commits for the crash to tear");
    log->boot++;
    log->next_table_id = 0;
    if (ending == MKB_LOG_SHUTDOWN && !log->output.torn_at)
        return pay_checkpoint(log, time, err) && close_with_event(log, MKB_EVENT_STOP, time, err);
    log->is_open = false;
    log->crashed = true;
    return mkb_output_close(&log->output, err);
}

bool mkb_log_is_torn(const struct mkb_log *log)
{
    return log->output.torn_at;
}

void mkb_log_tear_next(struct mkb_log *log, uint64_t lost)
{
    log->tears_next = lost;
}

bool mkb_log_finish(struct mkb_log *log, struct mkb_error *err)
{
    const struct mkb_sink *sink = &log->options.sink;
    char name[sizeof log->file];

    (void)snprintf(name, sizeof name, "%s.index", log->settings.log_bin);
    return !sink->index || sink->index(sink->context, name, mkb_buf_slice(&log->index), err);
}

bool mkb_log_raw(struct mkb_log *log, const struct mkb_log_raw_event *event, struct mkb_error *err)
{
    struct mkb_output *output = &log->output;
    struct mkb_header header = {
        .time = mkb_log_seconds(event->time),
        .type = event->type,
        .server_id = event->server_id ? event->server_id : (uint32_t)log->settings.server_id,
        .flags = event->flags,
    };

    if (!mkb_log_check_event_size(event->body.size, err) || !mkb_compressor_settle(log, err) ||
        !mkb_files_check_open(log, err) || !mkb_output_flush(output, err))
        return false;
    output->raw = true;
    mkb_put_slice(&log->body, event->body);
    return mkb_chunk_add_encoded(output->chunk, header, &log->body, err) &&
           mkb_output_flush(output, err);
}
