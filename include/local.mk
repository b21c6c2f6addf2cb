pkginclude_HEADERS = $(addprefix include/hetchem/,generate.h hetchem.h isa.h mechanism.h solver.h status.h \
    vector.h version.h)
# For processes of a user's own.
if WITH_PROGRAM
pkginclude_HEADERS += $(addprefix include/hetchem/,air.h kernel.h model.h option.h program.h)
endif
vectorincludedir = $(pkgincludedir)/vector
vectorinclude_HEADERS = include/hetchem/vector/common.h include/hetchem/vector/device.h \
    include/hetchem/vector/elementary.h include/hetchem/vector/lanes.h \
    include/hetchem/vector/generic.h include/hetchem/vector/precision.h include/hetchem/vector/scalar.h \
    include/hetchem/vector/transpose.h include/hetchem/vector/variants.h include/hetchem/vector/x86.h
