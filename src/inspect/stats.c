#include "inspect/stats.h"

#include "binlog/event_rows.h"
#include "types/temporal.h"

struct gatherer {
    struct mkb_log_stats stats;
    const struct mkb_stats_options *options;
    struct mkb_error *err;
    const char *file;

    struct mkb_map table_indexes; /* by database, a NUL and the name */
    struct mkb_buf key;
    struct {
        uint64_t serial;
        size_t index;
    } recent_tables[64];

    struct mkb_transaction_stats open;
    bool is_open, is_wanted;
};

static struct mkb_table_stats *find_table(struct gatherer *gatherer,
                                          const struct mkb_mapped_table *table)
{
    size_t slot = table->serial % MKB_COUNT(gatherer->recent_tables);
    size_t database_size = table->schema.database.size;
    struct mkb_log_stats *stats = &gatherer->stats;
    struct mkb_map_entry *entry;

    if (gatherer->recent_tables[slot].serial == table->serial)
        return &stats->tables.items[gatherer->recent_tables[slot].index];
    gatherer->key.size = 0;
    mkb_put_slice(&gatherer->key, table->schema.database);
    mkb_put_byte(&gatherer->key, 0);
    mkb_put_slice(&gatherer->key, table->schema.name);
    if (!mkb_buf_check(&gatherer->key, gatherer->err) ||
        !(entry = mkb_map_insert(&gatherer->table_indexes, mkb_buf_slice(&gatherer->key),
                                 gatherer->err)))
        return NULL;
    if (!entry->number) {
        struct mkb_table_stats added = {
            mkb_slice_of(entry->key.data, database_size),
            mkb_slice_of(entry->key.data + database_size + 1, table->schema.name.size)};

        if (!mkb_list_push(&stats->tables, added, gatherer->err))
            return NULL;
        entry->number = stats->tables.count;
    }
    gatherer->recent_tables[slot].serial = table->serial;
    gatherer->recent_tables[slot].index = entry->number - 1;
    return &stats->tables.items[entry->number - 1];
}

static bool count_table_event(struct gatherer *gatherer, const struct mkb_event *event)
{
    struct mkb_table_stats *table = find_table(gatherer, event->table);
    uint64_t rows;

    if (!table)
        return false;
    table->events++;
    table->bytes += event->header.size;
    if (event->body.kind != MKB_BODY_ROWS)
        return true;
    if (mkb_rows_are_opaque(event)) {
        gatherer->stats.totals.unchecked_events++;
        return true;
    }
    if (!mkb_rows_count(event, &rows, gatherer->err))
        return false;
    table->rows[event->body.rows.kind] += rows;
    gatherer->stats.types[event->header.type].rows += rows;
    gatherer->open.rows += rows;
    return true;
}

static uint64_t size_of(const struct mkb_transaction_stats *transaction)
{
    return transaction->bytes;
}

static uint64_t duration_of(const struct mkb_transaction_stats *transaction)
{
    return transaction->last_time - transaction->first_time;
}

static inline bool rank(struct gatherer *gatherer, struct mkb_ranking *ranking,
                        uint64_t (*measure)(const struct mkb_transaction_stats *transaction))
{
    size_t count = ranking->list.count, at = count;

    while (at && measure(&ranking->list.items[at - 1]) < measure(&gatherer->open))
        at--;
    if (at >= gatherer->options->top)
        return true;
    if (count < gatherer->options->top && !mkb_list_add(&ranking->list, gatherer->err))
        return false;
    memmove(&ranking->list.items[at + 1], &ranking->list.items[at],
            (ranking->list.count - 1 - at) * sizeof gatherer->open);
    ranking->list.items[at] = gatherer->open;
    return true;
}

/* Each width is a multiple of the one before, so that periods merge whole. */
static uint64_t next_width(uint64_t seconds)
{
    static const uint32_t widths[] = {5,    10,   30,    60,    300,   600,
                                      1800, 3600, 10800, 21600, 43200, 86400};

    for (size_t i = 0; i < MKB_COUNT(widths); i++) {
        if (widths[i] > seconds)
            return widths[i];
    }
    return 2 * seconds;
}

static void make_room_for(struct mkb_log_stats *stats, uint32_t time)
{
    struct mkb_period_stats old[MKB_PERIOD_COUNT];
    uint64_t old_width = stats->period_seconds,
             old_start = stats->first_time / old_width * old_width;
    size_t old_count = mkb_period_of(stats, stats->last_time) + 1;

    stats->first_time = MKB_MIN(stats->first_time, time);
    stats->last_time = MKB_MAX(stats->last_time, time);
    while (mkb_period_of(stats, stats->last_time) >= MKB_PERIOD_COUNT)
        stats->period_seconds = next_width(stats->period_seconds);
    if (stats->period_seconds == old_width && stats->first_time >= old_start)
        return;
    memcpy(old, stats->periods, sizeof old);
    memset(stats->periods, 0, sizeof old);
    for (size_t i = 0; i < old_count; i++) {
        size_t merged = mkb_period_of(stats, (uint32_t)(old_start + i * old_width));

        stats->periods[merged].bytes += old[i].bytes;
        stats->periods[merged].transactions += old[i].transactions;
    }
}

