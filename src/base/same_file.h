/* For the commands that must not write over what they read. */
#ifndef MKB_BASE_SAME_FILE_H
#define MKB_BASE_SAME_FILE_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

/* Whether both exist and are one. `input` may be NULL, or "-" for standard input. */
static inline bool mkb_is_same_file(const char *input, const char *output)
{
    struct stat a, b;

    return input && strcmp(output, "-") != 0 && stat(output, &b) == 0 &&
           (strcmp(input, "-") ? stat(input, &a) : fstat(0, &a)) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino && !S_ISCHR(a.st_mode);
}

#endif
