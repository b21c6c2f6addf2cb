"""hetchem tune ranks its trials and saves the first, and a run takes from that file what its flags leave open."""

import configparser
import json

import pytest
from built import WITH_OPENCL

CASE = ("-n", "16x16x4", "--mechanism", "chapman")
QUICK = ("--repeats", 2, "--trial-steps", 2)
HEADER = "[hetchem tuning]\nformat=1\n"


def rows_of(table):
    keys = ("place", "scheduler", "tile", "tiles", "cpus", "gpus", "opencl", "ms", "spread", "relative", "untuned")
    return [dict(zip(keys, line.split(), strict=False)) for line in table.split("\n\n")[0].splitlines()[1:]]


@pytest.fixture
def report(hetchem, tmp_path):
    def run(*arguments, **options):
        hetchem(*arguments, "--output", "none", "--report", "report.json", **options)
        return json.loads((tmp_path / "report.json").read_text())

    return run


@pytest.mark.parametrize(("case", "ranks"), [(CASE, 2), (("flow", "sod", "-n", "32x8x8"), None)])
def test_the_winner_is_saved_and_used(hetchem, report, tmp_path, case, ranks):
    rows = rows_of(hetchem("tune", *case, *QUICK, "--schedulers", "eager,dmda", ranks=ranks).stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["hetchem.tuning"]
    times = [float(row["ms"]) for row in rows]
    assert times == sorted(times) and times[0] > 0 and all(row["spread"].endswith("%") for row in rows)
    assert {row["scheduler"] for row in rows} == {"lws", "eager", "dmda"} and len({row["tiles"] for row in rows}) > 1

    saved = configparser.ConfigParser()
    saved.read(tmp_path / "hetchem.tuning")
    assert saved["hetchem tuning"]["format"] == "1" and saved["hetchem tuning"]["tile"] == rows[0]["tile"]
    (untuned,) = [row for row in rows if "untuned" in row]
    for row, options in ((rows[0], ("--tuning", "hetchem.tuning")), (untuned, ())):
        ran = report(*case, *options, ranks=ranks)
        assert (ran["scheduler"], ran["tiles"]) == (row["scheduler"], int(row["tiles"]))
        assert len(ran["workers"]) == int(row["cpus"]) * (ranks or 1)


def test_flags_hold_a_choice_fixed_and_devices_are_mixed(hetchem):
    if not WITH_OPENCL:
        pytest.skip("this build has no OpenCL")
    flags = ("--tile", 8, "--scheduler", "dmda", "--cpus", 1, "--opencl", 1)
    rows = rows_of(hetchem("tune", *CASE, *QUICK, *flags).stdout)
    assert {(row["scheduler"], row["tiles"]) for row in rows} == {("dmda", "4")}
    assert sorted((row["cpus"], row["opencl"]) for row in rows) == [("0", "1"), ("1", "0"), ("1", "1")]


def test_flags_override_the_file(hetchem, report, tmp_path):
    text = f"\ufeff# edited\n{HEADER}measured_on=run -n 8x8x8 on 1 rank\nscheduler = prio \ntile=4\ncpus=0\n"
    (tmp_path / "own").write_text(text, newline="\r\n")
    assert "no worker" in hetchem(*CASE, "--tuning", "own", "--gpus", 0, status=2).stderr
    ran = report(*CASE, "--tuning", "own", "--cpus", 1)
    assert (ran["scheduler"], ran["tiles"]) == ("prio", 16)
    result = hetchem(*CASE, "--scheduler", "eager", "--tile", 8, "--cpus", 1, "--tuning", "own", "--report", "r.json")
    ran = json.loads((tmp_path / "r.json").read_text())
    assert (ran["scheduler"], ran["tiles"]) == ("eager", 4)
    assert "own was tuned for run -n 8x8x8 on 1 rank" in result.stderr


@pytest.mark.parametrize(
    ("command", "text", "words"),
    [
        ("run", "notes", "not a file that `hetchem tune` wrote"),
        ("run", HEADER.replace("1", "2"), "has format 2"),
        ("run", HEADER + "scheduler=fastest", "no scheduler 'fastest'"),
        ("run", HEADER + "tile=2x2", "tile needs"),
        ("run", HEADER + "cores=2", "'cores' is not one of"),
        ("run --output own", HEADER, "reads this file"),
        ("tune", "notes", "replaces only a tuning"),
        ("tune --repeats 1", HEADER, "--repeats must be"),
        ("tune --schedulers lws,fastest", HEADER, "no 'fastest'"),
        ("tune --schedulers fastest --schedulers lws", HEADER, "no 'fastest'"),
        ("tune --duration 600", HEADER, "longer --duration"),
    ],
)
def test_refusals(refused, tmp_path, command, text, words):
    (tmp_path / "own").write_text(text)
    assert words in refused(*command.split(), *CASE, "--tuning", "own")
