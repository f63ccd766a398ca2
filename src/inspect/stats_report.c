/* A log's statistics as tables and a chart, or as JSON. */
#include "inspect/stats.h"

#include "types/moment.h"

enum {
    BAR_WIDTH = 30
};

static size_t period_count(const struct mkb_log_stats *stats)
{
    return stats->totals.transactions ? mkb_period_of(stats, stats->last_time) + 1 : 0;
}

static int64_t period_start(const struct mkb_log_stats *stats, size_t index)
{
    return (int64_t)((stats->first_time / stats->period_seconds + index) * stats->period_seconds);
}

static void put_cells(struct mkb_buf *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mkb_put_format(out, " %11" PRIu64, numbers[i]);
    mkb_put_text(out, "  ");
}

static void put_titles(struct mkb_buf *out, const char *const *titles, const char *last)
{
    mkb_put_byte(out, '\n');
    for (; *titles; titles++)
        mkb_put_format(out, " %11s", *titles);
    mkb_put_format(out, "  %s\n", last);
}

static void put_tables(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    if (stats->tables.count)
        put_titles(out, (const char *[]){"bytes", "inserts", "updates", "deletes", NULL}, "table");
    for (size_t i = 0; i < stats->tables.count; i++) {
        const struct mkb_table_stats *table = &stats->tables.items[i];

        put_cells(out, (uint64_t[]){table->bytes, table->rows[0], table->rows[1], table->rows[2]},
                  4);
        mkb_put_printable(out, table->database, "");
        mkb_put_byte(out, '.');
        mkb_put_printable(out, table->name, "");
        mkb_put_byte(out, '\n');
    }
}

static void put_types(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    put_titles(out, (const char *[]){"bytes", "events", "rows", NULL}, "type");
    for (size_t i = 0; i < MKB_COUNT(stats->types) && stats->types[i].events; i++) {
        const struct mkb_type_stats *type = &stats->types[i];

        put_cells(out, (uint64_t[]){type->bytes, type->events, type->rows}, 3);
        mkb_put_text(out, mkb_event_type_name(type->type));
        if (!mkb_event_type_is_known(type->type))
            mkb_put_labelled(out, " ", type->type);
        mkb_put_byte(out, '\n');
    }
}

static void put_chart(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    uint64_t most = 1;
    char title[64];

    snprintf(title, sizeof title, "in the %" PRIu64 " s from (UTC)", stats->period_seconds);
    put_titles(out, (const char *[]){"bytes", "commits", NULL}, title);
    for (size_t i = 0; i < period_count(stats); i++)
        most = MKB_MAX(most, stats->periods[i].bytes);
    for (size_t i = 0; i < period_count(stats); i++) {
        const struct mkb_period_stats *period = &stats->periods[i];

        put_cells(out, (uint64_t[]){period->bytes, period->transactions}, 2);
        mkb_put_utc(out, period_start(stats, i));
        mkb_put_text(out, period->bytes ? "  " : "");
        for (uint64_t cell = 0; cell * most < period->bytes * BAR_WIDTH; cell++)
            mkb_put_text(out, "█");
        mkb_put_byte(out, '\n');
    }
}

static void put_ranking(struct mkb_buf *out, const struct mkb_ranking *ranking, const char *title)
{
    if (ranking->list.count)
        put_titles(out, (const char *[]){"bytes", "rows", "seconds", NULL}, title);
    for (size_t i = 0; i < ranking->list.count; i++) {
        const struct mkb_transaction_stats *one = &ranking->list.items[i];

        put_cells(out, (uint64_t[]){one->bytes, one->rows, one->last_time - one->first_time}, 3);
        mkb_put_printable(out, mkb_slice_text(one->file), "");
        mkb_put_labelled(out, ":", one->group.offset);
        mkb_put_text(out, "  ");
        mkb_put_utc(out, one->first_time);
        mkb_put_text(out, "  ");
        if (!mkb_event_group_print(out, &one->group))
            mkb_put_text(out, "(no GTID)");
        mkb_put_byte(out, '\n');
    }
}

void mkb_stats_print_text(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    const struct mkb_log_totals *totals = &stats->totals;

    mkb_put_labelled(out, "files         ", totals->files);
    mkb_put_labelled(out, "\nbytes         ", totals->bytes);
    mkb_put_labelled(out, "\nevents        ", totals->events);
    mkb_put_labelled(out, "\ntransactions  ", totals->transactions);
    mkb_put_labelled(out, "\nrows          ", totals->inserts + totals->updates + totals->deletes);
    if (totals->unchecked_events)
        mkb_put_format(out, ", and those of %" PRIu64 " events whose sizes the log does not give",
                       totals->unchecked_events);
    mkb_put_byte(out, '\n');
    put_tables(out, stats);
    put_types(out, stats);
    if (totals->transactions)
        put_chart(out, stats);
    put_ranking(out, &stats->largest, "largest transactions");
    put_ranking(out, &stats->longest, "longest transactions");
}

