/* SHOW CREATE TABLE. */
#include "engine/show_create.h"

#include "base/sql_text.h"
#include "base/text.h"
#include "dialect/charset.h"
#include "engine/ddl_context.h"

struct printer {
    struct mkb_buf *out;
    const struct mkb_table *table;
    const struct mkb_show_create *show;
    const struct mkb_dialect *dialect;
    bool mariadb, dictionary;
    struct mkb_error *err;
};

static void put_name(const struct printer *p, struct mkb_slice name)
{
    mkb_put_sql_name(p->out, name, mkb_name_quote(p->show->settings->sql_mode));
}

static void put_comment(const struct printer *p, const char *lead, struct mkb_slice comment)
{
    if (!comment.size)
        return;
    mkb_put_text(p->out, lead);
    mkb_put_sql_string(p->out, comment, "''");
}

static bool put_expression(const struct printer *p, const char *lead, const struct mkb_expr *expr,
                           const struct mkb_collation *literals, const char *tail)
{
    mkb_put_text(p->out, lead);
    if (!mkb_show_expression(p->out, p->show, expr, literals, p->err))
        return false;
    mkb_put_text(p->out, tail);
    return true;
}

/* Columns */

static bool is_primary_collation(const struct printer *p, const struct mkb_collation *collation)
{
    return collation == mkb_charset_default(p->dialect, collation->charset);
}

static void put_column_collation(const struct printer *p, const struct mkb_collation *collation,
                                 bool stated)
{
    bool differs = collation != p->table->collation;
    bool names_collation = !is_primary_collation(p, collation);

    if (p->mariadb)
        names_collation = differs;
    if (p->dictionary) {
        names_collation |= stated || (differs && collation->id == MKB_UTF8MB4_0900_AI_CI);
        differs |= stated;
    }
    if (differs)
        mkb_put_format(p->out, " CHARACTER SET %s",
                       mkb_charset_name(p->dialect, collation->charset));
    if (names_collation) {
        mkb_put_text(p->out, " COLLATE ");
        mkb_collation_name(p->out, p->dialect, collation);
    }
}

static void put_now(const struct printer *p, const char *lead, uint8_t digits)
{
    mkb_put_text(p->out, lead);
    mkb_put_text(p->out, p->mariadb ? "current_timestamp" : "CURRENT_TIMESTAMP");
    if (digits)
        mkb_put_format(p->out, "(%d)", digits);
    else if (p->mariadb)
        mkb_put_text(p->out, "()");
}

static const struct mkb_charset *system_charset(void)
{
    return mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI)->charset;
}

/* One that the server's own character set cannot hold. `text` is in utf8mb4, or is binary. */
static bool put_odd_literal(const struct printer *p, const struct mkb_value *value,
                            struct mkb_slice text)
{
    struct mkb_buf narrow = {0};
    bool ok = true;

    if (p->dialect->has[MKB_ODD_DEFAULTS_SHOW_IN_HEX]) {
        mkb_put_text(p->out, "0x");
        for (size_t i = 0; i < value->bytes.size; i++)
            mkb_put_format(p->out, "%02X", value->bytes.data[i]);
    } else if (!p->mariadb && mkb_collation_is_binary(value->collation)) {
        mkb_put_sql_string(p->out, text, "''");
    } else {
        ok = mkb_charset_convert(&narrow, system_charset(), mkb_charset_utf8(), text, NULL,
                                 p->show->values->err) &&
             mkb_buf_check(&narrow, p->show->values->err);
        mkb_put_sql_string(p->out, mkb_buf_slice(&narrow), "''");
        mkb_buf_free(&narrow);
    }
    return ok;
}

static bool put_literal(const struct printer *p, const struct mkb_type *type,
                        struct mkb_slice field)
{
    struct mkb_value_context *values = p->show->values;
    struct mkb_value value, text;

