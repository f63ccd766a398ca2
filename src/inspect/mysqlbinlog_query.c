/* mysqlbinlog's text for a statement, after the SETs that bring a session to its state. */
#include "base/sql_text.h"
#include "inspect/mysqlbinlog.h"

#include "dialect/charset.h"
#include "types/decimal.h"

/* The sql_mode bits that MySQL 8.0.5 removed. */
#define REMOVED_SQL_MODES UINT64_C(0x1003ff00)

static bool starts_with_word(struct mkb_slice text, const char *word)
{
    return mkb_slice_is(mkb_slice_of(text.data, MKB_MIN(text.size, strlen(word))), word);
}

static bool controls_transaction(const struct mkb_event *event)
{
    return event->role != MKB_ROLE_STATEMENT || starts_with_word(event->plain, "SAVEPOINT") ||
           starts_with_word(event->plain, "ROLLBACK") || starts_with_word(event->plain, "XA ");
}

/* Whether `kept` was something else. */
static bool replace(struct mkb_buf *kept, struct mkb_slice text, struct mkb_buf *out)
{
    if (mkb_slice_equal(mkb_buf_slice(kept), text))
        return false;
    kept->size = 0;
    mkb_put_slice(kept, text);
    out->failed |= kept->failed;
    return true;
}

static void put_use(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    struct mkb_buf *out = &printer->printing.out, *current = &printer->session.database;
    struct mkb_slice database = event->body.query.database;

    if (event->header.flags & MKB_FLAG_SUPPRESS_USE) {
        if (!controls_transaction(event))
            current->size = 0;
    } else if (replace(current, database, out) && database.size) {
        mkb_put_text(out, "use ");
        mkb_put_sql_name(out, database, '`');
        mkb_put_text(out, MKB_SQL_END);
    }
}

/* The bits in which the value differs from the one before; all of them the first time. */
static uint64_t change_to(struct mkb_printed_session *session, enum mkb_status_variable variable,
                          uint64_t value)
{
    uint64_t changed =
        session->known >> variable & 1 ? session->values[variable] ^ value : UINT64_MAX;

    session->known |= 1U << variable;
    session->values[variable] = value;
    return changed;
}

static uint64_t value_or(const struct mkb_query_status *status, enum mkb_status_variable variable,
                         uint64_t otherwise)
{
    return mkb_status_has(status, variable) ? status->number[variable] : otherwise;
}

static void put_options(struct mkb_mysqlbinlog *printer, const struct mkb_dialect *server,
                        uint64_t options)
{
    const bool is_maria = printer->client.has[MKB_CLIENT_IS_MARIADB];
    const struct {
        const char *name;
        uint32_t bit;
        bool is_negated, is_shown;
    } settings[] = {
        {"foreign_key_checks", MKB_OPTION_NO_FOREIGN_KEY_CHECKS, true, true},
        {"sql_auto_is_null", MKB_OPTION_AUTO_IS_NULL, false, true},
        {"unique_checks", MKB_OPTION_NO_UNIQUE_CHECKS, true, true},
        {"autocommit", MKB_OPTION_NO_AUTOCOMMIT, true, true},
        {"check_constraint_checks", MKB_OPTION_NO_CHECK_CONSTRAINTS, true, is_maria},
        {"sql_if_exists", MKB_OPTION_IF_EXISTS, false,
         server->has[MKB_QUERY_OPTIONS_HAVE_IF_EXISTS]},
        {"explicit_defaults_for_timestamp", MKB_OPTION_EXPLICIT_DEFAULTS, false,
         server->has[MKB_QUERY_OPTIONS_HAVE_EXPLICIT_DEFAULTS]},
        {"system_versioning_insert_history", MKB_OPTION_INSERT_HISTORY, false, is_maria},
    };
    uint64_t changed = change_to(&printer->session, MKB_STATUS_OPTIONS, options);
    struct mkb_buf *out = &printer->printing.out;
    const char *before = "";

    if (!changed)
        return;
    mkb_put_text(out, "SET ");
    for (size_t i = 0; i < MKB_COUNT(settings); i++) {
        if (settings[i].is_shown && changed & settings[i].bit) {
            mkb_put_format(out, "%s@@session.%s=%d", before, settings[i].name,
                           !(options & settings[i].bit) == settings[i].is_negated);
            before = ", ";
        }
    }
    mkb_put_text(out, MKB_SQL_END);
}

