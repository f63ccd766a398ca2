/* The types of columns, and the targets of CAST. */
#include "base/sql_error.h"
#include "base/suggest.h"
#include "dialect/sql_mode.h"
#include "sql/grammar.h"

enum {
    MOST_FLOAT_BITS = 24,
    MOST_DOUBLE_BITS = 53,
};

/* What may follow a type's name. */
enum type_suffix {
    SIGN = 1 << 0,
    CHARSET = 1 << 1,
    LENGTH = 1 << 2,
    NEEDS_LENGTH = 1 << 3,
    SCALE = 1 << 4,
    FRACTION = 1 << 5,
    MEMBERS = 1 << 6,
};

/* A longer spelling stands before a shorter one that it starts with. */
static const struct type_name {
    const char *phrase;
    enum mkb_type_kind kind;
    uint8_t variant; /* the width, or the geometry's type */
    unsigned suffixes;
    const char *charset;
} type_names[] = {
    {"INT|INTEGER|INT4", MKB_TYPE_INTEGER, 4, LENGTH | SIGN},
    {"BIGINT|INT8", MKB_TYPE_INTEGER, 8, LENGTH | SIGN},
    {"TINYINT|INT1", MKB_TYPE_INTEGER, 1, LENGTH | SIGN},
    {"SMALLINT|INT2", MKB_TYPE_INTEGER, 2, LENGTH | SIGN},
    {"MEDIUMINT|MIDDLEINT|INT3", MKB_TYPE_INTEGER, 3, LENGTH | SIGN},
    {"VARCHAR|VARCHARACTER|CHAR VARYING|CHARACTER VARYING", MKB_TYPE_VARCHAR, 0,
     NEEDS_LENGTH | CHARSET},
    {"CHAR|CHARACTER", MKB_TYPE_CHAR, 0, LENGTH | CHARSET},
    {"NVARCHAR|NCHAR VARCHAR|NCHAR VARYING|NATIONAL VARCHAR|NATIONAL CHAR VARYING|"
     "NATIONAL CHARACTER VARYING",
     MKB_TYPE_VARCHAR, 0, NEEDS_LENGTH | CHARSET, "utf8mb3"},
    {"NCHAR|NATIONAL CHAR|NATIONAL CHARACTER", MKB_TYPE_CHAR, 0, LENGTH | CHARSET, "utf8mb3"},
    {"VARBINARY", MKB_TYPE_VARCHAR, 0, NEEDS_LENGTH, "binary"},
    {"BINARY", MKB_TYPE_CHAR, 0, LENGTH, "binary"},
    {"DECIMAL|DEC|NUMERIC|FIXED", MKB_TYPE_DECIMAL, 0, LENGTH | SCALE | SIGN},
    {"FLOAT|FLOAT4", MKB_TYPE_FLOAT, 0, LENGTH | SCALE | SIGN},
    {"DOUBLE PRECISION|DOUBLE|FLOAT8|REAL", MKB_TYPE_DOUBLE, 0, LENGTH | SCALE | SIGN},
    {"BIT", MKB_TYPE_BIT, 0, LENGTH},
    {"YEAR", MKB_TYPE_YEAR, 0, LENGTH},
    {"DATE", MKB_TYPE_DATE},
    {"TIME", MKB_TYPE_TIME, 0, FRACTION},
    {"DATETIME", MKB_TYPE_DATETIME, 0, FRACTION},
    {"TIMESTAMP", MKB_TYPE_TIMESTAMP, 0, FRACTION},
    {"TINYBLOB", MKB_TYPE_BLOB, 1, 0, "binary"},
    {"BLOB", MKB_TYPE_BLOB, 2, LENGTH, "binary"},
    {"MEDIUMBLOB|LONG VARBINARY", MKB_TYPE_BLOB, 3, 0, "binary"},
    {"LONGBLOB", MKB_TYPE_BLOB, 4, 0, "binary"},
    {"TINYTEXT", MKB_TYPE_BLOB, 1, CHARSET},
    {"TEXT", MKB_TYPE_BLOB, 2, LENGTH | CHARSET},
    {"MEDIUMTEXT|LONG VARCHAR|LONG CHAR VARYING|LONG", MKB_TYPE_BLOB, 3, CHARSET},
    {"LONGTEXT", MKB_TYPE_BLOB, 4, CHARSET},
    {"ENUM", MKB_TYPE_ENUM, 0, MEMBERS | CHARSET},
    {"SET", MKB_TYPE_SET, 0, MEMBERS | CHARSET},
    {"JSON", MKB_TYPE_JSON},
    {"GEOMETRY", MKB_TYPE_GEOMETRY, 0},
    {"POINT", MKB_TYPE_GEOMETRY, 1},
    {"LINESTRING", MKB_TYPE_GEOMETRY, 2},
    {"POLYGON", MKB_TYPE_GEOMETRY, 3},
    {"MULTIPOINT", MKB_TYPE_GEOMETRY, 4},
    {"MULTILINESTRING", MKB_TYPE_GEOMETRY, 5},
    {"MULTIPOLYGON", MKB_TYPE_GEOMETRY, 6},
    {"GEOMETRYCOLLECTION|GEOMCOLLECTION", MKB_TYPE_GEOMETRY, 7},
    {"VECTOR", MKB_TYPE_VECTOR, 0, LENGTH},
    {"UUID", MKB_TYPE_UUID},
    {"INET6", MKB_TYPE_INET6},
    {"INET4", MKB_TYPE_INET4},
};

