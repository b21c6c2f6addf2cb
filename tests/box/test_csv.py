"""Tables as people save them give the clean table's result, or a message that names the cause."""

import math

import pytest
from box_tools import columns, one_line, write_kpp

CLEAN = 'A,"HET(ind_A,1)"\n1.5e9,0.002\n2250,1.25e-3\n'

FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "tabs": "A\tHET(ind_A,1)\n1.5e9\t0.002\n2250\t1.25e-3\n",
    "letter case": CLEAN.swapcase(),
    "semicolons": "A;HET(ind_A,1)\n1.5e9;0.002\n2250;1.25e-3\n",
    "decimal commas": "A;HET(ind_A,1)\n1,5e9;0,002\n2250;1,25e-3\n",
    "both marks": "A;HET(ind_A,1)\n1.5e9;0,002\n2250;1.25e-3\n",
    "quoted decimal commas": 'A,"HET(ind_A,1)"\n"1,5e9","0,002"\n2250,"1,25e-3"\n',
    "quoted and padded": ' " A " ,  "HET(ind_A,1)"\t\n "1.5e9" , 0.002 \n+2250., .00125\n',
    "blank rows": '\n\nA,"HET(ind_A,1)"\n\n1.5e9,0.002\n,\n   \n2250,1.25e-3\n\n,\n',
    "empty last columns": CLEAN.replace("\n", ",,\n"),
    "title": "Campagne d'été; site A, 2024\n2024\n\n" + CLEAN,
    "title that names a species": "A,and its uptake\n" + CLEAN,
    "excel's separator line": "sep=;\nA;HET(ind_A,1)\n1,5e9;0,002\n2250;0,00125\n",
    "fortran exponents": CLEAN.replace("e9", "D+09").replace("e-3", "d-3"),
    "numpy's header and a comment": f"# {CLEAN}# the end\n",
}

REFUSALS = {
    "A,TEMQ\n1,2\n": ["cells.csv:1:", "column 2", "TEMQ"],
    "Title\nAA,BB\n1,2\n": ["cells.csv:2:", "AA"],
    "A,Remarks\n1,checked\n": ["cells.csv:1:", "unknown", "Remarks"],
    "A,a\n1,2\n": ["cells.csv:1:", "repeats"],
    ",A\n0,2\n": ["cells.csv:1:", "column 1 needs a name"],
    "A,B\n1,2\n\n,4\n": ["cells.csv:4:", "row 2", "empty", "column A"],
    "A,B\r\n1,2\r\n3\r\n": ["cells.csv:3:", "row 2", "empty", "column B"],
    "A,B\n1,5,2,5\n": ["cells.csv:2:", "more cells", "decimal commas"],
    "A,B\nppb,ppb\n1,2\n": ["cells.csv:2:", "'ppb'", "column A"],
    "A,B\n1,NaN\n": ["cells.csv:2:", "'NaN'", "column B"],
    "A,B\n1,1e999\n": ["cells.csv:2:", "1e999"],
    "A;B\n1.234,5;2\n": ["cells.csv:2:", "thousands"],
    "A;B\n1,5;2\n1.234;2\n": ["cells.csv:3:", "ambiguous"],
    'A,B\n"1,234",2\n': ["cells.csv:2:", "thousands"],
    'A,B\n1,2\n"3,4\n5,6\n': ["cells.csv:3:", "never closed"],
    "1,2\n3,4\n": ["cells.csv:1:", "column names"],
    "1,2\nA,B\n3,4\n": ["cells.csv:1:", "above the header"],
    "A,B\n": ["cells.csv:1:", "at least one row"],
    "": ["cells.csv", "header"],
}


@pytest.fixture
def solve(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["A = B : HET(ind_A,1);"])

    def run(text, encoding="utf-8", **options):
        (tmp_path / "cells.csv").write_bytes(text.encode(encoding))
        return hetchem("box", "--mechanism", "m.kpp", "--cells", "cells.csv", "--duration", 100, **options)

    return run


def test_the_clean_form_has_the_exact_answer(solve):
    assert columns(solve(CLEAN).stdout)["A"] == pytest.approx([1.5e9 * math.exp(-0.2), 2250 * math.exp(-0.125)], 1e-3)


@pytest.mark.parametrize("form", FORMS)
def test_saved_form_reads_like_the_clean_one(solve, form):
    assert solve(FORMS[form]).stdout == solve(CLEAN).stdout


def test_accents_in_a_title_may_be_in_a_windows_code_page(solve):
    assert solve(FORMS["title"], "cp1252").stdout == solve(CLEAN).stdout


@pytest.mark.parametrize("text", REFUSALS)
def test_refusal_names_the_place_and_the_cause(solve, text):
    message = one_line(solve(text, status=2))
    assert [words for words in REFUSALS[text] if words not in message] == [], message
