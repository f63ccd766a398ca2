/* Columns, keys and constraints. */
#include "base/sql_error.h"
#include "sql/grammar.h"

bool mkb_accept_condition(struct mkb_parser *p, const char *phrase)
{
    return mkb_at(p, phrase) && mkb_needs(p, MKB_SYNTAX_CONDITIONAL_ALTER, "this condition") &&
           mkb_accept(p, phrase);
}

void mkb_parse_key_parts(struct mkb_parser *p, struct mkb_key_def *key)
{
    mkb_expect(p, "(");
    do {
        struct mkb_key_part_def part = {0};

        if (mkb_at_symbol(p, '(')) {
            mkb_needs(p, MKB_SYNTAX_KEY_ON_EXPRESSION, "keys on expressions");
            part.expr = mkb_parse_expr_in_parentheses(p);
        } else {
            part.column = mkb_parse_name(p, "a column name");
            if (mkb_accept_symbol(p, '(')) {
                part.prefix = (uint32_t)mkb_parse_number(p, INT32_MAX);
                if (!part.prefix && !p->failed) {
                    mkb_fail_sql(p->lexer.err, ER_KEY_PART_0, "a key's prefix length cannot be 0");
                    mkb_parser_stop(p, part.column.offset);
                }
                mkb_expect(p, ")");
            }
        }
        part.descending = !mkb_accept(p, "ASC") && mkb_accept(p, "DESC");
        mkb_parser_push(p, &key->parts, part);
    } while (mkb_accept_symbol(p, ','));
    mkb_expect(p, ")");
}

void mkb_parse_key_options(struct mkb_parser *p, struct mkb_key_def *key)
{
    for (;;) {
        if (mkb_accept(p, "USING")) {
            key->algorithm = mkb_parse_name(p, "BTREE or HASH");
        } else if (mkb_accept(p, "COMMENT")) {
            key->comment = mkb_parse_quoted_text(p, "a quoted comment");
        } else if (mkb_accept(p, "KEY_BLOCK_SIZE =|KEY_BLOCK_SIZE|WITH PARSER")) {
            mkb_parse_any_name(p, "a value");
        } else if (mkb_at(p, "VISIBLE|INVISIBLE")) {
            mkb_needs(p, MKB_SYNTAX_INVISIBLE_KEY, "invisible keys");
            key->invisible = mkb_at(p, "INVISIBLE");
            mkb_advance(p);
        } else if (mkb_at(p, "IGNORED|NOT IGNORED")) {
            mkb_needs(p, MKB_SYNTAX_IGNORED_KEY, "ignored keys");
            key->invisible = !mkb_accept(p, "NOT");
            mkb_advance(p);
        } else {
            return;
        }
    }
}

static enum mkb_reference_action parse_reference_action(struct mkb_parser *p)
{
    static const char *const phrases[] = {
        [MKB_REFERENCE_RESTRICT] = "RESTRICT",       [MKB_REFERENCE_NO_ACTION] = "NO ACTION",
        [MKB_REFERENCE_CASCADE] = "CASCADE",         [MKB_REFERENCE_SET_NULL] = "SET NULL",
        [MKB_REFERENCE_SET_DEFAULT] = "SET DEFAULT",
    };

    for (size_t action = MKB_REFERENCE_RESTRICT; action < MKB_COUNT(phrases); action++) {
        if (mkb_accept(p, phrases[action]))
            return (enum mkb_reference_action)action;
    }
    mkb_expected(p, "RESTRICT, CASCADE, SET NULL or NO ACTION");
    return MKB_REFERENCE_UNSAID;
}

static void parse_reference(struct mkb_parser *p, struct mkb_reference_def *reference)
{
    mkb_expect(p, "REFERENCES");
    reference->table = mkb_parse_object_name(p, "a table name");
    if (mkb_at_symbol(p, '('))
        mkb_parse_names_in_parentheses(p, &reference->columns, "a column name");
    mkb_accept(p, "MATCH FULL|MATCH PARTIAL|MATCH SIMPLE");
    for (;;) {
        if (mkb_accept(p, "ON DELETE"))
            reference->on_delete = parse_reference_action(p);
        else if (mkb_accept(p, "ON UPDATE"))
            reference->on_update = parse_reference_action(p);
        else
            return;
    }
}

