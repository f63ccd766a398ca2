/* mysqlbinlog's pseudo-SQL for rows. It walks them itself, to stumble where the client does. */
#include "inspect/mysqlbinlog.h"

#include <locale.h>

#include "binlog/event_rows.h"
#include "types/json_binary.h"
#include "types/json_diff.h"
#include "types/temporal.h"

/* Nearly each piece of fixed text is shorter, and a copy of a constant size is a few moves. */
enum {
    PIECE_SIZE = 64
};

struct row_printer {
    struct mkb_buf *out, *scratch;
    const struct mkb_dialect *client;
    const struct mkb_mapped_table *table;
    const struct mkb_printed_table *texts;
    struct mkb_cursor in;
};

void mkb_put_c_double(struct mkb_buf *out, const char *format, double value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(plain);

    mkb_put_format(out, format, value);
    out->failed |= !plain;
    uselocale(before);
    if (plain)
        freelocale(plain);
}

static unsigned meta_of(const struct mkb_type *type)
{
    bool is_big_endian = type->code == MKB_FIELD_STRING || type->code == MKB_FIELD_DECIMAL;

    return (unsigned)(is_big_endian ? mkb_load_be : mkb_load_le)(type->meta, type->meta_size);
}

static void put_type_name(struct mkb_buf *out, const struct mkb_type *type)
{
    static const char *const names[256] = {
        [MKB_FIELD_TINY] = "TINYINT",
        [MKB_FIELD_SHORT] = "SHORTINT",
        [MKB_FIELD_INT24] = "MEDIUMINT",
        [MKB_FIELD_LONG] = "INT",
        [MKB_FIELD_LONGLONG] = "LONGINT",
        [MKB_FIELD_FLOAT] = "FLOAT",
        [MKB_FIELD_DOUBLE] = "DOUBLE",
        [MKB_FIELD_DECIMAL] = "DECIMAL(%u,%u)",
        [MKB_FIELD_BIT] = "BIT(%u)",
        [MKB_FIELD_YEAR] = "YEAR",
        [MKB_FIELD_DATE] = "DATE",
        [MKB_FIELD_NEWDATE] = "DATE",
        [MKB_FIELD_TIME] = "TIME",
        [MKB_FIELD_TIME2] = "TIME(%u)",
        [MKB_FIELD_DATETIME] = "DATETIME",
        [MKB_FIELD_DATETIME2] = "DATETIME(%u)",
        [MKB_FIELD_TIMESTAMP] = "TIMESTAMP",
        [MKB_FIELD_TIMESTAMP2] = "TIMESTAMP(%u)",
        [MKB_FIELD_VARCHAR] = "VARSTRING(%u)",
        [MKB_FIELD_VAR_STRING] = "VARSTRING(%u)",
        [MKB_FIELD_STRING] = "STRING(%u)",
        [MKB_FIELD_JSON] = "JSON",
        [MKB_FIELD_COMPRESSED_VARCHAR] = "VARSTRING(%u)",
        [MKB_FIELD_GEOMETRY] = "GEOMETRY",
        [MKB_FIELD_VECTOR] = "VECTOR(%u)",
    };
    static const char *const blob_sizes[] = {"", "TINY", "", "MEDIUM", "LONG"};
    unsigned first = type->kind == MKB_TYPE_BIT || type->kind == MKB_TYPE_VECTOR ? type->length
                     : type->prefix_size                                         ? type->max_bytes
                                                                                 : type->meta[0];

    if (type->kind == MKB_TYPE_ENUM)
        mkb_put_text(out, type->fixed_size == 1 ? "ENUM(1 byte)" : "ENUM(2 bytes)");
    else if (type->kind == MKB_TYPE_SET)
        mkb_put_format(out, "SET(%u bytes)", type->fixed_size);
    else if (type->kind == MKB_TYPE_BLOB)
        mkb_put_format(out, "%sBLOB/%sTEXT", blob_sizes[type->prefix_size],
                       blob_sizes[type->prefix_size]);
    else if (names[type->code])
        mkb_put_format(out, names[type->code], first, type->meta[1]);
    mkb_put_text(out, mkb_type_is_compressed(type) ? " COMPRESSED" : "");
}

static bool end_piece(struct mkb_printed_table *texts, struct mkb_error *err)
{
    return mkb_buf_check(&texts->text, err) &&
           mkb_list_push(&texts->ends, (uint32_t)texts->text.size, err);
}

