libprogram_la_SOURCES += drivers/tune/tuning.c drivers/tune/tuning.h drivers/tune/trial.c drivers/tune/trial.h \
    drivers/tune/tune.c drivers/tune/tune.h drivers/run/trials.c drivers/run/trials.h \
    drivers/flow/trials.c drivers/flow/trials.h
