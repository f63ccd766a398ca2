/* Building to a caller's function, and through one into memory. */
#include <stdio.h>

#include "build/build.h"

struct callback {
    mkb_build_writer *writer;
    void *context;
    char file[256];
};

static bool call(const struct callback *callback, const char *file, uint64_t offset,
                 struct mkb_slice bytes, struct mkb_error *err)
{
    return callback->writer(callback->context, file, offset, bytes) ||
           mkb_fail(err, MKB_INTERRUPTED, "the writer has stopped the build");
}

static bool open_file(void *context, const char *name, struct mkb_error *err)
{
    struct callback *callback = context;

    (void)err;
    snprintf(callback->file, sizeof callback->file, "%s", name);
    return true;
}

static bool write_file(void *context, uint64_t offset, struct mkb_slice bytes,
                       struct mkb_error *err)
{
    const struct callback *callback = context;

    return call(callback, callback->file, offset, bytes, err);
}

static bool patch_file(void *context, const char *name, uint64_t offset, uint8_t byte,
                       struct mkb_error *err)
{
    return call(context, name, offset, mkb_slice_of(&byte, 1), err);
}

static bool write_index(void *context, const char *name, struct mkb_slice text,
                        struct mkb_error *err)
{
    return call(context, name, 0, text, err);
}

bool mkb_build_callback(const struct mkb_build_options *options, mkb_build_writer *writer,
                        void *context, struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct callback callback = {writer, context};
    const struct mkb_sink sink = {.context = &callback,
                                  .ordered = true,
                                  .open = open_file,
                                  .write = write_file,
                                  .close = mkb_sink_close_nothing,
                                  .patch = patch_file,
                                  .index = write_index};
    struct mkb_scenario *scenario = mkb_build_compile_for_sink(options, err);
    bool ok = scenario && mkb_build_into(scenario, options, sink, NULL, summary, err);

    mkb_scenario_free(scenario);
    return ok;
}

struct memory {
    MKB_LIST(struct mkb_built_file) files;
    struct mkb_buf last; /* the bytes of the last file */
    struct mkb_error err;
};

static bool keep(void *context, const char *name, uint64_t offset, struct mkb_slice bytes)
{
    struct memory *memory = context;

    if (memory->err.status)
        return false;
    if (!memory->files.count ||
        strcmp(name, memory->files.items[memory->files.count - 1].name) != 0) {
        for (size_t i = memory->files.count; offset && i--;) {
            if (!strcmp(name, memory->files.items[i].name))
                return memcpy(memory->files.items[i].bytes + offset, bytes.data, bytes.size);
        }
        if (!mkb_list_add(&memory->files, &memory->err))
            return false;
        memory->files.items[memory->files.count - 1].name = strdup(name);
        memory->last = (struct mkb_buf){0};
    }

    struct mkb_built_file *file = &memory->files.items[memory->files.count - 1];

    if (offset < file->size)
        return memcpy(file->bytes + offset, bytes.data, bytes.size);
    mkb_put_slice(&memory->last, bytes);
    file->bytes = memory->last.data;
    file->size = memory->last.size;
    return (file->name && !memory->last.failed) || mkb_fail_memory(&memory->err);
}

bool mkb_build_memory(const struct mkb_build_options *options, struct mkb_built_files *built,
                      struct mkb_build_summary *summary, struct mkb_error *err)
{
    struct memory memory = {0};
    bool ok = mkb_build_callback(options, keep, &memory, summary, err);

    *built = (struct mkb_built_files){memory.files.items, memory.files.count};
    if (memory.err.status)
        *err = memory.err;
    if (!ok)
        mkb_built_files_free(built);
    return ok;
}

void mkb_built_files_free(struct mkb_built_files *built)
{
    for (size_t i = 0; i < built->count; i++) {
        free(built->files[i].name);
        free(built->files[i].bytes);
    }
    free(built->files);
    *built = (struct mkb_built_files){0};
}
