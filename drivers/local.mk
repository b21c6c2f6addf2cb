libprogram_la_SOURCES += drivers/commands.h drivers/options.c drivers/options.h drivers/keys.c drivers/keys.h
libprogram_la_SOURCES += \
    drivers/session.c drivers/session.h drivers/staged.c drivers/staged.h drivers/output.c drivers/output.h \
    drivers/progress.c drivers/progress.h drivers/report.c drivers/report.h drivers/devices.c
libprogram_la_SOURCES += \
    drivers/run/case.c drivers/run/case.h drivers/run/atmosphere.c drivers/run/atmosphere.h \
    drivers/run/composition.c drivers/run/composition.h drivers/run/simulation.c drivers/run/simulation.h \
    drivers/run/recorder.c drivers/run/recorder.h drivers/run/budget.c drivers/run/budget.h \
    drivers/run/run.h drivers/run/command.c drivers/run/failure.c drivers/run/summary.c
libprogram_la_SOURCES += drivers/trace.c drivers/trace.h
