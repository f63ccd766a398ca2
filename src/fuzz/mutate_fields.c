/* Changes inside one event, which leave the rest of it readable. */
#include "binlog/fields.h"
#include "fuzz/mutation.h"
#include "types/family.h"

enum {
    MOST_GROWTH = 300 /* enough to pass the lengths 251 and 256 */
};

/* A number of `width` bytes that is near `old`, or at a boundary. */
static uint64_t mutated_number(struct mkb_mutation *mutation, uint64_t old, size_t width)
{
    uint64_t bit = UINT64_C(1) << mkb_mutation_draw(mutation, 8 * width);
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    const uint64_t choices[] = {0,
                                1,
                                old + 1,
                                old - 1,
                                old ^ bit,
                                bit,
                                bit - 1,
                                sign,
                                sign - 1,
                                UINT64_MAX,
                                mkb_mutation_draw(mutation, 256),
                                mkb_mutation_draw(mutation, 24)};

    return choices[mkb_mutation_draw(mutation, MKB_COUNT(choices))];
}

static void mutate_in_place(struct mkb_mutation *mutation, uint8_t *data, size_t size)
{
    size_t width = MKB_MIN(size, 8) >> mkb_mutation_draw(mutation, 4);

    width += !width;
    data += mkb_mutation_draw(mutation, size - width + 1);
    if (mkb_mutation_draw(mutation, 3))
        mkb_store_le(data, mutated_number(mutation, mkb_load_le(data, width), width), width);
    else
        mkb_store_be(data, mutated_number(mutation, mkb_load_be(data, width), width), width);
}

static size_t resize(struct mkb_mutation *mutation, uint8_t *data, size_t size, size_t most)
{
    static const uint16_t boundaries[] = {0, 1, 64, 65, 127, 128, 250, 251, 255, 256};
    size_t wanted = mkb_mutation_draw(mutation, 3)
                        ? mkb_mutation_draw(mutation, size + 9)
                        : boundaries[mkb_mutation_draw(mutation, MKB_COUNT(boundaries))];

    wanted = MKB_MIN(wanted, most);
    for (size_t i = size; i < wanted; i++)
        data[i] = size ? data[i - size] : (uint8_t)mkb_mutation_draw(mutation, 256);
    return wanted;
}

void mkb_put_mutated(struct mkb_mutation *mutation, struct mkb_buf *out, struct mkb_slice old,
                     bool same_size, size_t most)
{
    size_t size = same_size ? old.size : MKB_MIN(old.size, most);
    size_t room = same_size ? size : MKB_MIN(size + MOST_GROWTH, most);
    uint8_t *data = mkb_buf_reserve(out, room);

    if (!data || !room)
        return;
    mkb_store_slice(data, mkb_slice_of(old.data, size));
    if (size && mutation->bytes && !mkb_mutation_draw(mutation, 3))
        size = mutation->bytes(data, size, room);
    else if (size && (same_size || mkb_mutation_draw(mutation, 3)))
        mutate_in_place(mutation, data, size);
    else
        size = resize(mutation, data, size, room);
    out->size += same_size ? old.size : size;
}

/* A field, and where its row image has its NULL bit. */
struct place {
    struct mkb_event_field field;
    const uint8_t *null_bitmap;
    size_t null_bit;
    struct mkb_slice row;
};

struct picker {
    struct mkb_visitor visitor;
    struct mkb_mutation *mutation;
    const struct mkb_event *event;
    struct place current, picked;
    uint64_t weight;    /* of the fields so far */
    const uint8_t *end; /* of the last of them */
    int row_depth;
};

static unsigned weight_of(const struct mkb_event_field *field, const struct mkb_event *event)
{
    if (field->shown_as == MKB_AS_COLUMN)
        return 8;
    if (field->shown_as >= MKB_AS_GROUP || !mkb_field_is_stored(field, event) ||
        field->bytes.data >= event->stored_body.data + event->stored_body.size)
        return 0;
    if (field->bytes.data < event->stored_body.data) {
        size_t at = (size_t)(field->bytes.data - event->bytes.data);

        return at != MKB_HEADER_SIZE_AT && at != MKB_HEADER_END_AT;
    }
    /* A wrong length ends the reading at once; a few bytes of metadata say much. */
    if (field->shown_as == MKB_AS_LAYOUT)
        return 2;
    return field->shown_as == MKB_AS_BYTES ? 4 + 2 * MKB_MIN(field->bytes.size, 12) : 4;
}

