/* What a step needs of its executor. The file that includes the step chooses one, by defining these. */
#ifndef MECHANISMS_KERNEL_ALGEBRA_H
#define MECHANISMS_KERNEL_ALGEBRA_H

#include "mechanisms/kernel/rates.h"

/* forcing adds to f. */
HC_STEP_INLINE void forcing(const struct hc_work *w, hc_slots k, hc_slots y, hc_slots f);
HC_STEP_INLINE void factor(const struct hc_work *w, hc_vec shift);
HC_STEP_INLINE void solve(const struct hc_work *w, hc_slots x);
HC_STEP_INLINE void run_program(const struct hc_work *w, struct hc_rate_program program,
                                const struct hc_rate_frame *frame);

#endif
