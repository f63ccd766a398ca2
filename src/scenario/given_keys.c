#include "scenario/given_keys.h"

#include "types/temporal.h"

#define KEY(name, form, member, ...)                                                               \
    {                                                                                              \
        name, MKB_GIVEN_##form, offsetof(struct mkb_given_event, member),                          \
            sizeof(((struct mkb_given_event *)0)->member), __VA_ARGS__                             \
    }
#define BODY_KEY(name, form, member, ...) KEY(name, form, event.body.member, __VA_ARGS__)
#define KEYS(...) ((const struct mkb_given_key[]){__VA_ARGS__, {0}})

#define USUAL(name)                                                                                \
    static uint64_t name(const struct mkb_given_state *state __attribute__((unused)),              \
                         const struct mkb_given_event *given __attribute__((unused)))

USUAL(latest_time)
{
    return state->place.time;
}

USUAL(usual_server_id)
{
    if (given->event.body.kind == MKB_BODY_MARIA_GTID)
        return given->event.header.server_id; /* it is part of the GTID */
    return state->place.grouping.is_open ? state->place.server_id : state->server_id;
}

USUAL(usual_flags)
{
    const struct mkb_event *event = &given->event;
    bool frames = event->body.kind == MKB_BODY_QUERY &&
                  (mkb_slice_equal(event->plain, MKB_LITERAL("BEGIN")) ||
                   mkb_slice_equal(event->plain, MKB_LITERAL("COMMIT")));

    if (frames || event->header.type == MKB_EVENT_MARIA_GTID)
        return MKB_FLAG_SUPPRESS_USE;
    return event->header.type == MKB_EVENT_PREVIOUS_GTIDS ||
                   event->header.type == MKB_EVENT_ROWS_QUERY
               ? MKB_FLAG_IGNORABLE
               : 0;
}

const struct mkb_given_key mkb_given_header_keys[] = {
    KEY("at", SECONDS, event.header.time, .usual_of = latest_time),
    KEY("server_id", NUMBER, event.header.server_id, .usual_of = usual_server_id),
    KEY("flags", FLAGS, event.header.flags, .usual_of = usual_flags),
    {0},
};

USUAL(usual_checksum)
{
    return given->event.body.format.has_checksum_field;
}

USUAL(usual_extent)
{
    return mkb_gtid_extent_of(&state->dialect);
}

USUAL(usual_gtid_flags)
{
    return given->event.body.gtid_event.extent == MKB_GTID_BARE;
}

USUAL(next_sequence_number)
{
    return given->event.body.gtid_event.extent >= MKB_GTID_WITH_CLOCK ? state->sequence_number + 1
                                                                      : 0;
}

USUAL(usual_commit_time)
{
    return given->event.body.gtid_event.extent >= MKB_GTID_WITH_TIMES
               ? given->event.header.time * MKB_MICROS_PER_SECOND
               : 0;
}

USUAL(commit_time)
{
    return given->event.body.gtid_event.immediate_time;
}

USUAL(usual_version)
{
    return given->event.body.gtid_event.extent >= MKB_GTID_WITH_VERSIONS ? state->dialect.version
                                                                         : 0;
}

USUAL(own_version)
{
    return given->event.body.gtid_event.immediate_version;
}

USUAL(latest_thread_id)
{
    return state->place.thread_id;
}

USUAL(latest_context)
{
    return state->place.context;
}

USUAL(usual_query_length)
{
    return state->dialect.has[MKB_ROWS_QUERY_HAS_ZERO_LENGTH]
               ? 0
               : (uint8_t)given->event.body.rows_query.text.size;
}

USUAL(usual_rows_flags)
{
    return state->dialect.has[MKB_ROWS_FLAG_SQL_FOREIGN_KEYS] ? MKB_ROWS_SQL_FOREIGN_KEYS : 0;
}

USUAL(usual_first_version)
{
    return !state->dialect.has[MKB_ROWS_HAVE_SECOND_VERSION];
}

#define QUERY_KEYS                                                                                 \
    BODY_KEY("thread_id", NUMBER, query.thread_id, .usual_of = latest_thread_id),                  \
        KEY("with", NUMBER, context, .usual_of = latest_context),                                  \
        BODY_KEY("exec_time", NUMBER, query.exec_time, 0),                                         \
        BODY_KEY("error_code", NUMBER, query.error_code, 0),                                       \
        KEY("ddl_xid", NUMBER, xid, MKB_NOT_GIVEN),                                                \
        KEY("microseconds", NUMBER, microseconds, MKB_NOT_GIVEN, .most = 0xffffff)

#define BLOCK_KEYS(name)                                                                           \
    KEYS(BODY_KEY(name, NUMBER, file_block.file_id, 0), BODY_KEY("data", BYTES, file_block.data, 0))

