/*
 * Permutations under a random key. Each keeps the shape of a value, so equal values stay equal and
 * distinct ones distinct. They are Feistel networks, whose rounds are AES over a hash.
 */
#ifndef MKB_IMPORT_CIPHER_H
#define MKB_IMPORT_CIPHER_H

#include "base/error.h"

struct mkb_cipher;

struct mkb_cipher *mkb_cipher_new(struct mkb_error *err);

/* Wipes the key. */
void mkb_cipher_free(struct mkb_cipher *cipher);

/* Fails if any call so far has. */
bool mkb_cipher_check(const struct mkb_cipher *cipher, struct mkb_error *err);

/* Another number from 0 to `most`. Each `tweak` gives a permutation of its own. */
uint64_t mkb_cipher_range(struct mkb_cipher *cipher, uint64_t value, uint64_t most, uint64_t tweak);

/*
 * A number of as many digits, which fits each integer type that this one fits, whatever its sign.
 */
uint64_t mkb_cipher_magnitude(struct mkb_cipher *cipher, uint64_t magnitude);

/*
 * In place. A digit becomes a digit, a letter a letter of the same case, and any other character
 * one of about the same block and the same size. White space, quotes and , : \ _ % $ [ ] { } stay.
 */
void mkb_cipher_text(struct mkb_cipher *cipher, uint8_t *text, size_t size);

/* In place: UTF-8 as text, and anything else as bytes that are no UTF-8 either. */
void mkb_cipher_bytes(struct mkb_cipher *cipher, uint8_t *bytes, size_t size);

/* In place, the digits of a number from its first that is not 0 up to any exponent. */
void mkb_cipher_numeral(struct mkb_cipher *cipher, uint8_t *text, size_t size);

#endif
