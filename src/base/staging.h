/*
 * Output that appears whole or not at all. Files are written aside and moved into place by a
 * commit, so a failure, a full disk or a signal leaves the earlier output as it was. Nothing is
 * synced.
 */
#ifndef MKB_BASE_STAGING_H
#define MKB_BASE_STAGING_H

#include "base/file.h"

/*
 * The files of a directory. A commit replaces all that the last commit put there, which the hidden
 * file .mkbinlog lists, and never any other. A server's data directory is refused.
 */
struct mkb_staging;

/* Makes the directory if it is missing. With no `directory` the files are only ever temporary. */
struct mkb_staging *mkb_staging_open(const char *directory, struct mkb_error *err);

/* Drops what has not been committed, and the directories that were made for it. */
void mkb_staging_free(struct mkb_staging *staging);

/* For a caller with a list of its own: no .mkbinlog is written, and it names the earlier files. */
void mkb_staging_keep_no_list(struct mkb_staging *staging);
bool mkb_staging_adopt(struct mkb_staging *staging, struct mkb_slice name, struct mkb_error *err);

/* Before the first file, if they are to be read as one log: they wait under their own names. */
void mkb_staging_keep_names(struct mkb_staging *staging);

/* Whether a commit would take away the file at `path`, as one of the earlier ones. */
bool mkb_staging_replaces(const struct mkb_staging *staging, const char *path);

/* Puts the names of the calls below in a folder, until one with NULL, which a commit needs. */
void mkb_staging_enter(struct mkb_staging *staging, const char *folder);

/* Fails if a file that is not ours has this name. Creating one checks that too. */
bool mkb_staging_check(const struct mkb_staging *staging, const char *name, struct mkb_error *err);

/* A descriptor for the caller to close, or -1. `name` is relative, and may have folders in it. */
int mkb_staging_create(struct mkb_staging *staging, const char *name, struct mkb_error *err);
int mkb_staging_reopen(const struct mkb_staging *staging, const char *name, struct mkb_error *err);

bool mkb_staging_put(struct mkb_staging *staging, const char *name, struct mkb_slice bytes,
                     struct mkb_error *err);

/* The nth file's name, with its folder, or NULL. */
const char *mkb_staging_name(const struct mkb_staging *staging, size_t index);
bool mkb_staging_has(const struct mkb_staging *staging, const char *name);

struct mkb_path {
    char text[4096];
};

/* Where the file with a name from mkb_staging_name is until the commit. The name is at its end. */
struct mkb_path mkb_staging_path(const struct mkb_staging *staging, const char *name);

/* Where a file will be, for messages. */
struct mkb_path mkb_staging_final_path(const struct mkb_staging *staging, const char *name);

bool mkb_staging_commit(struct mkb_staging *staging, struct mkb_error *err);

/* One file, which replaces whatever has its name. "-", a pipe or a device is written directly. */
struct mkb_staged_file {
    int fd;
    const char *name; /* for messages */
    char *path, *aside;
};

bool mkb_staged_file_open(struct mkb_staged_file *file, const char *path, struct mkb_error *err);
bool mkb_staged_file_commit(struct mkb_staged_file *file, struct mkb_error *err);

/* After any mkb_staged_file_open. Drops the file unless it was committed. */
void mkb_staged_file_close(struct mkb_staged_file *file);

#endif
