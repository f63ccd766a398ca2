/* The named faults: where each can go, and what it does there. damage.c does the copying. */
#ifndef MKB_FUZZ_FAULTS_H
#define MKB_FUZZ_FAULTS_H

#include "base/random.h"
#include "binlog/reader.h"
#include "fuzz/loose.h"
#include "mkbinlog/fuzz.h"

/* An event that can take a fault. */
struct mkb_site {
    size_t file;
    uint64_t start, end;          /* of the event, or of the payload that holds it */
    uint64_t first, last;         /* the same for its transaction, or for itself if it has none */
    size_t index;                 /* among the events from `first` on */
    struct mkb_event_group prior; /* the transaction before */
    bool is_alone, is_compressed, has_checksums, is_relay_log;
};

/* How the copy differs from the source. A fault starts from "not at all". */
struct mkb_edit {
    const struct mkb_site *site;
    uint64_t position; /* the byte that the user has named, or 0 */
    struct mkb_random random;

    /* The source's bytes from `from` to `to` give way to `bytes`. */
    uint64_t from, to;
    struct mkb_buf bytes;
    bool moves_the_rest; /* the events after them get new positions and checksums */
    bool sets_in_use, is_doubled;
    void (*recode)(struct mkb_buf *out, struct mkb_slice some_bytes); /* the whole file */
    enum {
        MKB_FILE_IS_KEPT,
        MKB_FILE_IS_MISSING,
        MKB_FILE_IS_REPEATED,
        MKB_FILE_IS_SWAPPED, /* with the next */
    } listing;

    /* For a fault of structure: the site's transaction, and its event in there. */
    struct mkb_loose_log log;
    struct mkb_loose_event *event;
    struct mkb_body body;
};

struct mkb_fault {
    struct mkb_fault_kind kind;
    enum {
        MKB_EDITS_FILE,   /* `bytes` starts empty, before the event */
        MKB_EDITS_BYTES,  /* `bytes` starts as the event, in its place */
        MKB_EDITS_EVENTS, /* `log` is written in place of the transaction, and the rest is moved */
    } edits;
    const struct mkb_fault_place {
        const char *what; /* "a rows event" */
        bool (*is)(const struct mkb_event *event);
    } * place;
    bool (*make)(struct mkb_edit *edit); /* false if memory has run out */
};

/* Fails with the nearest name. */
const struct mkb_fault *mkb_fault_named(const char *name, struct mkb_error *err);

#endif
