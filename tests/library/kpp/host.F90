! A host that builds on KPP's modules or on hetchem's. Each line of its input is one call, and gets a line of output for
! each cell: IERR, ISTATUS(1:8), RSTATUS(1:3), the variable species, and the rates of the reactions at the start.
program host
  use smog_Model
  use smog_Initialize, only: Initialize
  implicit none
  integer :: icntrl(20), cells, cell, ended
  real(dp) :: rcntrl(20), seconds, relative(NVAR), absolute(NVAR), passive, start(NSPEC), haze_factor
  real(dp), allocatable :: state(:, :), constants(:, :), rates(:, :), rstatus(:, :), first_steps(:)
  integer, allocatable :: istatus(:, :), ierr(:)
  character(8) :: way
  namelist /call/ way, cells, seconds, icntrl, rcntrl, relative, absolute, passive, haze_factor

  do
    way = 'one'
    cells = 1
    seconds = 1800
    icntrl = 0
    rcntrl = 0
    relative = 1e-3_dp
    absolute = 1
    passive = huge(passive)
    haze_factor = 1
    read (*, call, iostat=ended)
    if (is_iostat_end(ended)) exit
    if (ended /= 0) error stop 'bad input'
    RTOL = relative
    ATOL = absolute
    call Initialize(passive)
    start = C
    allocate (state(NSPEC, cells), constants(NREACT, cells), rates(NREACT, cells), first_steps(cells))
    allocate (istatus(20, cells), rstatus(20, cells), ierr(cells))

    !$omp parallel do schedule(dynamic)
    do cell = 1, cells
      call advance(cell)
    end do
#ifdef HETCHEM
    if (way == 'cells') call INTEGRATE_CELLS(TSTART, TSTART + seconds, state, constants, ATOL, RTOL, icntrl, rcntrl, &
                                             istatus, rstatus, ierr, HSTART_U=first_steps)
#endif
    do cell = 1, cells
      print '(9(i0, 1x), *(es20.11e3))', ierr(cell), istatus(:8, cell), rstatus(:3, cell), state(:NVAR, cell), rates(:, cell)
    end do
    deallocate (state, constants, rates, first_steps, istatus, rstatus, ierr)
  end do

contains

  subroutine advance(i)
    integer, intent(in) :: i
    real(dp) :: own(20), change(NVAR)

    C = start
    C(ind_NO2) = C(ind_NO2) * (1 + mod(i - 1, 7)**2)
    TEMP = 290 - mod(i - 1, 40)
    HAZE = merge(haze_factor, 1.0_dp, i == 1)
    TIME = TSTART
    call Update_SUN()
    call Update_RCONST()
    call Fun(C(:NVAR), C(NVAR + 1:), RCONST, change, rates(:, i))
    first_steps(i) = 10 * mod(i - 1, 3)
    own = rcntrl
    if (first_steps(i) > 0) own(3) = first_steps(i)

    if (way == 'one') call INTEGRATE(TSTART, TSTART + seconds, icntrl, own, istatus(:, i), rstatus(:, i), ierr(i))
    if (way == 'bare') call INTEGRATE(TIN=TSTART, TOUT=TSTART + seconds, ICNTRL_U=icntrl)
#ifdef HETCHEM
    if (way == 'wrf') then
      rates(:, i) = 0
      call smog_INTEGRATE(TSTART, TSTART + seconds, C(NVAR + 1:), C(:NVAR), RCONST, ATOL, RTOL, rates(:, i), &
                          ICNTRL_U=icntrl, RCNTRL_U=own, ISTATUS_U=istatus(:, i), RSTATUS_U=rstatus(:, i), IERR_U=ierr(i))
    end if
#endif
    state(:, i) = C
    constants(:, i) = RCONST
  end subroutine
end program
