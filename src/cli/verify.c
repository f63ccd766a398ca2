#include <inttypes.h>

#include "cli/command.h"
#include "mkbinlog/inspect.h"

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_log_totals totals;
    uint64_t rows;

    if (!mkb_verify(args->operands[0], &totals, err))
        return false;
    if (cli_flag(args, "quiet"))
        return true;
    rows = totals.inserts + totals.updates + totals.deletes;
    printf("ok: %" PRIu64 " file%s, %" PRIu64 " bytes, %" PRIu64 " event%s, %" PRIu64
           " transaction%s, %" PRIu64 " row%s (%" PRIu64 " inserted, %" PRIu64 " updated, %" PRIu64
           " deleted)\n",
           totals.files, cli_plural(totals.files), totals.bytes, totals.events,
           cli_plural(totals.events), totals.transactions, cli_plural(totals.transactions), rows,
           cli_plural(rows), totals.inserts, totals.updates, totals.deletes);
    if (totals.unchecked_events)
        printf("not checked: the rows of %" PRIu64 " event%s, whose sizes the log does not give\n",
               totals.unchecked_events, cli_plural(totals.unchecked_events));
    return true;
}

const struct cli_command cli_verify = {
    .name = "verify",
    .synopsis = "LOG",
    .summary = "check a log for damage",
    .description = "Checks checksums, positions, the order of events, each row, GTIDs, and that no "
                   "file is missing. A fault is reported with its file, offset and cause, and the "
                   "last good position. LOG is a binlog or relay log, an index, a directory, or - "
                   "for standard input.",
    .options =
        (const struct cli_option[]){{"quiet", 'q', NULL, "print nothing if all is well"}, {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
