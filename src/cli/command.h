/* A command is one of these tables. Its help, manual page and completions are made from it. */
#ifndef MKB_CLI_COMMAND_H
#define MKB_CLI_COMMAND_H

#include <stdio.h>

#include "mkbinlog/core.h"

struct cli_option {
    const char *name;     /* "output", for --output */
    char letter;          /* 'o', or 0 */
    const char *argument; /* "DIR"; NULL for a flag */
    const char *help;     /* one phrase, with no full stop */
    const char *choices;  /* "tree hex": the only values, if they are few; else NULL */
};

struct cli_args;

struct cli_command {
    const char *name;
    const char *synopsis; /* "SCENARIO -o DIR" */
    const char *summary;  /* one phrase */
    const char *description;
    const struct cli_option *options; /* ends with a zeroed one */
    size_t least_operands, most_operands;
    bool takes_program; /* words after "--" are a command line to run, not operands */
    bool cancellable;   /* polls `cancel`, so that a signal leaves it time to clean up */
    bool (*run)(struct cli_args *args, struct mkb_error *err);
};

struct cli_given {
    const struct cli_option *option;
    const char *value;
};

struct cli_args {
    const struct cli_command *command;
    char **operands;
    size_t operand_count;
    char **program; /* NULL-terminated; NULL if none was given */
    struct cli_given *given;
    size_t given_count;
    const char **values; /* room for cli_values */
    mkb_cancel_flag cancel;
    int exit_status; /* for a command that succeeds and passes on another program's status */
};

extern const struct cli_command *const cli_commands[];
extern const size_t cli_command_count;

/* `argv[0]` is the command's name. Free `args->given` and `args->values` afterwards. */
bool cli_parse(struct cli_args *args, int argc, char **argv, struct mkb_error *err);

bool cli_flag(const struct cli_args *args, const char *name);

/* The last value given for an option, or NULL. */
const char *cli_value(const struct cli_args *args, const char *name);

/* All values of a repeated option, until the next call. */
const char *const *cli_values(const struct cli_args *args, const char *name, size_t *count);

bool cli_required(const struct cli_args *args, const char *name, const char **value,
                  struct mkb_error *err);

/* Leaves `*number` as it is if the option was not given. */
bool cli_number(const struct cli_args *args, const char *name, uint64_t least, uint64_t most,
                uint64_t *number, struct mkb_error *err);

/* The index of the option's value among its `choices`; 0 if it was not given. */
size_t cli_choice(const struct cli_args *args, const char *name);

/* Whether to colour this stream: it is a terminal, and NO_COLOR does not forbid it. */
bool cli_wants_colour(FILE *stream);

static inline const char *cli_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Fills a usage error and returns false. */
bool cli_misuse(struct mkb_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

extern const char cli_purpose[], cli_exit_statuses[];

void cli_print_overview(FILE *out);
void cli_print_help(FILE *out, const struct cli_command *command);

#endif
