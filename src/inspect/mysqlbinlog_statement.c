/* mysqlbinlog's text for a statement in row format: all headings first, then all rows. */
#include "base/sql_text.h"
#include "inspect/mysqlbinlog.h"

enum {
    MOST_ROWS_TEXT = 8 << 20,
    /* Whole pages would keep the offset between file and buffer at which AMD's copy is slowest. */
    COPY_SIZE = (256 << 10) - 64
};

static void put_name(struct mkb_buf *out, struct mkb_slice name, bool doubles_backticks)
{
    if (doubles_backticks) {
        mkb_put_sql_name(out, name, '`');
        return;
    }
    mkb_put_byte(out, '`');
    mkb_put_slice(out, name);
    mkb_put_byte(out, '`');
}

void mkb_mysqlbinlog_table_map(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    const struct mkb_table_map *map = &event->body.table_map;
    struct mkb_buf *out = &printer->printing.out;

    mkb_put_text(out, "Table_map: ");
    put_name(out, map->database, printer->client.has[MKB_CLIENT_IS_MARIADB]);
    mkb_put_byte(out, '.');
    put_name(out, map->table, printer->client.has[MKB_CLIENT_IS_MARIADB]);
    mkb_put_labelled(out, " mapped to number ", map->table_id);
    if (printer->client.has[MKB_CLIENT_IS_MARIADB] && map->flags & MKB_MAP_HAS_TRIGGERS)
        mkb_put_text(out, " (has triggers)");
    if (printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8] &&
        event->file->dialect.has[MKB_MAP_FLAGS_GENERATED_KEY])
        mkb_put_labelled(out, "\n# has_generated_invisible_primary_key=",
                         (map->flags & MKB_MAP_GENERATED_KEY) != 0);
    mkb_put_byte(out, '\n');
}

static void put_rows_flags(const struct mkb_dialect *client, struct mkb_buf *out, unsigned flags)
{
    static const char *const names[] = {" STMT_END_F", " NO_FOREIGN_KEY_CHECKS_F",
                                        " RELAXED_UNIQUE_CHECKS_F", " COMPLETE_ROWS_F",
                                        " USE_SQL_FOREIGN_KEY_F"};
    unsigned known = client->has[MKB_CLIENT_KNOWS_MYSQL_9] ? 5 : 4;

    if (!client->has[MKB_CLIENT_NAMES_ROWS_FLAGS])
        flags &= MKB_ROWS_STATEMENT_END;
    mkb_put_text(out, flags ? " flags:" : "");
    for (unsigned bit = 0; bit < known; bit++) {
        if (flags >> bit & 1)
            mkb_put_text(out, names[bit]);
    }
    if (flags >> known)
        mkb_put_format(out, " UNKNOWN_FLAG(0x%x)", flags >> known << known);
    mkb_put_byte(out, '\n');
}

/* One file serves all statements, and is written over, since new pages cost more than the copy. */
static bool spill_rows(struct mkb_mysqlbinlog *printer)
{
    struct mkb_error *err = printer->printing.err;

    if (!mkb_buf_check(&printer->rows, err) ||
        !mkb_spill_write(&printer->spill, printer->spilled_size, mkb_buf_slice(&printer->rows),
                         err))
        return false;
    printer->spilled_size += printer->rows.size;
    printer->rows.size = 0;
    return true;
}

static bool put_spilled_rows(struct mkb_mysqlbinlog *printer)
{
    struct mkb_printing *printing = &printer->printing;
    uint64_t end = printer->spilled_size;

    printer->spilled_size = 0;
    for (uint64_t offset = 0; offset < end; offset += COPY_SIZE) {
        size_t size = MKB_MIN(end - offset, COPY_SIZE);
        uint8_t *at = mkb_buf_extend(&printing->out, size);

        if (at && !mkb_spill_read(&printer->spill, offset, at, size, printing->err)) {
            printing->out.size -= size;
            return false;
        }
        if (!mkb_printing_flush(printing))
            return false;
    }
    return true;
}

bool mkb_mysqlbinlog_release_rows(struct mkb_mysqlbinlog *printer)
{
    struct mkb_buf *out = &printer->printing.out;

    if (printer->spilled_size && !put_spilled_rows(printer))
        return false;
    mkb_put_slice(out, mkb_buf_slice(&printer->rows));
    printer->rows.size = 0;
    return mkb_buf_check(&printer->rows, printer->printing.err);
}

bool mkb_mysqlbinlog_rows_event(struct mkb_mysqlbinlog *printer, const struct mkb_event *event)
{
    static const char *const kinds[] = {"Write", "Update", "Delete"};
    const struct mkb_rows *rows = &event->body.rows;
    struct mkb_buf *out = &printer->printing.out;

    mkb_put_text(out, kinds[rows->kind]);
    mkb_put_text(out, rows->compressed ? "_compressed_rows" : "_rows");
    if (rows->partial || (rows->first_version && printer->client.has[MKB_CLIENT_KNOWS_MYSQL_8]))
        mkb_put_text(out, rows->partial ? "_partial" : "_v1");
    mkb_put_labelled(out, ": table id ", rows->table_id);
    put_rows_flags(&printer->client, out, rows->flags);
    if (!mkb_mysqlbinlog_rows(printer, event))
        return false;
    if (!(rows->flags & MKB_ROWS_STATEMENT_END))
        return printer->rows.size < (printer->spilled_size ? COPY_SIZE : MOST_ROWS_TEXT) ||
               spill_rows(printer);
    if (printer->client.has[MKB_CLIENT_IS_MARIADB]) {
        mkb_put_labelled(&printer->rows, "# Number of rows: ", printer->row_count);
        mkb_put_byte(&printer->rows, '\n');
    }
    printer->row_count = 0;
    return mkb_mysqlbinlog_release_rows(printer);
}
