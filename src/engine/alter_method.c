/* How the server would carry out an ALTER TABLE. */
#include "base/sql_error.h"
#include "engine/alter.h"
#include "store/entries.h"

enum {
    ON_STORED = MKB_ADDS_STORED | MKB_DROPS_STORED | MKB_MOVES_STORED,
    ON_VIRTUAL = MKB_ADDS_VIRTUAL | MKB_DROPS_VIRTUAL | MKB_MOVES_VIRTUAL | MKB_SHUFFLES_VIRTUAL,
    NEW_KEYS = MKB_ADDS_UNIQUE | MKB_ADDS_KEY,
    /* These rebuild the table even where columns come and go instantly. */
    DEEP =
        MKB_ALLOWS_NULL | MKB_FORBIDS_NULL | MKB_ADDS_PRIMARY | MKB_DROPS_PRIMARY | MKB_RECREATES,
};

static bool has_only(uint32_t changes, uint32_t allowed)
{
    return !(changes & ~allowed);
}

static enum mkb_alter_method myisam_method(const struct mkb_draft *draft, uint32_t changes)
{
    const mkb_ddl_options *options = &draft->ddl->statement->alter_table.options;
    bool moves_counter = mkb_ddl_option(options, "AUTO_INCREMENT") &&
                         draft->table.next_auto_increment != draft->old->next_auto_increment;

    return has_only(changes, MKB_RENAMES_COLUMN | MKB_RENAMES_KEY | MKB_CHANGES_OPTIONS) &&
                   !moves_counter && !mkb_ddl_option(options, "CHARSET") &&
                   !mkb_ddl_option(options, "COLLATE")
               ? MKB_ALTER_INSTANTLY
               : MKB_ALTER_COPIES;
}

static bool can_keep_row_format(const struct mkb_draft *draft, uint32_t changes)
{
    const struct mkb_name *format = mkb_ddl_option(&draft->table.options, "ROW_FORMAT");
    bool moves = changes & (MKB_DROPS_STORED | MKB_MOVES_STORED);

    return draft->ddl->has[moves ? MKB_MOVES_COLUMNS_INSTANTLY : MKB_APPENDS_COLUMNS_INSTANTLY] &&
           !draft->old->had_fulltext && !(format && mkb_slice_is(format->text, "COMPRESSED"));
}

/* InnoDB takes a change of virtual columns only with hardly any other. */
static bool virtual_columns_need_copy(const struct mkb_draft *draft, uint32_t changes,
                                      uint32_t also_allowed)
{
    return changes & ON_VIRTUAL &&
           (!has_only(changes, ON_VIRTUAL | MKB_ADDS_KEY | MKB_DROPS_KEY | also_allowed) ||
            changes & MKB_SHUFFLES_VIRTUAL || draft->table.partitioning.method);
}

/*
 * Whether the server would rather rebuild the table than alter it instantly, having found no rows.
 */
static bool prefers_rebuild(const struct mkb_draft *draft)
{
    return draft->ddl->has[MKB_REBUILDS_EMPTY_TABLES] && !draft->old->partitioning.method &&
           !mkb_store_count(draft->old->rows) && !mkb_alter_says(draft, "ALGORITHM", "INSTANT");
}

static bool is_instant_in_mysql(const struct mkb_draft *draft, uint32_t changes)
{
    const bool *has = draft->ddl->has;
    const struct mkb_table *old = draft->old;

    if (!has[MKB_APPENDS_COLUMNS_INSTANTLY])
        return false;
    if (has_only(changes, MKB_RENAMES_COLUMN) ||
        has_only(changes, MKB_ADDS_VIRTUAL | MKB_DROPS_VIRTUAL))
        return true;
    if (!has_only(changes, ON_STORED | ON_VIRTUAL | MKB_RENAMES_COLUMN) ||
        !can_keep_row_format(draft, changes) || mkb_alter_says(draft, "ALGORITHM", "INPLACE") ||
        old->row_versions >= (has[MKB_ALLOWS_255_ROW_VERSIONS] ? 255 : 64))
        return false;
    if (prefers_rebuild(draft) && !mkb_store_has_ghosts(old->rows, NULL))
        return false;
    return (changes & MKB_ADDS_STORED && !(changes & MKB_DROPS_VIRTUAL)) ||
           (changes & MKB_DROPS_STORED && !(changes & MKB_SHUFFLES_VIRTUAL));
}

