#include "serve/failover.h"

#include <stdio.h>

#include "base/uuid.h"

struct mkb_successor {
    struct mkb_shelf shelf;
    bool has_checksums;
    struct mkb_buf pending, body;

    struct mkb_shelf_cursor original;
};

static uint64_t written(const struct mkb_successor *successor)
{
    return mkb_shelf_last(&successor->shelf)->size;
}

static bool flush(struct mkb_successor *successor, struct mkb_error *err)
{
    bool ok = mkb_buf_check(&successor->pending, err) && mkb_buf_check(&successor->body, err) &&
              mkb_shelf_write(&successor->shelf, written(successor),
                              mkb_buf_slice(&successor->pending), err) &&
              mkb_shelf_settle(&successor->shelf, err);

    successor->pending.size = 0;
    return ok;
}

static void put_event(struct mkb_successor *successor, struct mkb_header header,
                      const struct mkb_body *body, bool checksum)
{
    successor->body.size = 0;
    mkb_body_encode(&successor->body, body);
    header.end_position =
        (uint32_t)(written(successor) + successor->pending.size + MKB_HEADER_SIZE +
                   successor->body.size + (checksum ? MKB_CHECKSUM_SIZE : 0));
    mkb_event_put(&successor->pending, &header, mkb_buf_slice(&successor->body), checksum);
}

/* What a replica logs otherwise than its source did, which is also what moves the positions. */
static void relog(const struct mkb_service *service, struct mkb_body *body)
{
    enum {
        APPLY_MICROSECONDS = 1000
    };
    struct mkb_gtid_event *gtid = &body->gtid_event;

    if (body->kind == MKB_BODY_GTID && gtid->extent >= MKB_GTID_WITH_TIMES) {
        uint64_t others = gtid->transaction_length - mkb_gtid_event_size(gtid);

        gtid->immediate_time += APPLY_MICROSECONDS;
        mkb_gtid_event_fit(gtid, others);
    }
    if (body->kind == MKB_BODY_QUERY && !service->dialect.has[MKB_GTID_HAS_COMMIT_TIMES] &&
        mkb_slice_is(body->query.text, "BEGIN"))
        body->query.database.size = 0;
}

/* Each of the source's files becomes one of the successor's, so that the logical clock holds. */
static bool start_file(const struct mkb_service *service, struct mkb_successor *successor,
                       struct mkb_error *err)
{
    struct mkb_buf name = {0};
    bool ok = !successor->shelf.files.count || flush(successor, err);

    mkb_put_format(&name, "%s.%06zu", service->settings.log_bin, successor->shelf.files.count + 1);
    ok = ok && mkb_buf_check(&name, err) &&
         mkb_shelf_add_new(&successor->shelf, mkb_buf_text(&name), err);
    mkb_buf_free(&name);
    mkb_put_text(&successor->pending, MKB_MAGIC);
    return ok;
}

static bool copy_event(struct mkb_service *service, struct mkb_successor *successor,
                       struct mkb_error *err)
{
    char name[sizeof service->settings.log_bin + 32];
    struct mkb_buf file = mkb_buf_fixed(name, sizeof name);
    struct mkb_header header;
    struct mkb_body body;

    if (!mkb_shelf_peek_header(&successor->original, &header, err) ||
        !mkb_shelf_peek_body(&successor->original, &header, successor->has_checksums, &body, err))
        return false;
    successor->original.offset += header.size;
    if (body.kind == MKB_BODY_FORMAT)
        successor->has_checksums = body.format.checksum == MKB_CHECKSUM_CRC32;
    if (body.kind == MKB_BODY_ROTATE || body.kind == MKB_BODY_CHECKPOINT) {
        mkb_put_format(&file, "%s.%06zu", service->settings.log_bin,
                       successor->shelf.files.count + (body.kind == MKB_BODY_ROTATE));
        *(body.kind == MKB_BODY_ROTATE ? &body.rotate.next_file : &body.checkpoint.file) =
            mkb_buf_slice(&file);
    }
    if (body.kind == MKB_BODY_FORMAT || mkb_event_stands_alone(header.type))
        header.server_id = (uint32_t)service->settings.server_id;
    relog(service, &body);
    put_event(successor, header, &body,
              body.kind == MKB_BODY_FORMAT ? body.format.has_checksum_field
                                           : successor->has_checksums);
    return successor->pending.size < MKB_OUTPUT_BATCH || flush(successor, err);
}

bool mkb_successors_catch_up(struct mkb_service *service, struct mkb_error *err)
{
    if (!service->successors.count)
        return true;

    struct mkb_successor *successor = service->successors.items[service->successors.count - 1];
    struct mkb_shelf_cursor *original = &successor->original;

    for (bool ok = true; ok;) {
        if (mkb_shelf_left(original))
            ok = copy_event(service, successor, err);
        else if (original->file + 1 < service->original.files.count)
            ok = mkb_shelf_seek(original, original->file + 1, MKB_MAGIC_SIZE, err) &&
                 start_file(service, successor, err);
        else
            return flush(successor, err);
    }
    return false;
}

static void take_identity(struct mkb_service *service, const struct mkb_serve_fault *fault)
{
    struct mkb_settings *settings = &service->settings;

    settings->server_id =
        fault->server_id ? fault->server_id : (uint32_t)(settings->server_id + 1000);
    if (!mkb_parse_uuid(fault->server_uuid, settings->server_uuid))
        settings->server_uuid[0]++;
    if (fault->log_bin.size)
        snprintf(settings->log_bin, sizeof settings->log_bin, "%.*s", MKB_SHOW(fault->log_bin));
    else
        snprintf(settings->log_bin, sizeof settings->log_bin, "replica%zu-bin",
                 service->successors.count);
}

bool mkb_fail_over(struct mkb_service *service, const struct mkb_serve_fault *fault,
                   struct mkb_error *err)
{
    struct mkb_successor *successor = calloc(1, sizeof *successor);

    if (!successor || !mkb_list_push(&service->successors, successor, err)) {
        free(successor);
        return mkb_fail_memory(err);
    }
    successor->shelf.temporary = -1;
    successor->original = mkb_shelf_cursor_of(&service->original, &service->window);
    take_identity(service, fault);
    if (!mkb_shelf_seek(&successor->original, 0, MKB_MAGIC_SIZE, err) ||
        !start_file(service, successor, err) || !mkb_successors_catch_up(service, err))
        return false;
    service->shelf = &successor->shelf;
    return true;
}

void mkb_successors_free(struct mkb_service *service)
{
    for (size_t i = 0; i < service->successors.count; i++) {
        struct mkb_successor *successor = service->successors.items[i];

        mkb_shelf_cursor_close(&successor->original);
        mkb_shelf_free(&successor->shelf);
        mkb_buf_free(&successor->pending);
        mkb_buf_free(&successor->body);
        free(successor);
    }
    mkb_list_free(&service->successors);
}
