#include "types/geometry.h"

#include <math.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "types/blob_layout.h"
#include "types/family.h"

enum {
    HEADER_SIZE = 5, /* byte order and shape */
    POINT_SIZE = 16,
};

static const struct mkb_type any_geometry = {.kind = MKB_TYPE_GEOMETRY};

const char *mkb_shape_name(enum mkb_shape shape)
{
    static const char *const names[] = {
        "geometry",   "point",           "linestring",   "polygon",
        "multipoint", "multilinestring", "multipolygon", "geometrycollection"};

    return names[shape];
}

/* Checks WKB of either byte order, and perhaps copies it as it is stored. */
struct walk {
    struct mkb_cursor in;
    struct mkb_buf *out; /* NULL to check stored WKB */
    bool big_endian;
    bool counts_points;  /* a line needs two and a ring four */
    bool latitude_first; /* as written; it is stored second */
    int range_error;
    double x, y; /* the last point */
};

static uint64_t take_number(struct walk *walk, size_t width)
{
    return walk->big_endian ? mkb_take_be(&walk->in, width) : mkb_take_le(&walk->in, width);
}

static uint32_t copy_count(struct walk *walk)
{
    uint32_t count = (uint32_t)take_number(walk, 4);

    if (walk->out)
        mkb_put_le(walk->out, count, 4);
    return count;
}

static bool walk_point(struct walk *walk)
{
    uint64_t first = take_number(walk, 8), second = take_number(walk, 8);

    memcpy(&walk->x, walk->latitude_first ? &second : &first, sizeof first);
    memcpy(&walk->y, walk->latitude_first ? &first : &second, sizeof first);
    if (walk->latitude_first && !walk->range_error)
        walk->range_error = fabs(walk->x) > 180  ? ER_LONGITUDE_OUT_OF_RANGE
                            : fabs(walk->y) > 90 ? ER_LATITUDE_OUT_OF_RANGE
                                                 : 0;
    if (walk->out) {
        mkb_put_coordinate(walk->out, walk->x);
        mkb_put_coordinate(walk->out, walk->y);
    }
    return !walk->in.overrun && isfinite(walk->x) && isfinite(walk->y);
}

static bool walk_line(struct walk *walk, bool is_ring)
{
    uint32_t count = copy_count(walk), least = !walk->counts_points ? 1 : is_ring ? 4 : 2;
    double first_x, first_y;

    if (count < least || !walk_point(walk))
        return false;
    first_x = walk->x;
    first_y = walk->y;
    while (--count) {
        if (!walk_point(walk))
            return false;
    }
    return !is_ring || !walk->out || (walk->x == first_x && walk->y == first_y);
}

static bool walk_geometry(struct walk *walk, enum mkb_shape expected, unsigned depth)
{
    uint8_t order = mkb_take_byte(&walk->in);
    uint32_t shape, count;

    walk->big_endian = order == 0 && walk->out;
    if (walk->out)
        mkb_put_byte(walk->out, MKB_WKB_LITTLE_ENDIAN);
    shape = copy_count(walk);
    if ((order != MKB_WKB_LITTLE_ENDIAN && !walk->big_endian) || shape == MKB_SHAPE_ANY ||
        shape > MKB_SHAPE_COLLECTION || (expected && shape != expected) ||
        depth > MKB_GEOMETRY_MAX_DEPTH)
        return false;
    if (shape <= MKB_SHAPE_LINESTRING)
        return shape == MKB_SHAPE_POINT ? walk_point(walk) : walk_line(walk, false);
    count = copy_count(walk);
    for (uint32_t i = 0; i < count; i++) {
        if (!(shape == MKB_SHAPE_POLYGON
                  ? walk_line(walk, true)
                  : walk_geometry(walk, mkb_shape_of_parts(shape), depth + 1)))
            return false;
    }
    return !walk->in.overrun && (count || shape == MKB_SHAPE_COLLECTION);
}

/* Of a stored geometry; MKB_SHAPE_ANY if it has none. */
static enum mkb_shape shape_of(struct mkb_slice stored)
{
    uint64_t shape = stored.size < MKB_SRID_SIZE + HEADER_SIZE
                         ? 0
                         : mkb_load_le(stored.data + MKB_SRID_SIZE + 1, 4);