static bool prepare_texts(struct mkb_printed_table *texts, const struct mkb_mapped_table *table,
                          struct mkb_error *err)
{
    struct mkb_buf *text = &texts->text;
    bool ok;

    text->size = texts->ends.count = 0;
    mkb_put_identifier(text, table->schema.database);
    mkb_put_byte(text, '.');
    mkb_put_identifier(text, table->schema.name);
    ok = end_piece(texts, err);
    for (uint32_t i = 0; ok && i < table->schema.column_count; i++) {
        const struct mkb_column *column = &table->schema.columns[i];

        mkb_put_format(text, "###   @%" PRIu32 "=", i + 1);
        ok = end_piece(texts, err);
        mkb_put_text(text, " /* ");
        put_type_name(text, &column->type);
        mkb_put_format(text, " meta=%u nullable=%d is_null=0 */\n", meta_of(&column->type),
                       column->nullable);
        ok = ok && end_piece(texts, err);
    }
    mkb_put_repeat(text, 0, PIECE_SIZE);
    ok = ok && mkb_buf_check(text, err);
    texts->serial = ok ? table->serial : 0;
    return ok;
}

static inline void put_piece(struct row_printer *printer, uint32_t index)
{
    const uint32_t *ends = printer->texts->ends.items, start = index ? ends[index - 1] : 0;
    const uint8_t *text = printer->texts->text.data + start;
    size_t size = ends[index] - start;
    uint8_t *at = mkb_buf_reserve(printer->out, size + PIECE_SIZE);

    if (!at)
        return;
    memcpy(at, text, PIECE_SIZE);
    if (size > PIECE_SIZE)
        memcpy(at, text, size);
    printer->out->size += size;
}

typedef uint8_t byte_block __attribute__((vector_size(16)));

static inline uint8_t *store_escape(uint8_t *at, uint8_t c, bool has_letters)
{
    static const char letters[128] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\''] = '\'', ['\\'] = '\\'};

    *at++ = '\\';
    if (has_letters && letters[c])
        return mkb_store_le(at, letters[c], 1);
    *at++ = 'x';
    *at++ = "0123456789abcdef"[c >> 4];
    return mkb_store_le(at, "0123456789abcdef"[c & 15], 1);
}

/* MariaDB's client leaves quotes and backslashes as they are. */
static void put_quoted(struct row_printer *printer, struct mkb_slice text)
{
    const bool escapes = !printer->client->has[MKB_CLIENT_IS_MARIADB];
    const bool has_letters = printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8];
    const uint8_t quote = escapes ? '\'' : 0, backslash = escapes ? '\\' : 0;
    uint8_t *start = mkb_buf_reserve(printer->out, 4 * text.size + 2), *at = start;

    if (!at)
        return;
    *at++ = '\'';
    for (size_t i = 0; i < text.size;) {
        size_t end = MKB_MIN(i + sizeof(byte_block), text.size);
        uint64_t found[2] = {1, 1};
        byte_block block;

        if (end - i == sizeof block) {
            memcpy(&block, text.data + i, sizeof block);
            memcpy(at, &block, sizeof block);
            block = (byte_block)((block < 0x20) | (block == quote) | (block == backslash));
            memcpy(found, &block, sizeof found);
        }
        if (!(found[0] | found[1])) {
            at += sizeof block;
            i = end;
        }
        for (; i < end; i++) {
            uint8_t c = text.data[i];

            if (c >= 0x20 && c != quote && c != backslash)
                *at++ = c;
            else
                at = store_escape(at, c, has_letters);
        }
    }
    *at++ = '\'';
    printer->out->size += (size_t)(at - start);
}

static void put_bits(struct mkb_buf *out, struct mkb_slice bytes, size_t count)
{
    mkb_put_text(out, "b'");
    for (size_t bit = 8 * bytes.size - count; bit < 8 * bytes.size; bit++)
        mkb_put_byte(out, '0' + (bytes.data[bit / 8] >> (7 - bit % 8) & 1));
    mkb_put_byte(out, '\'');
}

