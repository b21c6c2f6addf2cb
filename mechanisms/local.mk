libmechanism_la_SOURCES += \
    mechanisms/model/error.c mechanisms/model/error.h \
    mechanisms/model/expression.c mechanisms/model/expression.h mechanisms/model/operation.h \
    mechanisms/model/mechanism.c mechanisms/model/mechanism.h \
    mechanisms/plan/algebra.c mechanisms/plan/bind.c mechanisms/plan/bind.h \
    mechanisms/plan/methods.c mechanisms/plan/methods.h mechanisms/plan/network.c mechanisms/plan/network.h \
    mechanisms/plan/plan.c mechanisms/plan/plan.h mechanisms/plan/rates.c \
    mechanisms/plan/sparsity.c mechanisms/plan/sparsity.h mechanisms/plan/tables.h

libsolver_la_SOURCES += mechanisms/api/isa.c
