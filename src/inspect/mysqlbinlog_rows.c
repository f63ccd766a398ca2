/* mysqlbinlog's pseudo-SQL for rows. It walks them itself, to stumble where the client does. */
#include "base/sql_text.h"
#include "inspect/mysqlbinlog.h"

#include "binlog/event_rows.h"

/* Nearly each piece of fixed text is shorter, and a copy of a constant size is a few moves. */
enum {
    PIECE_SIZE = 64
};

struct row_printer {
    struct mkb_value_printer values;
    const struct mkb_mapped_table *table;
    const struct mkb_printed_table *texts;
    struct mkb_cursor in;
};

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
    mkb_put_sql_name(text, table->schema.database, '`');
    mkb_put_byte(text, '.');
    mkb_put_sql_name(text, table->schema.name, '`');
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
    uint8_t *at = mkb_buf_reserve(printer->values.out, size + PIECE_SIZE);

    if (!at)
        return;
    memcpy(at, text, PIECE_SIZE);
    if (size > PIECE_SIZE)
        memcpy(at, text, size);
    printer->values.out->size += size;
}

static bool is_known(const struct row_printer *printer, const struct mkb_type *type)
{
    return type->kind == MKB_TYPE_GEOMETRY ? printer->values.client->has[MKB_CLIENT_IS_MARIADB]
           : type->kind == MKB_TYPE_VECTOR ? printer->values.client->has[MKB_CLIENT_KNOWS_MYSQL_9]
                                           : true;
}

static struct mkb_slice take_field(struct row_printer *printer, const struct mkb_type *type)
{
    struct mkb_cursor start = printer->in;
    struct mkb_slice field = mkb_type_take(type, &printer->in);

    if (type->kind != MKB_TYPE_JSON || printer->values.client->has[MKB_CLIENT_KNOWS_MYSQL_8] ||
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
    struct mkb_buf *out = printer->values.out;

    put_piece(printer, 2 * index + 1);
    if (!printer->in.overrun && !is_known(printer, type)) {
        mkb_put_format(out, "!! Don't know how to handle column type=%u meta=%u (%04X)%s",
                       type->code, meta_of(type), meta_of(type),
                       printer->values.client->has[MKB_CLIENT_KNOWS_MYSQL_8] ? "\n" : "");
        return false;
    }
    if (is_null) {
        mkb_put_text(out, "NULL");
    } else if (printer->in.overrun ||
               !(is_partial ? mkb_mysqlbinlog_json_changes(&printer->values, index,
                                                           mkb_field_body(type, field))
                            : mkb_mysqlbinlog_value(&printer->values, type, field))) {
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
    mkb_put_slice(printer->values.out, title);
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
    struct row_printer printer = {{&dump->rows, &dump->printing.scratch, &dump->client},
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
        mkb_put_text(printer.values.out, commands[rows->kind]);
        put_piece(&printer, 0);
        mkb_put_byte(printer.values.out, '\n');
        if ((walk.before.columns &&
             !put_image(&printer, MKB_LITERAL("### WHERE\n"), &walk.before, false)) ||
            (walk.after.columns &&
             !put_image(&printer, MKB_LITERAL("### SET\n"), &walk.after, rows->partial)))
            break;
    }
    return mkb_buf_check(printer.values.scratch, dump->printing.err);
}
