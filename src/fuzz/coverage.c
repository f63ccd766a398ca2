#include "fuzz/coverage.h"

#include "base/text.h"
#include "binlog/fields.h"

/* A name's value is the count of the last log that had it, doubled; plus 1 once it is covered. */
enum {
    COVERED = 1,
    LONGEST_NAME = 96
};

void mkb_coverage_start(struct mkb_coverage *coverage, struct mkb_features *log)
{
    coverage->log = log;
    coverage->log_count++;
}

uint32_t mkb_coverage_note(struct mkb_coverage *coverage, enum mkb_feature_kind kind,
                           const char *name, struct mkb_slice detail)
{
    uint8_t room[2 * LONGEST_NAME + 4];
    struct mkb_buf key = mkb_buf_fixed(room, sizeof room);

    mkb_put_byte(&key, kind);
    mkb_put_bytes(&key, name, strnlen(name, LONGEST_NAME));
    mkb_put_repeat(&key, ' ', *name && detail.size);
    mkb_put_bytes(&key, detail.data, MKB_MIN(detail.size, LONGEST_NAME));

    struct mkb_map_entry *entry =
        mkb_map_insert(&coverage->names, mkb_buf_slice(&key), coverage->err);
    uint32_t number = entry ? (uint32_t)(entry - coverage->names.entries.items) : 0;

    if (!entry) {
        coverage->failed = true;
    } else if (entry->number / 2 != coverage->log_count) {
        entry->number = 2 * coverage->log_count + (entry->number & COVERED);
        coverage->failed |= !mkb_list_push(&coverage->log->numbers, number, coverage->err);
    }
    return number;
}

static uint32_t note_number(struct mkb_coverage *coverage, enum mkb_feature_kind kind,
                            const char *name, uint64_t number)
{
    char room[24];
    struct mkb_buf digits = mkb_buf_fixed(room, sizeof room);

    mkb_put_uint(&digits, number);
    return mkb_coverage_note(coverage, kind, name, mkb_buf_slice(&digits));
}

static void combine(struct mkb_coverage *coverage, uint32_t one, uint64_t another)
{
    uint8_t both[12];

    mkb_store_le(mkb_store_le(both, one, 4), another, 8);
    mkb_coverage_note(coverage, MKB_FEATURE_COMBINATION, "", mkb_slice_of(both, sizeof both));
}

/* The lengths at which an encoding changes, or a careless type overflows. */
static void note_length(struct mkb_coverage *coverage, const char *name, uint64_t length)
{
    static const uint32_t boundaries[] = {0, 127, 128, 250, 251, 255, 256, 65535, 65536};

    for (size_t i = 0; i < MKB_COUNT(boundaries); i++) {
        if (length == boundaries[i])
            note_number(coverage, MKB_FEATURE_LENGTH, name, length);
    }
}

struct observer {
    struct mkb_visitor visitor;
    struct mkb_coverage *coverage;
    const struct mkb_event *event;
    uint32_t dialect, type; /* features */
    enum mkb_feature_kind group;
    int group_depth;
};

static void note_value(struct observer *observer, const struct mkb_event_field *field)
{
    const struct mkb_type *type = field->type;
    size_t length = field->bytes.size - type->prefix_size;

    if (field->bytes.data && type->prefix_size)
        note_length(observer->coverage, "value", length);
    combine(observer->coverage, observer->type,
            (uint64_t)(1 + !field->bytes.data) << 32 | type->code << 8 | type->prefix_size);
}

static void note_flags(struct observer *observer, const struct mkb_event_field *field)
{
    for (uint64_t left = field->number; left; left &= left - 1)
        combine(observer->coverage, observer->dialect,
                note_number(observer->coverage, MKB_FEATURE_FLAG, field->name, left & -left));
}

/* Status variables and optional metadata are the named members of one group each. */
static void follow_groups(struct observer *observer, const struct mkb_event_field *field)
{
    bool opens = field->shown_as == MKB_AS_GROUP || field->shown_as == MKB_AS_LIST;

    if (observer->group_depth == 1 && field->shown_as != MKB_AS_LAYOUT &&
        field->shown_as != MKB_AS_FILLER && field->shown_as != MKB_AS_END)
        combine(observer->coverage, observer->dialect,
                mkb_coverage_note(observer->coverage, observer->group, field->name,
                                  (struct mkb_slice){0}));
    if (observer->group_depth) {
        observer->group_depth += opens - (field->shown_as == MKB_AS_END);
    } else if (opens && (!strcmp(field->name, "status") || !strcmp(field->name, "metadata"))) {
        observer->group = field->name[0] == 's' ? MKB_FEATURE_STATUS : MKB_FEATURE_METADATA;
        observer->group_depth = 1;
    }
}

static void observe(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct observer *observer = (struct observer *)visitor;

    follow_groups(observer, field);
    if (field->shown_as == MKB_AS_COLUMN)
        note_value(observer, field);
    else if (field->shown_as == MKB_AS_FLAGS && strcmp(field->name, "checksum") != 0)
        note_flags(observer, field);
    else if (field->shown_as == MKB_AS_LAYOUT && field->bytes.size > 2)
        note_number(observer->coverage, MKB_FEATURE_LENGTH, field->name, field->bytes.size);
    else if (field->shown_as == MKB_AS_TEXT && field->bytes.size)
        note_length(observer->coverage, field->name, field->text.size);
}

