"""What the main job computes, prints and writes."""

import netCDF4
import numpy as np
import parcels
import pytest

SMALL = ("-n", "22x18x13")
NITROGEN = dict.fromkeys("NO NO2 NO3 HONO HNO3 HNO4 PAN PAN2 PBZN MA_PAN RNO3 NPHE BZNO2_O XN".split(), 1) | {"N2O5": 2}


def moles(finished, name):
    """A species' amount at each time, from the output and the case's stated atmosphere alone."""
    faces = np.linspace(0, 3000, finished.fields["z"].size + 1)
    pressure = 101325 * (1 - 6.5e-3 * faces / 300) ** (9.80665 * 0.028965 / (8.314462618 * 6.5e-3))
    air = -np.diff(pressure) / (9.80665 * 0.028965) * 192e3**2
    return 1e-9 * finished.fields[name].mean(axis=(2, 3), dtype=float) @ air


def centre(finished, name, record, level):
    """Where a species' excess over its inflow lies, in m east and north."""
    layer = finished.fields[name][record, level]
    excess = layer - layer[0, 0]
    return np.array([excess.sum(0) @ finished.fields["x"], excess.sum(1) @ finished.fields["y"]]) / excess.sum()


def test_ozone_forms_in_the_plume(reference):
    finished = reference(*SMALL, "--species", "all")
    ozone = finished.fields["O3"]
    assert np.all(ozone[0] == 40)
    assert ozone[-1].max() > 60
    _, y, x = np.unravel_index(ozone[-1].argmax(), ozone[-1].shape)
    assert np.hypot(finished.fields["x"][x] - 72e3, finished.fields["y"][y] - 84e3) < 40e3
    assert np.all(np.abs(ozone[-1, :, :, -1] - 40) < 8), "the air far from the city stays near its background"
    assert all(values.min() >= 0 for values in finished.fields.values())


def test_ozone_matches_parcels_that_scipy_solves(run, hetchem, shared):
    """Ozone made at the peak, above it, on its flank and far from it. A cell of 6 km blurs the peak by 2%."""
    fields = run("-n", "32x32x12", "--species", "O3").fields
    case = hetchem("--print-case").stdout
    equations = parcels.read_equations(shared / "mechanisms/kpp_saprc99/saprc99.eqn")
    for z, y, x in [(0, 15, 13), (3, 15, 14), (1, 17, 15), (8, 4, 28)]:
        expected = parcels.ozone_at([fields["x"][x], fields["y"][y], fields["z"][z]], case, equations)
        assert fields["O3"][-1, z, y, x] - 40 == pytest.approx(expected - 40, rel=0.03)


def test_the_plume_follows_the_sheared_wind(run, mechanism):
    inert = mechanism("SO2 X", "SO2 = X : 0;")
    finished = run("-n", "48x48x10", "--mechanism", inert)
    low, high = (centre(finished, "SO2", -1, level) - centre(finished, "SO2", 0, level) for level in (2, 4))
    # At 750 m the wind is 5.25 m/s and 35 degrees left of east; at 1350 m, 6.25 m/s and 23 degrees.
    assert low[0] == pytest.approx(3600 * 5.25 * np.cos(np.radians(35)), rel=0.1)
    assert high[0] == pytest.approx(3600 * 6.25 * np.cos(np.radians(23)), rel=0.1)
    assert high[1] / high[0] < 0.85 * low[1] / low[0]


@pytest.mark.parametrize(("precision", "rounding"), [("double", 1e-13), ("single", 1e-6)])
def test_the_nitrogen_budget_closes(reference, precision, rounding):
    finished = reference(*SMALL, "--species", "all", *(("--precision", precision) if precision == "single" else ()))
    budget = finished.report["budgets"]["nitrogen"]
    from_output = sum(atoms * moles(finished, name) for name, atoms in NITROGEN.items())
    assert [budget["initial"], budget["final"]] == pytest.approx(from_output[[0, -1]], rel=10 * rounding)
    assert budget["emitted"] == pytest.approx(20.2 * 3600, rel=rounding)
    assert budget["inflow"] > 0 > budget["outflow"]
    assert abs(budget["chemistry"]) < 0.01 * budget["final"]
    terms = sum(budget[term] for term in ("initial", "emitted", "inflow", "outflow", "chemistry", "clipped"))
    assert terms == pytest.approx(budget["final"], rel=rounding)
    assert abs(budget["residual"]) < rounding * budget["final"]
    assert finished.fields["O3"].dtype == {"double": np.float64, "single": np.float32}[precision]


def test_single_precision_stays_close_to_double(reference):
    single, double = (
        reference(*SMALL, "--species", "all", "--precision", "single"),
        reference(*SMALL, "--species", "all"),
    )
    np.testing.assert_allclose(single.fields["O3"], double.fields["O3"], rtol=1e-3)


def test_the_report_and_the_summary_count_the_work(reference):
    finished = reference(*SMALL, "--species", "all")
    report, cells = finished.report, 22 * 18 * 13
    assert (report["cells"], report["ranks"], report["scheduler"], report["precision"]) == (cells, 1, "lws", "double")
    assert report["chemistry"]["cell_solves"] == 6 * cells
    assert report["chemistry"]["solver_steps"] > report["chemistry"]["cell_solves"]
    assert report["transport"]["cell_sweeps"] == 6 * 6 * 74 * cells
    (worker,) = report["workers"]
    assert (worker["rank"], worker["kind"]) == (0, "cpu")
    assert worker["tasks"] >= 6 * 7
    busy = report["chemistry"]["busy_seconds"] + report["transport"]["busy_seconds"]
    assert 0 < busy <= worker["busy_seconds"] <= report["wall_seconds"]
    assert report["peak_memory_bytes"] > report["state_bytes"] > 74 * 8 * cells
    for heading in ("Throughput", "Busy", "Workers", "Nitrogen", "Clipped"):
        assert finished.stdout.count(f"{heading} ") == 1
    assert finished.stderr.splitlines()[-1].startswith("100%  12:00:00")
    assert "remaining" in finished.stderr and "\r" not in finished.stderr


