/* `context` steps. */
#include "import/scribe.h"
#include "import/yaml_out.h"
#include "scenario/given_context.h"

static void put_names(struct mkb_buf *out, uint64_t count, struct mkb_slice names)
{
    if (count == MKB_TOO_MANY_DATABASES) {
        mkb_put_text(out, "many");
        return;
    }
    mkb_put_byte(out, '[');
    for (struct mkb_cursor in = mkb_cursor_of(names); in.left;) {
        mkb_put_yaml_bytes(out, mkb_take_terminated(&in));
        mkb_put_text(out, in.left ? ", " : "");
    }
    mkb_put_byte(out, ']');
}

static void put_variable(struct mkb_buf *out, const struct mkb_query_status *status,
                         enum mkb_status_variable variable)
{
    const struct mkb_status_key *key = &mkb_status_keys[variable];
    uint64_t number = status->number[variable];

    mkb_put_yaml_key(out, key->name);
    if (key->form == MKB_STATUS_AS_NUMBER || key->form == MKB_STATUS_AS_FLAGS)
        mkb_put_format(out, key->form == MKB_STATUS_AS_FLAGS ? "%#" PRIx64 : "%" PRIu64, number);
    else if (key->form == MKB_STATUS_AS_NAMES)
        put_names(out, number, status->text[variable]);
    else if (key->form != MKB_STATUS_AS_PARTS)
        mkb_put_yaml_bytes(out, status->text[variable]);
    for (unsigned i = 0; key->form == MKB_STATUS_AS_PARTS && i < key->width / 2U; i++)
        mkb_put_format(out, "%s%" PRIu64 "%s", i ? ", " : "[", number >> 16 * i & UINT16_MAX,
                       2 * i + 2 == key->width ? "]" : "");
    if (variable == MKB_STATUS_INVOKER) {
        mkb_put_yaml_key(out, "invoker_host");
        mkb_put_yaml_bytes(out, status->invoker_host);
    }
    if (variable == MKB_STATUS_MARIA_ALTER_FLAGS && number & MKB_ALTER_IS_ENDED)
        mkb_put_format(out, ", alter_sequence: %" PRIu64, status->alter_sequence);
}

static void define(struct mkb_buf *out, const struct mkb_given_context *context)
{
    mkb_put_format(out, "  - context: {id: %" PRIu64, context->id);
    if (context->database.size) {
        mkb_put_yaml_key(out, "database");
        mkb_put_yaml_bytes(out, context->database);
    }
    for (enum mkb_status_variable each = 0; each < MKB_STATUS_VARIABLE_COUNT; each++) {
        if (mkb_status_has(&context->status, each))
            put_variable(out, &context->status, each);
    }
    if (context->status.unknown.size) {
        mkb_put_yaml_key(out, "unknown");
        mkb_put_yaml_hex(out, context->status.unknown);
    }
    mkb_put_text(out, "}\n");
}

static uint64_t take_out(struct mkb_query_status *status, enum mkb_status_variable variable)
{
    bool present = mkb_status_has(status, variable);

    status->present &= ~(1U << variable);
    return present ? status->number[variable] : MKB_NOT_GIVEN;
}

enum mkb_scribed mkb_scribe_context(struct mkb_scribe *scribe, struct mkb_given_event *given)
{
    const struct mkb_query *query = &given->event.body.query;
    const struct mkb_dialect *dialect = &scribe->state.dialect;
    struct mkb_given_context context = {.database = query->database};
    struct mkb_error ignored;
    struct mkb_decoder decoder = {mkb_cursor_of(query->status), .err = &ignored};
    struct mkb_buf *key = &scribe->scratch;

    if (!mkb_query_status_decode(&decoder, &context.status) ||
        context.status.number[MKB_STATUS_DATABASES] > MKB_TOO_MANY_DATABASES)
        return MKB_NEEDS_RAW;
    given->xid = take_out(&context.status, mkb_given_xid_variable(dialect));
    given->microseconds = take_out(&context.status, mkb_given_microseconds_variable(dialect));
    key->size = 0;
    mkb_given_put_status(key, &context.status, given, dialect);
    if (scribe->is_exact && !mkb_slice_equal(mkb_buf_slice(key), query->status))
        return MKB_NEEDS_RAW;
    key->size = 0;
    mkb_put_counted(key, query->database, 1);
    mkb_query_status_encode(key, &context.status);

    struct mkb_map_entry *entry =
        mkb_buf_check(key, scribe->err)
            ? mkb_map_insert(&scribe->contexts, mkb_buf_slice(key), scribe->err)
            : NULL;

    if (!entry)
        return MKB_SCRIBE_FAILED;
    if (!entry->number) {
        context.id = entry->number = scribe->contexts.entries.count;
        define(&scribe->ahead, &context);
    }
    given->context = entry->number;
    return MKB_SCRIBED;
}
