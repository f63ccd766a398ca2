/* How a scalar's value relates to what stands in the file, with its quotes, escapes and folds. */
#ifndef MKB_SCENARIO_YAML_TEXT_H
#define MKB_SCENARIO_YAML_TEXT_H

#include "scenario/yaml.h"

/* The scalar as it was typed, without its anchor, tag, quotes or block header. */
struct mkb_slice mkb_yaml_typed(const struct mkb_yaml *scalar);

/* A walk through a scalar's value and the file, side by side. */
struct mkb_yaml_walk {
    const struct mkb_yaml *scalar;
    size_t in_value, in_source;
    bool passed_break; /* it has passed a line break that was not escaped; the caller clears it */
};

struct mkb_yaml_walk mkb_yaml_walk_start(const struct mkb_yaml *scalar);

/* Walks forward to a byte of the value, and gives its offset in the source. */
size_t mkb_yaml_walk_to(struct mkb_yaml_walk *walk, size_t in_value);

/* Whether the line break at this offset of the source is where a YAML library would put one. */
bool mkb_yaml_library_breaks_at(const struct mkb_yaml *scalar, size_t offset);

static inline size_t mkb_yaml_offset(const struct mkb_yaml *scalar, size_t in_value)
{
    struct mkb_yaml_walk walk = mkb_yaml_walk_start(scalar);

    return mkb_yaml_walk_to(&walk, in_value);
}

#endif
