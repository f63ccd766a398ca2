#include "scenario/write_runs.h"

#include <stdlib.h>

#include "engine/transaction.h"
#include "log/pool.h"
#include "scenario/fields.h"

enum {
    /* A run stays in the nearest cache. */
    MOST_ROWS_IN_RUN = 256,
    MOST_BYTES_IN_RUN = 16 << 10,
    /* Lending ends in a wait for the workers, which fewer rows do not repay. */
    FEWEST_ROWS_TO_LEND = 16384,
    ROWS_IN_CHECK = 4096,
    CHECKS_AHEAD = 8,
};

/* A worker finds which of some rows are plain. */
struct check {
    struct mkb_job job;
    const struct mkb_run_writer *writer;
    size_t first, count;
    uint32_t sizes[ROWS_IN_CHECK];
};

static const struct mkb_datum *row_at(const struct mkb_run_writer *writer, size_t index)
{
    return writer->data + index * writer->table->schema->column_count;
}

static void measure(const struct mkb_row_source *source, uint64_t first_key, uint64_t version,
                    uint32_t *sizes, size_t count)
{
    const struct mkb_run_writer *writer = (const struct mkb_run_writer *)source;

    (void)version;
    for (size_t i = 0; i < count; i++)
        sizes[i] = mkb_plain_row_size(writer->table->schema, row_at(writer, first_key + i));
}

static void render(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                   size_t count)
{
    const struct mkb_run_writer *writer = (const struct mkb_run_writer *)source;

    for (const struct mkb_row_run *run = runs; run < runs + count; run++) {
        uint8_t *at = run->at;

        for (uint32_t i = 0; i < run->count; i++)
            at = mkb_plain_row_store(at, writer->table->schema, row_at(writer, run->key + i));
    }
}

static bool add_run(struct mkb_run_writer *writer, struct mkb_log_image images,
                    const uint32_t *sizes, size_t count)
{
    writer->done += count;
    return !count || mkb_stated_change_run(writer->stated, writer->table, writer->operation, images,
                                           sizes, count);
}

/* Stops at the row `end`, or at one that is not whole. */
static bool pack_rows(struct mkb_run_writer *writer, size_t end)
{
    struct mkb_buf *packed = writer->packed;
    uint32_t sizes[MOST_ROWS_IN_RUN];

    for (bool is_whole = true; is_whole && writer->done < end;) {
        size_t most = MKB_MIN(end - writer->done, MOST_ROWS_IN_RUN), count = 0;

        for (packed->size = 0; is_whole && count < most && packed->size < MOST_BYTES_IN_RUN;
             count += is_whole) {
            size_t start = packed->size;

            if (!mkb_row_of_data(&writer->stated->session->values, writer->table->schema,
                                 row_at(writer, writer->done + count), packed, &is_whole))
                return false;
            is_whole &= packed->size <= UINT32_MAX;
            sizes[count] = (uint32_t)(packed->size - start);
        }
        if (!add_run(writer, (struct mkb_log_image){mkb_buf_slice(packed)}, sizes, count))
            return false;
    }
    return true;
}

static bool run_check(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct check *check = (struct check *)job;

    (void)worker, (void)err;
    measure(&check->writer->source, check->first, 0, check->sizes, check->count);
    return true;
}

/* Lends the rows up to the first that is not plain, and packs the others. */
static bool add_checked(struct mkb_run_writer *writer, const struct check *check)
{
    struct mkb_log_image recipe = {.source = &writer->source, .key = check->first};
    size_t plain = 0;

    while (plain < check->count && check->sizes[plain])
        plain++;
    return add_run(writer, recipe, check->sizes, plain) &&
           pack_rows(writer, check->first + check->count);
}

static bool lend_rows(struct mkb_run_writer *writer, struct check *checks)
{
    struct mkb_pool *pool = mkb_log_pool(writer->stated->session->engine->log);
    size_t submitted = 0;
    bool ok = true;

    for (size_t next = 0; next == 0 || next < submitted; next++) {
        bool goes_on = ok && writer->done == next * ROWS_IN_CHECK;

        for (; goes_on && submitted < next + CHECKS_AHEAD &&
               submitted * ROWS_IN_CHECK < writer->count;
             submitted++) {
            struct check *check = &checks[submitted % CHECKS_AHEAD];

            check->job = (struct mkb_job){.run = run_check};
            check->writer = writer;
            check->first = submitted * ROWS_IN_CHECK;
            check->count = MKB_MIN(writer->count - check->first, ROWS_IN_CHECK);
            mkb_pool_submit(pool, &check->job, true);
        }
        if (!mkb_pool_wait(pool, &checks[next % CHECKS_AHEAD].job, writer->stated->err))
            return false;
        ok = ok && (!goes_on || add_checked(writer, &checks[next % CHECKS_AHEAD]));
    }
    return ok;
}

bool mkb_run_writer_write(struct mkb_run_writer *writer)
{
    if (writer->count < FEWEST_ROWS_TO_LEND || mkb_session_holds_changes(writer->stated->session))
        return pack_rows(writer, writer->count);

    struct check *checks = malloc(CHECKS_AHEAD * sizeof *checks);

    writer->source = (struct mkb_row_source){measure, render};
    writer->lends = true;

    bool ok = checks ? lend_rows(writer, checks) : mkb_fail_memory(writer->stated->err);

    free(checks);
    return ok;
}

bool mkb_run_writer_end(const struct mkb_run_writer *writer, bool succeeded)
{
    struct mkb_log *log = writer->stated->session->engine->log;

    if (!writer->lends || (succeeded && mkb_log_drain(log, writer->stated->err)))
        return succeeded;
    mkb_log_abandon(log);
    return false;
}
