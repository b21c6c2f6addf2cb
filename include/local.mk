pkginclude_HEADERS = include/hetchem/hetchem.h include/hetchem/isa.h include/hetchem/mechanism.h \
    include/hetchem/option.h \
    include/hetchem/solver.h include/hetchem/status.h include/hetchem/version.h include/hetchem/vector.h
vectorincludedir = $(pkgincludedir)/vector
vectorinclude_HEADERS = include/hetchem/vector/common.h include/hetchem/vector/device.h \
    include/hetchem/vector/elementary.h include/hetchem/vector/lanes.h \
    include/hetchem/vector/generic.h include/hetchem/vector/precision.h include/hetchem/vector/scalar.h \
    include/hetchem/vector/transpose.h include/hetchem/vector/variants.h include/hetchem/vector/x86.h
