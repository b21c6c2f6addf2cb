libmechanism_la_SOURCES += \
    mechanisms/model/expression.c mechanisms/model/expression.h mechanisms/model/operation.h \
    mechanisms/model/apply.h \
    mechanisms/model/mechanism.c mechanisms/model/mechanism.h \
    mechanisms/model/target.c \
    mechanisms/checks/checks.c mechanisms/checks/checks.h mechanisms/checks/evaluator.c mechanisms/checks/evaluator.h \
    mechanisms/checks/conditions.c mechanisms/checks/conditions.h \
    mechanisms/checks/findings.c mechanisms/checks/findings.h mechanisms/checks/rate_constants.c \
    mechanisms/plan/algebra.c mechanisms/plan/bind.c mechanisms/plan/bind.h \
    mechanisms/plan/clock.c mechanisms/plan/clock.h mechanisms/plan/invariants.c mechanisms/plan/levels.c mechanisms/plan/levels.h \
    mechanisms/plan/methods.c mechanisms/plan/methods.h mechanisms/plan/network.c mechanisms/plan/network.h \
    mechanisms/plan/plan.c mechanisms/plan/plan.h mechanisms/plan/rates.c \
    mechanisms/plan/sparsity.c mechanisms/plan/sparsity.h mechanisms/plan/tables.h \
    mechanisms/generate/blocks.c mechanisms/generate/blocks.h \
    mechanisms/generate/forcing.c mechanisms/generate/forcing.h \
    mechanisms/generate/source.c mechanisms/generate/source.h mechanisms/generate/writer.c mechanisms/generate/writer.h

libsolver_la_SOURCES += \
    mechanisms/generate/cache.c mechanisms/generate/cache.h mechanisms/generate/prelude.h \
    mechanisms/kernel/call.h mechanisms/kernel/cell.h mechanisms/kernel/clock.h mechanisms/kernel/cpu.h \
    mechanisms/kernel/algebra.h mechanisms/kernel/executor.h mechanisms/kernel/invariants.h \
    mechanisms/kernel/norm.h mechanisms/kernel/parts.h \
    mechanisms/kernel/rates.h mechanisms/kernel/step.h mechanisms/kernel/table.h mechanisms/kernel/work.h
nodist_libsolver_la_SOURCES += generated/mechanisms/generate/prelude.h.text.c
SOLVER_KERNELS += mechanisms/kernel/cpu generated/builtin_kernels

# The built-in mechanisms' kernels are generated here. The file keeps its date if its text stays the same, and is
# compiled as a user's kernel is: optimising it further, or instrumenting it, costs minutes and gains nothing.
GENERATED_MECHANISMS = saprc99 radm2 chapman terminator
noinst_PROGRAMS += mechanisms/generate/builtin.bin
mechanisms_generate_builtin_bin_SOURCES = mechanisms/generate/builtin.c
mechanisms_generate_builtin_bin_LDADD = libmechanism.la
generated/builtin_kernels.c: generated/builtin_kernels.new
	@cmp -s $< $@ || cp $< $@
generated/builtin_kernels.new: mechanisms/generate/builtin.bin
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./$< $(GENERATED_MECHANISMS) >$@.tmp && mv $@.tmp $@
generated/builtin_kernels.%.lo: private KERNEL_CFLAGS = -O1 -g0 -fno-sanitize=all
