#include "mkbinlog/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/progress.h"
#include "cli/scenario_input.h"

/* N, N-M or N-. */
static bool read_files(const char *text, struct mkb_build_options *options, struct mkb_error *err)
{
    char *end;

    if (!text)
        return true;
    options->first_file = options->last_file = strtoull(text, &end, 10);
    if (*end == '-')
        options->last_file = *++end ? strtoull(end, &end, 10) : UINT32_MAX;
    if (*end || !options->first_file || options->last_file < options->first_file ||
        options->last_file > UINT32_MAX)
        return cli_misuse(err, "--files takes file numbers such as 3, 3-5 or 3-, not '%s'", text);
    return true;
}

static bool read_replica(const struct cli_args *args, struct mkb_replica_options *replica,
                         struct mkb_error *err)
{
    uint64_t server_id = 0;
    bool ok = cli_number(args, "replica-server-id", 1, UINT32_MAX, &server_id, err);

    replica->delay = cli_value(args, "replica-delay");
    replica->version = cli_value(args, "replica-version");
    replica->server_id = (uint32_t)server_id;
    replica->wanted = cli_flag(args, "replica") || replica->delay || replica->version || server_id;
    return ok;
}

static void show_progress(void *context, const struct mkb_build_summary *so_far, double share)
{
    cli_progress_show(context, share, so_far->bytes);
}

static void print_summary(const struct mkb_build_options *options,
                          const struct mkb_build_summary *summary, double seconds)
{
    fprintf(stderr,
            "Built %" PRIu64 " transaction%s, %" PRIu64 " row%s, %s in %" PRIu64
            " file%s, in %.*f s",
            summary->transactions, cli_plural(summary->transactions), summary->rows,
            cli_plural(summary->rows), cli_size((double)summary->bytes).text, summary->files,
            cli_plural(summary->files), seconds < 1 ? 3 : 1, seconds);
    fprintf(stderr, "%s%s%s.\n", options->first_file ? "; only the chosen files were written" : "",
            options->verify ? "; verified" : "",
            options->update_golden ? "; golden files updated"
            : options->golden      ? "; equal to the golden files"
                                   : "");
    if (!summary->transactions)
        fputs(
            "Nothing was logged. If this is a dump, make it with --set-gtid-purged=OFF, or else it "
            "turns sql_log_bin off.\n",
            stderr);
}

static bool build(struct cli_args *args, struct mkb_build_options *options, struct mkb_error *err)
{
    const char *output = cli_value(args, "output");
    bool streams = output && !strcmp(output, "-"), quiet = cli_flag(args, "quiet");
    struct mkb_build_summary summary;
    struct cli_progress progress;

    if (!options->golden && options->update_golden)
        return cli_misuse(err, "--update needs --golden DIR");
    if (!options->golden && !cli_required(args, "output", &output, err))
        return false;
    if (streams && isatty(STDOUT_FILENO))
        return cli_misuse(err, "a log is binary; pipe it, as in '-o - | mkbinlog dump -'");
    if (cli_progress_start(&progress) && !quiet) {
        options->progress = show_progress;
        options->progress_context = &progress;
    }

    bool ok = streams ? mkb_build_stream(options, STDOUT_FILENO, &summary, err)
                      : mkb_build_directory(options, output, &summary, err);
    double seconds = cli_progress_end(&progress);

    if (ok && !quiet)
        print_summary(options, &summary, seconds);
    return ok;
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_build_options options = {
        .verify = cli_flag(args, "verify"),
        .golden = cli_value(args, "golden"),
        .update_golden = cli_flag(args, "update"),
        .cancel = args->cancel,
    };
    uint64_t threads = 0;
    bool ok = cli_scenario_input(args, args->operands[0], &options.scenario, err) &&
              cli_number(args, "threads", 1, 1024, &threads, err) &&
              read_files(cli_value(args, "files"), &options, err) &&
              read_replica(args, &options.replica, err);

    options.threads = (unsigned)threads;
    if (cli_flag(args, "expect") || cli_value(args, "expect-format"))
        options.expect =
            cli_choice(args, "expect-format") ? MKB_EXPECT_MAXWELL : MKB_EXPECT_CHANGES;
    return ok && build(args, &options, err);
}

const struct cli_command cli_build = {
    .name = "build",
    .synopsis = "SCENARIO -o DIR",
    .summary = "write the binary logs that a server would write for a scenario",
    .description = "SCENARIO is a YAML file or a .sql script; - is standard input. The files "
                   "appear all at once and replace those of an earlier build, never any others.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "DIR", "where the logs go; - streams one file to standard output"},
            CLI_SCENARIO_OPTIONS,
            {"threads", 0, "N", "use at most N threads, which never changes a byte"},
            {"verify", 0, NULL, "decode the logs, and compare them with what the scenario did"},
            {"golden", 0, "DIR", "compare with golden files, and show the first difference"},
            {"update", 0, NULL, "rewrite the golden files"},
            {"expect", 0, NULL, "also write changes.jsonl and each table's final rows"},
            {"expect-format", 0, "FORMAT", "the form of changes.jsonl", "changes maxwell"},
            {"replica", 0, NULL,
             "also write a replica's relay log and binlog: DIR/relay, DIR/replica"},
            {"replica-delay", 0, "TIME", "the replica applies each transaction this much later"},
            {"replica-server-id", 0, "N", "the replica's server id (2)"},
            {"replica-version", 0, "VERSION", "the replica's version (the source's)"},
            {"files", 0, "N[-M]", "write only the files with these numbers, with the same bytes"},
            {"quiet", 'q', NULL, "show no progress bar and no summary"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .cancellable = true,
    .run = run,
};
