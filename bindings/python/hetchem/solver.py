"""Rosenbrock integration of many cells, in the caller's arrays."""

import copy
import ctypes
import enum
import itertools
import operator
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import library as c
from .arrays import (
    Batches,
    Reals,
    Seconds,
    as_number,
    as_numbers,
    broadcast,
    has_labels,
    in_place,
    one_cell,
    refuse_overlaps,
)
from .errors import BadInput, Failure
from .labels import Named, by_name, columns, named, paired
from .mechanism import Mechanism


class Options(TypedDict, total=False):
    """The fields of struct hc_solver_options. One that is left out takes the library's default."""

    precision: Literal["double", "single"]
    method: Literal["ros2", "ros3", "ros4", "rodas3", "rodas3.1", "rodas4"]
    controller: Literal["standard", "eager"]
    norm: Literal["max", "rms"]
    rtol: float
    atol: float
    species_rtol: Mapping[str, float]
    species_atol: Mapping[str, float]
    first_step: Seconds
    max_steps: int
    concentration_unit: str
    hold_time: bool
    freeze_rates: bool
    track_fluxes: bool
    executor: Literal["auto", "table", "generated"]
    expected_solves: float
    engine: Literal["caller", "openmp", "starpu"]
    threads: int


_ENUMS = {
    "precision": ("double", "single"),
    "executor": ("auto", "table", "generated"),
    "engine": ("caller", "openmp", "starpu"),
}


class Status(enum.IntEnum):
    """What became of a cell. All after EMPTY are failures, which leave the cell as it was."""

    SOLVED = 0
    EMPTY = 1
    BAD_CONCENTRATION = 2
    BAD_RATE = 3
    STEP_TOO_SMALL = 4
    TOO_MANY_STEPS = 5
    NAN_INPUT = 6


@dataclass(frozen=True, eq=False)
class Outcome:
    statuses: NDArray[np.intc]
    """A Status for each cell, in the cells' shape."""
    steps: int
    """Summed over the cells, with the rejected ones."""

    @property
    def failed(self) -> NDArray[np.bool_]:
        return self.statuses > Status.EMPTY


class CellsFailed(Failure):
    """Some cells could not be solved, and kept their values. All the others were solved."""

    outcome: Outcome


def _positive(name: str, value: float) -> float:
    """The library would take 0 as a request for the default."""
    if not value > 0:
        raise BadInput(f"{name} must be positive, not {value}")
    return value


def _field(mechanism: Mechanism, name: str, value: Any) -> object:
    if name not in Options.__annotations__:
        raise TypeError(f"there is no option {name}; there are {', '.join(Options.__annotations__)}")
    if name in _ENUMS:
        if value not in _ENUMS[name]:
            raise BadInput(f"the {name} must be one of {', '.join(_ENUMS[name])}, not {value!r}")
        return _ENUMS[name].index(value)
    if name in ("method", "controller", "norm", "concentration_unit"):
        return c.encode(value)
    if name in ("species_rtol", "species_atol"):
        each = (ctypes.c_double * len(mechanism.species))()
        for species, tolerance in named(value, name).items():
            each[mechanism.index(species)] = _positive(f"{name} of {species}", as_number(tolerance, name))
        return each
    if name in ("max_steps", "threads") and operator.index(value) >= 2**31:
        raise BadInput(f"{name} is far too large: {value}")
    if name in ("rtol", "atol", "first_step"):
        return _positive(name, as_number(value, name))
    return _positive(name, value) if name in ("max_steps", "threads") else value


