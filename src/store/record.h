/* The insides of a store, which its files share. */
#ifndef MKB_STORE_RECORD_H
#define MKB_STORE_RECORD_H

#include <stddef.h>

#include "store/beliefs.h"
#include "store/cells.h"
#include "store/entries.h"
#include "store/generated.h"
#include "store/heap.h"

/*
 * One cell: this, then a tree key, then the first image. The key is the partition and then
 * the clustered key, or a number that stands in for one.
 */
struct mkb_record {
    struct mkb_undo_entry *change; /* the newest; NULL if it is not locked */
    uint8_t *image;
    uint32_t image_size;
    bool deleted;
    uint8_t size_class;
};

#define MKB_RECORD_KEY_OFFSET (offsetof(struct mkb_record, size_class) + 1)

static inline struct mkb_tree_key *mkb_record_key(struct mkb_record *record)
{
    return (struct mkb_tree_key *)((uint8_t *)record + MKB_RECORD_KEY_OFFSET);
}

static inline struct mkb_record *mkb_record_of(struct mkb_tree_key *key)
{
    return (struct mkb_record *)((uint8_t *)key - MKB_RECORD_KEY_OFFSET);
}

static inline struct mkb_slice mkb_record_image(const struct mkb_record *record)
{
    return mkb_slice_of(record->image, record->image_size);
}

/* A bit for each of the first keys. The later ones are in no set. */
typedef uint16_t mkb_key_set;

enum {
    MKB_KEYS_IN_SET = 16
};

static inline bool mkb_key_is_in(mkb_key_set set, uint32_t key)
{
    return key < MKB_KEYS_IN_SET && set >> key & 1;
}

enum mkb_undo_kind {
    MKB_UNDO_LOCK,
    MKB_UNDO_INSERT,
    MKB_UNDO_REPLACE, /* of the image */
    MKB_UNDO_DELETE,
};

/* One change of a record, with what the record was before it. */
struct mkb_undo_entry {
    struct mkb_undo_entry *previous; /* of the transaction */
    struct mkb_undo_entry *earlier;  /* of the record */
    struct mkb_undo *undo;
    struct mkb_store *store;
    struct mkb_record *record;
    uint8_t *image;
    uint32_t image_size;
    bool deleted;
    uint8_t kind;
    mkb_key_set shared; /* by this image and the one that replaced it */
    mkb_key_set intact; /* whose entry neither this change nor an earlier one has touched */
};

/*
 * A secondary index has an entry for every image that a record has or could be rolled back to. Its
 * key is the image's sort key and then the record's key. An image that has the key's fields as the
 * one before it had them shares that one's entry, and is not counted in it.
 */
struct mkb_secondary {
    struct mkb_tree entries;
    bool built;
    struct mkb_buf
        ghosts; /* sort keys that commits have deleted, each after its length and commit */
};

/*
 * Entries next to each other that one transaction has deleted, as a scan found them. The next scan
 * leaps over them, or emptying a table with DELETE ... LIMIT would take quadratic time.
 */
struct mkb_dead_run {
    const struct mkb_tree *tree; /* NULL if none is known */
    const struct mkb_undo *deleter;
    const struct mkb_tree_key *first, *last; /* in the order of that scan */
    bool backwards;
};

struct mkb_store {
    const struct mkb_schema *schema;
    struct mkb_cells cells; /* of records, images and index entries */
    struct mkb_tree records;
    struct mkb_secondary *indexes; /* one for each key; that of a clustered key is never built */
    struct mkb_generated generated;
    uint64_t live_records;
    uint64_t insertions;  /* orders the records of a table with no clustered key */
    struct mkb_heap heap; /* does that instead, if it has no transactions */
    uint64_t shape;       /* grows whenever a tree changes */
    size_t locks;         /* records that undo logs refer to */
    bool dropped;
    struct mkb_beliefs beliefs;
    uint32_t commits; /* tells the age of a ghost */
    struct mkb_dead_run dead_run;
    bool lost_rows;           /* a commit has deleted some */
    mkb_key_set lost_entries; /* or has changed their values in these keys */

