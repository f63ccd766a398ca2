/* Reads a request for a dump, and finds the file and the offset at which it starts. */
#include "base/sql_error.h"
#include "base/text.h"
#include "serve/dump.h"
#include "serve/variables.h"

enum dump_flag {
    DO_NOT_BLOCK = 0x1,
    HEARTBEAT_V2_OR_ANNOTATIONS = 0x2,
};

enum {
    MARIA_CAPABILITY_GTID = 4
};

#define refuse(err, ...) mkb_fail(err, MKB_INVALID, __VA_ARGS__)

static const char *source_word(const struct mkb_service *service)
{
    return service->dialect.has[MKB_SAYS_SOURCE_AND_REPLICA] ? "source" : "master";
}

static const char *replica_word(const struct mkb_service *service)
{
    return service->dialect.has[MKB_SAYS_SOURCE_AND_REPLICA] ? "replica" : "slave";
}

/* Clients set a user variable under its old name, its new one, or both. */
static struct mkb_slice user_text(const struct mkb_connection *connection, const char *old_name,
                                  const char *new_name)
{
    struct mkb_slice text = mkb_variables_user_text(connection, old_name);

    return text.data || !new_name ? text : mkb_variables_user_text(connection, new_name);
}

static uint64_t user_number(const struct mkb_connection *connection, const char *old_name,
                            const char *new_name)
{
    struct mkb_slice text = user_text(connection, old_name, new_name);
    struct mkb_cursor in = mkb_cursor_of(text);
    uint64_t number;

    return mkb_parse_uint(mkb_take(&in, mkb_digits_ahead(&in)), &number) ? number : 0;
}

static void read_wishes(struct mkb_connection *connection, uint64_t flags)
{
    const struct mkb_dialect *dialect = &connection->service->dialect;
    struct mkb_dump *dump = connection->dump;
    struct mkb_slice checksum =
        user_text(connection, "@master_binlog_checksum", "@source_binlog_checksum");
    uint64_t nanoseconds =
        user_number(connection, "@master_heartbeat_period", "@source_heartbeat_period");

    dump->blocks = !(flags & DO_NOT_BLOCK) && dump->server_id;
    dump->heartbeat_v2 =
        (flags & HEARTBEAT_V2_OR_ANNOTATIONS) && dialect->has[MKB_SENDS_HEARTBEAT_V2];
    dump->wants_annotations = flags & HEARTBEAT_V2_OR_ANNOTATIONS;
    dump->knows_maria_gtids =
        user_number(connection, "@mariadb_slave_capability", NULL) >= MARIA_CAPABILITY_GTID;
    dump->knows_checksums = checksum.data;
    dump->has_checksums = mkb_slice_is(checksum, "CRC32");
    dump->heartbeat_period = nanoseconds ? MKB_MAX(nanoseconds / 1000, 1000) : 0;
}

static bool start_at_position(struct mkb_connection *connection, struct mkb_slice name,
                              uint64_t position, struct mkb_error *err)
{
    const struct mkb_service *service = connection->service;
    size_t file = service->shelf->first;

    name.size = name.size ? strnlen((const char *)name.data, name.size) : 0;
    if (name.size > 2 && name.data[0] == '.' && name.data[1] == '/')
        name = mkb_slice_after(name, 2);
    if (name.size && !mkb_shelf_find(service->shelf, name, &file))
        return refuse(err, "Could not find first log file name in binary log index file");
    if (position < MKB_MAGIC_SIZE || position > service->shelf->files.items[file].size)
        return refuse(err, "Client requested %s to start replication from position %s",
                      source_word(service), position < MKB_MAGIC_SIZE ? "< 4" : "> file size");
    return mkb_shelf_seek(&connection->dump->cursor, file, position, err);
}

static bool client_has_all_before(const struct mkb_dump *dump, const struct mkb_shelf_head *head)
{
    for (size_t i = 0; i < head->maria_previous.list.count; i++) {
        const struct mkb_maria_gtid *needed = &head->maria_previous.list.items[i];
        const struct mkb_maria_gtid *has = mkb_maria_latest(&dump->maria_has, needed->domain);

        if (!has || has->sequence < needed->sequence)
            return false;
    }
    return mkb_gtid_set_has_all(&dump->has, &head->previous);
}

