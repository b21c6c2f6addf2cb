# Sources of tests/readers/.
