"""The Python package, against exact solutions, the command line's bits and the C headers."""

import csv
import ctypes
import gc
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import from_checkout  # noqa: F401
import numpy as np
import pytest
import xarray as xr
from conftest import SOURCE

import hetchem as hc
from hetchem import library, mechanism

DECAY = """#DEFVAR
A = IGNORE; B = IGNORE; C = IGNORE;
#EQUATIONS
<R1> A = B : K1;
<R2> B = C : K2;
#INITVALUES
A = 1e10;
"""
TIGHT = {"rtol": 1e-9, "atol": 1e-3}


@pytest.fixture
def decay(tmp_path):
    (tmp_path / "decay.kpp").write_text(DECAY)
    return hc.Mechanism(tmp_path / "decay.kpp")


@pytest.fixture(scope="module")
def saprc():
    return hc.Mechanism("saprc99")


def rows_of(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_the_structs_and_enums_are_those_of_the_headers(tmp_path):
    structs = {"error": library.Error, "solver_options": library.SolverOptions, "array": library.Array}
    structs |= {"cells": library.Cells, "outcome": library.Outcome}
    facts = [f"HC_CELL_{status.name} == {status}" for status in hc.Status]
    for name, struct in structs.items():
        for field, _ in struct._fields_:
            facts.append(f"offsetof(struct hc_{name}, {field}) == {getattr(struct, field).offset}")
            facts.append(f"sizeof((struct hc_{name} *)0)->{field} == {getattr(struct, field).size}")
    for name in "error", "array":  # the others may grow
        facts.append(f"sizeof(struct hc_{name}) == {ctypes.sizeof(structs[name])}")
    for name in "FIXED_SPECIES", "INPUTS", "MISSING", "REACTIONS", "WARNINGS", "FINDINGS", "FILES":
        facts.append(f"HC_LIST_{name} == {getattr(mechanism, '_' + name)}")
    text = "#include <hetchem/hetchem.h>\n" + "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    subprocess.run(["cc", "-fsyntax-only", f"-I{SOURCE}/include", "-xc", "-"], input=text, text=True, check=True)


def test_the_example_gives_the_bits_of_the_command_line(hetchem, tmp_path):
    (tmp_path / "cells.csv").write_text("TEMP\n280\n290\n300\n310\n")
    rows = rows_of(hetchem("box", "--mechanism", "saprc99", "--cells", "cells.csv", "--duration", 3600))
    lines = subprocess.check_output([sys.executable, SOURCE / "examples/cells.py"], text=True).splitlines()
    assert [float(line.split()[2]) for line in lines] == [float(row["O3"]) for row in rows]
    assert hetchem("--version").stdout.split()[1] == hc.version()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"precision": "single", "method": "ros3", "rtol": 1e-2, "first_step": 0.1},
        {"method": "rodas3.1", "controller": "standard", "norm": "rms"},
    ],
)
def test_box_gives_the_bits_of_the_command_line(hetchem, tmp_path, saprc, options):
    (tmp_path / "cells.csv").write_text("TEMP,NO\n280,1e12\n305,3e12\n")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    rows = rows_of(hetchem("box", "--mechanism=saprc99", "--cells=cells.csv", "--duration=1000", "--every=300", *flags))
    ours = hc.box(saprc, 1000, every=300, cells={"TEMP": [280, 305], "NO": [1e12, 3e12]}, **options)
    assert ours.O3.dims == ("time", "cell") and list(ours.TEMP) == [280, 305]
    assert list(ours.time) == [float(row["time"]) for row in rows[::2]]
    for species in saprc.species:
        assert ours[species].values.ravel().tolist() == [float(row[species]) for row in rows], species


def test_a_sweep_matches_the_exact_solution(decay):
    k1 = xr.DataArray([1e-3, 2e-3, 4e-3], dims="K1", coords={"K1": [1e-3, 2e-3, 4e-3]})
    k2 = xr.DataArray([5e-4, 1e-2], dims="case", coords={"case": ["slow", "fast"]})
    ours = hc.box(decay, 600, every=200, cells={"K1": k1, "K2": k2}, **TIGHT)
    exact = 1e10 * k1 / (k2 - k1) * (np.exp(-k1 * ours.time) - np.exp(-k2 * ours.time))
    assert ours.B.dims == ("time", "K1", "case") and list(ours.case) == ["slow", "fast"]
    np.testing.assert_allclose(ours.B, exact.transpose(*ours.B.dims), rtol=1e-7)


