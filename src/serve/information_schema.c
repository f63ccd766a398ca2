/* The tables of information_schema that consumers read, made from the catalog as it stands. */
#include "base/sql_error.h"
#include "base/sql_text.h"
#include "dialect/charset.h"
#include "engine/show_create.h"
#include "serve/query.h"
#include "store/store.h"

static void add_collation(struct mkb_listing *listing, const struct mkb_collation *collation)
{
    if (collation)
        mkb_collation_name(&listing->cell, listing->dialect, collation);
    collation ? mkb_listing_cell(listing) : mkb_listing_text(listing, NULL);
}

static void add_charset_and_collation(struct mkb_listing *listing,
                                      const struct mkb_collation *collation)
{
    mkb_listing_text(listing,
                     collation ? mkb_charset_name(listing->dialect, collation->charset) : NULL);
    add_collation(listing, collation);
}

static void add_comment(struct mkb_listing *listing, struct mkb_slice comment)
{
    mkb_listing_slice(listing, comment.data ? comment : MKB_LITERAL(""));
}

static void start_row(struct mkb_listing *listing, const struct mkb_schema *schema)
{
    mkb_listing_text(listing, "def");
    mkb_listing_slice(listing, schema->database);
    mkb_listing_slice(listing, schema->name);
}

static struct mkb_slice option_of(const struct mkb_table *table, const char *name,
                                  const char *otherwise)
{
    for (size_t i = table->options.count; i--;) {
        if (strcmp(table->options.items[i].name, name) == 0)
            return table->options.items[i].value.text;
    }
    return mkb_slice_text(otherwise);
}

void mkb_list_table(struct mkb_inquiry *inquiry, const struct mkb_table *table)
{
    struct mkb_listing *listing = &inquiry->listing;

    if (!listing->columns.count)
        mkb_listing_add_columns(
            listing, "TABLE_CATALOG =TABLE_SCHEMA =TABLE_NAME TABLE_TYPE ENGINE #VERSION "
                     "ROW_FORMAT #TABLE_ROWS #AVG_ROW_LENGTH #DATA_LENGTH #MAX_DATA_LENGTH "
                     "#INDEX_LENGTH #DATA_FREE CREATE_TIME UPDATE_TIME CHECK_TIME #CHECKSUM "
                     "#AUTO_INCREMENT TABLE_COLLATION CREATE_OPTIONS TABLE_COMMENT");
    if (!table)
        return;
    start_row(listing, table->schema);
    mkb_listing_text(listing, "BASE TABLE");
    mkb_listing_text(listing, mkb_schema_engine(table->schema));
    mkb_listing_number(listing, 10);
    mkb_listing_slice(listing, option_of(table, "ROW_FORMAT", "Dynamic"));
    mkb_listing_number(listing, mkb_store_count(table->rows));
    /* Five sizes on a disk that is not there, and three times and a checksum. */
    for (int i = 0; i < 9; i++)
        mkb_listing_number_if(listing, i < 5, 0);
    mkb_listing_number_if(listing, table->has_auto_increment, table->next_auto_increment);
    add_collation(listing, table->collation);
    mkb_listing_text(listing, table->partitioning.count ? "partitioned" : "");
    mkb_listing_slice(listing, option_of(table, "COMMENT", ""));
}

static void put_expression(struct mkb_inquiry *inquiry, const struct mkb_expr *expr,
                           const struct mkb_column_rules *rules)
{
    struct mkb_show_create show = {.settings = &inquiry->connection->service->settings,
                                   .values = &inquiry->values};

    mkb_listing_require(&inquiry->listing,
                        inquiry->listing.failed ||
                            mkb_show_expression(&inquiry->listing.cell, &show, expr,
                                                rules->literals, &inquiry->err));
}

static void put_now(struct mkb_listing *listing, const struct mkb_type *type)
{
    bool is_call = listing->dialect->has[MKB_LISTS_DEFAULTS_AS_SQL];

    mkb_put_text(&listing->cell, is_call ? "current_timestamp" : "CURRENT_TIMESTAMP");
    if (type->scale || is_call)
        mkb_put_format(&listing->cell, "(%.0u)", type->scale);
}

static void put_default_field(struct mkb_inquiry *inquiry, const struct mkb_type *type,
                              struct mkb_slice field, bool as_sql)
{
    struct mkb_buf *out = &inquiry->listing.cell;
    struct mkb_value value, text;

