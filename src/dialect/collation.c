/*
 * Order and equality. A text is a sequence of weights at each of up to three levels (letters,
 * accents, case), and goes on for ever with spaces or, under NO PAD, with less than any weight.
 */
#include <stdlib.h>

#include "dialect/charset_codes.h"

/*
 * `first` and the `more` codes after it have the weights at `leads[lead]`, then one that starts at
 * `weight` and grows by `step`. A weight of 0 means that the character is ignored.
 */
struct weight_run {
    uint32_t first, more;
    uint16_t weight;
    uint8_t step;
    uint16_t lead;
};

struct weights {
    uint8_t width;     /* bytes of a weight in a sort key */
    bool by_jamo;      /* a Hangul syllable weighs as its letters do */
    uint16_t low[256]; /* of the codes below 256 that have exactly one */
    const struct weight_run *runs;
    size_t run_count;
};

#include "dialect/tables/weights.def"

enum {
    MOST_LEVELS = 3,
    MOST_WEIGHTS = 32, /* of one character */
    END = -1,
    UNKNOWN = -2,
};

static const struct weights *const orders[MKB_ORDER_COUNT][MOST_LEVELS] = {
#define ORDER(name, ...) [MKB_ORDER_##name] = {__VA_ARGS__},
#include "dialect/tables/orders.def"
#undef ORDER
};

/* Reads one level's weights, which count from 0 here. With no table they are bytes or codes. */
struct scanner {
    const struct mkb_charset *charset;
    const struct weights *table;
    struct mkb_slice rest;
    uint32_t code; /* the last that was read */
    size_t next, count;
    uint16_t queued[MOST_WEIGHTS];
};

static void scanner_start(struct scanner *scanner, const struct mkb_collation *collation,
                          size_t level, struct mkb_slice text)
{
    scanner->charset = collation->charset;
    scanner->table = orders[collation->order][level];
    scanner->rest = text;
    scanner->next = scanner->count = scanner->code = 0;
}

static int compare_run(const void *code, const void *element)
{
    const struct weight_run *run = element;
    uint32_t wanted = *(const uint32_t *)code;

    return wanted < run->first ? -1 : wanted > run->first + run->more;
}

static bool queue_weights(struct scanner *scanner, uint32_t code)
{
    const struct weights *table = scanner->table;
    uint32_t syllable = code - 0xac00;

    if (code < MKB_COUNT(table->low) && table->low[code]) {
        scanner->queued[scanner->count++] = table->low[code];
        return true;
    }
    if (table->by_jamo && syllable < 19 * 21 * 28)
        return queue_weights(scanner, 0x1100 + syllable / (21 * 28)) &&
               queue_weights(scanner, 0x1161 + syllable / 28 % 21) &&
               (syllable % 28 == 0 || queue_weights(scanner, 0x11a7 + syllable % 28));

    const struct weight_run *run =
        table->runs ? bsearch(&code, table->runs, table->run_count, sizeof *run, compare_run)
                    : NULL;

    if (!run)
        return false;
    for (const uint16_t *lead = &leads[run->lead]; *lead; lead++)
        scanner->queued[scanner->count++] = *lead;
    scanner->queued[scanner->count] = run->weight + run->step * (code - run->first);
    scanner->count += scanner->queued[scanner->count] != 0;
    return true;
}

static int32_t next_weight_slowly(struct scanner *scanner)
{
    while (scanner->next == scanner->count) {
        if (!scanner->rest.size)
            return END;
        size_t size = mkb_char_read(scanner->charset, scanner->rest, &scanner->code);

        scanner->rest = mkb_slice_after(scanner->rest, size);
        scanner->next = scanner->count = 0;
        if (size && !scanner->table)
            return (int32_t)scanner->code;
        if (!size)
            scanner->code = UINT32_MAX;
        if (!size || !queue_weights(scanner, scanner->code))
            return UNKNOWN;
    }
    return scanner->queued[scanner->next++] - 1;
}

static inline int32_t next_weight(struct scanner *scanner)
{
    if (scanner->next == scanner->count && scanner->rest.size && scanner->charset->min_bytes == 1) {
        uint8_t byte = scanner->rest.data[0];

        if (!scanner->table || (byte < 0x80 && scanner->table->low[byte])) {
            scanner->rest = mkb_slice_after(scanner->rest, 1);
            return scanner->table ? scanner->table->low[byte] - 1 : byte;
        }
    }
    return next_weight_slowly(scanner);
}

static int32_t space_weight(const struct scanner *scanner)
{
    return scanner->table ? scanner->table->low[' '] - 1 : ' ';
}

static bool has_level(const struct mkb_collation *collation, size_t level)
{
    return level == 0 || (level < MOST_LEVELS && orders[collation->order][level]);
}

#define WAY_OUT "; use the default or the _bin collation of the character set"

static bool check_order_known(const struct mkb_collation *collation, struct mkb_error *err)
{
    return collation->order != MKB_ORDER_unknown ||
           mkb_refuse(err, "the order of collation %s is not implemented" WAY_OUT, collation->name);
}

