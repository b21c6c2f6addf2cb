# What the program needs beyond the chemistry library.
PKG_CHECK_MODULES([STARPU], [starpumpi-1.4], [], [PKG_CHECK_MODULES([STARPU], [starpumpi-1.3])])
PKG_CHECK_MODULES([MPI], [mpi-c])
PKG_CHECK_MODULES([HWLOC], [hwloc])
PKG_CHECK_MODULES([PNETCDF], [pnetcdf])