    if (!mkb_value_unpack(&inquiry->values, type, field, &value) ||
        !mkb_value_to_string(&inquiry->values, &value,
                             value.collation && mkb_collation_is_binary(value.collation)
                                 ? NULL
                                 : mkb_collation_by_id(MKB_UTF8MB4_BIN),
                             &text)) {
        mkb_listing_require(&inquiry->listing, false);
    } else if (type->kind == MKB_TYPE_BIT) {
        mkb_put_sql_bits(out, value.ordinal);
    } else if (as_sql && value.kind >= MKB_VALUE_STRING) {
        mkb_put_sql_string(out, text.bytes, "''");
    } else {
        mkb_put_slice(out, text.bytes);
    }
}

static void add_default(struct mkb_inquiry *inquiry, const struct mkb_type *type,
                        const struct mkb_column_rules *rules, bool as_sql)
{
    struct mkb_listing *listing = &inquiry->listing;
    bool has_none =
        rules->generated || rules->auto_increment || rules->default_kind == MKB_DEFAULT_NONE;

    if (has_none || (rules->default_kind == MKB_DEFAULT_FIELD && !rules->default_field.data)) {
        mkb_listing_text(listing, as_sql && !has_none ? "NULL" : NULL);
        return;
    }
    if (rules->default_kind == MKB_DEFAULT_NOW)
        put_now(listing, type);
    else if (rules->default_kind == MKB_DEFAULT_EXPRESSION)
        put_expression(inquiry, rules->default_expression, rules);
    else
        put_default_field(inquiry, type, rules->default_field, as_sql);
    mkb_listing_cell(listing);
}

static void add_type(struct mkb_listing *listing, const struct mkb_type *type)
{
    static const uint8_t integer_digits[] = {[1] = 3, [2] = 5, [3] = 7, [4] = 10, [8] = 19};
    bool is_string = mkb_type_is_string(type);
    bool is_real = mkb_type_is_real(type);

    mkb_type_print(&listing->cell, type, listing->dialect);
    listing->cell.size = strcspn(mkb_buf_text(&listing->cell), "( ");
    mkb_listing_cell(listing);
    mkb_listing_number_if(listing, is_string,
                          type->kind == MKB_TYPE_BLOB ? type->max_bytes : type->length);
    mkb_listing_number_if(listing, is_string, type->max_bytes);
    mkb_listing_number_if(listing, type->kind <= MKB_TYPE_BIT,
                          type->kind == MKB_TYPE_INTEGER
                              ? (uint32_t)integer_digits[type->width] +
                                    (type->width == 8 && type->is_unsigned)
                          : is_real && !type->has_scale ? (type->kind == MKB_TYPE_FLOAT ? 12 : 22)
                                                        : type->length);
    mkb_listing_number_if(listing, mkb_type_is_exact(type) || (is_real && type->has_scale),
                          type->scale);
    mkb_listing_number_if(listing, type->kind >= MKB_TYPE_TIME && type->kind <= MKB_TYPE_TIMESTAMP,
                          type->scale);
    add_charset_and_collation(listing, type->collation && !mkb_collation_is_binary(type->collation)
                                           ? type->collation
                                           : NULL);
    mkb_type_print(&listing->cell, type, listing->dialect);
    mkb_listing_cell(listing);
}

static const char *key_role(const struct mkb_schema *schema, uint32_t column)
{
    const char *role = "";

    for (const struct mkb_key *key = schema->keys; key < schema->keys + schema->key_count; key++) {
        for (uint32_t i = 0; schema->clustered && key == schema->keys && i < key->part_count; i++) {
            if (key->parts[i].column == column)
                return "PRI";
        }
        if (key->parts[0].column != column)
            continue;
        if (key->unique && key->part_count == 1)
            return "UNI";
        role = "MUL";
    }
    return role;
}

static void add_extra(struct mkb_listing *listing, const struct mkb_column *column,
                      const struct mkb_column_rules *rules)
{
    struct mkb_buf *out = &listing->cell;

    if (rules->auto_increment)
        mkb_put_text(out, "auto_increment ");
    if (rules->generated)
        mkb_put_text(out, rules->stored ? "STORED GENERATED " : "VIRTUAL GENERATED ");
    if (rules->default_kind >= MKB_DEFAULT_NOW &&
        listing->dialect->has[MKB_SHOWS_DEFAULT_GENERATED])
        mkb_put_text(out, "DEFAULT_GENERATED ");
    if (rules->now_on_update) {
        mkb_put_text(out, "on update ");
        put_now(listing, &column->type);
        mkb_put_byte(out, ' ');
    }
    if (column->invisible)
        mkb_put_text(out, "INVISIBLE ");
    out->size -= out->size > 0;
    mkb_listing_cell(listing);
}

