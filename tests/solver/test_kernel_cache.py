"""Generated kernels: compiled once, private, and never a reason for a run to fail or to change its answer."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

MECHANISM = """#DEFVAR A; B; D;
#EQUATIONS
A + B = 0.3 D : 1e-12;
D = A : {rate};
#INITVALUES A = 1e9; B = 2e9;
"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def compiles(tmp_path):
    """How often the compiler has run."""
    log = tmp_path / "compiles"
    log.touch()
    compiler = tmp_path / "counting-cc"
    compiler.write_text(f'#!/bin/sh\necho >>"{log}"\nexec {shutil.which("cc")} "$@"\n')
    compiler.chmod(0o755)
    return lambda: len(log.read_text())


@pytest.fixture
def box(hetchem, tmp_path, cache, compiles):
    (tmp_path / "m.kpp").write_text(MECHANISM.format(rate="1e-3"))

    def run(executor, **env):
        env = {"HETCHEM_CACHE": str(cache), "HETCHEM_CC": str(tmp_path / "counting-cc")} | env
        return hetchem("box", "--mechanism", "m.kpp", "--duration", 600, "--executor", executor, env=env)

    return run


def test_sixteen_processes_on_a_cold_cache_compile_once(box, cache, compiles):
    with ThreadPoolExecutor(16) as pool:
        outputs = {result.stdout for result in pool.map(box, ["generated"] * 16)}
    assert outputs == {box("table").stdout}
    assert compiles() == 1
    assert cache.stat().st_mode & 0o077 == 0


def test_a_new_rate_needs_no_compile_but_a_new_yield_does(box, tmp_path, compiles):
    box("generated")
    (tmp_path / "m.kpp").write_text(MECHANISM.format(rate="2e-3"))
    assert box("generated").stdout == box("table").stdout
    assert compiles() == 1
    (tmp_path / "m.kpp").write_text(MECHANISM.format(rate="2e-3").replace("0.3 D", "0.4 D"))
    assert box("generated").stdout == box("table").stdout
    assert compiles() == 2


def test_a_small_run_waits_for_no_compile(box, compiles):
    box("auto")
    assert compiles() == 0


def test_a_damaged_entry_is_compiled_again(box, cache, compiles):
    expected = box("generated").stdout
    (library,) = cache.glob("*.so")
    os.truncate(library, 1000)
    result = box("generated")
    assert result.stdout == expected
    assert "damaged" in result.stderr
    assert compiles() == 2


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"HETCHEM_CC": "no-such-compiler"}, "no-such-compiler"),
        ({"HETCHEM_CC": "false"}, "failed"),
        ({"HETCHEM_CACHE": "m.kpp/cache"}, "cannot make the kernel cache"),
    ],
)
def test_without_a_compiler_or_a_cache_the_table_runs(box, env, words):
    result = box("generated", **env)
    assert result.stdout == box("table").stdout
    assert words in result.stderr
    assert "table kernel runs instead" in result.stderr


def test_a_cache_that_others_can_write_is_not_used(box, cache, compiles):
    cache.mkdir()
    cache.chmod(0o777)
    assert "other users" in box("generated").stderr
    assert compiles() == 0
    assert not list(cache.iterdir())
