# What an installation has beside the program, the libraries and their headers.
EXTRA_DIST += $(addprefix install/,hetchem.pc.in hetchem-starpu.pc.in hetchem-config.cmake.in \
    hetchem-config-version.cmake.in hetchem.1.in)
dist_doc_DATA = CHANGELOG.md CITATION.cff LICENSE

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = generated/install/hetchem.pc
cmakedir = $(libdir)/cmake/hetchem
cmake_DATA = generated/install/hetchem-config.cmake generated/install/hetchem-config-version.cmake

if WITH_PROGRAM
pkgconfig_DATA += generated/install/hetchem-starpu.pc
nodist_man1_MANS = generated/install/hetchem.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = install/completion/hetchem
endif

generated/install/hetchem.1: install/hetchem.1.in hetchem$(EXEEXT) $(srcdir)/scripts/man-options
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(srcdir)/scripts/man-options ./hetchem$(EXEEXT) >$@.options && \
	    sed -e 's|[@]VERSION@|$(VERSION)|' -e '/[@]OPTIONS@/{r $@.options' -e 'd;}' $< >$@

# The package files find the libraries and the headers from their own place, so an installation can be moved.
path_from_package = $$(realpath -ms --relative-to='$(if $(filter %.pc,$@),$(pkgconfigdir),$(cmakedir))' '$(1)')
generated/install/%: install/%.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]VERSION@|$(VERSION)|' \
	    -e "s|[@]TO_LIB@|$(call path_from_package,$(libdir))|" \
	    -e "s|[@]TO_INCLUDE@|$(call path_from_package,$(includedir))|" $< >$@
