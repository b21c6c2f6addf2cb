C     Each LAWn takes a temperature. The tests compile this file, and
*     compare.
      BLOCK DATA START
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /AIR/ DENS, WATER, NBIN
      DATA DENS, WATER /2.5D0, 0.25D0/, NBIN /7/
      END
      DOUBLE PRECISION FUNCTION LAW1(T)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      N = T/9
      LAW1 = N/2 + T/2
     &     + 1/2
     1     + 2**(-1)
      END
      DOUBLE PRECISION FUNCTION LAW2(T)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /AIR/ WATER, DENS, M
      LAW2 = WATER*T + DENS + M/2
      END
      DOUBLE PRECISION FUNCTION LAW3(T)
      IMPLICIT REAL*8 (A-H,K,O-Z)
      K(A, B) = A*DEXP(-B/T)
      NEAR(X) = X + 0.5D0
      LAW3 = K(2D0, 1D2) + NEAR(T/7)/2
      END
      DOUBLE PRECISION FUNCTION LAW4(T)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (N = 4, HALF = 1D0/2)
      DIMENSION EDGE(N), W(N)
      DATA (EDGE(I), I = 1, N) /2D2, 2.3D2, 2.6D2, 4D2/, W /3*1D0, 5D0/
      DO 10 I = 2, N
         IF (T .LT. EDGE(I)) GO TO 20
   10 CONTINUE
   20 LAW4 = I*HALF + W(I)
      END
      DOUBLE PRECISION FUNCTION LAW5(T)
      DOUBLE PRECISION T
      LAW5 = 0
      IF (T - 250.5D0) 1, 2, 3
    1 LAW5 = LAW5 + 1
    2 LAW5 = LAW5 + 10
      GOTO (4, 3), INT(T/240) + 1
    3 LAW5 = LAW5 + 100
    4 RETURN
      END
      DOUBLE PRECISION FUNCTION LAW6(T)
      DOUBLE PRECISION T
      J = IDNINT(T)
      LAW6 = MOD(J, 7)/2 + DFLOAT(J)/4 + MAX0(J, 240)/7                 LAW00060
	LAW6 = LAW6 + DMAX1(T, 2.4D2)
	1 *2
      END
