#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct cli_size cli_size(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    struct cli_size size;
    size_t unit = 0;

    for (; bytes >= 999.95 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, bytes, units[unit]);
    return size;
}

bool cli_progress_start(struct cli_progress *progress)
{
    const char *terminal = getenv("TERM");

    *progress = (struct cli_progress){.started = seconds()};
    return isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
}

void cli_progress_show(struct cli_progress *progress, double share, uint64_t bytes)
{
    static const char full[] = "==============================";
    const int width = sizeof full - 1;
    double now = seconds(), elapsed = now - progress->started;

    if (elapsed < 1 || now - progress->drawn < 0.1)
        return;
    progress->drawn = now;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %s  %s/s\033[K", width, (int)(share * width), full,
            share * 100, cli_size((double)bytes).text, cli_size((double)bytes / elapsed).text);
}

double cli_progress_end(struct cli_progress *progress)
{
    if (progress->drawn > 0)
        fputs("\r\033[K", stderr);
    progress->drawn = 0;
    return seconds() - progress->started;
}
