"""A restart refuses a change to anything that its answer depended on, and no run destroys a checkpoint by mistake."""

import json

import netCDF4
import numpy as np
import pytest

TINY = ("-n", 4, "--mechanism", "chapman")
GAS = {"cells": 8, "duration": 1e-4, "every": 5e-5, "gamma": 1.4, "molar_mass": 0.029}
AIR = {"density": 1.2, "pressure": 1e5}


def profile(*values):
    return {"boundary": {"O3": 40}, "initial": {"O3": {"heights": [0, 1000], "values": values}}}


def regions(sphere=0.3, top=0.3):
    """Neither shape changes the totals of mass and energy."""
    return GAS | {
        "regions": [
            AIR,
            {"sphere": {"centre": [0.5] * 3, "radius": sphere}, "velocity_x": 1e-9},
            {"box": {"z": [0, top]}, "velocity_y": 1e-9},
        ]
    }


def write_grids(path, axes, **variables):
    """Each axis and variable is its values and its units."""
    with netCDF4.Dataset(path, "w") as file:
        for name, (values, units) in (axes | variables).items():
            if name in axes:
                file.createDimension(name, len(values))
            variable = file.createVariable(name, "f8", (name,) if name in axes else tuple(axes))
            variable.units = units
            variable[:] = np.broadcast_to(values, variable.shape)


def places(hours, **more):
    around = np.linspace(-1.5, 1.5, 6)
    time = {"time": (hours, "hours since 2000-06-21 11:00")}
    return time | more | {"lat": (40 + around, "degrees_north"), "lon": (around, "degrees_east")}


@pytest.mark.parametrize(
    ("command", "before", "after", "words"),
    [
        ("run -n 4", {"initial": {"CH4": 1800}}, {"initial": {"CH4": 18000}}, "initial"),
        ("run -n 4", profile(30, 70), profile(300, 700), "initial"),
        ("run -n 4", {"photolysis": {"SUN": [1, 1, 0]}}, {"photolysis": {"SUN": [0.7, 0, 0]}}, "photolysis"),
        ("run -n 4", {"grid": {"place": [40, 0]}}, {"grid": {"place": [50, 0]}}, "grid/place"),
        ("flow", regions(), regions(sphere=0.4), "regions"),
        ("flow", regions(), regions(top=0.6), "regions"),
        ("flow", regions(), regions() | {"samples": 2}, "samples"),
    ],
)
def test_a_changed_case_is_refused(hetchem, refused, tmp_path, command, before, after, words):
    (tmp_path / "case.yaml").write_text(json.dumps(before))
    hetchem(*command.split(), "case.yaml", "--checkpoint", "state")
    hetchem(*command.split(), "case.yaml", "--restart", "state")
    (tmp_path / "case.yaml").write_text(json.dumps(after))
    assert words in refused(*command.split(), "case.yaml", "--restart", "state")


def test_weather_counts_as_far_as_the_run_has_come(hetchem, refused, tmp_path):
    def weather(*winds):
        axes = places([0, 1, 2], level=([1000, 850, 500], "hPa"))
        u = np.reshape(winds, (3, 1, 1, 1))
        write_grids(tmp_path / "met.nc", axes, u=(u, "m s-1"), v=(0, "m s-1"), t=(270, "K"), q=(0, "kg kg-1"))
        return ("--met", "met.nc", "--mechanism", "chapman")

    hetchem(*weather(10, 10, 10), "--duration", 1200, "--checkpoint", "state")
    assert "weather" in refused(*weather(10, -20, 10), "--restart", "state")
    # A newer forecast for the hours to come is the same run.
    hetchem(*weather(10, 10, -20), "--restart", "state")
    hetchem(*weather(10, 10, -20), "--output", "unbroken.nc")
    with netCDF4.Dataset(tmp_path / "hetchem.nc") as ours, netCDF4.Dataset(tmp_path / "unbroken.nc") as unbroken:
        assert np.array_equal(ours["O3"][:], unbroken["O3"][:])


