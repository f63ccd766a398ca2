/* Running the bodies of row triggers. */
#include "base/sql_error.h"
#include "engine/dml_targets.h"
#include "engine/row_writer.h"
#include "engine/statement_format.h"

struct mkb_scope mkb_dml_scope(const struct mkb_dml *dml)
{
    struct mkb_scope scope = mkb_session_scope(dml->session);
    struct mkb_source row = {.alias_ignores_case = true, .needs_qualifier = true};

    if (!dml->trigger)
        return scope;
    row.schema = dml->caller->table->schema;
    row.alias = MKB_LITERAL("NEW");
    if (dml->trigger->event != MKB_TRIGGER_DELETE)
        scope.sources[MKB_SOURCE_NEW] = row;
    row.alias = MKB_LITERAL("OLD");
    if (dml->trigger->event != MKB_TRIGGER_INSERT)
        scope.sources[MKB_SOURCE_OLD] = row;
    return scope;
}

void mkb_dml_lend_rows(const struct mkb_dml *dml, struct mkb_eval *eval)
{
    if (dml->caller) {
        eval->rows[MKB_SOURCE_NEW] = dml->caller->row.fields;
        eval->rows[MKB_SOURCE_OLD] = dml->caller->old;
    }
}

static bool check_unused(const struct mkb_dml *dml, const struct mkb_table *table)
{
    for (const struct mkb_writer *caller = dml->caller; caller; caller = caller->dml.caller) {
        if (caller->table == table || caller->source == table)
            return mkb_fail_sql(dml->err, ER_CANT_UPDATE_USED_TABLE_IN_SF_OR_TRG,
                                "Can't update table '%.*s' in a trigger because it is already used "
                                "by the statement which invoked this trigger",
                                MKB_SHOW(table->schema->name));
    }
    return true;
}

struct mkb_table *mkb_dml_table(const struct mkb_dml *dml, const struct mkb_table_ref *ref,
                                bool changes)
{
    const struct mkb_session *session = dml->session;
    struct mkb_object_name name =
        dml->caller ? mkb_name_in_trigger(dml->caller->table, &ref->table) : ref->table;
    struct mkb_table *table = mkb_session_table(dml->session, &name, dml->err);
    bool locks_now = changes && !session->dialect->has[MKB_TABLES_ARE_LOCKED_AFTER_PREPARE];

    if (!table && session->locked_tables.count && dml->err->sql_code == ER_NO_SUCH_TABLE)
        dml->err->sql_code = ER_TABLE_NOT_LOCKED;
    return table && (!locks_now || check_unused(dml, table)) ? table : NULL;
}

bool mkb_writer_lock(const struct mkb_writer *writer)
{
    struct mkb_session *session = writer->dml.session;

    session->running.locked = true;
    if (session->running.fails_at_lock && !mkb_choose_format(session, writer->dml.err))
        return false;
    return check_unused(&writer->dml, writer->table);
}

void mkb_triggers_mark_assigned(const struct mkb_table *table, enum mkb_trigger_event event,
                                uint8_t *assigned)
{
    for (size_t i = 0; i < table->triggers.count; i++) {
        const struct mkb_object_statement *body = &table->triggers.items[i].definition->object;

        for (size_t k = 0; table->triggers.items[i].event == event && k < body->steps.count; k++) {
            const struct mkb_statement *step = body->steps.items[k];
            uint32_t column;

            for (size_t n = 0; step->kind == MKB_STATEMENT_SET && n < step->set.items.count; n++) {
                const struct mkb_set_item *item = &step->set.items.items[n];

                if (item->kind == MKB_SET_COLUMN &&
                    mkb_schema_find_column(table->schema, item->column.name.text, &column))
                    mkb_set_bit(assigned, column);
            }
        }
    }
}

void mkb_triggers_mark_written(const struct mkb_table *table, enum mkb_trigger_event event,
                               uint8_t *written)
{
    for (size_t i = 0; i < table->triggers.count; i++) {
        const struct mkb_trigger *trigger = &table->triggers.items[i];
        const struct mkb_object_statement *body = &trigger->definition->object;
        uint32_t column;

        for (size_t k = 0;
             trigger->event == event && trigger->before && k < body->row_references.count; k++) {
            const struct mkb_row_reference *reference = &body->row_references.items[k];

            if (reference->is_new &&
                mkb_schema_find_column(table->schema, reference->column.text, &column))
                mkb_set_bit(written, column);
        }
    }
}

bool mkb_triggers_use(const struct mkb_table *table, enum mkb_trigger_event event, uint32_t column)
{
    for (size_t i = 0; i < table->triggers.count; i++) {
        const struct mkb_object_statement *body = &table->triggers.items[i].definition->object;

        for (size_t k = 0;
             table->triggers.items[i].event == event && k < body->row_references.count; k++) {
            if (mkb_same_name(body->row_references.items[k].column.text,
                              table->schema->columns[column].name))
                return true;
        }
    }
    return false;
}

