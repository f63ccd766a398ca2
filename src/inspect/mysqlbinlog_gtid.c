/* mysqlbinlog's text for the events that hold GTIDs. */
#include "inspect/mysqlbinlog.h"

#include "types/moment.h"
#include "types/temporal.h"

static void put_commit_time(struct mkb_buf *out, const char *label, uint64_t time)
{
    mkb_put_labelled(out, label, time);
    mkb_put_text(out, " (");
    mkb_put_utc(out, (int64_t)time / MKB_MICROS_PER_SECOND);
    mkb_put_byte(out, '.');
    mkb_put_padded(out, time % MKB_MICROS_PER_SECOND, 6);
    mkb_put_text(out, " UTC)\n");
}

void mkb_mysqlbinlog_gtid(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;
    struct mkb_buf *out = &printer->printing.out;
    bool is_anonymous = event->header.type == MKB_EVENT_ANONYMOUS_GTID;
    bool is_rows_only = !(gtid->flags & MKB_GTID_MAY_HAVE_STATEMENTS);
    bool shows_times = printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8];

    printer->has_seen_gtid = true;
    mkb_put_text(out, is_anonymous ? "Anonymous_GTID" : "GTID");
    mkb_put_labelled(out, "\tlast_committed=", gtid->last_committed);
    mkb_put_labelled(out, "\tsequence_number=", gtid->sequence_number);
    mkb_put_text(out, is_rows_only ? "\trbr_only=yes" : "\trbr_only=no");
    if (shows_times) {
        mkb_put_labelled(out, "\toriginal_committed_timestamp=", gtid->original_time);
        mkb_put_labelled(out, "\timmediate_commit_timestamp=", gtid->immediate_time);
        mkb_put_labelled(out, "\ttransaction_length=", gtid->transaction_length);
    }
    mkb_put_byte(out, '\n');
    if (is_rows_only)
        mkb_put_text(out, "/*!50718 SET TRANSACTION ISOLATION LEVEL READ COMMITTED*/" MKB_SQL_END);
    if (shows_times) {
        put_commit_time(out, "# original_commit_timestamp=", gtid->original_time);
        put_commit_time(out, "# immediate_commit_timestamp=", gtid->immediate_time);
        mkb_put_labelled(out,
                         "/*!80001 SET @@session.original_commit_timestamp=", gtid->original_time);
        mkb_put_labelled(out, "*/" MKB_SQL_END "/*!80014 SET @@session.original_server_version=",
                         gtid->original_version);
        mkb_put_labelled(out, "*/" MKB_SQL_END "/*!80014 SET @@session.immediate_server_version=",
                         gtid->immediate_version);
        mkb_put_text(out, "*/" MKB_SQL_END);
    }
    mkb_put_text(out, "SET @@SESSION.GTID_NEXT= '");
    if (!mkb_event_group_print(out, event->group))
        mkb_put_text(out, "ANONYMOUS");
    mkb_put_text(out, "'" MKB_SQL_END);
}

static void put_maria_setting(struct mkb_buf *out, const char *start, uint64_t value)
{
    mkb_put_labelled(out, start, value);
    mkb_put_text(out, "*/" MKB_SQL_END);
}

static void put_alter_phase(struct mkb_buf *out, struct mkb_slice extra)
{
    enum {
        HAS_ENGINE_COUNT = 1
    };
    struct mkb_cursor in = mkb_cursor_of(extra);
    uint8_t flags = mkb_take_byte(&in);

    mkb_take(&in, flags & HAS_ENGINE_COUNT);
    if (flags & MKB_ALTER_START)
        mkb_put_text(out, " START ALTER");
    if (flags & MKB_ALTER_IS_ENDED)
        mkb_put_labelled(out,
                         flags & MKB_ALTER_COMMIT ? " COMMIT ALTER id= " : " ROLLBACK ALTER id= ",
                         mkb_take_le(&in, 8));
}

void mkb_mysqlbinlog_maria_gtid(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_maria_gtid_event *gtid = &event->body.maria_gtid_event;
    struct mkb_printed_session *session = &printer->session;
    struct mkb_buf *out = &printer->printing.out;
    bool allows_parallel = gtid->flags & MKB_MARIA_ALLOW_PARALLEL;

    mkb_put_text(out, "GTID ");
    mkb_event_group_print(out, event->group);
    if (gtid->flags & MKB_MARIA_GROUP_COMMIT)
        mkb_put_labelled(out, " cid=", gtid->commit_id);
    mkb_put_text(out, gtid->flags & MKB_MARIA_DDL ? " ddl" : "");
    mkb_put_text(out, gtid->flags & MKB_MARIA_TRANSACTIONAL ? " trans" : "");
    mkb_put_text(out, gtid->flags & MKB_MARIA_WAITED ? " waited" : "");
    put_alter_phase(out, gtid->extra);
    mkb_put_byte(out, '\n');
    if (!session->has_gtid || session->allows_parallel != allows_parallel)
        put_maria_setting(out,
                          "/*M!100101 SET @@session.skip_parallel_replication=", !allows_parallel);
    if (!session->has_gtid || session->domain != gtid->domain)
        put_maria_setting(out, "/*M!100001 SET @@session.gtid_domain_id=", gtid->domain);
    if (!session->has_gtid || session->server_id != event->header.server_id)
        put_maria_setting(out, "/*M!100001 SET @@session.server_id=", event->header.server_id);
    put_maria_setting(out, "/*M!100001 SET @@session.gtid_seq_no=", gtid->sequence);
    session->has_gtid = true;
    session->allows_parallel = allows_parallel;
    session->domain = gtid->domain;
    session->server_id = event->header.server_id;
    if (gtid->flags & MKB_MARIA_PREPARED_XA) {
        mkb_put_text(out, "XA START ");
        mkb_xa_id_print(out, &gtid->xa);
        mkb_put_text(out, MKB_SQL_END);
    } else if (!(gtid->flags & MKB_MARIA_STANDALONE)) {
        mkb_put_text(out, "START TRANSACTION\n" MKB_SQL_END);
    }
}

static int by_domain_and_sequence(const void *left, const void *right)
{
    const struct mkb_maria_gtid *a = left, *b = right;

    if (a->domain != b->domain)
        return a->domain < b->domain ? -1 : 1;
    if (a->sequence != b->sequence)
        return a->sequence < b->sequence ? -1 : 1;
    return MKB_COMPARE(a->server_id, b->server_id);
}

bool mkb_mysqlbinlog_gtid_list(struct mkb_printing *printing, const struct mkb_gtid_list *list)
{
    struct mkb_maria_gtid *sorted = calloc(list->count + 1, sizeof *sorted);

    if (!sorted)
        return mkb_fail_memory(printing->err);
    for (uint32_t i = 0; i < list->count; i++)
        sorted[i] = mkb_gtid_list_at(list, i);
    qsort(sorted, list->count, sizeof *sorted, by_domain_and_sequence);
    mkb_put_text(&printing->out, "Gtid list [");
    for (uint32_t i = 0; i < list->count; i++) {
        mkb_put_text(&printing->out, i ? ",\n# " : "");
        mkb_maria_gtid_print(&printing->out, &sorted[i]);
    }
    mkb_put_text(&printing->out, "]\n");
    free(sorted);
    return true;
}