def test_the_output_follows_cf(hetchem, tmp_path):
    result = hetchem("run", "-n", "6x5x3", "--duration", 1000, "--step", 400, "--every", 800, "--quiet")
    assert result.stdout == result.stderr == ""
    assert [path.name for path in tmp_path.iterdir()] == ["hetchem.nc"]
    with netCDF4.Dataset(tmp_path / "hetchem.nc") as output:
        assert output.Conventions.startswith("CF-")
        assert set(output.variables) == {"time", "z", "y", "x", "O3", "NO", "NO2", "HNO3", "HCHO"}
        assert (output["O3"].dimensions, output["O3"].shape) == (("time", "z", "y", "x"), (3, 3, 5, 6))
        assert (output["O3"].units, output["O3"].standard_name) == ("ppb", "mole_fraction_of_ozone_in_air")
        times = netCDF4.num2date(output["time"][:], output["time"].units, output["time"].calendar)
        assert [time.strftime("%H:%M:%S") for time in times] == ["11:00:00", "11:13:20", "11:16:40"]
        assert list(output["z"][:]) == [500, 1500, 2500]
        assert list(output["x"][:]) == list(range(16000, 192000, 32000))


def test_chemistry_sees_each_layers_air_and_the_clock(run, mechanism):
    """From 1 ppb of A, B gains the sum of k dt, with k taken at the middle of each step."""
    own = mechanism("A B", "A = B : 1e-4 * (TEMP / 300)**4 * (C_M / 2.5e19) * (TIME / 40000);", "A = 2.4463e10;")
    finished = run("-n", "8x1x4", "--mechanism", own, "--duration", 2, "--step", 1, "--rtol", 1e-10, "--species", "A,B")
    temperature = 300 - 6.5e-3 * finished.fields["z"]
    density = 2.4463e19 * (temperature / 300) ** 4.256
    expected = 2e-4 * (temperature / 300) ** 4 * density / 2.5e19 * 39601 / 40000
    np.testing.assert_allclose(finished.fields["B"][-1, :, 0, 4], expected, rtol=1e-3)
    assert "the mechanism's own, for A" in finished.stderr


def test_set_overrides_the_case(run):
    finished = run("-n", 4, "--set", "SUN=0", "--set", "O3=0", "--species", "O3,NO")
    assert finished.fields["O3"][0].max() == 0
    assert finished.fields["O3"][-1].max() < 0.1, "no ozone forms in the dark"


def test_negative_values_are_clipped_counted_and_in_the_budget(run, mechanism):
    own = mechanism("CO NO", "CO = CO - NO : 1e-4;")
    finished = run("-n", 6, "--mechanism", own, "--duration", 600)
    budget = finished.report["budgets"]["nitrogen"]
    assert finished.fields["NO"][-1].max() == 0
    assert finished.report["chemistry"]["clipped_values"] == 6**3
    assert "216 negative values" in finished.stdout
    assert budget["clipped"] > budget["initial"]
    assert abs(budget["residual"]) < 1e-13 * budget["clipped"]


def test_ppb_keeps_a_plume_sharper(run, mechanism):
    arguments = ("-n", "12x12x4", "--mechanism", mechanism("NO X", "NO = X : 0;"), "--duration", 7200)
    ppm, ppb = run(*arguments), run(*arguments, "--ppb", "NO")
    assert ppb.fields["NO"][-1].max() > ppm.fields["NO"][-1].max()
    budget = ppb.report["budgets"]["nitrogen"]
    assert abs(budget["residual"]) < 1e-13 * budget["final"]


@pytest.mark.parametrize("name", ["chapman", "terminator"])
def test_other_built_in_mechanisms_run(run, name):
    finished = run("-n", 5, "--mechanism", name, "--species", "all")
    species = [values for values in finished.fields.values() if values.ndim == 4]
    assert all(np.isfinite(values).all() for values in species)
    assert any(np.any(values[-1] != values[0]) for values in species)


def test_the_public_saprc99_file_gives_the_built_in_plume(run, reference, shared):
    file = shared / "mechanisms/kpp_saprc99/rosenbrock90.kpp"
    finished = run(*SMALL, "--mechanism", file, "--executor", "table")
    # The file's fall-off rates take a fixed air density, where the built-in takes each layer's.
    np.testing.assert_allclose(finished.fields["O3"], reference(*SMALL, "--species", "all").fields["O3"], rtol=0.03)


def test_help_version_and_devices(hetchem):
    assert hetchem("--version").stdout.startswith("hetchem 0.")
    assert all(f"\n  {command} " in hetchem("--help").stdout for command in ("run", "box", "devices"))
    assert hetchem("run", "--help", ranks=2).stdout.count("--scheduler") == 1
    devices = hetchem("devices", "--cpus", 1, "--gpus", 0, ranks=2).stdout
    assert devices.count("cpu: 1 core") == 2
    assert "* lws" in devices
