/* Keys of a draft: their names, their checks and the order in which the server keeps them. */
#include "base/sql_error.h"
#include "engine/draft.h"

enum {
    MOST_KEYS = 64,
    MOST_KEY_BYTES = 3072,
    MOST_COMPACT_PART_BYTES = 767,
    MOST_MYISAM_KEY_BYTES = 1000,
};

struct mkb_draft_index *mkb_draft_index(const struct mkb_draft *draft, struct mkb_slice name)
{
    for (size_t i = 0; i < draft->indexes.count; i++) {
        if (mkb_same_name(draft->indexes.items[i].index.key.name, name))
            return &draft->indexes.items[i];
    }
    return NULL;
}

bool mkb_draft_add_key(struct mkb_draft *draft, const struct mkb_key_def *def)
{
    struct mkb_ddl *ddl = draft->ddl;
    bool foreign = def->kind == MKB_KEY_FOREIGN, primary = def->kind == MKB_KEY_PRIMARY;
    const struct mkb_name *name = def->constraint.text.data && (foreign || !def->name.text.data)
                                      ? &def->constraint
                                      : &def->name;
    struct mkb_draft_index key = {
        .index = {.kind = def->kind, .def = def, .invisible = def->invisible},
        .parts = def->parts.items,
        .part_count = def->parts.count,
        .is_new = true,
        .offset = def->offset,
    };

    if (foreign && def->on_column && !ddl->has[MKB_COLUMN_REFERENCES_COUNT])
        return true;
    if (name->text.data && !primary) {
        if (mkb_slice_is(name->text, "PRIMARY"))
            return mkb_ddl_fail(ddl, name->offset, ER_WRONG_NAME_FOR_INDEX,
                                "only a primary key can be named PRIMARY");
        if (!mkb_ddl_check_name(ddl, name, ER_WRONG_NAME_FOR_INDEX))
            return false;
    }
    key.index.key.name = primary ? MKB_LITERAL("PRIMARY") : name->text;
    return mkb_list_push_in(ddl->scratch, &draft->indexes, key, ddl->err) &&
           (!foreign || mkb_draft_add_foreign_key(draft, def));
}

static bool takes_prefix(const struct mkb_type *type)
{
    return mkb_type_is_string(type) || type->kind == MKB_TYPE_GEOMETRY;
}

static bool copy_key(struct mkb_draft *draft, const struct mkb_index *old)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_draft_index key = {.index = *old, .origin = old, .offset = ddl->statement->offset};

    if (old->functional) {
        key.parts = old->def->parts.items;
        key.part_count = old->def->parts.count;
        return mkb_list_push_in(ddl->scratch, &draft->indexes, key, ddl->err);
    }
    key.parts = mkb_arena_new(ddl->scratch, struct mkb_key_part_def, old->key.part_count, ddl->err);
    if (!key.parts)
        return false;
    for (uint32_t i = 0; i < old->key.part_count; i++) {
        const struct mkb_key_part *part = &old->key.parts[i];
        const struct mkb_draft_column *heir = mkb_draft_heir(draft, part->column);
        const struct mkb_type *type = heir ? &heir->column.type : NULL;
        bool fits = type && takes_prefix(type) &&
                    (type->kind >= MKB_TYPE_BLOB || part->prefix < type->length);

        if (heir)
            key.parts[key.part_count++] = (struct mkb_key_part_def){
                {heir->column.name, heir->offset}, NULL, fits ? part->prefix : 0, part->descending};
    }
    if (key.part_count && key.part_count < old->key.part_count) {
        if (old->key.unique && ddl->has[MKB_UNIQUE_KEYS_HOLD_THEIR_COLUMNS])
            return mkb_fail_sql(ddl->err, ER_KEY_COLUMN_DOES_NOT_EXIST,
                                "a dropped column is part of the unique key '%.*s'; drop that too",
                                MKB_SHOW(old->key.name));
        key.is_new = true;
    }
    return !key.part_count || mkb_list_push_in(ddl->scratch, &draft->indexes, key, ddl->err);
}

static bool is_dropped(const struct mkb_draft *draft, struct mkb_slice name)
{
    const struct mkb_alter_table *alter = &draft->ddl->statement->alter_table;

    for (size_t i = 0; draft->old && i < alter->actions.count; i++) {
        if (alter->actions.items[i].kind == MKB_ALTER_DROP_KEY &&
            mkb_same_name(alter->actions.items[i].name.text, name))
            return true;
    }
    return false;
}

