! Any section, by any name, gives the values of a whole array and leaves all around it alone. The test puts this
! in a program that has a solver with 3 species, 1 input and 6 reactions, and names the kind wp.
type :: cell
  real(wp) :: value = -7
  integer :: status = -7
end type
real(wp) :: y0(2, 3, 2, 3), x0(2, 3, 2, 1), y1(2, 3, 2, 3), f1(2, 3, 2, 6), h1(2, 3, 2)
real(wp), target :: y(0:5, 0:5, 2, 3), x(0:5, 0:5, 2, 1), f(0:5, 0:5, 2, 6), h(0:5, 0:5, 2)
real(wp), pointer :: py(:, :, :, :), px(:, :, :, :), pf(:, :, :, :), ph(:, :, :)
integer, target :: s(0:5, 0:5, 2)
integer, pointer :: ps(:, :, :)
type(cell), target :: cy(2, 3, 2, 3), cx(2, 3, 2, 1), cf(2, 3, 2, 6), ch(2, 3, 2)
integer :: i

call create()
y0 = reshape([(1e8_wp * i, i=1, size(y0))], shape(y0))
x0 = reshape([(200._wp + i, i=1, size(x0))], shape(x0))
y1 = y0
h1 = 0
call solver%solve(y1, 4d4, 6d2, status, x0, h1, f1)
if (status /= HC_OK .or. any(y1 == y0)) error stop 'whole arrays'

call reset()
associate (ay => y(1:2, 1:3, :, :), ax => x(1:2, 1:3, :, :), af => f(1:2, 1:3, :, :), ah => h(1:2, 1:3, :), &
    as => s(1:2, 1:3, :))
  call fill(ay, ax, ah)
  call solver%solve(ay, 4d4, 6d2, status, ax, ah, af, as)
  call verify(ay, af, ah, as, 'inside halos')
end associate

call reset()
associate (ay => y(4:1:-3, 5:0:-2, :, :), ax => x(1:3:2, 3:1:-1, :, :), af => f(2:1:-1, 1:3, :, 6:1:-1), &
    ah => h(0:5:5, 1:3, 2:1:-1), as => s(2:1:-1, 0:4:2, :))
  call fill(ay, ax, ah)
  call solver%solve(ay, 4d4, 6d2, status, ax, ah, af, as)
  call verify(ay, af, ah, as, 'reversed and strided')
end associate

call reset()
py => y(4:1:-3, 1:3, :, :); px => x(1:2, 1:3, :, :); pf => f(1:2, 0:4:2, :, :); ph => h(1:2, 1:3, :)
ps => s(1:2, 3:1:-1, :)
call fill(py, px, ph)
call solver%solve(py, 4d4, 6d2, status, px, ph, pf, ps)
call verify(py, pf, ph, ps, 'pointers')

call reset()
associate (ay => y(1, 1:3, 2, :), ax => x(1, 3:1:-1, 2, :), af => f(1, 1:3, 2, :), ah => h(1, 1:3, 2), &
    as => s(1, 1:3, 2))
  ay = y0(1, :, 2, :); ax = x0(1, :, 2, :); ah = 0
  call solver%solve(ay, 4d4, 6d2, status, ax, ah, af, as)
  if (any(ay /= y1(1, :, 2, :)) .or. any(af /= f1(1, :, 2, :)) .or. any(ah /= h1(1, :, 2)) .or. any(as /= 0) .or. &
    count(y /= -7) + count(f /= -7) + count(h /= -7) + count(s /= -7) /= 33) error stop 'a list'
end associate

associate (ay => cy%value, ax => cx%value, af => cf%value, ah => ch%value, as => ch%status)
  cy%value = y0; cx%value = x0; ch%value = 0
  call solver%solve(ay, 4d4, 6d2, status, ax, ah, af, as)
end associate
if (any(cy%value /= y1) .or. any(cf%value /= f1) .or. any(ch%value /= h1) .or. any(ch%status /= 0) .or. &
  any(cy%status /= -7) .or. any(cf%status /= -7)) error stop 'components'

call solver%solve(f1(:, :, :, 1:3), 4d4, 6d2, status, x0, fluxes=f1)
if (status /= HC_BAD_INPUT) error stop 'arrays that overlap'

contains

subroutine reset()
  y = -7; x = -7; f = -7; h = -7; s = -7
end subroutine

subroutine fill(state, inputs, steps)
  real(wp), intent(out) :: state(:, :, :, :), inputs(:, :, :, :), steps(:, :, :)
  state = y0; inputs = x0; steps = 0
end subroutine

subroutine verify(state, fluxes, steps, statuses, what)
  real(wp), intent(in) :: state(:, :, :, :), fluxes(:, :, :, :), steps(:, :, :)
  integer, intent(in) :: statuses(:, :, :)
  character(*), intent(in) :: what

  if (status == HC_OK .and. all(state == y1) .and. all(fluxes == f1) .and. all(steps == h1) .and. all(statuses == 0) &
    .and. count(y /= -7) + count(f /= -7) + count(h /= -7) + count(s /= -7) == 11 * size(steps)) return
  print '(a)', what
  error stop
end subroutine
