/* Compares two logs event by event, and the events that differ field by field. */
#include "base/map.h"
#include "base/text.h"
#include "binlog/fields.h"
#include "inspect/printer.h"

enum {
    MAX_DEPTH = 8,
    CONTEXT_SIZE = 24,
    SHOWN_SIZE = 100
};

/* One log, and its current event as values by path, such as "rows[2].after.name". */
struct side {
    struct mkb_visitor visitor;
    struct mkb_reader *reader;
    const struct mkb_event *event;
    bool ignore_volatile, failed;
    struct mkb_error *err;

    struct mkb_map fields; /* to struct value */
    struct mkb_arena values;
    struct mkb_buf path, text, scratch;
    struct level {
        size_t path_size, items;
        bool is_list;
    } levels[MAX_DEPTH];
    size_t depth, filler_count;

    /*
     * What a server takes from its history is renamed, in the order of first use since its start.
     */
    struct mkb_map table_ids, thread_ids;
    uint64_t last_xid;
};

struct value {
    struct mkb_slice shown, compared;
    bool follows; /* from other fields, so it is reported only if none of those differs */
};

struct diff {
    struct side sides[2];
    FILE *out;
    struct mkb_buf text;
    size_t count, limit;
    struct mkb_error first, fallback; /* the first difference; and the first that only follows */
    bool has_heading;
};

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names;
}

static bool follows_from_others(const struct mkb_event_field *field)
{
    static const char *const names[] = {"size",
                                        "end_log_pos",
                                        "checksum",
                                        "payload_size",
                                        "uncompressed_size",
                                        "transaction_length",
                                        "gtid",
                                        "gtids",
                                        NULL};

    return field->shown_as == MKB_AS_LAYOUT || field->shown_as == MKB_AS_FILLER ||
           (field->shown_as != MKB_AS_COLUMN && is_among(field->name, names));
}

static bool is_volatile(const struct mkb_event_field *field, const struct mkb_event *event)
{
    static const char *const names[] = {"exec_time",
                                        "immediate_commit_timestamp",
                                        "original_commit_timestamp",
                                        "size",
                                        "end_log_pos",
                                        "checksum",
                                        "transaction_length",
                                        "payload",
                                        "payload_size",
                                        "commit_id",
                                        NULL};

    return field->shown_as != MKB_AS_COLUMN &&
           (field->shown_as == MKB_AS_LAYOUT || is_among(field->name, names) ||
            (event->role == MKB_ROLE_FILE && strcmp(field->name, "timestamp") == 0));
}

static uint64_t rename_id(struct side *side, struct mkb_map *names, uint64_t id)
{
    struct mkb_map_entry *entry = mkb_map_insert(names, mkb_slice_of(&id, sizeof id), side->err);

    side->failed |= !entry;
    if (entry && !entry->number)
        entry->number = names->entries.count;
    return entry ? entry->number : 0;
}

/* Appends what two runs of a server agree on in this field; false if that is all of it. */
static bool put_stable_part(struct side *side, const struct mkb_event_field *field)
{
    const uint8_t *flavor;

    if (field->shown_as == MKB_AS_COLUMN)
        return false;
    if (strcmp(field->name, "table_id") == 0) {
        mkb_put_uint(&side->text, rename_id(side, &side->table_ids, field->number));
    } else if (strcmp(field->name, "thread_id") == 0) {
        mkb_put_uint(&side->text, rename_id(side, &side->thread_ids, field->number));
    } else if (strcmp(field->name, "xid") == 0) {
        mkb_put_text(&side->text, field->number > side->last_xid ? "rises" : "falls");
        side->last_xid = field->number;
    } else if (strcmp(field->name, "created") == 0) {
        mkb_put_text(&side->text, field->number ? "at startup" : "later");
    } else if (strcmp(field->name, "server_version") == 0 &&
               (flavor = memmem(field->text.data, field->text.size, "MariaDB", 7))) {
        mkb_put_bytes(&side->text, field->text.data, (size_t)(flavor - field->text.data));
    } else {
        return false;
    }
    return true;
}

