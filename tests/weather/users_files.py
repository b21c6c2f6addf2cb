"""Small WRF, ERA5 and inventory files, as their makers write them, in the working folder."""

import netCDF4
import numpy as np

WRF_AREA = 64e8  # m2, of wrf()'s grid
INVENTORY_CELL = (6371e3 * np.radians(0.1)) ** 2  # m2, of inventory()'s cells


def put(file, name, dimensions, values, kind="f4", **attributes):
    if dimensions == (name,):
        file.createDimension(name, len(values))
    variable = file.createVariable(name, kind, dimensions)
    variable.setncatts(attributes)
    variable[:] = np.broadcast_to(values, variable.shape)


def wrf(name="wrf.nc", moist=False, times_as_strings=False):
    """8 x 8 x 4 cells of 10 km at 0 N, 10 E on 2020-07-01 12:00, with a potential temperature of 300 K."""
    sizes = dict(
        Time=1,
        DateStrLen=19,
        west_east=8,
        west_east_stag=9,
        south_north=8,
        south_north_stag=9,
        bottom_top=4,
        bottom_top_stag=5,
    )
    t, z, y, x = "Time", "bottom_top", "south_north", "west_east"
    heights, degrees = 500.0 * np.arange(5)[:, None, None], (np.arange(8) - 3.5) * 0.08993
    with netCDF4.Dataset(name, "w") as file:
        for dimension, size in sizes.items():
            file.createDimension(dimension, size)
        file.setncatts(dict(DX=1e4, DY=1e4, MAP_PROJ=3, USE_THETA_M=1, TITLE=" OUTPUT FROM WRF V4.4 MODEL"))
        if times_as_strings:
            file.createVariable("Times", str, (t,))[0] = "2020-07-01_12:00:00"
        else:
            file.createVariable("Times", "S1", (t, "DateStrLen"))[0] = np.array(list("2020-07-01_12:00:00"), "S1")
        put(file, "U", (t, z, y, x + "_stag"), 5, units="m s-1")
        put(file, "V", (t, z, y + "_stag", x), 0, units="m s-1")
        put(file, "THM" if moist else "T", (t, z, y, x), 300 * 461.6 / 287 * 0.01 if moist else 0, units="K")
        put(file, "P", (t, z, y, x), 0, units="Pa")
        put(file, "PB", (t, z, y, x), 1e5 * np.exp(-(heights[1:] - 250) / 8500), units="Pa")
        put(file, "QVAPOR", (t, z, y, x), 0.01, units="kg kg-1")
        put(file, "PH", (t, z + "_stag", y, x), 0, units="m2 s-2")
        put(file, "PHB", (t, z + "_stag", y, x), 9.81 * heights, units="m2 s-2")
        put(file, "XLAT", (t, y, x), degrees[:, None], units="degree_north")
        put(file, "XLONG", (t, y, x), 10 + degrees, units="degree_east")
        put(file, "MAPFAC_M", (t, y, x), 1, units="")
    return name


LEVELS = (1000, 925, 850, 700, 500, 300, 200, 100, 50)


def temperature_at(levels):
    return np.maximum(290 * (np.array(levels) / 1000) ** 0.19, 217)


def era5(name="era5.nc", levels=LEVELS, winds=(10, 10, 10), months=None, relative=False, q=None):
    """13 x 11 degrees about 50 N, 6 E, with a record a day from 2023-07-01 for each of the westerly winds."""
    time = "date" if months else "valid_time"
    axes, column = (time, "pressure_level", "latitude", "longitude"), np.array(levels, float)[:, None, None]
    with netCDF4.Dataset(name, "w") as file:
        file.setncatts(dict(GRIB_centre="ecmf", institution="European Centre for Medium-Range Weather Forecasts"))
        if months:
            put(file, time, (time,), months, "i8", units="1", long_name="original GRIB coordinate for key: date(date)")
        else:
            put(file, time, (time,), 1688169600 + 86400 * np.arange(len(winds)), "i8", units="seconds since 1970-01-01")
        put(file, axes[1], axes[1:2], levels, "f8", units="hPa", positive="down")
        put(file, axes[2], axes[2:3], np.arange(55, 44, -1), "f8", units="degrees_north")
        put(file, axes[3], axes[3:], np.arange(13), "f8", units="degrees_east")
        put(file, "u", axes, np.reshape(winds, (-1, 1, 1, 1)), units="m s**-1")
        put(file, "v", axes, 0, units="m s**-1")
        put(file, "t", axes, temperature_at(column), units="K")
        if relative:
            put(file, "r", axes, 70, units="%", standard_name="relative_humidity", GRIB_paramId=157)
        else:
            put(file, "q", axes, 0.008 * (column / 1000) ** 3 if q is None else q[:, None, None], units="kg kg**-1")
    return name


def inventory(name, units, values, times=None, since=None):
    """CO on cells of 0.1 degrees that cover wrf()'s grid, with one value for each record."""
    with netCDF4.Dataset(name, "w") as file:
        put(file, "lat", ("lat",), np.arange(-1.95, 2, 0.1), units="degrees_north")
        put(file, "lon", ("lon",), np.arange(8.05, 12, 0.1), units="degrees_east")
        if times is None:
            put(file, "CO", ("lat", "lon"), values, units=units)
        else:
            put(file, "time", ("time",), times, "f8", units=since)
            put(file, "CO", ("time", "lat", "lon"), np.reshape(values, (-1, 1, 1)), units=units)
    return name
