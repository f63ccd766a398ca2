#include "base/coroutine.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    STACK_SIZE = 8 << 20 /* that of a main thread, for which the limits on nesting are made */
};

enum turn {
    OF_CALLER,
    OF_BODY,
};

struct mkb_coroutine {
    void (*body)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    enum turn turn;
    bool ended;
};

static void give_turn(struct mkb_coroutine *coroutine, enum turn turn)
{
    pthread_mutex_lock(&coroutine->lock);
    coroutine->turn = turn;
    pthread_mutex_unlock(&coroutine->lock);
    pthread_cond_signal(&coroutine->turned);
}

static void await_turn(struct mkb_coroutine *coroutine, enum turn turn)
{
    pthread_mutex_lock(&coroutine->lock);
    while (coroutine->turn != turn)
        pthread_cond_wait(&coroutine->turned, &coroutine->lock);
    pthread_mutex_unlock(&coroutine->lock);
}

static void *run_body(void *argument)
{
    struct mkb_coroutine *coroutine = argument;

    await_turn(coroutine, OF_BODY);
    coroutine->body(coroutine->context);
    coroutine->ended = true;
    give_turn(coroutine, OF_CALLER);
    return NULL;
}

static bool start_thread(struct mkb_coroutine *coroutine)
{
    pthread_attr_t attributes;
    bool started;

    if (pthread_attr_init(&attributes))
        return false;
    started = !pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
              !pthread_create(&coroutine->thread, &attributes, run_body, coroutine);
    pthread_attr_destroy(&attributes);
    return started;
}

struct mkb_coroutine *mkb_coroutine_new(void (*body)(void *context), void *context,
                                        struct mkb_error *err)
{
    struct mkb_coroutine *coroutine = malloc(sizeof *coroutine);

    if (coroutine) {
        *coroutine = (struct mkb_coroutine){.body = body,
                                            .context = context,
                                            .lock = PTHREAD_MUTEX_INITIALIZER,
                                            .turned = PTHREAD_COND_INITIALIZER};
        if (start_thread(coroutine))
            return coroutine;
    }
    free(coroutine);
    mkb_fail_memory(err);
    return NULL;
}

bool mkb_coroutine_run(struct mkb_coroutine *coroutine)
{
    give_turn(coroutine, OF_BODY);
    await_turn(coroutine, OF_CALLER);
    if (!coroutine->ended)
        return false;
    pthread_join(coroutine->thread, NULL);
    pthread_cond_destroy(&coroutine->turned);
    pthread_mutex_destroy(&coroutine->lock);
    free(coroutine);
    return true;
}

void mkb_coroutine_yield(struct mkb_coroutine *coroutine)
{
    give_turn(coroutine, OF_CALLER);
    await_turn(coroutine, OF_BODY);
}
