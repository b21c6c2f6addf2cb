"""Three public files: WRF's hurricane Katrina in a moving nest, and two global means on pressure levels."""

import netCDF4
import numpy as np
import pytest
from weather_files import AIR_MOLAR_MASS, GRAVITY, RADIUS

KATRINA, JANUARY, JUNE = "wrf_katrina_2005.nc", "uvt_jan1988.nc", "ncep_june_climatology.nc"


def check_transport(finished):
    """A stays uniform; cells end with the weather's air; B makes no new extreme; and the budgets close."""
    assert np.abs(finished["A"] / 5 - 1).max() < 1e-12
    for species in "AB":
        budget = finished.budgets[species]
        assert finished.moles(species)[-1] == pytest.approx(budget["final"], rel=1e-12)
        assert abs(budget["residual"]) < 1e-12 * budget["final"]
    assert finished["B"].min() >= 0
    assert finished["B"].max() <= 9
    assert np.abs(finished["B"][-1] - finished["B"][0]).max() > 0.1


def settling_line(message):
    return message.partition("add this line to the case: weather: ")[2]


def test_katrina_runs_where_its_records_overlap(shared, carry, refusal):
    path = shared / "met" / KATRINA
    message = refusal({"files": path}, ranks=2)
    assert message.startswith(f"{path}: XLAT and XLONG change on 2005-08-28 15:00:00: this is a moving nest")
    assert settling_line(message) == "{moving_nest: overlap}"

    finished = carry({"files": path, "moving_nest": "overlap"}, time={"start": "2005-08-28 14:50"}, every=600)
    check_transport(finished)
    assert finished.budgets["A"]["top"] != 0

    # The output's second record is the file's, at the columns of the same latitudes and longitudes.
    with netCDF4.Dataset(path) as file:
        wrf = {name: np.array(file[name][1], dtype=float) for name in ("XLAT", "XLONG", "T", "P", "PB", "PH", "PHB")}
        surface = np.array(file["PSFC"][1])
    rows = np.abs(wrf["XLAT"][:, 0] - finished["lat"][:, :1]).argmin(axis=1)
    columns = np.abs(wrf["XLONG"][0] - finished["lon"][:1].T).argmin(axis=1)
    here = {name: values[..., rows, :][..., columns] for name, values in (wrf | {"PSFC": surface}).items()}
    assert np.abs(here["XLAT"] - finished["lat"]).max() < 1e-4
    pressure, faces = here["P"] + here["PB"], (here["PH"] + here["PHB"]) / 9.81
    assert finished["temperature"][1] == pytest.approx((here["T"] + 300) * (pressure / 1e5) ** (2 / 7), rel=1e-12)
    assert finished["height"][1] == pytest.approx((faces[1:] + faces[:-1]) / 2 - faces[0], rel=1e-12)
    # The moist air below the middle of the top layer weighs what the pressure drops.
    weights = finished["moles"][1] * (AIR_MOLAR_MASS + 0.018015 * finished["water"][1]) * GRAVITY
    below = (weights.sum(axis=0) - weights[-1] / 2) / finished["area"]
    assert below.mean() == pytest.approx((here["PSFC"] - pressure[-1]).mean(), rel=0.01)


def test_january_runs_once_its_kelvins_are_named(shared, carry, refusal):
    path = shared / "met" / JANUARY
    message = refusal({"files": path}, ranks=3)
    assert message.startswith(f'{path}: T is labelled "C" and holds 2')
    assert settling_line(message) == "{units: {T: K}}"

    finished = carry({"files": path, "units": {"T": "K"}}, duration=3600, step=1200)
    check_transport(finished)
    assert "no surface pressure" in finished.stderr
    assert "no humidity" in finished.stderr
    with netCDF4.Dataset(path) as file:
        assert finished["temperature"][0] == pytest.approx(np.array(file["T"][0], dtype=float), rel=1e-12)
        weights, latitudes = np.array(file["gw"]), np.array(file["lat"]).astype(float)
    # Rows part midway between their latitudes. Away from the poles that gives nearly the Gaussian weights.
    shares = finished["area"].sum(axis=1) / (2 * np.pi * RADIUS**2)
    assert shares[1:-1] == pytest.approx(weights[1:-1], rel=0.003)
    assert shares[-1] == pytest.approx(1 - np.sin(np.radians(latitudes[-2:].mean())), rel=1e-9)


def test_june_holds_the_earths_air(shared, carry):
    finished = carry({"files": shared / "met" / JUNE}, duration=3600, step=1200)
    check_transport(finished)
    assert finished.moles("B")[-1] == pytest.approx(finished.moles("B")[0], rel=1e-12)
    assert finished["area"].sum() == pytest.approx(4 * np.pi * RADIUS**2, rel=1e-12)
    # Trenberth and Smith (2005) give 983.05 hPa of dry air and 1.27e16 kg of vapour. The lid is at 5 hPa.
    dry = finished["moles"][0].sum() * AIR_MOLAR_MASS * GRAVITY / (4 * np.pi * RADIUS**2) + 500
    assert dry == pytest.approx(98305, rel=1e-3)
    assert (finished["moles"][0] * finished["water"][0]).sum() * 0.018015 == pytest.approx(1.27e16, rel=0.1)
