/* Failing the Nth allocation or file operation of this process, and finding what leaks. */
#ifndef MKB_TESTS_FAULTS_H
#define MKB_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

enum fault_kind {
    FAULT_MEMORY, /* also in arenas, and inside libyaml, zstd and the C library */
    FAULT_APPEND, /* the same, with buffers so tight that each append allocates */
    FAULT_FILE,   /* opening, reading, writing, closing, renaming, making folders */
};

struct fault_outcome {
    bool fired;
    size_t leaks; /* blocks and descriptors that were made since the start, and still exist */
};

/* `nth` counts from 1; with 0 nothing fails. */
void fault_start(enum fault_kind kind, size_t nth);
struct fault_outcome fault_stop(void);

#endif
