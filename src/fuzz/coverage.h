/* What a log can show a consumer, as numbered features, and which of them a corpus has so far. */
#ifndef MKB_FUZZ_COVERAGE_H
#define MKB_FUZZ_COVERAGE_H

#include <stdio.h>

#include "base/map.h"
#include "binlog/reader.h"

enum mkb_feature_kind {
    MKB_FEATURE_DIALECT,
    MKB_FEATURE_EVENT,
    MKB_FEATURE_COLUMN,
    MKB_FEATURE_WIDTH,
    MKB_FEATURE_VALUE,
    MKB_FEATURE_IMAGE,
    MKB_FEATURE_PADDING,
    MKB_FEATURE_STATUS,
    MKB_FEATURE_METADATA,
    MKB_FEATURE_FLAG,
    MKB_FEATURE_LENGTH,
    MKB_FEATURE_VARIANT,     /* of a declaration, a setting or a statement */
    MKB_FEATURE_COMBINATION, /* of two others, which counts for less than any of those */
    MKB_FEATURE_KIND_COUNT
};

struct mkb_features {
    MKB_LIST(uint32_t) numbers;
};

/* Start it zeroed, but for `err`. Like a buffer, it remembers its first failure. */
struct mkb_coverage {
    struct mkb_map names; /* a kind's byte and a name; see coverage.c for the value */
    struct mkb_features *log;
    uint64_t log_count;
    bool failed;
    struct mkb_error *err;
};

/* The features that are noted from now on are this log's. */
void mkb_coverage_start(struct mkb_coverage *coverage, struct mkb_features *log);

/* Its name is `name`, and `detail` if that is not empty. Gives its number. */
uint32_t mkb_coverage_note(struct mkb_coverage *coverage, enum mkb_feature_kind kind,
                           const char *name, struct mkb_slice detail);

/* Notes all that an event shows. */
bool mkb_coverage_note_event(struct mkb_coverage *coverage, const struct mkb_event *event);

/* How much a log would add; 0 for nothing. It only ever falls. */
uint64_t mkb_coverage_gain(const struct mkb_coverage *coverage, const struct mkb_features *log);
void mkb_coverage_add(struct mkb_coverage *coverage, const struct mkb_features *log);

/* A line for each kind, with the count and, where they are few, the names. */
void mkb_coverage_print(struct mkb_buf *out, const struct mkb_coverage *coverage);

#endif
