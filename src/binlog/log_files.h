/* Which files a path means: itself, those of an index, or those of a directory. */
#ifndef MKB_BINLOG_LOG_FILES_H
#define MKB_BINLOG_LOG_FILES_H

#include "base/list.h"

/* A zeroed one is empty. */
struct mkb_log_files {
    MKB_LIST(const char *) paths; /* in the log's order */
    const char *index;            /* the index file that listed them, or NULL */
    struct mkb_arena arena;
};

bool mkb_log_files_find(struct mkb_log_files *files, const char *path, struct mkb_error *err);
bool mkb_log_files_add(struct mkb_log_files *files, struct mkb_slice path, struct mkb_error *err);
void mkb_log_files_free(struct mkb_log_files *files);

/* Whether this is a regular file that starts as a log does. */
bool mkb_file_is_log(const char *path);

/* The same, or a directory or an index. */
bool mkb_path_is_log(const char *path);

/* A path without its folders, also if they are written as on Windows. */
struct mkb_slice mkb_file_name_of(struct mkb_slice path);

/* Splits "mysql-bin.000012" into "mysql-bin." and 12; false for a name of another form. */
bool mkb_log_name_split(struct mkb_slice name, struct mkb_slice *stem, uint64_t *number);

#endif