static bool refuse_character(const struct mkb_collation *collation, uint32_t code,
                             struct mkb_error *err)
{
    if (code == UINT32_MAX)
        return mkb_refuse(err, "text that is not valid %s cannot be compared; cast it to BINARY",
                          collation->charset->name);
    return mkb_refuse(err,
                      "the place of character %s%04X in collation %s is not implemented; use %s",
                      mkb_charset_is_unicode(collation->charset) ? "U+" : "0x", code,
                      collation->name, mkb_charset_bin(collation->charset)->name);
}

static bool compare_level(const struct mkb_collation *collation, struct scanner sides[2],
                          int *order, struct mkb_error *err)
{
    int32_t pad = collation->pads ? space_weight(sides) : END, a, b;

    do {
        a = next_weight(&sides[0]);
        b = next_weight(&sides[1]);
        if (a == UNKNOWN || b == UNKNOWN)
            return refuse_character(collation, sides[a != UNKNOWN].code, err);
        *order = (a == END ? pad : a) - (b == END ? pad : b);
    } while (!*order && (a != END || b != END));

    /* A character of unknown weight could form one letter with that which decided. */
    for (size_t side = 0; side < 2; side++) {
        if (next_weight(&sides[side]) == UNKNOWN)
            return refuse_character(collation, sides[side].code, err);
    }
    return true;
}

bool mkb_collation_compare(const struct mkb_collation *collation, struct mkb_slice a,
                           struct mkb_slice b, int *order, struct mkb_error *err)
{
    *order = 0;
    if (mkb_slice_equal(a, b))
        return true;
    if (!check_order_known(collation, err))
        return false;
    for (size_t level = 0; !*order && has_level(collation, level); level++) {
        struct scanner sides[2];

        scanner_start(&sides[0], collation, level, a);
        scanner_start(&sides[1], collation, level, b);
        if (!compare_level(collation, sides, order, err))
            return false;
    }
    return true;
}

static inline void put_weight(struct mkb_buf *out, int32_t weight, size_t width)
{
    if (width == 1)
        mkb_put_byte(out, (uint8_t)weight);
    else if (width == 2)
        mkb_put_le(out, __builtin_bswap16((uint16_t)weight), 2);
    else
        mkb_put_be(out, (uint32_t)weight, width);
}

/*
 * The end is written as one filler (a space, or weight 0 under NO PAD) and AT_END. A filler within
 * the text has a mark too, which says how the next other weight compares with it.
 */
enum filler_mark {
    BEFORE_LESS,
    AT_END,
    BEFORE_MORE,
};

static void put_fillers(struct mkb_buf *out, int32_t filler, size_t width, size_t count,
                        enum filler_mark mark)
{
    while (count--) {
        put_weight(out, filler, width);
        mkb_put_byte(out, mark);
    }
}

/* Inlined for each width. Returns the number of characters. */
static inline size_t store_plain_weights(uint8_t *at, struct mkb_slice text, const uint16_t *low,
                                         int32_t filler, size_t width)
{
    size_t count = 0;

    for (; count < text.size && text.data[count] < 0x80; count++) {
        int32_t weight = low ? low[text.data[count]] - 1 : text.data[count];

        if (weight < 0 || weight == filler)
            break;
        mkb_store_be(at + count * width, (uint32_t)weight, width);
    }
    return count;
}

/* Takes the ASCII characters that come next, up to a filler, and writes their weights. */
static void put_plain_run(struct mkb_buf *out, struct scanner *scanner, int32_t filler,
                          size_t width)
{
    const struct mkb_slice text = scanner->rest;
    const uint16_t *low = scanner->table ? scanner->table->low : NULL;
    uint8_t *at = mkb_buf_reserve(out, text.size * width);
    size_t count = 0;

    if (at && low && width == 2)
        count = store_plain_weights(at, text, low, filler, 2);
    else if (at)
        count = store_plain_weights(at, text, low, filler, 1);
    out->size += count * width;
    scanner->rest = mkb_slice_after(text, count);
}

static bool put_level(struct mkb_buf *out, const struct mkb_collation *collation,
                      struct scanner *scanner, struct mkb_error *err)
{
    size_t width = scanner->table ? scanner->table->width : scanner->charset->min_bytes > 1 ? 3 : 1;
    int32_t filler = collation->pads ? space_weight(scanner) : 0, weight;
    size_t fillers = 0;

    while ((weight = next_weight(scanner)) >= 0) {
        if (weight == filler) {
            fillers++;
            continue;
        }
        if (fillers)
            put_fillers(out, filler, width, fillers, weight < filler ? BEFORE_LESS : BEFORE_MORE);
        fillers = 0;
        put_weight(out, weight, width);
        if (scanner->next == scanner->count && scanner->charset->min_bytes == 1)
            put_plain_run(out, scanner, filler, width);
    }
    if (weight == UNKNOWN)
        return refuse_character(collation, scanner->code, err);
    if (!collation->pads)
        put_fillers(out, filler, width, fillers, BEFORE_MORE);
    put_fillers(out, filler, width, 1, AT_END);
    return true;
}

bool mkb_collation_sort_key(struct mkb_buf *out, const struct mkb_collation *collation,
                            struct mkb_slice text, struct mkb_error *err)
{
    if (!check_order_known(collation, err))
        return false;
    for (size_t level = 0; has_level(collation, level); level++) {
        struct scanner scanner;

        scanner_start(&scanner, collation, level, text);
        if (!put_level(out, collation, &scanner, err))
            return false;
    }
    return mkb_buf_check(out, err);
}
