/* CREATE TABLE ... SELECT, which is logged as a CREATE TABLE in the server's words and as rows. */
#include "base/sql_error.h"
#include "engine/dml.h"
#include "engine/draft.h"
#include "engine/show_create.h"
#include "engine/transaction.h"

/* A copy keeps a column's type and default, and loses how its values were made. */
static bool copy_column(struct mkb_draft *draft, const struct mkb_table *source, uint32_t index,
                        struct mkb_draft_column *column)
{
    struct mkb_column_rules *rules = &column->rules;
    bool loses_default = source->schema->columns[index].type.kind == MKB_TYPE_BIT &&
                         draft->ddl->has[MKB_CREATE_SELECT_LOSES_BIT_DEFAULTS];

    column->column = source->schema->columns[index];
    column->column.invisible = false;
    *rules = source->rules[index];
    /* MySQL carries the two uses of CURRENT_TIMESTAMP over only for a column with a default. */
    if (rules->default_kind == MKB_DEFAULT_NONE && !draft->ddl->has[MKB_ALTERS_AS_MARIADB])
        rules->had_now = rules->now_on_update = false;
    if (loses_default && !mkb_draft_drop_default(draft, column))
        return false;
    if (rules->auto_increment || loses_default || (rules->generated && !column->column.nullable))
        rules->default_kind = MKB_DEFAULT_FIELD;
    rules->auto_increment = false;
    rules->generated = NULL;
    return true;
}

/* Selected columns come last, in their order. One that is declared too keeps its declaration. */
static bool add_column(struct mkb_draft *draft, struct mkb_insert *insert, struct mkb_name name,
                       const struct mkb_table *source, uint32_t index)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_draft_column *declared = mkb_draft_column(draft, name.text);
    struct mkb_draft_column column = {.offset = name.offset};

    if (draft->columns.count > MKB_MOST_CLAUSES)
        return mkb_ddl_fail(ddl, name.offset, ER_TOO_MANY_FIELDS, "too many columns");
    if (declared && declared->def) {
        size_t at = declared - draft->columns.items;

        column = *declared;
        if (source && !column.rules.comment.size && ddl->has[MKB_DATA_DICTIONARY])
            column.rules.comment = source->rules[index].comment;
        mkb_list_remove(&draft->columns, at);
    } else if (!source) {
        return mkb_ddl_refuse(ddl, name.offset,
                              "the type of the computed column '%.*s' is not worked out; declare "
                              "it before the SELECT",
                              MKB_SHOW(name.text));
    } else if (!copy_column(draft, source, index, &column)) {
        return false;
    }
    column.column.name = name.text;
    return mkb_list_push_in(ddl->scratch, &draft->columns, column, ddl->err) &&
           mkb_list_push_in(ddl->scratch, &insert->columns, name, ddl->err);
}

static bool add_all(struct mkb_draft *draft, struct mkb_insert *insert,
                    const struct mkb_table *source)
{
    if (!source)
        return mkb_fail_sql(draft->ddl->err, ER_NO_TABLES_USED, "SELECT * needs a table");
    for (uint32_t i = 0; i < source->schema->column_count; i++) {
        const struct mkb_column *column = &source->schema->columns[i];
        struct mkb_name name = {column->name, draft->ddl->statement->offset};

        if (!column->invisible && !add_column(draft, insert, name, source, i))
            return false;
    }
    return true;
}

static bool add_item(struct mkb_draft *draft, struct mkb_insert *insert,
                     const struct mkb_select_item *item, const struct mkb_table *source)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_expr *expr = item->expr;
    struct mkb_name name = {mkb_statement_part(ddl->statement, expr->span), expr->span.start};
    uint32_t index = 0;

    if (expr->kind != MKB_EXPR_COLUMN || !source) {
        source = NULL;
    } else {
        name = expr->column->name;
        if (!mkb_schema_need_column(source->schema, name.text, &index, ddl->err))
            return mkb_error_at_offset(ddl->err, name.offset);
    }
    return add_column(draft, insert, item->alias.text.data ? item->alias : name, source, index);
}

bool mkb_draft_add_selected(struct mkb_draft *draft, struct mkb_insert *insert)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_create_table *create = &ddl->statement->create_table;
    const struct mkb_object_name *from = &create->select->rows.from.table;
    const struct mkb_table *source = NULL;

    if (from->name.text.data && !(source = mkb_session_table(ddl->session, from, ddl->err)))
        return false;
    if (source && mkb_slice_equal(source->schema->name, draft->schema->name) &&
        mkb_slice_equal(source->schema->database, draft->schema->database))
        return mkb_ddl_refuse(ddl, from->name.offset,
                              "a table cannot be filled from another of the same name");
    ddl->event.reads_parent = source && source->references.count;
    if (source && source->temporary)
        ddl->event.flags = MKB_FLAG_THREAD_SPECIFIC;
    *insert = (struct mkb_insert){
        .replace = create->select_replace,
        .ignore = create->select_ignore,
        .into.table = create->table,
        .has_columns = true,
        .select = create->select,
    };
    for (size_t i = 0; i < create->select->items.count; i++) {
        const struct mkb_select_item *item = &create->select->items.items[i];

        if (!(item->expr ? add_item(draft, insert, item, source) : add_all(draft, insert, source)))
            return false;
    }
    return true;
}

