#include <string.h>

#include "cli/command.h"

enum {
    LINE_WIDTH = 80,
    HELP_COLUMN = 26,
};

const char cli_purpose[] =
    "mkbinlog writes the binary logs that a MySQL or MariaDB server would write for a "
    "scenario, with no server. It reads, checks and serves real ones too.";
const char cli_exit_statuses[] =
    "0 success; 1 the input is wrong, damaged or different; 2 wrong usage or an I/O failure.";

/* Continues a line that has reached `column`, and indents further lines to `margin`. */
static int print_wrapped(FILE *out, const char *text, int column, int margin)
{
    while (*text) {
        int size = (int)strcspn(text, " \n");

        if (column > margin && column + 1 + size > LINE_WIDTH) {
            column = fprintf(out, "\n%*s", margin, "") - 1;
        } else if (column > margin) {
            column += fprintf(out, " ");
        }
        column += fprintf(out, "%.*s", size, text);
        for (text += size; *text == ' ' || *text == '\n'; text++) {
            if (*text == '\n')
                column = fprintf(out, "\n%*s", margin, "") - 1;
        }
    }
    return column;
}

void cli_print_overview(FILE *out)
{
    print_wrapped(out, cli_purpose, 0, 0);
    fputs("\n\nUsage: mkbinlog COMMAND [OPTION]...\n"
          "       mkbinlog COMMAND --help\n"
          "       mkbinlog --version\n\n",
          out);
    for (size_t i = 0; i < cli_command_count; i++)
        fprintf(out, "  %-11s %s\n", cli_commands[i]->name, cli_commands[i]->summary);
    print_wrapped(out, cli_exit_statuses, fprintf(out, "\nExit status:") - 1, 0);
    fputc('\n', out);
}

static void print_option(FILE *out, const struct cli_option *option)
{
    int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");

    column += fprintf(out, "--%s", option->name);
    if (option->argument)
        column += fprintf(out, " %s", option->argument);
    if (column > HELP_COLUMN - 2)
        fprintf(out, "\n%*s", HELP_COLUMN, "");
    else
        fprintf(out, "%*s", HELP_COLUMN - column, "");
    column = print_wrapped(out, option->help, HELP_COLUMN, HELP_COLUMN);
    if (option->choices) {
        column += fprintf(out, ":");
        print_wrapped(out, option->choices, column, HELP_COLUMN);
    }
    fputc('\n', out);
}

void cli_print_help(FILE *out, const struct cli_command *command)
{
    fprintf(out, "Usage: mkbinlog %s %s\n\n", command->name, command->synopsis);
    print_wrapped(out, command->description, 0, 0);
    fputs(command->options ? "\n\n" : "\n", out);
    for (const struct cli_option *option = command->options; option && option->name; option++)
        print_option(out, option);
}