/* The commonest come first. */
const struct mkb_given_kind mkb_given_kinds[] = {
    {MKB_EVENT_WRITE_ROWS, MKB_BODY_ROWS,
     KEYS({"rows"}, KEY("more", SWITCH, more, 0),
          BODY_KEY("rows_flags", FLAGS, rows.flags, .usual_of = usual_rows_flags),
          BODY_KEY("v1", SWITCH, rows.first_version, .usual_of = usual_first_version),
          BODY_KEY("partial", SWITCH, rows.partial, 0),
          BODY_KEY("compressed", SWITCH, rows.compressed, 0),
          BODY_KEY("extra", BYTES, rows.extra, .most = UINT16_MAX - 2), {"padding"})},
    {MKB_EVENT_QUERY, MKB_BODY_QUERY,
     KEYS(KEY("query", BYTES, event.plain, 0), QUERY_KEYS,
          KEY("compressed", SWITCH, compressed, 0))},
    {MKB_EVENT_XID, MKB_BODY_XID, KEYS(BODY_KEY("xid", NUMBER, xid.xid, 0))},
    {MKB_EVENT_GTID, MKB_BODY_GTID,
     KEYS({"gtid"},
          BODY_KEY("extent", NUMBER, gtid_event.extent, .usual_of = usual_extent,
                   .most = MKB_GTID_WITH_VERSIONS),
          BODY_KEY("gtid_flags", NUMBER, gtid_event.flags, .usual_of = usual_gtid_flags),
          BODY_KEY("sequence_number", NUMBER, gtid_event.sequence_number,
                   .usual_of = next_sequence_number),
          KEY("overlaps", NUMBER, overlaps, 0),
          BODY_KEY("committed", MICROSECONDS, gtid_event.immediate_time,
                   .usual_of = usual_commit_time),
          BODY_KEY("first_committed", MICROSECONDS, gtid_event.original_time,
                   .usual_of = commit_time),
          BODY_KEY("version", NUMBER, gtid_event.immediate_version, .usual_of = usual_version,
                   .most = INT32_MAX),
          BODY_KEY("first_version", NUMBER, gtid_event.original_version, .usual_of = own_version),
          BODY_KEY("trailer", BYTES, gtid_event.trailer, .most = UINT16_MAX))},
    {MKB_EVENT_MARIA_GTID, MKB_BODY_MARIA_GTID,
     KEYS({"gtid"},
          BODY_KEY("gtid_flags", FLAGS, maria_gtid_event.flags,
                   MKB_MARIA_TRANSACTIONAL | MKB_MARIA_ALLOW_PARALLEL),
          BODY_KEY("commit_id", NUMBER, maria_gtid_event.commit_id, 0),
          BODY_KEY("xa_format", NUMBER, maria_gtid_event.xa.format, 0),
          BODY_KEY("xa_gtrid", BYTES, maria_gtid_event.xa.global, .most = UINT8_MAX),
          BODY_KEY("xa_bqual", BYTES, maria_gtid_event.xa.branch, .most = UINT8_MAX),
          BODY_KEY("extra", BYTES, maria_gtid_event.extra, 0))},
    {MKB_EVENT_TABLE_MAP, MKB_BODY_TABLE_MAP,
     KEYS({"map"}, BODY_KEY("map_flags", FLAGS, table_map.flags, MKB_MAP_EXACT_BIT_LENGTHS))},
    {MKB_EVENT_ANNOTATE_ROWS, MKB_BODY_ROWS_QUERY,
     KEYS(BODY_KEY("annotate", BYTES, rows_query.text, 0))},
    {MKB_EVENT_ROWS_QUERY, MKB_BODY_ROWS_QUERY,
     KEYS(BODY_KEY("rows_query", BYTES, rows_query.text, 0),
          BODY_KEY("length", NUMBER, rows_query.length, .usual_of = usual_query_length))},
    {MKB_EVENT_PAYLOAD, MKB_BODY_PAYLOAD, KEYS({"compress"}, KEY("stored", BYTES, stored, 0))},
    {MKB_EVENT_INTVAR, MKB_BODY_INTVAR,
     KEYS(BODY_KEY("intvar", NUMBER, intvar.value, 0),
          BODY_KEY("variable", NUMBER, intvar.variable, MKB_INTVAR_INSERT_ID))},
    {MKB_EVENT_RAND, MKB_BODY_RAND,
     KEYS(BODY_KEY("rand", NUMBER, rand.seed1, 0), BODY_KEY("seed2", NUMBER, rand.seed2, 0))},
    {MKB_EVENT_USER_VAR, MKB_BODY_USER_VAR,
     KEYS(BODY_KEY("user_var", BYTES, user_var.name, 0),
          BODY_KEY("is_null", NUMBER, user_var.is_null, 0),
          BODY_KEY("value_type", NUMBER, user_var.type, MKB_USER_VAR_STRING),
          BODY_KEY("collation", NUMBER, user_var.collation, 0),
          BODY_KEY("value_flags", BYTES, user_var.flags, 0), {"value"})},
    {MKB_EVENT_XA_PREPARE, MKB_BODY_XA_PREPARE,
     KEYS(BODY_KEY("xa_prepare", BYTES, xa_prepare.id.global, 0),
          BODY_KEY("xa_bqual", BYTES, xa_prepare.id.branch, 0),
          BODY_KEY("xa_format", NUMBER, xa_prepare.id.format, 1),
          BODY_KEY("one_phase", NUMBER, xa_prepare.one_phase, 0))},
    {MKB_EVENT_BEGIN_LOAD_QUERY, MKB_BODY_FILE_BLOCK, BLOCK_KEYS("begin_load")},
    {MKB_EVENT_APPEND_BLOCK, MKB_BODY_FILE_BLOCK, BLOCK_KEYS("append_block")},
    {MKB_EVENT_DELETE_FILE, MKB_BODY_FILE_BLOCK, BLOCK_KEYS("delete_file")},
    {MKB_EVENT_EXECUTE_LOAD_QUERY, MKB_BODY_QUERY,
     KEYS(KEY("execute_load", BYTES, event.plain, 0), QUERY_KEYS,
          BODY_KEY("file_id", NUMBER, query.file_id, 0),
          BODY_KEY("name_start", NUMBER, query.file_name_start, 0),
          BODY_KEY("name_end", NUMBER, query.file_name_end, 0),
          BODY_KEY("duplicates", NUMBER, query.duplicates, 0))},
    {MKB_EVENT_FORMAT_DESCRIPTION, MKB_BODY_FORMAT,
     KEYS({"format"}, BODY_KEY("created", SECONDS, format.created, 0),
          BODY_KEY("checksum", NUMBER, format.checksum, .usual_of = usual_checksum),
          KEY("fixed_sizes", BYTES, fixed_sizes, .most = UINT8_MAX))},
    {MKB_EVENT_PREVIOUS_GTIDS, MKB_BODY_PREVIOUS_GTIDS, KEYS({"previous_gtids"})},
    {MKB_EVENT_GTID_LIST, MKB_BODY_GTID_LIST, KEYS({"gtid_list"}, {"order"})},
    {MKB_EVENT_CHECKPOINT, MKB_BODY_CHECKPOINT,
     KEYS(BODY_KEY("checkpoint", BYTES, checkpoint.file, 0))},
    {MKB_EVENT_ROTATE, MKB_BODY_ROTATE,
     KEYS(BODY_KEY("rotate", BYTES, rotate.next_file, 0),
          BODY_KEY("next_position", NUMBER, rotate.position, MKB_MAGIC_SIZE))},
    {MKB_EVENT_HEARTBEAT, MKB_BODY_HEARTBEAT,
     KEYS(BODY_KEY("heartbeat", BYTES, heartbeat.file, 0))},
    {MKB_EVENT_INCIDENT, MKB_BODY_INCIDENT,
     KEYS(BODY_KEY("incident", BYTES, incident.message, .most = UINT8_MAX),
          BODY_KEY("number", NUMBER, incident.number, MKB_INCIDENT_LOST_EVENTS))},
    {MKB_EVENT_STOP, MKB_BODY_OPAQUE, KEYS({"stop"})},
    {0, MKB_BODY_OPAQUE, KEYS({"raw"})},
    {0},
};

