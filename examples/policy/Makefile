# STARPU must name the StarPU that hetchem was built with, which `hetchem devices` shows.
STARPU = starpu-1.3

libhome.so: home.c
	$(CC) -O2 -shared -fPIC $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs $(STARPU))
