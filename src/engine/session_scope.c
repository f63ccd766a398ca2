/* What the expressions of a running statement see of their session. */
#include "engine/row_builder.h"
#include "engine/statement_variables.h"

static bool read_variable(void *context, const struct mkb_variable_name *name,
                          struct mkb_value *value)
{
    struct mkb_session *session = context;
    struct mkb_error *err = session->values.err;

    if (name->scope != MKB_VARIABLE_USER)
        return mkb_system_variable_read(session, name->name.text,
                                        name->scope == MKB_VARIABLE_GLOBAL, value, err);
    mkb_user_variable_read(&session->variables, name->name.text, value);
    return true;
}

static bool use_variable(void *context, const struct mkb_variable_name *name)
{
    struct mkb_session *session = context;

    return !session->running.by_text || mkb_note_variable(session, name, session->values.err);
}

static bool read_default(void *context, const struct mkb_schema *schema, uint32_t column,
                         struct mkb_value *value)
{
    struct mkb_session *session = context;
    struct mkb_error *err = session->values.err;
    const struct mkb_table *table = mkb_catalog_need_table(
        &session->engine->catalog, &session->temporary, schema->database, schema->name, err);
    const struct mkb_column_rules *rules;

    if (!table)
        return false;
    rules = &table->rules[column];
    if (rules->default_kind == MKB_DEFAULT_NONE && !rules->auto_increment)
        return mkb_fail_no_default(schema, column, err);
    if (rules->generated || rules->default_kind > MKB_DEFAULT_FIELD)
        return mkb_refuse(err, "DEFAULT() of a column whose default is not a literal is not "
                               "supported; write DEFAULT alone");
    *value = (struct mkb_value){0};
    return !rules->default_field.data ||
           mkb_value_unpack(&session->values, &schema->columns[column].type, rules->default_field,
                            value);
}

static uint64_t last_insert_id(void *context, const uint64_t *set)
{
    struct mkb_session *session = context;

    if (set)
        session->last_insert_id = *set;
    else
        mkb_note_last_insert_id(session);
    return session->last_insert_id;
}

static struct mkb_slice database_name(void *context)
{
    return ((struct mkb_session *)context)->database;
}

static struct mkb_expr_host host_of(struct mkb_session *session)
{
    return (struct mkb_expr_host){.session = session,
                                  .variable = read_variable,
                                  .column_default = read_default,
                                  .last_insert_id = last_insert_id,
                                  .database = database_name,
                                  .uses_variable = use_variable};
}

struct mkb_scope mkb_session_scope(struct mkb_session *session)
{
    return (struct mkb_scope){.values = &session->values,
                              .client = session->settings.character_set_client,
                              .host = host_of(session)};
}

struct mkb_eval mkb_session_eval(struct mkb_session *session)
{
    return (struct mkb_eval){.values = &session->values,
                             .host = host_of(session),
                             .div_precision_increment =
                                 (uint8_t)session->settings.div_precision_increment,
                             .max_allowed_packet = session->settings.max_allowed_packet};
}

struct mkb_table *mkb_session_table(struct mkb_session *session, const struct mkb_object_name *name,
                                    struct mkb_error *err)
{
    bool qualified = name->database.text.data;
    struct mkb_table *table = mkb_catalog_need_table(
        &session->engine->catalog, &session->temporary,
        qualified ? name->database.text : session->database, name->name.text, err);

    if (!table)
        mkb_error_at_offset(err, qualified ? name->database.offset : name->name.offset);
    return table;
}
