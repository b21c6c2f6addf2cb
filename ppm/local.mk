libppm_la_SOURCES += ppm/advect.h ppm/advect_moments.h ppm/briquette.h ppm/continuity.h ppm/device.h ppm/moments.h ppm/pack.h \
    ppm/parabola.h ppm/pencil.h ppm/sweep.h ppm/transport.c ppm/transport.h ppm/values.h
PPM_KERNELS += ppm/kernels

libppm_la_SOURCES += ppm/gas/device.h ppm/gas/fluid.h ppm/gas/gas.c ppm/gas/gas.h ppm/gas/report.h ppm/gas/riemann.h \
    ppm/gas/schedule.h ppm/gas/stages.h ppm/gas/stream.h ppm/gas/sweep.h ppm/gas/trace.h ppm/gas/workspace.h
PPM_KERNELS += ppm/gas/kernels
