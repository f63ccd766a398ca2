/* The options that choose events, for each command that takes them. */
#ifndef MKB_CLI_FILTER_OPTIONS_H
#define MKB_CLI_FILTER_OPTIONS_H

#include "cli/command.h"
#include "mkbinlog/inspect.h"

/* clang-format off */
#define CLI_FILTER_OPTIONS                                                                   \
    {"start-position", 'j', "N", "skip events before this offset of the first file"},        \
    {"stop-position", 0, "N", "stop at this offset of the last file"},                       \
    {"start-datetime", 0, "TIME", "start at the first event of this time or later (UTC)"},   \
    {"stop-datetime", 0, "TIME", "stop at the first event of this time or later (UTC)"},     \
    {"include-gtids", 0, "SET", "take only these transactions"},                             \
    {"exclude-gtids", 0, "SET", "leave out these transactions"},                             \
    {"database", 'd', "NAME", "take only this database's rows and statements"},              \
    {"table", 'T', "[DB.]NAME", "take only this table's rows; may be repeated"}
/* clang-format on */

/* The filter's tables hold until the next call of cli_values. */
bool cli_filter(const struct cli_args *args, struct mkb_filter *filter, struct mkb_error *err);

#endif
