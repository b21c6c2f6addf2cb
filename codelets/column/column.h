/* What happens in a column of cells between transport and chemistry: emission, vertical diffusion and dry deposition.
 * One source for cores and devices. Each column keeps its own accounts, so no tiling or device changes them.
 *
 * With m the air, G what the face below a cell exchanges, and D what the ground cleans, all in mol, the new mixing
 * ratios solve m_k (q'_k - q_k) = G_{k+1} (q'_{k+1} - q'_k) - G_k (q'_k - q'_{k-1}), with D q'_0 as the last term on
 * the ground. Elimination runs from the top down, so that only that row differs between species, and it subtracts
 * nothing: the result is positive, and accurate for any G. */
#ifndef CODELETS_COLUMN_COLUMN_H
#define CODELETS_COLUMN_COLUMN_H

#include "ppm/pencil.h"
#include "ppm/sweep.h"

/* A step's surroundings are briquettes of these fields, in the run's precision. */
enum {
    /* Given as 2 K dt / (dz_k + dz_{k-1})^2, and as dt / dz in the lowest cell. It becomes G, and D / v there. */
    HC_EXCHANGE,
    /* Becomes 1 / (a + G), and a in the lowest cell; a is the air that the cell stands for, with those above it. */
    HC_PIVOT,
    HC_NEW_INPUTS /* the solver's, from here on */
};

/* A slot is a species that is emitted or deposited. Its accounts are doubles, in mol. */
enum { HC_SLOT_EMITTED, HC_SLOT_DEPOSITED, HC_SLOT_ENTRIES };

/* Above the ground. They are sorted by their keys, which are hc_column_key's. */
enum { HC_RELEASE_KEY, HC_RELEASE_LEVEL, HC_RELEASE_MOLES, HC_RELEASE_ITEMS };

/* Its forcing is doubles: each species' slot or -1, and its deposition velocity in m s-1; the mol that the ground
 * emits, by key; and the releases. */
struct hc_column_step {
    struct hc_shape shape; /* of the state */
    int species, slots, releases;
    int first_input, inputs; /* in the state; none if they stay as they are */
    int mixes;
};

/* Columns are numbered by their briquettes and then by their lanes, padding included. */
HC_INLINE int hc_column_count(struct hc_shape shape)
{
    return hc_pencil_count(shape, HC_Z) * HC_PLANE;
}

HC_INLINE int hc_column_of(struct hc_shape shape, int x, int y)
{
    return hc_pencil_of(shape, HC_Z, x, y, 0) * HC_PLANE + hc_lane_of(HC_Z, x, y, 0);
}

HC_INLINE size_t hc_column_key(struct hc_column_step step, int column, int slot)
{
    return ((size_t)(column / HC_PLANE) * step.slots + slot) * HC_PLANE + column % HC_PLANE;
}

HC_INLINE size_t hc_column_keys(struct hc_column_step step)
{
    return (size_t)hc_column_count(step.shape) * step.slots;
}

HC_INLINE struct hc_shape hc_surroundings_shape(struct hc_column_step step)
{
    struct hc_shape shape = step.shape;
    shape.fields = HC_NEW_INPUTS + step.inputs;
    return shape;
}

/* One field of a column. */
struct hc_stack {
    HC_GLOBAL hc_real *lowest;
    size_t stride; /* between briquettes */
};

HC_INLINE struct hc_stack hc_stack_of(HC_GLOBAL hc_real *values, struct hc_shape shape, int column, int field)
{
    const size_t record = (size_t)(column / HC_PLANE) * shape.fields + field;
    const struct hc_stack stack = {values + record * HC_BRIQUETTE + column % HC_PLANE * HC_EDGE,
                                   hc_pencil_stride(shape, HC_Z)};
    return stack;
}

HC_INLINE HC_GLOBAL hc_real *hc_level(struct hc_stack stack, unsigned z)
{
    return stack.lowest + z / HC_EDGE * stack.stride + z % HC_EDGE;
}

/* What all species share: the new inputs, and the elimination. */
HC_INLINE void hc_prepare_column(struct hc_column_step step, HC_GLOBAL hc_real *state, HC_GLOBAL hc_real *surroundings,
                                 int column)
{
    const struct hc_shape around = hc_surroundings_shape(step);
    const struct hc_stack air = hc_stack_of(state, step.shape, column, HC_AIR);
    const struct hc_stack exchange = hc_stack_of(surroundings, around, column, HC_EXCHANGE);
    const struct hc_stack pivot = hc_stack_of(surroundings, around, column, HC_PIVOT);
    if (*air.lowest == 0) { /* padding, which stays 0 */
        for (int z = 0; z < step.shape.cells[HC_Z]; z++) {
            *hc_level(exchange, z) = 0;
            *hc_level(pivot, z) = 1;
        }
        return;
    }
    for (int input = 0; input < step.inputs; input++) {
        const struct hc_stack from = hc_stack_of(surroundings, around, column, HC_NEW_INPUTS + input);
        const struct hc_stack to = hc_stack_of(state, step.shape, column, step.first_input + input);
        for (int z = 0; z < step.shape.cells[HC_Z]; z++)
            *hc_level(to, z) = *hc_level(from, z);
    }
    hc_real above = 0;
    for (int z = step.mixes ? step.shape.cells[HC_Z] - 1 : 0; z > 0; z--) {
        const hc_real held = *hc_level(air, z) + above;
        const hc_real exchanged = *hc_level(exchange, z) * (*hc_level(air, z) + *hc_level(air, z - 1));
        *hc_level(exchange, z) = exchanged;
        *hc_level(pivot, z) = 1 / (held + exchanged);
        above = held * (exchanged / (held + exchanged));
    }
    *exchange.lowest *= *air.lowest;
    *pivot.lowest = *air.lowest + above;
}

