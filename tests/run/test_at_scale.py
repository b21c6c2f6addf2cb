"""What matters on a cluster: balance between ranks, costs that do not grow with the job, and the trace."""

import json
from collections import Counter

import pytest

# The south, which holds the city, is in daylight; the north is dark and clean.
DAY_AND_NIGHT = ("--define", "SUN=MAX(0,MIN(1,(96000-CELL_Y)/1000))", "--species", "O3,NO")


@pytest.mark.parametrize(("ranks", "grid"), [(2, "32x32x2"), (16, "64x64x4")])
def test_tiles_move_until_the_work_is_even_and_answers_stay(run, reference, ranks, grid):
    """With KPP's settings the tiles' costs settle within a few steps."""
    steady = ("--method", "rodas3", "--norm", "rms", "--controller", "standard", "--atol", 1, "--first-step", 1)
    job = ("-n", grid, *DAY_AND_NIGHT, *steady, "--duration", 6000, "--every", 3000)
    finished = run(*job, "--tile", 4, "--balance", "counted", ranks=ranks)
    balance = finished.report["balance"]
    assert balance["first_imbalance"] > 1.25 and balance["moved_tiles"] > 0
    assert balance["last_imbalance"] < 1.1
    assert finished.same_as(reference(*job))


def test_balancing_can_be_turned_off(run):
    finished = run("-n", "32x32x2", *DAY_AND_NIGHT, "--tile", 4, "--balance", "off", ranks=2)
    assert finished.report["balance"]["moved_tiles"] == 0
    assert finished.report["balance"]["last_imbalance"] > 1.1


def test_a_ranks_tasks_messages_and_handles_do_not_grow_with_the_job(run):
    """With 2 x 2 tiles each, 16 ranks and 64 both have ranks with neighbours on all sides."""
    counts = []
    for ranks, grid in ((16, "32x32x1"), (64, "64x64x1")):
        job = ("-n", grid, "--tile", 4, "--mechanism", "chapman", "--duration", 2, "--step", 1, "--species", "O3")
        report = run(*job, ranks=ranks).report
        tasks = max(worker["tasks"] for worker in report["workers"])
        counts.append((tasks, report["most_messages"], report["most_handles"]))
    assert counts[0] == counts[1]
    assert counts[0][1] == 2 * 4 * 4, "two steps of four horizontal sweeps, with two faces to send each way"


def test_tags_come_round_again_without_a_trace(run, reference):
    """100 steps have over 512 sweeps. The third rank owns no tile."""
    job = ("-n", "8x4x4", "--mechanism", "chapman", "--step", 10, "--duration", 1000, "--species", "O3")
    assert run(*job, "--tile", 4, ranks=3).same_as(reference(*job))


def test_memory_is_flat_over_2000_steps(hetchem, tmp_path):
    def peak(steps):
        job = ("-n", "8x4x4", "--tile", 4, "--mechanism", "chapman", "--step", 1, "--duration", steps)
        hetchem(*job, "--output", "none", "--report", "report.json", ranks=2)
        return json.loads((tmp_path / "report.json").read_text())["peak_memory_bytes"]

    # Where the libraries happen to load moves one run's resident set by some 200 kB.
    short, long = (sum(peak(steps) for _ in range(3)) / 3 for steps in (200, 2000))
    assert long < short + 1e6


def test_the_trace_has_every_task_of_every_rank(run, tmp_path):
    options = ("--priorities", "none", "--scheduler", "dmda", "--dmda-beta", 2)
    finished = run("-n", "16x8x4", "--tile", 4, "--duration", 1200, "--trace", "trace.json", *options, ranks=2)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    tasks = [event for event in events if event["ph"] == "X"]
    assert Counter(task["name"] for task in tasks).items() >= {"chemistry": 8 * 2, "sweep": 8 * 2 * 6}.items()
    for worker in finished.report["workers"]:
        own = sorted((task["ts"], task["dur"]) for task in tasks if task["pid"] == worker["rank"])
        assert len(own) == worker["tasks"]
        assert sum(length for _, length in own) == pytest.approx(1e6 * worker["busy_seconds"], rel=1e-3)
        assert all(start + length <= later + 0.01 for (start, length), (later, _) in zip(own, own[1:], strict=False))
    assert {event["args"]["name"] for event in events if event["ph"] == "M"} == {"rank 0", "rank 1", "cpu 0"}
    assert "% waiting" in finished.stdout
