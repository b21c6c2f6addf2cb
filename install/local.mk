# What an installation has beside the program, the libraries and their headers.
EXTRA_DIST += CITATION.cff install/hetchem-config.cmake.in install/hetchem-config-version.cmake.in install/hetchem.1.in

cmakedir = $(libdir)/cmake/hetchem
cmake_DATA = generated/install/hetchem-config.cmake generated/install/hetchem-config-version.cmake
dist_doc_DATA = CITATION.cff LICENSE

if WITH_PROGRAM
nodist_man1_MANS = generated/install/hetchem.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = install/completion/hetchem
endif

# CMake's files find the headers from their own place, so an installation can be moved.
generated/install/%: install/%.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]VERSION@|$(VERSION)|' \
	    -e "s|[@]TO_INCLUDE@|$$(realpath -ms --relative-to='$(cmakedir)' '$(includedir)')|" $< >$@
