"""Runs of two inert tracers, A and B, in given weather."""

import csv
import json
from dataclasses import dataclass

import netCDF4
import numpy as np
import pytest

INERT = "#DEFVAR\nA = IGNORE;\nB = IGNORE;\n#EQUATIONS\nA = B : 0;\n#INITVALUES\nCFACTOR = 1;\n"
AIR = ["moles", "height", "temperature", "pressure", "density", "water"]


@dataclass
class Finished:
    fields: dict
    budgets: dict
    report: dict
    stderr: str

    def __getitem__(self, name):
        return self.fields[name]

    def moles(self, species):
        """In each record, from the weather's own air."""
        return 1e-9 * (self[species] * self["moles"]).sum(axis=(1, 2, 3))

    def same_as(self, other):
        return self.budgets == other.budgets and all(np.array_equal(self[name], other[name]) for name in other.fields)


@pytest.fixture
def case(tmp_path):
    """Writes a case of transport alone, in which A is uniform and B is not, and returns its name."""

    def write(weather, duration=1800, step=600, **more):
        (tmp_path / "inert.kpp").write_text(INERT)
        sections = {
            "weather": weather,
            "time": {"duration": duration, "step": step} | more.pop("time", {}),
            "chemistry": {"mechanism": "inert.kpp"},
            "initial": {"A": 5, "B": more.pop("B", {"heights": [0, 4000], "values": [9, 1]})},
            "boundary": {"A": 5, "B": 0},
            "output": {"species": ["A", "B"], "air": AIR, "every": more.pop("every", duration)},
        } | dict.fromkeys(["city", "mixing", "deposition"], "none")
        lines = (f"{key}: {json.dumps(value, default=str)}\n" for key, value in (sections | more).items())
        (tmp_path / "case.yaml").write_text("".join(lines))
        return "case.yaml"

    return write


@pytest.fixture
def carry(hetchem, case, tmp_path):
    """Runs such a case, and reads back what it wrote."""

    def run(weather, *flags, ranks=None, env=None, **keys):
        cores = () if "--cpus" in flags else ("--cpus", 1)
        arguments = (case(weather, **keys), "--output", "out.nc", "--report", "report.json", *cores, *flags)
        result = hetchem(*arguments, ranks=ranks, env=env)
        with netCDF4.Dataset(tmp_path / "out.nc") as output:
            fields = {name: np.array(variable) for name, variable in output.variables.items()}
        with open(tmp_path / "out.budget.csv") as table:
            budgets = {row.pop("species"): {key: float(row[key]) for key in row} for row in csv.DictReader(table)}
        return Finished(fields, budgets, json.loads((tmp_path / "report.json").read_text()), result.stderr)

    return run


@pytest.fixture
def refusal(hetchem, case, tmp_path):
    """The one line with which such a case is refused, before anything is written."""

    def run(weather, ranks=None, **keys):
        flags = ("--output", "refused.nc", "--cpus", 1, "--tile", 4)
        said = hetchem(case(weather, **keys), *flags, status=2, ranks=ranks, timeout=60).stderr
        (line,) = (line for line in said.splitlines() if not line.startswith("note: "))
        assert not list(tmp_path.glob("refused*"))
        return line

    return run
