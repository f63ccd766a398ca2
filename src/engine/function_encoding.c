/* Functions that spell bytes or numbers another way: hex, base64, digests, UUIDs, addresses. */
#include <errno.h>
#include <libdeflate.h>
#include <openssl/evp.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "base/uuid.h"
#include "engine/function_text.h"

/* An argument's bytes, in its own character set. */
static bool bytes_of(const struct mkb_call *call, struct mkb_slice *bytes)
{
    struct mkb_value string = {0};
    bool ok = mkb_value_to_string(call->values, &call->args[0], NULL, &string);

    *bytes = string.bytes;
    return ok;
}

static bool hex(const struct mkb_call *call)
{
    const struct mkb_value *given = &call->args[0];
    struct mkb_buf digits = {0};
    struct mkb_value whole;
    struct mkb_slice bytes;

    if (given->kind <= MKB_VALUE_DECIMAL || mkb_is_bits(given)) {
        if (given->kind == MKB_VALUE_DOUBLE || given->kind == MKB_VALUE_DECIMAL)
            return mkb_refuse(call->values->err,
                              "HEX takes a string or an integer; CAST this to one");
        if (!mkb_value_to_integer(call->values, given, &whole))
            return false;
        mkb_put_format(&digits, "%" PRIX64, whole.natural);
        return give_buffer(call, &digits, true);
    }
    if (!bytes_of(call, &bytes))
        return false;
    mkb_put_hex(&digits, bytes);
    for (size_t i = 0; i < digits.size; i++)
        digits.data[i] = mkb_upper(digits.data[i]);
    return give_buffer(call, &digits, true);
}

static bool unhex(const struct mkb_call *call)
{
    struct mkb_buf bytes = {0};
    struct mkb_slice digits;

    if (!bytes_of(call, &digits))
        return false;

    size_t odd = digits.size % 2;
    int first = odd ? mkb_hex_digit(digits.data[0]) : 0;

    if (odd)
        mkb_put_byte(&bytes, (uint8_t)first);
    if (first >= 0 && mkb_parse_hex(mkb_slice_after(digits, odd), &bytes))
        return give_buffer(call, &bytes, true);
    mkb_buf_free(&bytes);
    return !call->values->dialect->has[MKB_UNHEX_WARNS] ||
           mkb_adjust(call->values, ER_WRONG_VALUE_FOR_TYPE, "UNHEX takes hexadecimal digits");
}

static bool to_base64(const struct mkb_call *call)
{
    enum {
        LINE_BYTES = 57,
        LINE_SIZE = 76
    };
    struct mkb_buf text = {0};
    struct mkb_slice bytes;

    if (!bytes_of(call, &bytes))
        return false;
    for (struct mkb_cursor in = mkb_cursor_of(bytes); in.left;) {
        struct mkb_slice part = mkb_take(&in, MKB_MIN(in.left, LINE_BYTES));
        uint8_t line[LINE_SIZE + 1];

        mkb_put_bytes(&text, line, (size_t)EVP_EncodeBlock(line, part.data, (int)part.size));
        if (in.left)
            mkb_put_byte(&text, '\n');
    }
    return give_buffer(call, &text, true);
}

static bool from_base64(const struct mkb_call *call)
{
    struct mkb_buf bytes = {0};
    struct mkb_slice text;
    uint8_t group[4], decoded[3];
    size_t count = 0, padding = 0;
    bool sound = true;

    if (!bytes_of(call, &text))
        return false;
    for (size_t i = 0; sound && i < text.size; i++) {
        if (mkb_is_space(text.data[i]))
            continue;
        sound = text.data[i] == '=' ? count >= 2 && ++padding : !padding;
        group[count++] = text.data[i];
        if (sound && count == sizeof group) {
            sound = EVP_DecodeBlock(decoded, group, sizeof group) == sizeof decoded;
            mkb_put_bytes(&bytes, decoded, sizeof decoded - padding);
            count = 0;
        }
    }
    return give_buffer(call, &bytes,
                       (sound && !count) ||
                           mkb_refuse(call->values->err, "FROM_BASE64 takes base64 text"));
}