/* The client cannot tell whether a column is unsigned, so it gives a negative value both ways. */
static void put_integer(struct mkb_buf *out, struct mkb_slice field)
{
    uint64_t stored = mkb_load_le(field.data, field.size);
    int64_t value = mkb_sign_extend(stored, field.size);

    mkb_put_int(out, value);
    if (value < 0) {
        mkb_put_labelled(out, " (", stored);
        mkb_put_byte(out, ')');
    }
}

static void put_timestamp(struct mkb_buf *out, const struct mkb_type *type, struct mkb_slice field)
{
    int64_t micros = mkb_timestamp_load(field.data, type);

    mkb_put_int(out, micros / MKB_MICROS_PER_SECOND);
    if (type->scale) {
        mkb_put_byte(out, '.');
        mkb_put_padded(out, micros % MKB_MICROS_PER_SECOND / mkb_fraction_unit(type->scale),
                       type->scale);
    }
}

static void put_date(struct mkb_buf *out, uint64_t stored)
{
    mkb_put_byte(out, '\'');
    mkb_put_padded(out, stored >> 9, 4);
    mkb_put_byte(out, ':');
    mkb_put_padded(out, stored >> 5 & 15, 2);
    mkb_put_byte(out, ':');
    mkb_put_padded(out, stored & 31, 2);
    mkb_put_byte(out, '\'');
}

static void put_vector(struct mkb_buf *out, struct mkb_slice floats)
{
    mkb_put_byte(out, '[');
    for (size_t i = 0; i + sizeof(float) <= floats.size; i += sizeof(float))
        mkb_put_c_double(out, i ? ",%.5e" : "%.5e", mkb_load_float(floats.data + i));
    mkb_put_byte(out, ']');
}

/* A document that is one string or date is shown without its double quotes. */
static bool put_document(struct row_printer *printer, struct mkb_slice document)
{
    struct mkb_error malformed;
    struct mkb_json_item item;
    struct mkb_slice text;

    printer->scratch->size = 0;
    if (!mkb_json_print(printer->scratch, document, &malformed) || printer->scratch->failed)
        return false;
    text = mkb_buf_slice(printer->scratch);
    if (text.data[0] == '"' && mkb_json_root(document, &item))
        text =
            item.type == MKB_JSON_STRING ? item.bytes : mkb_slice_of(text.data + 1, text.size - 2);
    put_quoted(printer, text);
    return true;
}

/* False if no server writes such bytes. */
static bool put_value(struct row_printer *printer, const struct mkb_type *type,
                      struct mkb_slice field)
{
    struct mkb_buf *out = printer->out;
    struct mkb_error malformed;
    enum mkb_text_form form;
    bool ok = true;

    switch (type->kind) {
    case MKB_TYPE_INTEGER:
        put_integer(out, field);
        break;
    case MKB_TYPE_FLOAT:
        mkb_put_c_double(out, "%-20g", mkb_load_float(field.data));
        break;
    case MKB_TYPE_DOUBLE:
        mkb_put_c_double(out, "%.20g", mkb_load_double(field.data));
        break;
    case MKB_TYPE_BIT:
    case MKB_TYPE_SET:
        put_bits(out, field, type->kind == MKB_TYPE_BIT ? type->length : 8 * field.size);
        break;
    case MKB_TYPE_YEAR:
        mkb_put_uint(out, 1900 + field.data[0]);
        break;
    case MKB_TYPE_ENUM:
        mkb_put_uint(out, mkb_load_le(field.data, field.size));
        break;
    case MKB_TYPE_DATE:
        put_date(out, mkb_load_le(field.data, 3));
        break;
    case MKB_TYPE_TIMESTAMP:
        put_timestamp(out, type, field);
        break;
    case MKB_TYPE_DECIMAL:
        return mkb_families[type->kind]->print(out, type, field, &form, &malformed);
    case MKB_TYPE_TIME:
    case MKB_TYPE_DATETIME:
        mkb_put_byte(out, '\'');
        ok = mkb_families[type->kind]->print(out, type, field, &form, &malformed);
        mkb_put_byte(out, '\'');
        break;
    case MKB_TYPE_VECTOR:
        put_vector(out, mkb_field_body(type, field));
        break;
    default:
        if (type->kind == MKB_TYPE_JSON && printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8])
            return put_document(printer, mkb_field_body(type, field));
        put_quoted(printer, mkb_field_body(type, field));
    }
    return ok;
}