static const char *charset_name(const struct mkb_mysqlbinlog *printer,
                                const struct mkb_charset *charset)
{
    const bool *has = printer->client.has;

    return has[MKB_CLIENT_KNOWS_MYSQL_8] || has[MKB_CLIENT_IS_MARIADB]
               ? charset->name
               : mkb_charset_name(&printer->client, charset);
}

static void put_charsets(struct mkb_mysqlbinlog *printer, uint64_t ids)
{
    const struct mkb_collation *client = mkb_collation_by_id(ids & 0xffff);
    const char *name = client ? charset_name(printer, client->charset) : NULL;
    struct mkb_buf *out = &printer->printing.out;

    if (name)
        mkb_put_format(out, "/*!\\C %s */" MKB_SQL_END, name);
    mkb_put_text(out, "SET @@session.character_set_client=");
    if (name && printer->client.has[MKB_CLIENT_IS_MARIADB])
        mkb_put_text(out, name);
    else
        mkb_put_uint(out, ids & 0xffff);
    mkb_put_format(out,
                   ",@@session.collation_connection=%u,@@session.collation_server=%u" MKB_SQL_END,
                   (unsigned)(ids >> 16 & 0xffff), (unsigned)(ids >> 32));
}

/* These the client prints when they change. */
static void put_lasting_settings(struct mkb_mysqlbinlog *printer, const struct mkb_event *event,
                                 const struct mkb_query_status *status)
{
    struct mkb_printed_session *session = &printer->session;
    struct mkb_buf *out = &printer->printing.out;
    bool knows_8 = printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8];
    uint64_t value;

    if (mkb_status_has(status, MKB_STATUS_OPTIONS))
        put_options(printer, &event->file->dialect, status->number[MKB_STATUS_OPTIONS]);
    if (mkb_status_has(status, MKB_STATUS_SQL_MODE) &&
        change_to(session, MKB_STATUS_SQL_MODE, value = status->number[MKB_STATUS_SQL_MODE]))
        mkb_put_format(out, "SET @@session.sql_mode=%" PRIu64 "%s" MKB_SQL_END, value,
                       knows_8 && value & REMOVED_SQL_MODES ? "/*!80005 &~0x1003ff00*/" : "");
    value = value_or(status, MKB_STATUS_AUTO_INCREMENT, 1 | 1 << 16);
    if (change_to(session, MKB_STATUS_AUTO_INCREMENT, value))
        mkb_put_format(out,
                       "SET @@session.auto_increment_increment=%u, "
                       "@@session.auto_increment_offset=%u" MKB_SQL_END,
                       (unsigned)(value & 0xffff), (unsigned)(value >> 16));
    if (mkb_status_has(status, MKB_STATUS_CHARSETS) &&
        change_to(session, MKB_STATUS_CHARSETS, status->number[MKB_STATUS_CHARSETS]))
        put_charsets(printer, status->number[MKB_STATUS_CHARSETS]);
    if (mkb_status_has(status, MKB_STATUS_TIME_ZONE) &&
        replace(&session->time_zone, status->text[MKB_STATUS_TIME_ZONE], out))
        mkb_put_format(out, "SET @@session.time_zone='%s'" MKB_SQL_END,
                       mkb_buf_text(&session->time_zone));
    value = value_or(status, MKB_STATUS_LC_TIME_NAMES, 0);
    if (change_to(session, MKB_STATUS_LC_TIME_NAMES, value))
        mkb_put_format(out, "SET @@session.lc_time_names=%" PRIu64 MKB_SQL_END, value);
    value = value_or(status, MKB_STATUS_DATABASE_COLLATION, 0);
    if (change_to(session, MKB_STATUS_DATABASE_COLLATION, value))
        mkb_put_format(out, "SET @@session.collation_database=%.0u%s" MKB_SQL_END, (unsigned)value,
                       value ? "" : "DEFAULT");
}

