/* Starting and finishing a table's definition, and its options. */
#include "engine/draft.h"

#include "base/sql_error.h"
#include "base/text.h"
#include "engine/row_auto_increment.h"

struct mkb_draft_column *mkb_draft_column(const struct mkb_draft *draft, struct mkb_slice name)
{
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (mkb_same_name(draft->columns.items[i].column.name, name))
            return &draft->columns.items[i];
    }
    return NULL;
}

struct mkb_draft_column *mkb_draft_heir(const struct mkb_draft *draft, uint32_t origin)
{
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (draft->columns.items[i].kept && draft->columns.items[i].origin == origin)
            return &draft->columns.items[i];
    }
    return NULL;
}

bool mkb_draft_start(struct mkb_draft *draft, struct mkb_ddl *ddl, const struct mkb_full_name *name)
{
    *draft = (struct mkb_draft){.ddl = ddl, .home = mkb_ddl_home(ddl, name)};
    if (!draft->home)
        return false;
    draft->schema = mkb_arena_new(&ddl->catalog->arena, struct mkb_schema, 1, ddl->err);
    if (!draft->schema)
        return false;
    *draft->schema = (struct mkb_schema){
        .database = draft->home->name,
        .name = name->name,
        .transactional = true,
        .pads_with_ones = ddl->has[MKB_NULL_BITMAP_PADS_WITH_ONES],
    };
    draft->table.schema = draft->schema;
    draft->table.collation = draft->home->collation;
    draft->table.next_auto_increment = 1;
    draft->table.built_at = ++ddl->catalog->version;
    return true;
}

bool mkb_draft_copy_columns(struct mkb_draft *draft, const struct mkb_table *table)
{
    struct mkb_ddl *ddl = draft->ddl;

    draft->schema->transactional = table->schema->transactional;
    draft->schema->other_engine = table->schema->other_engine;
    draft->table.collation = table->collation;
    draft->table.partitioning = table->partitioning;
    for (size_t i = 0; i < table->options.count; i++) {
        if (!mkb_list_push_in(&ddl->catalog->arena, &draft->table.options, table->options.items[i],
                              ddl->err))
            return false;
    }
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        struct mkb_draft_column column = {table->schema->columns[i], table->rules[i], .kept = true,
                                          .origin = i, .offset = ddl->statement->offset};

        if (!mkb_list_push_in(ddl->scratch, &draft->columns, column, ddl->err))
            return false;
    }
    return true;
}

bool mkb_ddl_is_among(struct mkb_slice word, const char *const *words)
{
    while (*words && !mkb_slice_is(word, *words))
        words++;
    return *words;
}

static bool choose_engine(struct mkb_draft *draft, const struct mkb_name *name)
{
    static const char *const like_myisam[] = {"MEMORY", "CSV", "ARCHIVE", "Aria"};
    static const char *const others[] = {"BLACKHOLE", "MERGE", "MRG_MYISAM", "FEDERATED", NULL};
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_slice text = mkb_slice_is(name->text, "HEAP") ? MKB_LITERAL("MEMORY") : name->text;
    const char *other = NULL;

    for (size_t i = 0; i < MKB_COUNT(like_myisam) - !ddl->has[MKB_HAS_ARIA_ENGINE]; i++)
        other = mkb_slice_is(text, like_myisam[i]) ? like_myisam[i] : other;
    if (other || mkb_slice_is(text, "InnoDB") || mkb_slice_is(text, "MyISAM")) {
        draft->schema->transactional = mkb_slice_is(text, "InnoDB");
        draft->schema->other_engine = other;
    } else if (mkb_ddl_is_among(text, others))
        return mkb_ddl_refuse(ddl, name->offset,
                              "the storage engine %.*s is not supported; use InnoDB or MyISAM",
                              MKB_SHOW(text));
    else if (ddl->settings->sql_mode & MKB_MODE_NO_ENGINE_SUBSTITUTION)
        return mkb_ddl_fail(ddl, name->offset, ER_UNKNOWN_STORAGE_ENGINE,
                            "unknown storage engine '%.*s'; use InnoDB or MyISAM",
                            MKB_SHOW(name->text));
    return true;
}

static bool keep_option(struct mkb_draft *draft, const struct mkb_ddl_option *option)
{
    static const char *const consumed[] = {"ENGINE",    "CHARSET", "COLLATE", "AUTO_INCREMENT",
                                           "ALGORITHM", "LOCK",    NULL};
    mkb_ddl_options *kept = &draft->table.options;

    if (mkb_ddl_is_among(mkb_slice_text(option->name), consumed))
        return true;
    for (size_t i = kept->count; i--;) {
        if (strcmp(kept->items[i].name, option->name) == 0)
            mkb_list_remove(kept, i);
    }
    return mkb_list_push_in(&draft->ddl->catalog->arena, kept, *option, draft->ddl->err);
}

