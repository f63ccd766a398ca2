/* The SET list of an UPDATE or an upsert, and the change of one row that it makes. */
#ifndef MKB_ENGINE_DML_ASSIGNMENTS_H
#define MKB_ENGINE_DML_ASSIGNMENTS_H

#include "engine/row_writer.h"
#include "types/json_edit.h"

struct mkb_bound_assignment {
    uint32_t column;
    const struct mkb_bound *value; /* NULL for DEFAULT */
    struct mkb_json_update *json;  /* if the column is only ever assigned edits of itself */
};

struct mkb_set_list {
    struct mkb_writer *writer;
    struct mkb_bound_assignment *items;
    size_t count;
    bool by_upsert;
    bool stamps;                   /* some column gets the time when a row changes */
    bool changed_early;            /* the present row counts as changed, whatever its triggers do */
    uint8_t *named;                /* the columns that the statement or its triggers assign */
    uint8_t *written;              /* and those that follow by themselves */
    struct mkb_json_update *json;  /* by column; NULL unless one is edited */
    struct mkb_slice *differences; /* by column */
};

/* `scope` has the writer's table as MKB_SOURCE_TARGET. A zeroed list can be closed. */
bool mkb_set_list_open(struct mkb_set_list *list, struct mkb_writer *writer,
                       const mkb_assignments *assignments, const struct mkb_scope *scope,
                       bool by_upsert);
void mkb_set_list_close(struct mkb_set_list *list);

/* Updates the locked row whose fields are in writer->old, with its triggers. */
bool mkb_set_list_apply(struct mkb_set_list *list, const struct mkb_found *row);

/* A value is given to a generated column: an error, unless the server passes over it. */
bool mkb_admit_generated(const struct mkb_writer *writer, uint32_t column);

#endif
