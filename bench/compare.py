#!/usr/bin/env python3
"""Times hetchem, KPP and MICM on the same cells, side by side on one core, at equal error.

The peer to beat has Rodas3 at the host's settings. Every other row has the fastest settings found whose 99th and 99.9th
percentiles of error are no larger than that peer's. They are sought on a workload's first folder of cells, and must
hold on the others too. The rows then take turns, and each keeps its least CPU time.

make_cells.py and geos_cf.py write such folders.
"""

import argparse
import bisect
import contextlib
import json
import math
import os
import platform
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from contenders import HERE, Choices, Contender, Hetchem, Kpp, Micm, Run, Settings, StandIn, Workshop
from workloads import WORKLOADS, Array, Cells, read_cells

SMALLEST_JUDGED = 1e6  # molecule cm-3
REFERENCE = {"method": "rodas4", "norm": "rms", "rtol": 1e-8, "atol": 1e-3}
RTOL_FACTORS = [2 ** (step / 8) for step in range(48, -33, -1)]  # of the host's
ATOLS, FIRST_STEPS = [1e2, 1e3, 1e4], [10, 30, 100]
RTOLS = [1e-2, 1e-3, 1e-4]  # of the table of methods
BATCHES = [0, 2, 4, 8, 16, 72, 250, 1000]  # 0 is a call of INTEGRATE
FINALISTS, HOPELESS = 6, 1.3  # the latter is a time over the best so far


@dataclass
class Sample:
    """Cells, their right answer, and the percentiles of error that a row may have."""

    cells: Cells
    reference: Array
    bar: tuple[float, float] = (math.inf, math.inf)

    def errors(self, run: Run) -> tuple[float, float]:
        if run.steps.min() < 0:
            return math.inf, math.inf
        judged = self.reference > SMALLEST_JUDGED
        low, high = np.percentile(abs(run.answer[judged] / self.reference[judged] - 1), [99, 99.9])
        return float(low), float(high)

    def admits(self, run: Run) -> bool:
        return all(error <= bar for error, bar in zip(self.errors(run), self.bar, strict=True))


@dataclass
class Row:
    contender: Contender
    settings: Settings
    best: dict[int, Run] = field(default_factory=dict)  # by the number of the sample

    def measure(self, samples: list[Sample], number: int = 0) -> Run:
        run = self.contender.run(samples[number].cells, self.settings)
        if number not in self.best or run.microseconds < self.best[number].microseconds:
            self.best[number] = run
        return run

    @property
    def microseconds(self) -> float:
        return self.best[0].microseconds


def take_turns(rows: list[Row], samples: list[Sample], rounds: int) -> None:
    for _ in range(rounds):
        for number in range(len(samples)):
            for row in rows:
                row.measure(samples, number)


def fastest(rows: list[Row], samples: list[Sample]) -> Row:
    take_turns(rows, samples[:1], 3)
    return min(rows, key=lambda row: row.microseconds)


def host_settings(contender: Contender, cells: Cells) -> Settings:
    tolerances = {name: getattr(cells.workload, name) for name in ("rtol", "atol", "first_step")}
    return {name: values[0] for name, values in contender.choices.items()} | tolerances


def loosest(contender: Contender, settings: Settings, samples: list[Sample], limit: float) -> Row | None:
    """The settings with the largest rtol that the first sample admits, tightened until the others do. The search is
    given up once a run is both too coarse and slower than the limit."""
    rtols = [float(f"{samples[0].cells.workload.rtol * factor:.2g}") for factor in RTOL_FACTORS]
    rows = [Row(contender, settings | {"rtol": rtol}) for rtol in rtols]

    def holds(row: Row, number: int = 0) -> bool:
        run = row.best.get(number) or row.measure(samples, number)
        if not samples[number].admits(run) and run.steps.min() >= 0 and row.microseconds > limit:
            raise TimeoutError
        return samples[number].admits(run)

    with contextlib.suppress(TimeoutError):
        candidates = rows[bisect.bisect_left(rows, True, key=holds) :][:8]
        return next((row for row in candidates if all(holds(row, number) for number in range(len(samples)))), None)
    return None


def search(contender: Contender, samples: list[Sample], tried: dict[str, Any], file: Path) -> None:
    """Changes one setting at a time until no change is faster: from each setting's first choice, and its second."""
    cells = samples[0].cells
    choices: Choices = {**contender.choices, "atol": [cells.workload.atol, *ATOLS]}
    if cells.first_steps is None:
        choices = {**choices, "first_step": [cells.workload.first_step, *FIRST_STEPS]}

    def cost(settings: Settings) -> float:
        if (key := describe(settings, cells)) not in tried:
            limit = HOPELESS * min((found["microseconds"] for found in tried.values() if found), default=math.inf)
            row = loosest(contender, settings, samples, limit)
            tried[key] = row and {"microseconds": row.microseconds, "settings": row.settings}
            file.write_text(json.dumps(tried, indent=1))
        return float(tried[key]["microseconds"]) if tried[key] else math.inf

    first = host_settings(contender, cells)
    for settings in first, first | {name: values[:2][-1] for name, values in choices.items()}:
        before = None
        while settings != before:
            before = settings
            for name, values in choices.items():
                settings = min([settings, *(settings | {name: value} for value in values)], key=cost)


