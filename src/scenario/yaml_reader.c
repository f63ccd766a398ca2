/* From libyaml's events to trees, within limits. */
#include <openssl/evp.h>
#include <yaml.h>

#include "base/map.h"
#include "dialect/charset.h"
#include "scenario/source.h"
#include "scenario/yaml.h"

/* How much a tree holds once its aliases are expanded. */
struct extent {
    uint64_t nodes, bytes;
};

struct anchor {
    const struct mkb_yaml *node; /* NULL while it is being read */
    struct extent extent;
    unsigned height;
};

typedef MKB_LIST(const struct mkb_yaml *) node_list;

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the next one */
    const struct mkb_source_text *source;
    const struct mkb_yaml_stream *stream;
    struct mkb_arena *lasting, passing, *nodes;
    struct mkb_map anchors;
    struct extent seen, aliased;
    unsigned deepest;
    bool ascii;
    size_t character, byte; /* libyaml's marks count characters; this is the last one looked up */
    struct mkb_error *err;
};

static const struct mkb_yaml *read_node(struct reader *reader, unsigned depth,
                                        const struct mkb_yaml *streamed_key);

static size_t offset_of(struct reader *reader, yaml_mark_t mark)
{
    struct mkb_slice text = reader->source->text;

    if (reader->ascii)
        return MKB_MIN(mark.index, text.size);
    for (; reader->character < mark.index && reader->byte < text.size; reader->character++) {
        while (++reader->byte < text.size && (text.data[reader->byte] & 0xc0) == 0x80)
            continue;
    }
    for (; reader->character > mark.index; reader->character--) {
        while (--reader->byte && (text.data[reader->byte] & 0xc0) == 0x80)
            continue;
    }
    return reader->byte;
}

#define fail_here(reader, ...)                                                                     \
    (mkb_fail((reader)->err, MKB_INVALID, __VA_ARGS__),                                            \
     mkb_source_blame((reader)->source, offset_of(reader, (reader)->event.start_mark),             \
                      (reader)->err),                                                              \
     mkb_failed())

static const char *syntax_hint(const yaml_parser_t *parser, struct mkb_slice text, size_t at)
{
    size_t nearby = MKB_MIN(at, 100);

    if (parser->error == YAML_READER_ERROR)
        return strstr(parser->problem, "UTF-8") || strstr(parser->problem, "Unicode")
                   ? "save the file as UTF-8"
                   : "in SQL, write such a byte in hex, as in X'1B'";
    if (text.size - at >= 3 && !memcmp(text.data + at, "```", 3))
        return "remove the Markdown fence";
    if (memmem(text.data + at - nearby, nearby, "\xc2\xa0", 2))
        return "a no-break space comes before this, so type an ordinary one there";
    if ((at < text.size && text.data[at] == '\t') || strstr(parser->problem, "tab character"))
        return "indent with spaces, not tabs";
    if (strstr(parser->problem, "mapping values"))
        return "check the indentation, and if the ': ' is part of SQL, put that after |";
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return "YAML reads \\ in double quotes; put SQL that has one after |";
    if (strstr(parser->problem, "cannot start any token"))
        return "put text that starts with `, @ or % in quotes";
    if (strstr(parser->problem, "',' or"))
        return "close the bracket, and put SQL inside { } or [ ] in double quotes";
    return strstr(parser->problem, "end of stream") ? "close the quote"
                                                    : "check the indentation and the quotes";
}

static bool fail_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    struct mkb_slice text = reader->source->text;

    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return mkb_fail_memory(reader->err);

    size_t at = parser->error == YAML_READER_ERROR ? parser->problem_offset
                                                   : offset_of(reader, parser->problem_mark);

    mkb_fail(reader->err, MKB_INVALID, "bad YAML: %s", parser->problem);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        mkb_error_append(reader->err, " (%s from line %zu)", parser->context,
                         parser->context_mark.line + 1);
    mkb_error_append(reader->err, "; %s", syntax_hint(parser, text, MKB_MIN(at, text.size)));
    return mkb_source_blame(reader->source, at, reader->err);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

