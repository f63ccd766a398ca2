#include "engine/dml_finder.h"

#include "base/sql_error.h"

bool mkb_finder_open(struct mkb_finder *finder, const struct mkb_dml *dml, struct mkb_table *table,
                     const struct mkb_row_choice *choice, enum mkb_dml_source source)
{
    struct mkb_session *session = dml->session;
    struct mkb_arena *arena = session->values.arena;

    *finder = (struct mkb_finder){.dml = *dml,
                                  .table = table,
                                  .choice = choice,
                                  .scope = mkb_dml_scope(dml),
                                  .source = source,
                                  .values = session->values,
                                  .eval = mkb_session_eval(session),
                                  .order_count = choice->order.count,
                                  .to_skip = choice->skip,
                                  .left = choice->has_limit ? choice->limit : UINT64_MAX};
    finder->values.arena = &finder->scratch;
    finder->eval.values = &finder->values;
    mkb_dml_lend_rows(dml, &finder->eval);
    if (choice->order.count &&
        !(finder->order = mkb_arena_new(arena, struct mkb_ordering, choice->order.count, dml->err)))
        return false;
    if (!table)
        return true;
    finder->scope.sources[source] =
        (struct mkb_source){.schema = table->schema, .alias = choice->from.alias.text};
    finder->fields = mkb_arena_new(arena, struct mkb_slice, table->schema->column_count, dml->err);
    finder->eval.rows[source] = finder->fields;
    return finder->fields &&
           mkb_name_partitions(dml, table, &choice->from.partitions, &finder->partitions);
}

static void report(const struct mkb_finder *finder)
{
    finder->dml.session->values.used_zone |= finder->values.used_zone;
    finder->dml.session->values.used_microseconds |= finder->values.used_microseconds;
}

void mkb_finder_close(struct mkb_finder *finder)
{
    if (finder->dml.session)
        report(finder);
    mkb_walk_end(&finder->walk);
    mkb_list_free(&finder->candidates);
    mkb_arena_free(&finder->scratch);
    mkb_arena_free(&finder->kept);
    mkb_buf_free(&finder->key);
}

/* For a row that the scan has locked. */
static bool own(struct mkb_finder *finder, struct mkb_found *row)
{
    return finder->lock != MKB_SELECT_FOR_UPDATE ||
           mkb_store_lock(finder->table->rows,
                          mkb_statement_undo(finder->dml.session, finder->table), row,
                          finder->dml.err);
}

static bool find_ahead(struct mkb_finder *finder)
{
    bool sorts = finder->order_count || !finder->in_table_order;
    uint64_t wanted = mkb_finder_rows_wanted(finder);
    struct mkb_found *row;

    while (sorts || finder->reads_all || finder->candidates.count < wanted) {
        if (!mkb_walk_next(finder, &row))
            return false;
        if (!row)
            break;
        if (!mkb_finder_keep(finder, row))
            return false;
    }
    mkb_walk_end(&finder->walk);
    if (sorts && !mkb_finder_sort(finder))
        return false;
    finder->candidates.count = MKB_MIN(finder->candidates.count, wanted);
    for (size_t i = 0; i < finder->candidates.count; i++) {
        if (!own(finder, &finder->candidates.items[i].row))
            return false;
    }
    return true;
}

bool mkb_finder_writes_key(const struct mkb_finder *finder, const struct mkb_key *key)
{
    return finder->written && mkb_key_has_any(key, finder->written);
}

/* A row whose key changes could come up again later in the scan. */
static bool may_meet_rows_twice(const struct mkb_finder *finder)
{
    const struct mkb_schema *schema = finder->table->schema;

    return (mkb_rows_are_clustered(schema) && mkb_finder_writes_key(finder, schema->keys)) ||
           mkb_finder_writes_key(finder, finder->plan.ranges->key);
}