static void put_newer_settings(struct mkb_mysqlbinlog *printer,
                               const struct mkb_query_status *status)
{
    struct mkb_buf *out = &printer->printing.out;
    uint64_t collation = value_or(status, MKB_STATUS_UTF8MB4_COLLATION, 0);

    if (mkb_status_has(status, MKB_STATUS_EXPLICIT_DEFAULTS))
        mkb_put_format(out, "SET @@session.explicit_defaults_for_timestamp=%d" MKB_SQL_END,
                       status->number[MKB_STATUS_EXPLICIT_DEFAULTS] != 0);
    if (!printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8])
        return;
    if (change_to(&printer->session, MKB_STATUS_UTF8MB4_COLLATION, collation) && collation)
        mkb_put_format(
            out, "/*!80011 SET @@session.default_collation_for_utf8mb4=%" PRIu64 "*/" MKB_SQL_END,
            collation);
    if (mkb_status_has(status, MKB_STATUS_REQUIRE_PRIMARY_KEY))
        mkb_put_format(out,
                       "/*!80013 SET @@session.sql_require_primary_key=%" PRIu64 "*/" MKB_SQL_END,
                       status->number[MKB_STATUS_REQUIRE_PRIMARY_KEY]);
    if (mkb_status_has(status, MKB_STATUS_DEFAULT_TABLE_ENCRYPTION))
        mkb_put_format(out,
                       "/*!80016 SET @@session.default_table_encryption=%" PRIu64 "*/" MKB_SQL_END,
                       status->number[MKB_STATUS_DEFAULT_TABLE_ENCRYPTION]);
}

static void put_query_heading(struct mkb_mysqlbinlog *printer, const struct mkb_event *event,
                              const struct mkb_query_status *status)
{
    const struct mkb_query *query = &event->body.query;
    struct mkb_buf *out = &printer->printing.out;

    mkb_put_text(out, mkb_event_type_name(event->header.type));
    mkb_put_labelled(out, "\tthread_id=", query->thread_id);
    mkb_put_labelled(out, "\texec_time=", query->exec_time);
    mkb_put_labelled(out, "\terror_code=", query->error_code);
    if (printer->client.has[MKB_CLIENT_IS_MARIADB])
        mkb_put_labelled(out, "\txid=", value_or(status, MKB_STATUS_MARIA_XID, 0));
    else if (printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8] &&
             mkb_status_has(status, MKB_STATUS_DDL_XID))
        mkb_put_labelled(out, "\tXid = ", status->number[MKB_STATUS_DDL_XID]);
    mkb_put_byte(out, '\n');
}

/* The client would have saved the file under this name. */
static void put_load(struct mkb_buf *out, const struct mkb_query *query)
{
    enum {
        DUPLICATES_REPLACE = 2
    };
    struct mkb_cursor in = mkb_cursor_of(query->text);

    mkb_put_slice(out, mkb_take(&in, query->file_name_start));
    mkb_take(&in, query->file_name_end - query->file_name_start);
    mkb_put_format(out, " LOCAL INFILE '/tmp/SQL_LOAD_MB-%" PRIx32 "-0'%s INTO", query->file_id,
                   query->duplicates == DUPLICATES_REPLACE ? " REPLACE" : "");
    mkb_put_slice(out, mkb_take_rest(&in));
    mkb_put_format(out, "\n" MKB_SQL_END "# file_id: %" PRIu32 " \n", query->file_id);
}