bool mkb_draft_copy_keys(struct mkb_draft *draft, const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->index_count; i++) {
        if (!is_dropped(draft, table->indexes[i].key.name) && !copy_key(draft, &table->indexes[i]))
            return false;
    }
    return true;
}

static bool is_ordered(const struct mkb_index *index)
{
    return index->kind != MKB_KEY_FULLTEXT && index->kind != MKB_KEY_SPATIAL && !index->functional;
}

/* Whether `key` can do the work of `made`, a key that was made for a foreign key. */
static bool serves(const struct mkb_ddl *ddl, const struct mkb_draft_index *key,
                   const struct mkb_draft_index *made)
{
    if (!is_ordered(&key->index) || key->part_count < made->part_count)
        return false;
    for (size_t i = 0; i < made->part_count; i++) {
        if (key->parts[i].prefix ||
            (key->parts[i].descending && ddl->has[MKB_FOREIGN_KEYS_WANT_ASCENDING_KEYS]) ||
            !mkb_same_name(key->parts[i].column.text, made->parts[i].column.text))
            return false;
    }
    return true;
}

static void drop_needless_keys(struct mkb_draft *draft)
{
    for (size_t i = 0; i < draft->indexes.count; i++) {
        const struct mkb_draft_index *made = &draft->indexes.items[i];

        for (size_t j = 0; made->index.kind == MKB_KEY_FOREIGN && j < draft->indexes.count; j++) {
            if (j != i && serves(draft->ddl, &draft->indexes.items[j], made)) {
                mkb_list_remove(&draft->indexes, i);
                i--;
                break;
            }
        }
    }
}

static bool is_taken_before(const struct mkb_draft *draft, const struct mkb_draft_index *key,
                            struct mkb_slice name)
{
    const struct mkb_draft_index *holder = mkb_draft_index(draft, name);

    return (holder && holder < key) || mkb_slice_is(name, "PRIMARY");
}

/* An unnamed key takes its first column's name, with _2, _3 ... if that is taken. */
static bool name_key(struct mkb_draft *draft, struct mkb_draft_index *key)
{
    const struct mkb_draft_column *first = mkb_draft_column(draft, key->parts[0].column.text);
    struct mkb_slice stem = first ? first->column.name : MKB_LITERAL("functional_index");
    struct mkb_slice name = stem;

    for (uint64_t n = 2; is_taken_before(draft, key, name); n++) {
        if (!mkb_constraint_name(draft->ddl, stem, "_", n, &name))
            return false;
    }
    key->index.key.name = name;
    return true;
}

static uint32_t most_part_bytes(const struct mkb_draft *draft)
{
    if (!draft->schema->transactional)
        return MOST_MYISAM_KEY_BYTES;
    return mkb_draft_is_compact(draft) ? MOST_COMPACT_PART_BYTES : MOST_KEY_BYTES;
}

static bool refuse_hashed_key(struct mkb_ddl *ddl, uint32_t offset)
{
    return mkb_ddl_refuse(ddl, offset,
                          "MariaDB keeps so long a unique key as a hidden column of hashes, which "
                          "is not supported; give the key a prefix length");
}

static bool fail_too_long(struct mkb_draft *draft, const struct mkb_draft_index *key, uint32_t most)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (key->index.kind == MKB_KEY_UNIQUE && ddl->has[MKB_LONG_UNIQUE_KEYS_ARE_HASHED])
        return refuse_hashed_key(ddl, key->offset);
    return mkb_ddl_fail(
        ddl, key->offset,
        most == MOST_COMPACT_PART_BYTES
            ? mkb_ddl_code(ddl, ER_INDEX_COLUMN_TOO_LONG, ER_TOO_LONG_KEY, ER_INDEX_COLUMN_TOO_LONG)
            : ER_TOO_LONG_KEY,
        "key '%.*s' is longer than %" PRIu32 " bytes; give it a prefix length",
        MKB_SHOW(key->index.key.name), most);
}

