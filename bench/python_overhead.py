"""What the Python package adds to a solve: Solver.solve beside the one C call inside it, timed in the same run.

HETCHEM_LIBRARY=.libs/libhetchem.so PYTHONPATH=bindings/python python3 bench/python_overhead.py
"""

import statistics
import time
from typing import Any

import numpy as np

import hetchem
from hetchem.library import library

ROUNDS = 15


class Stopwatch:
    """Stands in for hc_solver_solve, and keeps the time of its last call."""

    def __init__(self) -> None:
        self.call = library().hc_solver_solve
        self.seconds = 0.0
        vars(library())["hc_solver_solve"] = self

    def __call__(self, *arguments: object) -> Any:
        began = time.perf_counter()
        status = self.call(*arguments)
        self.seconds = time.perf_counter() - began
        return status


def main() -> None:
    stopwatch, mechanism = Stopwatch(), hetchem.Mechanism("saprc99")
    solver = hetchem.Solver(mechanism, ["TEMP", "SUN"])
    print(f"SAPRC-99 for 300 s, {solver.kernel}; medians of {ROUNDS} calls")
    print(f"{'Cells':>7} {'Library, ms':>12} {'Python adds, us':>16} {'Share':>8}")
    for count in 1, 64, 1000, 10000:
        inputs = {"TEMP": np.linspace(270, 310, count), "SUN": np.linspace(0, 1, count)}
        initial, inside, around = mechanism.initial_state(inputs), [], []
        for _ in range(ROUNDS):
            state = initial.copy()
            began = time.perf_counter()
            solver.solve(state, 300, inputs=inputs)
            around.append(time.perf_counter() - began - stopwatch.seconds)
            inside.append(stopwatch.seconds)
        work, added = statistics.median(inside), statistics.median(around)
        print(f"{count:7d} {1e3 * work:12.3f} {1e6 * added:16.1f} {added / work:8.2%}")


if __name__ == "__main__":
    main()
