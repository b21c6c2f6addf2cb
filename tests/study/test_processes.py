"""Emission, mixing and deposition, against exact solutions and sums."""

import netCDF4
import numpy as np
import pytest
from scipy.special import erfcx

RADIUS = 6.371e6


def moles(finished, name):
    """In each cell, at the end."""
    return 1e-9 * finished.fields[name][-1] * finished.fields["moles"][-1]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_stack_gives_the_analytic_plume(study, examples, precision):
    """Across the wind, the plume is a Gaussian and its image, less a term for deposition (Ermak, 1977)."""
    finished = study(examples / "plume.yaml", "--precision", precision)
    fields = finished.fields
    downwind = fields["x"] > 3000
    wind, diffusivity, height = 5, 5, 105
    z, spread = fields["z"][:, None], diffusivity * (fields["x"][downwind] - 550) / wind
    direct, image = (np.exp(-((z + side * height) ** 2) / (4 * spread)) for side in (-1, 1))
    for name, velocity in (("INERT", 0), ("STICKY", 0.02)):
        uptake = velocity / (diffusivity - velocity * z[0])  # the velocity refers to the lowest cell's middle
        lost = uptake * image * erfcx((z + height) / (2 * np.sqrt(spread)) + uptake * np.sqrt(spread))
        exact = ((direct + image) / np.sqrt(4 * np.pi * spread) - lost) / wind
        found = 1e-9 * fields[name][-1, :, 0] * (fields["density"][-1, :, 0] / 6.02214076e17) * 100
        # The peak falls as the root of the distance, which the source's cell blurs by 50 m in 2,500.
        assert np.abs(found[:, downwind] - exact).max() < 0.01 * exact.max()
    assert finished.budget["STICKY"]["deposited"] < -100 and finished.budget["INERT"]["deposited"] == 0
    assert finished.worst_imbalance() < (1e-13 if precision == "double" else 1e-4)


def test_the_ground_takes_from_the_lowest_layer_alone(study, still):
    finished = study(still(initial={"A": 10, "B": 10}, deposition={"A": "1 cm/s"}))
    assert finished.fields["A"][-1, 0] == pytest.approx(10 / (1 + 0.01 * 600 / 200) ** 6, rel=1e-13)
    assert finished.fields["A"][-1, 1:] == pytest.approx(10, rel=1e-14)
    assert finished.fields["B"][-1] == pytest.approx(10, rel=1e-14)
    assert finished.budget["A"]["deposited"] == pytest.approx(finished.budget["A"]["change"], rel=1e-12)


def test_any_mixing_keeps_mass_and_bounds(study, still):
    start = {"heights": [100, 500, 1100], "values": [90, 0, 30]}
    for diffusivity in (10, 1e15):
        finished = study(still(initial={"A": start, "B": 7}, boundary={"A": 0}, mixing=diffusivity))
        first, last = finished.fields["A"][[0, -1], :, 0, 0]
        air = finished.fields["moles"][0, :, 0, 0]
        assert first == pytest.approx([90, 45, 0, 10, 20, 30])
        assert last @ air == pytest.approx(first @ air, rel=1e-14)
        assert last.min() > 0 and last.max() < 90
        assert finished.fields["B"] == pytest.approx(7, rel=1e-14)
    assert last == pytest.approx(first @ air / air.sum(), rel=1e-10)


def test_the_boundary_layer_follows_the_sun(study, still):
    mixing = {"free": 0, "peak": [5, 500], "depth": [300, 1100]}
    for start, layers in (("2000-06-21 11:00", 6), ("2000-06-21 23:00", 2)):
        finished = study(still(time={"start": start}, mixing=mixing, emissions={"flux": {"A": 1e-8}}))
        assert np.count_nonzero(finished.fields["A"][-1, :, 2, 2]) == layers
        assert moles(finished, "A").sum() == pytest.approx(1e-8 * 60e3 * 50e3 * 3600, rel=1e-13)


