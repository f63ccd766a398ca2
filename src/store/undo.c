/* Commit and rollback. */
#include "store/record.h"

struct mkb_undo_entry *mkb_undo_reserve(struct mkb_undo *undo, struct mkb_error *err)
{
    struct mkb_undo_entry *entry = mkb_arena_new(&undo->entries, struct mkb_undo_entry, 1, err);

    if (entry)
        entry->undo = undo;
    return entry;
}

static void push(struct mkb_undo *undo, struct mkb_undo_entry *entry)
{
    entry->previous = undo->last;
    undo->last = entry;
    undo->count++;
}

static struct mkb_undo_entry *pop(struct mkb_undo *undo)
{
    struct mkb_undo_entry *entry = undo->last;

    undo->last = entry->previous;
    undo->count--;
    return entry;
}

void mkb_undo_note(struct mkb_undo_entry *entry, struct mkb_store *store, struct mkb_record *record,
                   enum mkb_undo_kind kind)
{
    entry->earlier = record->change;
    entry->store = store;
    entry->record = record;
    entry->image = record->image;
    entry->image_size = record->image_size;
    entry->deleted = record->deleted;
    entry->kind = (uint8_t)kind;
    entry->intact = kind == MKB_UNDO_REPLACE ? entry->shared : 0;
    if (entry->earlier && entry->earlier->kind != MKB_UNDO_LOCK)
        entry->intact &= entry->earlier->intact;
    store->locks += !record->change;
    record->change = entry;
    push(entry->undo, entry);
}

/* Takes an entry off its record, whose lock goes with its first entry. */
static void retire(const struct mkb_undo_entry *entry, bool remove_record)
{
    struct mkb_store *store = entry->store;

    if (store->dead_run.deleter == entry->undo)
        store->dead_run.tree = NULL;
    /* The first transaction to end is the one during which the count was saved. */
    if (!store->beliefs.is_saved)
        store->beliefs.most_saved = mkb_store_count(store);
    store->beliefs.is_saved = store->beliefs.is_saved || store->beliefs.most_saved;
    entry->record->change = entry->earlier;
    if (entry->earlier)
        return;
    if (remove_record)
        mkb_record_remove(store, entry->record);
    if (!--store->locks && store->dropped)
        mkb_store_free(store);
}

void mkb_undo_commit(struct mkb_undo *undo)
{
    if (!undo->last)
        return;
    for (const struct mkb_store *store = NULL; undo->last;) {
        const struct mkb_undo_entry *entry = pop(undo);

        entry->store->commits += entry->store != store;
        store = entry->store;
        /* A row that has come back since has had its old image noted, and dropped, as replaced. */
        if (entry->kind == MKB_UNDO_DELETE && entry->image == entry->record->image)
            mkb_store_note_ghosts(entry->store, mkb_slice_of(entry->image, entry->image_size), 0);
        if (entry->kind == MKB_UNDO_REPLACE) {
            mkb_store_note_ghosts(entry->store, mkb_slice_of(entry->image, entry->image_size),
                                  entry->shared);
            mkb_record_drop_image(entry->store, entry->record, entry->image, entry->image_size,
                                  entry->shared);
            entry->store->lost_entries |= (mkb_key_set)~entry->shared;
        }
        entry->store->lost_rows |= entry->record->deleted;
        retire(entry, entry->record->deleted);
    }
    mkb_arena_reset(&undo->entries);
}

static void revert(const struct mkb_undo_entry *entry)
{
    struct mkb_record *record = entry->record;

    if (entry->kind == MKB_UNDO_REPLACE)
        mkb_record_drop_image(entry->store, record, record->image, record->image_size,
                              entry->shared);
    entry->store->live_records += record->deleted;
    entry->store->live_records -= entry->deleted;
    record->image = entry->image;
    record->image_size = entry->image_size;
    record->deleted = entry->deleted;
    retire(entry, entry->kind == MKB_UNDO_INSERT);
}

struct rollback {
    bool keeps_locks, counted;
    mkb_undo_watcher *see; /* NULL if there is none, or once it has failed */
    void *context;
};

static void show(struct rollback *rollback, const struct mkb_undo_entry *entry)
{
    struct mkb_undone undone = {entry->store, mkb_record_read(entry->record)};

    if (entry->kind == MKB_UNDO_REPLACE)
        undone.former = mkb_slice_of(entry->image, entry->image_size);
    if (!rollback->see(rollback->context, &undone))
        rollback->see = NULL;
}

static void roll_back(struct mkb_undo *undo, size_t mark, struct rollback *rollback)
{
    struct mkb_undo kept = {0};

    while (undo->count > mark) {
        struct mkb_undo_entry *entry = pop(undo);

        if (rollback->counted)
            entry->store->beliefs.undone +=
                (entry->kind == MKB_UNDO_INSERT || entry->deleted) - entry->record->deleted;
        if (rollback->see && (entry->kind == MKB_UNDO_REPLACE || entry->kind == MKB_UNDO_INSERT))
            show(rollback, entry);
        if (rollback->keeps_locks && entry->kind == MKB_UNDO_LOCK)
            push(&kept, entry);
        else
            revert(entry);
    }
    while (kept.last)
        push(undo, pop(&kept));
    if (!undo->last)
        mkb_arena_reset(&undo->entries);
}

void mkb_undo_rollback(struct mkb_undo *undo, size_t mark, bool keep_locks)
{
    roll_back(undo, mark, &(struct rollback){keep_locks, .counted = true});
}

bool mkb_undo_watch_rollback(struct mkb_undo *undo, size_t mark, mkb_undo_watcher *see,
                             void *context)
{
    struct rollback rollback = {.keeps_locks = true, .counted = true, see, context};

    roll_back(undo, mark, &rollback);
    return rollback.see == see;
}

void mkb_undo_take_back(struct mkb_undo *undo, size_t mark)
{
    roll_back(undo, mark, &(struct rollback){.keeps_locks = true});
}

void mkb_undo_free(struct mkb_undo *undo)
{
    mkb_undo_rollback(undo, 0, false);
    mkb_arena_free(&undo->entries);
}
