function f(t)
implicit real*8 (a-h, k), integer (i-j)
common /air/ p, q(2), n
data (q(i), i = 1, 2) /2*1d0/, p /-1./
s(x) = x*p
if (t - 1) 1, 2, 2
1 goto (2, 3), n
2 f = s(q(1))
3 end