static bool decode_binary(struct reader *reader, struct mkb_yaml *node)
{
    uint8_t *text = (uint8_t *)node->text.data;
    size_t digits = 0, padding = 0;

    for (size_t i = 0; i < node->text.size; i++) {
        if (!mkb_is_space(text[i]))
            text[digits++] = text[i];
    }
    while (padding < MKB_MIN(digits, 2) && text[digits - 1 - padding] == '=')
        padding++;

    uint8_t *bytes = mkb_arena_alloc(reader->lasting, digits + 1, reader->err);

    if (!bytes)
        return false;

    int size = digits <= INT32_MAX ? EVP_DecodeBlock(bytes, text, (int)digits) : -1;

    if (size < (int)padding)
        return fail_here(reader, "a !!binary value must be base64");
    node->text = mkb_slice_of(bytes, (size_t)size - padding);
    bytes[node->text.size] = 0;
    node->binary = true;
    return true;
}

static bool read_scalar(struct reader *reader, struct mkb_yaml *node)
{
    static const enum mkb_yaml_style styles[] = {
        [YAML_SINGLE_QUOTED_SCALAR_STYLE] = MKB_YAML_SINGLE_QUOTED,
        [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = MKB_YAML_DOUBLE_QUOTED,
        [YAML_LITERAL_SCALAR_STYLE] = MKB_YAML_LITERAL,
        [YAML_FOLDED_SCALAR_STYLE] = MKB_YAML_FOLDED,
    };
    const yaml_event_t *event = &reader->event;
    const char *tag = (const char *)event->data.scalar.tag;

    node->style = styles[event->data.scalar.style];
    node->text = mkb_slice_of(event->data.scalar.value, event->data.scalar.length);
    node->text.data = (uint8_t *)mkb_arena_text(reader->lasting, node->text, reader->err);
    reader->seen.bytes += node->text.size;
    if (!node->text.data)
        return false;
    if (tag && !strcmp(tag, "tag:yaml.org,2002:binary"))
        return decode_binary(reader, node);
    if (tag && strncmp(tag, "tag:yaml.org,2002:", strlen("tag:yaml.org,2002:")) != 0)
        return fail_here(reader, "unknown YAML tag '%.100s'; put text that starts with ! in quotes",
                         tag);
    return true;
}

static bool read_list(struct reader *reader, struct mkb_yaml *node, unsigned depth,
                      const struct mkb_yaml *streamed_key)
{
    node_list items = {0};

    node->kind = MKB_YAML_LIST;
    if (reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE)
        node->style = MKB_YAML_FLOW;
    if (!advance(reader))
        return false;
    while (reader->event.type != YAML_SEQUENCE_END_EVENT) {
        if (streamed_key) {
            mkb_arena_reset(&reader->passing);
            reader->nodes = &reader->passing;
        }

        const struct mkb_yaml *item = read_node(reader, depth + 1, NULL);

        if (streamed_key)
            reader->nodes = reader->lasting;
        if (!item || !(streamed_key ? reader->stream->item(reader->stream->context, streamed_key,
                                                           item, reader->err)
                                    : mkb_list_push_in(reader->nodes, &items, item, reader->err)))
            return false;
    }
    node->items = items.items;
    node->count = items.count;
    return true;
}

struct pairs {
    node_list keys, values;
    struct mkb_map index; /* of the keys after the first few */
};

/* A key that is there already is an error, unless it is being merged in. */
static bool add_pair(struct reader *reader, struct pairs *pairs, const struct mkb_yaml *key,
                     const struct mkb_yaml *value, bool merging)
{
    enum {
        FEW = 16
    };
    bool repeated = mkb_map_find(&pairs->index, key->text);

    for (size_t i = 0; i < MKB_MIN(pairs->keys.count, FEW); i++)
        repeated |= mkb_slice_equal(pairs->keys.items[i]->text, key->text);
    if (repeated)
        return merging || mkb_yaml_fail(key, reader->err, "'%.*s' is given twice; keep one",
                                        MKB_SHOW(key->text));
    return (pairs->keys.count < FEW || mkb_map_insert(&pairs->index, key->text, reader->err)) &&
           mkb_list_push_in(reader->nodes, &pairs->keys, key, reader->err) &&
           mkb_list_push_in(reader->nodes, &pairs->values, value, reader->err);
}

static bool merge(struct reader *reader, struct pairs *pairs, const struct mkb_yaml *from)
{
    if (from->kind == MKB_YAML_SCALAR)
        return mkb_yaml_fail(from, reader->err, "<< takes a mapping, or a list of them");
    for (size_t i = 0; i < from->count; i++) {
        if (from->kind == MKB_YAML_LIST
                ? !merge(reader, pairs, from->items[i])
                : !add_pair(reader, pairs, from->keys[i], from->items[i], true))
            return false;
    }
    return true;
}

static bool read_pairs(struct reader *reader, struct pairs *pairs, unsigned depth)
{
    const struct mkb_yaml *merged = NULL;

    while (reader->event.type != YAML_MAPPING_END_EVENT) {
        const struct mkb_yaml *key = read_node(reader, depth + 1, NULL);

        if (!key || !mkb_yaml_expect(key, MKB_YAML_SCALAR, "a key", reader->err))
            return false;

        bool streams = depth == 1 && reader->stream && reader->stream->wants(key);
        const struct mkb_yaml *value = read_node(reader, depth + 1, streams ? key : NULL);

        if (!value)
            return false;
        if (!merged && key->style == MKB_YAML_PLAIN && mkb_slice_is(key->text, "<<"))
            merged = value;
        else if (!add_pair(reader, pairs, key, value, false))
            return false;
    }
    return !merged || merge(reader, pairs, merged);
}

static bool read_map(struct reader *reader, struct mkb_yaml *node, unsigned depth)
{
    struct pairs pairs = {0};

    node->kind = MKB_YAML_MAP;
    if (reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE)
        node->style = MKB_YAML_FLOW;

    bool ok = advance(reader) && read_pairs(reader, &pairs, depth);

    mkb_map_free(&pairs.index);
    node->keys = pairs.keys.items;
    node->items = pairs.values.items;
    node->count = pairs.keys.count;
    return ok;
}

static bool reach(struct reader *reader, unsigned depth)
{
    reader->deepest = MKB_MAX(reader->deepest, depth);
    return depth <= MKB_YAML_MOST_DEPTH ||
           fail_here(reader, "YAML is nested more than %d deep", MKB_YAML_MOST_DEPTH);
}

static bool read_alias(struct reader *reader, unsigned depth, const struct mkb_yaml **node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct mkb_map_entry *entry = mkb_map_find(&reader->anchors, mkb_slice_text(name));
    const struct anchor *anchor = entry ? entry->pointer : NULL;

    if (!anchor)
        return fail_here(reader, "no anchor &%.100s comes before this alias", name);
    if (!anchor->node)
        return fail_here(reader, "the alias *%.100s is inside its own anchor", name);
    reader->seen.nodes += anchor->extent.nodes;
    reader->seen.bytes += anchor->extent.bytes;
    reader->aliased.nodes += anchor->extent.nodes;
    reader->aliased.bytes += anchor->extent.bytes;
    if (reader->aliased.nodes > MKB_YAML_MOST_ALIASED_NODES ||
        reader->aliased.bytes > MKB_YAML_MOST_ALIASED_BYTES)
        return fail_here(reader,
                         "aliases expand to more than the limit of %d nodes or %d MiB; use "
                         "'generate' for repetition",
                         MKB_YAML_MOST_ALIASED_NODES, MKB_YAML_MOST_ALIASED_BYTES >> 20);
    *node = anchor->node;
    return reach(reader, depth + anchor->height - 1) && advance(reader);
}

static const struct mkb_yaml *read_content(struct reader *reader, unsigned depth,
                                           const struct mkb_yaml *streamed_key)
{
    struct mkb_yaml *node = mkb_arena_new(reader->nodes, struct mkb_yaml, 1, reader->err);
    yaml_event_type_t type = reader->event.type;

    if (!node || !reach(reader, depth - (type == YAML_SCALAR_EVENT)))
        return NULL;
    reader->seen.nodes++;
    node->source = reader->source;
    node->start = offset_of(reader, reader->event.start_mark);
    if (type == YAML_SCALAR_EVENT           ? !read_scalar(reader, node)
        : type == YAML_SEQUENCE_START_EVENT ? !read_list(reader, node, depth, streamed_key)
                                            : !read_map(reader, node, depth))
        return NULL;
    node->end = offset_of(reader, reader->event.end_mark);
    return advance(reader) ? node : NULL;
}

static const struct mkb_yaml *read_anchored(struct reader *reader, unsigned depth, const char *name)
{
    struct anchor *anchor = mkb_arena_new(reader->lasting, struct anchor, 1, reader->err);
    struct mkb_map_entry *entry =
        anchor ? mkb_map_insert(&reader->anchors, mkb_slice_text(name), reader->err) : NULL;
    struct mkb_arena *nodes = reader->nodes;
    struct extent before = reader->seen;
    unsigned deepest = reader->deepest;

    if (!entry)
        return NULL;
    entry->pointer = anchor;
    reader->nodes = reader->lasting;
    reader->deepest = 0;
    anchor->node = read_content(reader, depth, NULL);
    anchor->extent.nodes = reader->seen.nodes - before.nodes;
    anchor->extent.bytes = reader->seen.bytes - before.bytes;
    anchor->height = reader->deepest + 1 - depth;
    reader->deepest = MKB_MAX(reader->deepest, deepest);
    reader->nodes = nodes;
    return anchor->node;
}

static const struct mkb_yaml *read_node(struct reader *reader, unsigned depth,
                                        const struct mkb_yaml *streamed_key)
{
    const yaml_event_t *event = &reader->event;
    const struct mkb_yaml *node = NULL;

    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, &node) ? node : NULL;

    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_SEQUENCE_START_EVENT
                                    ? event->data.sequence_start.anchor
                                    : event->data.mapping_start.anchor;

    return anchor ? read_anchored(reader, depth, (const char *)anchor)
                  : read_content(reader, depth, streamed_key);
}