static enum mkb_alter_method mysql_method(const struct mkb_draft *draft, uint32_t changes)
{
    if (is_instant_in_mysql(draft, changes))
        return MKB_ALTER_INSTANTLY;
    if ((changes & MKB_FORBIDS_NULL && !mkb_ddl_is_strict(draft->ddl)) ||
        virtual_columns_need_copy(draft, changes, 0))
        return MKB_ALTER_COPIES;
    /* A table option is a reason to rebuild, unless it is the only change. */
    if (changes & (DEEP | ON_STORED | MKB_CHANGES_OPTIONS) && changes != MKB_CHANGES_OPTIONS)
        return MKB_ALTER_REBUILDS;
    return changes & NEW_KEYS ? MKB_ALTER_BUILDS : MKB_ALTER_IN_PLACE;
}

static bool has_virtual_key(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (mkb_column_is_virtual(&table->rules[i]) && mkb_table_key_with(table, i))
            return true;
    }
    return false;
}

static enum mkb_alter_method mariadb_method(const struct mkb_draft *draft, uint32_t changes)
{
    bool rebuilds = changes & DEEP ||
                    (changes & ON_STORED && (changes & NEW_KEYS || has_virtual_key(draft->old) ||
                                             !can_keep_row_format(draft, changes)));

    if ((changes & MKB_NEEDS_NO_ROWS && mkb_store_count(draft->old->rows)) ||
        virtual_columns_need_copy(draft, changes,
                                  rebuilds ? 0 : MKB_DROPS_STORED | MKB_MOVES_STORED))
        return MKB_ALTER_COPIES;
    if (rebuilds)
        return MKB_ALTER_REBUILDS;
    if (changes & NEW_KEYS)
        return MKB_ALTER_BUILDS;
    return changes & (MKB_DROPS_UNIQUE | MKB_DROPS_KEY) ? MKB_ALTER_IN_PLACE : MKB_ALTER_INSTANTLY;
}

static enum mkb_alter_method choose_method(const struct mkb_draft *draft, uint32_t changes)
{
    if (changes & (MKB_NEEDS_COPY | MKB_RETYPES | MKB_IS_COPY_AT_SIGHT) ||
        (changes & MKB_DROPS_PRIMARY && !(changes & MKB_ADDS_PRIMARY)) ||
        (draft->old->schema->clustered && !draft->schema->clustered))
        return MKB_ALTER_COPIES;
    if (!draft->schema->transactional)
        return myisam_method(draft, changes);
    return draft->ddl->has[MKB_ALTERS_AS_MARIADB] ? mariadb_method(draft, changes)
                                                  : mysql_method(draft, changes);
}

/* The error has another number where InnoDB gives a reason. */
static bool copy_has_reason(const struct mkb_draft *draft, uint32_t changes)
{
    if (changes & MKB_IS_COPY_AT_SIGHT || !draft->schema->transactional)
        return false;
    return changes & (MKB_RETYPES | MKB_CHANGES_FOREIGN_KEYS) || !(changes & MKB_NEEDS_COPY);
}

