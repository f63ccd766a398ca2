/* Where background work decides between two plans, the log is known only if they agree. */
#include "engine/dml_finder.h"
#include "engine/statement_logging.h"

/* Finds the rows by a plan, in their order, with no locks and no trace. */
static bool rehearse(struct mkb_finder *trial, const struct mkb_finder *finder,
                     const struct mkb_key_plan *plan)
{
    struct mkb_found *row;
    bool read;

    *trial = (struct mkb_finder){.dml = finder->dml,
                                 .table = finder->table,
                                 .fields = finder->fields,
                                 .values = finder->values,
                                 .eval = finder->eval,
                                 .where = finder->where,
                                 .partitions = finder->partitions,
                                 .plan = *plan};
    trial->values.arena = &trial->scratch;
    trial->values.strict = false;
    trial->eval.values = &trial->values;
    while ((read = mkb_walk_next(trial, &row)) && row) {
        if (!mkb_finder_keep(trial, row))
            return false;
    }
    return read && mkb_finder_sort(trial);
}

static bool agree(const struct mkb_finder *a, const struct mkb_finder *b, uint64_t wanted)
{
    for (size_t i = 0; i < a->candidates.count && i < b->candidates.count && i < wanted; i++) {
        if (!mkb_slice_equal(a->candidates.items[i].row.image, b->candidates.items[i].row.image))
            return false;
    }
    return true;
}

bool mkb_finder_order_shows(const struct mkb_finder *finder)
{
    const struct mkb_session *session = finder->dml.session;
    const struct mkb_statement *statement = session->running.statement;

    return !(statement && statement->kind == MKB_STATEMENT_SELECT) &&
           (finder->choice->has_limit || (mkb_session_logs(session) && !session->running.by_text));
}

bool mkb_finder_check_rival(const struct mkb_finder *finder)
{
    struct mkb_finder trials[2] = {0};
    bool ok;

    if (!finder->plan.rival || finder->order_count || !mkb_finder_order_shows(finder))
        return true;
    ok = rehearse(&trials[0], finder, &finder->plan) &&
         rehearse(&trials[1], finder, finder->plan.rival) &&
         (agree(&trials[0], &trials[1], mkb_finder_rows_wanted(finder)) ||
          mkb_refuse(finder->dml.err,
                     "the order of these rows depends on whether InnoDB has yet purged and counted "
                     "the table in the background; add ORDER BY"));
    for (size_t i = 0; i < MKB_COUNT(trials); i++) {
        trials[i].dml.session = NULL;
        mkb_finder_close(&trials[i]);
    }
    return ok;
}
