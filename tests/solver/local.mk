# Sources of tests/solver/.
