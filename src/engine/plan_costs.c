/*
 * The optimizers' estimates, as their traces show them. A server counts exactly while a table fits
 * in one page. Beyond that it samples, and may choose otherwise where two costs are close. The
 * bare fractions are the servers' own: fixed costs of a scan or a range, and how full a block is.
 */
#include <math.h>

#include "dialect/charset.h"
#include "engine/planner.h"
#include "store/beliefs.h"
#include "store/entries.h"

enum {
    FILE_BLOCK = 4096,
    MYISAM_KEY_BLOCK = 1024,
    MYISAM_ROW_ID = 7,
    INNODB_ROW_ID = 6,
    INNODB_ROW_HEADER = 18,
};

#define ALL_PARTITIONS UINT32_MAX

static bool as_mariadb(const struct mkb_statistics *statistics)
{
    return statistics->planner->has[MKB_COSTS_ARE_MARIADBS];
}

/* As InnoDB does, a range also counts the entries that an open transaction has deleted. */
static bool count(const struct mkb_statistics *statistics, const struct mkb_range *range,
                  uint32_t partition, double *rows)
{
    const struct mkb_planner *planner = statistics->planner;
    /* The purge runs by a timer, and seldom comes between one commit and the next statement. */
    uint32_t commits = statistics->outlook == MKB_OUTLOOK_PURGED ? 1 : UINT32_MAX;
    struct mkb_scan *scan;
    struct mkb_found *row;
    bool read;

    if (!statistics->exact)
        return mkb_store_estimate(planner->table->rows, range, rows, planner->err);
    *rows = 0;
    if (range->key && !planner->has[MKB_PURGE_IS_PROMPT] &&
        !mkb_store_count_ghosts(planner->table->rows, range, commits, rows, planner->err))
        return false;
    if (!(scan = mkb_scan_open(planner->table->rows, range, planner->err)))
        return false;
    while ((read = mkb_scan_next(scan, &row, planner->err)) && row)
        *rows += (partition == ALL_PARTITIONS
                      ? mkb_partition_is_in(planner->finder->partitions, row->partition)
                      : row->partition == partition) &&
                 (!row->deleted || (range->key && planner->schema->transactional));
    mkb_scan_close(scan);
    return read;
}

/* What InnoDB's count of the table is off by, for the share of it that has so many rows. */
static double miscount(const struct mkb_statistics *statistics, double rows)
{
    const struct mkb_planner *planner = statistics->planner;
    const struct mkb_beliefs *beliefs = mkb_store_beliefs(planner->table->rows);
    double all = (double)mkb_store_count(planner->table->rows);
    /* Each partition saves its count when its own first rows come. */
    int64_t most_error =
        mkb_planner_is_partitioned(planner) ? MKB_MAX(beliefs->most_error, 0) : beliefs->most_error;
    bool few = statistics->outlook == MKB_OUTLOOK_FEW_ROWS ||
               statistics->outlook == MKB_OUTLOOK_ROWS_OF_RANGE;
    int64_t error = (few ? beliefs->least_error : most_error) +
                    (planner->has[MKB_ROLLBACK_CORRECTS_ROW_COUNT] ? -beliefs->rejected * few
                                                                   : beliefs->undone);

    return statistics->exact ? round((double)error * (all ? rows / all : 1)) : 0;
}

/* InnoDB never says that a table is empty. */
static bool count_table(const struct mkb_statistics *statistics, uint32_t partition, double *rows)
{
    const struct mkb_planner *planner = statistics->planner;

    *rows = (double)mkb_store_count(planner->table->rows);
    if (statistics->exact && mkb_planner_is_partitioned(planner) &&
        !count(statistics, &(struct mkb_range){0}, partition, rows))
        return false;
    if (planner->schema->transactional)
        *rows = fmax(*rows + miscount(statistics, *rows), 1);
    return true;
}

static uint32_t least_innodb_row(const struct mkb_schema *schema)
{
    uint32_t size = INNODB_ROW_HEADER + (schema->clustered ? 0 : INNODB_ROW_ID), nullable = 0;

    for (uint32_t i = 0; i < schema->column_count; i++) {
        const struct mkb_type *type = &schema->columns[i].type;

        if (schema->columns[i].is_virtual)
            continue;
        if (mkb_type_is_address(type) ||
            (type->kind == MKB_TYPE_CHAR && type->max_bytes == type->length))
            size += type->max_bytes;
        else if (type->prefix_size)
            size += 1 + (mkb_type_is_short_string(type) && type->max_bytes >= 128);
        else
            size += type->fixed_size;
        nullable += schema->columns[i].nullable;
    }
    return size + (uint32_t)mkb_bitmap_size(nullable);
}

static uint32_t key_length(const struct mkb_schema *schema, const struct mkb_key *key)
{
    uint32_t length = 0;

    for (uint32_t i = 0; i < key->part_count; i++) {
        const struct mkb_column *column = &schema->columns[key->parts[i].column];
        const struct mkb_type *type = &column->type;

        length +=
            column->nullable + (mkb_type_is_string(type) && type->kind != MKB_TYPE_CHAR ? 2 : 0);
        if (key->parts[i].prefix && type->collation)
            length += key->parts[i].prefix * type->collation->charset->max_bytes;
        else
            length += type->prefix_size ? type->max_bytes : type->fixed_size;
    }
    return length;
}

