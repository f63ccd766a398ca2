#include "scenario/column_text.h"

#include "base/list.h"
#include "base/suggest.h"
#include "base/text.h"
#include "binlog/table_map.h"
#include "dialect/charset.h"

/* What stands in the parentheses. */
enum arguments {
    NOTHING,
    DIGITS,
    BITS,
    FRACTION,
    LENGTH,
    MEMBERS, /* or, where a log does not list them, the bytes of a value */
    DIMENSIONS,
};

struct spelling {
    const char *name;
    uint8_t code, meta, arguments;
    enum {
        NO_STRING,
        TEXT,
        BINARY
    } string;
    uint8_t shape;
};

static const struct spelling spellings[] = {
    {"tinyint", MKB_FIELD_TINY},
    {"smallint", MKB_FIELD_SHORT},
    {"mediumint", MKB_FIELD_INT24},
    {"int", MKB_FIELD_LONG},
    {"bigint", MKB_FIELD_LONGLONG},
    {"float", MKB_FIELD_FLOAT, 4},
    {"double", MKB_FIELD_DOUBLE, 8},
    {"decimal", MKB_FIELD_DECIMAL, 0, DIGITS},
    {"bit", MKB_FIELD_BIT, 0, BITS},
    {"year", MKB_FIELD_YEAR},
    {"date", MKB_FIELD_DATE},
    {"time", MKB_FIELD_TIME2, 0, FRACTION},
    {"datetime", MKB_FIELD_DATETIME2, 0, FRACTION},
    {"timestamp", MKB_FIELD_TIMESTAMP2, 0, FRACTION},
    {"old_time", MKB_FIELD_TIME},
    {"old_datetime", MKB_FIELD_DATETIME},
    {"old_timestamp", MKB_FIELD_TIMESTAMP},
    {"char", MKB_FIELD_STRING, 0, LENGTH, TEXT},
    {"binary", MKB_FIELD_STRING, 0, LENGTH, BINARY},
    {"varchar", MKB_FIELD_VARCHAR, 0, LENGTH, TEXT},
    {"varbinary", MKB_FIELD_VARCHAR, 0, LENGTH, BINARY},
    {"tinytext", MKB_FIELD_BLOB, 1, NOTHING, TEXT},
    {"text", MKB_FIELD_BLOB, 2, NOTHING, TEXT},
    {"mediumtext", MKB_FIELD_BLOB, 3, NOTHING, TEXT},
    {"longtext", MKB_FIELD_BLOB, 4, NOTHING, TEXT},
    {"tinyblob", MKB_FIELD_BLOB, 1, NOTHING, BINARY},
    {"blob", MKB_FIELD_BLOB, 2, NOTHING, BINARY},
    {"mediumblob", MKB_FIELD_BLOB, 3, NOTHING, BINARY},
    {"longblob", MKB_FIELD_BLOB, 4, NOTHING, BINARY},
    {"enum", MKB_FIELD_STRING, MKB_FIELD_ENUM, MEMBERS, TEXT},
    {"set", MKB_FIELD_STRING, MKB_FIELD_SET, MEMBERS, TEXT},
    {"json", MKB_FIELD_JSON, 4},
    {"vector", MKB_FIELD_VECTOR, 4, DIMENSIONS},
    {"geometry", MKB_FIELD_GEOMETRY, 4},
    {"point", MKB_FIELD_GEOMETRY, 4, .shape = 1},
    {"linestring", MKB_FIELD_GEOMETRY, 4, .shape = 2},
    {"polygon", MKB_FIELD_GEOMETRY, 4, .shape = 3},
    {"multipoint", MKB_FIELD_GEOMETRY, 4, .shape = 4},
    {"multilinestring", MKB_FIELD_GEOMETRY, 4, .shape = 5},
    {"multipolygon", MKB_FIELD_GEOMETRY, 4, .shape = 6},
    {"geometrycollection", MKB_FIELD_GEOMETRY, 4, .shape = 7},
};