def tuned(contender: Contender, samples: list[Sample], file: Path) -> Row | None:
    """The file keeps the settings for later runs. Another beside it lets a search that was cut short go on."""
    progress = file.with_suffix(".tried")
    if not file.exists():
        print(f"Seeking the settings of {contender.name}", file=sys.stderr)
        tried: dict[str, Any] = json.loads(progress.read_text()) if progress.exists() else {}
        search(contender, samples, tried, progress)
        best = sorted((found for found in tried.values() if found), key=lambda found: found["microseconds"])
        finalists = [Row(contender, found["settings"]) for found in best[:FINALISTS]]
        file.write_text(json.dumps(fastest(finalists, samples).settings if finalists else None))
        progress.unlink()
    settings = json.loads(file.read_text())
    if not settings:
        print(f"No settings of {contender.name} are accurate enough", file=sys.stderr)
    return Row(contender, settings) if settings else None


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    print(lines[0], "|---" * len(headings) + "|", *lines[1:], "", sep="\n", flush=True)


def describe(settings: Settings, cells: Cells) -> str:
    shown = {name: value for name, value in settings.items() if name != "first_step" or cells.first_steps is None}
    return ", ".join(v if isinstance(v, str) else f"{name.replace('_', ' ')} {v:g}" for name, v in shown.items())


def print_rows(rows: list[Row], samples: list[Sample]) -> None:
    """The first row is the peer to beat."""
    table = [[row.contender.name, describe(row.settings, samples[0].cells)] for row in rows]
    for number, sample in enumerate(samples):
        for row, texts in zip(rows, table, strict=True):
            run = row.best[number]
            texts += [
                f"{run.microseconds:.1f}",
                f"{run.steps.mean():.2f}",
                "{:.2e}, {:.2e}".format(*sample.errors(run)),
            ]
            texts += [f"{rows[0].best[number].microseconds / run.microseconds:.1f}"]
    print_table(["Solver", "Settings", *["µs a cell", "Steps", "99th, 99.9th", "Ratio"] * len(samples)], table)


def print_batches(peer: Row, stand_ins: list[StandIn], samples: list[Sample], rounds: int) -> None:
    settings = host_settings(stand_ins[0], samples[0].cells)
    lines = [[Row(stand_in, settings | {"batch": batch}) for batch in BATCHES] for stand_in in stand_ins]
    peer = Row(peer.contender, peer.settings)
    take_turns([peer, *(row for line in lines for row in line)], samples[:1], rounds)
    print(f"In the same host, where {peer.contender.name} takes {peer.microseconds:.1f} µs: µs a cell, and the ratio\n")
    print_table(
        ["Cells a call", *(str(max(batch, 1)) for batch in BATCHES)],
        [
            [line[0].contender.name]
            + [f"{row.microseconds:.1f} ({peer.microseconds / row.microseconds:.1f})" for row in line]
            for line in lines
        ],
    )
    for number, sample in enumerate(samples):
        for line in lines if isinstance(peer.contender, Kpp) else []:
            ours, theirs = line[-1].measure(samples, number), peer.measure(samples, number)
            judged = theirs.answer > SMALLEST_JUDGED
            print(
                f"{line[-1].contender.name}, folder {number + 1}: {(ours.steps == theirs.steps).sum()} of "
                f"{len(sample.cells)} cells take KPP's steps, and values differ from KPP's by at most "
                f"{abs(ours.answer[judged] / theirs.answer[judged] - 1).max():.1e}\n"
            )


def print_methods(contenders: list[Contender], sample: Sample, rounds: int) -> None:
    """hetchem has its defaults here, and the peers have the host's settings."""
    lines = [
        [
            Row(
                c, ({} if isinstance(c, Hetchem) else host_settings(c, sample.cells)) | {"method": method, "rtol": rtol}
            )
            for rtol in RTOLS
        ]
        for c in contenders
        for method in sorted(c.choices["method"])
    ]
    take_turns([row for line in lines for row in line], [sample], rounds)
    print("µs a cell, and the 99th percentile of error\n")
    print_table(
        ["Solver", "Method", *(f"rtol {rtol:g}" for rtol in RTOLS)],
        [
            [line[0].contender.name, line[0].settings["method"]]
            + [f"{row.microseconds:.1f} ({sample.errors(row.best[0])[0]:.1e})" for row in line]
            for line in lines
        ],
    )