static const struct {
    const char *word;
    enum mkb_trait trait;
} newer_types[] = {
    {"VECTOR", MKB_HAS_VECTOR_TYPE},
    {"UUID", MKB_HAS_UUID_TYPE},
    {"INET6", MKB_HAS_INET6_TYPE},
    {"INET4", MKB_HAS_INET4_TYPE},
};

static void fail_unknown_type(struct mkb_parser *p)
{
    struct mkb_suggestion suggestion = {.typed = mkb_token(p)->text};
    bool is_word = mkb_token(p)->kind == MKB_TOKEN_WORD;

    mkb_expected(p, "a type");
    for (size_t i = 0; is_word && i < MKB_COUNT(type_names); i++) {
        const char *phrase = type_names[i].phrase;

        mkb_suggestion_offer(&suggestion, mkb_slice_of(phrase, strcspn(phrase, " |")));
    }
    mkb_error_suggest(p->lexer.err, &suggestion);
}

static void parse_parentheses(struct mkb_parser *p, struct mkb_type_def *def, unsigned suffixes)
{
    struct mkb_type *type = &def->type;

    if (suffixes & (NEEDS_LENGTH | MEMBERS))
        mkb_expect(p, "(");
    else if (!(suffixes & (LENGTH | FRACTION)) || !mkb_accept_symbol(p, '('))
        return;
    if (suffixes & MEMBERS) {
        do {
            struct mkb_expr *member = mkb_parse_string(p);

            mkb_parser_push(p, &def->members, member);
        } while (mkb_accept_symbol(p, ','));
    } else if (!(suffixes & FRACTION)) {
        type->length = (uint32_t)mkb_parse_number(p, UINT32_MAX);
        type->has_length = true;
    }
    if ((suffixes & FRACTION) || ((suffixes & SCALE) && mkb_accept_symbol(p, ','))) {
        uint64_t scale = mkb_parse_number(p, UINT32_MAX);

        type->scale = (uint8_t)MKB_MIN(scale, UINT8_MAX);
        type->has_scale = true;
    }
    mkb_expect(p, ")");
}

static void parse_sign(struct mkb_parser *p, struct mkb_type *type)
{
    for (;;) {
        if (mkb_accept(p, "ZEROFILL"))
            type->zerofill = type->is_unsigned = true;
        else if (mkb_accept(p, "UNSIGNED"))
            type->is_unsigned = true;
        else if (!mkb_accept(p, "SIGNED"))
            return;
    }
}

static void parse_charset(struct mkb_parser *p, struct mkb_type_def *def)
{
    for (;;) {
        uint32_t start = mkb_here(p);

        if (mkb_accept(p, "CHARACTER SET|CHARSET|CHAR SET"))
            def->charset = mkb_parse_any_name(p, "a character set");
        else if (mkb_accept(p, "COLLATE"))
            def->collation = mkb_parse_any_name(p, "a collation");
        else if (mkb_accept(p, "BINARY"))
            def->binary_collation = true;
        else if (mkb_accept(p, "ASCII"))
            def->charset = (struct mkb_name){MKB_LITERAL("latin1"), start};
        else if (mkb_accept(p, "UNICODE"))
            def->charset = (struct mkb_name){MKB_LITERAL("ucs2"), start};
        else if (mkb_accept(p, "BYTE"))
            def->charset = (struct mkb_name){MKB_LITERAL("binary"), start};
        else
            return;
    }
}

