/* From a step and its keys to an event. */
#include "base/suggest.h"
#include "scenario/given_context.h"
#include "scenario/given_keys.h"
#include "scenario/given_log.h"
#include "scenario/given_rows.h"
#include "scenario/moment.h"
#include "scenario/row_steps.h"

enum {
    MOST_KEYS = 20
};

struct step {
    struct mkb_given_log *log;
    struct mkb_error *err;
    const struct mkb_given_kind *kind;
    const struct mkb_yaml *value;     /* of the key that names the step */
    const struct mkb_yaml *own_value; /* of a later key whose form is MKB_GIVEN_OWN */
    struct mkb_given_event given;
    struct mkb_given_position position;
    struct mkb_slice body; /* if it is not to be encoded */
    struct mkb_log_raw_event raw;
};

static bool read_key(struct step *step, const struct mkb_given_key *key,
                     const struct mkb_yaml *node)
{
    uint64_t number = mkb_given_usual(&step->log->state, &step->given, key);
    int64_t moment = 0;
    bool on = false;

    if (key->form == MKB_GIVEN_OWN) {
        step->own_value = node;
        return true;
    }
    if (key->form == MKB_GIVEN_BYTES)
        return mkb_yaml_bytes(node, key->name, key->most ? key->most : UINT32_MAX,
                              mkb_given_bytes(&step->given, key), &step->log->passing, step->err);
    if (node && key->form == MKB_GIVEN_SWITCH) {
        if (!mkb_yaml_bool(node, key->name, &on, step->err))
            return false;
        number = on;
    } else if (node && key->form >= MKB_GIVEN_SECONDS) {
        if (!mkb_slice_is(node->text, "0") && !mkb_yaml_moment(node, key->name, &moment, step->err))
            return false;
        number =
            (uint64_t)(key->form == MKB_GIVEN_SECONDS ? moment / MKB_MICROS_PER_SECOND : moment);
    } else if (!mkb_yaml_uint(node, key->name, 0,
                              key->most ? key->most : mkb_low_bits(8 * key->size), &number,
                              step->err)) {
        return false;
    }
    mkb_given_set(&step->given, key, number);
    return true;
}

static bool read_position(struct step *step, const struct mkb_yaml *node)
{
    uint64_t start = 0;

    if (!node)
        return true;
    step->position.kind = mkb_slice_is(node->text, "none")  ? MKB_POSITION_NONE
                          : mkb_slice_is(node->text, "own") ? MKB_POSITION_OWN
                                                            : MKB_POSITION_STATED;
    if (step->position.kind == MKB_POSITION_STATED &&
        !mkb_yaml_uint(node, "'position', unless it is none or own,", 0, UINT32_MAX, &start,
                       step->err))
        return false;
    step->position.start = (uint32_t)start;
    return true;
}

static bool start_format(struct step *step)
{
    struct mkb_format *format = &step->given.event.body.format;
    struct mkb_slice version = {0};
    struct mkb_dialect dialect;

    if (!mkb_yaml_bytes(step->value, "a server's version", MKB_SERVER_VERSION_SIZE, &version,
                        &step->log->passing, step->err))
        return false;
    mkb_dialect_of_log(&dialect, version);
    mkb_format_init(format, &dialect, false, 0);
    memset(format->server_version, 0, sizeof format->server_version);
    mkb_store_slice((uint8_t *)format->server_version, version);
    format->has_checksum_field = dialect.has[MKB_FORMAT_HAS_CHECKSUM];
    return true;
}

static bool start_maria_gtid(struct step *step)
{
    struct mkb_event *event = &step->given.event;
    struct mkb_maria_gtid gtid;

    if (!mkb_maria_gtid_parse(&gtid, step->value->text, step->err))
        return false;
    event->body.maria_gtid_event.domain = gtid.domain;
    event->body.maria_gtid_event.sequence = gtid.sequence;
    event->header.server_id = gtid.server_id;
    return true;
}

