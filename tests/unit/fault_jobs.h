/* One small use of each part of the library, for tests/unit/test_faults.c to break. */
#ifndef MKB_TESTS_FAULT_JOBS_H
#define MKB_TESTS_FAULT_JOBS_H

#include <limits.h>
#include <stdio.h>

#include "mkbinlog.h"

/* The paths of the usual scenario, and of the one for the jobs that can take any. */
extern char job_scenario[PATH_MAX], job_sample[PATH_MAX];
extern char job_paths[PATH_MAX]; /* of the scenario of access paths and locks */

struct mkb_build_options job_options(void);

/* A job writes below out/ or to `text`. It may read logs/ and golden/, the usual scenario's. */
typedef bool job(FILE *text, struct mkb_error *err);

job job_build_checked, job_build_answers, job_build_in_threads, job_build_replica,
    job_update_golden, job_build_in_memory, job_build_paths, job_build_catalog, job_verify,
    job_dump, job_sum_up_and_compare, job_read_rows, job_draw_timeline, job_damage, job_import,
    job_import_masked, job_corpus, job_serve_scenario, job_serve_logs, job_build_imported,
    job_write_rows;

#endif
