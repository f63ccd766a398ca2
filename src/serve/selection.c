/*
 * The select list is the engine's. Finding the rows is not: the engine's finder works for a
 * session, which existing logs cannot have and whose thread id would show in a scenario's log.
 */
#include "serve/selection.h"

#include "engine/expr_operand.h"
#include "engine/select_list.h"
#include "serve/result.h"
#include "store/store.h"

struct sorted_row {
    struct mkb_slice image;
    struct mkb_value *keys;
    size_t ordinal;
};

struct mkb_served_selection {
    struct mkb_inquiry *inquiry;
    const struct mkb_select *select;
    const struct mkb_table *table; /* NULL for the inquiry's listing */
    const struct mkb_schema *schema;
    struct mkb_select_list list;
    struct mkb_result_column *columns; /* one for each of its outputs */
    const struct mkb_bound *where, **order;

    struct mkb_scan *scan;
    MKB_LIST(struct sorted_row) sorted;
    bool is_sorted, sort_failed;
    size_t next;
    uint64_t skipped, sent;

    struct mkb_slice *fields;
    struct mkb_arena row_arena;
};

/* A computed column is called by its text, which folding loses. */
static bool name_and_fold(struct mkb_inquiry *inquiry, const struct mkb_statement *statement)
{
    for (size_t i = 0; i < statement->select.items.count; i++) {
        struct mkb_select_item *item = &statement->select.items.items[i];

        if (!item->expr || item->expr->kind == MKB_EXPR_COLUMN)
            continue;
        if (!item->alias.text.data)
            item->alias.text = item->expr->kind == MKB_EXPR_STRING
                                   ? item->expr->text
                                   : mkb_statement_part(statement, item->expr->span);
        if (!mkb_inquiry_fold(inquiry, item->expr))
            return false;
    }
    return true;
}

static bool bind_columns(struct mkb_served_selection *selection,
                         const struct mkb_statement *statement)
{
    struct mkb_inquiry *inquiry = selection->inquiry;
    struct mkb_select_list *list = &selection->list;

    if (statement->select.distinct || statement->select.into.count)
        return mkb_refuse(&inquiry->err, "DISTINCT and INTO are not supported");
    *list = (struct mkb_select_list){&inquiry->scope, 0, &inquiry->eval, selection->fields,
                                     &inquiry->err};
    if (!name_and_fold(inquiry, statement) || !mkb_select_list_bind(list, &statement->select))
        return false;
    selection->columns = mkb_arena_new(&inquiry->arena, struct mkb_result_column,
                                       list->outputs.count, &inquiry->err);
    for (size_t i = 0; selection->columns && i < list->outputs.count; i++) {
        const struct mkb_output *output = &list->outputs.items[i];
        struct mkb_result_column *column = &selection->columns[i];

        column->name = output->name;
        column->value = output->aggregate == MKB_AGGREGATE_COUNT ? NULL : output->value;
        if (!selection->table || !column->value || column->value->kind != MKB_BOUND_COLUMN)
            continue;
        column->type = column->value->type;
        column->table = output->aggregate ? NULL : selection->table;
    }
    return selection->columns;
}

static bool bind(struct mkb_served_selection *selection, const struct mkb_statement *statement)
{
    struct mkb_inquiry *inquiry = selection->inquiry;
    const struct mkb_row_choice *rows = &statement->select.rows;

    inquiry->scope.sources[0] = (struct mkb_source){
        .schema = rows->from.table.name.text.data ? selection->schema : NULL,
        .alias = rows->from.alias.text.data ? rows->from.alias.text : rows->from.table.name.text};
    selection->order =
        mkb_arena_new(&inquiry->arena, const struct mkb_bound *, rows->order.count, &inquiry->err);
    inquiry->eval.rows[0] = selection->fields = mkb_arena_new(
        &inquiry->arena, struct mkb_slice, selection->schema->column_count, &inquiry->err);
    if (!selection->order || !selection->fields || !bind_columns(selection, statement) ||
        (rows->where && !(selection->where = mkb_inquiry_bind(inquiry, rows->where))))
        return false;
    for (size_t i = 0; i < rows->order.count && !selection->list.aggregates; i++) {
        struct mkb_expr *expr = rows->order.items[i].expr;
        const struct mkb_bound **value = &selection->order[i];

        if (!mkb_select_list_find(&selection->list, expr, value) ||
            (!*value && !(*value = mkb_inquiry_bind(inquiry, expr))))
            return false;
    }
    return true;
}

/* The next row of the source, with no data at the end. */
static bool next_image(struct mkb_served_selection *selection, struct mkb_slice *image)
{
    const struct mkb_listing *listing = &selection->inquiry->listing;
    struct mkb_found *found;

    *image = (struct mkb_slice){0};
    if (selection->is_sorted) {
        if (selection->next < selection->sorted.count)
            *image = selection->sorted.items[selection->next++].image;
    } else if (selection->scan) {
        if (!mkb_scan_next(selection->scan, &found, &selection->inquiry->err))
            return false;
        if (found)
            *image = found->image;
    } else if (selection->next < listing->rows.count) {
        *image = listing->rows.items[selection->next++];
    }
    return true;
}

