"""pandas and xarray values, paired by their labels. Neither package is imported unless the caller has done so."""

import itertools
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Reals, as_numbers, has_labels, is_instance
from .errors import BadInput

if TYPE_CHECKING:
    import xarray

Named: TypeAlias = Mapping[str, ArrayLike] | ArrayLike
"""A mapping or a Dataset; or a DataFrame, Series, DataArray or record array whose labels are names."""


def _are_names(labels: Any) -> bool:
    return any(isinstance(label, str) for label in labels)


def _without_repeats(pairs: Any, what: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, values in pairs:
        if not isinstance(name, str):
            raise BadInput(f"{what} has the label {name!r}, which is not a name")
        if name in named:
            raise BadInput(f"{what} has {name} twice; keep one")
        named[name] = values
    return named


def by_name(values: Any, what: str, expected: tuple[str, ...] = ()) -> dict[str, Any] | None:
    """The values under each name, or None if they carry no names. A DataArray has them on the dimension that holds
    one of the expected names, and else on its last."""
    if isinstance(values, Mapping):
        return _without_repeats(values.items(), what)
    if is_instance(values, "pandas", "DataFrame") or is_instance(values, "pandas", "Series"):
        numbered = list(values.keys()) == list(range(len(values.keys())))
        return None if numbered else _without_repeats(values.items(), what)
    if is_instance(values, "xarray", "DataArray"):
        axes = [each for each in values.coords.values() if each.ndim == 1 and _are_names(each.values)]
        known = [each for each in axes if set(expected) & set(each.values)]
        for labels in known or [each for each in axes if each.dims == values.dims[-1:]]:
            parts = (values.isel({labels.dims[0]: i}, drop=True) for i in range(labels.size))
            return _without_repeats(zip(labels.values.tolist(), parts, strict=True), what)
    if isinstance(values, np.ndarray | np.void) and values.dtype.names:
        return {name: values[name] for name in values.dtype.names}
    return None


def columns(values: Any) -> list[Any]:
    """The slices along the last axis of a labelled array, with their labels."""
    positions = getattr(values, "iloc", values)
    return [positions[(*[slice(None)] * (values.ndim - 1), i)] for i in range(values.shape[-1])]


def named(values: Named | None, what: str) -> dict[str, Any]:
    found = {} if values is None else by_name(values, what)
    if found is None:
        raise BadInput(f"{what} must map names to values, as a dict or a DataFrame does")
    return found


def _as_data_array(values: Any, name: str, dims: set[Hashable]) -> "xarray.DataArray":
    """A Series runs along "cell", unless its index is named after one of dims."""
    import xarray

    if is_instance(values, "pandas", "Series"):
        dim = values.index.name if values.index.name in dims else "cell"
        index = values.index.to_flat_index().rename(dim)
        return xarray.DataArray(as_numbers(values, name), dims=(dim,), coords={dim: index})
    labelled = values if isinstance(values, xarray.DataArray) else xarray.DataArray(values)
    return labelled.copy(deep=False, data=as_numbers(values, name))


def aligned(values: Mapping[str, Any]) -> dict[str, "xarray.DataArray"]:
    """Those of the values that have labels. Along each dimension, they take the order of the first to label it."""
    chosen = {name: each for name, each in values.items() if has_labels(each)}
    dims = {dim for each in chosen.values() if is_instance(each, "xarray", "DataArray") for dim in each.dims}
    arrays = {name: _as_data_array(each, name, dims) for name, each in chosen.items()}
    sizes: dict[Hashable, tuple[str, int]] = {}
    indexes: dict[Hashable, tuple[str, Any]] = {}
    for name, array in arrays.items():
        for dim, size in array.sizes.items():
            first, expected = sizes.setdefault(dim, (name, size))
            if size != expected:
                raise BadInput(f"{first} and {name} do not line up: they have {expected} and {size} along {dim}")
            if dim not in array.indexes:
                continue
            own = array.indexes[dim]
            first, order = indexes.setdefault(dim, (name, own))
            if own.equals(order):
                continue
            if not (own.is_unique and order.is_unique and order.isin(own).all()):
                raise BadInput(f"{first} and {name} do not line up: their labels along {dim} differ")
            arrays[name] = arrays[name].isel({dim: own.get_indexer(order)})
    return arrays


def _sizes(arrays: Mapping[str, "xarray.DataArray"]) -> dict[Hashable, int]:
    """The dimensions in the order of the first array that has the most, and then as they come."""
    ranked = sorted(arrays.values(), key=lambda array: -array.ndim)
    return {dim: size for array in ranked for dim, size in array.sizes.items()}


def _on_axes(array: "xarray.DataArray", axes: list[Hashable]) -> Reals:
    """A view with those axes, of length 1 where the array lacks them."""
    own = [dim for dim in axes if dim in array.dims]
    values: Reals = array.squeeze([dim for dim in array.dims if dim not in own]).transpose(*own).values
    return values[(*(slice(None) if dim in own else np.newaxis for dim in axes), ...)]


def _place(arrays: Mapping[str, "xarray.DataArray"], cells: tuple[int, ...]) -> list[Hashable]:
    """The dimension of each axis of the cells, or None. Sizes decide; or else the order of an array that has all."""
    sizes = {dim: size for dim, size in _sizes(arrays).items() if size != 1}
    ways = list(itertools.permutations(range(len(cells)), len(sizes)))
    ways = [way for way in ways if [cells[axis] for axis in way] == list(sizes.values())]
    if len(ways) > 1 and any(set(sizes) <= set(array.dims) for array in arrays.values()):
        ways = [way for way in ways if list(way) == sorted(way)]
    if len(ways) != 1:
        fault = "fit more than one way" if ways else "do not broadcast"
        raise BadInput(f"the dimensions {sizes} {fault} to the cells' shape {cells}; give one input all, in order")
    placed = dict(zip(ways[0], sizes, strict=True))
    return [placed.get(axis) for axis in range(len(cells))]


def paired(values: Mapping[str, Any], cells: tuple[int, ...] | None = None) -> dict[str, Reals]:
    """Plain arrays that broadcast as the labels say: over cells of that shape, or else over one another."""
    arrays = aligned(values)
    axes = [] if not arrays else list(_sizes(arrays)) if cells is None else _place(arrays, cells)
    return {name: _on_axes(arrays[name], axes) if name in arrays else as_numbers(values[name], name) for name in values}
