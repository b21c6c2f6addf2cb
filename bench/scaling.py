#!/usr/bin/env python3
"""Times the main job on one worker, on several workers of one rank, and on as many ranks of one worker each.

The layouts take turns, and each keeps its best run. Arguments that are not listed here go to hetchem.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

TWO_HOSTS = Path(__file__).resolve().parent.parent / "scripts/two-hosts"


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float  # from the first step's submission to the last one's end
    kernel_seconds: float  # inside chemistry, sweeps and halo packing, summed over the workers
    wall_seconds: float
    peak_bytes: float


def time_run(command: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        options = ["--gpus", "0", "--output", "none", "--quiet", "--report", str(path)]
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
        report = json.loads(path.read_text())
    kernels = report["chemistry"]["busy_seconds"] + report["transport"]["busy_seconds"]
    return Timing(report["loop_seconds"], kernels, report["wall_seconds"], report["peak_memory_bytes"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--hetchem", default="./hetchem", help="the program (./hetchem)")
    parser.add_argument("--mpirun", default="mpirun", help="its launcher (mpirun)")
    parser.add_argument("--cores", type=int, default=2, help="how many workers, and how many ranks (2)")
    parser.add_argument("--repeats", type=int, default=3, help="turns for each layout (3)")
    parser.add_argument("--spin", action="store_true", help="add ranks under an Open MPI that never yields its core")
    parser.add_argument("--link", metavar="RATE", help="add two ranks on hosts with a link of this rate, such as 1gbit")
    options, arguments = parser.parse_known_args()
    job, cores = [options.hetchem, *arguments], options.cores
    ranks = [options.mpirun, "-n", str(cores), *job, "--cpus", "1"]
    layouts = [
        ("1 worker", 1, [*job, "--cpus", "1"]),
        (f"{cores} workers", cores, [*job, "--cpus", str(cores)]),
        (f"{cores} ranks", cores, ranks),
    ]
    if options.spin:
        layouts.append((f"{cores} ranks, spinning", cores, ["env", "OMPI_MCA_mpi_yield_when_idle=0", *ranks]))
    if options.link:
        layouts.append((f"2 hosts, {options.link}", 2, [str(TWO_HOSTS), options.link, *job, "--cpus", "1"]))
    turns = [[time_run(command) for _, _, command in layouts] for _ in range(max(options.repeats, 1))]
    bests = [min(timings) for timings in zip(*turns, strict=True)]

    print("| Layout | Steps, s | Speed-up | Time over the kernels' | Whole run, s | Memory, MB |")
    print("|---|---|---|---|---|---|")
    for (name, workers, _), best in zip(layouts, bests, strict=True):
        overhead = workers * best.seconds / best.kernel_seconds - 1
        print(
            f"| {name} | {best.seconds:.2f} | {bests[0].seconds / best.seconds:.2f} | {overhead:.1%} "
            f"| {best.wall_seconds:.1f} | {best.peak_bytes / 1e6:.0f} |"
        )


if __name__ == "__main__":
    main()
