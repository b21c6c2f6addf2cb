"""NumPy arrays as the library's strided arrays, without copies."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import BadInput
from .library import Array, Cells

Reals = NDArray[np.floating[Any]]
_TYPES = (np.dtype(np.float64), np.dtype(np.float32))  # in the order of enum hc_precision


def _refuse_masked(values: object, name: str) -> None:
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call]
        raise BadInput(f"{name} has masked values; fill them, or leave those cells out")


def _is_readable(array: NDArray[Any]) -> bool:
    return array.dtype in _TYPES and array.flags.aligned and not any(step % array.itemsize for step in array.strides)


def as_numbers(values: ArrayLike, name: str) -> Reals:
    """Something that the library only reads. It is converted if it must be."""
    _refuse_masked(values, name)
    try:
        array = np.asarray(values)
        return array if _is_readable(array) else array.astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as cause:
        raise BadInput(f"{name} must hold real numbers: {cause}") from None


def in_place(array: Reals, name: str, shape: tuple[int, ...]) -> Reals:
    """Something that the library writes. Converting it would lose the results, so it is refused instead."""
    if not isinstance(array, np.ndarray):
        raise BadInput(f"{name} must be a NumPy array, which is changed in place, not a {type(array).__name__}")
    _refuse_masked(array, name)
    if not _is_readable(array):
        raise BadInput(f"{name} must be aligned float64 or float32 in this machine's byte order, not {array.dtype}")
    if not array.flags.writeable:
        raise BadInput(f"{name} is read-only; pass a copy")
    if array.shape != shape:
        raise BadInput(f"{name} must have the shape {shape}, not {array.shape}")
    return np.asarray(array)


def broadcast(array: Reals, name: str, shape: tuple[int, ...]) -> Reals:
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise BadInput(f"{name} has the shape {array.shape}, which does not broadcast to {shape}") from None


def _joins(array: Reals, first: int) -> bool:
    """Whether one stride walks all the axes of cells from that one on."""
    axes = [(n, step) for n, step in zip(array.shape[first:-1], array.strides[first:-1], strict=True) if n > 1]
    return all(outer == n * inner for (_, outer), (n, inner) in zip(axes, axes[1:], strict=False))


def _describe(array: Reals) -> Array:
    steps = [step for n, step in zip(array.shape[:-1], array.strides[:-1], strict=True) if n > 1]
    cell_stride = steps[-1] // array.itemsize if steps else 0
    return Array(array.ctypes.data, _TYPES.index(array.dtype), cell_stride, array.strides[-1] // array.itemsize)


class Batches:
    """The cells of some arrays shaped (..., items), in as few calls as their strides allow. That is one call for a
    whole array in any order of axes, and a call per row for the inside of one that has halos."""

    def __init__(self, arrays: Mapping[str, Reals]) -> None:
        lead = arrays["concentrations"]
        order = sorted(range(lead.ndim - 1), key=lambda axis: -abs(lead.strides[axis]))
        self._arrays = {field: array.transpose(*order, -1) for field, array in arrays.items()}
        self._statuses = np.zeros([lead.shape[axis] for axis in order], np.intc)
        self._outer = next(a for a in range(lead.ndim) if all(_joins(each, a) for each in self._arrays.values()))
        self.statuses = self._statuses.transpose(sorted(range(len(order)), key=order.__getitem__))

    def __iter__(self) -> Iterator[Cells]:
        shape = self._statuses.shape
        for at in np.ndindex(shape[: self._outer]):
            row: tuple[Any, ...] = (*at, ...)
            fields = {field: _describe(array[row]) for field, array in self._arrays.items()}
            yield Cells(count=math.prod(shape[self._outer :]), statuses=self._statuses[row].ctypes.data, **fields)


def one_cell(arrays: Mapping[str, Reals], cell: tuple[int, ...]) -> Cells:
    return Cells(count=1, **{field: _describe(array[cell]) for field, array in arrays.items()})
