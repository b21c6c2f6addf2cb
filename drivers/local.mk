libprogram_la_SOURCES += \
    drivers/box.c drivers/check.c drivers/commands.h drivers/devices.c drivers/generate.c drivers/plot.c \
    drivers/progress.c drivers/progress.h drivers/report.c drivers/report.h \
    drivers/serial.c drivers/serial.h drivers/session.c drivers/session.h drivers/trace.c drivers/trace.h \
    drivers/version.c

# Where `hetchem plot` looks for its Python.
plot_places = -DHC_SOURCE_DIR='"$(srcdir)"' -DHC_DATA_DIR='"$(pkgdatadir)"'
plot_object = drivers/plot.lo
$(plot_object): private AM_CPPFLAGS += $(plot_places)
$(plot_object): config.status