static bool fail_purged(const struct mkb_connection *connection,
                        const struct mkb_shelf_head *oldest, struct mkb_error *err)
{
    const struct mkb_service *service = connection->service;
    struct mkb_gtid_set missing = {0};
    struct mkb_buf text = {0};

    if (connection->dump->mode == MKB_DUMP_BY_MARIA_GTIDS)
        return refuse(err,
                      "Could not find GTID state requested by slave in any binlog files. Probably "
                      "the slave state is too old and required binlog files have been purged.");
    if (mkb_gtid_set_subtract(&missing, &oldest->previous, &connection->dump->has, err))
        mkb_gtid_set_print(&text, &missing, ",");
    if (service->dialect.has[MKB_SAYS_SOURCE_AND_REPLICA])
        refuse(err,
               "Cannot replicate because the source purged required binary logs. The missing "
               "transactions are '%s'",
               mkb_buf_text(&text));
    else
        refuse(err,
               "The slave is connecting using CHANGE MASTER TO MASTER_AUTO_POSITION = 1, but the "
               "master has purged binary logs containing GTIDs that the slave requires.");
    mkb_buf_free(&text);
    mkb_gtid_set_free(&missing);
    return false;
}

/* In the newest file before which the client lacks nothing. */
static bool start_after_known(struct mkb_connection *connection, struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;
    const struct mkb_shelf *shelf = dump->cursor.shelf;

    for (size_t file = shelf->files.count - 1;; file--) {
        struct mkb_shelf_head head;
        bool ok = mkb_shelf_read_head(&dump->cursor, file, &head, err);
        bool found = ok && client_has_all_before(dump, &head);

        if (ok && !found && file == shelf->first)
            ok = fail_purged(connection, &head, err);
        mkb_shelf_head_free(&head);
        dump->cursor.offset = MKB_MAGIC_SIZE;
        if (found || !ok)
            return ok;
    }
}

static bool start_at_gtid_set(struct mkb_connection *connection, struct mkb_slice encoded,
                              struct mkb_error *err)
{
    const struct mkb_service *service = connection->service;
    struct mkb_dump *dump = connection->dump;
    struct mkb_decoder decoder = {
        .in = mkb_cursor_of(encoded), .type = MKB_EVENT_PREVIOUS_GTIDS, .err = err};

    dump->mode = MKB_DUMP_BY_GTID_SET;
    if (encoded.size && !mkb_gtid_set_decode(&decoder, &dump->has))
        return false;
    if (service->settings.gtid_mode != MKB_GTID_MODE_ON)
        return refuse(err, "The replication sender thread cannot start in AUTO_POSITION mode: this "
                           "server has GTID_MODE = OFF instead of ON.");
    for (size_t i = 0; i < dump->has.members.count; i++) {
        struct mkb_gtid_set one = {.members = {&dump->has.members.items[i], 1, 1}};
        bool is_own =
            !memcmp(one.members.items->source.uuid, service->settings.server_uuid, MKB_UUID_SIZE);

        if (is_own && !mkb_gtid_set_has_all(&service->executed, &one))
            return refuse(err, "%s has more GTIDs than the %s has, using the %s's SERVER_UUID.",
                          service->dialect.has[MKB_SAYS_SOURCE_AND_REPLICA] ? "Replica" : "Slave",
                          source_word(service), source_word(service));
    }
    return start_after_known(connection, err);
}

bool mkb_dump_fail_unknown_gtid(const struct mkb_maria_gtid *gtid, struct mkb_error *err)
{
    return refuse(err,
                  "Error: connecting slave requested to start from GTID %" PRIu32 "-%" PRIu32
                  "-%" PRIu64 ", which is not in the master's binlog",
                  gtid->domain, gtid->server_id, gtid->sequence);
}

static bool start_at_maria_gtids(struct mkb_connection *connection, struct mkb_slice state,
                                 struct mkb_error *err)
{
    struct mkb_dump *dump = connection->dump;

