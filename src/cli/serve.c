#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/scenario_input.h"
#include "mkbinlog/serve.h"

enum {
    MYSQL_PORT = 3306,
    SIGNAL_STATUS_BASE = 128,
};

static struct mkb_server *volatile running;
static volatile pid_t child;
static volatile sig_atomic_t child_status;

/* Not every child is the command: a shell hands its own over by exec, and process 1 gets orphans.
 */
static void stop_if_child_has_ended(int wait_options)
{
    pid_t awaited = child;
    int status;

    if (awaited <= 0 || waitpid(awaited, &status, wait_options) != awaited)
        return;
    child = 0;
    child_status = status;
    mkb_server_stop(running);
}

/* With a command, the server lasts as long as that does, and passes a signal to stop on to it. */
static void on_signal(int number)
{
    int saved = errno;
    pid_t command = child;

    if (number == SIGCHLD)
        stop_if_child_has_ended(WNOHANG);
    else if (command > 0)
        kill(command, number);
    else if (running)
        mkb_server_stop(running);
    errno = saved;
}

static void handle_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};

    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}

static void print_note(void *context, const char *line)
{
    (void)context;
    fprintf(stderr, "mkbinlog: %s\n", line);
}

static bool start_program(char **program, const struct mkb_serve_options *options, const char *port,
                          struct mkb_error *err)
{
    const char *host = options->address;
    posix_spawnattr_t attributes;
    sigset_t defaults;
    pid_t started;

    if (strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0)
        host = "127.0.0.1";
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    int cause = setenv("MKBINLOG_HOST", host, 1) || setenv("MKBINLOG_PORT", port, 1) ||
                        setenv("MKBINLOG_USER", options->user ? options->user : "root", 1) ||
                        setenv("MYSQL_HOST", host, 1) || setenv("MYSQL_TCP_PORT", port, 1) ||
                        (options->password && (setenv("MKBINLOG_PASSWORD", options->password, 1) ||
                                               setenv("MYSQL_PWD", options->password, 1)))
                    ? errno
                    : posix_spawnp(&started, program[0], NULL, &attributes, program, environ);

    posix_spawnattr_destroy(&attributes);
    if (cause) {
        cli_misuse(err, "cannot run '%s': %s", program[0], strerror(cause));
        err->status = MKB_IO_ERROR;
        return false;
    }
    child = started;
    stop_if_child_has_ended(WNOHANG);
    return true;
}

static bool serve(struct cli_args *args, const struct mkb_serve_options *options,
                  struct mkb_error *err)
{
    char port[8];

    snprintf(port, sizeof port, "%u", mkb_server_port(running));
    handle_signals();
    if (*args->cancel)
        return true;
    /* A command's output is its own, so beside one the line goes to stderr. */
    fprintf(args->program ? stderr : stdout, "ready on %s:%s\n", options->address, port);
    fflush(stdout);
    if (args->program && !start_program(args->program, options, port, err))
        return false;

    bool ok = mkb_server_run(running, err);

    if (!args->program)
        return ok;
    if (!ok)
        on_signal(SIGTERM);
    stop_if_child_has_ended(0);

    int status = child_status;

    args->exit_status =
        WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
    return ok;
}

static const char *chosen_password(const struct cli_args *args)
{
    const char *inherited = getenv("MKBINLOG_PASSWORD");

    if (cli_flag(args, "password") || cli_flag(args, "no-password"))
        return cli_value(args, "password");
    return inherited && *inherited ? inherited : NULL;
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    uint64_t port = MYSQL_PORT, login_seconds = 0;
    struct mkb_serve_options options = {
        .script = cli_value(args, "script"),
        .address = cli_flag(args, "bind") ? cli_value(args, "bind") : "127.0.0.1",
        .user = cli_value(args, "user"),
        .password = chosen_password(args),
        .no_password = cli_flag(args, "no-password"),
        .certificate = cli_value(args, "tls-cert"),
        .key = cli_value(args, "tls-key"),
        .no_tls = cli_flag(args, "no-tls"),
        .note = print_note,
        .cancel = args->cancel,
    };

    if (args->program)
        port = 0;
    if (!cli_number(args, "port", 0, UINT16_MAX, &port, err) ||
        !cli_scenario_input(args, args->operands[0], &options.input, err) ||
        !cli_number(args, "login-timeout", 1, 3600, &login_seconds, err))
        return false;
    if (options.key && !options.certificate)
        return cli_misuse(err, "--tls-key needs --tls-cert");
    options.port = (uint16_t)port;
    options.login_seconds = (unsigned)login_seconds;
    signal(SIGPIPE, SIG_IGN);

    struct mkb_server *server = running = mkb_server_open(&options, err);
    bool ok = server && serve(args, &options, err);

    running = NULL;
    mkb_server_close(server);
    return ok;
}

const struct cli_command cli_serve = {
    .name = "serve",
    .synopsis = "SCENARIO|LOG [--port N] [-- COMMAND...]",
    .summary = "be a replication source that real consumers connect to",
    .description =
        "Serves a scenario or existing logs over MySQL's protocol, and prints 'ready on "
        "ADDRESS:PORT' once it listens. With a COMMAND it runs that, with MKBINLOG_HOST, "
        "MKBINLOG_PORT and MKBINLOG_USER set, and exits with its status. A scenario on loopback "
        "needs no password; existing logs and any other address need --password or --no-password.",
    .options =
        (const struct cli_option[]){
            {"port", 'P', "N", "3306 by default, and any free one for 0 or with a COMMAND"},
            {"bind", 0, "ADDRESS", "listen there, not on 127.0.0.1"},
            {"user", 'u', "NAME", "the user whose password it is; root by default"},
            {"password", 0, "TEXT",
             "ask for this password; MKBINLOG_PASSWORD does the same and stays out of process "
             "lists"},
            {"no-password", 0, NULL, "let anyone in"},
            {"tls-cert", 0, "FILE", "a PEM certificate, in place of a self-signed one"},
            {"tls-key", 0, "FILE", "its key, if that is not in the same file"},
            {"no-tls", 0, NULL, "do not offer TLS"},
            {"login-timeout", 0, "SECONDS", "the time that a client has to log in; 10 by default"},
            {"script", 0, "FILE", "take the 'serve' key, with its faults, from this YAML file"},
            CLI_SCENARIO_OPTIONS,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .takes_program = true,
    .cancellable = true,
    .run = run,
};
