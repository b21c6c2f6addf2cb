# tests/gpu/team_f32.emulated.lo and its like are builds of one source.
emulated_images = $(foreach image,team_f64 team_f32 thread_f64 thread_f32,tests/gpu/$(image).emulated.lo)
tests/gpu/%.emulated.lo: tests/gpu/emulated_kernels.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(LTCOMPILE) -DIMAGE=$* -DHC_PRECISION=$(lastword $(subst _f, ,$*)) \
	    $(if $(filter team%,$*),-DTEAM) -MT $@ -MD -MP -MF $(@:.lo=.d) -c -o $@ $<
$(eval -include $(emulated_images:.lo=.d))
EXTRA_DIST += tests/gpu/emulated_kernels.c
CLEANFILES += $(emulated_images) $(emulated_images:.lo=.d)

device_solver = $(device_solver_sources:.c=.lo) generated/codelets/solver/lanes.h.text.lo
UNIT_TESTS += tests/gpu/emulated.bin
tests_gpu_emulated_bin_SOURCES = tests/gpu/solver.c tests/gpu/emulated_launch.c tests/gpu/emulated_launch.h \
    tests/emulator.c
nodist_tests_gpu_emulated_bin_SOURCES = generated/include/hetchem/vector/flush.h.text.c
tests_gpu_emulated_bin_LDADD = $(emulated_images) $(device_solver) runtime/nvrtc.lo $(SOLVER_TEST_LIBS)
EXTRA_tests_gpu_emulated_bin_DEPENDENCIES = $(emulated_images) $(device_solver)

# Not among the unit tests, which also run under the sanitizers: OpenCL's compilers leak.
if WITH_OPENCL
check_PROGRAMS += tests/gpu/device.bin
TESTS += tests/gpu/device.bin
endif
solver_programs = $(filter generated/codelets/solver/%,$(device_objects))
tests_gpu_device_bin_SOURCES = tests/gpu/solver.c
tests_gpu_device_bin_LDADD = $(solver_programs) $(device_solver) libruntime.la $(SOLVER_TEST_LIBS)
EXTRA_tests_gpu_device_bin_DEPENDENCIES = $(solver_programs) $(device_solver)

check_PROGRAMS += bench/gpu/solver-image
bench_gpu_solver_image_SOURCES = bench/gpu/solver_image.c
generator = codelets/solver/generate.lo codelets/solver/pack.lo codelets/solver/phases.lo runtime/nvrtc.lo \
    generated/codelets/solver/lanes.h.text.lo
bench_gpu_solver_image_LDADD = $(generator) libsolver.la
EXTRA_bench_gpu_solver_image_DEPENDENCIES = $(generator)

COMMAND_TESTS += tests/gpu/test_gpu_bench.py tests/gpu/test_solver_kernels.py
EXTRA_DIST += tests/device_checks.py tests/gpu/rehearse.py tests/gpu/stand_in_extras.cc
