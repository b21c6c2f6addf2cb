libprogram_la_SOURCES += bench/advection.c bench/advection.h
