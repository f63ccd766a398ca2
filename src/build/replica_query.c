/* Query events in a replica's binlog. Its applier logs them anew, from its own session's state. */
#include "base/units.h"
#include "build/replica_parts.h"
#include "dialect/sql_mode.h"

struct draft {
    struct mkb_header header;
    struct mkb_query query;
    struct mkb_query_status status;
};

static bool decode(struct draft *draft, struct mkb_header header, struct mkb_slice body,
                   struct mkb_error *err)
{
    struct mkb_decoder decoder = {mkb_cursor_of(body), header.type, NULL, err};

    *draft = (struct draft){.header = header};
    if (!mkb_query_decode(&decoder, &draft->query))
        return false;
    decoder.in = mkb_cursor_of(draft->query.status);
    return mkb_query_status_decode(&decoder, &draft->status);
}

static bool add(struct mkb_applier *applier, struct draft *draft, struct mkb_error *err)
{
    applier->status.size = applier->body.size = 0;
    mkb_query_status_encode(&applier->status, &draft->status);
    draft->query.status = mkb_buf_slice(&applier->status);
    draft->query.exec_time = (uint32_t)(applier->now / MKB_MICROS_PER_SECOND) - draft->header.time;
    mkb_query_encode(&applier->body, &draft->query);
    return mkb_buf_check(&applier->text, err) && mkb_buf_check(&applier->status, err) &&
           mkb_buf_check(&applier->body, err) &&
           mkb_replica_cache_add(&applier->cache, draft->header, mkb_buf_slice(&applier->body),
                                 err);
}

static void forget_statement(struct draft *draft)
{
    draft->status.present &= ~(1U << MKB_STATUS_TIME_ZONE | 1U << MKB_STATUS_UPDATED_TABLES |
                               1U << MKB_STATUS_DATABASES | 1U << MKB_STATUS_MICROSECONDS |
                               1U << MKB_STATUS_MARIA_MICROSECONDS);
}

/* Applying rows runs no query, so nothing that only a query sets is there. */
static void forget_query(struct draft *draft)
{
    forget_statement(draft);
    draft->status.present &= ~(1U << MKB_STATUS_CATALOG);
    draft->query.database = MKB_LITERAL("");
}

static struct mkb_slice after(struct mkb_slice text, const char *mark)
{
    const uint8_t *at = memmem(text.data, text.size, mark, strlen(mark));
    size_t start = at ? (size_t)(at - text.data) + strlen(mark) : text.size;

    return mkb_slice_after(text, start);
}

/* The text that a source makes up for CREATE TABLE ... SELECT. */
static bool creates_for_rows(const struct mkb_event *event)
{
    return mkb_slice_starts_with(event->plain, MKB_LITERAL("CREATE TABLE `")) &&
           after(event->plain, "` (\n  `").size;
}

/* The replica runs that text as a statement, which names the database that it changes. */
static void name_database(struct mkb_applier *applier, struct draft *draft,
                          const struct mkb_event *event)
{
    struct mkb_slice name = after(event->plain, "`"), rest = after(name, "`");

    name.size -= rest.size + 1;
    applier->text.size = 0;
    mkb_put_slice(&applier->text, mkb_slice_starts_with(rest, MKB_LITERAL("."))
                                      ? name
                                      : event->body.query.database);
    mkb_put_byte(&applier->text, 0);
    mkb_status_set(&draft->status, MKB_STATUS_DATABASES, 1);
    mkb_status_set_text(&draft->status, MKB_STATUS_DATABASES, mkb_buf_slice(&applier->text));
}

bool mkb_applier_begin(struct mkb_applier *applier, const struct mkb_event *next,
                       struct mkb_error *err)
{
    const struct mkb_buf *begin = &applier->begin;
    struct draft draft;

    if (!begin->size)
        return mkb_buf_check(begin, err);
    if (!decode(&draft, mkb_header_load(begin->data),
                mkb_slice_of(begin->data + MKB_HEADER_SIZE, begin->size - MKB_HEADER_SIZE), err))
        return false;
    if (next->body.kind == MKB_BODY_ROWS) {
        uint64_t *mode = &draft.status.number[MKB_STATUS_SQL_MODE];

        forget_query(&draft);
        if (applier->binlog.server->dialect.has[MKB_APPLIER_KEEPS_SESSION_FOR_ROWS])
            draft.query.database = next->table->schema.database;
        else
            *mode = 0;
        *mode |= MKB_MODE_NO_AUTO_VALUE_ON_ZERO;
    } else if (next->body.kind == MKB_BODY_QUERY && creates_for_rows(next)) {
        name_database(applier, &draft, next);
    }
    applier->begin.size = 0;
    return add(applier, &draft, err);
}

/* The source has written the definer into the text, so the replica need not ask who runs it. */
static bool needs_no_invoker(struct mkb_slice text, const struct mkb_dialect *dialect)
{
    struct mkb_slice object = after(after(after(text, " DEFINER=`"), "`@`"), "` ");

    if (mkb_slice_starts_with(object, MKB_LITERAL("PROCEDURE")) ||
        mkb_slice_starts_with(object, MKB_LITERAL("FUNCTION")))
        return !dialect->has[MKB_APPLIER_LOGS_ROUTINE_INVOKER];
    return object.size;
}

static void rewrite_ddl(struct mkb_applier *applier, struct draft *draft, struct mkb_slice text)
{
    const struct mkb_dialect *dialect = &applier->binlog.server->dialect;

    draft->status.number[MKB_STATUS_DDL_XID] = applier->next_xid;
    draft->status.number[MKB_STATUS_MARIA_XID] = applier->next_xid;
    if (needs_no_invoker(text, dialect))
        draft->status.present &= ~(1U << MKB_STATUS_INVOKER);
    if (dialect->has[MKB_APPLIER_DROPS_IF_EXISTS] &&
        mkb_slice_starts_with(text, MKB_LITERAL("DROP TABLE `"))) {
        applier->text.size = 0;
        mkb_put_text(&applier->text, "DROP TABLE IF EXISTS ");
        mkb_put_slice(&applier->text, after(text, "DROP TABLE "));
        draft->query.text = mkb_buf_slice(&applier->text);
    }
}

bool mkb_applier_query(struct mkb_applier *applier, const struct mkb_event *event,
                       struct mkb_error *err)
{
    bool closes = event->role == MKB_ROLE_COMMIT ||
                  mkb_slice_starts_with(event->plain, MKB_LITERAL("XA END "));
    struct draft draft;

    if (!decode(&draft, event->header, event->stored_body, err))
        return false;
    if (!event->group->begun)
        rewrite_ddl(applier, &draft, event->plain);
    else if (closes && applier->applied == MKB_APPLIED_ROWS)
        forget_query(&draft);
    else if (closes && applier->lacks_engine)
        forget_statement(&draft);
    if (creates_for_rows(event) && !mkb_status_has(&draft.status, MKB_STATUS_DATABASES) &&
        applier->binlog.server->dialect.has[MKB_STATUS_LISTS_DATABASES])
        name_database(applier, &draft, event);
    applier->applied = MKB_APPLIED_QUERY;
    return add(applier, &draft, err);
}
