"""The solvers that compare.py times. Each solves a set of cells with given settings, and reports its CPU time."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from workloads import Array, Cells, as_kpp, output_of

HERE = Path(__file__).resolve().parent
KPP_METHODS = {"ros3": 2, "rodas3": 4, "rodas4": 5, "rodas3.1": 7}

Settings = dict[str, Any]
Choices = Mapping[str, Sequence[Any]]


@dataclass(frozen=True, eq=False)
class Run:
    microseconds: float  # a cell
    steps: Array  # of each cell, or their mean; negative if one failed
    answer: Array


class Contender(Protocol):
    name: str
    choices: Choices  # of each setting beyond the tolerances and the first step; the first is the host's

    def run(self, cells: Cells, settings: Settings) -> Run: ...


@dataclass(frozen=True)
class Workshop:
    """Where programs are built, and with which flags for the processor. What is built is kept for later runs."""

    folder: Path
    flags: tuple[str, ...]

    def program(self, name: str, sources: list[str], build: Callable[[Path], None]) -> Path:
        digest = hashlib.sha256("\0".join([*sources, *self.flags]).encode()).hexdigest()[:12]
        folder = self.folder / f"{name}-{digest}"
        if not (folder / "host").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            build(folder)
        return folder / "host"


class Hetchem:
    choices: Choices = {
        "method": ["rodas3", "rodas3.1", "rodas4", "ros3"],
        "controller": ["standard", "eager"],
        "norm": ["rms", "max"],
    }

    def __init__(self, workshop: Workshop, cells: Cells, precision: str) -> None:
        import hetchem  # once the command line has said where its library is

        self.name, self.precision, self.solver_type = f"hetchem, {precision}", precision, hetchem.Solver
        if cells.workload.own_rates:
            self.mechanism, self.inputs = hetchem.Mechanism(cells.workload.mechanism), list(cells.conditions)
        else:
            (workshop.folder / "mech.kpp").write_text(as_kpp(cells))
            self.mechanism = hetchem.Mechanism(workshop.folder / "mech.kpp")
            self.inputs = [f"k(#{r + 1})" for r in range(len(cells.equations))]

    def run(self, cells: Cells, settings: Settings) -> Run:
        """Python's share, which is the time of a call that has nothing to do, is taken off."""
        solver = self.solver_type(
            self.mechanism, self.inputs, precision=self.precision, executor="generated", **settings
        )
        inputs = np.stack(list(cells.conditions.values()), 1) if cells.workload.own_rates else cells.rate_constants

        def solve(count: int, duration: float) -> Run:
            answer = cells.concentrations[:count].copy()
            steps = np.zeros(count) if cells.first_steps is None else cells.first_steps[:count].copy()
            began = time.process_time()
            outcome = solver.solve(answer, duration, start=0, inputs=inputs[:count], step_sizes=steps, check=False)
            microseconds = 1e6 * (time.process_time() - began) / len(cells)
            return Run(microseconds, np.array(-1 if outcome.failed.any() else outcome.steps / count), answer)

        runs = [solve(len(cells), cells.workload.duration) for _ in range(2)]  # the first maps the memory
        overhead = min(solve(1, 0).microseconds for _ in range(3))
        return Run(runs[1].microseconds - overhead, runs[0].steps, runs[0].answer)


def run_host(host: Path, cells: Cells, state: Array, settings: Settings, *more: float, text: str = "") -> Run:
    """The files and the arguments are as kpp_host.F90 describes them."""
    first_steps = np.full(len(cells), settings["first_step"]) if cells.first_steps is None else cells.first_steps
    weather = [cells.conditions.get(name, np.zeros(len(cells))) for name in ("TEMP", "SUN")]
    np.column_stack([state, cells.rate_constants, first_steps, *weather]).tofile(host.with_name("given"))
    numbers = [len(cells), 1, cells.workload.duration, settings["rtol"], settings["atol"]]
    numbers += [KPP_METHODS[settings["method"]], *more]
    seconds = float(output_of([str(host), "given", "answer", *map(str, numbers)], host.parent, text).split()[-1])
    answer = np.fromfile(host.with_name("answer")).reshape(len(cells), -1)
    return Run(1e6 * seconds / len(cells), answer[:, -1], answer[:, :-1])


class FortranHost:
    """kpp_host.F90 on a set of modules."""

    host: Path

    def compile(self, workshop: Workshop, folder: Path, modules: str, *more: str) -> None:
        sources = [f"mech_{module}.f90" for module in modules.split()]
        host = str(HERE / "kpp_host.F90")
        output_of(["gfortran", "-cpp", *workshop.flags, *sources, host, *more, "-o", "host"], folder)

    def run(self, cells: Cells, settings: Settings) -> Run:
        names = cells.species if cells.workload.own_rates else [f"S{i}" for i in range(len(cells.species))]
        parameters = self.host.with_name("mech_Parameters.f90").read_text()
        places = {name: int(place) - 1 for name, place in re.findall(r"\bind_(\w+) = (\d+)", parameters)}
        values = cells.conditions | dict(zip(names, cells.concentrations.T, strict=True))
        state = np.stack([values[name] for name in sorted(places, key=places.__getitem__)], 1)
        run = run_host(self.host, cells, state, settings, settings.get("threshold", 0), settings.get("batch", 0))
        return Run(run.microseconds, run.steps, run.answer[:, [places[name] for name in names]])


