/* write_rows FOLDER TRANSACTIONS ROWS_IN_EACH: gives the library rows like bench-small.yaml's. */
#include <err.h>
#include <mkbinlog/write.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMN_COUNT = 4
};

struct work {
    size_t transactions, rows_in_each;
    struct mkb_datum (*rows)[COLUMN_COUNT];
};

static bool write_rows(void *context, struct mkb_row_writer *writer, struct mkb_error *error)
{
    static const char *const columns[COLUMN_COUNT] = {"int not null", "int not null",
                                                      "char(120) not null", "char(60) not null"};
    const struct work *work = context;
    struct mkb_table *table =
        mkb_write_describe_table(writer, "test.sbtest1", columns, COLUMN_COUNT, 1, error);
    bool ok = table;
    int64_t id = 0;

    for (size_t done = 0; ok && done < work->transactions; done++) {
        for (size_t i = 0; i < work->rows_in_each; i++)
            work->rows[i][0].integer = work->rows[i][1].integer = ++id;
        ok = mkb_write_rows(writer, table, NULL, work->rows[0], work->rows_in_each, error);
    }
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: write_rows FOLDER TRANSACTIONS ROWS_IN_EACH");

    struct work work = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10)};
    struct mkb_build_options options = {.scenario = {.write = write_rows, .write_context = &work}};
    struct mkb_error error = {0};
    char text[90];

    memset(text, 'x', sizeof text);
    work.rows = calloc(work.rows_in_each, sizeof *work.rows);
    if (!work.rows)
        err(1, "rows");
    for (size_t i = 0; i < work.rows_in_each; i++) {
        work.rows[i][0].kind = work.rows[i][1].kind = MKB_DATUM_INT;
        work.rows[i][2] = (struct mkb_datum){MKB_DATUM_TEXT, .text = text, .size = sizeof text};
        work.rows[i][3] = (struct mkb_datum){MKB_DATUM_TEXT, .text = text, .size = sizeof text / 2};
    }

    bool ok = mkb_build_directory(&options, argv[1], NULL, &error);

    free(work.rows);
    if (!ok)
        errx(1, "%s", error.message);
    return 0;
}
