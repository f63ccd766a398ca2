/* How a server's optimizer would come to the rows that a finder wants, and so in which order. */
#ifndef MKB_ENGINE_DML_KEY_PLAN_H
#define MKB_ENGINE_DML_KEY_PLAN_H

#include "engine/session.h"

struct mkb_finder;

struct mkb_key_plan {
    struct mkb_range *ranges; /* as they are read; a zeroed one is a scan of the table */
    size_t count;
    bool points;         /* each is one value of a unique key */
    bool merges;         /* they are of several keys; rows are then taken in the table's order */
    bool clustered_last; /* such a merge takes the rows in the clustered key's ranges afterwards */
    bool by_partition;   /* each is read one partition after another, not in its key's order */
    bool sorts;          /* all of them are read before the first row is used */
    bool may_skip_sort;  /* a key gives the order too, and only sampled statistics decide */
    bool covers;         /* a SELECT reads a secondary key alone */
    bool by_ref; /* a SELECT looks one value up, and reads on for as long as it stays the same */
    bool sure;   /* no estimate of a server's could lead it to another plan */
    bool impossible;   /* no row can match, so a server does not even start */
    bool no_partition; /* it knows that of a partitioned table before it locks it */
    bool no_key_can;   /* it is a scan because no key is of any use */
    /* What a server takes if its statistics lag as far as they can, if that is another plan. */
    const struct mkb_key_plan *rival;
};

/*
 * Makes the plan of a finder whose clauses are bound, and prunes its partitions. What the condition
 * takes from rows other than the finder's is read now.
 */
bool mkb_key_plan_make(struct mkb_finder *finder);

#endif
