#!/usr/bin/env python3
"""Times hetchem, MICM and any other peer on the same cells, side by side on one core.

Each solves the cells for 600 s at rtol 1e-3 and atol 1 molecule cm-3, from a first step of 1 s. The contenders take
turns, and each keeps its best time. Options that are not listed here go to hetchem's solver.
MICM needs `pip install musica`; its time leaves out all set-up and copying.
"""

import argparse
import csv
import functools
import io
import json
import math
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import micm
import numpy as np
from micm import Columns

DURATION = 600.0
RTOL = 1e-3
MOLECULES_PER_MOLE_M3 = 6.02214076e17
SMALLEST_JUDGED = 1e6  # molecule cm-3
LARGEST_ERROR = 10 * RTOL  # at the 99th percentile, for a setting of MICM to count

# Microseconds per cell, and steps per cell or NaN.
Timing = tuple[float, float]


@dataclass
class Contender:
    name: str
    measure: Callable[[], Timing]
    errors: tuple[float, float] = (math.nan, math.nan)
    best: Timing = (math.inf, math.nan)


def read_columns(text: str) -> Columns:
    header, *rows = (row for row in csv.reader(io.StringIO(text)) if row)
    return dict(zip(header, np.array(rows, dtype=np.float64).T, strict=True))


def output_of(command: str | list[str]) -> str:
    result = subprocess.run(command, shell=isinstance(command, str), capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{command} ended with status {result.returncode}:\n{result.stderr}")
    return result.stdout


class Workload:
    """A mechanism and its cells, with the answer that errors are measured from."""

    def __init__(self, hetchem: str, mechanism: str, cells: str, reference: Path | None, solver: list[str]) -> None:
        self.hetchem, self.mechanism, self.cells, self.solver = hetchem, mechanism, cells, solver
        self.is_musica = Path(mechanism).suffix.lower() in (".json", ".yaml", ".yml")
        self.molecule = 1 / MOLECULES_PER_MOLE_M3 if self.is_musica else 1.0
        tight = ("--rtol", "1e-8", "--atol", repr(1e-3 * self.molecule), "--method", "rodas4")
        self.reference = read_columns(reference.read_text()) if reference else self.box(DURATION, *tight)

    def command(self, *words: str) -> list[str]:
        return [self.hetchem, *words, "--mechanism", self.mechanism, "--cells", self.cells, *self.solver]

    def box(self, duration: float, *options: str) -> Columns:
        return read_columns(output_of([*self.command("box"), "--duration", repr(duration), *options]))

    def errors(self, answer: Columns) -> tuple[float, float]:
        """The 99th percentile and the maximum of |answer/reference - 1|."""
        reference = np.array(list(self.reference.values()))
        judged = reference > SMALLEST_JUDGED * self.molecule
        errors = abs(np.array([answer[name] for name in self.reference])[judged] / reference[judged] - 1)
        return float(np.percentile(errors, 99)), float(errors.max())

    def time_hetchem(self, precision: str) -> Timing:
        report = json.loads(output_of([*self.command("bench", "chemistry"), "--precision", precision, "--json"]))
        return report["microseconds_per_cell"], report["steps_per_cell"]

    def for_micm(self, folder: Path) -> micm.Problem:
        survey = json.loads(output_of([self.hetchem, "check", self.mechanism, "--json"]))
        table = folder / "rate-constants.csv"
        initial = self.box(0, "--rate-constants", str(table))
        rate_constants = np.loadtxt(table, delimiter=",", skiprows=1, ndmin=2)
        defaults = {name: value for name, value in survey["values"].items() if value is not None}
        values = {name: np.full(len(rate_constants), float(value)) for name, value in defaults.items()}
        values |= read_columns(Path(self.cells).read_text()) | initial
        if self.is_musica:
            return micm.Problem(Path(self.mechanism), survey["variable_species"], values)
        return micm.translate(survey, values, rate_constants, folder / "config.json")


def time_micm(run: micm.Run) -> Timing:
    seconds, steps = run.solve(DURATION)
    return 1e6 * seconds / run.problem.cells, steps


def micm_finalists(workload: Workload, folder: Path) -> list[Contender]:
    """Tries every setting once, and keeps the fastest few that are accurate, since one timing is noisy."""
    problem = workload.for_micm(folder)
    accurate = []
    for setting in micm.settings(problem.cells):
        run = micm.Run(problem, setting, RTOL, workload.molecule, first_step=1.0)
        contender = Contender(f"MICM {micm.package().__version__} ({setting})", functools.partial(time_micm, run))
        try:
            contender.best = contender.measure()
        except ArithmeticError as failure:
            print(f"{contender.name}: {failure}", file=sys.stderr)
            continue
        contender.errors = workload.errors(run.concentrations())
        print(f"{contender.name}: {contender.best[0]:.1f} us, error {contender.errors[0]:.1e}", file=sys.stderr)
        if contender.errors[0] <= LARGEST_ERROR:
            accurate.append(contender)
    if not accurate:
        sys.exit(f"No setting of MICM comes within {LARGEST_ERROR:g} of the reference.")
    return sorted(accurate, key=lambda contender: contender.best)[:3]


def time_peer(command: str) -> Timing:
    last_line = output_of(command).strip().rpartition("\n")[2]
    try:
        microseconds = float(last_line)
    except ValueError:
        microseconds = math.nan
    if not 0 < microseconds < math.inf:
        sys.exit(f"{command} must print its microseconds per cell on its last line, not {last_line!r}")
    return microseconds, math.nan


def peer(assignment: str) -> Contender:
    name, _, command = assignment.partition("=")
    if not name or not command:
        raise argparse.ArgumentTypeError(f"needs NAME=COMMAND, not {assignment!r}")
    return Contender(name, functools.partial(time_peer, command))


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())


