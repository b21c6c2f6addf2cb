libmechanism_la_SOURCES += \
    mechanisms/checks/checks.c mechanisms/checks/checks.h \
    mechanisms/checks/evaluator.c mechanisms/checks/evaluator.h

libsolver_la_SOURCES += mechanisms/api/mechanism.c
