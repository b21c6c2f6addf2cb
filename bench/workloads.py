"""The cells that compare.py times, in one form for every solver: molecule cm-3, and a rate constant for each reaction
that has its fixed reactants folded in."""

import csv
import io
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Columns = dict[str, Array]
Terms = list[tuple[int, float]]  # each species' number and coefficient

MOLECULES_PER_MOLE_M3 = 6.02214076e17
GAS_CONSTANT = 8.31446261815324  # J mol-1 K-1


@dataclass(frozen=True)
class Workload:
    """A mechanism, built in or a file beside the cells, and the settings of a host that solves it with Rodas3."""

    mechanism: str
    duration: float = 600
    rtol: float = 1e-3
    atol: float = 1
    first_step: float = 1  # where the cells have none of their own
    own_rates: bool = False  # KPP has the mechanism too, so both it and hetchem work out its rate constants
    against_micm: bool = True  # the faster of KPP and MICM is the peer to beat


WORKLOADS = {
    "saprc99": Workload("saprc99", own_rates=True, against_micm=False),
    "geos-cf": Workload("gckpp.kpp", duration=900, rtol=5e-3, atol=1e-2, against_micm=False),
    "radm2": Workload("radm2"),
    "ts1": Workload("ts1.json"),
    "cri": Workload("mechanism.kpp"),
}


@dataclass(frozen=True, eq=False)
class Cells:
    workload: Workload
    species: list[str]
    equations: list[tuple[Terms, Terms]]
    concentrations: Array  # (cells, species)
    rate_constants: Array  # (cells, reactions)
    conditions: Columns  # the other columns of cells.csv, where the solvers work out the rate constants
    first_steps: Array | None

    def __len__(self) -> int:
        return len(self.concentrations)


def output_of(command: list[str], folder: Path | None = None, text: str = "", allowed: tuple[int, ...] = (0,)) -> str:
    try:
        result = subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True)
    except OSError as failure:
        sys.exit(f"cannot run {command[0]}: {failure.strerror}")
    if result.returncode not in allowed:
        sys.exit(f"{' '.join(command)} ended with status {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def read_columns(text: str) -> Columns:
    header, *rows = (row for row in csv.reader(io.StringIO(text)) if row)
    return dict(zip(header, np.array(rows, dtype=np.float64).T, strict=True))


def survey_of(hetchem: str, mechanism: str) -> Any:
    return json.loads(output_of([hetchem, "check", mechanism, "--json"]))


def read_cells(hetchem: str, workload: Workload, folder: Path) -> Cells:
    """The folder has cells.csv, and may have first_steps.txt."""
    mechanism = str(folder / workload.mechanism) if "." in workload.mechanism else workload.mechanism
    survey = survey_of(hetchem, mechanism)
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "rate-constants.csv")
        box = [hetchem, "box", "--mechanism", mechanism, "--cells", str(folder / "cells.csv"), "--duration", "0"]
        initial = read_columns(output_of([*box, "--rate-constants", str(table)]))
        rate_constants = np.loadtxt(table, delimiter=",", skiprows=1, ndmin=2)
    columns = read_columns((folder / "cells.csv").read_text())
    values = survey["values"] | columns
    unit = 1.0
    if mechanism.endswith(".json"):  # MUSICA counts in mol m-3, and its third body is the air
        unit = MOLECULES_PER_MOLE_M3
        values["M"] = values["PRESS"] / (GAS_CONSTANT * values["TEMP"])
    numbers = {name: number for number, name in enumerate(survey["variable_species"])}

    equations = []
    for r, equation in enumerate(survey["equations"]):
        rate_constants[:, r] *= unit
        for name, order in equation["reactants"]:
            rate_constants[:, r] *= (1 / unit if name in numbers else values[name]) ** order
        reactants, products = (
            [(numbers[name], count) for name, count in equation[side] if name in numbers]
            for side in ("reactants", "products")
        )
        equations.append((reactants, products))
    saved = folder / "first_steps.txt"
    others = [*survey["inputs"], *survey["fixed_species"]] if workload.own_rates else []
    return Cells(
        workload,
        list(numbers),
        equations,
        np.ascontiguousarray(unit * np.array([initial[name] for name in numbers]).T),
        rate_constants,
        {name: np.broadcast_to(values[name], len(rate_constants)) for name in others},
        np.loadtxt(saved, ndmin=1) if saved.exists() else None,
    )


def as_kpp(cells: Cells) -> str:
    """The equations as a KPP file, with species S0, S1 and so on. Each rate only holds a place."""

    def side(terms: Terms, nothing: str) -> str:
        texts = [f"{'-' if n < 0 else '+'} {np.format_float_positional(abs(n), trim='-')} S{i}" for i, n in terms]
        return "\n".join([nothing] * (not terms or terms[0][1] < 0) + texts).removeprefix("+ ")

    lines = ["#DEFVAR", *(f"S{i} = IGNORE;" for i in range(len(cells.species))), "#EQUATIONS"]
    lines += [f"{side(left, 'hv')} = {side(right, 'PROD')} : TEMP;" for left, right in cells.equations]
    return "\n".join(lines) + "\n"
