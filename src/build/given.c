#include "build/given.h"

#include "binlog/log_files.h"
#include "inspect/verify.h"
#include "scenario/given_log.h"

static bool verify(const struct mkb_given_log *log, mkb_cancel_flag cancel, struct mkb_error *err)
{
    struct mkb_reader *reader =
        mkb_reader_open_fed(&(struct mkb_reader_options){.cancel = cancel}, err);
    struct mkb_verifier verifier = {.allow_incidents = true};
    bool ok = reader;

    for (size_t i = 0; ok && i < log->files.count; i++) {
        const struct mkb_given_file *file = &log->files.items[i];
        const struct mkb_event *event;

        ok = mkb_reader_feed(reader, file->name, 0, mkb_buf_slice(&file->bytes), err);
        while (ok && (ok = mkb_reader_next(reader, &event, err)) && event)
            ok = mkb_verifier_check(&verifier, event, err);
    }
    ok = ok && mkb_verifier_finish(&verifier, err);
    mkb_verifier_free(&verifier);
    mkb_reader_close(reader);
    return ok;
}

static bool is_chosen(const struct mkb_build_options *options, const char *name)
{
    struct mkb_slice stem;
    uint64_t number = 0;

    mkb_log_name_split(mkb_slice_text(name), &stem, &number);
    return number >= options->first_file && (!options->last_file || number <= options->last_file);
}

bool mkb_build_given(const struct mkb_given_log *log, const struct mkb_build_options *options,
                     struct mkb_sink sink, struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct mkb_build_summary totals = {log->files.count, 0, log->transactions, log->rows};
    bool has_written = false;

    if (options->replica.wanted)
        return mkb_refuse(
            err, "no replica can follow a scenario of events; serve its log to a real one");
    if (options->expect)
        return mkb_refuse(err, "no engine runs a scenario of events, so there are no answers to "
                               "expect; build it without --expect, and list its rows with "
                               "'mkbinlog dump DIR --format changes'");
    if (options->verify && !verify(log, options->cancel, err))
        return false;
    for (size_t i = 0; i < log->files.count; i++) {
        const struct mkb_given_file *file = &log->files.items[i];

        totals.bytes += file->bytes.size;
        if (!mkb_check_cancel(options->cancel, err))
            return false;
        if (!is_chosen(options, file->name))
            continue;
        if (!sink.open(sink.context, file->name, err) ||
            !sink.write(sink.context, 0, mkb_buf_slice(&file->bytes), err) ||
            !sink.close(sink.context, err))
            return false;
        has_written = true;
    }
    if (!has_written)
        return mkb_fail(err, MKB_INVALID, "none of the chosen files exists");
    if (summary)
        *summary = totals;
    return !sink.index || sink.index(sink.context, (const char *)log->index_name.data,
                                     mkb_buf_slice(&log->index), err);
}
