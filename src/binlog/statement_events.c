#include "binlog/statement_events.h"

#include "base/text.h"

/* Xid: the transaction's number, in 8 bytes. */
void mkb_xid_encode(struct mkb_buf *out, const struct mkb_xid *xid)
{
    mkb_put_le(out, xid->xid, MKB_XID_SIZE);
}

bool mkb_xid_decode(struct mkb_decoder *decoder, struct mkb_xid *xid)
{
    xid->xid = mkb_decode_number(decoder, "xid", MKB_XID_SIZE);
    return true;
}

void mkb_xa_id_print(struct mkb_buf *out, const struct mkb_xa_id *id)
{
    mkb_put_text(out, "X'");
    mkb_put_hex(out, id->global);
    mkb_put_text(out, "',X'");
    mkb_put_hex(out, id->branch);
    mkb_put_text(out, "',");
    mkb_put_uint(out, id->format);
}

/* An XA id: its format in 4 bytes, the lengths of its two parts, then those parts. */
void mkb_xa_id_encode(struct mkb_buf *out, const struct mkb_xa_id *id, size_t width)
{
    mkb_put_le(out, id->format, 4);
    mkb_put_le(out, id->global.size, width);
    mkb_put_le(out, id->branch.size, width);
    mkb_put_slice(out, id->global);
    mkb_put_slice(out, id->branch);
}

void mkb_xa_id_decode(struct mkb_decoder *decoder, struct mkb_xa_id *id, size_t width)
{
    uint64_t global_size, branch_size;

    id->format = mkb_decode_number(decoder, "xa_format", 4);
    global_size = mkb_decode_length(decoder, "xa_gtrid_size", width);
    branch_size = mkb_decode_length(decoder, "xa_bqual_size", width);
    id->global = mkb_decode_bytes(decoder, "xa_gtrid", MKB_AS_BYTES, global_size);
    id->branch = mkb_decode_bytes(decoder, "xa_bqual", MKB_AS_BYTES, branch_size);
}

/* XA_prepare: 1 for ONE PHASE or else 0, then the XA id. */
void mkb_xa_prepare_encode(struct mkb_buf *out, const struct mkb_xa_prepare *prepare)
{
    mkb_put_byte(out, prepare->one_phase);
    mkb_xa_id_encode(out, &prepare->id, 4);
}

bool mkb_xa_prepare_decode(struct mkb_decoder *decoder, struct mkb_xa_prepare *prepare)
{
    prepare->one_phase = mkb_decode_number(decoder, "one_phase", 1);
    mkb_xa_id_decode(decoder, &prepare->id, 4);
    return true;
}

/* Rows_query: a byte of length that is too small for it, then the text. Annotate_rows: the text. */
void mkb_rows_query_encode(struct mkb_buf *out, const struct mkb_rows_query *query)
{
    if (query->has_length)
        mkb_put_byte(out, query->length);
    mkb_put_slice(out, query->text);
}

bool mkb_rows_query_decode(struct mkb_decoder *decoder, struct mkb_rows_query *query)
{
    query->has_length = decoder->type == MKB_EVENT_ROWS_QUERY;
    query->length = query->has_length ? mkb_decode_length(decoder, "query_size", 1) : 0;
    query->text = mkb_decode_rest(decoder, "query", MKB_AS_TEXT);
    return true;
}

/* Intvar: a byte that names the variable, then 8 of value. */
void mkb_intvar_encode(struct mkb_buf *out, const struct mkb_intvar *intvar)
{
    mkb_put_byte(out, intvar->variable);
    mkb_put_le(out, intvar->value, 8);
}

bool mkb_intvar_decode(struct mkb_decoder *decoder, struct mkb_intvar *intvar)
{
    intvar->variable = mkb_decode_number(decoder, "variable", 1);
    intvar->value = mkb_decode_number(decoder, "value", 8);
    return true;
}

/* Rand: two seeds of 8 bytes. */
void mkb_rand_encode(struct mkb_buf *out, const struct mkb_rand *rand)
{
    mkb_put_le(out, rand->seed1, 8);
    mkb_put_le(out, rand->seed2, 8);
}

bool mkb_rand_decode(struct mkb_decoder *decoder, struct mkb_rand *rand)
{
    rand->seed1 = mkb_decode_number(decoder, "seed1", 8);
    rand->seed2 = mkb_decode_number(decoder, "seed2", 8);
    return true;
}

/*
 * User_var
 *   4  length, then the name
 *   1  1 for NULL, which ends the body
 *   1  type
 *   4  collation
 *   4  length, then the value
 *   *  flags, if any
 */
void mkb_user_var_encode(struct mkb_buf *out, const struct mkb_user_var *variable)
{
    mkb_put_counted(out, variable->name, 4);
    mkb_put_byte(out, variable->is_null);
    if (variable->is_null)
        return;
    mkb_put_byte(out, variable->type);
    mkb_put_le(out, variable->collation, 4);
    mkb_put_counted(out, variable->value, 4);
    mkb_put_slice(out, variable->flags);
}

bool mkb_user_var_decode(struct mkb_decoder *decoder, struct mkb_user_var *variable)
{
    uint64_t size;

    *variable = (struct mkb_user_var){.name = mkb_decode_counted(decoder, "name", 4)};
    variable->is_null = mkb_decode_number(decoder, "is_null", 1);
    if (variable->is_null)
        return true;
    variable->type = mkb_decode_number(decoder, "value_type", 1);
    variable->collation = mkb_decode_number(decoder, "collation", 4);
    size = mkb_decode_length(decoder, "value_size", 4);
    variable->value = mkb_decode_bytes(decoder, "value", MKB_AS_BYTES, size);
    variable->flags = mkb_decode_rest(decoder, "value_flags", MKB_AS_BYTES);
    if ((variable->type == MKB_USER_VAR_REAL || variable->type == MKB_USER_VAR_INTEGER) &&
        size != 8)
        return mkb_fail(decoder->err, MKB_CORRUPT, "a number has %" PRIu64 " bytes, not 8", size);
    return true;
}

/* Begin_load_query, Append_block, Delete_file: the file's id in 4 bytes, then any data. */
void mkb_file_block_encode(struct mkb_buf *out, const struct mkb_file_block *block)
{
    mkb_put_le(out, block->file_id, 4);
    mkb_put_slice(out, block->data);
}

bool mkb_file_block_decode(struct mkb_decoder *decoder, struct mkb_file_block *block)
{
    block->file_id = mkb_decode_number(decoder, "file_id", 4);
    block->data = mkb_decode_rest(decoder, "data", MKB_AS_BYTES);
    return true;
}
