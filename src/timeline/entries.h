/* Reads the log as it is made, and adds its transactions and events to a story. */
#ifndef MKB_TIMELINE_ENTRIES_H
#define MKB_TIMELINE_ENTRIES_H

#include "binlog/reader.h"
#include "log/tap.h"
#include "timeline/story.h"

struct mkb_entry_reader {
    struct mkb_story *story;
    struct mkb_reader *reader;
    const uint8_t *server_uuid; /* is left out of GTIDs */
    size_t anatomy_room;        /* bytes that events' fields may still take */
    bool skips;                 /* what is delivered now is folded away */
    size_t transactions;
    uint64_t waits_for;

    bool is_joinable;    /* the last entry takes a file's further events */
    uint32_t last_stamp; /* 0 after a fold */
    uint64_t cached;     /* what the transaction's events took in its cache, so far */
    size_t rows_events;  /* of the statement, so far */
    uint64_t left_out;   /* events in the run that the last one stands for */
    struct mkb_buf text, scratch;
};

struct mkb_log_tap mkb_entry_reader_tap(struct mkb_entry_reader *entries);
void mkb_entry_reader_free(struct mkb_entry_reader *entries);

/* Appends the JSON members "hex" and "fields". A long event gives its start and its checksum. */
bool mkb_put_anatomy(struct mkb_buf *out, const struct mkb_event *event, struct mkb_error *err);

#endif
