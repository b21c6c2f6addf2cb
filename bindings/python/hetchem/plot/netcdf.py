"""Opens netCDF output, with only its whole records."""

import math
import os
from collections.abc import Hashable
from typing import BinaryIO

import numpy as np
import xarray as xr

from .request import Request

_TYPE_BYTES = (0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8)


def _classic_length(file: BinaryIO, records: int) -> int:
    """The bytes that a classic file needs for so many records, by its header; 0 for netCDF-4. netCDF has no call for
    this, and reads what is past the end as zeros."""
    magic = file.read(4)
    if magic[:3] != b"CDF":
        return 0

    def number(size: int = 8 if magic[3] == 5 else 4) -> int:
        return int.from_bytes(file.read(size))

    def skip(item_bytes: int) -> None:
        file.seek((number() * item_bytes + 3) // 4 * 4, os.SEEK_CUR)

    def entries() -> range:
        number(4)
        return range(number())

    def skip_attributes() -> None:
        for _ in entries():
            skip(1)
            skip(_TYPE_BYTES[number(4)])

    number()
    lengths, fixed_ends, in_records = [], [0], []
    for _ in entries():
        skip(1)
        lengths.append(number())
    skip_attributes()
    for _ in entries():
        skip(1)
        shape = [lengths[number()] for _ in range(number())]
        skip_attributes()
        size = _TYPE_BYTES[number(4)] * math.prod(filter(None, shape))
        number()
        begin = number(4 if magic[3] == 1 else 8)
        if 0 in shape:
            in_records.append((begin, size))
        else:
            fixed_ends.append(begin + size)
    record_bytes = sum(size for _, size in in_records)
    return max(fixed_ends + [begin + size + (records - 1) * record_bytes for begin, size in in_records if records])


def open_output(request: Request) -> xr.Dataset:
    """Times stay numbers. A record that a killed run left unfinished has the fill value for a time, and is dropped."""
    try:
        dataset = xr.open_dataset(request.file, engine="netcdf4", decode_times=False, decode_timedelta=False)
    except (OSError, ValueError) as cause:
        raise request.refuse(f"this cannot be read as netCDF: {getattr(cause, 'strerror', cause)}") from None
    if "time" in dataset.dims:
        dataset = dataset.isel(time=np.flatnonzero(dataset["time"].values < 9e36))
    with request.file.open("rb") as file:
        if request.file.stat().st_size < _classic_length(file, dataset.sizes.get("time", 1)):
            raise request.refuse("the file is shorter than its header says; was it cut off while being copied?")
    if 0 in dataset.sizes.values():
        raise request.refuse("the file holds no whole record")
    return dataset


def field_names(dataset: xr.Dataset) -> dict[str, Hashable]:
    """Each field by its name, and by the species' own where netCDF forbade that."""
    bounds = {variable.attrs.get("bounds") for variable in dataset.variables.values()}
    fields = [
        name
        for name, variable in dataset.data_vars.items()
        if variable.dtype.kind in "fiu" and set(variable.dims) - {"time"} and name not in bounds
    ]
    names = {str(name): name for name in fields}
    own = {str(dataset[name].attrs.get("long_name", name)): name for name in fields}
    return names | {text: name for text, name in own.items() if text not in names and " " not in text}