def compare(name: str, folders: list[Path], options: argparse.Namespace, workshop: Workshop) -> None:
    workload = WORKLOADS[name]
    all_cells = [read_cells(str(options.hetchem), workload, folder) for folder in folders]
    cells = all_cells[0]
    exact = Hetchem(workshop, cells, "double")
    samples = [Sample(each, exact.run(each, REFERENCE).answer) for each in all_cells]

    # With KPP's norm and controller, hetchem has KPP's errors, so it sets the bar where there is no peer.
    peers: list[Contender] = [Kpp(workshop, cells, options.kpp)] if options.kpp else []
    rows = [Row(peer, host_settings(peer, cells)) for peer in peers or [exact]]
    if options.kpp and not workload.against_micm:
        peers.append(Kpp(workshop, cells, options.kpp, "Rodas3.1"))
    if options.kpp and cells.first_steps is not None:
        peers.append(Kpp(workshop, cells, options.kpp, "auto-reduction"))
    if options.micm and cells.first_steps is None:
        micm = Micm(workshop, options.micm)
        peers.append(micm)
        widths = [Row(micm, host_settings(micm, cells) | {"lanes": lanes}) for lanes in micm.choices["lanes"]]
        rows.append(fastest(widths, samples))
    host_row = rows[0]
    take_turns(rows, samples, 1)
    if workload.against_micm:
        rows.sort(key=lambda row: row.microseconds)
    for number, sample in enumerate(samples):
        sample.bar = sample.errors(rows[0].best[number])

    contenders = [*peers, *(Hetchem(workshop, cells, precision) for precision in options.precision)]
    sought = [row for c in contenders if (row := tuned(c, samples, workshop.folder / f"{name}, {c.name}.json"))]
    rows += sought
    for row in rows:
        row.best.clear()
    take_turns(rows, samples, options.rounds)
    print(f"{name}: {' and '.join(str(len(each)) for each in all_cells)} cells\n")
    print_rows(rows, samples)
    for row in sought:
        if not all(sample.admits(row.best[number]) for number, sample in enumerate(samples)):
            sys.exit(f"The kept settings of {row.contender.name} no longer hold; delete them from {workshop.folder}")
    if name in options.methods:
        print_methods([exact, *peers[:1]], samples[0], options.rounds)
    if name in options.batches:
        stand_ins = [StandIn(workshop, cells, options.hetchem, precision) for precision in options.precision]
        print_batches(host_row, stand_ins, samples, options.rounds)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())


def parse() -> argparse.Namespace:
    def place(text: str) -> Path:
        if not Path(text).exists():
            raise argparse.ArgumentTypeError(f"there is no {text}")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add, precisions = parser.add_argument, ["double", "mixed", "single"]
    for name in WORKLOADS:
        add(f"--{name}", dest=name, nargs="+", type=place, metavar="FOLDER", help="this workload's cells")
    add("--kpp", type=place, metavar="FOLDER", help="a built checkout of KPP 3.5")
    add("--micm", type=place, metavar="FOLDER", help="a checkout of MICM")
    add("--hetchem", type=place, default="./hetchem", help="the program, in its build folder (./hetchem)")
    add("--work", type=Path, default="compare", help="keeps programs and settings for the next run (compare)")
    add("--avx2", action="store_true", help="keep every solver to AVX2, on a processor that has AVX-512")
    add("--precision", nargs="+", choices=precisions, default=precisions, help="hetchem's (all)")
    add("--batches", nargs="+", choices=WORKLOADS, default=[], help="also time the stand-in for KPP, by cells a call")
    add("--methods", nargs="+", choices=WORKLOADS, default=[], help="also give error against time for each method")
    add("--rounds", type=int, default=7, help="turns for each row (7)")
    options = parser.parse_args()
    if options.rounds < 1 or not any(getattr(options, name) for name in WORKLOADS):
        parser.error("needs a workload, and at least one round")
    return options


def main() -> None:
    options = parse()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["HETCHEM_LIBRARY"] = str(options.hetchem.with_name(".libs") / "libhetchem.so")
    sys.path.insert(0, str(HERE.parent / "bindings/python"))
    if options.avx2:
        os.environ["HETCHEM_ISA"] = "avx2"
    workshop = Workshop(options.work.resolve(), ("-O3", "-march=native", *["-mno-avx512f"] * options.avx2))
    workshop.folder.mkdir(parents=True, exist_ok=True)
    print(f"One core of {processor()}; {' '.join(workshop.flags)}; the best of {options.rounds} rounds\n")
    for name in WORKLOADS:
        if folders := getattr(options, name):
            compare(name, folders, options, workshop)


if __name__ == "__main__":
    main()
