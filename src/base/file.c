#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *mkb_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : P_tmpdir;
}

int mkb_open_temporary(const char *folder, struct mkb_error *err)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/mkbinlog-XXXXXX", folder);

    int fd = mkostemp(path, O_CLOEXEC);

    if (fd < 0)
        mkb_fail_errno(err, folder, "make a temporary file");
    else
        unlink(path);
    return fd;
}

bool mkb_write_at(int fd, uint64_t offset, struct mkb_slice bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t size = pwrite(fd, bytes.data + done, bytes.size - done, (off_t)(offset + done));

        if (size < 0)
            return false;
        done += (size_t)size;
    }
    return true;
}

bool mkb_read_at(int fd, uint64_t offset, void *to, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (uint8_t *)to + done, size - done, (off_t)(offset + done));

        if (got == 0)
            errno = ENODATA;
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

bool mkb_write(int fd, struct mkb_slice bytes, const char *name, struct mkb_error *err)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(fd, bytes.data + done, bytes.size - done);

        if (written < 0)
            return mkb_fail_errno(err, name, "write");
        done += (size_t)written;
    }
    return true;
}

bool mkb_close(int *fd, const char *name, struct mkb_error *err)
{
    int open_fd = *fd;

    *fd = -1;
    return open_fd < 0 || close(open_fd) == 0 || mkb_fail_errno(err, name, "write");
}