/* Returns the mol emitted. */
HC_INLINE double hc_emit_into_column(struct hc_column_step step, struct hc_stack air, struct hc_stack ratio,
                                     HC_GLOBAL const double *ground, size_t key)
{
    HC_GLOBAL const double *releases = ground + hc_column_keys(step);
    double emitted = ground[key];
    *ratio.lowest += (hc_real)emitted / *air.lowest;
    size_t first = 0;
    for (size_t end = step.releases; first < end;) {
        const size_t middle = (first + end) / 2;
        if (releases[middle * HC_RELEASE_ITEMS + HC_RELEASE_KEY] < (double)key)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < (size_t)step.releases && releases[first * HC_RELEASE_ITEMS + HC_RELEASE_KEY] == (double)key;
         first++) {
        const unsigned z = (unsigned)releases[first * HC_RELEASE_ITEMS + HC_RELEASE_LEVEL];
        const double moles = releases[first * HC_RELEASE_ITEMS + HC_RELEASE_MOLES];
        *hc_level(ratio, z) += (hc_real)moles / *hc_level(air, z);
        emitted += moles;
    }
    return emitted;
}

HC_INLINE hc_real hc_unless_tiny(hc_real ratio)
{
    return (ratio < 0 ? -ratio : ratio) < HC_TINY ? 0 : ratio;
}

/* Neighbouring columns of a briquette that advance together, so that a core need not wait for each one's last result.
 */
#if defined(HC_ON_DEVICE) || defined(HC_EMULATED)
enum { HC_COLUMN_LANES = 1 };
#else
enum { HC_COLUMN_LANES = HC_PLANE };
#endif

/* Leaves the mol deposited from each column. */
HC_INLINE void hc_diffuse_columns(int levels, struct hc_stack air, struct hc_stack ratio, struct hc_stack exchange,
                                  struct hc_stack pivot, hc_real velocity, double *deposited)
{
    hc_real carried[HC_COLUMN_LANES] = {0}; /* the mol from above, and then the mixing ratio below */
    for (int z = levels - 1; z > 0; z--) {
        HC_GLOBAL hc_real *q = hc_level(ratio, z);
        HC_GLOBAL const hc_real *m = hc_level(air, z), *g = hc_level(exchange, z), *p = hc_level(pivot, z);
        for (int lane = 0, at = 0; lane < HC_COLUMN_LANES; lane++, at += HC_EDGE) {
            const hc_real own = hc_unless_tiny((m[at] * q[at] + carried[lane]) * p[at]);
            carried[lane] = g[at] * own;
            q[at] = own;
        }
    }
    for (int lane = 0, at = 0; lane < HC_COLUMN_LANES; lane++, at += HC_EDGE) {
        const hc_real cleaned = velocity * exchange.lowest[at];
        carried[lane] = (air.lowest[at] * ratio.lowest[at] + carried[lane]) / (pivot.lowest[at] + cleaned);
        deposited[lane] = (double)cleaned * (double)carried[lane];
        ratio.lowest[at] = carried[lane];
    }
    for (int z = 1; z < levels; z++) {
        HC_GLOBAL hc_real *q = hc_level(ratio, z);
        HC_GLOBAL const hc_real *g = hc_level(exchange, z), *p = hc_level(pivot, z);
        for (int lane = 0, at = 0; lane < HC_COLUMN_LANES; lane++, at += HC_EDGE)
            q[at] = carried[lane] = hc_unless_tiny(q[at] + g[at] * p[at] * carried[lane]);
    }
}

/* One species of prepared columns, from that one on. accounts are [key][entry]. */
HC_INLINE void hc_advance_column_lanes(struct hc_column_step step, HC_GLOBAL hc_real *state,
                                       HC_GLOBAL hc_real *surroundings, HC_GLOBAL const double *forcing,
                                       HC_GLOBAL double *accounts, int first, int species)
{
    const struct hc_shape around = hc_surroundings_shape(step);
    const int slot = (int)forcing[2 * species], field = HC_FIRST_TRACER + species;
    const hc_real velocity = (hc_real)forcing[2 * species + 1];
    for (int column = first; slot >= 0 && column < first + HC_COLUMN_LANES; column++) {
        const struct hc_stack air = hc_stack_of(state, step.shape, column, HC_AIR);
        const size_t key = hc_column_key(step, column, slot);
        if (*air.lowest != 0)
            accounts[key * HC_SLOT_ENTRIES + HC_SLOT_EMITTED] += hc_emit_into_column(
                step, air, hc_stack_of(state, step.shape, column, field), forcing + 2 * step.species, key);
    }
    if (!step.mixes && velocity == 0)
        return;
    double deposited[HC_COLUMN_LANES];
    hc_diffuse_columns(step.mixes ? step.shape.cells[HC_Z] : 1, hc_stack_of(state, step.shape, first, HC_AIR),
                       hc_stack_of(state, step.shape, first, field),
                       hc_stack_of(surroundings, around, first, HC_EXCHANGE),
                       hc_stack_of(surroundings, around, first, HC_PIVOT), velocity, deposited);
    for (int lane = 0; slot >= 0 && lane < HC_COLUMN_LANES; lane++)
        accounts[hc_column_key(step, first + lane, slot) * HC_SLOT_ENTRIES + HC_SLOT_DEPOSITED] += deposited[lane];
}

enum { HC_COLUMN_THREADS = 128 };

#ifndef HC_ON_DEVICE
struct hc_column_kernels {
    void (*advance)(const struct hc_column_step *step, void *state, void *surroundings, const double *forcing,
                    double *accounts);
};
#endif

#endif