void mkb_list_columns(struct mkb_inquiry *inquiry, const struct mkb_table *table)
{
    struct mkb_listing *listing = &inquiry->listing;

    if (!listing->columns.count)
        mkb_listing_add_columns(
            listing,
            "TABLE_CATALOG =TABLE_SCHEMA =TABLE_NAME COLUMN_NAME #ORDINAL_POSITION "
            "COLUMN_DEFAULT IS_NULLABLE DATA_TYPE #CHARACTER_MAXIMUM_LENGTH "
            "#CHARACTER_OCTET_LENGTH #NUMERIC_PRECISION #NUMERIC_SCALE #DATETIME_PRECISION "
            "CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES "
            "COLUMN_COMMENT GENERATION_EXPRESSION");
    for (uint32_t i = 0; table && i < table->schema->column_count; i++) {
        const struct mkb_column *column = &table->schema->columns[i];
        const struct mkb_column_rules *rules = &table->rules[i];

        start_row(listing, table->schema);
        mkb_listing_slice(listing, column->name);
        mkb_listing_number(listing, i + 1);
        add_default(inquiry, &column->type, rules,
                    listing->schema.database.data &&
                        listing->dialect->has[MKB_LISTS_DEFAULTS_AS_SQL]);
        mkb_listing_text(listing, column->nullable ? "YES" : "NO");
        add_type(listing, &column->type);
        mkb_listing_text(listing, key_role(table->schema, i));
        add_extra(listing, column, rules);
        mkb_listing_text(listing, "select,insert,update,references");
        add_comment(listing, rules->comment);
        if (rules->generated)
            put_expression(inquiry, rules->generated, rules);
        mkb_listing_cell(listing);
    }
}

void mkb_list_statistics(struct mkb_inquiry *inquiry, const struct mkb_table *table)
{
    struct mkb_listing *listing = &inquiry->listing;

    if (!listing->columns.count)
        mkb_listing_add_columns(
            listing, "TABLE_CATALOG =TABLE_SCHEMA =TABLE_NAME #NON_UNIQUE =INDEX_SCHEMA INDEX_NAME "
                     "#SEQ_IN_INDEX COLUMN_NAME COLLATION #CARDINALITY #SUB_PART PACKED NULLABLE "
                     "INDEX_TYPE COMMENT INDEX_COMMENT IS_VISIBLE EXPRESSION");
    for (const struct mkb_index *index = table ? table->indexes : NULL;
         index && index < table->indexes + table->index_count; index++) {
        for (uint32_t i = 0; i < index->key.part_count; i++) {
            const struct mkb_key_part *part = &index->key.parts[i];
            const struct mkb_column *column = &table->schema->columns[part->column];

            start_row(listing, table->schema);
            mkb_listing_number(listing, !index->key.unique);
            mkb_listing_slice(listing, table->schema->database);
            mkb_listing_slice(listing, index->key.name);
            mkb_listing_number(listing, i + 1);
            mkb_listing_slice(listing, column->name);
            mkb_listing_text(listing, index->kind == MKB_KEY_FULLTEXT ? NULL
                                      : part->descending              ? "D"
                                                                      : "A");
            mkb_listing_number(listing, mkb_store_count(table->rows));
            mkb_listing_number_if(listing, part->prefix, part->prefix);
            mkb_listing_text(listing, NULL);
            mkb_listing_text(listing, column->nullable ? "YES" : "");
            mkb_listing_text(listing, index->kind == MKB_KEY_FULLTEXT  ? "FULLTEXT"
                                      : index->kind == MKB_KEY_SPATIAL ? "SPATIAL"
                                                                       : "BTREE");
            mkb_listing_text(listing, "");
            add_comment(listing, index->def ? index->def->comment.text : (struct mkb_slice){0});
            mkb_listing_text(listing, index->invisible ? "NO" : "YES");
            mkb_listing_text(listing, NULL);
        }
    }
}

static void start_constraint_row(struct mkb_listing *listing, const struct mkb_schema *schema,
                                 struct mkb_slice name)
{
    mkb_listing_text(listing, "def");
    mkb_listing_slice(listing, schema->database);
    mkb_listing_slice(listing, name);
    start_row(listing, schema);
}

static void add_key_column(struct mkb_listing *listing, const struct mkb_schema *schema,
                           struct mkb_slice name, uint32_t column, uint32_t position,
                           const struct mkb_foreign_key *foreign)
{
    struct mkb_slice none = {0};

    start_constraint_row(listing, schema, name);
    mkb_listing_slice(listing, schema->columns[column].name);
    mkb_listing_number(listing, position + 1);
    mkb_listing_number_if(listing, foreign, position + 1);
    mkb_listing_slice(listing, foreign ? foreign->parent_database : none);
    mkb_listing_slice(listing, foreign ? foreign->parent_name : none);
    mkb_listing_slice(listing, foreign ? foreign->parent_column_names[position] : none);
}

