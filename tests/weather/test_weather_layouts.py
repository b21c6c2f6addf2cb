"""The same weather, stored as its makers and users store it, gives the same bits."""

from datetime import date

import numpy as np
import pytest
from weather_files import (
    AIR_MOLAR_MASS,
    FIELD,
    GAS_CONSTANT,
    GRAVITY,
    WATER_MOLAR_MASS,
    changed,
    globe,
    on_levels,
    packed,
    renamed,
    taken,
    without,
    wrf,
    write,
    write_wrf,
)

PLAIN = globe(columns=24)
SPAN = {"time": {"start": "2020-07-01 05:00"}, "duration": 7200, "step": 2400}
SCALES = {"u": 2**-6, "v": 2**-6, "t": 2**-6, "q": 2**-20, "sp": 1}
NORTH_FIRST, TOP_FIRST = range(12, -1, -1), range(3, -1, -1)


def old_era5(folder):
    """Packed, north and top first, with the last record in a second version."""
    variables = packed(taken(taken(PLAIN, "lat", NORTH_FIRST), "level", TOP_FIRST), **SCALES)
    for name in SCALES:
        dimensions, values, about = variables[name]
        versions = np.stack([values, values], axis=1)
        versions[:2, 1] = versions[2:, 0] = -32767
        variables[name] = (("time", "expver", *dimensions[1:]), versions, about)
    variables = changed(variables, "time", np.array([0, 6, 12]) + 1056264, units="hours since 1900-01-01 00:00:00.0")
    variables = changed(changed(variables, "level", units="millibars"), "u", units="m s**-1")
    return {"files": write(folder / "w.nc", renamed(variables, lat="latitude", lon="longitude"), "NETCDF3_64BIT")}


def new_era5(folder):
    """netCDF-4, with the surface in a file of its own that starts at another longitude."""
    variables = changed(PLAIN, "time", 1593561600 + 21600 * np.arange(3), units="seconds since 1970-01-01")
    variables = changed(variables, "time", calendar="proleptic_gregorian") | {"number": ((), 0, {})}
    variables["expver"] = (("time",), np.array(["0001", "0001", "0005"]), {})
    variables = changed(variables, "level", positive="down", stored_direction="decreasing", long_name="pressure")
    variables = changed(changed(variables, "q", units="kg kg**-1"), "u", _FillValue=np.nan, units="m s**-1")
    variables = renamed(taken(variables, "lat", NORTH_FIRST), time="valid_time", level="pressure_level")
    surface = taken(without(variables, *"uvtq", "pressure_level"), "lon", np.arange(-12, 12))
    write(folder / "levels.nc", without(variables, "sp"), "NETCDF4")
    write(folder / "surface.nc", changed(surface, "lon", np.arange(-180.0, 180, 15)), "NETCDF4")
    return {"files": ["surface.nc", "levels.nc"]}


def ncep(folder):
    """A file for each variable and span, on the mixed calendar from the year 1, in which 1948 began at 17067072."""
    first = 17067072.0 + 24 * (date(2020, 7, 1) - date(1948, 1, 1)).days
    variables = changed(PLAIN, "time", first + np.array([0, 6, 12]), units="hours since 1-1-1 00:00:0.0")
    variables = changed(changed(variables, "t", units="degK"), "sp", units="Pascals")
    names = {"u": "uwnd", "v": "vwnd", "t": "air", "q": "shum", "sp": "pres"}
    for own, name in names.items():
        alone = renamed(without(variables, *set(names) - {own}), **names)
        write(folder / f"{name}.b.nc", taken(alone, "time", [0]))
        write(folder / f"{name}.a.nc", taken(alone, "time", [1, 2]))
    return {"files": "*.[ab].nc"}


def by_standard_name(folder):
    """Levels in Pa, the dimensions in another order, longitudes falling, and the first column repeated."""
    variables = changed(PLAIN, "level", 100 * PLAIN["level"][1], units="Pa")
    variables = changed(taken(variables, "lon", np.arange(24, -1, -1) % 24), "lon", np.arange(360.0, -1, -15))
    standard = {"u": "eastward_wind", "v": "northward_wind", "t": "air_temperature", "q": "specific_humidity"}
    for name, standard_name in standard.items():
        _, values, about = variables[name]
        variables[name] = (FIELD[::-1], values.T, about | {"standard_name": standard_name})
    return {"files": write(folder / "w.nc", renamed(variables, u="f1", v="f2", t="f3", q="f4", level="k", lat="j"))}


def mapped(folder):
    """Names and units that only the case gives, and dates as digits."""
    variables = changed(changed(PLAIN, "t", units="C"), "level", units=None)
    variables = changed(variables, "time", 20200701 + np.arange(3) / 4, units="day as %Y%m%d.%f")
    variables |= {"zonal": variables["u"], "u": variables["v"]}
    return {"files": write(folder / "w.nc", variables), "variables": {"u": "zonal"}, "units": {"t": "K", "level": "mb"}}


def a_file_a_record(folder):
    """Time is a scalar, beside the date on which the forecast began."""
    for record in range(3):
        variables = renamed(taken(PLAIN, "time", record), time="valid_time")
        write(folder / f"w{record}.nc", variables | {"time": ((), -24.0, PLAIN["time"][2])}, "NETCDF4")
    return {"files": "w?.nc"}


def test_layouts_give_the_same_bits(carry, tmp_path):
    reference = carry({"files": write(tmp_path / "plain.nc", PLAIN)}, **SPAN)
    for layout in (old_era5, new_era5, ncep, by_standard_name, mapped, a_file_a_record):
        assert carry(layout(tmp_path), **SPAN).same_as(reference), layout.__name__


