/* What the functions that give strings share. */
#ifndef MKB_ENGINE_FUNCTION_TEXT_H
#define MKB_ENGINE_FUNCTION_TEXT_H

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "engine/expr_operand.h"
#include "types/family.h"

/* An argument in the character set of the result. */
static inline bool text_of(const struct mkb_call *call, size_t index, struct mkb_slice *text)
{
    return mkb_operand_string(call->values, &call->args[index], call->bound->collation, text);
}

static inline const struct mkb_charset *charset_of(const struct mkb_call *call)
{
    return call->bound->collation->charset;
}

static inline bool give_slice(const struct mkb_call *call, struct mkb_slice text)
{
    *call->result = mkb_string_value(text, call->bound->collation);
    return true;
}

static inline bool give_too_large(const struct mkb_call *call)
{
    return mkb_adjust(call->values, ER_WARN_ALLOWED_PACKET_OVERFLOWED,
                      "the result of %s is larger than max_allowed_packet",
                      call->bound->function->name);
}

/* Frees `text`. */
static inline bool give_buffer(const struct mkb_call *call, struct mkb_buf *text, bool ok)
{
    if (ok && text->size <= call->eval->max_allowed_packet)
        return mkb_string_result(call->values, text, call->bound->collation, call->result);
    mkb_buf_free(text);
    return ok && give_too_large(call);
}

static inline bool resolve_binary(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    (void)scope;
    bound->collation = mkb_collation_by_id(MKB_BINARY);
    return true;
}

static inline bool has_at(struct mkb_slice text, size_t at, struct mkb_slice part)
{
    return part.size && part.size <= text.size - at &&
           memcmp(text.data + at, part.data, part.size) == 0;
}

#endif