static void add_value(struct side *side, const struct mkb_event_field *field)
{
    struct value *value = mkb_arena_new(&side->values, struct value, 1, side->err);
    struct mkb_map_entry *entry =
        value ? mkb_map_insert(&side->fields, mkb_buf_slice(&side->path), side->err) : NULL;
    size_t shown_size;

    side->text.size = 0;
    mkb_event_field_print(&side->text, field, SIZE_MAX, &side->scratch);
    shown_size = side->text.size;
    /* Equal text can have other bytes: the gaps in a JSON document, or another character set. */
    if (field->shown_as == MKB_AS_COLUMN)
        mkb_put_slice(&side->text, field->bytes);
    if (!entry || !mkb_buf_check(&side->text, side->err) ||
        !mkb_arena_copy(&side->values, mkb_buf_slice(&side->text), &value->compared, side->err)) {
        side->failed = true;
        return;
    }
    value->shown = mkb_slice_of(value->compared.data, shown_size);
    value->follows = follows_from_others(field);
    entry->pointer = value;
    side->text.size = 0;
    if (side->ignore_volatile && put_stable_part(side, field))
        side->failed |=
            !mkb_arena_copy(&side->values, mkb_buf_slice(&side->text), &value->compared, side->err);
}

static void visit(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct side *side = (struct side *)visitor;
    struct level *level = &side->levels[side->depth];
    bool is_framing = field->shown_as == MKB_AS_LAYOUT || field->shown_as == MKB_AS_FILLER;

    if (field->shown_as == MKB_AS_END) {
        side->depth--;
        return;
    }
    side->path.size = MKB_MIN(side->path.size, level->path_size);
    if (level->is_list && !is_framing)
        mkb_put_format(&side->path, "[%zu]", level->items++);
    else
        mkb_put_format(&side->path, "%s%s", side->depth ? "." : "", field->name);
    /* Such names come more than once, so each gets the number of its turn. */
    if (is_framing && mkb_map_find(&side->fields, mkb_buf_slice(&side->path)))
        mkb_put_format(&side->path, "#%zu", ++side->filler_count + 1);
    if (field->shown_as >= MKB_AS_GROUP)
        side->levels[++side->depth] =
            (struct level){side->path.size, 0, field->shown_as == MKB_AS_LIST};
    else if (!side->failed && !(side->ignore_volatile && is_volatile(field, side->event)))
        add_value(side, field);
}

static bool collect(struct side *side)
{
    mkb_map_free(&side->fields);
    mkb_arena_reset(&side->values);
    side->filler_count = 0;
    return mkb_event_walk(side->event, &side->visitor, side->err) && !side->failed &&
           mkb_buf_check(&side->path, side->err) && mkb_buf_check(&side->text, side->err);
}

static void put_place(struct mkb_buf *out, const struct mkb_event *event)
{
    mkb_put_printable(out, mkb_slice_text(event->file->path), "");
    mkb_put_format(out, ":%" PRIu64, event->offset);
}

/* A long value is shown from a little before `from`, where it starts to differ. */
static void put_excerpt(struct mkb_buf *out, const struct value *value, size_t from)
{
    struct mkb_cursor in = mkb_cursor_of(value ? value->shown : MKB_LITERAL("(absent)"));

    if (in.left > SHOWN_SIZE && from > CONTEXT_SIZE) {
        mkb_put_text(out, "...");
        mkb_take(&in, from - CONTEXT_SIZE);
    }
    mkb_put_printable(out, mkb_take(&in, MKB_MIN(in.left, SHOWN_SIZE)), "");
    mkb_put_text(out, in.left ? "..." : "");
}

static void put_values(struct mkb_buf *out, const struct value *a, const struct value *b)
{
    size_t same = 0;

    while (a && b && same < MKB_MIN(a->shown.size, b->shown.size) &&
           a->shown.data[same] == b->shown.data[same])
        same++;
    put_excerpt(out, a, same);
    if (a && b && mkb_slice_equal(a->shown, b->shown)) {
        mkb_put_text(out, " in both, but in other bytes");
        return;
    }
    mkb_put_text(out, " != ");
    put_excerpt(out, b, same);
}

