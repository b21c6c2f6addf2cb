# Sources of ppm/.
