libprogram_la_SOURCES += \
    box/budget.c box/budget.h box/ensemble.c box/ensemble.h box/prepare.c box/rates.c box/mechanism_spec.c box/mechanism_spec.h \
    box/replay.c box/replay.h box/request.c box/request.h box/results.c box/run.c box/run.h box/series.c box/series.h \
    box/values.c box/values.h
