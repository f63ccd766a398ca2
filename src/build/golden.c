#include "build/golden.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/cursor.h"
#include "base/map.h"
#include "base/same_file.h"
#include "mkbinlog/inspect.h"
#include "scenario/source.h"

#define MANIFEST "manifest.xxh128"
#define IF_INTENDED "If the change is intended, add --update."

enum {
    HASH_DIGITS = 32,
    MOST_COPIED = 1 << 20, /* a larger file is known by its hash alone */
    SHOWN = 160,           /* bytes of a line that differs */
    MOST_MANIFEST = 64 << 20,
};

struct golden {
    const struct mkb_staging *built;
    const char *directory;
    mkb_cancel_flag cancel;
    bool has_manifest;
    struct mkb_buf manifest;
    struct mkb_map hashes; /* from a name to its digits in `manifest` */
    struct mkb_buf chunk;  /* after a digest: the whole file, if it is small enough to copy */
    struct mkb_error *err;
};

struct digest {
    char digits[HASH_DIGITS + 1];
    uint64_t size;
};

static struct mkb_path join(const char *directory, const char *name)
{
    struct mkb_path path;

    snprintf(path.text, sizeof path.text, "%.3050s/%.1000s", directory, name);
    return path;
}

static bool digest_file(struct golden *golden, const char *path, struct digest *digest)
{
    int fd = mkb_source_open(path, golden->err);
    bool ok = fd >= 0;
    XXH3_state_t state;

    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    digest->size = 0;
    do {
        golden->chunk.size = 0;
        ok = ok && mkb_source_read(fd, path, MOST_COPIED + 1, &golden->chunk, golden->err);
        XXH3_128bits_update(&state, golden->chunk.data, golden->chunk.size);
        digest->size += golden->chunk.size;
        ok = mkb_check_cancel(golden->cancel, golden->err) && ok;
    } while (ok && golden->chunk.size > MOST_COPIED);
    if (fd >= 0)
        close(fd);

    XXH128_hash_t hash = XXH3_128bits_digest(&state);

    snprintf(digest->digits, sizeof digest->digits, "%016" PRIx64 "%016" PRIx64, hash.high64,
             hash.low64);
    return ok;
}

static bool parse_manifest(struct golden *golden, const char *path)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_buf_slice(&golden->manifest));

    for (uint32_t number = 1; in.left; number++) {
        const uint8_t *end = memchr(in.at, '\n', in.left);
        struct mkb_slice line =
            mkb_slice_trim(mkb_take(&in, end ? (size_t)(end + 1 - in.at) : in.left));

        if (!line.size)
            continue;
        if (line.size < HASH_DIGITS + 3 || memcmp(line.data + HASH_DIGITS, "  ", 2) != 0) {
            mkb_fail(
                golden->err, MKB_INVALID,
                "expected 32 hex digits, two spaces and a file's name; --update rewrites this");
            return mkb_error_at_line(golden->err, path, number, 1);
        }

        struct mkb_map_entry *entry = mkb_map_insert(
            &golden->hashes, mkb_slice_of(line.data + HASH_DIGITS + 2, line.size - HASH_DIGITS - 2),
            golden->err);

        if (!entry)
            return false;
        entry->number = (uint64_t)(line.data - golden->manifest.data);
    }
    return true;
}

static bool read_manifest(struct golden *golden)
{
    struct mkb_path path = join(golden->directory, MANIFEST);

    if (access(path.text, F_OK) != 0)
        return errno == ENOENT || mkb_fail_errno(golden->err, path.text, "open");
    golden->has_manifest = true;
    return mkb_source_load(path.text, MOST_MANIFEST, &golden->manifest, golden->err) &&
           mkb_source_decode(&golden->manifest, path.text, golden->err) &&
           parse_manifest(golden, path.text);
}

static void golden_free(struct golden *golden)
{
    mkb_buf_free(&golden->manifest);
    mkb_buf_free(&golden->chunk);
    mkb_map_free(&golden->hashes);
}

#define differ(golden, name, ...)                                                                  \
    (mkb_fail((golden)->err, MKB_DIFFERENT, __VA_ARGS__),                                          \
     mkb_error_in_file((golden)->err, join((golden)->directory, name).text))

static bool explain_text(struct golden *golden, const char *copy, const char *built)
{
    struct mkb_buf texts[2] = {0};
    const char *paths[] = {copy, built};
    size_t at = 0, start = 0;
    bool ok = true;

    for (size_t i = 0; ok && i < 2; i++)
        ok = mkb_source_load(paths[i], MOST_COPIED, &texts[i], golden->err);
    for (; at < texts[0].size && at < texts[1].size && texts[0].data[at] == texts[1].data[at]; at++)
        start = texts[0].data[at] == '\n' ? at + 1 : start;
    if (ok) {
        const char *was = mkb_buf_text(&texts[0]), *is = mkb_buf_text(&texts[1]);

        start = texts[0].failed || texts[1].failed ? 0 : at - MKB_MIN(at - start, SHOWN / 2);
        mkb_fail(golden->err, MKB_DIFFERENT,
                 "the build differs here\n  golden: %.*s\n  built:  %.*s\n" IF_INTENDED,
                 (int)MKB_MIN(strcspn(was + start, "\n"), SHOWN), was + start,
                 (int)MKB_MIN(strcspn(is + start, "\n"), SHOWN), is + start);
        mkb_source_blame(&(struct mkb_source_text){copy, mkb_buf_slice(&texts[0])}, at,
                         golden->err);
    }
    mkb_buf_free(&texts[0]);
    mkb_buf_free(&texts[1]);
    return false;
}

