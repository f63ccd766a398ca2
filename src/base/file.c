#include "base/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int mkb_open_temporary(struct mkb_error *err)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];

    folder = folder && *folder ? folder : P_tmpdir;
    snprintf(path, sizeof path, "%s/mkbinlog-XXXXXX", folder);

    int descriptor = mkostemp(path, O_CLOEXEC);

    if (descriptor < 0)
        mkb_fail_errno(err, folder, "make a temporary file");
    else
        unlink(path);
    return descriptor;
}

bool mkb_write_at(int descriptor, uint64_t offset, struct mkb_slice bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t size =
            pwrite(descriptor, bytes.data + done, bytes.size - done, (off_t)(offset + done));

        if (size < 0)
            return false;
        done += (size_t)size;
    }
    return true;
}
