#include "base/suggest.h"

enum {
    LONGEST_NAME = 96
};

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(struct mkb_slice a, struct mkb_slice b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            size_t best = i + j;

            if (i && j) {
                uint8_t x = mkb_lower(a.data[i - 1]), y = mkb_lower(b.data[j - 1]);

                best = 1U + MKB_MIN(cost[i - 1][j], cost[i][j - 1]);
                best = MKB_MIN(best, (size_t)cost[i - 1][j - 1] + (x != y));
                if (i > 1 && j > 1 && x == mkb_lower(b.data[j - 2]) &&
                    y == mkb_lower(a.data[i - 2]))
                    best = MKB_MIN(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

void mkb_suggestion_offer(struct mkb_suggestion *suggestion, struct mkb_slice known)
{
    if (suggestion->typed.size > LONGEST_NAME || known.size > LONGEST_NAME)
        return;

    size_t distance = edit_distance(suggestion->typed, known);
    size_t longer = MKB_MAX(suggestion->typed.size, known.size);

    if (distance <= (longer + 1) / 2 &&
        (!suggestion->nearest.data || distance < suggestion->distance)) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

bool mkb_error_suggest(struct mkb_error *err, const struct mkb_suggestion *suggestion)
{
    if (suggestion->nearest.data)
        mkb_error_append(err, "; did you mean '%.*s'?", MKB_SHOW(suggestion->nearest));
    return false;
}
