#include "import/scribe.h"

#include "base/text.h"
#include "import/yaml_out.h"
#include "scenario/given_keys.h"
#include "scenario/moment.h"

#define MORE ", more: true"

void mkb_scribe_free(struct mkb_scribe *scribe)
{
    struct mkb_buf *buffers[] = {&scribe->ahead, &scribe->text, &scribe->scratch, &scribe->value,
                                 &scribe->packed};

    for (size_t i = 0; i < MKB_COUNT(buffers); i++)
        mkb_buf_free(buffers[i]);
    for (size_t i = 0; i < scribe->tables.entries.count; i++) {
        struct mkb_scribed_table *table = scribe->tables.entries.items[i].pointer;

        if (table) {
            mkb_buf_free(&table->map);
            mkb_arena_free(&table->arena);
        }
        free(table);
    }
    mkb_map_free(&scribe->tables);
    mkb_map_free(&scribe->contexts);
    mkb_arena_free(&scribe->passing);
    mkb_given_state_free(&scribe->state);
}

static void put_key_value(struct mkb_buf *out, struct mkb_given_event *given,
                          const struct mkb_given_key *key)
{
    uint64_t number = key->form == MKB_GIVEN_BYTES ? 0 : mkb_given_number(given, key);
    char time[32];

    if (key->form == MKB_GIVEN_BYTES)
        mkb_put_yaml_bytes(out, *mkb_given_bytes(given, key));
    else if (key->form == MKB_GIVEN_SWITCH)
        mkb_put_text(out, number ? "true" : "false");
    else if (key->form == MKB_GIVEN_NUMBER || !number)
        mkb_put_uint(out, number);
    else if (key->form == MKB_GIVEN_FLAGS)
        mkb_put_format(out, "%#" PRIx64, number);
    else
        mkb_put_text(
            out, mkb_moment_print((int64_t)number *
                                      (key->form == MKB_GIVEN_SECONDS ? MKB_MICROS_PER_SECOND : 1),
                                  time));
}

/* A transaction always states its time, so that it does not depend on the one before. */
static void put_unusual_keys(struct mkb_scribe *scribe, struct mkb_given_event *given,
                             const struct mkb_given_key *key)
{
    for (; key->name; key++) {
        if (key->form == MKB_GIVEN_OWN)
            continue;
        if (key->form == MKB_GIVEN_BYTES
                ? !mkb_given_bytes(given, key)->size
                : mkb_given_number(given, key) == mkb_given_usual(&scribe->state, given, key) &&
                      (key != mkb_given_header_keys || scribe->state.place.grouping.is_open))
            continue;
        if (key->offset == offsetof(struct mkb_given_event, more))
            scribe->more_at = scribe->text.size;
        mkb_put_yaml_key(&scribe->text, key->name);
        put_key_value(&scribe->text, given, key);
    }
}

static bool has_usual_position(const struct mkb_scribe *scribe, const struct mkb_event *event)
{
    uint32_t end = event->header.end_position;

    return mkb_given_ends_at_zero(&scribe->state, event->body.kind)
               ? !end
               : end - (uint32_t)event->end == scribe->state.place.shift;
}

/* The end of every event's step. */
static void close_step(struct mkb_scribe *scribe, struct mkb_given_event *given)
{
    const struct mkb_event *event = &given->event;
    struct mkb_given_place *place = &scribe->state.place;
    uint32_t end = event->header.end_position, shift = end - (uint32_t)event->end;

    if (!has_usual_position(scribe, event)) {
        if (end && !event->in_payload)
            place->shift = shift;
        if (end && (shift || event->in_payload))
            mkb_put_format(&scribe->text, ", position: %" PRIu32, end - event->header.size);
        else
            mkb_put_text(&scribe->text, end ? ", position: own" : ", position: none");
    }
    mkb_put_text(&scribe->text, "}\n");
    mkb_given_pass(place, given);
    place->in_payload |= event->body.kind == MKB_BODY_PAYLOAD;
}

static void open_step(struct mkb_scribe *scribe, const char *name)
{
    mkb_put_text(&scribe->text, "  - {");
    mkb_put_text(&scribe->text, name);
    mkb_put_text(&scribe->text, ": ");
}

static void put_keys(struct mkb_scribe *scribe, const struct mkb_given_kind *kind,
                     struct mkb_given_event *given)
{
    put_unusual_keys(scribe, given, mkb_given_header_keys);
    put_unusual_keys(scribe, given, kind->keys + 1);
}

