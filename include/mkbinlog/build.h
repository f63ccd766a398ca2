/*
 * Building the binary logs of a scenario.
 *
 *     struct mkb_build_options options = {.scenario.path = "orders.yaml", .verify = true};
 *     struct mkb_error err = {0};
 *     if (!mkb_build_directory(&options, "out", NULL, &err)) ...
 *
 * The calls share no state, so several threads may build at once. `summary` may be NULL.
 */
#ifndef MKBINLOG_BUILD_H
#define MKBINLOG_BUILD_H

#include "mkbinlog/scenario.h"

struct mkb_build_summary {
    uint64_t files, bytes, transactions; /* of the whole log, even if only some files are written */
    uint64_t rows;                       /* that were changed; 0 until the end */
};

/* Whether to write the right answers too, changes.jsonl and tables/DB.TABLE.jsonl, and how. */
enum mkb_expect_format {
    MKB_EXPECT_NOTHING,
    MKB_EXPECT_CHANGES,
    MKB_EXPECT_MAXWELL,
};

/* A replica that follows the log from its start, with the source's settings. Start it zeroed. */
struct mkb_replica_options {
    bool wanted;         /* write its relay log to relay/, and its own binlog to replica/ */
    const char *delay;   /* of each transaction, such as "90s" or "1h"; NULL for none */
    uint32_t server_id;  /* 0 for 2, or 3 if the source has that */
    const char *version; /* NULL for the source's */
};

/* Start it zeroed. Only `scenario` is needed. */
struct mkb_build_options {
    struct mkb_scenario_input scenario;
    unsigned threads; /* 0 for one a core; the count never changes a byte */
    bool verify;      /* decode what is written, and compare it with what the scenario did */

    /* Write only the files with these numbers, with the bytes that they have in the whole log. */
    uint64_t first_file, last_file; /* 0 for no bound */

    /* Called often, on the calling thread. `share` is of the running step or the list, 0 to 1. */
    void (*progress)(void *context, const struct mkb_build_summary *so_far, double share);
    void *progress_context;
    mkb_cancel_flag cancel;

    /* For mkb_build_directory alone. */
    enum mkb_expect_format expect;
    struct mkb_replica_options replica;
    const char *golden; /* a directory of golden files; a difference is MKB_DIFFERENT */
    bool update_golden; /* rewrite them instead */
};

/*
 * Writes the logs and their index, all or nothing, in place of an earlier build's. Other files are
 * never touched. With `golden`, `directory` may be NULL; logs that differ are still written.
 */
MKB_API bool mkb_build_directory(const struct mkb_build_options *options, const char *directory,
                                 struct mkb_build_summary *summary, struct mkb_error *err);

/*
 * Writes a log of one file to a descriptor, such as a pipe. A second that is not empty is an error.
 */
MKB_API bool mkb_build_stream(const struct mkb_build_options *options, int fd,
                              struct mkb_build_summary *summary, struct mkb_error *err);

/*
 * Gets each file's bytes in order, one call at a time but on any thread, and the index last. As on
 * a server, one earlier byte, the in-use flag, is written again when a log file is closed. Return
 * false to stop the build with MKB_INTERRUPTED.
 */
typedef bool mkb_build_writer(void *context, const char *file, uint64_t offset,
                              struct mkb_slice bytes);

MKB_API bool mkb_build_callback(const struct mkb_build_options *options, mkb_build_writer *writer,
                                void *context, struct mkb_build_summary *summary,
                                struct mkb_error *err);

struct mkb_built_file {
    char *name;
    uint8_t *bytes;
    size_t size;
};

/* The log files in order, then the index. */
struct mkb_built_files {
    struct mkb_built_file *files;
    size_t count;
};

/* Free the result with mkb_built_files_free. After a failure it is empty. */
MKB_API bool mkb_build_memory(const struct mkb_build_options *options,
                              struct mkb_built_files *built, struct mkb_build_summary *summary,
                              struct mkb_error *err);
MKB_API void mkb_built_files_free(struct mkb_built_files *built);

#endif
