/* Well-known text, such as POLYGON((0 0, 1 0, 1 1, 0 0)), to well-known binary. */
#include <math.h>

#include "types/geometry.h"
#include "types/real.h"

struct parser {
    struct mkb_cursor in;
    struct mkb_buf *out;
    const struct mkb_dialect *dialect;
};

static bool accept(struct parser *p, const char *word)
{
    size_t size = strlen(word);

    mkb_skip_spaces(&p->in);
    if (p->in.left < size || !mkb_slice_is(mkb_slice_of(p->in.at, size), word))
        return false;
    mkb_take(&p->in, size);
    return true;
}

static bool take_point(struct parser *p)
{
    for (int axis = 0; axis < 2; axis++) {
        double coordinate;
        size_t size;

        mkb_skip_spaces(&p->in);
        if (p->in.left && *p->in.at == '.' &&
            !p->dialect->has[MKB_WKT_NUMBERS_CAN_START_WITH_POINT])
            return false;
        size = mkb_parse_double(mkb_slice_of(p->in.at, p->in.left), &coordinate);
        if (!size || !isfinite(coordinate))
            return false;
        mkb_take(&p->in, size);
        mkb_put_coordinate(p->out, coordinate);
    }
    return true;
}

static void put_header(struct parser *p, enum mkb_shape shape)
{
    mkb_put_byte(p->out, MKB_WKB_LITTLE_ENDIAN);
    mkb_put_le(p->out, shape, 4);
}

static bool take_geometry(struct parser *p, unsigned depth);
static bool take_body(struct parser *p, enum mkb_shape shape, unsigned depth);

/* One element of the list that makes up a `shape`. */
static bool take_part(struct parser *p, enum mkb_shape shape, bool bare_points, unsigned depth)
{
    if (shape == MKB_SHAPE_LINESTRING)
        return take_point(p);
    if (shape == MKB_SHAPE_POLYGON)
        return take_body(p, MKB_SHAPE_LINESTRING, depth);
    if (shape == MKB_SHAPE_COLLECTION)
        return take_geometry(p, depth + 1);
    put_header(p, mkb_shape_of_parts(shape));
    return bare_points ? take_point(p) : take_body(p, mkb_shape_of_parts(shape), depth);
}

static bool take_body(struct parser *p, enum mkb_shape shape, unsigned depth)
{
    size_t count_at = p->out->size;
    uint32_t count = 0;
    bool bare_points;

    if (shape == MKB_SHAPE_POINT)
        return accept(p, "(") && take_point(p) && accept(p, ")");
    mkb_put_le(p->out, 0, 4);
    if (shape == MKB_SHAPE_COLLECTION && p->dialect->has[MKB_WKT_HAS_EMPTY] && accept(p, "EMPTY"))
        return true;
    if (!accept(p, "("))
        return false;
    if (accept(p, ")"))
        return shape == MKB_SHAPE_COLLECTION;
    bare_points = shape == MKB_SHAPE_MULTIPOINT &&
                  (!p->dialect->has[MKB_WKT_NESTS] || (p->in.left && *p->in.at != '('));
    do {
        if (!take_part(p, shape, bare_points, depth))
            return false;
        count++;
    } while (accept(p, ","));
    if (!p->out->failed)
        mkb_store_le(p->out->data + count_at, count, 4);
    return accept(p, ")");
}

static bool take_geometry(struct parser *p, unsigned depth)
{
    enum mkb_shape shape = MKB_SHAPE_COLLECTION;

    while (shape != MKB_SHAPE_ANY && !accept(p, mkb_shape_name(shape)))
        shape--;
    if (depth && shape == MKB_SHAPE_COLLECTION && !p->dialect->has[MKB_WKT_NESTS])
        return false;
    put_header(p, shape);
    return shape != MKB_SHAPE_ANY && depth <= MKB_GEOMETRY_MAX_DEPTH && take_body(p, shape, depth);
}

bool mkb_wkt_parse(struct mkb_buf *out, struct mkb_slice text, const struct mkb_dialect *dialect)
{
    struct parser p = {mkb_cursor_of(mkb_slice_trim(text)), out, dialect};

    /* MariaDB pays no heed to what follows. */
    return take_geometry(&p, 0) && (!p.in.left || !dialect->has[MKB_GEOMETRY_IS_VALIDATED]);
}
