UNIT_TESTS += tests/run/runtime.bin
tests_run_runtime_bin_SOURCES = tests/run/runtime.c
tests_run_runtime_bin_LDADD = libprogram.la $(CMOCKA_LIBS)

# Not among the unit tests, which also run under the sanitizers: it starts MPI, which leaks.
check_PROGRAMS += tests/run/atmosphere.bin tests/run/diagnosis.bin
tests_run_diagnosis_bin_SOURCES = tests/run/diagnosis.c
tests_run_diagnosis_bin_LDADD = libprogram.la $(CMOCKA_LIBS)
TESTS += tests/run/atmosphere.bin
tests_run_atmosphere_bin_SOURCES = tests/run/atmosphere.c
tests_run_atmosphere_bin_LDADD = libprogram.la $(CMOCKA_LIBS)

COMMAND_TESTS += tests/run/test_main_job.py tests/run/test_same_bits.py tests/run/test_run_refusals.py \
    tests/run/test_at_scale.py tests/run/test_run_on_devices.py tests/run/test_two_hosts.py tests/run/test_options.py \
    tests/run/test_cluster.py
COMMAND_TESTS += tests/run/test_diagnosis.py tests/run/test_dry_run.py
if WITH_CUDA
COMMAND_TESTS += tests/run/test_run_on_cuda.py
endif
EXTRA_DIST += tests/run/test_run_on_cuda.py
EXTRA_DIST += tests/run/conftest.py tests/run/cluster_faults.c tests/run/cuda_stand_in.cc tests/run/cuda_stand_in.h
RUNTIME_TESTS += tests/run/test_same_bits.py tests/run/test_run_on_devices.py
EXTRA_DIST += tests/run/parcels.py tests/run/turns.c
