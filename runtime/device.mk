# Kernels for CUDA and OpenCL. DEVICE_KERNELS += a/b.cu defines `const struct hc_program hc_program_b` in libprogram:
# the source as text for OpenCL and, in a build with CUDA, its code for each precision and each of CUDA_ARCHITECTURES.
# generated/a/b.cu.f32.fatbin.txt and its f64 twin hold what ptxas says of registers, shared memory and spills.
DEVICE_KERNELS =
EXTRA_DIST += $(DEVICE_KERNELS)
device_objects = $(foreach program,$(DEVICE_KERNELS),generated/$(program).text.lo generated/$(program).program.lo)
libprogram_la_LIBADD += $(device_objects)
EXTRA_libprogram_la_DEPENDENCIES += $(device_objects)

# The same bits as a CPU: no contraction, IEEE division and square root, and subnormal floats flushed.
NVCC_FLAGS = -x cu -std=c++17 --fmad=false --prec-div=true --prec-sqrt=true -lineinfo \
    $(foreach arch,$(CUDA_ARCHITECTURES),-gencode arch=compute_$(arch),code=sm_$(arch)) \
    -gencode arch=compute_$(lastword $(CUDA_ARCHITECTURES)),code=compute_$(lastword $(CUDA_ARCHITECTURES))
compile_fatbin = $(AM_V_GEN)$(NVCC) $(NVCC_FLAGS) --ftz=$(if $(filter 32,$(1)),true,false) -Xptxas -v \
    -I$(srcdir) -I$(srcdir)/include -DHC_PRECISION=$(1) -fatbin -o $@ $< 2>$@.txt || { cat $@.txt >&2; false; }
# The text depends on every header that the source includes.
generated/%.f32.fatbin: % generated/%.text.c
	$(call compile_fatbin,32)
generated/%.f64.fatbin: % generated/%.text.c
	$(call compile_fatbin,64)

if WITH_CUDA
device_images = generated/%.f64.fatbin generated/%.f32.fatbin
endif
generated/%.program.c: % $(device_images) $(srcdir)/scripts/embed-program config.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(srcdir)/scripts/embed-program $< $@ $(filter %.fatbin,$^)
.PRECIOUS: generated/%.program.c generated/%.text.c generated/%.f32.fatbin generated/%.f64.fatbin

# Test programs that use the GPU when given the argument "cuda". scripts/pack-gpu packs them, and scripts/check-gpu runs them.
GPU_TESTS = tests/gpu/device.bin
.PHONY: print-gpu-tests
print-gpu-tests:
	@echo $(GPU_TESTS)
