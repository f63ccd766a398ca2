/* UUIDs, GTIDs and GTID sets as text. */
#include "binlog/gtid_set.h"

#include "base/text.h"
#include "base/uuid.h"

enum {
    UUID_TEXT_SIZE = 36
};

/* With or without hyphens and braces, in any letter case. */
static bool parse_source_uuid(uint8_t uuid[MKB_UUID_SIZE], struct mkb_slice text,
                              struct mkb_error *err)
{
    struct mkb_slice rest = mkb_slice_trim(text);

    if (rest.size > 2 && rest.data[0] == '{' && rest.data[rest.size - 1] == '}')
        rest = mkb_slice_of(rest.data + 1, rest.size - 2);
    return mkb_parse_uuid(rest, uuid) ||
           mkb_fail(err, MKB_INVALID,
                    "'%.*s' is not a UUID, such as 3e11fa47-71ca-11e1-9e33-c80aa9429562",
                    MKB_SHOW(text));
}

void mkb_visit_uuid(struct mkb_decoder *decoder, const uint8_t *from,
                    const uint8_t uuid[MKB_UUID_SIZE])
{
    char room[UUID_TEXT_SIZE + 1];
    struct mkb_buf text = mkb_buf_fixed(room, sizeof room);

    mkb_put_uuid(&text, uuid);
    mkb_visit_text(decoder, "uuid", from, mkb_buf_slice(&text));
}

bool mkb_gtid_source_tag(struct mkb_gtid_source *source, struct mkb_slice tag)
{
    memset(source->tag, 0, sizeof source->tag);
    if (tag.size > MKB_MAX_TAG_SIZE)
        return false;
    for (size_t i = 0; i < tag.size; i++) {
        uint8_t c = mkb_lower(tag.data[i]);

        if (!mkb_is_letter(c) && c != '_' && !(i && mkb_is_digit(c)))
            return false;
        source->tag[i] = (char)c;
    }
    return true;
}

static bool parse_number(struct mkb_slice text, uint64_t *number, struct mkb_error *err)
{
    return (mkb_parse_uint(text, number) && *number >= 1 && *number <= MKB_MAX_GTID_NUMBER) ||
           mkb_fail(err, MKB_INVALID, "'%.*s' is not a GTID's number, which is from 1 to %" PRIu64,
                    MKB_SHOW(text), MKB_MAX_GTID_NUMBER);
}

static bool parse_tag(struct mkb_gtid_source *source, struct mkb_slice text, struct mkb_error *err)
{
    return (text.size && mkb_gtid_source_tag(source, text)) ||
           mkb_fail(err, MKB_INVALID,
                    "'%.*s' is not a GTID's tag, which is a letter or _ and then at most 31 "
                    "letters, digits or _",
                    MKB_SHOW(text));
}

bool mkb_gtid_parse(struct mkb_gtid *gtid, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    struct mkb_slice item;

    *gtid = (struct mkb_gtid){0};
    if (!parse_source_uuid(gtid->source.uuid, mkb_take_item(&in, ':'), err))
        return false;
    item = mkb_take_item(&in, ':');
    if (in.overrun)
        return parse_number(item, &gtid->number, err);
    return parse_tag(&gtid->source, item, err) &&
           parse_number(mkb_slice_trim(mkb_take_rest(&in)), &gtid->number, err);
}

static void print_tag(struct mkb_buf *out, const struct mkb_gtid_source *source)
{
    if (source->tag[0]) {
        mkb_put_byte(out, ':');
        mkb_put_text(out, source->tag);
    }
}

void mkb_gtid_print(struct mkb_buf *out, const struct mkb_gtid *gtid)
{
    mkb_put_uuid(out, gtid->source.uuid);
    print_tag(out, &gtid->source);
    mkb_put_byte(out, ':');
    mkb_put_uint(out, gtid->number);
}

static bool parse_interval(struct mkb_gtid_set *set, const struct mkb_gtid_source *source,
                           struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    uint64_t first, last;

    if (!parse_number(mkb_take_item(&in, '-'), &first, err))
        return false;
    last = first;
    if (!in.overrun && !parse_number(mkb_slice_trim(mkb_take_rest(&in)), &last, err))
        return false;
    if (last < first)
        return mkb_fail(err, MKB_INVALID, "the GTID range %.*s runs backwards", MKB_SHOW(text));
    return mkb_gtid_set_add(set, source, first, last + 1, err);
}

static bool parse_member(struct mkb_gtid_set *set, struct mkb_slice text, struct mkb_error *err)
{
    struct mkb_cursor in = mkb_cursor_of(text);
    struct mkb_gtid_source source = {0};
    bool ok = parse_source_uuid(source.uuid, mkb_take_item(&in, ':'), err), has_numbers = false;

    while (ok && !in.overrun) {
        struct mkb_slice item = mkb_take_item(&in, ':');

        has_numbers = !item.size || mkb_is_digit(item.data[0]);
        ok = has_numbers ? parse_interval(set, &source, item, err) : parse_tag(&source, item, err);
    }
    if (ok && !has_numbers)
        return mkb_fail(err, MKB_INVALID, "'%.*s' names no GTIDs; add numbers, such as :1-5",
                        MKB_SHOW(text));
    return ok;
}

bool mkb_gtid_set_parse(struct mkb_gtid_set *set, struct mkb_slice text, struct mkb_error *err)
{
    for (struct mkb_cursor in = mkb_cursor_of(text); in.left;) {
        struct mkb_slice member = mkb_take_item(&in, ',');

        /* The mysql client shows the line break after a comma as these two characters. */
        if (mkb_slice_starts_with(member, MKB_LITERAL("\\n")))
            member = mkb_slice_after(member, 2);
        if (member.size && !parse_member(set, member, err))
            return false;
    }
    return true;
}

void mkb_gtid_set_print(struct mkb_buf *out, const struct mkb_gtid_set *set, const char *separator)
{
    for (size_t i = 0; i < set->members.count; i++) {
        const struct mkb_gtid_member *member = &set->members.items[i];

        if (!i || memcmp(member[-1].source.uuid, member->source.uuid, MKB_UUID_SIZE) != 0) {
            mkb_put_text(out, i ? separator : "");
            mkb_put_uuid(out, member->source.uuid);
        }
        print_tag(out, &member->source);
        for (size_t j = 0; j < member->intervals.count; j++) {
            struct mkb_gtid_interval interval = member->intervals.items[j];

            mkb_put_byte(out, ':');
            mkb_put_uint(out, interval.first);
            if (interval.end - interval.first > 1) {
                mkb_put_byte(out, '-');
                mkb_put_uint(out, interval.end - 1);
            }
        }
    }
}