def test_a_mechanism_describes_itself(decay, saprc):
    assert (decay.species, set(decay.missing)) == (("A", "B", "C"), {"K1", "K2"})
    assert "<R2>" in decay.reactions[1] and np.isnan(decay.value("K1"))
    decay.set("K1", 0.5)
    decay.define("K2", "4*K1")
    assert list(decay.rate_constants()) == [0.5, 2] and decay.missing == ()
    assert saprc.species[saprc.index("O3")] == "O3" and "O2" in saprc.fixed_species and "TEMP" in saprc.inputs
    decay.define("B", "10*K1")
    assert decay.initial_state({"K1": [[1], [2]], "C": [7, 8]})[1].tolist() == [[1e10, 20, 7], [1e10, 20, 8]]


def test_fluxes_balance_and_step_sizes_are_kept(decay):
    tracking = hc.Solver(decay, ["K1", "K2"], track_fluxes=True, **TIGHT)
    state, fluxes, steps = decay.initial_state({"C": [0, 0]}), np.empty((2, 2)), np.zeros(2)
    tracking.solve(state, 100, inputs=[[1e-2, 0], [1e-3, 1e-3]], fluxes=fluxes, step_sizes=steps)
    np.testing.assert_allclose(fluxes, np.stack([1e10 - state[:, 0], state[:, 2]], axis=1), rtol=1e-10, atol=1e-3)
    assert steps[1] > steps[0] > 0


def random_view(random, shape, dtype):
    """A view of that shape with its axes in any order, reversed, thinned or inside halos; and the array under it."""
    order, strides, halos = (
        random.permutation(len(shape)),
        random.choice([1, 1, -1, 2], len(shape)),
        random.integers(2, size=len(shape)),
    )
    whole = np.full([(shape[a] + 2 * halos[a]) * abs(strides[a]) for a in order], -7, dtype)
    thinned = whole.transpose(np.argsort(order))[(*(slice(None, None, s) for s in strides), ...)]
    return thinned[(*(slice(h, h + n) for h, n in zip(halos, shape, strict=True)), ...)], whole


def test_any_view_is_solved_in_place_and_nothing_else_changes(decay):
    random, chain = np.random.default_rng(1), hc.Solver(decay, ["K1", "K2"])
    for _ in range(300):
        cells, dtype = tuple(random.integers(1, 5, random.integers(4))), random.choice([np.float32, np.float64])
        (state, whole), (inputs, _), (steps, _) = (random_view(random, cells + s, dtype) for s in [(3,), (2,), ()])
        state[...], inputs[...], steps[...] = 1e9 * random.random(state.shape), random.random(inputs.shape), 0
        inputs[random.random(cells) < 0.1] = np.nan
        flat, flat_steps = state.reshape(-1, 3).copy(), np.zeros(steps.size, dtype)
        expected = chain.solve(flat, 2, inputs=inputs.reshape(-1, 2).copy(), step_sizes=flat_steps, check=False)
        outcome = chain.solve(state, 2, inputs=inputs, step_sizes=steps, check=False)
        assert np.array_equal(state.reshape(-1, 3), flat) and np.array_equal(steps.ravel(), flat_steps)
        assert np.array_equal(outcome.failed, np.isnan(inputs[..., 0])) and outcome.steps == expected.steps
        assert (whole == -7).sum() == whole.size - state.size


