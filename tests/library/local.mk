UNIT_TESTS += tests/library/api.bin
tests_library_api_bin_SOURCES = tests/library/api.c tests/library/scene.h
tests_library_api_bin_LDADD = libsolver.la $(CMOCKA_LIBS)

# These two link the shared libraries, as a host does.
check_PROGRAMS += tests/library/allocation.bin tests/library/starpu.bin
TESTS += tests/library/allocation.bin tests/library/starpu.bin
RUNTIME_TESTS += tests/library/starpu.bin
GPU_TESTS += tests/library/starpu.bin
tests_library_allocation_bin_SOURCES = tests/library/allocation.c
tests_library_allocation_bin_LDADD = libhetchem.la $(GLIB_LIBS) $(CMOCKA_LIBS)
tests_library_allocation_bin_LDFLAGS = -no-install
tests_library_starpu_bin_SOURCES = tests/library/starpu.c
tests_library_starpu_bin_LDADD = libhetchem-starpu.la $(STARPU_CORE_LIBS) $(GLIB_LIBS) $(CMOCKA_LIBS)
tests_library_starpu_bin_LDFLAGS = -no-install

COMMAND_TESTS += tests/library/test_library.py tests/library/test_generate.py tests/library/test_sections.py \
    tests/library/test_kpp.py
EXTRA_DIST += tests/library/host_tools.py tests/library/symbols.txt tests/library/threads.c tests/library/module.f90 \
    tests/library/generated_host.c.in tests/library/sections.f90 tests/library/kpp
