libprogram_la_SOURCES += io/checkpoint_file.c io/checkpoint_file.h io/ncfile.c io/ncfile.h io/output.c io/output.h \
    io/saved_array.c io/saved_array.h
libprogram_la_LIBADD += $(PNETCDF_LIBS)
