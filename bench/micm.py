"""MICM, through NCAR's `musica` package, as a peer that solves the same cells."""

import importlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Columns = dict[str, Array]

INPUT_PREFIXES = ("PHOTO.", "USER.", "EMIS.", "LOSS.", "SURF.")


@dataclass(frozen=True)
class Problem:
    """A MUSICA file and its cells. `values` holds species, host rates, TEMP and PRESS."""

    config: Path
    species: list[str]
    values: Columns

    @property
    def cells(self) -> int:
        return len(self.values["TEMP"])


@dataclass(frozen=True)
class Setting:
    """MICM takes one step size for all the cells of a state, so the size of a state is a setting too."""

    solver: str
    cells_per_state: int

    def __str__(self) -> str:
        return f"{self.solver}, {self.cells_per_state} cells per state"


def package() -> Any:
    return importlib.import_module("musica")


def translate(survey: dict[str, Any], values: Columns, rate_constants: Array, config: Path) -> Problem:
    """Writes any mechanism, as `hetchem check --json` surveys it, for MICM.

    Every rate constant becomes a host rate with its fixed reactants folded in, so MICM evaluates no rate law.
    """
    species = survey["variable_species"]
    cells = len(rate_constants)
    given = {name: values[name] for name in species} | {"TEMP": np.full(cells, 298.0), "PRESS": np.full(cells, 1e5)}
    reactions = []
    for index, equation in enumerate(survey["equations"]):
        rate = rate_constants[:, index]
        for name, order in equation["reactants"]:
            if name not in species:
                rate = rate * values[name] ** order
        given[f"USER.r{index}"] = rate
        sides = {
            side: [{"species name": name, "coefficient": count} for name, count in equation[side] if name in species]
            for side in ("reactants", "products")
        }
        reactions.append({"type": "USER_DEFINED", "name": f"r{index}", "gas phase": "gas", **sides})
    names = [{"name": name} for name in species]
    phases = [{"name": "gas", "species": names}]
    config.write_text(json.dumps({"version": "1.0.0", "species": names, "phases": phases, "reactions": reactions}))
    return Problem(config, species, given)


def settings(cells: int) -> Iterator[Setting]:
    """Every Rosenbrock method: a cell at a time, and vectorised with states of one vector, four, and all cells."""
    micm = package().micm
    for solver, kind in micm.SolverType.__members__.items():
        if solver.startswith("rosenbrock"):
            width = micm.micm.vector_size(kind)
            for size in sorted({min(cells, width), min(cells, 4 * width), cells}) if width > 1 else [1]:
                yield Setting(solver, size)


class Run:
    """One setting, ready to solve the problem's cells any number of times."""

    def __init__(self, problem: Problem, setting: Setting, rtol: float, atol: float, first_step: float) -> None:
        micm = package().micm
        self.problem = problem
        self.solver = micm.MICM(config_path=str(problem.config), solver_type=getattr(micm.SolverType, setting.solver))
        self.solver.set_solver_parameters(
            micm.RosenbrockSolverParameters(
                relative_tolerance=rtol,
                absolute_tolerances=[atol] * len(problem.species),
                h_start=first_step,
                max_number_of_steps=1_000_000,
            )
        )
        size = setting.cells_per_state
        self.blocks = [slice(first, min(first + size, problem.cells)) for first in range(0, problem.cells, size)]
        self.states = [self.solver.create_state(block.stop - block.start) for block in self.blocks]
        rates = [name for name in problem.values if name.startswith(INPUT_PREFIXES)]
        for state, block in zip(self.states, self.blocks, strict=True):
            state.set_conditions(problem.values["TEMP"][block].tolist(), problem.values["PRESS"][block].tolist())
            state.set_user_defined_rate_parameters({name: problem.values[name][block].tolist() for name in rates})

    def solve(self, duration: float) -> tuple[float, float]:
        """Starts from the problem's concentrations. Returns the seconds spent solving, and the steps per cell."""
        seconds = steps = 0.0
        for state, block in zip(self.states, self.blocks, strict=True):
            state.set_concentrations({name: self.problem.values[name][block].tolist() for name in self.problem.species})
        for state, block in zip(self.states, self.blocks, strict=True):
            start = time.perf_counter()
            result = self.solver.solve(state, duration)
            seconds += time.perf_counter() - start
            if result.stats.final_time < duration * (1 - 1e-9):
                raise ArithmeticError(f"MICM stopped at {result.stats.final_time} s: {result.state}")
            steps += result.stats.number_of_steps * (block.stop - block.start)
        return seconds, steps / self.problem.cells

    def concentrations(self) -> Columns:
        parts = [state.get_concentrations() for state in self.states]
        return {name: np.concatenate([part[name] for part in parts]) for name in self.problem.species}
