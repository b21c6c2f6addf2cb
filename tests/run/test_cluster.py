"""What a cluster does to a job: cpusets, control groups, file systems without locks, full disks and early signals.

Control groups and disks are made of files in a mount namespace of the test's own. HWLOC_SYNTHETIC describes a node to
hwloc, which then binds nothing, so the cores need not exist.
"""

import json
import os
import re
import signal
import subprocess

import netCDF4
import pytest
from built import BUILD, MPI_ENVIRONMENT, MPIRUN, SOURCE, configured

TINY = ("-n", "8x4x4", "--tile", 4, "--mechanism", "chapman", "--duration", 1800)
VERSIONS = {
    2: {
        "line": "0::/job/step",
        "quota": {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"},
        "memory": ("job/memory.max", "job/memory.current", "job/memory.stat", ""),
    },
    1: {
        "line": "4:cpu,cpuacct:/job/step\n3:memory:/job/step\n2:cpuset:/",
        "quota": {"cpu/job/cpu.cfs_quota_us": 125000, "cpu/job/cpu.cfs_period_us": 50000}
        | {"cpu/job/step/cpu.cfs_quota_us": -1, "cpu/job/step/cpu.cfs_period_us": 100000},
        "memory": (
            *(f"memory/job/memory.{name}" for name in ("limit_in_bytes", "usage_in_bytes", "stat")),
            "total_",
        ),
    },
}


@pytest.fixture(scope="module")
def fault(tmp_path_factory):
    """Gives the environment that makes one of cluster_faults.c happen."""
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    flags = ["-D_GNU_SOURCE", "-shared", "-fPIC", *configured("MPI_CFLAGS"), "-o", library]
    subprocess.run([*configured("CC"), SOURCE / "tests/run/cluster_faults.c", *flags], check=True)
    return lambda name: {"LD_PRELOAD": str(library), "FAULT": name}


@pytest.fixture
def isolated():
    """Gives what precedes a command that is to run in a mount namespace, after the given lines of shell."""
    if subprocess.run(["unshare", "-Urm", "true"], check=False).returncode:
        pytest.skip("this machine does not let the user make a mount namespace")
    return lambda setup="true": ["unshare", "-Urm", "sh", "-c", f'{setup} && exec "$@"', "sh"]


@pytest.fixture
def launch(tmp_path):
    """Runs hetchem with a rank for each prefix, which may set up what that rank alone sees."""

    def start(prefixes, *arguments, within=(), env=None):
        ranks = [word for prefix in prefixes for word in (":", "-n", 1, *prefix, BUILD / "hetchem", *arguments)]
        command = [*within, *MPIRUN, *map(str, ranks[1:])]
        settings = os.environ | MPI_ENVIRONMENT | (env or {})
        return subprocess.run(
            command, cwd=tmp_path, env=settings, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
        )

    return start


@pytest.fixture
def group(tmp_path):
    """Writes a tree of control groups, and gives the prefix that puts a rank in it."""

    def make(name, version, files):
        for path, text in (files | {"own": VERSIONS[version]["line"]}).items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(f"{text}\n")
        mounts = f"mount --bind {name} /sys/fs/cgroup && mount --bind {name}/own /proc/$$/cgroup"
        return ["unshare", "-m", "sh", "-c", f'{mounts} && exec "$@"', "sh"]

    return make


def cores_of(result):
    assert result.returncode == 0, result.stderr
    return [int(count) for count in re.findall(r"cpu: (\d+) core", result.stdout)]


def test_ranks_divide_a_cpuset_only_if_they_share_it(launch):
    def cpuset(cores):
        return ["env", f"HWLOC_SYNTHETIC=core:4 pu:1(indexes={cores})"]

    assert cores_of(launch([cpuset("0,1,2,3"), cpuset("4,5,6,7"), cpuset("4,5,6,7")], "devices")) == [4, 2, 2]


@pytest.mark.parametrize("version", VERSIONS)
def test_workers_fit_a_groups_quota(launch, isolated, group, version):
    """Each group may use 2.5 cores. The ranks have 4 each, and two of them share a group."""
    alone, shared = (group(name, version, VERSIONS[version]["quota"]) for name in ("alone", "shared"))
    ranks = [[*prefix, "env", "HWLOC_SYNTHETIC=core:12 pu:1"] for prefix in (alone, shared, shared)]
    result = launch(ranks, "devices", within=isolated())
    assert cores_of(result) == [3, 2, 2]
    assert "rank 0 uses 3 of its 4 cores, since a control group limits their time" in result.stderr


@pytest.mark.parametrize("version", VERSIONS)
def test_a_run_must_fit_what_is_free_in_its_group(launch, isolated, group, version):
    """A rank asks for 34 MB. Of a group's 1000 MB, 990 are in use, and 40 of those cache files."""
    limit, use, statistics, prefix = VERSIONS[version]["memory"]
    cache = f"rss 950000000\n{prefix}inactive_file 30000000\n{prefix}active_file 10000000"
    files = {limit: 1000_000_000, use: 990_000_000, statistics: cache}
    one, other = (group(name, version, files) for name in ("one", "other"))
    apart = launch([one, other], *TINY, within=isolated())
    assert apart.returncode == 0, apart.stderr
    together = launch([one, one], *TINY, within=isolated())
    assert together.returncode == 2
    assert re.search(r"needs 0.067\d GB of memory in a control group on .*, and 0.05 GB is available", together.stderr)


def test_without_locks_fields_are_read_and_ranks_calibrate_apart(hetchem, fault, tmp_path):
    with netCDF4.Dataset(tmp_path / "fields.nc", "w", format="NETCDF4") as file:
        for axis, cells in zip("zyx", (4, 4, 16), strict=True):
            file.createDimension(axis, cells)
        for name in ("density", "pressure"):
            file.createVariable(name, "f8", ("z", "y", "x"))[:] = 1
    (tmp_path / "case.yaml").write_text(
        json.dumps({"cells": [16, 4, 4], "gamma": 1.4, "duration": 0.01, "fields": "fields.nc"})
    )
    for _ in range(2):
        hetchem("flow", "case.yaml", ranks=4, env=fault("no locks") | {"XDG_CACHE_HOME": str(tmp_path)})
        (mark,) = tmp_path.glob("hetchem/calibration/*/complete")
        assert list((mark.parent / mark.read_text()).glob("bus/*.bandwidth"))
        assert mark.read_text().startswith("hetchem-")


@pytest.mark.parametrize("spare", [0, 20])
def test_a_full_cache_disk_ends_no_job(run, reference, mechanism, isolated, tmp_path, spare):
    """With 20 kB to spare, small files can be written and the rest cannot."""
    (tmp_path / "disk").mkdir()
    fill = f"mount -t tmpfs -o size=400k small disk && head -c {400 - spare}k /dev/zero >disk/filler"
    job = (*TINY, "--mechanism", mechanism("A B", "A = B : 1e-4;", "A = 1e10;"))
    finished = run(*job, ranks=2, within=isolated(fill), env={"XDG_CACHE_HOME": str(tmp_path / "disk")})
    assert finished.same_as(reference(*job))


def test_no_rank_holds_a_file_that_pnetcdf_replaces(run, reference, fault):
    assert run(*TINY, "--checkpoint", "a.ck", ranks=2, env=fault("stale files")).same_as(reference(*TINY))


def test_a_signal_as_mpi_starts_is_kept_for_the_first_step(run, reference, hetchem, fault):
    assert run(*TINY, "--checkpoint", "a.ck", ranks=2, env=fault("early SIGUSR1")).same_as(reference(*TINY))
    stopped = run(*TINY, "--checkpoint", "b.ck", ranks=2, env=fault("early SIGTERM")).report
    assert (stopped["stopped_by"], stopped["simulated_seconds"]) == ("SIGTERM", 600)
    assert run(*TINY, "--restart", "b.ck").data == reference(*TINY).data
    hetchem(*TINY, env=fault("early SIGTERM"), status=-signal.SIGTERM)
