"""Any case, stopped at any step and restarted on any tiles and ranks, leaves the bits of its unbroken run."""

import json
import random

import pytest

MECHANISM = """#DEFVAR
A = IGNORE; B = IGNORE; C = IGNORE;
#EQUATIONS
A = B : 1e-3 * (0.1 + SUN); B + C = A : 1e-14 * TEMP / 300;
"""
STACKS = "east,north,height,top,A\n10e3,20e3,0,0,3\n50e3,35e3,200,900,1\n"
STATIONS = "east,north,height\n15e3,25e3,0\n55e3,5e3,700\n"


def some_of(chance, **choices):
    return {key: value for key, value in choices.items() if chance.random() < 0.6}


def random_run(chance):
    """A case, and the options that stop it after each of its steps."""
    step, steps = chance.choice([0.7, 240, 600]), chance.randint(4, 7)
    output = some_of(
        chance, means=chance.choice([True, ["B"]]), stations="stations.csv", air=["density"], units="mechanism"
    )
    case = {
        "grid": {"cells": [chance.randint(1, most) for most in (14, 11, 6)], "size": [60e3, 50e3, 1200]},
        "time": {"step": step, "duration": step * (steps + chance.choice([0, 0.3]))},
        "chemistry": {"mechanism": "own.kpp"},
        "initial": {"A": 1, "C": chance.uniform(0, 9)},
        "city": chance.choice(["none", {"centre": [30e3, 25e3], "radius": 15e3, "emits": {"B": 5}}]),
        "profiles": {"day": [chance.random() for _ in range(24)]},
        "output": output | {"budget": True, "every": step * chance.choice([1, 2, 2.5])},
    } | some_of(
        chance,
        photolysis={},
        mixing=chance.uniform(1, 50),
        deposition={"B": 0.01},
        transport={"ppb": chance.sample("ABC", 2)},
        emissions=[{"points": "stacks.csv", "profile": "day"}, {"flux": {"C": 1e-8}}],
    )
    return "run", case, [("--duration", f"{step * count:.6g}") for count in range(1, steps)]


def random_flow(chance):
    """A case, and the options that stop it after each of its first pairs of steps, or on a record."""
    two = chance.random() < 0.5
    inside = {"pressure": chance.uniform(2e5, 9e5), "velocity_y": 100} | ({"volume_fraction": 0} if two else {})
    case = {
        "cells": [chance.randint(least, most) for least, most in ((9, 14), (1, 10), (1, 10))],
        "boundaries": {axis: chance.choice(["periodic", "wall", "outflow"]) for axis in "xyz"},
        "duration": 4e-4,
        "every": 1e-4,
        "gamma": [1.4, 1.6] if two else 1.4,
        "molar_mass": [0.029, 0.004] if two else 0.029,
        "regions": [{"density": 1.2, "pressure": 1e5}, {"box": {"x": [0.2, 0.6]}} | inside],
    } | chance.choice([{}, {"species": ["A"]}, {"species": ["ink"], "chemistry": {"mechanism": "own.kpp"}}])
    if "species" in case:
        case["regions"][1]["species"] = {"A": 1e-6}
    return "flow", case, [("--steps", 2), ("--steps", 4), ("--duration", 3e-4)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("make", [random_run, random_flow])
def test_a_restart_leaves_no_seam(outcome, tmp_path, make, seed):
    chance = random.Random(seed)
    command, case, stops = make(chance)
    files = {"case.yaml": json.dumps(case), "own.kpp": MECHANISM, "stacks.csv": STACKS, "stations.csv": STATIONS}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    job = (command, "case.yaml", "--precision", chance.choice(["double", "single"]), "--executor", "table")

    def part(*options):
        tile = "x".join(str(chance.choice([4, 8, 16])) for _ in range(3))
        return outcome(*job, *options, "--tile", tile, "--balance", "counted", ranks=chance.choice([None, 2, 3]))

    def tables(stem):
        return {path.name.removeprefix(stem): path.read_bytes() for path in tmp_path.glob(f"{stem}.*.csv")}

    unbroken = outcome(*job, output="unbroken.nc")
    first, second = sorted(chance.sample(range(len(stops)), 2))
    part(*stops[first], "--checkpoint", "state")
    part(*stops[second], "--restart", "state", "--checkpoint", "state")
    assert part("--restart", "state") == unbroken
    assert tables("out") == tables("unbroken")
