"""Small weather files of the kinds that users bring. A variable is (dimensions, values, attributes)."""

import netCDF4
import numpy as np

RADIUS, GRAVITY, GAS_CONSTANT, AIR_MOLAR_MASS, WATER_MOLAR_MASS = 6.371e6, 9.80665, 8.314462618, 0.028965, 0.018015
HOURS = "hours since 2020-07-01 00:00:00"
FIELD = ("time", "level", "lat", "lon")


def write(path, variables, form="NETCDF3_CLASSIC", **attributes):
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.setncatts(attributes)
        for name, (dimensions, given, about) in variables.items():
            values = np.asarray(given)
            for dimension, length in zip(dimensions, values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, length)
            if values.dtype == np.int64 and form != "NETCDF4":
                values = values.astype(np.int32)
            deflated = form == "NETCDF4" and values.dtype.kind != "U"
            variable = file.createVariable(
                name, values.dtype, dimensions, fill_value=about.get("_FillValue"), zlib=deflated
            )
            variable.set_auto_maskandscale(False)
            variable.setncatts({key: value for key, value in about.items() if key != "_FillValue"})
            variable[...] = values
    return path.name


def on_levels(lat, lon, levels=(1000, 850, 500, 200), hours=(0, 6), **fields):
    """Each field is a number, or a function of hours, hPa, and latitude and longitude in radians."""
    units = {"u": "m s-1", "v": "m s-1", "t": "K", "q": "kg kg-1", "r": "%", "sp": "Pa"}
    axes = [np.array(axis, dtype=float) for axis in (hours, levels, lat, lon)]
    places = np.meshgrid(axes[0], axes[1], np.radians(axes[2]), np.radians(axes[3]), indexing="ij")
    labels = (HOURS, "hPa", "degrees_north", "degrees_east")
    variables = {name: ((name,), axis, {"units": unit}) for name, axis, unit in zip(FIELD, axes, labels, strict=True)}
    for name, field in ({"u": 0, "v": 0, "t": 260, "q": 0} | fields).items():
        if field is not None:
            values = (field(*places) if callable(field) else field) + np.zeros(places[0].shape)
            layout = (("time", "lat", "lon"), values[:, 0]) if name == "sp" else (FIELD, values)
            variables[name] = (*layout, {"units": units[name]})
    return variables


def globe(rows=13, columns=28, hours=(0, 6, 12)):
    """Divergent winds over mountains, with rows on the poles. Values are whole multiples of a power of 2."""

    def coarse(function, unit):
        return lambda *place: unit * np.round(function(*place) / unit)

    return on_levels(
        np.linspace(-90, 90, rows),
        np.arange(columns) * 360 / columns,
        hours=hours,
        u=coarse(
            lambda h, p, y, x: 20 * np.cos(y) + 30 * np.sin(y) * np.cos(x + h / 9) + p / 90 * np.sin(2 * x), 2**-6
        ),
        v=coarse(lambda h, p, y, x: -30 * np.sin(x + h / 9) + (p - 400) / 70 * np.cos(y) * np.cos(3 * x), 2**-6),
        t=coarse(lambda h, p, y, x: 200 + p / 14 + 20 * np.cos(y) + np.sin(x) * h / 4, 2**-6),
        q=coarse(lambda h, p, y, x: 0.01 * (p / 1000) ** 3 * np.cos(y) * (1 + h / 40), 2**-20),
        sp=coarse(lambda h, p, y, x: 94000 + 8000 * np.cos(y) * np.sin(2 * x + 1) + 50 * h * np.cos(x), 1),
    )


def changed(variables, name, values=None, **attributes):
    """With one variable's values or attributes replaced. An attribute of None goes."""
    dimensions, old, about = variables[name]
    about = {key: value for key, value in (about | attributes).items() if value is not None}
    return variables | {name: (dimensions, old if values is None else values, about)}


def taken(variables, dimension, index):
    """Cut or reordered along a dimension, which a lone index drops."""
    return {
        name: (
            tuple(d for d in dimensions if d != dimension or np.ndim(index)),
            np.take(values, index, dimensions.index(dimension)) if dimension in dimensions else values,
            about,
        )
        for name, (dimensions, values, about) in variables.items()
    }


