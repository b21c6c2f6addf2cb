"""A chemical mechanism: its species, its reactions, and the values that its rates read."""

import ctypes
import functools
import hashlib
import itertools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Seconds, as_number
from .errors import BadInput
from .labels import Named, named, paired
from .library import Handle, checked, decode, encode, encode_all, library

FilePath = str | os.PathLike[str]
_FIXED_SPECIES, _INPUTS, _MISSING, _REACTIONS, _WARNINGS, _FINDINGS, _RATE_CONSTANTS, _FILES = range(8)


class Mechanism:
    """A built-in name such as "saprc99", or a KPP or MUSICA file. rate_laws are Fortran files that its rates call."""

    species: tuple[str, ...]
    """The variable species, in the order of the last axis of every array of concentrations."""
    reactions: tuple[str, ...]
    """As "reaction 3 <TAG> (A + B = C)", in the order of rate constants and fluxes."""
    start_time: float
    """In seconds: the file's TSTART, or 0."""

    def __init__(self, source: FilePath, rate_laws: FilePath | Iterable[FilePath] = ()) -> None:
        laws = [rate_laws] if isinstance(rate_laws, str | os.PathLike) else list(rate_laws)
        pointer = ctypes.c_void_p()
        checked(library().hc_mechanism_load, encode(source), encode_all(laws), ctypes.byref(pointer))
        self._handle = Handle(pointer, library().hc_mechanism_free)
        self.source = os.fspath(source)
        count = library().hc_mechanism_species_count(pointer)
        self.species = tuple(decode(library().hc_mechanism_species_name(pointer, i)) for i in range(count))
        self.reactions = self._list(_REACTIONS)
        self.start_time = library().hc_mechanism_start_time(pointer)
        files = [Path(os.fsdecode(file)) for file in self._bytes(_FILES)]
        is_built_in = Path(source) not in files
        self._origin = source if is_built_in else Path(source).absolute(), [Path(law).absolute() for law in laws]
        self._digests = [hashlib.sha256(file.read_bytes()).digest() for file in files if file.is_file()]
        # In order. Only a name's last number matters, but every formula does, since it may bring in inputs.
        self._changes: dict[tuple[str, str | None], float | str] = {}

    def __getstate__(self) -> dict[str, Any]:
        with self._handle.lock:
            return {
                "source": self.source,
                "origin": self._origin,
                "digests": self._digests,
                "changes": dict(self._changes),
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy reads the files again, and repeats what was set and defined."""
        Mechanism.__init__(self, *state["origin"])
        self.source = state["source"]
        if self._digests != state["digests"]:
            raise BadInput(f"{self.source} cannot be copied, since its files have changed; load it again")
        for (name, _), value in state["changes"].items():
            if isinstance(value, str):
                self.define(name, value)
            else:
                self.set(name, value)

    def __repr__(self) -> str:
        return f"<Mechanism {self.source}: {len(self.species)} species, {len(self.reactions)} reactions>"

    def _bytes(self, which: int) -> list[bytes]:
        with self._handle.lock:
            items = library().hc_mechanism_list(self._handle, which)
        texts = list(itertools.takewhile(lambda item: item is not None, items))
        library().hc_list_free(items)
        return texts

    def _list(self, which: int) -> tuple[str, ...]:
        return tuple(map(decode, self._bytes(which)))

    @property
    def fixed_species(self) -> tuple[str, ...]:
        return self._list(_FIXED_SPECIES)

    @property
    def inputs(self) -> tuple[str, ...]:
        """What the rates read, and a caller may supply."""
        return self._list(_INPUTS)

    @property
    def missing(self) -> tuple[str, ...]:
        """The inputs that have no value, and unknown functions."""
        return self._list(_MISSING)

    @property
    def warnings(self) -> tuple[str, ...]:
        """About how the files were read."""
        return self._list(_WARNINGS)

    @property
    def findings(self) -> tuple[str, ...]:
        """About the chemistry, as `hetchem check` gives them."""
        return self._list(_FINDINGS)

    def _find(self, name: str) -> int:
        found = ctypes.c_int()
        with self._handle.lock:
            checked(library().hc_mechanism_find, self._handle, encode(name), ctypes.byref(found))
        return found.value

    def index(self, species: str) -> int:
        """A variable species' place in the concentrations."""
        found = self._find(species)
        if found >= len(self.species):
            raise BadInput(f"{species} is not a variable species")
        return found

    def value(self, name: str) -> float:
        """Of anything that can be set, at the start; NaN if it has none."""
        with self._handle.lock:
            self._find(name)
            return float(library().hc_mechanism_value(self._handle, encode(name)))

    def set(self, name: str, value: Seconds) -> None:
        """Sets an initial value, a fixed species, an input or a rate constant "k(TAG)", for solvers made later."""
        number = as_number(value, name)
        with self._handle.lock:
            checked(library().hc_mechanism_set, self._handle, encode(name), number)
            self._record(name, number)

    def define(self, name: str, formula: str) -> None:
        """As set, with a Fortran expression such as "0.209*AIR". Names that it brings in become inputs."""
        with self._handle.lock:
            checked(library().hc_mechanism_define, self._handle, encode(name), encode(formula))
            self._record(name, formula)

    def _record(self, name: str, value: float | str) -> None:
        key = name, value if isinstance(value, str) else None
        self._changes.pop(key, None)
        self._changes[key] = value

    def rate_constants(self) -> NDArray[np.float64]:
        """At the initial values and the start time; NaN where an input is missing."""
        values = np.empty(len(self.reactions))
        with self._handle.lock:
            library().hc_mechanism_rate_constants(self._handle, values.ctypes.data)
        return values

    def _sort(self, names: Iterable[str]) -> tuple[dict[str, int], list[str]]:
        """The variable species among the names, with their places; and the rest."""
        found: dict[int, str] = {}
        for name in names:
            if (first := found.setdefault(self._find(name), name)) != name:
                raise BadInput(f"{name} repeats {first}; keep one")
        count = len(self.species)
        return {n: i for i, n in found.items() if i < count}, [n for i, n in found.items() if i >= count]

    def initial_state(self, values: Named | None = None, concentration_unit: str | None = None) -> NDArray[np.float64]:
        """New concentrations, shaped (..., species). values holds species, and inputs that initial values may read;
        its arrays are broadcast together, and give the shape of the cells. With a concentration_unit, the mechanism's
        own values become multiples of it, as the species among values already are."""
        given = paired(named(values, "values"))
        species, others = self._sort(given)
        try:
            shape = np.broadcast_shapes(*(value.shape for value in given.values()))
        except ValueError:
            shapes = ", ".join(f"{name} {value.shape}" for name, value in given.items())
            raise BadInput(f"these shapes do not broadcast together: {shapes}") from None

        varying = np.broadcast_shapes(*(given[name].shape for name in others))
        inputs, start = np.empty((*varying, len(others))), np.empty((*varying, len(self.species)))
        for i, name in enumerate(others):
            inputs[..., i] = given[name]
        names, call = encode_all(others), functools.partial(library().hc_mechanism_initial_state, self._handle)
        if concentration_unit is not None:
            call = functools.partial(library().hc_mechanism_initial_ratios, self._handle, encode(concentration_unit))
        with self._handle.lock:
            for cell in np.ndindex(varying):
                checked(call, names, inputs[cell].ctypes.data, len(others), start[cell].ctypes.data)

        for i in np.flatnonzero(~np.isfinite(start).reshape(-1, len(self.species)).all(axis=0)):
            if i not in species.values():
                raise BadInput(f"{self.species[i]} has no finite initial value; set it, or the inputs that it reads")
        state = np.broadcast_to(start, (*shape, len(self.species))).copy()
        for name, i in species.items():
            state[..., i] = given[name]
        return state
