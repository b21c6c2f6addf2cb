COMMAND_TESTS += tests/process/test_radon.py
EXTRA_DIST += tests/process/leak.c
