/* The statements that change the catalog, accounts and variables, as the dispatcher calls them. */
#ifndef MKB_ENGINE_DDL_H
#define MKB_ENGINE_DDL_H

#include "engine/catalog.h"
#include "types/value.h"

struct mkb_session;
struct mkb_value;

/*
 * Runs and logs USE, DDL, or a statement about stored objects, accounts or table maintenance.
 * The caller has made the implicit commit, and holds the metadata locks.
 */
bool mkb_ddl_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err);

/* SET of variables, NAMES or CHARACTER SET. */
bool mkb_set_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err);

/* The user variables of one session. A zeroed struct has none. */
struct mkb_user_variables {
    struct mkb_map by_name;
};

/* One allocation: what the value and the name point to follows it. */
struct mkb_user_variable {
    struct mkb_slice name;                  /* as it was first spelled */
    const struct mkb_collation *connection; /* when it was set */
    size_t event;                           /* its place among those that a statement last logged */
    struct mkb_value value;
    uint64_t payload[];
};

/* NULL if it was never set. */
struct mkb_user_variable *mkb_user_variable_find(const struct mkb_user_variables *variables,
                                                 struct mkb_slice name);

void mkb_user_variables_free(struct mkb_user_variables *variables);

/* @name; NULL if it was never set. The value holds until the variable is set again. */
void mkb_user_variable_read(const struct mkb_user_variables *variables, struct mkb_slice name,
                            struct mkb_value *value);
bool mkb_user_variable_write(struct mkb_session *session, struct mkb_slice name,
                             const struct mkb_value *value, struct mkb_error *err);

/* @@name, or with `global` @@GLOBAL.name. */
bool mkb_system_variable_read(struct mkb_session *session, struct mkb_slice name, bool global,
                              struct mkb_value *value, struct mkb_error *err);

#endif
