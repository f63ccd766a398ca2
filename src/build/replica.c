/* Sets a replica up, refuses what it cannot predict, and hands it the source's events. */
#include "build/replica.h"

#include "base/units.h"
#include "build/replica_parts.h"
#include "engine/session.h"
#include "log/group.h"
#include "scenario/moment.h"
#include "sql/ast.h"

enum {
    LAG = 1000, /* microseconds from a commit on the source to the replica's, with no delay */
    DEFAULT_SERVER_ID = 2,
    FIRST_XID = 10,
    FIRST_TABLE_ID = 100,
};

/* What the source knows of a transaction and its events do not say. */
struct commit {
    int64_t time;
    bool lacks_engine;
    struct mkb_dependency dependency;
};

struct mkb_replica {
    const struct mkb_scenario *scenario;
    struct mkb_replica_server server;
    struct mkb_reader *reader;
    struct mkb_receiver receiver;
    struct mkb_applier applier;
    int64_t source_clock;
    struct mkb_error refusal;

    /* Transactions whose events have not all come yet, from `next_commit` on, and their keys. */
    MKB_LIST(struct commit) commits;
    MKB_LIST(struct mkb_key_range) keys;
    size_t next_commit, next_key;
};

static bool choose_version(struct mkb_replica_server *server, const char *version,
                           struct mkb_error *err)
{
    /* Where one of these differs, a replica encodes the source's changes anew. */
    static const enum mkb_trait shared[] = {
        MKB_GTIDS_HAVE_DOMAINS,         MKB_GTID_HAS_COMMIT_TIMES,
        MKB_GTID_HAS_VERSIONS,          MKB_MAP_HAS_VISIBILITY,
        MKB_ROWS_FLAG_SQL_FOREIGN_KEYS, MKB_ROWS_QUERY_HAS_ZERO_LENGTH,
        MKB_GTID_EVENT_COUNTS_ENGINES,
    };
    const struct mkb_dialect source = server->dialect;
    struct mkb_settings defaults;

    if (!mkb_dialect_parse(&server->dialect, mkb_slice_text(version), err))
        return false;
    for (size_t i = 0; i < MKB_COUNT(shared); i++) {
        if (source.has[shared[i]] != server->dialect.has[shared[i]])
            return mkb_refuse(err,
                              "what a %s replica logs for a %s source is not modelled; choose "
                              "a version of the same series, or 8.4 for 8.0",
                              server->dialect.name, source.name);
    }
    mkb_settings_init(&defaults, &server->dialect);
    if (defaults.binlog_transaction_dependency_tracking == MKB_WRITESET)
        server->settings.binlog_transaction_dependency_tracking = MKB_WRITESET;
    else if (source.has[MKB_GTIDS_HAVE_TAGS])
        return mkb_refuse(err, "a %s replica cannot follow a newer source, %s",
                          server->dialect.name, source.name);
    return true;
}

static bool configure(struct mkb_replica_server *server, const struct mkb_scenario *scenario,
                      const struct mkb_replica_options *options, struct mkb_error *err)
{
    struct mkb_settings *settings = &server->settings;
    uint64_t delay = 0;

    *server = (struct mkb_replica_server){scenario->dialect, scenario->settings};
    settings->server_id = options->server_id
                              ? options->server_id
                              : DEFAULT_SERVER_ID + (settings->server_id == DEFAULT_SERVER_ID);
    if (settings->server_id == scenario->settings.server_id)
        return mkb_fail(err, MKB_INVALID,
                        "the replica has its source's server id, %" PRIu64 "; give it another",
                        settings->server_id);
    if (options->delay && (!mkb_parse_duration(mkb_slice_text(options->delay), &delay) ||
                           delay > (uint64_t)INT32_MAX * MKB_MICROS_PER_SECOND))
        return mkb_fail(
            err, MKB_INVALID,
            "the replica's delay is a duration such as 90s or 1h, of at most 68 years, not '%s'",
            options->delay);
    server->delay = (int64_t)delay;
    if (settings->binlog_row_image == MKB_ROW_IMAGE_NOBLOB)
        return mkb_refuse(err, "a replica's NOBLOB images are not modelled; use FULL or MINIMAL");
    if (settings->log_bin_compress)
        return mkb_refuse(err, "a replica with log_bin_compress is not modelled; turn it off");
    return !options->version || choose_version(server, options->version, err);
}