static void note_table(struct observer *observer, const struct mkb_event *event)
{
    const struct mkb_schema *schema = &event->table->schema;
    struct mkb_coverage *coverage = observer->coverage;

    note_length(coverage, "columns", schema->column_count);
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_type *type = &schema->columns[i].type;
        const uint8_t layout[] = {type->code, type->kind, type->prefix_size, type->fixed_size};

        combine(coverage, observer->dialect,
                mkb_coverage_note(coverage, MKB_FEATURE_WIDTH, "",
                                  mkb_slice_of(layout, sizeof layout)));
    }
    /* No two logs are alike in this, so that a narrow choice still gives as many as are wanted. */
    combine(coverage, observer->dialect,
            (uint64_t)3 << 32 | mkb_crc32(0, event->stored_body.data, event->stored_body.size));
}

static uint32_t note_image(struct observer *observer, const char *name, const uint8_t *columns)
{
    const struct mkb_rows *rows = &observer->event->body.rows;
    uint32_t held = 0;

    for (uint32_t i = 0; i < rows->column_count; i++)
        held += mkb_bit(columns, i);
    combine(observer->coverage, observer->type,
            note_number(observer->coverage, MKB_FEATURE_PADDING, "", -held % 8));
    return mkb_coverage_note(observer->coverage, MKB_FEATURE_IMAGE, name,
                             mkb_slice_text(held == rows->column_count ? "full" : "partial"));
}

static void note_rows(struct observer *observer, const struct mkb_rows *rows)
{
    static const char *const names[] = {
        [MKB_ROWS_WRITE] = "insert", [MKB_ROWS_UPDATE] = "before", [MKB_ROWS_DELETE] = "delete"};

    combine(observer->coverage, observer->dialect,
            note_image(observer, names[rows->kind], rows->columns));
    if (rows->kind == MKB_ROWS_UPDATE)
        combine(observer->coverage, observer->dialect,
                note_image(observer, rows->partial ? "JSON diff" : "after", rows->after_columns));
    if (!(rows->flags & MKB_ROWS_STATEMENT_END))
        mkb_coverage_note(observer->coverage, MKB_FEATURE_FLAG, "split", (struct mkb_slice){0});
}

bool mkb_coverage_note_event(struct mkb_coverage *coverage, const struct mkb_event *event)
{
    const struct mkb_slice none = {0};
    struct observer observer = {
        {observe},
        coverage,
        event,
        mkb_coverage_note(coverage, MKB_FEATURE_DIALECT, event->file->format.server_version, none),
        mkb_coverage_note(coverage, MKB_FEATURE_EVENT, mkb_event_type_name(event->header.type),
                          none)};

    combine(coverage, observer.dialect,
            (uint64_t)(4 + event->has_checksum + 2 * event->in_payload) << 32 | observer.type);
    if (event->body.kind == MKB_BODY_TABLE_MAP)
        note_table(&observer, event);
    if (event->body.kind == MKB_BODY_ROWS)
        note_rows(&observer, &event->body.rows);
    if (event->body.kind == MKB_BODY_GTID)
        note_number(coverage, MKB_FEATURE_LENGTH, "transaction_length",
                    mkb_packed_size(event->body.gtid_event.transaction_length));
    return mkb_event_walk(event, &observer.visitor, coverage->err) && !coverage->failed;
}

uint64_t mkb_coverage_gain(const struct mkb_coverage *coverage, const struct mkb_features *log)
{
    uint64_t gain = 0;

    for (size_t i = 0; i < log->numbers.count; i++) {
        const struct mkb_map_entry *entry = &coverage->names.entries.items[log->numbers.items[i]];

        if (!(entry->number & COVERED))
            gain += entry->key.data[0] == MKB_FEATURE_COMBINATION ? 1 : 1000;
    }
    return gain;
}

void mkb_coverage_add(struct mkb_coverage *coverage, const struct mkb_features *log)
{
    for (size_t i = 0; i < log->numbers.count; i++)
        coverage->names.entries.items[log->numbers.items[i]].number |= COVERED;
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static void put_wrapped(struct mkb_buf *out, const char *const *names, size_t count)
{
    enum {
        INDENT = 28,
        WIDTH = 100
    };

    for (size_t i = 0, column = INDENT; i < count; column += strlen(names[i++]) + 2) {
        mkb_put_text(out, i ? "," : " ");
        if (column + strlen(names[i]) >= WIDTH) {
            mkb_put_format(out, "\n%*s", INDENT - 1, "");
            column = INDENT;
        }
        mkb_put_format(out, " %s", names[i]);
    }
}

void mkb_coverage_print(struct mkb_buf *out, const struct mkb_coverage *coverage)
{
    static const struct {
        const char *title;
        bool lists;
    } kinds[MKB_FEATURE_KIND_COUNT] = {{"dialects", true},
                                       {"event types", true},
                                       {"column types", true},
                                       {"metadata widths"},
                                       {"boundary values"},
                                       {"row images", true},
                                       {"bitmap paddings", true},
                                       {"status variables", true},
                                       {"optional metadata", true},
                                       {"flags"},
                                       {"length boundaries"},
                                       {"SQL variants"},
                                       {"combinations"}};
    MKB_LIST(const char *) names = {0};

    for (size_t kind = 0; kind < MKB_FEATURE_KIND_COUNT; kind++, names.count = 0) {
        for (size_t i = 0; i < coverage->names.entries.count; i++) {
            const struct mkb_map_entry *entry = &coverage->names.entries.items[i];

            if (entry->key.data[0] == kind && entry->number & COVERED)
                out->failed |=
                    !mkb_list_push(&names, (const char *)entry->key.data + 1, coverage->err);
        }
        mkb_put_format(out, "%-19s%7zu", kinds[kind].title, names.count);
        if (kinds[kind].lists && names.count) {
            qsort(names.items, names.count, sizeof *names.items, compare_names);
            put_wrapped(out, names.items, names.count);
        }
        mkb_put_byte(out, '\n');
    }
    mkb_list_free(&names);
}
