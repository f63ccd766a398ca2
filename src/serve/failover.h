/*
 * Another server takes over: a replica that has applied the same transactions, under the same
 * GTIDs, and has logged them in a file of its own at other positions.
 */
#ifndef MKB_SERVE_FAILOVER_H
#define MKB_SERVE_FAILOVER_H

#include "serve/service.h"

bool mkb_fail_over(struct mkb_service *service, const struct mkb_serve_fault *fault,
                   struct mkb_error *err);

/* Copies what has been released since into the log of the server that took over, if any has. */
bool mkb_successors_catch_up(struct mkb_service *service, struct mkb_error *err);

void mkb_successors_free(struct mkb_service *service);

#endif