static void start_series(struct mkb_series *series, const struct mkb_replica *replica,
                         const char *folder, const char *base, struct mkb_staging *staging)
{
    *series = (struct mkb_series){&replica->server, folder, base};
    series->sink = mkb_directory_sink(&series->directory, staging);
}

struct mkb_replica *mkb_replica_new(const struct mkb_scenario *scenario,
                                    const struct mkb_replica_options *options,
                                    struct mkb_staging *staging, struct mkb_error *err)
{
    struct mkb_replica *replica = calloc(1, sizeof *replica);

    if (!replica) {
        mkb_fail_memory(err);
        return NULL;
    }
    replica->scenario = scenario;
    start_series(&replica->receiver.relay, replica, "relay/", "relay-bin", staging);
    start_series(&replica->applier.binlog, replica, "replica/", scenario->settings.log_bin,
                 staging);
    replica->receiver.relay.is_relay_log = true;
    replica->applier.next_xid = FIRST_XID;
    replica->applier.next_table_id = FIRST_TABLE_ID;
    if (configure(&replica->server, scenario, options, err))
        replica->reader =
            mkb_reader_open_fed(&(struct mkb_reader_options){.skip_checksums = true}, err);
    if (replica->reader)
        return replica;
    mkb_replica_free(replica);
    return NULL;
}

void mkb_replica_free(struct mkb_replica *replica)
{
    if (!replica)
        return;
    mkb_reader_close(replica->reader);
    mkb_series_free(&replica->receiver.relay);
    mkb_applier_free(&replica->applier);
    mkb_list_free(&replica->commits);
    mkb_list_free(&replica->keys);
    free(replica);
}

/* A replica logs under its own settings, for which it would need rows that the source left out. */
static const char *changed_setting(const struct mkb_settings *own,
                                   const struct mkb_session *session)
{
    const struct mkb_settings *local = &session->settings, *global = &session->engine->settings;

#define COMPARE(settings, name)                                                                    \
    if ((settings)->name != own->name)                                                             \
    return #name
    COMPARE(local, binlog_format);
    COMPARE(local, binlog_row_image);
    COMPARE(local, binlog_row_value_options);
    COMPARE(local, binlog_rows_query_log_events);
    COMPARE(local, binlog_annotate_row_events);
    COMPARE(global, binlog_row_metadata);
    COMPARE(global, log_bin_compress);
    COMPARE(global, gtid_mode);
#undef COMPARE
    return NULL;
}

static const char *obstacle_in_step(const struct mkb_replica *replica, const struct mkb_step *step)
{
    if (step->kind == &mkb_incident_step)
        return "a replica stops at an incident";
    if (step->extras->tear)
        return "a source never sends a torn transaction";
    if (step->extras->server_id == replica->server.settings.server_id)
        return "a replica skips events with its own server id";
    if (step->kind == &mkb_restart_step && replica->server.settings.gtid_mode != MKB_GTID_MODE_ON)
        return "how a replica connects again is modelled only for MySQL with gtid_mode ON";
    return NULL;
}

void mkb_replica_watch(struct mkb_replica *replica, const struct mkb_happening *happening)
{
    const struct mkb_statement *statement = happening->statement;
    struct mkb_error *refusal = &replica->refusal;
    const char *obstacle = obstacle_in_step(replica, happening->step), *setting = NULL;
    bool changes_rows = statement ? (statement->kind >= MKB_STATEMENT_INSERT &&
                                     statement->kind <= MKB_STATEMENT_DELETE) ||
                                        statement->kind == MKB_STATEMENT_CREATE_TABLE
                                  : happening->step->kind == &mkb_generate_step;

    if (changes_rows && happening->session->settings.sql_log_bin)
        setting = changed_setting(&replica->server.settings, happening->session);
    if (refusal->status || (!obstacle && !setting))
        return;
    if (obstacle)
        mkb_refuse(refusal, "%s; build this without a replica", obstacle);
    else
        mkb_refuse(refusal,
                   "this runs under another %s than the replica has, which is not modelled; "
                   "set it for both, under 'server'",
                   setting);
    if (happening->step->value)
        mkb_yaml_blame(happening->step->value, refusal);
}

