/* The step that a program's own function is, and the calls that it makes. */
#include "mkbinlog/write.h"

#include "engine/statement_stated.h"
#include "engine/transaction.h"
#include "scenario/column_text.h"
#include "scenario/fields.h"
#include "scenario/moment.h"
#include "scenario/row_steps.h"
#include "scenario/write_runs.h"
#include "sql/parser.h"
#include "types/row.h"

/* The last mkb_write_rows. */
struct last_rows {
    const struct mkb_table *table;
    enum mkb_log_operation operation;
    bool is_repeatable;
    uint64_t query_id;
};

struct mkb_row_writer {
    struct mkb_runner *runner;
    struct mkb_actor *actor;
    struct mkb_stated stated;
    struct mkb_buf packed[2]; /* a row's images */
    struct last_rows last;
};

static bool run_program(struct mkb_runner *runner, struct mkb_actor *actor,
                        const struct mkb_step *step, struct mkb_error *err)
{
    const struct mkb_scenario_input *input = step->detail;
    struct mkb_row_writer writer = {runner, actor};

    *err = (struct mkb_error){0};

    bool ok = input->write(input->write_context, &writer, err);

    mkb_stated_free(&writer.stated);
    mkb_buf_free(&writer.packed[0]);
    mkb_buf_free(&writer.packed[1]);
    return ok ||
           (!err->status && mkb_fail(err, MKB_INTERRUPTED, "the writer has stopped the build"));
}

const struct mkb_step_kind mkb_program_step = {
    .options = MKB_STEP_TAKES_KEY(SESSION),
    .run = run_program,
};

bool mkb_write_set_time(struct mkb_row_writer *writer, int64_t time, struct mkb_error *err)
{
    if (time < MKB_FIRST_MOMENT || time > MKB_LAST_MOMENT)
        return mkb_fail(err, MKB_INVALID,
                        "a time counts microseconds, from 1970-01-01 00:00:01 to 2106");
    writer->runner->now = time;
    return true;
}

bool mkb_write_sql(struct mkb_row_writer *writer, const char *sql, struct mkb_error *err)
{
    struct mkb_actor *actor = writer->actor;
    const struct mkb_sql_options options = mkb_actor_sql_options(writer->runner, actor);
    struct mkb_slice text = mkb_slice_text(sql);
    size_t used = 0;

    mkb_arena_reset(&actor->trees);
    actor->request =
        (struct mkb_request){.statement = mkb_sql_parse(text, &options, &actor->trees, &used, err),
                             .start = writer->runner->now};
    if (!actor->request.statement)
        return false;
    if (mkb_slice_trim(mkb_slice_of(sql + used, text.size - used)).size)
        return mkb_fail(err, MKB_USAGE, "give one statement at a time");
    return mkb_session_start(actor->session, &actor->request, err) &&
           (mkb_session_is_blocked(actor->session) ||
            mkb_session_finish(actor->session, writer->runner->now, err)) &&
           (!mkb_session_is_blocked(actor->session) ||
            mkb_actor_fail_blocked(actor, "would wait for", "end that transaction first", err));
}

struct mkb_table *mkb_write_find_table(struct mkb_row_writer *writer, const char *name,
                                       struct mkb_error *err)
{
    return mkb_runner_table(writer->runner, writer->actor->session, mkb_slice_text(name), err);
}

static bool describe_column(struct mkb_column *column, size_t index, const char *text,
                            const struct mkb_table_defaults *defaults, struct mkb_arena *arena,
                            struct mkb_error *err)
{
    size_t name_size = strcspn(text, ":(");
    bool has_name = text[name_size] == ':';

    return mkb_column_name(column, mkb_slice_trim(mkb_slice_of(text, has_name ? name_size : 0)),
                           index, arena, err) &&
           mkb_column_parse(column, mkb_slice_text(has_name ? text + name_size + 1 : text),
                            defaults->collation, defaults->dialect, arena, err);
}

struct mkb_table *mkb_write_describe_table(struct mkb_row_writer *writer, const char *name,
                                           const char *const *columns, size_t column_count,
                                           size_t key_count, struct mkb_error *err)
{
    struct mkb_table_defaults defaults = mkb_runner_table_defaults(writer->runner);
    struct mkb_arena *arena = &writer->runner->engine->catalog.arena;
    struct mkb_schema *schema = mkb_arena_new(arena, struct mkb_schema, 1, err);
    struct mkb_slice own_name;

    mkb_table_name_split(mkb_slice_text(name), &defaults.database, &own_name);

    struct mkb_column *described =
        schema ? mkb_schema_start(schema, defaults.database, own_name, column_count,
                                  defaults.dialect, arena, err)
               : NULL;
    struct mkb_key_part *parts =
        described ? mkb_arena_new(arena, struct mkb_key_part, column_count, err) : NULL;

    for (uint32_t i = 0; parts && i < column_count; i++) {
        parts[i].column = i;
        if (!describe_column(&described[i], i, columns[i], &defaults, arena, err))
            return NULL;
        described[i].nullable &= i >= key_count;
    }
    return parts && mkb_schema_set_key(schema, parts, MKB_MIN(key_count, column_count), arena, err)
               ? mkb_runner_describe(writer->runner, schema, err)
               : NULL;
}

