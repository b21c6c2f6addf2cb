# Builds of one kernel source for each instruction set and precision, and files embedded as text.

if X86_64
ISAS = scalar sse2 avx2 avx512
else
ISAS = scalar generic
endif
ISA_FLAGS_scalar = -DHC_LANES=1
ISA_FLAGS_avx2 = -mavx2 -mfma
ISA_FLAGS_avx512 = -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma

# $(call variants,a/b) lists a/b.scalar-f32.lo, a/b.scalar-f64.lo, a/b.sse2-f32.lo and so on.
variants = $(foreach source,$(1),$(foreach isa,$(ISAS),$(foreach bits,32 64,$(call borrow,$(source).$(isa)-f$(bits).lo))))
# `make BORROW='bench/%' BORROW_FROM=FOLDER` links the product's kernels that match from a finished build.
borrow = $(if $(filter $(BORROW),$(filter-out tests/%,$(1))),$(BORROW_FROM)/)$(1)
variant_isa = $(firstword $(subst -f, ,$(subst .,,$(suffix $(basename $@)))))
variant_bits = $(lastword $(subst -f, ,$(basename $@)))
compile_variant = $(AM_V_CC)$(MKDIR_P) $(@D) && $(LTCOMPILE) $(ISA_FLAGS_$(variant_isa)) -DHC_BUILD_ISA=$(variant_isa) \
    -DHC_PRECISION=$(variant_bits) -Wdouble-promotion $(KERNEL_CFLAGS) -MT $@ -MD -MP -MF $(@:.lo=.d) -c -o $@ $<
$(foreach isa,$(ISAS),$(foreach bits,32 64,$(eval %.$(isa)-f$(bits).lo: %.c ; $$(compile_variant))))

ALL_KERNELS = $(SOLVER_KERNELS) $(PPM_KERNELS) $(PROGRAM_KERNELS) $(TEST_KERNELS)
KERNEL_OBJECTS = $(filter-out $(BORROW_FROM)/%,$(call variants,$(ALL_KERNELS)))
$(eval -include $(KERNEL_OBJECTS:.lo=.d))
EXTRA_DIST += $(addsuffix .c,$(filter-out generated/%,$(ALL_KERNELS)))
CLEANFILES += $(KERNEL_OBJECTS) $(KERNEL_OBJECTS:.lo=.d)

# generated/a/b.txt.text.c defines hc_text_b_txt, a C string holding a/b.txt with the project's headers written in.
generated/%.text.c: % $(srcdir)/scripts/embed
	$(AM_V_GEN)$(MKDIR_P) $(@D)/$(DEPDIR) && $(srcdir)/scripts/embed $(srcdir) $< $@
$(eval -include $(shell find generated -name '*.text.c.d' 2>/dev/null))

clean-local:
	rm -rf generated $(addsuffix .libs,$(sort $(dir $(KERNEL_OBJECTS))))

.PHONY: print-flags
print-flags:
	@echo $(AM_CPPFLAGS) $(CPPFLAGS) $(plot_places) -std=c11
