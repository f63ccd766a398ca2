/* The servers' character sets and collations. All are constants: compare them by address. */
#ifndef MKB_DIALECT_CHARSET_H
#define MKB_DIALECT_CHARSET_H

#include "base/buf.h"
#include "dialect/dialect.h"

/* How bytes form characters. */
enum mkb_encoding {
    MKB_ENCODING_BINARY,
    MKB_ENCODING_ASCII,
    MKB_ENCODING_LATIN1,
    MKB_ENCODING_8BIT,
    MKB_ENCODING_UTF8, /* utf8mb3 and utf8mb4, told apart by `max_bytes` */
    MKB_ENCODING_UCS2,
    MKB_ENCODING_UTF16,
    MKB_ENCODING_UTF16LE,
    MKB_ENCODING_UTF32,
    MKB_ENCODING_BIG5,
    MKB_ENCODING_SJIS,
    MKB_ENCODING_EUCJP,
    MKB_ENCODING_EUCKR,
    MKB_ENCODING_GB2312,
    MKB_ENCODING_GBK,
    MKB_ENCODING_GB18030,
};

struct mkb_charset {
    char name[9]; /* "utf8mb3", never "utf8"; see mkb_charset_name */
    enum mkb_encoding encoding;
    uint8_t min_bytes, max_bytes; /* of a character */
    bool keeps_ascii;             /* ASCII converts to the same bytes: not in swe7, nor \ in sjis */
    bool hides_ascii; /* a character's later bytes can look like ASCII, as in GBK, SJIS and Big5 */
    uint16_t default_id, bin_id;
    char iconv_name[20];
};

struct mkb_collation {
    const struct mkb_charset *charset;
    char name[40]; /* "utf8mb3_bin"; see mkb_collation_name */
    uint16_t id;
    bool pads;       /* PAD SPACE: trailing spaces do not count */
    bool is_bin;     /* `binary` or a _bin collation, which wins a tie of coercibility */
    uint8_t order;   /* which table of weights; private to this folder */
    uint8_t servers; /* which versions have it; private too */
};

/* Ids that the code names. */
enum {
    MKB_LATIN1_SWEDISH_CI = 8,
    MKB_ASCII_GENERAL_CI = 11,
    MKB_UTF8MB3_GENERAL_CI = 33,
    MKB_UTF8MB4_GENERAL_CI = 45,
    MKB_UTF8MB4_BIN = 46,
    MKB_BINARY = 63,
    MKB_UTF8MB4_0900_AI_CI = 255,
};

/* The collation that any server means by `id`, or NULL. No two flavors disagree on one. */
const struct mkb_collation *mkb_collation_by_id(uint64_t id);
bool mkb_collation_exists(const struct mkb_collation *collation, const struct mkb_dialect *dialect);

/* By name in any letter case, with utf8 for utf8mb3. These fail with errors 1115 and 1273. */
const struct mkb_charset *mkb_charset_find(const struct mkb_dialect *dialect, struct mkb_slice name,
                                           struct mkb_error *err);
const struct mkb_collation *mkb_collation_find(const struct mkb_dialect *dialect,
                                               struct mkb_slice name, struct mkb_error *err);

/* The same for one of `charset`, else error 1253. Takes MariaDB's bare "uca1400_ai_ci" too. */
const struct mkb_collation *mkb_collation_find_in(const struct mkb_dialect *dialect,
                                                  const struct mkb_charset *charset,
                                                  struct mkb_slice name, struct mkb_error *err);

/* What CHARACTER SET alone gives in this version, and what the BINARY attribute gives. */
const struct mkb_collation *mkb_charset_default(const struct mkb_dialect *dialect,
                                                const struct mkb_charset *charset);
const struct mkb_collation *mkb_charset_bin(const struct mkb_charset *charset);

/* As this version prints them: older ones say utf8 for utf8mb3. */
const char *mkb_charset_name(const struct mkb_dialect *dialect, const struct mkb_charset *charset);
void mkb_collation_name(struct mkb_buf *out, const struct mkb_dialect *dialect,
                        const struct mkb_collation *collation);

/* utf8mb4, the character set of names, messages and printed values. */
const struct mkb_charset *mkb_charset_utf8(void);

static inline bool mkb_collation_is_binary(const struct mkb_collation *collation)
{
    return collation->id == MKB_BINARY;
}

/* How many bytes at the start are below 0x80. */
size_t mkb_ascii_run(struct mkb_slice text);

static inline bool mkb_is_ascii(struct mkb_slice text)
{
    return mkb_ascii_run(text) == text.size;
}

/*
 * The size of the character that starts `text`, or 0 if that is ill-formed or missing. Where
 * `hides_ascii`, a lexer steps by this at each byte above 0x7f.
 */
size_t mkb_char_size(const struct mkb_charset *charset, struct mkb_slice text);

/* The size of the longest well-formed start of `text` that has at most `max_chars` characters. */
size_t mkb_charset_span(const struct mkb_charset *charset, struct mkb_slice text, size_t max_chars);

static inline bool mkb_charset_valid(const struct mkb_charset *charset, struct mkb_slice text)
{
    return mkb_charset_span(charset, text, SIZE_MAX) == text.size;
}

/* In characters. Here and in mkb_charset_left, an ill-formed byte counts as one. */
size_t mkb_charset_length(const struct mkb_charset *charset, struct mkb_slice text);
struct mkb_slice mkb_charset_left(const struct mkb_charset *charset, struct mkb_slice text,
                                  size_t chars);

/* Without trailing spaces, which in `binary` are 0x20 too. */
struct mkb_slice mkb_charset_trim(const struct mkb_charset *charset, struct mkb_slice text);

/* Appends `count` of an ASCII character. */
void mkb_charset_repeat(struct mkb_buf *out, const struct mkb_charset *charset, char ascii,
                        size_t count);

/* Whether conversion would only copy: the same set, `binary` on either side, or plain ASCII. */
bool mkb_charset_same_bytes(const struct mkb_charset *to, const struct mkb_charset *from,
                            struct mkb_slice text);

/*
 * Appends `text` in another character set. As on the server, what is ill-formed or has no place
 * there becomes '?', which sets `*lossy` (may be NULL). Fails only for want of memory or of iconv.
 */
bool mkb_charset_convert(struct mkb_buf *out, const struct mkb_charset *to,
                         const struct mkb_charset *from, struct mkb_slice text, bool *lossy,
                         struct mkb_error *err);

/*
 * Texts in the collation's character set. Each refuses (MKB_UNSUPPORTED) when the answer depends
 * on a rule or a character whose weight is not known. `*order` is below, at or above zero.
 */
bool mkb_collation_compare(const struct mkb_collation *collation, struct mkb_slice a,
                           struct mkb_slice b, int *order, struct mkb_error *err);

/* Bytes in the collation's order under memcmp. No key is a prefix of another. */
bool mkb_collation_sort_key(struct mkb_buf *out, const struct mkb_collation *collation,
                            struct mkb_slice text, struct mkb_error *err);

/* `escape` is one character of the same set, or empty for none. */
bool mkb_collation_like(const struct mkb_collation *collation, struct mkb_slice text,
                        struct mkb_slice pattern, struct mkb_slice escape, bool *matches,
                        struct mkb_error *err);

/* Appends UPPER(text) or LOWER(text). */
bool mkb_collation_change_case(struct mkb_buf *out, const struct mkb_collation *collation,
                               struct mkb_slice text, bool upper, struct mkb_error *err);

#endif
