# Sources of mechanisms/checks/.
