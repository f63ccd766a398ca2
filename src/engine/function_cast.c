/* CAST, CONVERT and COLLATE. */
#include <float.h>
#include <math.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/json.h"
#include "types/scalar.h"
#include "types/temporal.h"

/* Of a DECIMAL or a DOUBLE. Where it wraps around, it is first made a signed integer. */
static bool round_to_integer(const struct mkb_call *call, const struct mkb_value *number,
                             bool is_unsigned, uint64_t *bits)
{
    const bool *has = call->values->dialect->has;
    bool is_double = number->kind == MKB_VALUE_DOUBLE;
    struct mkb_whole rounded = mkb_number_round(number);
    __int128_t whole = (__int128_t)rounded.magnitude + rounded.overflow;
    bool via_signed = is_double ? has[MKB_NEGATIVE_DOUBLES_WRAP]
                                : rounded.negative && has[MKB_NEGATIVE_DECIMALS_WRAP];

    if (rounded.negative)
        whole = -whole;

    __int128_t kept = mkb_clamp_to_bigint(whole, is_unsigned && !via_signed);

    if (kept != whole && number->origin && number->origin->kind == MKB_TYPE_FLOAT && via_signed)
        return mkb_refuse(call->values->err, "what a server makes of so large a FLOAT as an "
                                             "integer depends on its processor; write column + 0");
    *bits = (uint64_t)kept;
    return kept == whole || (is_double && !via_signed) || mkb_warn_of_overflow(call->values);
}

static bool to_integer(const struct mkb_call *call, const struct mkb_type *type)
{
    const struct mkb_value *value = &call->args[0];
    struct mkb_value whole;

    if (!(value->kind == MKB_VALUE_DECIMAL || value->kind == MKB_VALUE_DOUBLE
              ? round_to_integer(call, value, type->is_unsigned, &whole.natural)
              : mkb_value_to_integer(call->values, value, &whole)))
        return false;
    *call->result =
        type->is_unsigned ? mkb_uint_value(whole.natural) : mkb_int_value(whole.integer);
    return true;
}

static bool to_decimal(const struct mkb_call *call, const struct mkb_type *type)
{
    const struct mkb_decimal *exact;

    if (!mkb_value_to_decimal(call->values, &call->args[0], &exact))
        return false;

    struct mkb_decimal fitted = *exact;

    if (!mkb_decimal_fit(&fitted, type->length, type->scale) &&
        !mkb_adjust(call->values, ER_WARN_DATA_OUT_OF_RANGE,
                    "the value is out of the range of DECIMAL(%u,%u)", type->length, type->scale))
        return false;
    return mkb_decimal_result(call->values, &fitted, call->result);
}

static bool to_real(const struct mkb_call *call, const struct mkb_type *type)
{
    double real;

    if (!mkb_value_to_double(call->values, &call->args[0], &real))
        return false;
    if (type->kind == MKB_TYPE_FLOAT && fabs(real) > FLT_MAX)
        return mkb_fail_sql(call->values->err, ER_DATA_OUT_OF_RANGE,
                            "the value is out of the range of FLOAT");
    *call->result = mkb_double_value(type->kind == MKB_TYPE_FLOAT ? (float)real : real);
    call->result->origin = type;
    return true;
}

static bool convert(const struct mkb_call *call, const struct mkb_collation *collation,
                    struct mkb_value *text)
{
    struct mkb_value_context *values = call->values;
    struct mkb_buf converted = {0};
    bool lossy = false;

    if (!mkb_value_to_string(values, &call->args[0], NULL, text))
        return false;

    bool ok = mkb_charset_convert(&converted, collation->charset, text->collation->charset,
                                  text->bytes, &lossy, values->err);

    return mkb_string_result(values, &converted, collation, text) && ok &&
           (!lossy || !values->dialect->has[MKB_LOSSY_CAST_WARNS] ||
            mkb_adjust(values, ER_MARIA_CANNOT_CONVERT_CHARACTER, "%s cannot hold all of this text",
                       collation->charset->name));
}

