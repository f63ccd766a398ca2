/* A replica's numbered files and their index. */
#include <stdio.h>

#include "build/replica_parts.h"

enum {
    MOST_PENDING = 256 << 10,
    NAME_SIZE = 256,
};

struct name {
    char text[NAME_SIZE];
};

static struct name name_of(const struct mkb_series *series, const char *folder, uint32_t number)
{
    struct name name;

    (void)snprintf(name.text, sizeof name.text, "%s%s.%06" PRIu32, folder, series->base, number);
    return name;
}

static bool flush(struct mkb_series *series, struct mkb_error *err)
{
    bool ok = mkb_buf_check(&series->pending, err) &&
              series->sink.write(series->sink.context, series->written,
                                 mkb_buf_slice(&series->pending), err);

    series->written += series->pending.size;
    series->pending.size = 0;
    return ok;
}

bool mkb_series_copy(struct mkb_series *series, struct mkb_slice event, struct mkb_error *err)
{
    mkb_put_slice(&series->pending, event);
    return series->pending.size < MOST_PENDING || flush(series, err);
}

static bool has_checksum(const struct mkb_series *series, uint8_t type)
{
    return series->server->settings.binlog_checksum || type == MKB_EVENT_FORMAT_DESCRIPTION;
}

bool mkb_series_add_as_is(struct mkb_series *series, struct mkb_header header,
                          struct mkb_slice body, struct mkb_error *err)
{
    mkb_event_put(&series->pending, &header, body, has_checksum(series, header.type));
    return series->pending.size < MOST_PENDING || flush(series, err);
}

bool mkb_series_add(struct mkb_series *series, struct mkb_header header, struct mkb_slice body,
                    struct mkb_error *err)
{
    header.end_position = (uint32_t)(mkb_series_position(series) + MKB_HEADER_SIZE + body.size +
                                     (has_checksum(series, header.type) ? MKB_CHECKSUM_SIZE : 0));
    return mkb_series_add_as_is(series, header, body, err);
}

/* Its body is in `series->body`. */
static bool add_own(struct mkb_series *series, uint8_t type, uint32_t time, uint16_t flags,
                    struct mkb_error *err)
{
    bool is_marked = series->is_relay_log && type != MKB_EVENT_STOP;
    const struct mkb_header header = {.time = time,
                                      .type = type,
                                      .server_id = (uint32_t)series->server->settings.server_id,
                                      .flags = flags | (is_marked ? MKB_FLAG_RELAY_LOG : 0)};
    bool ok = mkb_buf_check(&series->body, err) &&
              mkb_series_add(series, header, mkb_buf_slice(&series->body), err);

    series->body.size = 0;
    return ok;
}

static bool add_checkpoint(struct mkb_series *series, uint32_t number, uint32_t time,
                           struct mkb_error *err)
{
    struct name name = name_of(series, "", number);

    mkb_checkpoint_encode(&series->body, &(struct mkb_checkpoint){mkb_slice_text(name.text)});
    return add_own(series, MKB_EVENT_CHECKPOINT, time, 0, err);
}

static bool add_earlier_gtids(struct mkb_series *series, uint32_t time, struct mkb_error *err)
{
    if (!series->server->dialect.has[MKB_GTIDS_HAVE_DOMAINS]) {
        mkb_gtid_set_encode(&series->body, &series->gtids);
        return add_own(series, MKB_EVENT_PREVIOUS_GTIDS, time, MKB_FLAG_IGNORABLE, err);
    }
    if (series->is_relay_log)
        return true;

    struct mkb_maria_gtids gtids = {0};
    bool ok = mkb_domains_list(&series->domains, &gtids, err);

    mkb_maria_gtids_encode(&series->body, &gtids);
    mkb_list_free(&gtids.list);
    return ok && add_own(series, MKB_EVENT_GTID_LIST, time, 0, err) &&
           add_checkpoint(series, MKB_MAX(series->number - 1, 1), time, err);
}

bool mkb_series_open(struct mkb_series *series, uint32_t time, struct mkb_error *err)
{
    const struct mkb_replica_server *server = series->server;
    uint32_t number = ++series->number;
    struct mkb_format format;

    series->written = 0;
    mkb_put_format(&series->index, "./%s\n", name_of(series, "", number).text);
    mkb_put_text(&series->pending, MKB_MAGIC);
    mkb_format_init(&format, &server->dialect, server->settings.binlog_checksum,
                    number == 1 ? time : 0);
    mkb_format_encode(&series->body, &format);
    return series->sink.open(series->sink.context, name_of(series, series->folder, number).text,
                             err) &&
           add_own(series, MKB_EVENT_FORMAT_DESCRIPTION, time, 0, err) &&
           add_earlier_gtids(series, time, err);
}

static bool close_file(struct mkb_series *series, struct mkb_error *err)
{
    return flush(series, err) && series->sink.close(series->sink.context, err);
}

/* MariaDB says at some time that the file before is not needed. Here that is as late as can be. */
static bool add_late_checkpoint(struct mkb_series *series, uint32_t time, struct mkb_error *err)
{
    return series->is_relay_log || series->number == 1 ||
           !series->server->dialect.has[MKB_FILES_HAVE_CHECKPOINTS] ||
           add_checkpoint(series, series->number, time, err);
}

bool mkb_series_rotate(struct mkb_series *series, uint32_t time, struct mkb_error *err)
{
    struct name next = name_of(series, "", series->number + 1);

    if (!add_late_checkpoint(series, time, err))
        return false;
    mkb_rotate_encode(&series->body,
                      &(struct mkb_rotate){MKB_MAGIC_SIZE, mkb_slice_text(next.text)});
    return add_own(series, MKB_EVENT_ROTATE, time, 0, err) && close_file(series, err) &&
           mkb_series_open(series, time, err);
}

bool mkb_series_end(struct mkb_series *series, bool stops, uint32_t time, struct mkb_error *err)
{
    const struct mkb_sink *sink = &series->sink;
    char index[NAME_SIZE];

    (void)snprintf(index, sizeof index, "%s%s.index", series->folder, series->base);
    if (stops &&
        !(add_late_checkpoint(series, time, err) && add_own(series, MKB_EVENT_STOP, time, 0, err)))
        return false;
    return close_file(series, err) &&
           (stops || series->is_relay_log ||
            sink->patch(sink->context, name_of(series, series->folder, series->number).text,
                        MKB_IN_USE_AT, MKB_FLAG_IN_USE, err)) &&
           mkb_buf_check(&series->index, err) &&
           sink->index(sink->context, index, mkb_buf_slice(&series->index), err);
}

bool mkb_series_note_gtid(struct mkb_series *series, const struct mkb_event_group *group,
                          struct mkb_error *err)
{
    const struct mkb_gtid *gtid = &group->gtid;
    struct mkb_maria_gtid maria_gtid = group->maria_gtid;

    if (group->gtid_type == MKB_EVENT_MARIA_GTID)
        return mkb_domains_log(&series->domains, &maria_gtid, err);
    return !gtid->number ||
           mkb_gtid_set_add(&series->gtids, &gtid->source, gtid->number, gtid->number + 1, err);
}

void mkb_series_free(struct mkb_series *series)
{
    mkb_directory_sink_free(&series->directory);
    mkb_buf_free(&series->pending);
    mkb_buf_free(&series->body);
    mkb_buf_free(&series->index);
    mkb_gtid_set_free(&series->gtids);
    mkb_domains_free(&series->domains);
}
