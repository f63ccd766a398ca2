#include "cli/filter_options.h"

#include <stdlib.h>

bool cli_filter(const struct cli_args *args, struct mkb_filter *filter, struct mkb_error *err)
{
    const char **tables = calloc(args->given_count + 1, sizeof *tables);

    *filter = (struct mkb_filter){
        .start_datetime = cli_value(args, "start-datetime"),
        .stop_datetime = cli_value(args, "stop-datetime"),
        .include_gtids = cli_value(args, "include-gtids"),
        .exclude_gtids = cli_value(args, "exclude-gtids"),
        .database = cli_value(args, "database"),
        .tables = tables,
    };
    if (!tables) {
        *err = (struct mkb_error){.status = MKB_NO_MEMORY, .message = "out of memory"};
        return false;
    }
    for (size_t at = 0; (tables[filter->table_count] = cli_next_value(args, "table", &at));)
        filter->table_count++;
    return cli_number(args, "start-position", 0, UINT64_MAX, &filter->start_position, err) &&
           cli_number(args, "stop-position", 1, UINT64_MAX, &filter->stop_position, err);
}

void cli_filter_free(struct mkb_filter *filter)
{
    free((void *)filter->tables);
}
