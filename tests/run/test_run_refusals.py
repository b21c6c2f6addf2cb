"""Bad input gets one message and status 2, a failure status 1; neither hangs nor harms a file."""

import os
import re
import subprocess

import netCDF4
import pytest

PRECIOUS = "an earlier result"


@pytest.fixture
def refused(hetchem, tmp_path):
    """Returns the one line that a refused run prints, having checked that the folder is as it was."""

    def run(*arguments, ranks=None, env=None):
        (tmp_path / "hetchem.nc").write_text(PRECIOUS)
        before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
        result = hetchem("-n", 8, *arguments, status=2, ranks=ranks, env=env, timeout=60)
        assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before
        assert result.stdout == ""
        (line,) = [line for line in result.stderr.splitlines() if not line.startswith("note:")]
        return line

    return run


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-n 0", "-n needs N or NXxNYxNZ"),
        ("-n 8x8", "not '8x8'"),
        ("-n 99999999999", "from 1 to"),
        ("--tile 3", "--tile needs"),
        ("--duration -1", "--duration must be above 0"),
        ("--step 1e-9", "the limit is"),
        ("--step 1e13 --duration 1e13", "use a shorter --step"),
        ("--frobnicate", "--frobnicate"),
        ("rnu", "'rnu' is not a command"),
        ("--scheduler fastest", "one of lws, "),
        ("--cpus 0 --gpus 0", "no worker"),
        ("--cpus many", "--cpus needs a whole number"),
        ("--method euler", "euler"),
        ("--species O3,OZONE", "OZONE"),
        ("--species TEMP", "TEMP is not one of the species"),
        ("--ppb all", "at most 16"),
        ("--set NOSUCH=1", "NOSUCH"),
        ("--set O3=-1", "O3"),
        ("--mechanism missing.kpp", "missing.kpp"),
        ("--output no/such/folder.nc", "no/such/folder.nc: cannot write it"),
        ("--output .", "not an ordinary file"),
        ("--report no/such/folder.json", "no/such/folder.json: cannot write it"),
        ("--report ./hetchem.nc", "different files"),
        ("-n 1000000", "of memory"),
        ("-n 1000 --tile 500", "limit of 2 GiB"),
        ("-n 64 --duration 6e10 --every 600", "its disk has"),
    ],
)
def test_bad_usage(refused, arguments, words):
    assert words in refused(*arguments.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--step x", "--step needs a number"),
        ("--output no/such.nc", "cannot write it"),
        ("-n 8000x8000x200", "of memory"),
    ],
)
def test_three_ranks_give_one_message(refused, arguments, words):
    assert words in refused(*arguments.split(), ranks=3)


def test_a_bad_mechanism_is_named_by_file_and_line(refused, mechanism):
    assert refused("--mechanism", mechanism("A B", "A = C : 1;"), ranks=2).startswith("own.kpp:5:")


def test_inputs_that_the_case_cannot_supply_are_named(refused, run, mechanism):
    own = mechanism("NO2 NO", "NO2 = NO : j(Pj_no2) * TEMP / 300;")
    line = refused("--mechanism", own)
    assert "j(Pj_no2)" in line and "--set" in line and "TEMP" not in line
    assert run("-n", 4, "--mechanism", own, "--set", "j(Pj_no2)=1e-2").fields["NO2"][-1].max() < 0.1


def test_the_output_never_replaces_the_mechanism(refused, mechanism):
    own = mechanism("A B", "A = B : 1;")
    assert "reads this file" in refused("--mechanism", own, "--output", own)


def test_a_bad_environment(refused):
    assert "HETCHEM_ISA" in refused(env={"HETCHEM_ISA": "vax"})
    assert "STARPU_SCHED" in refused(env={"STARPU_SCHED": "fastest"})


def test_the_output_keeps_links_and_takes_any_name(hetchem, tmp_path):
    target = tmp_path / "10:30 é" / "a:b.nc"
    target.parent.mkdir()
    target.write_text(PRECIOUS)
    target.chmod(0o640)
    (tmp_path / "link.nc").symlink_to(target)
    hetchem("-n", 8, "--duration", 600, "--output", "link.nc", ranks=2)
    assert (tmp_path / "link.nc").is_symlink()
    assert target.read_bytes().startswith(b"CDF") and target.stat().st_mode & 0o777 == 0o640
    assert list(target.parent.iterdir()) == [target]


def test_a_run_needs_no_cache_and_no_output(hetchem, tmp_path):
    (tmp_path / "file").touch()
    hetchem("-n", 4, "--output", "none", env={"XDG_CACHE_HOME": str(tmp_path / "file" / "cache")})
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_failed_cell_is_named_alike_on_any_ranks_and_replays(hetchem, mechanism, tmp_path):
    # The rate is not a number where the city has over 3 ppb of SO2, from the third step on.
    own = mechanism("SO2 X", "SO2 = X : 1e-9 * SQRT(MAX(41000 - TIME, 3e-9 - C(ind_SO2) / C_M));")
    (tmp_path / "hetchem.nc").write_text(PRECIOUS)
    messages = []
    for ranks, tile in ((None, 1000), (3, 4)):
        arguments = ("-n", "24x24x6", "--mechanism", own, "--tile", tile, "--every", 600, "--quiet")
        messages.append(hetchem(*arguments, status=1, ranks=ranks, timeout=60).stderr)
    assert (tmp_path / "hetchem.nc").read_text() == PRECIOUS
    first = messages[0].splitlines()[0]
    assert first == messages[1].splitlines()[0] and messages[1].count("cannot be solved") == 1
    assert "in the step from 11:20:00" in first and "reaction 1" in messages[0]

    x, y, z = map(int, re.match(r"cell x=(\d+) y=(\d+) z=(\d+)", first).groups())
    with netCDF4.Dataset(re.search(r"records so far are in (.*)", messages[1])[1]) as partial:
        assert list(partial["time"][:]) == [0, 600, 1200]
        assert partial["SO2"][-1, z, y, x] > 2

    script = re.search(r"failed-cell\S*\.sh", messages[1])[0]
    replay = subprocess.run(["sh", script], cwd=tmp_path, capture_output=True, text=True, env=os.environ, check=False)
    assert replay.returncode == 1
    assert first.split("11:20:00: ")[1] in replay.stderr
