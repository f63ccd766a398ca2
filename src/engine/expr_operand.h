/* What functions and operators share: making results, and reading values as numbers or strings. */
#ifndef MKB_ENGINE_EXPR_OPERAND_H
#define MKB_ENGINE_EXPR_OPERAND_H

#include "engine/function.h"
#include "types/decimal.h"

/* Indexed by enum mkb_operator; each has rows for its own operators only. */
extern const struct mkb_function mkb_arithmetic_operators[MKB_OP_COUNT];
extern const struct mkb_function mkb_logic_operators[MKB_OP_COUNT];
extern const struct mkb_function mkb_case_operator, mkb_in_operator, mkb_cast_function,
    mkb_collate_function, mkb_variable_function, mkb_default_function, mkb_interval_count;

static inline struct mkb_value mkb_int_value(int64_t integer)
{
    return (struct mkb_value){.kind = MKB_VALUE_INT, .integer = integer};
}

static inline struct mkb_value mkb_boolean_value(bool truth)
{
    return (struct mkb_value){.kind = MKB_VALUE_INT, .is_boolean = true, .integer = truth};
}

static inline struct mkb_value mkb_uint_value(uint64_t natural)
{
    return (struct mkb_value){.kind = MKB_VALUE_UINT, .natural = natural};
}

static inline struct mkb_value mkb_double_value(double real)
{
    return (struct mkb_value){.kind = MKB_VALUE_DOUBLE, .real = real};
}

static inline struct mkb_value mkb_string_value(struct mkb_slice bytes,
                                                const struct mkb_collation *collation)
{
    return (struct mkb_value){.kind = MKB_VALUE_STRING, .collation = collation, .bytes = bytes};
}

/* From a BIT column: bytes to a string function, but a number to everything else. */
static inline bool mkb_is_bits(const struct mkb_value *value)
{
    return value->origin && value->origin->kind == MKB_TYPE_BIT;
}

/* Of an INT or a UINT. */
static inline __int128_t mkb_wide_integer(const struct mkb_value *value)
{
    return value->kind == MKB_VALUE_UINT ? (__int128_t)value->natural : value->integer;
}

static inline __int128_t mkb_clamp_to_bigint(__int128_t whole, bool is_unsigned)
{
    __int128_t least = is_unsigned ? 0 : INT64_MIN, most = is_unsigned ? UINT64_MAX : INT64_MAX;

    return whole < least ? least : whole > most ? most : whole;
}

/* A DECIMAL or a DOUBLE is too large for the integer that is wanted: an error if strict. */
bool mkb_warn_of_overflow(struct mkb_value_context *values);

/* These copy into the context's arena. mkb_string_result frees `bytes`, also when it fails. */
bool mkb_decimal_result(struct mkb_value_context *values, const struct mkb_decimal *decimal,
                        struct mkb_value *result);
bool mkb_string_result(struct mkb_value_context *values, struct mkb_buf *bytes,
                       const struct mkb_collation *collation, struct mkb_value *result);

/* An INT, UINT, DECIMAL or DOUBLE: what arithmetic makes of a value that is not NULL. */
bool mkb_operand_number(struct mkb_value_context *values, const struct mkb_value *value,
                        struct mkb_value *number);

/* The digits after the point that a number shows, or -1 for a DOUBLE that shows all it has. */
static inline int mkb_number_scale(const struct mkb_value *number)
{
    if (number->kind == MKB_VALUE_DOUBLE)
        return number->has_scale ? number->scale : -1;
    return number->kind == MKB_VALUE_DECIMAL ? number->decimal->shown_scale : 0;
}

/* The kind of a column's values. */
enum mkb_value_kind mkb_type_value_kind(const struct mkb_type *type);

/* Notes that the results will be like `value`. */
void mkb_bound_describe(struct mkb_bound *bound, const struct mkb_value *value,
                        enum mkb_coercibility of_string);

/* The kind that mkb_operand_number will give. */
enum mkb_value_kind mkb_bound_number_kind(const struct mkb_bound *bound);

/* An INT or a UINT. Refuses a double or a string with a fraction. */
bool mkb_operand_integer(struct mkb_value_context *values, const struct mkb_value *value,
                         struct mkb_value *whole);

/* A count or a position, clamped to what an int64_t holds. */
bool mkb_operand_count(struct mkb_value_context *values, const struct mkb_value *value,
                       int64_t *count);

/* The bytes of a value as a string of `collation`. Refuses a conversion that loses characters. */
bool mkb_operand_string(struct mkb_value_context *values, const struct mkb_value *value,
                        const struct mkb_collation *collation, struct mkb_slice *bytes);

/* Whether a value that is not NULL is true. */
bool mkb_operand_truth(struct mkb_value_context *values, const struct mkb_value *value,
                       bool *truth);

/* Starts `bound`'s collation afresh, and merges into it that of one of so many `operands`. */
void mkb_collation_merge_start(const struct mkb_scope *scope, struct mkb_bound *bound);
bool mkb_collation_merge(const struct mkb_scope *scope, struct mkb_bound *bound,
                         const struct mkb_bound *operand, size_t operands);

/* Both steps, for the arguments from `first` up to `end`. */
bool mkb_merge_collations(const struct mkb_scope *scope, struct mkb_bound *bound, size_t first,
                          size_t end);

/* Sets `compare_collation` from the first `count` arguments. */
bool mkb_resolve_comparison(const struct mkb_scope *scope, struct mkb_bound *bound, size_t count);

/* Where the first `count` arguments are a TIME column and literals, gives those its digits. */
bool mkb_round_times(const struct mkb_scope *scope, struct mkb_bound *bound, size_t count);

/* A function's `resolve` that merges the collations of all its arguments. */
bool mkb_resolve_collation(const struct mkb_scope *scope, struct mkb_bound *bound);

/* Compares values that are not NULL, as `<` and `=` do; two strings under `collation`. */
bool mkb_operand_compare(struct mkb_value_context *values, const struct mkb_collation *collation,
                         const struct mkb_value *a, const struct mkb_value *b, int *order);

/* The value of a literal. False with no error if `expr` is none; `*ok` is false on an error. */
bool mkb_literal_value(const struct mkb_scope *scope, const struct mkb_expr *expr,
                       struct mkb_value *value, bool *ok);

bool mkb_modulo(const struct mkb_call *call);
bool mkb_resolve_arithmetic(const struct mkb_scope *scope, struct mkb_bound *bound);

/* The unary minus of a number. `is_constant` lets it leave BIGINT's range, as a DECIMAL. */
bool mkb_negate(struct mkb_value_context *values, bool is_constant, struct mkb_value *number);

/* Sets `*loses` if the character set lacks some character of a string value. */
bool mkb_text_would_lose(const struct mkb_value *text, const struct mkb_charset *charset,
                         bool *loses, struct mkb_error *err);

#endif
