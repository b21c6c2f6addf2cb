# Sources of tests/run/.
