libprogram_la_SOURCES += bench/bench.h bench/chemistry.c bench/command.c bench/core.c bench/gas.c bench/peak.h \
    bench/measure.c bench/table.c bench/workload.c bench/workload.h drivers/json.c drivers/json.h
PROGRAM_KERNELS += bench/peak
EXTRA_DIST += bench/scaling.py bench/study.py
