#include "binlog/packer.h"

#include <zstd.h>

static bool check_zstd(size_t result, struct mkb_error *err)
{
    return !ZSTD_isError(result) ||
           mkb_fail(err, MKB_NO_MEMORY, "cannot compress: %s", ZSTD_getErrorName(result));
}

bool mkb_packer_start(struct mkb_packer *packer, int level, uint64_t plain_size, bool states_size,
                      struct mkb_error *err)
{
    if (!packer->context)
        packer->context = ZSTD_createCCtx();
    if (!packer->context)
        return mkb_fail_memory(err);
    packer->left = plain_size;
    packer->states_size = states_size;
    return check_zstd(ZSTD_CCtx_setParameter(packer->context, ZSTD_c_compressionLevel, level),
                      err) &&
           (!states_size ||
            check_zstd(ZSTD_CCtx_setPledgedSrcSize(packer->context, plain_size), err));
}

static bool feed(const struct mkb_packer *packer, struct mkb_slice plain,
                 ZSTD_EndDirective directive, struct mkb_buf *packed, struct mkb_error *err)
{
    ZSTD_inBuffer in = {plain.data, plain.size, 0};
    size_t unwritten;

    do {
        size_t room = ZSTD_compressBound(plain.size) + ZSTD_CStreamOutSize();
        ZSTD_outBuffer out = {mkb_buf_reserve(packed, room), room, 0};

        if (!out.dst)
            return mkb_fail_memory(err);
        unwritten = ZSTD_compressStream2(packer->context, &out, &in, directive);
        if (!check_zstd(unwritten, err))
            return false;
        packed->size += out.pos;
    } while (in.pos < in.size || (directive != ZSTD_e_continue && unwritten));
    return true;
}

bool mkb_packer_add(struct mkb_packer *packer, struct mkb_slice plain, struct mkb_buf *out,
                    struct mkb_error *err)
{
    packer->left -= plain.size;
    if (packer->left)
        return feed(packer, plain, ZSTD_e_continue, out, err);
    if (packer->states_size)
        return feed(packer, plain, ZSTD_e_end, out, err);
    /* Older servers flush first, so their frames end in an empty block. */
    return feed(packer, plain, ZSTD_e_flush, out, err) &&
           feed(packer, MKB_LITERAL(""), ZSTD_e_end, out, err);
}

void mkb_packer_free(struct mkb_packer *packer)
{
    ZSTD_freeCCtx(packer->context);
}