    dump->mode = MKB_DUMP_BY_MARIA_GTIDS;
    if (!mkb_maria_gtids_parse(&dump->maria_has, state, err))
        return false;
    for (size_t i = 0; i < dump->maria_has.list.count; i++) {
        const struct mkb_maria_gtid *asked = &dump->maria_has.list.items[i];
        const struct mkb_maria_gtid *last =
            mkb_maria_latest(&connection->service->maria_executed, asked->domain);

        if (last && asked->sequence > last->sequence)
            return mkb_dump_fail_unknown_gtid(asked, err);
    }
    return start_after_known(connection, err);
}

static bool read_request(struct mkb_connection *connection, struct mkb_cursor *in, bool by_gtid_set,
                         struct mkb_error *err)
{
    const struct mkb_dialect *dialect = &connection->service->dialect;
    struct mkb_slice state = user_text(connection, "@slave_connect_state", NULL);
    uint64_t position = by_gtid_set ? 0 : mkb_take_le(in, 4), flags = mkb_take_le(in, 2);
    struct mkb_slice name = {0}, set = {0};

    connection->dump->server_id = (uint32_t)mkb_take_le(in, 4);
    if (by_gtid_set) {
        mkb_take(in, mkb_take_le(in, 4) + 8); /* a name and a position, which the set overrules */
        set = in->left ? mkb_take(in, mkb_take_le(in, 4)) : set;
    } else {
        name = mkb_take_rest(in);
    }
    if (in->overrun)
        return refuse(err, "Malformed communication packet.");
    read_wishes(connection, flags);
    if (by_gtid_set)
        return start_at_gtid_set(connection, set, err);
    if (state.data && dialect->has[MKB_DUMPS_FROM_CONNECT_STATE])
        return start_at_maria_gtids(connection, state, err);
    return start_at_position(connection, name, position, err);
}

static bool is_same_replica(const struct mkb_connection *a, const struct mkb_connection *b)
{
    struct mkb_slice a_uuid = user_text(a, "@slave_uuid", "@replica_uuid");
    struct mkb_slice b_uuid = user_text(b, "@slave_uuid", "@replica_uuid");

    if (a_uuid.size || b_uuid.size)
        return mkb_slice_equal(a_uuid, b_uuid);
    return a->dump->server_id && a->dump->server_id == b->dump->server_id;
}

static void end_older_dumps(struct mkb_connection *connection)
{
    struct mkb_service *service = connection->service;
    struct mkb_error err;

    refuse(&err, "A %s with the same server_uuid/server_id as this %s has connected to the %s",
           replica_word(service), replica_word(service), source_word(service));
    for (size_t i = 0; i < service->connections.count; i++) {
        struct mkb_connection *other = service->connections.items[i];

        if (other != connection && other->state == MKB_SENDS_EVENTS &&
            is_same_replica(connection, other)) {
            mkb_dump_fail(other, &err);
            service->stirred = true;
        }
    }
}

void mkb_dump_start(struct mkb_connection *connection, struct mkb_cursor *in, bool by_gtid_set)
{
    struct mkb_service *service = connection->service;
    struct mkb_error err = {0};

    if (by_gtid_set && !service->dialect.has[MKB_DUMPS_FROM_GTID_SET]) {
        mkb_connection_reject(connection, ER_UNKNOWN_COM_ERROR, "Unknown command");
        return;
    }
    connection->dump = calloc(1, sizeof *connection->dump);
    if (!connection->dump) {
        connection->state = MKB_CLOSED;
        return;
    }
    connection->dump->cursor = mkb_shelf_cursor_of(service->shelf, &service->window);
    connection->holds_lock = connection->holds_snapshot = false;
    if (!read_request(connection, in, by_gtid_set, &err)) {
        mkb_dump_fail(connection, &err);
        return;
    }
    end_older_dumps(connection);
    connection->state = MKB_SENDS_EVENTS;
    service->releasing |= service->script.release == MKB_RELEASE_ON_ATTACH;
}

void mkb_dump_free(struct mkb_dump *dump)
{
    if (!dump)
        return;
    mkb_shelf_cursor_close(&dump->cursor);
    mkb_gtid_set_free(&dump->has);
    mkb_list_free(&dump->maria_has.list);
    mkb_list_free(&dump->maria_skipped.list);
    mkb_buf_free(&dump->place.gtid);
    mkb_buf_free(&dump->withheld);
    free(dump);
}