enum {
    MOST_CHAR_BYTES = 1023,
    USUAL_DIMENSIONS = 2048
};

struct declaration {
    struct mkb_cursor in;
    const struct spelling *spelling;
    uint64_t numbers[2];
    size_t number_count;
    MKB_LIST(struct mkb_slice) members;
    const struct mkb_collation *collation;
    bool is_unsigned;
    struct mkb_arena *arena;
    struct mkb_error *err;
};

static bool take_mark(struct mkb_cursor *in, uint8_t mark)
{
    mkb_skip_spaces(in);
    return in->left && *in->at == mark && mkb_take(in, 1).size;
}

static struct mkb_slice take_word(struct mkb_cursor *in)
{
    size_t size = 0;

    mkb_skip_spaces(in);
    while (size < in->left && !mkb_is_space(in->at[size]) && !strchr("(),'", in->at[size]))
        size++;
    return mkb_take(in, size);
}

/* After its opening quote. */
static bool take_member(struct declaration *declaration)
{
    struct mkb_cursor *in = &declaration->in;
    struct mkb_buf text = {0};
    struct mkb_slice member;

    while (in->left) {
        uint8_t c = mkb_take_byte(in);

        if (c == '\'' && !(in->left && *in->at == '\'' && mkb_take_byte(in)))
            break;
        mkb_put_byte(&text, c);
    }

    bool ok = mkb_buf_check(&text, declaration->err) &&
              mkb_arena_copy(declaration->arena, mkb_buf_slice(&text), &member, declaration->err) &&
              mkb_list_push_in(declaration->arena, &declaration->members, member, declaration->err);

    mkb_buf_free(&text);
    return ok;
}

static bool take_arguments(struct declaration *declaration)
{
    static const uint8_t most_numbers[] = {
        [DIGITS] = 2, [BITS] = 1, [FRACTION] = 1, [LENGTH] = 1, [MEMBERS] = 1, [DIMENSIONS] = 1};
    enum arguments arguments = declaration->spelling->arguments;
    struct mkb_cursor *in = &declaration->in;
    bool fits = true;

    if (!take_mark(in, '('))
        return true;
    do {
        if (arguments == MEMBERS && take_mark(in, '\'')) {
            if (!take_member(declaration))
                return false;
            continue;
        }
        fits = declaration->number_count < most_numbers[arguments] &&
               mkb_parse_uint(take_word(in), &declaration->numbers[declaration->number_count]) &&
               declaration->numbers[declaration->number_count++] <= UINT16_MAX;
    } while (fits && take_mark(in, ','));
    return (fits && take_mark(in, ')')) ||
           mkb_fail(declaration->err, MKB_INVALID, "'%s' does not take what is in its parentheses",
                    declaration->spelling->name);
}

static bool take_attributes(struct declaration *declaration, struct mkb_column *column,
                            const struct mkb_dialect *dialect)
{
    struct mkb_cursor *in = &declaration->in;

    while (in->left) {
        struct mkb_slice rest = mkb_slice_of(in->at, in->left), word = take_word(in);

        if (mkb_slice_is(word, "unsigned"))
            declaration->is_unsigned = true;
        else if (mkb_slice_is(word, "invisible"))
            column->invisible = true;
        else if (mkb_slice_is(word, "null"))
            column->nullable = true;
        else if (mkb_slice_is(word, "not") && mkb_slice_is(take_word(in), "null"))
            column->nullable = false;
        else if (!mkb_slice_is(word, "collate") || declaration->spelling->string != TEXT)
            return mkb_fail(declaration->err, MKB_INVALID,
                            "after a type come only unsigned, not null, invisible, and for text "
                            "collate; not '%.*s'",
                            MKB_SHOW(mkb_slice_trim(rest)));
        else if (!(declaration->collation =
                       mkb_collation_find(dialect, take_word(in), declaration->err)))
            return false;
    }
    return true;
}

static uint64_t number_or(const struct declaration *declaration, uint64_t usual)
{
    return declaration->number_count ? declaration->numbers[0] : usual;
}

