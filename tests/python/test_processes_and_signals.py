"""The package under Ctrl-C and in forked children. Each test has a process of its own."""

import os
import subprocess
import sys

import from_checkout  # noqa: F401
import pytest
from built import BUILD

INTERRUPTED = """
import os, signal, threading, time, hetchem, numpy as np
saprc = hetchem.Mechanism("saprc99")
state = saprc.initial_state({"O3": np.zeros((400, 10))})[:, 1:-1]
ozone = state[..., saprc.index("O3")]

def interrupt():
    while not ozone[0, 0]:
        pass
    global midway
    midway = not ozone[-1, -1]
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=interrupt).start()
try:
    hetchem.Solver(saprc).solve(state, 3600)
    time.sleep(20)
except KeyboardInterrupt:
    raise SystemExit(not (midway and ozone.all()))
raise SystemExit("no interrupt")
"""
FORKED = """
import os, signal, sys, threading, hetchem, numpy as np
saprc = hetchem.Mechanism("saprc99")

def make():
    return hetchem.Solver(saprc, engine=sys.argv[1], threads=2)

def work(solver):
    state = np.tile(saprc.initial_state({}), (64, 1))
    solver.solve(state, 60)
    return state.tolist()

def in_child(task):
    if not os.fork():
        signal.alarm(20)
        sys.exit(not task())
    return os.wait()[1] == 0

def with_old_and_new():
    global early
    same = work(early) == work(early.clone()) == work(make()) == expected
    early = None
    return same and in_child(lambda: work(make()) == expected)

early = make()
expected = work(early)
holder = threading.Thread(target=early._handle.lock.acquire)  # as a thread does that is solving
holder.start(), holder.join()
assert in_child(with_old_and_new)
assert work(make()) == expected
early = holder = None
assert in_child(lambda: work(make()) == expected)
"""


def test_ctrl_c_advances_all_cells_or_none():
    subprocess.run([sys.executable, "-B", "-c", INTERRUPTED], check=True, timeout=120)


@pytest.mark.parametrize(("engine", "library"), [("openmp", "libhetchem.so"), ("starpu", "libhetchem-starpu.so")])
def test_a_child_forked_after_an_engine_has_run_does_not_hang(engine, library):
    environment = os.environ | {"HETCHEM_LIBRARY": str(BUILD / ".libs" / library)}
    subprocess.run([sys.executable, "-B", "-c", FORKED, engine], env=environment, check=True, timeout=120)
