# The vector primitive's case studies. avx2-16.explicit.lo is explicit.c for that instruction set and logical length.
if X86_64
study_isas = sse2 avx2 avx512
study_lengths = sse2-2 sse2-8 sse2-16 avx2-4 avx2-16 avx2-32 avx512-1 avx512-8 avx512-16 avx512-32 avx512-64
else
study_isas = generic
study_lengths = generic-1 generic-2 generic-4 generic-8
endif
study_objects = $(patsubst %,examples/vector/%.lo,$(study_isas:=.plain) $(study_isas:=.automatic) $(study_lengths:=.explicit))
study_isa = $(firstword $(subst -, ,$*))
compile_study = $(AM_V_CC)$(MKDIR_P) $(@D) && $(LTCOMPILE) $(ISA_FLAGS_$(study_isa)) -DHC_BUILD_ISA=$(study_isa) \
    -MT $@ -MD -MP -MF $(@:.lo=.d) -c -o $@ $<
plain_flags = -O3 -ffp-contract=fast -fno-trapping-math
examples/vector/%.plain.lo: examples/vector/plain.c
	$(compile_study) $(plain_flags) -fno-tree-vectorize
examples/vector/%.automatic.lo: examples/vector/plain.c
	$(compile_study) $(plain_flags) -fopenmp-simd -DAUTOMATIC_FORM
examples/vector/%.explicit.lo: examples/vector/explicit.c
	$(compile_study) -DHC_LANES=$(lastword $(subst -, ,$*))
$(eval -include $(study_objects:.lo=.d))
CLEANFILES += $(study_objects) $(study_objects:.lo=.d)

check_LTLIBRARIES += examples/vector/libproblems.la
examples_vector_libproblems_la_SOURCES = examples/vector/builds.c examples/vector/matrix_market.c examples/vector/problem.c
STUDY_OBJECTS = $(study_objects) examples/vector/libproblems.la
STUDY_LIBS = $(STUDY_OBJECTS) -lm
check_PROGRAMS += examples/vector/studies.bin
examples_vector_studies_bin_SOURCES = examples/vector/benchmark.c
examples_vector_studies_bin_LDADD = $(STUDY_LIBS)
EXTRA_examples_vector_studies_bin_DEPENDENCIES = $(STUDY_OBJECTS)
