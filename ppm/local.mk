libppm_la_SOURCES += ppm/advect.h ppm/advect_moments.h ppm/briquette.h ppm/device.h ppm/moments.h ppm/pack.h \
    ppm/parabola.h ppm/pencil.h ppm/sweep.h ppm/transport.c ppm/transport.h
PPM_KERNELS += ppm/kernels
EXTRA_DIST += ppm/transport.cu