static bool log_in_transaction(struct mkb_ddl *ddl)
{
    struct mkb_log_query begin, create;

    ddl->event.defines_table = false;
    if (!mkb_ddl_query(ddl, &begin) ||
        !mkb_arena_copy(ddl->scratch, begin.status, &begin.status, ddl->err))
        return false;
    ddl->event.defines_table = true;
    return mkb_ddl_query(ddl, &create) &&
           mkb_log_create_select(ddl->session->log, &begin, &create, ddl->err);
}

/* Where InnoDB has nothing to commit, MariaDB ends with a Query that holds the xid. */
static bool commit_without_engine(struct mkb_ddl *ddl)
{
    struct mkb_log_query query;
    struct mkb_log_commit commit = {.query = &query,
                                    .now = ddl->session->running.now,
                                    .waited = ddl->session->transaction->waited};

    ddl->event.recoverable = true;
    return mkb_ddl_query(ddl, &query) &&
           mkb_log_end_statement(ddl->session->log, &commit, true, ddl->err) &&
           mkb_log_commit(ddl->session->log, &commit, ddl->err);
}

static bool fill_and_log_text(struct mkb_ddl *ddl, const struct mkb_table *table,
                              const struct mkb_insert *insert)
{
    struct mkb_session *session = ddl->session;
    const struct mkb_statement_text_log *text_log = &session->text_log;
    bool filled = mkb_insert_run(session, insert, ddl->err);

    session->running.by_text = false;
    if (!filled)
        return false;
    if (text_log->has_insert_id || text_log->has_last_insert_id || text_log->variables.count)
        return mkb_refuse(
            ddl->err, "a CREATE TABLE ... SELECT with generated ids or variables is supported only "
                      "with binlog_format ROW");
    for (size_t i = 0; i < text_log->databases.count; i++)
        mkb_ddl_touch(ddl, text_log->databases.items[i]);
    if (table->temporary)
        return mkb_ddl_log_temporary(ddl, table->schema->transactional);
    ddl->event.atomic = table->schema->transactional;
    return mkb_ddl_log(ddl);
}

/* The CREATE is worded before the rows are read, and lands just before them if they all go in. */
static bool fill_and_log_apart(struct mkb_ddl *ddl, const struct mkb_insert *insert)
{
    struct mkb_log_query create;

    return mkb_ddl_query(ddl, &create) &&
           mkb_arena_copy(ddl->scratch, create.status, &create.status, ddl->err) &&
           mkb_insert_run(ddl->session, insert, ddl->err) && mkb_ddl_land(ddl, &create);
}

static bool fill_and_log_rows(struct mkb_ddl *ddl, struct mkb_table *table,
                              const struct mkb_insert *insert)
{
    struct mkb_session *session = ddl->session;
    bool atomic = ddl->has[MKB_CREATE_SELECT_IS_ATOMIC] && table->schema->transactional;
    struct mkb_show_create show = mkb_ddl_show_create(ddl);

    table->creation_was_logged = false;
    if (!mkb_session_logs(session) || table->temporary) {
        bool filled = mkb_insert_run(session, insert, ddl->err);

        session->transaction->defined_temporary |= filled && table->temporary;
        return filled;
    }
    show.starts_transaction = atomic;
    if (!mkb_show_create_table(&ddl->text, table, &show, ddl->err))
        return false;
    if (!atomic && !ddl->has[MKB_CREATE_SELECT_IS_ONE_GROUP])
        return fill_and_log_apart(ddl, insert);
    session->running.engine_wrote = atomic;
    session->running.logged = true;
    return log_in_transaction(ddl) && mkb_insert_run(session, insert, ddl->err) &&
           (session->running.engine_wrote || commit_without_engine(ddl));
}

bool mkb_ddl_fill_selected(struct mkb_ddl *ddl, struct mkb_table *table,
                           const struct mkb_insert *insert)
{
    if (mkb_insert_open(ddl->session, insert, ddl->err) &&
        (ddl->session->running.by_text ? fill_and_log_text(ddl, table, insert)
                                       : fill_and_log_rows(ddl, table, insert)))
        return true;
    ddl->session->running.by_text = false;
    mkb_ddl_discard(ddl, table);
    return false;
}