const struct mkb_given_kind *mkb_given_kind_of(const struct mkb_event *event)
{
    enum mkb_body_kind body = event->body.kind;
    uint8_t type = event->header.type == MKB_EVENT_QUERY_COMPRESSED ? MKB_EVENT_QUERY
                   : body == MKB_BODY_ROWS                          ? MKB_EVENT_WRITE_ROWS
                   : body == MKB_BODY_GTID                          ? MKB_EVENT_GTID
                                                                    : event->header.type;
    const struct mkb_given_kind *kind = mkb_given_kinds;

    while (kind->type && kind->type != type)
        kind++;
    return kind;
}

uint64_t mkb_given_number(const struct mkb_given_event *given, const struct mkb_given_key *key)
{
    const void *at = (const uint8_t *)given + key->offset;

    return key->size == 1   ? *(const uint8_t *)at
           : key->size == 2 ? *(const uint16_t *)at
           : key->size == 4 ? *(const uint32_t *)at
                            : *(const uint64_t *)at;
}

void mkb_given_set(struct mkb_given_event *given, const struct mkb_given_key *key, uint64_t number)
{
    void *at = (uint8_t *)given + key->offset;

    if (key->size == 1)
        *(uint8_t *)at = (uint8_t)number;
    else if (key->size == 2)
        *(uint16_t *)at = (uint16_t)number;
    else if (key->size == 4)
        *(uint32_t *)at = (uint32_t)number;
    else
        *(uint64_t *)at = number;
}

bool mkb_user_var_number_type(const struct mkb_user_var *variable, struct mkb_type *type)
{
    struct mkb_cursor size = mkb_cursor_of(MKB_LITERAL("\x08"));
    bool is_real = variable->type == MKB_USER_VAR_REAL;

    if (!(is_real || variable->type == MKB_USER_VAR_INTEGER) ||
        !mkb_type_decode(type, is_real ? MKB_FIELD_DOUBLE : MKB_FIELD_LONGLONG, &size,
                         &(struct mkb_error){0}))
        return false;
    type->is_unsigned = !is_real && variable->flags.size && variable->flags.data[0] & 1;
    return true;
}
