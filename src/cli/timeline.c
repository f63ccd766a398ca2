#include "mkbinlog/timeline.h"

#include <string.h>
#include <strings.h>

#include "cli/scenario_input.h"

static bool choose_format(const struct cli_args *args, const char *path,
                          enum mkb_timeline_format *format, struct mkb_error *err)
{
    static const char *const endings[] = {".txt", ".svg", ".html"};
    const char *ending = strrchr(path, '.');

    *format = (enum mkb_timeline_format)cli_choice(args, "format");
    if (cli_value(args, "format") || strcmp(path, "-") == 0)
        return true;
    for (*format = MKB_TIMELINE_TEXT; ending && *format <= MKB_TIMELINE_HTML; ++*format) {
        if (strcasecmp(ending, endings[*format]) == 0)
            return true;
    }
    return cli_misuse(err, "end the name '%s' in .html, .svg or .txt, or give --format", path);
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_timeline_options options = {.cancel = args->cancel};
    const char *path = cli_value(args, "output") ? cli_value(args, "output") : "-";
    uint64_t limit = 0;
    bool ok = cli_scenario_input(args, args->operands[0], &options.scenario, err) &&
              cli_number(args, "limit", 1, 100000, &limit, err) &&
              choose_format(args, path, &options.format, err);

    options.limit = limit;
    return ok && mkb_timeline_write(&options, path, err);
}

const struct cli_command cli_timeline = {
    .name = "timeline",
    .synopsis = "SCENARIO [-o FILE]",
    .summary = "draw a scenario's sessions against time, beside the order in the log",
    .description = "It prints text, unless FILE ends in .svg, for slides, or in .html, for a page "
                   "that steps through the scenario and opens each event.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "FILE", "write to this .html, .svg or .txt file"},
            {"format", 0, "FORMAT", "the form, whatever the file's name", "text svg html"},
            {"limit", 0, "N", "show about N statements (200), and fold the rest"},
            CLI_SCENARIO_OPTIONS,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .cancellable = true,
    .run = run,
};
