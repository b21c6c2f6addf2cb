"""Fixtures for the tests of checkpoints and tuning."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from built import BUILD, MPI_ENVIRONMENT, launcher


def children_of(process):
    lists = Path(f"/proc/{process}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]


def ranks_under(child):
    """MPICH's launcher starts its ranks through a proxy."""
    return children_of(child) if "hydra" in Path(f"/proc/{child}/comm").read_text() else [child]


class Job:
    """A run in the background, whose ranks a test can signal."""

    def __init__(self, folder, arguments, ranks, within, program):
        self.alone = not ranks
        self.process = subprocess.Popen(
            [*within, *launcher(ranks), BUILD / program, *map(str, arguments)],
            cwd=folder,
            env=os.environ | MPI_ENVIRONMENT | {"OMPI_MCA_orte_execute_quiet": "0"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def ranks(self):
        """The ranks' process ids, in the order of their start."""
        if self.alone:
            return [self.process.pid]
        return sorted(rank for child in children_of(self.process.pid) for rank in ranks_under(child))

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert self.process.poll() is None, self.process.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def finish(self):
        """The exit status and the messages."""
        messages = self.process.communicate(timeout=60)[0]
        return self.process.returncode, messages

    def kill(self):
        if self.process.poll() is None:
            for rank in self.ranks():
                os.kill(rank, signal.SIGKILL)
            self.finish()


@pytest.fixture
def start(tmp_path):
    """Starts a Job in the test's folder, and ends what is left of it after the test."""
    jobs = []

    def begin(*arguments, ranks=None, within=(), program="hetchem"):
        arguments += ("--quiet",) if program == "hetchem" else ()
        jobs.append(Job(tmp_path, arguments, ranks, within, program))
        return jobs[-1]

    yield begin
    for job in jobs:
        job.kill()


@pytest.fixture
def outcome(hetchem, tmp_path):
    """Runs, and returns the output's bytes and the parts of the report that a restart must keep whole."""

    def run(*arguments, output="out.nc", **options):
        hetchem(*arguments, "--output", output, "--report", "report.json", **options)
        report = json.loads((tmp_path / "report.json").read_text())
        whole = {key: report.get(key) for key in ("budgets", "flow", "interface")}
        whole["clipped"] = report["chemistry"]["clipped_values"]
        if whole["flow"]:
            del whole["flow"]["step_seconds"]
        return (tmp_path / output).read_bytes(), whole

    return run


@pytest.fixture
def refused(hetchem, tmp_path):
    """Returns the one line that a refused run prints, having checked that the folder is as it was."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}

    def run(*arguments, ranks=None):
        before = contents()
        result = hetchem(*arguments, "--quiet", status=2, ranks=ranks, timeout=60)
        assert contents() == before
        (line,) = result.stderr.splitlines()
        return line

    return run