def test_an_inventory_counts_by_every_record_and_cell(hetchem, refused, tmp_path):
    def case(*rates):
        write_grids(tmp_path / "rates.nc", places([0, 1, 2]), O3=(np.array(rates), "mol m-2 s-1"))
        emissions = [{"file": "rates.nc", "species": ["O3"]}]
        (tmp_path / "case.yaml").write_text(json.dumps({"emissions": emissions}))
        return (*TINY, "case.yaml", "--duration", 5400)

    rates = np.random.default_rng(1).uniform(0, 1e-9, (3, 6, 6))
    hetchem(*case(*rates), "--checkpoint", "state")
    for changed in (rates[0], 2 * rates[1], rates[2]), (rates[0, :, ::-1], rates[1], rates[2]):
        assert "fields from files" in refused(*case(*changed), "--restart", "state")
    hetchem(*case(rates[0], rates[1], 2 * rates[2]), "--restart", "state", "--duration", "3h")


def test_a_flows_file_counts_by_every_cell(hetchem, refused, tmp_path):
    def case(density):
        write_grids(tmp_path / "start.nc", {axis: (range(8), "1") for axis in "zyx"}, density=(density, "1"))
        (tmp_path / "case.yaml").write_text(json.dumps(GAS | {"fields": "start.nc", "regions": [{"pressure": 1}]}))
        return ("flow", "case.yaml")

    hetchem(*case(1 + np.arange(8)), "--checkpoint", "state")
    assert "case's fields" in refused(*case(8 - np.arange(8)), "--restart", "state")


def test_forgetting_restart_loses_nothing(hetchem, tmp_path):
    hetchem(*TINY, "--duration", 7200, "--checkpoint", "state")
    earlier = {name: (tmp_path / name).read_bytes() for name in ("state", "hetchem.nc")}
    for _ in range(2):
        said = hetchem(*TINY, "--duration", 1200, "--checkpoint", "state", "--checkpoint-every", 600, ranks=2).stderr
    assert "end in .2" in said and not (tmp_path / "state.3").exists()
    assert {name: (tmp_path / f"{name}.1").read_bytes() for name in earlier} == earlier
    hetchem(*TINY, "--duration", 7800, "--restart", "state.1", "--output", "hetchem.nc.1")


@pytest.mark.parametrize("option", ["--output", "--report", "--trace"])
def test_no_other_file_takes_a_checkpoints_place(hetchem, refused, option):
    hetchem(*TINY, "--checkpoint", "state")
    assert "state: this is a checkpoint" in refused("flow", "sod", option, "state")


def test_a_name_of_one_letter(outcome):
    outcome(*TINY, "--duration", 1200, "--checkpoint", "c", output="o")
    assert outcome(*TINY, "--restart", "c", output="o") == outcome(*TINY)


def test_a_stop_at_a_decimal_multiple_keeps_the_bits(outcome):
    """3 times 0.1 is not 0.3."""
    flow = ("flow", "sod", "-n", "64x1x1", "--every", 0.1)
    outcome(*flow, "--duration", 0.3, "--checkpoint", "state")
    assert outcome(*flow, "--duration", 0.5, "--restart", "state") == outcome(*flow, "--duration", 0.5, output="all.nc")


@pytest.mark.parametrize("first_tile", ["4", "8x8x8"])
def test_a_reacting_flow_restarts_on_tiles_cut_along_z(outcome, tmp_path, first_tile):
    """A is used up at a rate that does not depend on it, so each call raises it to 0 in every cell."""
    (tmp_path / "own.kpp").write_text("#DEFVAR\nA = IGNORE; B = IGNORE;\n#EQUATIONS\nB = B - A : 1e3;\n")
    layers = [AIR | {"species": {"B": 4e-8}}, {"box": {"z": [0, 0.3]}, "species": {"B": 1e-6}}]
    (tmp_path / "case.yaml").write_text(json.dumps(GAS | {"chemistry": {"mechanism": "own.kpp"}, "regions": layers}))
    unbroken = outcome("flow", "case.yaml", output="unbroken.nc")
    assert unbroken[1]["clipped"] == 8**3 * unbroken[1]["flow"]["steps"] / 2
    outcome("flow", "case.yaml", "--tile", first_tile, "--duration", 5e-5, "--checkpoint", "state")
    assert outcome("flow", "case.yaml", "--tile", 4, "--restart", "state") == unbroken
