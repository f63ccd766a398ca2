/* SHOW and DESCRIBE. Most are a table of information_schema under other names. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "engine/show_create.h"
#include "serve/selection.h"
#include "serve/variables.h"

/* Answers with `items`, under the statement's LIKE on `column` or its WHERE. */
static bool answer_filtered(struct mkb_inquiry *inquiry, const char *items, struct mkb_slice column)
{
    struct mkb_parser *p = &inquiry->parser;
    struct mkb_buf condition = {0};

    if (column.data && mkb_at(p, "LIKE"))
        mkb_put_sql_name(&condition, column, '`');
    else if (!mkb_accept(p, "WHERE") && !mkb_at_statement_end(p))
        mkb_expected(p, "LIKE, WHERE or the end of the statement");
    if (!mkb_at_statement_end(p))
        mkb_put_bytes(&condition, inquiry->text.data + mkb_here(p),
                      inquiry->text.size - mkb_here(p));

    bool ok = !p->failed && !inquiry->listing.failed && mkb_buf_check(&condition, &inquiry->err) &&
              mkb_answer_listing(inquiry, items, mkb_buf_slice(&condition));

    mkb_buf_free(&condition);
    return ok;
}

static bool answer_all(struct mkb_inquiry *inquiry)
{
    return !inquiry->listing.failed &&
           answer_filtered(inquiry, "*", inquiry->listing.columns.items[0].name);
}

/* `renames` is "OLD=New OLD=New ...": the columns to show, in order. LIKE goes to the first. */
static bool answer_renamed(struct mkb_inquiry *inquiry, const char *renames)
{
    struct mkb_listing *listing = &inquiry->listing;
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_text(renames));
    struct mkb_slice first = {0};
    struct mkb_buf items = {0};

    for (size_t i = 0; i < listing->columns.count; i++)
        listing->columns.items[i].invisible = true;
    while (in.left) {
        struct mkb_slice old = mkb_take_item(&in, '='), name = mkb_take_item(&in, ' ');

        for (size_t i = 0; i < listing->columns.count; i++) {
            struct mkb_column *column = &listing->columns.items[i];

            if (column->invisible && mkb_slice_equal(column->name, old))
                *column = (struct mkb_column){.name = name, .type = column->type, .nullable = true};
        }
        mkb_put_format(&items, "%s`%.*s`", first.data ? ", " : "", MKB_SHOW(name));
        first = first.data ? first : name;
    }

    const char *text = mkb_buf_text(&items);
    bool ok = mkb_buf_check(&items, &inquiry->err) && answer_filtered(inquiry, text, first);

    mkb_buf_free(&items);
    return ok;
}

struct variable_names {
    MKB_LIST(const char *) list;
    struct mkb_inquiry *inquiry;
};

