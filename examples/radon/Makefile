# For an installed hetchem whose lib/pkgconfig is on PKG_CONFIG_PATH.
CFLAGS += $(shell pkg-config --cflags hetchem-model)
LDLIBS += $(shell pkg-config --libs hetchem-model) -Wl,-rpath,$(shell pkg-config --variable=libdir hetchem-model)

radon: radon.o radon_kernels.kernel.o
radon.o: radon.h
include $(shell pkg-config --variable=make_fragment hetchem-model)
