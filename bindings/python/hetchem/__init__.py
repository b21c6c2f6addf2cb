"""Stiff atmospheric chemistry on NumPy arrays, through libhetchem (docs/python.md)."""

from .datasets import box, to_xarray
from .errors import BadInput, Error, Failure
from .library import version
from .mechanism import Mechanism
from .solver import CellsFailed, Outcome, Solver, Status

__all__ = [
    "BadInput",
    "CellsFailed",
    "Error",
    "Failure",
    "Mechanism",
    "Outcome",
    "Solver",
    "Status",
    "box",
    "to_xarray",
    "version",
]
