libprogram_la_SOURCES += \
    drivers/files/csv.c drivers/files/csv.h drivers/files/dataset.c drivers/files/dataset.h \
    drivers/files/destination.c drivers/files/destination.h drivers/files/json.c drivers/files/json.h \
    drivers/files/keys.c drivers/files/keys.h drivers/files/names.c drivers/files/names.h \
    drivers/files/ncfile.c drivers/files/ncfile.h \
    drivers/files/output.c drivers/files/output.h drivers/files/staged.c drivers/files/staged.h
libprogram_la_LIBADD += $(CSV_LIBS) $(NETCDF_LIBS) $(PNETCDF_LIBS)