def test_the_flag_takes_all_the_files_that_a_shell_finds(carry, tmp_path):
    reference = carry(a_file_a_record(tmp_path), **SPAN)
    assert carry({}, "--met", "w2.nc", "w0.nc", "w1.nc", "--tile", 8, **SPAN).same_as(reference)


def test_a_window_across_the_seam_is_the_file_cut_to_it(carry, tmp_path):
    """Fill values just outside the window, and in a record after the run, do not count."""
    cut = taken(taken(PLAIN, "lon", np.arange(-4, 4)), "lat", range(7, 12))
    reference = carry({"files": write(tmp_path / "cut.nc", changed(cut, "lon", np.arange(-60.0, 60, 15)))})
    holed = PLAIN["u"][1].copy()
    holed[:, :, 6] = holed[..., 4] = holed[2] = np.nan
    window = {"latitude": [10, 80], "longitude": [-60, 50]}
    assert carry({"files": write(tmp_path / "w.nc", changed(PLAIN, "u", holed)), "window": window}).same_as(reference)
    assert all(reference.budgets["A"][end] != 0 for end in ("west", "east", "south", "north", "top"))


def test_a_valid_range_counts_only_in_the_variables_own_type(carry, refusal, tmp_path):
    """NCEP's packed files give theirs as floats, in the unpacked units."""
    packed = changed(PLAIN, "sp", np.full(PLAIN["sp"][1].shape, 1000, np.int16), scale_factor=100.0)
    reference = carry({"files": write(tmp_path / "plain.nc", packed)})
    for limits in np.float32([4e4, 11.5e4]), np.int16([1000, 1000]):
        assert carry({"files": write(tmp_path / "w.nc", changed(packed, "sp", valid_range=limits))}).same_as(reference)
    outside = changed(packed, "sp", valid_range=np.int16([1001, 1150]))
    assert refusal({"files": write(tmp_path / "w.nc", outside)}).startswith("w.nc: sp has a fill value")


def test_one_record_is_held(carry, tmp_path):
    reference = carry({"files": write(tmp_path / "one.nc", taken(PLAIN, "time", [1]))})
    undated = write(tmp_path / "w.nc", changed(PLAIN, "time", units="Month"))
    assert carry({"files": undated, "records": 2}).same_as(reference)


def test_layers_follow_the_ground_and_time(carry, tmp_path):
    """Temperature is linear in time and in the logarithm of pressure, and masked below ground."""

    def ground(hours, p, lat, lon):
        return 1e5 - 3e4 * np.sin(lon) ** 2 + 0 * hours

    def temperature(hours, p):
        return 290 + 40 * np.log(p / 1000) + hours

    levels = (1000, 925, 850, 700, 500, 300, 200, 100)
    variables = on_levels([10, 20], np.arange(0, 100, 10), levels, sp=ground, q=0.004)
    hours, p, lat, lon = np.meshgrid([0, 6], levels, [0, 0], np.radians(variables["lon"][1]), indexing="ij")
    masked = np.where(100 * p > ground(hours, p, lat, lon), 1e15, temperature(hours, p) - 273.15)
    name = write(tmp_path / "w.nc", changed(variables, "t", masked, units="degC", missing_value=1e15))
    finished = carry({"files": name, "window": {"top": "200 hPa"}}, duration=7200, step=3600)

    pressure, surface = finished["pressure"][1] / 100, ground(0, 0, 0, lon[0, 0])
    lowest = np.where(100 * p[0] <= surface, p[0], 0).max(axis=0)
    expected = temperature(2, np.clip(pressure, 200, lowest))
    assert finished["temperature"][1] == pytest.approx(expected, rel=1e-12)
    column = finished["moles"][1].sum(axis=0) * AIR_MOLAR_MASS * GRAVITY / finished["area"]
    assert column == pytest.approx((surface - 15000) * 0.996, rel=1e-12)
    assert finished["water"] == pytest.approx(0.004 / 0.996 * AIR_MOLAR_MASS / WATER_MOLAR_MASS, rel=1e-12)


def test_relative_humidity_and_heights(carry, tmp_path):
    """Saturation is 23.39 hPa at 20 C, and dry air of one temperature has one scale height."""
    variables = on_levels([10, 20], [0, 10], t=293.15, q=None, r=lambda h, p, y, x: 50 * (x > 0))
    finished = carry({"files": write(tmp_path / "w.nc", variables)})
    assert finished["water"][0, 0, :, 1] == pytest.approx(11.695 / (1000 - 11.695), rel=2e-3)
    heights = GAS_CONSTANT * 293.15 / (GRAVITY * AIR_MOLAR_MASS) * np.log(1013.25 / variables["level"][1])
    assert finished["height"][0, :, 0, 0] == pytest.approx(heights, rel=1e-12)
    assert finished["density"][0, 0, 0, 0] == pytest.approx(1e5 / (1.380649e-23 * 293.15) * 1e-6, rel=1e-9)


def test_a_moving_nest_in_a_series_is_a_grid_that_stands_still(carry, tmp_path):
    """The two files share the record between them."""
    winds = {"u": lambda h, x, y, m: 20 + h + x / 1e5, "v": lambda h, x, y, m: y / 2e5 + x / 3e5, "hours": (0, 1, 2)}
    still = write_wrf(tmp_path / "still.nc", wrf(**winds))
    nest = wrf(moves=[(0, 0), (3, -1), (5, -2)], **winds)
    files = [write_wrf(tmp_path / f"{first}.nc", taken(nest, "Time", [first, first + 1])) for first in (1, 0)]
    reference = carry({"files": still, "window": {"x": [6, 16], "y": [1, 10], "layers": 4}}, duration=7200)
    assert carry({"files": files, "moving_nest": "overlap", "window": {"layers": 4}}, duration=7200).same_as(reference)
