"""What a run says of its own time, its trace, a user's policy, and StarPU's variables."""

import json
import os
import re
from collections import Counter

import pytest
from built import SOURCE, WITH_OPENCL, build_policy

SMALL = ("-n", "16x8x4", "--mechanism", "chapman", "--duration", 1200)
SOD = ("flow", "sod", "-n", "48x4x4", "--steps", 4)
EXAMPLE = SOURCE / "examples/policy/home.c"

with_opencl = pytest.mark.skipif(not WITH_OPENCL, reason="built without OpenCL")
with_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is only one core")


def events_of(folder):
    return json.loads((folder / "trace.json").read_text())["traceEvents"]


def test_the_policy_the_tiles_and_each_kind_of_time_are_reported(run):
    finished = run(*SMALL, "--tile", 8, "--scheduler", "prio", "--checkpoint", "state", ranks=2)
    report = finished.report
    assert "scheduler prio; 2 tiles of up to 8x8x4 cells" in finished.stdout
    assert (report["scheduler"], report["tiles"], report["tile"]) == ("prio", 2, "8x8x4")
    assert report["output"]["write_seconds"] > 0 < report["checkpoints"]["write_seconds"]
    assert report["messages"]["count"] == 2 * report["most_messages"]
    assert report["use"]["cores"]["checkpoints"] >= report["checkpoints"]["write_seconds"] * 0.999
    assert set(report["use"]) == {"cores"} and report["use"]["cores"]["devices"] == 0

    alone = run(*SMALL, "--cpus", 1).report
    assert alone["checkpoints"]["write_seconds"] == alone["messages"]["bytes"] == alone["use"]["cores"]["messages"] == 0


def test_a_workers_share_is_of_the_work(run):
    """Three equal tiles on two ranks."""
    finished = run(*SOD, "--tile", 16, "--balance", "off", ranks=2)
    assert sorted(row["work_share"] for row in finished.report["workers"]) == pytest.approx([1 / 3, 2 / 3], abs=0.02)
    printed = [float(share) / 100 for share in re.findall(r"([\d.]+)% of the work", finished.stdout)]
    assert printed == pytest.approx([row["work_share"] for row in finished.report["workers"]], abs=1e-3)


@with_two_cores
def test_one_tile_for_two_cores_is_named_and_its_cure_makes_more(run):
    """The second core idles for the whole run, however long that takes."""
    job = ("-n", "32x32x8", "--cpus", 2, "--gpus", 0, "--duration", 7200, "--every", 7200)
    finished = run(*job, "--tile", 32)
    hint = finished.report["hint"]
    assert hint["cause"] == "few_tiles" and hint["lost_share"] > 0.49
    assert hint["text"] in finished.stdout and hint["text"].endswith("1 for 2 workers; give --tile 16x16")
    assert run(*job, "--duration", 1, *hint["text"].split()[-2:]).report["tiles"] == 4


@with_opencl
def test_an_emulated_device_takes_neither_a_core_nor_a_task(run, reference):
    finished = run(*SMALL, "--tile", 4, "--opencl", 1)
    workers = finished.report["workers"]
    assert [(row["tasks"], row["work_share"]) for row in workers if row["kind"] == "opencl"] == [(0, 0)]
    assert len(workers) == 1 + len(run(*SMALL, "--gpus", 0).report["workers"])
    assert "gives it no tasks" in finished.stderr
    assert finished.same_as(reference(*SMALL))


def test_the_trace_has_tiles_steps_messages_and_writes(run, tmp_path):
    job = (*SMALL, "--tile", 8, "--every", 600, "--checkpoint", "state", "--trace", "trace.json")
    report = run(*job, ranks=2).report
    events = events_of(tmp_path)
    tasks = [event for event in events if event["ph"] == "X"]
    solved = [
        (task["pid"], task["args"]["tile"], task["args"]["step"]) for task in tasks if task["name"] == "chemistry"
    ]
    assert sorted(solved) == [(0, 0, 1), (0, 0, 2), (1, 1, 1), (1, 1, 2)]
    assert all(task["args"]["tile"] == task["pid"] for task in tasks)

    begun, ended = ({event["id"]: event for event in events if event["ph"] == end} for end in "be")
    assert begun.keys() == ended.keys() and len(begun) == sum(event["ph"] == "b" for event in events)
    assert all(begun[key]["ts"] <= ended[key]["ts"] for key in begun)
    halos = [event for event in begun.values() if event["cat"] == "messages"]
    assert all(halo["args"]["from"] == 1 - halo["pid"] for halo in halos)
    assert sum(halo["args"]["bytes"] for halo in halos) == report["messages"]["bytes"] > 0
    writes = Counter(event["name"] for event in begun.values() if event["cat"] == "writes" and event["pid"] == 0)
    assert writes == {"write output": 3, "write checkpoint": 1, "close output": 1}


