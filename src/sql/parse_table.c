/* DDL on databases and whole tables, with their options and partitions. */
#include "sql/grammar.h"

static const char *const plain_options[] = {
    "AUTO_INCREMENT",
    "COMMENT",
    "ROW_FORMAT",
    "ALGORITHM",
    "LOCK",
    "AUTOEXTEND_SIZE",
    "AVG_ROW_LENGTH",
    "CHECKSUM",
    "COMPRESSION",
    "CONNECTION",
    "DATA DIRECTORY",
    "DELAY_KEY_WRITE",
    "ENGINE_ATTRIBUTE",
    "INDEX DIRECTORY",
    "INSERT_METHOD",
    "KEY_BLOCK_SIZE",
    "MAX_ROWS",
    "MIN_ROWS",
    "PACK_KEYS",
    "PAGE_CHECKSUM",
    "PAGE_COMPRESSED",
    "READ ONLY",
    "SECONDARY_ENGINE",
    "STATS_AUTO_RECALC",
    "STATS_PERSISTENT",
    "STATS_SAMPLE_PAGES",
    "TABLESPACE",
    "TRANSACTIONAL",
    NULL,
};

static const char *accept_option_name(struct mkb_parser *p)
{
    if (mkb_accept(p, "ENGINE|STORAGE ENGINE"))
        return "ENGINE";
    if (mkb_accept(p, "DEFAULT CHARSET|DEFAULT CHARACTER SET|CHARSET|CHARACTER SET|CHAR SET"))
        return "CHARSET";
    if (mkb_accept(p, "DEFAULT COLLATE|COLLATE"))
        return "COLLATE";
    if (mkb_accept(p, "DEFAULT ENCRYPTION|ENCRYPTION"))
        return "ENCRYPTION";
    if (mkb_at(p, "PAGE_CHECKSUM|TRANSACTIONAL|PAGE_COMPRESSED"))
        mkb_needs(p, MKB_SYNTAX_MARIADB_TABLE_OPTIONS, "this option");
    return mkb_accept_one(p, plain_options);
}

bool mkb_accept_option(struct mkb_parser *p, mkb_ddl_options *options)
{
    struct mkb_ddl_option option = {.name = accept_option_name(p)};

    if (!option.name)
        return false;
    mkb_accept_symbol(p, '=');
    if (strcmp(option.name, "ROW_FORMAT") == 0 &&
        !mkb_at(p, "DEFAULT|DYNAMIC|FIXED|COMPRESSED|REDUNDANT|COMPACT|PAGE"))
        mkb_expected(p, "DEFAULT, DYNAMIC, FIXED, COMPRESSED, REDUNDANT or COMPACT");
    option.value = mkb_parse_any_name(p, "the option's value");
    mkb_parser_push(p, options, option);
    return !p->failed;
}

static void parse_partition_values(struct mkb_parser *p, struct mkb_partition_def *partition)
{
    partition->is_maxvalue = mkb_accept(p, "LESS THAN MAXVALUE|LESS THAN ( MAXVALUE )");
    if (partition->is_maxvalue)
        return;
    partition->is_list = mkb_at(p, "IN");
    mkb_expect(p, "LESS THAN|IN");
    mkb_expect(p, "(");
    mkb_parse_exprs(p, &partition->values);
    mkb_expect(p, ")");
}

void mkb_parse_partitions(struct mkb_parser *p, mkb_partition_defs *partitions)
{
    mkb_expect(p, "(");
    do {
        mkb_expect(p, "PARTITION");

        struct mkb_partition_def partition = {.name = mkb_parse_name(p, "a partition name")};

        if (mkb_accept(p, "VALUES"))
            parse_partition_values(p, &partition);
        while (mkb_accept_option(p, &partition.options))
            continue;
        mkb_reject(p, "( SUBPARTITION", "subpartitioning");
        mkb_parser_push(p, partitions, partition);
    } while (mkb_accept_symbol(p, ','));
    mkb_expect(p, ")");
}

void mkb_parse_partitioning(struct mkb_parser *p, struct mkb_partitioning_def *def)
{
    def->offset = mkb_here(p);
    mkb_expect(p, "PARTITION BY");
    def->linear = mkb_accept(p, "LINEAR");
    def->method = mkb_at(p, "RANGE")  ? MKB_PARTITION_RANGE
                  : mkb_at(p, "HASH") ? MKB_PARTITION_HASH
                  : mkb_at(p, "LIST") ? MKB_PARTITION_LIST
                                      : MKB_PARTITION_KEY;
    mkb_reject(p, "SYSTEM_TIME|KEY ALGORITHM", "this way to partition");
    mkb_expect(p, "RANGE|HASH|LIST|KEY");
    def->by_columns = mkb_accept(p, "COLUMNS");
    mkb_expect(p, "(");
    if (def->method != MKB_PARTITION_KEY || !mkb_at_symbol(p, ')'))
        mkb_parse_exprs(p, &def->by);
    mkb_expect(p, ")");
    if (mkb_accept(p, "PARTITIONS"))
        def->count = (uint32_t)mkb_parse_number(p, UINT32_MAX);
    mkb_reject(p, "SUBPARTITION", "subpartitioning");
    if (mkb_at(p, "( PARTITION"))
        mkb_parse_partitions(p, &def->partitions);
}