/* What later keys need to know of the first. */
static bool start_event(struct step *step)
{
    static const char *const methods[] = {"zstd", NULL};
    struct mkb_event *event = &step->given.event;
    const struct mkb_yaml *value = step->value;

    if (!step->kind->type) {
        if (!mkb_yaml_raw_event(value, &step->raw, &step->log->passing, step->err))
            return false;
        event->header.type = step->raw.type;
        return true;
    }
    if (step->kind->body != MKB_BODY_ROWS &&
        !mkb_yaml_expect(value, MKB_YAML_SCALAR, step->kind->keys->name, step->err))
        return false;
    switch (step->kind->body) {
    case MKB_BODY_FORMAT:
        return start_format(step);
    case MKB_BODY_GTID:
        return mkb_slice_is(value->text, "anonymous") ||
               mkb_gtid_parse(&event->body.gtid_event.gtid, value->text, step->err);
    case MKB_BODY_MARIA_GTID:
        return start_maria_gtid(step);
    case MKB_BODY_PAYLOAD:
        return mkb_yaml_choice(value, "'compress'", methods, &(size_t){0}, step->err);
    default:
        return step->kind->keys->form == MKB_GIVEN_OWN || read_key(step, step->kind->keys, value);
    }
}

static bool read_keys(struct step *step, const struct mkb_yaml *node)
{
    const struct mkb_given_key *keys[MOST_KEYS] = {step->kind->keys};
    const char *names[MOST_KEYS + 2] = {keys[0]->name};
    const struct mkb_yaml *values[MOST_KEYS + 1];
    size_t count = 1;

    for (const struct mkb_given_key *key = mkb_given_header_keys; key->name; key++)
        keys[count++] = key;
    for (const struct mkb_given_key *key = step->kind->keys + 1; key->name; key++)
        keys[count++] = key;
    for (size_t i = 1; i < count; i++)
        names[i] = keys[i]->name;
    names[count] = "position";
    if (!mkb_yaml_fields(node, "this step", names, values, step->err) || !start_event(step))
        return false;
    for (size_t i = 1; i < count; i++) {
        if (!read_key(step, keys[i], values[i]))
            return false;
    }
    return read_position(step, values[count]);
}

static struct mkb_slice deflated(struct mkb_buf *out, struct mkb_slice plain)
{
    out->size = 0;
    mkb_put_deflated(out, plain);
    return mkb_buf_slice(out);
}

static bool finish_query(struct step *step)
{
    static const struct mkb_given_context none;
    struct mkb_given_log *log = step->log;
    struct mkb_given_event *given = &step->given;
    struct mkb_query *query = &given->event.body.query;
    struct mkb_map_entry *entry =
        mkb_map_find(&log->contexts, mkb_slice_of(&given->context, sizeof given->context));
    const struct mkb_given_context *context = entry ? entry->pointer : &none;

    if (given->context && !entry)
        return mkb_fail(step->err, MKB_INVALID,
                        "no 'context' step with the id %" PRIu64 " comes before this query",
                        given->context);
    mkb_given_put_status(&log->part, &context->status, given, &log->state.dialect);
    query->status = mkb_buf_slice(&log->part);
    query->database = context->database;
    query->loads = step->kind->type == MKB_EVENT_EXECUTE_LOAD_QUERY;
    query->text = given->event.plain;
    if (given->compressed) {
        given->event.header.type = MKB_EVENT_QUERY_COMPRESSED;
        /* The text must outlast a flush, which uses the scratch buffer. */
        if (!mkb_arena_copy(&log->passing, deflated(&log->scratch, query->text), &query->text,
                            step->err))
            return false;
    }
    return query->status.size <= UINT16_MAX ||
           mkb_fail(step->err, MKB_INVALID, "the status variables have at most 65535 bytes");
}

