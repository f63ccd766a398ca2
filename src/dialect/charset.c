/* Finding character sets and collations by name and by id. */
#include "base/sql_error.h"
#include "base/suggest.h"
#include "dialect/charset_codes.h"
#include "dialect/version_range.h"

#define IS(encoding, which) (MKB_ENCODING_##encoding == MKB_ENCODING_##which)

const struct mkb_charset mkb_charsets[MKB_CHARSET_COUNT] = {
#define CHARSET(name, encoding, fewest, most, default_id, bin_id, iconv_name)                      \
    {#name,                                                                                        \
     MKB_ENCODING_##encoding,                                                                      \
     fewest,                                                                                       \
     most,                                                                                         \
     (fewest) == 1 && MKB_CHARSET_##name != MKB_CHARSET_swe7 &&                                    \
         MKB_CHARSET_##name != MKB_CHARSET_sjis,                                                   \
     IS(encoding, BIG5) || IS(encoding, SJIS) || IS(encoding, GBK) || IS(encoding, GB18030) ||     \
         IS(encoding, EUCKR),                                                                      \
     default_id,                                                                                   \
     bin_id,                                                                                       \
     iconv_name},
#include "dialect/charsets.def"
#undef CHARSET
};

enum servers {
    IN_ALL,
    IN_MYSQL,
    IN_MYSQL8,
    IN_UCA0900,
    IN_MARIADB,
    IN_UCA1400,
};

static const struct mkb_version_range server_ranges[][2] = {
    [IN_ALL] = {ALWAYS, ALWAYS},           [IN_MYSQL] = {ALWAYS, NEVER},
    [IN_MYSQL8] = {SINCE(8, 0, 0), NEVER}, [IN_UCA0900] = {SINCE(8, 0, 0), SINCE(11, 4, 5)},
    [IN_MARIADB] = {NEVER, ALWAYS},        [IN_UCA1400] = {NEVER, SINCE(10, 10, 1)},
};

