/* A geometry is 4 bytes of SRID and little-endian WKB. As a value, it is a binary string. */
#ifndef MKB_TYPES_GEOMETRY_H
#define MKB_TYPES_GEOMETRY_H

#include "types/value.h"

enum {
    MKB_SRID_SIZE = 4,
    MKB_WKB_LITTLE_ENDIAN = 1,
    MKB_GEOMETRY_MAX_DEPTH = 100,
};

enum mkb_shape {
    MKB_SHAPE_ANY,
    MKB_SHAPE_POINT,
    MKB_SHAPE_LINESTRING,
    MKB_SHAPE_POLYGON,
    MKB_SHAPE_MULTIPOINT,
    MKB_SHAPE_MULTILINESTRING,
    MKB_SHAPE_MULTIPOLYGON,
    MKB_SHAPE_COLLECTION,
};

/* What a MULTIPOINT, MULTILINESTRING or MULTIPOLYGON holds; a collection holds any shape. */
static inline enum mkb_shape mkb_shape_of_parts(enum mkb_shape shape)
{
    return shape == MKB_SHAPE_COLLECTION ? MKB_SHAPE_ANY : shape - MKB_SHAPE_POLYGON;
}

static inline void mkb_put_coordinate(struct mkb_buf *out, double coordinate)
{
    mkb_put_le(out, mkb_double_bits(coordinate), sizeof coordinate);
}

/* "geometry", "point" ... "geometrycollection" */
const char *mkb_shape_name(enum mkb_shape shape);

/*
 * Appends the WKB that `text` spells; false if it spells none. The rules of shapes are not checked.
 */
bool mkb_wkt_parse(struct mkb_buf *out, struct mkb_slice text, const struct mkb_dialect *dialect);

/*
 * ST_GeomFromText and ST_GeomFromWKB, or the function that takes only `shape`. Bad input is an
 * error in MySQL and NULL in MariaDB.
 */
bool mkb_geometry_from_text(struct mkb_value_context *context, struct mkb_slice text, uint32_t srid,
                            enum mkb_shape shape, struct mkb_value *geometry);
bool mkb_geometry_from_wkb(struct mkb_value_context *context, struct mkb_slice wkb, uint32_t srid,
                           enum mkb_shape shape, struct mkb_value *geometry);

/* POINT(x, y) */
bool mkb_geometry_point(struct mkb_value_context *context, double x, double y,
                        struct mkb_value *geometry);

#endif
