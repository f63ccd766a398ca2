#include "scenario/yaml_text.h"

#include "base/text.h"
#include "scenario/source.h"

struct mkb_slice mkb_yaml_typed(const struct mkb_yaml *scalar)
{
    const uint8_t *at = scalar->source->text.data + scalar->start;
    const uint8_t *end = scalar->source->text.data + scalar->end;

    while (at < end && (*at == '&' || *at == '!')) {
        while (at < end && !mkb_is_space(*at))
            at++;
        while (at < end && mkb_is_space(*at))
            at++;
    }
    if (scalar->style == MKB_YAML_LITERAL || scalar->style == MKB_YAML_FOLDED) {
        while (at < end && *at != '\n' && *at != '\r')
            at++;
    } else if (scalar->style != MKB_YAML_PLAIN && end - at >= 2) {
        at++;
        end--;
    }
    return mkb_slice_of(at, (size_t)(end - at));
}

struct mkb_yaml_walk mkb_yaml_walk_start(const struct mkb_yaml *scalar)
{
    return (struct mkb_yaml_walk){
        .scalar = scalar,
        .in_source = (size_t)(mkb_yaml_typed(scalar).data - scalar->source->text.data)};
}

static void pass_escape(struct mkb_yaml_walk *walk)
{
    const uint8_t *source = walk->scalar->source->text.data;
    struct mkb_slice value = walk->scalar->text;
    uint8_t letter = source[++walk->in_source];
    uint32_t character;

    if (letter == '\n' || letter == '\r') {
        while (mkb_is_space(source[walk->in_source]))
            walk->in_source++;
        return;
    }
    walk->in_source += letter == 'x' ? 3 : letter == 'u' ? 5 : letter == 'U' ? 9 : 1;
    value = mkb_slice_after(value, walk->in_value);

    size_t size = mkb_utf8_decode(value, &character);

    walk->in_value += size ? size : 1;
}

size_t mkb_yaml_walk_to(struct mkb_yaml_walk *walk, size_t in_value)
{
    static const uint8_t next_line[] = {0xc2, 0x85}; /* a line break to YAML 1.1 */
    const struct mkb_yaml *scalar = walk->scalar;
    const uint8_t *source = scalar->source->text.data, *value = scalar->text.data;

    if (scalar->binary)
        return scalar->start;
    in_value = MKB_MIN(in_value, scalar->text.size);
    while (walk->in_source < scalar->end && walk->in_value < in_value) {
        uint8_t typed = source[walk->in_source];

        if (scalar->style == MKB_YAML_DOUBLE_QUOTED && typed == '\\') {
            pass_escape(walk);
        } else if (scalar->end - walk->in_source >= 2 &&
                   !memcmp(source + walk->in_source, next_line, 2)) {
            walk->in_source += 2;
            walk->passed_break = true;
        } else if (typed == value[walk->in_value] || mkb_is_space(typed)) {
            walk->passed_break |= typed == '\n' || typed == '\r';
            walk->in_value += typed == value[walk->in_value];
            walk->in_source += 1 + (scalar->style == MKB_YAML_SINGLE_QUOTED && typed == '\'');
        } else {
            walk->in_value++;
        }
    }

    size_t offset = walk->in_source;

    while (in_value < scalar->text.size && !mkb_is_space(value[in_value]) && offset < scalar->end &&
           mkb_is_space(source[offset]))
        offset++;
    return offset;
}

bool mkb_yaml_library_breaks_at(const struct mkb_yaml *scalar, size_t offset)
{
    enum {
        MARGIN = 80 /* libyaml and PyYAML wrap at the first lone space past it */
    };
    struct mkb_slice file = scalar->source->text;
    const uint8_t *end = file.data + offset, *line = memrchr(file.data, '\n', offset);
    size_t column = 0, last_chance = 0;

    line = line ? line + 1 : file.data;
    if (scalar->style == MKB_YAML_FOLDED)
        return false;
    /* In single quotes they write a line break as an empty line. */
    if (scalar->style == MKB_YAML_SINGLE_QUOTED) {
        const uint8_t *next = end + (*end == '\r') + 1;

        if (mkb_slice_trim(mkb_slice_of(line, (size_t)(end - line))).size == 0 || *next == '\n' ||
            *next == '\r')
            return true;
    }
    for (const uint8_t *at = line; at < end; at++) {
        if (*at == ' ' && at > line && at[-1] != ' ' && at[1] != ' ')
            last_chance = column;
        column += (*at & 0xc0) != 0x80;
    }
    return column > MARGIN && last_chance <= MARGIN;
}