def test_tiles_that_have_moved_keep_their_numbers(run, tmp_path):
    job = ("-n", "32x32x2", "--define", "SUN=MAX(0,MIN(1,(96000-CELL_Y)/1000))", "--tile", 4, "--balance", "counted")
    assert run(*job, "--trace", "trace.json", ranks=2).report["balance"]["moved_tiles"] > 0
    events = events_of(tmp_path)
    solved = [(event["args"]["step"], event["args"]["tile"]) for event in events if event["name"] == "chemistry"]
    assert sorted(solved) == [(step, tile) for step in range(1, 7) for tile in range(64)]
    assert any(event["name"] == "move tiles" for event in events)


@with_opencl
def test_the_trace_has_transfers(run, tmp_path):
    report = run(*SOD, "--cpus", 0, "--opencl", 1, "--trace", "trace.json").report
    assert any(event.get("cat") == "transfers" for event in events_of(tmp_path))
    assert set(report["use"]) == {"devices"} and report["use"]["devices"]["transfers"] > 0


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    return build_policy(EXAMPLE.read_text(), tmp_path_factory.mktemp("policy"))


def test_a_users_policy_runs_and_gives_the_same_bits(hetchem, run, reference, policy):
    for options, env in ((("--scheduler", "home"), {}), ((), {"STARPU_SCHED": "home"}), ((), {})):
        finished = run(*SMALL, "--tile", 4, *options, env=policy | env)
        assert finished.report["scheduler"] == "home" and "no effect" not in finished.stderr
        assert finished.same_as(reference(*SMALL))
    assert "\n* home " in hetchem("devices", env=policy).stdout
    assert "STARPU_SCHED_LIB has no effect" in hetchem(*SMALL, "--scheduler", "lws", env=policy).stderr
    assert "is one of home, lws" in hetchem(*SMALL, "--scheduler", "away", env=policy, status=2).stderr


def test_it_is_the_users_code_that_schedules(hetchem, tmp_path):
    """A policy that leaves with a status of its own as it gets its first task."""
    source = "#include <unistd.h>\n" + EXAMPLE.read_text().replace("starpu_push_task_end(task)", "_exit(42)")
    hetchem(*SMALL, env=build_policy(source, tmp_path), status=42)


def test_tune_tries_a_users_policy(hetchem, policy):
    options = ("--schedulers", "home,lws", "--tile", 8, "--cpus", 1, "--repeats", 2, "--trial-steps", 1)
    assert {"home", "lws"} <= set(hetchem("tune", *SOD, *options, env=policy).stdout.split())


@pytest.mark.parametrize(("library", "words"), [("./absent.so", "cannot be loaded"), ("libm.so.6", "has no function")])
def test_a_library_that_is_no_policy_is_refused(hetchem, library, words):
    (line,) = hetchem(*SMALL, env={"STARPU_SCHED_LIB": library}, status=2, ranks=2).stderr.splitlines()
    assert "STARPU_SCHED_LIB" in line and words in line


def test_a_variable_of_starpus_that_is_overridden_is_reported(hetchem):
    env = {"STARPU_NCPU": "1", "STARPU_SCHED": "eager", "STARPU_HOSTNAME": "mine", "STARPU_PREFETCH": "0"}
    notes = re.findall(r"(\S+) has no effect, since (\S+)", hetchem(*SOD, env=env).stderr)
    assert sorted(notes) == [("STARPU_HOSTNAME=mine", "hetchem"), ("STARPU_NCPU=1", "--cpus")]
    assert "STARPU_SCHED=eager has no effect" in hetchem(*SOD, "--scheduler", "prio", env=env).stderr
