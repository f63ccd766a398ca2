/* Building a scenario of events, whose files are ready once it is compiled. */
#ifndef MKB_BUILD_GIVEN_H
#define MKB_BUILD_GIVEN_H

#include "log/sink.h"
#include "mkbinlog/build.h"

struct mkb_given_log;

bool mkb_build_given(const struct mkb_given_log *log, const struct mkb_build_options *options,
                     struct mkb_sink sink, struct mkb_build_summary *summary,
                     struct mkb_error *err);

#endif
