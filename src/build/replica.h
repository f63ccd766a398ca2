/*
 * A replica that follows the log as it is made, from its first event: relay/ gets its relay log and
 * replica/ its own binlog. It has the source's settings, and applies one transaction at a time.
 */
#ifndef MKB_BUILD_REPLICA_H
#define MKB_BUILD_REPLICA_H

#include "base/staging.h"
#include "mkbinlog/build.h"
#include "scenario/runner.h"

struct mkb_replica;

struct mkb_replica *mkb_replica_new(const struct mkb_scenario *scenario,
                                    const struct mkb_replica_options *options,
                                    struct mkb_staging *staging, struct mkb_error *err);
void mkb_replica_free(struct mkb_replica *replica);

/* The log must get the tap, and the other options as they are left here. */
struct mkb_log_tap mkb_replica_attach(struct mkb_replica *replica, struct mkb_log_options *log);

/* For each happening. A setting that the replica would not share makes it fail later. */
void mkb_replica_watch(struct mkb_replica *replica, const struct mkb_happening *happening);

/* After the source's log has ended. */
bool mkb_replica_finish(struct mkb_replica *replica, struct mkb_error *err);

#endif
