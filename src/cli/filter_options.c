#include "cli/filter_options.h"

bool cli_filter(const struct cli_args *args, struct mkb_filter *filter, struct mkb_error *err)
{
    *filter = (struct mkb_filter){
        .start_datetime = cli_value(args, "start-datetime"),
        .stop_datetime = cli_value(args, "stop-datetime"),
        .include_gtids = cli_value(args, "include-gtids"),
        .exclude_gtids = cli_value(args, "exclude-gtids"),
        .database = cli_value(args, "database"),
    };
    filter->tables = cli_values(args, "table", &filter->table_count);
    return cli_number(args, "start-position", 0, UINT64_MAX, &filter->start_position, err) &&
           cli_number(args, "stop-position", 1, UINT64_MAX, &filter->stop_position, err);
}
