/* What the families of numbers and strings share. */
#ifndef MKB_TYPES_SCALAR_H
#define MKB_TYPES_SCALAR_H

#include "dialect/charset.h"
#include "types/family.h"

/* The `to_number` of BIT, ENUM and SET. */
bool mkb_ordinal_to_number(struct mkb_value_context *context, const struct mkb_value *value,
                           struct mkb_value *number);

/* Whether more than spaces follow the `used` bytes that a number took. */
static inline bool mkb_has_more_than_number(struct mkb_slice text, size_t used)
{
    return used < text.size && mkb_slice_trim(mkb_slice_after(text, used)).size;
}

/* mkb_adjust for a value that is beyond the column's range, or that is no `what` at all. */
bool mkb_adjust_range(struct mkb_value_context *context, const struct mkb_type *type);
bool mkb_adjust_text(struct mkb_value_context *context, int code, const char *what,
                     struct mkb_slice text);

/* An integer of either sign. `overflow` if the magnitude is really more than UINT64_MAX. */
struct mkb_whole {
    uint64_t magnitude;
    bool negative, overflow;
    size_t used; /* from a string: the bytes that the number took */
};

/* Rounds what mkb_value_to_number gave: a double to even, anything else away from zero. */
struct mkb_whole mkb_number_round(const struct mkb_value *number);

/* Cuts a `number` that came from a time to whole seconds, where the server does so for integers. */
void mkb_drop_time_fraction(const struct mkb_value_context *context, const struct mkb_value *value,
                            struct mkb_value *number);

/* Whether UPDATE or INSERT ... SELECT is copying `value` from a column of `kind` by a short cut. */
static inline bool mkb_is_short_cut(const struct mkb_value_context *context,
                                    const struct mkb_value *value, enum mkb_type_kind kind)
{
    return value->origin && value->origin->kind == kind && value->origin->code &&
           !context->alters && context->dialect->has[MKB_COLUMN_COPIES_TAKE_SHORT_CUTS];
}

/* The same as a decimal, if it is no STRING. False if it is too large, which gives 65 nines. */
bool mkb_number_to_decimal(const struct mkb_value *number, struct mkb_decimal *decimal);

/* mkb_value_to_number for a column, where a hex literal of over 8 bytes is out of range. */
bool mkb_number_to_store(struct mkb_value_context *context, const struct mkb_type *type,
                         const struct mkb_value *value, struct mkb_value *number);

/* mkb_adjust for a string that held no integer or more than one, given what was read from it. */
bool mkb_adjust_integer_text(struct mkb_value_context *context, const struct mkb_value *number,
                             const struct mkb_whole *whole);

/* Checks the M and D of DECIMAL(M,D) or FLOAT(M,D), but for the most that M can be. */
bool mkb_check_scale(const struct mkb_type *type, unsigned most_scale, struct mkb_error *err);

/* "(M)" or "(M,D)", and " unsigned" and " zerofill" if the type has them. */
void mkb_put_length(struct mkb_buf *out, const struct mkb_type *type, bool with_scale);
void mkb_put_sign_attributes(struct mkb_buf *out, const struct mkb_type *type);

/* Text of a column as mkb_field_print gives it. `collation` may be NULL, for UTF-8 or else hex. */
bool mkb_print_text(struct mkb_buf *out, const struct mkb_collation *collation,
                    struct mkb_slice text, enum mkb_text_form *form, struct mkb_error *err);

/* Moves what was written to `scratch` into the context's arena, and frees it. */
bool mkb_keep_scratch(struct mkb_value_context *context, struct mkb_buf *scratch,
                      struct mkb_slice *kept);

#endif
