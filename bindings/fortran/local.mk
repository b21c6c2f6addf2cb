# A compiled module suits one compiler alone, so the module is installed as source, in one file.
FORTRAN_MODULES = bindings/fortran/cells.f90 bindings/fortran/library.f90
EXTRA_DIST += $(FORTRAN_MODULES)
fortrandir = $(pkgincludedir)
fortran_DATA = generated/hetchem.f90
generated/hetchem.f90: $(FORTRAN_MODULES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -s '$$G' $^ >$@