static bool end_transaction(struct gatherer *gatherer)
{
    struct mkb_log_stats *stats = &gatherer->stats;
    uint32_t time = gatherer->open.last_time;
    struct mkb_period_stats *period;
    bool counts = gatherer->is_open && gatherer->is_wanted;

    gatherer->is_open = false;
    if (!counts)
        return true;
    if (!stats->totals.transactions++) {
        stats->first_time = stats->last_time = time;
        stats->period_seconds = 1;
    }
    if (time < stats->first_time || time > stats->last_time)
        make_room_for(stats, time);
    period = &stats->periods[mkb_period_of(stats, time)];
    period->bytes += gatherer->open.bytes;
    period->transactions++;
    return rank(gatherer, &stats->largest, size_of) && rank(gatherer, &stats->longest, duration_of);
}

/*
 * Headers have the times at which statements began. Only exec_time and the commit timestamp tell
 * when one ended; but a day or more there comes of SET TIMESTAMP or of a replica's lag.
 */
static uint32_t end_time_of(const struct mkb_event *event)
{
    uint64_t start = event->header.time, end = start;

    if (event->body.kind == MKB_BODY_QUERY)
        end += event->body.query.exec_time;
    else if (event->body.kind == MKB_BODY_GTID)
        end = event->body.gtid_event.original_time / MKB_MICROS_PER_SECOND;
    return (uint32_t)(end - start < MKB_SECONDS_PER_DAY && end <= UINT32_MAX ? end : start);
}

static bool count_event(struct gatherer *gatherer, const struct mkb_event *event)
{
    struct mkb_transaction_stats *open = &gatherer->open;
    struct mkb_log_stats *stats = &gatherer->stats;
    uint64_t stored = event->in_payload ? 0 : event->header.size;

    if (event->file->path != gatherer->file) {
        gatherer->file = event->file->path;
        stats->totals.files++;
    }
    stats->totals.events += !event->in_payload;
    stats->totals.bytes += stored + (event->offset == MKB_MAGIC_SIZE ? MKB_MAGIC_SIZE : 0);
    stats->types[event->header.type].events++;
    stats->types[event->header.type].bytes += event->header.size;
    if (!event->group)
        return true;
    if (!gatherer->is_open) {
        *open = (struct mkb_transaction_stats){event->file->name, *event->group,
                                               .first_time = UINT32_MAX};
        gatherer->is_open = true;
        gatherer->is_wanted = !mkb_filter_names_tables(&gatherer->options->filter);
    }
    gatherer->is_wanted |= mkb_event_is_subject(event);
    open->bytes += stored;
    open->first_time = MKB_MIN(open->first_time, event->header.time);
    open->last_time = MKB_MAX(open->last_time, end_time_of(event));
    return !event->table || count_table_event(gatherer, event);
}

static bool gather(struct gatherer *gatherer, struct mkb_reader *reader, struct mkb_sieve *sieve)
{
    const struct mkb_event *event;

    while (mkb_reader_next(reader, &event, gatherer->err)) {
        enum mkb_verdict verdict = event ? mkb_sieve_judge(sieve, event) : MKB_PAST_STOP;

        if (verdict == MKB_PAST_STOP)
            return end_transaction(gatherer);
        if (event->opens_group && !end_transaction(gatherer))
            return false;
        if (verdict == MKB_TAKE && !count_event(gatherer, event))
            return mkb_error_at_event(gatherer->err, event);
    }
    return false;
}

static int by_type_bytes(const void *left, const void *right)
{
    const struct mkb_type_stats *a = left, *b = right;

    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : a->type - b->type;
}

static int by_table_bytes(const void *left, const void *right)
{
    const struct mkb_table_stats *a = left, *b = right;
    int order = mkb_slice_compare(a->database, b->database);

    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return order ? order : mkb_slice_compare(a->name, b->name);
}

static void sum_up(struct mkb_log_stats *stats)
{
    for (size_t i = 0; i < MKB_COUNT(stats->types); i++)
        stats->types[i].type = (uint8_t)i;
    qsort(stats->types, MKB_COUNT(stats->types), sizeof *stats->types, by_type_bytes);
    if (stats->tables.count)
        qsort(stats->tables.items, stats->tables.count, sizeof *stats->tables.items,
              by_table_bytes);
    for (size_t i = 0; i < stats->tables.count; i++) {
        stats->totals.inserts += stats->tables.items[i].rows[MKB_ROWS_WRITE];
        stats->totals.updates += stats->tables.items[i].rows[MKB_ROWS_UPDATE];
        stats->totals.deletes += stats->tables.items[i].rows[MKB_ROWS_DELETE];
    }
}

bool mkb_stats(const char *log, const struct mkb_stats_options *options, FILE *out,
               struct mkb_error *err)
{
    struct gatherer gatherer = {.options = options, .err = err};
    struct mkb_reader *reader = NULL;
    struct mkb_buf text = {0};
    struct mkb_sieve sieve;
    bool ok = mkb_sieve_init(&sieve, &options->filter, err) &&
              (reader = mkb_reader_open(log, NULL, err)) && gather(&gatherer, reader, &sieve);

    if (ok) {
        sum_up(&gatherer.stats);
        (options->json ? mkb_stats_print_json : mkb_stats_print_text)(&text, &gatherer.stats);
        ok = mkb_flush_text(&text, out, err);
    }
    mkb_buf_free(&text);
    mkb_list_free(&gatherer.stats.tables);
    mkb_list_free(&gatherer.stats.largest.list);
    mkb_list_free(&gatherer.stats.longest.list);
    mkb_map_free(&gatherer.table_indexes);
    mkb_buf_free(&gatherer.key);
    mkb_reader_close(reader);
    mkb_sieve_free(&sieve);
    return ok;
}