static struct mkb_given_table *find_table(struct step *step, const struct mkb_yaml *name)
{
    struct mkb_map *tables = &step->log->tables;
    struct mkb_map_entry *entry = mkb_map_find(tables, name->text);
    struct mkb_suggestion suggestion = {.typed = name->text};

    if (entry)
        return entry->pointer;
    for (size_t i = 0; i < tables->entries.count; i++)
        mkb_suggestion_offer(&suggestion, tables->entries.items[i].key);
    mkb_yaml_fail(name, step->err, "no 'table' step before this one has the name '%.*s'",
                  MKB_SHOW(name->text));
    mkb_error_suggest(step->err, &suggestion);
    return NULL;
}

static void map_table(struct mkb_given_log *log, struct mkb_given_table *table, uint16_t flags,
                      struct mkb_event *event)
{
    event->body = (struct mkb_body){MKB_BODY_TABLE_MAP, .table_map = table->map};
    event->body.table_map.flags = flags;
    table->statement = log->state.place.statement;
}

static bool add_implied_map(struct step *step, struct mkb_given_table *table)
{
    const struct mkb_header *rows = &step->given.event.header;
    struct mkb_given_event map = {
        .event.header = {rows->time, MKB_EVENT_TABLE_MAP, rows->server_id}};

    map_table(step->log, table, MKB_MAP_EXACT_BIT_LENGTHS, &map.event);
    return mkb_given_log_add(step->log, &map, (struct mkb_given_position){0}, (struct mkb_slice){0},
                             step->err);
}

static bool finish_rows(struct step *step)
{
    struct mkb_given_log *log = step->log;
    struct mkb_rows *rows = &step->given.event.body.rows;
    struct mkb_value_context values =
        mkb_given_values(&log->state.dialect, &log->passing, step->err);
    struct mkb_given_table *table;
    struct mkb_rows_text text;

    if (!mkb_yaml_rows(step->value, &text, step->err) || !(table = find_table(step, text.table)) ||
        (table->statement != log->state.place.statement && !add_implied_map(step, table)))
        return false;

    uint64_t padding = table->padding[text.operation];

    if (!mkb_yaml_uint(step->own_value, "'padding'", 0, 7, &padding, step->err))
        return false;
    step->given.padding = table->padding[text.operation] = (uint8_t)padding;
    rows->kind = (enum mkb_rows_kind)text.operation;
    rows->table_id = table->map.table_id;
    rows->flags |= step->given.more ? 0 : MKB_ROWS_STATEMENT_END;
    step->given.event.header.type = mkb_rows_type(rows);
    log->rows += text.values->count;
    return mkb_given_encode_rows(
               &step->given, &text,
               (struct mkb_row_reader){&values, &table->schema, true, .scratch = &log->scratch},
               &log->part) &&
           (!rows->compressed || mkb_arena_copy(&log->passing, deflated(&log->scratch, rows->rows),
                                                &rows->rows, step->err));
}

static bool finish_user_var(struct step *step)
{
    struct mkb_given_log *log = step->log;
    struct mkb_user_var *variable = &step->given.event.body.user_var;
    struct mkb_value_context values =
        mkb_given_values(&log->state.dialect, &log->passing, step->err);
    struct mkb_type type;

    if (!step->own_value || !mkb_user_var_number_type(variable, &type))
        return mkb_yaml_bytes(step->own_value, "'value'", UINT32_MAX, &variable->value,
                              &log->passing, step->err);
    if (!mkb_yaml_field(&values, &type, step->own_value, &log->part))
        return mkb_yaml_blame(step->own_value, step->err);
    variable->value = mkb_buf_slice(&log->part);
    return true;
}

/* So that the steps after it follow an event that was given as bytes, as a reader would. */
static void decode_body(struct step *step, struct mkb_slice body)
{
    struct mkb_event *event = &step->given.event;
    struct mkb_decoder decoder = {mkb_cursor_of(body), event->header.type,
                                  .err = &(struct mkb_error){0}};

    step->body = body.size ? body : MKB_LITERAL("");
    if (!mkb_body_decode(&decoder, &event->body))
        event->body.kind = MKB_BODY_OPAQUE;
    if (event->body.kind == MKB_BODY_QUERY)
        event->plain = event->body.query.text;
}

