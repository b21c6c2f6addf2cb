libprogram_la_SOURCES += io/ncfile.c io/ncfile.h io/output.c io/output.h
libprogram_la_LIBADD += $(PNETCDF_LIBS)
