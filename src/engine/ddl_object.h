/* What views, triggers, routines and events share. The server logs each head in its own words. */
#ifndef MKB_ENGINE_DDL_OBJECT_H
#define MKB_ENGINE_DDL_OBJECT_H

#include "engine/ddl_context.h"

struct mkb_object {
    struct mkb_ddl *ddl;
    const struct mkb_object_statement *def;
    enum mkb_statement_kind verb;
    struct mkb_full_name name;
    struct mkb_database *home;   /* NULL if there is no such database */
    struct mkb_slice user, host; /* the definer */
};

bool mkb_object_open(struct mkb_ddl *ddl, struct mkb_object *o);

/* These append to the statement's text. The second starts it: CREATE and the definer. */
void mkb_object_put_definer(const struct mkb_object *o);
void mkb_object_put_create(const struct mkb_object *o);
/* The typed text from an offset to the end, with comments but without those for versions. */
void mkb_object_put_rest(const struct mkb_object *o, uint32_t start, bool trims);

/* Logs a statement that has changed the object. */
bool mkb_object_log_change(const struct mkb_object *o);

bool mkb_object_fail_missing(const struct mkb_object *o, int code, const char *kind);
/* Whether CREATE may go on though the name is taken. */
bool mkb_object_check_replaces(const struct mkb_object *o, int code, const char *kind);

#endif
