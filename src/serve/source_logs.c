/* Existing logs, or a scenario of events. The newest file tells what their server was like. */
#include "binlog/log_files.h"
#include "binlog/reader.h"
#include "serve/source.h"

bool mkb_input_is_log(const struct mkb_scenario_input *input)
{
    return !input->text.data && input->path && mkb_path_is_log(input->path);
}

static void learn_format(struct mkb_service *service, const struct mkb_event *event)
{
    service->dialect = event->file->dialect;
    mkb_settings_init(&service->settings, &service->dialect);
    service->settings.server_id = event->header.server_id;
    service->settings.binlog_checksum = event->body.format.checksum == MKB_CHECKSUM_CRC32;
    service->settings.gtid_mode = MKB_GTID_MODE_OFF;
    memcpy(service->version, event->body.format.server_version, sizeof service->version);
}

static bool learn_gtid(struct mkb_service *service, const struct mkb_event *event,
                       struct mkb_error *err)
{
    const struct mkb_gtid *gtid = &event->body.gtid_event.gtid;

    service->settings.gtid_mode = gtid->number ? MKB_GTID_MODE_ON : MKB_GTID_MODE_OFF;
    if (!gtid->number)
        return true;
    if (event->header.server_id == service->settings.server_id)
        memcpy(service->settings.server_uuid, gtid->source.uuid, MKB_UUID_SIZE);
    return mkb_gtid_set_add(&service->executed, &gtid->source, gtid->number, gtid->number + 1, err);
}

static bool learn_previous_gtids(struct mkb_service *service, const struct mkb_event *event,
                                 struct mkb_error *err)
{
    if (!mkb_previous_gtids_read(&event->body.previous_gtids, &service->executed, err))
        return false;
    if (service->executed.members.count)
        service->settings.gtid_mode = MKB_GTID_MODE_ON;
    if (service->executed.members.count == 1)
        memcpy(service->settings.server_uuid, service->executed.members.items->source.uuid,
               MKB_UUID_SIZE);
    return true;
}

static bool learn(struct mkb_service *service, const struct mkb_event *event, struct mkb_error *err)
{
    switch (event->body.kind) {
    case MKB_BODY_FORMAT:
        if (!service->version[0])
            learn_format(service, event);
        return true;
    case MKB_BODY_PREVIOUS_GTIDS:
        return learn_previous_gtids(service, event, err);
    case MKB_BODY_GTID:
        return learn_gtid(service, event, err);
    case MKB_BODY_GTID_LIST:
        return mkb_gtid_list_read(&event->body.gtid_list, &service->maria_executed, err);
    case MKB_BODY_MARIA_GTID:
        return mkb_maria_advance(&service->maria_executed, event->group->maria_gtid, err);
    case MKB_BODY_TABLE_MAP:
        if (event->table && event->table->has_names)
            service->settings.binlog_row_metadata = MKB_ROW_METADATA_FULL;
        return true;
    default:
        return true;
    }
}

/* Damage after the format description is no reason not to serve: it may be what is being tested. */
static bool read_newest(struct mkb_service *service, const struct mkb_given_file *given,
                        struct mkb_error *err)
{
    const char *path = given ? given->name : mkb_shelf_last(&service->original)->path;
    struct mkb_reader_options options = {.skip_checksums = true,
                                         .cancel = service->options->cancel};
    struct mkb_reader *reader =
        given ? mkb_reader_open_fed(&options, err) : mkb_reader_open(path, &options, err);
    const struct mkb_event *event = NULL;
    bool ok =
        reader && (!given || mkb_reader_feed(reader, path, 0, mkb_buf_slice(&given->bytes), err));

    while (ok && (ok = mkb_reader_next(reader, &event, err)) && event)
        ok = learn(service, event, err);
    mkb_reader_close(reader);
    if (service->version[0])
        return ok || err->status == MKB_CORRUPT;
    if (ok)
        mkb_fail(err, MKB_CORRUPT, "the newest file has no format description");
    return mkb_error_in_file(err, path);
}

static bool apply_overrides(struct mkb_service *service, struct mkb_error *err)
{
    const struct mkb_scenario_input *input = &service->options->input;
    bool bad_name;

    for (size_t i = 0; i < input->setting_count; i++) {
        const char *name = input->settings[i], *equals = strchr(name, '=');

        if (!equals)
            return mkb_fail(err, MKB_USAGE, "a setting is NAME=VALUE, not '%s'", name);
        if (!mkb_settings_configure(&service->settings, &service->dialect,
                                    mkb_slice_of(name, (size_t)(equals - name)),
                                    mkb_slice_text(equals + 1), &bad_name, err))
            return false;
    }
    return true;
}

bool mkb_source_open_logs(struct mkb_service *service, struct mkb_error *err)
{
    struct mkb_log_files files = {0};
    bool ok = mkb_log_files_find(&files, service->options->input.path, err);

    for (size_t i = 0; ok && i < files.paths.count; i++)
        ok = mkb_shelf_add_existing(&service->original, files.paths.items[i], err);
    mkb_log_files_free(&files);
    return ok && read_newest(service, NULL, err) && apply_overrides(service, err);
}

bool mkb_source_open_given(struct mkb_service *service, const struct mkb_given_log *log,
                           struct mkb_error *err)
{
    struct mkb_shelf *shelf = &service->original;

    for (size_t i = 0; i < log->files.count; i++) {
        const struct mkb_given_file *file = &log->files.items[i];

        if (!mkb_shelf_add_new(shelf, file->name, err) ||
            !mkb_shelf_write(shelf, 0, mkb_buf_slice(&file->bytes), err) ||
            !mkb_shelf_settle(shelf, err))
            return false;
    }
    return read_newest(service, &log->files.items[log->files.count - 1], err);
}