static bool finish_executed(struct step *step)
{
    struct mkb_given_state listed = {0};
    struct mkb_slice text = step->value->text;
    bool follows = mkb_slice_is(text, "auto");
    bool ok = follows || (step->kind->body == MKB_BODY_GTID_LIST
                              ? mkb_maria_gtids_parse(&listed.domains, text, step->err)
                              : mkb_gtid_set_parse(&listed.executed, text, step->err));

    if (ok && follows && step->own_value) {
        ok = mkb_maria_gtids_parse(&listed.domains, step->own_value->text, step->err);
        mkb_given_reorder(&step->log->state, &listed.domains);
    }
    mkb_given_put_executed(&step->log->part, follows ? &step->log->state : &listed,
                           step->kind->body);
    mkb_given_state_free(&listed);
    decode_body(step, mkb_buf_slice(&step->log->part));
    return ok;
}

static bool finish_event(struct step *step)
{
    struct mkb_given_event *given = &step->given;
    struct mkb_header *header = &given->event.header;
    struct mkb_body *body = &given->event.body;
    struct mkb_gtid_event *gtid = &body->gtid_event;
    struct mkb_given_table *table;

    switch (body->kind) {
    case MKB_BODY_GTID:
        if (given->overlaps < gtid->sequence_number)
            gtid->last_committed = gtid->sequence_number - 1 - given->overlaps;
        header->type = mkb_gtid_event_type(gtid);
        return true;
    case MKB_BODY_FORMAT:
        if (given->fixed_sizes.size)
            body->format.type_count = (uint8_t)given->fixed_sizes.size;
        mkb_store_slice(body->format.fixed_sizes, given->fixed_sizes);
        return true;
    case MKB_BODY_TABLE_MAP:
        table = find_table(step, step->value);
        if (table)
            map_table(step->log, table, body->table_map.flags, &given->event);
        return table;
    case MKB_BODY_ROWS_QUERY:
        body->rows_query.has_length = header->type == MKB_EVENT_ROWS_QUERY;
        return true;
    case MKB_BODY_OPAQUE:
        header->flags |= step->raw.flags;
        header->server_id = step->raw.server_id ? step->raw.server_id : header->server_id;
        decode_body(step, step->raw.body);
        return true;
    case MKB_BODY_PREVIOUS_GTIDS:
    case MKB_BODY_GTID_LIST:
        return finish_executed(step);
    case MKB_BODY_QUERY:
        return finish_query(step);
    case MKB_BODY_ROWS:
        return finish_rows(step);
    case MKB_BODY_USER_VAR:
        return finish_user_var(step);
    default:
        return true;
    }
}

bool mkb_given_log_event(struct mkb_given_log *log, const struct mkb_given_kind *kind,
                         const struct mkb_yaml *node, const struct mkb_yaml *value,
                         struct mkb_error *err)
{
    struct step step = {log, err, kind, value};

    if (kind->body == MKB_BODY_GTID && log->state.dialect.has[MKB_GTIDS_HAVE_DOMAINS] &&
        !memchr(value->text.data ? value->text.data : (const uint8_t *)"", ':', value->text.size) &&
        !mkb_slice_is(value->text, "anonymous"))
        step.kind++;
    step.given.event.header.type = step.kind->type;
    step.given.event.body.kind = step.kind->body;
    log->part.size = 0;
    mkb_arena_reset(&log->passing);
    return read_keys(&step, node) && finish_event(&step) && mkb_buf_check(&log->part, err) &&
           mkb_buf_check(&log->scratch, err) &&
           mkb_given_log_add(log, &step.given, step.position, step.body, err);
}
