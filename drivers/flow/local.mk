libprogram_la_SOURCES += \
    drivers/flow/case.c drivers/flow/case.h drivers/flow/case_regions.c drivers/flow/case_regions.h \
    drivers/flow/command.c drivers/flow/fields.c drivers/flow/fields.h drivers/flow/initial.c drivers/flow/initial.h \
    drivers/flow/reaction.c drivers/flow/reaction.h drivers/flow/recorder.c drivers/flow/recorder.h \
    drivers/flow/regions.c drivers/flow/regions.h drivers/flow/restart.c drivers/flow/restart.h \
    drivers/flow/simulation.c drivers/flow/simulation.h drivers/flow/summary.c drivers/flow/summary.h \
    drivers/flow/survey.c drivers/flow/survey.h drivers/flow/trials.c drivers/flow/trials.h drivers/flow/values.h

nodist_libprogram_la_SOURCES += \
    generated/drivers/flow/problems/blast.yaml.text.c generated/drivers/flow/problems/implosion.yaml.text.c \
    generated/drivers/flow/problems/interface.yaml.text.c generated/drivers/flow/problems/sedov.yaml.text.c \
    generated/drivers/flow/problems/sod.yaml.text.c generated/drivers/flow/problems/two-gamma.yaml.text.c \
    generated/drivers/flow/problems/woodward-colella.yaml.text.c
EXTRA_DIST += drivers/flow/problems