/* Settles how much of a string the key holds, and adds that to `*bytes`. */
static bool measure_part(struct mkb_draft *draft, const struct mkb_draft_index *key,
                         const struct mkb_column *column, struct mkb_key_part *part,
                         uint64_t *bytes)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_type *type = &column->type;
    bool shortens = ddl->has[MKB_LONG_KEYS_ARE_SHORTENED], unbounded = type->kind >= MKB_TYPE_BLOB;
    uint32_t width = type->collation ? type->collation->charset->max_bytes : 1;
    uint32_t most = most_part_bytes(draft);
    uint64_t characters = part->prefix ? part->prefix : unbounded ? UINT32_MAX : type->length;

    if (type->kind == MKB_TYPE_JSON || type->kind == MKB_TYPE_VECTOR)
        return mkb_ddl_fail(ddl, key->offset,
                            type->kind == MKB_TYPE_JSON ? ER_JSON_USED_AS_KEY
                                                        : ER_NON_SCALAR_USED_AS_KEY,
                            "column '%.*s' cannot be part of a key", MKB_SHOW(column->name));
    if (part->prefix && (!takes_prefix(type) || (!unbounded && part->prefix > type->length)))
        return mkb_ddl_fail(ddl, key->offset, ER_WRONG_SUB_KEY,
                            "'%.*s' is no string, or is shorter than the key's prefix length",
                            MKB_SHOW(column->name));
    if (!takes_prefix(type)) {
        *bytes += type->prefix_size ? type->max_bytes : type->fixed_size;
        return true;
    }
    if (unbounded && !part->prefix && (!shortens || key->index.key.primary))
        return mkb_ddl_fail(ddl, key->offset, ER_BLOB_KEY_WITHOUT_LENGTH,
                            "a key on the BLOB or TEXT column '%.*s' needs a prefix length",
                            MKB_SHOW(column->name));
    if (characters * width > most) {
        if (key->index.key.unique || (mkb_ddl_is_strict(ddl) && !shortens))
            return fail_too_long(draft, key, most);
        part->prefix = characters = most / width;
    }
    if (!unbounded && part->prefix == type->length)
        part->prefix = 0;
    *bytes += characters * width;
    return true;
}

static bool require_values(struct mkb_draft *draft, const struct mkb_draft_index *key,
                           struct mkb_draft_column *column)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_column_def *def = column->def;
    bool defaults_to_null = def && def->default_value && def->default_value->kind == MKB_EXPR_NULL;

    if (column->rules.generated &&
        (!column->rules.stored || !ddl->has[MKB_PRIMARY_KEY_TAKES_STORED_COLUMNS]))
        return mkb_ddl_fail(ddl, column->offset,
                            mkb_ddl_code(ddl, ER_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN,
                                         ER_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN,
                                         ER_MARIA_PRIMARY_KEY_BASED_ON_GENERATED_COLUMN),
                            "the generated column '%.*s' cannot be part of a primary key",
                            MKB_SHOW(column->column.name));
    if (defaults_to_null && key->is_new && key->index.def->on_column &&
        !column->rules.auto_increment)
        return mkb_ddl_fail(ddl, column->offset, ER_INVALID_DEFAULT,
                            "a primary key's default cannot be NULL");
    if (def && (def->says_null || defaults_to_null) && !def->says_not_null &&
        ddl->has[MKB_PRIMARY_KEY_REJECTS_DECLARED_NULL])
        return mkb_ddl_fail(ddl, column->offset, ER_PRIMARY_CANT_HAVE_NULL,
                            "'%.*s' is part of the primary key, and so cannot be NULL",
                            MKB_SHOW(column->column.name));
    return mkb_draft_forbid_null(draft, column);
}

static bool check_special_part(struct mkb_ddl *ddl, const struct mkb_draft_index *key,
                               const struct mkb_column *column)
{
    const struct mkb_type *type = &column->type;

    if (key->index.kind == MKB_KEY_FULLTEXT)
        return (takes_prefix(type) && mkb_type_is_text(type)) ||
               mkb_ddl_fail(ddl, key->offset, ER_BAD_FT_COLUMN,
                            "a FULLTEXT key needs text, and '%.*s' is none",
                            MKB_SHOW(column->name));
    if (type->kind != MKB_TYPE_GEOMETRY)
        return mkb_ddl_fail(ddl, key->offset,
                            mkb_ddl_code(ddl, ER_SPATIAL_MUST_HAVE_GEOM_COL,
                                         ER_SPATIAL_MUST_HAVE_GEOM_COL, ER_WRONG_ARGUMENTS),
                            "a SPATIAL key needs a geometry column");
    return !column->nullable || mkb_ddl_fail(ddl, key->offset, ER_SPATIAL_CANT_HAVE_NULL,
                                             "a SPATIAL key needs a NOT NULL column");
}

