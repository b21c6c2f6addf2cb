COMMAND_TESTS += tests/python/test_package.py tests/python/test_plot.py
EXTRA_DIST += tests/python/from_checkout.py