    if (!mkb_value_unpack(values, type, field, &value))
        return false;
    if (type->kind == MKB_TYPE_BIT) {
        mkb_put_sql_bits(p->out, mkb_load_be(field.data, field.size));
        return true;
    }
    if (!mkb_value_to_string(values, &value, mkb_collation_by_id(MKB_UTF8MB4_BIN), &text))
        return false;
    if (mkb_charset_span(system_charset(), text.bytes, SIZE_MAX) < text.bytes.size)
        return put_odd_literal(p, &value, text.bytes);
    if (p->mariadb && mkb_type_is_number(type))
        mkb_put_slice(p->out, text.bytes);
    else
        mkb_put_sql_string(p->out, text.bytes, type->kind == MKB_TYPE_BLOB ? "\\'" : "''");
    return true;
}

static bool put_default(const struct printer *p, const struct mkb_type *type,
                        const struct mkb_column_rules *rules)
{
    const struct mkb_expr *expr = rules->default_expression, *literal = rules->default_literal;
    bool bare = p->mariadb && expr && expr->kind != MKB_EXPR_OPERATOR;

    if (rules->generated || rules->auto_increment || rules->default_kind == MKB_DEFAULT_NONE ||
        (type->kind == MKB_TYPE_BLOB && !expr && !p->mariadb))
        return true;
    if (expr)
        return put_expression(p, bare ? " DEFAULT " : " DEFAULT (", expr, rules->literals,
                              bare ? "" : ")");
    if (rules->default_kind == MKB_DEFAULT_NOW) {
        put_now(p, " DEFAULT ", type->scale);
        return true;
    }
    /* MariaDB keeps the default of a BLOB as it was written. */
    if (type->kind == MKB_TYPE_BLOB && literal && literal->kind == MKB_EXPR_HEX) {
        mkb_put_text(p->out, literal->is_quoted ? " DEFAULT X'" : " DEFAULT 0x");
        mkb_put_hex(p->out, literal->text);
        mkb_put_text(p->out, literal->is_quoted ? "'" : "");
        return true;
    }
    mkb_put_text(p->out, rules->default_field.data ? " DEFAULT " : " DEFAULT NULL");
    return !rules->default_field.data || put_literal(p, type, rules->default_field);
}

static bool put_column_checks(const struct printer *p, struct mkb_slice column)
{
    for (uint32_t i = 0; i < p->table->check_count; i++) {
        const struct mkb_check *check = &p->table->checks[i];

        if (mkb_same_name(check->column, column) &&
            !put_expression(p, " CHECK (", check->condition, check->literals, ")"))
            return false;
    }
    return true;
}

static bool put_column(const struct printer *p, const struct mkb_column *column,
                       const struct mkb_column_rules *rules)
{
    const struct mkb_type *type = &column->type;

    put_name(p, column->name);
    mkb_put_byte(p->out, ' ');
    mkb_type_print(p->out, type, p->dialect);
    if (mkb_type_is_text(type))
        put_column_collation(p, type->collation, rules->explicit_collation);
    if (rules->generated &&
        !put_expression(p, " GENERATED ALWAYS AS (", rules->generated, rules->literals,
                        rules->stored ? ") STORED" : ") VIRTUAL"))
        return false;
    if (!column->nullable)
        mkb_put_text(p->out, " NOT NULL");
    else if (type->kind == MKB_TYPE_TIMESTAMP)
        mkb_put_text(p->out, " NULL");
    if (rules->has_srid)
        mkb_put_format(p->out, " /*!80003 SRID %" PRIu32 " */", rules->srid);
    mkb_put_text(p->out, column->invisible && p->mariadb ? " INVISIBLE" : "");
    if (!put_default(p, type, rules))
        return false;
    if (rules->now_on_update)
        put_now(p, " ON UPDATE ", type->scale);
    mkb_put_text(p->out, rules->auto_increment ? " AUTO_INCREMENT" : "");
    mkb_put_text(p->out, column->invisible && !p->mariadb ? " /*!80023 INVISIBLE */" : "");
    put_comment(p, " COMMENT ", rules->comment);
    return !p->mariadb || put_column_checks(p, column->name);
}

/* Keys and constraints */

