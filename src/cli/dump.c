#include <unistd.h>

#include "cli/filter_options.h"

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_dump_options options = {
        .format = (enum mkb_dump_format)cli_choice(args, "format"),
        .client = cli_value(args, "client"),
        .tree_rows = 3,
        .skip_checksums = cli_flag(args, "skip-checksums"),
        .colour = cli_wants_colour(stdout),
        .terminal = isatty(STDOUT_FILENO),
    };

    /* A parent may have left this ignored, and `dump | head` is to end quietly. */
    signal(SIGPIPE, SIG_DFL);
    return cli_filter(args, &options.filter, err) &&
           cli_number(args, "rows", 0, UINT64_MAX, &options.tree_rows, err) &&
           mkb_dump(args->operands[0], &options, stdout, err);
}

const struct cli_command cli_dump = {
    .name = "dump",
    .synopsis = "LOG [--format FORMAT]",
    .summary = "show a log's events",
    .description = "tree shows each event under its transaction and statement. mysqlbinlog is the "
                   "text of mysqlbinlog -vv --base64-output=decode-rows. hex names each field's "
                   "bytes. jsonl has a line for each event, and changes for each changed row. LOG "
                   "is a binlog or relay log, an index, a directory, or - for standard input.",
    .options =
        (const struct cli_option[]){
            {"format", 'f', "FORMAT", "what to print; tree by default",
             "tree mysqlbinlog hex jsonl changes"},
            {"rows", 0, "N", "how many rows of each event the tree shows; 3 by default"},
            {"client", 0, "VERSION",
             "which mysqlbinlog's text to print; that of the log's version by default"},
            CLI_FILTER_OPTIONS,
            {"skip-checksums", 0, NULL, "go on past an event whose checksum is wrong"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