bool mkb_mysqlbinlog_query(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_query *query = &event->body.query;
    struct mkb_decoder decoder = {.in = mkb_cursor_of(query->status), .err = printer->printing.err};
    struct mkb_printed_session *session = &printer->session;
    struct mkb_buf *out = &printer->printing.out;
    struct mkb_query_status status;
    uint64_t microseconds;

    if (!mkb_query_status_decode(&decoder, &status))
        return false;
    put_query_heading(printer, event, &status);
    put_use(printer, event);
    mkb_put_labelled(out, "SET TIMESTAMP=", event->header.time);
    microseconds = value_or(&status, MKB_STATUS_MICROSECONDS,
                            value_or(&status, MKB_STATUS_MARIA_MICROSECONDS, 0));
    if (microseconds) {
        mkb_put_byte(out, '.');
        mkb_put_padded(out, microseconds, 6);
    }
    mkb_put_text(out, MKB_SQL_END);
    if (!session->has_thread || (event->header.flags & MKB_FLAG_THREAD_SPECIFIC &&
                                 session->thread_id != query->thread_id)) {
        mkb_put_format(out, "SET @@session.pseudo_thread_id=%" PRIu32 MKB_SQL_END,
                       query->thread_id);
        session->has_thread = true;
        session->thread_id = query->thread_id;
    }
    put_lasting_settings(printer, event, &status);
    put_newer_settings(printer, &status);
    if (query->loads) {
        put_load(out, query);
    } else if (value_or(&status, MKB_STATUS_MARIA_ALTER_FLAGS, 0) &
               (MKB_ALTER_START | MKB_ALTER_IS_ENDED)) {
        mkb_put_text(out, "### ");
        mkb_put_slice(out, event->plain);
        mkb_put_byte(out, '\n');
    } else {
        mkb_put_slice(out, event->plain);
        mkb_put_text(out, "\n" MKB_SQL_END);
    }
    return true;
}

static void put_string_variable(struct mkb_mysqlbinlog *printer,
                                const struct mkb_user_var *variable)
{
    const struct mkb_collation *collation = mkb_collation_by_id(variable->collation);
    struct mkb_buf *out = &printer->printing.out;

    if (!collation) {
        mkb_put_text(out, "???");
        return;
    }
    mkb_put_format(out, "_%s %s", charset_name(printer, collation->charset),
                   !variable->value.size                        ? "\"\""
                   : printer->client.has[MKB_CLIENT_IS_MARIADB] ? "X'"
                                                                : "0x");
    for (size_t i = 0; i < variable->value.size; i++)
        mkb_put_format(out, "%02X", variable->value.data[i]);
    if (variable->value.size && printer->client.has[MKB_CLIENT_IS_MARIADB])
        mkb_put_byte(out, '\'');
    mkb_put_text(out, " COLLATE `");
    mkb_collation_name(out, &printer->client, collation);
    mkb_put_byte(out, '`');
}

void mkb_mysqlbinlog_user_var(struct mkb_mysqlbinlog *printer, const struct mkb_user_var *variable)
{
    struct mkb_buf *out = &printer->printing.out;
    struct mkb_cursor in = mkb_cursor_of(variable->value);
    struct mkb_decimal decimal;

    mkb_put_text(out, "User_var\nSET @");
    mkb_put_sql_name(out, variable->name, '`');
    mkb_put_text(out, ":=");
    if (variable->is_null) {
        mkb_put_text(out, "NULL");
    } else if (variable->type == MKB_USER_VAR_REAL) {
        mkb_put_c_double(out, "%.14g", mkb_load_double(in.at));
    } else if (variable->type == MKB_USER_VAR_INTEGER) {
        if (variable->flags.size && variable->flags.data[0] & 1)
            mkb_put_uint(out, mkb_take_le(&in, 8));
        else
            mkb_put_int(out, (int64_t)mkb_take_le(&in, 8));
    } else if (variable->type == MKB_USER_VAR_DECIMAL) {
        unsigned precision = mkb_take_byte(&in), scale = mkb_take_byte(&in);

        if (mkb_decimal_unpack(&decimal, mkb_take_rest(&in), precision, scale))
            mkb_decimal_print(out, &decimal);
    } else {
        put_string_variable(printer, variable);
    }
    mkb_put_text(out, MKB_SQL_END);
}
