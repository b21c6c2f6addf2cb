libprogram_la_SOURCES += drivers/run/air.c drivers/run/air.h drivers/weather/air_values.h drivers/weather/gridded.h