def test_random_points_reach_their_cells_with_their_profiles(study, still, tmp_path):
    random = np.random.default_rng(7)
    hours = random.uniform(0, 3, 24)
    # The run lasts from 22:30 to 01:30 on a clock that is 2 hours ahead.
    worth = 3600 * (hours[22] / 2 + hours[23] + hours[0] + hours[1] / 2) / hours.mean()
    expected, rows = np.zeros((6, 5, 6)), ["east,north,height,top,profile,gas", "-1,0,0,0,,5"]
    for row in range(60):
        east, north, low, rate = random.uniform(0, [60e3, 50e3, 1400, 50]).tolist()
        high = low + (row % 2) * random.uniform(0, 700)
        faces = np.array([0, 200, 400, 600, 800, 1000, np.inf])
        below = np.clip((faces - low) / (high - low), 0, 1) if high > low else 1.0 * (faces > low)
        seconds = worth if row % 3 else 3 * 3600
        expected[:, int(north // 1e4), int(east // 1e4)] += np.diff(below) * seconds * rate / 3.6 / 30
        rows.append(f"{east},{north},{low},{high},{'odd' if row % 3 else ''},{rate}")
    (tmp_path / "points.csv").write_text("\n".join(rows))
    species = {"A": {"from": "gas", "molar_mass": 30}, "B": [{"from": "gas", "molar_mass": 60, "scale": 0.5}] * 2}
    case = still(
        time={"start": "2000-06-21 20:30", "duration": "3 h", "step": 1700, "utc_offset": 2},
        emissions=[{"points": "points.csv", "units": "kg/h", "species": species}],
        profiles={"odd": hours.tolist()},
    )
    finished = study(case, "--tile", 4)
    np.testing.assert_allclose(moles(finished, "A"), expected, rtol=1e-11)
    np.testing.assert_allclose(moles(finished, "B"), expected / 2, rtol=1e-11)
    assert "points.csv:2: this row lies outside the grid; 1 of 61" in finished.stderr


def test_profiles_follow_solar_time_without_a_zone(study, still):
    case = still(
        grid={"place": [0, -90]},
        time={"start": "2000-06-21 17:00", "duration": "2 h"},
        emissions={"flux": {"A": 1e-9}, "profile": "noon"},
        profiles={"noon": [0] * 11 + [1] + [0] * 12},
    )
    emitted = moles(study(case), "A").sum(axis=(0, 1)) / (1e-9 * 1e4 * 50e3 * 86400)
    late = np.degrees((np.arange(6) - 2.5) * 1e4 / RADIUS) / 15
    assert emitted == pytest.approx(1 - np.maximum(late, 0), rel=1e-9)


def test_a_gridded_inventory_keeps_its_mass_and_its_times(study, still, gridded):
    flux = np.zeros((3, 20, 20))
    flux[:, 9:11, 8:12] = np.random.default_rng(1).uniform(0, 1e-9, (3, 2, 4))
    faces = np.radians(np.linspace(39, 41, 21))
    areas = RADIUS**2 * np.radians(0.1) * np.diff(np.sin(faces))[:, None]
    kilograms = (flux * areas).sum(axis=(1, 2))
    file = gridded("inventory.nc", "nox", "kg m-2 s-1", flux, hours=[10, 11.25, 11.75])
    entry = {"file": file, "species": {"A": {"from": "nox", "molar_mass": 46}}, "height": 300}
    held = entry | {"species": {"B": entry["species"]["A"]}, "record": 2, "scale": 2}
    finished = study(still(emissions=[entry, held]), "--tile", 4)
    assert moles(finished, "A")[1].sum() == pytest.approx(kilograms @ [900, 1800, 900] / 0.046, rel=1e-6)
    assert finished.budget["A"]["emitted"] == pytest.approx(moles(finished, "A")[1].sum(), rel=1e-13)
    assert finished.budget["B"]["emitted"] == pytest.approx(2 * kilograms[1] * 3600 / 0.046, rel=1e-6)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"units": "K"}, 'A is in "K"'),
        ({"units": "kg m-2 s-1"}, "molar"),
        ({"variable": "AA"}, "A is not a variable"),
        ({"hours": [8, 9, 10]}, "covers 2000-06-21 08:00:00 to 2000-06-21 11:00:00"),
        ({"last": -999}, "fill"),
        ({"last": -1}, "negative"),
    ],
)
def test_a_bad_inventory_is_refused_before_the_run(hetchem, still, gridded, tmp_path, change, words):
    given = {"variable": "A", "units": "mol m-2 s-1", "hours": [10, 11, 11.9], "last": 1} | change
    values = np.ones((3, 4, 4)) * np.array([1, 1, given.pop("last")])[:, None, None]
    file = gridded("inventory.nc", values=values, **given)
    (tmp_path / "case.yaml").write_text(str(still(emissions={"file": file, "species": "A"})))
    (line,) = hetchem("case.yaml", status=2).stderr.splitlines()
    assert line.startswith("case.yaml:1: inventory.nc") and words in line
    assert not list(tmp_path.glob("hetchem*"))


def test_inflow_has_its_own_values_and_the_budget_names_the_sides(study, still):
    wind = {"speed": 5, "heading": 180, "meander": 0}
    finished = study(still(wind=wind, initial={"A": 10}, boundary={"A": 0, "B": 20}, time={"duration": 600}))
    passed = 1e-9 * finished.fields["moles"][0].sum() * 5 * 600 / 60e3
    assert finished.budget["B"]["east"] == pytest.approx(20 * passed, rel=1e-12)
    assert finished.budget["A"]["west"] == pytest.approx(-10 * passed, rel=1e-12)
    assert all(abs(finished.budget["A"][side]) < 1e-12 * passed for side in ("east", "south", "north", "top"))


def test_a_run_can_start_from_an_earlier_output(study, still):
    first = study(still(emissions={"flux": {"A": 1e-8}}, mixing=20), name="first")
    second = study(still(initial={"A": {"file": "first.nc", "record": 4}}, boundary={"A": 0}))
    np.testing.assert_allclose(second.fields["A"][0], first.fields["A"][-1], rtol=1e-14)


def test_a_start_by_mass_becomes_a_mixing_ratio(study, still, gridded):
    start = {"file": gridded("ozone.nc", "go3", "kg kg-1", np.full((4, 4), 48e-9)), "variable": "go3", "molar_mass": 48}
    assert study(still(initial={"A": start}, boundary={"A": 0})).fields["A"][0] == pytest.approx(28.965, rel=1e-12)


def test_an_inventory_on_the_runs_grid_may_have_layers(study, still, tmp_path):
    rates = np.random.default_rng(2).uniform(0, 1, (3, 5, 6))
    with netCDF4.Dataset(tmp_path / "inventory.nc", "w") as file:
        for name, length in zip("zyx", rates.shape, strict=True):
            file.createDimension(name, length)
        file.createVariable("E_A", "f8", tuple("zyx"))[:] = rates
    finished = study(
        still(emissions={"file": "inventory.nc", "species": {"A": "E_A"}, "units": "mol/h"}), "--tile", 4, ranks=2
    )
    np.testing.assert_allclose(moles(finished, "A"), np.concatenate([rates, 0 * rates]), rtol=1e-13)
