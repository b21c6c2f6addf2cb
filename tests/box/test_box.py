"""hetchem box: its answers, its files, and how it refuses and fails."""

import os
import subprocess

import numpy as np
import pytest
from box_tools import TIGHT, columns, one_line, write_kpp, write_table
from built import BUILD


@pytest.fixture
def decay(hetchem, tmp_path):
    """Runs A -> B at the rate constant LOSS, from A = 1e9."""
    write_kpp(tmp_path / "decay.kpp", ["<R1> A = B : LOSS;"])
    return lambda *arguments, **options: hetchem("box", "--mechanism", "decay.kpp", *arguments, **options)


def workload_errors(hetchem, shared, *options):
    answer = columns(hetchem("box", "--cells", shared / "workload/cells.csv", *options).stdout)
    reference = columns((shared / "workload/after-600s.csv").read_text())
    assert sorted(answer) == sorted(reference)
    return np.concatenate([abs(answer[name][r > 1e6] / r[r > 1e6] - 1) for name, r in reference.items()])


@pytest.mark.parametrize("built_in", [False, True])
@pytest.mark.parametrize(
    ("precision", "rtol", "atol", "percentile", "maximum"),
    [("double", 1e-3, 1, 6e-4, 6e-2), ("single", 1e-3, 1, 6e-4, 6e-2), ("double", 1e-6, 1e-2, 2e-6, 5e-5)],
)
def test_saprc99_workload_matches_kpp(hetchem, shared, built_in, precision, rtol, atol, percentile, maximum):
    mechanism = "saprc99" if built_in else shared / "mechanisms/kpp_saprc99/rosenbrock90.kpp"
    options = ["--precision", precision, "--rtol", rtol, "--atol", atol, "--duration", 600, "--first-step", 1]
    options += ["--norm", "rms", "--controller", "standard"]
    errors = workload_errors(hetchem, shared, "--mechanism", mechanism, *options)
    assert np.percentile(errors, 99) <= percentile
    assert errors.max() <= maximum


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_defaults_err_less_than_kpp(hetchem, shared, precision):
    errors = workload_errors(hetchem, shared, "--mechanism", "saprc99", "--precision", precision, "--duration", 600)
    assert np.percentile(errors, 99) <= 4.4e-4
    assert errors.max() <= 1e-2


def test_values_come_from_set_then_cells_then_the_file(decay, tmp_path):
    write_table(tmp_path / "cells.csv", {"loss": [1e-3, 3e-3, 0], "B": [1, 2, 3]})
    final = columns(decay("--cells", "cells.csv", "--set", "B=7", "--duration", 500, *TIGHT).stdout)
    assert final["A"] == pytest.approx(1e9 * np.exp([-0.5, -1.5, 0]), rel=1e-7)
    assert final["B"][2] == 7


@pytest.mark.parametrize(
    "options", [("--set", "k(R1)=2d-3"), ("--set", "k(1)=2e-3"), ("--define", "LOSS=TEMP/1e5", "--set", "TEMP=200")]
)
def test_a_rate_constant_can_be_supplied(decay, options):
    assert columns(decay(*options, "--duration", 500, *TIGHT).stdout)["A"] == pytest.approx(1e9 / np.e, rel=1e-7)


def test_output_keeps_every_digit(decay, tmp_path):
    values = np.random.default_rng(1).lognormal(0, 100, 50).tolist()
    write_table(tmp_path / "cells.csv", {"A": values})
    assert columns(decay("--cells", "cells.csv", "--set", "LOSS=1", "--duration", 0).stdout)["A"].tolist() == values


@pytest.mark.parametrize(
    ("duration", "every", "times"), [(250, 100, [0, 100, 200, 250]), (0.9, 0.3, [0, 0.3, 0.6, 0.9]), (5, 9, [0, 5])]
)
def test_time_series_has_the_start_each_interval_and_the_end(decay, tmp_path, duration, every, times):
    write_table(tmp_path / "cells.csv", {"LOSS": [1e-3, 1e-2]})
    rows = columns(
        decay("--cells", "cells.csv", "--start", 10, "--duration", duration, "--every", every, *TIGHT).stdout
    )
    assert rows["time"] == pytest.approx(10 + np.repeat(times, 2))
    assert rows["cell"].tolist() == [1, 2] * len(times)
    assert rows["A"] == pytest.approx(1e9 * np.exp(-np.outer(times, [1e-3, 1e-2])).ravel(), rel=1e-7)


