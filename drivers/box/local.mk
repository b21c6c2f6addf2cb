# Sources of drivers/box/.
