/* Takes a log's events through a filter to one of the printers. */
#include "base/text.h"
#include "inspect/printer.h"

enum {
    FLUSH_SIZE = 64 << 10
};

#define NOT_HELD SIZE_MAX

struct dump {
    const struct mkb_printer *printer;
    struct mkb_printing *printing;
    /* Where the text of the transaction and of the statement starts, until they prove wanted. */
    size_t held_group, held_statement;
    bool in_statement;
};

bool mkb_flush_text(struct mkb_buf *text, FILE *out, struct mkb_error *err)
{
    size_t size = text->size;

    if (!mkb_buf_check(text, err))
        return false;
    text->size = 0;
    return !size || fwrite(text->data, 1, size, out) == size ||
           mkb_fail_errno(err, "output", "write");
}

bool mkb_printing_flush(struct mkb_printing *printing)
{
    if (!printing->options->terminal || printing->options->format != MKB_DUMP_MYSQLBINLOG)
        return mkb_flush_text(&printing->out, printing->stream, printing->err);
    printing->scratch.size = 0;
    mkb_put_printable(&printing->scratch, mkb_buf_slice(&printing->out), "\n\t");
    printing->out.size = 0;
    return mkb_buf_check(&printing->out, printing->err) &&
           mkb_flush_text(&printing->scratch, printing->stream, printing->err);
}

static void take_back(struct dump *dump, size_t *held)
{
    if (*held != NOT_HELD)
        dump->printing->out.size = MKB_MIN(dump->printing->out.size, *held);
    *held = NOT_HELD;
}

static void hold_or_release(struct dump *dump, const struct mkb_event *event)
{
    if (event->opens_group) {
        take_back(dump, &dump->held_group);
        dump->held_group = dump->printing->out.size;
        dump->held_statement = NOT_HELD;
        dump->in_statement = false;
    }
    if (event->role == MKB_ROLE_PART && event->body.kind != MKB_BODY_PAYLOAD &&
        !dump->in_statement) {
        dump->held_statement = dump->printing->out.size;
        dump->in_statement = true;
    }
    if (dump->printing->verdict == MKB_TAKE && mkb_event_is_subject(event))
        dump->held_group = dump->held_statement = NOT_HELD;
}

static bool dump_event(struct dump *dump, const struct mkb_event *event)
{
    struct mkb_printing *printing = dump->printing;
    bool holds = !dump->printer->sees_all && mkb_filter_names_tables(&printing->options->filter);
    size_t start;

    if (holds)
        hold_or_release(dump, event);
    start = printing->out.size;
    if ((printing->verdict == MKB_TAKE || dump->printer->sees_all) &&
        !dump->printer->print(printing, event)) {
        printing->out.size = MKB_MIN(printing->out.size, start);
        return mkb_error_at_event(printing->err, event);
    }
    if (holds && event->role == MKB_ROLE_STATEMENT) {
        take_back(dump, &dump->held_statement);
        dump->in_statement = false;
    }
    if (holds && event->closes_group)
        take_back(dump, &dump->held_group);
    return (printing->out.size < FLUSH_SIZE && !printing->out.failed) ||
           (!printing->out.failed && (dump->held_group & dump->held_statement) != NOT_HELD) ||
           mkb_printing_flush(printing);
}

static bool dump_events(struct dump *dump, struct mkb_reader *reader, struct mkb_sieve *sieve)
{
    struct mkb_printing *printing = dump->printing;
    struct mkb_error *err = printing->err, later;
    const struct mkb_event *event;
    bool ok;

    while ((ok = mkb_reader_next(reader, &event, err)) && event) {
        printing->verdict = mkb_sieve_judge(sieve, event);
        if (!(ok = dump_event(dump, event)) || printing->verdict == MKB_PAST_STOP)
            break;
    }
    if (!ok)
        printing->err = &later;
    if (dump->printer->finish)
        ok &= dump->printer->finish(printing);
    take_back(dump, &dump->held_group);
    return mkb_printing_flush(printing) && ok;
}

bool mkb_dump(const char *log, const struct mkb_dump_options *options, FILE *out,
              struct mkb_error *err)
{
    static const struct mkb_printer *const printers[] = {[MKB_DUMP_TREE] = &mkb_tree_printer,
                                                         [MKB_DUMP_MYSQLBINLOG] =
                                                             &mkb_mysqlbinlog_printer,
                                                         [MKB_DUMP_HEX] = &mkb_hex_printer,
                                                         [MKB_DUMP_JSONL] = &mkb_jsonl_printer,
                                                         [MKB_DUMP_CHANGES] = &mkb_changes_printer};
    struct dump dump = {.held_group = NOT_HELD, .held_statement = NOT_HELD};
    struct mkb_reader_options reading = {.skip_checksums = options->skip_checksums};
    struct mkb_reader *reader = NULL;
    struct mkb_sieve sieve;
    bool ok;

    if ((size_t)options->format >= MKB_COUNT(printers))
        return mkb_fail(err, MKB_USAGE, "there is no dump format %d", (int)options->format);
    if (options->client &&
        !mkb_dialect_parse(&(struct mkb_dialect){0}, mkb_slice_text(options->client), err))
        return mkb_fail(err, MKB_USAGE, "%s", err->message);
    dump.printer = printers[options->format];
    ok = mkb_sieve_init(&sieve, &options->filter, err) &&
         (reader = mkb_reader_open(log, &reading, err)) &&
         ((dump.printing = calloc(1, dump.printer->state_size)) || mkb_fail_memory(err));
    if (ok) {
        *dump.printing = (struct mkb_printing){.options = options, .stream = out, .err = err};
        ok = dump_events(&dump, reader, &sieve);
        mkb_buf_free(&dump.printing->out);
        mkb_buf_free(&dump.printing->scratch);
        free(dump.printing);
    }
    mkb_reader_close(reader);
    mkb_sieve_free(&sieve);
    return ok;
}
