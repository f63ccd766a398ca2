#include "scenario/source.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "binlog/event.h"
#include "dialect/charset.h"

enum {
    UNIT_ESCAPE_SIZE = 6
};

void mkb_source_advance(struct mkb_source_text *source, size_t size)
{
    if (!size)
        return;

    const uint8_t *line = source->text.data, *end = line + size;

    for (const uint8_t *at; line < end && (at = memchr(line, '\n', (size_t)(end - line)));) {
        source->lines_before++;
        source->columns_before = 0;
        line = at + 1;
    }
    for (; line < end; line++)
        source->columns_before += (*line & 0xc0) != 0x80;
    source->text = mkb_slice_of(end, source->text.size - size);
}

bool mkb_source_blame(const struct mkb_source_text *source, size_t offset, struct mkb_error *err)
{
    struct mkb_source_text rest = *source;

    mkb_source_advance(&rest, MKB_MIN(offset, source->text.size));
    return mkb_error_at_line(err, source->name, rest.lines_before + 1, rest.columns_before + 1);
}

int mkb_source_open(const char *path, struct mkb_error *err)
{
    int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
                               : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

    if (fd < 0)
        mkb_fail_errno(err, mkb_source_name(path), "open");
    return fd;
}

const char *mkb_source_name(const char *path)
{
    return strcmp(path, "-") ? path : "<stdin>";
}

bool mkb_source_read(int fd, const char *name, size_t most, struct mkb_buf *out,
                     struct mkb_error *err)
{
    while (most) {
        size_t wanted = MKB_MIN(most, MKB_MAX(out->size, (size_t)16 << 10));
        uint8_t *room = mkb_buf_reserve(out, wanted);

        if (!room)
            return mkb_fail_memory(err);

        ssize_t got = read(fd, room, wanted);

        if (got <= 0)
            return got == 0 || mkb_fail_errno(err, name, "read");
        out->size += (size_t)got;
        most -= (size_t)got;
    }
    return true;
}

bool mkb_source_load(const char *path, size_t most, struct mkb_buf *out, struct mkb_error *err)
{
    int fd = mkb_source_open(path, err);
    bool ok = fd >= 0 && mkb_source_read(fd, mkb_source_name(path), most, out, err);

    if (fd >= 0)
        close(fd);
    return ok;
}

bool mkb_source_is_utf16(struct mkb_slice start)
{
    return mkb_slice_starts_with(start, MKB_LITERAL("\xff\xfe")) ||
           mkb_slice_starts_with(start, MKB_LITERAL("\xfe\xff"));
}

static bool convert_utf16(struct mkb_buf *text, const char *name, struct mkb_error *err)
{
    enum {
        UTF16_GENERAL_CI = 54,
        UTF16LE_GENERAL_CI = 56
    };
    const struct mkb_charset *utf16 =
        mkb_collation_by_id(text->data[0] == 0xff ? UTF16LE_GENERAL_CI : UTF16_GENERAL_CI)->charset;
    struct mkb_slice units = mkb_slice_after(mkb_buf_slice(text), 2);
    size_t valid = mkb_charset_span(utf16, units, SIZE_MAX);
    struct mkb_buf utf8 = {0};
    bool ok = mkb_charset_convert(&utf8, mkb_charset_utf8(), utf16, mkb_slice_of(units.data, valid),
                                  NULL, err);

    mkb_buf_free(text);
    *text = utf8;
    if (!ok || valid == units.size)
        return ok;
    mkb_fail(err, MKB_INVALID, "the file starts as UTF-16 but is not here; save it as UTF-8");
    return mkb_source_blame(&(struct mkb_source_text){name, mkb_buf_slice(text)}, text->size, err);
}

/* The UTF-16 unit of a \uXXXX at the start of `text`, or 0. */
static unsigned long escaped_unit(struct mkb_slice text)
{
    char digits[5] = "", *end;

    if (text.size < UNIT_ESCAPE_SIZE || !mkb_slice_starts_with(text, MKB_LITERAL("\\u")))
        return 0;
    memcpy(digits, text.data + 2, 4);

    unsigned long unit = strtoul(digits, &end, 16);

    return *end ? 0 : unit;
}

/* JSON writes an emoji as two \u escapes, which libyaml lacks; it has one \U for it. */
static void join_surrogates(struct mkb_buf *json)
{
    size_t kept = 0;

    for (size_t at = 0; at < json->size;) {
        struct mkb_slice rest = mkb_slice_after(mkb_buf_slice(json), at);
        unsigned long high = escaped_unit(rest);
        unsigned long low = high ? escaped_unit(mkb_slice_after(rest, UNIT_ESCAPE_SIZE)) : 0;

        if (high >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
            kept += (size_t)snprintf((char *)json->data + kept, 2 * (size_t)UNIT_ESCAPE_SIZE,
                                     "\\U%08lX", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            at += 2 * (size_t)UNIT_ESCAPE_SIZE;
            continue;
        }
        if (rest.data[0] == '\\' && rest.size > 1)
            json->data[kept++] = json->data[at++];
        json->data[kept++] = json->data[at++];
    }
    json->size = kept;
}

static bool is_json(struct mkb_slice text)
{
    text = mkb_slice_trim(text);
    return mkb_slice_starts_with(text, MKB_LITERAL("{")) &&
           mkb_slice_starts_with(mkb_slice_trim(mkb_slice_after(text, 1)), MKB_LITERAL("\""));
}

static bool check_is_text(struct mkb_slice text, const char *name, struct mkb_error *err)
{
    if (mkb_slice_starts_with(text, MKB_LITERAL("\x1f\x8b")))
        mkb_fail(err, MKB_INVALID,
                 "the file is compressed with gzip; unpack it, or pipe a dump through zcat and "
                 "give - and --sql");
    else if (mkb_slice_starts_with(text, MKB_LITERAL(MKB_MAGIC)))
        mkb_fail(err, MKB_INVALID,
                 "this is a binary log; 'mkbinlog import' makes a scenario of it");
    else if (text.size && memchr(text.data, 0, MKB_MIN(text.size, 2)))
        mkb_fail(err, MKB_INVALID,
                 "the file has NUL bytes, like UTF-16 with no byte order mark; save it as UTF-8");
    else
        return true;
    return mkb_error_at_line(err, name, 1, 1);
}

bool mkb_source_decode(struct mkb_buf *text, const char *name, struct mkb_error *err)
{
    if (mkb_source_is_utf16(mkb_buf_slice(text)) && !convert_utf16(text, name, err))
        return false;
    while (mkb_slice_starts_with(mkb_buf_slice(text), MKB_LITERAL("\xef\xbb\xbf")))
        memmove(text->data, text->data + 3, text->size -= 3);
    if (is_json(mkb_buf_slice(text)))
        join_surrogates(text);
    return check_is_text(mkb_buf_slice(text), name, err);
}
