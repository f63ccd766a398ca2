/* Measuring and writing one generated field. This is where a workload spends its time. */
#ifndef MKB_WORKLOAD_FIELD_H
#define MKB_WORKLOAD_FIELD_H

#include "base/random.h"
#include "workload/values.h"

#define MKB_HOT static inline __attribute__((always_inline))

/*
 * A draw's low 16 bits decide on NULL, the next 24 choose a string's letters, and the top ones a
 * number or a length.
 */
MKB_HOT uint64_t mkb_field_draw(const struct mkb_values *values, uint64_t serial, uint32_t version)
{
    return mkb_draw_at(values->salt + version * UINT64_C(0xd1b54a32d192ed03), serial);
}

MKB_HOT bool mkb_field_is_null(const struct mkb_values *values, uint64_t draw)
{
    return draw % MKB_NULL_DRAWS < values->nulls;
}

/* Which of its values a column that counts has in a row. */
MKB_HOT uint64_t mkb_field_ordinal(const struct mkb_values *values, uint64_t serial)
{
    if (values->wraps)
        return (values->start + (serial - values->base) / values->period) % values->capacity;
    return values->start + (serial - values->base);
}

/* The field's number, or a string's length. */
MKB_HOT uint64_t mkb_field_drawn(const struct mkb_values *values, uint64_t draw)
{
    return values->first + mkb_below(draw, values->choices) * values->step;
}

MKB_HOT uint64_t mkb_field_number(const struct mkb_values *values, uint64_t draw, uint64_t serial)
{
    if (values->counts)
        return values->first + mkb_field_ordinal(values, serial) * values->step;
    return mkb_field_drawn(values, draw);
}

const struct mkb_template *mkb_field_template(const struct mkb_values *values, uint64_t draw,
                                              uint64_t serial);

/* 0 for NULL. */
MKB_HOT size_t mkb_field_size(const struct mkb_values *values, uint64_t draw, uint64_t serial)
{
    size_t size = values->fixed_size;

    if (!size && values->kind == MKB_VALUES_TEMPLATES)
        size = mkb_field_template(values, draw, serial)->field.size;
    else if (!size)
        size = values->prefix_size + mkb_field_drawn(values, draw) * values->char_size;
    return mkb_field_is_null(values, draw) ? 0 : size;
}

/* Writes a field of any kind, whatever the draw says of NULL. Returns its end. */
uint8_t *mkb_field_write_any(const struct mkb_values *values, uint8_t *at, uint64_t draw,
                             uint64_t serial);
uint8_t *mkb_field_write_number(const struct mkb_values *values, uint8_t *at, uint64_t number);

void mkb_write_words(uint8_t *at, size_t size, uint64_t draw);

typedef int8_t mkb_letter_block __attribute__((vector_size(16)));

MKB_HOT mkb_letter_block mkb_letters_at(const uint8_t *a, const uint8_t *b)
{
    mkb_letter_block left, right;

    memcpy(&left, a, sizeof left);
    memcpy(&right, b, sizeof right);
    left += right;
    return left - ((left > 25) & 26) + 'a';
}

/*
 * Up to a window of letters. It does the work of `longest` every time, with the last blocks on top
 * of each other, because a loop whose length is random costs more in wrong guesses.
 */
MKB_HOT void mkb_write_letters(const struct mkb_noise *noise, uint8_t *at, size_t size,
                               size_t longest, uint64_t draw)
{
    const uint8_t *a = noise->letters + (draw >> 16) % MKB_NOISE_STARTS;
    const uint8_t *b = noise->letters + (draw >> 28) % MKB_NOISE_STARTS;
    mkb_letter_block block;

    if (size >= sizeof block) {
        for (size_t done = 0; done < longest; done += sizeof block) {
            size_t offset = MKB_MIN(done, size - sizeof block);

            block = mkb_letters_at(a + offset, b + offset);
            memcpy(at + offset, &block, sizeof block);
        }
    } else if (size >= 4) {
        block = mkb_letters_at(a, b);
        for (size_t done = 0; done < sizeof block; done += 4)
            memcpy(at + MKB_MIN(done, size - 4), (const uint8_t *)&block + done, 4);
    } else {
        block = mkb_letters_at(a, b);
        for (size_t i = 0; i < size; i++)
            at[i] = (uint8_t)block[i];
    }
}

MKB_HOT uint8_t *mkb_store_small(uint8_t *at, uint64_t value, size_t width)
{
    if (width == 4)
        return mkb_store_le(at, value, 4);
    if (width == 1)
        return mkb_store_le(at, value, 1);
    if (width == 2)
        return mkb_store_le(at, value, 2);
    return width == 8 ? mkb_store_le(at, value, 8) : mkb_store_le(at, value, width);
}

/* Returns the field's end, which for NULL is `at`. */
MKB_HOT uint8_t *mkb_field_write(const struct mkb_values *values, uint8_t *at, uint64_t draw,
                                 uint64_t serial)
{
    if (mkb_field_is_null(values, draw))
        return at;
    if (values->kind == MKB_VALUES_INTEGER)
        return mkb_store_small(at, mkb_field_number(values, draw, serial), values->fixed_size);
    if (values->kind != MKB_VALUES_LETTERS || values->char_size != 1 || values->counts ||
        values->last > MKB_NOISE_WINDOW)
        return mkb_field_write_any(values, at, draw, serial);

    const struct mkb_noise *noise = values->noise;
    size_t size = mkb_field_drawn(values, draw), longest = values->last;

    at = mkb_store_small(at, size, values->prefix_size);
    mkb_write_letters(noise, at, size, longest, draw);
    return at + size;
}

#endif
