#include "cli/command.h"

#define EACH_COMMAND(X)                                                                            \
    X(build)                                                                                       \
    X(verify)                                                                                      \
    X(dump) X(stats) X(diff) X(import) X(timeline) X(serve) X(corpus) X(damage) X(catalog)         \
        X(completion) X(manual)

#define DECLARE(name) extern const struct cli_command cli_##name __attribute__((weak));
#define ADDRESS(name) &cli_##name,

EACH_COMMAND(DECLARE)

const struct cli_command *const cli_commands[] = {EACH_COMMAND(ADDRESS) NULL};
const size_t cli_command_count = sizeof cli_commands / sizeof *cli_commands - 1;
