libprogram_la_SOURCES += \
    drivers/tune/trial.c drivers/tune/trial.h drivers/tune/tune.c drivers/tune/tune.h \
    drivers/tune/tuning.c drivers/tune/tuning.h
