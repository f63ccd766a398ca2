/* Building into a directory. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "build/build.h"
#include "build/golden.h"

/* Writes into reserved space cost less, so a large file is reserved ahead in such steps. */
enum {
    RESERVE_STEP = 16 << 20
};

static bool open_file(void *context, const char *name, struct mkb_error *err)
{
    struct mkb_directory_sink *sink = context;

    sink->path = mkb_staging_final_path(sink->staging, name);
    sink->fd = mkb_staging_create(sink->staging, name, err);
    return sink->fd >= 0;
}

static bool write_file(void *context, uint64_t offset, struct mkb_slice bytes,
                       struct mkb_error *err)
{
    const struct mkb_directory_sink *sink = context;
    uint64_t step = (offset + bytes.size) / RESERVE_STEP;

    if (step > offset / RESERVE_STEP)
        (void)fallocate(sink->fd, FALLOC_FL_KEEP_SIZE, (off_t)(step * RESERVE_STEP), RESERVE_STEP);
    return mkb_write_at(sink->fd, offset, bytes) || mkb_fail_errno(err, sink->path.text, "write");
}

static bool close_file(void *context, struct mkb_error *err)
{
    struct mkb_directory_sink *sink = context;
    struct stat status;

    if (fstat(sink->fd, &status) != 0 ||
        (status.st_size >= RESERVE_STEP && ftruncate(sink->fd, status.st_size) != 0))
        return mkb_fail_errno(err, sink->path.text, "write");
    return mkb_close(&sink->fd, sink->path.text, err);
}

static bool patch_file(void *context, const char *name, uint64_t offset, uint8_t byte,
                       struct mkb_error *err)
{
    const struct mkb_directory_sink *sink = context;
    struct mkb_path path = mkb_staging_final_path(sink->staging, name);
    bool is_open = sink->fd >= 0 && strcmp(path.text, sink->path.text) == 0;

    if (is_open)
        return write_file(context, offset, mkb_slice_of(&byte, 1), err);

    int fd = mkb_staging_reopen(sink->staging, name, err);

    if (fd >= 0 && !mkb_write_at(fd, offset, mkb_slice_of(&byte, 1))) {
        mkb_fail_errno(err, path.text, "write");
        close(fd);
        return false;
    }
    return fd >= 0 && mkb_close(&fd, path.text, err);
}

static bool write_index(void *context, const char *name, struct mkb_slice text,
                        struct mkb_error *err)
{
    const struct mkb_directory_sink *sink = context;

    return mkb_staging_put(sink->staging, name, text, err);
}

struct mkb_sink mkb_directory_sink(struct mkb_directory_sink *sink, struct mkb_staging *staging)
{
    sink->staging = staging;
    sink->fd = -1;
    return (struct mkb_sink){.context = sink,
                             .open = open_file,
                             .write = write_file,
                             .close = close_file,
                             .patch = patch_file,
                             .index = write_index};
}

void mkb_directory_sink_free(struct mkb_directory_sink *sink)
{
    if (sink->fd >= 0)
        close(sink->fd);
    sink->fd = -1;
}

bool mkb_build_stage(const struct mkb_scenario *scenario, const struct mkb_build_options *options,
                     struct mkb_staging *staging, struct mkb_build_summary *summary,
                     struct mkb_error *err)
{
    char index[sizeof scenario->settings.log_bin + sizeof ".index"];
    struct mkb_directory_sink sink;

    /* The index is written last, which would be late to learn that it is another's. */
    snprintf(index, sizeof index, "%s.index", scenario->settings.log_bin);
    if (!mkb_staging_check(staging, index, err))
        return false;

    bool ok = mkb_build_into(scenario, options, mkb_directory_sink(&sink, staging), staging,
                             summary, err);

    mkb_directory_sink_free(&sink);
    return ok;
}

static bool deliver(const struct mkb_build_options *options, struct mkb_staging *staging,
                    const char *directory, struct mkb_error *err)
{
    bool ok = !options->golden || (options->update_golden ? mkb_golden_update : mkb_golden_compare)(
                                      staging, options->golden, options->cancel, err);

    /* Logs that differ from the golden ones are what the user wants to look at next. */
    if (!ok && err->status != MKB_DIFFERENT)
        return false;
    return (!directory || mkb_staging_commit(staging, err)) && ok;
}

bool mkb_build_directory(const struct mkb_build_options *options, const char *directory,
                         struct mkb_build_summary *summary, struct mkb_error *err)
{
    if (!options->golden && (!directory || options->update_golden))
        return mkb_fail(err, MKB_USAGE, "give the directory of the %s",
                        options->update_golden ? "golden files to update" : "output");

    struct mkb_scenario *scenario = mkb_scenario_compile(&options->scenario, err);
    struct mkb_staging *staging = scenario ? mkb_staging_open(directory, err) : NULL;
    bool ok = staging &&
              (!options->golden || mkb_golden_is_apart(directory, options->golden, err)) &&
              mkb_build_stage(scenario, options, staging, summary, err) &&
              deliver(options, staging, directory, err);

    mkb_staging_free(staging);
    mkb_scenario_free(scenario);
    return ok;
}
