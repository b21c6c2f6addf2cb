UNIT_TESTS += tests/run/runtime.bin tests/run/atmosphere.bin
tests_run_runtime_bin_SOURCES = tests/run/runtime.c
tests_run_runtime_bin_LDADD = libprogram.la $(CMOCKA_LIBS)
tests_run_atmosphere_bin_SOURCES = tests/run/atmosphere.c
tests_run_atmosphere_bin_LDADD = libprogram.la $(CMOCKA_LIBS)
