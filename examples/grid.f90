! An hour of SAPRC-99 on a host model's grid. With KPP this would be a loop over the cells:
!
!   do k = 1, nz
!     do j = 1, ny
!       do i = 1, nx
!         C(1:NVAR) = chem(i, j, k, :)
!         TEMP = weather(i, j, k, 1)
!         call Update_RCONST()
!         call INTEGRATE(time, time + step)
!         chem(i, j, k, :) = C(1:NVAR)
!       end do
!     end do
!   end do
program grid
  use, intrinsic :: iso_fortran_env, only: real64, error_unit
  use hetchem
  implicit none

  integer, parameter :: nx = 2, ny = 1, nz = 2
  real(real64), parameter :: time = 12 * 3600, step = 3600
  type(hc_mechanism) :: mechanism
  type(hc_solver) :: solver
  real(real64), allocatable :: chem(:, :, :, :) ! with a halo, as hosts have
  real(real64) :: weather(nx, ny, nz, 1)
  integer :: status, species, ozone, i, j, k
  character(2048) :: message

  call mechanism%load('saprc99', status, message=message)
  call check()
  call solver%create(mechanism, status, inputs=['TEMP'], message=message)
  call check()

  allocate (chem(0:nx + 1, 0:ny + 1, nz, mechanism%species_count()))
  do species = 1, mechanism%species_count()
    chem(:, :, :, species) = mechanism%initial_value(species)
  end do
  weather = reshape([280, 290, 300, 310], shape(weather))

  call solver%solve(chem(1:nx, 1:ny, :, :), time, step, status, inputs=weather, message=message)
  call check()

  ozone = mechanism%species_index('O3')
  print '(i0, " K: ", es22.16, " molecule cm-3 of ozone")', &
    (((nint(weather(i, j, k, 1)), chem(i, j, k, ozone), i=1, nx), j=1, ny), k=1, nz)
  call solver%free()
  call mechanism%free()

contains

  subroutine check()
    if (status == HC_OK) return
    write (error_unit, '(a)') trim(message)
    error stop
  end subroutine
end program
