/*
 * The steps of a scenario. A kind of step is the key that takes the place of `sql`, a function that
 * compiles its value and one that runs it; a new kind is a new row of MKB_EACH_STEP_KIND.
 */
#ifndef MKB_SCENARIO_STEP_H
#define MKB_SCENARIO_STEP_H

#include "engine/engine.h"
#include "scenario/yaml.h"

struct mkb_actor;
struct mkb_runner;
struct mkb_scenario;
struct mkb_step_kind;

#define MKB_EACH_STEP_KIND(X)                                                                      \
    X(sql) X(include) X(generate) X(restart) X(incident) X(mark) X(rows) X(table) X(raw)

/* The keys that go with a kind's own. */
enum mkb_step_option {
    MKB_STEP_SESSION,
    MKB_STEP_AT,
    MKB_STEP_TAKES,
    MKB_STEP_FAILS,
    MKB_STEP_WAITS,
    MKB_STEP_PIN,
    MKB_STEP_GTID,
    MKB_STEP_TEAR,
    MKB_STEP_OPTION_COUNT
};

/* What few steps have. */
struct mkb_step_extras {
    uint64_t takes; /* microseconds */
    int fails;      /* 0 if it must succeed */
    bool waits;
    struct mkb_pins pins;
    uint32_t server_id;          /* pinned; 0 if not */
    const struct mkb_yaml *gtid; /* may be NULL */
    uint64_t tear;               /* bytes of its transaction that a crash loses */
};

struct mkb_step {
    const struct mkb_step_kind *kind;
    const struct mkb_yaml *value; /* of the kind's key; errors with no better place get this one */
    struct mkb_slice session;
    enum {
        MKB_STARTS_NEXT,  /* a second after the step before, or when its session is free */
        MKB_STARTS_AFTER, /* `at` microseconds after the step before */
        MKB_STARTS_AT,
    } starts;
    int64_t at;
    const struct mkb_step_extras *extras; /* never NULL */
    const void *detail;                   /* what the kind's `compile` left */
};

struct mkb_step_kind {
    unsigned options;   /* a bit for each mkb_step_option that it takes */
    bool needs_log;     /* it has no place in `setup` */
    bool takes_no_time; /* the clock goes on as if it were not there */
    /* May be NULL. The dialect is not known yet. Allocate in the scenario's arena. */
    bool (*compile)(struct mkb_scenario *scenario, struct mkb_step *step, struct mkb_error *err);
    /* May be NULL. At the runner's `now`, with the step's idle session if the kind takes one. */
    bool (*run)(struct mkb_runner *runner, struct mkb_actor *actor, const struct mkb_step *step,
                struct mkb_error *err);
};

#define MKB_STEP_TAKES_KEY(option) (1U << MKB_STEP_##option)

#define MKB_DECLARE_STEP_KIND(name) extern const struct mkb_step_kind mkb_##name##_step;
MKB_EACH_STEP_KIND(MKB_DECLARE_STEP_KIND)
MKB_DECLARE_STEP_KIND(program) /* has no key; its detail is a struct mkb_scenario_input */

/* `node` is a string of SQL or a mapping, and need not outlive the call. */
bool mkb_step_compile(struct mkb_scenario *scenario, const struct mkb_yaml *node, bool in_setup,
                      struct mkb_step *step, struct mkb_error *err);

/* The one step of a scenario that is an SQL script: the file at `path`, or else `text`. */
bool mkb_step_of_script(struct mkb_scenario *scenario, const char *path,
                        const struct mkb_slice *text, struct mkb_step *step, struct mkb_error *err);

/* A step on the session "main" with no options. */
struct mkb_step mkb_step_plain(const struct mkb_step_kind *kind);

#endif
