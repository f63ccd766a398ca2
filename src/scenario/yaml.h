/*
 * YAML as trees of nodes that know their place. A scenario is read one step at a time, so a million
 * steps never are one tree. Aliases are resolved, merge keys (<<) applied and repeated keys
 * refused. Every failure here has its file, line and column.
 */
#ifndef MKB_SCENARIO_YAML_H
#define MKB_SCENARIO_YAML_H

#include "base/arena.h"

enum mkb_yaml_kind {
    MKB_YAML_SCALAR,
    MKB_YAML_LIST,
    MKB_YAML_MAP
};

enum mkb_yaml_style {
    MKB_YAML_PLAIN, /* for a list or a mapping: block style */
    MKB_YAML_SINGLE_QUOTED,
    MKB_YAML_DOUBLE_QUOTED,
    MKB_YAML_LITERAL,
    MKB_YAML_FOLDED,
    MKB_YAML_FLOW, /* [...] or {...} */
};

struct mkb_source_text;

struct mkb_yaml {
    enum mkb_yaml_kind kind;
    enum mkb_yaml_style style;
    bool binary;           /* a !!binary scalar: `text` is the decoded bytes */
    struct mkb_slice text; /* a scalar's value, with a NUL after it; never typed: ON stays "ON" */
    size_t count;          /* of a list's items or a mapping's pairs */
    const struct mkb_yaml **items; /* a list's items, or a mapping's values */
    const struct mkb_yaml **keys;  /* a mapping's keys, all scalars */

    const struct mkb_source_text *source;
    size_t start, end; /* byte offsets in the source */
};

enum {
    MKB_YAML_MOST_DEPTH = 32,
    /* What all of a file's aliases together may stand for. */
    MKB_YAML_MOST_ALIASED_NODES = 1000000,
    MKB_YAML_MOST_ALIASED_BYTES = 256 << 20,
};

/* Takes the items of long lists at the top of a document as they are read. */
struct mkb_yaml_stream {
    void *context;
    bool (*wants)(const struct mkb_yaml *key);
    /* The item's nodes last only for the call, but their text as long as the arena. */
    bool (*item)(void *context, const struct mkb_yaml *key, const struct mkb_yaml *item,
                 struct mkb_error *err);
};

/* The one document in a UTF-8 source. A list that went to `stream` is empty in the tree. */
const struct mkb_yaml *mkb_yaml_read(const struct mkb_source_text *source,
                                     const struct mkb_yaml_stream *stream, struct mkb_arena *arena,
                                     struct mkb_error *err);

/* A copy of a tree's nodes, which shares their text. */
const struct mkb_yaml *mkb_yaml_keep(const struct mkb_yaml *node, struct mkb_arena *arena,
                                     struct mkb_error *err);

/* Whether a key is `name`, in any letter case and with - for _. */
bool mkb_yaml_key_is(const struct mkb_yaml *key, struct mkb_slice name);

/* Gives an error the node's place unless it has one, and returns false. */
bool mkb_yaml_blame(const struct mkb_yaml *node, struct mkb_error *err);

/* `return mkb_yaml_fail(node, err, "format", ...)`: an MKB_INVALID at the node. */
#define mkb_yaml_fail(node, err, ...)                                                              \
    (mkb_error_set(err, MKB_INVALID, 0, __VA_ARGS__), mkb_yaml_blame(node, err), mkb_failed())

/* `what` names the node in a message: "'each' must be a list". */
bool mkb_yaml_expect(const struct mkb_yaml *node, enum mkb_yaml_kind kind, const char *what,
                     struct mkb_error *err);

/* Whether a node is an unquoted nothing, ~ or null. */
bool mkb_yaml_is_null(const struct mkb_yaml *node);

/*
 * Takes a mapping apart: values[i] is the value of keys[i], or NULL. `keys` ends with NULL. Keys
 * match in any letter case, and with - for _. Any other key is an error with the nearest name.
 */
bool mkb_yaml_fields(const struct mkb_yaml *map, const char *what, const char *const keys[],
                     const struct mkb_yaml *values[], struct mkb_error *err);

/* Each of these leaves its result as it is when `node` is NULL, so set the default first. */

bool mkb_yaml_text(const struct mkb_yaml *node, const char *what, struct mkb_slice *text,
                   struct mkb_error *err);

/* true, yes, on, 1 and their opposites, in any letter case. */
bool mkb_yaml_bool(const struct mkb_yaml *node, const char *what, bool *value,
                   struct mkb_error *err);

/* Decimal digits, which _ may group (1_000_000), or 0x and hex digits. */
bool mkb_yaml_uint(const struct mkb_yaml *node, const char *what, uint64_t least, uint64_t most,
                   uint64_t *value, struct mkb_error *err);

/* 4096, 1.5G, 2GiB. K, M, G, T and KiB... are powers of 1024 as in MySQL; KB... of 1000. */
bool mkb_yaml_size(const struct mkb_yaml *node, const char *what, uint64_t *bytes,
                   struct mkb_error *err);

/* 90s, 28.5s, 250ms, 10us, 5m, 1h30m, 2d; a bare number is seconds. */
bool mkb_yaml_duration(const struct mkb_yaml *node, const char *what, uint64_t *microseconds,
                       struct mkb_error *err);

/* The index of the node's text, in any letter case, among `choices`, which ends with NULL. */
bool mkb_yaml_choice(const struct mkb_yaml *node, const char *what, const char *const choices[],
                     size_t *index, struct mkb_error *err);

#endif
