"""hetchem generate: the source builds with a compiler alone, and gives the command line's bits."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from host_tools import STRICT_FORTRAN, columns_of, output_of, write_cells

STRICT_C = ("cc", "-Wall", "-Wextra", "-Werror")
TIMES = ("--start", 30000, "--duration", 600)
# Its rates read an input with no value, the clock and a concentration.
OWN = """#DEFVAR A = IGNORE; B = IGNORE; NO2 = IGNORE;
#DEFFIX M = IGNORE;
#INITVALUES M = 2e19; A = 1e10;
#EQUATIONS
<first> A + A + M = B : 1e-32 * EXP(-HEIGHT / 8000);
B + hv = 0.7 A + 1.3 NO2 : 1e-2 * SUN;
NO2 + B = A : 1e-12 / (1 + 1e-9 * C(ind_A));
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.kpp").write_text(OWN)
    return "own.kpp"


def run_host(folder, cells, *arguments, flags=()):
    """The names, and a row for each cell, that the C host prints."""
    shutil.copy(Path(__file__).with_name("generated_host.c.in"), folder / "host.c")
    output_of(*STRICT_C, *flags, "host.c", "own.o", "-lm", "-o", "host", cwd=folder)
    text = "\n".join(" ".join(map(repr, row)) for row in zip(*cells.values(), strict=True))
    names, *rows = output_of(folder / "host", *arguments, input=text).splitlines()
    return names.split("\t")[:-1], [[float(word) for word in row.split()] for row in rows]


def test_a_users_mechanism_in_c_and_fortran_with_no_flag_for_the_processor(hetchem, own, tmp_path):
    options = (
        "--method ros4 --rtol 1e-5 --species-atol B=100 --first-step 0.01 --controller standard --norm rms".split()
    )
    said = hetchem("generate", own, "--input", "M", "--fluxes", *options).stdout
    assert "Each cell supplies: M, HEIGHT\nBuilt in, unless named by --input: SUN\n" in said
    output_of(*STRICT_C, "-std=c99", "-O2", "-fopenmp", "-c", "own.c", cwd=tmp_path)
    exported = output_of("nm", "-g", "--defined-only", "--format=just-symbols", tmp_path / "own.o").split()
    assert all("own_" in symbol for symbol in exported)

    draw = random.Random(5).uniform
    ranges = {"A": 1e11, "B": 1e9, "NO2": 1e9, "M": 3e19, "HEIGHT": 9000}
    cells = {name: [draw(0, top) for _ in range(37)] for name, top in ranges.items()}
    write_cells(tmp_path / "cells.csv", cells)
    box = hetchem("box", "--mechanism", own, "--cells", "cells.csv", "--fluxes", "fluxes.csv", *TIMES, *options)
    expected, fluxes = columns_of(box.stdout), list(columns_of((tmp_path / "fluxes.csv").read_text()).values())[-3:]
    for others in (options[:-2], options[:-4] + options[-2:]):
        other = hetchem("box", "--mechanism", own, "--cells", "cells.csv", *TIMES, *others)
        assert columns_of(other.stdout)["NO2"][0] != expected["NO2"][0]
    cells["HEIGHT"][20] = float("nan")
    names, rows = run_host(tmp_path, cells, "fluxes", flags=["-fopenmp"])
    for cell, row in enumerate(rows):
        solved = [0, *(expected[name][cell] for name in names), *(column[cell] for column in fluxes)]
        assert row == (solved if cell != 20 else [3, *(cells[name][cell] for name in names), 0, 0, 0])
    assert len(rows) == 37

    given = [f"{cells[name][0]:.17e}".replace("e", "d") for name in cells]
    (tmp_path / "host.f90").write_text(f"""
        use iso_c_binding
        use own_mod
        type(own_solver) :: solver
        real(c_double) :: y(1, own_SPECIES), inputs(1, own_INPUTS)
        integer :: status
        y(1, [ind_A, ind_B, ind_NO2]) = [{", ".join(given[:3])}]
        inputs(1, [inp_M, inp_HEIGHT]) = [{", ".join(given[3:])}]
        call solver%create(status)
        call solver%solve(y, 3d4, 6d2, status, inputs)
        print *, status, own_species_name(ind_NO2), ' ', own_input_name(2), y(1, ind_NO2), own_initial_value(ind_A)
        end""")
    output_of(*STRICT_FORTRAN, "-fopenmp", "own_mod.f90", "host.f90", "own.o", "-o", "host", cwd=tmp_path)
    status, species, name, *values = output_of(tmp_path / "host").split()
    assert (status, species, name, *map(float, values)) == ("0", "NO2", "HEIGHT", expected["NO2"][0], 1e10)