static bool set_item(const struct mkb_dml *dml, const struct mkb_set_item *item)
{
    struct mkb_writer *writer = dml->caller;
    struct mkb_scope scope = mkb_dml_scope(dml);
    struct mkb_eval eval = mkb_session_eval(dml->session);
    struct mkb_value value;
    uint32_t column;

    if (item->kind != MKB_SET_COLUMN &&
        (item->kind != MKB_SET_VARIABLE || item->variable.scope != MKB_VARIABLE_USER))
        return mkb_refuse(dml->err, "a trigger can SET only columns of NEW and user variables");
    mkb_dml_lend_rows(dml, &eval);
    if (!mkb_expr_value(&scope, &eval, item->value, &value))
        return false;
    if (item->kind == MKB_SET_VARIABLE)
        return mkb_user_variable_write(dml->session, item->variable.name.text, &value, dml->err);
    return mkb_schema_need_column(writer->table->schema, item->column.name.text, &column,
                                  dml->err) &&
           mkb_row_builder_set(&writer->row, column, &value);
}

static bool run_step(const struct mkb_dml *dml, const struct mkb_statement *step)
{
    struct mkb_session *session = dml->session;

    session->values.strict = dml->caller->row.values.strict = mkb_session_is_strict(session, false);
    switch (step->kind) {
    case MKB_STATEMENT_INSERT:
        return mkb_dml_insert(dml, &step->insert);
    case MKB_STATEMENT_UPDATE:
        return mkb_dml_update(dml, &step->modify);
    case MKB_STATEMENT_DELETE:
        return mkb_dml_delete(dml, &step->modify);
    case MKB_STATEMENT_SET:
        for (size_t i = 0; i < step->set.items.count; i++) {
            if (!set_item(dml, &step->set.items.items[i]))
                return false;
        }
        return true;
    default:
        return mkb_refuse(dml->err, "only SET, INSERT, UPDATE and DELETE can run in a trigger");
    }
}

static bool fail_in_trigger(struct mkb_writer *writer, const struct mkb_trigger *trigger)
{
    struct mkb_error *err = writer->dml.err;

    err->has_offset = false;
    mkb_error_append(err, " (in the trigger '%.*s')", MKB_SHOW(trigger->name));
    return false;
}

/* A body runs under the sql_mode and the character sets that it was defined with. */
static bool run_trigger(struct mkb_writer *writer, const struct mkb_trigger *trigger)
{
    struct mkb_session *session = writer->dml.session;
    const struct mkb_object_statement *body = &trigger->definition->object;
    struct mkb_dml dml = {session, writer->dml.err, writer, trigger};
    struct mkb_value_context outer = session->values, row = writer->row.values;
    uint64_t first_generated_id = session->running.first_generated_id;
    uint64_t last_insert_id = session->last_insert_id, sql_mode = session->settings.sql_mode;
    const struct mkb_collation *client = session->settings.character_set_client;
    const struct mkb_collation *connection = session->settings.collation_connection;
    struct mkb_slice text = session->running.text;
    bool past_failing = session->running.past_failing, done = true;

    session->values.arena = &writer->row.scratch;
    session->values.sql_mode = writer->row.values.sql_mode = trigger->sql_mode;
    session->settings.sql_mode = trigger->sql_mode;
    session->settings.character_set_client = trigger->literals;
    session->values.connection = session->settings.collation_connection = trigger->connection;
    for (size_t i = 0; done && i < body->steps.count; i++) {
        session->running.first_generated_id = 0;
        session->running.text = body->steps.items[i]->text;
        /* Each step is strict until it has changed a MyISAM table itself. */
        session->running.past_failing = false;
        done = run_step(&dml, body->steps.items[i]);
        mkb_row_builder_report(&writer->row);
        past_failing |= session->running.past_failing;
        session->running.shows_update = false;
        if (session->running.first_generated_id)
            session->last_insert_id = session->running.first_generated_id;
    }
    outer.used_zone = session->values.used_zone;
    outer.used_microseconds = session->values.used_microseconds;
    session->values = outer;
    writer->row.values = row;
    session->running.text = text;
    session->running.past_failing = past_failing;
    session->settings.sql_mode = sql_mode;
    session->settings.character_set_client = client;
    session->settings.collation_connection = connection;
    session->running.first_generated_id = first_generated_id;
    session->last_insert_id = last_insert_id;
    return done || fail_in_trigger(writer, trigger);
}

bool mkb_triggers_run(struct mkb_writer *writer, enum mkb_trigger_event event, bool before)
{
    const struct mkb_table *table = writer->table;

    mkb_row_builder_report(&writer->row);
    writer->dml.session->running.borrows_settings = true;
    for (size_t i = 0; i < table->triggers.count; i++) {
        const struct mkb_trigger *trigger = &table->triggers.items[i];

        if (trigger->event == event && trigger->before == before && !run_trigger(writer, trigger))
            return false;
    }
    return true;
}