bool mkb_finder_bind(struct mkb_finder *finder, bool strict)
{
    const struct mkb_row_choice *choice = finder->choice;

    finder->values.strict = strict;
    if (choice->where && !finder->where &&
        !(finder->where = mkb_condition_bind(&finder->scope, choice->where)))
        return false;
    for (size_t i = 0; i < finder->order_count; i++) {
        struct mkb_ordering *ordering = &finder->order[i];

        ordering->descending = choice->order.items[i].descending;
        if (!ordering->value &&
            !(ordering->value = mkb_expr_bind(&finder->scope, choice->order.items[i].expr)))
            return false;
    }
    return true;
}

bool mkb_finder_start(struct mkb_finder *finder, bool strict)
{
    if (!mkb_finder_bind(finder, strict))
        return false;
    if (finder->where && !finder->where->sources && finder->left) {
        bool holds;

        if (!mkb_expr_test(&finder->eval, finder->where, &holds))
            return false;
        finder->left = holds ? finder->left : 0;
    }
    if (!finder->table || !finder->left)
        return true;
    if (!mkb_key_plan_make(finder))
        return false;
    if (finder->plan.impossible) {
        finder->left = 0;
        return true;
    }
    if (!mkb_check_snapshot(finder->dml.session, finder->table, finder->dml.err) ||
        !mkb_finder_check_rival(finder))
        return false;
    if (!finder->plan.sorts)
        finder->order_count = 0;
    if (!mkb_walk_start(finder))
        return false;
    finder->ahead |= finder->order_count || !finder->in_table_order || may_meet_rows_twice(finder);
    return !finder->ahead || find_ahead(finder);
}

/* A row that the sort has listed is gone when its turn comes. */
static bool miss_sorted_row(struct mkb_finder *finder)
{
    const bool *has = finder->dml.session->dialect->has;

    if (has[MKB_LOST_SORTED_ROW_ENDS_SCAN])
        finder->next_candidate = finder->candidates.count;
    return !has[MKB_LOST_SORTED_ROW_FAILS] ||
           mkb_fail_sql(finder->dml.err, ER_KEY_NOT_FOUND, "Can't find record in '%.*s'",
                        MKB_SHOW(finder->table->schema->name));
}

/* A cascade may have changed or deleted a locked row since it was found. */
static bool next_candidate(struct mkb_finder *finder, struct mkb_found **row)
{
    for (*row = NULL; !*row && finder->next_candidate < finder->candidates.count;) {
        finder->row = finder->candidates.items[finder->next_candidate++].row;
        if (finder->lock == MKB_SELECT_FOR_UPDATE)
            finder->row = mkb_record_read(finder->row.record);
        if (!finder->row.deleted) {
            mkb_row_split(finder->table->schema, finder->row.image, finder->fields);
            *row = &finder->row;
        } else if (finder->order_count && !miss_sorted_row(finder)) {
            return false;
        }
    }
    return true;
}

static bool next_scanned(struct mkb_finder *finder, struct mkb_found **row)
{
    if (!mkb_walk_next(finder, row))
        return false;
    if (!*row)
        return true;
    finder->row = **row;
    *row = &finder->row;
    return true;
}

/* With no table there is one row, of no columns. */
static bool next_of_nothing(struct mkb_finder *finder, struct mkb_found **row)
{
    bool match = !finder->walk.next_range++;

    if (match && finder->where && !mkb_expr_test(&finder->eval, finder->where, &match))
        return false;
    *row = match ? &finder->row : NULL;
    return true;
}

void mkb_finder_rewind(struct mkb_finder *finder)
{
    finder->left += finder->found;
    finder->to_skip = finder->choice->skip;
    finder->found = finder->next_candidate = 0;
}

bool mkb_finder_next(struct mkb_finder *finder, struct mkb_found **row)
{
    *row = NULL;
    while (finder->left) {
        if (!(!finder->table  ? next_of_nothing
              : finder->ahead ? next_candidate
                              : next_scanned)(finder, row))
            return false;
        if (!*row || !finder->to_skip)
            break;
        finder->to_skip--;
    }
    if (*row) {
        finder->left--;
        finder->found++;
    }
    report(finder);
    return true;
}
