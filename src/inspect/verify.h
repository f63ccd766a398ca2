/* Whether the events that a reader gives make sense together. mkb_verify drives this. */
#ifndef MKB_INSPECT_VERIFY_H
#define MKB_INSPECT_VERIFY_H

#include "inspect/continuity.h"
#include "mkbinlog/inspect.h"

/* Start it zeroed, but for the option. */
struct mkb_verifier {
    bool allow_incidents; /* an Incident is otherwise a fault: it says that events were lost */

    struct mkb_log_totals totals;
    struct mkb_continuity continuity;
    const char *good_file; /* all is well up to here, which is between transactions */
    uint64_t good_offset;
    const char *last_file;
    uint64_t last_end;

    /* The transaction that is open. */
    bool is_open, begun, has_rows_pending, may_be_resent, is_fragment;
    uint64_t group_offset, group_size, stated_size;
    uint32_t source_position;

    uint64_t sequence_number; /* the file's latest */
    struct mkb_buf good_status;
};

/* A fault has its place. */
bool mkb_verifier_check(struct mkb_verifier *verifier, const struct mkb_event *event,
                        struct mkb_error *err);

/* At the end of the log, and while its reader is still open. */
bool mkb_verifier_finish(struct mkb_verifier *verifier, struct mkb_error *err);

/* Gives a verifier all that is left in a reader. A fault names the last good position. */
bool mkb_verifier_run(struct mkb_verifier *verifier, struct mkb_reader *reader,
                      struct mkb_error *err);

void mkb_verifier_free(struct mkb_verifier *verifier);

#endif
