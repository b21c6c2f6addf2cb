libprogram_la_SOURCES += \
    drivers/run/budget.c drivers/run/budget.h drivers/run/case.c drivers/run/case.h drivers/run/case_flags.c \
    drivers/run/case_flags.h drivers/run/case_species.c drivers/run/case_species.h drivers/run/case_tree.c \
    drivers/run/case_tree.h drivers/run/columns.c drivers/run/columns.h drivers/run/command.c \
    drivers/run/composition.c drivers/run/composition.h drivers/run/emissions.c drivers/run/emissions.h \
    drivers/run/emitting.c drivers/run/failure.c drivers/run/fields.c drivers/run/fields.h drivers/run/layout.c \
    drivers/run/motion.c drivers/run/motion.h drivers/run/recorder.c drivers/run/recorder.h drivers/run/restart.c \
    drivers/run/restart.h drivers/run/run.h drivers/run/selection.c drivers/run/selection.h drivers/run/setup.c \
    drivers/run/setup.h drivers/run/simulation.c drivers/run/simulation.h drivers/run/sites.c drivers/run/sites.h \
    drivers/run/stations.c drivers/run/stations.h drivers/run/summary.c drivers/run/supplies.c drivers/run/supplies.h \
    drivers/run/trials.c drivers/run/trials.h

nodist_libprogram_la_SOURCES += generated/drivers/run/cases/city.yaml.text.c \
    generated/drivers/run/cases/sun.yaml.text.c generated/drivers/run/cases/weather.yaml.text.c
EXTRA_DIST += drivers/run/cases
