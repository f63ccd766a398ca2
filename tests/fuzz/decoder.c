/* The input is a log file. It goes to verify, to each format of dump, stats, import and diff. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "mkbinlog.h"
#include "target.h"

static bool read_rows(const uint8_t *data, size_t size, struct mkb_error *err)
{
    struct mkb_binlog *binlog = mkb_binlog_open_memory("input", data, size, err);
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;
    bool ok = binlog;

    while (ok && (ok = mkb_binlog_next_event(binlog, &event, err)) && event) {
        while ((ok = mkb_binlog_next_row(binlog, &row, err)) && row)
            continue;
    }
    mkb_binlog_close(binlog);
    return ok;
}

static void inspect(const char *path, bool odd, FILE *out)
{
    struct mkb_error err = {0};

    insist_on_cause(mkb_verify(path, NULL, &err), &err);
    for (int format = MKB_DUMP_TREE; format <= MKB_DUMP_CHANGES; format++) {
        const struct mkb_dump_options options = {.format = format, .tree_rows = 2, .terminal = odd};

        err = (struct mkb_error){0};
        insist_on_cause(mkb_dump(path, &options, out, &err), &err);
    }
    err = (struct mkb_error){0};
    insist_on_cause(mkb_stats(path, &(struct mkb_stats_options){.top = 2, .json = odd}, out, &err),
                    &err);
    err = (struct mkb_error){0};
    insist_on_cause(
        mkb_import(path, &(struct mkb_import_options){.mask = odd}, "/dev/null", NULL, &err), &err);
    err = (struct mkb_error){0};
    mkb_diff(path, path, &(struct mkb_diff_options){.ignore_volatile = odd}, out, &err);
    insist(err.status != MKB_DIFFERENT, "a log differs from itself");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mkb_error err = {0};
    char path[32];

    insist_on_cause(read_rows(data, size, &err), &err);

    int file = memfd_create("input", MFD_CLOEXEC);
    FILE *out = fopen("/dev/null", "we");

    insist(file >= 0 && out && mkb_write_at(file, 0, mkb_slice_of(data, size)), "no scratch file");
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    inspect(path, size % 2, out);
    fclose(out);
    close(file);
    return 0;
}
