#include "binlog/query.h"

/* A status variable is its code in a byte, then a number of `width` bytes or its own layout. */
static const struct {
    uint8_t code, width;
    const char *name;
} variables[MKB_STATUS_VARIABLE_COUNT] = {
    [MKB_STATUS_OPTIONS] = {0, 4, "options"},
    [MKB_STATUS_SQL_MODE] = {1, 8, "sql_mode"},
    [MKB_STATUS_OLD_CATALOG] = {2, 0, "catalog"},
    [MKB_STATUS_CATALOG] = {6, 0, "catalog"},
    [MKB_STATUS_AUTO_INCREMENT] = {3, 4, NULL},
    [MKB_STATUS_CHARSETS] = {4, 6, NULL},
    [MKB_STATUS_TIME_ZONE] = {5, 0, "time_zone"},
    [MKB_STATUS_LC_TIME_NAMES] = {7, 2, "lc_time_names"},
    [MKB_STATUS_DATABASE_COLLATION] = {8, 2, "collation_database"},
    [MKB_STATUS_UPDATED_TABLES] = {9, 8, "table_map_for_update"},
    [MKB_STATUS_SOURCE_SIZE] = {10, 4, "source_size"},
    [MKB_STATUS_INVOKER] = {11, 0, "invoker_user"},
    [MKB_STATUS_DATABASES] = {12, 1, "database_count"},
    [MKB_STATUS_MICROSECONDS] = {13, 3, "microseconds"},
    [MKB_STATUS_EXPLICIT_DEFAULTS] = {16, 1, "explicit_defaults_for_timestamp"},
    [MKB_STATUS_DDL_XID] = {17, 8, "xid"},
    [MKB_STATUS_UTF8MB4_COLLATION] = {18, 2, "default_collation_for_utf8mb4"},
    [MKB_STATUS_REQUIRE_PRIMARY_KEY] = {19, 1, "sql_require_primary_key"},
    [MKB_STATUS_DEFAULT_TABLE_ENCRYPTION] = {20, 1, "default_table_encryption"},
    [MKB_STATUS_MARIA_MICROSECONDS] = {128, 3, "microseconds"},
    [MKB_STATUS_MARIA_XID] = {129, 8, "xid"},
    [MKB_STATUS_MARIA_ALTER_FLAGS] = {130, 1, "alter_flags"},
    [MKB_STATUS_MARIA_COLLATIONS] = {131, 1, "character_set_collation_count"},
};

void mkb_query_status_encode(struct mkb_buf *out, const struct mkb_query_status *status)
{
    for (uint32_t left = status->present; left; left &= left - 1) {
        enum mkb_status_variable variable = __builtin_ctz(left);

        mkb_put_byte(out, variables[variable].code);
        if (variables[variable].width)
            mkb_put_le(out, status->number[variable], variables[variable].width);
        else
            mkb_put_counted(out, status->text[variable], 1);
        if (variable == MKB_STATUS_OLD_CATALOG)
            mkb_put_byte(out, 0);
        else if (variable == MKB_STATUS_INVOKER)
            mkb_put_counted(out, status->invoker_host, 1);
        else if (variable == MKB_STATUS_DATABASES || variable == MKB_STATUS_MARIA_COLLATIONS)
            mkb_put_slice(out, status->text[variable]);
        else if (variable == MKB_STATUS_MARIA_ALTER_FLAGS &&
                 status->number[variable] & MKB_ALTER_IS_ENDED)
            mkb_put_le(out, status->alter_sequence, 8);
    }
    mkb_put_slice(out, status->unknown);
}

static struct mkb_slice decode_database_names(struct mkb_decoder *decoder, uint64_t count)
{
    const uint8_t *start = decoder->in.at;

    mkb_decode_open(decoder, "databases", MKB_AS_LIST);
    for (uint64_t i = 0; i < count && count != MKB_TOO_MANY_DATABASES; i++) {
        const uint8_t *from = decoder->in.at;
        struct mkb_slice name = mkb_take_terminated(&decoder->in);

        if (decoder->visitor)
            mkb_visit_text(decoder, "database", from, name);
    }
    mkb_decode_close(decoder);
    return mkb_slice_of(start, (size_t)(decoder->in.at - start));
}

static void decode_variable(struct mkb_decoder *decoder, struct mkb_query_status *status,
                            enum mkb_status_variable variable)
{
    uint64_t *number = &status->number[variable];
    struct mkb_slice *text = &status->text[variable];
    const char *name = variables[variable].name;

    status->present |= 1U << variable;
    if (variable == MKB_STATUS_AUTO_INCREMENT) {
        *number = mkb_decode_number(decoder, "auto_increment_increment", 2);
        *number |= mkb_decode_number(decoder, "auto_increment_offset", 2) << 16;
    } else if (variable == MKB_STATUS_CHARSETS) {
        *number = mkb_decode_number(decoder, "character_set_client", 2);
        *number |= mkb_decode_number(decoder, "collation_connection", 2) << 16;
        *number |= mkb_decode_number(decoder, "collation_server", 2) << 32;
    } else if (variables[variable].width) {
        *number = mkb_decode_as(decoder, name,
                                variable <= MKB_STATUS_SQL_MODE ? MKB_AS_FLAGS : MKB_AS_NUMBER,
                                variables[variable].width);
    } else {
        *text = mkb_decode_counted(decoder, name, 1);
    }
    if (variable == MKB_STATUS_OLD_CATALOG)
        mkb_decode_bytes(decoder, "terminator", MKB_AS_FILLER, 1);
    else if (variable == MKB_STATUS_INVOKER)
        status->invoker_host = mkb_decode_counted(decoder, "invoker_host", 1);
    else if (variable == MKB_STATUS_DATABASES)
        *text = decode_database_names(decoder, *number);
    else if (variable == MKB_STATUS_MARIA_COLLATIONS)
        *text = mkb_decode_bytes(decoder, "character_set_collations", MKB_AS_BYTES, 4 * *number);
    else if (variable == MKB_STATUS_MARIA_ALTER_FLAGS && *number & MKB_ALTER_IS_ENDED)
        status->alter_sequence = mkb_decode_number(decoder, "alter_sequence", 8);
}

