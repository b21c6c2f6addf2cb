"""With no options, a box is within 1% of an exact solution or of SciPy's Radau, for any mechanism and units."""

import json
from math import exp

import full_mcm
import numpy as np
import pytest
from built import SOURCE
from kinetics import Problem, random_problem, rows, worst_error

DECAY = ("A", "B", 1e-3)
POLLU = [  # Verwer (1994): ppm and minutes
    ("NO2", "NO O3P", 0.35),
    ("NO O3", "NO2", 26.6),
    ("HO2 NO", "NO2 OH", 12300.0),
    ("HCHO", "HO2 HO2 CO", 8.6e-4),
    ("HCHO", "CO", 8.2e-4),
    ("HCHO OH", "HO2 CO", 15000.0),
    ("ALD", "MEO2 HO2 CO", 1.3e-4),
    ("ALD OH", "C2O3", 24000.0),
    ("C2O3 NO", "NO2 MEO2 CO2", 16500.0),
    ("C2O3 NO2", "PAN", 9000.0),
    ("PAN", "C2O3 NO2", 0.022),
    ("MEO2 NO", "CH3O NO2", 12000.0),
    ("CH3O", "HCHO HO2", 1.88),
    ("NO2 OH", "HNO3", 16300.0),
    ("O3P", "O3", 4.8e6),
    ("O3", "O1D", 3.5e-4),
    ("O3", "O3P", 0.0175),
    ("O1D", "OH OH", 1e8),
    ("O1D", "O3P", 4.44e11),
    ("SO2 OH", "SO4 HO2", 1240.0),
    ("NO3", "NO", 2.1),
    ("NO3", "NO2 O3P", 5.78),
    ("NO2 O3", "NO3", 0.0474),
    ("NO3 NO2", "N2O5", 1780.0),
    ("N2O5", "NO3 NO2", 3.12),
]
ROBERTSON = [("A", "B", 0.04), ("B B", "B C", 3e7), ("B C", "A C", 1e4)]
# Every species above a billionth of the largest is judged in these.
PROBLEMS = {
    "pollu": Problem(POLLU, {"NO": 0.2, "O3": 0.04, "HCHO": 0.1, "CO": 0.3, "ALD": 0.01, "SO2": 0.007}, 60),
    "robertson": Problem(ROBERTSON, {"A": 1.0}, 4000),
    "robertson's tail": Problem(ROBERTSON, {"A": 1.0}, 1e9),
    "decay": Problem([DECAY], {"A": 0.1}, 3600),
    "an empty cell": Problem([("hv", "A", 1e-3), ("A A", "B", 1e-2), ("B", "C", 1e-2), ("C", "D", 1e-2)], {}, 3000),
    "a fast cycle that leaks": Problem([("A", "B", 1e3), ("B", "A", 1e5), ("B", "C", 0.1)], {"A": 1.0, "C": 1e2}, 4600),
    "a fast branching": Problem([("A", "B", 1.5e6), ("A B", "C", 3e5)], {"A": 1.0, "B": 0.05}, 2),
    "autocatalysis": Problem([("A B", "B B", 1e3)], {"A": 1.0, "B": 1e-7}, 600),
    "a branching chain": Problem([("A X", "Y Y", 1e3), ("Y", "X", 1e3)], {"A": 1.0, "X": 1e-8}, 600),
    "a minor product that is soon complete": Problem(
        [("A", "B", 3.0), ("B", "C", 2.0), ("A B", "A P", 1e-4), ("C", "D", 1e-4)], {"A": 1.0}, 1e4
    ),
    "an explosion from a seed that is made": Problem(
        [("S", "S Q", 1e-6), ("Q", "Q B", 1e-6), ("A B", "B B", 0.03)], {"A": 1.0, "S": 1.0}, 600
    ),
    "a balance with a negative root": Problem(
        [("A", "B", 0.0647), ("B B", "C", 108.1), ("C", "B A", 6.48)], {"A": 2.8e-4, "B": 0.1124, "C": 7.3e-4}, 2850
    ),
    "a stable balance of autocatalysis": Problem(
        [("hv", "X", 1.0), ("X X Y", "X X X", 1.0), ("X", "Y", 1.5), ("X", "", 1.0)], {"X": 1.0, "Y": 1.0}, 1e8
    ),
}


@pytest.fixture
def box(hetchem, tmp_path):
    def solve(problem, *options):
        file = problem.write(tmp_path / "m.kpp")
        return rows(hetchem("box", "--mechanism", file, "--duration", problem.duration, *options).stdout)[-1]

    return solve