static const char *function_of(const struct mkb_json_diff *diff)
{
    if (diff->operation != MKB_JSON_DIFF_INSERT)
        return diff->operation == MKB_JSON_DIFF_REMOVE ? "JSON_REMOVE(" : "JSON_REPLACE(";
    return diff->path.size && diff->path.data[diff->path.size - 1] == ']' ? "JSON_ARRAY_INSERT("
                                                                          : "JSON_INSERT(";
}

static bool put_json_argument(struct row_printer *printer, struct mkb_slice document)
{
    struct mkb_error malformed;
    struct mkb_json_item item;

    if (!mkb_json_root(document, &item))
        return false;
    if (item.type == MKB_JSON_STRING ||
        (item.type == MKB_JSON_OPAQUE && item.field_code != MKB_FIELD_DECIMAL))
        return put_document(printer, document);
    if (!mkb_json_is_container(item.type))
        return mkb_json_print(printer->out, document, &malformed);
    mkb_put_text(printer->out, "CAST(");
    if (!put_document(printer, document))
        return false;
    mkb_put_text(printer->out, " AS JSON)");
    return true;
}

/* The first change is the innermost call, so the functions are named from the last to the first. */
static bool put_json_functions(struct row_printer *printer, struct mkb_slice diffs)
{
    struct mkb_buf *calls = printer->scratch;
    const char *function = NULL;
    struct mkb_error malformed;
    struct mkb_json_diff diff;

    calls->size = 0;
    for (struct mkb_cursor in = mkb_cursor_of(diffs); in.left;) {
        if (!mkb_json_diff_decode(&in, &diff, &malformed))
            return false;
        if (function != function_of(&diff)) {
            function = function_of(&diff);
            mkb_put_bytes(calls, (const void *)&function, sizeof function);
        }
    }
    for (size_t end = calls->failed ? 0 : calls->size; end; end -= sizeof function) {
        memcpy((void *)&function, calls->data + end - sizeof function, sizeof function);
        mkb_put_text(printer->out, function);
        mkb_put_text(printer->out, end > sizeof function ? "\n###      " : "");
    }
    return true;
}

static bool put_json_changes(struct row_printer *printer, uint32_t column, struct mkb_slice diffs)
{
    struct mkb_buf *out = printer->out;
    const char *function = NULL;
    struct mkb_error malformed;
    struct mkb_json_diff diff;

    if (!put_json_functions(printer, diffs))
        return false;
    mkb_put_labelled(out, "@", column + 1);
    for (struct mkb_cursor in = mkb_cursor_of(diffs);
         in.left && mkb_json_diff_decode(&in, &diff, &malformed); function = function_of(&diff)) {
        mkb_put_text(out, function && function != function_of(&diff) ? ")" : "");
        mkb_put_text(out, function ? ",\n###      " : ", ");
        put_quoted(printer, diff.path);
        if (diff.operation == MKB_JSON_DIFF_REMOVE)
            continue;
        mkb_put_text(out, ", ");
        if (!put_json_argument(printer, diff.document))
            return false;
    }
    mkb_put_text(out, function ? ")" : "");
    return true;
}

static bool is_known(const struct row_printer *printer, const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_GEOMETRY ? printer->client->has[MKB_CLIENT_IS_MARIADB]
           : type->kind == MKB_TYPE_VECTOR ? printer->client->has[MKB_CLIENT_KNOWS_MYSQL_9]
                                           : true;
}

static struct mkb_slice take_field(struct row_printer *printer, const struct mkb_type *type)
{
    struct mkb_cursor start = printer->in;
    struct mkb_slice field = mkb_type_take(type, &printer->in);

    if (type->kind != MKB_TYPE_JSON || printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8] ||
        printer->in.overrun || type->prefix_size < 2)
        return field;
    /* 5.7's client goes on by only two of the four bytes of a document's length. */
    printer->in = start;
    return mkb_take(&printer->in, type->prefix_size + mkb_load_le(start.at, 2));
}

