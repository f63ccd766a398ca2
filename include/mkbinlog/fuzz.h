/* For the fuzzers and fault tests of a log's consumers: seeds, named damage, and a mutator. */
#ifndef MKBINLOG_FUZZ_H
#define MKBINLOG_FUZZ_H

#include <stdio.h>

#include "mkbinlog/core.h"

/* What a corpus has beside its logs, their scenarios and their changes. */
enum mkb_corpus_form {
    MKB_CORPUS_EVENTS = 1,     /* events/: one event a file, after those that it needs */
    MKB_CORPUS_PACKETS = 2,    /* packets/: each log as a source sends it */
    MKB_CORPUS_GO = 4,         /* testdata/fuzz/: each log as a seed of `go test -fuzz` */
    MKB_CORPUS_DICTIONARY = 8, /* binlog.dict, for libFuzzer and AFL++ */
};

/* Start it zeroed. Each list has commas between its items, and is NULL for no restriction. */
struct mkb_corpus_options {
    uint64_t count; /* 0 for 200 */
    uint64_t seed;
    const char *versions;       /* "5.7,8.0.36,mariadb" */
    const char *types;          /* of columns: "int,varchar,json" */
    const char *without_types;  /* likewise */
    const char *without_events; /* "Transaction_payload,Rows_query" */
    uint64_t max_size;          /* of a log, in bytes; 0 for 128 KiB */
    unsigned forms;             /* of enum mkb_corpus_form */
    const char *go_test;        /* the name of the Go fuzz test; NULL for FuzzBinlog */
    mkb_cancel_flag cancel;
};

/*
 * Writes small valid logs that differ as much as they can, all or nothing, in place of an earlier
 * corpus. The same options give the same files. `report` gets what they cover, and may be NULL.
 */
MKB_API bool mkb_corpus(const struct mkb_corpus_options *options, const char *directory,
                        FILE *report, struct mkb_error *err);

struct mkb_fault_kind {
    const char *name, *effect;
};

/* NULL after the last. */
MKB_API const struct mkb_fault_kind *mkb_fault_kind_at(size_t index);

/* Start it zeroed. Only `fault` is needed. */
struct mkb_damage_options {
    const char *fault;
    uint64_t seed; /* picks among the places that can take the fault */
    /* With either of these, it is the first such place from there on, in that file. */
    const char *file;  /* its name without the folder; NULL for the log's first */
    uint64_t position; /* 0 for none */
    mkb_cancel_flag cancel;
};

struct mkb_damage_label {
    const struct mkb_fault_kind *fault;
    char file[256];
    uint64_t position; /* of the event that took the fault, in the source */
    const char *event; /* its type */
    char gtid[128];    /* of its transaction; empty if there is none */
    /* The copy is sound up to here, which is between transactions. The name is empty if nowhere. */
    char last_good_file[256];
    uint64_t last_good_position;
};

/*
 * Writes a copy of a sound log with one fault that mkb_verify reports, an index and label.json, all
 * or nothing. Fails with MKB_INVALID if the log has no place for the fault. `label` may be NULL.
 */
MKB_API bool mkb_damage(const char *log, const struct mkb_damage_options *options,
                        const char *directory, struct mkb_damage_label *label,
                        struct mkb_error *err);

/* Changes `size` bytes in place into at most `most`, and gives their number: LLVMFuzzerMutate. */
typedef size_t mkb_byte_mutator(uint8_t *data, size_t size, size_t most);

/*
 * These take any bytes as a log file, in a buffer of at least `size` and `most` bytes. They return
 * the size of the result, which is at most `most` and has true sizes, positions, transaction
 * lengths and checksums. If `most` or the memory is too little, the bytes are only cut to fit.
 * docs/fuzzing/mutator.c makes entry points for libFuzzer and AFL++ of them.
 */

/* Changes a field, a value, a row or the order of events. `bytes` may be NULL. */
MKB_API size_t mkb_mutate(uint8_t *data, size_t size, size_t most, uint64_t seed,
                          mkb_byte_mutator *bytes);

/* Puts some events of another log in. */
MKB_API size_t mkb_cross_over(uint8_t *data, size_t size, size_t most, uint64_t seed,
                              struct mkb_slice other);

/* Changes nothing else, for bytes that another mutator has been at. */
MKB_API size_t mkb_mend(uint8_t *data, size_t size, size_t most);

#endif
