#include "cli/command.h"
#include "mkbinlog/inspect.h"

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_diff_options options = {.ignore_volatile = cli_flag(args, "ignore-volatile")};
    uint64_t limit = 10;

    if (!cli_number(args, "limit", 1, SIZE_MAX, &limit, err))
        return false;
    options.limit = limit;
    if (mkb_diff(args->operands[0], args->operands[1], &options, stdout, err))
        return true;
    /* The differences have been printed, and are no failure of the command. */
    args->exit_status = 1;
    return err->status == MKB_DIFFERENT;
}

const struct cli_command cli_diff = {
    .name = "diff",
    .synopsis = "LOG LOG",
    .summary = "show where two logs differ",
    .description = "Compares event by event, and names the first fields that differ. Sizes, "
                   "positions and checksums are named only if nothing else differs. The exit "
                   "status is 0 if the logs are the same, and 1 if they are not.",
    .options =
        (const struct cli_option[]){
            {"ignore-volatile", 0, NULL,
             "set aside what differs between two runs of a real server"},
            {"limit", 'n', "N", "how many differences to show; 10 by default"},
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
