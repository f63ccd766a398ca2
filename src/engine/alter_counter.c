/* What ALTER TABLE makes of a table's AUTO_INCREMENT counter. */
#include "engine/alter.h"
#include "engine/row_auto_increment.h"

/*
 * Partitions stay in their order, so one pass pairs them. One that is new or emptied starts at 1.
 */
static void inherit_counters(struct mkb_draft *draft, const bool *emptied)
{
    const struct mkb_table *old = draft->old;
    struct mkb_table *table = &draft->table;
    uint32_t from = 0;

    if (!old->partitioning.method) {
        table->kept_counters[0] = old->kept_counters[0];
        return;
    }
    for (uint32_t i = 0; i < table->partitioning.count; i++) {
        uint32_t at = from;

        while (at < old->partitioning.count &&
               !mkb_same_name(old->partitioning.partitions[at].name,
                              table->partitioning.partitions[i].name))
            at++;
        if (at < old->partitioning.count) {
            table->kept_counters[i] = emptied && emptied[at] ? 1 : old->kept_counters[at];
            from = at + 1;
        }
    }
}

static bool has_virtual_column(const struct mkb_table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        if (mkb_column_is_virtual(&table->rules[i]))
            return true;
    }
    return false;
}

/* InnoDB does not adjust what it knows of virtual columns, but loads the table again. */
static bool reloads_table(const struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    if (plan->method >= MKB_ALTER_REBUILDS)
        return false;
    return plan->changes & (MKB_ADDS_VIRTUAL | MKB_DROPS_VIRTUAL) ||
           (draft->ddl->has[MKB_ALTERS_AS_MARIADB] && plan->changes &&
            has_virtual_column(&draft->table));
}

bool mkb_alter_settle_counter(struct mkb_draft *draft, const struct mkb_alter_plan *plan)
{
    struct mkb_ddl *ddl = draft->ddl;
    struct mkb_table *table = &draft->table;
    const struct mkb_table *old = draft->old;

    if (table->has_auto_increment && !old->has_auto_increment)
        mkb_auto_increment_set(table, table->next_auto_increment);
    if (!table->has_auto_increment || !old->has_auto_increment)
        return true;
    if (mkb_ddl_option(&ddl->statement->alter_table.options, "AUTO_INCREMENT")) {
        if (table->kept_counters[0] < old->next_auto_increment &&
            !mkb_auto_increment_recount(table, ddl->err))
            return false;
    } else if (plan->method != MKB_ALTER_COPIES && !ddl->has[MKB_DATA_DICTIONARY]) {
        inherit_counters(draft, plan->emptied);
    }
    /* InnoDB forgets it with any change that it hears of. */
    if (plan->method != MKB_ALTER_COPIES && !plan->changes)
        table->tried_auto_increment = old->tried_auto_increment;
    /* A dictionary takes the counter as it is. */
    if (ddl->has[MKB_DATA_DICTIONARY])
        return true;
    if (reloads_table(draft, plan))
        return mkb_auto_increment_reload(ddl->dialect, table, ddl->err);
    return !table->partitioning.method || mkb_auto_increment_recount(table, ddl->err);
}
