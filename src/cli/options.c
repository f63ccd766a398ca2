#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/command.h"

enum {
    MOST_OPTIONS = 48,
    FIRST_LONG_CODE = 256,
};

static const struct cli_option help_option = {.name = "help", .letter = 'h'};

bool cli_misuse(struct mkb_error *err, const char *format, ...)
{
    va_list args;

    *err = (struct mkb_error){.status = MKB_USAGE};
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    return false;
}

/* The index of `value` among the words of `choices`, or -1. */
static int find_choice(const char *choices, const char *value)
{
    for (int index = 0; *choices; index++) {
        size_t size = strcspn(choices, " ");

        if (size == strlen(value) && strncasecmp(choices, value, size) == 0)
            return index;
        choices += size + (choices[size] == ' ');
    }
    return -1;
}

/* A command's options in the forms that getopt_long takes. */
struct option_table {
    const struct cli_option *own[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 2];
    size_t count;
};

static void add_option(struct option_table *table, const struct cli_option *option)
{
    char *end = table->letters + strlen(table->letters);
    int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)table->count;

    if (option->letter) {
        end[0] = option->letter;
        end[1] = option->argument ? ':' : '\0';
    }
    table->own[table->count] = option;
    table->longs[table->count++] = (struct option){
        option->name, option->argument ? required_argument : no_argument, NULL, code};
}

static bool take_option(struct cli_args *args, const struct option_table *table, int code,
                        const char *word, struct mkb_error *err)
{
    if (code == ':')
        return cli_misuse(err, "%s needs a value", word);
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_option *option = table->own[i];

        if (table->longs[i].val != code)
            continue;
        if (option->choices && find_choice(option->choices, optarg) < 0)
            return cli_misuse(err, "--%s cannot be '%s'; choose one of: %s", option->name, optarg,
                              option->choices);
        args->given[args->given_count++] = (struct cli_given){option, optarg ? optarg : ""};
        return true;
    }
    if (optopt > 0 && optopt < FIRST_LONG_CODE && strncmp(word, "--", 2) != 0)
        return cli_misuse(err, "unknown option -%c", optopt);
    return cli_misuse(err, "unknown option %s", word);
}

bool cli_parse(struct cli_args *args, int argc, char **argv, struct mkb_error *err)
{
    const struct cli_command *command = args->command;
    struct option_table table = {.letters = ":"};
    size_t most_given = 0;
    int code;

    add_option(&table, &help_option);
    for (const struct cli_option *option = command->options; option && option->name; option++)
        add_option(&table, option);
    for (int i = 0; i < argc; i++) {
        most_given += strlen(argv[i]);
        if (command->takes_program && strcmp(argv[i], "--") == 0) {
            args->program = i + 1 < argc ? &argv[i + 1] : NULL;
            argc = i;
        }
    }
    args->given = calloc(most_given + 1, sizeof *args->given);
    args->values = calloc(most_given + 1, sizeof *args->values);
    if (!args->given || !args->values) {
        *err = (struct mkb_error){.status = MKB_NO_MEMORY, .message = "out of memory"};
        return false;
    }
    while ((code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1) {
        if (!take_option(args, &table, code, argv[optind - 1], err))
            return false;
    }
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    if (cli_flag(args, "help"))
        return true;
    if (args->operand_count > command->most_operands)
        return cli_misuse(err, "unexpected argument '%s'", args->operands[command->most_operands]);
    if (args->operand_count < command->least_operands)
        return cli_misuse(err, "an argument is missing");
    return true;
}

const char *const *cli_values(const struct cli_args *args, const char *name, size_t *count)
{
    *count = 0;
    for (size_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, name) == 0)
            args->values[(*count)++] = args->given[i].value;
    }
    args->values[*count] = NULL;
    return args->values;
}

static const struct cli_given *last_given(const struct cli_args *args, const char *name)
{
    for (size_t i = args->given_count; i--;) {
        if (strcmp(args->given[i].option->name, name) == 0)
            return &args->given[i];
    }
    return NULL;
}

const char *cli_value(const struct cli_args *args, const char *name)
{
    const struct cli_given *given = last_given(args, name);

    return given ? given->value : NULL;
}

bool cli_flag(const struct cli_args *args, const char *name)
{
    return last_given(args, name) != NULL;
}

bool cli_required(const struct cli_args *args, const char *name, const char **value,
                  struct mkb_error *err)
{
    *value = cli_value(args, name);
    return (*value && **value) || cli_misuse(err, "--%s is required", name);
}

bool cli_number(const struct cli_args *args, const char *name, uint64_t least, uint64_t most,
                uint64_t *number, struct mkb_error *err)
{
    const char *text = cli_value(args, name);
    char *end;

    if (!text)
        return true;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || *number < least || *number > most)
        return cli_misuse(err, "--%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                          name, least, most, text);
    return true;
}

size_t cli_choice(const struct cli_args *args, const char *name)
{
    const struct cli_given *given = last_given(args, name);

    return given ? (size_t)find_choice(given->option->choices, given->value) : 0;
}

bool cli_wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
