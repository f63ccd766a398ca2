/* The manual page, made from the same tables as --help. */
#include "cli/command.h"

static void print_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\n')
            fputs(text[1] == '\n' ? "\n.sp" : "\n.br\n\\&", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else
            putchar(*text);
    }
}

static void print_option(const struct cli_option *option)
{
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c, ", option->letter);
    fputs("\\-\\-", stdout);
    print_roff(option->name);
    printf("\\fR \\fI%s\\fR\n", option->argument ? option->argument : "");
    print_roff(option->help);
    if (option->choices) {
        fputs(": ", stdout);
        print_roff(option->choices);
    }
    putchar('\n');
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    (void)args;
    (void)err;
    printf(".TH MKBINLOG 1 \"\" \"mkbinlog %s\"\n"
           ".SH NAME\nmkbinlog \\- write and read MySQL binary logs with no server\n"
           ".SH SYNOPSIS\n.B mkbinlog\n.I COMMAND\n.RI [ OPTION ]...\n"
           ".SH DESCRIPTION\n%s\n.SH COMMANDS\n",
           mkb_version(), cli_purpose);
    for (size_t i = 0; i < cli_command_count; i++) {
        const struct cli_command *command = cli_commands[i];

        printf(".SS mkbinlog %s ", command->name);
        print_roff(command->synopsis);
        putchar('\n');
        print_roff(command->description);
        putchar('\n');
        for (const struct cli_option *option = command->options; option && option->name; option++)
            print_option(option);
    }
    printf(".SH EXIT STATUS\n%s\n", cli_exit_statuses);
    return true;
}

const struct cli_command cli_manual = {
    .name = "manual",
    .synopsis = "",
    .summary = "print the manual page",
    .description = "Prints the manual page as roff. Read it with: mkbinlog manual | man -l -",
    .run = run,
};
