libmechanism_la_SOURCES += \
    base/emit.c base/emit.h base/error.c base/error.h base/keys.c base/keys.h base/number.c base/number.h \
    base/spelling.c base/spelling.h base/text.c base/text.h base/yaml.c base/yaml.h
