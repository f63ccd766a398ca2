/* Users and roles, as far as the log and the errors of statements depend on them. */
#ifndef MKB_ENGINE_DDL_ACCOUNT_H
#define MKB_ENGINE_DDL_ACCOUNT_H

#include "engine/ddl_context.h"

/* What an account may do in one database, or with one table or routine. */
struct mkb_held_privileges {
    struct mkb_slice database, object;
    uint64_t privileges;
};

struct mkb_account {
    struct mkb_slice user, host;
    bool exists;
    const char *plugin;
    MKB_LIST(struct mkb_held_privileges) held;
};

/* The catalog's record for this name, which need not exist. NULL on failure. */
struct mkb_account *mkb_account_named(struct mkb_ddl *ddl, const struct mkb_account_name *name);

/* Appends 'user'@'host' and how it is identified. Sets `*plugin` to what the account will have. */
bool mkb_account_put_definition(struct mkb_ddl *ddl, const struct mkb_account *account,
                                const struct mkb_account_def *def, const char **plugin);

/* Logs a change of the server's own tables. */
bool mkb_account_log(struct mkb_ddl *ddl);

#endif