static bool to_string(const struct mkb_call *call, const struct mkb_type *type)
{
    struct mkb_value text;
    struct mkb_buf padded = {0};

    const bool *has = call->values->dialect->has;
    bool is_silent = has[MKB_CAST_CUTS_STRINGS_SILENTLY] && call->args[0].kind == MKB_VALUE_STRING;

    if (!convert(call, type->collation, &text))
        return false;

    struct mkb_slice kept =
        type->has_length ? mkb_charset_left(type->collation->charset, text.bytes, type->length)
                         : text.bytes;

    if (kept.size < text.bytes.size && is_silent && mkb_collation_is_binary(type->collation) &&
        call->args[0].collation->charset->max_bytes > 1 && !mkb_is_ascii(kept))
        return mkb_refuse(call->values->err, "CAST AS BINARY(n) cannot cut this text; use LEFT");
    if (kept.size < text.bytes.size && !is_silent &&
        !mkb_adjust(call->values, ER_TRUNCATED_WRONG_VALUE, "CAST cuts the value to %u characters",
                    type->length))
        return false;
    if (!mkb_charset_valid(type->collation->charset, kept))
        return mkb_refuse(call->values->err, "these bytes are not valid %s",
                          type->collation->charset->name);
    *call->result = mkb_string_value(kept, type->collation);
    if (mkb_collation_is_binary(type->collation) && kept.size < type->length) {
        if (type->length > call->eval->max_allowed_packet)
            return mkb_refuse(call->values->err, "the result is larger than max_allowed_packet");
        mkb_put_slice(&padded, kept);
        mkb_put_repeat(&padded, 0, type->length - kept.size);
        if (!mkb_string_result(call->values, &padded, type->collation, call->result))
            return false;
    }
    call->result->origin = type;
    return true;
}

static bool cast(const struct mkb_call *call)
{
    const struct mkb_type *type = call->bound->type;

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        return to_integer(call, type);
    case MKB_TYPE_DECIMAL:
        return to_decimal(call, type);
    case MKB_TYPE_FLOAT:
    case MKB_TYPE_DOUBLE:
        return to_real(call, type);
    case MKB_TYPE_VARCHAR:
        return to_string(call, type);
    case MKB_TYPE_JSON:
        return mkb_json_cast(call->values, &call->args[0], call->result);
    default:
        return mkb_temporal_cast(call->values, &call->args[0], call->bound->result, type->scale,
                                 call->result);
    }
}

static const struct mkb_collation *target_collation(struct mkb_value_context *values,
                                                    const struct mkb_type_def *def)
{
    const struct mkb_charset *charset = values->connection->charset;

    if (def->charset.text.data)
        charset = mkb_charset_find(values->dialect, def->charset.text, values->err);
    if (!charset)
        return NULL;
    if (def->collation.text.data)
        return mkb_collation_find_in(values->dialect, charset, def->collation.text, values->err);
    if (def->binary_collation)
        return mkb_charset_bin(charset);
    return def->charset.text.data ? mkb_charset_default(values->dialect, charset)
                                  : values->connection;
}

static bool resolve_cast(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    struct mkb_value_context *values = scope->values;
    struct mkb_type *type = mkb_arena_new(values->arena, struct mkb_type, 1, values->err);

    if (!type)
        return false;
    *type = bound->expr->cast->type;
    bound->type = type;
    bound->result = mkb_type_value_kind(type);
    bound->scale = type->scale;
    if (type->kind != MKB_TYPE_VARCHAR)
        return mkb_type_finish(type, values->dialect, values->err);
    bound->collation = type->collation = target_collation(values, bound->expr->cast);
    bound->coercibility = MKB_COLLATION_OF_COLUMN;
    return type->collation != NULL;
}

static bool collate(const struct mkb_call *call)
{
    return mkb_value_to_string(call->values, &call->args[0], call->bound->collation, call->result);
}

static bool resolve_collate(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    struct mkb_value_context *values = scope->values;
    const struct mkb_collation *own = bound->args[0]->collation;

    bound->collation = mkb_collation_find_in(
        values->dialect, (own ? own : values->connection)->charset, bound->expr->text, values->err);
    bound->coercibility = MKB_COLLATION_EXPLICIT;
    return bound->collation != NULL;
}

const struct mkb_function mkb_cast_function = {.call = cast, .resolve = resolve_cast};
const struct mkb_function mkb_collate_function = {
    .result = MKB_VALUE_STRING, .call = collate, .resolve = resolve_collate};
