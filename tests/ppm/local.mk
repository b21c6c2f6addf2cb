UNIT_TESTS += tests/ppm/properties.bin tests/ppm/terminator.bin
# Not among the unit tests: under the sanitizers they take minutes, in the kernels that those two run.
check_PROGRAMS += tests/ppm/problems.bin tests/ppm/subnormals.bin
TESTS += tests/ppm/problems.bin tests/ppm/subnormals.bin
PPM_TEST_GRID = tests/ppm/deformation.h tests/ppm/grid.c tests/ppm/grid.h
PPM_TEST_LIBS = libppm.la libsolver.la $(CMOCKA_LIBS)

tests_ppm_problems_bin_SOURCES = tests/ppm/problems.c $(PPM_TEST_GRID)
tests_ppm_problems_bin_LDADD = $(PPM_TEST_LIBS)
tests_ppm_properties_bin_SOURCES = tests/ppm/properties.c $(PPM_TEST_GRID)
tests_ppm_properties_bin_LDADD = $(PPM_TEST_LIBS)
tests_ppm_subnormals_bin_SOURCES = tests/ppm/subnormals.c $(PPM_TEST_GRID)
tests_ppm_subnormals_bin_LDADD = $(PPM_TEST_LIBS)
tests_ppm_terminator_bin_SOURCES = tests/ppm/terminator.c $(PPM_TEST_GRID)
tests_ppm_terminator_bin_LDADD = $(PPM_TEST_LIBS)

PPM_TEST_DEVICE = tests/ppm/device.c tests/ppm/gas_tile.c tests/ppm/gas_tile.h tests/ppm/launcher.h
UNIT_TESTS += tests/ppm/emulated.bin
tests_ppm_emulated_bin_SOURCES = $(PPM_TEST_DEVICE) tests/ppm/emulated_kernels.h tests/ppm/launch_emulated.c \
    tests/ppm/launch_emulated_single.c tests/emulator.c tests/emulator.h $(PPM_TEST_GRID)
tests_ppm_emulated_bin_LDADD = $(PPM_TEST_LIBS)

# Not among the unit tests, which also run under the sanitizers: OpenCL's compilers leak.
check_PROGRAMS += tests/ppm/device.bin
TESTS += tests/ppm/device.bin
GPU_TESTS += tests/ppm/device.bin
tests_ppm_device_bin_SOURCES = $(PPM_TEST_DEVICE) tests/ppm/launch_device.c $(PPM_TEST_GRID)
tests_ppm_device_bin_LDADD = libprogram.la $(CMOCKA_LIBS)
COMMAND_TESTS += tests/ppm/test_device_kernels.py
