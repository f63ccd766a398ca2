/*
 * An INSERT or REPLACE made ready for its rows: which columns are given, and what the others get.
 */
#ifndef MKB_ENGINE_DML_INSERTION_H
#define MKB_ENGINE_DML_INSERTION_H

#include "engine/dml_assignments.h"
#include "engine/dml_select.h"

struct mkb_insertion {
    const struct mkb_insert *insert;
    struct mkb_writer writer;
    struct mkb_selection selection;
    struct mkb_row_builder source_row; /* open once a virtual column of the source is read */
    struct mkb_set_list on_duplicate;
    struct mkb_scope scope; /* of the values */

    uint32_t *columns; /* those that are given, in the statement's order */
    size_t count;
    uint8_t *given, *written;
    uint8_t *missing;      /* neither given, nor assigned by a trigger, nor with a default */
    const uint8_t *logged; /* what a MINIMAL image has; NULL for all */
    struct mkb_slice *defaults, *offered; /* whole rows */
    bool misses_values;                   /* some column is `missing` */
    bool computes_defaults;               /* some column that is not given has no literal one */
};

/* Start it zeroed but for `insert`. Its parts need closing even after a failure. */
bool mkb_insertion_open(struct mkb_insertion *work, const struct mkb_dml *dml);

/* Refuses a buffer that would garble BIT columns. */
bool mkb_insertion_admit_bits(const struct mkb_insertion *work);

/* Computes the virtual columns that the SELECT reads of its current row, which can fail. */
bool mkb_insertion_read_source(struct mkb_insertion *work);

/* Whether MariaDB's copy of the column for the triggers starts as NULL, which DEFAULT leaves. */
bool mkb_insertion_starts_null(const struct mkb_insertion *work, uint32_t column);

/* For each row, a server checks the literal defaults of the columns that it does not write. */
bool mkb_insertion_check_defaults(struct mkb_insertion *work);

static inline bool mkb_fires_before_insert(const struct mkb_writer *writer)
{
    return writer->triggers & mkb_trigger_bit(MKB_TRIGGER_INSERT, true);
}

#endif
