/* What a host model asks of a mechanism. */
#include "tests/unit.h"

#include <hetchem/hetchem.h>

static int load(void **state)
{
    return hc_mechanism_load("chapman", NULL, (struct hc_mechanism **)state, NULL);
}

static int unload(void **state)
{
    hc_mechanism_free(*state);
    return 0;
}

static void indices_out_of_range_find_nothing(void **state)
{
    const struct hc_mechanism *mechanism = *state;
    const int species = hc_mechanism_species_count(mechanism), reactions = hc_mechanism_reaction_count(mechanism);
    const struct hc_equation first = hc_mechanism_equation(mechanism, 0);
    double coefficient;
    assert_int_equal(hc_mechanism_species_index(mechanism, hc_mechanism_species_name(mechanism, species - 1)),
                     species - 1);
    assert_null(hc_mechanism_species_name(mechanism, species));
    assert_int_equal(hc_mechanism_species_index(mechanism, "AIR"), -1);
    assert_true(isnan(hc_mechanism_initial_value(mechanism, -1)));
    assert_int_equal(hc_mechanism_equation(mechanism, reactions).number, 0);
    assert_non_null(hc_mechanism_term(mechanism, 0, first.reactant_count + first.product_count - 1, &coefficient));
    assert_null(hc_mechanism_term(mechanism, 0, first.reactant_count + first.product_count, &coefficient));
}

static void a_refused_setting_changes_nothing(void **state)
{
    struct hc_mechanism *mechanism = *state;
    struct hc_error error;
    assert_int_equal(hc_mechanism_set(mechanism, "o3", 5, &error), HC_OK);
    assert_int_equal(hc_mechanism_set(mechanism, "O3", NAN, &error), HC_BAD_INPUT);
    assert_int_equal(hc_mechanism_set(mechanism, NULL, 1, NULL), HC_BAD_INPUT);
    assert_int_equal(hc_mechanism_set(mechanism, "03", 1, &error), HC_BAD_INPUT);
    assert_non_null(strstr(error.message, "did you mean 'O3'"));
    EXPECT_CLOSE(hc_mechanism_value(mechanism, "O3"), 5, 0);
}

static void initial_values_follow_a_cell_s_inputs(void **state)
{
    struct hc_mechanism *mechanism = *state;
    const int ozone = hc_mechanism_species_index(mechanism, "O3");
    double concentrations[3];
    assert_int_equal(hc_mechanism_species_count(mechanism), 3);
    assert_int_equal(hc_mechanism_define(mechanism, "O3", "ratio*AIR", NULL), HC_OK);
    assert_true(isnan(hc_mechanism_initial_value(mechanism, ozone)));
    assert_int_equal(hc_mechanism_initial_state(mechanism, (const char *[]){"ratio", "AIR"}, (double[]){0.25, 8}, 2,
                                                concentrations, NULL),
                     HC_OK);
    EXPECT_CLOSE(concentrations[ozone], 2, 0);
}

static void a_circular_definition_has_no_value(void **state)
{
    struct hc_mechanism *mechanism = *state;
    assert_int_equal(hc_mechanism_define(mechanism, "TEMP", "other + 1", NULL), HC_OK);
    assert_int_equal(hc_mechanism_define(mechanism, "other", "2*TEMP", NULL), HC_OK);
    assert_true(isnan(hc_mechanism_value(mechanism, "TEMP")));
    char **missing = hc_mechanism_list(mechanism, HC_LIST_MISSING);
    assert_non_null(missing[0]);
    hc_list_free(missing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(indices_out_of_range_find_nothing, load, unload),
        cmocka_unit_test_setup_teardown(a_refused_setting_changes_nothing, load, unload),
        cmocka_unit_test_setup_teardown(initial_values_follow_a_cell_s_inputs, load, unload),
        cmocka_unit_test_setup_teardown(a_circular_definition_has_no_value, load, unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
