"""hetchem check: counts, inputs, and one planted fault for each kind of finding."""

import json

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


def test_check_flags_a_rate_far_too_small(hetchem, tmp_path):
    equations = ["A + OH = B : 2d-14*EXP(-8900/TEMP);", "B = A + OH : 1d-3;"]
    (warning,) = survey(hetchem, write_kpp(tmp_path / "m.kpp", equations, "A B OH", initial=""))["warnings"]
    assert "e-27 cm3 molecule-1 s-1 at 298 K, too small" in warning


def size_warnings(found):
    return [warning for warning in found["warnings"] if "has a rate constant of" in warning]


@pytest.mark.parametrize("in_moles", [False, True])
@pytest.mark.parametrize(
    ("order", "small", "real", "large"), [(1, 1e-19, 1e-9, 1e17), (2, 1e-27, 1e-21, 1e-8), (3, 1e-50, 2e-38, 1e-20)]
)
def test_each_order_has_its_limits_in_the_mechanism_s_units(hetchem, tmp_path, in_moles, order, small, real, large):
    if in_moles:
        reactions = [
            {"type": "ARRHENIUS", "A": k * 6.022e17 ** (order - 1), "products": []}
            | {"reactants": [{"species name": "A", "coefficient": order}], "gas phase": "gas"}
            for k in (small, real, large)
        ]
        parts = {"species": [{"name": "A"}], "phases": [{"name": "gas", "species": [{"name": "A"}]}]}
        (tmp_path / "m.json").write_text(json.dumps({"version": "1.0.0", "reactions": reactions} | parts))
    else:
        write_kpp(tmp_path / "m.kpp", [f"{order} A = B : {k};" for k in (small, real, large)])
    fast, slow = size_warnings(survey(hetchem, "m.json" if in_moles else "m.kpp"))
    assert "reaction 3 " in fast and "above" in fast and "reaction 1 " in slow and "too small" in slow


@pytest.mark.parametrize(
    ("equations", "initial"),
    [
        (["A = B : 0;", "A + hv = B : 1d-30*SUN;", "A = B : 1d-40*C(ind_A);", "A + M = B : 1d-27;"], "A = 1e9;"),
        (["A + B = A : 26.6;", "A + A = B : 1.2d4;", "A + B + B = A : 1d-3;"], "A = 0.2;"),
    ],
    ids=["switched off or beside air", "ppm"],
)
def test_sound_rate_constants_raise_no_alarm(hetchem, tmp_path, equations, initial):
    assert not size_warnings(survey(hetchem, write_kpp(tmp_path / "m.kpp", equations, fixed="M", initial=initial)))


def test_rate_constants_are_printed_at_usual_conditions(hetchem, tmp_path):
    equations = ["A = B : 1d-3*TEMP;", "A = B : 1d-20*M*SUN;", "B = A : J(1);"]
    name = write_kpp(tmp_path / "m.kpp", equations)
    heading, *rows = hetchem("check", name).stdout.splitlines()[:4]
    assert all(words in heading for words in ("TEMP = 298", "M = 2.46e+19", "SUN = 1"))
    assert [row.partition("reaction")[0].strip() for row in rows] == ["2.980e-01", "2.460e-01", "no value"]
    found = survey(hetchem, name, "--set=TEMP=250")
    assert found["usual_conditions"] == {"TEMP": 250, "M": 2.46e19, "SUN": 1}
    assert found["usual_rate_constants"] == [0.25, pytest.approx(0.246), None]
    assert found["values"]["M"] is None and "M" in found["missing"] and "rate_constants" not in found


def test_warnings_are_grouped_by_kind(hetchem, tmp_path):
    ends = [f"END{i}" for i in range(40)]
    name = write_kpp(
        tmp_path / "m.kpp", [*CYCLE, *[f"A = {end} : 1;" for end in ends], CYCLE[0]], " ".join(["A B", *ends])
    )
    found = survey(hetchem, name)
    assert found["warning_kinds"] == {"Duplicate equations": 1, "Species that are never lost": 40}
    short, whole = hetchem("check", name).stdout, hetchem("check", name, "--all").stdout
    assert "never lost (40):" in short and "and 35 more" in short and short.count("can only build up") == 5
    assert len(found["warnings"]) == 41 and all(warning in whole for warning in found["warnings"])
