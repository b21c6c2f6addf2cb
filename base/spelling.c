#include "base/spelling.h"

#include <glib.h>

enum { LONGEST = 80, SLIP = 1, EDIT = 4 };

/* Letter case is free, 0 for O or 1 for l is a slip, and any other change of letter is a whole edit. */
static int change_cost(char a, char b)
{
    if (a == b)
        return 0;
    const char low = MIN(g_ascii_tolower(a), g_ascii_tolower(b)), high = MAX(g_ascii_tolower(a), g_ascii_tolower(b));
    return low == high ? 0 : (low == '0' && high == 'o') || (low == '1' && high == 'l') ? SLIP : EDIT;
}

/* Edit distance, in which swapping two neighbours is one edit. */
static int distance(const char *a, int m, const char *b, int n)
{
    int cost[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = EDIT * (i + j);
                continue;
            }
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + EDIT;
            best = MIN(best, cost[i - 1][j - 1] + change_cost(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && !change_cost(a[i - 1], b[j - 2]) && !change_cost(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + EDIT - SLIP);
            cost[i][j] = best;
        }
    return cost[m][n];
}

void hc_spelling_offer(struct hc_spelling *spelling, const char *candidate)
{
    const size_t m = strlen(spelling->written), n = strlen(candidate);
    if (m > LONGEST || n > LONGEST || m > n + 2 || n > m + 2)
        return;
    const int allowed = m < 3 ? EDIT - SLIP : m < 7 ? EDIT : 2 * EDIT;
    const int found = distance(spelling->written, (int)m, candidate, (int)n);
    if (found <= allowed && (!spelling->nearest || found < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = found;
    }
}

char *hc_spelling_hint(const struct hc_spelling *spelling)
{
    return spelling->nearest ? g_strdup_printf("; did you mean '%s'?", spelling->nearest) : g_strdup("");
}