/* Moves to the next row that meets the condition, and splits it into `fields`. */
static bool next_match(struct mkb_served_selection *selection, struct mkb_slice *image)
{
    struct mkb_inquiry *inquiry = selection->inquiry;

    inquiry->values.arena = &selection->row_arena;
    for (bool matches = false; !matches;) {
        mkb_arena_reset(&selection->row_arena);
        if (!next_image(selection, image))
            return false;
        if (!image->data)
            return true;
        mkb_row_split(selection->schema, *image, selection->fields);
        matches = true;
        if (selection->where && !mkb_expr_test(&inquiry->eval, selection->where, &matches))
            return false;
    }
    return true;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct sorted_row *a = left, *b = right;
    struct mkb_served_selection *selection = context;

    for (size_t i = 0; i < selection->select->rows.order.count && !selection->sort_failed; i++) {
        int order = 0;

        selection->sort_failed =
            !mkb_value_order(&selection->inquiry->values, &a->keys[i], &b->keys[i], &order);
        if (order)
            return selection->select->rows.order.items[i].descending ? -order : order;
    }
    return MKB_COMPARE(a->ordinal, b->ordinal);
}

static bool keep_for_sorting(struct mkb_served_selection *selection, struct mkb_slice image)
{
    struct mkb_inquiry *inquiry = selection->inquiry;
    size_t key_count = selection->select->rows.order.count;
    struct sorted_row row = {
        .keys = mkb_arena_new(&inquiry->arena, struct mkb_value, key_count, &inquiry->err),
        .ordinal = selection->sorted.count};

    if (!row.keys || !mkb_arena_copy(&inquiry->arena, image, &row.image, &inquiry->err))
        return false;
    inquiry->values.arena = &inquiry->arena;
    mkb_row_split(selection->schema, row.image, selection->fields);
    for (size_t i = 0; i < key_count; i++) {
        if (!mkb_expr_eval(&inquiry->eval, selection->order[i], &row.keys[i]))
            return false;
    }
    return mkb_list_push(&selection->sorted, row, &inquiry->err);
}

/* A scan follows the clustered key, so a snapshot in that order needs no sort. */
static bool needs_sorting(const struct mkb_served_selection *selection)
{
    const struct mkb_schema *schema = selection->schema;
    const struct mkb_row_choice *rows = &selection->select->rows;
    bool in_key_order = schema->clustered && !selection->table->partitioning.count &&
                        rows->order.count <= schema->keys[0].part_count;

    for (size_t i = 0; in_key_order && i < rows->order.count; i++) {
        const struct mkb_key_part *part = &schema->keys[0].parts[i];

        in_key_order = selection->order[i]->kind == MKB_BOUND_COLUMN &&
                       selection->order[i]->column == part->column && !part->prefix &&
                       part->descending == rows->order.items[i].descending;
    }
    return rows->order.count && !in_key_order;
}

static bool sort(struct mkb_served_selection *selection)
{
    struct mkb_slice image;

    do {
        if (!next_match(selection, &image) || (image.data && !keep_for_sorting(selection, image)))
            return false;
    } while (image.data);
    if (selection->sorted.count)
        qsort_r(selection->sorted.items, selection->sorted.count, sizeof(struct sorted_row),
                compare_rows, selection);
    selection->is_sorted = true;
    selection->next = 0;
    return !selection->sort_failed;
}

static bool send_values(struct mkb_served_selection *selection)
{
    return mkb_result_row(selection->inquiry, selection->columns, selection->list.values,
                          selection->list.outputs.count);
}

static bool send_totals(struct mkb_served_selection *selection)
{
    struct mkb_slice image;

    do {
        if (!next_match(selection, &image) ||
            (image.data && !mkb_select_list_accumulate(&selection->list, image)))
            return false;
    } while (image.data);
    return mkb_select_list_total(&selection->list) && send_values(selection);
}

static bool send_next_row(struct mkb_served_selection *selection, bool *ended)
{
    const struct mkb_row_choice *rows = &selection->select->rows;
    struct mkb_slice image;

    *ended = true;
    if (rows->has_limit && selection->sent == rows->limit)
        return true;
    if (selection->list.aggregates)
        return rows->skip || send_totals(selection);
    do {
        if (!next_match(selection, &image))
            return false;
    } while (image.data && selection->skipped++ < rows->skip);
    *ended = !image.data;
    selection->sent++;
    return *ended || (mkb_select_list_evaluate(&selection->list) && send_values(selection));
}

