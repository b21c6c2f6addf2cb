/* Runs a plan's rate programs, in double precision whatever the working one. */
#ifndef MECHANISMS_KERNEL_RATES_H
#define MECHANISMS_KERNEL_RATES_H

#include "mechanisms/kernel/work.h"

/* What a program reads and where it stores. */
struct hc_rate_frame {
    int64_t first_cell; /* the lanes are this cell and those after it */
    hcd_vec time;
    hc_slots y;
    bool ahead;   /* the solution is y + lead f, with f in the first stage's array */
    hcd_vec lead; /* s */
    HC_GLOBAL hc_vec *rates;
    hc_wide_slots wide;
};

/* Lanes past the last cell repeat it. */
HC_STEP_INLINE hcd_vec load_input(const struct hc_work *w, int64_t first_cell, int index)
{
    const bool given = index < w->tables->input_count;
    const struct hc_layout layout = given ? w->call->inputs : w->call->concentrations;
    hcd_vec values = {0};
    HC_EACH_LANE (lane) {
        const int64_t cell = first_cell + lane < w->call->count ? first_cell + lane : w->call->count - 1;
        HC_LANE(values, lane) = hc_read_item(given ? w->inputs : w->concentrations, &layout, cell,
                                             given ? index : index - w->tables->input_count);
    }
    return values;
}

/* A stage that is not finite has failed already. Its rates read the last good value, so that they take no blame. */
HC_STEP_INLINE hcd_vec load_species(const struct hc_work *w, const struct hc_rate_frame *frame, int index)
{
    hcd_vec value = hc_widen(HC_SLOT(frame->y, index));
    if (frame->ahead)
        value = hcd_fma(frame->lead, hc_widen(HC_SLOT(hc_state(w, HC_STATE_STAGES), index)), value);
    return hcd_select(hcd_finite(value), value, hc_widen(HC_SLOT(w->y, index)));
}

HC_STEP_INLINE hcd_vec operand(const struct hc_work *w, int32_t word)
{
    return word < 0 ? hcd_splat(w->numbers[-1 - word]) : HC_GLOBAL_SLOT(w->registers, word);
}

HC_STEP_INLINE void hc_run_program(const struct hc_work *w, struct hc_rate_program program,
                                   const struct hc_rate_frame *frame)
{
    HC_GLOBAL const int32_t *word = w->words + program.first;
    for (int i = 0; i < program.count; i++, word += HC_INSTRUCTION_WORDS) {
        hc_wide_slots result = &HC_GLOBAL_SLOT(w->registers, word[1]);
        switch (word[0]) {
        case HC_OP_INPUT:
            *result = load_input(w, frame->first_cell, word[2]);
            break;
        case HC_OP_SPECIES:
            *result = load_species(w, frame, word[2]);
            break;
        case HC_OP_TIME:
            *result = frame->time;
            break;
        case HC_OP_CARRIED:
            *result = HC_GLOBAL_SLOT(w->carried, word[2]);
            break;
        case HC_OP_STORE_RATE:
            HC_GLOBAL_SLOT(frame->rates, word[1]) = hc_narrow(operand(w, word[2]));
            break;
        case HC_OP_STORE_WIDE:
            HC_GLOBAL_SLOT(frame->wide, word[1]) = operand(w, word[2]);
            break;
        default:
            *result = hc_op_apply((enum hc_op)word[0], operand(w, word[2]), operand(w, word[3]), operand(w, word[4]));
        }
    }
}

#endif