class Solver:
    """inputs names what each cell supplies: inputs, fixed species and rate constants "k(TAG)". Later changes to the
    mechanism do not reach the solver. Threads that share a solver take turns; give each a clone."""

    def __init__(self, mechanism: Mechanism, inputs: str | Iterable[str] = (), **options: Unpack[Options]) -> None:
        self.mechanism = mechanism
        self.inputs = (inputs,) if isinstance(inputs, str) else tuple(inputs)
        fields = {name: _field(mechanism, name, value) for name, value in options.items()}
        settings = c.SolverOptions(inputs=c.encode_all(self.inputs), input_count=len(self.inputs), **fields)
        sizes = map(ctypes.sizeof, (c.SolverOptions, c.Cells, c.Outcome))
        pointer, create = ctypes.c_void_p(), c.library().hc_solver_create_sized
        with mechanism._handle.lock:
            c.checked(create, mechanism._handle, ctypes.byref(settings), *sizes, ctypes.byref(pointer))
        self._handle = c.Handle(pointer, c.library().hc_solver_free)
        self.kernel = c.decode(c.library().hc_solver_kernel(pointer))
        self.engine = c.decode(c.library().hc_solver_engine(pointer))
        if notice := c.library().hc_solver_notice(pointer):
            warnings.warn(c.decode(notice), RuntimeWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Solver of {self.mechanism.source}: {self.kernel}; {self.engine}>"

    def clone(self) -> Self:
        """A solver with the same plan and kernel, for another thread."""
        with self._handle.lock:
            pointer = ctypes.c_void_p(c.library().hc_solver_clone(self._handle))
        if not pointer:
            raise Failure(f"a second engine could not start ({self.engine})")
        twin = copy.copy(self)
        twin._handle = c.Handle(pointer, c.library().hc_solver_free)
        return twin

    def _input_array(self, inputs: Any, cells: tuple[int, ...], outputs: Mapping[str, Reals]) -> Reals:
        expected = f"this solver's inputs are {list(self.inputs)}"
        given = {} if inputs is None else by_name(inputs, "inputs", self.inputs)
        if given is None and has_labels(inputs) and np.shape(inputs)[-1:] == (len(self.inputs),):
            given = dict(zip(self.inputs, columns(inputs), strict=True))
        if given is not None:
            if set(given) != set(self.inputs):
                raise BadInput(f"{expected}, but {list(given)} are given")
            values = paired(given, cells)
            refuse_overlaps(outputs, values)
            each = [broadcast(values[name], name, cells) for name in self.inputs]
            if len(each) == 1:
                return each[0][..., np.newaxis]
            return np.stack(each, axis=-1) if each else np.broadcast_to(0.0, (*cells, 0))
        array = as_numbers(inputs, "inputs")
        if array.shape[-1:] != (len(self.inputs),):
            raise BadInput(f"{expected}, so their last axis must have that length; the shape is {array.shape}")
        refuse_overlaps(outputs, {"inputs": array})
        if len(self.inputs) > 1 and array.strides[-1] == 0:
            array = array.copy()
        return broadcast(array, "inputs", (*cells, len(self.inputs)))

    def solve(
        self,
        concentrations: Reals,
        duration: Seconds,
        *,
        start: Seconds | None = None,
        inputs: Named | None = None,
        step_sizes: Reals | None = None,
        fluxes: Reals | None = None,
        check: bool = True,
    ) -> Outcome:
        """Advances concentrations, shaped (..., species), in place by duration seconds.

        start is the clock, by default the mechanism's start_time. inputs is shaped (..., inputs), or maps each name to
        its values; either is broadcast over the cells. step_sizes (...) keeps each cell's next step between calls, and
        starts as zeros. fluxes (..., reactions) receives each rate, integrated over the call.
        If a cell fails, CellsFailed is raised once the others are solved, unless check is false."""
        cells = np.shape(concentrations)[:-1]
        arrays = {"concentrations": in_place(concentrations, "concentrations", (*cells, len(self.mechanism.species)))}
        if step_sizes is not None:
            arrays["step_sizes"] = in_place(step_sizes, "step_sizes", cells)[..., np.newaxis]
        if fluxes is not None:
            arrays["fluxes"] = in_place(fluxes, "fluxes", (*cells, len(self.mechanism.reactions)))
        arrays["inputs"] = self._input_array(inputs, cells, arrays)
        times = (
            self.mechanism.start_time if start is None else as_number(start, "start"),
            as_number(duration, "duration"),
        )

        batches, error = Batches(arrays), c.Error()
        parts = [(batch, c.Outcome()) for batch in batches]
        calls = [(self._handle, ctypes.byref(b), *times, ctypes.byref(part), ctypes.byref(error)) for b, part in parts]
        with self._handle.lock:
            # No Python runs between these calls, so no signal's handler can leave only some cells advanced.
            statuses = list(itertools.starmap(c.library().hc_solver_solve, calls))
            for status, (_, part) in zip(statuses, parts, strict=True):
                if not part.failed_cells:
                    c.raise_for(status, error)
            outcome = Outcome(batches.statuses, sum(part.steps for _, part in parts))
            if check and outcome.failed.any():
                raise self._failure(outcome, arrays, times)
        return outcome

    def _failure(self, outcome: Outcome, arrays: Mapping[str, Reals], times: tuple[float, float]) -> CellsFailed:
        failed, error = np.argwhere(outcome.failed), c.Error()
        first = tuple(map(int, failed[0]))
        c.library().hc_solver_explain(
            self._handle, ctypes.byref(one_cell(arrays, first)), 0, *times, ctypes.byref(error)
        )
        failure = CellsFailed(
            f"{len(failed)} of {outcome.statuses.size} cells could not be solved. "
            f"Cell {list(first)}: {c.decode(error.message)}"
        )
        failure.outcome = outcome
        return failure
