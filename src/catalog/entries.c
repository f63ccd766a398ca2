#include "base/suggest.h"
#include "mkbinlog/catalog.h"

static const struct mkb_catalog_entry entries[] = {
#include "catalog_entries.def"
};

const struct mkb_catalog_entry *mkb_catalog_at(size_t index)
{
    return index < MKB_COUNT(entries) ? &entries[index] : NULL;
}

const struct mkb_catalog_entry *mkb_catalog_find(const char *name, struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = mkb_slice_text(name)};

    for (size_t i = 0; i < MKB_COUNT(entries); i++) {
        if (mkb_slice_is(suggestion.typed, entries[i].name))
            return &entries[i];
        mkb_suggestion_offer(&suggestion, mkb_slice_text(entries[i].name));
    }
    mkb_fail(err, MKB_INVALID, "'%.200s' is not in the list of 'mkbinlog catalog'", name);
    mkb_error_suggest(err, &suggestion);
    return NULL;
}
