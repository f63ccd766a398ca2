/* The options of every command that runs a scenario. */
#ifndef MKB_CLI_SCENARIO_INPUT_H
#define MKB_CLI_SCENARIO_INPUT_H

#include "cli/command.h"
#include "mkbinlog/scenario.h"

/* clang-format off */
#define CLI_SCENARIO_OPTIONS                                                                       \
    {"set", 0, "NAME=VALUE", "override a server setting, or the version; may be repeated"},        \
    {"seed", 0, "N", "override the scenario's seed"},                                              \
    {"sql", 0, NULL, "read the scenario as an SQL script, whatever its name"}
/* clang-format on */

static inline bool cli_scenario_input(const struct cli_args *args, const char *path,
                                      struct mkb_scenario_input *input, struct mkb_error *err)
{
    *input = (struct mkb_scenario_input){
        .path = path, .is_sql = cli_flag(args, "sql"), .has_seed = cli_value(args, "seed") != NULL};
    input->settings = cli_values(args, "set", &input->setting_count);
    return cli_number(args, "seed", 0, UINT64_MAX, &input->seed, err);
}

#endif
