/* MySQL's logical clock: which earlier transaction a replica must finish before it starts one. */
#ifndef MKB_LOG_CLOCK_H
#define MKB_LOG_CLOCK_H

#include "base/map.h"
#include "dialect/settings.h"

/* The values of one unique key. */
struct mkb_key_space;

struct mkb_key_range {
    struct mkb_key_space *space;
    uint64_t first, count;
};

/* What a transaction's dependency is worked out from. */
struct mkb_dependency {
    uint64_t parent; /* by commit order, counted from the server's start */
    const struct mkb_key_range *keys;
    size_t range_count;
    uint64_t key_count;  /* with repeats, as the server counts them */
    bool lacks_keys;     /* it changed a table without a primary key */
    bool is_barrier;     /* its keys do not tell what it depends on, nor what depends on it */
    bool blocks_workers; /* by commit order too, nothing may run beside it */
};

struct mkb_tick {
    uint64_t last_committed, sequence_number;
};

struct mkb_key_slot;

/* A zeroed struct is a clock that needs mkb_clock_restart. */
struct mkb_clock {
    uint64_t count, file_start, blocker; /* counted from the server's start */

    /* The WRITESET history: the last writer, in this file, of each key since `floor`. */
    uint64_t floor, key_count;
    uint32_t era; /* slots and spaces of another era are empty */
    struct mkb_key_slot *slots;
    size_t slot_count, used_slots;
    struct mkb_map spaces;
};

void mkb_clock_free(struct mkb_clock *clock);
void mkb_clock_restart(struct mkb_clock *clock);
void mkb_clock_next_file(struct mkb_clock *clock);
void mkb_clock_change_tracking(struct mkb_clock *clock);

/* `name` tells the key from all others. The space lives as long as the clock. */
struct mkb_key_space *mkb_clock_space(struct mkb_clock *clock, struct mkb_slice name,
                                      struct mkb_error *err);

/* A hint that a tick will soon look this key up. */
void mkb_clock_expect(const struct mkb_clock *clock, const struct mkb_key_space *space,
                      uint64_t key);

/* Numbers the next transaction. `*session_last` is its session's latest sequence number. */
bool mkb_clock_tick(struct mkb_clock *clock, const struct mkb_settings *settings,
                    const struct mkb_dependency *dependency, uint64_t *session_last,
                    struct mkb_tick *tick, struct mkb_error *err);

#endif