/* MariaDB asks each partition as if it were a table; MySQL's InnoDB answers for all at once. */
static bool asks_each_partition(const struct mkb_statistics *statistics)
{
    return as_mariadb(statistics) && statistics->exact &&
           mkb_planner_is_partitioned(statistics->planner);
}

bool mkb_statistics_read(struct mkb_statistics *statistics, struct mkb_planner *planner,
                         enum mkb_outlook outlook)
{
    const struct mkb_schema *schema = planner->schema;
    bool cached = planner->has[MKB_COSTS_KNOW_CACHED_PAGES],
         many = outlook == MKB_OUTLOOK_MANY_PAGES;
    double rows;

    *statistics = (struct mkb_statistics){.planner = planner,
                                          .page = cached && !many ? 0.25 : 1,
                                          .row = cached ? 0.1 : 0.2,
                                          .exact = mkb_store_count(planner->table->rows) <=
                                                   MKB_MOST_ROWS_COUNTED,
                                          .outlook = outlook};
    statistics->comparison = as_mariadb(statistics) ? 0.002 : statistics->row / 2;
    for (uint32_t i = 0; i < mkb_partition_count(planner->table); i++) {
        if (!mkb_partition_is_in(planner->finder->partitions, i))
            continue;
        statistics->partitions++;
        if (asks_each_partition(statistics) && !count_table(statistics, i, &rows))
            return false;
        statistics->rows += asks_each_partition(statistics) ? rows : 0;
    }
    if (schema->transactional) {
        const struct mkb_beliefs *beliefs = mkb_store_beliefs(planner->table->rows);

        statistics->pages = statistics->partitions * (1 + beliefs->has_layout_page) +
                            (many ? (double)beliefs->long_value_pages : 0);
        statistics->bytes = statistics->pages * MKB_INNODB_PAGE;
        statistics->most_rows = floor(2.0 * MKB_INNODB_PAGE / least_innodb_row(schema));
        statistics->block_size = MKB_INNODB_PAGE;
        statistics->row_id_size =
            schema->clustered ? key_length(schema, schema->keys) : INNODB_ROW_ID;
    } else {
        statistics->bytes = (double)mkb_store_file_size(planner->table->rows);
        statistics->pages = statistics->bytes / FILE_BLOCK + 2 * statistics->partitions;
        statistics->block_size = as_mariadb(statistics) ? FILE_BLOCK : MYISAM_KEY_BLOCK;
        statistics->row_id_size = MYISAM_ROW_ID;
    }
    return asks_each_partition(statistics) ||
           count_table(statistics, ALL_PARTITIONS, &statistics->rows);
}

bool mkb_statistics_vary(const struct mkb_statistics *statistics, enum mkb_outlook outlook)
{
    const struct mkb_table *table = statistics->planner->table;
    const struct mkb_beliefs *beliefs = mkb_store_beliefs(table->rows);
    bool varies = beliefs->least_error || beliefs->most_error || beliefs->rejected;

    if (outlook == MKB_OUTLOOK_MANY_PAGES) {
        varies = beliefs->long_value_pages;
    } else if (outlook == MKB_OUTLOOK_PURGED) {
        varies = false;
        for (uint32_t i = 0; i < table->schema->key_count; i++)
            varies |= mkb_store_has_ghosts(table->rows, &table->schema->keys[i]);
    }
    return varies && statistics->exact && table->schema->transactional;
}

uint32_t mkb_entry_size(const struct mkb_statistics *statistics, const struct mkb_planned_key *key)
{
    const struct mkb_schema *schema = statistics->planner->schema;

    return key->clustered && as_mariadb(statistics)
               ? mkb_server_row_size(schema)
               : key_length(schema, key->key) + statistics->row_id_size;
}

double mkb_cost_of_table_scan(const struct mkb_statistics *statistics, uint64_t limit)
{
    double rows = fmax(statistics->rows, 1), tests = rows * statistics->row;
    double whole =
        statistics->pages * statistics->page + tests + (as_mariadb(statistics) ? 2 : 2.1);

    /* With a LIMIT it is priced as a page for each row, to make the optimizer take a key. */
    if ((double)limit >= rows)
        return whole;
    return as_mariadb(statistics) ? fmax(whole, rows + tests + 1)
                                  : rows * statistics->page + tests + 2;
}

static double cost_of_copying(const struct mkb_statistics *statistics,
                              const struct mkb_planned_key *key, double entries)
{
    return entries * mkb_entry_size(statistics, key) / (statistics->block_size + 1) *
           statistics->row;
}

double mkb_cost_of_entries(const struct mkb_statistics *statistics,
                           const struct mkb_planned_key *key, double entries)
{
    double fill = as_mariadb(statistics) ? 0.75 : 0.5;
    double in_block = floor(statistics->block_size * fill / mkb_entry_size(statistics, key)) + 1;
    double blocks = (entries + in_block - 1) / in_block;

    return as_mariadb(statistics) ? floor(blocks) + cost_of_copying(statistics, key, entries)
                                  : blocks * statistics->page;
}

