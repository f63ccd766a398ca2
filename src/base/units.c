#include "base/units.h"

#include "base/cursor.h"
#include "base/text.h"

/* digits / scale */
struct amount {
    uint64_t digits, scale;
};

bool mkb_parse_bool(struct mkb_slice text, bool *value)
{
    static const char words[][6] = {"off", "on", "false", "true", "no", "yes", "0", "1"};

    for (size_t i = 0; i < MKB_COUNT(words); i++) {
        if (mkb_slice_is(text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

/* A comma groups digits only if exactly three follow: 1,5 may be a fraction. */
static bool at_group_mark(const struct mkb_cursor *in)
{
    size_t digits = 0;

    while (digits + 1 < in->left && mkb_is_digit(in->at[digits + 1]))
        digits++;
    return *in->at == '_' ? digits > 0 : *in->at == ',' && digits == 3;
}

static bool take_amount(struct mkb_cursor *in, struct amount *amount)
{
    bool any = false, fraction = false;

    *amount = (struct amount){0, 1};
    for (; in->left; mkb_take_byte(in)) {
        if (mkb_is_digit(*in->at)) {
            any = true;
            if (__builtin_mul_overflow(amount->digits, 10, &amount->digits) ||
                __builtin_add_overflow(amount->digits, *in->at - '0', &amount->digits) ||
                (fraction && __builtin_mul_overflow(amount->scale, 10, &amount->scale)))
                return false;
        } else if (*in->at == '.' && !fraction) {
            fraction = true;
        } else if (!any || fraction || !at_group_mark(in)) {
            break;
        }
    }
    return any;
}

/* Rounds down, unless `exact`. */
static bool multiply(struct amount amount, uint64_t unit, bool exact, uint64_t *result)
{
    __uint128_t product = (__uint128_t)amount.digits * unit;

    if (product / amount.scale > UINT64_MAX || (exact && product % amount.scale))
        return false;
    *result = (uint64_t)(product / amount.scale);
    return true;
}

static struct mkb_slice take_unit(struct mkb_cursor *in)
{
    size_t size = 0;

    while (size < in->left && !mkb_is_digit(in->at[size]))
        size++;
    return mkb_slice_trim(mkb_take(in, size));
}

static bool parse_hex_count(struct mkb_slice digits, uint64_t *count)
{
    uint64_t value = 0;

    for (size_t i = 0; i < digits.size; i++) {
        int digit = mkb_hex_digit(digits.data[i]);

        if (digit < 0 || value >> 60)
            return false;
        value = value << 4 | (uint64_t)digit;
    }
    *count = value;
    return true;
}

bool mkb_parse_count(struct mkb_slice text, uint64_t *count)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_trim(text));
    struct amount amount;
    uint64_t exponent = 0, unit = 1;

    if (in.left > 2 && in.at[0] == '0' && mkb_lower(in.at[1]) == 'x')
        return parse_hex_count(mkb_slice_of(in.at + 2, in.left - 2), count);
    if (!take_amount(&in, &amount))
        return false;
    if (in.left && (mkb_lower(mkb_take_byte(&in)) != 'e' ||
                    !mkb_parse_uint(mkb_take_rest(&in), &exponent) || exponent > 19))
        return false;
    while (exponent--)
        unit *= 10;
    return multiply(amount, unit, true, count);
}

bool mkb_parse_size(struct mkb_slice text, uint64_t *bytes)
{
    static const char prefixes[] = "kmgtp";
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_trim(text));
    struct amount amount;

    if (mkb_parse_count(text, bytes))
        return true;
    if (!take_amount(&in, &amount))
        return false;

    struct mkb_slice unit = take_unit(&in);

    if (in.left || !unit.size)
        return false;
    if (mkb_slice_is(unit, "B"))
        return multiply(amount, 1, true, bytes);

    const char *prefix = memchr(prefixes, mkb_lower(unit.data[0]), sizeof prefixes - 1);
    struct mkb_slice rest = mkb_slice_after(unit, 1);
    uint64_t base = mkb_slice_is(rest, "B") ? 1000 : 1024, factor = base;

    if (!prefix || (rest.size && base != 1000 && !mkb_slice_is(rest, "iB")))
        return false;
    for (; prefix > prefixes; prefix--)
        factor *= base;
    return multiply(amount, factor, false, bytes);
}

static uint64_t time_unit(struct mkb_slice name)
{
    static const struct {
        char names[5][13];
        uint64_t microseconds;
    } units[] = {
        {{"us", "\xc2\xb5s", "usec", "microsecond", "microseconds"}, 1},
        {{"ms", "msec", "millisecond", "milliseconds"}, 1000},
        {{"s", "sec", "secs", "second", "seconds"}, MKB_MICROS_PER_SECOND},
        {{"m", "min", "mins", "minute", "minutes"}, 60000000},
        {{"h", "hr", "hour", "hours"}, 3600000000},
        {{"d", "day", "days"}, 86400000000},
    };

    for (size_t i = 0; i < MKB_COUNT(units) && name.size; i++) {
        for (size_t j = 0; j < MKB_COUNT(units[i].names); j++) {
            if (mkb_slice_is(name, units[i].names[j]))
                return units[i].microseconds;
        }
    }
    return 0;
}

bool mkb_parse_duration(struct mkb_slice text, uint64_t *microseconds)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_trim(text));
    uint64_t total = 0;
    bool first = true;

    do {
        struct amount amount;
        uint64_t part;

        if (!take_amount(&in, &amount))
            return false;

        uint64_t unit = first && !in.left ? MKB_MICROS_PER_SECOND : time_unit(take_unit(&in));

        if (!unit || !multiply(amount, unit, false, &part) ||
            __builtin_add_overflow(total, part, &total))
            return false;
        first = false;
    } while (in.left);
    *microseconds = total;
    return true;
}