    return shape > MKB_SHAPE_COLLECTION ? MKB_SHAPE_ANY : (enum mkb_shape)shape;
}

/* A collection's column takes the other shapes that have parts. */
static bool shape_suits(enum mkb_shape shape, enum mkb_shape wanted)
{
    return wanted == MKB_SHAPE_ANY || shape == wanted ||
           (wanted == MKB_SHAPE_COLLECTION && shape >= MKB_SHAPE_MULTIPOINT);
}

/* MySQL knows thousands of reference systems. These are the common ones. */
static bool find_axis_order(struct mkb_value_context *context, uint32_t srid, bool *latitude_first)
{
    static const struct {
        uint32_t first, last;
        bool geographic;
    } systems[] = {
        {0, 0, false},         {2056, 2056, false},   {2154, 2154, false},   {3395, 3395, false},
        {3857, 3857, false},   {4258, 4258, true},    {4267, 4267, true},    {4269, 4269, true},
        {4283, 4283, true},    {4326, 4326, true},    {4490, 4490, true},    {4612, 4612, true},
        {6668, 6668, true},    {25828, 25837, false}, {27700, 27700, false}, {28992, 28992, false},
        {32601, 32660, false}, {32701, 32760, false},
    };

    if (!context->dialect->has[MKB_GEOMETRY_KNOWS_REFERENCE_SYSTEMS])
        return true;
    for (size_t i = 0; i < MKB_COUNT(systems); i++) {
        *latitude_first = systems[i].geographic;
        if (srid >= systems[i].first && srid <= systems[i].last)
            return true;
    }
    return mkb_refuse(context->err,
                      "the axis order of SRID %" PRIu32
                      " is not known; give the stored value as a hex literal",
                      srid);
}

static bool invalid(struct mkb_value_context *context, struct mkb_value *geometry)
{
    *geometry = (struct mkb_value){0};
    return !context->dialect->has[MKB_GEOMETRY_IS_VALIDATED] ||
           mkb_fail_sql(context->err, ER_GIS_INVALID_DATA, "invalid GIS data");
}

/* Room for a stored geometry with `wkb_size` bytes of WKB, and its value once that is written. */
static bool start_value(struct mkb_value_context *context, uint32_t srid, size_t wkb_size,
                        struct mkb_buf *out, struct mkb_value *geometry)
{
    size_t size = MKB_SRID_SIZE + wkb_size;
    uint8_t *room = mkb_arena_alloc(context->arena, size + 1, context->err);

    if (!room)
        return false;
    *out = mkb_buf_fixed(room, size + 1);
    mkb_put_le(out, srid, MKB_SRID_SIZE);
    *geometry = (struct mkb_value){.kind = MKB_VALUE_STRING,
                                   .collation = mkb_collation_by_id(MKB_BINARY),
                                   .origin = &any_geometry,
                                   .bytes = {room, size}};
    return true;
}

bool mkb_geometry_from_wkb(struct mkb_value_context *context, struct mkb_slice wkb, uint32_t srid,
                           enum mkb_shape shape, struct mkb_value *geometry)
{
    bool validates = context->dialect->has[MKB_GEOMETRY_IS_VALIDATED];
    struct mkb_buf out;
    struct walk walk = {.in = mkb_cursor_of(wkb), .out = &out, .counts_points = validates};

    if (!find_axis_order(context, srid, &walk.latitude_first) ||
        !start_value(context, srid, wkb.size, &out, geometry))
        return false;
    if (!walk_geometry(&walk, MKB_SHAPE_ANY, 0) || (walk.in.left && validates))
        return invalid(context, geometry);
    geometry->bytes.size = out.size;
    if (context->dialect->has[MKB_GEOMETRY_KNOWS_REFERENCE_SYSTEMS] &&
        !shape_suits(shape_of(geometry->bytes), shape))
        return mkb_fail_sql(context->err, ER_UNEXPECTED_GEOMETRY_TYPE, "the geometry is not a %s",
                            mkb_shape_name(shape));
    return !walk.range_error ||
           mkb_fail_sql(context->err, walk.range_error,
                        "a latitude or longitude is out of range; SRID %" PRIu32
                        " has the latitude first",
                        srid);
}

