#include "import/yaml_out.h"

#include "base/text.h"
#include "base/units.h"

void mkb_put_yaml_hex(struct mkb_buf *out, struct mkb_slice bytes)
{
    mkb_put_text(out, "x'");
    mkb_put_hex(out, bytes);
    mkb_put_byte(out, '\'');
}

/* YAML refuses these, or takes them for line breaks. */
static bool needs_escape(uint32_t c)
{
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029 || c == 0xfeff ||
           c == 0xfffe || c == 0xffff;
}

static size_t next_character(struct mkb_slice text, size_t at, uint32_t *c)
{
    *c = text.data[at];
    return *c < 0x80 ? 1 : MKB_MAX(mkb_utf8_decode(mkb_slice_after(text, at), c), 1);
}

static void put_escaped(struct mkb_buf *out, struct mkb_slice text)
{
    uint32_t c;

    for (size_t at = 0, size; at < text.size; at += size) {
        size = next_character(text, at, &c);
        if (c == '"' || c == '\\')
            mkb_put_byte(out, '\\');
        if (c == '\n' || c == '\t' || c == '\r')
            mkb_put_text(out, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
        else if (needs_escape(c))
            mkb_put_format(out, "\\u%04" PRIx32, c);
        else
            mkb_put_bytes(out, text.data + at, size);
    }
}

void mkb_put_yaml_string(struct mkb_buf *out, struct mkb_slice text)
{
    bool has_double = false, has_single = false, escapes = false;
    uint32_t c;

    for (size_t at = 0; at < text.size;) {
        at += next_character(text, at, &c);
        has_double |= c == '"' || c == '\\';
        has_single |= c == '\'';
        escapes |= needs_escape(c);
    }
    escapes |= has_double && has_single;

    uint8_t quote = has_double && !escapes ? '\'' : '"';

    mkb_put_byte(out, quote);
    if (escapes)
        put_escaped(out, text);
    else
        mkb_put_slice(out, text);
    mkb_put_byte(out, quote);
}

bool mkb_reads_as_text(struct mkb_slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] < ' ' && !mkb_is_space(bytes.data[i]))
            return false;
    }
    return mkb_is_utf8(bytes);
}

/* Other readers of YAML would take words such as "no" for something else than text. */
static bool is_plain(struct mkb_slice text)
{
    if (!text.size || !mkb_is_letter(text.data[0]) || text.data[text.size - 1] == ' ' ||
        mkb_slice_is(text, "null") || mkb_parse_bool(text, &(bool){false}))
        return false;
    for (size_t i = 1; i < text.size; i++) {
        uint8_t c = text.data[i];

        if (!mkb_is_letter(c) && !mkb_is_digit(c) && !(c && strchr(" _.-()", c)))
            return false;
    }
    return true;
}

void mkb_put_yaml_name(struct mkb_buf *out, struct mkb_slice text)
{
    if (is_plain(text))
        mkb_put_slice(out, text);
    else
        mkb_put_yaml_string(out, text);
}

void mkb_put_yaml_bytes(struct mkb_buf *out, struct mkb_slice bytes)
{
    if (mkb_reads_as_text(bytes))
        mkb_put_yaml_name(out, bytes);
    else
        mkb_put_yaml_hex(out, bytes);
}

void mkb_put_yaml_key(struct mkb_buf *out, const char *name)
{
    mkb_put_text(out, ", ");
    mkb_put_text(out, name);
    mkb_put_text(out, ": ");
}
