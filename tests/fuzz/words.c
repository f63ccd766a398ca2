/*
 * A mutator for SQL and YAML that changes whole words, since most changes of a byte do not parse.
 */
#include "base/random.h"
#include "target.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* clang-format off */
static const char *const edges[] = {
    "0", "1", "-1", "7", "64", "65", "255", "256", "65535", "65536", "16777216", "2147483648",
    "4294967295", "4294967296", "9223372036854775807", "-9223372036854775808",
    "18446744073709551615", "1e308", "-1e-320", "0.000000000000000000000000000001",
    "99999999999999999999999999999999999999999999999999999999999999999", "NULL", "DEFAULT", "''",
    "x''", "0xff", "b'1'", "@a", "NOW(6)", "'0000-00-00'", "'9999-12-31 23:59:59.9999999'",
    "'-838:59:59'", "CAST('[]' AS JSON)", "POINT(0,0)", "REPEAT('a',70000)", "_utf16'a'",
    "_sjis 0x81", "JSON", "TINYBLOB", "BIT(64)", "CHAR(0)", "DECIMAL(65,30)", "TIME(6)", "YEAR",
    "FLOAT", "GEOMETRY", "SET('')", "BIGINT UNSIGNED",
};
/* clang-format on */

static bool is_in_word(uint8_t c)
{
    return mkb_is_digit(c) || c == '_' || (mkb_lower(c) >= 'a' && mkb_lower(c) <= 'z');
}

/* The word at `at`, with its quotes if it has any. */
static struct mkb_slice word_at(const uint8_t *data, size_t size, size_t at)
{
    size_t end = at;

    while (at && is_in_word(data[at - 1]))
        at--;
    while (end < size && is_in_word(data[end]))
        end++;

    size_t quoted = at && end < size && data[at - 1] == '\'' && data[end] == '\'';

    return mkb_slice_of(data + at - quoted, end - at + 2 * quoted);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    struct mkb_random random = {seed};
    struct mkb_slice old = word_at(data, size, mkb_random_below(&random, size));
    struct mkb_slice new = mkb_random_below(&random, 2)
                               ? mkb_slice_text(edges[mkb_random_below(&random, MKB_COUNT(edges))])
                               : word_at(data, size, mkb_random_below(&random, size));
    size_t at = (size_t)(old.data - data);
    uint8_t copy[128];

    if (!old.size || new.size > sizeof copy || size - old.size + new.size > most ||
        !mkb_random_below(&random, 3))
        return LLVMFuzzerMutate(data, size, most);
    memcpy(copy, new.data, new.size);
    memmove(data + at + new.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy, new.size);
    return size - old.size + new.size;
}
