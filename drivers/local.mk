libprogram_la_SOURCES += drivers/commands.h drivers/options.c drivers/options.h
