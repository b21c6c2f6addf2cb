/* Included first by a CPU build of the gas sweep. On x86, gcc leaves independent chains of arithmetic one after another
 * unless it is asked to interleave them, which is a tenth faster here. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-math-errno")
#endif