static void release_rows(struct mkb_served_selection *selection)
{
    mkb_scan_close(selection->scan);
    mkb_select_list_free(&selection->list);
    mkb_list_free(&selection->sorted);
    mkb_arena_free(&selection->row_arena);
}

void mkb_served_selection_free(struct mkb_served_selection *selection)
{
    if (!selection)
        return;
    release_rows(selection);
    mkb_inquiry_free(selection->inquiry);
}

void mkb_served_selection_send(struct mkb_connection *connection)
{
    struct mkb_served_selection *selection = connection->selection;
    bool ended = false, ok = true;

    while (ok && !ended && connection->out.bytes.size < MKB_OUTPUT_BATCH &&
           !connection->out.bytes.failed)
        ok = send_next_row(selection, &ended);
    if (ok && !ended)
        return;
    if (ok) {
        mkb_packet_eof(&connection->out);
    } else {
        mkb_service_note(connection, "%.*s: %s", MKB_SHOW(selection->inquiry->text),
                         selection->inquiry->err.message);
        mkb_query_report(connection, &selection->inquiry->err);
    }
    mkb_served_selection_free(selection);
    connection->selection = NULL;
    connection->state = MKB_AWAITS_COMMAND;
}

static void send_columns(const struct mkb_served_selection *selection)
{
    struct mkb_connection *connection = selection->inquiry->connection;
    size_t count = selection->list.outputs.count;

    if (selection->inquiry->form == MKB_PREPARED_COLUMNS) {
        mkb_prepared_describe(connection, count);
    } else {
        mkb_put_packed(mkb_packet_begin(&connection->out), count);
        mkb_packet_end(&connection->out);
    }
    for (size_t i = 0; i < count; i++)
        mkb_result_describe(connection, &selection->columns[i]);
    mkb_packet_eof(&connection->out);
}

/* From `table`, or if that is NULL from the inquiry's listing. */
static bool start(struct mkb_inquiry *inquiry, const struct mkb_statement *statement,
                  const struct mkb_table *table)
{
    struct mkb_served_selection *selection =
        mkb_arena_new(&inquiry->arena, struct mkb_served_selection, 1, &inquiry->err);
    bool wants_rows = inquiry->form != MKB_PREPARED_COLUMNS;

    if (!selection || !mkb_listing_finish(&inquiry->listing))
        return false;
    *selection =
        (struct mkb_served_selection){.inquiry = inquiry,
                                      .select = &statement->select,
                                      .table = table,
                                      .schema = table ? table->schema : &inquiry->listing.schema};
    if (!bind(selection, statement) ||
        (wants_rows && table &&
         !(selection->scan = mkb_scan_open(table->rows, &(struct mkb_range){.committed = true},
                                           &inquiry->err))) ||
        (wants_rows && !selection->list.aggregates && needs_sorting(selection) &&
         !sort(selection))) {
        release_rows(selection);
        return false;
    }
    send_columns(selection);
    if (wants_rows) {
        inquiry->connection->selection = selection;
        inquiry->connection->state = MKB_SENDS_ROWS;
    } else {
        release_rows(selection);
    }
    return true;
}

bool mkb_answer_select(struct mkb_inquiry *inquiry, const struct mkb_statement *statement)
{
    const struct mkb_table_ref *from = &statement->select.rows.from;
    struct mkb_listing *listing = &inquiry->listing;
    const struct mkb_table *table = NULL;
    struct mkb_slice database;

    if (!from->table.name.text.data)
        return mkb_list_push_in(&inquiry->arena, &listing->rows, MKB_LITERAL(""), &inquiry->err) &&
               start(inquiry, statement, NULL);
    if (from->partitions.count)
        return mkb_refuse(&inquiry->err, "selecting from chosen partitions is not supported");
    if (!mkb_inquiry_database(inquiry, from->table.database, &database))
        return false;
    listing->schema.database = database;
    if (mkb_slice_is(database, "information_schema")
            ? !mkb_list_information_schema(inquiry, from->table.name.text)
            : !(table = mkb_inquiry_table(inquiry, &from->table)))
        return false;
    return start(inquiry, statement, table);
}

bool mkb_answer_listing(struct mkb_inquiry *inquiry, const char *items, struct mkb_slice condition)
{
    struct mkb_buf sql = {0};
    struct mkb_slice kept;

    mkb_put_format(&sql, "SELECT %s FROM listing %s", items, condition.size ? "WHERE " : "");
    mkb_put_slice(&sql, condition);

    bool ok = mkb_buf_check(&sql, &inquiry->err) &&
              mkb_arena_copy(&inquiry->arena, mkb_buf_slice(&sql), &kept, &inquiry->err);
    const struct mkb_statement *statement =
        ok && !inquiry->listing.failed ? mkb_inquiry_parse(inquiry, kept) : NULL;

    mkb_buf_free(&sql);
    return statement && start(inquiry, statement, NULL);
}
