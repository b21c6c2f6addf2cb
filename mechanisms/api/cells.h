/* The caller's arrays, as engines and stand-alone solvers handle them. It needs only the C library. */
#ifndef MECHANISMS_API_CELLS_H
#define MECHANISMS_API_CELLS_H

#include <hetchem/solver.h>

#include "mechanisms/kernel/call.h"

static inline struct hc_layout hc_layout_of(const struct hc_array *array)
{
    return (struct hc_layout){.cell_stride = array->cell_stride,
                              .item_stride = array->item_stride,
                              .block_stride = array->block_stride ? array->block_stride : 64 * array->cell_stride,
                              .bits = !array->data               ? 0
                                      : array->type == HC_SINGLE ? 32
                                                                 : 64};
}

/* call holds the solver's settings. */
static inline struct hc_call hc_call_on(struct hc_call call, const struct hc_cells *cells, double start,
                                        double duration)
{
    call.concentrations = hc_layout_of(&cells->concentrations);
    call.inputs = hc_layout_of(&cells->inputs);
    call.step_sizes = hc_layout_of(&cells->step_sizes);
    call.fluxes = hc_layout_of(&cells->fluxes);
    call.count = (int64_t)cells->count;
    call.start = start;
    call.duration = duration;
    return call;
}

/* Whether i a = j b for some |i| < m and |j| < n, not both 0. The least such are b and a over their common divisor. */
static inline bool hc_strides_meet(ptrdiff_t a, size_t m, ptrdiff_t b, size_t n)
{
    const size_t first = a < 0 ? -(size_t)a : (size_t)a, second = b < 0 ? -(size_t)b : (size_t)b;
    if (first == 0 || second == 0)
        return (first == 0 && m > 1) || (second == 0 && n > 1);
    size_t divisor = first;
    for (size_t rest = second, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    return second / divisor < m && first / divisor < n;
}

/* Whether two values share a place, as they do when strides were worked out for fewer species or cells. With blocks,
 * the three strides are compared two at a time. */
static inline bool hc_array_overlaps(const struct hc_array *array, size_t cells, size_t items)
{
    const size_t blocks = array->block_stride ? (cells + 63) / 64 : 1, in_block = blocks > 1 ? 64 : cells;
    return hc_strides_meet(array->cell_stride, in_block, array->item_stride, items) ||
           hc_strides_meet(array->cell_stride, in_block, array->block_stride, blocks) ||
           hc_strides_meet(array->item_stride, items, array->block_stride, blocks);
}

/* An array as places in memory: its lowest address, and its axes in bytes, the widest first. */
struct hc_footprint {
    uintptr_t lowest, highest, size;
    struct {
        uintptr_t step, count;
    } axes[3];
};

/* Leaves out a last block that is not whole. */
static inline struct hc_footprint hc_footprint_of(const struct hc_array *array, size_t cells, size_t items)
{
    const bool blocked = array->block_stride && cells > 64;
    const ptrdiff_t strides[] = {array->block_stride, array->cell_stride, array->item_stride};
    const size_t counts[] = {blocked ? cells / 64 : 1, blocked ? 64 : cells, items};
    struct hc_footprint footprint = {
        (uintptr_t)array->data, (uintptr_t)array->data, array->type == HC_SINGLE ? 4 : 8, {{0}}};
    for (int axis = 0; axis < 3; axis++) {
        const uintptr_t step =
            (strides[axis] < 0 ? -(uintptr_t)strides[axis] : (uintptr_t)strides[axis]) * footprint.size;
        footprint.lowest -= strides[axis] < 0 ? step * (counts[axis] - 1) : 0;
        footprint.highest += strides[axis] > 0 ? step * (counts[axis] - 1) : 0;
        int place = axis;
        for (; place > 0 && footprint.axes[place - 1].step < step; place--)
            footprint.axes[place] = footprint.axes[place - 1];
        footprint.axes[place].step = step;
        footprint.axes[place].count = counts[axis];
    }
    return footprint;
}

static inline bool hc_footprint_holds(const struct hc_footprint *footprint, uintptr_t address)
{
    if (address < footprint->lowest || address >= footprint->highest + footprint->size)
        return false;
    uintptr_t rest = address - footprint->lowest;
    for (int axis = 0; axis < 3 && footprint->axes[axis].step; axis++) {
        const uintptr_t steps = rest / footprint->axes[axis].step, most = footprint->axes[axis].count - 1;
        rest -= footprint->axes[axis].step * (steps < most ? steps : most);
    }
    return rest < footprint->size;
}

/* Whether a corner of one array is a value of the other. Arrays that interleave in one buffer do not meet. */
static inline bool hc_corner_within(const struct hc_footprint *one, const struct hc_footprint *other)
{
    for (int corner = 0; corner < 8 && one->lowest < other->highest + other->size && one->highest >= other->lowest;
         corner++) {
        uintptr_t address = one->lowest;
        for (int axis = 0; axis < 3; axis++)
            address += corner >> axis & 1 ? one->axes[axis].step * (one->axes[axis].count - 1) : 0;
        if (hc_footprint_holds(other, address))
            return true;
    }
    return false;
}

/* What is wrong with a call; and if it is an array, which, and with which other it shares memory. */
struct hc_fault {
    enum {
        HC_NO_FAULT,
        HC_BAD_COUNT,
        HC_BAD_TIMES,
        HC_UNTRACKED_FLUXES,
        HC_NULL_ARRAY,
        HC_BAD_TYPE,
        HC_OVERLAP,
        HC_SHARED_MEMORY
    } kind;
    const struct hc_array *array;
    const char *name;
    int items;
    const char *other;
};

static inline struct hc_fault hc_find_shared_memory(const struct hc_fault arrays[4], const struct hc_cells *cells)
{
    const struct hc_array statuses = {cells->statuses, HC_SINGLE, sizeof *cells->statuses / sizeof(float), 0, 0};
    struct hc_footprint footprints[5];
    const char *names[5];
    for (int i = 0, count = 0; i < 5 && cells->count; i++) {
        if (i < 4 ? arrays[i].items == 0 : !cells->statuses)
            continue;
        footprints[count] =
            hc_footprint_of(i < 4 ? arrays[i].array : &statuses, cells->count, i < 4 ? arrays[i].items : 1);
        names[count] = i < 4 ? arrays[i].name : "statuses";
        for (int j = 0; j < count; j++)
            if (hc_corner_within(&footprints[count], &footprints[j]) ||
                hc_corner_within(&footprints[j], &footprints[count]))
                return (struct hc_fault){.kind = HC_SHARED_MEMORY, .name = names[j], .other = names[count]};
        count++;
    }
    return (struct hc_fault){.kind = HC_NO_FAULT};
}

static inline struct hc_fault hc_find_fault(const struct hc_tables *tables, const struct hc_cells *cells, double start,
                                            double duration)
{
    /* Far above any memory. A negative count that was converted to size_t is past it. */
    if (cells->count > (uint64_t)1 << 40)
        return (struct hc_fault){.kind = HC_BAD_COUNT};
    if (!(isfinite(start) && duration >= 0 && duration < 1e30))
        return (struct hc_fault){.kind = HC_BAD_TIMES};
    if (cells->fluxes.data && tables->unknowns == tables->species)
        return (struct hc_fault){.kind = HC_UNTRACKED_FLUXES};
    const struct hc_fault arrays[] = {
        {HC_NO_FAULT, &cells->concentrations, "concentrations", tables->species, NULL},
        {HC_NO_FAULT, &cells->inputs, "inputs", tables->input_count, NULL},
        {HC_NO_FAULT, &cells->step_sizes, "step sizes", cells->step_sizes.data != NULL, NULL},
        {HC_NO_FAULT, &cells->fluxes, "fluxes", cells->fluxes.data ? tables->reactions : 0, NULL}};
    for (size_t i = 0; cells->count && i < sizeof arrays / sizeof *arrays; i++) {
        struct hc_fault fault = arrays[i];
        const struct hc_array *array = fault.array;
        if (fault.items == 0)
            continue;
        /* Inputs are only read, so cells may share them. */
        const bool overlaps = array == &cells->inputs ? fault.items > 1 && array->item_stride == 0
                                                      : hc_array_overlaps(array, cells->count, fault.items);
        fault.kind = !array->data                                           ? HC_NULL_ARRAY
                     : array->type != HC_DOUBLE && array->type != HC_SINGLE ? HC_BAD_TYPE
                     : overlaps                                             ? HC_OVERLAP
                                                                            : HC_NO_FAULT;
        if (fault.kind != HC_NO_FAULT)
            return fault;
    }
    return hc_find_shared_memory(arrays, cells);
}

/* The array from a cell on. If it has blocks, it holds only the rest of a block unless that cell starts one. */
static inline struct hc_array hc_array_from(struct hc_array array, size_t cell)
{
    const struct hc_layout layout = hc_layout_of(&array);
    const int64_t place = (int64_t)(cell / 64) * layout.block_stride + (int64_t)(cell % 64) * layout.cell_stride;
    if (array.data)
        array.data = (char *)array.data + place * (layout.bits / 8);
    return array;
}

static inline struct hc_cells hc_cells_from(const struct hc_cells *cells, size_t first, size_t count)
{
    return (struct hc_cells){.count = count,
                             .concentrations = hc_array_from(cells->concentrations, first),
                             .inputs = hc_array_from(cells->inputs, first),
                             .step_sizes = hc_array_from(cells->step_sizes, first),
                             .fluxes = hc_array_from(cells->fluxes, first),
                             .statuses = cells->statuses ? cells->statuses + first : NULL};
}

/* Copies the items of one cell, between arrays of any types that both start at it. */
static inline void hc_copy_cell(struct hc_array to, struct hc_array from, int items)
{
    for (ptrdiff_t i = 0; to.data && from.data && i < items; i++) {
        const double value = from.type == HC_SINGLE ? (double)((float *)from.data)[i * from.item_stride]
                                                    : ((double *)from.data)[i * from.item_stride];
        if (to.type == HC_SINGLE)
            ((float *)to.data)[i * to.item_stride] = (float)value;
        else
            ((double *)to.data)[i * to.item_stride] = value;
    }
}

/* The cells that a thread takes at a time: whole vectors, and enough in a large call that two threads seldom write to
 * one cache line. */
static inline int64_t hc_claim_for(size_t cells, int threads, int lanes)
{
    return cells / (size_t)threads >= 2048 ? 64 : lanes;
}

/* part counts its cells from first. */
static inline void hc_add_outcome(struct hc_outcome *total, const struct hc_outcome *part, size_t first)
{
    if (part->failed_cells && (!total->failed_cells || first + part->failed_cell < total->failed_cell)) {
        total->failed_cell = first + part->failed_cell;
        total->failure = part->failure;
    }
    total->solved_cells += part->solved_cells;
    total->failed_cells += part->failed_cells;
    total->steps += part->steps;
}

#endif
