"""A chemical mechanism: its species, its reactions, and the values that its rates read."""

import ctypes
import itertools
import os
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import as_numbers
from .errors import BadInput
from .library import Handle, checked, decode, encode, encode_all, library

FilePath = str | os.PathLike[str]
_FIXED_SPECIES, _INPUTS, _MISSING, _REACTIONS, _WARNINGS, _FINDINGS = range(6)


class Mechanism:
    """A built-in name such as "saprc99", or a KPP or MUSICA file. rate_laws are Fortran files that its rates call."""

    species: tuple[str, ...]
    """The variable species, in the order of the last axis of every array of concentrations."""
    reactions: tuple[str, ...]
    """As "reaction 3 <TAG> (A + B = C)", in the order of rate constants and fluxes."""
    start_time: float
    """In seconds: the file's TSTART, or 0."""

    def __init__(self, source: FilePath, rate_laws: FilePath | Iterable[FilePath] = ()) -> None:
        laws = encode_all([rate_laws] if isinstance(rate_laws, str | os.PathLike) else rate_laws)
        pointer = ctypes.c_void_p()
        checked(library().hc_mechanism_load, encode(source), laws, ctypes.byref(pointer))
        self._handle = Handle(pointer, library().hc_mechanism_free)
        self.source = os.fspath(source)
        count = library().hc_mechanism_species_count(pointer)
        self.species = tuple(decode(library().hc_mechanism_species_name(pointer, i)) for i in range(count))
        self.reactions = self._list(_REACTIONS)
        self.start_time = library().hc_mechanism_start_time(pointer)

    def __repr__(self) -> str:
        return f"<Mechanism {self.source}: {len(self.species)} species, {len(self.reactions)} reactions>"

    def _list(self, which: int) -> tuple[str, ...]:
        with self._handle.lock:
            items = library().hc_mechanism_list(self._handle, which)
        texts = tuple(map(decode, itertools.takewhile(lambda item: item is not None, items)))
        library().hc_list_free(items)
        return texts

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

    def set(self, name: str, value: float) -> None:
        """Sets an initial value, a fixed species, an input or a rate constant "k(TAG)", for solvers made later."""
        with self._handle.lock:
            checked(library().hc_mechanism_set, self._handle, encode(name), float(value))

    def define(self, name: str, formula: str) -> None:
        """As set, with a Fortran expression such as "0.209*AIR". Names that it brings in become inputs."""
        with self._handle.lock:
            checked(library().hc_mechanism_define, self._handle, encode(name), encode(formula))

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

    def initial_state(self, values: Mapping[str, ArrayLike] | None = None) -> NDArray[np.float64]:
        """New concentrations, shaped (..., species). values holds species, and inputs that initial values may read;
        its arrays are broadcast together, and give the shape of the cells."""
        given = {name: as_numbers(value, name) for name, value in (values or {}).items()}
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
        names, call = encode_all(others), library().hc_mechanism_initial_state
        with self._handle.lock:
            for cell in np.ndindex(varying):
                checked(call, self._handle, names, inputs[cell].ctypes.data, len(others), start[cell].ctypes.data)

        for i in np.flatnonzero(~np.isfinite(start).reshape(-1, len(self.species)).all(axis=0)):
            if i not in species.values():
                raise BadInput(f"{self.species[i]} has no finite initial value; set it, or the inputs that it reads")
        state = np.broadcast_to(start, (*shape, len(self.species))).copy()
        for name, i in species.items():
            state[..., i] = given[name]
        return state