static bool add_part(struct mkb_draft *draft, struct mkb_draft_index *key,
                     const struct mkb_key_part_def *def, struct mkb_key_part *parts,
                     uint64_t *bytes)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_draft_column *column = mkb_draft_column(draft, def->column.text);
    struct mkb_key_part *part = &parts[key->index.key.part_count++];

    if (!column)
        return mkb_ddl_fail(ddl, def->column.offset, ER_KEY_COLUMN_DOES_NOT_EXIST,
                            "key column '%.*s' doesn't exist", MKB_SHOW(def->column.text));
    *part = (struct mkb_key_part){column - draft->columns.items, def->prefix,
                                  def->descending && ddl->has[MKB_KEYS_CAN_DESCEND]};
    for (const struct mkb_key_part *earlier = parts; earlier < part; earlier++) {
        if (earlier->column == part->column)
            return mkb_ddl_fail(ddl, def->column.offset, ER_DUP_FIELDNAME,
                                "the key has '%.*s' twice", MKB_SHOW(def->column.text));
    }
    if (mkb_column_is_virtual(&column->rules) && !draft->schema->transactional &&
        ddl->has[MKB_MYISAM_HAS_NO_VIRTUAL_KEYS])
        return mkb_ddl_fail(ddl, def->column.offset, ER_ILLEGAL_HA_CREATE_OPTION,
                            "MyISAM can have no key on a virtual column");

    if (key->index.kind == MKB_KEY_PLAIN && column->column.type.kind == MKB_TYPE_GEOMETRY &&
        ddl->has[MKB_DATA_DICTIONARY])
        key->index.kind = MKB_KEY_SPATIAL;
    if (key->index.kind == MKB_KEY_FULLTEXT || key->index.kind == MKB_KEY_SPATIAL)
        return check_special_part(ddl, key, &column->column);
    return measure_part(draft, key, &column->column, part, bytes) &&
           (!key->index.key.primary || require_values(draft, key, column));
}

static bool add_expression_part(struct mkb_ddl *ddl, struct mkb_draft_index *key)
{
    key->index.functional = true;
    if (key->index.key.primary)
        return mkb_ddl_fail(ddl, key->offset, ER_FUNCTIONAL_INDEX_PRIMARY_KEY,
                            "a primary key cannot be on an expression");
    return !key->index.key.unique ||
           mkb_ddl_refuse(ddl, key->offset,
                          "a unique key on an expression is not supported; put the key on a "
                          "generated column");
}

static bool finish_key(struct mkb_draft *draft, struct mkb_draft_index *key)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_key *result = &key->index.key;
    uint32_t most = draft->schema->transactional ? MOST_KEY_BYTES : MOST_MYISAM_KEY_BYTES;
    size_t most_parts = ddl->has[MKB_KEYS_HAVE_32_PARTS] ? 32 : 16;
    struct mkb_key_part *parts;
    uint64_t bytes = 0;

    if (key->part_count > most_parts)
        return mkb_ddl_fail(ddl, key->offset, ER_TOO_MANY_KEY_PARTS, "a key can have %zu parts",
                            most_parts);
    parts = mkb_arena_new(&ddl->catalog->arena, struct mkb_key_part, key->part_count, ddl->err);
    if (!parts || (!result->name.data && !name_key(draft, key)))
        return false;
    *result = (struct mkb_key){result->name, parts, .primary = key->index.kind == MKB_KEY_PRIMARY};
    result->unique = result->primary || key->index.kind == MKB_KEY_UNIQUE;
    if (mkb_draft_index(draft, result->name) != key)
        return result->primary ? mkb_ddl_fail(ddl, key->offset, ER_MULTIPLE_PRI_KEY,
                                              "the table has a primary key already")
                               : mkb_ddl_fail(ddl, key->offset, ER_DUP_KEYNAME,
                                              "duplicate key name '%.*s'", MKB_SHOW(result->name));
    for (size_t i = 0; i < key->part_count; i++) {
        if (key->parts[i].expr ? !add_expression_part(ddl, key)
                               : !add_part(draft, key, &key->parts[i], parts, &bytes))
            return false;
    }
    draft->table.had_fulltext |= key->index.kind == MKB_KEY_FULLTEXT;
    return bytes <= most || fail_too_long(draft, key, most);
}

enum rank {
    PRIMARY,
    WHOLE_NOT_NULL,
    PREFIX_NOT_NULL,
    WHOLE_NULLABLE,
    PREFIX_NULLABLE,
    NOT_UNIQUE,
    FULLTEXT,
    RANK_COUNT
};

static enum rank rank_of(const struct mkb_draft *draft, const struct mkb_index *index)
{
    bool nullable = false, prefixed = false;

    if (!index->key.unique)
        return index->kind == MKB_KEY_FULLTEXT ? FULLTEXT : NOT_UNIQUE;
    for (uint32_t i = 0; i < index->key.part_count; i++) {
        nullable |= draft->columns.items[index->key.parts[i].column].column.nullable;
        prefixed |= index->key.parts[i].prefix != 0;
    }
    return index->key.primary ? PRIMARY : (nullable ? WHOLE_NULLABLE : WHOLE_NOT_NULL) + prefixed;
}

