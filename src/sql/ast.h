/* A parsed statement. It borrows from the text that was parsed and from the parser's arena. */
#ifndef MKB_SQL_AST_H
#define MKB_SQL_AST_H

#include "sql/ast_ddl.h"
#include "sql/ast_objects.h"

struct mkb_charset;

/* What decides how a text is read. */
struct mkb_sql_options {
    const struct mkb_dialect *dialect;
    uint64_t sql_mode;
    const struct mkb_charset *charset; /* character_set_client */
};

/* Each comment names the member of the union that the kinds from there on fill. */
enum mkb_statement_kind {
    MKB_STATEMENT_EMPTY, /* only comments, such as a version comment that the server skips */
    MKB_STATEMENT_UNLOCK_TABLES,
    MKB_STATEMENT_LOCK_TABLES, /* lock_tables */
    MKB_STATEMENT_SELECT,      /* select */
    MKB_STATEMENT_INSERT,      /* insert; REPLACE too */
    MKB_STATEMENT_UPDATE,      /* modify */
    MKB_STATEMENT_DELETE,
    MKB_STATEMENT_BEGIN, /* transaction */
    MKB_STATEMENT_COMMIT,
    MKB_STATEMENT_ROLLBACK,
    MKB_STATEMENT_SAVEPOINT,
    MKB_STATEMENT_ROLLBACK_TO,
    MKB_STATEMENT_RELEASE_SAVEPOINT,
    MKB_STATEMENT_XA,  /* xa */
    MKB_STATEMENT_SET, /* set */
    MKB_STATEMENT_USE, /* database */
    MKB_STATEMENT_CREATE_DATABASE,
    MKB_STATEMENT_ALTER_DATABASE,
    MKB_STATEMENT_DROP_DATABASE,
    MKB_STATEMENT_CREATE_TABLE, /* create_table */
    MKB_STATEMENT_ALTER_TABLE,  /* alter_table */
    MKB_STATEMENT_CREATE_INDEX,
    MKB_STATEMENT_DROP_INDEX,
    MKB_STATEMENT_DROP_TABLE, /* tables */
    MKB_STATEMENT_RENAME_TABLE,
    MKB_STATEMENT_TRUNCATE,
    MKB_STATEMENT_ANALYZE,
    MKB_STATEMENT_OPTIMIZE,
    MKB_STATEMENT_CREATE_OBJECT, /* object */
    MKB_STATEMENT_ALTER_OBJECT,
    MKB_STATEMENT_DROP_OBJECT,
    MKB_STATEMENT_CREATE_ACCOUNT, /* account */
    MKB_STATEMENT_ALTER_ACCOUNT,
    MKB_STATEMENT_DROP_ACCOUNT,
    MKB_STATEMENT_RENAME_ACCOUNT,
    MKB_STATEMENT_GRANT, /* grant */
    MKB_STATEMENT_REVOKE,
    MKB_STATEMENT_FLUSH, /* flush */
    MKB_STATEMENT_KIND_COUNT
};

struct mkb_statement {
    enum mkb_statement_kind kind;
    uint32_t offset; /* of its first word */
    /*
     * As the server logs it: as typed, with comments, less the space around it and the `;`, and
     * with a space for the `!` of each version comment that is skipped. It starts at `text_offset`.
     */
    struct mkb_slice text;
    uint32_t text_offset;
    struct mkb_slice source;          /* the parsed text from offset 0 up to the `;`, untouched */
    MKB_LIST(struct mkb_span) hidden; /* version comments' markers, and those that are skipped */
    struct mkb_sql_options options;
    union {
        struct mkb_lock_tables lock_tables;
        struct mkb_select select;
        struct mkb_insert insert;
        struct mkb_modify modify;
        struct mkb_transaction_control transaction;
        struct mkb_xa_statement xa;
        struct mkb_set set;
        struct mkb_database_statement database;
        struct mkb_create_table create_table;
        struct mkb_alter_table alter_table;
        struct mkb_name_list_statement tables;
        struct mkb_object_statement object;
        struct mkb_account_statement account;
        struct mkb_grant grant;
        struct mkb_flush flush;
    };
};

/* The part of a statement's text that a span in its tree covers. */
static inline struct mkb_slice mkb_statement_part(const struct mkb_statement *statement,
                                                  struct mkb_span span)
{
    return mkb_slice_of(statement->text.data + (span.start - statement->text_offset),
                        span.end - span.start);
}

/* The same without what is `hidden`, as the server reads the text of a stored object. */
void mkb_statement_put_visible(struct mkb_buf *out, const struct mkb_statement *statement,
                               struct mkb_span span);

#endif
