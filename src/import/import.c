/* From a log's files to a scenario's text: which events go in, and in which paragraphs. */
#include "mkbinlog/import.h"

#include <stdio.h>

#include "base/same_file.h"
#include "base/staging.h"
#include "binlog/log_files.h"
#include "import/mask.h"
#include "import/scribe.h"
#include "import/yaml_out.h"
#include "inspect/filter.h"
#include "scenario/source.h"

enum {
    WRITE_SIZE = 256 << 10,
    MOST_INDEX_BYTES = 64 << 20
};

/* A place in the paragraph to go back to, if a filter leaves nothing of what follows it. */
struct mark {
    size_t size;
    struct mkb_given_place place;
    struct mkb_import_summary summary;
    bool is_needed; /* what follows has something that the filter asks for */
};

struct import {
    const struct mkb_import_options *options;
    struct mkb_error *err;
    struct mkb_import_summary summary;
    struct mkb_log_files files;
    struct mkb_staged_file file;
    struct mkb_buf out, index_name, index;
    struct mkb_scribe scribe;
    struct mkb_mask *mask; /* NULL unless it is asked for */

    struct mkb_filter of_range, of_tables;
    struct mkb_sieve range, tables;
    bool skips, is_transaction; /* of the paragraph */
    struct mark transaction, statement;

    /* The transaction's GTID event, if it states a length, and what else the transaction has. */
    bool has_length;
    struct mkb_gtid_event gtid;
    uint64_t others;
};

static struct mark mark_here(const struct import *import)
{
    return (struct mark){import->scribe.text.size, import->scribe.state.place, import->summary};
}

static void settle(struct import *import, const struct mark *mark)
{
    struct mkb_scribe *scribe = &import->scribe;
    uint64_t statement = scribe->state.place.statement;

    if (mark->is_needed || scribe->defined_in_text)
        return;
    scribe->text.size = mark->size;
    scribe->state.place = mark->place;
    scribe->state.place.statement = statement + 1;
    scribe->held_map = NULL;
    import->summary = mark->summary;
}

static bool pass_on(struct import *import, size_t least)
{
    struct mkb_scribe *scribe = &import->scribe;
    struct mkb_buf *out = &import->out;
    const struct mkb_buf *buffers[] = {&scribe->ahead, &scribe->text,   &scribe->scratch,
                                       &scribe->value, &scribe->packed, out};

    mkb_put_slice(out, mkb_buf_slice(&scribe->ahead));
    mkb_put_slice(out, mkb_buf_slice(&scribe->text));
    scribe->ahead.size = scribe->text.size = scribe->more_at = 0;
    for (size_t i = 0; i < MKB_COUNT(buffers); i++) {
        if (!mkb_buf_check(buffers[i], import->err))
            return false;
    }
    if (out->size < least)
        return true;

    struct mkb_slice bytes = mkb_buf_slice(out);

    out->size = 0;
    return mkb_write(import->file.fd, bytes, import->file.name, import->err);
}

static bool end_paragraph(struct import *import)
{
    struct mkb_scribe *scribe = &import->scribe;
    uint64_t stated = import->gtid.transaction_length;

    mkb_scribe_release_map(scribe);
    if (import->has_length) {
        mkb_gtid_event_fit(&import->gtid, import->others);
        if (import->gtid.transaction_length != stated)
            mkb_put_format(&scribe->text, "  - transaction_length: %" PRIu64 "\n", stated);
    }
    if (import->is_transaction)
        settle(import, &import->transaction);
    if (import->is_transaction && scribe->text.size)
        mkb_put_byte(&scribe->text, '\n');
    if (scribe->ahead.size)
        mkb_put_byte(&scribe->ahead, '\n');
    import->has_length = import->is_transaction = scribe->defined_in_text = false;
    scribe->paragraph++;
    return pass_on(import, WRITE_SIZE);
}

static void start_paragraph(struct import *import, const struct mkb_event *event)
{
    struct mkb_buf *out = &import->out;

    if (!event->opens_group)
        return;
    if (out->size >= 2 && out->data[out->size - 2] != '\n')
        mkb_put_byte(out, '\n');
    import->is_transaction = true;
    import->transaction = import->statement = mark_here(import);
    import->transaction.is_needed = import->tables.takes_all;
    import->summary.transactions += !import->skips;
}

static void start_file(struct import *import, const struct mkb_log_file *file)
{
    struct mkb_scribe *scribe = &import->scribe;
    char usual[40];
    const char *name = file->name;

    if (!mkb_given_allows_name(mkb_slice_text(name)) ||
        !strcmp(import->files.paths.items[file->index], "-")) {
        (void)snprintf(usual, sizeof usual, "mysql-bin.%06zu", file->index + 1);
        name = usual;
    }
    if (!import->summary.files++)
        mkb_given_put_index_name(&import->index_name, name);
    mkb_put_format(&import->index, "./%s\n", name);
    mkb_put_text(&scribe->text, "  - file: ");
    mkb_put_yaml_name(&scribe->text, mkb_slice_text(name));
    mkb_put_byte(&scribe->text, '\n');
    scribe->state.place.shift = 0;
    scribe->state.place.in_payload = false;
}

