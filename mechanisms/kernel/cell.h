/* Moves a cell from the caller's arrays into a lane, and back out. */
#ifndef MECHANISMS_KERNEL_CELL_H
#define MECHANISMS_KERNEL_CELL_H

#include "mechanisms/kernel/step.h"

/* Evaluates what stays fixed over the call, for the cells from first_cell on, into rates and w->carried. */
HC_STEP_INLINE void hc_set_up_cells(const struct hc_work *w, int64_t first_cell, HC_GLOBAL hc_vec *rates)
{
    const hcd_vec middle = hcd_splat(w->call->start + w->call->duration / 2);
    const struct hc_rate_frame frame = {first_cell, middle, 0, false, hcd_splat(0), rates, w->carried};
    run_program(w, w->tables->setup, &frame);
}

/* rates points at the cell's own lane of what hc_set_up_cells stored. */
HC_STEP_INLINE void hc_begin_cell(const struct hc_work *w, struct hc_control *control, int lane, int64_t cell,
                                  HC_GLOBAL const hc_real *rates, double unit)
{
    const struct hc_tables *tables = w->tables;
    const struct hc_layout layout = w->call->concentrations;
    const int reactions = tables->reactions, species = tables->species;
    hc_slots k = w->k, y = w->y;
    HC_EACH_ITEM (r, reactions)
        *hc_lane_of(k, r, lane) = HC_GLOBAL_SLOT(rates, r * HC_LANES);
    HC_EACH_ITEM (i, species)
        *hc_lane_of(y, i, lane) = (hc_real)(hc_read_item(w->concentrations, &layout, cell, i) * unit);
    HC_EACH_ITEM (r, tables->unknowns - species)
        *hc_lane_of(y, species + r, lane) = 0;

    const double saved = w->call->step_sizes.bits ? hc_read_item(w->step_sizes, &w->call->step_sizes, cell, 0) : 0;
    HC_LANE(control->h, lane) = (hc_real)(saved > 1e-20 ? saved : w->call->first_step);
    HC_LANE(control->elapsed, lane) = 0;
    HC_LANE(control->steps, lane) = 0;
    HC_LANE(control->rejections, lane) = 0;
    HC_LANE(control->turnover, lane) = 0;
    HC_LANE(control->status, lane) = w->call->duration > 0 ? HC_RUNNING : HC_SOLVED;
    /* A NaN that a rate only compares would choose a branch, and leave no trace. */
    for (int i = 0; i < tables->input_count; i++)
        if (isnan(hc_read_item(w->inputs, &w->call->inputs, cell, i)))
            HC_LANE(control->status, lane) = HC_NAN_INPUT;
    hc_team_barrier();
}

/* The first slot that is not finite in a lane, or -1. */
HC_STEP_INLINE int hc_first_not_finite(hc_slots slots, int count, int lane)
{
    for (int i = 0; i < count; i++)
        if (!isfinite(*hc_lane_of(slots, i, lane)))
            return i;
    return -1;
}

/* Whether values overflow an array of floats when they are scaled for it. */
HC_STEP_INLINE bool overflow(const struct hc_layout *layout, hc_slots values, int count, int lane, double scale)
{
    bool fit = true;
    for (int i = 0; layout->bits == 32 && i < count; i++)
        fit &= fabs((double)*hc_lane_of(values, i, lane) * scale) <= 0x1.fffffep127;
    return !fit;
}

/* Nothing has reacted in a cell that is empty or has failed. */
HC_STEP_INLINE void hc_clear_fluxes(const struct hc_work *w, int64_t cell)
{
    for (int r = 0; w->call->fluxes.bits && r < w->tables->reactions; r++)
        hc_write_item(w->fluxes, &w->call->fluxes, cell, r, 0);
}

/* Stores a solved cell, and returns how the cell ended. Values that are not finite make every step fail, so they are
 * looked for only here. */
HC_STEP_INLINE int hc_end_cell(const struct hc_work *w, struct hc_control *control, int lane, int64_t cell, double unit)
{
    const int species = w->tables->species, status = (int)HC_LANE(control->status, lane);
    hc_slots y = w->y;
    if (status != HC_SOLVED)
        return hc_first_not_finite(y, species, lane) >= 0                   ? HC_BAD_CONCENTRATION
               : hc_first_not_finite(w->k, w->tables->reactions, lane) >= 0 ? HC_BAD_RATE
                                                                            : status;
    const struct hc_layout layout = w->call->concentrations;
    const double per_unit = 1 / unit;
    if (overflow(&layout, y, species, lane, per_unit) ||
        overflow(&w->call->fluxes, &HC_SLOT(y, species), w->tables->reactions, lane, per_unit))
        return HC_BAD_CONCENTRATION;
    HC_EACH_ITEM (i, species)
        hc_write_item(w->concentrations, &layout, cell, i, (double)*hc_lane_of(y, i, lane) * per_unit);
    HC_EACH_ITEM (r, w->call->fluxes.bits ? w->tables->unknowns - species : 0)
        hc_write_item(w->fluxes, &w->call->fluxes, cell, r, (double)*hc_lane_of(y, species + r, lane) * per_unit);
    if (w->call->step_sizes.bits && hc_member() == 0)
        hc_write_item(w->step_sizes, &w->call->step_sizes, cell, 0, (double)HC_LANE(control->h, lane));
    return HC_SOLVED;
}

#endif