static double cost_of_clustered(const struct mkb_statistics *statistics, double seeks, double rows)
{
    if (rows <= 2 && !as_mariadb(statistics))
        return rows * statistics->page;
    return (seeks + rows / statistics->most_rows) * statistics->page;
}

double mkb_cost_of_lookup(const struct mkb_statistics *statistics, const struct mkb_path *path,
                          bool covers, double rows_found)
{
    double most_seeks = fmax(fmin(rows_found / 10, floor(statistics->pages) * 3), 2);

    if (path->key->clustered && (as_mariadb(statistics) || !covers))
        return cost_of_clustered(statistics, 1, path->rows);
    return covers ? mkb_cost_of_entries(statistics, path->key, path->rows)
                  : fmin(path->rows, most_seeks) * statistics->page;
}

double mkb_cost_of_sweep(const struct mkb_statistics *statistics, double rows)
{
    double blocks = fmax(ceil(statistics->bytes / FILE_BLOCK), 1);
    double busy = fmax(blocks * (1 - pow(1 - 1 / blocks, rows)), 1);

    if (!as_mariadb(statistics))
        return rows ? busy * statistics->page : 0;
    return mkb_rows_are_clustered(statistics->planner->schema)
               ? cost_of_clustered(statistics, rows, rows)
               : busy * 0.9 + blocks * 0.1 / 128;
}

/* MyISAM takes the place of a value among `total` entries as a fraction of its page. */
static double myisam_position(const struct mkb_statistics *statistics, double before, double total)
{
    if (as_mariadb(statistics))
        return before < total || !total ? before : (total - 0.5) / total * total;
    return floor((before + (before < total ? 1 : 0.5)) / (total + 1) * total + 0.5);
}

static bool estimate_range(const struct mkb_statistics *statistics, const struct mkb_range *range,
                           uint32_t partition, double total, double *rows)
{
    struct mkb_range below = {.key = range->key, .high = range->low, .high_open = !range->low_open};
    double before = 0;

    *rows = 1;
    if (range->unique)
        return true;
    if (!count(statistics, range, partition, rows))
        return false;
    if (!statistics->planner->schema->transactional) {
        if (range->low.size && !count(statistics, &below, partition, &before))
            return false;
        *rows = range->high.size ? myisam_position(statistics, before + *rows, total)
                                 : total + !as_mariadb(statistics);
        *rows -= range->low.size ? myisam_position(statistics, before, total) : 0;
    }
    *rows = fmax(floor(*rows + 0.5), 1);
    return true;
}

/* MariaDB counts a seek for each unique value that does not lie between two other ranges. */
static double count_seeks(const struct mkb_path *path)
{
    size_t first = 0, end = path->ranges.count;

    while (first < end && path->ranges.items[first].unique)
        first++;
    while (first < end && path->ranges.items[end - 1].unique)
        end--;
    return (double)(path->ranges.count - (end - first));
}

static double cost_of_ranges(const struct mkb_statistics *statistics, const struct mkb_path *path,
                             double rows, bool covers)
{
    double ranges = (double)path->ranges.count, tests = rows * statistics->row;

    if (as_mariadb(statistics))
        return ranges / 8 + tests + 0.02 +
               (path->key->clustered
                    ? cost_of_clustered(statistics, count_seeks(path), rows)
                    : cost_of_copying(statistics, path->key, rows) + (covers ? 0 : rows));
    if (path->key->clustered)
        return cost_of_clustered(statistics, ranges, rows) + tests + 0.01;
    return (covers ? mkb_cost_of_entries(statistics, path->key, rows)
                   : (ranges + rows) * statistics->page) +
           tests + 0.01;
}

static bool weigh_in(const struct mkb_statistics *statistics, struct mkb_path *path,
                     uint32_t partition, bool covers)
{
    double total = statistics->rows, sum = 0, rows;

    if (partition != ALL_PARTITIONS && !count_table(statistics, partition, &total))
        return false;
    for (size_t i = 0; i < path->ranges.count; i++) {
        if (!estimate_range(statistics, &path->ranges.items[i], partition, total, &rows))
            return false;
        sum += rows;
    }
    sum = as_mariadb(statistics) && statistics->outlook != MKB_OUTLOOK_ROWS_OF_RANGE
              ? fmin(sum, total)
              : sum;
    path->rows += sum;
    path->cost += cost_of_ranges(statistics, path, sum, covers);
    return true;
}

bool mkb_path_weigh(const struct mkb_statistics *statistics, struct mkb_path *path, bool covers)
{
    path->rows = path->cost = 0;
    if (!asks_each_partition(statistics))
        return weigh_in(statistics, path, ALL_PARTITIONS, covers);
    for (uint32_t i = 0; i < statistics->planner->table->partitioning.count; i++) {
        if (mkb_partition_is_in(statistics->planner->finder->partitions, i) &&
            !weigh_in(statistics, path, i, covers))
            return false;
    }
    return true;
}
