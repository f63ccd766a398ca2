/*
 * A new file waits aside, as DIR/.mkbinlog.tmp-NAME: making and removing a folder for them would
 * cost a small build a tenth of its time. A commit moves the earlier files aside and the new ones
 * into place, and undoes those moves if one fails.
 *
 * DIR/.mkbinlog has a line for each file: a hash of its first bytes, a space, its name. The hash
 * tells our mysql-bin.000001 from a real one that has been copied over it since.
 */
#include "base/staging.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"

#define LIST ".mkbinlog"
#define ASIDE ".mkbinlog.tmp-"

struct mkb_staging {
    struct mkb_path directory;
    int directory_fd;
    bool is_locked;
    const char *prefix; /* of what is aside */
    size_t first_made;  /* the length of the outermost directory that was made, or 0 */
    const char *folder; /* that the caller's names are in, or NULL */
    bool keeps_no_list;
    struct mkb_map earlier, staged; /* names */
};

static const char *name_at(const struct mkb_map *names, size_t index)
{
    return index < names->entries.count ? (const char *)names->entries.items[index].key.data : NULL;
}

const char *mkb_staging_name(const struct mkb_staging *staging, size_t index)
{
    return name_at(&staging->staged, index);
}

bool mkb_staging_has(const struct mkb_staging *staging, const char *name)
{
    return mkb_map_find(&staging->staged, mkb_slice_text(name));
}

void mkb_staging_enter(struct mkb_staging *staging, const char *folder)
{
    staging->folder = folder;
}

static struct mkb_path in_folder(const struct mkb_staging *staging, const char *name)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%s%s%s", staging->folder ? staging->folder : "",
             staging->folder ? "/" : "", name);
    return path;
}

static struct mkb_path in_directory(const struct mkb_staging *staging, const char *name)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%.3000s/%.1000s", staging->directory.text, name);
    return path;
}

struct mkb_path mkb_staging_final_path(const struct mkb_staging *staging, const char *name)
{
    return in_directory(staging, in_folder(staging, name).text);
}

void mkb_staging_keep_names(struct mkb_staging *staging)
{
    staging->prefix = ASIDE "/";
}

static struct mkb_path aside(const struct mkb_staging *staging, const char *name)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%s%.4000s", staging->prefix, name);
    return path;
}

struct mkb_path mkb_staging_path(const struct mkb_staging *staging, const char *name)
{
    return in_directory(staging, aside(staging, name).text);
}

static bool fail_on(const struct mkb_staging *staging, const char *name, const char *action,
                    struct mkb_error *err)
{
    struct mkb_path path = mkb_staging_final_path(staging, name);

    return mkb_fail_errno(err, path.text, action);
}

/* Makes the folders on the way to a name, and gives the length of the first that it made. */
static size_t make_folders(int at, struct mkb_path path)
{
    size_t first = 0;

    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdirat(at, path.text, 0777) == 0 && !first)
            first = (size_t)(slash - path.text);
    }
    return first;
}

/* Removes those of them that are empty and at least `shortest` long. */
static void remove_folders(int at, struct mkb_path path, size_t shortest)
{
    for (char *slash;
         (slash = strrchr(path.text, '/')) && (size_t)(slash - path.text) >= shortest;) {
        *slash = '\0';
        unlinkat(at, path.text, AT_REMOVEDIR);
    }
}

static struct mkb_path path_of(const char *name)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%s", name);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static bool is_aside(const char *name)
{
    return strncmp(name, ASIDE, strlen(ASIDE)) == 0;
}