static void put_json_rows(struct mkb_buf *out, uint64_t inserts, uint64_t updates, uint64_t deletes)
{
    mkb_put_labelled(out, ",\"inserts\":", inserts);
    mkb_put_labelled(out, ",\"updates\":", updates);
    mkb_put_labelled(out, ",\"deletes\":", deletes);
}

static void put_json_ranking(struct mkb_buf *out, const struct mkb_ranking *ranking)
{
    for (size_t i = 0; i < ranking->list.count; i++) {
        const struct mkb_transaction_stats *one = &ranking->list.items[i];
        char room[128];
        struct mkb_buf gtid = mkb_buf_fixed(room, sizeof room);

        mkb_put_text(out, i ? ",{\"file\":" : "{\"file\":");
        mkb_put_json_string(out, mkb_slice_text(one->file));
        mkb_put_labelled(out, ",\"pos\":", one->group.offset);
        mkb_put_text(out, ",\"gtid\":");
        if (mkb_event_group_print(&gtid, &one->group))
            mkb_put_json_string(out, mkb_buf_slice(&gtid));
        else
            mkb_put_text(out, "null");
        mkb_put_labelled(out, ",\"bytes\":", one->bytes);
        mkb_put_labelled(out, ",\"rows\":", one->rows);
        mkb_put_labelled(out, ",\"start\":", one->first_time);
        mkb_put_labelled(out, ",\"seconds\":", one->last_time - one->first_time);
        mkb_put_byte(out, '}');
    }
}

static void put_json_lists(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    mkb_put_text(out, ",\"tables\":[");
    for (size_t i = 0; i < stats->tables.count; i++) {
        const struct mkb_table_stats *table = &stats->tables.items[i];

        mkb_put_text(out, i ? ",{\"db\":" : "{\"db\":");
        mkb_put_json_string(out, table->database);
        mkb_put_text(out, ",\"table\":");
        mkb_put_json_string(out, table->name);
        mkb_put_labelled(out, ",\"bytes\":", table->bytes);
        mkb_put_labelled(out, ",\"events\":", table->events);
        put_json_rows(out, table->rows[0], table->rows[1], table->rows[2]);
        mkb_put_byte(out, '}');
    }
    mkb_put_text(out, "],\"types\":[");
    for (size_t i = 0; i < MKB_COUNT(stats->types) && stats->types[i].events; i++) {
        const struct mkb_type_stats *type = &stats->types[i];

        mkb_put_format(out, "%s{\"type\":\"%s\"", i ? "," : "", mkb_event_type_name(type->type));
        mkb_put_labelled(out, ",\"type_code\":", type->type);
        mkb_put_labelled(out, ",\"bytes\":", type->bytes);
        mkb_put_labelled(out, ",\"events\":", type->events);
        mkb_put_labelled(out, ",\"rows\":", type->rows);
        mkb_put_byte(out, '}');
    }
    mkb_put_text(out, "],\"periods\":[");
    for (size_t i = 0; i < period_count(stats); i++) {
        mkb_put_labelled(out, i ? ",{\"start\":" : "{\"start\":", (uint64_t)period_start(stats, i));
        mkb_put_labelled(out, ",\"seconds\":", stats->period_seconds);
        mkb_put_labelled(out, ",\"bytes\":", stats->periods[i].bytes);
        mkb_put_labelled(out, ",\"transactions\":", stats->periods[i].transactions);
        mkb_put_byte(out, '}');
    }
    mkb_put_byte(out, ']');
}

void mkb_stats_print_json(struct mkb_buf *out, const struct mkb_log_stats *stats)
{
    const struct mkb_log_totals *totals = &stats->totals;

    mkb_put_labelled(out, "{\"files\":", totals->files);
    mkb_put_labelled(out, ",\"bytes\":", totals->bytes);
    mkb_put_labelled(out, ",\"events\":", totals->events);
    mkb_put_labelled(out, ",\"transactions\":", totals->transactions);
    put_json_rows(out, totals->inserts, totals->updates, totals->deletes);
    mkb_put_labelled(out, ",\"uncounted_events\":", totals->unchecked_events);
    put_json_lists(out, stats);
    mkb_put_text(out, ",\"largest\":[");
    put_json_ranking(out, &stats->largest);
    mkb_put_text(out, "],\"longest\":[");
    put_json_ranking(out, &stats->longest);
    mkb_put_text(out, "]}\n");
}
