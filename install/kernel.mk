# For GNU make: NAME.kernel.o is the file of kernels NAME.c, compiled for every kind of worker (docs/processes.md).
hetchem_build_kernel := $(dir $(lastword $(MAKEFILE_LIST)))build-kernel
%.kernel.o: %.c
	$(hetchem_build_kernel) $< $@

hetchem_default_goal := $(.DEFAULT_GOAL)
-include $(wildcard *.kernel.o.d */*.kernel.o.d)
.DEFAULT_GOAL := $(hetchem_default_goal)
