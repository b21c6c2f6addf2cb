"""Transport in weather, against exact solutions and against itself on other ranks, tiles and devices."""

import os
from pathlib import Path

import numpy as np
import pytest
from weather_files import RADIUS, Lambert, globe, on_levels, wrf, write, write_map, write_wrf

BUILD = Path(os.environ.get("HETCHEM_BUILD", Path(__file__).resolve().parents[2]))
WITH_OPENCL = "#define HC_WITH_OPENCL" in (BUILD / "config.h").read_text()
POCL = {"POCL_DEVICES": "pthread", "POCL_MAX_PTHREAD_COUNT": "1", "POCL_WORK_GROUP_METHOD": "loops"}
DAY = 86400


def bell(lat, lon, centre):
    """A cosine bell whose radius is 0.6 of the Earth's."""
    y, x, (y0, x0) = np.radians(lat)[:, None], np.radians(lon), np.radians(centre)
    angle = np.arccos(np.clip(np.sin(y) * np.sin(y0) + np.cos(y) * np.cos(y0) * np.cos(x - x0), -1, 1))
    return 1 + np.cos(np.pi * np.minimum(angle / 0.6, 1))


@pytest.mark.parametrize("lat", [np.linspace(-90, 90, 37), np.arange(-87.5, 90, 5)], ids=["on", "beside"])
def test_solid_body_rotation_over_the_poles(carry, tmp_path, lat):
    """The first test of Williamson et al. (1992), with rows on or beside the poles. Without repeated X sweeps, the
    narrowest cells would need more than 20 pairs of steps for each of these."""
    lon, speed = np.arange(0.0, 360, 5), 2 * np.pi * RADIUS / (12 * DAY)
    winds = {"u": lambda h, p, y, x: speed * np.sin(y) * np.cos(x), "v": lambda h, p, y, x: -speed * np.sin(x)}
    weather = write(tmp_path / "w.nc", on_levels(lat, lon, (850, 400), (0,), **winds))
    start = {"file": write_map(tmp_path / "bell.nc", lat, lon, bell(lat, lon, (0, 270)), "ppb")}
    finished = carry({"files": weather}, B=start, duration=12 * DAY, step=DAY / 4, every=3 * DAY)

    assert finished.moles("B") == pytest.approx(finished.budgets["B"]["initial"], rel=1e-12)
    assert np.abs(finished["A"] / 5 - 1).max() < 1e-12
    assert finished["B"].min() >= 0
    assert finished["B"].max() <= finished["B"][0].max() * (1 + 1e-12)
    for record, centre in enumerate([(0, 270), (90, 0), (0, 90), (-90, 0), (0, 270)]):
        exact = bell(lat, lon, centre) * finished["area"]
        assert np.abs(finished["B"][record] * finished["area"] - exact).sum() < 0.15 * 2 * exact.sum()
    # A step's wind passes 6 times the air of a cell on the pole, and a sweep may drain 3/4 of it: just over 4 pairs.
    assert finished.report["transport"]["cell_sweeps"] <= 48 * 6 * 5 * finished["B"][0].size * 2


def blob(tmp_path, x, y, centre):
    values = np.exp(-((x - centre[0]) ** 2 + (y[:, None] - centre[1]) ** 2) / 1.5e5**2)
    return {"file": write(tmp_path / "blob.nc", {"B": (("y", "x"), values, {"units": "ppb"})})}


def test_winds_change_in_time_and_feel_the_map(carry, tmp_path):
    """Winds of w(t) / m, for a map factor m, move the air over the map at w. Steps straddle the middle record."""
    speeds = {0: 10, 2: 40, 5: 20}
    winds = {"u": lambda h, x, y, m: speeds[h] / m, "v": lambda h, x, y, m: -speeds[h] / m / 2}
    variables = wrf((36, 28), 5e4, (-9e5, -3.5e6), tuple(speeds), **winds)
    x, y = 5e4 * (np.arange(36) + 0.5), 5e4 * (np.arange(28) + 0.5)
    weather = {"files": write_wrf(tmp_path / "w.nc", variables, 5e4)}
    finished = carry(weather, B=blob(tmp_path, x, y, (6e5, 8.5e5)), duration=18000, step=4500)

    weights = finished["B"][-1, 0] / finished["B"][-1, 0].sum()
    way = 3600 * (2 * 25 + 3 * 30)
    assert (weights * x).sum() - 6e5 == pytest.approx(way, rel=2e-3)
    assert (weights * y[:, None]).sum() - 8.5e5 == pytest.approx(-way / 2, rel=2e-3)
    assert variables["MAPFAC_M"][1].min() > 1.04

    # The area on the sphere, from the latitudes and longitudes of the grid's outline.
    along = np.linspace(0, 1, 2001)
    outline_x, outline_y = (
        np.r_[along, 1 + 0 * along, along[::-1], 0 * along],
        np.r_[0 * along, along, 1 + 0 * along, along[::-1]],
    )
    lat, lon, _ = np.radians(Lambert().place(-9e5 + 1.8e6 * outline_x, -3.5e6 + 1.4e6 * outline_y))
    area = -(RADIUS**2) * (np.diff(lon) * (np.sin(lat[1:]) + np.sin(lat[:-1])) / 2).sum()
    assert finished["area"].sum() == pytest.approx(area, rel=1e-5)


