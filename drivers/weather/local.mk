libprogram_la_SOURCES += drivers/run/air.c drivers/run/air.h drivers/weather/air_values.h drivers/weather/gridded.h \
    drivers/weather/units.c drivers/weather/units.h drivers/weather/dates.c drivers/weather/dates.h
libprogram_la_LIBADD += $(UDUNITS_LIBS)
