standalone_texts = mechanisms/generate/standalone/kernel.h mechanisms/generate/standalone/kernel.c.in \
    mechanisms/generate/standalone/solver.c.in \
    mechanisms/generate/standalone/solver.h.in mechanisms/generate/standalone/solver.f90.in
EXTRA_DIST += $(standalone_texts)
libsolver_la_SOURCES += mechanisms/generate/standalone/standalone.c mechanisms/generate/standalone/standalone.h
standalone_objects = $(patsubst %,generated/%.text.lo,$(standalone_texts) bindings/fortran/cells.f90)
libsolver_la_LIBADD += $(standalone_objects)
EXTRA_libsolver_la_DEPENDENCIES += $(standalone_objects)
