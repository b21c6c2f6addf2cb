"""hetchem check: counts, inputs, and one planted fault for each kind of finding."""

import pytest
from box_tools import one_line, survey, write_kpp

CYCLE = ["A = B : 1.0d-3;", "B = A : 1.0d-3;"]


def test_a_sound_mechanism_has_its_counts_and_no_warning(hetchem, tmp_path):
    equations = ["<up> O + O2 = O3 : 1.5d-14;", "O3 + hv = O + O2 : 0.5*J(2);"]
    name = write_kpp(tmp_path / "m.kpp", equations, variable="O=O O3=3O", fixed="O2=2O", initial="O2 = 5e18;")
    found = survey(hetchem, name)
    assert (found["variable_species"], found["fixed_species"]) == (["O", "O3"], ["O2"])
    assert (found["reactions"], found["jacobian_nonzeros"], found["lu_nonzeros"]) == (2, 4, 4)
    assert (found["inputs"], found["missing"], found["warnings"]) == (["J(2)"], ["J(2)"], [])
    assert "rate_constants" not in found

    found = survey(hetchem, name, "--set", "j(2)=0.25")
    assert (found["inputs"], found["missing"], found["rate_constants"]) == (["J(2)"], [], [1.5e-14, 0.125])
    assert found["values"] == {"O": 0, "O3": 0, "O2": 5e18, "J(2)": 0.25}
    sides = {"reactants": [["O", 1], ["O2", 1]], "products": [["O3", 1]]}
    assert (
        found["equations"][0] == {"number": 1, "tag": "up", "file": name, "line": 4, "rate_constant": 1.5e-14} | sides
    )
    assert "2 variable species, 1 fixed species, 2 reactions" in hetchem("check", name).stdout


@pytest.mark.parametrize(
    ("equations", "variable", "words"),
    [
        (CYCLE, "A B IDLE", "m.kpp:1: species IDLE is unused"),
        ([*CYCLE, "A = END : 1.0;"], "A B END", "m.kpp:1: species END is never lost"),
        ([*CYCLE, "FUEL = A : 1.0;"], "A B FUEL", "m.kpp:1: species FUEL is never made"),
        ([*CYCLE, "A + CAT = B + CAT : 1d-12;"], "A B CAT", "species CAT is never made and never lost"),
        (
            [*CYCLE, "A = 0.5 B + 0.5 B : 1.0;"],
            "A B",
            "m.kpp:6: reaction 3 (A = 0.5 B + 0.5 B) is a duplicate of reaction 1",
        ),
        ([*CYCLE, "A = - 0.1 B : 1.0;"], "A B", "has the negative product B"),
        ([*CYCLE, "A = 2 B : 1.0;"], "A=N+2O B=2O+N", "does not balance its atoms: 1 N in, 2 out; 2 O in, 4 out"),
        ([*CYCLE, "A = 2 B : 1.0 - TEMP/100;"], "A B", "negative rate constant at 298 K: -1.98"),
        ([*CYCLE, "A = 2 B : LOG(200 - TEMP);"], "A B", "not finite at 298 K"),
        (
            [*CYCLE, "A + B = B : 2d-12*EXP(2980/TEMP);"],
            "A B",
            "4.41e-08 cm3 molecule-1 s-1 at 298 K, above the collision",
        ),
        ([*CYCLE, "2 A + B = B : 2d-12;"], "A B", "cm6 molecule-2 s-1"),
        (
            [*CYCLE, "A = 2 B : EXP(-300/TEMPP);"],
            "A B",
            "m.kpp:6: nothing defines TEMPP, so it is an input; did you mean TEMP?",
        ),
        ([*CYCLE, "A = 2 B : ARR_abx(1.0, 2.0);"], "A B", "ARR_abx"),
    ],
)
def test_each_planted_fault_is_the_only_finding(hetchem, tmp_path, equations, variable, words):
    (warning,) = survey(hetchem, write_kpp(tmp_path / "m.kpp", equations, variable))["warnings"]
    assert words in warning
    assert warning in hetchem("check", "m.kpp").stdout


def test_a_rate_constant_that_is_not_finite_leaves_valid_json(hetchem, tmp_path):
    name = write_kpp(tmp_path / "m.kpp", ["A = B : 1/TEMP;", "B = A : SQRT(TEMP - 1);"])
    assert survey(hetchem, name, "--set", "TEMP=0")["rate_constants"] == [None, None]


def test_unknown_functions_are_missing_until_the_rate_is_supplied(hetchem, tmp_path):
    name = write_kpp(tmp_path / "m.kpp", ["<X> A = B : uptake(0.1, 2*TEMP);", "B = A : 2.0;"])
    found = survey(hetchem, name)
    assert any("uptake" in missing for missing in found["missing"])
    assert not any("uptake" in name for name in found["inputs"])
    assert survey(hetchem, name, "--set", "k(X)=3")["rate_constants"] == [3, 2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([], "one mechanism"), (["absent.kpp"], "absent.kpp"), (["m.kpp", "--set", "TEMPP=1"], "TEMP"), (["-x"], "-x")],
)
def test_bad_usage_is_refused(hetchem, tmp_path, arguments, words):
    write_kpp(tmp_path / "m.kpp", CYCLE)
    assert words in one_line(hetchem("check", *arguments, status=2))


@pytest.mark.parametrize("light", ["SUN", "j(Pj_a)", "PHOTOL(3)"])
def test_a_photolysis_duplicates_only_another_photolysis(hetchem, tmp_path, light):
    equations = [*CYCLE, f"A + hv = B : 0.5*{light};", "A = B : J(7);"]
    (warning,) = survey(hetchem, write_kpp(tmp_path / "m.kpp", equations))["warnings"]
    assert "reaction 4 (A = B) is a duplicate of reaction 3" in warning
