/* Syntax trees of statements on views, triggers, routines, events and accounts, and of FLUSH. */
#ifndef MKB_SQL_AST_OBJECTS_H
#define MKB_SQL_AST_OBJECTS_H

#include "sql/ast_dml.h"

struct mkb_statement;

struct mkb_account_name {
    struct mkb_name user, host; /* no host if none was written; neither for CURRENT_USER */
    uint32_t offset;
};
typedef MKB_LIST(struct mkb_account_name) mkb_account_names;

enum mkb_object_kind {
    MKB_OBJECT_VIEW,
    MKB_OBJECT_TRIGGER,
    MKB_OBJECT_PROCEDURE,
    MKB_OBJECT_FUNCTION,
    MKB_OBJECT_EVENT,
};

enum mkb_trigger_event {
    MKB_TRIGGER_INSERT,
    MKB_TRIGGER_UPDATE,
    MKB_TRIGGER_DELETE,
};

/* NEW.column or OLD.column, anywhere in a trigger's body. */
struct mkb_row_reference {
    struct mkb_name column;
    bool is_new;
    bool assigned; /* it comes right after SET */
};

/* CREATE, ALTER or DROP of a stored object. Keywords that are kept as text are in upper case. */
struct mkb_object_statement {
    enum mkb_object_kind kind;
    struct mkb_object_name name;
    mkb_object_names more_names; /* DROP VIEW a, b: those after the first */
    bool or_replace;
    bool conditional; /* IF NOT EXISTS, IF EXISTS */
    bool has_definer;
    struct mkb_account_name definer;
    uint32_t keyword_offset; /* of VIEW, TRIGGER ... */
    const char *security;    /* DEFINER, INVOKER or NULL */
    struct mkb_span body;    /* a view's query with its CHECK OPTION; else the statement to run */
    bool declares_timestamp; /* as the type of a parameter, a variable or a column */

    /* Views */
    const char *algorithm;
    mkb_names columns;
    uint32_t after_as;        /* where the body starts, if a comment before it counts */
    mkb_object_names sources; /* those tables that plainly follow FROM or JOIN */
    bool cannot_merge;        /* it groups, limits or unites rows, or has no table */

    /* Triggers. If `cannot_run` has a status, it says why `steps` does not hold the body. */
    struct mkb_object_name table;
    bool before;
    enum mkb_trigger_event event;
    struct mkb_name follows, precedes;
    MKB_LIST(struct mkb_row_reference) row_references;
    MKB_LIST(struct mkb_statement *) steps;
    const struct mkb_error *cannot_run;

    /* Routines */
    struct mkb_span parameters; /* between the parentheses */
    struct mkb_type_def returns;
    const char *data_access; /* CONTAINS SQL, NO SQL, READS SQL DATA, MODIFIES SQL DATA or NULL */
    bool deterministic;
    struct mkb_name comment;

    /* Events */
    struct mkb_span schedule;
    const struct mkb_expr *last_moment; /* after AT or ENDS */
    bool starts_now;                    /* the schedule has no start, or calls for the time */
    bool preserved;                     /* ON COMPLETION PRESERVE */
    struct mkb_object_name new_name;
};

struct mkb_account_def {
    struct mkb_account_name name;
    struct mkb_name plugin;
    const struct mkb_expr *hash;     /* AS '...', or MariaDB's BY PASSWORD '...' */
    const struct mkb_expr *password; /* BY '...' */
};
typedef MKB_LIST(struct mkb_account_def) mkb_account_defs;

enum {
    MKB_ACCOUNT_LIMIT_COUNT = 4
};

/* Keywords are in upper case, and NULL if they were left out. */
struct mkb_account_options {
    const char *require, *expiry, *lock;
    uint64_t expiry_days; /* after PASSWORD EXPIRE INTERVAL */
    struct {
        const char *name;
        uint64_t value;
    } limits[MKB_ACCOUNT_LIMIT_COUNT]; /* in the order in which the server prints them */
};

/* CREATE, ALTER and DROP of users and roles; RENAME USER has the accounts in pairs. */
struct mkb_account_statement {
    bool is_role;
    bool conditional;
    mkb_account_defs accounts;
    struct mkb_account_options options;
    bool sets_default_roles; /* SET DEFAULT ROLE, which counts as ALTER USER */
};

struct mkb_privilege {
    struct mkb_name name; /* upper case, one space between words; ALL for ALL PRIVILEGES */
    mkb_names columns;
};

/* GRANT and REVOKE, of privileges or of roles. */
struct mkb_grant {
    MKB_LIST(struct mkb_privilege) privileges;
    mkb_account_names roles;
    bool has_level;               /* false for roles and for REVOKE ALL, GRANT OPTION */
    const char *level_kind;       /* TABLE, FUNCTION, PROCEDURE or NULL */
    struct mkb_object_name level; /* a star is a name left out */
    bool all_databases;           /* two stars */
    mkb_account_defs accounts;
    bool with_option; /* GRANT OPTION or ADMIN OPTION */
};

enum mkb_flush_target {
    MKB_FLUSH_LOGS = 1 << 0,
    MKB_FLUSH_BINARY_LOGS = 1 << 1,
    MKB_FLUSH_PRIVILEGES = 1 << 2,
    MKB_FLUSH_TABLES = 1 << 3,
    MKB_FLUSH_OTHER = 1 << 4, /* which is logged, and changes nothing that is modelled */
};

struct mkb_flush {
    unsigned targets;
    bool local, with_read_lock;
    mkb_object_names tables;
};

#endif
