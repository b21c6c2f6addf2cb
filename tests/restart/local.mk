check_PROGRAMS += tests/restart/large_output.bin
tests_restart_large_output_bin_SOURCES = tests/restart/large_output.c
tests_restart_large_output_bin_LDADD = libprogram.la

COMMAND_TESTS += tests/restart/test_restart.py tests/restart/test_survival.py tests/restart/test_tune.py \
    tests/restart/test_large_output.py tests/restart/test_released.py tests/restart/test_changes.py \
    tests/restart/test_random_cases.py
RUNTIME_TESTS += tests/restart/test_tune.py
EXTRA_DIST += tests/restart/conftest.py tests/restart/format-1-run.ck tests/restart/format-1-flow.ck \
    tests/restart/released
