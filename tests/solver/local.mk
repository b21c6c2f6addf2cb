VECTOR_CHECKS = tests/solver/vector_checks tests/solver/vector_checks_long
TEST_KERNELS += $(VECTOR_CHECKS)
UNIT_TESTS += tests/solver/vector.bin
tests_solver_vector_bin_SOURCES = tests/solver/test_vector.c tests/solver/vector_checks.h
tests_solver_vector_bin_LDADD = $(call variants,$(VECTOR_CHECKS)) libsolver.la $(CMOCKA_LIBS)
EXTRA_tests_solver_vector_bin_DEPENDENCIES = $(call variants,$(VECTOR_CHECKS))

check_LTLIBRARIES += tests/solver/libmechanisms.la
tests_solver_libmechanisms_la_SOURCES = tests/solver/mechanisms.c tests/solver/mechanisms.h
SOLVER_TEST_LIBS = tests/solver/libmechanisms.la libsolver.la $(CMOCKA_LIBS)
UNIT_TESTS += tests/solver/accuracy.bin tests/solver/lanes.bin tests/solver/plan.bin
tests_solver_accuracy_bin_SOURCES = tests/solver/test_accuracy.c
tests_solver_accuracy_bin_LDADD = $(SOLVER_TEST_LIBS)
tests_solver_lanes_bin_SOURCES = tests/solver/test_lanes.c
tests_solver_lanes_bin_LDADD = $(SOLVER_TEST_LIBS)
tests_solver_plan_bin_SOURCES = tests/solver/test_plan.c
tests_solver_plan_bin_LDADD = $(SOLVER_TEST_LIBS)
COMMAND_TESTS += tests/solver/test_bench.py tests/solver/test_kernel_cache.py tests/solver/test_defaults.py \
    tests/solver/test_switches.py
EXTRA_DIST += tests/kinetics.py tests/solver/full_mcm.py