class Kpp(FortranHost):
    """home is a built checkout of KPP. Auto-reduction is a solver of its own, with a threshold in molecule cm-3 s-1."""

    def __init__(self, workshop: Workshop, cells: Cells, home: Path, variant: str = "") -> None:
        variants: dict[str, Choices] = {
            "": {"method": ["rodas3", "rodas3.1", "rodas4", "ros3"]},
            "Rodas3.1": {"method": ["rodas3.1"]},
            "auto-reduction": {"method": ["rodas3", "rodas3.1"], "threshold": [10, 100, 1, 0.1]},
        }
        self.name, self.choices = f"KPP, {variant}" if variant else "KPP", variants[variant]
        reduces = "threshold" in self.choices
        own_rates = cells.workload.own_rates
        text = f"#MODEL {cells.workload.mechanism}\n" if own_rates else as_kpp(cells)
        text += "#INTEGRATOR rosenbrock_autoreduce\n#AUTOREDUCE on\n" if reduces else "#INTEGRATOR rosenbrock\n"
        text += "#LANGUAGE Fortran90\n#DRIVER none\n#HESSIAN off\n#STOICMAT off\n#MEX off\n"
        # Without the last two, some of SAPRC-99's literals would underflow.
        flags = ["-DOWN_RATES", "-fdefault-real-8", "-fdefault-double-8"] if own_rates else []

        def build(folder: Path) -> None:
            (folder / "mech.kpp").write_text(text)
            os.environ["KPP_HOME"] = str(home)
            output_of([str(home / "bin/kpp"), "mech.kpp"], folder, allowed=(0, 5))  # 5 is for warnings
            modules = "Precision Parameters Global Monitor JacobianSP Function Jacobian LinearAlgebra Rates Util"
            self.compile(workshop, folder, f"{modules} Initialize Integrator Model", *flags)

        self.host = workshop.program("kpp", [str(home), text, *flags, (HERE / "kpp_host.F90").read_text()], build)


class StandIn(FortranHost):
    """The modules of hetchem generate --kpp, with KPP's norm and controller."""

    choices: Choices = {"method": ["rodas3"]}

    def __init__(self, workshop: Workshop, cells: Cells, hetchem: Path, precision: str) -> None:
        self.name = f"hetchem, {precision}"
        own_rates = cells.workload.own_rates
        (workshop.folder / "mech.kpp").write_text(as_kpp(cells))
        source = cells.workload.mechanism if own_rates else "mech.kpp"
        command = [str(hetchem), "generate", source, "--kpp", "--name", "mech", "--precision", precision]
        output_of([*command, "--output", "modules"], workshop.folder)
        files = sorted((workshop.folder / "modules").iterdir())

        def build(folder: Path) -> None:
            for file in files:
                shutil.copy(file, folder)
            output_of(["cc", *workshop.flags, "-O2", "-c", "mech_hetchem.c"], folder)
            modules = "Precision Parameters Global JacobianSP Monitor Function Rates Initialize Integrator Model"
            self.compile(workshop, folder, modules, "-O1", "-DIN_BATCHES", "mech_hetchem.o")

        self.host = workshop.program("stand-in", [file.read_text() for file in [*files, HERE / "kpp_host.F90"]], build)


class Micm:
    """home is a checkout of MICM, which is all headers."""

    name = "MICM"
    choices: Choices = {"method": ["rodas3", "rodas4", "ros3"], "lanes": [8, 32, 128]}

    def __init__(self, workshop: Workshop, home: Path) -> None:
        source = HERE / "micm_host.cc"

        def build(folder: Path) -> None:
            flags = ["-std=c++20", "-DNDEBUG", "-DMICM_DEFAULT_VECTOR_SIZE=4", f"-I{home / 'include'}", *workshop.flags]
            output_of(["g++", *flags, str(source), "-o", "host"], folder)

        self.host = workshop.program("micm", [str(home), source.read_text()], build)

    def run(self, cells: Cells, settings: Settings) -> Run:
        numbers: list[float] = [len(cells.species), len(cells.equations)]
        for reactants, products in cells.equations:
            factors = [species for species, order in reactants for _ in range(int(order))]
            numbers += [len(factors), *factors, len(products), *(number for term in products for number in term)]
        more = settings["lanes"], settings["first_step"]
        return run_host(self.host, cells, cells.concentrations, settings, *more, text=" ".join(map(str, numbers)))
