#include "import/cipher.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/random.h"
#include "base/text.h"

enum {
    ROUNDS = 6,
    BLOCK_SIZE = 16,
    MOST_DIGITS = 1024, /* longer values go in pieces, each of which tweaks the next */
};

struct mkb_cipher {
    EVP_CIPHER_CTX *aes;
    uint64_t hash_seed;
    bool failed;
};

struct digit {
    uint32_t value, radix;
};

struct mkb_cipher *mkb_cipher_new(struct mkb_error *err)
{
    struct mkb_cipher *cipher = calloc(1, sizeof *cipher);
    uint8_t key[BLOCK_SIZE];
    bool ok = cipher && (cipher->aes = EVP_CIPHER_CTX_new()) && RAND_bytes(key, sizeof key) == 1 &&
              RAND_bytes((uint8_t *)&cipher->hash_seed, sizeof cipher->hash_seed) == 1 &&
              EVP_EncryptInit_ex(cipher->aes, EVP_aes_128_ecb(), NULL, key, NULL);

    OPENSSL_cleanse(key, sizeof key);
    if (ok)
        return cipher;
    mkb_cipher_free(cipher);
    ERR_clear_error();
    mkb_fail(err, MKB_NO_MEMORY, "cannot make a random key");
    return NULL;
}

void mkb_cipher_free(struct mkb_cipher *cipher)
{
    if (!cipher)
        return;
    EVP_CIPHER_CTX_free(cipher->aes);
    OPENSSL_cleanse(cipher, sizeof *cipher);
    free(cipher);
}

bool mkb_cipher_check(const struct mkb_cipher *cipher, struct mkb_error *err)
{
    return !cipher->failed || mkb_fail(err, MKB_NO_MEMORY, "cannot encrypt");
}

static uint64_t draw(struct mkb_cipher *cipher, uint64_t low, uint64_t high)
{
    uint64_t block[2] = {low, high}, out[4] = {0};
    int size;

    cipher->failed |=
        !EVP_EncryptUpdate(cipher->aes, (uint8_t *)out, &size, (const uint8_t *)block, BLOCK_SIZE);
    return out[0];
}

uint64_t mkb_cipher_range(struct mkb_cipher *cipher, uint64_t value, uint64_t most, uint64_t tweak)
{
    unsigned bits = 64 - (unsigned)__builtin_clzll(most | 3), low_bits = bits / 2;
    const uint64_t masks[2] = {(UINT64_C(1) << low_bits) - 1,
                               (UINT64_C(1) << (bits - low_bits)) - 1};

    tweak ^= mkb_mix64(most);
    /* The network permutes a power of two, so it is walked until it is back in the range. */
    do {
        uint64_t halves[2] = {value & masks[0], value >> low_bits};

        for (uint64_t round = 0; round < ROUNDS; round++)
            halves[round % 2] =
                (halves[round % 2] + draw(cipher, halves[1 - round % 2] | round << 32, tweak)) &
                masks[round % 2];
        value = halves[0] | halves[1] << low_bits;
    } while (value > most && !cipher->failed);
    return value;
}

uint64_t mkb_cipher_magnitude(struct mkb_cipher *cipher, uint64_t magnitude)
{
    uint64_t least = 1, most = UINT64_MAX;

    if (!magnitude)
        return 0;
    while (least <= magnitude / 10)
        least *= 10;
    if (least <= UINT64_MAX / 10)
        most = 10 * least - 1;
    for (unsigned bytes = 1; bytes <= 8; bytes += bytes < 4 ? 1 : 4) {
        uint64_t half = UINT64_C(1) << (8 * bytes - 1);
        const uint64_t starts[] = {half, half + 1, 2 * half};

        for (size_t i = 0; i < MKB_COUNT(starts); i++) {
            if (starts[i] <= magnitude)
                least = MKB_MAX(least, starts[i]);
            else
                most = MKB_MIN(most, starts[i] - 1);
        }
    }
    return least + mkb_cipher_range(cipher, magnitude - least, most - least, 0);
}

/* Gives the tweak for a next piece. */
static uint64_t shuffle(struct mkb_cipher *cipher, struct digit *digits, size_t count,
                        uint64_t tweak)
{
    const size_t sizes[2] = {count / 2, count - count / 2};
    struct digit *halves[2] = {digits, digits + sizes[0]};
    uint64_t seed = 0;

    if (count == 1) {
        digits->value = (uint32_t)mkb_cipher_range(cipher, digits->value, digits->radix - 1, tweak);
        return tweak;
    }
    for (size_t round = 0; count && round < ROUNDS; round++) {
        struct digit *half = halves[round % 2];
        XXH128_hash_t hash = XXH3_128bits_withSeed(
            halves[1 - round % 2], sizes[1 - round % 2] * sizeof *digits, cipher->hash_seed);

        seed = draw(cipher, hash.low64 + round, hash.high64 ^ tweak);
        for (size_t i = 0; i < sizes[round % 2]; i++) {
            half[i].value += (uint32_t)mkb_below(mkb_draw_at(seed, i), half[i].radix);
            half[i].value -= half[i].value >= half[i].radix ? half[i].radix : 0;
        }
    }
    return seed;
}

