/* A geometry is 4 bytes of SRID and little-endian WKB. As a value, it is a binary string. */
#ifndef MKB_TYPES_GEOMETRY_H
#define MKB_TYPES_GEOMETRY_H

#include "types/value.h"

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

/* "geometry", "point" ... "geometrycollection" */
const char *mkb_shape_name(enum mkb_shape shape);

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