void mkb_rule_create_table(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_create_table *create = &statement->create_table;

    create->or_replace = mkb_at(p, "OR") &&
                         mkb_needs(p, MKB_SYNTAX_OR_REPLACE_ANYTHING, "CREATE OR REPLACE TABLE") &&
                         mkb_expect(p, "OR REPLACE");
    create->temporary = mkb_accept(p, "TEMPORARY");
    mkb_expect(p, "TABLE");
    create->if_not_exists = mkb_accept(p, "IF NOT EXISTS");
    create->table = mkb_parse_object_name(p, "a table name");

    bool enclosed = mkb_at_symbol(p, '(');

    if (mkb_accept(p, "LIKE|( LIKE")) {
        create->like = mkb_parse_object_name(p, "a table name");
        if (enclosed)
            mkb_expect(p, ")");
        return;
    }
    if (enclosed && !mkb_at(p, "( SELECT"))
        mkb_parse_table_elements(p, &create->def);
    while (!mkb_at(p, "ALGORITHM|LOCK") && mkb_accept_option(p, &create->def.options))
        mkb_accept_symbol(p, ',');
    mkb_reject(p, "WITH SYSTEM VERSIONING", "system versioning");
    if (mkb_at(p, "PARTITION"))
        mkb_parse_partitioning(p, &create->def.partitioning);
    create->select_ignore = mkb_accept(p, "IGNORE");
    create->select_replace = mkb_accept(p, "REPLACE");
    if (mkb_accept(p, "AS") || mkb_at(p, "SELECT|WITH|("))
        create->select = mkb_parse_query(p);
}

void mkb_rule_database(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_database_statement *database = &statement->database;
    bool creates = statement->kind == MKB_STATEMENT_CREATE_DATABASE;
    bool alters = statement->kind == MKB_STATEMENT_ALTER_DATABASE;

    if (creates || statement->kind == MKB_STATEMENT_DROP_DATABASE)
        database->conditional = mkb_accept(p, creates ? "IF NOT EXISTS" : "IF EXISTS");
    if (!alters || (mkb_at_name(p) && !mkb_at(p, "CHARSET|ENCRYPTION")))
        database->name = mkb_parse_name(p, "a database name");
    while ((creates || alters) && mkb_accept_option(p, &database->options))
        continue;
}

void mkb_rule_drop_table(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_name_list_statement *drop = &statement->tables;

    drop->temporary = mkb_accept(p, "TEMPORARY");
    mkb_expect(p, "TABLE|TABLES");
    drop->if_exists = mkb_accept(p, "IF EXISTS");
    if (p->lexer.comment.end)
        drop->first_comment = p->lexer.comment;
    mkb_parse_object_names(p, &drop->names, "a table name");
    mkb_accept(p, "RESTRICT|CASCADE");
}

static void push_table_name(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_object_name name = mkb_parse_object_name(p, "a table name");

    mkb_parser_push(p, &statement->tables.names, name);
}

void mkb_rule_rename_table(struct mkb_parser *p, struct mkb_statement *statement)
{
    do {
        push_table_name(p, statement);
        mkb_expect(p, "TO");
        push_table_name(p, statement);
    } while (mkb_accept_symbol(p, ','));
}

void mkb_rule_truncate(struct mkb_parser *p, struct mkb_statement *statement)
{
    mkb_accept(p, "TABLE");
    push_table_name(p, statement);
}

static void parse_maintained(struct mkb_parser *p, struct mkb_statement *statement)
{
    statement->tables.local = mkb_accept(p, "LOCAL|NO_WRITE_TO_BINLOG");
    mkb_expect(p, "TABLE|TABLES");
    mkb_parse_object_names(p, &statement->tables.names, "a table name");
}

void mkb_rule_maintain_tables(struct mkb_parser *p, struct mkb_statement *statement)
{
    mkb_names columns = {0};

    parse_maintained(p, statement);
    mkb_reject(p, "PERSISTENT", "PERSISTENT FOR");
    if (statement->kind != MKB_STATEMENT_ANALYZE || !mkb_at(p, "UPDATE|DROP"))
        return;
    statement->tables.has_histogram = mkb_needs(p, MKB_SYNTAX_HISTOGRAMS, "histograms");
    mkb_expect(p, "UPDATE HISTOGRAM ON|DROP HISTOGRAM ON");
    mkb_parse_names(p, &columns, "a column name");
    if (mkb_accept(p, "WITH")) {
        mkb_parse_number(p, 1024);
        mkb_expect(p, "BUCKETS");
    }
}

void mkb_rule_repair_tables(struct mkb_parser *p, struct mkb_statement *statement)
{
    statement->tables.repairs = true;
    parse_maintained(p, statement);
    while (mkb_accept(p, "QUICK|EXTENDED"))
        continue;
}
