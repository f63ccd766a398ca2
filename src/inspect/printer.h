/* What the formats of `dump` share. */
#ifndef MKB_INSPECT_PRINTER_H
#define MKB_INSPECT_PRINTER_H

#include "base/text.h"
#include "inspect/filter.h"

/* A format's own state starts with this, and is zeroed. */
struct mkb_printing {
    const struct mkb_dump_options *options;
    struct mkb_buf out, scratch;
    FILE *stream;
    struct mkb_error *err;
    enum mkb_verdict verdict; /* on the current event */
};

struct mkb_printer {
    size_t state_size;
    /*
     * Whether `print` gets each event, to act on the verdict itself. If not, it gets those that are
     * taken, and what it has printed of a transaction that touches no chosen table is taken back.
     */
    bool sees_all;
    bool (*print)(struct mkb_printing *printing, const struct mkb_event *event);
    bool (*finish)(struct mkb_printing *printing); /* also frees; may be NULL */
};

extern const struct mkb_printer mkb_tree_printer, mkb_mysqlbinlog_printer, mkb_hex_printer,
    mkb_jsonl_printer, mkb_changes_printer;

#define MKB_STYLE_PLAIN "\033[0m"
#define MKB_STYLE_BOLD "\033[1m"
#define MKB_STYLE_DIM "\033[2m"
#define MKB_STYLE_RED "\033[31m"
#define MKB_STYLE_GREEN "\033[32m"
#define MKB_STYLE_YELLOW "\033[33m"
#define MKB_STYLE_BLUE "\033[34m"
#define MKB_STYLE_CYAN "\033[36m"

static inline void mkb_put_style(struct mkb_printing *printing, const char *style)
{
    if (printing->options->colour)
        mkb_put_text(&printing->out, style);
}

static inline void mkb_put_labelled(struct mkb_buf *out, const char *label, uint64_t number)
{
    mkb_put_text(out, label);
    mkb_put_uint(out, number);
}

/* Writes out what has been printed. Only a printer that sees all may call it. */
bool mkb_printing_flush(struct mkb_printing *printing);

/* Writes `text` out and empties it. */
bool mkb_flush_text(struct mkb_buf *text, FILE *out, struct mkb_error *err);

#endif