bool mkb_query_status_decode(struct mkb_decoder *decoder, struct mkb_query_status *status)
{
    status->present = 0;
    status->unknown = mkb_slice_of(NULL, 0);
    while (decoder->in.left) {
        enum mkb_status_variable variable = 0;

        while (variable < MKB_STATUS_VARIABLE_COUNT && variables[variable].code != *decoder->in.at)
            variable++;
        if (variable == MKB_STATUS_VARIABLE_COUNT) {
            status->unknown = mkb_decode_rest(decoder, "unknown", MKB_AS_BYTES);
            break;
        }
        mkb_decode_length(decoder, "status_code", 1);
        decode_variable(decoder, status, variable);
    }
    if (decoder->in.overrun)
        return mkb_fail(decoder->err, MKB_CORRUPT,
                        "a status variable runs past the end of them all");
    return true;
}

/*
 * Query
 *    0  4  thread id
 *    4  4  exec_time, in seconds
 *    8  1  length of the database's name
 *    9  2  error code
 *   11  2  size of the status variables
 *      13  only in Execute_load_query: file id, start and end of the file's name, duplicates
 *       *  status variables
 *       *  the default database, and a NUL
 *       *  the statement, to the end
 */
enum {
    QUERY_FIXED_SIZE = 13,
    LOAD_FIXED_SIZE = 13
};

size_t mkb_query_size(const struct mkb_query *query)
{
    return QUERY_FIXED_SIZE + (query->loads ? LOAD_FIXED_SIZE : 0) + query->status.size +
           query->database.size + 1 + query->text.size;
}

uint8_t *mkb_query_store(uint8_t *at, const struct mkb_query *query)
{
    at = mkb_store_le(at, query->thread_id, 4);
    at = mkb_store_le(at, query->exec_time, 4);
    at = mkb_store_le(at, query->database.size, 1);
    at = mkb_store_le(at, query->error_code, 2);
    at = mkb_store_le(at, query->status.size, 2);
    if (query->loads) {
        at = mkb_store_le(at, query->file_id, 4);
        at = mkb_store_le(at, query->file_name_start, 4);
        at = mkb_store_le(at, query->file_name_end, 4);
        *at++ = query->duplicates;
    }
    at = mkb_store_slice(mkb_store_slice(at, query->status), query->database);
    *at++ = 0;
    return mkb_store_slice(at, query->text);
}

void mkb_query_encode(struct mkb_buf *out, const struct mkb_query *query)
{
    uint8_t *at = mkb_buf_extend(out, mkb_query_size(query));

    if (at)
        mkb_query_store(at, query);
}

static bool visit_status(const struct mkb_decoder *decoder, struct mkb_slice bytes)
{
    struct mkb_decoder part = *decoder;
    struct mkb_query_status status;
    bool ok;

    part.in = mkb_cursor_of(bytes);
    mkb_decode_open(&part, "status", MKB_AS_GROUP);
    ok = mkb_query_status_decode(&part, &status);
    mkb_decode_close(&part);
    return ok;
}

bool mkb_query_decode(struct mkb_decoder *decoder, struct mkb_query *query)
{
    bool is_deflated = decoder->type == MKB_EVENT_QUERY_COMPRESSED;
    uint64_t database_size, status_size;

    query->thread_id = mkb_decode_number(decoder, "thread_id", 4);
    query->exec_time = mkb_decode_number(decoder, "exec_time", 4);
    database_size = mkb_decode_length(decoder, "db_size", 1);
    query->error_code = mkb_decode_number(decoder, "error_code", 2);
    status_size = mkb_decode_length(decoder, "status_size", 2);
    query->loads = decoder->type == MKB_EVENT_EXECUTE_LOAD_QUERY;
    if (query->loads) {
        query->file_id = mkb_decode_number(decoder, "file_id", 4);
        query->file_name_start = mkb_decode_number(decoder, "file_name_start", 4);
        query->file_name_end = mkb_decode_number(decoder, "file_name_end", 4);
        query->duplicates = mkb_decode_number(decoder, "duplicates", 1);
    }
    query->status = mkb_take(&decoder->in, status_size);
    if (decoder->visitor && !visit_status(decoder, query->status))
        return false;
    query->database = mkb_decode_bytes(decoder, "db", MKB_AS_TEXT, database_size);
    if (mkb_decode_as(decoder, "terminator", MKB_AS_FILLER, 1))
        return mkb_fail(decoder->err, MKB_CORRUPT, "no NUL follows the database's name");
    query->text = mkb_decode_rest(decoder, is_deflated ? "deflated" : "query",
                                  is_deflated ? MKB_AS_FILLER : MKB_AS_TEXT);
    return true;
}
