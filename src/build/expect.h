/*
 * The right answers beside a log: changes.jsonl, and each table's final rows. Both come from the
 * rows that the engine made, never from decoding the log.
 */
#ifndef MKB_BUILD_EXPECT_H
#define MKB_BUILD_EXPECT_H

#include "base/staging.h"
#include "build/expect_printed.h"
#include "changes/changes.h"
#include "engine/catalog.h"
#include "log/sink.h"
#include "log/tap.h"

/*
 * Set `format`, `sink` and `staging`, and zero the rest. The sink is not the log's: it gets
 * "changes.jsonl" and then names such as "tables/DB.TABLE.jsonl", each written in order, and needs
 * neither `patch` nor `index`.
 */
struct mkb_expect {
    enum mkb_change_format format;
    const struct mkb_sink *sink;
    const struct mkb_staging *staging; /* in which the sink's files can be read; may be NULL */
    uint64_t written;                  /* of the open file */
    struct mkb_printed printed;
    struct mkb_path folder; /* of the output, where that keeps its temporary file */
};

/* Opens changes.jsonl, and gives the tap that fills it. `expect` must stay where it is. */
bool mkb_expect_start(struct mkb_expect *expect, struct mkb_log_tap *tap, struct mkb_error *err);

/*
 * Once the log has ended: closes changes.jsonl, and writes the committed rows of every table.
 * `threads` is as for the log. `cancel` may be NULL.
 */
bool mkb_expect_finish(struct mkb_expect *expect, const struct mkb_catalog *catalog,
                       unsigned threads, mkb_cancel_flag cancel, struct mkb_error *err);

void mkb_expect_free(struct mkb_expect *expect);

/* Appends to the open file. */
bool mkb_expect_write(struct mkb_expect *expect, struct mkb_slice lines, struct mkb_error *err);

#endif
