/* A line for each event, indented under its transaction and its statement. */
#include "base/digits.h"
#include "base/text.h"
#include "binlog/event_rows.h"
#include "binlog/fields.h"
#include "inspect/printer.h"
#include "types/moment.h"

enum {
    POSITION_WIDTH = 10,
    TIME_WIDTH = 19,
    BYTES_WIDTH = 8,
    MARGIN = 2 * POSITION_WIDTH + 1 + 2 + TIME_WIDTH + BYTES_WIDTH + 2,
    QUERY_LIMIT = 200,
    VALUE_LIMIT = 40,
};

struct tree {
    struct mkb_printing printing;
    const char *file;  /* the path under whose heading the last event stands */
    bool in_statement; /* its first event has been printed, and its last has not */
    uint32_t time;     /* which `time_text` spells */
    char time_text[TIME_WIDTH + 1];
};

static void put_right(struct mkb_buf *out, uint64_t number, size_t width)
{
    size_t digits = mkb_digit_count(number);

    mkb_put_repeat(out, ' ', digits < width ? width - digits : 1);
    mkb_put_uint(out, number);
}

static void put_heading(struct tree *tree, const struct mkb_event *event)
{
    struct mkb_printing *printing = &tree->printing;

    mkb_put_text(&printing->out, tree->file ? "\n" : "");
    tree->file = event->file->path;
    mkb_put_style(printing, MKB_STYLE_BOLD);
    mkb_put_printable(&printing->out, mkb_slice_text(event->file->name), "");
    mkb_put_style(printing, MKB_STYLE_PLAIN MKB_STYLE_DIM);
    mkb_put_format(&printing->out, "\n%*s%*s  %-*s%*s  event", POSITION_WIDTH, "position",
                   POSITION_WIDTH + 1, "next", TIME_WIDTH, "time (UTC)", BYTES_WIDTH, "size");
    mkb_put_style(printing, MKB_STYLE_PLAIN);
    mkb_put_byte(&printing->out, '\n');
}

static void put_margin(struct tree *tree, const struct mkb_event *event)
{
    struct mkb_buf *out = &tree->printing.out;

    if (tree->time != event->header.time || !tree->time_text[0]) {
        struct mkb_buf text = mkb_buf_fixed(tree->time_text, sizeof tree->time_text);

        tree->time = event->header.time;
        mkb_put_utc(&text, tree->time);
    }
    if (event->in_payload) {
        mkb_put_repeat(out, ' ', 2 * POSITION_WIDTH + 1);
    } else {
        put_right(out, event->offset, POSITION_WIDTH);
        put_right(out, event->end, POSITION_WIDTH + 1);
    }
    mkb_put_text(out, "  ");
    mkb_put_bytes(out, tree->time_text, TIME_WIDTH);
    put_right(out, event->header.size, BYTES_WIDTH);
    mkb_put_text(out, "  ");
}

/* Gives what continues the branches on the lines under the event. */
static const char *put_branches(struct tree *tree, const struct mkb_event *event)
{
    struct mkb_buf *out = &tree->printing.out;
    bool is_nested = tree->in_statement && !event->opens_group &&
                     (event->role == MKB_ROLE_PART || event->role == MKB_ROLE_STATEMENT);
    bool is_last = event->role == MKB_ROLE_STATEMENT;

    tree->in_statement =
        event->role == MKB_ROLE_PART && event->body.kind != MKB_BODY_PAYLOAD && !event->opens_group;
    if (!event->group || event->opens_group)
        return "  ";
    mkb_put_text(out, !is_nested ? (event->closes_group ? "└─ " : "├─ ")
                      : is_last  ? "│  └─ "
                                 : "│  ├─ ");
    return !is_nested ? "│    " : is_last ? "│       " : "│  │    ";
}

static const char *style_of(const struct mkb_event *event)
{
    static const char *const by_kind[] = {[MKB_ROWS_WRITE] = MKB_STYLE_GREEN,
                                          [MKB_ROWS_UPDATE] = MKB_STYLE_YELLOW,
                                          [MKB_ROWS_DELETE] = MKB_STYLE_RED};

    if (event->body.kind == MKB_BODY_ROWS)
        return by_kind[event->body.rows.kind];
    return event->opens_group ? MKB_STYLE_BOLD : event->group ? MKB_STYLE_CYAN : MKB_STYLE_BLUE;
}

