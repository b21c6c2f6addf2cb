libprogram_la_SOURCES += drivers/commands.h drivers/version.c drivers/options.c drivers/options.h drivers/keys.c drivers/keys.h
libprogram_la_SOURCES += \
    drivers/session.c drivers/session.h drivers/staged.c drivers/staged.h drivers/output.c drivers/output.h \
    drivers/progress.c drivers/progress.h drivers/report.c drivers/report.h drivers/devices.c
libprogram_la_SOURCES += drivers/trace.c drivers/trace.h