def renamed(variables, **names):
    return {
        names.get(name, name): (tuple(names.get(d, d) for d in dimensions), values, about)
        for name, (dimensions, values, about) in variables.items()
    }


def without(variables, *names):
    return {name: variable for name, variable in variables.items() if name not in names}


def packed(variables, **scales):
    for name, scale in scales.items():
        values = variables[name][1]
        offset = scale * np.round(values.mean() / scale)
        shorts = ((values - offset) / scale).astype(np.int16)
        variables = changed(variables, name, shorts, scale_factor=float(scale), add_offset=offset, _FillValue=-32767)
    return variables


class Lambert:
    """The conformal conic map that touches the sphere at 45 N, with its origin on a given meridian there."""

    cone = np.sin(np.pi / 4)

    def __init__(self, meridian=-100):
        self.meridian = meridian

    def place(self, x, y):
        """Latitude, longitude and the map factor."""
        reach = np.hypot(x, RADIUS - y)
        latitude = 2 * np.arctan(np.tan(3 * np.pi / 8) * (RADIUS / reach) ** (1 / self.cone)) - np.pi / 2
        longitude = self.meridian + np.degrees(np.arctan2(x, RADIUS - y)) / self.cone
        return np.degrees(latitude), (longitude + 180) % 360 - 180, self.cone * reach / (RADIUS * np.cos(latitude))


def wrf(columns=(16, 12), spacing=1e5, corner=(-8e5, -2.5e6), hours=(0, 3), moves=None, meridian=-100, **winds):
    """Air at 280 K on a Lambert map. u and v are functions of hours, x and y on the map, and the map factor."""
    edges = np.array([0, 60, 200, 600, 1500, 3000.0])
    pressure = 1e5 * np.exp(-(edges[1:] + edges[:-1]) / 2 / 8200)
    records = []
    for hour, move in zip(hours, moves or [(0, 0)] * len(hours), strict=True):

        def at(stagger_x, stagger_y, move=move):
            lines = [
                corner[axis] + spacing * (move[axis] + np.arange(columns[axis] + stagger) + (1 - stagger) / 2)
                for axis, stagger in enumerate((stagger_x, stagger_y))
            ]
            x, y = np.meshgrid(*lines)
            return x, y, *Lambert(meridian).place(x, y)

        def wind(name, stagger, hour=hour, at=at):
            x, y, _, _, factor = at(*stagger)
            return np.ones((5, 1, 1)) * (winds[name](hour, x, y, factor) + 0 * x if name in winds else 0 * x)

        x, y, latitude, longitude, factor = at(0, 0)
        flat = np.ones_like(x)
        records.append(
            {"U": wind("u", (1, 0)), "V": wind("v", (0, 1)), "XLAT": latitude, "XLONG": longitude, "MAPFAC_M": factor}
            | {"T": np.multiply.outer(280 * (1e5 / pressure) ** (2 / 7) - 300, flat), "QVAPOR": np.zeros((5, *x.shape))}
            | {"PB": np.multiply.outer(pressure - 100, flat), "P": np.full((5, *x.shape), 100.0)}
            | {"PHB": np.multiply.outer(9.81 * (0.9 * edges + 250), flat), "PH": np.multiply.outer(0.981 * edges, flat)}
        )
    variables = {}
    for name in records[0]:
        values = np.array([record[name] for record in records], dtype=np.float32)
        layers = ("bottom_top_stag" if name in ("PH", "PHB") else "bottom_top",) * (values.ndim - 3)
        across = ("south_north" + "_stag" * (name == "V"), "west_east" + "_stag" * (name == "U"))
        variables[name] = (("Time", *layers, *across), values, {})
    times = np.array([list(f"2020-07-01_{hour:02d}:00:00") for hour in hours], dtype="S1")
    return variables | {"Times": (("Time", "DateStrLen"), times, {})}


def write_wrf(path, variables, spacing=1e5):
    return write(path, variables, DX=spacing, DY=spacing, MAP_PROJ=1)


def write_map(path, lat, lon, values, units, **attributes):
    """One variable, B, on latitudes and longitudes."""
    axes = {"lat": (("lat",), lat, {"units": "degrees_north"}), "lon": (("lon",), lon, {"units": "degrees_east"})}
    return write(path, axes | {"B": (("lat", "lon"), values, {"units": units} | attributes)})
