#include "engine/table_instances.h"

#include "engine/row_auto_increment.h"

struct mkb_instances *mkb_instances_of(const struct mkb_session *session, struct mkb_table *table)
{
    bool own = session->dialect->has[MKB_SESSIONS_OPEN_OWN_INSTANCES];

    return &table->instances[own ? session->serial % MKB_TABLE_CACHES : 0];
}

static bool has_formulas(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (table->rules[i].generated || table->rules[i].default_kind == MKB_DEFAULT_EXPRESSION)
            return true;
    }
    return table->check_count;
}

static bool is_closed(const struct mkb_table *table)
{
    for (size_t i = 0; i < MKB_TABLE_CACHES; i++) {
        if (table->instances[i].count)
            return false;
    }
    return true;
}

void mkb_instances_open_another(const struct mkb_session *session, struct mkb_table *table)
{
    if (table->has_auto_increment && table->next_auto_increment == table->tried_auto_increment &&
        session->dialect->has[MKB_OPENING_PASSES_TRIED_ID])
        table->next_auto_increment++;
}

void mkb_instances_open(struct mkb_session *session, struct mkb_table *table, uint16_t count)
{
    struct mkb_instances *instances = mkb_instances_of(session, table);
    const bool *has = session->dialect->has;

    if (instances->count >= count)
        return;
    /* The counter of a partitioned table lives only while that is open. */
    if (table->has_auto_increment && table->partitioning.method && is_closed(table))
        mkb_auto_increment_gather(table);
    instances->count = count;
    mkb_instances_open_another(session, table);
    session->overlooks_orderings |= has[MKB_OPENING_HIDES_ORDERINGS] && has_formulas(table);
}
