"""Mixed precision keeps what double keeps, and no precision is changed by subnormal numbers."""

import json

import from_checkout  # noqa: F401
import numpy as np
import pytest
from conftest import SOURCE
from kinetics import random_problem
from scipy.linalg import null_space

import hetchem as hc

TS1 = "mechanisms/musica_ts1_v1/ts1.json"
FILES = ("cells.csv", "after-600s.csv")


def conserved_sums(hetchem, mechanism, source):
    """An orthonormal basis of the sums that no reaction changes, by LAPACK."""
    equations = json.loads(hetchem("check", source, "--json").stdout)["equations"]
    changes = np.zeros((len(equations), len(mechanism.species)))
    for row, equation in zip(changes, equations, strict=True):
        for side, sign in (("reactants", -1), ("products", 1)):
            for name, count in equation[side]:
                if name in mechanism.species:
                    row[mechanism.index(name)] += sign * count
    return null_space(changes)


def atoms(mechanism, **counts):
    return np.array([counts.get(name, 0) for name in mechanism.species])


def drift_over_a_day(mechanism, state, sums, precision):
    solver, steps = hc.Solver(mechanism, precision=precision, executor="table"), np.zeros(())
    first = state @ sums
    for call in range(144):
        solver.solve(state, 600, start=43200 + 600 * call, step_sizes=steps)
    return np.abs(state @ sums / first - 1).max()


def test_a_day_of_saprc99_keeps_its_sulphur_and_every_other_conserved_sum(hetchem):
    saprc = hc.Mechanism("saprc99")
    sums = np.column_stack([atoms(saprc, SO2=1, H2SO4=1), conserved_sums(hetchem, saprc, "saprc99")])
    assert drift_over_a_day(saprc, saprc.initial_state(), sums, "mixed") < 1e-12
    assert drift_over_a_day(saprc, saprc.initial_state(), sums, "single") > 1e-9


def test_a_day_of_ts1_keeps_its_halogens(hetchem, shared):
    ts1 = hc.Mechanism(shared / TS1)
    for name, values in json.loads((SOURCE / "tests/box/musica/micm.json").read_text())["ts1"]["cells"].items():
        ts1.set(name, values[0])
    bromine = atoms(ts1, BR=1, BRO=1, HBR=1, HOBR=1, BRONO2=1, BRCL=1, CH3BR=1, CF3BR=1, CF2CLBR=1, H2402=2)
    bromine += atoms(ts1, CH2BR2=2, CHBR3=3)
    basis = conserved_sums(hetchem, ts1, shared / TS1)
    assert basis @ (basis.T @ bromine) == pytest.approx(bromine, abs=1e-9)
    assert drift_over_a_day(ts1, ts1.initial_state(), bromine, "mixed") < 1e-12


@pytest.mark.parametrize("seed", range(12))
def test_a_call_keeps_the_invariants_of_a_random_mechanism(hetchem, tmp_path, seed):
    problem = random_problem(seed, 3 + 3 * seed)
    mechanism = hc.Mechanism(tmp_path / problem.write(tmp_path / "m.kpp"))
    basis = conserved_sums(hetchem, mechanism, "m.kpp")
    first = mechanism.initial_state()
    mixed, double = first.copy(), first.copy()
    hc.Solver(mechanism, precision="mixed", executor="table").solve(mixed, problem.duration)
    hc.Solver(mechanism, rtol=1e-6, executor="table").solve(double, problem.duration)
    assert np.abs((mixed - first) @ basis).max() < 1e-14 * first.sum()
    assert mixed == pytest.approx(double, rel=0.01, abs=1e-4 * first.max())


@pytest.mark.parametrize("rtol", [1e-3, 1e-4, 1e-5, 1e-6])
def test_mixed_has_the_errors_and_steps_of_double(shared, rtol):
    saprc = hc.Mechanism("saprc99")
    cells, after = (np.genfromtxt(shared / "workload" / name, delimiter=",", names=True)[::4] for name in FILES)
    exact = np.column_stack([after[name] for name in saprc.species])
    inputs = {name: cells[name] for name in cells.dtype.names if name not in saprc.species}
    found = {}
    for precision in ("double", "mixed"):
        state = np.column_stack([cells[name] for name in saprc.species])
        steps = hc.Solver(saprc, inputs, precision=precision, rtol=rtol).solve(state, 600, inputs=inputs).steps
        found[precision] = [steps, *np.percentile(np.abs(state / exact - 1)[exact > 1e6], [99, 99.9])]
    # Mixed precision rounds each rate constant to a float.
    assert np.all(np.array(found["mixed"]) < 1.25 * np.array(found["double"]) + np.finfo(np.float32).eps)


@pytest.mark.parametrize("precision", ["single", "mixed"])
def test_a_subnormal_float_from_the_host_counts(tmp_path, precision):
    (tmp_path / "m.kpp").write_text("#DEFVAR\nA = IGNORE; B = IGNORE;\n#EQUATIONS\nA = B : 1d36 * K;\n")
    solver = hc.Solver(hc.Mechanism(tmp_path / "m.kpp"), ["K"], precision=precision, executor="table")
    state = np.array([1.0, 0.0])
    solver.solve(state, 1000, inputs=np.array([1e-39], np.float32))
    assert state[0] == pytest.approx(np.exp(-1), rel=2e-3)
    assert np.float32(1e-39) * np.float32(0.5) > 0  # the caller's thread does not flush


def test_a_solver_with_no_options_compiles_its_kernel(tmp_path):
    mechanism = hc.Mechanism(tmp_path / random_problem(99, 4).write(tmp_path / "m.kpp"))
    assert hc.Solver(mechanism).kernel.startswith("generated")