/* Savepoints and XA END belong to no table, but their transaction needs them. */
static bool frames_transaction(const struct mkb_event *event)
{
    static const char *const starts[] = {"SAVEPOINT ", "ROLLBACK TO ", "XA END "};

    for (size_t i = 0; event->body.kind == MKB_BODY_QUERY && i < MKB_COUNT(starts); i++) {
        if (mkb_slice_starts_with(event->plain, mkb_slice_text(starts[i])))
            return true;
    }
    return false;
}

/* Clears `*is_kept` if masking drops the event. */
static bool write_event(struct import *import, const struct mkb_event *event, bool *is_kept)
{
    struct mkb_scribe *scribe = &import->scribe;
    enum mkb_body_kind kind = event->body.kind;
    struct mkb_event masked;

    if (event->in_payload != scribe->state.place.in_payload &&
        (event->in_payload || (event->role != MKB_ROLE_GTID && event->role != MKB_ROLE_FILE)))
        return mkb_refuse(import->err, "a payload that does not end with its transaction has no "
                                       "form in a scenario");
    if (import->mask && !mkb_mask_event(import->mask, event, &masked, is_kept))
        return false;
    if (*is_kept && kind != MKB_BODY_TABLE_MAP && mkb_event_is_subject(event) &&
        !frames_transaction(event)) {
        import->statement.is_needed = import->transaction.is_needed = true;
        /* A long transaction goes out in parts; only its latest rows may still have to change. */
        if (scribe->text.size > WRITE_SIZE && !pass_on(import, 0))
            return false;
    }

    enum mkb_scribed result =
        *is_kept ? mkb_scribe_event(scribe, import->mask ? &masked : event) : MKB_NEEDS_RAW;

    if (result == MKB_NEEDS_RAW && import->mask) {
        *is_kept = false;
        return mkb_mask_drop_event(import->mask, event);
    }
    if (result == MKB_NEEDS_RAW) {
        mkb_scribe_raw(scribe, event);
        import->summary.raw_events++;
    } else if (kind == MKB_BODY_GTID) {
        import->gtid = event->body.gtid_event;
        import->has_length = import->gtid.extent >= MKB_GTID_WITH_LENGTH;
        import->others = event->header.size - event->stored_body.size;
    }
    import->summary.events++;
    return result != MKB_SCRIBE_FAILED;
}

static bool sift_event(struct import *import, const struct mkb_event *event)
{
    bool is_kept = mkb_sieve_judge(&import->tables, event) == MKB_TAKE || frames_transaction(event);

    if (is_kept && !write_event(import, event, &is_kept))
        return false;
    if (!is_kept && event->role == MKB_ROLE_STATEMENT) {
        settle(import, &import->statement);
        mkb_scribe_end_statement(&import->scribe);
    }
    if (event->role != MKB_ROLE_PART || event->body.kind == MKB_BODY_PAYLOAD)
        import->statement = mark_here(import);
    return true;
}

static bool take_event(struct import *import, const struct mkb_event *event, bool *stops)
{
    bool starts_file = event->file->index >= import->summary.files;

    if (event->opens_group || !event->group) {
        enum mkb_verdict verdict = mkb_sieve_judge(&import->range, event);

        *stops = verdict == MKB_PAST_STOP && (event->group || event->file->index ||
                                              import->summary.transactions || import->skips);
        if (*stops)
            return true;
        if (event->group)
            import->skips = verdict != MKB_TAKE;
        /* A relay log may go on with a transaction in its next file. */
        import->transaction.is_needed |= !event->group &&
                                         import->scribe.state.place.grouping.is_open &&
                                         event->file->is_relay_log;
        if (!end_paragraph(import))
            return false;
        if (starts_file)
            start_file(import, event->file);
        start_paragraph(import, event);
    } else if (!event->in_payload) {
        import->others += event->header.size;
    }
    return ((event->group && import->skips) || sift_event(import, event)) &&
           mkb_given_follow(&import->scribe.state, event, import->err);
}

/* Only an index that differs from what a build writes is spelled out. */
static bool put_index(struct import *import)
{
    struct mkb_buf *out = &import->scribe.text, text = {0};
    struct mkb_slice name = mkb_file_name_of(mkb_slice_text(import->files.index));
    bool has_text = !import->mask && import->summary.files == import->files.paths.count;
    bool ok =
        !has_text || mkb_source_load(import->files.index, MOST_INDEX_BYTES, &text, import->err);

    has_text = has_text && !mkb_slice_equal(mkb_buf_slice(&text), mkb_buf_slice(&import->index));
    if (!mkb_given_allows_name(name))
        name = mkb_buf_slice(&import->index_name);
    if (has_text || !mkb_slice_equal(name, mkb_buf_slice(&import->index_name))) {
        mkb_put_text(out, "  - index: {name: ");
        mkb_put_yaml_name(out, name);
        if (has_text) {
            mkb_put_yaml_key(out, "text");
            mkb_put_yaml_bytes(out, mkb_buf_slice(&text));
        }
        mkb_put_text(out, "}\n");
    }
    mkb_buf_free(&text);
    return ok && mkb_buf_check(&import->index, import->err) &&
           mkb_buf_check(&import->index_name, import->err);
}

