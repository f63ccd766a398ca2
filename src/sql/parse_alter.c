/* ALTER TABLE, CREATE INDEX and DROP INDEX, as lists of actions. */
#include "sql/grammar.h"

/* Makes an action of each element. `first` is the one for the columns, and gives the place. */
static void push_elements(struct mkb_parser *p, struct mkb_alter_table *alter,
                          const struct mkb_table_def *elements, struct mkb_alter_action first)
{
    for (size_t i = 0; i < elements->columns.count; i++) {
        first.column = elements->columns.items[i];
        mkb_parser_push(p, &alter->actions, first);
    }

    struct mkb_alter_action action = {.offset = first.offset, .conditional = first.conditional};

    for (size_t i = 0; i < elements->keys.count; i++) {
        action.kind = MKB_ALTER_ADD_KEY;
        action.key = elements->keys.items[i];
        mkb_parser_push(p, &alter->actions, action);
    }
    for (size_t i = 0; i < elements->checks.count; i++) {
        action.kind = MKB_ALTER_ADD_CHECK;
        action.check = elements->checks.items[i];
        mkb_parser_push(p, &alter->actions, action);
    }
}

static void parse_placed_column(struct mkb_parser *p, struct mkb_table_def *elements,
                                struct mkb_alter_action *action)
{
    mkb_parse_column(p, elements);
    action->first = mkb_accept(p, "FIRST");
    if (!action->first && mkb_accept(p, "AFTER"))
        action->after = mkb_parse_name(p, "a column name");
}

static void parse_add(struct mkb_parser *p, struct mkb_alter_table *alter,
                      struct mkb_alter_action action)
{
    struct mkb_table_def elements = {0};

    action.kind = MKB_ALTER_ADD_COLUMN;
    mkb_reject(p, "SYSTEM VERSIONING|PERIOD FOR", "system versioning");
    if (mkb_at_constraint(p)) {
        mkb_parse_constraint(p, &elements, &action.conditional);
    } else {
        mkb_accept(p, "COLUMN");
        action.conditional = mkb_accept_condition(p, "IF NOT EXISTS");
        if (mkb_at_symbol(p, '('))
            mkb_parse_table_elements(p, &elements);
        else
            parse_placed_column(p, &elements, &action);
    }
    push_elements(p, alter, &elements, action);
}

static void parse_change(struct mkb_parser *p, struct mkb_alter_table *alter,
                         struct mkb_alter_action action)
{
    struct mkb_table_def elements = {0};
    bool renames = mkb_at(p, "CHANGE");

    action.kind = MKB_ALTER_CHANGE_COLUMN;
    mkb_advance(p);
    mkb_accept(p, "COLUMN");
    action.conditional = mkb_accept_condition(p, "IF EXISTS");
    if (renames)
        action.name = mkb_parse_name(p, "a column name");
    parse_placed_column(p, &elements, &action);
    if (!renames && !p->failed)
        action.name = elements.columns.items[0].name;
    push_elements(p, alter, &elements, action);
}

static void parse_drop(struct mkb_parser *p, struct mkb_alter_action *action)
{
    if (mkb_accept(p, "PRIMARY KEY")) {
        action->kind = MKB_ALTER_DROP_KEY;
        action->name = (struct mkb_name){MKB_LITERAL("PRIMARY"), action->offset};
        return;
    }
    if (mkb_at(p, "CHECK"))
        mkb_needs(p, MKB_SYNTAX_ENFORCED_CHECK, "DROP CHECK");
    if (mkb_at(p, "CONSTRAINT"))
        mkb_needs(p, MKB_SYNTAX_DROP_CONSTRAINT, "DROP CONSTRAINT");
    action->kind = mkb_accept(p, "KEY|INDEX")     ? MKB_ALTER_DROP_KEY
                   : mkb_accept(p, "FOREIGN KEY") ? MKB_ALTER_DROP_FOREIGN_KEY
                   : mkb_accept(p, "CHECK")       ? MKB_ALTER_DROP_CHECK
                   : mkb_accept(p, "CONSTRAINT")  ? MKB_ALTER_DROP_CONSTRAINT
                                                  : MKB_ALTER_DROP_COLUMN;
    if (action->kind == MKB_ALTER_DROP_COLUMN)
        mkb_accept(p, "COLUMN");
    action->conditional = mkb_accept_condition(p, "IF EXISTS");
    action->name = mkb_parse_name(p, "a name");
    mkb_accept(p, "RESTRICT|CASCADE");
}

