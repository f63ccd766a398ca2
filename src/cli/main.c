#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_TROUBLE = 2,
};

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

/* A second signal finds the default handler again, and ends the program at once. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND}, before;

    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static int report(const struct cli_command *command, const struct mkb_error *err)
{
    char text[4096];

    fprintf(stderr, "%s%s\n",
            err->file[0] ? "" : "mkbinlog: ", mkb_error_format(err, text, sizeof text));
    switch (err->status) {
    case MKB_USAGE:
        if (command)
            fprintf(stderr, "Usage: mkbinlog %s %s (--help says more)\n", command->name,
                    command->synopsis);
        return EXIT_TROUBLE;
    case MKB_IO_ERROR:
    case MKB_NO_MEMORY:
    case MKB_INTERRUPTED:
        return EXIT_TROUBLE;
    default:
        return EXIT_BAD_INPUT;
    }
}

static int run_command(const struct cli_command *command, int argc, char **argv)
{
    struct cli_args args = {.command = command, .cancel = &caught_signal};
    struct mkb_error err = {0};
    bool ok = cli_parse(&args, argc, argv, &err);

    if (ok && cli_flag(&args, "help")) {
        cli_print_help(stdout, command);
    } else if (ok) {
        if (command->cancellable)
            catch_signals();
        ok = command->run(&args, &err);
    }
    free(args.given);
    free(args.values);
    fflush(stdout);
    /* Dying of the signal tells a shell that a loop around us is to stop too. */
    if (!ok && caught_signal)
        raise(caught_signal);
    return ok ? args.exit_status : report(command, &err);
}

static int dispatch(int argc, char **argv)
{
    struct mkb_error err;

    if (argc < 2) {
        cli_print_overview(stderr);
        return EXIT_TROUBLE;
    }
    bool asks_help =
        !strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
    const char *name = argv[asks_help ? 2 : 1];

    if (!name) {
        cli_print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        printf("mkbinlog %s\n", mkb_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < cli_command_count; i++) {
        if (strcmp(cli_commands[i]->name, name) != 0)
            continue;
        if (!asks_help)
            return run_command(cli_commands[i], argc - 1, argv + 1);
        cli_print_help(stdout, cli_commands[i]);
        return EXIT_SUCCESS;
    }
    cli_misuse(&err, "unknown command '%s'; 'mkbinlog --help' lists them", name);
    return report(NULL, &err);
}

int main(int argc, char **argv)
{
    /* Past a file size limit a write then fails, and the half-written output can be removed. */
    signal(SIGXFSZ, SIG_IGN);

    int status = dispatch(argc, argv);

    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        fprintf(stderr, "mkbinlog: cannot write to standard output: %s\n", strerror(errno));
        return EXIT_TROUBLE;
    }
    return status;
}