static bool put_key(const struct printer *p, const struct mkb_index *index)
{
    static const char *const words[] = {
        [MKB_KEY_PLAIN] = "KEY ",           [MKB_KEY_PRIMARY] = "PRIMARY KEY",
        [MKB_KEY_UNIQUE] = "UNIQUE KEY ",   [MKB_KEY_FULLTEXT] = "FULLTEXT KEY ",
        [MKB_KEY_SPATIAL] = "SPATIAL KEY ", [MKB_KEY_FOREIGN] = "KEY ",
    };
    const struct mkb_key *key = &index->key;

    if (index->functional)
        return mkb_refuse(p->err, "how the server words a key on an expression is not known; "
                                  "create the table in a statement of its own");
    mkb_put_format(p->out, ",\n  %s", words[index->kind]);
    if (!key->primary)
        put_name(p, key->name);
    for (uint32_t i = 0; i < key->part_count; i++) {
        mkb_put_text(p->out, i ? "," : " (");
        put_name(p, p->table->schema->columns[key->parts[i].column].name);
        if (key->parts[i].prefix)
            mkb_put_format(p->out, "(%" PRIu32 ")", key->parts[i].prefix);
        mkb_put_text(p->out, key->parts[i].descending ? " DESC" : "");
    }
    mkb_put_byte(p->out, ')');
    if (index->def->algorithm.text.data &&
        !(p->dictionary && mkb_slice_is(index->def->algorithm.text, "HASH"))) {
        mkb_put_text(p->out, " USING ");
        mkb_put_upper(p->out, index->def->algorithm.text);
    }
    put_comment(p, " COMMENT ", index->def->comment.text);
    mkb_put_text(p->out, !index->invisible ? ""
                         : p->mariadb      ? " IGNORED"
                                           : " /*!80000 INVISIBLE */");
    return true;
}

static void put_action(const struct printer *p, const char *event, enum mkb_reference_action action)
{
    static const char *const words[] = {
        [MKB_REFERENCE_RESTRICT] = "RESTRICT",       [MKB_REFERENCE_NO_ACTION] = "NO ACTION",
        [MKB_REFERENCE_CASCADE] = "CASCADE",         [MKB_REFERENCE_SET_NULL] = "SET NULL",
        [MKB_REFERENCE_SET_DEFAULT] = "SET DEFAULT",
    };

    if (action && action != (p->dictionary ? MKB_REFERENCE_NO_ACTION : MKB_REFERENCE_RESTRICT))
        mkb_put_format(p->out, " ON %s %s", event, words[action]);
}

static void put_foreign_key(const struct printer *p, const struct mkb_foreign_key *key)
{
    mkb_put_text(p->out, ",\n  CONSTRAINT ");
    put_name(p, key->name);
    for (uint32_t i = 0; i < key->column_count; i++) {
        mkb_put_text(p->out, i ? ", " : " FOREIGN KEY (");
        put_name(p, p->table->schema->columns[key->columns[i]].name);
    }
    mkb_put_text(p->out, ") REFERENCES ");
    if (!mkb_slice_equal(key->parent_database, p->table->schema->database)) {
        put_name(p, key->parent_database);
        mkb_put_byte(p->out, '.');
    }
    put_name(p, key->parent_name);
    for (uint32_t i = 0; i < key->column_count; i++) {
        mkb_put_text(p->out, i ? ", " : " (");
        put_name(p, key->parent_column_names[i]);
    }
    mkb_put_byte(p->out, ')');
    put_action(p, "DELETE", key->on_delete);
    put_action(p, "UPDATE", key->on_update);
}

static bool put_check(const struct printer *p, const struct mkb_check *check)
{
    if (p->mariadb && check->column.data)
        return true;
    mkb_put_text(p->out, ",\n  CONSTRAINT ");
    put_name(p, check->name);
    return put_expression(p, " CHECK (", check->condition, check->literals,
                          check->enforced ? ")" : ") /*!80016 NOT ENFORCED */");
}

/* Both kinds of constraint start with their name. */
static int compare_constraints(const void *a, const void *b)
{
    return mkb_slice_compare(**(const struct mkb_slice *const *)a,
                             **(const struct mkb_slice *const *)b);
}