static void parse_alter_part(struct mkb_parser *p, struct mkb_alter_action *action)
{
    if (mkb_accept(p, "INDEX|KEY")) {
        action->kind = MKB_ALTER_KEY_VISIBILITY;
        action->name = mkb_parse_name(p, "an index name");
        action->on = mkb_at(p, "VISIBLE|NOT");
        mkb_needs(p, mkb_at(p, "IGNORED|NOT") ? MKB_SYNTAX_IGNORED_KEY : MKB_SYNTAX_INVISIBLE_KEY,
                  "this ALTER INDEX");
        mkb_expect(p, "VISIBLE|INVISIBLE|IGNORED|NOT IGNORED");
        return;
    }
    if (mkb_at(p, "CHECK|CONSTRAINT")) {
        mkb_needs(p, MKB_SYNTAX_ENFORCED_CHECK, "this ALTER");
        mkb_advance(p);
        action->kind = MKB_ALTER_ENFORCE_CHECK;
        action->name = mkb_parse_name(p, "a name");
        action->on = mkb_at(p, "ENFORCED");
        mkb_expect(p, "ENFORCED|NOT ENFORCED");
        return;
    }
    mkb_accept(p, "COLUMN");
    action->name = mkb_parse_name(p, "a column name");
    if (mkb_accept(p, "SET DEFAULT")) {
        action->kind = MKB_ALTER_SET_DEFAULT;
        mkb_parse_default(p, &action->column);
    } else if (mkb_at(p, "SET")) {
        mkb_needs(p, MKB_SYNTAX_INVISIBLE_COLUMN, "invisible columns");
        action->kind = MKB_ALTER_COLUMN_VISIBILITY;
        action->on = mkb_at(p, "SET VISIBLE");
        mkb_expect(p, "SET VISIBLE|SET INVISIBLE|SET DEFAULT");
    } else {
        action->kind = MKB_ALTER_DROP_DEFAULT;
        mkb_expect(p, "DROP DEFAULT|SET DEFAULT");
    }
}

static void parse_rename(struct mkb_parser *p, struct mkb_alter_action *action)
{
    if (mkb_at(p, "COLUMN"))
        mkb_needs(p, MKB_SYNTAX_RENAME_COLUMN, "RENAME COLUMN; use CHANGE");
    action->kind = mkb_accept(p, "COLUMN")      ? MKB_ALTER_RENAME_COLUMN
                   : mkb_accept(p, "KEY|INDEX") ? MKB_ALTER_RENAME_KEY
                                                : MKB_ALTER_RENAME_TABLE;
    if (action->kind == MKB_ALTER_RENAME_TABLE) {
        mkb_accept(p, "TO|AS|=");
        action->new_table = mkb_parse_object_name(p, "a table name");
        return;
    }
    action->name = mkb_parse_name(p, "a name");
    mkb_expect(p, "TO");
    action->new_name = mkb_parse_name(p, "a name");
}

static bool accept_partition_action(struct mkb_parser *p, struct mkb_alter_action *action)
{
    if (mkb_accept(p, "ADD PARTITION PARTITIONS")) {
        action->kind = MKB_ALTER_ADD_PARTITION;
        action->count = (uint32_t)mkb_parse_number(p, UINT32_MAX);
    } else if (mkb_accept(p, "ADD PARTITION")) {
        action->kind = MKB_ALTER_ADD_PARTITION;
        mkb_parse_partitions(p, &action->partitions);
    } else if (mkb_accept(p, "DROP PARTITION")) {
        action->kind = MKB_ALTER_DROP_PARTITION;
        mkb_parse_names(p, &action->names, "a partition name");
    } else if (mkb_accept(p, "TRUNCATE PARTITION")) {
        action->kind = MKB_ALTER_TRUNCATE_PARTITION;
        if (!mkb_accept(p, "ALL"))
            mkb_parse_names(p, &action->names, "a partition name");
    } else if (mkb_accept(p, "COALESCE PARTITION")) {
        action->kind = MKB_ALTER_COALESCE_PARTITION;
        action->count = (uint32_t)mkb_parse_number(p, UINT32_MAX);
    } else if (mkb_accept(p, "REORGANIZE PARTITION")) {
        action->kind = MKB_ALTER_REORGANIZE_PARTITION;
        mkb_parse_names(p, &action->names, "a partition name");
        mkb_expect(p, "INTO");
        mkb_parse_partitions(p, &action->partitions);
    } else if (mkb_accept(p, "REMOVE PARTITIONING")) {
        action->kind = MKB_ALTER_REMOVE_PARTITIONING;
    } else {
        return false;
    }
    return true;
}