static void put_map(struct mkb_scribe *scribe, struct mkb_scribed_table *table,
                    struct mkb_given_event *given)
{
    open_step(scribe, "map");
    mkb_put_yaml_name(&scribe->text, table->name);
    put_keys(scribe, mkb_given_kind_of(&given->event), given);
    table->given.statement = scribe->state.place.statement;
    close_step(scribe, given);
}

static void pass_held_map(struct mkb_scribe *scribe, bool is_implied)
{
    struct mkb_scribed_table *table = scribe->held_map;
    struct mkb_given_event map = {
        .event = {.header = scribe->held_header,
                  .end = scribe->held_header.end_position - scribe->state.place.shift,
                  .body = {MKB_BODY_TABLE_MAP, .table_map.flags = MKB_MAP_EXACT_BIT_LENGTHS}}};

    scribe->held_map = NULL;
    if (is_implied) {
        table->given.statement = scribe->state.place.statement;
        mkb_given_pass(&scribe->state.place, &map);
    } else {
        put_map(scribe, table, &map);
    }
}

void mkb_scribe_release_map(struct mkb_scribe *scribe)
{
    if (scribe->held_map)
        pass_held_map(scribe, false);
}

void mkb_scribe_end_statement(struct mkb_scribe *scribe)
{
    struct mkb_buf *text = &scribe->text;

    scribe->held_map = NULL;
    scribe->state.place.statement++;
    if (scribe->more_at && !text->failed) {
        text->size -= strlen(MORE);
        memmove(text->data + scribe->more_at, text->data + scribe->more_at + strlen(MORE),
                text->size - scribe->more_at);
    }
    scribe->more_at = 0;
}

static enum mkb_scribed take_map(struct mkb_scribe *scribe, struct mkb_given_event *given)
{
    const struct mkb_event *event = &given->event;
    const struct mkb_given_place *place = &scribe->state.place;
    struct mkb_scribed_table *table;

    if (!mkb_scribe_table(scribe, event, &table))
        return MKB_SCRIBE_FAILED;
    if (!table)
        return MKB_NEEDS_RAW;
    if (place->grouping.is_open && table->given.statement != place->statement &&
        !event->header.flags && event->body.table_map.flags == MKB_MAP_EXACT_BIT_LENGTHS &&
        has_usual_position(scribe, event)) {
        scribe->held_map = table;
        scribe->held_header = event->header;
    } else {
        put_map(scribe, table, given);
    }
    return MKB_SCRIBED;
}

static bool deflates_again(struct mkb_scribe *scribe, struct mkb_slice plain,
                           struct mkb_slice stored)
{
    scribe->scratch.size = 0;
    if (scribe->is_exact)
        mkb_put_deflated(&scribe->scratch, plain);
    return !scribe->is_exact || mkb_slice_equal(mkb_buf_slice(&scribe->scratch), stored);
}

static enum mkb_scribed take_rows(struct mkb_scribe *scribe, const struct mkb_given_kind *kind,
                                  struct mkb_given_event *given)
{
    const struct mkb_header *header = &given->event.header;
    struct mkb_rows *rows = &given->event.body.rows;
    struct mkb_scribed_table *table = mkb_scribe_find_table(scribe, &given->event);
    uint16_t flags = rows->flags;

    if (!table || (rows->compressed && !deflates_again(scribe, given->event.plain, rows->rows)))
        return MKB_NEEDS_RAW;
    if (table != scribe->held_map || header->time != scribe->held_header.time ||
        header->server_id != scribe->held_header.server_id)
        mkb_scribe_release_map(scribe);

    size_t start = scribe->text.size;

    open_step(scribe, "rows");

    enum mkb_scribed result = mkb_scribe_rows(scribe, table, given);

    if (result != MKB_SCRIBED) {
        scribe->text.size = start;
        return result;
    }
    /* An implied map takes the time of its rows, so these are told against what came before it. */
    given->more = !(flags & MKB_ROWS_STATEMENT_END);
    rows->flags &= (uint16_t)~MKB_ROWS_STATEMENT_END;
    scribe->more_at = 0;
    put_keys(scribe, kind, given);
    rows->flags = flags;
    if (given->padding != table->given.padding[rows->kind])
        mkb_put_format(&scribe->text, ", padding: %u", given->padding);
    table->given.padding[rows->kind] = given->padding;
    if (scribe->held_map)
        pass_held_map(scribe, true);
    close_step(scribe, given);
    return MKB_SCRIBED;
}

static bool is_moment(uint64_t microseconds)
{
    return !microseconds || (microseconds >= (uint64_t)MKB_FIRST_MOMENT &&
                             microseconds <= (uint64_t)MKB_LAST_MOMENT);
}