def test_nothing_is_copied(decay):
    chain = hc.Solver(decay, ["K1", "K2"])
    state, inputs = np.ones((40, 30, 20, 3), order="F"), np.full((40, 30, 20, 2), 1e-3, order="F")
    dataset = hc.to_xarray(decay, state, ("x", "y", "z"))
    tracemalloc.start()
    chain.solve(state, 1, inputs=inputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < inputs.nbytes / 2  # the statuses take a quarter of that array
    assert float(dataset.A.max()) == pytest.approx(np.exp(-1e-3))
    assert chain.solve(np.empty((0, 3)), 1, inputs=[1, 1]).statuses.shape == (0,)


def test_a_failed_cell_is_named_and_the_others_are_solved(decay):
    state, k1 = decay.initial_state({"B": np.zeros((2, 3))}), np.full((2, 3), 1e-2)
    k1[1, 2] = np.inf
    with pytest.raises(hc.CellsFailed, match=r"1 of 6 cells .* Cell \[1, 2\]: .*<R1>") as caught:
        hc.Solver(decay, ["K1", "K2"], **TIGHT).solve(state, 100, inputs={"K2": 0, "K1": k1})
    assert caught.value.outcome.statuses.ravel().tolist() == [hc.Status.SOLVED] * 5 + [hc.Status.BAD_RATE]
    np.testing.assert_allclose(state[..., 0].ravel(), [1e10 / np.e] * 5 + [1e10], rtol=1e-7)
    ours = hc.box(decay, 2, every=1, cells={"K1": [1, np.inf], "K2": 0}, check=False)
    assert np.isnan(ours.A).values.tolist() == [[False, False], [False, True], [False, True]]


def test_exceptions_hold_the_messages_of_the_command_line(hetchem, tmp_path):
    path = tmp_path / "bad é.kpp"
    path.write_text(DECAY.replace("K1;", "K1"))
    with pytest.raises(ValueError) as caught:
        hc.Mechanism(path)
    assert (
        isinstance(caught.value, hc.BadInput) and str(caught.value) == hetchem("check", path, status=2).stderr.strip()
    )


def solve(m, state=None, duration=1, inputs=(1, 1), **more):
    return hc.Solver(m, ["K1", "K2"]).solve(
        np.ones((4, 3)) if state is None else state, duration, inputs=inputs, **more
    )


REFUSALS = {
    "changed in place, not a list": lambda m: solve(m, [[1.0, 1.0, 1.0]]),
    "not int64": lambda m: solve(m, np.ones((4, 3), int)),
    "byte order": lambda m: solve(m, np.ones((4, 3), np.dtype(float).newbyteorder())),
    "aligned": lambda m: solve(m, np.zeros(25, np.uint8)[1:].view(float)),
    "read-only": lambda m: solve(m, np.broadcast_to(1.0, (4, 3))),
    "masked": lambda m: solve(m, np.ma.masked_equal(np.eye(3), 0)),
    r"shape \(3, 3\), not \(3, 4\)": lambda m: solve(m, np.ones((3, 4))),
    r"step_sizes must have the shape \(4,\)": lambda m: solve(m, step_sizes=np.zeros(3)),
    "track_fluxes": lambda m: solve(m, fluxes=np.zeros((4, 2))),
    "last axis": lambda m: solve(m, inputs=np.ones(4)),
    "does not broadcast": lambda m: solve(m, inputs={"K1": [1, 2], "K2": 1}),
    r"but \['K1'\] are given": lambda m: solve(m, inputs={"K1": 1}),
    "real numbers": lambda m: solve(m, inputs=[1j, 1]),
    "duration": lambda m: solve(m, duration=-1),
    "K2": lambda m: hc.Solver(m, "K1"),
    "rtol must be above 0": lambda m: hc.Solver(m, ["K1", "K2"], rtol=0),
    "max_steps must be a whole number from 1 to": lambda m: hc.Solver(m, ["K1", "K2"], max_steps=2**32 + 5),
    "one of double, single": lambda m: hc.Solver(m, ["K1", "K2"], precision="half"),
    "not a variable species": lambda m: hc.Solver(m, ["K1", "K2"], species_atol={"K1": 1}),
    "null character": lambda m: m.set("K1\0x", 1),
    "NOSUCH": lambda m: m.value("NOSUCH"),
    "do not line up": lambda m: hc.box(m, 1, cells={"K1": [1, 2], "K2": [1, 2, 3]}),
    "another name": lambda m: hc.box(m, 1, cells={"K1": 1, "K2": 1, "A": xr.DataArray([1, 2], dims="A")}),
    "more than": lambda m: hc.box(m, 1e9, every=1e-3),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_arguments_are_refused(decay, words):
    with pytest.raises(hc.BadInput, match=words):
        REFUSALS[words](decay)


def test_a_misspelt_option_is_not_ignored(decay):
    with pytest.raises(TypeError, match="no option rtoll"):
        hc.Solver(decay, ["K1", "K2"], rtoll=1e-3)


def test_python_runs_while_the_library_works(saprc):
    """Only a thread that runs during the call can see some cells solved and others not."""
    state = saprc.initial_state({"O3": np.zeros(3000)})
    ozone, midway = state[:, saprc.index("O3")], False
    worker = threading.Thread(target=hc.Solver(saprc).solve, args=(state, 3600))
    worker.start()
    while worker.is_alive():
        midway |= bool(ozone[0] != 0 and ozone[-1] == 0)
    assert midway and ozone.all()


def test_threads_clones_and_openmp_give_the_same_bits(saprc):
    temperatures = np.linspace(270, 310, 200).reshape(4, 50, 1)
    one = hc.Solver(saprc, "TEMP")
    expected, shared, cloned, parallel = (saprc.initial_state({"TEMP": temperatures[..., 0]}) for _ in range(4))
    one.solve(expected, 600, inputs=temperatures)
    clones = [one.clone() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: one.solve(shared[i], 600, inputs=temperatures[i]), range(4)))
        one = None
        gc.collect()
        list(pool.map(lambda i: clones[i].solve(cloned[i], 600, inputs=temperatures[i]), range(4)))
    openmp = hc.Solver(saprc, "TEMP", engine="openmp", threads=2)
    openmp.solve(parallel, 600, inputs=temperatures)
    assert openmp.engine == "OpenMP: 2 threads"
    assert all(np.array_equal(each, expected) for each in (shared, cloned, parallel))