/* False where the client gives up on the event. */
static bool put_column(struct row_printer *printer, uint32_t index, bool is_null, bool is_partial)
{
    const struct mkb_type *type = &printer->table->schema.columns[index].type;
    struct mkb_slice field = is_null ? mkb_slice_of(NULL, 0) : take_field(printer, type);
    struct mkb_buf *out = printer->out;

    put_piece(printer, 2 * index + 1);
    if (!printer->in.overrun && !is_known(printer, type)) {
        mkb_put_format(out, "!! Don't know how to handle column type=%u meta=%u (%04X)%s",
                       type->code, meta_of(type), meta_of(type),
                       printer->client->has[MKB_CLIENT_KNOWS_MYSQL_8] ? "\n" : "");
        return false;
    }
    if (is_null) {
        mkb_put_text(out, "NULL");
    } else if (printer->in.overrun ||
               !(is_partial ? put_json_changes(printer, index, mkb_field_body(type, field))
                            : put_value(printer, type, field))) {
        mkb_put_text(out,
                     "***Corrupted replication event was detected. Not printing the value***\n");
        return false;
    }
    put_piece(printer, 2 * index + 2);
    if (is_null && !out->failed)
        out->data[out->size - strlen("0 */\n")] = '1';
    return true;
}

static bool put_image(struct row_printer *printer, struct mkb_slice title,
                      const struct mkb_image *image, bool has_options)
{
    const struct mkb_schema *schema = &printer->table->schema;
    const uint8_t *partial = NULL, *nulls;

    if (has_options && mkb_take_packed(&printer->in) & MKB_ROW_OPTION_PARTIAL_JSON)
        partial = mkb_take(&printer->in, mkb_bitmap_size(printer->table->json_count)).data;
    nulls = mkb_take(&printer->in, mkb_bitmap_size(image->held)).data;
    mkb_put_slice(printer->out, title);
    if (printer->in.overrun)
        return false;
    for (uint32_t i = 0, held = 0, json = 0; i < schema->column_count; i++) {
        bool is_partial =
            partial && schema->columns[i].type.code == MKB_FIELD_JSON && mkb_bit(partial, json++);

        if (mkb_bit(image->columns, i) &&
            !put_column(printer, i, mkb_bit(nulls, held++), is_partial))
            return false;
    }
    return true;
}

static void put_extra(struct mkb_buf *out, const struct mkb_rows *rows)
{
    struct mkb_cursor in = mkb_cursor_of(rows->extra);
    uint64_t partition;

    if (mkb_take_byte(&in) != MKB_ROWS_EXTRA_PARTITION)
        return;
    partition = mkb_take_le(&in, 2);
    mkb_put_text(out, "### Extra row info for partitioning: ");
    if (rows->kind == MKB_ROWS_UPDATE)
        mkb_put_labelled(out, "source_partition: ", mkb_take_le(&in, 2));
    mkb_put_labelled(
        out, rows->kind == MKB_ROWS_UPDATE ? " target_partition: " : "partition: ", partition);
    mkb_put_byte(out, '\n');
}

bool mkb_mysqlbinlog_rows(struct mkb_mysqlbinlog *dump, const struct mkb_event *event)
{
    static const char *const commands[] = {"### INSERT INTO ", "### UPDATE ", "### DELETE FROM "};
    const struct mkb_rows *rows = &event->body.rows;
    struct row_printer printer = {&dump->rows, &dump->printing.scratch, &dump->client,
                                  event->table};
    struct mkb_printed_table *texts;
    struct mkb_row_walk walk;

    if (!event->table) {
        mkb_put_labelled(&dump->rows, "### Row event for unknown table #", rows->table_id);
        return true;
    }
    printer.texts = texts = &dump->tables[event->table->serial % MKB_COUNT(dump->tables)];
    if (!mkb_rows_start_certain(event, &walk, dump->printing.err) ||
        (texts->serial != event->table->serial &&
         !prepare_texts(texts, event->table, dump->printing.err)))
        return false;
    if (dump->client.has[MKB_CLIENT_KNOWS_MYSQL_8])
        put_extra(&dump->rows, rows);
    printer.in = walk.in;
    for (size_t left = 0; printer.in.left && printer.in.left != left; dump->row_count++) {
        left = printer.in.left;
        mkb_put_text(printer.out, commands[rows->kind]);
        put_piece(&printer, 0);
        mkb_put_byte(printer.out, '\n');
        if ((walk.before.columns &&
             !put_image(&printer, MKB_LITERAL("### WHERE\n"), &walk.before, false)) ||
            (walk.after.columns &&
             !put_image(&printer, MKB_LITERAL("### SET\n"), &walk.after, rows->partial)))
            break;
    }
    return mkb_buf_check(printer.scratch, dump->printing.err);
}
