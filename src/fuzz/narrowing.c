#include "fuzz/narrowing.h"

#include "base/suggest.h"

#define MYSQL_VERSIONS "5.7.20,5.7.44,8.0.13,8.0.33,8.4.2,9.6.0"
#define MARIADB_VERSIONS "10.3.39-MariaDB,10.11.19-MariaDB,11.4.5-MariaDB"

/* Takes the next item that is not empty from a list with commas. */
static bool next_item(struct mkb_cursor *list, struct mkb_slice *item)
{
    while (list->left) {
        if ((*item = mkb_take_item(list, ',')).size)
            return true;
    }
    return false;
}

static struct mkb_cursor items_of(const char *list)
{
    return mkb_cursor_of(mkb_slice_text(list ? list : ""));
}

static bool has_item(const char *list, struct mkb_slice wanted)
{
    struct mkb_slice item;

    for (struct mkb_cursor in = items_of(list); next_item(&in, &item);) {
        if (mkb_slice_equal_fold(item, wanted))
            return true;
    }
    return false;
}

static bool unknown(const char *what, const struct mkb_suggestion *suggestion,
                    struct mkb_error *err)
{
    mkb_fail(err, MKB_USAGE, "a corpus has no %s '%.*s'", what, MKB_SHOW(suggestion->typed));
    return mkb_error_suggest(err, suggestion);
}

static bool check_types(const char *list, struct mkb_error *err)
{
    struct mkb_slice item;

    for (struct mkb_cursor in = items_of(list); next_item(&in, &item);) {
        const struct mkb_ingredient *column = mkb_ingredients[MKB_INGREDIENT_COLUMN];
        struct mkb_suggestion suggestion = {.typed = item};

        for (; column->text && !mkb_slice_is(item, column->types); column++)
            mkb_suggestion_offer(&suggestion, mkb_slice_text(column->types));
        if (!column->text)
            return unknown("column type", &suggestion, err);
    }
    return true;
}

static bool allows(const struct mkb_corpus_options *options, const char *types)
{
    struct mkb_slice type;

    for (struct mkb_cursor in = items_of(types); next_item(&in, &type);) {
        if ((options->types && !has_item(options->types, type)) ||
            has_item(options->without_types, type))
            return false;
    }
    return true;
}

static bool ban_events(struct mkb_narrowing *narrowing, const char *list, struct mkb_error *err)
{
    struct mkb_slice item;

    for (struct mkb_cursor in = items_of(list); next_item(&in, &item);) {
        struct mkb_suggestion suggestion = {.typed = item};
        bool is_known = false;

        for (int type = 0; type <= UINT8_MAX; type++) {
            const char *name = mkb_event_type_name((uint8_t)type);

            mkb_suggestion_offer(&suggestion, mkb_slice_text(name));
            if (mkb_slice_is(item, name))
                is_known = narrowing->bans_event[type] = true;
        }
        if (!is_known)
            return unknown("event type", &suggestion, err);
    }
    return true;
}

static bool add_versions(struct mkb_narrowing *narrowing, const char *list,
                         struct mkb_pantry pantry, struct mkb_error *err)
{
    struct mkb_slice item;

    for (struct mkb_cursor in = items_of(list); next_item(&in, &item);) {
        const char *family = mkb_slice_is(item, "mysql")     ? MYSQL_VERSIONS
                             : mkb_slice_is(item, "mariadb") ? MARIADB_VERSIONS
                                                             : NULL;

        if (family) {
            if (!add_versions(narrowing, family, pantry, err))
                return false;
            continue;
        }
        if (!mkb_dialect_parse(&pantry.dialect, item, err))
            return mkb_fail(err, MKB_USAGE, "%s", err->message);
        if (!mkb_list_push(&narrowing->pantries, pantry, err) ||
            !mkb_pantry_try(&narrowing->pantries.items[narrowing->pantries.count - 1], err))
            return false;
    }
    return narrowing->pantries.count || mkb_fail(err, MKB_USAGE, "the list of versions is empty");
}

bool mkb_narrowing_read(struct mkb_narrowing *narrowing, const struct mkb_corpus_options *options,
                        struct mkb_error *err)
{
    struct mkb_pantry pantry = {.has_key_type = allows(options, "int")};

    for (size_t kind = 0; kind < MKB_INGREDIENT_KIND_COUNT; kind++) {
        for (size_t i = 0; mkb_ingredients[kind][i].text; i++)
            pantry.usable[kind] |= (uint64_t)allows(options, mkb_ingredients[kind][i].types) << i;
    }
    return check_types(options->types, err) && check_types(options->without_types, err) &&
           ban_events(narrowing, options->without_events, err) &&
           add_versions(narrowing, options->versions ? options->versions : "mysql,mariadb", pantry,
                        err);
}
