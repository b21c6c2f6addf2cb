"""A rate that switches or pulses in time is followed, in a box and on a grid. Each integral is known exactly."""

import re
from math import exp, pi, sqrt

import netCDF4
import pytest
from built import WITH_OPENCL
from kinetics import Problem, rows

FUNCTION = """#INLINE F90_RATES
real function lamp(t)
  real :: t
  lamp = 0
  if (t >= 1010 .and. t < 1070) lamp = 1
end
#ENDINLINE"""
# A shape of the seconds since the start, S, and its integral over the first hour.
SHAPES = {
    "pulse": ("MERGE(1d0, 0d0, S > 2000 .AND. S < 2300)", 300),
    "function": ("lamp(S)", 60),
    "a millisecond": ("MERGE(1d3, 0d0, S > 2000 .AND. S < 2000.001)", 1),
    "on the ends of steps": (
        "MERGE(1d0, 0d0, S > 600 .AND. S <= 1200) + MERGE(1d0, 0d0, S >= 1800 .AND. S < 2400)",
        1200,
    ),
    "from the start": ("MERGE(1d0, 0d0, S > 0 .AND. S < 100)", 100),
    "over the middle of a step": ("MERGE(1d0, 0d0, ABS(S - 900) < 30)", 60),
    "periodic": ("MERGE(1d0, 0d0, MOD(S, 500d0) < 60)", 480),
    "staircase": ("INT(S/1000)", 4800),
    "sign": ("(SIGN(1d0, S - 700) - SIGN(1d0, S - 770))/2", 70),
    "quotient": ("((S - 700.5)/ABS(S - 700.5) - (S - 770.5)/ABS(S - 770.5))/2", 70),
    "steep ramps": ("MAX(0d0, MIN(1d0, (S - 700)*1d20, (790 - S)*1d20))", 90),
    "triangle": ("MAX(0d0, 1 - ABS(S - 2510)/30)", 30),
    "bell": ("EXP(-((S - 2510)/20)**2)", 20 * sqrt(pi)),
    "bell on a background": ("0.01 + EXP(-((S - 1333)/20)**2)", 36 + 20 * sqrt(pi)),
    "tanh": ("(TANH((S - 700)/0.1) - TANH((S - 760)/0.1))/2", 60),
}


def mechanism(tmp_path, shape, start, initial):
    """A falls to 1/e^3. E is emitted meanwhile, 1e9 in all, and goes on to G through two short-lived species."""
    formula, integral = SHAPES[shape]
    formula = re.sub(r"\bS\b", f"(TIME - {start})", formula)
    equations = [("A", "B", f"3d0/{integral}*({formula})"), ("hv", "E", f"1d9/{integral}*({formula})")]
    equations += [("E", "F", 1e9), ("F", "G", 1e3)]
    return Problem(equations, initial, 3600).write(tmp_path / "m.kpp", FUNCTION)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        ((), 0.01),
        (("--precision", "single"), 0.01),
        (("--rtol", 1e-6), 1e-4),
        (("--norm", "rms", "--method", "ros4", "--rtol", 1e-5, "--atol", 1e-6), 1e-3),
        (("--rtol", 1e-8, "--atol", 1e-6, "--method", "rodas4"), 1e-6),
    ],
    ids=["defaults", "single", "rtol alone", "ros4", "tight"],
)
def test_a_box_follows_it(hetchem, tmp_path, shape, options, tolerance):
    for start, initial in ((0, {}), (86400, {"A": 1e12})):
        file = mechanism(tmp_path, shape, start, initial)
        final = rows(hetchem("box", "--mechanism", file, "--start", start, "--duration", 3600, *options).stdout)[-1]
        assert final["A"] == pytest.approx(initial.get("A", 0) * exp(-3), rel=tolerance)
        assert final["E"] + final["F"] + final["G"] == pytest.approx(1e9, rel=tolerance)


def test_a_pulse_in_a_definition_is_not_stepped_over(hetchem, tmp_path):
    file = Problem([("hv", "A", "EMIT"), ("A", "B", 1e-4)], {}, 14400).write(tmp_path / "m.kpp")
    pulse = "EMIT=MERGE(1e8, 0., TIME >= 7200 .AND. TIME < 7260)"
    final = rows(hetchem("box", "--mechanism", file, "--duration", 14400, "--define", pulse).stdout)[-1]
    assert final["A"] + final["B"] == pytest.approx(6e9, rel=0.01)


@pytest.mark.parametrize("options", [(), ("--hold-time", "--follow-switches")])
def test_each_cell_has_its_own_pulse_and_keeps_its_bits_alone(hetchem, tmp_path, options):
    rate = "MERGE(1d-2, 1d-4*SUN, TIME > ON .AND. TIME < ON + 100)"
    file = Problem([("A", "B", rate)], {"A": 1e12}, 0).write(tmp_path / "m.kpp")

    def solve(times):
        (tmp_path / "cells.csv").write_text("\n".join(map(str, ["ON", *times])))
        return rows(hetchem("box", "--mechanism", file, "--cells", "cells.csv", "--duration", 3000, *options).stdout)

    times = [170 * i for i in range(21)]
    crowd = solve(times)
    seconds = [min(100, max(0, 3000 - on)) for on in times]
    assert [row["A"] for row in crowd] == pytest.approx([1e12 * exp(-0.01 * s) for s in seconds], rel=0.01)
    assert [solve([times[i]])[0] for i in (1, 6, 19)] == [crowd[i] for i in (1, 6, 19)]


def on_grid(hetchem, tmp_path, file, *options):
    """The main job's clock starts at 11:00, and its steps are of 600 s."""
    (tmp_path / "case.yaml").write_text("wind: {speed: 0, updraft: 0}\noutput: {species: all, units: mechanism}\n")
    hetchem("case.yaml", "-n", "4x2x1", "--mechanism", file, *options)
    with netCDF4.Dataset(tmp_path / "hetchem.nc") as output:
        return {name: output[name][:].data for name in "AG"}


@pytest.mark.parametrize("shape", ["function", "a millisecond", "over the middle of a step", "steep ramps", "bell"])
def test_a_grid_follows_it(hetchem, tmp_path, shape):
    fields = on_grid(hetchem, tmp_path, mechanism(tmp_path, shape, 39600, {"A": 1e12}))
    assert fields["A"][-1] / fields["A"][0] == pytest.approx(exp(-3), rel=0.01)
    assert fields["G"][-1] == pytest.approx(1e9, rel=0.01)


@pytest.mark.skipif(not WITH_OPENCL, reason="this machine has no OpenCL")
def test_a_device_finds_the_same_pulses(hetchem, tmp_path):
    equations = [("A", "G", "MERGE(1d-2, 1d-5, ABS(TIME - 40000 - CELL_X/100) < 40)")]
    file = Problem(equations, {"A": 1e12}, 0).write(tmp_path / "m.kpp")
    core, device = (on_grid(hetchem, tmp_path, file, *where) for where in ((), ("--cpus", 0, "--opencl", 1)))
    assert core["A"][-1] / core["A"][0] == pytest.approx(exp(-0.8 - 3520e-5), rel=0.01)
    assert core["A"].tobytes() == device["A"].tobytes()