static bool digest(const struct mkb_call *call, const EVP_MD *kind)
{
    uint8_t sum[EVP_MAX_MD_SIZE];
    struct mkb_buf digits = {0};
    struct mkb_slice bytes;
    unsigned size;

    if (!bytes_of(call, &bytes))
        return false;
    errno = 0;
    if (!EVP_Digest(bytes.data, bytes.size, sum, &size, kind, NULL))
        return errno == ENOMEM
                   ? mkb_fail_memory(call->values->err)
                   : mkb_refuse(call->values->err, "this system's OpenSSL cannot work out %s",
                                call->bound->function->name);
    mkb_put_hex(&digits, mkb_slice_of(sum, size));
    return give_buffer(call, &digits, true);
}

static bool md5(const struct mkb_call *call)
{
    return digest(call, EVP_md5());
}

static bool sha1(const struct mkb_call *call)
{
    return digest(call, EVP_sha1());
}

static bool sha2(const struct mkb_call *call)
{
    int64_t bits;

    if (!mkb_operand_count(call->values, &call->args[1], &bits))
        return false;

    const EVP_MD *kind = bits == 0 || bits == 256 ? EVP_sha256()
                         : bits == 224            ? EVP_sha224()
                         : bits == 384            ? EVP_sha384()
                         : bits == 512            ? EVP_sha512()
                                                  : NULL;

    return kind ? digest(call, kind)
                : mkb_refuse(call->values->err, "SHA2 gives 224, 256, 384 or 512 bits");
}

static bool checksum(const struct mkb_call *call)
{
    struct mkb_slice bytes;

    if (!bytes_of(call, &bytes))
        return false;
    *call->result = mkb_uint_value(libdeflate_crc32(0, bytes.data, bytes.size));
    return true;
}

/* With a true second argument, the time's high and low parts change places in the binary form. */
static bool order_uuid(const struct mkb_call *call, uint8_t *to, const uint8_t *from, bool to_text)
{
    static const uint8_t swapped[] = {6, 7, 4, 5, 0, 1, 2, 3};
    bool swaps = false;

    if (call->arg_count > 1 && !mkb_operand_truth(call->values, &call->args[1], &swaps))
        return false;
    memcpy(to, from, MKB_UUID_SIZE);
    for (size_t i = 0; swaps && i < sizeof swapped; i++)
        to[to_text ? swapped[i] : i] = from[to_text ? i : swapped[i]];
    return true;
}

static bool uuid_to_bin(const struct mkb_call *call)
{
    uint8_t uuid[MKB_UUID_SIZE], ordered[MKB_UUID_SIZE];
    struct mkb_buf bytes = {0};
    struct mkb_slice text;

    if (!bytes_of(call, &text))
        return false;
    if (text.size == sizeof "{12345678-1234-1234-1234-123456789012}" - 1 && text.data[0] == '{' &&
        text.data[text.size - 1] == '}')
        text = mkb_slice_of(text.data + 1, text.size - 2);
    if (!mkb_parse_uuid(text, uuid))
        return mkb_fail_sql(call->values->err, ER_WRONG_VALUE_FOR_TYPE, "'%.*s' is not a UUID",
                            MKB_SHOW(text));
    if (!order_uuid(call, ordered, uuid, false))
        return false;
    mkb_put_bytes(&bytes, ordered, sizeof ordered);
    return give_buffer(call, &bytes, true);
}

static bool bin_to_uuid(const struct mkb_call *call)
{
    uint8_t uuid[MKB_UUID_SIZE];
    struct mkb_buf text = {0};
    struct mkb_slice bytes;

    if (!bytes_of(call, &bytes))
        return false;
    if (bytes.size != MKB_UUID_SIZE)
        return mkb_fail_sql(call->values->err, ER_WRONG_VALUE_FOR_TYPE, "a UUID has 16 bytes");
    if (!order_uuid(call, uuid, bytes.data, true))
        return false;
    mkb_put_uuid(&text, uuid);
    return give_buffer(call, &text, true);
}

