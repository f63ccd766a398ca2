#include "binlog/log_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "binlog/event.h"

enum {
    LEAST_NUMBER_DIGITS = 6
};

struct mkb_slice mkb_file_name_of(struct mkb_slice path)
{
    for (size_t i = path.size; i > 0; i--) {
        if (path.data[i - 1] == '/' || path.data[i - 1] == '\\')
            return mkb_slice_after(path, i);
    }
    return path;
}

bool mkb_log_name_split(struct mkb_slice name, struct mkb_slice *stem, uint64_t *number)
{
    const uint8_t *dot = name.size ? memrchr(name.data, '.', name.size) : NULL;

    if (!dot)
        return false;
    *stem = mkb_slice_of(name.data, (size_t)(dot + 1 - name.data));
    return name.size - stem->size >= LEAST_NUMBER_DIGITS &&
           mkb_parse_uint(mkb_slice_of(dot + 1, name.size - stem->size), number);
}

static bool is_index_name(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot && strcmp(dot, ".index") == 0;
}

bool mkb_file_is_log(const char *path)
{
    char magic[MKB_MAGIC_SIZE];
    struct stat status;
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_log = fd >= 0 && read(fd, magic, sizeof magic) == sizeof magic &&
                  memcmp(magic, MKB_MAGIC, sizeof magic) == 0;

    if (fd >= 0)
        close(fd);
    return is_log;
}

static bool is_directory(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mkb_path_is_log(const char *path)
{
    return is_directory(path) || is_index_name(path) || mkb_file_is_log(path);
}

bool mkb_log_files_add(struct mkb_log_files *files, struct mkb_slice path, struct mkb_error *err)
{
    const char *copy = mkb_arena_text(&files->arena, path, err);

    return copy && mkb_list_push_in(&files->arena, &files->paths, copy, err);
}

void mkb_log_files_free(struct mkb_log_files *files)
{
    mkb_arena_free(&files->arena);
    *files = (struct mkb_log_files){0};
}

static const char *join(struct mkb_log_files *files, struct mkb_slice folder, struct mkb_slice name,
                        struct mkb_error *err)
{
    char *path = mkb_arena_alloc(&files->arena, folder.size + name.size + 2, err);
    bool has_slash = !folder.size || folder.data[folder.size - 1] == '/';

    if (path)
        sprintf(path, "%.*s%s%.*s", (int)folder.size, folder.data, has_slash ? "" : "/",
                (int)name.size, name.data);
    return path;
}

/*
 * An index that was copied from a server still has that server's folders, so look beside it first.
 */
static bool add_listed(struct mkb_log_files *files, struct mkb_slice line, struct mkb_error *err)
{
    struct mkb_slice folder = mkb_slice_text(files->index);
    const char *beside, *as_written;

    folder.size -= mkb_file_name_of(folder).size;
    beside = join(files, folder, mkb_file_name_of(line), err);
    as_written = join(files, line.data[0] == '/' ? MKB_LITERAL("") : folder, line, err);
    if (!beside || !as_written)
        return false;
    if (access(beside, F_OK) != 0 && access(as_written, F_OK) == 0)
        beside = as_written;
    return mkb_list_push_in(&files->arena, &files->paths, beside, err);
}

static bool read_index(struct mkb_log_files *files, const char *path, struct mkb_error *err)
{
    char text[PATH_MAX];
    bool ok = (files->index = mkb_arena_text(&files->arena, mkb_slice_text(path), err));
    FILE *index = ok ? fopen(path, "re") : NULL;

    if (!index)
        return ok && mkb_fail_errno(err, path, "open");
    while (ok && fgets(text, sizeof text, index)) {
        bool has_bom = strncmp(text, "\xef\xbb\xbf", 3) == 0;
        struct mkb_slice line = mkb_slice_trim(mkb_slice_text(text + (has_bom ? 3 : 0)));

        if (!mkb_is_utf8(line))
            ok = mkb_fail(err, MKB_CORRUPT,
                          "an index is UTF-8 text, with a file's name on each line");
        else if (line.size)
            ok = add_listed(files, line, err);
    }
    if (ok && ferror(index))
        ok = mkb_fail_errno(err, path, "read");
    fclose(index);
    if (ok && !files->paths.count)
        ok = mkb_fail(err, MKB_CORRUPT, "the index lists no files");
    return ok || mkb_error_in_file(err, path);
}

static bool list_directory(struct mkb_log_files *files, const char *path, struct mkb_error *err)
{
    DIR *directory = opendir(path);
    const struct dirent *entry;
    bool ok = true;

    if (!directory)
        return mkb_fail_errno(err, path, "open");
    while (ok && (errno = 0, entry = readdir(directory))) {
        struct mkb_slice name = mkb_slice_text(entry->d_name), stem;
        const char *found;
        uint64_t number;

        if (name.data[0] == '.' ||
            !(is_index_name(entry->d_name) || mkb_log_name_split(name, &stem, &number)))
            continue;
        found = join(files, mkb_slice_text(path), name, err);
        ok = found && mkb_list_push_in(&files->arena, &files->paths, found, err);
    }
    if (ok && errno)
        ok = mkb_fail_errno(err, path, "read");
    closedir(directory);
    return ok;
}

/* Indexes first; then by stem, and by number, since 1000000 follows 999999. */
static int compare_paths(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    struct mkb_slice stem_a, stem_b;
    uint64_t number_a, number_b;

    if (is_index_name(a) != is_index_name(b))
        return is_index_name(a) ? -1 : 1;
    if (mkb_log_name_split(mkb_slice_text(a), &stem_a, &number_a) &&
        mkb_log_name_split(mkb_slice_text(b), &stem_b, &number_b)) {
        if (!mkb_slice_equal(stem_a, stem_b))
            return mkb_slice_compare(stem_a, stem_b);
        if (number_a != number_b)
            return number_a < number_b ? -1 : 1;
    }
    return strcmp(a, b);
}

static bool have_one_stem(const char *a, const char *b)
{
    size_t size = (size_t)(strrchr(a, '.') - a);

    return size == (size_t)(strrchr(b, '.') - b) && memcmp(a, b, size) == 0;
}

static bool read_directory(struct mkb_log_files *files, const char *path, struct mkb_error *err)
{
    const char *first, *other;
    size_t count;

    if (!list_directory(files, path, err))
        return false;
    count = files->paths.count;
    if (!count)
        return mkb_fail(err, MKB_INVALID,
                        "no log is here: neither an index nor a file named like mysql-bin.000001");
    qsort(files->paths.items, count, sizeof *files->paths.items, compare_paths);
    first = files->paths.items[0];
    other = files->paths.items[is_index_name(first) ? MKB_MIN(1, count - 1) : count - 1];
    if (is_index_name(first) == is_index_name(other) && !have_one_stem(first, other))
        return mkb_fail(err, MKB_USAGE, "several logs are here; name one, such as %s or %s", first,
                        other);
    if (!is_index_name(first))
        return true;
    files->paths.count = 0;
    return read_index(files, first, err);
}

bool mkb_log_files_find(struct mkb_log_files *files, const char *path, struct mkb_error *err)
{
    if (is_directory(path))
        return read_directory(files, path, err) || mkb_error_in_file(err, path);
    if (is_index_name(path))
        return read_index(files, path, err);
    return mkb_log_files_add(files, mkb_slice_text(path), err);
}
