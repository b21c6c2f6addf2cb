UNIT_TESTS += tests/ppm/problems.bin tests/ppm/properties.bin
PPM_TEST_GRID = tests/ppm/deformation.h tests/ppm/grid.c tests/ppm/grid.h
PPM_TEST_LIBS = libppm.la libsolver.la $(CMOCKA_LIBS)

tests_ppm_problems_bin_SOURCES = tests/ppm/problems.c $(PPM_TEST_GRID)
tests_ppm_problems_bin_LDADD = $(PPM_TEST_LIBS)
tests_ppm_properties_bin_SOURCES = tests/ppm/properties.c $(PPM_TEST_GRID)
tests_ppm_properties_bin_LDADD = $(PPM_TEST_LIBS)
