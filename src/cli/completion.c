/* Shell completions, made from the same tables as --help. */
#include <string.h>

#include "cli/command.h"

static void print_bash_options(const struct cli_command *command)
{
    printf("    %s)\n        words='--help", command->name);
    for (const struct cli_option *option = command->options; option && option->name; option++)
        printf(" --%s", option->name);
    puts("'");
    for (const struct cli_option *option = command->options; option && option->name; option++) {
        if (option->choices)
            printf("        [[ $3 == --%s ]] && choices='%s'\n", option->name, option->choices);
    }
    puts("        ;;");
}

static void print_bash(void)
{
    puts("_mkbinlog() {\n    local words= choices=\n    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < cli_command_count; i++)
        print_bash_options(cli_commands[i]);
    fputs("    esac\n    ((COMP_CWORD == 1)) && choices='--help --version", stdout);
    for (size_t i = 0; i < cli_command_count; i++)
        printf(" %s", cli_commands[i]->name);
    puts("'\n    [[ -z $choices && $2 == -* ]] && choices=$words\n"
         "    COMPREPLY=($(compgen -W \"$choices\" -- \"$2\"))\n"
         "}\ncomplete -o default -F _mkbinlog mkbinlog");
}

/* Inside single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_zsh_options(const struct cli_command *command)
{
    printf("%s) _arguments -S '*:file:_files'", command->name);
    for (const struct cli_option *option = command->options; option && option->name; option++) {
        printf(" \\\n    '*--%s%s[", option->name, option->argument ? "=" : "");
        print_quoted(option->help, "[]:\\");
        if (option->choices)
            printf("]:value:(%s)'", option->choices);
        else
            printf("]%s'", option->argument ? ":value:_files" : "");
    }
    puts(" ;;");
}

static void print_zsh(void)
{
    puts("#compdef mkbinlog\nif ((CURRENT == 2)); then\n    local -a commands=(");
    for (size_t i = 0; i < cli_command_count; i++) {
        printf("        '%s:", cli_commands[i]->name);
        print_quoted(cli_commands[i]->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command commands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (size_t i = 0; i < cli_command_count; i++)
        print_zsh_options(cli_commands[i]);
    puts("esac");
}

static void print_fish_options(const struct cli_command *command)
{
    for (const struct cli_option *option = command->options; option && option->name; option++) {
        printf("complete -c mkbinlog -n '__fish_seen_subcommand_from %s' -l %s", command->name,
               option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (option->choices)
            printf(" -x -a '%s'", option->choices);
        printf("%s -d '", option->argument ? " -r" : "");
        print_quoted(option->help, "\\");
        puts("'");
    }
}

static void print_fish(void)
{
    for (size_t i = 0; i < cli_command_count; i++) {
        printf("complete -c mkbinlog -n __fish_use_subcommand -f -a %s -d '",
               cli_commands[i]->name);
        print_quoted(cli_commands[i]->summary, "\\");
        puts("'");
        print_fish_options(cli_commands[i]);
    }
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    const char *shell = args->operands[0];

    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else if (strcmp(shell, "fish") == 0)
        print_fish();
    else
        return cli_misuse(err, "unknown shell '%s'", shell);
    return true;
}

const struct cli_command cli_completion = {
    .name = "completion",
    .synopsis = "bash|zsh|fish",
    .summary = "print a shell's completions",
    .description = "Prints the script that completes commands and options in a shell.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
