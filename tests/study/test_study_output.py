"""Units, means and stations; and their bits on any ranks and devices, and across restarts."""

import json

import numpy as np
import pytest
import xarray

STATIONS = 'station,east,north,height\n"=Roof, north",15e3,45e3,0\nMast,95e3,25e3,450\n,5e3,5e3,9000\n'


@pytest.fixture
def busy(still, gridded, tmp_path):
    """A case that uses every process and every kind of output."""
    (tmp_path / "stations.csv").write_text(STATIONS)
    (tmp_path / "stacks.csv").write_text("east,north,height,top,A,C\n12e3,41e3,100,700,3,1\n83e3,22e3,0,0,1,2\n")
    random = np.random.default_rng(3)
    inventory = gridded("inventory.nc", "A", "mol km-2 h-1", random.uniform(0, 9, (3, 7, 9)), hours=[11, 11.4, 11.8])
    light = gridded("light.nc", "J", "s-1", random.uniform(0, 1e-3, (2, 5, 5)), hours=[11, 12])
    return still(
        "A = B : j(Pj_no2); B + C = D : 1e-14 * TEMP / 300; D = A + C : J;",
        grid={"cells": [13, 9, 6], "size": [130e3, 90e3, 1200]},
        wind={"speed": [4, 9], "updraft": 0.02},
        initial={"A": 1, "C": 5},
        photolysis={"J": {"file": light}},
        emissions=[{"points": "stacks.csv", "profile": "day"}, {"file": inventory, "species": "A"}],
        profiles={"day": list(range(24))},
        mixing={"free": 1, "peak": [5, 100], "depth": [200, 900]},
        deposition={"B": 0.01, "C": 0.002},
        output={"means": ["D", "A", "C"], "stations": "stations.csv", "air": ["moles", "density"], "every": 1800},
    )


def test_means_stations_and_units_agree_with_every_step(study, busy, tmp_path):
    finished, steps = study(busy), study(busy, "--every", 600, name="steps").fields
    for record, part in ((1, slice(0, 4)), (2, slice(3, 7))):
        mean = np.array([0.5, 1, 1, 0.5]) @ steps["D"][part].reshape(4, -1) / 3
        np.testing.assert_allclose(finished.fields["D_mean"][record].ravel(), mean, rtol=1e-14)
    assert np.array_equal(finished.fields["A_mean"][0], finished.fields["A"][0])
    for name, (z, y, x) in {"'=Roof, north": (0, 4, 1), "Mast": (2, 2, 9), "3": (5, 0, 0)}.items():
        assert [float(row["B"]) for row in finished.stations if row["station"] == name] == list(steps["B"][:, z, y, x])
    assert (finished.stations[-1]["time"], finished.stations[-1]["seconds"]) == ("2000-06-21T12:00:00", "3600")
    assert finished.worst_imbalance() < 1e-13
    final = 1e-9 * (finished.fields["C"][-1] * finished.fields["moles"][-1]).sum()
    assert finished.budget["C"]["final"] == pytest.approx(final, rel=1e-13)

    busy["output"]["units"] = "mechanism"
    own = study(busy, name="own")
    density = 1e-9 * own.fields["density"]
    for name in ("B", "D_mean"):
        np.testing.assert_allclose(own.fields[name], finished.fields[name] * density, rtol=1e-14)
    assert float(own.stations[-1]["C"]) == own.fields["C"][-1, 5, 0, 0]

    with xarray.open_dataset(tmp_path / "out.nc") as data:
        assert data.time[-1] == np.datetime64("2000-06-21T12:00")
        assert data.time_bounds[-1, 0] == np.datetime64("2000-06-21T11:30")
        assert set(data.D_mean.coords) == {"time", "z", "y", "x", "lat", "lon"}
        assert (data.D_mean.cell_methods, data.D.cell_methods) == ("time: mean", "time: point")
        assert (data.lat[4, 6], data.lon[4, 6]) == (40, 0)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_same_bits_on_any_ranks_and_devices_and_after_restarts(study, device, busy, precision):
    busy["solver"] = {"precision": precision}
    whole = study(busy, "--tile", 100, name="whole").files
    assert set(whole) == {".nc", ".budget.csv", ".stations.csv"}
    # The first part ends within a mean and within a step of the inventory.
    study(busy, "--duration", 1200, "--checkpoint", "a.ck", "--tile", 4, ranks=3)
    study(busy, "--duration", 3000, "--restart", "a.ck", "--checkpoint", "b.ck", "--tile", 8, *device)
    assert study(busy, "--restart", "b.ck", "--tile", "4x8", ranks=2).files == whole
    assert study(busy, "--restart", "a.ck").files == whole


def test_a_restart_needs_the_same_study(study, hetchem, busy, tmp_path):
    study(busy, "--duration", 1200, "--checkpoint", "a.ck")
    before = {path: path.read_bytes() for path in tmp_path.glob("out.*")}
    for change, words in [
        ({"mixing": 3}, "mixing"),
        ({"profiles": {"day": [1] * 24}}, "emissions"),
        ({"boundary": {"A": 2}}, "boundary values"),
        ({"output": busy["output"] | {"means": "A"}}, "the means"),
        ({"output": busy["output"] | {"species": "A"}}, "out.stations.csv: the restart cannot continue it"),
    ]:
        (tmp_path / "other.yaml").write_text(str(busy | change))
        assert words in hetchem("other.yaml", "--restart", "a.ck", "--output", "out.nc", status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.glob("out.*")} == before
    assert not list(tmp_path.glob("*.part"))


def test_a_study_follows_its_tiles_to_other_ranks(study, busy, tmp_path):
    """Only the west has stiff chemistry, so that its tiles are shared out again."""
    busy["chemistry"]["define"] = {"J": "merge(30 * (1 + sin(TIME)), 0.0, CELL_X < 5e4)"}
    busy["grid"] = {"cells": [32, 8, 2], "size": [160e3, 90e3, 1200]}
    busy["solver"] = {"rtol": 1e-7}
    busy["photolysis"] = {"j(Pj_no2)": busy["photolysis"]["J"] | {"variable": "J"}}
    busy["time"] = {"step": 300}
    moved = study(busy, "--tile", 4, "--balance", "counted", "--report", "report.json", ranks=2)
    assert json.loads((tmp_path / "report.json").read_text())["balance"]["moved_tiles"] > 0
    assert moved.files == study(busy, name="still").files