/* As parsed statements, so that they are checked as any are. */
static bool control(struct mkb_row_writer *writer, enum mkb_statement_kind kind,
                    struct mkb_error *err)
{
    const struct mkb_statement statement = {kind};
    struct mkb_session *session = writer->actor->session;

    return mkb_session_start(session, &(struct mkb_request){&statement, writer->runner->now},
                             err) &&
           mkb_session_finish(session, writer->runner->now, err);
}

bool mkb_write_begin(struct mkb_row_writer *writer, struct mkb_error *err)
{
    return control(writer, MKB_STATEMENT_BEGIN, err);
}

bool mkb_write_commit(struct mkb_row_writer *writer, struct mkb_error *err)
{
    return control(writer, MKB_STATEMENT_COMMIT, err);
}

static bool pack_image(struct mkb_value_context *context, const struct mkb_schema *schema,
                       const struct mkb_datum *data, struct mkb_buf *packed,
                       struct mkb_stated_image *image)
{
    bool is_whole;

    packed->size = 0;
    if ((!image->fields && !mkb_stated_image_new(image, schema, context->arena, context->err)) ||
        !mkb_row_of_data(context, schema, data, packed, &is_whole))
        return false;
    image->joined = mkb_buf_slice(packed);
    mkb_row_split(schema, image->joined, image->fields);
    memset(image->given, 0, mkb_bitmap_size(schema->column_count));
    for (uint32_t i = 0; i < schema->column_count; i++) {
        if (data[i].kind != MKB_DATUM_LEFT_OUT)
            mkb_set_bit(image->given, i);
    }
    return true;
}

/* A date or time can add the session's zone to BEGIN, depending on how it is given. */
static bool is_repeatable(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (mkb_type_is_temporal(&table->schema->columns[i].type))
            return false;
    }
    return !table->rows;
}

static bool open_statement(struct mkb_row_writer *writer, struct mkb_table *table,
                           enum mkb_log_operation operation, size_t row_count,
                           struct mkb_error *err)
{
    struct mkb_session *session = writer->actor->session;
    struct last_rows *last = &writer->last;
    int64_t now = writer->runner->now;

    if (table != last->table || operation != last->operation)
        *last = (struct last_rows){table, operation, is_repeatable(table)};

    bool ok = true;

    if (last->is_repeatable && row_count && mkb_statement_open_again(session, last->query_id, now))
        writer->stated.err = session->values.err = err;
    else
        ok = mkb_stated_open(&writer->stated, session, now, NULL, err) &&
             mkb_stated_use(&writer->stated, table, operation);
    last->query_id = session->running.query_id;
    return ok;
}

bool mkb_write_rows(struct mkb_row_writer *writer, struct mkb_table *table,
                    const struct mkb_datum *before, const struct mkb_datum *after, size_t row_count,
                    struct mkb_error *err)
{
    enum mkb_log_operation operation = !before ? MKB_LOG_INSERT
                                       : after ? MKB_LOG_UPDATE
                                               : MKB_LOG_DELETE;
    struct mkb_session *session = writer->actor->session;
    struct mkb_value_context *values = &session->values;
    struct mkb_stated *stated = &writer->stated;
    const struct mkb_schema *schema = table->schema;
    struct mkb_stated_row row = {0};
    struct mkb_run_writer runs = {.stated = stated,
                                  .table = table,
                                  .operation = operation,
                                  .data = after ? after : before,
                                  .count = row_count,
                                  .packed = writer->packed};

    if (!before && !after)
        return mkb_fail(err, MKB_USAGE, "give rows as 'before', 'after' or both");

    bool ok = open_statement(writer, table, operation, row_count, err) &&
              (table->rows || operation == MKB_LOG_UPDATE || mkb_run_writer_write(&runs));

    for (size_t at = runs.done * schema->column_count; ok && at < row_count * schema->column_count;
         at += schema->column_count)
        ok =
            (!before || pack_image(values, schema, before + at, &writer->packed[0], &row.before)) &&
            (!after || pack_image(values, schema, after + at, &writer->packed[1], &row.after)) &&
            mkb_stated_change(stated, table, operation, &row);
    return mkb_run_writer_end(&runs, mkb_stated_close(stated, ok));
}
