#include "dialect/sql_mode.h"

#include "base/sql_error.h"
#include "base/suggest.h"
#include "dialect/version_range.h"

#define ANSI_PARTS                                                                                 \
    (MKB_MODE_REAL_AS_FLOAT | MKB_MODE_PIPES_AS_CONCAT | MKB_MODE_ANSI_QUOTES |                    \
     MKB_MODE_IGNORE_SPACE)
#define TRADITIONAL_PARTS                                                                          \
    (MKB_MODE_STRICT | MKB_MODE_NO_ZERO_IN_DATE | MKB_MODE_NO_ZERO_DATE |                          \
     MKB_MODE_ERROR_FOR_DIVISION_BY_ZERO | MKB_MODE_NO_AUTO_CREATE_USER |                          \
     MKB_MODE_NO_ENGINE_SUBSTITUTION)
#define UNTIL_8 BEFORE(8, 0, 11)

/* In the order of their bits, which is the order in which the server prints them. */
static const struct mode {
    char name[28];
    uint8_t bit;
    struct mkb_version_range versions[2];
    bool refused;
} modes[] = {
    {"REAL_AS_FLOAT", 0, {ALWAYS, ALWAYS}},
    {"PIPES_AS_CONCAT", 1, {ALWAYS, ALWAYS}},
    {"ANSI_QUOTES", 2, {ALWAYS, ALWAYS}},
    {"IGNORE_SPACE", 3, {ALWAYS, ALWAYS}},
    {"IGNORE_BAD_TABLE_OPTIONS", 4, {NEVER, ALWAYS}},
    {"ONLY_FULL_GROUP_BY", 5, {ALWAYS, ALWAYS}},
    {"NO_UNSIGNED_SUBTRACTION", 6, {ALWAYS, ALWAYS}},
    {"NO_DIR_IN_CREATE", 7, {ALWAYS, ALWAYS}},
    {"POSTGRESQL", 8, {UNTIL_8, ALWAYS}, true},
    {"ORACLE", 9, {UNTIL_8, ALWAYS}, true},
    {"MSSQL", 10, {UNTIL_8, ALWAYS}, true},
    {"DB2", 11, {UNTIL_8, ALWAYS}, true},
    {"MAXDB", 12, {UNTIL_8, ALWAYS}, true},
    {"NO_KEY_OPTIONS", 13, {UNTIL_8, ALWAYS}},
    {"NO_TABLE_OPTIONS", 14, {UNTIL_8, ALWAYS}},
    {"NO_FIELD_OPTIONS", 15, {UNTIL_8, ALWAYS}},
    {"MYSQL323", 16, {UNTIL_8, ALWAYS}, true},
    {"MYSQL40", 17, {UNTIL_8, ALWAYS}, true},
    {"ANSI", 18, {ALWAYS, ALWAYS}},
    {"NO_AUTO_VALUE_ON_ZERO", 19, {ALWAYS, ALWAYS}},
    {"NO_BACKSLASH_ESCAPES", 20, {ALWAYS, ALWAYS}},
    {"STRICT_TRANS_TABLES", 21, {ALWAYS, ALWAYS}},
    {"STRICT_ALL_TABLES", 22, {ALWAYS, ALWAYS}},
    {"NO_ZERO_IN_DATE", 23, {ALWAYS, ALWAYS}},
    {"NO_ZERO_DATE", 24, {ALWAYS, ALWAYS}},
    {"ALLOW_INVALID_DATES", 25, {ALWAYS, ALWAYS}},
    {"ERROR_FOR_DIVISION_BY_ZERO", 26, {ALWAYS, ALWAYS}},
    {"TRADITIONAL", 27, {ALWAYS, ALWAYS}},
    {"NO_AUTO_CREATE_USER", 28, {UNTIL_8, ALWAYS}},
    {"HIGH_NOT_PRECEDENCE", 29, {ALWAYS, ALWAYS}},
    {"NO_ENGINE_SUBSTITUTION", 30, {ALWAYS, ALWAYS}},
    {"PAD_CHAR_TO_FULL_LENGTH", 31, {ALWAYS, ALWAYS}},
    {"TIME_TRUNCATE_FRACTIONAL", 32, {SINCE(8, 0, 1), NEVER}},
    {"EMPTY_STRING_IS_NULL", 32, {NEVER, ALWAYS}, true},
    {"SIMULTANEOUS_ASSIGNMENT", 33, {NEVER, ALWAYS}},
    {"TIME_ROUND_FRACTIONAL", 34, {NEVER, SINCE(10, 4, 1)}},
};

