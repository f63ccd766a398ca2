/* Prepared statements: each run puts its parameters into the text as literals. */
#include <math.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "serve/result.h"
#include "types/real.h"

enum {
    MOST_PREPARED = 256,
    LONGEST_PREPARED = 64 << 10,
    UNSIGNED_PARAMETER = 0x8000,
};

/* A statement's text, taken placeholder by placeholder. */
struct placeholders {
    struct mkb_lexer lexer;
    struct mkb_sql_options options;
    struct mkb_statement scratch;
    struct mkb_arena arena;
    uint32_t copied;
};

static void start_placeholders(struct placeholders *text, const struct mkb_connection *connection,
                               const struct mkb_prepared *prepared, struct mkb_error *err)
{
    *text = (struct placeholders){
        .options = {&connection->service->dialect, 0, connection->client->charset}};
    text->lexer = (struct mkb_lexer){.input = mkb_buf_slice(&prepared->text),
                                     .options = &text->options,
                                     .statement = &text->scratch,
                                     .arena = &text->arena,
                                     .err = err};
}

/* Copies up to the next placeholder; false if there is none. Bad syntax is left to the parser. */
static bool copy_to_placeholder(struct placeholders *text, struct mkb_buf *out)
{
    const struct mkb_token *token = &text->lexer.token;
    bool found = false;

    while (!found && mkb_lexer_next(&text->lexer) && token->kind != MKB_TOKEN_END)
        found = token->kind == MKB_TOKEN_SYMBOL && token->text.data[0] == '?';
    mkb_put_bytes(out, text->lexer.input.data + text->copied,
                  (found ? token->span.start : text->lexer.input.size) - text->copied);
    text->copied = token->span.end;
    if (!found)
        mkb_arena_free(&text->arena);
    return found;
}

static void put_temporal(struct mkb_buf *out, struct mkb_slice bytes, bool is_time)
{
    struct mkb_cursor in = mkb_cursor_of(bytes);
    uint64_t hours = 0;

    /* What is left out at the end is zero, which is also what a cursor gives there. */
    mkb_put_byte(out, '\'');
    if (is_time) {
        mkb_put_text(out, mkb_take_byte(&in) ? "-" : "");
        hours = 24 * mkb_take_le(&in, 4);
    }
    for (size_t part = is_time ? 3 : 0; part < 7; part++) {
        static const uint8_t widths[] = {2, 1, 1, 1, 1, 1, 4}, digits[] = {4, 2, 2, 2, 2, 2, 6};

        mkb_put_padded(out, mkb_take_le(&in, widths[part]) + (part == 3 ? hours : 0), digits[part]);
        mkb_put_byte(out, (uint8_t) "-- ::.'"[part]);
    }
}

static void put_string(struct mkb_buf *out, const struct mkb_connection *connection,
                       struct mkb_slice bytes, uint8_t code)
{
    bool is_blob = code >= MKB_FIELD_TINY_BLOB && code <= MKB_FIELD_BLOB;

    mkb_put_format(out, "_%s x'", is_blob ? "binary" : connection->client->charset->name);
    mkb_put_hex(out, bytes);
    mkb_put_byte(out, '\'');
}

static void put_parameter(struct mkb_buf *out, const struct mkb_connection *connection,
                          struct mkb_cursor *in, uint16_t type)
{
    uint8_t code = (uint8_t)type;
    size_t width = mkb_binary_integer_width(code);

    if (width && (type & UNSIGNED_PARAMETER)) {
        mkb_put_uint(out, mkb_take_le(in, width));
    } else if (width) {
        mkb_put_int(out, mkb_sign_extend(mkb_take_le(in, width), width));
    } else if (code == MKB_FIELD_FLOAT || code == MKB_FIELD_DOUBLE) {
        struct mkb_slice bytes = mkb_take(in, code == MKB_FIELD_FLOAT ? 4 : 8);
        double real = !bytes.size               ? 0
                      : code == MKB_FIELD_FLOAT ? mkb_load_float(bytes.data)
                                                : mkb_load_double(bytes.data);

        mkb_put_double(out, isfinite(real) ? real : 0);
    } else if (code == MKB_FIELD_TIMESTAMP ||
               (code >= MKB_FIELD_DATE && code <= MKB_FIELD_DATETIME)) {
        put_temporal(out, mkb_take(in, mkb_take_byte(in)), code == MKB_FIELD_TIME);
    } else {
        put_string(out, connection, mkb_take(in, mkb_take_packed(in)), code);
    }
}

static void free_prepared(struct mkb_prepared *prepared)
{
    mkb_buf_free(&prepared->text);
    mkb_buf_free(&prepared->types);
}

static bool run(struct mkb_connection *connection, struct mkb_buf *sql, enum mkb_answer_form form,
                bool ok, struct mkb_error *err)
{
    ok = ok && mkb_buf_check(sql, err) && mkb_query_run(connection, mkb_buf_slice(sql), form, err);
    mkb_buf_free(sql);
    return ok;
}