def test_saprc99_in_mixed_precision_for_this_processor(hetchem, tmp_path):
    hetchem("generate", "saprc99", "--name", "own", "--input", "TEMP", "--precision", "mixed")
    output_of(*STRICT_C, "-O1", "-march=native", "-c", "own.c", cwd=tmp_path)
    initial = columns_of(hetchem("box", "--mechanism", "saprc99", "--duration", 0).stdout)
    species = json.loads(hetchem("check", "saprc99", "--json").stdout)["variable_species"]
    cells = {name: initial[name] * 20 for name in species} | {"TEMP": list(range(270, 310, 2))}
    write_cells(tmp_path / "cells.csv", cells)
    box = hetchem("box", "--mechanism", "saprc99", "--cells", "cells.csv", "--precision", "mixed", *TIMES)
    expected = columns_of(box.stdout)
    assert run_host(tmp_path, cells) == (species, [[0, *(expected[name][c] for name in species)] for c in range(20)])


def test_any_names_stay_text_and_ambiguous_ones_get_no_constant(hetchem, tmp_path):
    names = ['a"*/??/\\', "é@name@", "Co", "CO", "x-1", "x_1", "L" * 70, "fine"]
    reactions = [{"type": "ARRHENIUS", "gas phase": "gas", "reactants": [{"species name": name}]} for name in names]
    species = [{"name": name} for name in names]
    phases = [{"name": "gas", "species": species}]
    document = {"version": "1.0.0", "species": species, "phases": phases}
    (tmp_path / "*").mkdir()
    (tmp_path / "*/odd.json").write_text(
        json.dumps(document | {"reactions": [r | {"products": []} for r in reactions]})
    )
    name = "a_name_of_24_characters_"
    hetchem("generate", "*/odd.json", "--name", name, "--output", "new/folder")
    folder = tmp_path / "new/folder"
    output_of(*STRICT_C, "-std=c11", "-DHC_BASELINE", "-fsyntax-only", f"{name}.c", cwd=folder)
    output_of(*STRICT_FORTRAN, "-fsyntax-only", f"{name}_mod.f90", cwd=folder)
    module = (folder / f"{name}_mod.f90").read_text()
    assert ":: ind_fine = 8\n" in module
    assert not any(word in module for word in ("ind_Co", "ind_CO", "ind_x_1", "ind_LLL"))
    table = (folder / f"{name}.c").read_text().split("hc_species_names[] = {")[1].split("NULL")[0]
    assert [
        line.encode().decode("unicode_escape").encode("latin1").decode() for line in table.split('"')[1::2]
    ] == names


def test_rate_constants_can_be_all_that_cells_supply(hetchem, own, tmp_path):
    assert "supplies every rate constant\n" in hetchem("generate", own, "--rate-constants").stdout
    assert "own_INPUTS = 3," in (tmp_path / "own.h").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "needs one mechanism"),
        (("chapman", "--name", "2fast"), "a letter"),
        (("chapman", "--name", "hc"), "clash"),
        (("chapman", "--input", "TEMPP"), "TEMP"),
        (("chapman", "--input", "TEMP", "--input", "TEMP"), "TEMP"),
        (("chapman", "--isa", "avx2"), "--cache"),
        (("chapman", "--cache", "--isa", "mmx"), "scalar"),
        (("chapman", "--name", "model"), "model.h is not a generated file"),
        (("chapman", "--output", "model.h"), "cannot make the folder"),
    ],
)
def test_a_refusal_writes_nothing(hetchem, tmp_path, arguments, words):
    (tmp_path / "model.h").write_text("mine")
    assert words in hetchem("generate", *arguments, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.h": "mine"}


def test_a_filled_cache_serves_a_node_with_no_compiler(hetchem, own, tmp_path):
    compiler = tmp_path / "compiler"
    compiler.write_text('#!/bin/sh\nexec cc "$@"\n')
    compiler.chmod(0o755)
    env = {"HETCHEM_CACHE": str(tmp_path / "cache"), "HETCHEM_CC": str(compiler), "HETCHEM_ISA": "scalar"}
    assert "scalar, double: compiled in" in hetchem("generate", own, "--cache", "--isa", "scalar", env=env).stdout
    os.remove(compiler)
    (tmp_path / "cells.csv").write_text("HEIGHT\n100\n")
    timing = hetchem(
        "bench",
        "chemistry",
        "--mechanism",
        own,
        "--cells",
        "cells.csv",
        "--precision",
        "double",
        "--seconds",
        0,
        env=env,
    )
    assert "generated (cached), scalar" in timing.stdout
    assert "was not filled" in hetchem("generate", own, "--cache", env=env, status=1).stderr
