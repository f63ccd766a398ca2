/* Fires the script's faults as a dump reaches their places. */
#include "serve/dump.h"
#include "serve/failover.h"

static void count_event(struct mkb_dump_place *place, const struct mkb_header *header,
                        const struct mkb_body *body)
{
    place->events++;
    place->events_in_transaction++;
    if (body->kind == MKB_BODY_OPAQUE)
        return;
    place->transactions++;
    place->events_in_transaction = 1;
    place->gtid.size = 0;
    if (body->kind == MKB_BODY_GTID) {
        mkb_gtid_print(&place->gtid, &body->gtid_event.gtid);
    } else {
        struct mkb_maria_gtid gtid = mkb_maria_gtid_of(&body->maria_gtid_event, header->server_id);

        mkb_maria_gtid_print(&place->gtid, &gtid);
    }
}

static bool is_due(const struct mkb_serve_fault *fault, const struct mkb_dump *dump,
                   const struct mkb_header *header)
{
    const struct mkb_dump_place *place = &dump->place;
    const char *file = dump->cursor.shelf->files.items[dump->cursor.file].name;
    bool in_transaction = fault->gtid.data || fault->transaction;
    uint64_t event = in_transaction ? place->events_in_transaction : place->events;

    if (!fault->times ||
        (fault->gtid.data && !mkb_slice_equal(fault->gtid, mkb_buf_slice(&place->gtid))) ||
        (fault->transaction && fault->transaction != place->transactions) ||
        (fault->type >= 0 && fault->type != header->type) ||
        (fault->file.data && !mkb_slice_equal(fault->file, mkb_slice_text(file))) ||
        (fault->position && (fault->position < dump->cursor.offset ||
                             fault->position >= dump->cursor.offset + header->size)))
        return false;
    if (fault->event)
        return fault->event == event;
    return !in_transaction || fault->type >= 0 || fault->position || event == 1;
}

static void arm_due_fault(struct mkb_connection *connection, const struct mkb_header *header)
{
    struct mkb_serve_script *script = &connection->service->script;
    struct mkb_dump *dump = connection->dump;

    for (size_t i = 0;
         i < script->faults.count && !dump->fault && connection->state == MKB_SENDS_EVENTS; i++) {
        struct mkb_serve_fault *fault = &script->faults.items[i];

        if (!is_due(fault, dump, header))
            continue;
        fault->times -= fault->times != UINT64_MAX;
        dump->fault = fault;
        dump->fault_after = fault->bytes;
        /* A purge leaves the stream as it is, so another fault may fire at the same event. */
        if (fault->action == MKB_FAULT_PURGE)
            mkb_faults_fire(connection);
    }
}

void mkb_faults_check(struct mkb_connection *connection, const struct mkb_header *header,
                      const struct mkb_body *body)
{
    connection->dump->place.offset = connection->dump->cursor.offset;
    count_event(&connection->dump->place, header, body);
    arm_due_fault(connection, header);
}

static void purge(struct mkb_connection *connection, struct mkb_slice to)
{
    struct mkb_shelf *shelf = connection->service->shelf;
    size_t first = shelf->files.count - 1;

    if (!to.data || mkb_shelf_find(shelf, to, &first))
        shelf->first = first;
    else
        mkb_service_note(connection, "nothing is purged: there is no file '%.*s'", MKB_SHOW(to));
}

void mkb_faults_fire(struct mkb_connection *connection)
{
    struct mkb_service *service = connection->service;
    struct mkb_dump *dump = connection->dump;
    const struct mkb_serve_fault *fault = dump->fault;

    dump->fault = NULL;
    mkb_service_note(connection, "fault '%s' at %s:%" PRIu64, mkb_fault_action_names[fault->action],
                     dump->cursor.shelf->files.items[dump->cursor.file].name, dump->place.offset);
    switch (fault->action) {
    case MKB_FAULT_STALL:
        dump->stalled_until = service->now + MKB_MIN(fault->microseconds, MKB_NEVER - service->now);
        return;
    case MKB_FAULT_PURGE:
        purge(connection, fault->purge_to);
        return;
    case MKB_FAULT_ERROR:
        mkb_packet_error(&connection->out, (int)fault->code, fault->message);
        break;
    case MKB_FAULT_FAILOVER:
        mkb_fail_over(service, fault, &service->failure);
        /* fall through */
    case MKB_FAULT_RESTART:
        mkb_service_go_down(service, connection, fault->microseconds);
        break;
    case MKB_FAULT_DROP:
        break;
    }
    connection->state = MKB_CLOSING;
}
