/* Functions that make geometries and vectors. */
#include "dialect/charset.h"
#include "engine/function_text.h"
#include "types/geometry.h"
#include "types/vector.h"

static bool resolve_vector(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    if (!scope->values->dialect->has[MKB_HAS_VECTOR_TYPE])
        return mkb_refuse(scope->values->err, "%s needs MySQL 9.0 or later", bound->function->name);
    return resolve_binary(scope, bound);
}

/* The first rows of the table are in the order of the shapes that they take. */
static enum mkb_shape shape_taken(const struct mkb_call *call)
{
    ptrdiff_t row = call->bound->function - mkb_spatial_functions;

    return row <= MKB_SHAPE_COLLECTION ? (enum mkb_shape)row : MKB_SHAPE_ANY;
}

static bool read_source(const struct mkb_call *call, struct mkb_slice *source, uint32_t *srid)
{
    int64_t number = 0;

    if (call->arg_count > 1 && !mkb_operand_count(call->values, &call->args[1], &number))
        return false;
    if (number < 0 || number > UINT32_MAX)
        return mkb_refuse(call->values->err, "an SRID is a number from 0 to 4294967295");
    *srid = (uint32_t)number;
    return mkb_operand_string(call->values, &call->args[0], mkb_collation_by_id(MKB_BINARY),
                              source);
}

static bool from_text(const struct mkb_call *call)
{
    struct mkb_slice text;
    uint32_t srid;

    return read_source(call, &text, &srid) &&
           mkb_geometry_from_text(call->values, text, srid, shape_taken(call), call->result);
}

static bool from_wkb(const struct mkb_call *call)
{
    struct mkb_slice wkb;
    uint32_t srid;

    return read_source(call, &wkb, &srid) &&
           mkb_geometry_from_wkb(call->values, wkb, srid, MKB_SHAPE_ANY, call->result);
}

static bool point(const struct mkb_call *call)
{
    double x, y;

    return mkb_value_to_double(call->values, &call->args[0], &x) &&
           mkb_value_to_double(call->values, &call->args[1], &y) &&
           mkb_geometry_point(call->values, x, y, call->result);
}

static bool string_to_vector(const struct mkb_call *call)
{
    struct mkb_slice text;

    return mkb_operand_string(call->values, &call->args[0], mkb_collation_by_id(MKB_UTF8MB4_BIN),
                              &text) &&
           mkb_vector_from_text(call->values, text, call->result);
}

const struct mkb_function mkb_spatial_functions[] = {
    {"ST_GEOMFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_POINTFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_LINESTRINGFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_POLYGONFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_MULTIPOINTFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_MULTILINESTRINGFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_MULTIPOLYGONFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_GEOMCOLLFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_GEOMETRYFROMTEXT", 1, 2, MKB_VALUE_STRING, 0, from_text, resolve_binary},
    {"ST_GEOMFROMWKB", 1, 2, MKB_VALUE_STRING, 0, from_wkb, resolve_binary},
    {"ST_GEOMETRYFROMWKB", 1, 2, MKB_VALUE_STRING, 0, from_wkb, resolve_binary},
    {"POINT", 2, 2, MKB_VALUE_STRING, 0, point, resolve_binary},
    {"STRING_TO_VECTOR", 1, 1, MKB_VALUE_STRING, 0, string_to_vector, resolve_vector},
    {"TO_VECTOR", 1, 1, MKB_VALUE_STRING, 0, string_to_vector, resolve_vector},
    {0},
};