/* `detail` is about the current events, or about the one that is left. */
static bool report(struct diff *diff, struct mkb_buf *detail, bool follows)
{
    const struct mkb_event *a = diff->sides[0].event, *b = diff->sides[1].event, *any = a ? a : b;
    struct mkb_error *err = diff->sides[0].err, *kept = follows ? &diff->fallback : &diff->first;
    struct mkb_buf *text = &diff->text;
    const char *cause = mkb_buf_text(detail);
    size_t heading_size;

    text->size = 0;
    mkb_put_format(text, "%s at ", mkb_event_type_name(any->header.type));
    put_place(text, any);
    if (a && b) {
        mkb_put_text(text, " and ");
        put_place(text, b);
    }
    heading_size = text->size;
    mkb_put_format(text, "\n  %s\n", cause);
    if (!mkb_buf_check(detail, err) || !mkb_buf_check(text, err))
        return false;
    if (kept->status == MKB_OK)
        mkb_fail(kept, MKB_DIFFERENT, "%.*s: %s", (int)heading_size, text->data, cause);
    if (follows)
        return true;
    diff->count++;
    if (diff->has_heading) {
        text->size -= heading_size + 1;
        memmove(text->data, text->data + heading_size + 1, text->size);
    }
    diff->has_heading = true;
    return !diff->out || mkb_flush_text(text, diff->out, err);
}

static bool compare_values(struct diff *diff, struct mkb_slice path, const struct value *a,
                           const struct value *b)
{
    struct mkb_buf *detail = &diff->sides[0].text;
    bool follows = (a ? a : b)->follows;

    if (diff->count >= diff->limit || (follows && diff->fallback.status != MKB_OK) ||
        (a && b && mkb_slice_equal(a->compared, b->compared)))
        return true;
    detail->size = 0;
    mkb_put_printable(detail, path, "");
    mkb_put_text(detail, ": ");
    put_values(detail, a, b);
    return report(diff, detail, follows);
}

static bool compare_fields(struct diff *diff)
{
    const struct mkb_map *a = &diff->sides[0].fields, *b = &diff->sides[1].fields;
    bool ok = collect(&diff->sides[0]) && collect(&diff->sides[1]);

    for (size_t i = 0; ok && i < a->entries.count; i++) {
        const struct mkb_map_entry *own = &a->entries.items[i], *twin = mkb_map_find(b, own->key);

        ok = compare_values(diff, own->key, own->pointer, twin ? twin->pointer : NULL);
    }
    for (size_t i = 0; ok && i < b->entries.count; i++) {
        const struct mkb_map_entry *own = &b->entries.items[i];

        ok = mkb_map_find(a, own->key) || compare_values(diff, own->key, NULL, own->pointer);
    }
    return ok;
}

/* MariaDB writes the checkpoint after a rotation at no fixed place. */
static bool advance(struct side *side)
{
    bool follows_list = side->event && side->event->body.kind == MKB_BODY_GTID_LIST;

    do {
        if (!mkb_reader_next(side->reader, &side->event, side->err))
            return false;
    } while (side->ignore_volatile && side->event && !follows_list &&
             side->event->body.kind == MKB_BODY_CHECKPOINT);
    if (side->event && side->event->body.kind == MKB_BODY_FORMAT &&
        side->event->body.format.created) {
        mkb_map_free(&side->table_ids);
        mkb_map_free(&side->thread_ids);
        side->last_xid = 0;
    }
    return true;
}

/* Past events of different types, or the end of one log, nothing lines up any more. */
static bool report_parting(struct diff *diff)
{
    const struct mkb_event *a = diff->sides[0].event, *b = diff->sides[1].event;
    struct mkb_buf *detail = &diff->sides[0].text;

    detail->size = 0;
    if (a && b)
        mkb_put_format(detail, "type: %s (%u) != %s (%u)", mkb_event_type_name(a->header.type),
                       a->header.type, mkb_event_type_name(b->header.type), b->header.type);
    else
        mkb_put_format(detail, "the %s log ends before this event", a ? "second" : "first");
    return report(diff, detail, false);
}

