/* SQL functions and operators. Each function_*.c file has a table of those that it implements. */
#ifndef MKB_ENGINE_FUNCTION_H
#define MKB_ENGINE_FUNCTION_H

#include "engine/expr.h"

/* One evaluation. `result` starts as NULL. */
struct mkb_call {
    struct mkb_eval *eval;
    struct mkb_value_context *values;
    const struct mkb_bound *bound;
    const struct mkb_value *args; /* not set for a lazy function */
    size_t arg_count;
    struct mkb_value *result;
};

enum mkb_function_flag {
    MKB_TAKES_NULL = 1 << 0, /* without this, a NULL argument gives NULL and no call */
    MKB_LAZY = 1 << 1,       /* evaluates `bound->args` itself */
    MKB_TAKES_INTERVAL =
        1 << 2, /* an argument's `expr` may be an INTERVAL; its value is the count */
    MKB_STOPS_AT_NULL = 1 << 3, /* the arguments after a NULL are not evaluated */
};

enum {
    MKB_ANY_COUNT = UINT16_MAX
};

struct mkb_function {
    const char *name; /* upper case; a synonym is another row */
    uint16_t least_args, most_args;
    enum mkb_value_kind result;
    unsigned flags;
    bool (*call)(const struct mkb_call *call);
    /*
     * Optional, once the arguments are bound: checks them and refines what is known of the result.
     */
    bool (*resolve)(const struct mkb_scope *scope, struct mkb_bound *bound);
};

/* Each ends with a zeroed row. */
extern const struct mkb_function mkb_control_functions[];
extern const struct mkb_function mkb_number_functions[];
extern const struct mkb_function mkb_string_functions[];
extern const struct mkb_function mkb_search_functions[];
extern const struct mkb_function mkb_encoding_functions[];
extern const struct mkb_function mkb_json_functions[];
extern const struct mkb_function mkb_temporal_functions[];
extern const struct mkb_function mkb_spatial_functions[];

#endif
