libprogram_la_SOURCES += \
    drivers/checkpoint/arrays.c drivers/checkpoint/arrays.h drivers/checkpoint/format.c drivers/checkpoint/format.h \
    drivers/checkpoint/schedule.c drivers/checkpoint/schedule.h \
    drivers/checkpoint/settings.c drivers/checkpoint/settings.h \
    drivers/checkpoint/checkpoint.c drivers/checkpoint/checkpoint.h
libprogram_la_SOURCES += \
    drivers/ncfile.c drivers/ncfile.h drivers/output_names.c drivers/kept_chemistry.c drivers/kept_chemistry.h \
    drivers/run/restart.c drivers/run/restart.h drivers/flow/restart.c drivers/flow/restart.h
