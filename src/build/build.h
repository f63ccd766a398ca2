/* Running a scenario into a sink, with all that the options add. */
#ifndef MKB_BUILD_BUILD_H
#define MKB_BUILD_BUILD_H

#include "base/staging.h"
#include "mkbinlog/build.h"
#include "scenario/runner.h"

/* `staging` takes the files that go beside the log; it is NULL if the sink is no directory. */
bool mkb_build_into(const struct mkb_scenario *scenario, const struct mkb_build_options *options,
                    struct mkb_sink sink, struct mkb_staging *staging,
                    struct mkb_build_summary *summary, struct mkb_error *err);

/* Builds into a staged directory, which the caller commits. */
bool mkb_build_stage(const struct mkb_scenario *scenario, const struct mkb_build_options *options,
                     struct mkb_staging *staging, struct mkb_build_summary *summary,
                     struct mkb_error *err);

/* Refuses the options that only a directory can take. */
struct mkb_scenario *mkb_build_compile_for_sink(const struct mkb_build_options *options,
                                                struct mkb_error *err);

bool mkb_sink_close_nothing(void *context, struct mkb_error *err);

/* A sink that writes into a staged directory. Free it after the log. */
struct mkb_directory_sink {
    struct mkb_staging *staging;
    int fd;
    struct mkb_path path; /* of the open file, for messages */
};

struct mkb_sink mkb_directory_sink(struct mkb_directory_sink *sink, struct mkb_staging *staging);
void mkb_directory_sink_free(struct mkb_directory_sink *sink);

#endif
