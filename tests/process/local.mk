COMMAND_TESTS += tests/process/test_radon.py
