/* The monotone parabolas of Colella and Woodward (1984), built cell by cell along a pencil.
 *
 * A limited slope has the sign of the differences on both its sides, and an edge value lies between its two cells.
 * So slopes and rises are worked out as magnitudes, and one factor, which is 0 at an extremum, restores the sign.
 * No two differences are multiplied: for a trace gas in single precision the product would underflow. */
#ifndef PPM_PARABOLA_H
#define PPM_PARABOLA_H

#include <hetchem/vector.h>

/* Half the rise from the low edge to the cell's mean, and half that from the mean to the high edge. */
struct hc_parabola {
    hc_vec low, high;
};

/* What is known of a cell before its parabola is: half its limited slope, and twice its unlimited low rise. */
struct hc_begun_parabola {
    hc_vec slope, low;
};

/* For four cells of unequal width, the weights in the third's slope and in the edge between the second and third. */
struct hc_spacing {
    hc_vec slope_below, slope_above;
    hc_vec edge_step, edge_slope_below, edge_slope_above;
};

HC_INLINE struct hc_spacing hc_spacing_of(hc_vec h0, hc_vec h1, hc_vec h2, hc_vec h3)
{
    const hc_vec pair = h1 + h2, share = 2 * h2 / (pair + h3), per_width = 4 / (h0 + pair + h3);
    const hc_vec a = (h0 + h1) / (h1 + pair), b = (h2 + h3) / (pair + h2);
    struct hc_spacing spacing;
    spacing.slope_below = share * ((h2 + 2 * h3) / pair);
    spacing.slope_above = share * ((2 * h1 + h2) / (h2 + h3));
    spacing.edge_step = h1 / pair * (2 + h2 * per_width * (a - b));
    spacing.edge_slope_below = h2 * per_width * b;
    spacing.edge_slope_above = h1 * per_width * a;
    return spacing;
}

/* 1/4 where both steps rise, -1/4 where both fall, and else 0. */
HC_INLINE hc_vec hc_trend(hc_vec below, hc_vec above)
{
    const hc_vec eighth = hc_splat(HC_R(0.125));
    return hc_copysign(eighth, below) + hc_copysign(eighth, above);
}

/* Half the magnitude of the limited slope between two steps, whose weighted sum is twice the centred slope. */
HC_INLINE hc_vec hc_half_slope(hc_vec below, hc_vec above, hc_vec sum)
{
    return hc_min(hc_min(hc_abs(below), hc_abs(above)), hc_trend(below, above) * sum);
}

/* Twice the magnitude of the rise from a cell to its edge, among equal cells, given the step across that edge. */
HC_INLINE hc_vec hc_edge_rise(hc_vec step, hc_vec own_slope, hc_vec other_slope)
{
    return hc_fma(hc_splat(HC_R(2.0 / 3)), own_slope - other_slope, hc_abs(step));
}

/* A parabola is monotone if neither rise is more than twice the other. */
HC_INLINE struct hc_parabola hc_monotone(hc_vec low, hc_vec high, hc_vec trend)
{
    const struct hc_parabola parabola = {trend * hc_min(low, high + high), trend * hc_min(high, low + low)};
    return parabola;
}

/* The parabola of q[1], from q[0] to q[3]; begun moves on from q[1] to q[2]. The first two results along a pencil are
 * void. The spacing is read only if uneven. */
HC_INLINE struct hc_parabola hc_next_parabola(struct hc_begun_parabola *begun, const hc_vec *q, bool uneven,
                                              const struct hc_spacing *spacing)
{
    const hc_vec below = q[1] - q[0], step = q[2] - q[1], above = q[3] - q[2], size = hc_abs(step), low = begun->low;
    const hc_vec sum = uneven ? hc_fma(spacing->slope_below, step, spacing->slope_above * above) : step + above;
    const hc_vec slope = hc_half_slope(step, above, sum);
    hc_vec high;
    if (uneven) {
        high = hc_fma(spacing->edge_slope_below, begun->slope, spacing->edge_step * size);
        high = hc_min(hc_max(hc_fnma(spacing->edge_slope_above, slope, high), hc_splat(0)), size + size);
        begun->low = size + size - high;
    } else {
        high = hc_edge_rise(step, begun->slope, slope);
        begun->low = hc_edge_rise(step, slope, begun->slope);
    }
    begun->slope = slope;
    return hc_monotone(low, high, hc_trend(below, step));
}

/* The mean over the slab of width c at the high face exceeds the cell's by near high + far low.
 * At the low face it falls short by near low + far high. */
struct hc_slab {
    hc_vec near, far;
};

HC_INLINE struct hc_slab hc_slab_of(hc_vec c, hc_vec factor)
{
    const hc_vec rest = 1 - c, weight = (factor + factor) * rest;
    const struct hc_slab slab = {weight * rest, weight * c};
    return slab;
}

HC_INLINE hc_vec hc_slab_offset(struct hc_slab slab, hc_vec near, hc_vec far)
{
    return hc_fma(slab.near, near, slab.far * far);
}

#endif
