/* One DDL statement as it runs: what its parts share, and how it reaches the log. */
#ifndef MKB_ENGINE_DDL_CONTEXT_H
#define MKB_ENGINE_DDL_CONTEXT_H

#include "binlog/query.h"
#include "dialect/charset.h"
#include "engine/catalog_edit.h"
#include "engine/session.h"

/* The statement's Query event. It starts with the typed text and the session's database. */
struct mkb_ddl_event {
    struct mkb_slice text, database;
    uint16_t flags, error_code;
    struct mkb_slice databases[MKB_MOST_LISTED_DATABASES + 1]; /* in descending order */
    size_t database_count;
    bool atomic;      /* MySQL 8 commits it with a change of its dictionary, and logs that xid */
    bool recoverable; /* MariaDB would finish it after a crash, and logs an xid for that */
    bool has_invoker, declares_timestamp, defines_table, inherits_encryption;
    bool reads_parent;            /* it opens the parent of a foreign key */
    bool not_ddl, never_deflated; /* as in struct mkb_log_ddl */
};

struct mkb_ddl {
    struct mkb_session *session;
    const struct mkb_statement *statement;
    const struct mkb_dialect *dialect;
    const bool *has; /* the dialect's traits */
    const struct mkb_settings *settings;
    struct mkb_catalog *catalog;
    struct mkb_arena *scratch; /* until the statement ends */
    struct mkb_error *err;
    struct mkb_ddl_event event;
    struct mkb_buf text; /* room for a text that the server writes itself */
    bool converts_names; /* in that text, to the client's character set */
};

/* These fail at an offset in the statement. */
#define mkb_ddl_fail(ddl, offset, code, ...)                                                       \
    (mkb_fail_sql((ddl)->err, code, __VA_ARGS__), mkb_error_at_offset((ddl)->err, offset),         \
     mkb_failed())
#define mkb_ddl_refuse(ddl, offset, ...)                                                           \
    (mkb_refuse((ddl)->err, __VA_ARGS__), mkb_error_at_offset((ddl)->err, offset), mkb_failed())

/* The number of an error on which MySQL 5.7, later MySQL and MariaDB disagree. */
static inline int mkb_ddl_code(const struct mkb_ddl *ddl, int old_mysql, int mysql, int mariadb)
{
    if (ddl->has[MKB_ERRORS_ARE_MARIADBS])
        return mariadb;
    return ddl->has[MKB_DATA_DICTIONARY] ? mysql : old_mysql;
}

static inline bool mkb_ddl_is_strict(const struct mkb_ddl *ddl)
{
    return ddl->settings->sql_mode & MKB_MODE_STRICT;
}

/* Whether the last error has this number; if so it is forgotten. */
bool mkb_ddl_forgive(struct mkb_ddl *ddl, int code);

/* Replaces `statement` by a copy that lives as long as the catalog. */
bool mkb_ddl_keep_statement(struct mkb_ddl *ddl);

/* A name with its database, both as the catalog spells them. */
struct mkb_full_name {
    struct mkb_slice database, name;
    uint32_t offset;
};
bool mkb_ddl_resolve(struct mkb_ddl *ddl, const struct mkb_object_name *name,
                     struct mkb_full_name *full);
struct mkb_database *mkb_ddl_home(struct mkb_ddl *ddl, const struct mkb_full_name *name);

/* Fails with `code` if the name is empty or ends in a space, and with 1059 if it is too long. */
bool mkb_ddl_check_name(struct mkb_ddl *ddl, const struct mkb_name *name, int code);
/* Error 1050 if a table or view has the name. */
bool mkb_ddl_check_free(struct mkb_ddl *ddl, const struct mkb_full_name *name);

/* The last option of this name, or NULL. */
const struct mkb_name *mkb_ddl_option(const mkb_ddl_options *options, const char *name);

/* What CHARACTER SET and COLLATE give. Either may be NULL or absent; with neither, `inherited`. */
const struct mkb_collation *mkb_ddl_collation(struct mkb_ddl *ddl, const struct mkb_name *charset,
                                              const struct mkb_name *collation,
                                              const struct mkb_collation *inherited);

/* Whether it is a string, ENUM or SET with a character set other than binary. */
static inline bool mkb_type_is_text(const struct mkb_type *type)
{
    return mkb_type_has_collation(type) && !mkb_collation_is_binary(type->collation);
}

/* Evaluates an expression that reads no row. */
bool mkb_ddl_constant(struct mkb_ddl *ddl, const struct mkb_expr *expr, struct mkb_value *value);

