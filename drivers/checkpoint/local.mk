libprogram_la_SOURCES += \
    drivers/checkpoint/arrays.c drivers/checkpoint/arrays.h \
    drivers/checkpoint/checkpoint.c drivers/checkpoint/checkpoint.h \
    drivers/checkpoint/chemistry.c drivers/checkpoint/chemistry.h \
    drivers/checkpoint/format.c drivers/checkpoint/format.h \
    drivers/checkpoint/schedule.c drivers/checkpoint/schedule.h \
    drivers/checkpoint/settings.c drivers/checkpoint/settings.h
