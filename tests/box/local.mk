COMMAND_TESTS += tests/box/test_box.py tests/box/test_cases.py tests/box/test_check.py tests/box/test_csv.py \
    tests/box/test_musica.py
EXTRA_DIST += tests/box/box_tools.py tests/box/musica tests/cases