@pytest.mark.parametrize("name", PROBLEMS)
def test_any_unit_keeps_error_control(box, name):
    final, _ = PROBLEMS[name].radau()
    judged = {species: value for species, value in final.items() if value > 1e-9 * max(final.values())}
    for scale in (1, 1e-9, 2.5e13):
        got = box(PROBLEMS[name].scaled(scale))
        assert {species: got[species] / scale for species in judged} == pytest.approx(judged, rel=0.01, abs=0)


@pytest.mark.parametrize("method", ["rodas3", "rodas4"])
@pytest.mark.parametrize("first_step", [3, 10, 30])
def test_a_product_of_a_new_radical_is_right_though_it_grows_only_linearly(box, method, first_step):
    """A young species may end two tolerances off, and Rodas4's estimate is halved."""
    problem = Problem([("A", "A R", 1e-3), ("R", "", 1.5), ("R R", "P", 1e-3)], {"A": 1.0}, 1800)
    got = box(problem, "--method", method, "--first-step", first_step)
    assert got["P"] == pytest.approx(problem.radau()[0]["P"], rel=2 * 2 * 1e-3)


@pytest.mark.parametrize("seed", range(22))
def test_random_mechanisms_meet_radau(box, seed):
    problem = random_problem(seed, 300 if seed == 21 else 3 + seed**2 // 8)
    final, peaks = problem.radau(rtol=1e-5)
    for scale in (10.0 ** (seed - 9), 10.0 ** (12 - seed)):
        got = box(problem.scaled(scale))
        assert worst_error({name: value / scale for name, value in got.items()}, final, peaks) < 0.01


@pytest.mark.parametrize("norm", ["max", "rms"])
def test_a_mechanism_whose_species_are_all_fixed_has_fluxes(hetchem, tmp_path, norm):
    (tmp_path / "m.kpp").write_text("#DEFFIX\nA = IGNORE; B = IGNORE;\n#EQUATIONS\nA = B : 2;\n#INITVALUES\nA = 3;\n")
    hetchem("box", "--mechanism", "m.kpp", "--duration", 100, "--norm", norm, "--fluxes", "f.csv")
    assert list(rows((tmp_path / "f.csv").read_text())[-1].values())[-1] == pytest.approx(600)


def test_the_terminator_keeps_its_chlorine(hetchem):
    day = rows(hetchem("box", "--mechanism", "terminator", "--duration", 86400, "--every", 1800).stdout)
    assert max(abs(row["Cl"]) for row in day) <= 4.04e-6


@pytest.mark.parametrize(
    "others",
    [[(f"X{i}", "B", 1e-5) for i in range(3000)], [("A", f"A T{i}", 1e-3) for i in range(200)]],
    ids=["absent", "counters"],
)
def test_other_species_do_not_loosen_error_control(box, others):
    assert box(Problem([DECAY, *others], {"A": 1e12}, 5000))["A"] == pytest.approx(1e12 * exp(-5), rel=0.01)


@pytest.mark.parametrize("start", [1e-9, 1e3])
def test_an_abundant_inert_species_changes_no_bit(box, start):
    scarce, abundant = (box(Problem([DECAY, ("N2", "N2", 1)], {"A": start, "N2": n2}, 5000)) for n2 in (0, 2e19))
    assert abundant["A"] == scarce["A"] == pytest.approx(start * exp(-5), rel=0.01, abs=0)


def test_the_default_atol_is_at_most_a_molecule(box):
    final = box(Problem([DECAY, ("X", "Y", 1e-6)], {"A": 1e6, "X": 2e19}, 5000))
    assert final["A"] == pytest.approx(1e6 * exp(-5), rel=0.01)


def test_a_given_atol_holds_in_any_cell(box):
    """It lets the whole decay pass in one step of Rodas3, whose stability function gives the result."""
    z, one_rodas3_step = -5, ("--method", "rodas3", "--first-step", 5000)
    one_step = (1 - z + z**3 / 6) / (1 - z / 2) ** 4
    for option in (("--atol", 1e3), ("--species-atol", "A=1e3", "--species-atol", "B=1e3")):
        assert box(Problem([DECAY], {"A": 1.0}, 5000), *option, *one_rodas3_step)["A"] == pytest.approx(one_step)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_cell_at_rest_ends_though_a_counter_holds_only_rounding(box, precision):
    equations = [("A", "B X", 3e3), ("B", "A-X", 7e3), ("A", "C", 1.1e3), ("C", "A", 7e3 / 3)]
    at_rest = {"A": 0.7, "B": 0.3, "C": 0.33}
    problem = Problem(equations, at_rest, 1e5)
    final = box(problem, "--precision", precision, "--max-steps", 1000)
    assert {name: final[name] for name in at_rest} == pytest.approx(at_rest, rel=1e-3)


def test_oh_in_ts1_meets_radau(hetchem, shared):
    """N2 and O2 are variables there, 10^13 times as abundant as OH."""
    ts1 = shared / "mechanisms/musica_ts1_v1/ts1.json"
    cells = json.loads((SOURCE / "tests/box/musica/micm.json").read_text())["ts1"]["cells"]
    given = [word for name, values in cells.items() for word in ("--set", f"{name}={values[0]!r}")]
    survey = json.loads(hetchem("check", ts1, *given, "--json").stdout)
    variable = {name: survey["values"][name] for name in survey["variable_species"]}
    equations = []
    for equation in survey["equations"]:
        reactants = [name for name, count in equation["reactants"] for _ in range(int(count))]
        k = equation["rate_constant"] * np.prod([survey["values"][name] for name in reactants if name not in variable])
        products = " ".join(f"{count}*{name}" for name, count in equation["products"] if name in variable)
        equations.append((" ".join(name for name in reactants if name in variable), products, k))
    final, _ = Problem(equations, variable, 3600).radau(rtol=1e-5, floor=1e-20)
    got = rows(hetchem("box", "--mechanism", ts1, *given, "--duration", 3600).stdout)[-1]
    assert final["N2"] > 1e11 * final["OH"]
    assert [got[name] for name in ("OH", "HO2", "O3")] == pytest.approx(
        [final[name] for name in ("OH", "HO2", "O3")], rel=0.01, abs=0
    )


def test_a_day_of_the_full_mcm_meets_a_tight_run(hetchem, shared, tmp_path):
    file = full_mcm.write(shared / "mechanisms/mcm_full_fac/mcm_v331.fac", tmp_path / "mcm.kpp")
    day = ("box", "--mechanism", file, "--duration", 86400, "--every", 43200, "--quiet")
    tight = ("--rtol", 1e-6, "--atol", 1e-2, "--method", "rodas4", "--controller", "standard", "--executor", "table")
    for got, want in zip(rows(hetchem(*day).stdout), rows(hetchem(*day, *tight).stdout), strict=True):
        judged = [*sorted(want, key=want.get)[-50:], "OH"]
        assert {name: got[name] for name in judged} == pytest.approx({name: want[name] for name in judged}, rel=0.01)
    assert len(want) > 5800


@pytest.mark.parametrize("norm", ["max", "rms"])
@pytest.mark.parametrize("method", ["rodas3", "rodas4", "ros3"])
def test_a_runaway_fails_at_its_pole(hetchem, tmp_path, norm, method):
    file = Problem([("A A", "A A A", 1e-12)], {"A": 1e10}, 600).write(tmp_path / "m.kpp")
    done = hetchem("box", "--mechanism", file, "--duration", 600, "--norm", norm, "--method", method, status=1)
    assert float(done.stderr.split("t = ")[1].split()[0]) == pytest.approx(100, rel=0.01)


def test_a_species_that_is_driven_below_zero_is_no_runaway(box):
    """Its one step is exact, and the limit of one step would show a rejection."""
    problem = Problem([("A", "A-B", 1e-3)], {"A": 1e12, "B": 1e9}, 30)
    assert box(problem, "--norm", "rms", "--atol", 1e-2, "--max-steps", 1)["B"] == pytest.approx(1e9 - 3e10)


@pytest.mark.parametrize("method", ["rodas3", "rodas4", "ros3", "ros4"])
@pytest.mark.parametrize("rate", ["1d-3*COS(1.4+TIME/12000)**0.5", "1d-8*SQRT(C(ind_A)-5d9)+1d-3"])
def test_the_reaction_that_is_not_finite_is_blamed(hetchem, tmp_path, rate, method):
    """The first reaction reads a concentration that the second spoils."""
    scale = "1d-3*" if "COS" in rate else ""
    equations = [("P", "B", "1d-13*C(ind_P)"), ("A hv", "P", scale + rate)]
    file = Problem(equations, {"A": 1e10}, 3600).write(tmp_path / "m.kpp")
    message = hetchem("box", "--mechanism", file, "--duration", 3600, "--method", method, status=1).stderr
    assert "the rate constant of reaction 2" in message
