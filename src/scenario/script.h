/* An SQL script, as the texts that a client would send. Only a window of the file is in memory. */
#ifndef MKB_SCENARIO_SCRIPT_H
#define MKB_SCENARIO_SCRIPT_H

#include "sql/ast.h"

struct mkb_pool;
struct mkb_script;

/* Reads `text` if that is not NULL, and else the file. `path` must outlive the script. */
struct mkb_script *mkb_script_open(const char *path, const struct mkb_slice *text,
                                   struct mkb_error *err);
void mkb_script_close(struct mkb_script *script);

/* The next text, which holds until the next call and is empty only at the end. */
bool mkb_script_next(struct mkb_script *script, const struct mkb_sql_options *options,
                     struct mkb_slice *text, struct mkb_error *err);

/*
 * Empties `trees`, and is then mkb_sql_parse for the last text or a part of it. After a long text,
 * a worker of `pool`, which must outlive the script, parses the next one while this one runs.
 */
struct mkb_statement *mkb_script_parse(struct mkb_script *script, struct mkb_slice text,
                                       const struct mkb_sql_options *options, struct mkb_pool *pool,
                                       struct mkb_arena *trees, size_t *used,
                                       struct mkb_error *err);

/* Gives an error the place of a byte of the last text, unless it has one, and returns false. */
bool mkb_script_blame(const struct mkb_script *script, size_t offset, struct mkb_error *err);

/* Bytes used so far, and in all; the total is 0 if it is not known. */
void mkb_script_progress(const struct mkb_script *script, uint64_t *done, uint64_t *total);

#endif
