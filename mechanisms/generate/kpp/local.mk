kpp_texts = mechanisms/generate/kpp/kpp_kernel.h mechanisms/generate/kpp/integrate.c.in \
    mechanisms/generate/kpp/integrator.f90.in mechanisms/generate/kpp/modules.f90.in
EXTRA_DIST += $(kpp_texts) mechanisms/generate/kpp/step.h
libsolver_la_SOURCES += \
    mechanisms/generate/kpp/fortran.c mechanisms/generate/kpp/fortran.h \
    mechanisms/generate/kpp/kpp.c mechanisms/generate/kpp/kpp.h \
    mechanisms/generate/kpp/order.c mechanisms/generate/kpp/order.h \
    mechanisms/generate/kpp/rates.c mechanisms/generate/kpp/rates.h
kpp_objects = $(patsubst %,generated/%.text.lo,$(kpp_texts))
libsolver_la_LIBADD += $(kpp_objects)
EXTRA_libsolver_la_DEPENDENCIES += $(kpp_objects)
