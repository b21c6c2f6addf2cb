module laws
  type state
    real :: area(2); integer :: n; logical :: wet
  end type
  integer, parameter :: n = 3, primes(*) = [2, 3, 5]
  real(dp), dimension(0:n, 2) :: table = reshape((/ (0.5d0*i, i = 1, 8) /), [4, 2])
  interface g; module procedure g1, g2; end interface
contains
  recursive real*8 function g2(m, y) result(r)
    integer, intent(in) :: m
    real, optional :: y(:)
    if (m .le. 0 .or. .not. present(y)) then
      r = 1._dp; return
    else if (m == 1) then
      r = sum(y(1:size(y))) + table(int(TEMP), 1)
    else
      r = g2(m - 1, y=y)**-2.5 * &
        & max(C(ind_A), 1e-3, real(m, dp))
    end if
  end function
  elemental function f(t)
    real w(3); data w /1., 2*-2./
    outer: do i = 3, 1, -1
      if (t > w(i)) exit
      if (t < 0) cycle
      call bump(w, host%area(2))
    end do outer
    select case (i)
    case (:1, 3); f = merge(w(1), atan(t), t /= 0)
    case default; stop 'no'
    end select
  contains
    subroutine bump(a, by)
      real :: a(n)
      a(::2) = a(::2) + by*t
    end subroutine
  end function
end module