def test_converging_air_rises_through_the_lid(carry, tmp_path):
    """What comes in through the west side, and is stopped, leaves at the top."""
    variables = on_levels([-2, 0, 2], np.arange(0, 16, 2), u=lambda h, p, y, x: 10.0 * (x < 0.1))
    finished = carry({"files": write(tmp_path / "w.nc", variables)})
    air = finished["moles"][0, :, 0, 0].sum() / finished["area"][0, 0] * np.radians(6) * RADIUS * 10 * 1800
    assert finished.budgets["A"]["west"] == pytest.approx(5e-9 * air, rel=1e-12)
    assert finished.budgets["A"]["top"] == pytest.approx(-5e-9 * air, rel=1e-12)


GLOBE = {"duration": 36000, "step": 9000, "transport": {"ppb": ["B"]}}


@pytest.fixture
def rough_globe(tmp_path):
    return {"files": write(tmp_path / "globe.nc", globe(rows=22, columns=42))}


def test_a_closed_globe_keeps_its_tracers_and_the_weathers_air(carry, rough_globe):
    """Its winds diverge and its air changes, so this holds only if their correction is right."""
    finished = carry(rough_globe, duration=36000, step=9000, every=9000)
    assert finished.moles("B") == pytest.approx(finished.budgets["B"]["initial"], rel=1e-12)
    assert np.abs(finished["moles"][-1] / finished["moles"][0] - 1).max() > 3e-3
    opened = carry(rough_globe | {"lid": "open"}, duration=36000, step=9000)
    assert abs(opened.moles("B")[-1] / opened.moles("B")[0] - 1) > 1e-3


def test_ranks_tiles_and_restarts_give_the_same_bits(carry, rough_globe, tmp_path):
    reference = carry(rough_globe, "--tile", 100, **GLOBE)
    assert carry(rough_globe, "--tile", 4, ranks=3, **GLOBE).same_as(reference)
    carry(rough_globe, "--checkpoint", "run.ck", "--duration", 27000, "--tile", "8x12x4", **GLOBE)
    (tmp_path / "out.nc").unlink()
    restarted = carry(rough_globe, "--restart", "run.ck", "--tile", 12, ranks=2, **GLOBE)
    assert restarted.budgets == reference.budgets
    assert np.array_equal(restarted["B"][-1], reference["B"][-1])

    winds = {"u": lambda h, x, y, m: 30 * np.sin(y / 3e5 + h), "v": lambda h, x, y, m: 20 * np.cos((x + y) / 2e5)}
    region = {"files": write_wrf(tmp_path / "w.nc", wrf((13, 9), **winds))}
    # One of the seven ranks has no tile.
    assert carry(region, "--tile", 4, ranks=7).same_as(carry(region, "--tile", 100))


@pytest.mark.skipif(not WITH_OPENCL, reason="built without OpenCL")
@pytest.mark.parametrize(("precision", "lid"), [("double", "closed"), ("single", "open")])
def test_opencl_gives_the_cores_bits(carry, rough_globe, precision, lid):
    job = (rough_globe | {"lid": lid}, "--precision", precision)
    on_device = carry(*job, "--cpus", 0, "--opencl", 1, "--tile", "24x12x4", env=POCL, **GLOBE)
    assert [worker["kind"] for worker in on_device.report["workers"]] == ["opencl"]
    assert on_device.same_as(carry(*job, **GLOBE))


def test_single_precision_keeps_the_air_over_many_steps(carry, tmp_path):
    weather = {"files": write(tmp_path / "w.nc", globe(rows=7, columns=8, hours=(0,))), "lid": "open"}
    finished = carry(weather, "--precision", "single", duration=500 * 21600, step=21600)
    assert finished.budgets["A"]["final"] == pytest.approx(finished.budgets["A"]["initial"], rel=3e-7)
