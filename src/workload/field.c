#include "workload/field.h"

#include "dialect/charset.h"
#include "types/decimal.h"
#include "types/numeral.h"
#include "types/temporal.h"

#define BILLION UINT64_C(1000000000)

static uint8_t *write_decimal(const struct mkb_values *values, uint8_t *at, uint64_t number)
{
    struct mkb_decimal decimal = {.negative = (int64_t)number < 0, .scale = values->type->scale};
    uint64_t units = decimal.negative ? -number : number;
    uint64_t whole = units / mkb_powers_of_ten[values->scale];
    uint64_t fraction = units % mkb_powers_of_ten[values->scale];
    /* A buffer keeps a byte in hand, which it never writes. */
    struct mkb_buf out = mkb_buf_fixed(at, values->fixed_size + 1);

    decimal.limbs[MKB_DECIMAL_POINT - 1] =
        (uint32_t)(fraction * mkb_powers_of_ten[9 - values->scale]);
    decimal.limbs[MKB_DECIMAL_POINT] = (uint32_t)(whole % BILLION);
    decimal.limbs[MKB_DECIMAL_POINT + 1] = (uint32_t)(whole / BILLION);
    mkb_decimal_pack(&out, &decimal, values->type->length, values->type->scale);
    return at + values->fixed_size;
}

static uint8_t *write_real(const struct mkb_values *values, uint8_t *at, uint64_t number)
{
    double real = (double)(int64_t)number / (double)mkb_powers_of_ten[values->scale];

    return values->fixed_size == 4 ? mkb_store_le(at, mkb_float_bits((float)real), 4)
                                   : mkb_store_le(at, mkb_double_bits(real), 8);
}

uint8_t *mkb_field_write_number(const struct mkb_values *values, uint8_t *at, uint64_t number)
{
    struct mkb_temporal temporal;

    switch (values->kind) {
    case MKB_VALUES_BIT:
        return mkb_store_be(at, number, values->fixed_size);
    case MKB_VALUES_DECIMAL:
        return write_decimal(values, at, number);
    case MKB_VALUES_REAL:
        return write_real(values, at, number);
    case MKB_VALUES_TIME:
        temporal = mkb_time_from_micros((int64_t)number);
        return mkb_temporal_store(at, values->type, &temporal);
    case MKB_VALUES_DATETIME:
        temporal = mkb_temporal_from_epoch((int64_t)number);
        return mkb_temporal_store(at, values->type, &temporal);
    case MKB_VALUES_TIMESTAMP:
        return mkb_timestamp_store(at, values->type, (int64_t)number);
    default:
        return mkb_store_le(at, number, values->fixed_size);
    }
}

static void write_many_letters(const struct mkb_noise *noise, uint8_t *at, size_t size,
                               uint64_t draw)
{
    for (size_t done = 0; done < size; done += MKB_NOISE_WINDOW) {
        size_t part = MKB_MIN(size - done, MKB_NOISE_WINDOW);

        mkb_write_letters(noise, at + done, part, part, done ? mkb_draw_at(draw, done) : draw);
    }
}

static void write_bytes(uint8_t *at, size_t size, uint64_t draw)
{
    size_t done = 0;

    for (; done + 8 <= size; done += 8)
        mkb_store_le(at + done, mkb_draw_at(draw, done), 8);
    mkb_store_le(at + done, mkb_draw_at(draw, done), size - done);
    /* The server strips a BINARY's last zeros. */
    if (size && !at[size - 1])
        at[size - 1] = 1;
}

/* Digits, then letters; or bytes other than zero. */
static void write_lead(const struct mkb_values *values, uint8_t *at, uint64_t ordinal)
{
    uint64_t radix = values->lead_radix;

    for (size_t i = values->lead; i--;) {
        uint64_t rest = radix == 10 ? ordinal / 10 : ordinal / radix;
        uint64_t digit = ordinal - rest * radix;

        at[i] = (uint8_t)(radix == 255 ? digit + 1 : digit < 10 ? '0' + digit : 'a' + digit - 10);
        ordinal = rest;
    }
}

/* Spreads ASCII over the characters of UTF-16 or UTF-32. */
static void widen(const struct mkb_values *values, uint8_t *at, size_t length)
{
    bool little = values->type->collation->charset->encoding == MKB_ENCODING_UTF16LE;

    for (size_t i = length; i--;)
        (little ? mkb_store_le : mkb_store_be)(at + i * values->char_size, at[i],
                                               values->char_size);
}

static uint8_t *write_string(const struct mkb_values *values, uint8_t *at, uint64_t draw,
                             uint64_t serial)
{
    size_t length = mkb_field_drawn(values, draw);

    at = mkb_store_small(at, length * values->char_size, values->prefix_size);
    if (values->kind == MKB_VALUES_BYTES)
        write_bytes(at, length, draw);
    else if (values->kind == MKB_VALUES_WORDS)
        mkb_write_words(at, length, draw);
    else
        write_many_letters(values->noise, at, length, draw);
    if (values->counts)
        write_lead(values, at, mkb_field_ordinal(values, serial));
    if (values->char_size > 1)
        widen(values, at, length);
    return at + length * values->char_size;
}

const struct mkb_template *mkb_field_template(const struct mkb_values *values, uint64_t draw,
                                              uint64_t serial)
{
    const struct mkb_template *found = values->templates;
    size_t count = values->template_count;

    if (count == 1)
        return found;
    if (values->counts)
        return found + mkb_field_ordinal(values, serial);

    uint64_t point = mkb_below(draw, found[count - 1].weight_through);

    for (; count > 1; count -= count / 2)
        found += found[count / 2 - 1].weight_through <= point ? count / 2 : 0;
    return found;
}

static void count_in_blanks(const struct mkb_template *template, uint8_t *at, uint64_t ordinal)
{
    for (uint32_t i = template->blank_count; i--;) {
        const struct mkb_blank *blank = &template->blanks[i];

        for (uint32_t byte = blank->size; byte--; ordinal /= blank->radix)
            at[blank->offset + byte] = (uint8_t)(blank->least + ordinal % blank->radix);
    }
}

static void draw_in_blanks(const struct mkb_values *values, const struct mkb_template *template,
                           uint8_t *at, uint64_t draw)
{
    for (uint32_t i = 0; i < template->blank_count; i++) {
        const struct mkb_blank blank = template->blanks[i];
        uint64_t fraction = mkb_draw_at(draw, blank.offset);

        if (blank.least == 'a') {
            write_many_letters(values->noise, at + blank.offset, blank.size, fraction);
            continue;
        }
        for (uint32_t byte = 0; byte < blank.size; byte++) {
            at[blank.offset + byte] = (uint8_t)(blank.least + mkb_below(fraction, blank.radix));
            fraction = byte % 6 == 5 ? mkb_mix64(fraction) : fraction * blank.radix;
        }
    }
}

uint8_t *mkb_field_write_any(const struct mkb_values *values, uint8_t *at, uint64_t draw,
                             uint64_t serial)
{
    if (mkb_values_are_numbers(values))
        return mkb_field_write_number(values, at, mkb_field_number(values, draw, serial));
    if (mkb_values_are_strings(values))
        return write_string(values, at, draw, serial);

    const struct mkb_template *template = mkb_field_template(values, draw, serial);

    if (!template->field.size)
        return at;
    memcpy(at, template->field.data, template->field.size);
    if (values->counts)
        count_in_blanks(template, at, mkb_field_ordinal(values, serial));
    else
        draw_in_blanks(values, template, at, draw);
    return at + template->field.size;
}