/* Says how a built file differs from its golden copy: by event and field, or by line. */
static bool explain(struct golden *golden, const char *name)
{
    struct mkb_path built = mkb_staging_path(golden->built, name);
    struct mkb_path copy = join(golden->directory, name);
    struct mkb_error *err = golden->err;

    if (!mkb_is_digit((uint8_t)name[strlen(name) - 1]))
        return explain_text(golden, copy.text, built.text);
    if (mkb_diff(copy.text, built.text, NULL, NULL, err))
        return differ(golden, name,
                      "the built file has the same events in other bytes. " IF_INTENDED);
    if (err->status == MKB_DIFFERENT || err->status == MKB_CORRUPT) {
        size_t prefix = strlen(built.text) - strlen(name);

        /* That path will be gone when the message is read. */
        for (char *at; (at = strstr(err->message, built.text));)
            memmove(at, at + prefix, strlen(at + prefix) + 1);
        err->status = MKB_DIFFERENT;
        mkb_error_append(err, "\n" IF_INTENDED);
    }
    return false;
}

static bool compare_file(struct golden *golden, const char *name)
{
    const struct mkb_map_entry *listed = mkb_map_find(&golden->hashes, mkb_slice_text(name));
    struct mkb_path built = mkb_staging_path(golden->built, name);
    struct mkb_path copy = join(golden->directory, name);
    bool has_copy = access(copy.text, F_OK) == 0;
    struct digest actual, copied;

    if (golden->has_manifest ? !listed : !has_copy)
        return differ(golden, name,
                      "the build has this file, but the golden files do not. " IF_INTENDED);
    if (!digest_file(golden, built.text, &actual) ||
        (has_copy && !digest_file(golden, copy.text, &copied)))
        return false;
    if (has_copy && strcmp(actual.digits, copied.digits) != 0)
        return explain(golden, name);
    if (listed && memcmp(golden->manifest.data + listed->number, actual.digits, HASH_DIGITS) != 0)
        return differ(golden, name,
                      "the built file, of %" PRIu64 " bytes, has the hash %s, but " MANIFEST
                      " has %.32s; to see the field, run 'mkbinlog diff' against an earlier "
                      "build. " IF_INTENDED,
                      actual.size, actual.digits, golden->manifest.data + listed->number);
    return true;
}

static bool compare(struct golden *golden)
{
    const char *name;
    size_t count = 0;

    if (access(golden->directory, F_OK) != 0) {
        mkb_fail(golden->err, MKB_DIFFERENT, "there are no golden files yet; --update makes them");
        return mkb_error_in_file(golden->err, golden->directory);
    }
    if (!read_manifest(golden))
        return false;
    for (; (name = mkb_staging_name(golden->built, count)); count++) {
        if (!compare_file(golden, name))
            return false;
    }
    for (size_t i = 0; count < golden->hashes.entries.count; i++) {
        name = (const char *)golden->hashes.entries.items[i].key.data;
        if (!mkb_staging_has(golden->built, name))
            return differ(golden, name, "the build no longer has this file. " IF_INTENDED);
    }
    return true;
}

bool mkb_golden_compare(const struct mkb_staging *built, const char *directory,
                        mkb_cancel_flag cancel, struct mkb_error *err)
{
    struct golden golden = {.built = built, .directory = directory, .cancel = cancel, .err = err};
    bool ok = compare(&golden);

    golden_free(&golden);
    return ok;
}

static bool update(struct golden *golden, struct mkb_staging *staging)
{
    struct mkb_buf *manifest = &golden->manifest;
    struct mkb_error *err = golden->err;
    struct digest digest;
    const char *name;

    /* A damaged manifest still says which files were ours, as far as it goes. */
    if (!read_manifest(golden) && err->status != MKB_INVALID)
        return false;
    *err = (struct mkb_error){0};
    mkb_staging_keep_no_list(staging);
    for (size_t i = 0; i < golden->hashes.entries.count; i++) {
        if (!mkb_staging_adopt(staging, golden->hashes.entries.items[i].key, err))
            return false;
    }
    manifest->size = 0;
    for (size_t i = 0; (name = mkb_staging_name(golden->built, i)); i++) {
        /* With no manifest, the files that would be compared are the golden ones. */
        if (!golden->hashes.entries.count && !mkb_staging_adopt(staging, mkb_slice_text(name), err))
            return false;
        if (!digest_file(golden, mkb_staging_path(golden->built, name).text, &digest) ||
            !(digest.size > MOST_COPIED
                  ? mkb_staging_check(staging, name, err)
                  : mkb_staging_put(staging, name, mkb_buf_slice(&golden->chunk), err)))
            return false;
        mkb_put_format(manifest, "%s  %s\n", digest.digits, name);
    }
    return mkb_buf_check(manifest, err) && mkb_staging_adopt(staging, MKB_LITERAL(MANIFEST), err) &&
           mkb_staging_put(staging, MANIFEST, mkb_buf_slice(manifest), err) &&
           mkb_staging_commit(staging, err);
}

bool mkb_golden_update(const struct mkb_staging *built, const char *directory,
                       mkb_cancel_flag cancel, struct mkb_error *err)
{
    struct golden golden = {.built = built, .directory = directory, .cancel = cancel, .err = err};
    struct mkb_staging *staging = mkb_staging_open(directory, err);
    bool ok = staging && update(&golden, staging);

    mkb_staging_free(staging);
    golden_free(&golden);
    return ok;
}

bool mkb_golden_is_apart(const char *output, const char *golden, struct mkb_error *err)
{
    if (mkb_is_same_file(output, golden))
        return mkb_fail(err, MKB_USAGE,
                        "the output would replace the golden files; give each a directory");
    return true;
}
