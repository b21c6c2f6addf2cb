COMMAND_TESTS += tests/study/test_cases.py tests/study/test_processes.py tests/study/test_sunlight.py \
    tests/study/test_study_output.py tests/study/test_real_weather.py
EXTRA_DIST += tests/study/conftest.py
