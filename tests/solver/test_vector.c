/* Every build of the vector primitive against libm in long double, and against the scalar build bit for bit.
 * With BARE it needs only the C library, and takes the scalar build and one other (tests/vector/test_portable.py). */
#include <float.h>
#include <stdlib.h>

#include <hetchem/vector/variants.h>

#include "tests/solver/vector_checks.h"
#include "tests/unit.h"

#ifdef BARE
extern const struct vector_build HC_VARIANT_PAIR(native_builds, scalar), HC_VARIANT_PAIR(native_builds, generic);
enum { SAMPLES = 2001 };
#else
HC_VARIANT_TABLE(struct vector_build, native_builds);
HC_VARIANT_TABLE(struct vector_build, long_builds);
enum { SAMPLES = 20001 };
#endif

struct build {
    const struct vector_build *calls;
    enum hc_precision precision;
    bool fused;
};

/* The scalar ones come first, in the order of enum hc_precision. */
static struct build builds[4 * HC_ISA_COUNT];
static unsigned build_count;

static long double exact(enum function function, long double x, long double y)
{
    static long double (*const of_one[FUNCTION_COUNT])(long double) = {
        [EXP] = expl, [LOG] = logl,   [LOG10] = log10l, [SIN] = sinl,
        [COS] = cosl, [ACOS] = acosl, [SQRT] = sqrtl,   [FLOOR] = floorl};
    switch (function) {
    case POW:
        return powl(x, y);
    case ATAN2:
        return atan2l(x, y);
    case MIN_OF:
        return x < y ? x : y;
    case MAX_OF:
        return x > y ? x : y;
    case FMA:
        return fmal(x, y, -1);
    default:
        return of_one[function](x);
    }
}

static double rounded(long double value, enum hc_precision precision)
{
    return precision == HC_SINGLE ? (double)(float)value : (double)value;
}

static double unit_in_last_place(long double value, enum hc_precision precision)
{
    const bool single = precision == HC_SINGLE;
    const int least = single ? FLT_MIN_EXP - 1 : DBL_MIN_EXP - 1, exponent = value != 0 ? ilogbl(value) : least;
    return ldexp(single ? FLT_EPSILON : DBL_EPSILON, MAX(exponent, least));
}

/* The bounds of docs/vector.md, in units in the last place. */
static double bound(const struct build *build, enum function function, double x, double y)
{
    switch (function) {
    case EXP:
        return 1.5;
    case LOG:
        return 1;
    case LOG10:
        return 1.5;
    case POW:
        return 2 + fabs(y) / 4 + (build->fused ? 0 : fabs(y * log(x)));
    case SIN:
    case COS:
        return 2;
    case ATAN2:
        return 3;
    case ACOS:
        return 4;
    case SQRT:
    case FMA:
        return 0.5;
    default:
        return 0;
    }
}

/* Near 2^exponent, and the same with any libm. */
static double about_two_to(double exponent)
{
    return ldexp(1 + (exponent - floor(exponent)), (int)floor(exponent));
}

/* Half of the samples cover the whole range, and half the part that rate laws use. */
static void draw(unsigned short random[3], enum function function, enum hc_precision precision, bool wide, double *x,
                 double *y)
{
    const bool single = precision == HC_SINGLE;
    const double u = 2 * erand48(random) - 1, v = 2 * erand48(random) - 1;
    *y = 8 * v;
    if (function == EXP)
        *x = !wide ? 2 * u : single ? 95 * u - 7 : 725 * u - 16;
    else if (function == SIN || function == COS)
        *x = u * (!wide ? 7 : single ? 4096 : 1e6);
    else if (function == ACOS)
        *x = wide ? u : copysign(1 - about_two_to(-30 * fabs(v)), u);
    else if (function == POW)
        *x = about_two_to(wide ? (single ? 15 : 120) * u : u);
    else if (function == LOG || function == LOG10 || function == SQRT)
        *x = about_two_to(!wide ? u : single ? 138 * u - 11 : 1048 * u - 25);
    else
        *x = u * about_two_to(wide ? 30 + 30 * v : 3);
    *x = rounded(*x, precision);
    *y = rounded(*y, precision);
}

static void sample(const struct build *build, enum function function, double *x, double *y, double *result)
{
    unsigned short random[3] = {1, 2, function};
    for (int i = 0; i < SAMPLES; i++)
        draw(random, function, build->precision, i % 2, &x[i], &y[i]);
    build->calls->apply(function, x, y, result, SAMPLES);
}

static double x[SAMPLES], y[SAMPLES], result[SAMPLES], reference[SAMPLES];

