/* Failing the Nth allocation or file operation of this process, and finding what leaks. */
#ifndef MKB_TESTS_FAULTS_H
#define MKB_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

#include "mkbinlog/core.h"

enum fault_kind {
    FAULT_MEMORY, /* also in arenas, and inside libyaml, zstd and the C library */
    FAULT_APPEND, /* the same, with buffers so tight that each append allocates */
    FAULT_FILE,   /* opening, reading, writing, closing, renaming, making folders */
};

struct fault_outcome {
    size_t calls; /* of the kind that can fail */
    bool fired;
    size_t leaks; /* how many more blocks and descriptors there are than at the start */
};

/* `nth` counts from 1; with 0 nothing fails. */
void fault_start(enum fault_kind kind, size_t nth);
struct fault_outcome fault_stop(void);

/* Nothing fails from here to the stop. */
void fault_pause(void);

/* What a fault of the kind that was started last is to be reported as. */
enum mkb_status fault_status(void);

#endif
