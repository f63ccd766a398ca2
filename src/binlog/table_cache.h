/*
 * The tables that the current statement has mapped. Each statement repeats its maps, so those of
 * earlier statements are kept too, up to a limit, and a map that has not changed is not read again.
 */
#ifndef MKB_BINLOG_TABLE_CACHE_H
#define MKB_BINLOG_TABLE_CACHE_H

#include "base/map.h"
#include "binlog/table_map.h"
#include "dialect/charset_pins.h"

struct mkb_cached_table {
    struct mkb_mapped_table table;
    uint64_t table_id, statement;
    struct mkb_slice body;
};

/* A zeroed one is empty. */
struct mkb_table_cache {
    struct mkb_cached_table *recent[64]; /* by the id's low bits; most lookups end here */
    struct mkb_map by_id;
    struct mkb_arena arena;
    struct mkb_charset_pins charsets;
    size_t weight;
    uint64_t statement, serial;
    MKB_LIST(struct mkb_slice) fields; /* room for two images of any of the tables */
};

/* `body` is that of a table map with this id. NULL on failure. */
const struct mkb_mapped_table *mkb_table_cache_map(struct mkb_table_cache *cache, uint64_t table_id,
                                                   struct mkb_slice body,
                                                   const struct mkb_dialect *dialect,
                                                   struct mkb_error *err);

/* NULL unless the current statement has mapped this id. */
const struct mkb_mapped_table *mkb_table_cache_find(struct mkb_table_cache *cache,
                                                    uint64_t table_id);

/* Call it between events: the tables that were given out may end their life. */
void mkb_table_cache_end_statement(struct mkb_table_cache *cache);

/* Leaves it empty, and ready for use. */
void mkb_table_cache_clear(struct mkb_table_cache *cache);

#endif