def print_table(contenders: list[Contender]) -> None:
    """The first two contenders are hetchem in double and in single precision."""
    print("| Solver | µs per cell | Steps per cell | 99th percentile error | Largest error | ÷ double | ÷ single |")
    print("|---|---|---|---|---|---|---|")
    for contender in contenders:
        microseconds, steps = contender.best
        ratios = (microseconds / ours.best[0] for ours in contenders[:2])
        figures = zip((microseconds, steps, *contender.errors, *ratios), "ffeeff", (2, 2, 1, 1, 1, 1), strict=True)
        texts = ("" if math.isnan(value) else f"{value:.{digits}{form}}" for value, form, digits in figures)
        print("|", " | ".join((contender.name, *texts)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--mechanism", default="saprc99", help="a built-in name or a file (saprc99)")
    parser.add_argument("--cells", required=True, help="plain CSV, as hetchem box takes it")
    parser.add_argument("--reference", type=Path, help="the cells after 600 s (hetchem's own, at rtol 1e-8)")
    parser.add_argument("--hetchem", default="./hetchem", help="the program (./hetchem)")
    parser.add_argument("--repeats", type=int, default=5, help="turns for each contender (5)")
    parser.add_argument("--no-micm", action="store_true", help="leave MICM out")
    parser.add_argument(
        "--peer",
        type=peer,
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="a shell command that prints its microseconds per cell on its last line",
    )
    options, solver = parser.parse_known_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not options.no_micm:
        try:
            micm.package()
        except ImportError:
            parser.error("MICM is not installed: run `pip install musica`, or pass --no-micm")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    workload = Workload(options.hetchem, options.mechanism, options.cells, options.reference, solver)
    contenders = [
        Contender(
            f"hetchem, {precision}",
            functools.partial(workload.time_hetchem, precision),
            workload.errors(workload.box(DURATION, "--precision", precision)),
        )
        for precision in ("double", "single")
    ]
    with tempfile.TemporaryDirectory() as folder:
        finalists = [] if options.no_micm else micm_finalists(workload, Path(folder))
    for _ in range(options.repeats):
        for contender in contenders + finalists + options.peer:
            contender.best = min(contender.best, contender.measure())
    print(f"{shlex.join([options.mechanism, *solver])}, one core of {processor()}, best of {options.repeats}\n")
    print_table(contenders + sorted(finalists, key=lambda contender: contender.best)[:1] + options.peer)


if __name__ == "__main__":
    main()