static bool agree_after(const struct mkb_event *a, const struct mkb_event *b, size_t skipped)
{
    struct mkb_cursor body_a = mkb_cursor_of(a->stored_body),
                      body_b = mkb_cursor_of(b->stored_body);

    mkb_take(&body_a, skipped);
    mkb_take(&body_b, skipped);
    return a->header.time == b->header.time && a->header.server_id == b->header.server_id &&
           a->header.flags == b->header.flags &&
           mkb_slice_equal(mkb_take_rest(&body_a), mkb_take_rest(&body_b));
}

static uint64_t renamed_table_id(struct side *side)
{
    return rename_id(side, &side->table_ids,
                     mkb_load_le(side->event->stored_body.data, MKB_TABLE_ID_SIZE));
}

/* Whether the bytes show, with no walk of the fields, that there is nothing new to report. */
static bool plainly_agree(struct diff *diff)
{
    const struct mkb_event *a = diff->sides[0].event, *b = diff->sides[1].event;

    if (diff->sides[0].ignore_volatile)
        return a->table && agree_after(a, b, MKB_TABLE_ID_SIZE) &&
               renamed_table_id(&diff->sides[0]) == renamed_table_id(&diff->sides[1]) &&
               !diff->sides[0].failed;
    return diff->first.status != MKB_OK || diff->fallback.status != MKB_OK
               ? agree_after(a, b, 0)
               : mkb_slice_equal(a->bytes, b->bytes);
}

static bool compare_events(struct diff *diff)
{
    struct value a = {MKB_LITERAL("equal fields"), diff->sides[0].event->bytes};
    struct value b = {a.shown, diff->sides[1].event->bytes};

    if (plainly_agree(diff))
        return true;
    if (!compare_fields(diff))
        return false;
    return diff->sides[0].ignore_volatile || diff->count || diff->fallback.status != MKB_OK ||
           compare_values(diff, MKB_LITERAL("encoding"), &a, &b);
}

static bool compare_logs(struct diff *diff)
{
    while (diff->count < diff->limit) {
        const struct mkb_event *a, *b;

        if (!advance(&diff->sides[0]) || !advance(&diff->sides[1]))
            return false;
        a = diff->sides[0].event;
        b = diff->sides[1].event;
        diff->has_heading = false;
        if (!a || !b || a->header.type != b->header.type)
            return (!a && !b) || report_parting(diff);
        if (!compare_events(diff))
            return false;
    }
    return true;
}

static void free_side(struct side *side)
{
    mkb_reader_close(side->reader);
    mkb_map_free(&side->fields);
    mkb_map_free(&side->table_ids);
    mkb_map_free(&side->thread_ids);
    mkb_arena_free(&side->values);
    mkb_buf_free(&side->path);
    mkb_buf_free(&side->text);
    mkb_buf_free(&side->scratch);
}

bool mkb_diff(const char *first_log, const char *second_log, const struct mkb_diff_options *options,
              FILE *out, struct mkb_error *err)
{
    /* A wrong checksum is one more difference, and what is behind it is the one that matters. */
    const struct mkb_reader_options reading = {.skip_checksums = true};
    const char *logs[] = {first_log, second_log};
    struct diff diff = {.out = out, .limit = options && out ? MKB_MAX(options->limit, 1) : 1};
    bool ok = strcmp(first_log, "-") != 0 || strcmp(second_log, "-") != 0 ||
              mkb_fail(err, MKB_USAGE, "only one of the logs can come from standard input");

    for (size_t i = 0; ok && i < MKB_COUNT(logs); i++) {
        diff.sides[i] = (struct side){.visitor = {visit},
                                      .reader = mkb_reader_open(logs[i], &reading, err),
                                      .ignore_volatile = options && options->ignore_volatile,
                                      .err = err};
        ok = diff.sides[i].reader;
    }
    ok = ok && compare_logs(&diff);
    if (ok && (diff.count || diff.fallback.status != MKB_OK)) {
        *err = diff.count ? diff.first : diff.fallback;
        if (out && !diff.count && fprintf(out, "%s\n", err->message) < 0)
            mkb_fail_errno(err, "output", "write");
        ok = false;
    }
    free_side(&diff.sides[0]);
    free_side(&diff.sides[1]);
    mkb_buf_free(&diff.text);
    return ok;
}
