/* A progress bar on standard error, which appears after a second, and the figures of a summary. */
#ifndef MKB_CLI_PROGRESS_H
#define MKB_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct cli_progress {
    double started, drawn; /* in seconds; `drawn` is 0 while no bar shows */
};

/* Whether standard error is a terminal that can draw a bar. */
bool cli_progress_start(struct cli_progress *progress);
void cli_progress_show(struct cli_progress *progress, double share, uint64_t bytes);

/* Wipes the bar, and gives the seconds since the start. */
double cli_progress_end(struct cli_progress *progress);

/* "532 B", "1.2 GB" */
struct cli_size {
    char text[16];
};
struct cli_size cli_size(double bytes);

#endif