bool mkb_geometry_from_text(struct mkb_value_context *context, struct mkb_slice text, uint32_t srid,
                            enum mkb_shape shape, struct mkb_value *geometry)
{
    struct mkb_buf wkb = {0};
    bool parsed = mkb_wkt_parse(&wkb, text, context->dialect);
    bool ok = mkb_buf_check(&wkb, context->err) &&
              (parsed ? mkb_geometry_from_wkb(context, mkb_buf_slice(&wkb), srid, shape, geometry)
                      : invalid(context, geometry));

    mkb_buf_free(&wkb);
    return ok;
}

bool mkb_geometry_point(struct mkb_value_context *context, double x, double y,
                        struct mkb_value *geometry)
{
    struct mkb_buf out;

    if (!start_value(context, 0, HEADER_SIZE + POINT_SIZE, &out, geometry))
        return false;
    mkb_put_byte(&out, MKB_WKB_LITTLE_ENDIAN);
    mkb_put_le(&out, MKB_SHAPE_POINT, 4);
    mkb_put_coordinate(&out, x);
    mkb_put_coordinate(&out, y);
    return true;
}

static bool geometry_finish(struct mkb_type *type, const struct mkb_dialect *dialect,
                            struct mkb_error *err)
{
    (void)dialect;
    (void)err;
    mkb_type_set_blob_layout(type, MKB_FIELD_GEOMETRY, 4);
    return true;
}

static void geometry_print_type(struct mkb_buf *out, const struct mkb_type *type,
                                const struct mkb_dialect *dialect)
{
    enum mkb_shape shape = type->geometry > MKB_SHAPE_COLLECTION ? MKB_SHAPE_ANY : type->geometry;
    bool is_short =
        shape == MKB_SHAPE_COLLECTION && dialect && dialect->has[MKB_GEOMCOLLECTION_IS_SHORT];

    mkb_put_text(out, is_short ? "geomcollection" : mkb_shape_name(shape));
}

static bool is_well_formed(struct mkb_slice stored, bool counts_points)
{
    struct walk walk = {.in = mkb_cursor_of(stored), .counts_points = counts_points};

    mkb_take(&walk.in, MKB_SRID_SIZE);
    return walk_geometry(&walk, MKB_SHAPE_ANY, 0) && !walk.in.left;
}

static bool geometry_pack(struct mkb_value_context *context, const struct mkb_type *type,
                          const struct mkb_value *value, struct mkb_buf *out)
{
    bool validates = context->dialect->has[MKB_GEOMETRY_IS_VALIDATED];
    enum mkb_shape shape = value->kind == MKB_VALUE_STRING ? shape_of(value->bytes) : MKB_SHAPE_ANY;

    /* The empty value that IGNORE leaves in a NOT NULL column passes to a column of its type. */
    if (value->origin && value->origin->kind == MKB_TYPE_GEOMETRY &&
        value->origin->geometry == type->geometry && !value->bytes.size) {
        mkb_put_field(out, type, value->bytes);
        return true;
    }
    if (shape == MKB_SHAPE_ANY || !is_well_formed(value->bytes, validates))
        return mkb_fail_sql(context->err, ER_CANT_CREATE_GEOMETRY_OBJECT,
                            "the value is not a geometry; use ST_GeomFromText('POINT(1 2)')");
    if (!shape_suits(shape, type->geometry) &&
        (validates || type->geometry != MKB_SHAPE_COLLECTION))
        return mkb_fail_sql(
            context->err,
            validates ? ER_CANT_CREATE_GEOMETRY_OBJECT : ER_TRUNCATED_WRONG_VALUE_FOR_FIELD,
            "a %s column cannot hold a %s", mkb_shape_name(type->geometry), mkb_shape_name(shape));
    mkb_put_field(out, type, value->bytes);
    return true;
}

static bool geometry_print(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                           enum mkb_text_form *form, struct mkb_error *err)
{
    (void)err;
    *form = MKB_TEXT_HEX;
    mkb_put_hex(out, mkb_field_body(type, field));
    return true;
}

/* There is no check: older servers store almost any bytes. */
const struct mkb_family mkb_geometry_family = {
    .finish = geometry_finish,
    .decode = mkb_type_decode_blob_layout,
    .print_type = geometry_print_type,
    .pack = geometry_pack,
    .unpack = mkb_blob_layout_unpack,
    .print = geometry_print,
    .sort_key = mkb_blob_layout_sort_key,
};
