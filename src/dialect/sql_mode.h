/* sql_mode as the bits that a Query event carries, and as the names that SQL uses. */
#ifndef MKB_DIALECT_SQL_MODE_H
#define MKB_DIALECT_SQL_MODE_H

#include "base/buf.h"
#include "dialect/dialect.h"

#define MKB_MODE_BIT(n) (UINT64_C(1) << (n))

#define MKB_MODE_REAL_AS_FLOAT MKB_MODE_BIT(0)
#define MKB_MODE_PIPES_AS_CONCAT MKB_MODE_BIT(1)
#define MKB_MODE_ANSI_QUOTES MKB_MODE_BIT(2)
#define MKB_MODE_IGNORE_SPACE MKB_MODE_BIT(3)
#define MKB_MODE_ONLY_FULL_GROUP_BY MKB_MODE_BIT(5)
#define MKB_MODE_NO_UNSIGNED_SUBTRACTION MKB_MODE_BIT(6)
#define MKB_MODE_NO_KEY_OPTIONS MKB_MODE_BIT(13)
#define MKB_MODE_NO_TABLE_OPTIONS MKB_MODE_BIT(14)
#define MKB_MODE_NO_FIELD_OPTIONS MKB_MODE_BIT(15)
#define MKB_MODE_ANSI MKB_MODE_BIT(18)
#define MKB_MODE_NO_AUTO_VALUE_ON_ZERO MKB_MODE_BIT(19)
#define MKB_MODE_NO_BACKSLASH_ESCAPES MKB_MODE_BIT(20)
#define MKB_MODE_STRICT_TRANS_TABLES MKB_MODE_BIT(21)
#define MKB_MODE_STRICT_ALL_TABLES MKB_MODE_BIT(22)
#define MKB_MODE_NO_ZERO_IN_DATE MKB_MODE_BIT(23)
#define MKB_MODE_NO_ZERO_DATE MKB_MODE_BIT(24)
#define MKB_MODE_ALLOW_INVALID_DATES MKB_MODE_BIT(25)
#define MKB_MODE_ERROR_FOR_DIVISION_BY_ZERO MKB_MODE_BIT(26)
#define MKB_MODE_TRADITIONAL MKB_MODE_BIT(27)
#define MKB_MODE_NO_AUTO_CREATE_USER MKB_MODE_BIT(28)
#define MKB_MODE_HIGH_NOT_PRECEDENCE MKB_MODE_BIT(29)
#define MKB_MODE_NO_ENGINE_SUBSTITUTION MKB_MODE_BIT(30)
#define MKB_MODE_PAD_CHAR_TO_FULL_LENGTH MKB_MODE_BIT(31)
/* MySQL's. MariaDB gives this bit to a mode that is refused here, so testing it is safe. */
#define MKB_MODE_TIME_TRUNCATE_FRACTIONAL MKB_MODE_BIT(32)
/* MariaDB's. */
#define MKB_MODE_SIMULTANEOUS_ASSIGNMENT MKB_MODE_BIT(33)
#define MKB_MODE_TIME_ROUND_FRACTIONAL MKB_MODE_BIT(34)

#define MKB_MODE_STRICT (MKB_MODE_STRICT_TRANS_TABLES | MKB_MODE_STRICT_ALL_TABLES)

/*
 * Names separated by commas, in any letter case; ANSI and TRADITIONAL bring the modes that they
 * stand for. A name that the version lacks is error 1231. Modes that change the grammar (ORACLE,
 * MSSQL ...) are refused.
 */
bool mkb_sql_mode_parse(uint64_t *mode, struct mkb_slice names, const struct mkb_dialect *dialect,
                        struct mkb_error *err);

/* The same for `SET sql_mode = 1168113696`. */
bool mkb_sql_mode_of_number(uint64_t *mode, uint64_t number, const struct mkb_dialect *dialect,
                            struct mkb_error *err);

/* As @@sql_mode reads. Bits with no name in the dialect are left out. */
void mkb_sql_mode_print(struct mkb_buf *out, uint64_t mode, const struct mkb_dialect *dialect);

/* What the server puts around the names that it writes. */
static inline uint8_t mkb_name_quote(uint64_t sql_mode)
{
    return sql_mode & MKB_MODE_ANSI_QUOTES ? '"' : '`';
}

#endif
