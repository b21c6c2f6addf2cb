/* Moves tiles between ranks as their costs change. Answers do not depend on who owns a tile. */
#ifndef RUNTIME_BALANCE_H
#define RUNTIME_BALANCE_H

#include "runtime/tiles.h"

/* Where a rank's speed comes from: the time that its tasks took, or the count of its workers. */
enum hc_balancing { HC_BALANCE_MEASURED, HC_BALANCE_COUNTED, HC_BALANCE_OFF };

/* Starts as {balancing}. An imbalance is the busiest rank's time over what all would take if they shared evenly. */
struct hc_balance {
    enum hc_balancing balancing;
    double first_imbalance, imbalance; /* at the first look and at the last; 0 before any */
    int moves, moved_tiles;

    double busy_seconds, work;      /* this rank's, up to the last look */
    double seconds_per_byte;        /* of the last move, beyond the tasks that it overlapped */
    int pause, next_pause;          /* looks to let pass after one that found no better owners */
    struct hc_migration *migration; /* the move that is under way */
    double moving_bytes;
};

/* Collective, once a step. costs has each of this rank's tiles' work in a step, in the nominal seconds of
 * runtime/tasks.h. Returns better owners, to be freed, if over the steps to come they save more than the move takes. */
int *hc_balance_look(struct hc_balance *balance, const struct hc_tiles *tiles, const double *costs, int64_t steps_left);

/* Both are collective, and no task is submitted between them. They move each tile's state and attached items to its new
 * owner, starting while the workers finish their tasks. After the second, no task is left, and tiles have new indexes
 * and addresses. The first returns false, and nothing moves, if a rank lacks the memory. */
bool hc_balance_begin_move(struct hc_balance *balance, struct hc_tiles *tiles, const int *owners);
void hc_balance_finish_move(struct hc_balance *balance);

#endif