bool mkb_draft_apply_options(struct mkb_draft *draft, const mkb_ddl_options *options)
{
    struct mkb_ddl *ddl = draft->ddl;
    const struct mkb_name *engine = mkb_ddl_option(options, "ENGINE");
    const struct mkb_name *counter = mkb_ddl_option(options, "AUTO_INCREMENT");
    uint64_t *next = &draft->table.next_auto_increment;

    draft->table.collation =
        mkb_ddl_collation(ddl, mkb_ddl_option(options, "CHARSET"),
                          mkb_ddl_option(options, "COLLATE"), draft->table.collation);
    if (!draft->table.collation || (engine && !choose_engine(draft, engine)))
        return false;
    if (counter && !mkb_parse_uint(counter->text, next))
        *next = UINT64_MAX;
    *next = MKB_MAX(*next, 1);
    for (size_t i = 0; i < options->count; i++) {
        if (!keep_option(draft, &options->items[i]))
            return false;
    }
    return true;
}

static bool packs_rows(const struct mkb_draft *draft)
{
    const struct mkb_name *format = mkb_ddl_option(&draft->table.options, "ROW_FORMAT");
    bool fixed = format && mkb_slice_is(format->text, "FIXED");
    bool packs = format && mkb_slice_is(format->text, "DYNAMIC");

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_type *type = &draft->columns.items[i].column.type;

        packs |= mkb_type_is_stored_apart(type) || (type->kind == MKB_TYPE_VARCHAR && !fixed);
    }
    return packs && !draft->schema->other_engine;
}

/* Keys come before this, since a primary key makes its columns NOT NULL. */
static bool settle_columns(struct mkb_draft *draft)
{
    struct mkb_arena *arena = &draft->ddl->catalog->arena;
    size_t count = draft->columns.count;
    struct mkb_column *columns = mkb_arena_new(arena, struct mkb_column, count, draft->ddl->err);
    struct mkb_column_rules *rules =
        mkb_arena_new(arena, struct mkb_column_rules, count, draft->ddl->err);

    if (!columns || !rules)
        return false;
    for (size_t i = 0; i < count; i++) {
        columns[i] = draft->columns.items[i].column;
        rules[i] = draft->columns.items[i].rules;
        columns[i].is_virtual = rules[i].generated && !rules[i].stored;
    }
    draft->schema->packs_rows = packs_rows(draft);
    draft->schema->columns = columns;
    draft->schema->column_count = count;
    draft->table.rules = rules;
    return true;
}

bool mkb_draft_is_compact(const struct mkb_draft *draft)
{
    const struct mkb_name *format = mkb_ddl_option(&draft->table.options, "ROW_FORMAT");

    return format &&
           (mkb_slice_is(format->text, "COMPACT") || mkb_slice_is(format->text, "REDUNDANT"));
}

static bool check_row_format(struct mkb_draft *draft)
{
    const struct mkb_name *format = mkb_ddl_option(&draft->table.options, "ROW_FORMAT");

    return !format || !draft->schema->transactional || !mkb_slice_is(format->text, "FIXED") ||
           mkb_fail_sql(
               draft->ddl->err,
               mkb_ddl_code(draft->ddl, ER_ILLEGAL_HA, ER_ILLEGAL_HA, ER_CANT_CREATE_TABLE),
               "InnoDB has no ROW_FORMAT=FIXED");
}

static bool check_memory_columns(const struct mkb_draft *draft)
{
    for (size_t i = 0; mkb_schema_is_in_memory(draft->schema) && i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (mkb_type_is_stored_apart(&column->column.type))
            return mkb_ddl_refuse(draft->ddl, column->offset,
                                  "a MEMORY table has no TEXT, BLOB or JSON columns");
    }
    return true;
}

bool mkb_draft_finish(struct mkb_draft *draft)
{
    return check_memory_columns(draft) && mkb_draft_finish_columns(draft) &&
           mkb_draft_finish_keys(draft) && settle_columns(draft) &&
           (!draft->ddl->has[MKB_DATA_DICTIONARY] || mkb_draft_finish_foreign_keys(draft)) &&
           mkb_draft_finish_defaults(draft) && settle_columns(draft) &&
           mkb_draft_finish_checks(draft) && mkb_draft_finish_partitions(draft);
}

bool mkb_draft_finish_in_engine(struct mkb_draft *draft)
{
    struct mkb_table *table = &draft->table;

    table->kept_counters = mkb_arena_new(&draft->ddl->catalog->arena, uint64_t,
                                         mkb_partition_count(table), draft->ddl->err);
    if (!table->kept_counters)
        return false;
    mkb_auto_increment_set(table, table->next_auto_increment);
    return check_row_format(draft) && mkb_draft_check_record_size(draft) &&
           (draft->ddl->has[MKB_DATA_DICTIONARY] || mkb_draft_finish_foreign_keys(draft));
}