static bool put_constraints(const struct printer *p)
{
    const struct mkb_table *table = p->table;
    size_t keys = table->foreign_keys.count;
    const void **sorted =
        mkb_arena_new(p->show->values->arena, const void *, keys + table->check_count, p->err);

    if (!sorted)
        return false;
    for (size_t i = 0; i < keys; i++)
        sorted[i] = table->foreign_keys.items[i];
    for (size_t i = 0; i < table->check_count; i++)
        sorted[keys + i] = &table->checks[i];
    qsort(sorted, keys, sizeof *sorted, compare_constraints);
    if (!p->mariadb)
        qsort(sorted + keys, table->check_count, sizeof *sorted, compare_constraints);
    for (size_t i = 0; i < keys; i++)
        put_foreign_key(p, sorted[i]);
    for (size_t i = 0; i < table->check_count; i++) {
        if (!put_check(p, sorted[keys + i]))
            return false;
    }
    return true;
}

/* The table */

static bool shows(const struct printer *p, const char *option)
{
    return !p->show->typed || mkb_ddl_option(&p->show->typed->def.options, option);
}

static bool put_kept_options(const struct printer *p)
{
    static const char *const order[] = {
        "MIN_ROWS",         "MAX_ROWS",          "AVG_ROW_LENGTH",     "PACK_KEYS",
        "STATS_PERSISTENT", "STATS_AUTO_RECALC", "STATS_SAMPLE_PAGES", "CHECKSUM",
        "ROW_FORMAT",       "KEY_BLOCK_SIZE",
    };
    const struct mkb_name *comment = mkb_ddl_option(&p->table->options, "COMMENT");
    size_t known = comment != NULL;

    for (size_t i = 0; i < MKB_COUNT(order); i++) {
        const struct mkb_name *value = mkb_ddl_option(&p->table->options, order[i]);
        bool is_switch = i >= 3 && i <= 5;

        known += value != NULL;
        if (!value || mkb_slice_is(value->text, "DEFAULT") ||
            (!is_switch && mkb_slice_is(value->text, "0")))
            continue;
        mkb_put_format(p->out, " %s=", order[i]);
        mkb_put_upper(p->out, value->text);
    }
    if (comment)
        put_comment(p, " COMMENT=", comment->text);
    return known == p->table->options.count ||
           mkb_refuse(p->err, "how the server words one of this table's options is not known; "
                              "create the table in a statement of its own");
}

static bool put_options(const struct printer *p)
{
    const struct mkb_table *table = p->table;

    mkb_put_text(p->out, p->show->starts_transaction ? " START TRANSACTION" : "");
    if (p->show->settings->sql_mode & MKB_MODE_ANSI)
        return true;
    if (shows(p, "ENGINE") || p->show->names_engine)
        mkb_put_format(p->out, " ENGINE=%s", mkb_schema_engine(p->table->schema));
    if (table->has_auto_increment && table->next_auto_increment > 1)
        mkb_put_format(p->out, " AUTO_INCREMENT=%" PRIu64, table->next_auto_increment);
    if (shows(p, "CHARSET") || shows(p, "COLLATE")) {
        mkb_put_format(p->out, " DEFAULT CHARSET=%s",
                       mkb_charset_name(p->dialect, table->collation->charset));
        if (!is_primary_collation(p, table->collation) ||
            table->collation->id == MKB_UTF8MB4_0900_AI_CI ||
            (p->mariadb && !mkb_collation_is_binary(table->collation))) {
            mkb_put_text(p->out, " COLLATE=");
            mkb_collation_name(p->out, p->dialect, table->collation);
        }
    }
    return put_kept_options(p);
}