@pytest.mark.parametrize("name", ["LOSS", "k(R1)"])
def test_series_is_integrated_exactly_with_its_spikes_and_jumps(decay, tmp_path, name):
    """A falls by the exponential of the area under the series."""
    times, values = [-100, 5000, 5001, 5002, 8000, 8000, 12000], [0, 0, 0.5, 0, 0, 1e-3, 0]
    write_table(tmp_path / "series.csv", {name: values, "Time": times})
    rows = columns(decay("--series", "series.csv", "--duration", 10000, "--every", 6000, *TIGHT).stdout)
    assert rows["A"] == pytest.approx(1e9 * np.exp([0, -0.5, -2]), rel=1e-6)


def test_series_drives_a_fixed_species_in_every_cell(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["A + OH = B : KOH;"], fixed="OH")
    write_table(tmp_path / "series.csv", {"time": [0, 1000], "OH": [0, 2e7]})
    write_table(tmp_path / "cells.csv", {"KOH": [1e-10, 2e-10], "OH": [5, 5]})
    result = hetchem("box", "--mechanism=m.kpp", "--series=series.csv", "--cells=cells.csv", "--duration=1000", *TIGHT)
    assert columns(result.stdout)["A"] == pytest.approx(1e9 * np.exp([-1, -2]), rel=1e-6)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"time": [0, 50], "LOSS": [1, 1]}, "series.csv:3: the series covers 0 to 50 s, but the run needs 0 to 100 s"),
        ({"time": [0, 200, 150], "LOSS": [1, 1, 1]}, "series.csv:4: time goes back"),
        ({"time": [0, 100], "A": [1, 1]}, "A is a variable species"),
        ({"TEMP": [0, 100], "LOSS": [1, 1]}, "a column named time"),
    ],
)
def test_bad_series_is_refused(decay, tmp_path, table, words):
    write_table(tmp_path / "series.csv", table)
    assert words in one_line(decay("--series", "series.csv", "--duration", 100, status=2))


def test_one_species_can_have_its_own_tolerances(decay):
    def error(*options):
        return abs(columns(decay("--set=LOSS=1e-2", "--duration=500", *options).stdout)["A"] / 1e9 / np.exp(-5) - 1)

    assert error("--rtol=0.1", "--species-rtol=a=1e-8") < 1e-6 < 1e-3 < error("--rtol=0.1")
    assert error("--rtol=1e-12", "--atol=1e8", "--species-atol=A=1") < 1e-6 < 1e-3 < error("--rtol=1e-12", "--atol=1e8")


def test_fluxes_and_budget_match_the_exact_branching_and_change_no_bit(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["<slow> A = B : 1.0d-3;", "<fast> A = 2 D : 3.0d-3;"], variable="A B D")
    command = ["box", "--mechanism", "m.kpp", "--duration", 500, "--every", 250, *TIGHT]
    budget = hetchem(*command, "--fluxes", "fluxes.csv", "--budget", "A,D", "--output", "out.csv").stdout
    assert (tmp_path / "out.csv").read_text() == hetchem(*command).stdout
    fluxes = columns((tmp_path / "fluxes.csv").read_text())
    lost = -1e9 * np.diff(np.exp([0, 0, -1, -2]))
    assert fluxes["reaction 1 <slow> (A = B)"] == pytest.approx(0.25 * lost, rel=1e-6)
    assert fluxes["reaction 2 <fast> (A = 2 D)"] == pytest.approx(0.75 * lost, rel=1e-6)
    assert budget.index("75.0%  reaction 2 <fast>") < budget.index("25.0%  reaction 1 <slow>")
    changes = [float(line.split()[-1]) for line in budget.splitlines() if line.startswith("Budget")]
    assert changes == pytest.approx([-lost.sum(), 1.5 * lost.sum()], rel=1e-5)


