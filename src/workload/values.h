/*
 * The values of one column. A field is a pure function of a random draw and, in a column that
 * counts, of the row's serial; its size is known without its bytes.
 */
#ifndef MKB_WORKLOAD_VALUES_H
#define MKB_WORKLOAD_VALUES_H

#include "engine/catalog.h"
#include "types/value.h"
#include "workload/workload.h"

enum mkb_values_kind {
    /* A number between `first` and `last`, in the units given. */
    MKB_VALUES_INTEGER, /* also YEAR, ENUM and SET, as they are packed */
    MKB_VALUES_BIT,
    MKB_VALUES_DECIMAL, /* of the last of `scale` digits */
    MKB_VALUES_REAL,    /* the same */
    MKB_VALUES_TIME,    /* microseconds */
    MKB_VALUES_DATETIME,
    MKB_VALUES_TIMESTAMP,
    /* A string with between `first` and `last` characters. */
    MKB_VALUES_LETTERS,
    MKB_VALUES_BYTES,
    MKB_VALUES_WORDS,
    /* One of `templates`. */
    MKB_VALUES_TEMPLATES,
};

/* Bytes of a template that each take one of the `radix` values from `least` on. */
struct mkb_blank {
    uint32_t offset, size;
    uint8_t least, radix;
};

struct mkb_template {
    struct mkb_slice field; /* no data for NULL */
    const struct mkb_blank *blanks;
    uint32_t blank_count;
    uint64_t weight_through; /* the sum of the weights up to this one's */
};

/* Random letters are the sums of two windows on this, which is far quicker than drawing each. */
#define MKB_NOISE_STARTS 4096
#define MKB_NOISE_WINDOW 256
struct mkb_noise {
    uint8_t letters[MKB_NOISE_STARTS + MKB_NOISE_WINDOW]; /* 0 to 25 */
};

#define MKB_NULL_DRAWS 65536

struct mkb_values {
    enum mkb_values_kind kind;
    uint32_t nulls;      /* of MKB_NULL_DRAWS */
    uint32_t fixed_size; /* of every field that is not NULL; 0 if they differ */
    uint8_t prefix_size, char_size, scale;
    bool counts, wraps;
    uint64_t salt;

    /* Two's complement, unless the column is unsigned. */
    uint64_t first, last, step;
    uint64_t choices;     /* from `first` to `last`; set by mkb_values_settle */
    uint64_t least, most; /* how far constraints may move them, and a counter may go past `last` */

    /*
     * A column that counts takes its values in order: row `base` the one at `start`. One that wraps
     * moves on every `period` rows, and goes round. A string counts in its first `lead` characters.
     */
    uint64_t base, start, period, capacity;
    uint8_t lead, lead_radix;

    const struct mkb_template *templates;
    size_t template_count;
    const struct mkb_type *type;
    const struct mkb_noise *noise;
};

static inline bool mkb_values_are_numbers(const struct mkb_values *values)
{
    return values->kind <= MKB_VALUES_TIMESTAMP;
}

static inline bool mkb_values_are_strings(const struct mkb_values *values)
{
    return values->kind >= MKB_VALUES_LETTERS && values->kind <= MKB_VALUES_WORDS;
}

/* What making a column's values takes. They live in `context.arena`. */
struct mkb_values_maker {
    struct mkb_value_context context; /* strict */
    const struct mkb_noise *noise;
    const struct mkb_column *column;
    const struct mkb_column_rules *rules;
    bool holds_json; /* as text, under a CHECK that says so */
    struct mkb_values *values;
    MKB_LIST(struct mkb_template) templates;
    struct mkb_buf text, field;
};

/* values.c */

void mkb_noise_init(struct mkb_noise *noise);

/* What suits the type. `modest` keeps numbers small, so that sums and products of them fit. */
bool mkb_values_default(struct mkb_values_maker *maker, bool modest);

/* Derives what follows from the other members; call it after changing them. */
void mkb_values_settle(struct mkb_values *values);

/* A column that has this field, which is borrowed, in every row. */
const struct mkb_values *mkb_values_constant(struct mkb_arena *arena, struct mkb_slice field,
                                             struct mkb_error *err);

/* Whether `a` is below `b`, as numbers of these values. */
bool mkb_values_less(const struct mkb_values *values, uint64_t a, uint64_t b);

/* The number that gives the field in `maker->field`, or one next to it. */
bool mkb_values_number(struct mkb_values_maker *maker, uint64_t *number);

/* templates.c */

/* These leave a packed field in `maker->field`. Text is UTF-8, as a scenario would spell it. */
bool mkb_values_pack(struct mkb_values_maker *maker, const struct mkb_value *value);
bool mkb_values_pack_text(struct mkb_values_maker *maker, struct mkb_slice text, bool binary);

/* Each of these adds to the column's templates, and makes it take its values from them. */
bool mkb_template_add(struct mkb_values_maker *maker, uint64_t weight); /* of `maker->field` */
bool mkb_template_add_null(struct mkb_values_maker *maker, uint64_t weight);
/* `#` is a digit, `?` a letter, and `\` makes the next character plain. */
bool mkb_template_add_pattern(struct mkb_values_maker *maker, struct mkb_slice pattern);
/* Those that JSON, geometry, vectors and addresses get by default. */
bool mkb_template_add_json(struct mkb_values_maker *maker);
bool mkb_template_add_geometry(struct mkb_values_maker *maker);
bool mkb_template_add_vector(struct mkb_values_maker *maker);
bool mkb_template_add_address(struct mkb_values_maker *maker);

/* edge.c */

bool mkb_template_add_edges(struct mkb_values_maker *maker);

/* request.c */

/* Changes the default values as asked. `*culprit` is set on failure. */
bool mkb_values_request(struct mkb_values_maker *maker, const struct mkb_workload_request *request,
                        const void **culprit);

#endif
