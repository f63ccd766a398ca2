/* What each family of column types does. type.c and value.c dispatch through these tables. */
#ifndef MKB_TYPES_FAMILY_H
#define MKB_TYPES_FAMILY_H

#include "types/value.h"

/*
 * Each member does the work of the function with its name in type.h or value.h. The dispatcher
 * tests `out` for a failed allocation, so a family only writes.
 */
struct mkb_family {
    /* Sets `code`, `meta`, `meta_size`, `prefix_size`, `fixed_size` and `max_bytes`. */
    bool (*finish)(struct mkb_type *type, const struct mkb_dialect *dialect, struct mkb_error *err);

    /*
     * `kind`, `code`, `meta` and `meta_size` are set from a table map, and the rest is zero. Fills
     * in the rest, or is false if no server writes such metadata. NULL if a log shows the type as
     * another.
     */
    bool (*decode)(struct mkb_type *type);

    void (*print_type)(struct mkb_buf *out, const struct mkb_type *type,
                       const struct mkb_dialect *dialect);
    bool (*pack)(struct mkb_value_context *context, const struct mkb_type *type,
                 const struct mkb_value *value, struct mkb_buf *out);

    /* NULL for zero bytes: `fixed_size` of them, or a length of zero. */
    void (*pack_implicit)(const struct mkb_type *type, struct mkb_buf *out);

    /* `value` comes zeroed but for `origin`. `field` has its length prefix, here and below. */
    bool (*unpack)(struct mkb_value_context *context, const struct mkb_type *type,
                   struct mkb_slice field, struct mkb_value *value);

    /* NULL if any bytes are a value. */
    bool (*check)(const struct mkb_type *type, struct mkb_slice field, struct mkb_error *err);

    bool (*print)(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                  enum mkb_text_form *form, struct mkb_error *err);

    /* NULL if the field has a fixed size and is its own key. */
    bool (*sort_key)(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field,
                     uint32_t prefix, struct mkb_error *err);

    /*
     * How other families read this one's values: a DATE, TIME, DATETIME or JSON value, or a STRING
     * whose `origin` is of this family. `to_text` appends UTF-8. `to_number` gives an INT, UINT,
     * DOUBLE or DECIMAL, or a STRING to be read as a number. NULL: as any string of its bytes.
     */
    bool (*to_text)(struct mkb_value_context *context, const struct mkb_value *value,
                    struct mkb_buf *out);
    bool (*to_number)(struct mkb_value_context *context, const struct mkb_value *value,
                      struct mkb_value *number);
};

extern const struct mkb_family mkb_integer_family, mkb_decimal_family, mkb_real_family,
    mkb_bit_family, mkb_year_family, mkb_string_family, mkb_enum_family, mkb_set_family;
extern const struct mkb_family mkb_temporal_family; /* DATE, TIME, DATETIME and TIMESTAMP */
extern const struct mkb_family mkb_json_family, mkb_geometry_family, mkb_vector_family;
extern const struct mkb_family mkb_address_family; /* UUID, INET6 and INET4 */

extern const struct mkb_family *const mkb_families[MKB_TYPE_KIND_COUNT];

/* Where the server warns and goes on with an adjusted value: false, with the error, if strict. */
#define mkb_adjust(context, code, ...)                                                             \
    (!(context)->strict || mkb_fail_sql((context)->err, code, __VA_ARGS__))

/* What follows a field's length prefix. */
static inline struct mkb_slice mkb_field_body(const struct mkb_type *type, struct mkb_slice field)
{
    return mkb_slice_after(field, type->prefix_size);
}

/* Appends `body` after its length prefix. */
static inline void mkb_put_field(struct mkb_buf *out, const struct mkb_type *type,
                                 struct mkb_slice body)
{
    mkb_put_le(out, body.size, type->prefix_size);
    mkb_put_slice(out, body);
}

#endif