/* After CHECK. */
static void parse_check(struct mkb_parser *p, struct mkb_table_def *table,
                        struct mkb_check_def check)
{
    check.expr = mkb_parse_expr_in_parentheses(p);
    if (mkb_at(p, "ENFORCED|NOT ENFORCED") && mkb_needs(p, MKB_SYNTAX_ENFORCED_CHECK, "ENFORCED")) {
        check.not_enforced = mkb_accept(p, "NOT");
        mkb_advance(p);
    }
    mkb_parser_push(p, &table->checks, check);
}

static struct mkb_name parse_constraint_name(struct mkb_parser *p)
{
    return mkb_accept(p, "CONSTRAINT") && mkb_at_name(p) ? mkb_parse_name(p, "a name")
                                                         : (struct mkb_name){0};
}

bool mkb_at_constraint(const struct mkb_parser *p)
{
    return mkb_at(p, "CONSTRAINT|PRIMARY|UNIQUE|KEY|INDEX|FULLTEXT|SPATIAL|FOREIGN|CHECK");
}

enum mkb_key_kind mkb_parse_index_kind(struct mkb_parser *p)
{
    return mkb_accept(p, "UNIQUE")     ? MKB_KEY_UNIQUE
           : mkb_accept(p, "FULLTEXT") ? MKB_KEY_FULLTEXT
           : mkb_accept(p, "SPATIAL")  ? MKB_KEY_SPATIAL
                                       : MKB_KEY_PLAIN;
}

static enum mkb_key_kind parse_key_kind(struct mkb_parser *p)
{
    if (mkb_accept(p, "PRIMARY KEY"))
        return MKB_KEY_PRIMARY;
    if (mkb_accept(p, "FOREIGN KEY"))
        return MKB_KEY_FOREIGN;

    enum mkb_key_kind kind = mkb_parse_index_kind(p);

    if (!mkb_accept(p, "KEY|INDEX") && kind == MKB_KEY_PLAIN)
        mkb_expected(p, "PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK");
    return kind;
}

void mkb_parse_constraint(struct mkb_parser *p, struct mkb_table_def *table, bool *conditional)
{
    struct mkb_key_def key = {.offset = mkb_here(p)};

    key.constraint = parse_constraint_name(p);
    if (mkb_accept(p, "CHECK")) {
        parse_check(p, table, (struct mkb_check_def){.constraint = key.constraint});
        return;
    }
    key.kind = parse_key_kind(p);
    if (conditional)
        *conditional = mkb_accept_condition(p, "IF NOT EXISTS");
    if (mkb_at_name(p))
        key.name = mkb_parse_name(p, "a key's name");
    mkb_parse_key_options(p, &key);
    mkb_parse_key_parts(p, &key);
    if (key.kind == MKB_KEY_FOREIGN)
        parse_reference(p, &key.references);
    else
        mkb_parse_key_options(p, &key);
    mkb_parser_push(p, &table->keys, key);
}

void mkb_parse_default(struct mkb_parser *p, struct mkb_column_def *column)
{
    column->default_in_parentheses = mkb_at_symbol(p, '(');
    if (column->default_in_parentheses) {
        mkb_needs(p, MKB_SYNTAX_DEFAULT_IN_PARENTHESES, "expressions as defaults");
        column->default_value = mkb_parse_expr_in_parentheses(p);
        return;
    }

    bool is_now = mkb_at(p, "CURRENT_TIMESTAMP|NOW|LOCALTIME|LOCALTIMESTAMP");

    /* A COLLATE after the literal belongs to the column. */
    column->default_value = mkb_at(p, "+|-") ? mkb_parse_unary(p) : mkb_parse_primary(p);
    if (p->failed || is_now)
        return;
    if (column->default_value->kind == MKB_EXPR_CALL ||
        column->default_value->kind == MKB_EXPR_COLUMN) {
        mkb_needs(p, MKB_SYNTAX_DEFAULT_CALL,
                  "this default; quote a string, or enclose an expression");
        column->default_in_parentheses = true;
    }
}

static void add_column_key(struct mkb_parser *p, struct mkb_table_def *table,
                           const struct mkb_column_def *column, enum mkb_key_kind kind)
{
    struct mkb_key_def key = {.kind = kind, .offset = column->name.offset, .on_column = true};
    struct mkb_key_part_def part = {.column = column->name};

    mkb_parser_push(p, &key.parts, part);
    if (kind == MKB_KEY_FOREIGN)
        parse_reference(p, &key.references);
    mkb_parser_push(p, &table->keys, key);
}

/* The keys that a column's attributes ask for; however often they do, it gets one of each. */
struct column_keys {
    bool primary, unique;
};

static void make_serial(struct mkb_column_def *column, struct column_keys *keys)
{
    column->says_not_null = column->auto_increment = keys->unique = true;
}

