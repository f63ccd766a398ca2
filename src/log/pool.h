/*
 * The log's workers. One thread submits jobs and waits for them, and works on the queue while it
 * waits, so a pool that has started no thread is complete too.
 */
#ifndef MKB_LOG_POOL_H
#define MKB_LOG_POOL_H

#include "base/error.h"

/* One planner cannot feed more, and each costs a block of memory. */
enum {
    MKB_MAX_WORKERS = 8,
    /* Beyond one for each worker, so that none runs dry while the planner lends a hand. */
    MKB_SPARE_SLOTS = 4,
};

/* Ends a struct that lies in an array, one for each thread, so that no two share a cache line. */
struct mkb_cache_gap {
    char unused[128];
};

struct mkb_pool;

/* Embed it first in the job's own struct. A zeroed one counts as done. */
struct mkb_job {
    /* `worker` is under mkb_pool_size, and no two running jobs have the same. */
    bool (*run)(struct mkb_job *job, unsigned worker, struct mkb_error *err);
    /* Optional. Follows `run`, for one job at a time and in the order of submission. */
    bool (*finish)(struct mkb_job *job, struct mkb_error *err);
    bool is_long; /* others are run before it, though they come later */
    /*
     * For a job that has `finish`: a number that is its own from `run` until then, by which to find
     * working memory. A thread gets the same one again if it can, since writing to memory that
     * another core has in its cache is several times slower.
     */
    unsigned slot;

    /* The pool's own. */
    struct mkb_job *next_to_run, *next_to_finish;
    bool unfinished, ran;
};

/* `threads` counts the caller's; 0 means one for each core. */
struct mkb_pool *mkb_pool_new(unsigned threads, struct mkb_error *err);
unsigned mkb_pool_size(const struct mkb_pool *pool);
/* How many slots there are, and so how many jobs with `finish` may be unfinished. */
unsigned mkb_pool_slots(const struct mkb_pool *pool);

/* Only a job that `has_company`, because more are on their way, is worth starting a thread for. */
void mkb_pool_submit(struct mkb_pool *pool, struct mkb_job *job, bool has_company);

/* Fails if any job has. */
bool mkb_pool_wait(struct mkb_pool *pool, struct mkb_job *job, struct mkb_error *err);

/* Waits for the jobs that are running, and drops the others. */
void mkb_pool_stop(struct mkb_pool *pool);
void mkb_pool_free(struct mkb_pool *pool);

#endif