static void put_partition(const struct printer *p, const struct mkb_partition *partition)
{
    const struct mkb_partitioning *partitioning = &p->table->partitioning;
    bool any = partition->value_count || partition->takes_null;

    mkb_put_text(p->out, "PARTITION ");
    if (p->mariadb)
        put_name(p, partition->name);
    else
        mkb_put_slice(p->out, partition->name);
    if (partitioning->method == MKB_PARTITION_RANGE)
        mkb_put_text(p->out, any ? " VALUES LESS THAN (" : " VALUES LESS THAN MAXVALUE");
    else if (any)
        mkb_put_text(p->out, partition->takes_null ? " VALUES IN (NULL" : " VALUES IN (");
    for (uint32_t i = 0; i < partition->value_count; i++) {
        mkb_put_text(p->out, i || partition->takes_null ? "," : "");
        if (partitioning->is_unsigned)
            mkb_put_uint(p->out, partition->values[i]);
        else
            mkb_put_int(p->out, partition->values[i]);
    }
    mkb_put_format(p->out, "%s ENGINE = %s", any ? ")" : "", mkb_schema_engine(p->table->schema));
}

static bool put_partitioning(const struct printer *p)
{
    static const char *const methods[] = {[MKB_PARTITION_RANGE] = "RANGE",
                                          [MKB_PARTITION_LIST] = "LIST",
                                          [MKB_PARTITION_HASH] = "HASH"};
    const struct mkb_partitioning *partitioning = &p->table->partitioning;

    if (partitioning->by_columns || partitioning->key_size ||
        p->show->settings->sql_mode & MKB_MODE_ANSI ||
        partitioning->expression->kind != MKB_EXPR_COLUMN)
        return mkb_refuse(p->err, "how the server words these partitions is not known; create the "
                                  "table in a statement of its own");
    mkb_put_format(p->out, "\n%s PARTITION BY %s%s (", p->mariadb ? "" : "/*!50100",
                   partitioning->linear ? "LINEAR " : "", methods[partitioning->method]);
    if (p->mariadb || p->dictionary)
        put_name(p, partitioning->expression->column->name.text);
    else
        mkb_put_slice(p->out, partitioning->expression->column->name.text);
    mkb_put_byte(p->out, ')');
    if (partitioning->counted)
        mkb_put_format(p->out, "\nPARTITIONS %" PRIu32, partitioning->count);
    for (uint32_t i = 0; !partitioning->counted && i < partitioning->count; i++) {
        mkb_put_text(p->out, i ? ",\n " : "\n(");
        put_partition(p, &partitioning->partitions[i]);
        mkb_put_text(p->out, i + 1 == partitioning->count ? ")" : "");
    }
    mkb_put_text(p->out, p->mariadb ? "" : " */");
    return true;
}

bool mkb_show_create_table(struct mkb_buf *out, const struct mkb_table *table,
                           const struct mkb_show_create *show, struct mkb_error *err)
{
    const struct mkb_dialect *dialect = show->values->dialect;
    const struct mkb_schema *schema = table->schema;
    struct printer p = {out,
                        table,
                        show,
                        dialect,
                        dialect->has[MKB_MARIADB_SHOW_CREATE],
                        dialect->has[MKB_DATA_DICTIONARY],
                        err};
    bool ok = true;

    if (show->settings->sql_mode &
        (MKB_MODE_NO_KEY_OPTIONS | MKB_MODE_NO_TABLE_OPTIONS | MKB_MODE_NO_FIELD_OPTIONS))
        return mkb_refuse(err, "how the server words a table under this sql_mode is not known");
    mkb_put_format(out, "CREATE %s%sTABLE %s",
                   show->typed && show->typed->or_replace ? "OR REPLACE " : "",
                   table->temporary ? "TEMPORARY " : "",
                   show->typed && show->typed->if_not_exists ? "IF NOT EXISTS " : "");
    if (show->typed && !mkb_slice_equal(schema->database, show->database)) {
        put_name(&p, schema->database);
        mkb_put_byte(out, '.');
    }
    put_name(&p, schema->name);
    for (uint32_t i = 0; ok && i < schema->column_count; i++) {
        mkb_put_text(out, i ? ",\n  " : " (\n  ");
        ok = put_column(&p, &schema->columns[i], &table->rules[i]);
    }
    for (uint32_t i = 0; ok && i < table->index_count; i++)
        ok = put_key(&p, &table->indexes[i]);
    if (!ok || !put_constraints(&p))
        return false;
    mkb_put_text(out, "\n)");
    return put_options(&p) && (!table->partitioning.method || put_partitioning(&p)) &&
           mkb_buf_check(out, err);
}
