# Not among the unit tests, whose second build under the sanitizers would double the cost of these objects.
check_PROGRAMS += tests/vector/studies.bin
TESTS += tests/vector/studies.bin
tests_vector_studies_bin_SOURCES = tests/vector/studies.c
tests_vector_studies_bin_LDADD = $(STUDY_LIBS) $(GLIB_LIBS) $(CMOCKA_LIBS)
EXTRA_tests_vector_studies_bin_DEPENDENCIES = $(STUDY_OBJECTS)
COMMAND_TESTS += tests/vector/test_portable.py
EXTRA_DIST += tests/vector/bare_unit.h tests/vector/every_operation.cu
