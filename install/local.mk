# What an installation has beside the program, the libraries and their headers.
EXTRA_DIST += $(addprefix install/,hetchem.pc.in hetchem-starpu.pc.in hetchem-model.pc.in hetchem-config.cmake.in \
    hetchem-config-version.cmake.in hetchem.1.in build-kernel.in)
dist_doc_DATA = CHANGELOG.md CITATION.cff LICENSE

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = generated/install/hetchem.pc
cmakedir = $(libdir)/cmake/hetchem
cmake_DATA = generated/install/hetchem-config.cmake generated/install/hetchem-config-version.cmake
# What compiles a user's own kernels, in the ways that this build compiles its own.
toolsdir = $(pkglibexecdir)
isa_builds = $(foreach isa,$(ISAS),-DHC_BUILD_ISA=$(isa) $(ISA_FLAGS_$(isa)),)
if WITH_CUDA
installed_nvcc_flags = $(NVCC_FLAGS)
endif

if WITH_PROGRAM
pkgconfig_DATA += generated/install/hetchem-starpu.pc generated/install/hetchem-model.pc
dist_tools_DATA = install/kernel.mk
tools_SCRIPTS = generated/install/build-kernel scripts/embed scripts/embed-program
nodist_man1_MANS = generated/install/hetchem.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = install/completion/hetchem
endif

generated/install/hetchem.1: install/hetchem.1.in hetchem$(EXEEXT) $(srcdir)/scripts/man-options
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(srcdir)/scripts/man-options ./hetchem$(EXEEXT) >$@.options && \
	    sed -e 's|[@]VERSION@|$(VERSION)|' -e '/[@]OPTIONS@/{r $@.options' -e 'd;}' $< >$@

# The package files find the libraries and the headers from their own place, so an installation can be moved.
package_folder = $(if $(filter %.pc,$@),$(pkgconfigdir),$(if $(filter %.cmake,$@),$(cmakedir),$(toolsdir)))
path_from_package = $$(realpath -ms --relative-to='$(package_folder)' '$(1)')
generated/install/%: install/%.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]VERSION@|$(VERSION)|' \
	    -e "s|[@]TO_LIB@|$(call path_from_package,$(libdir))|" \
	    -e "s|[@]TO_INCLUDE@|$(call path_from_package,$(includedir))|" \
	    -e "s|[@]TO_TOOLS@|$(call path_from_package,$(toolsdir))|" \
	    -e 's|[@]CC@|$(CC)|; s|[@]EXACT_FLAGS@|$(EXACT_FLAGS)|; s|[@]ISA_BUILDS@|$(strip $(isa_builds))|' \
	    -e 's|[@]NVCC@|$(NVCC)|; s|[@]NVCC_FLAGS@|$(installed_nvcc_flags)|' $< >$@
