UNIT_TESTS += tests/ppm/problems.bin tests/ppm/properties.bin
PPM_TEST_GRID = tests/ppm/deformation.h tests/ppm/grid.c tests/ppm/grid.h
PPM_TEST_LIBS = libppm.la libsolver.la $(CMOCKA_LIBS)

tests_ppm_problems_bin_SOURCES = tests/ppm/problems.c $(PPM_TEST_GRID)
tests_ppm_problems_bin_LDADD = $(PPM_TEST_LIBS)
tests_ppm_properties_bin_SOURCES = tests/ppm/properties.c $(PPM_TEST_GRID)
tests_ppm_properties_bin_LDADD = $(PPM_TEST_LIBS)

PPM_TEST_DEVICE = tests/ppm/device.c tests/ppm/gas_tile.c tests/ppm/gas_tile.h tests/ppm/launcher.h
UNIT_TESTS += tests/ppm/emulated.bin
tests_ppm_emulated_bin_SOURCES = $(PPM_TEST_DEVICE) tests/ppm/emulated_kernels.h tests/ppm/launch_emulated.c \
    tests/ppm/launch_emulated_single.c tests/emulator.c tests/emulator.h $(PPM_TEST_GRID)
tests_ppm_emulated_bin_LDADD = $(PPM_TEST_LIBS)

# Not among the unit tests, which also run under the sanitizers: OpenCL's compilers leak.
if WITH_OPENCL
check_PROGRAMS += tests/ppm/opencl.bin
TESTS += tests/ppm/opencl.bin
endif
tests_ppm_opencl_bin_SOURCES = $(PPM_TEST_DEVICE) tests/ppm/launch_opencl.c $(PPM_TEST_GRID)
nodist_tests_ppm_opencl_bin_SOURCES = generated/ppm/transport.cu.text.c generated/ppm/gas/gas.cu.text.c
tests_ppm_opencl_bin_LDADD = $(PPM_TEST_LIBS) $(OPENCL_LIBS)
COMMAND_TESTS += tests/ppm/test_device_kernels.py
