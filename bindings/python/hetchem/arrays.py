"""NumPy arrays as the library's strided arrays, without copies."""

import datetime
import itertools
import math
import numbers
import sys
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import BadInput
from .library import Array, Cells

Reals = NDArray[np.floating[Any]]
Seconds: TypeAlias = float | datetime.timedelta | np.timedelta64
_TYPES = (np.dtype(np.float64), np.dtype(np.float32))  # in the order of enum hc_precision


def is_instance(value: object, module: str, kind: str) -> bool:
    """Without importing the module, which would take a second."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def has_labels(value: object) -> bool:
    kinds = ("pandas", "Series"), ("pandas", "DataFrame"), ("xarray", "DataArray"), ("xarray", "Variable")
    return not isinstance(value, float | np.ndarray) and any(is_instance(value, *kind) for kind in kinds)


def _refuse_masked(values: object, name: str) -> None:
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call]
        raise BadInput(f"{name} has masked values; fill them, or leave those cells out")


def _is_readable(array: NDArray[Any]) -> bool:
    return array.dtype in _TYPES and array.flags.aligned and not any(step % array.itemsize for step in array.strides)


def _in_seconds(array: NDArray[Any], name: str) -> NDArray[Any]:
    if np.datetime_data(array.dtype)[0] in ("Y", "M", "generic"):
        raise BadInput(f"{name} needs a unit of time that has a fixed length, not {array.dtype}")
    return np.asarray(array / np.timedelta64(1, "s"))


def _as_array(values: Any, name: str) -> NDArray[Any]:
    """np.asarray would drop the masks of a list's items and of a netCDF variable."""
    if isinstance(values, list | tuple) and not all(isinstance(item, float | int) for item in values):
        if any(has_labels(item) and item.ndim for item in values):
            raise BadInput(f"{name} is a list of labelled arrays, whose labels would be lost; join them first")
        return np.array([as_numbers(item, name) for item in values])
    if isinstance(values, datetime.timedelta):
        return np.asarray(values / datetime.timedelta(seconds=1))
    if (
        is_instance(values, "pandas", "Series")
        and values.dtype.kind in "iuf"
        and not isinstance(values.dtype, np.dtype)
    ):
        return np.asarray(values.to_numpy(float, na_value=np.nan))
    array = values[...] if is_instance(values, "netCDF4", "Variable") else values
    _refuse_masked(array, name)
    return np.asarray(array)


def as_numbers(values: ArrayLike | Seconds, name: str) -> Reals:
    """Something that the library only reads. It is converted if it must be, and lengths of time become seconds."""
    try:
        array = _as_array(values, name)
        if array.dtype.kind == "m":
            array = _in_seconds(array, name)
        return array if _is_readable(array) else array.astype(np.float64, casting="same_kind")
    except BadInput:
        raise
    except (TypeError, ValueError) as cause:
        raise BadInput(f"{name} must hold real numbers or lengths of time: {cause}") from None


def as_number(value: Any, name: str) -> float:
    if isinstance(value, np.timedelta64) or not isinstance(value, numbers.Number):
        value = as_numbers(value, name)
        if value.size != 1:
            raise BadInput(f"{name} must be one number, not {value.size}")
        value = value.item()
    return float(value)


def _overlaps_itself(array: Reals) -> bool:
    """Whether an axis steps by less than the span of the finer ones."""
    span = array.itemsize
    for step, n in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if n > 1 and step < span:
            return array.size > 0
        span += (n - 1) * step
    return False


def refuse_overlaps(written: Mapping[str, Reals], read: Mapping[str, Reals]) -> None:
    """The result would depend on the order in which the cells are solved."""
    pairs = itertools.chain(
        itertools.combinations(written.items(), 2), itertools.product(written.items(), read.items())
    )
    for (name, array), (other_name, other) in pairs:
        if np.shares_memory(array, other):
            raise BadInput(f"{name} and {other_name} overlap in memory; pass a copy of {other_name}")


def in_place(array: Reals, name: str, shape: tuple[int, ...]) -> Reals:
    """Something that the library writes. Converting it would lose the results, so it is refused instead."""
    if not isinstance(array, np.ndarray):
        raise BadInput(f"{name} must be a NumPy array, which is changed in place, not a {type(array).__name__}")
    _refuse_masked(array, name)
    if not _is_readable(array):
        raise BadInput(f"{name} must be aligned float64 or float32 in this machine's byte order, not {array.dtype}")
    if not array.flags.writeable:
        raise BadInput(f"{name} is read-only; pass a copy")
    if not array.flags.forc and _overlaps_itself(array):
        raise BadInput(f"the values of {name} overlap in memory; pass a copy")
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