static uint64_t member_bytes(const struct declaration *declaration)
{
    size_t count = declaration->members.count;

    if (!count)
        return number_or(declaration, 1);
    if (declaration->spelling->meta == MKB_FIELD_ENUM)
        return count > UINT8_MAX ? 2 : 1;
    return count > 32 && count <= 64 ? 8 : mkb_bitmap_size(count);
}

/* The type's two bytes in a table map, as a little-endian number; more if it cannot have them. */
static uint64_t metadata_of(const struct declaration *declaration)
{
    const struct spelling *spelling = declaration->spelling;
    uint64_t number = number_or(declaration, 1);

    switch (spelling->arguments) {
    case DIGITS:
        number = number_or(declaration, 10);
        return number > UINT8_MAX ? UINT64_MAX : number | declaration->numbers[1] << 8;
    case BITS:
        return number % 8 | number / 8 << 8;
    case FRACTION:
        return declaration->numbers[0] > UINT8_MAX ? UINT64_MAX : declaration->numbers[0];
    case MEMBERS:
        return spelling->meta | member_bytes(declaration) << 8;
    case LENGTH:
        number *= declaration->collation ? declaration->collation->charset->max_bytes : 1;
        if (spelling->code == MKB_FIELD_VARCHAR)
            return declaration->number_count ? number : UINT64_MAX;
        if (number > MOST_CHAR_BYTES)
            return UINT64_MAX;
        return (MKB_FIELD_STRING ^ (number >> 4 & 0x30)) | (number & 0xff) << 8;
    default:
        return spelling->meta;
    }
}

static bool convert_members(struct declaration *declaration)
{
    struct mkb_buf text = {0};
    bool ok = true, lossy = false;

    for (size_t i = 0; ok && declaration->collation && i < declaration->members.count; i++) {
        struct mkb_slice *member = &declaration->members.items[i];

        text.size = 0;
        ok = mkb_charset_convert(&text, declaration->collation->charset, mkb_charset_utf8(),
                                 *member, &lossy, declaration->err) &&
             mkb_arena_copy(declaration->arena, mkb_buf_slice(&text), member, declaration->err);
    }
    mkb_buf_free(&text);
    return ok && (!lossy || mkb_fail(declaration->err, MKB_INVALID,
                                     "a member has a character that its character set lacks"));
}

static bool make_type(struct declaration *declaration, struct mkb_type *type)
{
    const struct spelling *spelling = declaration->spelling;
    uint64_t metadata = metadata_of(declaration);
    uint8_t bytes[2];
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_of(bytes, sizeof bytes));

    mkb_store_le(bytes, metadata, sizeof bytes);
    if (metadata > UINT16_MAX || !mkb_type_decode(type, spelling->code, &in, declaration->err))
        return mkb_fail(declaration->err, MKB_INVALID,
                        "the size of this '%s' is missing or out of range", spelling->name);
    type->is_unsigned |= declaration->is_unsigned;
    type->collation = declaration->collation;
    type->geometry = spelling->shape;
    type->members = declaration->members.items;
    type->member_count = (uint32_t)declaration->members.count;
    if (spelling->arguments == LENGTH || spelling->arguments == DIMENSIONS) {
        type->length =
            (uint32_t)number_or(declaration, spelling->arguments == LENGTH ? 1 : USUAL_DIMENSIONS);
        type->has_length = true;
    }
    return convert_members(declaration);
}

bool mkb_column_parse(struct mkb_column *column, struct mkb_slice text,
                      const struct mkb_collation *usual, const struct mkb_dialect *dialect,
                      struct mkb_arena *arena, struct mkb_error *err)
{
    struct declaration declaration = {
        .in = mkb_cursor_of(mkb_slice_trim(text)), .arena = arena, .err = err};
    struct mkb_suggestion suggestion = {.typed = take_word(&declaration.in)};

