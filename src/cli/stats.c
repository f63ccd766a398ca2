#include "cli/filter_options.h"

enum {
    MOST_LISTED = 1000
};

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_stats_options options = {.json =
                                            cli_flag(args, "json") || cli_choice(args, "format")};
    uint64_t top = 5;
    bool ok = cli_filter(args, &options.filter, err) &&
              cli_number(args, "top", 0, MOST_LISTED, &top, err);

    options.top = top;
    return ok && mkb_stats(args->operands[0], &options, stdout, err);
}

const struct cli_command cli_stats = {
    .name = "stats",
    .synopsis = "LOG [--json]",
    .summary = "sum up a log",
    .description =
        "Bytes and rows by table and by event type, a chart of the volume over time, and "
        "the largest and the longest transactions. LOG is a binlog or relay log, an "
        "index, a directory, or - for standard input.",
    .options =
        (const struct cli_option[]){
            {"format", 'f', "FORMAT", "what to print; text by default", "text json"},
            {"json", 0, NULL, "the same as --format json"},
            {"top", 'n', "N", "how many transactions to list; 5 by default"},
            CLI_FILTER_OPTIONS,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