static bool put_gtid(struct mkb_buf *out, struct mkb_given_event *given)
{
    static const struct mkb_gtid_source none;
    const struct mkb_gtid_event *gtid = &given->event.body.gtid_event;

    if (gtid->sequence_number)
        given->overlaps = gtid->sequence_number - 1 - gtid->last_committed;
    if (gtid->gtid.number)
        mkb_gtid_print(out, &gtid->gtid);
    else
        mkb_put_text(out, "anonymous");
    return (gtid->last_committed < gtid->sequence_number || !gtid->last_committed) &&
           (gtid->gtid.number || memcmp(&gtid->gtid.source, &none, sizeof none) == 0) &&
           gtid->gtid.number <= MKB_MAX_GTID_NUMBER && gtid->immediate_version <= INT32_MAX &&
           gtid->tagged_layout == (gtid->gtid.source.tag[0] != '\0') &&
           mkb_gtid_event_type(gtid) == given->event.header.type &&
           gtid->trailer.size <= UINT16_MAX && is_moment(gtid->immediate_time) &&
           is_moment(gtid->original_time);
}

static bool put_maria_gtid(struct mkb_scribe *scribe, struct mkb_event *event)
{
    struct mkb_maria_gtid_event *gtid = &event->body.maria_gtid_event;

    while (event->stored_body.size == MKB_MARIA_GTID_SIZE && gtid->extra.size &&
           !gtid->extra.data[gtid->extra.size - 1])
        gtid->extra.size--;

    struct mkb_maria_gtid id = mkb_maria_gtid_of(gtid, event->header.server_id);

    mkb_maria_gtid_print(&scribe->text, &id);
    return scribe->state.dialect.has[MKB_GTIDS_HAVE_DOMAINS];
}

static bool put_format(struct mkb_buf *out, struct mkb_given_event *given)
{
    const struct mkb_format *format = &given->event.body.format;
    struct mkb_slice version = mkb_slice_text(format->server_version);
    struct mkb_slice sizes = mkb_slice_of(format->fixed_sizes, format->type_count);
    struct mkb_dialect dialect;
    struct mkb_format usual;

    mkb_dialect_of_log(&dialect, version);
    mkb_format_init(&usual, &dialect, false, 0);
    if (!mkb_slice_equal(sizes, mkb_slice_of(usual.fixed_sizes, usual.type_count)))
        given->fixed_sizes = sizes;
    mkb_put_yaml_bytes(out, version);
    for (size_t i = version.size; i < MKB_SERVER_VERSION_SIZE; i++) {
        if (format->server_version[i])
            return false;
    }
    return sizes.size && format->has_checksum_field == dialect.has[MKB_FORMAT_HAS_CHECKSUM];
}

static bool lists(struct mkb_scribe *scribe, const struct mkb_given_state *state,
                  const struct mkb_event *event)
{
    scribe->scratch.size = 0;
    mkb_given_put_executed(&scribe->scratch, state, event->body.kind);
    return mkb_slice_equal(mkb_buf_slice(&scribe->scratch), event->stored_body);
}

static enum mkb_scribed put_executed(struct mkb_scribe *scribe, const struct mkb_event *event)
{
    struct mkb_given_state listed = {0};

    if (lists(scribe, &scribe->state, event)) {
        mkb_put_text(&scribe->text, "auto");
        return MKB_SCRIBED;
    }

    enum mkb_scribed result = !mkb_given_follow(&listed, event, scribe->err) ? MKB_SCRIBE_FAILED
                              : lists(scribe, &listed, event)                ? MKB_SCRIBED
                                                                             : MKB_NEEDS_RAW;

    /* MariaDB lists its domains in the order of a hash table. */
    mkb_given_reorder(&scribe->state, &listed.domains);
    mkb_put_text(&scribe->text, lists(scribe, &scribe->state, event) ? "auto, order: \"" : "\"");
    mkb_gtid_set_print(&scribe->text, &listed.executed, ", ");
    mkb_maria_gtids_print(&scribe->text, &listed.domains);
    mkb_put_byte(&scribe->text, '"');
    mkb_given_state_free(&listed);
    return result;
}

/*
 * Another release of zstd, or another level, gives other bytes; then the step keeps the old ones.
 */
static bool put_payload(struct mkb_scribe *scribe, struct mkb_given_event *given)
{
    struct mkb_buf *events = &scribe->scratch, *again = &scribe->packed;

    mkb_put_text(&scribe->text, "zstd");
    if (!scribe->keeps_payloads)
        return true;
    events->size = again->size = 0;
    if (!mkb_given_decompress(events, &given->event.body.payload, scribe->err) ||
        !mkb_given_compress(again, mkb_buf_slice(events), &scribe->state.dialect, scribe->err))
        return false;
    if (!mkb_slice_equal(mkb_buf_slice(again), given->event.stored_body))
        given->stored = given->event.stored_body;
    return true;
}