static bool sort_keys(struct mkb_draft *draft)
{
    struct mkb_arena *arena = &draft->ddl->catalog->arena;
    size_t count = draft->indexes.count;
    struct mkb_index *indexes = mkb_arena_new(arena, struct mkb_index, count, draft->ddl->err);
    struct mkb_key *keys = mkb_arena_new(arena, struct mkb_key, count, draft->ddl->err);

    if (!indexes || !keys)
        return false;
    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < count; i++) {
            const struct mkb_index *index = &draft->indexes.items[i].index;

            if (rank_of(draft, index) != rank)
                continue;
            indexes[draft->table.index_count++] = *index;
            if (is_ordered(index))
                keys[draft->schema->key_count++] = index->key;
            draft->schema->clustered |= rank <= WHOLE_NOT_NULL;
        }
    }
    draft->table.indexes = indexes;
    draft->schema->keys = keys;
    return true;
}

static bool settle_auto_increment(struct mkb_draft *draft, uint32_t column)
{
    struct mkb_ddl *ddl = draft->ddl;
    uint32_t offset = draft->columns.items[column].offset, key;

    if (draft->table.has_auto_increment)
        return mkb_ddl_fail(ddl, offset, ER_WRONG_AUTO_KEY,
                            "a table can have one AUTO_INCREMENT column");
    draft->table.has_auto_increment = true;
    draft->table.auto_increment_column = column;
    if (mkb_schema_find_key(draft->schema, &column, 1, false, &key))
        return true;
    for (key = 0; !draft->schema->transactional && key < draft->schema->key_count; key++) {
        for (uint32_t i = 0; i < draft->schema->keys[key].part_count; i++) {
            if (draft->schema->keys[key].parts[i].column == column)
                return mkb_ddl_refuse(ddl, offset,
                                      "MyISAM's AUTO_INCREMENT within a group of rows is not "
                                      "supported; put the column first in a key");
        }
    }
    return mkb_ddl_fail(ddl, offset, ER_WRONG_AUTO_KEY,
                        "an AUTO_INCREMENT column must be the first of a key");
}

static bool check_primary_key(struct mkb_draft *draft)
{
    struct mkb_ddl *ddl = draft->ddl;

    if (draft->schema->clustered && draft->table.indexes[0].invisible)
        return mkb_fail_sql(ddl->err,
                            mkb_ddl_code(ddl, ER_PK_INDEX_CANT_BE_INVISIBLE,
                                         ER_PK_INDEX_CANT_BE_INVISIBLE,
                                         ER_MARIA_PK_INDEX_CANT_BE_IGNORED),
                            "a primary key cannot be invisible");
    if (draft->schema->key_count && draft->schema->keys[0].primary)
        return true;
    return !ddl->settings->sql_require_primary_key ||
           mkb_fail_sql(ddl->err, ER_TABLE_WITHOUT_PK,
                        "sql_require_primary_key forbids a table without one");
}

static bool check_directions(struct mkb_draft *draft)
{
    if (draft->schema->transactional || !draft->ddl->has[MKB_MYISAM_HAS_NO_DESCENDING_KEYS])
        return true;
    for (size_t i = 0; i < draft->indexes.count; i++) {
        const struct mkb_draft_index *key = &draft->indexes.items[i];

        for (size_t j = 0; j < key->part_count; j++) {
            if (key->parts[j].descending)
                return mkb_ddl_fail(draft->ddl, key->parts[j].column.offset,
                                    ER_CHECK_NOT_IMPLEMENTED,
                                    "MyISAM has no descending keys in this version");
        }
    }
    return true;
}

bool mkb_draft_finish_keys(struct mkb_draft *draft)
{
    if (!check_directions(draft))
        return false;
    /* Before the keys are compared with each other, many may still turn out to be needless. */
    if (draft->indexes.count <= 16 * MOST_KEYS)
        drop_needless_keys(draft);
    if (draft->indexes.count > MOST_KEYS)
        return mkb_fail_sql(draft->ddl->err, ER_TOO_MANY_KEYS, "a table can have %d keys",
                            MOST_KEYS);
    for (size_t i = 0; i < draft->indexes.count; i++) {
        if (!finish_key(draft, &draft->indexes.items[i]))
            return false;
    }
    if (!sort_keys(draft))
        return false;
    for (uint32_t i = 0; i < draft->columns.count; i++) {
        if (draft->columns.items[i].rules.auto_increment && !settle_auto_increment(draft, i))
            return false;
    }
    return check_primary_key(draft);
}
