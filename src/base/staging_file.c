/* One file that appears whole. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/staging.h"

/* Beside the file's real path, so that a symbolic link stays one and the rename is atomic. */
static bool open_aside(struct mkb_staged_file *file, const struct stat *earlier,
                       struct mkb_error *err)
{
    char aside[sizeof(struct mkb_path)];

    file->path = earlier ? realpath(file->name, NULL) : strdup(file->name);
    if (!file->path)
        return mkb_fail_errno(err, file->name, "create");

    const char *slash = strrchr(file->path, '/');
    int folder = slash ? (int)(slash + 1 - file->path) : 0;

    for (unsigned attempt = 0; file->fd < 0; attempt++) {
        snprintf(aside, sizeof aside, "%.*s.mkbinlog.%u.tmp", folder, file->path, attempt);
        file->fd = open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        earlier ? earlier->st_mode & 0777 : 0666);
        if (file->fd < 0 && errno != EEXIST)
            return mkb_fail_errno(err, file->name, "create");
    }
    file->aside = strdup(aside);
    if (!file->aside)
        unlink(aside);
    return file->aside || mkb_fail_memory(err);
}

bool mkb_staged_file_open(struct mkb_staged_file *file, const char *path, struct mkb_error *err)
{
    bool is_stdout = !strcmp(path, "-");
    struct stat status;
    bool exists = !is_stdout && stat(path, &status) == 0;

    *file = (struct mkb_staged_file){.fd = -1, .name = is_stdout ? "standard output" : path};
    if (!is_stdout && (!exists || S_ISREG(status.st_mode)))
        return open_aside(file, exists ? &status : NULL, err);
    file->fd =
        is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
    return file->fd >= 0 || mkb_fail_errno(err, file->name, "open");
}

bool mkb_staged_file_commit(struct mkb_staged_file *file, struct mkb_error *err)
{
    if (!mkb_close(&file->fd, file->name, err))
        return false;
    if (file->aside && rename(file->aside, file->path) != 0)
        return mkb_fail_errno(err, file->name, "replace");
    free(file->aside);
    file->aside = NULL;
    return true;
}

void mkb_staged_file_close(struct mkb_staged_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    if (file->aside)
        unlink(file->aside);
    free(file->aside);
    free(file->path);
    *file = (struct mkb_staged_file){.fd = -1};
}