static void follow_rows(struct picker *picker, const struct mkb_event_field *field)
{
    struct place *current = &picker->current;

    if (field->shown_as == MKB_AS_GROUP && picker->event->body.kind == MKB_BODY_ROWS &&
        !picker->row_depth++)
        current->row.data = picker->end;
    if (field->shown_as == MKB_AS_END && picker->row_depth && !--picker->row_depth &&
        picker->picked.row.data == current->row.data)
        picker->picked.row.size = (size_t)(picker->end - current->row.data);
    if (field->shown_as == MKB_AS_FILLER) {
        current->null_bitmap = field->bytes.data;
        current->null_bit = 0;
    }
}

static void offer_field(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct picker *picker = (struct picker *)visitor;
    unsigned weight = weight_of(field, picker->event);

    follow_rows(picker, field);
    picker->current.field = *field;
    /* A NULL has no bytes, but a place. */
    if (!field->bytes.data)
        picker->current.field.bytes.data = picker->end;
    picker->weight += weight;
    if (weight && mkb_mutation_draw(picker->mutation, picker->weight) < weight)
        picker->picked = picker->current;
    picker->current.null_bit += field->shown_as == MKB_AS_COLUMN;
    if (mkb_field_is_stored(field, picker->event))
        picker->end = field->bytes.data + field->bytes.size;
}

static void put_value(struct mkb_mutation *mutation, struct mkb_buf *out,
                      const struct mkb_event_field *field)
{
    size_t prefix = field->type->prefix_size, start = out->size;

    if (!prefix && !mkb_mutation_draw(mutation, 4)) {
        static const uint8_t extremes[][2] = {{0, 0}, {0xff, 0xff}, {0x80, 0}, {0x7f, 0xff}};
        const uint8_t *extreme = extremes[mkb_mutation_draw(mutation, MKB_COUNT(extremes))];

        mkb_put_byte(out, extreme[0]);
        mkb_put_repeat(out, extreme[1], field->bytes.size - 1);
        return;
    }
    mkb_put_repeat(out, 0, prefix);
    mkb_put_mutated(mutation, out, mkb_field_body(field->type, field->bytes), !prefix,
                    field->type->max_bytes);
    if (!out->failed)
        mkb_store_le(out->data + start, out->size - start - prefix, prefix);
}

/* Appends what takes the place of a column's value or of its row, and gives that place. */
static struct mkb_slice put_column(struct mkb_mutation *mutation, struct mkb_buf *out,
                                   const struct place *place, bool *flips_null)
{
    const struct mkb_event_field *field = &place->field;
    uint64_t choice = mkb_mutation_draw(mutation, 16);

    if (choice < 2) {
        for (uint64_t copies = 2 * choice; copies; copies--)
            mkb_put_slice(out, place->row);
        return place->row;
    }
    *flips_null = choice == 2 || !field->bytes.size;
    if (!field->bytes.size)
        mkb_put_repeat(out, 0, field->type->prefix_size + field->type->fixed_size);
    else if (!*flips_null)
        put_value(mutation, out, field);
    return field->bytes;
}

static struct mkb_slice put_field(struct mkb_mutation *mutation, struct mkb_buf *out,
                                  const struct mkb_event_field *field)
{
    size_t width = field->bytes.size;

    if (field->shown_as == MKB_AS_TEXT || field->shown_as == MKB_AS_BYTES || width > 8)
        mkb_put_mutated(mutation, out, field->bytes, true, 0);
    else
        mkb_put_le(out, mutated_number(mutation, mkb_load_le(field->bytes.data, width), width),
                   width);
    return field->bytes;
}

static bool rewrite(struct mkb_mutation *mutation, const struct mkb_event *event,
                    const struct place *place)
{
    struct mkb_buf *out = &mutation->log.scratch, made = {0};
    const uint8_t *start = event->bytes.data;
    const uint8_t *end = event->stored_body.data + event->stored_body.size;
    bool flips_null = false;
    struct mkb_slice old = place->field.shown_as == MKB_AS_COLUMN
                               ? put_column(mutation, &made, place, &flips_null)
                               : put_field(mutation, &made, &place->field);

    mkb_put_bytes(out, start, (size_t)(old.data - start));
    mkb_put_slice(out, mkb_buf_slice(&made));
    mkb_put_bytes(out, old.data + old.size, (size_t)(end - old.data) - old.size);
    out->failed |= made.failed;
    mkb_buf_free(&made);
    if (out->failed)
        return false;
    if (flips_null)
        out->data[place->null_bitmap - start + place->null_bit / 8] ^= 1 << place->null_bit % 8;
    mutation->log.events.items[mutation->index].header = mkb_header_load(out->data);
    out->size -= MKB_HEADER_SIZE;
    memmove(out->data, out->data + MKB_HEADER_SIZE, out->size);
    return mkb_loose_take_scratch(&mutation->log, mutation->index);
}

