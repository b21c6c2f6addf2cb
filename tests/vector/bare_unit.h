/* Takes the place of tests/unit.h where there is only a C library, as with a cross compiler. The first failure ends
 * the program. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define G_N_ELEMENTS(array) (sizeof(array) / sizeof *(array))

#define fail_msg(...) (fprintf(stderr, __VA_ARGS__), exit(1))
#define assert_true(holds) ((holds) ? (void)0 : fail_msg("%s:%d: %s is false\n", __FILE__, __LINE__, #holds))
#define assert_false(holds) assert_true(!(holds))
#define assert_int_equal(a, b) assert_true((uint64_t)(a) == (uint64_t)(b))
#define assert_memory_equal(a, b, bytes) assert_true(memcmp(a, b, bytes) == 0)

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

/* clang-format off */
#define cmocka_unit_test(test) {#test, test}
/* clang-format on */
#define cmocka_run_group_tests(tests, set_up, tear_down) run_tests(tests, G_N_ELEMENTS(tests))

static inline int run_tests(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tests[i].run(NULL);
        printf("passed: %s\n", tests[i].name);
    }
    return 0;
}

#endif
