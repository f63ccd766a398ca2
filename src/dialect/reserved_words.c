#include "dialect/reserved_words.h"

#include <stdlib.h>

#include "base/text.h"
#include "dialect/version_range.h"

/* Padded with NULs, so that one fixed-size comparison tells two apart. Each list is sorted. */
typedef char spelling[32];

/* clang-format off */
static const spelling everywhere[] = {
    "accessible", "add", "all", "alter", "analyze", "and", "as", "asc", "asensitive", "before",
    "between", "bigint", "binary", "blob", "both", "by", "call", "cascade", "case", "change",
    "char", "character", "check", "collate", "column", "condition", "constraint", "continue",
    "convert", "create", "cross", "current_date", "current_time", "current_timestamp",
    "current_user", "cursor", "databases", "day_hour", "day_microsecond", "day_minute",
    "day_second", "dec", "decimal", "declare", "default", "delayed", "delete", "desc", "describe",
    "deterministic", "distinct", "distinctrow", "div", "double", "drop", "dual", "each", "else",
    "elseif", "enclosed", "escaped", "exists", "exit", "explain", "false", "fetch", "float",
    "float4", "float8", "for", "force", "foreign", "from", "fulltext", "grant", "group", "having",
    "high_priority", "hour_microsecond", "hour_minute", "hour_second", "if", "ignore", "in",
    "index", "infile", "inner", "inout", "insensitive", "insert", "int", "int1", "int2", "int3",
    "int4", "int8", "integer", "interval", "into", "is", "iterate", "join", "key", "keys", "kill",
    "leading", "leave", "left", "like", "limit", "linear", "lines", "load", "localtime",
    "localtimestamp", "lock", "long", "longblob", "longtext", "loop", "low_priority", "match",
    "maxvalue", "mediumblob", "mediumint", "mediumtext", "middleint", "minute_microsecond",
    "minute_second", "mod", "modifies", "natural", "no_write_to_binlog", "not", "null", "numeric",
    "on", "optimize", "optionally", "or", "order", "out", "outer", "outfile", "partition",
    "precision", "primary", "procedure", "purge", "range", "read", "read_write", "reads", "real",
    "references", "regexp", "release", "rename", "repeat", "replace", "require", "resignal",
    "restrict", "return", "revoke", "right", "rlike", "schemas", "second_microsecond", "select",
    "sensitive", "separator", "set", "show", "signal", "smallint", "spatial", "specific", "sql",
    "sql_big_result", "sql_calc_found_rows", "sql_small_result", "sqlexception", "sqlstate",
    "sqlwarning", "ssl", "starting", "straight_join", "table", "terminated", "then", "tinyblob",
    "tinyint", "tinytext", "to", "trailing", "trigger", "true", "undo", "union", "unique", "unlock",
    "unsigned", "update", "usage", "use", "using", "utc_date", "utc_time", "utc_timestamp",
    "values", "varbinary", "varchar", "varcharacter", "varying", "when", "where", "while", "with",
    "write", "xor", "year_month", "zerofill",
};
/* clang-format on */

