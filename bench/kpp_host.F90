! A host for compare.py, which builds it on KPP's modules or on hetchem's, both under the name mech.
! With OWN_RATES it calls Update_RCONST for each cell. With IN_BATCHES it can call INTEGRATE_CELLS.
!
! Arguments: two files, and numbers. The first file has, for each cell, C, RCONST, the first step, TEMP and SUN; the
! second gets C and the count of steps. The output is the least CPU time of a pass, in s.
program kpp_host
  use mech_Model
  use mech_Initialize, only: Initialize
  implicit none
  real(dp), allocatable :: given(:, :), state(:, :), constants(:, :), first_steps(:)
  integer, allocatable :: counts(:, :), codes(:)
  real(dp) :: duration, threshold, began, ended, best, rcntrl(20)
  integer :: cells, passes, batch, pass, cell, file, icntrl(20)
  character(4096) :: path

  call Initialize()
  icntrl = 0
  rcntrl = 0
  cells = nint(number(3))
  passes = nint(number(4))
  duration = number(5)
  RTOL = number(6)
  ATOL = number(7)
  icntrl(3) = nint(number(8))
  threshold = number(9) ! of auto-reduction, or 0
  batch = nint(number(10)) ! cells in a call of INTEGRATE_CELLS, or 0
  icntrl(1) = 1
  icntrl(15) = -1
  if (threshold > 0) icntrl(12) = 1
  rcntrl(12) = threshold

  allocate (given(NSPEC + NREACT + 3, cells), counts(20, cells), codes(cells))
  call get_command_argument(1, path)
  open (newunit=file, file=path, access='stream', status='old')
  read (file) given
  close (file)
  constants = given(NSPEC + 1:NSPEC + NREACT, :)
  first_steps = given(NSPEC + NREACT + 1, :)

  best = huge(best)
  do pass = 1, passes
    state = given(:NSPEC, :)
    call cpu_time(began)
    do cell = 1, cells, max(batch, 1)
      if (batch == 0) call solve_one(cell)
#ifdef IN_BATCHES
      if (batch > 0) call solve_batch(cell, min(cell + batch - 1, cells))
#endif
    end do
    call cpu_time(ended)
    best = min(best, ended - began)
  end do

  call get_command_argument(2, path)
  open (newunit=file, file=path, access='stream', status='replace')
  write (file) (state(:, cell), real(merge(counts(Nstp, cell), -1, codes(cell) == 1), dp), cell=1, cells)
  close (file)
  print *, best

contains

  real(dp) function number(place)
    integer, intent(in) :: place
    character(64) :: text
    call get_command_argument(place, text)
    read (text, *) number
  end function

  subroutine solve_one(i)
    integer, intent(in) :: i
    real(dp) :: rstatus(20)
    C = state(:, i)
#ifdef OWN_RATES
    TEMP = given(NSPEC + NREACT + 2, i)
    SUN = given(NSPEC + NREACT + 3, i)
    call Update_RCONST()
#else
    RCONST = constants(:, i)
#endif
    rcntrl(3) = first_steps(i)
    call INTEGRATE(0.0_dp, duration, icntrl, rcntrl, counts(:, i), rstatus, codes(i))
    state(:, i) = C
  end subroutine

#ifdef IN_BATCHES
  subroutine solve_batch(i, j)
    integer, intent(in) :: i, j
    call INTEGRATE_CELLS(0.0_dp, duration, state(:, i:j), constants(:, i:j), ATOL, RTOL, icntrl, rcntrl, &
                         ISTATUS_U=counts(:, i:j), IERR_U=codes(i:j), HSTART_U=first_steps(i:j))
  end subroutine
#endif
end program
