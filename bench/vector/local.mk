# The case studies on a device. They are in double precision only, and are no part of the program.
study_kernels = examples/vector/device.cu examples/vector/twins.cu bench/vector/lanes_2.cu bench/vector/lanes_4.cu
study_programs = $(study_kernels:%=generated/%.text.lo) $(study_kernels:%=generated/%.program.lo)
if WITH_CUDA
study_images = generated/%.f64.fatbin
endif
$(study_kernels:%=generated/%.program.c): generated/%.program.c: % $(study_images) $(srcdir)/scripts/embed-program config.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(srcdir)/scripts/embed-program $< $@ $(filter %.fatbin,$^)
EXTRA_DIST += bench/vector/lanes_2.cu bench/vector/lanes_4.cu

check_PROGRAMS += bench/vector/on_device.bin
GPU_TESTS += bench/vector/on_device.bin
bench_vector_on_device_bin_SOURCES = bench/vector/on_device.c
bench_vector_on_device_bin_LDADD = $(study_programs) $(STUDY_LIBS) libruntime.la libsolver.la
EXTRA_bench_vector_on_device_bin_DEPENDENCIES = $(study_programs) $(STUDY_OBJECTS)