/* In one line, with each run of white space as a blank. */
static void put_statement(struct mkb_printing *printing, struct mkb_slice text)
{
    struct mkb_buf *line = &printing->scratch;
    size_t i = 0;

    line->size = 0;
    text = mkb_slice_trim(text);
    for (; i < text.size && (line->size < QUERY_LIMIT || (text.data[i] & 0xc0) == 0x80) &&
           line->size < QUERY_LIMIT + 3 && !line->failed;
         i++) {
        if (!mkb_is_space(text.data[i]))
            mkb_put_byte(line, text.data[i]);
        else if (!mkb_is_space(text.data[i + 1]))
            mkb_put_byte(line, ' ');
    }
    mkb_put_printable(&printing->out, mkb_buf_slice(line), "");
    mkb_put_text(&printing->out, i < text.size ? "..." : "");
    printing->out.failed |= line->failed;
}

static void put_table(struct mkb_buf *out, const struct mkb_schema *schema)
{
    mkb_put_printable(out, schema->database, "");
    mkb_put_byte(out, '.');
    mkb_put_printable(out, schema->name, "");
}

static void put_image(struct mkb_printing *printing, const struct mkb_schema *schema,
                      const struct mkb_image *image)
{
    for (uint32_t i = 0; image->columns && i < schema->column_count; i++) {
        struct mkb_event_field field = {.shown_as = MKB_AS_COLUMN,
                                        .bytes = image->fields[i],
                                        .number = mkb_image_is_partial(image, i),
                                        .type = &schema->columns[i].type};

        mkb_put_text(&printing->out, i ? ", " : "(");
        if (mkb_bit(image->columns, i))
            mkb_event_field_print(&printing->out, &field, VALUE_LIMIT, &printing->scratch);
        else
            mkb_put_byte(&printing->out, '-');
    }
    mkb_put_text(&printing->out, image->columns ? ")" : "");
}

static void start_line_under(struct mkb_buf *out, const char *branches)
{
    mkb_put_byte(out, '\n');
    mkb_put_repeat(out, ' ', MARGIN);
    mkb_put_text(out, branches);
}

static void put_rows(struct mkb_printing *printing, const struct mkb_event *event,
                     const char *branches)
{
    struct mkb_buf *out = &printing->out;
    struct mkb_error unreadable;
    struct mkb_row_walk walk;
    uint64_t count, shown = 0;

    if (event->table)
        put_table(out, &event->table->schema);
    if (!mkb_rows_start_certain(event, &walk, &unreadable) ||
        !mkb_rows_count(event, &count, &unreadable)) {
        mkb_put_text(out, event->table ? ": " : "");
        mkb_put_printable(out, mkb_slice_text(unreadable.message), "");
        return;
    }
    mkb_put_labelled(out, ", ", count);
    mkb_put_text(out, count == 1 ? " row" : " rows");
    for (; shown < MKB_MIN(count, printing->options->tree_rows) &&
           mkb_row_walk_next(&walk, &unreadable);
         shown++) {
        start_line_under(out, branches);
        put_image(printing, &walk.table->schema, &walk.before);
        mkb_put_text(out, event->body.rows.kind == MKB_ROWS_UPDATE ? " -> " : "");
        put_image(printing, &walk.table->schema, &walk.after);
    }
    if (shown && shown < count) {
        start_line_under(out, branches);
        mkb_put_labelled(out, "... and ", count - shown);
        mkb_put_text(out, " more");
    }
}

static void put_gtid(struct mkb_buf *out, const struct mkb_event *event)
{
    const struct mkb_gtid_event *gtid = &event->body.gtid_event;
    bool has_name = mkb_event_group_print(out, event->group);

    if (event->body.kind == MKB_BODY_GTID && gtid->extent >= MKB_GTID_WITH_CLOCK) {
        mkb_put_labelled(out,
                         has_name ? "  last_committed=" : "last_committed=", gtid->last_committed);
        mkb_put_labelled(out, " sequence_number=", gtid->sequence_number);
    }
}

