/* Dates and times as text. It is inline so that a field's parts need never leave the registers. */
#ifndef MKB_TYPES_TEMPORAL_TEXT_H
#define MKB_TYPES_TEMPORAL_TEXT_H

#include "base/text_store.h"
#include "types/temporal.h"

/* Three numbers under 100, as in "12:34:56". */
static inline uint8_t *mkb_store_triple(uint8_t *at, uint64_t first, uint64_t second,
                                        uint64_t third, uint64_t separator)
{
    uint64_t numbers = first | second << 24 | third << 48;
    uint64_t tens = numbers * 103 >> 10 & UINT64_C(0x000f00000f00000f);
    uint64_t digits = tens | (numbers - 10 * tens) << 8;

    return mkb_store_le(
        at, digits | UINT64_C(0x3030003030003030) | separator << 16 | separator << 40, 8);
}

/* The parts must be in range. It writes over MKB_TEMPORAL_TEXT_ROOM bytes. */
static inline __attribute__((always_inline)) uint8_t *
mkb_store_temporal_text(uint8_t *at, struct mkb_temporal t, enum mkb_value_kind kind, size_t scale)
{
    if (kind == MKB_VALUE_TIME) {
        if (t.negative)
            *at++ = '-';
        if (t.hour >= 100)
            *at++ = (uint8_t)('0' + t.hour / 100);
        t.hour %= 100;
    } else {
        mkb_store_triple(at + 2, 0, t.month, t.day, '-');
        at = mkb_store_exactly(at, t.year % 10000, 4) + strlen("-12-31");
        if (kind == MKB_VALUE_DATE)
            return at;
        *at++ = ' ';
    }
    at = mkb_store_triple(at, t.hour, t.minute, t.second, ':');
    if (!scale)
        return at;
    *at++ = '.';
    mkb_store_exactly(at, t.microsecond, MKB_MAX_FRACTION_DIGITS);
    return at + scale;
}

#endif
