/*
 * A function that can stop half way, and go on later. It has a thread for the sake of the stack
 * only: either it runs or its caller does, never both.
 */
#ifndef MKB_BASE_COROUTINE_H
#define MKB_BASE_COROUTINE_H

#include "base/error.h"

struct mkb_coroutine;

/* Nothing runs yet. */
struct mkb_coroutine *mkb_coroutine_new(void (*body)(void *context), void *context,
                                        struct mkb_error *err);

/* Runs it until it yields, or ends. Then it is freed, and the result is true. */
bool mkb_coroutine_run(struct mkb_coroutine *coroutine);

/* Within the body: returns from mkb_coroutine_run, and returns itself at the next. */
void mkb_coroutine_yield(struct mkb_coroutine *coroutine);

#endif