static const char marks[] = "!#&()*+-./;<=>?@^|~";

/* Where each run of characters that stand in for each other starts, beyond ASCII. */
static const uint32_t blocks[] = {0x80,   0xa0,    0xc0,    0x100,   0x410,   0x450,
                                  0x800,  0x3041,  0x3094,  0x4e00,  0x9fa6,  0xd800,
                                  0xe000, 0x10000, 0x1f300, 0x1f600, 0x1f650, 0x110000};

/* The first of the characters that `c` may become, and its place among them. Radix 1 keeps it. */
static uint32_t classify(uint32_t c, struct digit *digit)
{
    const char *mark = c && c < 0x80 ? strchr(marks, (int)c) : NULL;
    uint32_t first = c, end = c + 1;

    if (mark) {
        *digit = (struct digit){(uint32_t)(mark - marks), sizeof marks - 1};
        return UINT32_MAX;
    }
    if (c >= 0x80) {
        size_t block = 0;

        while (blocks[block + 1] <= c)
            block++;
        first = blocks[block];
        end = blocks[block + 1];
    } else if (mkb_is_digit((uint8_t)c)) {
        first = '0';
        end = first + 10;
    } else if (mkb_is_letter((uint8_t)c)) {
        first = c >= 'a' ? 'a' : 'A';
        end = first + 26;
    } else if (c < '\t' || (c > '\r' && c < ' ')) {
        first = c < '\t' ? 0 : '\r' + 1;
        end = c < '\t' ? '\t' : ' ';
    }
    *digit = (struct digit){c - first, end - first};
    return first;
}

void mkb_cipher_text(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    bool is_utf8 = mkb_is_utf8(mkb_slice_of(text, size));
    struct digit digits[MOST_DIGITS];
    uint32_t firsts[MOST_DIGITS];
    uint64_t tweak = 0;

    for (size_t read = 0, written = 0; read < size;) {
        size_t count = 0;

        for (; count < MOST_DIGITS && read < size; count++) {
            uint32_t c = text[read];

            read += is_utf8 && c >= 0x80
                        ? mkb_utf8_decode(mkb_slice_of(text + read, size - read), &c)
                        : 1;
            firsts[count] = classify(c, &digits[count]);
        }
        tweak = shuffle(cipher, digits, count, tweak);
        for (size_t i = 0; i < count; i++) {
            uint32_t c = firsts[i] == UINT32_MAX ? (uint8_t)marks[digits[i].value]
                                                 : firsts[i] + digits[i].value;
            uint8_t room[8] = {(uint8_t)c};
            struct mkb_buf encoded = mkb_buf_fixed(room, sizeof room);

            if (is_utf8 && c >= 0x80)
                mkb_put_utf8(&encoded, c);
            memcpy(text + written, room, MKB_MAX(encoded.size, 1));
            written += MKB_MAX(encoded.size, 1);
        }
    }
}

void mkb_cipher_bytes(struct mkb_cipher *cipher, uint8_t *bytes, size_t size)
{
    struct digit digits[MOST_DIGITS];

    if (mkb_is_utf8(mkb_slice_of(bytes, size))) {
        mkb_cipher_text(cipher, bytes, size);
        return;
    }
    do {
        uint64_t tweak = 0;

        for (size_t at = 0; at < size; at += MOST_DIGITS) {
            size_t count = MKB_MIN(size - at, MOST_DIGITS);

            for (size_t i = 0; i < count; i++)
                digits[i] = (struct digit){bytes[at + i], UINT8_MAX + 1};
            tweak = shuffle(cipher, digits, count, tweak);
            for (size_t i = 0; i < count; i++)
                bytes[at + i] = (uint8_t)digits[i].value;
        }
    } while (mkb_is_utf8(mkb_slice_of(bytes, size)) && !cipher->failed);
}

void mkb_cipher_numeral(struct mkb_cipher *cipher, uint8_t *text, size_t size)
{
    struct digit digits[MOST_DIGITS];
    uint8_t *places[MOST_DIGITS];
    size_t count = 0;

    for (size_t i = 0; i < size && mkb_lower(text[i]) != 'e'; i++) {
        if (!mkb_is_digit(text[i]) || (!count && text[i] == '0'))
            continue;
        if (count == MOST_DIGITS) {
            text[i] = '0';
            continue;
        }
        places[count] = &text[i];
        digits[count] =
            count ? (struct digit){text[i] - '0', 10} : (struct digit){text[i] - '1', 9};
        count++;
    }
    shuffle(cipher, digits, count, 0);
    for (size_t i = 0; i < count; i++)
        *places[i] = (uint8_t)((i ? '0' : '1') + digits[i].value);
}
