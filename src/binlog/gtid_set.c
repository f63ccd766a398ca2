#include "binlog/gtid_set.h"

void mkb_gtid_set_free(struct mkb_gtid_set *set)
{
    for (size_t i = 0; i < set->members.count; i++)
        mkb_list_free(&set->members.items[i].intervals);
    mkb_list_free(&set->members);
}

/* Whether the set has the source. `*index` is where it is or would go. */
static bool locate_member(const struct mkb_gtid_set *set, const struct mkb_gtid_source *source,
                          size_t *index)
{
    size_t low = 0, high = set->members.count;

    while (low < high) {
        int order;

        *index = low + (high - low) / 2;
        order = memcmp(&set->members.items[*index].source, source, sizeof *source);
        if (order == 0)
            return true;
        if (order < 0)
            low = *index + 1;
        else
            high = *index;
    }
    *index = low;
    return false;
}

/* NULL if the set has nothing of that source. The address holds until the next addition. */
static struct mkb_gtid_member *find_member(const struct mkb_gtid_set *set,
                                           const struct mkb_gtid_source *source)
{
    size_t index;

    return locate_member(set, source, &index) ? &set->members.items[index] : NULL;
}

/* The index of the first interval whose end is at least `number`. */
static size_t first_reaching(const struct mkb_gtid_member *member, uint64_t number)
{
    size_t low = 0, high = member->intervals.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (member->intervals.items[middle].end < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_interval(struct mkb_gtid_member *member, struct mkb_gtid_interval added,
                         struct mkb_error *err)
{
    size_t count = member->intervals.count, from = first_reaching(member, added.first), to = from;
    struct mkb_gtid_interval *items = member->intervals.items;

    for (; to < count && items[to].first <= added.end; to++) {
        added.first = MKB_MIN(added.first, items[to].first);
        added.end = MKB_MAX(added.end, items[to].end);
    }
    if (to == from && !mkb_list_add(&member->intervals, err))
        return false;
    items = member->intervals.items;
    if (to != from + 1)
        memmove(&items[from + 1], &items[to], (count - to) * sizeof *items);
    items[from] = added;
    member->intervals.count = count + 1 - (to - from);
    return true;
}

bool mkb_gtid_set_add(struct mkb_gtid_set *set, const struct mkb_gtid_source *source,
                      uint64_t first, uint64_t end, struct mkb_error *err)
{
    struct mkb_gtid_interval interval = {first, end};
    struct mkb_gtid_member member;
    size_t index;

    if (first >= end)
        return true;
    if (locate_member(set, source, &index))
        return add_interval(&set->members.items[index], interval, err);
    member = (struct mkb_gtid_member){.source = *source};
    if (!add_interval(&member, interval, err) || !mkb_list_add(&set->members, err)) {
        mkb_list_free(&member.intervals);
        return false;
    }
    memmove(&set->members.items[index + 1], &set->members.items[index],
            (set->members.count - 1 - index) * sizeof member);
    set->members.items[index] = member;
    return true;
}

struct mkb_gtid_interval mkb_gtid_set_gap(const struct mkb_gtid_set *set,
                                          const struct mkb_gtid_source *source, uint64_t from)
{
    const struct mkb_gtid_member *member = find_member(set, source);
    struct mkb_gtid_interval gap = {from, UINT64_MAX};
    size_t next;

    if (!member)
        return gap;
    next = first_reaching(member, from);
    if (next < member->intervals.count && member->intervals.items[next].first <= from)
        gap.first = member->intervals.items[next++].end;
    if (next < member->intervals.count)
        gap.end = member->intervals.items[next].first;
    return gap;
}

bool mkb_gtid_set_has(const struct mkb_gtid_set *set, const struct mkb_gtid *gtid)
{
    return mkb_gtid_set_gap(set, &gtid->source, gtid->number).first != gtid->number;
}

bool mkb_gtid_set_has_all(const struct mkb_gtid_set *set, const struct mkb_gtid_set *other)
{
    for (size_t i = 0; i < other->members.count; i++) {
        const struct mkb_gtid_member *member = &other->members.items[i];

        for (size_t j = 0; j < member->intervals.count; j++) {
            struct mkb_gtid_interval interval = member->intervals.items[j];

            if (mkb_gtid_set_gap(set, &member->source, interval.first).first < interval.end)
                return false;
        }
    }
    return true;
}

bool mkb_gtid_set_subtract(struct mkb_gtid_set *difference, const struct mkb_gtid_set *set,
                           const struct mkb_gtid_set *other, struct mkb_error *err)
{
    for (size_t i = 0; i < set->members.count; i++) {
        const struct mkb_gtid_member *member = &set->members.items[i];

        for (size_t j = 0; j < member->intervals.count; j++) {
            struct mkb_gtid_interval left = member->intervals.items[j], gap;

            for (; left.first < left.end; left.first = gap.end) {
                gap = mkb_gtid_set_gap(other, &member->source, left.first);
                if (!mkb_gtid_set_add(difference, &member->source, gap.first,
                                      MKB_MIN(gap.end, left.end), err))
                    return false;
            }
        }
    }
    return true;
}

bool mkb_gtid_set_add_all(struct mkb_gtid_set *set, const struct mkb_gtid_set *other,
                          struct mkb_error *err)
{
    return mkb_gtid_set_subtract(set, other, &(struct mkb_gtid_set){0}, err);
}

bool mkb_gtid_set_is_tagged(const struct mkb_gtid_set *set)
{
    for (size_t i = 0; i < set->members.count; i++) {
        if (set->members.items[i].source.tag[0])
            return true;
    }
    return false;
}

/*
 * A set
 *    8  how many sources; if any has a tag, that count in 6 bytes between two bytes of 1
 * and for each source
 *   16  UUID
 *    *  in a set with tags: twice the tag's length in a byte, then the tag
 *    8  how many intervals
 *   16  for each, its first number and the one after its last
 */
#define TAGGED_SET (UINT64_C(1) << 56 | 1)

void mkb_gtid_set_encode(struct mkb_buf *out, const struct mkb_gtid_set *set)
{
    bool tagged = mkb_gtid_set_is_tagged(set);
    uint64_t count = set->members.count;

    mkb_put_le(out, tagged ? TAGGED_SET | count << 8 : count, 8);
    for (size_t i = 0; i < count; i++) {
        const struct mkb_gtid_member *member = &set->members.items[i];

        mkb_put_bytes(out, member->source.uuid, MKB_UUID_SIZE);
        if (tagged) {
            mkb_put_byte(out, (uint8_t)(2 * strlen(member->source.tag)));
            mkb_put_text(out, member->source.tag);
        }
        mkb_put_le(out, member->intervals.count, 8);
        for (size_t j = 0; j < member->intervals.count; j++) {
            mkb_put_le(out, member->intervals.items[j].first, 8);
            mkb_put_le(out, member->intervals.items[j].end, 8);
        }
    }
}

/* With no `set`, this only checks. */
static bool decode_member(struct mkb_decoder *decoder, bool tagged, struct mkb_gtid_set *set)
{
    struct mkb_gtid_source source = {0};
    uint64_t count, end = 0;

    mkb_uuid_decode(decoder, source.uuid);
    if (tagged) {
        uint64_t size = mkb_decode_length(decoder, "tag_size", 1) / 2;

        if (!mkb_gtid_source_tag(&source, mkb_decode_bytes(decoder, "tag", MKB_AS_TEXT, size)))
            return mkb_fail(decoder->err, MKB_CORRUPT, "a tag of the GTID set is malformed");
    }
    count = mkb_decode_length(decoder, "interval_count", 8);
    if (decoder->in.overrun || count > decoder->in.left / 16)
        return mkb_fail(decoder->err, MKB_CORRUPT, "the GTID set runs past its end");
    mkb_decode_open(decoder, "intervals", MKB_AS_LIST);
    while (count--) {
        uint64_t previous_end = end, first;

        mkb_decode_open(decoder, "interval", MKB_AS_GROUP);
        first = mkb_decode_number(decoder, "first", 8);
        end = mkb_decode_number(decoder, "end", 8);
        mkb_decode_close(decoder);
        if (first <= previous_end || end <= first || end > MKB_MAX_GTID_NUMBER + 1)
            return mkb_fail(decoder->err, MKB_CORRUPT,
                            "the GTID set has an interval that is empty, too high or out of order");
        if (set && !mkb_gtid_set_add(set, &source, first, end, decoder->err))
            return false;
    }
    mkb_decode_close(decoder);
    return true;
}

bool mkb_gtid_set_decode(struct mkb_decoder *decoder, struct mkb_gtid_set *set)
{
    const uint8_t *from = decoder->in.at;
    uint64_t count = mkb_take_le(&decoder->in, 8);
    bool tagged = count >> 56 == TAGGED_SET >> 56;

    if (decoder->in.overrun)
        return mkb_fail(decoder->err, MKB_CORRUPT, "the GTID set runs past its end");
    if (tagged)
        count = (count ^ TAGGED_SET) >> 8;
    mkb_note(decoder, "source_count", MKB_AS_LAYOUT, from, count);
    mkb_decode_open(decoder, "sources", MKB_AS_LIST);
    while (count--) {
        mkb_decode_open(decoder, "source", MKB_AS_GROUP);
        if (!decode_member(decoder, tagged, set))
            return false;
        mkb_decode_close(decoder);
    }
    mkb_decode_close(decoder);
    return true;
}

void mkb_previous_gtids_encode(struct mkb_buf *out, const struct mkb_previous_gtids *previous)
{
    mkb_put_slice(out, previous->encoded);
}

bool mkb_previous_gtids_decode(struct mkb_decoder *decoder, struct mkb_previous_gtids *previous)
{
    previous->encoded = mkb_slice_of(decoder->in.at, decoder->in.left);
    return mkb_gtid_set_decode(decoder, NULL);
}

bool mkb_previous_gtids_read(const struct mkb_previous_gtids *previous, struct mkb_gtid_set *set,
                             struct mkb_error *err)
{
    struct mkb_decoder decoder = {.in = mkb_cursor_of(previous->encoded), .err = err};

    return mkb_gtid_set_decode(&decoder, set);
}

bool mkb_previous_gtids_print(struct mkb_buf *out, const struct mkb_previous_gtids *previous,
                              const char *separator, const char *if_empty, struct mkb_error *err)
{
    struct mkb_gtid_set set = {0};
    bool ok = mkb_previous_gtids_read(previous, &set, err);

    mkb_put_text(out, set.members.count ? "" : if_empty);
    mkb_gtid_set_print(out, &set, separator);
    mkb_gtid_set_free(&set);
    return ok;
}
