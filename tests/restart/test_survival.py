"""Signals, kills, a full disk and failures: the job ends, and leaves a checkpoint that restarts correctly."""

import ctypes
import json
import os
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import netCDF4
import pytest

CASE = ("-n", "12x12x4", "--mechanism", "chapman", "--step", 60, "--every", 120, "--tile", 4)
ENDLESS = (*CASE, "--every", 6000, "--duration", 6e7, "--output", "out.nc")


def saved_time(path):
    with netCDF4.Dataset(path) as file:
        return float(re.search(r"^time=([^;]*)", file.record, re.MULTILINE)[1])


def catches_signals(process):
    caught = int(re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process}/status").read_text())[1], 16)
    is_rank = "hetchem" in Path(f"/proc/{process}/comm").read_text()
    return is_rank and all(caught >> (number - 1) & 1 for number in (signal.SIGUSR1, signal.SIGTERM))


def assert_restarts(outcome, tmp_path, *case):
    case = (*case, "--duration", saved_time(tmp_path / "a.ck") + 180)
    assert outcome(*case, "--restart", "a.ck") == outcome(*case, output="unbroken.nc")


def test_signals_to_one_rank(start, outcome, tmp_path):
    job = start(*ENDLESS, "--checkpoint", "a.ck", "--report", "report.json", ranks=3)
    job.wait_until(lambda: len(job.ranks()) == 3 and all(map(catches_signals, job.ranks())))
    os.kill(job.ranks()[2], signal.SIGUSR1)
    job.wait_until((tmp_path / "a.ck").exists)
    first = saved_time(tmp_path / "a.ck")
    os.kill(job.ranks()[1], signal.SIGTERM)
    status, messages = job.finish()
    assert status == 0 and messages.count("by SIGTERM; --restart a.ck") == 1
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["stopped_by"] == "SIGTERM" and report["simulated_seconds"] == saved_time(tmp_path / "a.ck") > first
    assert_restarts(outcome, tmp_path, *CASE, "--every", 6000)


def test_the_wall_limit_stops_a_run_and_a_flow(hetchem, outcome, tmp_path):
    assert "by --wall-limit" in hetchem(*ENDLESS, "--checkpoint", "a.ck", "--wall-limit", "0:00:01", ranks=2).stderr
    assert_restarts(outcome, tmp_path, *CASE, "--every", 6000)

    flow = ("flow", "sod", "-n", "32x4x4", "--every", 0.1)
    stopped = outcome(*flow, "--checkpoint", "b.ck", "--wall-limit", 0.5, output="flow.nc", ranks=2)
    assert stopped[1]["flow"]["time"] < 0.25
    again = ("--restart", "b.ck", "--wall-limit", "1-0:00:00", "--checkpoint", "b.ck")
    assert outcome(*flow, *again, output="flow.nc") == outcome(*flow)


def test_twenty_kills(start, outcome, tmp_path):
    """Each job goes on from what the last kill left, so a fault after any one of them shows in the end."""
    chance = random.Random(2007)
    checkpoint, staged = tmp_path / "a.ck", tmp_path / "a.ck.part"
    during, times = 0, [0]

    def identity(path):
        try:
            return path.stat().st_mtime_ns
        except FileNotFoundError:
            return None

    for kill in range(20):
        earlier = identity(checkpoint)
        options = ("--checkpoint", "a.ck", "--checkpoint-every", 180, *(("--restart", "a.ck") if kill else ()))
        job = start(*CASE, "--duration", 6e5, "--output", "out.nc", *options, ranks=2 if kill % 5 == 2 else None)
        job.wait_until(lambda earlier=earlier: identity(checkpoint) != earlier)
        if kill % 2:
            job.wait_until(staged.exists)
        time.sleep(chance.uniform(0, 0.002 if kill % 2 else 0.04))
        job.kill()
        during += staged.exists()
        times.append(saved_time(checkpoint))
    assert during >= 3 and times == sorted(set(times))
    print(f"{during} of the kills came during a checkpoint")
    assert_restarts(outcome, tmp_path, *CASE)


