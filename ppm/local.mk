libppm_la_SOURCES += ppm/briquette.h ppm/sweep.h ppm/transport.h
