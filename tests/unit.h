/* What every unit test includes: cmocka, and a few assertions on numbers. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

/* Both fail on NaN. */
#define EXPECT_AT_MOST(value, limit) expect_at_most(value, limit, #value, __FILE__, __LINE__)
#define EXPECT_CLOSE(value, expected, rtol) expect_close(value, expected, rtol, #value, __FILE__, __LINE__)

static inline void expect_at_most(double value, double limit, const char *text, const char *file, int line)
{
    if (!(value <= limit)) {
        print_error("%s is %.17g, above %.17g\n", text, value, limit);
        _fail(file, line);
    }
}

static inline void expect_close(double value, double expected, double rtol, const char *text, const char *file,
                                int line)
{
    if (!(fabs(value - expected) <= rtol * fabs(expected))) {
        print_error("%s is %.17g, not within %g of %.17g\n", text, value, rtol, expected);
        _fail(file, line);
    }
}

/* A file of the public material beside the checkout, to be freed. Skips the test if it is absent. */
static inline char *shared_file(const char *name)
{
    const char *source = g_getenv("HETCHEM_SOURCE");
    char *path = g_build_filename(source ? source : ".", "..", "shared", name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&path, g_free);
        skip();
    }
    return path;
}

#endif
