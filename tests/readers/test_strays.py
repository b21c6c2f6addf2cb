"""What KPP passes over is passed over with a warning, unless the author may have meant something by it."""

import json

import pytest

HEAD = "#DEFVAR A; B; D; E;\n#INITVALUES A = 1e9; E = 1;\n#EQUATIONS\n"
CLEAN = "A + E = 0.4 B + 0.6 D : 1.5e-3;"


@pytest.fixture
def box(hetchem, tmp_path):
    def run(text, status=0):
        (tmp_path / "m.kpp").write_text(HEAD + text)
        return hetchem("box", "--mechanism", "m.kpp", "--duration", 600, status=status)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "A + E = 0.4 B + 0.6 D} : 1.5e-3;",
        "A + E = 0.4 B + 0.6 D : 1.5e-3};",
        "A + E = 0.4 B + & 0.6 D : 1.5e-3;",
        "A + E = 0.4 (B) + 0.6 D, : 1.5e-3;",
        "A + E => 0.4 B + 0.6 D : 1.5e-3;",
        "A\u200b + E = 0.4 B + 0.6 D : 1.5e-3;",
        "} " + CLEAN,
        CLEAN + " .",
        CLEAN + " #LOOKATALL all of them",
    ],
)
def test_a_stray_character_changes_nothing_but_is_pointed_out(box, text):
    result = box(text)
    assert result.stdout == box(CLEAN).stdout
    assert "m.kpp:4" in result.stderr
    assert "passed over" in result.stderr


@pytest.mark.parametrize(
    "products", ["0,4 B + 0.6 D", "0.5 (B + D)", "1/2 B + D", "40% B + D", "B \u2013 0.6 D", "B, D", "B & D"]
)
def test_a_character_that_may_mean_something_is_refused(box, products):
    assert "m.kpp:4" in box(f"A = {products} : 1.5e-3;", status=2).stderr


def test_species_to_fix_may_be_listed_with_commas(hetchem, tmp_path):
    (tmp_path / "m.kpp").write_text(f"{HEAD}{CLEAN}\n#SETFIX A, E\n#LOOKATALL\n")
    assert json.loads(hetchem("check", "m.kpp", "--json").stdout)["fixed_species"] == ["A", "E"]


def test_a_mechanism_whose_species_are_all_fixed_is_counted(hetchem, tmp_path):
    (tmp_path / "m.kpp").write_text("#DEFFIX X; Y;\n#EQUATIONS X = Y : 1e-3;\n#INITVALUES X = 2; Y = 1;")
    found = json.loads(hetchem("check", "m.kpp", "--json").stdout)
    assert (found["reactions"], found["variable_species"], found["rate_constants"]) == (1, [], [1e-3])
