#include "changes/stencils.h"

#include "base/text_store.h"
#include "types/json_binary.h"

enum {
    BLOCK = sizeof(mkb_byte_block),
    TEXT_STEP = 2 * BLOCK,
    MOST_TEXT = 512,
    MOST_GAPS = 16,
    MOST_ATTEMPTS = 32, /* so that documents that are all different cost little more */
};

struct gap {
    uint16_t in_document, in_text, size;
};

struct mkb_stencil {
    uint8_t document[MKB_STENCIL_DOCUMENT];
    uint8_t in_gap[MKB_STENCIL_DOCUMENT]; /* 0xff or 0 */
    uint8_t text[MOST_TEXT];
    struct gap gaps[MOST_GAPS];
    size_t text_size, gap_count;
    uint8_t older; /* for the same size, as in `by_size` */
};

static inline mkb_word_pair differences(const struct mkb_stencil *stencil, const uint8_t *document,
                                        size_t at)
{
    mkb_word_pair given, known, in_gap;

    memcpy(&given, document + at, BLOCK);
    memcpy(&known, stencil->document + at, BLOCK);
    memcpy(&in_gap, stencil->in_gap + at, BLOCK);
    return (given ^ known) & ~in_gap;
}

static bool fits(const struct mkb_stencil *stencil, struct mkb_slice document)
{
    mkb_word_pair found = differences(stencil, document.data, document.size - BLOCK);

    for (size_t at = 0; at + BLOCK < document.size; at += BLOCK)
        found |= differences(stencil, document.data, at);
    return !(found[0] | found[1]);
}

/* False, with nothing written, if a string needs escapes. */
static bool fill_in(const struct mkb_stencil *stencil, struct mkb_buf *out, const uint8_t *document)
{
    uint8_t *text = mkb_buf_reserve(out, MOST_TEXT);
    size_t size = stencil->text_size;
    bool plain = text;

    for (size_t at = 0; plain && at < size; at += TEXT_STEP)
        memcpy(text + at, stencil->text + at, TEXT_STEP);
    for (const struct gap *gap = stencil->gaps, *end = gap + stencil->gap_count; plain && gap < end;
         gap++)
        plain = mkb_copy_plain(text + gap->in_text,
                               mkb_slice_of(document + gap->in_document, gap->size));
    out->size += plain ? size : 0;
    return plain;
}

/* A search for the gaps of a stencil's document, which is well-formed. */
struct search {
    struct mkb_stencil *stencil;
    const uint8_t *passed;
};

/* If each part lies after the one before, as a server writes them, no gap overlaps another part. */
static bool pass(struct search *search, const uint8_t *start, const uint8_t *end)
{
    bool in_order = start >= search->passed;

    search->passed = end;
    return in_order;
}

static bool add_gap(struct mkb_stencil *stencil, struct mkb_slice string)
{
    size_t at = (size_t)(string.data - stencil->document);

    if (stencil->gap_count == MOST_GAPS)
        return false;
    stencil->gaps[stencil->gap_count++] = (struct gap){(uint16_t)at, 0, (uint16_t)string.size};
    memset(stencil->in_gap + at, 0xff, string.size);
    return true;
}

static bool find_gaps(struct search *search, const struct mkb_json_item *item, const uint8_t *start)
{
    size_t width = mkb_json_width(item->type);
    struct mkb_json_item element;
    struct mkb_slice key;

    if (mkb_json_fixed_size(item->type))
        return pass(search, start, start + mkb_json_fixed_size(item->type));
    if (!mkb_json_is_container(item->type))
        return pass(search, start, item->bytes.data + item->bytes.size) &&
               (item->type != MKB_JSON_STRING || add_gap(search->stencil, item->bytes));
    if (!pass(search, start, start + mkb_json_value_entry(item, item->count)))
        return false;
    for (size_t i = 0; mkb_json_is_object(item->type) && i < item->count; i++) {
        if (!mkb_json_key(item, i, &key) || !pass(search, key.data, key.data + key.size))
            return false;
    }
    for (size_t i = 0; i < item->count; i++) {
        const uint8_t *entry = start + mkb_json_value_entry(item, i);

        if (!mkb_json_is_inlined(*entry, width) &&
            !(mkb_json_element(item, i, &element) &&
              find_gaps(search, &element, start + mkb_json_load_offset(entry + 1, width))))
            return false;
    }
    return true;
}