static void remove_all_aside(const struct mkb_staging *staging)
{
    DIR *entries = opendir(staging->directory.text);

    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (is_aside(entry->d_name) && unlinkat(staging->directory_fd, entry->d_name, 0) != 0)
            nftw(in_directory(staging, entry->d_name).text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    closedir(entries);
}

/*
 * Whether a name stays inside the directory, passing no symbolic link. The last part may be
 * missing.
 */
static bool stays_inside(const struct mkb_staging *staging, const char *name)
{
    struct mkb_path path = path_of(name);
    struct stat status;

    for (char *part = path.text, *slash;; *slash = '/', part = slash + 1) {
        slash = strchrnul(part, '/');

        bool last = !*slash;

        *slash = '\0';
        if (!*part || !strcmp(part, ".") || !strcmp(part, "..") || is_aside(part))
            return false;
        if (last)
            return true;
        if (fstatat(staging->directory_fd, path.text, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            !S_ISDIR(status.st_mode))
            return false;
    }
}

static bool fingerprint(int at, const char *name, uint64_t *hash)
{
    uint8_t start[4096];
    int fd = openat(at, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, start, sizeof start);

    if (fd >= 0)
        close(fd);
    if (size >= 0)
        *hash = XXH3_64bits(start, (size_t)size);
    return size >= 0;
}

/* With `hash`, only if the file still starts as it did. */
static bool adopt(struct mkb_staging *staging, const char *name, const uint64_t *hash,
                  struct mkb_error *err)
{
    uint64_t found;
    struct stat status;

    if (!stays_inside(staging, name) ||
        fstatat(staging->directory_fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode))
        return true;
    if (hash && !fingerprint(staging->directory_fd, name, &found))
        return fail_on(staging, name, "read", err);
    return (hash && found != *hash) || mkb_map_insert(&staging->earlier, mkb_slice_text(name), err);
}

bool mkb_staging_adopt(struct mkb_staging *staging, struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%.*s", (int)MKB_MIN(name.size, sizeof path.text),
             (const char *)name.data);
    return adopt(staging, path.text, NULL, err);
}

void mkb_staging_keep_no_list(struct mkb_staging *staging)
{
    staging->keeps_no_list = true;
}

static bool read_list(struct mkb_staging *staging, struct mkb_error *err)
{
    FILE *list = fopen(mkb_staging_final_path(staging, LIST).text, "re");
    char line[sizeof(struct mkb_path)], *name;

    if (!list)
        return errno == ENOENT || fail_on(staging, LIST, "read", err);

    bool ok = adopt(staging, LIST, NULL, err);

    while (ok && fgets(line, sizeof line, list)) {
        uint64_t hash = strtoull(line, &name, 16);

        line[strcspn(line, "\r\n")] = '\0';
        ok = *name != ' ' || adopt(staging, name + 1, &hash, err);
    }
    ok = ok && (!ferror(list) || fail_on(staging, LIST, "read", err));
    fclose(list);
    return ok;
}

static bool refuse_data_directory(const struct mkb_staging *staging, struct mkb_error *err)
{
    static const char signs[][20] = {"auto.cnf",    "ibdata1",      "mysql.ibd",
                                     "ib_logfile0", "#innodb_redo", "aria_log_control",
                                     "mysql/db.frm"};

    for (size_t i = 0; i < MKB_COUNT(signs); i++) {
        if (faccessat(staging->directory_fd, signs[i], F_OK, 0) == 0) {
            mkb_fail(err, MKB_INVALID,
                     "this is a server's data directory (it has %s); choose another directory",
                     signs[i]);
            return mkb_error_in_file(err, staging->directory.text);
        }
    }
    return true;
}

static bool make_directory(struct mkb_staging *staging, const char *directory,
                           struct mkb_error *err)
{
    char *path = staging->directory.text;

    size_t size = directory ? strlen(directory) : 0;

    if (!directory) {
        snprintf(path, sizeof staging->directory, "%.2000s/mkbinlog-XXXXXX",
                 mkb_temporary_folder());
        staging->first_made = mkdtemp(path) ? strlen(path) : 0;
        return staging->first_made || mkb_fail_errno(err, path, "create");
    }
    if (!size || size > 3000)
        return mkb_fail(err, MKB_USAGE, "a directory's path has 1 to 3000 characters");
    while (size > 1 && directory[size - 1] == '/')
        size--;
    memcpy(path, directory, size);
    if (access(path, F_OK) == 0)
        return true;
    staging->first_made = make_folders(AT_FDCWD, staging->directory);
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST || mkb_fail_errno(err, path, "create the directory");
    if (!staging->first_made)
        staging->first_made = size;
    return true;
}

static bool open_directory(struct mkb_staging *staging, struct mkb_error *err)
{
    const char *path = staging->directory.text;

    staging->directory_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (staging->directory_fd < 0)
        return mkb_fail_errno(err, path, "open the directory");
    if (!staging->first_made && !refuse_data_directory(staging, err))
        return false;
    if (flock(staging->directory_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        staging->first_made = 0;
        mkb_fail(err, MKB_IO_ERROR,
                 "another command is writing here; wait, or choose another directory");
        return mkb_error_in_file(err, path);
    }
    staging->is_locked = true;
    if (staging->first_made)
        return true;
    remove_all_aside(staging); /* of a command that was killed */
    return faccessat(staging->directory_fd, ".", W_OK, 0) == 0 ||
           mkb_fail_errno(err, path, "write in the directory");
}

struct mkb_staging *mkb_staging_open(const char *directory, struct mkb_error *err)
{
    struct mkb_staging *staging = calloc(1, sizeof *staging);

    if (!staging) {
        mkb_fail_memory(err);
        return NULL;
    }
    staging->directory_fd = -1;
    staging->prefix = ASIDE;
    if (make_directory(staging, directory, err) && open_directory(staging, err) &&
        (staging->first_made || read_list(staging, err)))
        return staging;
    mkb_staging_free(staging);
    return NULL;
}

void mkb_staging_free(struct mkb_staging *staging)
{
    if (!staging)
        return;
    if (staging->is_locked)
        remove_all_aside(staging);
    if (staging->first_made)
        remove_folders(AT_FDCWD, mkb_staging_final_path(staging, ""), staging->first_made);
    if (staging->directory_fd >= 0)
        close(staging->directory_fd);
    mkb_map_free(&staging->earlier);
    mkb_map_free(&staging->staged);
    free(staging);
}

bool mkb_staging_replaces(const struct mkb_staging *staging, const char *path)
{
    char file[PATH_MAX], directory[PATH_MAX];

    if (!realpath(path, file) || !realpath(staging->directory.text, directory))
        return false;

    size_t size = strlen(directory) - !directory[1];

    return strncmp(file, directory, size) == 0 && file[size] == '/' &&
           mkb_map_find(&staging->earlier, mkb_slice_text(file + size + 1));
}

bool mkb_staging_check(const struct mkb_staging *staging, const char *name, struct mkb_error *err)
{
    struct mkb_path path = in_folder(staging, name);
    struct stat status;

    if (!stays_inside(staging, path.text))
        mkb_fail(err, MKB_INVALID,
                 "a file or a link is in the way; move it, or choose another directory");
    else if (fstatat(staging->directory_fd, path.text, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
             !mkb_map_find(&staging->earlier, mkb_slice_text(path.text)))
        mkb_fail(err, MKB_INVALID,
                 "mkbinlog did not write this file as it is now, and will not replace it; move it "
                 "away, or choose another directory");
    else
        return true;
    return mkb_error_in_file(err, mkb_staging_final_path(staging, name).text);
}

int mkb_staging_create(struct mkb_staging *staging, const char *name, struct mkb_error *err)
{
    struct mkb_path path = in_folder(staging, name);

    if (!mkb_staging_check(staging, name, err) ||
        !mkb_map_insert(&staging->staged, mkb_slice_text(path.text), err))
        return -1;
    path = aside(staging, path.text);
    make_folders(staging->directory_fd, path);

    int fd = openat(staging->directory_fd, path.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd < 0)
        fail_on(staging, name, "create", err);
    return fd;
}

int mkb_staging_reopen(const struct mkb_staging *staging, const char *name, struct mkb_error *err)
{
    int fd = openat(staging->directory_fd, aside(staging, in_folder(staging, name).text).text,
                    O_RDWR | O_CLOEXEC);

    if (fd < 0)
        fail_on(staging, name, "open", err);
    return fd;
}

bool mkb_staging_put(struct mkb_staging *staging, const char *name, struct mkb_slice bytes,
                     struct mkb_error *err)
{
    struct mkb_path path = mkb_staging_final_path(staging, name);
    int fd = mkb_staging_create(staging, name, err);

    if (fd >= 0 && !mkb_write(fd, bytes, path.text, err)) {
        close(fd);
        return false;
    }
    return fd >= 0 && mkb_close(&fd, path.text, err);
}

static bool write_list(struct mkb_staging *staging, struct mkb_error *err)
{
    struct mkb_buf list = {0};
    const char *name;
    uint64_t hash = 0;
    bool ok = true;

    mkb_put_text(&list, "# What mkbinlog wrote here, and so may replace.\n");
    for (size_t i = 0; ok && (name = mkb_staging_name(staging, i)); i++) {
        ok = fingerprint(staging->directory_fd, aside(staging, name).text, &hash) ||
             fail_on(staging, name, "read", err);
        mkb_put_format(&list, "%016" PRIx64 " %s\n", hash, name);
    }
    ok = ok && mkb_buf_check(&list, err) &&
         mkb_staging_put(staging, LIST, mkb_buf_slice(&list), err);
    mkb_buf_free(&list);
    return ok;
}

/*
 * The moves of a commit: each earlier file out of the directory, then each new one in. Both go
 * backwards, so that if the process is killed, a list is there for whatever files are.
 */
static bool move(const struct mkb_staging *staging, size_t index, bool undo, const char **name)
{
    size_t earlier = staging->earlier.entries.count;
    bool outwards = (index < earlier) != undo;
    char number[32];

    snprintf(number, sizeof number, ".earlier-%zu", index);
    *name = index < earlier
                ? name_at(&staging->earlier, earlier - 1 - index)
                : name_at(&staging->staged, earlier + staging->staged.entries.count - 1 - index);

    struct mkb_path hidden = aside(staging, index < earlier ? number : *name);

    if (!outwards) {
        make_folders(staging->directory_fd, path_of(*name));
        return renameat(staging->directory_fd, hidden.text, staging->directory_fd, *name) == 0;
    }
    if (renameat(staging->directory_fd, *name, staging->directory_fd, hidden.text) != 0)
        return errno == ENOENT;
    remove_folders(staging->directory_fd, path_of(*name), 1);
    return true;
}

bool mkb_staging_commit(struct mkb_staging *staging, struct mkb_error *err)
{
    const char *name;

    if (!staging->keeps_no_list && !write_list(staging, err))
        return false;
    for (size_t i = 0; i < staging->earlier.entries.count + staging->staged.entries.count; i++) {
        if (move(staging, i, false, &name))
            continue;
        fail_on(staging, name, "replace", err);
        remove_folders(staging->directory_fd, path_of(name), 1);
        while (i--)
            move(staging, i, true, &name);
        return false;
    }
    staging->first_made = 0;
    return true;
}