/* Adds to the databases that the event lists as changed. */
void mkb_ddl_touch(struct mkb_ddl *ddl, struct mkb_slice database);

/* These append to `text`: a quoted name, and one with its database unless that is the session's. */
void mkb_ddl_put_name(struct mkb_ddl *ddl, struct mkb_slice name);
void mkb_ddl_put_full_name(struct mkb_ddl *ddl, const struct mkb_full_name *name);

/* The event, with `text` for its text unless that is empty. */
bool mkb_ddl_query(struct mkb_ddl *ddl, struct mkb_log_query *query);
/* Logs such an event as a group of its own. */
bool mkb_ddl_land(struct mkb_ddl *ddl, const struct mkb_log_query *query);
/* Does both if the session logs, and empties `text`. */
bool mkb_ddl_log(struct mkb_ddl *ddl);

/* The account that a name stands for: CURRENT_USER is root@localhost, and no host is any. */
bool mkb_ddl_account_name(struct mkb_ddl *ddl, const struct mkb_account_name *name,
                          struct mkb_slice *user, struct mkb_slice *host);

/* The statements. */
bool mkb_ddl_use(struct mkb_ddl *ddl);
bool mkb_ddl_create_database(struct mkb_ddl *ddl);
bool mkb_ddl_alter_database(struct mkb_ddl *ddl);
bool mkb_ddl_drop_database(struct mkb_ddl *ddl);
bool mkb_ddl_create_table(struct mkb_ddl *ddl);
bool mkb_ddl_alter_table(struct mkb_ddl *ddl);
bool mkb_ddl_drop_tables(struct mkb_ddl *ddl);
bool mkb_ddl_rename_tables(struct mkb_ddl *ddl);
bool mkb_ddl_truncate(struct mkb_ddl *ddl);
bool mkb_ddl_maintain(struct mkb_ddl *ddl);
bool mkb_ddl_flush(struct mkb_ddl *ddl);
bool mkb_ddl_view(struct mkb_ddl *ddl);
bool mkb_ddl_trigger(struct mkb_ddl *ddl);
bool mkb_ddl_routine(struct mkb_ddl *ddl);
bool mkb_ddl_event(struct mkb_ddl *ddl);
bool mkb_ddl_account(struct mkb_ddl *ddl);
bool mkb_ddl_grant(struct mkb_ddl *ddl);

/* Altering a child makes its key the newest in the dictionary, by which the SQL layer cascades. */
void mkb_ddl_store_anew(struct mkb_ddl *ddl, struct mkb_foreign_key *key);
/* A server that caches foreign keys with both their tables reopens both when the key changes. */
void mkb_ddl_close_ends(struct mkb_ddl *ddl, const struct mkb_foreign_key *key);
void mkb_ddl_close_relatives(struct mkb_ddl *ddl, struct mkb_table *table);
/* Takes a table out of the catalog for good. */
void mkb_ddl_discard(struct mkb_ddl *ddl, struct mkb_table *table);
/* Fails if another table's foreign key would lose its parent. `goes` says which are dropped too. */
bool mkb_ddl_check_unreferenced(struct mkb_ddl *ddl, const struct mkb_table *table,
                                bool (*goes)(struct mkb_ddl *, const struct mkb_table *));
/* Logs a DROP of these tables as the server words it. */
bool mkb_ddl_log_drop(struct mkb_ddl *ddl, const char *verb, const struct mkb_full_name *names,
                      size_t count);

/* Whether a temporary table that is created now is logged. */
bool mkb_ddl_logs_temporary(const struct mkb_ddl *ddl);
/* Logs a statement that changes the table, unless that is a temporary one that a replica lacks. */
bool mkb_ddl_log_change(struct mkb_ddl *ddl, const struct mkb_table *table);
/* With GTIDs, no transaction may log the CREATE or DROP of a temporary table. */
bool mkb_ddl_check_temporary(struct mkb_ddl *ddl);
/* Logs such a statement as mkb_ddl_log does, but as a part of the transaction if there is one. */
bool mkb_ddl_log_temporary(struct mkb_ddl *ddl, bool transactional);

/* The checks and the work of giving a table another name. */
bool mkb_ddl_check_rename(struct mkb_ddl *ddl, const struct mkb_table *table,
                          const struct mkb_full_name *name);
bool mkb_ddl_rename_table(struct mkb_ddl *ddl, struct mkb_table *table,
                          const struct mkb_full_name *name);

#endif
