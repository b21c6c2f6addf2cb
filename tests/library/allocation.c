/* A call that succeeds allocates nothing. This program replaces the allocator's entries, and counts. */
#include <errno.h>

#include "tests/library/scene.h"

static _Atomic long allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own allocator */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
/* NOLINTEND(bugprone-reserved-identifier) */

HC_API void *malloc(size_t bytes)
{
    allocations++;
    return __libc_malloc(bytes);
}

HC_API void *calloc(size_t count, size_t bytes)
{
    allocations++;
    return __libc_calloc(count, bytes);
}

HC_API void *realloc(void *memory, size_t bytes)
{
    allocations++;
    return __libc_realloc(memory, bytes);
}

HC_API void *memalign(size_t alignment, size_t bytes)
{
    allocations++;
    return __libc_memalign(alignment, bytes);
}

HC_API void *aligned_alloc(size_t alignment, size_t bytes)
{
    return memalign(alignment, bytes);
}

HC_API int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    *memory = memalign(alignment, bytes);
    return *memory ? 0 : ENOMEM;
}

static void expect_no_allocation(struct hc_solver_options options, int calls_to_warm_up)
{
    g_autofree struct scene *scene = scene_new();
    const long before_creation = allocations;
    struct hc_solver *solver = scene_solver(options);
    assert_true(allocations > before_creation);
    for (int call = 0; call < calls_to_warm_up; call++)
        solve_scene(solver, scene, 64, options.track_fluxes);
    const long before = allocations;
    for (int call = 0; call < 3; call++)
        assert_int_equal(solve_scene(solver, scene, 64, options.track_fluxes), HC_OK);
    assert_int_equal(allocations, before);
    hc_solver_free(solver);
}

static void the_calling_thread_allocates_nothing(void **state G_GNUC_UNUSED)
{
    expect_no_allocation((struct hc_solver_options){0}, 0);
    expect_no_allocation((struct hc_solver_options){.precision = HC_SINGLE, .track_fluxes = true}, 0);
}

static void openmp_allocates_nothing_once_it_has_its_team(void **state G_GNUC_UNUSED)
{
    expect_no_allocation((struct hc_solver_options){.engine = HC_ENGINE_OPENMP, .threads = 1}, 0);
    expect_no_allocation((struct hc_solver_options){.engine = HC_ENGINE_OPENMP, .threads = 2}, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_calling_thread_allocates_nothing),
                                       cmocka_unit_test(openmp_allocates_nothing_once_it_has_its_team)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