static const struct versioned_word {
    spelling word;
    struct mkb_version_range versions[2];
} by_version[] = {
    {"cube", {SINCE(8, 0, 2), NEVER}},
    {"cume_dist", {SINCE(8, 0, 2), NEVER}},
    {"current_role", {NEVER, ALWAYS}},
    {"database", {ALWAYS, NEVER}},
    {"delete_domain_id", {NEVER, ALWAYS}},
    {"dense_rank", {SINCE(8, 0, 2), NEVER}},
    {"do_domain_ids", {NEVER, ALWAYS}},
    {"empty", {SINCE(8, 0, 2), NEVER}},
    {"except", {SINCE(8, 0, 2), ALWAYS}},
    {"external", {SINCE(9, 4, 0), NEVER}},
    {"first_value", {SINCE(8, 0, 2), NEVER}},
    {"function", {SINCE(8, 0, 2), NEVER}},
    {"generated", {ALWAYS, NEVER}},
    {"get", {ALWAYS, NEVER}},
    {"grouping", {SINCE(8, 0, 2), NEVER}},
    {"groups", {SINCE(8, 0, 2), NEVER}},
    {"ignore_domain_ids", {NEVER, ALWAYS}},
    {"intersect", {SINCE(8, 0, 31), ALWAYS}},
    {"io_after_gtids", {ALWAYS, NEVER}},
    {"io_before_gtids", {ALWAYS, NEVER}},
    {"json_table", {SINCE(8, 0, 2), NEVER}},
    {"lag", {SINCE(8, 0, 2), NEVER}},
    {"last_value", {SINCE(8, 0, 2), NEVER}},
    {"lateral", {SINCE(8, 0, 2), NEVER}},
    {"lead", {SINCE(8, 0, 2), NEVER}},
    {"library", {SINCE(9, 2, 0), NEVER}},
    {"manual", {SINCE(8, 4, 0), NEVER}},
    {"master_bind", {BEFORE(8, 4, 0), NEVER}},
    {"master_demote_to_replica", {NEVER, SINCE(10, 10, 1)}},
    {"master_demote_to_slave", {NEVER, SINCE(10, 10, 1)}},
    {"master_ssl_verify_server_cert", {BEFORE(8, 4, 0), ALWAYS}},
    {"nth_value", {SINCE(8, 0, 2), NEVER}},
    {"ntile", {SINCE(8, 0, 2), NEVER}},
    {"of", {SINCE(8, 0, 2), NEVER}},
    {"offset", {NEVER, SINCE(10, 6, 0)}},
    {"optimizer_costs", {ALWAYS, NEVER}},
    {"option", {ALWAYS, NEVER}},
    {"over", {SINCE(8, 0, 2), ALWAYS}},
    {"page_checksum", {NEVER, ALWAYS}},
    {"parallel", {SINCE(8, 4, 0), NEVER}},
    {"parse_vcol_expr", {NEVER, ALWAYS}},
    {"percent_rank", {SINCE(8, 0, 2), NEVER}},
    {"portion", {NEVER, SINCE(10, 4, 3)}},
    {"qualify", {SINCE(8, 4, 0), NEVER}},
    {"rank", {SINCE(8, 0, 2), NEVER}},
    {"recursive", {SINCE(8, 0, 2), ALWAYS}},
    {"ref_system_id", {NEVER, ALWAYS}},
    {"returning", {NEVER, ALWAYS}},
    {"row", {SINCE(8, 0, 2), NEVER}},
    {"row_number", {SINCE(8, 0, 2), SINCE(10, 7, 0)}},
    {"rows", {SINCE(8, 0, 2), ALWAYS}},
    {"schema", {ALWAYS, NEVER}},
    {"sets", {SINCE(9, 6, 0), NEVER}},
    {"stats_auto_recalc", {NEVER, ALWAYS}},
    {"stats_persistent", {NEVER, ALWAYS}},
    {"stats_sample_pages", {NEVER, ALWAYS}},
    {"stored", {ALWAYS, NEVER}},
    {"system", {SINCE(8, 0, 2), NEVER}},
    {"tablesample", {SINCE(8, 4, 0), NEVER}},
    {"virtual", {ALWAYS, NEVER}},
    {"window", {SINCE(8, 0, 2), NEVER}},
};

static int compare_words(const void *a, const void *b)
{
    int first = *(const uint8_t *)a - *(const uint8_t *)b;

    return first ? first : memcmp(a, b, sizeof(spelling));
}

bool mkb_dialect_reserves(const struct mkb_dialect *dialect, struct mkb_slice word)
{
    spelling lower = "";

    if (word.size >= sizeof lower)
        return false;
    for (size_t i = 0; i < word.size; i++)
        lower[i] = (char)mkb_lower(word.data[i]);

    const struct versioned_word *found =
        bsearch(lower, by_version, MKB_COUNT(by_version), sizeof *found, compare_words);

    if (found)
        return mkb_dialect_within(dialect, found->versions);
    return bsearch(lower, everywhere, MKB_COUNT(everywhere), sizeof lower, compare_words);
}