static bool inet_aton(const struct mkb_call *call)
{
    struct mkb_slice text;
    uint64_t address = 0, part;

    if (!bytes_of(call, &text))
        return false;

    struct mkb_cursor in = mkb_cursor_of(text);

    for (int i = 0; i < 4; i++) {
        const uint8_t *dot = i < 3 && in.left ? memchr(in.at, '.', in.left) : NULL;

        if (!mkb_parse_uint(mkb_take(&in, dot ? (size_t)(dot - in.at) : in.left), &part) ||
            part > UINT8_MAX)
            return mkb_refuse(call->values->err, "INET_ATON takes an address such as '10.0.0.1'");
        address = address << 8 | part;
        mkb_take_byte(&in);
    }
    *call->result = mkb_uint_value(address);
    return true;
}

static bool inet_ntoa(const struct mkb_call *call)
{
    struct mkb_buf text = {0};
    int64_t address;

    if (!mkb_operand_count(call->values, &call->args[0], &address))
        return false;
    if (address < 0 || address > UINT32_MAX)
        return mkb_refuse(call->values->err, "INET_NTOA takes an unsigned number of 32 bits");
    for (int shift = 24; shift >= 0; shift -= 8)
        mkb_put_format(&text, shift ? "%u." : "%u", (unsigned)(address >> shift & UINT8_MAX));
    return give_buffer(call, &text, true);
}

static bool require(const struct mkb_scope *scope, const struct mkb_bound *bound,
                    enum mkb_trait trait)
{
    return scope->values->dialect->has[trait] ||
           mkb_fail_sql(scope->values->err, ER_SP_DOES_NOT_EXIST, "%s has no function %s",
                        scope->values->dialect->name, bound->function->name);
}

/* These write their ASCII results byte by byte. */
static bool resolve_ascii(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return bound->collation->charset->min_bytes == 1 ||
           mkb_refuse(scope->values->err, "%s is not supported with character_set_connection %s",
                      bound->function->name, bound->collation->charset->name);
}

static bool resolve_old_digest(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return require(scope, bound, MKB_HAS_MD5_AND_SHA1) && resolve_ascii(scope, bound);
}

static bool resolve_uuid_to_bin(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return require(scope, bound, MKB_HAS_UUID_TO_BIN) && resolve_binary(scope, bound);
}

static bool resolve_bin_to_uuid(const struct mkb_scope *scope, struct mkb_bound *bound)
{
    return require(scope, bound, MKB_HAS_UUID_TO_BIN) && resolve_ascii(scope, bound);
}

const struct mkb_function mkb_encoding_functions[] = {
    {"HEX", 1, 1, MKB_VALUE_STRING, 0, hex, resolve_ascii},
    {"UNHEX", 1, 1, MKB_VALUE_STRING, 0, unhex, resolve_binary},
    {"TO_BASE64", 1, 1, MKB_VALUE_STRING, 0, to_base64, resolve_ascii},
    {"FROM_BASE64", 1, 1, MKB_VALUE_STRING, 0, from_base64, resolve_binary},
    {"MD5", 1, 1, MKB_VALUE_STRING, 0, md5, resolve_old_digest},
    {"SHA", 1, 1, MKB_VALUE_STRING, 0, sha1, resolve_old_digest},
    {"SHA1", 1, 1, MKB_VALUE_STRING, 0, sha1, resolve_old_digest},
    {"SHA2", 2, 2, MKB_VALUE_STRING, 0, sha2, resolve_ascii},
    {"CRC32", 1, 1, MKB_VALUE_UINT, 0, checksum},
    {"UUID_TO_BIN", 1, 2, MKB_VALUE_STRING, 0, uuid_to_bin, resolve_uuid_to_bin},
    {"BIN_TO_UUID", 1, 2, MKB_VALUE_STRING, 0, bin_to_uuid, resolve_bin_to_uuid},
    {"INET_ATON", 1, 1, MKB_VALUE_UINT, 0, inet_aton},
    {"INET_NTOA", 1, 1, MKB_VALUE_STRING, 0, inet_ntoa, resolve_ascii},
    {0},
};