static bool note_commit(void *context, const struct mkb_group *group, struct mkb_error *err)
{
    struct mkb_replica *replica = context;
    const struct mkb_dependency *dependency = group->dependency;

    for (size_t i = 0; i < dependency->range_count; i++) {
        struct mkb_key_range range = dependency->keys[i];
        uintptr_t name = (uintptr_t)range.space;

        range.space =
            mkb_clock_space(&replica->applier.clock, mkb_slice_of(&name, sizeof name), err);
        if (!range.space || !mkb_list_push(&replica->keys, range, err))
            return false;
    }
    return mkb_list_push(&replica->commits,
                         ((struct commit){group->now, group->lacks_engine, *dependency}), err);
}

static void forget_applied(struct mkb_replica *replica)
{
    replica->commits.count -= replica->next_commit;
    replica->keys.count -= replica->next_key;
    if (replica->commits.count)
        memmove(replica->commits.items, replica->commits.items + replica->next_commit,
                replica->commits.count * sizeof *replica->commits.items);
    if (replica->keys.count)
        memmove(replica->keys.items, replica->keys.items + replica->next_key,
                replica->keys.count * sizeof *replica->keys.items);
    replica->next_commit = replica->next_key = 0;
}

static bool take(struct mkb_replica *replica, const struct mkb_event *event, struct mkb_error *err)
{
    struct mkb_applier *applier = &replica->applier;
    const struct commit *commit =
        event->group ? &replica->commits.items[replica->next_commit] : NULL;

    if (event->body.kind == MKB_BODY_FORMAT &&
        event->body.format.checksum != replica->server.settings.binlog_checksum)
        return mkb_refuse(
            err,
            "a change of binlog_checksum under a replica is not modelled; set it under 'server'");
    if (event->group && event->header.server_id == replica->server.settings.server_id)
        return mkb_refuse(err, "a replica skips events with its own server id; give it another");
    replica->source_clock =
        commit ? commit->time : (int64_t)event->header.time * MKB_MICROS_PER_SECOND;
    if (commit) {
        applier->now = commit->time + replica->server.delay + LAG;
        applier->lacks_engine = commit->lacks_engine;
        applier->dependency = commit->dependency;
        applier->dependency.keys =
            commit->dependency.range_count ? &replica->keys.items[replica->next_key] : NULL;
        replica->next_commit += event->closes_group;
        replica->next_key += event->closes_group ? commit->dependency.range_count : 0;
    }
    if (applier->now > MKB_LAST_MOMENT - MKB_MICROS_PER_SECOND)
        return mkb_fail(err, MKB_INVALID,
                        "the replica's clock would pass the year 2106; shorten its delay");
    return mkb_receiver_take(&replica->receiver, event,
                             (uint32_t)(replica->source_clock / MKB_MICROS_PER_SECOND), err) &&
           mkb_applier_take(applier, event, err);
}

static bool check_refusal(const struct mkb_replica *replica, struct mkb_error *err)
{
    if (replica->refusal.status)
        *err = replica->refusal;
    return !replica->refusal.status;
}

static bool deliver(void *context, const struct mkb_log_block *block, struct mkb_slice prepared,
                    struct mkb_error *err)
{
    struct mkb_replica *replica = context;
    const struct mkb_event *event = NULL;

    (void)prepared;
    if (!check_refusal(replica, err))
        return false;
    if (block->raw)
        return mkb_refuse(
            err, "what a replica makes of a raw event is not known; build this without one");

    bool ok = mkb_reader_feed(replica->reader, block->file, block->offset, block->bytes, err);

    while (ok && (ok = mkb_reader_next(replica->reader, &event, err)) && event)
        ok = take(replica, event, err);
    forget_applied(replica);
    return ok;
}

struct mkb_log_tap mkb_replica_attach(struct mkb_replica *replica, struct mkb_log_options *log)
{
    /* On one thread, commits and their events come in one order and need no lock. */
    log->threads = 1;
    log->follower = (struct mkb_log_follower){
        replica, note_commit,
        replica->server.settings.binlog_transaction_dependency_tracking != MKB_COMMIT_ORDER};
    return (struct mkb_log_tap){.context = replica, .deliver = deliver};
}

bool mkb_replica_finish(struct mkb_replica *replica, struct mkb_error *err)
{
    bool stops = !replica->scenario->ends_open;
    uint32_t time =
        (uint32_t)(MKB_MAX(replica->source_clock, replica->applier.now + MKB_MICROS_PER_SECOND) /
                   MKB_MICROS_PER_SECOND);

    return check_refusal(replica, err) &&
           mkb_series_end(&replica->receiver.relay, stops, time, err) &&
           mkb_series_end(&replica->applier.binlog, stops, time, err);
}