static void list_dropped(struct import *import)
{
    const struct mkb_import_options *options = import->options;
    const struct mkb_map *dropped = mkb_mask_dropped(import->mask);

    for (size_t i = 0; i < dropped->entries.count; i++) {
        const struct mkb_map_entry *entry = &dropped->entries.items[i];

        mkb_put_format(&import->scribe.text, "# Dropped: %" PRIu64 " x %s\n", entry->number,
                       (const char *)entry->key.data);
        if (options->dropped)
            options->dropped(options->context, (const char *)entry->key.data, entry->number);
    }
}

static bool write_scenario(struct import *import, struct mkb_reader *reader)
{
    const struct mkb_event *event;
    bool stops = false;

    mkb_put_format(
        &import->out,
        "# %s by mkbinlog import. Each step is an event: see importing.md in its docs.\nsteps:\n",
        import->mask ? "Masked" : "Written");
    while (!stops) {
        if (!mkb_reader_next(reader, &event, import->err)) {
            if (import->err->status == MKB_CORRUPT && import->summary.transactions)
                mkb_error_append(import->err, "; to import what comes before, give --stop-position "
                                              "the last good position that verify names");
            return false;
        }
        if (!event)
            break;
        if (!take_event(import, event, &stops))
            return mkb_error_at_event(import->err, event);
        /* Whatever comes after the stop is not read, so it may be damaged. */
        stops |= import->options->filter.stop_position && event->file->is_last &&
                 event->closes_group && event->end >= import->options->filter.stop_position;
    }
    if (!end_paragraph(import) || (import->files.index && !put_index(import)))
        return false;
    if (import->mask)
        list_dropped(import);
    return pass_on(import, 0);
}

static bool check_apart(const struct mkb_log_files *files, const char *scenario,
                        struct mkb_error *err)
{
    bool is_log = mkb_is_same_file(files->index, scenario) ||
                  (strcmp(scenario, "-") != 0 && mkb_file_is_log(scenario));

    for (size_t i = 0; i < files->paths.count; i++)
        is_log |= mkb_is_same_file(files->paths.items[i], scenario);
    return !is_log || mkb_fail(err, MKB_USAGE,
                               "%s is part of a log; write the scenario to another file", scenario);
}

static bool run(struct import *import, const char *log, const char *scenario)
{
    const struct mkb_import_options *options = import->options;
    struct mkb_error *err = import->err;
    struct mkb_reader *reader;

    import->of_tables = (struct mkb_filter){.database = options->filter.database,
                                            .tables = options->filter.tables,
                                            .table_count = options->filter.table_count};
    import->of_range = options->filter;
    import->of_range.database = NULL;
    import->of_range.table_count = 0;
    if (!mkb_sieve_init(&import->range, &import->of_range, err) ||
        !mkb_sieve_init(&import->tables, &import->of_tables, err) ||
        !mkb_log_files_find(&import->files, log, err) ||
        !check_apart(&import->files, scenario, err) ||
        (options->mask && !(import->mask = mkb_mask_new(err))))
        return false;
    import->scribe.is_exact = !options->mask;
    import->scribe.keeps_payloads = !options->mask && import->tables.takes_all;
    reader = mkb_reader_open(log, &(struct mkb_reader_options){.cancel = options->cancel}, err);
    if (!reader)
        return false;

    bool ok = mkb_staged_file_open(&import->file, scenario, err) &&
              write_scenario(import, reader) && mkb_staged_file_commit(&import->file, err);

    mkb_staged_file_close(&import->file);
    mkb_reader_close(reader);
    return ok;
}

bool mkb_import(const char *log, const struct mkb_import_options *options, const char *scenario,
                struct mkb_import_summary *summary, struct mkb_error *err)
{
    struct import import = {options, err, .scribe = {err, .paragraph = 1}};

    *err = (struct mkb_error){0};
    mkb_given_state_init(&import.scribe.state);

    bool ok = run(&import, log, scenario);

    if (ok && summary)
        *summary = import.summary;
    mkb_mask_free(import.mask);
    mkb_scribe_free(&import.scribe);
    mkb_sieve_free(&import.range);
    mkb_sieve_free(&import.tables);
    mkb_log_files_free(&import.files);
    mkb_buf_free(&import.out);
    mkb_buf_free(&import.index_name);
    mkb_buf_free(&import.index);
    return ok;
}
