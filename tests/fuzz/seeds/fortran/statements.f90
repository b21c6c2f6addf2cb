real :: v(4), x(2) = (/1, 2/), u(2, 2)
parameter (m = 2)
character*4 :: s = 'A'
#ifdef HOST
k = 1
#elif !defined(OTHER) || 0
k = ARR2(1e-12, 300, TEMP)*SUN + j(Pj_no2) + HET(ind_B, 1)
#endif
TSTART = 12*3600; C(ind_M) = 2.5e19*CFACTOR
do 10 i = 1, 4
10 v(i) = 2**i/3 + mod(i, m)
do while (i > 0); i = i - 1; enddo
where (v > 1)
  v = 0
elsewhere
  v = f(v)
end where
u(:, 1) = x; u(1, :) = v(2:3) - minval(v)
if (TEMP < 200) goto 20
read (*, *) y
call outside(k, RCONST(1))
if (trim(s) == 'A ') k = Y(ind_A)
20 print *, "it's", k