def test_negative_results_are_kept_and_counted(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["A = B - 0.5 PAR : 1.0d0;"], variable="A B PAR")
    result = hetchem("box", "--mechanism", "m.kpp", "--duration", 1, *TIGHT)
    assert columns(result.stdout)["PAR"] == pytest.approx(-5e8 * (1 - 1 / np.e))
    assert "1 of 3 concentrations are negative" in result.stderr and "PAR" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "LOSS"),
        (["--set", "LOS=1"], "LOS"),
        (["--set", "LOSS"], "NAME=VALUE"),
        (["--set", "LOSS=1,5"], "needs a number"),
        (["--set", "LOSS=nan"], "needs a number"),
        (["--set=LOSS=1", "--duration", "-1"], "0 or more"),
        (["--set=LOSS=1", "--every", "0"], "above 0"),
        (["--set=LOSS=1", "--every", "1e-30"], "make it longer"),
        (["--set=LOSS=1", "--method", "euler"], "euler"),
        (["--set=LOSS=1", "--precision", "half"], "half"),
        (["--set=LOSS=1", "--budget", "TEMP"], "variable species"),
        (["--set=LOSS=1", "--cells", "absent.csv"], "absent.csv"),
        (["--set=LOSS=1", "--fluxes", "absent/fluxes.csv"], "absent/fluxes.csv: cannot write it"),
        (["--set=LOSS=1", "--fluxes", "."], ".: cannot write it"),
        (["--set=LOSS=1", "--fluxes", "./decay.kpp"], "overwritten"),
        (["--set=LOSS=1", "--fluxes", "out.csv"], "overwritten"),
        (["--set=LOSS=1", "--durration=1"], "--durration"),
        (["--set=LOSS=1", "cells.csv"], "cells.csv"),
    ],
)
def test_bad_input_gets_one_message_and_harms_no_file(decay, tmp_path, options, words):
    (tmp_path / "out.csv").write_text("precious")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert words in one_line(decay("--duration", 1, "--output", "out.csv", *options, status=2))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_mpirun_gives_one_answer_and_one_message(decay):
    assert decay("--set=LOSS=1", "--duration=1", ranks=3).stdout == decay("--set=LOSS=1", "--duration=1").stdout
    assert "LOSS" in one_line(decay("--duration=1", ranks=3, status=2))


def test_output_follows_links_and_keeps_permissions(decay, tmp_path):
    real = tmp_path / "real.csv"
    real.touch()
    real.chmod(0o662)
    (tmp_path / "link.csv").symlink_to(real)
    decay("--set=LOSS=0", "--duration=1", "--output=link.csv")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("A,B\n1000000000,0\n", 0o662)


def test_output_reaches_pipes_and_continues_a_redirected_file(decay, tmp_path):
    options, table = ["--set=LOSS=0", "--duration=1"], "A,B\n1000000000,0\n"
    assert decay(*options, "--output=/dev/stdout").stdout == table
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        decay(*options, "--output=pipe")
        assert pipe.read() == table
    (tmp_path / "log").write_text("before\n")
    with open(tmp_path / "log", "a") as log:
        command = [BUILD / "hetchem", "box", "--mechanism=decay.kpp", *options, "--output=/dev/stdout"]
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "before\n" + table


def test_a_full_disk_is_a_failure(decay):
    assert "No space left" in one_line(decay("--set=LOSS=0", "--duration=1", "--output=/dev/full", status=1))


