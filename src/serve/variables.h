/* System and user variables as a client reads and sets them. */
#ifndef MKB_SERVE_VARIABLES_H
#define MKB_SERVE_VARIABLES_H

#include "serve/service.h"

/* Fills `variable`, whose text the caller frees. Error 1193 if there is no such variable. */
bool mkb_variables_read(const struct mkb_connection *connection, struct mkb_slice name, bool global,
                        struct mkb_variable *variable, struct mkb_error *err);

/* Calls `visit` with each name, unordered; some may come twice, or not exist in this version. */
bool mkb_variables_each_name(const struct mkb_service *service,
                             bool (*visit)(void *context, const char *name), void *context);

/* What the connection has set, or NULL. */
const struct mkb_variable *mkb_variables_find(const struct mkb_connection *connection, bool is_user,
                                              struct mkb_slice name);

/* The text of a user variable such as "@slave_uuid"; it has no data if that is NULL or not set. */
struct mkb_slice mkb_variables_user_text(const struct mkb_connection *connection, const char *name);

/* Takes over `variable->text`, also when it fails. */
bool mkb_variables_write(struct mkb_connection *connection, bool is_user, struct mkb_slice name,
                         struct mkb_variable *variable, struct mkb_error *err);

void mkb_variables_free(struct mkb_connection *connection);

#endif
