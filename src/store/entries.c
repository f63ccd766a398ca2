#include "store/entries.h"

#include "store/record.h"

bool mkb_record_changed_key(const struct mkb_record *record, const struct mkb_key *key)
{
    const struct mkb_undo_entry *change = record->change;

    return change && change->kind != MKB_UNDO_LOCK &&
           !mkb_key_is_in(change->intact, (uint32_t)(key - change->store->schema->keys));
}

bool mkb_store_has_ghosts(const struct mkb_store *store, const struct mkb_key *key)
{
    const struct mkb_serials *serials = &store->generated.serials;

    if (store->lost_rows || mkb_serials_live(serials) < serials->count)
        return true;
    return mkb_key_is_secondary(store->schema, key) &&
           !mkb_key_is_in((mkb_key_set)~store->lost_entries, (uint32_t)(key - store->schema->keys));
}

void mkb_store_inherit_ghosts(struct mkb_store *store, const struct mkb_store *old)
{
    store->lost_rows = old->lost_rows;
    store->lost_entries = old->lost_entries ? UINT16_MAX : 0;
}
