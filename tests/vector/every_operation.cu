/* Every operation of the primitive in one kernel, which the tests compile for each device and logical length. */
#include <hetchem/vector/device.h>
#include <hetchem/vector/transpose.h>

HC_KERNEL(64) every_operation(HC_GLOBAL hc_real *values, int count)
{
    values += hc_thread() * 4 * HC_LANES;
    hc_vec x = hc_load(values), y = hc_load_first(values + HC_LANES, count) + hc_iota();
    const hc_mask mask = (hc_less(x, y) & ~hc_equal(x, y)) | hc_greater_equal(x, 2 * y) | ~hc_finite(x);
    hc_accumulator sum = HC_ZEROS;
    hc_accumulate(&sum, hc_exp(x) - hc_log(y), hc_log10(x) / hc_pow(x, y));
    hc_accumulate(&sum, hc_sin(x) * hc_cos(y) + hc_atan2(y, hc_acos(x)), hc_sqrt(hc_abs(x)));
    x = hc_fnma(hc_floor(x), hc_copysign(x, -y), hc_accumulated(&sum));
    y += hc_select(mask, hc_min(x, y), hc_max(x, hc_zero_below(y, hc_splat(1))));
    y = hc_narrow(hcd_exp(hc_widen(y)));
    if (HC_LANES > 1)
        hc_transpose_pair(&x, &y, 1);
    const hc_uints index = hc_to_bits(x) & 1;
    if (hc_any(mask) && !hc_all(mask))
        hc_scatter(values, index, mask, hc_gather(values, index ^ 1, hc_every_lane()));
    hc_store(values + 2 * HC_LANES, x);
    hc_store_first(values + 3 * HC_LANES, y, count);
}