#define CONSTRAINT_COLUMNS                                                                         \
    "CONSTRAINT_CATALOG =CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_CATALOG =TABLE_SCHEMA "           \
    "=TABLE_NAME "

static void list_key_columns(struct mkb_inquiry *inquiry, const struct mkb_table *table)
{
    struct mkb_listing *listing = &inquiry->listing;

    if (!table) {
        mkb_listing_add_columns(
            listing, CONSTRAINT_COLUMNS
            "COLUMN_NAME #ORDINAL_POSITION #POSITION_IN_UNIQUE_CONSTRAINT "
            "=REFERENCED_TABLE_SCHEMA =REFERENCED_TABLE_NAME REFERENCED_COLUMN_NAME");
        return;
    }

    const struct mkb_schema *schema = table->schema;

    for (const struct mkb_key *key = schema->keys; key < schema->keys + schema->key_count; key++) {
        for (uint32_t i = 0; key->unique && i < key->part_count; i++)
            add_key_column(listing, schema, key->name, key->parts[i].column, i, NULL);
    }
    for (size_t k = 0; k < table->foreign_keys.count; k++) {
        const struct mkb_foreign_key *foreign = table->foreign_keys.items[k];

        for (uint32_t i = 0; i < foreign->column_count; i++)
            add_key_column(listing, schema, foreign->name, foreign->columns[i], i, foreign);
    }
}

static void list_constraints(struct mkb_inquiry *inquiry, const struct mkb_table *table)
{
    struct mkb_listing *listing = &inquiry->listing;

    if (!table) {
        mkb_listing_add_columns(listing, CONSTRAINT_COLUMNS "CONSTRAINT_TYPE");
        return;
    }

    const struct mkb_schema *schema = table->schema;

    for (const struct mkb_key *key = schema->keys;
         key < schema->keys + schema->key_count && key->unique; key++) {
        start_constraint_row(listing, schema, key->name);
        mkb_listing_text(listing, key->primary ? "PRIMARY KEY" : "UNIQUE");
    }
    for (size_t i = 0; i < table->foreign_keys.count; i++) {
        start_constraint_row(listing, schema, table->foreign_keys.items[i]->name);
        mkb_listing_text(listing, "FOREIGN KEY");
    }
}

static void list_schemata(struct mkb_inquiry *inquiry)
{
    const struct mkb_catalog *catalog = inquiry->connection->service->catalog;
    struct mkb_listing *listing = &inquiry->listing;
    struct mkb_database system = {.name = MKB_LITERAL("information_schema"),
                                  .collation = mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI)};

    mkb_listing_add_columns(
        listing, "CATALOG_NAME =SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME");
    for (size_t i = 0; i <= (catalog ? catalog->databases.entries.count : 0); i++) {
        const struct mkb_database *database =
            i ? catalog->databases.entries.items[i - 1].pointer : &system;

        if (!database)
            continue;
        mkb_listing_text(listing, "def");
        mkb_listing_slice(listing, database->name);
        add_charset_and_collation(listing, database->collation);
    }
}

bool mkb_list_information_schema(struct mkb_inquiry *inquiry, struct mkb_slice name)
{
    static const struct {
        const char *name;
        void (*list)(struct mkb_inquiry *inquiry, const struct mkb_table *table);
    } by_table[] = {
        {"TABLES", mkb_list_table},
        {"COLUMNS", mkb_list_columns},
        {"STATISTICS", mkb_list_statistics},
        {"KEY_COLUMN_USAGE", list_key_columns},
        {"TABLE_CONSTRAINTS", list_constraints},
    };
    const struct mkb_catalog *catalog = inquiry->connection->service->catalog;
    struct mkb_catalog_position position = {0};

    if (mkb_slice_is(name, "SCHEMATA")) {
        list_schemata(inquiry);
        return true;
    }
    for (size_t i = 0; i < MKB_COUNT(by_table); i++) {
        const struct mkb_table *table = NULL;

        if (!mkb_slice_is(name, by_table[i].name))
            continue;
        do
            by_table[i].list(inquiry, table);
        while (catalog && (table = mkb_catalog_next_table(catalog, &position)));
        return true;
    }
    return mkb_fail_sql(&inquiry->err, ER_UNKNOWN_TABLE,
                        "Unknown table '%.*s' in information_schema", MKB_SHOW(name));
}
