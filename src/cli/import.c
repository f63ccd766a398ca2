#include "mkbinlog/import.h"

#include <inttypes.h>

#include "cli/filter_options.h"

static void list_dropped(void *context, const char *what, uint64_t count)
{
    (void)context;
    fprintf(stderr, "dropped %" PRIu64 " x %s\n", count, what);
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_import_options options = {
        .mask = cli_flag(args, "mask"), .dropped = list_dropped, .cancel = args->cancel};
    struct mkb_import_summary summary;
    const char *output;
    bool ok = cli_filter(args, &options.filter, err) &&
              cli_required(args, "output", &output, err) &&
              mkb_import(args->operands[0], &options, output, &summary, err);

    if (ok && !cli_flag(args, "quiet"))
        fprintf(stderr,
                "%s %" PRIu64 " file%s, %" PRIu64 " transaction%s and %" PRIu64
                " event%s, with %" PRIu64 " raw event%s\n",
                options.mask ? "masked" : "imported", summary.files, cli_plural(summary.files),
                summary.transactions, cli_plural(summary.transactions), summary.events,
                cli_plural(summary.events), summary.raw_events, cli_plural(summary.raw_events));
    return ok;
}

const struct cli_command cli_import = {
    .name = "import",
    .synopsis = "LOG -o FILE.yaml [--mask]",
    .summary = "turn a log into a scenario that builds the same bytes",
    .description =
        "The scenario has a step for each event, with statements as text and rows as typed values. "
        "Edit a value or delete a transaction, and positions, lengths and checksums follow. LOG is "
        "a binlog or relay log, an index, a directory, or - for standard input.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "FILE", "the scenario to write, or - for standard output"},
            {"mask", 0, NULL, "replace all data by random values of the same shape"},
            CLI_FILTER_OPTIONS,
            {"quiet", 'q', NULL, "show no summary; what --mask drops is still listed"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .cancellable = true,
    .run = run,
};
