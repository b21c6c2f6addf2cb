"""A --define means what its author meant, or is refused."""

import csv
import io
from math import exp

import pytest

MECHANISM = """#DEFVAR A; B;
#DEFFIX X;
#EQUATIONS A + X = B : 1d-15*TEMP/300;
#INITVALUES A = 1e10; X = 1e11;
"""


@pytest.fixture
def box(hetchem, tmp_path):
    (tmp_path / "m.kpp").write_text(MECHANISM)

    def run(*definitions, status=0):
        options = [word for definition in definitions for word in ("--define", definition)]
        result = hetchem(
            "box", "--mechanism", "m.kpp", "--duration", 1000, "--set", "TEMP=300", *options, status=status
        )
        return result.stderr if status else float(next(csv.DictReader(io.StringIO(result.stdout)))["A"])

    return run


@pytest.mark.parametrize(
    ("definition", "lifetimes"),
    [
        ("k(1)=1/2*1e-15", 0.05),
        ("k(1)=2**(-1)*1e-15", 0.05),
        ("k(1) = (TEMP/1200)**(1/2)*1e-15", 0.05),
        ("X=MERGE(2e11, 0., TEMP >= 300)", 0.2),
        ("X=MERGE(2e11, 0., TEMP<=300 .AND. TEMP==300)", 0.2),
        ("X=MERGE(2e11, 3e11, TEMP/=300)", 0.3),
        ("X=(TEMP>=300)*2e11", 0.2),
        ("X=1e11*REAL(2, kind=8)", 0.2),
        ("X=1e9*TIME", 0.5),
        ("k(1)=1e-17*TIME", 0.5),
    ],
)
def test_a_definition_means_what_it_says(box, definition, lifetimes):
    assert box(definition) == pytest.approx(1e10 * exp(-lifetimes), rel=2e-3)


@pytest.mark.parametrize(
    ("definitions", "words"),
    [
        (["A=1e10+1e7*TIME"], "cannot follow TIME"),
        (["X=INT(TEMP)/7"], "may or may not drop the remainder"),
        (["X"], "needs NAME=VALUE"),
    ],
)
def test_a_definition_with_two_readings_is_refused(box, definitions, words):
    assert words in box(*definitions, status=2)