bool mkb_prepared_add(struct mkb_connection *connection, struct mkb_slice text,
                      struct mkb_error *err)
{
    struct placeholders placeholders;
    struct mkb_buf sql = {0};

    if (connection->prepared.count == MOST_PREPARED || text.size > LONGEST_PREPARED)
        return mkb_fail_sql(err, ER_MAX_PREPARED_STMT_COUNT_REACHED,
                            "a connection has at most %d prepared statements of %d bytes",
                            MOST_PREPARED, LONGEST_PREPARED);

    struct mkb_prepared *prepared = mkb_list_add(&connection->prepared, err);

    if (!prepared)
        return false;
    prepared->id = ++connection->last_prepared_id;
    mkb_put_slice(&prepared->text, text);
    mkb_put_byte(&prepared->text, '\n');

    bool ok = mkb_buf_check(&prepared->text, err);

    /* Zero can stand wherever a placeholder can, also in LIMIT; only the columns are wanted. */
    start_placeholders(&placeholders, connection, prepared, err);
    for (; ok && copy_to_placeholder(&placeholders, &sql); prepared->parameter_count++)
        mkb_put_text(&sql, " 0 ");
    if (run(connection, &sql, MKB_PREPARED_COLUMNS, ok, err))
        return true;
    mkb_prepared_remove(connection, prepared->id);
    return false;
}

void mkb_prepared_describe(struct mkb_connection *connection, size_t column_count)
{
    const struct mkb_prepared *prepared =
        &connection->prepared.items[connection->prepared.count - 1];
    struct mkb_buf *out = mkb_packet_begin(&connection->out);

    mkb_put_byte(out, 0);
    mkb_put_le(out, prepared->id, 4);
    mkb_put_le(out, column_count, 2);
    mkb_put_le(out, prepared->parameter_count, 2);
    mkb_put_le(out, 0, 3); /* filler and warnings */
    mkb_packet_end(&connection->out);
    for (size_t i = 0; i < prepared->parameter_count; i++)
        mkb_result_describe(connection, NULL);
    if (prepared->parameter_count)
        mkb_packet_eof(&connection->out);
}

static struct mkb_prepared *find(struct mkb_connection *connection, uint32_t id)
{
    for (size_t i = 0; i < connection->prepared.count; i++) {
        if (connection->prepared.items[i].id == id)
            return &connection->prepared.items[i];
    }
    return NULL;
}

bool mkb_prepared_execute(struct mkb_connection *connection, struct mkb_cursor *in,
                          struct mkb_error *err)
{
    struct mkb_prepared *prepared = find(connection, (uint32_t)mkb_take_le(in, 4));
    struct placeholders placeholders;
    struct mkb_buf sql = {0};

    if (!prepared)
        return mkb_fail_sql(err, ER_UNKNOWN_STMT_HANDLER, "Unknown prepared statement handler");
    mkb_take(in, 5); /* cursor flags and iterations */

    struct mkb_cursor nulls =
        mkb_cursor_of(mkb_take(in, mkb_bitmap_size(prepared->parameter_count)));

    if (prepared->parameter_count && mkb_take_byte(in)) {
        prepared->types.size = 0;
        mkb_put_slice(&prepared->types, mkb_take(in, 2 * prepared->parameter_count));
    }

    if (!mkb_buf_check(&prepared->types, err))
        return false;

    struct mkb_cursor types = mkb_cursor_of(mkb_buf_slice(&prepared->types));

    start_placeholders(&placeholders, connection, prepared, err);
    for (size_t i = 0; copy_to_placeholder(&placeholders, &sql); i++) {
        uint16_t type = (uint16_t)mkb_take_le(&types, 2);

        mkb_put_byte(&sql, ' ');
        if (i / 8 >= nulls.left || mkb_bit(nulls.at, i) || (uint8_t)type == MKB_FIELD_NULL)
            mkb_put_text(&sql, "NULL");
        else
            put_parameter(&sql, connection, in, type);
        mkb_put_byte(&sql, ' ');
    }
    return run(
        connection, &sql, MKB_BINARY_ROWS,
        (!in->overrun && !types.overrun) ||
            mkb_fail_sql(err, ER_WRONG_ARGUMENTS, "Incorrect arguments to mysqld_stmt_execute"),
        err);
}

void mkb_prepared_remove(struct mkb_connection *connection, uint32_t id)
{
    struct mkb_prepared *prepared = find(connection, id);

    if (!prepared)
        return;
    free_prepared(prepared);
    *prepared = connection->prepared.items[--connection->prepared.count];
}

void mkb_prepared_free_all(struct mkb_connection *connection)
{
    for (size_t i = 0; i < connection->prepared.count; i++)
        free_prepared(&connection->prepared.items[i]);
    mkb_list_free(&connection->prepared);
}