static void parse_single_action(struct mkb_parser *p, struct mkb_alter_action *action)
{
    mkb_reject(p, "ORDER BY|DISCARD|IMPORT|EXCHANGE|ANALYZE|CHECK|OPTIMIZE|REBUILD|REPAIR",
               "this form of ALTER TABLE");
    if (mkb_accept(p, "DROP")) {
        parse_drop(p, action);
    } else if (mkb_accept(p, "ALTER")) {
        parse_alter_part(p, action);
    } else if (mkb_accept(p, "RENAME")) {
        parse_rename(p, action);
    } else if (mkb_accept(p, "CONVERT TO CHARACTER SET|CONVERT TO CHARSET")) {
        action->kind = MKB_ALTER_CONVERT;
        action->name = mkb_parse_any_name(p, "a character set");
        if (mkb_accept(p, "COLLATE"))
            action->new_name = mkb_parse_any_name(p, "a collation");
    } else if (mkb_at(p, "ENABLE|DISABLE")) {
        action->kind = MKB_ALTER_ENABLE_KEYS;
        action->on = mkb_at(p, "ENABLE");
        mkb_expect(p, "ENABLE KEYS|DISABLE KEYS");
    } else if (mkb_accept(p, "FORCE")) {
        action->kind = MKB_ALTER_FORCE;
    } else {
        mkb_expected(p, "ADD, DROP, MODIFY, CHANGE, RENAME, ALTER or a table option");
    }
}

static void parse_action(struct mkb_parser *p, struct mkb_alter_table *alter)
{
    struct mkb_alter_action action = {.offset = mkb_here(p)};

    if (accept_partition_action(p, &action)) {
        mkb_parser_push(p, &alter->actions, action);
    } else if (mkb_accept(p, "ADD")) {
        parse_add(p, alter, action);
    } else if (mkb_at(p, "MODIFY|CHANGE")) {
        parse_change(p, alter, action);
    } else if (mkb_at(p, "WITH VALIDATION|WITHOUT VALIDATION")) {
        mkb_needs(p, MKB_SYNTAX_VALIDATION, "VALIDATION");
        mkb_advance(p);
        mkb_advance(p);
    } else if (mkb_accept_option(p, &alter->options)) {
        while (mkb_accept_option(p, &alter->options))
            continue;
    } else {
        parse_single_action(p, &action);
        mkb_parser_push(p, &alter->actions, action);
    }
}

void mkb_rule_alter_table(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_alter_table *alter = &statement->alter_table;

    mkb_accept_condition(p, "ONLINE");
    mkb_expect(p, "TABLE");
    alter->if_exists = mkb_accept_condition(p, "IF EXISTS");
    alter->table = mkb_parse_object_name(p, "a table name");
    if (!mkb_accept_condition(p, "NOWAIT") && mkb_accept_condition(p, "WAIT"))
        mkb_parse_number(p, INT32_MAX);
    if (!mkb_at_statement_end(p) && !mkb_at(p, "PARTITION BY")) {
        do
            parse_action(p, alter);
        while (mkb_accept_symbol(p, ',') || mkb_at(p, "REMOVE PARTITIONING"));
    }
    if (mkb_at(p, "PARTITION BY"))
        mkb_parse_partitioning(p, &alter->partitioning);
}

static void finish_index_statement(struct mkb_parser *p, struct mkb_alter_table *alter,
                                   const struct mkb_alter_action *action)
{
    while (mkb_at(p, "ALGORITHM|LOCK") && mkb_accept_option(p, &alter->options))
        continue;
    mkb_parser_push(p, &alter->actions, *action);
}

void mkb_rule_create_index(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_alter_action action = {.kind = MKB_ALTER_ADD_KEY, .offset = mkb_here(p)};
    struct mkb_key_def *key = &action.key;

    bool replaces = mkb_accept_condition(p, "OR REPLACE");

    key->offset = action.offset;
    key->kind = mkb_parse_index_kind(p);
    mkb_expect(p, "INDEX");
    action.conditional = mkb_accept_condition(p, "IF NOT EXISTS");
    key->name = mkb_parse_name(p, "an index name");
    if (replaces)
        mkb_parser_push(p, &statement->alter_table.actions,
                        ((struct mkb_alter_action){MKB_ALTER_DROP_KEY, action.offset, key->name,
                                                   .conditional = true}));
    mkb_parse_key_options(p, key);
    mkb_expect(p, "ON");
    statement->alter_table.table = mkb_parse_object_name(p, "a table name");
    mkb_parse_key_parts(p, key);
    mkb_parse_key_options(p, key);
    finish_index_statement(p, &statement->alter_table, &action);
}

void mkb_rule_drop_index(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_alter_action action = {.kind = MKB_ALTER_DROP_KEY, .offset = mkb_here(p)};

    action.conditional = mkb_accept_condition(p, "IF EXISTS");
    action.name = mkb_parse_name(p, "an index name");
    mkb_expect(p, "ON");
    statement->alter_table.table = mkb_parse_object_name(p, "a table name");
    finish_index_statement(p, &statement->alter_table, &action);
}