/* Rows can only be taken apart by a reader that has seen their table map. */
bool mkb_mutate_field(struct mkb_mutation *mutation)
{

    struct picker picker = {{offer_field}, mutation};
    struct mkb_error *err = mutation->log.err;
    struct mkb_reader *reader = NULL;
    struct mkb_buf plain = {0};

    mkb_put_text(&plain, MKB_MAGIC);

    bool ok = mkb_loose_write(&mutation->log, plain.size, true, &plain) &&
              (reader = mkb_reader_open_memory("", mkb_buf_slice(&plain), NULL, err));

    for (size_t i = 0; ok && i <= mutation->index; i++)
        ok = mkb_reader_next(reader, &picker.event, err) && picker.event &&
             !picker.event->in_payload;
    /* What is still compressed has fields that are not among its bytes. */
    ok = ok && !(picker.event->body.kind == MKB_BODY_ROWS && picker.event->body.rows.compressed) &&
         mkb_event_walk(picker.event, &picker.visitor, err) && picker.weight &&
         rewrite(mutation, picker.event, &picker.picked);
    mkb_reader_close(reader);
    mkb_buf_free(&plain);
    return ok;
}

/* One of the body's parts of any size, and the most bytes that its length can count. */
static struct mkb_slice *text_of(struct mkb_body *body, bool first, size_t *most)
{
    *most = UINT8_MAX;
    switch (body->kind) {
    case MKB_BODY_QUERY:
        *most = first ? UINT8_MAX : SIZE_MAX;
        return first ? &body->query.database : &body->query.text;
    case MKB_BODY_TABLE_MAP:
        return first ? &body->table_map.database : &body->table_map.table;
    case MKB_BODY_USER_VAR:
        return first ? &body->user_var.name : &body->user_var.value;
    case MKB_BODY_ROTATE:
        return &body->rotate.next_file;
    case MKB_BODY_CHECKPOINT:
        return &body->checkpoint.file;
    case MKB_BODY_INCIDENT:
        return &body->incident.message;
    case MKB_BODY_ROWS:
        return &body->rows.extra;
    case MKB_BODY_ROWS_QUERY:
        *most = SIZE_MAX;
        return &body->rows_query.text;
    case MKB_BODY_GTID:
        return &body->gtid_event.trailer;
    case MKB_BODY_MARIA_GTID:
        return &body->maria_gtid_event.extra;
    default:
        return NULL;
    }
}

/* Adds a status variable, or takes one out. */
static bool put_other_status(struct mkb_mutation *mutation, struct mkb_buf *out,
                             struct mkb_slice old)
{
    struct mkb_decoder decoder = {.in = mkb_cursor_of(old), .err = mutation->log.err};
    enum mkb_status_variable variable = mkb_mutation_draw(mutation, MKB_STATUS_VARIABLE_COUNT);
    struct mkb_query_status status = {0};

    if (!mkb_query_status_decode(&decoder, &status))
        return false;
    status.present ^= 1U << variable;
    /* One entry of four bytes suits both of the variables that are lists. */
    status.number[variable] =
        variable == MKB_STATUS_DATABASES || variable == MKB_STATUS_MARIA_COLLATIONS
            ? 1
            : mutated_number(mutation, 0, 4);
    status.text[variable] = MKB_LITERAL("std\0");
    mkb_query_status_encode(out, &status);
    return true;
}

bool mkb_mutate_text(struct mkb_mutation *mutation)
{
    struct mkb_buf made = {0};
    struct mkb_slice *text;
    struct mkb_body body;
    size_t most;
    bool ok = true;

    if (!mkb_loose_decode(&mutation->log.events.items[mutation->index], &body) ||
        !(text = text_of(&body, mkb_mutation_draw(mutation, 2), &most)))
        return false;
    if (body.kind == MKB_BODY_QUERY && mkb_mutation_draw(mutation, 2))
        ok = put_other_status(mutation, &made, *(text = &body.query.status));
    else
        mkb_put_mutated(mutation, &made, *text, false, most);
    *text = mkb_buf_slice(&made);
    ok = ok && !made.failed && mkb_loose_encode(&mutation->log, mutation->index, &body);
    mkb_buf_free(&made);
    return ok;
}
