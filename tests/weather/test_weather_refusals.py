"""Bad weather is refused before the run, in one line that names the file, the variable and the cause."""

import numpy as np
import pytest
from weather_files import changed, globe, renamed, taken, without, wrf, write, write_wrf

PLAIN, WRF = globe(), wrf()
LINE = "add this line to the case: weather: "


def holed(variables, name, index, value):
    values = variables[name][1].copy()
    values[index] = value
    return changed(variables, name, values)


def with_members(variables):
    dimensions, values, about = variables["t"]
    return variables | {"t": (("number", *dimensions), np.stack([values, values]), about)}


RIVALS = changed(without(PLAIN, "t") | {"t1": PLAIN["t"]}, "t1", standard_name="air_temperature")
ON_LEVELS = {
    "missing": (without(PLAIN, "v"), "the northward wind is missing", LINE + "{variables: {v: NAME}}"),
    "wrong units": (changed(PLAIN, "u", units="K"), 'u is in "K", which is no unit of', LINE + "{units: {u: m/s}}"),
    "no units": (changed(PLAIN, "sp", units=None), "sp has no units", LINE + "{units: {sp: Pa}}"),
    "celsius": (changed(PLAIN, "t", PLAIN["t"][1] - 273.15), 't is labelled "K"', LINE + "{units: {t: degC}}"),
    "grams": (changed(PLAIN, "q", PLAIN["q"][1] * 1000), 'q is labelled "kg kg-1"', LINE + "{units: {q: g/kg}}"),
    "levels": (changed(PLAIN, "level", units="Pa"), 'level is labelled "Pa"', LINE + "{units: {level: hPa}}"),
    "hybrid": (changed(PLAIN, "level", long_name="hybrid level at midpoints"), "level holds a model's own", ""),
    "calendar": (changed(PLAIN, "time", calendar="360_day"), "time is on the calendar", LINE + "{records: 1}"),
    "rivals": (RIVALS | {"t2": RIVALS["t1"]}, "t1 and t2 could both be", LINE + "{variables: {temperature: t1}}"),
    "members": (with_members(PLAIN), "t has 2 entries along number", ""),
    "unmarked gap": (holed(PLAIN, "v", (0, 1, 2, 3), -9999), 'v is labelled "m s-1" and holds -9999', "without it"),
    "never written": (holed(PLAIN, "t", (1, 2, 3, 7), 9.969209968386869e36), "t has a fill value at latitude -45", ""),
    "rotated pole": (changed(PLAIN, "lat", standard_name="grid_latitude"), "u must lie on latitudes", ""),
    "radians": (changed(PLAIN, "lat", np.radians(PLAIN["lat"][1]), units="radians"), "u must lie on latitudes", ""),
    "disorder": (holed(PLAIN, "lat", 3, 80), "lat must hold degrees of latitude in order", ""),
    "a date twice": (holed(PLAIN, "time", 2, 6), "u has a record for 2020-07-01 06:00:00, and so has u", ""),
}
OF_WRF = {
    "missing": (without(WRF, "PHB"), "the base geopotential is missing", LINE + "{variables: {PHB: NAME}}"),
    "met_em": (renamed(WRF, bottom_top="num_metgrid_levels"), "this is WRF's input from metgrid", ""),
    "cut badly": (taken(WRF, "west_east", range(10)), "U has 17x12x5 values, and needs 11x12x5", ""),
    "whole theta": (changed(WRF, "T", WRF["T"][1] + 300), "T gives 57", "potential temperature less 300 K"),
    "no depth": (holed(WRF, "PH", (1, 2, 3, 4), -5000), "PH and PHB give a layer no depth at x 5, y 4", ""),
    "nest gone": (wrf(moves=[(0, 0), (20, 0)]), "XLAT and XLONG on 2020-07-01 03:00:00 share no columns", ""),
}


@pytest.mark.parametrize(
    ("writer", "fault"),
    [pytest.param(write, fault, id=name) for name, fault in ON_LEVELS.items()]
    + [pytest.param(write_wrf, fault, id=f"WRF {name}") for name, fault in OF_WRF.items()],
)
def test_a_bad_file(refusal, tmp_path, writer, fault):
    variables, start, end = fault
    message = refusal({"files": writer(tmp_path / "w.nc", variables)})
    assert message.startswith(f"w.nc: {start}")
    assert message.endswith(end)


def test_a_gap_that_one_rank_meets_late_in_the_run(refusal, tmp_path):
    variables = changed(holed(PLAIN, "u", (2, 3, 10, 21), -999), "u", _FillValue=-999.0)
    message = refusal({"files": write(tmp_path / "w.nc", variables)}, duration=40000, ranks=4)
    assert message.startswith("w.nc: u has a fill value at latitude 60, longitude 270, 200 hPa on 2020-07-01 12:00:00")


@pytest.mark.parametrize(("start", "ranks"), [("2020-06-30 23:59", None), ("2020-07-01 11:31", 3)])
def test_dates_outside_the_file(refusal, tmp_path, start, ranks):
    message = refusal({"files": write(tmp_path / "w.nc", PLAIN)}, time={"start": start}, ranks=ranks)
    assert message.startswith(f"w.nc: u runs from 2020-07-01 00:00:00 to 2020-07-01 12:00:00, and the run from {start}")


def test_files_that_do_not_belong_together(refusal, tmp_path):
    files = [write(tmp_path / "w.nc", without(PLAIN, "sp")), "sp.nc"]
    surface = renamed(without(PLAIN, *"uvtq"), sp="PS")
    write(tmp_path / "sp.nc", taken(surface, "time", [0, 2]))
    assert refusal({"files": files}).startswith("sp.nc: PS has no record for 2020-07-01 06:00:00")
    write(tmp_path / "sp.nc", changed(surface, "lon", surface["lon"][1] + 3))
    assert refusal({"files": files}, ranks=2).startswith("sp.nc: PS is not on the grid of u in w.nc")


def test_files_that_are_not_whole_netcdf(refusal, tmp_path):
    path = tmp_path / "w.nc"
    write(path, PLAIN)
    for contents, cause in [(path.read_bytes()[:-200], "the file is cut short"), (b"GRIB" + bytes(99), "this is GRIB")]:
        path.write_bytes(contents)
        assert refusal({"files": "w.nc"}).startswith(f"w.nc: {cause}")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"windows": {}}, "did you mean 'window'?"),
        ({"units": {"T": "K"}}, "there is no variable T in w.nc"),
        ({"variables": {"specific_humidity": "hus"}}, "there is no variable hus in w.nc"),
        ({"records": [2, 4]}, "there is no record 4"),
        ({"window": {"latitude": [1, 2]}}, "the window must hold some of the latitudes of w.nc"),
        ({"window": {"latitude": [0, 60]}, "lid": "closed"}, "only a whole globe"),
    ],
)
def test_a_bad_section_is_refused_at_its_line(refusal, tmp_path, keys, cause):
    message = refusal({"files": write(tmp_path / "w.nc", PLAIN)} | keys)
    assert message.startswith("case.yaml:1: ")
    assert cause in message
