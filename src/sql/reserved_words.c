#include "sql/lexer.h"

/* Padded with NULs, so that one fixed-size comparison tells two apart. Each list is sorted. */
typedef char spelling[20];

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
static const spelling mysql_words[] = {
    "database", "generated", "get", "io_after_gtids", "io_before_gtids", "optimizer_costs",
    "option", "schema", "stored", "virtual",
};
static const spelling window_words[] = {
    "cube", "cume_dist", "dense_rank", "empty", "except", "first_value", "function", "grouping",
    "groups", "json_table", "lag", "last_value", "lateral", "lead", "nth_value", "ntile", "of",
    "over", "percent_rank", "rank", "recursive", "row", "row_number", "rows", "system", "window",
};
static const spelling qualify[] = {
    "intersect", "qualify", "tablesample",
};
static const spelling mariadb_words[] = {
    "current_role", "except", "intersect", "over", "recursive", "returning", "rows",
};
/* clang-format on */

static const struct {
    enum mkb_trait trait;
    const spelling *words;
    size_t count;
} by_version[] = {
    {MKB_RESERVES_MYSQL_WORDS, mysql_words, MKB_COUNT(mysql_words)},
    {MKB_RESERVES_WINDOW_WORDS, window_words, MKB_COUNT(window_words)},
    {MKB_RESERVES_QUALIFY, qualify, MKB_COUNT(qualify)},
    {MKB_RESERVES_MARIADB_WORDS, mariadb_words, MKB_COUNT(mariadb_words)},
};

static int compare_words(const void *a, const void *b)
{
    int first = *(const uint8_t *)a - *(const uint8_t *)b;

    return first ? first : memcmp(a, b, sizeof(spelling));
}

bool mkb_sql_is_reserved(const struct mkb_dialect *dialect, struct mkb_slice word)
{
    spelling lower = "";

    if (word.size >= sizeof lower)
        return false;
    for (size_t i = 0; i < word.size; i++)
        lower[i] = (char)mkb_lower(word.data[i]);
    for (size_t i = 0; i < MKB_COUNT(by_version); i++) {
        if (dialect->has[by_version[i].trait] &&
            bsearch(lower, by_version[i].words, by_version[i].count, sizeof(spelling),
                    compare_words))
            return true;
    }
    return bsearch(lower, everywhere, MKB_COUNT(everywhere), sizeof(spelling), compare_words);
}
