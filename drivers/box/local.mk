libprogram_la_SOURCES += \
    drivers/box/box.c drivers/box/box.h drivers/box/prepare.c drivers/box/results.c drivers/box/check.c \
    drivers/box/budget.c drivers/box/budget.h \
    drivers/box/command.c drivers/box/command.h \
    drivers/box/csv.c drivers/box/csv.h \
    drivers/box/destination.c drivers/box/destination.h \
    drivers/box/ensemble.c drivers/box/ensemble.h \
    drivers/box/recipe.c drivers/box/recipe.h \
    drivers/box/replay.c drivers/box/replay.h \
    drivers/box/request.c drivers/box/request.h \
    drivers/box/series.c drivers/box/series.h
