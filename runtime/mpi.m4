# MPI: what the compiler wrapper would add. Only the program takes it, so libhetchem links no MPI unless CC does.
AC_ARG_VAR([MPICC], [MPI's compiler wrapper, which is asked for its flags (mpicc)])
AC_ARG_VAR([MPIRUN], [its launcher, for the tests (MPICC, with mpirun for mpicc)])
AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, in place of the wrapper's])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of the wrapper's])

# HC_LINK_MPI(FLAGS, DECLARATIONS, STATEMENTS, IF-SO, IF-NOT)
AC_DEFUN([HC_LINK_MPI], [
    saved_cppflags=$CPPFLAGS saved_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$1 $MPI_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>
        $2]], [[MPI_Init(0, 0); $3]])], [$4], [$5])
    CPPFLAGS=$saved_cppflags LIBS=$saved_libs])

# The wrappers of Open MPI, MPICH and their descendants all print their command for -show.
ask_mpi_wrapper() {
    eval "set -- $($MPICC -show 2>&AS_MESSAGE_LOG_FD)"
    for word; do
        AS_CASE([$last_word/$word],
            [-Xlinker/*], [MPI_LIBS="$MPI_LIBS -Wl,$word"],
            [AS_CASE([$word],
                [-I* | -D*], [MPI_CFLAGS="$MPI_CFLAGS $word"],
                [-L* | -l* | -Wl,* | -pthread], [MPI_LIBS="$MPI_LIBS $word"])])
        last_word=$word
    done
}

AC_MSG_CHECKING([for MPI])
AS_IF([test -n "$MPI_CFLAGS$MPI_LIBS"], [mpi_origin="MPI_CFLAGS and MPI_LIBS"],
      [test -z "$MPICC"], [HC_LINK_MPI([], [], [], [mpi_origin=$CC], [MPICC=mpicc])])
AS_IF([test -z "$mpi_origin"], [mpi_origin="$MPICC -show" && ask_mpi_wrapper])
HC_LINK_MPI([], [], [], [AC_MSG_RESULT([from $mpi_origin])],
    [AC_MSG_ERROR([no MPI program links with the flags from $mpi_origin; name MPI's compiler wrapper in MPICC or CC])])
AS_IF([test -z "$MPIRUN"], [MPIRUN=$(AS_ECHO(["${MPICC:-$CC}"]) | sed -n 's,mpicc\([[^/ ]]*\)$,mpirun\1,p')])
: "${MPIRUN:=mpirun}"

# A StarPU or a PnetCDF that was built for another MPI links, and crashes at its first call.
AC_DEFUN([HC_CHECK_ONE_MPI], [
    HC_LINK_MPI([$STARPU_LIBS $PNETCDF_LIBS], [void starpu_mpi_shutdown(void), ncmpi_inq_libvers(void);],
        [starpu_mpi_shutdown(); ncmpi_inq_libvers();],
        [mpi_libraries=$(ldd ./conftest$EXEEXT | awk '$[]1 ~ /^libmpi(ch)?\.so/ { printf "%s%s", n++ ? " and " : "", $[]1 }')],
        [AC_MSG_ERROR([StarPU and PnetCDF do not link with the MPI from $mpi_origin; see config.log])])
    AS_CASE([$mpi_libraries], [*" and "*],
        [AC_MSG_ERROR([the program would load $mpi_libraries; build StarPU and PnetCDF with the MPI from $mpi_origin])])])
