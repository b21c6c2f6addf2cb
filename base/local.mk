libmechanism_la_SOURCES += \
    base/error.c base/error.h base/keys.c base/keys.h base/number.c base/number.h \
    base/options.c base/options.h base/solver_options.c base/solver_options.h \
    base/spelling.c base/spelling.h base/text.c base/text.h base/yaml.c base/yaml.h
# libhetchem writes no JSON or YAML.
libprogram_la_SOURCES += base/emit.c base/emit.h
