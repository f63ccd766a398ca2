/*
 * A story in the making: its lanes, moments and folds. After each moment that is shown the log is
 * drained, so whatever it delivers then is that moment's doing.
 */
#ifndef MKB_TIMELINE_RECORDER_H
#define MKB_TIMELINE_RECORDER_H

#include "engine/session.h"
#include "scenario/runner.h"
#include "timeline/entries.h"
#include "timeline/words.h"

struct mkb_lane {
    size_t index;      /* in the story, or MKB_NOWHERE while it has shown nothing */
    const void *owner; /* compared but never followed: a workload's sessions go when it ends */
    uint64_t cached;
    size_t since;   /* the moment when the cache began to fill */
    size_t running; /* the moment when its statement began or went on */
    int64_t started;
    bool is_open; /* it is drawn in a transaction, whose end is therefore shown too */
};

struct mkb_recorder {
    struct mkb_story *story;
    const struct mkb_scenario *scenario;
    struct mkb_runner *runner;
    struct mkb_entry_reader entries;
    struct mkb_map lanes; /* by name */
    struct mkb_buf text, scratch;
    struct mkb_error *err;
    bool failed; /* in a callback, which cannot say so */

    size_t limit, room, step_room; /* in moments */
    size_t running_count;
    bool in_last_steps, generates, shows_generated;
    size_t next_landing; /* the first moment that may still get entries */
    size_t placed;       /* entries that have their moment */
    struct mkb_log_status before_fold;
    uint64_t folded_statements, waits_for;
};

struct mkb_story_moment *mkb_recorder_last(const struct mkb_recorder *recorder);

/* Copies text into the story. */
bool mkb_recorder_keep(struct mkb_recorder *recorder, struct mkb_slice text, const char **kept);

/* Sets the note of the last moment. */
bool mkb_recorder_annotate(struct mkb_recorder *recorder, struct mkb_words note);
struct mkb_lane *mkb_recorder_lane(struct mkb_recorder *recorder,
                                   const struct mkb_session *session);

/* `lane` may be NULL. */
bool mkb_recorder_add(struct mkb_recorder *recorder, int64_t time, const struct mkb_lane *lane,
                      struct mkb_slice text);
bool mkb_recorder_add_to_lane(struct mkb_recorder *recorder, int64_t time, struct mkb_lane *lane,
                              const struct mkb_session *session, struct mkb_slice text);
bool mkb_recorder_drain(const struct mkb_recorder *recorder);

/* Gives new entries to the last moment, but a transaction to a generated commit that has none. */
void mkb_recorder_place_entries(struct mkb_recorder *recorder);

/* Drains the log, and places what that brings. */
bool mkb_recorder_land(struct mkb_recorder *recorder);

/* No session is in a transaction after the last moment. */
void mkb_recorder_clear_lanes(struct mkb_recorder *recorder);

/* Starts a fold unless one is open: nothing is kept from here on. */
bool mkb_recorder_fold(struct mkb_recorder *recorder, int64_t time);

/* The log has been drained. */
bool mkb_recorder_close_fold(struct mkb_recorder *recorder);
bool mkb_recorder_unfold(struct mkb_recorder *recorder);

#endif
