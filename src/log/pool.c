#include "log/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct worker {
    struct mkb_pool *pool;
    pthread_t thread;
};

struct slot {
    bool taken, used;
    unsigned worker; /* that had it last */
};

struct mkb_pool {
    pthread_mutex_t lock;
    pthread_cond_t queued, finished;
    struct mkb_job *first_to_run;
    struct mkb_job *first_to_finish, **last_to_finish;
    bool finishing; /* some thread is working through `first_to_finish` */
    bool stopped, failed;
    struct mkb_error error;
    unsigned size, started, idle;
    struct worker workers[MKB_MAX_WORKERS]; /* the first stands for the caller */
    struct slot slots[MKB_MAX_WORKERS + MKB_SPARE_SLOTS];
};

static unsigned core_count(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

struct mkb_pool *mkb_pool_new(unsigned threads, struct mkb_error *err)
{
    struct mkb_pool *pool = malloc(sizeof *pool);

    if (!pool) {
        mkb_fail_memory(err);
        return NULL;
    }
    if (!threads)
        threads = core_count();
    *pool = (struct mkb_pool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .queued = PTHREAD_COND_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
        .last_to_finish = &pool->first_to_finish,
        .size = MKB_MIN(threads, MKB_MAX_WORKERS),
        .started = 1,
    };
    return pool;
}

unsigned mkb_pool_size(const struct mkb_pool *pool)
{
    return pool->size;
}

unsigned mkb_pool_slots(const struct mkb_pool *pool)
{
    return pool->size + MKB_SPARE_SLOTS;
}

/* The functions from here to `work` are called, and return, with the lock held. */

/* The worker's own if one is free, or else an unused one, or else another's. */
static unsigned take_slot(struct mkb_pool *pool, unsigned worker)
{
    unsigned best = 0, best_merit = 0;

    for (unsigned i = 0; i < mkb_pool_slots(pool); i++) {
        const struct slot *slot = &pool->slots[i];
        unsigned merit = slot->taken ? 0 : !slot->used ? 2 : slot->worker == worker ? 3 : 1;

        if (merit > best_merit) {
            best = i;
            best_merit = merit;
        }
    }
    pool->slots[best] = (struct slot){true, true, worker};
    return best;
}

static void record_failure(struct mkb_pool *pool, const struct mkb_error *err)
{
    if (!pool->failed)
        pool->error = *err;
    pool->failed = pool->stopped = true;
    pthread_cond_signal(&pool->finished);
}

static void mark_finished(struct mkb_pool *pool, struct mkb_job *job)
{
    job->unfinished = false;
    pthread_cond_signal(&pool->finished);
}

/* Whoever finds the next job in order ready finishes it, so no thread waits for its turn. */
static void finish_ready_jobs(struct mkb_pool *pool, struct mkb_error *err)
{
    if (pool->finishing)
        return;
    pool->finishing = true;
    while (!pool->stopped && pool->first_to_finish && pool->first_to_finish->ran) {
        struct mkb_job *job = pool->first_to_finish;

        pool->first_to_finish = job->next_to_finish;
        if (!pool->first_to_finish)
            pool->last_to_finish = &pool->first_to_finish;
        pthread_mutex_unlock(&pool->lock);
        bool ok = job->finish(job, err);
        pthread_mutex_lock(&pool->lock);
        if (!ok)
            record_failure(pool, err);
        pool->slots[job->slot].taken = false;
        mark_finished(pool, job);
    }
    pool->finishing = false;
}

static void run_next_job(struct mkb_pool *pool, unsigned worker)
{
    struct mkb_job *job = pool->first_to_run;
    struct mkb_error err = {0};

    pool->first_to_run = job->next_to_run;
    if (job->finish)
        job->slot = take_slot(pool, worker);
    pthread_mutex_unlock(&pool->lock);
    bool ok = job->run(job, worker, &err);
    pthread_mutex_lock(&pool->lock);
    if (!ok)
        record_failure(pool, &err);
    job->ran = true;
    if (job->finish)
        finish_ready_jobs(pool, &err);
    else
        mark_finished(pool, job);
}

static void *work(void *argument)
{
    struct worker *self = argument;
    struct mkb_pool *pool = self->pool;

    pthread_mutex_lock(&pool->lock);
    while (!pool->stopped) {
        if (pool->first_to_run) {
            run_next_job(pool, (unsigned)(self - pool->workers));
        } else {
            pool->idle++;
            pthread_cond_wait(&pool->queued, &pool->lock);
            pool->idle--;
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* If the system refuses a thread, the others do its share. */
static void start_worker(struct mkb_pool *pool)
{
    struct worker *worker = &pool->workers[pool->started];

    worker->pool = pool;
    if (pthread_create(&worker->thread, NULL, work, worker) == 0)
        pool->started++;
}

void mkb_pool_submit(struct mkb_pool *pool, struct mkb_job *job, bool has_company)
{
    struct mkb_job **place = &pool->first_to_run;

    pthread_mutex_lock(&pool->lock);
    job->unfinished = true;
    job->ran = false;
    while (*place && (job->is_long || !(*place)->is_long))
        place = &(*place)->next_to_run;
    job->next_to_run = *place;
    *place = job;
    job->next_to_finish = NULL;
    if (job->finish) {
        *pool->last_to_finish = job;
        pool->last_to_finish = &job->next_to_finish;
    }
    bool wake = has_company && pool->idle;
    pthread_mutex_unlock(&pool->lock);

    if (wake)
        pthread_cond_signal(&pool->queued);
    else if (has_company && pool->started < pool->size)
        start_worker(pool);
}

bool mkb_pool_wait(struct mkb_pool *pool, struct mkb_job *job, struct mkb_error *err)
{
    pthread_mutex_lock(&pool->lock);
    while (job->unfinished && !pool->stopped) {
        if (pool->first_to_run)
            run_next_job(pool, 0);
        else
            pthread_cond_wait(&pool->finished, &pool->lock);
    }
    bool stopped = pool->stopped;
    pthread_mutex_unlock(&pool->lock);

    if (!stopped)
        return true;
    mkb_pool_stop(pool);
    if (!pool->failed)
        return mkb_fail(err, MKB_USAGE, "the log has been abandoned");
    *err = pool->error;
    return false;
}

void mkb_pool_stop(struct mkb_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopped = true;
    pthread_cond_broadcast(&pool->queued);
    pthread_mutex_unlock(&pool->lock);
    while (pool->started > 1)
        pthread_join(pool->workers[--pool->started].thread, NULL);
}

void mkb_pool_free(struct mkb_pool *pool)
{
    if (!pool)
        return;
    mkb_pool_stop(pool);
    pthread_cond_destroy(&pool->queued);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
