/* read_rows LOG: has the library decode every value of a log, and prints the number of rows. */
#include <err.h>
#include <mkbinlog/read.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    struct mkb_error error = {0};
    const struct mkb_binlog_event *event;
    const struct mkb_binlog_row *row;
    size_t rows = 0;

    if (argc != 2)
        errx(2, "usage: read_rows LOG");

    struct mkb_binlog *binlog = mkb_binlog_open(argv[1], &error);
    bool ok = binlog;

    while (ok && (ok = mkb_binlog_next_event(binlog, &event, &error)) && event) {
        while ((ok = mkb_binlog_next_row(binlog, &row, &error)) && row)
            rows++;
    }
    mkb_binlog_close(binlog);
    if (!ok)
        errx(1, "%s", error.message);
    printf("%zu\n", rows);
    return 0;
}