/* FLOAT(p) gives a precision in bits, which only chooses between FLOAT and DOUBLE. */
static void choose_float_size(struct mkb_parser *p, struct mkb_type_def *def)
{
    struct mkb_type *type = &def->type;

    if (p->failed || !type->has_length || type->has_scale)
        return;
    if (type->kind == MKB_TYPE_DOUBLE || type->length > MOST_DOUBLE_BITS) {
        mkb_fail_sql(p->lexer.err,
                     type->kind == MKB_TYPE_DOUBLE ? ER_PARSE_ERROR : ER_WRONG_FIELD_SPEC,
                     "write FLOAT(p) with p up to %d, or give digits and decimals: DOUBLE(12,3)",
                     MOST_DOUBLE_BITS);
        mkb_parser_stop(p, def->offset);
    }
    type->kind = type->length > MOST_FLOAT_BITS ? MKB_TYPE_DOUBLE : MKB_TYPE_FLOAT;
    type->length = 0;
    type->has_length = false;
}

static void parse_named_type(struct mkb_parser *p, struct mkb_type_def *def,
                             const struct type_name *name)
{
    struct mkb_type *type = &def->type;

    type->kind = name->kind;
    *(name->kind == MKB_TYPE_GEOMETRY ? &type->geometry : &type->width) = name->variant;
    if (name->charset)
        def->charset = (struct mkb_name){mkb_slice_text(name->charset), def->offset};
    parse_parentheses(p, def, name->suffixes);
    if (name->suffixes & SIGN)
        parse_sign(p, type);
    if (name->suffixes & CHARSET)
        parse_charset(p, def);
    if (type->kind == MKB_TYPE_BLOB && type->length)
        type->width = 0;
    if (mkb_type_is_real(type))
        choose_float_size(p, def);
}

void mkb_parse_type(struct mkb_parser *p, struct mkb_type_def *def)
{
    bool is_real = mkb_at(p, "REAL");

    *def = (struct mkb_type_def){.offset = mkb_here(p)};
    for (size_t i = 0; i < MKB_COUNT(newer_types); i++) {
        if (mkb_at(p, newer_types[i].word))
            mkb_needs(p, newer_types[i].trait, newer_types[i].word);
    }
    if (mkb_accept(p, "BOOL|BOOLEAN")) {
        def->type = (struct mkb_type){.width = 1, .length = 1, .has_length = true};
        return;
    }
    if (mkb_accept(p, "SERIAL")) {
        def->type = (struct mkb_type){.width = 8, .is_unsigned = true};
        def->serial = true;
        return;
    }
    for (size_t i = 0; i < MKB_COUNT(type_names); i++) {
        if (!mkb_accept(p, type_names[i].phrase))
            continue;
        parse_named_type(p, def, &type_names[i]);
        if (is_real && (p->lexer.options->sql_mode & MKB_MODE_REAL_AS_FLOAT))
            def->type.kind = MKB_TYPE_FLOAT;
        return;
    }
    fail_unknown_type(p);
}

void mkb_parse_cast_type(struct mkb_parser *p, struct mkb_type_def *def)
{
    bool is_unsigned = mkb_at(p, "UNSIGNED");

    if (mkb_at(p, "INT|INTEGER"))
        mkb_needs(p, MKB_SYNTAX_CAST_TO_INTEGER, "CAST AS INTEGER; write SIGNED");
    if (mkb_at(p, "FLOAT|DOUBLE|REAL"))
        mkb_needs(p, MKB_SYNTAX_CAST_TO_DOUBLE, "CAST to floating point");
    if (mkb_at(p, "JSON"))
        mkb_needs(p, MKB_SYNTAX_CAST_TO_JSON, "CAST AS JSON");
    if (mkb_at(p, "SIGNED|UNSIGNED|INT|INTEGER")) {
        mkb_accept(p, "SIGNED|UNSIGNED");
        mkb_accept(p, "INT|INTEGER");
        def->type = (struct mkb_type){.width = 8, .is_unsigned = is_unsigned};
        return;
    }
    if (!mkb_at(p, "CHAR|NCHAR|BINARY|DECIMAL|DATE|TIME|DATETIME|JSON|FLOAT|DOUBLE|REAL"))
        mkb_unsupported(p, "CAST to this type");
    mkb_parse_type(p, def);
    if (def->type.kind == MKB_TYPE_CHAR)
        def->type.kind = MKB_TYPE_VARCHAR;
}
