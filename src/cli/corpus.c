#include "cli/command.h"
#include "mkbinlog/fuzz.h"

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_corpus_options options = {
        .seed = 1,
        .versions = cli_value(args, "versions"),
        .types = cli_value(args, "types"),
        .without_types = cli_value(args, "without-types"),
        .without_events = cli_value(args, "without-events"),
        .go_test = cli_value(args, "go"),
        .forms = (cli_flag(args, "events") ? MKB_CORPUS_EVENTS : 0) |
                 (cli_flag(args, "packets") ? MKB_CORPUS_PACKETS : 0) |
                 (cli_value(args, "go") ? MKB_CORPUS_GO : 0) |
                 (cli_flag(args, "dictionary") ? MKB_CORPUS_DICTIONARY : 0),
        .cancel = args->cancel,
    };
    const char *output;

    return cli_required(args, "output", &output, err) &&
           cli_number(args, "count", 1, 100000, &options.count, err) &&
           cli_number(args, "seed", 0, UINT64_MAX, &options.seed, err) &&
           cli_number(args, "max-size", 1, UINT64_MAX, &options.max_size, err) &&
           mkb_corpus(&options, output, cli_flag(args, "quiet") ? NULL : stdout, err);
}

const struct cli_command cli_corpus = {
    .name = "corpus",
    .synopsis = "-o DIR",
    .summary = "write small valid logs to seed a fuzzer",
    .description = "Each log adds something that those before it lack, and has its scenario and "
                   "its expected changes beside it. What they cover is printed. A LIST has commas "
                   "between its items.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "DIR", "where the files go, in place of an earlier corpus"},
            {"count", 'n', "N", "how many logs; 200 by default"},
            {"seed", 0, "N", "draw other logs; 1 by default"},
            {"versions", 0, "LIST", "only these, such as 5.7,8.0.36; or mysql, or mariadb"},
            {"types", 0, "LIST", "only these column types, such as int,varchar,json"},
            {"without-types", 0, "LIST", "none of these column types"},
            {"without-events", 0, "LIST", "none of these events, such as Transaction_payload"},
            {"max-size", 0, "BYTES", "no larger log; 131072 by default"},
            {"events", 0, NULL, "also write single events, each with its context"},
            {"packets", 0, NULL, "also write each log as the packets that a source sends"},
            {"go", 0, "TEST", "also write testdata/fuzz/TEST, for go test -fuzz"},
            {"dictionary", 0, NULL, "also write binlog.dict, for libFuzzer and AFL++"},
            {"quiet", 'q', NULL, "do not print what is covered"},
            {0},
        },
    .cancellable = true,
    .run = run,
};
