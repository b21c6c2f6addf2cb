libmechanism_la_SOURCES += \
    mechanisms/readers/musica.c mechanisms/readers/musica.h mechanisms/readers/musica_reader.h \
    mechanisms/readers/musica_lambda.c mechanisms/readers/musica_reactions.c \
    mechanisms/readers/yaml.c mechanisms/readers/yaml.h