    struct mkb_slice *fields, *probe_fields;
    struct mkb_buf key, entry_key, probe_key, image;
};

static inline bool mkb_store_is_clustered_by(const struct mkb_store *store, uint32_t key)
{
    return key == 0 && mkb_rows_are_clustered(store->schema);
}

/* record.c */

/* Appends a sort key under key number `key` of an image, which it splits into `probe_fields`. */
bool mkb_image_key(struct mkb_store *store, uint32_t key, struct mkb_slice image,
                   struct mkb_buf *out, bool *has_null, struct mkb_error *err);
/* Adds a committed record, and its index entries. Checks no unique key. */
struct mkb_record *mkb_record_add(struct mkb_store *store, struct mkb_slice key,
                                  struct mkb_slice image, struct mkb_error *err);
void mkb_record_remove(struct mkb_store *store, struct mkb_record *record);
/* Lets go of one of the images that a record has had. */
void mkb_record_drop_image(struct mkb_store *store, struct mkb_record *record, uint8_t *image,
                           uint32_t size, mkb_key_set shared);
/* Call it when a key is added to one of the store's trees, or comes back to life there. */
void mkb_dead_run_admit(struct mkb_store *store, const struct mkb_tree *tree, struct mkb_slice key);
bool mkb_key_fits(struct mkb_slice key, struct mkb_error *err);

/* index.c */

bool mkb_indexes_add(struct mkb_store *store, struct mkb_record *record, struct mkb_slice image,
                     mkb_key_set shared, struct mkb_error *err);
void mkb_indexes_remove(struct mkb_store *store, struct mkb_record *record, struct mkb_slice image,
                        mkb_key_set shared);
bool mkb_index_build(struct mkb_store *store, uint32_t key, struct mkb_error *err);
void mkb_index_free(struct mkb_store *store, struct mkb_secondary *index);
struct mkb_record *mkb_index_record(struct mkb_tree_key *entry);
/* Whether an entry is that of `image`, and not of another that its record has had. */
bool mkb_index_entry_is_of(struct mkb_store *store, uint32_t key, const struct mkb_tree_key *entry,
                           struct mkb_slice image, bool *matches, struct mkb_error *err);

/* beliefs.c */

/* A commit has deleted the image's entries in all keys but those. */
void mkb_store_note_ghosts(struct mkb_store *store, struct mkb_slice image, mkb_key_set kept);

/* undo.c */

/* Room for an entry, so that mkb_undo_note cannot fail. */
struct mkb_undo_entry *mkb_undo_reserve(struct mkb_undo *undo, struct mkb_error *err);
/* Call it before the change. */
void mkb_undo_note(struct mkb_undo_entry *entry, struct mkb_store *store, struct mkb_record *record,
                   enum mkb_undo_kind kind);

/* generated.c */

/* Appends the key that a generated row would have as a record. */
bool mkb_generated_record_key(struct mkb_store *store, uint64_t serial, struct mkb_slice image,
                              struct mkb_buf *out, struct mkb_error *err);
/* The first serial, live or not, whose value of an ordered key is not below `low`. */
bool mkb_generated_search(struct mkb_store *store, uint32_t key, struct mkb_slice low,
                          uint64_t *serial, struct mkb_error *err);
/* Looks for the live row with this value of a unique key; it is left in `store->image`. */
bool mkb_generated_find(struct mkb_store *store, uint32_t key, struct mkb_slice value,
                        struct mkb_found *row, struct mkb_error *err);
struct mkb_record *mkb_generated_adopt(struct mkb_store *store, uint64_t serial,
                                       struct mkb_error *err);

/* Adds all committed rows, generated ones too, to an empty store of the same schema. */
bool mkb_store_copy_committed(struct mkb_store *store, struct mkb_store *copy,
                              struct mkb_error *err);

/* write.c */

/* mkb_store_insert for a record whose key is given. */
bool mkb_store_insert_at(struct mkb_store *store, struct mkb_slice key, struct mkb_slice image,
                         struct mkb_written *written, struct mkb_error *err);

#endif
