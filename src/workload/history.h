/*
 * How every generated row of a table is made. Each workload adds an edition: values for each
 * column, which the rows that it inserts have. A row that is changed gets a state:
 *
 *     4 bytes   the stamp of the transaction that last locked it
 *     a slot for each column that workloads change:
 *       4 bytes   its version: 0 as inserted, or (1 + an edition) << 16 | a count of updates,
 *                 or MKB_VERSION_GIVEN | a size, for a field that no draw gives
 *       room      for that field: a foreign key, or the time of an update
 *
 * The log's workers read a history, so it changes only while the log is drained.
 */
#ifndef MKB_WORKLOAD_HISTORY_H
#define MKB_WORKLOAD_HISTORY_H

#include "log/recipe.h"
#include "store/generated.h"
#include "workload/values.h"

#define MKB_STAMP_SIZE 4
#define MKB_VERSION_SIZE 4
#define MKB_VERSION_GIVEN UINT32_C(0xffff0000)
#define MKB_MOST_EDITIONS 0xfffe

struct mkb_edition {
    uint64_t first_serial;
    const struct mkb_values **columns;
    size_t fixed_bytes; /* the NULL bitmap, and the columns that are not `varying` */
    const struct mkb_values **varying;
    size_t varying_count;
};

struct mkb_column_history {
    uint32_t slot; /* its offset in a state; 0 for none */
    uint32_t room;
    bool rises; /* with the serial, in all rows from the store's `floor` on */
};

struct mkb_history {
    struct mkb_row_maker maker; /* for the store */
    /* For the log. A recipe's key is the serial; its version is the address of a state, or 0. */
    struct mkb_row_source source;
    const struct mkb_schema *schema;
    struct mkb_column_history *columns;
    MKB_LIST(struct mkb_edition) editions;
    uint32_t stride; /* the size of a state */
    struct mkb_noise noise;
    struct mkb_arena arena;
};

/* The table's history, which is made if it has none. Its store owns it. */
struct mkb_history *mkb_history_of(struct mkb_catalog *catalog, struct mkb_table *table,
                                   struct mkb_error *err);

/* `values` has one for each column, and lives in the history's arena. */
bool mkb_history_add_edition(struct mkb_history *history, const struct mkb_values *values,
                             uint64_t first_serial, struct mkb_error *err);

/* Gives a column a slot. False if it has one already, with less room. */
bool mkb_history_add_slot(struct mkb_history *history, uint32_t column, size_t room);

static inline const struct mkb_edition *mkb_history_edition(const struct mkb_history *history,
                                                            uint64_t serial)
{
    const struct mkb_edition *found = history->editions.items;

    for (size_t count = history->editions.count; count > 1; count -= count / 2)
        found += found[count / 2].first_serial <= serial ? count / 2 : 0;
    return found;
}

/* In these, `state` is whole or NULL. */
size_t mkb_history_row_size(const struct mkb_history *history, uint64_t serial,
                            const uint8_t *state);
/* Appends an image in which only the `wanted` columns are not NULL. */
void mkb_history_put_columns(const struct mkb_history *history, uint64_t serial,
                             const uint8_t *state, const uint8_t *wanted, struct mkb_buf *out);
/* Whether a field differs between two states in a way that shows without writing it. */
bool mkb_history_plainly_differs(const struct mkb_history *history, uint64_t serial,
                                 struct mkb_slice before, struct mkb_slice after, uint32_t column);
/* Appends one field; nothing for NULL. */
void mkb_history_put_field(const struct mkb_history *history, uint64_t serial,
                           struct mkb_slice state, uint32_t column, struct mkb_buf *out);

/* Appends the field that `values` give to a row; nothing for NULL. */
void mkb_put_field(struct mkb_buf *out, const struct mkb_values *values, uint64_t serial,
                   uint32_t version);

#endif