def test_a_killed_rank_ends_the_job(start, outcome, tmp_path):
    files = ("--output", "out.nc", "--checkpoint", "a.ck", "--checkpoint-every", 600)
    job = start(*CASE, "--duration", 6e5, *files, ranks=3)
    job.wait_until((tmp_path / "a.ck").exists)
    os.kill(job.ranks()[1], signal.SIGKILL)
    status, messages = job.finish()
    assert status != 0 and "signal 9" in messages
    assert_restarts(outcome, tmp_path, *CASE)


def test_a_failure_on_one_rank_keeps_the_last_good_checkpoint(hetchem, tmp_path):
    # From the third step on, the rate is not a number where the city has over 3 ppb of SO2.
    rate = "1e-9 * SQRT(MAX(41000 - TIME, 3e-9 - C(ind_SO2) / C_M))"
    (tmp_path / "own.kpp").write_text(f"#DEFVAR\nSO2 = IGNORE; X = IGNORE;\n#EQUATIONS\nSO2 = X : {rate};\n")
    case = ("-n", "24x24x6", "--mechanism", "own.kpp", "--tile", 12, "--every", 600, "--quiet")
    hetchem(*case, "--duration", 1200, "--checkpoint", "good.ck")
    failed = hetchem(*case, "--checkpoint", "a.ck", "--checkpoint-every", 600, status=1, ranks=4, timeout=60).stderr
    assert failed.count("cannot be solved in the step from 11:20:00") == 1 and "are in hetchem.nc" in failed
    assert (tmp_path / "a.ck").read_bytes() == (tmp_path / "good.ck").read_bytes()
    again = hetchem(*case, "--restart", "a.ck", status=1).stderr
    assert again.splitlines()[0] == failed.splitlines()[0]


@pytest.mark.parametrize(("victim", "every", "margin"), [("a.ck", 6e5, -1), ("out.nc", 60, 100_000)])
def test_a_limit_on_the_size_of_files(start, outcome, tmp_path, victim, every, margin):
    case = (*CASE, "--every", every)
    job = start(*case, "--duration", 6e5, "--output", "out.nc", "--checkpoint", "a.ck", "--checkpoint-every", 180)
    job.wait_until((tmp_path / "a.ck").exists)
    limit = (tmp_path / "a.ck").stat().st_size + margin
    resource.prlimit(job.ranks()[0], resource.RLIMIT_FSIZE, (limit, limit))
    status, messages = job.finish()
    assert status == 1 and messages.startswith(f"{victim}: ")
    assert not list(tmp_path.glob("*.part"))
    assert_restarts(outcome, tmp_path, *case)


def test_a_full_disk(start, outcome, tmp_path):
    """The disk is a tmpfs in a mount namespace of its own. The output would fit it, but not beside two checkpoints."""
    (tmp_path / "disk").mkdir()
    mount = "mount -t tmpfs -o size=400k small disk"
    if subprocess.run(["unshare", "-Urm", *mount.split()], cwd=tmp_path, check=False).returncode:
        pytest.skip("this machine does not let the user mount a tmpfs")
    within = ["unshare", "-Urm", "sh", "-c", f'{mount} && "$@"; status=$?; cp disk/* .; exit $status', "sh"]
    files = ("--output", "disk/out.nc", "--checkpoint", "disk/a.ck", "--checkpoint-every", 120)
    status, messages = start(*CASE, "--duration", 9000, *files, ranks=2, within=within).finish()
    assert status == 1 and messages.count("disk/a.ck: cannot write it: No space left on device") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.ck", "disk", "out.nc"]
    assert_restarts(outcome, tmp_path, *CASE)


def test_a_lock_that_a_killed_job_left_in_open_mpi_holds_up_no_other(hetchem):
    """Open MPI's shared file pointers wait on a semaphore that is named after the file."""
    name = f"{os.getpid()}.ck"
    semaphore = f"/OMPIO_{name}.part".encode()
    libc = ctypes.CDLL(None)
    assert libc.sem_open(semaphore, os.O_CREAT, 0o600, 0)
    try:
        hetchem("-n", 4, "--mechanism", "chapman", "--duration", 600, "--checkpoint", name, timeout=60)
    finally:
        libc.sem_unlink(semaphore)
