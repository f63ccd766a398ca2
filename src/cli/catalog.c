#include "mkbinlog/catalog.h"

#include <string.h>

#include "cli/command.h"
#include "cli/progress.h"

static void list(void)
{
    const struct mkb_catalog_entry *entry;

    printf("%-24s %s\n", "NAME", "A CONSUMER MUST");
    for (size_t i = 0; (entry = mkb_catalog_at(i)); i++) {
        printf("%-24s %s", entry->name, entry->must);
        if (entry->versions)
            printf(" [%s]", entry->versions);
        if (entry->large)
            printf(" [%s]", entry->large);
        putchar('\n');
    }
}

static bool show(const char *name, struct mkb_error *err)
{
    const struct mkb_catalog_entry *entry = mkb_catalog_find(name, err);

    if (entry)
        fputs(entry->scenario, stdout);
    return entry;
}

static void note_skipped(void *context, const struct mkb_catalog_entry *entry, const char *reason)
{
    (void)context;
    fprintf(stderr, "Skipped %s: %s.\n", entry->name, reason);
}

static bool build(struct cli_args *args, struct mkb_error *err)
{
    bool quiet = cli_flag(args, "quiet");
    struct mkb_catalog_options options = {
        .names = (const char *const *)args->operands + 1,
        .name_count = args->operand_count - 1,
        .expect = cli_choice(args, "expect-format") ? MKB_EXPECT_MAXWELL : MKB_EXPECT_CHANGES,
        .cancel = args->cancel,
        .skipped = quiet ? NULL : note_skipped,
    };
    struct mkb_build_summary total;
    const char *output;

    if (options.name_count == 1 && !strcmp(options.names[0], "all"))
        options.name_count = 0;
    options.settings = cli_values(args, "set", &options.setting_count);
    if (!cli_required(args, "output", &output, err))
        return false;
    if (!strcmp(output, "-"))
        return cli_misuse(err, "fixtures need a directory; to stream one, pipe 'catalog show NAME' "
                               "to 'build - -o -'");
    if (!mkb_catalog_build(&options, output, &total, err))
        return false;
    if (!quiet)
        fprintf(stderr, "Built %s of logs, with their answers.\n",
                cli_size((double)total.bytes).text);
    return true;
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    const char *action = args->operand_count ? args->operands[0] : "list";

    if (!strcmp(action, "build"))
        return args->operand_count > 1 ? build(args, err)
                                       : cli_misuse(err, "name the entries to build, or say all");
    if (args->given_count)
        return cli_misuse(err, "--%s is for 'catalog build'", args->given[0].option->name);
    if (!strcmp(action, "show"))
        return args->operand_count == 2 ? show(args->operands[1], err)
                                        : cli_misuse(err, "name one entry to show");
    if (strcmp(action, "list") != 0 || args->operand_count > 1)
        return cli_misuse(err, "say list, show NAME or build NAME");
    list();
    return true;
}

const struct cli_command cli_catalog = {
    .name = "catalog",
    .synopsis = "[list | show NAME | build all|NAME... -o DIR]",
    .summary = "list, print or build ready-made fixtures of what breaks consumers",
    .description =
        "show prints an entry's scenario. build writes each entry's logs, expected "
        "answers and scenario to DIR/NAME, all at once and in place of an earlier build's. "
        "all leaves out the large entries, and those that the version lacks.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "DIR", "where the entries' folders go"},
            {"set", 0, "NAME=VALUE", "override a server setting, or the version; may be repeated"},
            {"expect-format", 0, "FORMAT", "the form of changes.jsonl", "changes maxwell"},
            {"quiet", 'q', NULL, "show neither what is skipped nor a summary"},
            {0},
        },
    .most_operands = SIZE_MAX,
    .cancellable = true,
    .run = run,
};
