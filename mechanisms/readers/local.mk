# Sources of mechanisms/readers/.
