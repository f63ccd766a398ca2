/* The keys of each kind of event in a scenario of events, and their usual values. */
#ifndef MKB_SCENARIO_GIVEN_KEYS_H
#define MKB_SCENARIO_GIVEN_KEYS_H

#include "scenario/given.h"

enum mkb_given_form {
    MKB_GIVEN_OWN, /* it has code of its own, in the reader and in the writer */
    MKB_GIVEN_NUMBER,
    MKB_GIVEN_FLAGS,
    MKB_GIVEN_SWITCH,
    MKB_GIVEN_SECONDS,
    MKB_GIVEN_MICROSECONDS,
    MKB_GIVEN_BYTES, /* usually none */
};

struct mkb_given_key {
    const char *name;
    enum mkb_given_form form;
    uint16_t offset, size; /* in struct mkb_given_event */
    uint64_t usual;
    /* In place of `usual`. It may look at the values of earlier keys. */
    uint64_t (*usual_of)(const struct mkb_given_state *state, const struct mkb_given_event *given);
    uint64_t most; /* of a number, or of bytes; 0 for all that fit */
};

struct mkb_given_kind {
    uint8_t type; /* unless its keys lead to another */
    enum mkb_body_kind body;
    /* The first names the step, and the header's come after it. The last is zeroed. */
    const struct mkb_given_key *keys;
};

/* Each ends with a zeroed one. */
extern const struct mkb_given_kind mkb_given_kinds[];
extern const struct mkb_given_key mkb_given_header_keys[];

/* The kind `raw`, whose type is 0, if there is no other for the event. */
const struct mkb_given_kind *mkb_given_kind_of(const struct mkb_event *event);

uint64_t mkb_given_number(const struct mkb_given_event *given, const struct mkb_given_key *key);
void mkb_given_set(struct mkb_given_event *given, const struct mkb_given_key *key, uint64_t number);

static inline struct mkb_slice *mkb_given_bytes(struct mkb_given_event *given,
                                                const struct mkb_given_key *key)
{
    return (struct mkb_slice *)((uint8_t *)given + key->offset);
}

static inline uint64_t mkb_given_usual(const struct mkb_given_state *state,
                                       const struct mkb_given_event *given,
                                       const struct mkb_given_key *key)
{
    return key->usual_of ? key->usual_of(state, given) : key->usual;
}

/* The type that a user variable's value has if it is an integer or a double; else false. */
bool mkb_user_var_number_type(const struct mkb_user_var *variable, struct mkb_type *type);

#endif
