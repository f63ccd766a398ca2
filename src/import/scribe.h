/*
 * Writes events as the steps of scenario/given.h. Each form is used only where it reads back to the
 * event's own bytes; else a plainer one is, and in the end a raw event.
 */
#ifndef MKB_IMPORT_SCRIBE_H
#define MKB_IMPORT_SCRIBE_H

#include "base/map.h"
#include "scenario/given_rows.h"

struct mkb_scribed_table {
    struct mkb_given_table given; /* as the scenario's reader will have it */
    struct mkb_slice name;
    struct mkb_buf map;     /* the body of its table map, after the id and the flags */
    struct mkb_arena arena; /* of `given` */
    uint64_t paragraph;     /* the last one that used it */
    bool has_names;
};

/* Start it zeroed, then set `err` and initialise `state`. */
struct mkb_scribe {
    struct mkb_error *err;
    struct mkb_given_state state;
    bool is_exact;       /* the events are a log's own, and not masked */
    bool keeps_payloads; /* and none of a payload's is left out */

    /*
     * A transaction is a paragraph. What it needs to have defined goes ahead of it, so that it can
     * be deleted with no harm to the later ones.
     */
    struct mkb_buf ahead, text;
    uint64_t paragraph;
    bool defined_in_text;
    size_t more_at; /* of ", more: true" in the latest rows step; 0 if it has none */

    struct mkb_map tables, contexts;
    struct mkb_scribed_table *held_map; /* which the next step may imply */
    struct mkb_header held_header;

    struct mkb_buf scratch, value, packed;
    struct mkb_arena passing; /* for one event */
};

enum mkb_scribed {
    MKB_SCRIBE_FAILED,
    MKB_SCRIBED,
    MKB_NEEDS_RAW, /* and nothing was written */
};

void mkb_scribe_free(struct mkb_scribe *scribe);

enum mkb_scribed mkb_scribe_event(struct mkb_scribe *scribe, const struct mkb_event *event);
void mkb_scribe_raw(struct mkb_scribe *scribe, const struct mkb_event *event);

/* Writes the table map that is held back, if there is one. */
void mkb_scribe_release_map(struct mkb_scribe *scribe);

/* Makes the latest rows step the last of its statement. */
void mkb_scribe_end_statement(struct mkb_scribe *scribe);

/* For mkb_scribe_event. */

/* Defines the table of a table map, unless it is defined so. `*table` is NULL if it has no name. */
bool mkb_scribe_table(struct mkb_scribe *scribe, const struct mkb_event *event,
                      struct mkb_scribed_table **table);

/* The table of a rows event, or NULL if the scenario's reader would take another. */
struct mkb_scribed_table *mkb_scribe_find_table(struct mkb_scribe *scribe,
                                                const struct mkb_event *event);

/* Writes {insert: TABLE, values: [...]}, and sets the event's `padding`. */
enum mkb_scribed mkb_scribe_rows(struct mkb_scribe *scribe, const struct mkb_scribed_table *table,
                                 struct mkb_given_event *given);

/* Writes a packed field. */
bool mkb_scribe_value(struct mkb_scribe *scribe, const struct mkb_type *type,
                      struct mkb_slice field);

/* Defines the context of a query unless it is defined, and sets the keys that refer to it. */
enum mkb_scribed mkb_scribe_context(struct mkb_scribe *scribe, struct mkb_given_event *given);

#endif
