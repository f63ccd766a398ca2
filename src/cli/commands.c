#include "cli/command.h"

extern const struct cli_command cli_build, cli_verify, cli_dump, cli_stats, cli_diff, cli_import,
    cli_timeline, cli_serve, cli_corpus, cli_damage, cli_catalog, cli_completion, cli_manual;

/* In the order of the help. */
const struct cli_command *const cli_commands[] = {
    &cli_build, &cli_verify, &cli_dump,   &cli_stats,   &cli_diff,       &cli_import, &cli_timeline,
    &cli_serve, &cli_corpus, &cli_damage, &cli_catalog, &cli_completion, &cli_manual,
};
const size_t cli_command_count = sizeof cli_commands / sizeof *cli_commands;
