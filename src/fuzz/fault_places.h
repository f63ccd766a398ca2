/* The events that can take each fault, and show it to a verifier. Only faults.c includes this. */
#ifndef MKB_FUZZ_FAULT_PLACES_H
#define MKB_FUZZ_FAULT_PLACES_H

#include "binlog/event_rows.h"
#include "fuzz/faults.h"

#define PLACE(name, what, condition)                                                               \
    static bool is_##name(const struct mkb_event *event)                                           \
    {                                                                                              \
        return condition;                                                                          \
    }                                                                                              \
    static const struct mkb_fault_place name = {what, is_##name}

#define IS(KIND) (event->body.kind == MKB_BODY_##KIND)
#define IS_OWN (!event->file->is_relay_log) /* a relay log's rules are looser */
#define IS_FIRST (event->offset == MKB_MAGIC_SIZE)
#define IS_FOLLOWED (IS_OWN && !event->file->is_last)
#define HAS_GTID(EXTENT) (IS(GTID) && event->body.gtid_event.extent >= MKB_GTID_##EXTENT)

static bool has_true_gtid(const struct mkb_event *event)
{
    return event->role == MKB_ROLE_GTID && event->header.type != MKB_EVENT_ANONYMOUS_GTID;
}

/* clang-format off */
PLACE(any_event, "an event after the format description", !event->in_payload && !IS_FIRST);
PLACE(any_file, "a file", IS_FIRST);
PLACE(checked_event, "an event with a checksum",
      event->has_checksum && !IS(FORMAT) && event->stored_body.size);
PLACE(checked_rows, "an uncompressed rows event with a checksum",
      event->has_checksum && IS(ROWS) && !event->body.rows.compressed && event->plain.size);
PLACE(checked_file, "a file with checksums",
      IS_FIRST && event->file->format.checksum == MKB_CHECKSUM_CRC32);
PLACE(listed_file, "a file that an index lists", IS_FIRST && event->file->is_indexed);
PLACE(missable_file, "a file between two others, or one of several that an index lists",
      IS_FIRST && (event->file->is_indexed ? event->file->index || !event->file->is_last
                                           : event->file->index && !event->file->is_last));
PLACE(followed_file, "a file that another follows", IS_FIRST && IS_FOLLOWED);
PLACE(followed_transaction, "a transaction in a file that another follows",
      event->opens_group && IS_FOLLOWED);
PLACE(placed_event, "an event with its own end_log_pos",
      IS_OWN && !event->in_payload && !IS_FIRST && event->header.end_position &&
      !event->file->dialect.has[MKB_CACHED_EVENTS_MAY_END_ANYWHERE]);
PLACE(rotate, "a Rotate event", IS_OWN && IS(ROTATE));
PLACE(gtid_list, "a Previous_gtids or Gtid_list event",
      IS_OWN && (IS(PREVIOUS_GTIDS) || IS(GTID_LIST)) &&
      event->file->dialect.has[MKB_FILE_LISTS_EARLIER_GTIDS]);
PLACE(transaction, "a transaction", event->opens_group && !event->in_payload);
PLACE(gtid, "a GTID event", event->role == MKB_ROLE_GTID);
PLACE(clocked_gtid, "a GTID event with a logical clock (MySQL)",
      HAS_GTID(WITH_CLOCK) && event->body.gtid_event.sequence_number);
PLACE(measured_gtid, "a GTID event with a transaction_length (MySQL 8)", HAS_GTID(WITH_LENGTH));
PLACE(counted_transaction, "a transaction with a GTID or a logical clock",
      has_true_gtid(event) || (IS_OWN && is_clocked_gtid(event)));
PLACE(missable_transaction,
      "a transaction that a later one's logical clock or a later file's GTIDs count",
      (IS_OWN && is_clocked_gtid(event)) || (has_true_gtid(event) && IS_FOLLOWED));
PLACE(later_gtid, "a second transaction with a GTID",
      has_true_gtid(event) && event->group->ordinal > 1);
PLACE(begin, "a BEGIN after a GTID event (MySQL)",
      event->role == MKB_ROLE_BEGIN && event->group->gtid_type);
PLACE(commit, "an Xid or COMMIT event", event->role == MKB_ROLE_COMMIT);
PLACE(bare_commit, "an uncompressed Xid or COMMIT event", is_commit(event) && !event->in_payload);
PLACE(table_map, "a Table_map event", IS(TABLE_MAP));
PLACE(bare_table_map, "an uncompressed Table_map event", IS(TABLE_MAP) && !event->in_payload);
PLACE(rows, "a rows event",
      IS(ROWS) && event->table && event->plain.size && !mkb_rows_are_opaque(event));
PLACE(last_rows, "a rows event", IS(ROWS) && event->role == MKB_ROLE_STATEMENT);
/* clang-format on */

#endif