static bool advance_twice(struct reader *reader)
{
    bool first = advance(reader);

    return first && advance(reader);
}

static bool expect_end(struct reader *reader)
{
    if (!advance(reader))
        return false;
    /* A closing --- opens a document with nothing in it, which loses nothing. */
    while (reader->event.type == YAML_DOCUMENT_START_EVENT) {
        size_t start = offset_of(reader, reader->event.start_mark);

        if (!advance(reader))
            return false;
        if (reader->event.type != YAML_SCALAR_EVENT || reader->event.data.scalar.length) {
            mkb_fail(reader->err, MKB_INVALID,
                     "a second YAML document starts here; remove the --- or make two scenarios");
            return mkb_source_blame(reader->source, start, reader->err);
        }
        if (!advance_twice(reader))
            return false;
    }
    return true;
}

static const struct mkb_yaml *read_document(struct reader *reader)
{
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        mkb_fail(reader->err, MKB_INVALID, "the scenario is empty; it needs at least 'steps'");
        mkb_source_blame(reader->source, 0, reader->err);
        return NULL;
    }

    const struct mkb_yaml *root = advance(reader) ? read_node(reader, 1, NULL) : NULL;

    return root && expect_end(reader) ? root : NULL;
}

const struct mkb_yaml *mkb_yaml_read(const struct mkb_source_text *source,
                                     const struct mkb_yaml_stream *stream, struct mkb_arena *arena,
                                     struct mkb_error *err)
{
    struct reader reader = {.source = source,
                            .stream = stream,
                            .lasting = arena,
                            .nodes = arena,
                            .ascii = mkb_is_ascii(source->text),
                            .err = err};

    if (!yaml_parser_initialize(&reader.parser)) {
        mkb_fail_memory(err);
        return NULL;
    }
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser,
                                 source->text.size ? source->text.data : (const uint8_t *)"",
                                 source->text.size);

    const struct mkb_yaml *root = read_document(&reader);

    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    mkb_map_free(&reader.anchors);
    mkb_arena_free(&reader.passing);
    return root;
}
