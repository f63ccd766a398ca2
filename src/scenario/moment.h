/* Points in time, as people write them in a scenario. */
#ifndef MKB_SCENARIO_MOMENT_H
#define MKB_SCENARIO_MOMENT_H

#include "base/units.h"
#include "scenario/yaml.h"

/* An event's header has 32 bits of seconds, and 0 there marks an event that no log holds. */
#define MKB_FIRST_MOMENT MKB_MICROS_PER_SECOND
#define MKB_LAST_MOMENT (MKB_MICROS_PER_SECOND * UINT32_MAX + 999999)

/* Microseconds since 1970, from epoch seconds or a date as mkb_moment_parse takes it. */
bool mkb_yaml_moment(const struct mkb_yaml *node, const char *what, int64_t *moment,
                     struct mkb_error *err);

/* "2024-01-31 09:05:00.25", in `text`. */
const char *mkb_moment_print(int64_t moment, char text[32]);

#endif