bool mkb_sql_mode_of_number(uint64_t *mode, uint64_t number, const struct mkb_dialect *dialect,
                            struct mkb_error *err)
{
    uint64_t known = 0;

    for (size_t i = 0; i < MKB_COUNT(modes); i++) {
        if (!mkb_dialect_within(dialect, modes[i].versions))
            continue;
        if (modes[i].refused && number & MKB_MODE_BIT(modes[i].bit))
            return mkb_refuse(err, "sql_mode %s is not supported", modes[i].name);
        known |= MKB_MODE_BIT(modes[i].bit);
    }
    if (number & ~known)
        return mkb_fail_sql(err, ER_WRONG_VALUE_FOR_VAR,
                            "%s has no sql_mode with the bits %#" PRIx64, dialect->name,
                            number & ~known);
    if (number & MKB_MODE_ANSI)
        number |= ANSI_PARTS | (dialect->flavor == MKB_MYSQL ? MKB_MODE_ONLY_FULL_GROUP_BY : 0);
    if (number & MKB_MODE_TRADITIONAL)
        number |= TRADITIONAL_PARTS & known;
    *mode = number;
    return true;
}

static bool add_mode(uint64_t *bits, struct mkb_slice name, const struct mkb_dialect *dialect,
                     struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = name};
    bool elsewhere = false;

    for (size_t i = 0; i < MKB_COUNT(modes); i++) {
        if (!mkb_slice_is(name, modes[i].name))
            continue;
        if (mkb_dialect_within(dialect, modes[i].versions)) {
            *bits |= MKB_MODE_BIT(modes[i].bit);
            return true;
        }
        elsewhere = true;
    }
    for (size_t i = 0; i < MKB_COUNT(modes) && !elsewhere; i++) {
        if (mkb_dialect_within(dialect, modes[i].versions))
            mkb_suggestion_offer(&suggestion, mkb_slice_text(modes[i].name));
    }
    mkb_fail_sql(err, ER_WRONG_VALUE_FOR_VAR, "%s has no sql_mode '%.*s'", dialect->name,
                 MKB_SHOW(name));
    return mkb_error_suggest(err, &suggestion);
}

bool mkb_sql_mode_parse(uint64_t *mode, struct mkb_slice names, const struct mkb_dialect *dialect,
                        struct mkb_error *err)
{
    uint64_t bits = 0;

    for (size_t start = 0, end = 0; start < names.size; start = ++end) {
        while (end < names.size && names.data[end] != ',')
            end++;

        struct mkb_slice name = mkb_slice_trim(mkb_slice_of(names.data + start, end - start));

        if (name.size && !add_mode(&bits, name, dialect, err))
            return false;
    }
    return mkb_sql_mode_of_number(mode, bits, dialect, err);
}

void mkb_sql_mode_print(struct mkb_buf *out, uint64_t mode, const struct mkb_dialect *dialect)
{
    const char *separator = "";

    for (size_t i = 0; i < MKB_COUNT(modes); i++) {
        if (mode & MKB_MODE_BIT(modes[i].bit) && mkb_dialect_within(dialect, modes[i].versions)) {
            mkb_put_text(out, separator);
            mkb_put_text(out, modes[i].name);
            separator = ",";
        }
    }
}
