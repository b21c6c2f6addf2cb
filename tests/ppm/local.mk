# Sources of tests/ppm/.