static void functions_keep_their_error_bounds(void **state)
{
    (void)state;
    for (unsigned b = 0; b < build_count; b++) {
        const struct build *build = &builds[b];
        for (enum function function = 0; function < (build->fused ? FUNCTION_COUNT : FMA); function++) {
            sample(build, function, x, y, result);
            for (int i = 0; i < SAMPLES; i++) {
                const long double expected = exact(function, x[i], y[i]);
                const bool absolute = (function == SIN || function == COS) && fabs(x[i]) > 1;
                const double unit = unit_in_last_place(absolute ? 0.5 : expected, build->precision);
                const double error = (double)(fabsl(result[i] - expected) / unit);
                if (!(error <= bound(build, function, x[i], y[i])))
                    fail_msg("build %u, function %d(%a, %a): %g ulp", b, function, x[i], y[i], error);
            }
        }
    }
}

static void builds_with_fma_give_the_same_bits(void **state)
{
    (void)state;
    for (unsigned b = 0; b < build_count; b++) {
        const struct build *build = &builds[b];
        for (enum function function = 0; build->fused && function < FUNCTION_COUNT; function++) {
            sample(&builds[build->precision], function, x, y, reference);
            sample(build, function, x, y, result);
            assert_memory_equal(result, reference, sizeof result);
        }
    }
}

static void special_values_match_libm(void **state)
{
    (void)state;
    static const double special[] = {0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 1000, -1000, INFINITY, -INFINITY, NAN};
    const int count = G_N_ELEMENTS(special) * G_N_ELEMENTS(special);
    for (int i = 0; i < count; i++) {
        x[i] = special[i % G_N_ELEMENTS(special)];
        y[i] = special[i / G_N_ELEMENTS(special)];
    }
    for (unsigned b = 0; b < build_count; b++) {
        const struct build *build = &builds[b];
        for (enum function function = 0; function < FUNCTION_COUNT; function++) {
            build->calls->apply(function, x, y, result, count);
            for (int i = 0; i < count; i++) {
                const double expected = rounded(exact(function, x[i], y[i]), build->precision);
                const bool right = isnan(expected)   ? isnan(result[i])
                                   : isinf(expected) ? result[i] == expected
                                                     : fabs(result[i] - expected) <= 1e-4 * fabs(expected);
                if (!right)
                    fail_msg("build %u, function %d(%g, %g) is %g, not %g", b, function, x[i], y[i], result[i],
                             expected);
            }
        }
        build->calls->apply(SIN, (double[]){2e6}, y, result, 1);
        assert_true(isnan(result[0]));
    }
}

static void masks_and_memory_work_lane_by_lane(void **state)
{
    (void)state;
    for (unsigned b = 0; b < build_count; b++)
        builds[b].calls->check_lanes();
}

#ifdef BARE
static void find_builds(void)
{
    const struct vector_build *const all[][2] = {HC_VARIANT_ROW(native_builds, scalar),
                                                 HC_VARIANT_ROW(native_builds, generic)};
    for (; build_count < 4; build_count++)
        builds[build_count] = (struct build){all[build_count / 2][build_count % 2], build_count % 2, true};
}

/* To be compared with another processor's. */
static void print_the_bits(void **state)
{
    (void)state;
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        uint64_t digest = 0;
        for (enum hc_precision precision = HC_DOUBLE; precision <= HC_SINGLE; precision++) {
            sample(&builds[precision], function, x, y, result);
            for (size_t i = 0; i < sizeof result; i++)
                digest = 1099511628211 * digest + ((unsigned char *)result)[i];
        }
        printf("function %d: %016llx\n", function, (unsigned long long)digest);
    }
}
#else
static void find_builds(void)
{
    for (enum hc_isa isa = 0; isa < HC_ISA_COUNT; isa++) {
        const bool fused = !g_str_equal(hc_isa_name(isa), "sse2");
        for (int i = 0; i < 4 && hc_isa_available(isa); i++)
            builds[build_count++] = (struct build){(i < 2 ? native_builds : long_builds)[isa][i % 2], i % 2, fused};
    }
}

static void the_environment_forces_a_build(void **state)
{
    (void)state;
    enum hc_isa isa;
    struct hc_error error;
    g_setenv("HETCHEM_ISA", "scalar", TRUE);
    assert_int_equal(hc_isa_choose(&isa, &error), HC_OK);
    assert_int_equal(isa, HC_ISA_SCALAR);
    g_setenv("HETCHEM_ISA", "avx1024", TRUE);
    assert_int_equal(hc_isa_choose(&isa, &error), HC_BAD_INPUT);
    assert_non_null(strstr(error.message, "avx1024"));
    g_unsetenv("HETCHEM_ISA");
}
#endif

int main(void)
{
    find_builds();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_keep_their_error_bounds),
        cmocka_unit_test(builds_with_fma_give_the_same_bits),
        cmocka_unit_test(special_values_match_libm),
        cmocka_unit_test(masks_and_memory_work_lane_by_lane),
#ifdef BARE
        cmocka_unit_test(print_the_bits),
#else
        cmocka_unit_test(the_environment_forces_a_build),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
