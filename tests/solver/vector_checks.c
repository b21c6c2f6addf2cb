#ifndef BUILD_NAME
#define BUILD_NAME native_builds
#endif

#include <hetchem/vector.h>
#include <hetchem/vector/variants.h>

#include "tests/solver/vector_checks.h"
#include "tests/unit.h"

static hc_vec call(enum function function, hc_vec x, hc_vec y)
{
    switch (function) {
    case EXP:
        return hc_exp(x);
    case LOG:
        return hc_log(x);
    case LOG10:
        return hc_log10(x);
    case POW:
        return hc_pow(x, y);
    case SIN:
        return hc_sin(x);
    case COS:
        return hc_cos(x);
    case ATAN2:
        return hc_atan2(x, y);
    case ACOS:
        return hc_acos(x);
    case SQRT:
        return hc_sqrt(x);
    case FLOOR:
        return hc_floor(x);
    case MIN_OF:
        return hc_min(x, y);
    case MAX_OF:
        return hc_max(x, y);
    default:
        return hc_fma(x, y, hc_splat(-1));
    }
}

static void apply(enum function function, const double *x, const double *y, double *result, int count)
{
    for (int i = 0; i < count; i += HC_LANES) {
        const hc_vec a = hc_narrow(hcd_load_first(x + i, count - i)), b = hc_narrow(hcd_load_first(y + i, count - i));
        hcd_store_first(result + i, hc_widen(call(function, a, b)), count - i);
    }
}

static void check_masks(void)
{
    const hc_vec lanes = hc_iota();
    for (int edge = 0; edge <= HC_LANES; edge++) {
        const hc_mask below = hc_less(lanes, hc_splat((hc_real)edge));
        const hc_vec chosen = hc_select(below, lanes, hc_splat(-1));
        assert_int_equal(hc_any(below), edge > 0);
        assert_int_equal(hc_all(below), edge == HC_LANES);
        assert_int_equal(hc_mask_bits(~below), hc_mask_bits(hc_greater_equal(lanes, hc_splat((hc_real)edge))));
        assert_int_equal(hc_mask_bits(hc_equal(lanes, hc_splat((hc_real)edge))), edge < HC_LANES ? 1ULL << edge : 0);
        HC_EACH_LANE (lane)
            assert_true(HC_LANE(chosen, lane) == (hc_real)(lane < edge ? lane : -1));
    }
    const hc_vec nan = hc_splat(NAN);
    assert_false(hc_any(hc_less(nan, lanes) | hc_less_equal(lanes, nan) | hc_equal(nan, nan) | hc_finite(nan)));
}

static void check_memory(void)
{
    hc_real values[2 * HC_LANES + 1], written[2 * HC_LANES + 1] = {0};
    for (int i = 0; i <= 2 * HC_LANES; i++)
        values[i] = (hc_real)(100 + i);
    hc_store(written + 1, hc_load(values + 1));
    assert_memory_equal(written + 1, values + 1, sizeof(hc_vec));
    memset(written, 0, sizeof written);

    const int lanes = HC_LANES;
    /* Lanes outside the mask hold indexes that would fault. */
    const hc_mask active = hc_less_equal(2 * hc_iota(), hc_splat(lanes));
    hc_uints index = {0};
    HC_EACH_LANE (lane)
        HC_LANE(index, lane) = 2 * lane <= HC_LANES ? 2 * (HC_LANES - lane) : 2000000000;
    const hc_vec gathered = hc_gather(values, index, active);
    hc_scatter(written, index, active, gathered);
    HC_EACH_LANE (lane) {
        const hc_real expected = 2 * lane <= HC_LANES ? values[2 * (HC_LANES - lane)] : 0;
        assert_true(HC_LANE(gathered, lane) == expected);
        assert_true(written[2 * (HC_LANES - lane)] == expected);
    }
}

static void check_accumulator(void)
{
    hc_accumulator sum = HC_ZEROS;
    for (int term = 1; term <= 4; term++)
        hc_accumulate(&sum, hc_iota(), hc_splat((hc_real)term));
    assert_true(hc_all(hc_equal(hc_accumulated(&sum), 10 * hc_iota())));
}

static void check_lanes(void)
{
    check_accumulator();
    check_masks();
    check_memory();
}

#ifdef __cplusplus
extern "C" const struct vector_build HC_VARIANT(BUILD_NAME);
#endif
const struct vector_build HC_VARIANT(BUILD_NAME) = {HC_LANES, apply, check_lanes};
