libmechanism_la_SOURCES += \
    mechanisms/model/error.c mechanisms/model/error.h \
    mechanisms/model/expression.c mechanisms/model/expression.h mechanisms/model/operation.h \
    mechanisms/model/mechanism.c mechanisms/model/mechanism.h

libsolver_la_SOURCES += mechanisms/api/isa.c