def test_a_failing_cell_is_named_and_spoils_no_other(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["<UPTAKE> A = B : 1.0d-3*SQRT(WET);"])
    command = ["box", "--mechanism", "m.kpp", "--duration", 100, "--every", 50, "--cells"]
    write_table(tmp_path / "good.csv", {"WET": range(20)})
    write_table(tmp_path / "bad.csv", {"WET": [-1 if cell in (2, 11) else cell for cell in range(20)]})
    good, result = columns(hetchem(*command, "good.csv").stdout), hetchem(*command, "bad.csv", status=1)
    for words in ("bad.csv:4: cell 3 ", "bad.csv:13: cell 12 ", "UPTAKE", "m.kpp:4", "2 of 20 cells"):
        assert words in result.stderr
    failed = np.isin(good["cell"], [3, 12]) & (good["time"] > 0)
    np.testing.assert_array_equal(columns(result.stdout)["A"], np.where(failed, np.nan, good["A"]))


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_replay_fails_at_the_same_step_and_no_file_is_harmed(hetchem, tmp_path, precision):
    """A' = k A^2 blows up in finite time, after several rows and a knot."""
    name = write_kpp(tmp_path / "it's $(here).kpp", ["<BOOM> A + A = 3 A : GAIN*PUSH;", "A = B : 1.0d-4;"])
    write_table(tmp_path / "series.csv", {"time": [0, 30, 900], "PUSH": [1, 1.1, 0.7]})
    (tmp_path / "out.csv").write_text("precious")
    (tmp_path / "failed-cell.sh").write_text("precious")
    options = ["--series=series.csv", "--set=A=1.1e9", "--set=GAIN=1e-11", "--species-rtol=B=1e-4", "--method=ros3"]
    options += ["--duration=900", "--every=25", "--precision", precision, "--output=out.csv"]
    message = hetchem("box", "--mechanism", name, *options, status=1).stderr
    assert "BOOM" in message and "sh failed-cell-2.sh" in message
    assert (tmp_path / "out.csv").read_text() == (tmp_path / "failed-cell.sh").read_text() == "precious"

    (tmp_path / "elsewhere").mkdir()
    replay = subprocess.run(["sh", "../failed-cell-2.sh"], cwd=tmp_path / "elsewhere", capture_output=True, text=True)
    assert replay.returncode == 1

    def explanation(text):
        lines = text.partition("could not be solved")[2].replace(f"{tmp_path}/", "").splitlines()
        return [line for line in lines if not line.startswith(("To repeat", "1 of 1"))]

    assert explanation(replay.stderr) == explanation(message)


def test_the_replay_has_the_bits_of_the_run(hetchem, tmp_path):
    """With its limit on steps lifted, the replayed call ends where that of a run with no limit does."""
    write_kpp(tmp_path / "m.kpp", ["A + A = B : 1.0d-12*PUSH**POWER;"])
    write_table(tmp_path / "series.csv", {"time": [0, 10, 20], "PUSH": [0.1, 0.1, 300]})
    write_table(tmp_path / "cells.csv", {"POWER": [0, 2], "A": [1e9, 1.7e9]})
    command = ["box", "--mechanism=m.kpp", "--series=series.csv", "--cells=cells.csv", "--duration=20", "--rtol=1e-5"]
    assert "cell 2 " in hetchem(*command, "--max-steps=20", "--replay=again.sh", status=1).stderr
    replayed = subprocess.check_output(["sh", "again.sh", "--max-steps=100000"], cwd=tmp_path, text=True)
    assert replayed.splitlines()[1] == hetchem(*command).stdout.splitlines()[2]


def test_a_grid_s_solver_settings_are_options(hetchem, tmp_path):
    """Mixing ratios of 1e-9 are 1e10 molecules; the clock held at 50 s gives k = 5e-13, and 1/A grows by 2 k t."""
    write_kpp(tmp_path / "m.kpp", ["A + A = B : 1.0d-14*TIME**3/2500;"], fixed="AIR", initial="A = 1e-9; AIR = 1e19;")
    options = ["--duration=100", "--hold-time", "--concentration-unit=AIR", *TIGHT]
    assert columns(hetchem("box", "--mechanism=m.kpp", *options).stdout)["A"] == pytest.approx(5e-10, rel=1e-6, abs=0)


def test_freezing_rates_holds_a_radical_sum_at_its_first_value(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["A = B : 1.0d-11*C(ind_A);"])
    command = ["box", "--mechanism=m.kpp", "--duration=100", *TIGHT]
    assert columns(hetchem(*command).stdout)["A"] == pytest.approx(5e8, rel=1e-4)
    assert columns(hetchem(*command, "--freeze-rates").stdout)["A"] == pytest.approx(1e9 / np.e, rel=1e-6)


def test_an_input_that_shares_a_species_name_starts_that_species_in_each_cell(hetchem, tmp_path):
    write_kpp(tmp_path / "m.kpp", ["A + H2O = B : 1.0d-12*SQRT(H2O - 5);"], variable="A B H2O")
    write_table(tmp_path / "cells.csv", {"H2O": [7, 9, 3]})
    command = ["box", "--mechanism=m.kpp", "--cells=cells.csv"]
    assert columns(hetchem(*command, "--duration=0").stdout)["H2O"].tolist() == [7, 9, 3]
    hetchem(*command, "--duration=1", status=1)
    assert "A,B,C(ind_H2O),H2O\n1000000000,0,3,3\n" in (tmp_path / "failed-cell.sh").read_text()