static const struct mkb_collation collations[] = {
#define COLLATION(id, charset, name, pads, order, servers)                                         \
    {&mkb_charsets[MKB_CHARSET_##charset],                                                         \
     name,                                                                                         \
     id,                                                                                           \
     pads,                                                                                         \
     MKB_ORDER_##order == MKB_ORDER_bytes,                                                         \
     MKB_ORDER_##order,                                                                            \
     IN_##servers},
#include "dialect/tables/collations.def"
#undef COLLATION
};

enum {
#define COLLATION(id, ...) ROW_OF_##id,
#include "dialect/tables/collations.def"
#undef COLLATION
};

/* One more than the row, so that 0 is none. */
static const uint16_t rows_by_id[] = {
#define COLLATION(id, ...) [id] = ROW_OF_##id + 1,
#include "dialect/tables/collations.def"
#undef COLLATION
};

const struct mkb_collation *mkb_collation_by_id(uint64_t id)
{
    return id < MKB_COUNT(rows_by_id) && rows_by_id[id] ? &collations[rows_by_id[id] - 1] : NULL;
}

bool mkb_collation_exists(const struct mkb_collation *collation, const struct mkb_dialect *dialect)
{
    return mkb_dialect_within(dialect, server_ranges[collation->servers]);
}

const struct mkb_charset *mkb_charset_utf8(void)
{
    return &mkb_charsets[MKB_CHARSET_utf8mb4];
}

static const struct mkb_charset *charset_named(const struct mkb_dialect *dialect,
                                               struct mkb_slice name)
{
    if (mkb_slice_is(name, "utf8"))
        return &mkb_charsets[MKB_CHARSET_utf8mb3];
    for (size_t i = MKB_CHARSET_COUNT; i--;) {
        const struct mkb_charset *charset = &mkb_charsets[i];

        if (mkb_slice_is(name, charset->name))
            return mkb_collation_exists(mkb_charset_bin(charset), dialect) ? charset : NULL;
    }
    return NULL;
}

const struct mkb_charset *mkb_charset_find(const struct mkb_dialect *dialect, struct mkb_slice name,
                                           struct mkb_error *err)
{
    const struct mkb_charset *charset = charset_named(dialect, name);
    struct mkb_suggestion suggestion = {.typed = name};

    if (charset)
        return charset;
    mkb_fail_sql(err, ER_UNKNOWN_CHARACTER_SET, "%s has no character set '%.*s'", dialect->name,
                 MKB_SHOW(name));
    for (size_t i = 0; i < MKB_CHARSET_COUNT; i++) {
        if (mkb_collation_exists(mkb_charset_bin(&mkb_charsets[i]), dialect))
            mkb_suggestion_offer(&suggestion, mkb_slice_text(mkb_charsets[i].name));
    }
    mkb_error_suggest(err, &suggestion);
    return NULL;
}

/* `rules` is what follows the character set's name and its underscore. */
static const struct mkb_collation *collation_with_rules(const struct mkb_dialect *dialect,
                                                        const struct mkb_charset *charset,
                                                        struct mkb_slice rules)
{
    size_t skip = strlen(charset->name) + 1;

    for (size_t i = 0; rules.size && i < MKB_COUNT(collations); i++) {
        const struct mkb_collation *collation = &collations[i];

        if (collation->charset == charset && mkb_slice_is(rules, collation->name + skip) &&
            mkb_collation_exists(collation, dialect))
            return collation;
    }
    return NULL;
}

static const struct mkb_collation *collation_named(const struct mkb_dialect *dialect,
                                                   struct mkb_slice name)
{
    const uint8_t *underscore = name.size ? memchr(name.data, '_', name.size) : NULL;

    if (!underscore)
        return mkb_slice_is(name, "binary") ? mkb_collation_by_id(MKB_BINARY) : NULL;

    struct mkb_slice head = mkb_slice_of(name.data, (size_t)(underscore - name.data));
    const struct mkb_charset *charset = charset_named(dialect, head);

    return charset ? collation_with_rules(dialect, charset, mkb_slice_after(name, head.size + 1))
                   : NULL;
}

const struct mkb_collation *mkb_collation_find(const struct mkb_dialect *dialect,
                                               struct mkb_slice name, struct mkb_error *err)
{
    const struct mkb_collation *collation = collation_named(dialect, name);
    struct mkb_suggestion suggestion = {.typed = name};

    if (collation)
        return collation;
    mkb_fail_sql(err, ER_UNKNOWN_COLLATION, "%s has no collation '%.*s'", dialect->name,
                 MKB_SHOW(name));
    for (size_t i = 0; i < MKB_COUNT(collations); i++) {
        if (mkb_slice_is(name, collations[i].name)) {
            mkb_error_append(err, "; set `version` to that of the server that this SQL is for");
            return NULL;
        }
        if (mkb_collation_exists(&collations[i], dialect))
            mkb_suggestion_offer(&suggestion, mkb_slice_text(collations[i].name));
    }
    mkb_error_suggest(err, &suggestion);
    return NULL;
}

static bool starts_uca1400(struct mkb_slice name)
{
    return mkb_slice_is(mkb_slice_of(name.data, MKB_MIN(name.size, strlen("uca1400"))), "uca1400");
}

const struct mkb_collation *mkb_collation_find_in(const struct mkb_dialect *dialect,
                                                  const struct mkb_charset *charset,
                                                  struct mkb_slice name, struct mkb_error *err)
{
    const struct mkb_collation *collation =
        starts_uca1400(name) ? collation_with_rules(dialect, charset, name) : NULL;

    if (!collation)
        collation = mkb_collation_find(dialect, name, err);
    if (!collation || collation->charset == charset)
        return collation;
    mkb_fail_sql(err, ER_COLLATION_CHARSET_MISMATCH,
                 "COLLATION '%s' is not valid for CHARACTER SET '%s'", collation->name,
                 charset->name);
    return NULL;
}

const struct mkb_collation *mkb_charset_default(const struct mkb_dialect *dialect,
                                                const struct mkb_charset *charset)
{
    const struct mkb_collation *modern = NULL;

    if (dialect->has[MKB_UTF8MB4_DEFAULTS_TO_0900] && charset == mkb_charset_utf8())
        modern = mkb_collation_by_id(MKB_UTF8MB4_0900_AI_CI);
    if (dialect->has[MKB_UNICODE_DEFAULTS_TO_UCA1400] && mkb_charset_is_unicode(charset))
        modern = collation_with_rules(dialect, charset, MKB_LITERAL("uca1400_ai_ci"));
    return modern ? modern : mkb_collation_by_id(charset->default_id);
}

const struct mkb_collation *mkb_charset_bin(const struct mkb_charset *charset)
{
    return mkb_collation_by_id(charset->bin_id);
}

const char *mkb_charset_name(const struct mkb_dialect *dialect, const struct mkb_charset *charset)
{
    if (charset == &mkb_charsets[MKB_CHARSET_utf8mb3] && !dialect->has[MKB_SAYS_UTF8MB3])
        return "utf8";
    return charset->name;
}

void mkb_collation_name(struct mkb_buf *out, const struct mkb_dialect *dialect,
                        const struct mkb_collation *collation)
{
    mkb_put_text(out, mkb_charset_name(dialect, collation->charset));
    mkb_put_text(out, collation->name + strlen(collation->charset->name));
}