/* The value of the key that names the step. */
static enum mkb_scribed put_subject(struct mkb_scribe *scribe, const struct mkb_given_kind *kind,
                                    struct mkb_given_event *given)
{
    struct mkb_event *event = &given->event;
    struct mkb_buf *out = &scribe->text;

    if (kind->keys->form != MKB_GIVEN_OWN)
        put_key_value(out, given, kind->keys);
    switch (kind->body) {
    case MKB_BODY_GTID:
        return put_gtid(out, given) ? MKB_SCRIBED : MKB_NEEDS_RAW;
    case MKB_BODY_MARIA_GTID:
        return put_maria_gtid(scribe, event) ? MKB_SCRIBED : MKB_NEEDS_RAW;
    case MKB_BODY_FORMAT:
        return put_format(out, given) ? MKB_SCRIBED : MKB_NEEDS_RAW;
    case MKB_BODY_PREVIOUS_GTIDS:
    case MKB_BODY_GTID_LIST:
        return put_executed(scribe, event);
    case MKB_BODY_PAYLOAD:
        return put_payload(scribe, given) ? MKB_SCRIBED : MKB_SCRIBE_FAILED;
    case MKB_BODY_QUERY:
        given->compressed = event->header.type == MKB_EVENT_QUERY_COMPRESSED;
        if (given->compressed && !deflates_again(scribe, event->plain, event->body.query.text))
            return MKB_NEEDS_RAW;
        return mkb_scribe_context(scribe, given);
    case MKB_BODY_OPAQUE:
        mkb_put_text(out, "true");
        return kind->type && !event->stored_body.size ? MKB_SCRIBED : MKB_NEEDS_RAW;
    default:
        return MKB_SCRIBED;
    }
}

static bool put_user_value(struct mkb_scribe *scribe, const struct mkb_user_var *variable)
{
    struct mkb_type type;

    if (variable->is_null)
        return true;
    mkb_put_yaml_key(&scribe->text, "value");
    if (mkb_user_var_number_type(variable, &type))
        return mkb_scribe_value(scribe, &type, variable->value);
    mkb_put_yaml_bytes(&scribe->text, variable->value);
    return true;
}

/* Whether the fields of the body say all of it. */
static bool encodes_again(struct mkb_scribe *scribe, const struct mkb_event *event)
{
    if (!scribe->is_exact || event->body.kind == MKB_BODY_PAYLOAD)
        return true;
    scribe->scratch.size = 0;
    mkb_body_encode(&scribe->scratch, &event->body);
    return mkb_slice_equal(mkb_buf_slice(&scribe->scratch), event->stored_body);
}

enum mkb_scribed mkb_scribe_event(struct mkb_scribe *scribe, const struct mkb_event *event)
{
    const struct mkb_given_kind *kind = mkb_given_kind_of(event);
    struct mkb_given_event given = {.event = *event};

    if (!encodes_again(scribe, event))
        return MKB_NEEDS_RAW;
    if (kind->body == MKB_BODY_ROWS)
        return take_rows(scribe, kind, &given);
    mkb_scribe_release_map(scribe);
    if (kind->body == MKB_BODY_TABLE_MAP)
        return take_map(scribe, &given);

    size_t start = scribe->text.size;

    open_step(scribe, kind->keys->name);

    enum mkb_scribed result = put_subject(scribe, kind, &given);

    if (result != MKB_SCRIBED) {
        scribe->text.size = start;
        return result;
    }
    put_keys(scribe, kind, &given);
    if (kind->body == MKB_BODY_USER_VAR && !put_user_value(scribe, &event->body.user_var))
        return MKB_SCRIBE_FAILED;
    close_step(scribe, &given);
    return MKB_SCRIBED;
}

void mkb_scribe_raw(struct mkb_scribe *scribe, const struct mkb_event *event)
{
    struct mkb_given_event given = {.event = *event};

    mkb_scribe_release_map(scribe);
    mkb_put_format(&scribe->text, "  - {raw: {type: %u, body: ", event->header.type);
    mkb_put_yaml_hex(&scribe->text, event->stored_body);
    mkb_put_byte(&scribe->text, '}');
    given.event.body.kind = MKB_BODY_OPAQUE;
    put_unusual_keys(scribe, &given, mkb_given_header_keys);
    given.event.body.kind = event->body.kind;
    if (event->body.kind == MKB_BODY_ROWS)
        scribe->more_at = 0;
    close_step(scribe, &given);
}