static void put_format_summary(struct mkb_buf *out, const struct mkb_event *event)
{
    const struct mkb_format *format = &event->body.format;

    mkb_put_printable(out, mkb_slice_text(format->server_version), "");
    mkb_put_text(out, format->checksum == MKB_CHECKSUM_CRC32 ? ", CRC32" : ", no checksums");
    mkb_put_text(out, format->created ? ", at startup" : "");
    mkb_put_text(out, event->header.flags & MKB_FLAG_IN_USE ? ", in use" : "");
    mkb_put_text(out, event->header.flags & MKB_FLAG_RELAY_LOG ? ", relay log" : "");
}

/* The rarer events are summed up by their own fields. */
struct field_lister {
    struct mkb_visitor visitor;
    struct mkb_printing *printing;
};

static void list_field(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct mkb_printing *printing = ((struct field_lister *)visitor)->printing;

    if (field->shown_as > MKB_AS_BYTES || !field->bytes.size)
        return;
    mkb_put_format(&printing->out, " %s=", field->name);
    mkb_event_field_print(&printing->out, field, QUERY_LIMIT / 2, &printing->scratch);
}

static bool put_fields(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct field_lister lister = {{list_field}, printing};
    struct mkb_decoder decoder = {mkb_cursor_of(event->stored_body), event->header.type,
                                  &lister.visitor, printing->err};
    struct mkb_body body;

    if (!mkb_event_type_is_known(event->header.type))
        mkb_put_labelled(&printing->out, " type=", event->header.type);
    return mkb_body_decode(&decoder, &body);
}

static bool put_summary(struct mkb_printing *printing, const struct mkb_event *event,
                        const char *branches)
{
    const struct mkb_body *body = &event->body;
    struct mkb_buf *out = &printing->out;

    mkb_put_byte(out, ' ');
    switch (body->kind) {
    case MKB_BODY_FORMAT:
        put_format_summary(out, event);
        break;
    case MKB_BODY_PREVIOUS_GTIDS:
        return mkb_previous_gtids_print(&printing->out, &event->body.previous_gtids, ",", "(none)",
                                        printing->err);
    case MKB_BODY_GTID_LIST:
        mkb_put_text(out, body->gtid_list.count ? "" : "(none)");
        mkb_gtid_list_print(out, &body->gtid_list, ",");
        break;
    case MKB_BODY_GTID:
    case MKB_BODY_MARIA_GTID:
        put_gtid(out, event);
        break;
    case MKB_BODY_QUERY:
        put_statement(printing, event->plain);
        break;
    case MKB_BODY_ROWS_QUERY:
        put_statement(printing, body->rows_query.text);
        break;
    case MKB_BODY_TABLE_MAP:
        put_table(out, &event->table->schema);
        mkb_put_labelled(out, " as ", body->table_map.table_id);
        break;
    case MKB_BODY_ROWS:
        put_rows(printing, event, branches);
        break;
    case MKB_BODY_XID:
        mkb_put_uint(out, body->xid.xid);
        break;
    default:
        out->size -= !out->failed;
        return put_fields(printing, event);
    }
    return true;
}

static bool print(struct mkb_printing *printing, const struct mkb_event *event)
{
    struct tree *tree = (struct tree *)printing;
    const char *branches;

    if (tree->file != event->file->path)
        put_heading(tree, event);
    mkb_put_style(printing, MKB_STYLE_DIM);
    put_margin(tree, event);
    mkb_put_style(printing, MKB_STYLE_PLAIN);
    branches = put_branches(tree, event);
    mkb_put_style(printing, style_of(event));
    mkb_put_text(&printing->out, mkb_event_type_name(event->header.type));
    mkb_put_style(printing, MKB_STYLE_PLAIN);
    if (!put_summary(printing, event, branches))
        return false;
    mkb_put_byte(&printing->out, '\n');
    return true;
}

const struct mkb_printer mkb_tree_printer = {sizeof(struct tree), false, print, NULL};
