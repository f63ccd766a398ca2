/* The `generate` step. */
#ifndef MKB_SCENARIO_GENERATE_H
#define MKB_SCENARIO_GENERATE_H

#include "scenario/yaml.h"
#include "workload/workload.h"

/* A workload that the value of a `generate` key describes, as workload/workload.h runs it. */
struct mkb_generate;

/* `node` and `context` must outlive it. */
struct mkb_generate *mkb_generate_start(const struct mkb_yaml *node,
                                        struct mkb_workload_context *context,
                                        struct mkb_error *err);
bool mkb_generate_advance(struct mkb_generate *generate, uint64_t commits, bool *finished,
                          struct mkb_error *err);
void mkb_generate_free(struct mkb_generate *generate);

#endif