static bool accept_value_attribute(struct mkb_parser *p, struct mkb_column_def *column)
{
    if (mkb_at(p, "NULL|NOT NULL")) {
        column->says_not_null = mkb_accept(p, "NOT");
        column->says_null = !column->says_not_null;
        mkb_advance(p);
    } else if (mkb_accept(p, "DEFAULT")) {
        mkb_parse_default(p, column);
    } else if (mkb_accept(p, "AUTO_INCREMENT")) {
        column->auto_increment = true;
    } else if (mkb_accept(p, "ON UPDATE")) {
        if (!mkb_at(p, "CURRENT_TIMESTAMP|NOW (|LOCALTIME|LOCALTIMESTAMP"))
            mkb_expected(p, "CURRENT_TIMESTAMP");
        column->on_update = mkb_parse_primary(p);
    } else if (mkb_accept(p, "GENERATED ALWAYS AS|AS")) {
        mkb_reject(p, "ROW", "system versioning");
        column->generated = mkb_parse_expr_in_parentheses(p);
        column->stored = !mkb_accept(p, "VIRTUAL") && mkb_accept(p, "STORED|PERSISTENT");
    } else {
        return false;
    }
    return true;
}

static bool accept_other_attribute(struct mkb_parser *p, struct mkb_column_def *column)
{
    mkb_reject(p, "COMPRESSED", "column compression");
    if (mkb_accept(p, "COMMENT")) {
        column->comment = mkb_parse_quoted_text(p, "a quoted comment");
    } else if (mkb_accept(p, "COLLATE")) {
        column->type.collation = mkb_parse_any_name(p, "a collation");
    } else if (mkb_at(p, "VISIBLE|INVISIBLE")) {
        mkb_needs(p, MKB_SYNTAX_INVISIBLE_COLUMN, "invisible columns");
        column->invisible = mkb_at(p, "INVISIBLE");
        mkb_advance(p);
    } else if (mkb_at(p, "SRID")) {
        mkb_needs(p, MKB_SYNTAX_SRID, "SRID on a column");
        mkb_advance(p);
        column->has_srid = true;
        column->srid = (uint32_t)mkb_parse_number(p, UINT32_MAX);
    } else if (mkb_accept(p, "COLUMN_FORMAT|STORAGE")) {
        mkb_parse_any_name(p, "a value");
    } else {
        return false;
    }
    return true;
}

static bool accept_key_attribute(struct mkb_parser *p, struct mkb_table_def *table,
                                 struct mkb_column_def *column, struct column_keys *keys)
{
    if (mkb_accept(p, "PRIMARY KEY|KEY")) {
        keys->primary = true;
    } else if (mkb_accept(p, "UNIQUE KEY|UNIQUE")) {
        keys->unique = true;
    } else if (mkb_accept(p, "SERIAL DEFAULT VALUE")) {
        make_serial(column, keys);
    } else if (mkb_at(p, "CONSTRAINT|CHECK")) {
        struct mkb_check_def check = {.constraint = parse_constraint_name(p),
                                      .column = column->name};

        mkb_expect(p, "CHECK");
        parse_check(p, table, check);
    } else {
        return false;
    }
    return true;
}

void mkb_parse_column(struct mkb_parser *p, struct mkb_table_def *table)
{
    struct mkb_column_def column = {.name = mkb_parse_name(p, "a column name")};
    struct column_keys keys = {0};

    mkb_parse_type(p, &column.type);
    if (column.type.serial)
        make_serial(&column, &keys);
    while (accept_value_attribute(p, &column) || accept_key_attribute(p, table, &column, &keys) ||
           accept_other_attribute(p, &column))
        continue;
    if (keys.primary)
        add_column_key(p, table, &column, MKB_KEY_PRIMARY);
    if (keys.unique)
        add_column_key(p, table, &column, MKB_KEY_UNIQUE);
    if (mkb_at(p, "REFERENCES"))
        add_column_key(p, table, &column, MKB_KEY_FOREIGN);
    mkb_parser_push(p, &table->columns, column);
}

void mkb_parse_table_elements(struct mkb_parser *p, struct mkb_table_def *table)
{
    mkb_expect(p, "(");
    do {
        mkb_reject(p, "PERIOD FOR", "a period");
        if (mkb_at_constraint(p))
            mkb_parse_constraint(p, table, NULL);
        else
            mkb_parse_column(p, table);
    } while (mkb_accept_symbol(p, ','));
    if (!mkb_accept_symbol(p, ')'))
        mkb_expected(p, "',' or ')'");
}
