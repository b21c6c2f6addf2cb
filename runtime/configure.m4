# What the program needs beyond the chemistry library.
AC_ARG_WITH([starpu], [AS_HELP_STRING([--with-starpu=PREFIX], [a StarPU of your own, as scripts/build-starpu makes])])
AS_CASE([$with_starpu], [''|yes], [], [
    AS_IF([test ! -d "$with_starpu/lib/pkgconfig"], [AC_MSG_ERROR([--with-starpu: no StarPU in $with_starpu])])
    export PKG_CONFIG_PATH="$with_starpu/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
    starpu_path="-Wl,-rpath,$with_starpu/lib"])
PKG_CHECK_EXISTS([starpumpi-1.4], [starpu_module=starpumpi-1.4], [starpu_module=starpumpi-1.3])
PKG_CHECK_MODULES([STARPU], [$starpu_module])
STARPU_LIBS="$STARPU_LIBS $starpu_path"
AC_SUBST([STARPU_CORE_LIBS], ["$($PKG_CONFIG --libs "starpu-${starpu_module#*-}") $starpu_path"])
m4_include([runtime/mpi.m4])
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2])
PKG_CHECK_MODULES([PNETCDF], [pnetcdf])
HC_CHECK_ONE_MPI
STARPU_CFLAGS="$STARPU_CFLAGS -DCL_TARGET_OPENCL_VERSION=120"

# HC_STARPU_HAS(FEATURE, IF-SO, IF-NOT)
AC_DEFUN([HC_STARPU_HAS], [
    saved_cppflags=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS `$PKG_CONFIG --cflags-only-I $starpu_module`"
    AC_CHECK_DECL([STARPU_USE_$1], [$2], [$3], [#include <starpu_config.h>])
    CPPFLAGS=$saved_cppflags])

AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [leave out the OpenCL codelets])])
opencl_lacks=
AS_IF([test "$with_opencl" = no], [opencl_lacks="--without-opencl was given"], [
    HC_STARPU_HAS([OPENCL], [], [opencl_lacks="this StarPU has no OpenCL"])
    PKG_CHECK_MODULES([OPENCL], [OpenCL], [], [opencl_lacks="the OpenCL headers and loader are missing"])])
AS_IF([test -z "$opencl_lacks"], [AC_DEFINE([HC_WITH_OPENCL], [1], [Whether the OpenCL codelets are built.])],
      [test "$with_opencl" = yes], [AC_MSG_ERROR([--with-opencl: $opencl_lacks])])
AM_CONDITIONAL([WITH_OPENCL], [test -z "$opencl_lacks"])

AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda],
    [leave out the CUDA codelets, which are built if nvcc and a StarPU with CUDA are found])])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([CUDA_ARCHITECTURES], [the GPUs to compile for; newer ones use the PTX of the last (80 90)])
: "${CUDA_ARCHITECTURES=80 90}"
cuda_lacks=
AS_IF([test "$with_cuda" = no], [cuda_lacks="--without-cuda was given"], [
    AC_PATH_PROG([NVCC], [nvcc])
    AS_IF([test -z "$NVCC"], [cuda_lacks="nvcc is not on the PATH"], [
        HC_STARPU_HAS([CUDA], [], [cuda_lacks="this StarPU has no CUDA; scripts/build-starpu builds one that has"])])])
AS_IF([test -z "$cuda_lacks"], [
    cuda_home=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
    AC_CHECK_LIB([cudart], [cudaLibraryLoadData],
        [AC_SUBST([CUDA_LIBS], ["-L$cuda_home/lib64 -Wl,-rpath,$cuda_home/lib64 -lcudart"])],
        [cuda_lacks="CUDA 12.8 or later is needed"], [-L$cuda_home/lib64])])
AS_IF([test -z "$cuda_lacks"], [AC_DEFINE([HC_WITH_CUDA], [1], [Whether the CUDA codelets are built.])],
      [test "$with_cuda" = yes], [AC_MSG_ERROR([--with-cuda: $cuda_lacks])])
AM_CONDITIONAL([WITH_CUDA], [test -z "$cuda_lacks"])

starpu_version=$($PKG_CONFIG --modversion $starpu_module)
AC_MSG_NOTICE([StarPU: $starpu_version])
AC_MSG_NOTICE([OpenCL: ${opencl_lacks:+no, since }${opencl_lacks:-yes}])
AC_MSG_NOTICE([CUDA: ${cuda_lacks:+no, since }${cuda_lacks:-yes}])
