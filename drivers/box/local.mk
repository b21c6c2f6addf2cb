libprogram_la_SOURCES += \
    drivers/box/box.c drivers/box/box.h drivers/box/budget.c drivers/box/budget.h drivers/box/check.c \
    drivers/box/ensemble.c drivers/box/ensemble.h drivers/box/prepare.c drivers/box/replay.c drivers/box/replay.h \
    drivers/box/request.c drivers/box/request.h drivers/box/results.c drivers/box/series.c drivers/box/series.h \
    drivers/box/rates.c drivers/box/values.c drivers/box/values.h
