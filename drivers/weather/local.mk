libprogram_la_SOURCES += \
    drivers/weather/air_values.h drivers/weather/choices.c drivers/weather/choices.h \
    drivers/weather/dates.c drivers/weather/dates.h \
    drivers/weather/field.c drivers/weather/field.h drivers/weather/gridded.c drivers/weather/gridded.h \
    drivers/weather/levels.c drivers/weather/map.c drivers/weather/map.h \
    drivers/weather/motion.c drivers/weather/motion.h drivers/weather/overlap.c drivers/weather/overlap.h \
    drivers/weather/potential.c drivers/weather/potential.h drivers/weather/ruler.c drivers/weather/ruler.h \
    drivers/weather/series.c drivers/weather/series.h drivers/weather/timeline.c drivers/weather/timeline.h \
    drivers/weather/units.c drivers/weather/units.h drivers/weather/weather.c drivers/weather/weather.h \
    drivers/weather/wrf.c
libprogram_la_LIBADD += $(UDUNITS_LIBS)
