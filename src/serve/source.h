/* Where the served log comes from: existing files, or a scenario that runs as it is released. */
#ifndef MKB_SERVE_SOURCE_H
#define MKB_SERVE_SOURCE_H

#include "scenario/given_log.h"
#include "serve/service.h"

/* A directory, an index, or a file that starts as logs do. */
bool mkb_input_is_log(const struct mkb_scenario_input *input);

/* Each fills in the service's shelf, and the source as clients see it. */
bool mkb_source_open_logs(struct mkb_service *service, struct mkb_error *err);
bool mkb_source_open_given(struct mkb_service *service, const struct mkb_given_log *log,
                           struct mkb_error *err);
bool mkb_source_open_scenario(struct mkb_service *service, struct mkb_error *err);

/* These take NULL, which existing logs have for `live`. */
bool mkb_live_has_more(const struct mkb_live *live);
bool mkb_live_has_mark_ahead(const struct mkb_live *live, struct mkb_slice mark);
void mkb_live_free(struct mkb_live *live);

/* Runs steps until that many transactions are logged or `mark` is passed, and shows them. */
bool mkb_live_advance(struct mkb_service *service, uint64_t transactions, struct mkb_slice mark,
                      uint64_t *released, struct mkb_error *err);

#endif