static bool print(struct mkb_stencils *stencils, struct mkb_buf *out, struct mkb_slice document,
                  bool quoted, struct mkb_error *err)
{
    return quoted ? mkb_json_print_quoted(out, document, &stencils->scratch, err)
                  : mkb_json_print(out, document, err);
}

/* Prints it twice, with other letters in the gaps. Where the texts differ, the gaps are. */
static bool print_fillings(struct mkb_stencils *stencils, struct mkb_stencil *stencil, size_t size,
                           bool quoted, struct mkb_error *err)
{
    stencils->text.size = 0;
    for (int letter = 'a'; letter <= 'b'; letter++) {
        for (size_t i = 0; i < stencil->gap_count; i++)
            memset(stencil->document + stencil->gaps[i].in_document, letter, stencil->gaps[i].size);
        if (!print(stencils, &stencils->text, mkb_slice_of(stencil->document, size), quoted, err))
            return false;
    }
    stencil->text_size = stencils->text.size / 2;
    return mkb_buf_check(&stencils->text, err);
}

static void place_gaps(struct mkb_stencil *stencil, const uint8_t *fillings)
{
    size_t at = 0;

    memcpy(stencil->text, fillings, stencil->text_size);
    for (struct gap *gap = stencil->gaps; gap < stencil->gaps + stencil->gap_count; gap++) {
        while (gap->size && fillings[at] == fillings[stencil->text_size + at])
            at++;
        gap->in_text = (uint16_t)at;
        at += gap->size;
    }
}

static bool try_to_learn(struct mkb_stencils *stencils, struct mkb_slice document, bool quoted,
                         struct mkb_error *err)
{
    struct mkb_stencil stencil = {.older = stencils->by_size[document.size]};
    struct search search = {&stencil, stencil.document};
    struct mkb_json_item root;

    stencils->attempts++;
    memcpy(stencil.document, document.data, document.size);
    if (!mkb_json_root(mkb_slice_of(stencil.document, document.size), &root) ||
        !find_gaps(&search, &root, stencil.document + 1))
        return true;
    if (!print_fillings(stencils, &stencil, document.size, quoted, err))
        return false;
    if (stencil.text_size > MOST_TEXT)
        return true;
    place_gaps(&stencil, stencils->text.data);
    if (!mkb_list_push(&stencils->all, stencil, err))
        return false;
    stencils->by_size[document.size] = (uint8_t)stencils->all.count;
    return true;
}

bool mkb_stencils_print(struct mkb_stencils *stencils, struct mkb_buf *out,
                        struct mkb_slice document, bool quoted, struct mkb_error *err)
{
    if (document.size < BLOCK || document.size >= MKB_STENCIL_DOCUMENT)
        return print(stencils, out, document, quoted, err);
    for (size_t number = stencils->by_size[document.size]; number;) {
        const struct mkb_stencil *stencil = &stencils->all.items[number - 1];

        if (fits(stencil, document))
            return fill_in(stencil, out, document.data) ||
                   print(stencils, out, document, quoted, err);
        number = stencil->older;
    }
    return print(stencils, out, document, quoted, err) &&
           (stencils->attempts == MOST_ATTEMPTS || try_to_learn(stencils, document, quoted, err));
}

void mkb_stencils_free(struct mkb_stencils *stencils)
{
    mkb_list_free(&stencils->all);
    mkb_buf_free(&stencils->text);
    mkb_buf_free(&stencils->scratch);
}