static bool collect_name(void *context, const char *name)
{
    struct variable_names *names = context;

    return mkb_list_push_in(&names->inquiry->arena, &names->list, name, &names->inquiry->err);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_variable(struct mkb_inquiry *inquiry, const char *name, bool global)
{
    struct mkb_listing *listing = &inquiry->listing;
    struct mkb_variable variable;

    if (!mkb_variables_read(inquiry->connection, mkb_slice_text(name), global, &variable,
                            &inquiry->err)) {
        mkb_listing_require(listing, inquiry->err.sql_code == ER_UNKNOWN_SYSTEM_VARIABLE);
    } else {
        mkb_listing_text(listing, name);
        if (variable.kind == MKB_VARIABLE_SWITCH)
            mkb_put_text(&listing->cell,
                         mkb_slice_is(mkb_buf_slice(&variable.text), "0") ? "OFF" : "ON");
        else
            mkb_put_slice(&listing->cell, mkb_buf_slice(&variable.text));
        mkb_listing_cell(listing);
    }
    mkb_buf_free(&variable.text);
}

static bool show_variables(struct mkb_inquiry *inquiry, bool global)
{
    struct variable_names names = {.inquiry = inquiry};

    if (!mkb_variables_each_name(inquiry->connection->service, collect_name, &names))
        return false;
    qsort(names.list.items, names.list.count, sizeof *names.list.items, compare_names);
    mkb_listing_add_columns(&inquiry->listing, "Variable_name Value");
    for (size_t i = 0; i < names.list.count && !inquiry->listing.failed; i++) {
        if (!i || strcmp(names.list.items[i], names.list.items[i - 1]) != 0)
            list_variable(inquiry, names.list.items[i], global);
    }
    return answer_all(inquiry);
}

static bool show_global_variables(struct mkb_inquiry *inquiry)
{
    return show_variables(inquiry, true);
}

static bool show_session_variables(struct mkb_inquiry *inquiry)
{
    return show_variables(inquiry, false);
}

static bool show_status(struct mkb_inquiry *inquiry)
{
    const struct mkb_connection *connection = inquiry->connection;
    struct mkb_listing *listing = &inquiry->listing;

    mkb_listing_add_columns(listing, "Variable_name Value");
    mkb_listing_text(listing, "Ssl_cipher");
    mkb_listing_text(listing, connection->tls_cipher ? connection->tls_cipher : "");
    mkb_listing_text(listing, "Ssl_version");
    mkb_listing_text(listing, connection->tls_version ? connection->tls_version : "");
    mkb_listing_text(listing, "Threads_connected");
    mkb_put_format(&listing->cell, "%zu", connection->service->connections.count);
    mkb_listing_cell(listing);
    return answer_all(inquiry);
}

static bool show_log_status(struct mkb_inquiry *inquiry)
{
    const struct mkb_service *service = inquiry->connection->service;
    struct mkb_listing *listing = &inquiry->listing;
    bool has_set = service->dialect.has[MKB_DUMPS_FROM_GTID_SET];

    mkb_listing_add_columns(listing, "File #Position Binlog_Do_DB Binlog_Ignore_DB");
    mkb_listing_add_columns(listing, has_set ? "Executed_Gtid_Set" : "");
    mkb_listing_text(listing, mkb_shelf_last(service->shelf)->name);
    mkb_listing_number(listing, mkb_shelf_last(service->shelf)->size);
    mkb_listing_text(listing, "");
    mkb_listing_text(listing, "");
    if (has_set) {
        mkb_gtid_set_print(&listing->cell, &service->executed, ",\n");
        mkb_listing_cell(listing);
    }
    return answer_all(inquiry);
}

static bool show_logs(struct mkb_inquiry *inquiry)
{
    const struct mkb_shelf *shelf = inquiry->connection->service->shelf;
    struct mkb_listing *listing = &inquiry->listing;
    bool shows_encryption = listing->dialect->has[MKB_SHOWS_LOG_ENCRYPTION];

    mkb_listing_add_columns(listing, shows_encryption ? "Log_name #File_size Encrypted"
                                                      : "Log_name #File_size");
    for (size_t i = shelf->first; i < shelf->files.count; i++) {
        mkb_listing_text(listing, shelf->files.items[i].name);
        mkb_listing_number(listing, shelf->files.items[i].size);
        if (shows_encryption)
            mkb_listing_text(listing, "No");
    }
    return answer_all(inquiry);
}

static bool show_databases(struct mkb_inquiry *inquiry)
{
    return mkb_list_information_schema(inquiry, MKB_LITERAL("SCHEMATA")) &&
           answer_renamed(inquiry, "SCHEMA_NAME=Database");
}

static struct mkb_name parse_database(struct mkb_parser *p)
{
    return mkb_accept(p, "FROM|IN") ? mkb_parse_name(p, "a database name") : (struct mkb_name){0};
}

/* Lists the tables of the database that the statement names, or of the connection's. */
static bool list_tables(struct mkb_inquiry *inquiry, struct mkb_slice *database)
{
    const struct mkb_catalog *catalog = inquiry->connection->service->catalog;
    struct mkb_catalog_position position = {0};
    struct mkb_name given = parse_database(&inquiry->parser);

    if (inquiry->parser.failed || !mkb_inquiry_database(inquiry, given, database) ||
        !mkb_query_check_database(inquiry->connection, *database, &inquiry->err))
        return false;
    mkb_list_table(inquiry, NULL);
    for (const struct mkb_table *table;
         catalog && (table = mkb_catalog_next_table(catalog, &position));) {
        if (mkb_slice_equal(table->schema->database, *database))
            mkb_list_table(inquiry, table);
    }
    return !inquiry->listing.failed;
}

static bool show_tables(struct mkb_inquiry *inquiry, bool full)
{
    enum {
        NAME = 2,
        TYPE = 3
    };
    struct mkb_listing *listing = &inquiry->listing;
    struct mkb_slice database;

    if (!list_tables(inquiry, &database))
        return false;

    struct mkb_column *columns = listing->columns.items;

    for (size_t i = 0; i < listing->columns.count; i++)
        columns[i].invisible = i != NAME && !(full && i == TYPE);
    columns[TYPE].name = MKB_LITERAL("Table_type");
    mkb_put_format(&listing->cell, "Tables_in_%.*s", MKB_SHOW(database));
    return mkb_buf_check(&listing->cell, &inquiry->err) &&
           mkb_arena_copy(&inquiry->arena, mkb_buf_slice(&listing->cell), &columns[NAME].name,
                          &inquiry->err) &&
           answer_filtered(inquiry, "*", columns[NAME].name);
}

static bool show_table_names(struct mkb_inquiry *inquiry)
{
    return show_tables(inquiry, false);
}

static bool show_full_tables(struct mkb_inquiry *inquiry)
{
    return show_tables(inquiry, true);
}

static bool show_table_status(struct mkb_inquiry *inquiry)
{
    struct mkb_slice database;

    return list_tables(inquiry, &database) &&
           answer_renamed(
               inquiry, "TABLE_NAME=Name ENGINE=Engine VERSION=Version ROW_FORMAT=Row_format "
                        "TABLE_ROWS=Rows AVG_ROW_LENGTH=Avg_row_length DATA_LENGTH=Data_length "
                        "MAX_DATA_LENGTH=Max_data_length INDEX_LENGTH=Index_length "
                        "DATA_FREE=Data_free AUTO_INCREMENT=Auto_increment "
                        "CREATE_TIME=Create_time UPDATE_TIME=Update_time CHECK_TIME=Check_time "
                        "TABLE_COLLATION=Collation CHECKSUM=Checksum CREATE_OPTIONS=Create_options "
                        "TABLE_COMMENT=Comment");
}

static const struct mkb_table *parse_table(struct mkb_inquiry *inquiry)
{
    struct mkb_parser *p = &inquiry->parser;

    mkb_accept(p, "FROM|IN");

    struct mkb_object_name name = mkb_parse_object_name(p, "a table name");

    if (mkb_at(p, "FROM|IN"))
        name.database = parse_database(p);
    return p->failed ? NULL : mkb_inquiry_table(inquiry, &name);
}

static bool show_of_table(struct mkb_inquiry *inquiry,
                          void (*list)(struct mkb_inquiry *, const struct mkb_table *),
                          const char *renames)
{
    const struct mkb_table *table = parse_table(inquiry);

    if (table)
        list(inquiry, table);
    return table && answer_renamed(inquiry, renames);
}

static bool show_columns(struct mkb_inquiry *inquiry)
{
    return show_of_table(inquiry, mkb_list_columns,
                         "COLUMN_NAME=Field COLUMN_TYPE=Type IS_NULLABLE=Null COLUMN_KEY=Key "
                         "COLUMN_DEFAULT=Default EXTRA=Extra");
}

static bool show_full_columns(struct mkb_inquiry *inquiry)
{
    return show_of_table(
        inquiry, mkb_list_columns,
        "COLUMN_NAME=Field COLUMN_TYPE=Type COLLATION_NAME=Collation IS_NULLABLE=Null "
        "COLUMN_KEY=Key COLUMN_DEFAULT=Default EXTRA=Extra PRIVILEGES=Privileges "
        "COLUMN_COMMENT=Comment");
}

#define INDEX_COLUMNS                                                                              \
    "TABLE_NAME=Table NON_UNIQUE=Non_unique INDEX_NAME=Key_name SEQ_IN_INDEX=Seq_in_index "        \
    "COLUMN_NAME=Column_name COLLATION=Collation CARDINALITY=Cardinality SUB_PART=Sub_part "       \
    "PACKED=Packed NULLABLE=Null INDEX_TYPE=Index_type COMMENT=Comment "                           \
    "INDEX_COMMENT=Index_comment"

static bool show_index(struct mkb_inquiry *inquiry)
{
    return show_of_table(inquiry, mkb_list_statistics,
                         inquiry->values.dialect->has[MKB_SHOWS_KEY_VISIBILITY] ? INDEX_COLUMNS
                             " IS_VISIBLE=Visible EXPRESSION=Expression"
                                                                                : INDEX_COLUMNS);
}

static bool show_create_table(struct mkb_inquiry *inquiry)
{
    struct mkb_show_create show = {.settings = &inquiry->connection->service->settings,
                                   .values = &inquiry->values};
    struct mkb_listing *listing = &inquiry->listing;
    const struct mkb_table *table = parse_table(inquiry);

    if (!table)
        return false;
    mkb_listing_add_columns(listing, "Table");
    mkb_listing_add_column(listing, MKB_LITERAL("Create Table"), MKB_LISTS_TEXT);
    mkb_listing_slice(listing, table->schema->name);
    mkb_listing_require(listing, !listing->failed && mkb_show_create_table(&listing->cell, table,
                                                                           &show, &inquiry->err));
    mkb_listing_cell(listing);
    return answer_all(inquiry);
}

static bool show_grants(struct mkb_inquiry *inquiry)
{
    struct mkb_listing *listing = &inquiry->listing;

    mkb_listing_add_column(listing, MKB_LITERAL("Grants for root@%"), MKB_LISTS_TEXT);
    mkb_listing_text(listing, "GRANT ALL PRIVILEGES ON *.* TO `root`@`%`");
    return mkb_answer_listing(inquiry, "*", (struct mkb_slice){0});
}

static bool show_warnings(struct mkb_inquiry *inquiry)
{
    mkb_listing_add_columns(&inquiry->listing, "Level #Code Message");
    return answer_all(inquiry);
}

/* mysqldump asks this of each table. It is answered where the list is empty. */
static bool show_triggers(struct mkb_inquiry *inquiry)
{
    const struct mkb_catalog *catalog = inquiry->connection->service->catalog;
    struct mkb_slice name;

    if (!mkb_inquiry_database(inquiry, (struct mkb_name){0}, &name))
        return false;

    const struct mkb_database *database = catalog ? mkb_catalog_database(catalog, name) : NULL;

    for (size_t i = 0; database && i < database->triggers.entries.count; i++) {
        if (database->triggers.entries.items[i].pointer)
            return mkb_refuse(&inquiry->err,
                              "triggers are not listed; give mysqldump --skip-triggers");
    }
    mkb_listing_add_columns(&inquiry->listing, "Trigger Event Table Statement Timing");
    return answer_all(inquiry);
}

/* A source is nobody's replica. */
static bool show_replica_status(struct mkb_inquiry *inquiry)
{
    mkb_listing_add_columns(&inquiry->listing, "Slave_IO_State");
    return answer_all(inquiry);
}

bool mkb_answer_show(struct mkb_inquiry *inquiry)
{
    static const struct {
        const char *phrase;
        bool (*answer)(struct mkb_inquiry *inquiry);
        bool needs_trait;
        enum mkb_trait trait;
    } forms[] = {
        {"GLOBAL VARIABLES", show_global_variables},
        {"VARIABLES|SESSION VARIABLES|LOCAL VARIABLES", show_session_variables},
        {"STATUS|SESSION STATUS|GLOBAL STATUS", show_status},
        {"MASTER STATUS", show_log_status, true, MKB_SHOWS_MASTER_STATUS},
        {"BINARY LOG STATUS", show_log_status, true, MKB_SHOWS_BINARY_LOG_STATUS},
        {"BINLOG STATUS", show_log_status, true, MKB_SHOWS_BINLOG_STATUS},
        {"BINARY LOGS", show_logs},
        {"MASTER LOGS", show_logs, true, MKB_SHOWS_MASTER_STATUS},
        {"DATABASES|SCHEMAS", show_databases},
        {"TABLES", show_table_names},
        {"FULL TABLES", show_full_tables},
        {"TABLE STATUS", show_table_status},
        {"COLUMNS|FIELDS|DESC|DESCRIBE", show_columns},
        {"FULL COLUMNS|FULL FIELDS", show_full_columns},
        {"INDEX|INDEXES|KEYS", show_index},
        {"CREATE TABLE", show_create_table},
        {"TRIGGERS", show_triggers},
        {"GRANTS", show_grants},
        {"WARNINGS|ERRORS", show_warnings},
        {"SLAVE STATUS|REPLICA STATUS", show_replica_status},
    };
    struct mkb_parser *p = &inquiry->parser;

    for (size_t i = 0; i < MKB_COUNT(forms); i++) {
        if (mkb_accept(p, forms[i].phrase))
            return (!forms[i].needs_trait || mkb_needs(p, forms[i].trait, forms[i].phrase)) &&
                   forms[i].answer(inquiry);
    }
    return !p->failed &&
           mkb_refuse(&inquiry->err,
                      "mkbinlog does not answer this SHOW; the scenario can, under serve.answers");
}