    for (size_t i = 0; i < MKB_COUNT(spellings) && !declaration.spelling; i++) {
        if (mkb_slice_is(suggestion.typed, spellings[i].name))
            declaration.spelling = &spellings[i];
    }
    if (!declaration.spelling) {
        for (size_t i = 0; i < MKB_COUNT(spellings); i++)
            mkb_suggestion_offer(&suggestion, mkb_slice_text(spellings[i].name));
        mkb_fail(err, MKB_INVALID, "a table map has no type '%.*s'", MKB_SHOW(suggestion.typed));
        return mkb_error_suggest(err, &suggestion);
    }
    if (declaration.spelling->string)
        declaration.collation =
            declaration.spelling->string == TEXT ? usual : mkb_collation_by_id(MKB_BINARY);
    column->nullable = true;
    return take_arguments(&declaration) && take_attributes(&declaration, column, dialect) &&
           make_type(&declaration, &column->type);
}

static const struct spelling *spelling_of(const struct mkb_type *type)
{
    bool has_members = mkb_type_has_members(type);
    bool is_binary = !has_members && type->collation && mkb_collation_is_binary(type->collation);
    uint8_t code = type->code == MKB_FIELD_COMPRESSED_BLOB      ? MKB_FIELD_BLOB
                   : type->code == MKB_FIELD_COMPRESSED_VARCHAR ? MKB_FIELD_VARCHAR
                                                                : type->code;

    for (const struct spelling *each = spellings; each < spellings + MKB_COUNT(spellings); each++) {
        if (each->code == code && each->shape == type->geometry &&
            (each->arguments == MEMBERS) == has_members &&
            (!each->meta || each->meta == type->meta[0]) &&
            (!each->string || (each->string == BINARY) == is_binary))
            return each;
    }
    return NULL;
}

static bool put_members(struct mkb_buf *out, const struct mkb_type *type, struct mkb_error *err)
{
    const struct mkb_charset *utf8 = mkb_charset_utf8();
    struct mkb_buf text = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < type->member_count; i++) {
        text.size = 0;
        ok = mkb_charset_convert(&text, utf8, type->collation ? type->collation->charset : utf8,
                                 type->members[i], NULL, err);
        mkb_put_text(out, i ? ",'" : "('");
        for (size_t at = 0; at < text.size; at++)
            mkb_put_repeat(out, text.data[at], text.data[at] == '\'' ? 2 : 1);
        mkb_put_byte(out, '\'');
    }
    mkb_put_byte(out, ')');
    mkb_buf_free(&text);
    return ok;
}

bool mkb_column_print(struct mkb_buf *out, const struct mkb_column *column,
                      const struct mkb_collation *usual, struct mkb_error *err)
{
    const struct mkb_type *type = &column->type;
    const struct spelling *spelling = spelling_of(type);
    enum arguments arguments = spelling ? spelling->arguments : NOTHING;

    mkb_put_text(out, spelling ? spelling->name : "unknown");
    if (type->member_count) {
        if (!put_members(out, type, err))
            return false;
    } else if (arguments == DIGITS) {
        mkb_put_format(out, "(%u,%u)", type->meta[0], type->meta[1]);
    } else if (arguments == FRACTION && type->meta[0]) {
        mkb_put_format(out, "(%u)", type->meta[0]);
    } else if (arguments == MEMBERS && type->fixed_size > 1) {
        mkb_put_format(out, "(%u)", type->fixed_size);
    } else if (arguments == BITS || arguments == LENGTH || arguments == DIMENSIONS) {
        mkb_put_format(out, "(%" PRIu32 ")", type->length);
    }
    mkb_put_text(out, type->is_unsigned && type->kind != MKB_TYPE_YEAR && arguments != BITS
                          ? " unsigned"
                          : "");
    if (spelling && spelling->string == TEXT && type->collation && type->collation != usual)
        mkb_put_format(out, " collate %s", type->collation->name);
    mkb_put_text(out, column->nullable ? "" : " not null");
    mkb_put_text(out, column->invisible ? " invisible" : "");
    return mkb_buf_check(out, err);
}