static bool check_demands(struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    enum mkb_alter_method method = plan->method;
    struct mkb_ddl *ddl = draft->ddl;
    bool instant = mkb_alter_says(draft, "ALGORITHM", "INSTANT");
    bool no_copy = mkb_alter_says(draft, "ALGORITHM", "NOCOPY");

    /* MariaDB only holds these against what the engine answers. */
    if (plan->changes & MKB_IS_COPY_AT_SIGHT && ddl->has[MKB_ALTERS_AS_MARIADB])
        instant = no_copy = false;
    if (method == MKB_ALTER_COPIES &&
        (instant || no_copy || mkb_alter_says(draft, "ALGORITHM", "INPLACE") ||
         mkb_alter_says(draft, "LOCK", "NONE")))
        return mkb_fail_sql(
            ddl->err,
            copy_has_reason(draft, plan->changes) ||
                    (plan->changes & MKB_IS_COPY_AT_SIGHT && mkb_alter_says(draft, "LOCK", "NONE"))
                ? ER_ALTER_OPERATION_NOT_SUPPORTED_REASON
                : ER_ALTER_OPERATION_NOT_SUPPORTED,
            "this change needs ALGORITHM=COPY, and so at least LOCK=SHARED");
    if (method == MKB_ALTER_REBUILDS && (instant || no_copy))
        return mkb_fail_sql(ddl->err, ER_ALTER_OPERATION_NOT_SUPPORTED,
                            "this change rebuilds the table, and so needs ALGORITHM=INPLACE");
    return !instant || method == MKB_ALTER_INSTANTLY ||
           mkb_fail_sql(ddl->err,
                        mkb_ddl_code(ddl, ER_ALTER_OPERATION_NOT_SUPPORTED,
                                     ER_ALTER_OPERATION_NOT_SUPPORTED,
                                     ER_ALTER_OPERATION_NOT_SUPPORTED_REASON),
                        "ALGORITHM=INSTANT is not supported for this change");
}

/* Deleted rows count until a background thread purges them, and a rebuild may show in the event. */
static bool check_foreseeable(const struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    if (plan->method != MKB_ALTER_INSTANTLY || !(plan->changes & ON_STORED) ||
        !prefers_rebuild(draft))
        return true;
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];
        const struct mkb_type *type = &column->column.type;

        if (column->kept && mkb_default_is_now(&column->rules) &&
            (type->scale || type->kind == MKB_TYPE_DATETIME))
            return mkb_refuse(draft->ddl->err,
                              "how the server logs this depends on whether it has purged the rows "
                              "deleted from '%.*s'; add ALGORITHM=INSTANT, or TRUNCATE the table",
                              MKB_SHOW(draft->schema->name));
    }
    return true;
}

bool mkb_alter_make_plan(struct mkb_draft *draft, struct mkb_alter_plan *plan)
{
    plan->changes = mkb_alter_changes(draft);
    plan->method = choose_method(draft, plan->changes);
    if (plan->method < MKB_ALTER_REBUILDS) {
        bool is_new_version = plan->changes & ON_STORED;

        draft->table.row_versions = draft->old->row_versions + is_new_version;
        if (!is_new_version || draft->ddl->has[MKB_ALTERS_AS_MARIADB])
            draft->table.built_at = draft->old->built_at;
    }
    if (plan->method != MKB_ALTER_COPIES)
        draft->table.had_fulltext |= draft->old->had_fulltext;
    return check_demands(draft, plan) && check_foreseeable(draft, plan);
}

void mkb_alter_note_default(struct mkb_ddl *ddl, const struct mkb_type *type,
                            const struct mkb_column_rules *rules)
{
    struct mkb_value_context *values = &ddl->session->values;
    bool is_datetime = type->kind == MKB_TYPE_DATETIME;

    if (!mkb_default_is_now(rules))
        return;
    values->used_zone |= is_datetime;
    values->used_microseconds |=
        type->scale || (is_datetime && ddl->has[MKB_CLOCK_ALWAYS_READS_MICROSECONDS]);
}

void mkb_alter_note_clock(const struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    bool as_mariadb = draft->ddl->has[MKB_ALTERS_AS_MARIADB];
    /* MariaDB makes a row of defaults to ask the engine, and InnoDB makes one to build with. */
    bool reads_all = as_mariadb
                         ? !(plan->changes & MKB_IS_COPY_AT_SIGHT)
                         : plan->method == MKB_ALTER_BUILDS || plan->method == MKB_ALTER_REBUILDS;

    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct mkb_draft_column *column = &draft->columns.items[i];

        if (reads_all || (!column->kept && !as_mariadb))
            mkb_alter_note_default(draft->ddl, &column->column.type, &column->rules);
    }
}
