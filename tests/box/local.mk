# Sources of tests/box/.
