"""Whole mechanism files through the command line: public ones, ones as people save them, and very large ones."""

import csv
import io
import json
import math
import random
import re
from pathlib import Path

import pytest
import random_fortran
from public_sets import ENTRY_FILES, conditions

# hetchem's own results. KPP 3.5 with gfortran gave the same rate constants and concentrations: docs/mechanisms.md.
RESULTS = json.loads(Path(__file__).with_name("public_results.json").read_text())
KPP_SETS = [*ENTRY_FILES, "kpp_small_strato", "kpp_saprc99", "kpp_carbon", "geoschem_fullchem", "mcm_isoprene"]
FILES = {
    "main.kpp": "#MODEL parts/tiny\n#LANGUAGE Fortran90\n",
    "parts/tiny.def": "#INCLUDE atoms\n#INCLUDE tiny.spc { species }\n#INCLUDE tiny.eqn\n"
    "#INITVALUES\n  A = 1.0d9;\n#INLINE F90_RCONST\n  k = 2.0 * & ! remark\n      law(3.0)\n#ENDINLINE\n",
    "parts/tiny.spc": "#DEFVAR\n  A = IGNORE; // remark\n  B = IGNORE;\n",
    "parts/tiny.eqn": "#EQUATIONS\n<R1> A = 0.5 B { remark } : k * 1.0e-3;\n",
    "laws.f90": "! remark\nreal function law(x)\n  real :: x\n  law = x + 1\nend function\n",
}


def survey(hetchem, *arguments):
    return json.loads(hetchem("check", *arguments, "--json").stdout)


def final_state(result):
    return {name: float(value) for name, value in next(csv.DictReader(io.StringIO(result.stdout))).items()}


def write_files(folder, files, save=str.encode):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(save(text))


@pytest.mark.parametrize("name", KPP_SETS)
def test_a_public_set_has_its_published_counts_and_no_more_fill_than_kpp(hetchem, shared, name):
    with open(shared / "mechanisms/index.tsv") as index:
        row = next(row for row in csv.DictReader(index, delimiter="\t") if row["name"] == name)
    found = survey(hetchem, shared / "mechanisms" / name / row["entry_file"])
    for key in ("variable_species", "fixed_species"):
        assert len(found[key]) == int(row[key])
    for key in ("reactions", "jacobian_nonzeros"):
        assert found[key] == int(row[key])
    _, counted, rest = row["how_counted"].partition("KPP's LU has ")
    assert found["lu_nonzeros"] <= int(rest.split(";")[0] if counted else row["jacobian_nonzeros"])


@pytest.mark.parametrize("name", ENTRY_FILES)
def test_a_public_set_gives_the_results_that_kpp_confirmed(hetchem, shared, name):
    path = shared / "mechanisms" / name / ENTRY_FILES[name]
    settings = [f"--set={key}={value!r}" for key, value in conditions(survey(hetchem, path)).items()]
    rates = survey(hetchem, path, *settings)["rate_constants"]
    assert math.fsum(math.log(k) for k in rates if k > 0) == pytest.approx(RESULTS[name]["sum_of_log_rates"], abs=1e-8)

    solver = ("--method", "rodas4", "--rtol", "1e-8", "--atol", "1e-4")
    final = final_state(hetchem("box", "--mechanism", path, *settings, "--duration", 1800, *solver))
    expected = RESULTS[name]["final"]
    assert {species: final[species] for species in expected} == pytest.approx(expected, rel=1e-6)


SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "swapped case": lambda text: re.sub(r"\S*TINY\S*", lambda name: name[0].lower(), text.swapcase()).encode(),
    **{
        f"accents in {encoding}": lambda text, encoding=encoding: text.replace("remark", "Müller, 5 °C é").encode(
            encoding
        )
        for encoding in ("utf-8", "cp1252", "mac_roman")
    },
}


@pytest.mark.parametrize("style", SAVED)
def test_files_as_people_save_them_read_alike(hetchem, tmp_path, style):
    write_files(tmp_path, FILES, SAVED[style])
    assert survey(hetchem, "main.kpp", "--rate-laws", "laws.f90")["rate_constants"] == [8e-3]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"parts/tiny.eqn": "\n#INCLUDE ../main.kpp\n"}, "parts/tiny.eqn:2: '../main.kpp' includes itself"),
        ({"laws.f90": "include 'laws.f90'\n"}, "laws.f90:1: 'laws.f90' is past the limit"),
        ({"parts/tiny.eqn": "#EQUATIONS\r\n\r\nA = C : 1;\r\n"}, "parts/tiny.eqn:3: the species C is not declared"),
        ({"parts/tiny.eqn": "#INCLUDE .\n"}, "parts/tiny.eqn:1: cannot find the file '.'"),
        (
            {"parts/tiny.eqn": "#EQUATIONS".encode("utf-16-le").decode()},
            "tiny.def:3: parts/tiny.eqn: is binary or UTF-16",
        ),
        (
            {f"{i}": f"#INCLUDE {i + 1}\n" * 2 for i in range(30)} | {"30": "", "main.kpp": "#INCLUDE 0"},
            "past the limit",
        ),
    ],
)
def test_a_fault_in_any_file_is_refused_with_its_place(hetchem, tmp_path, changes, words):
    write_files(tmp_path, FILES | changes)
    assert words in hetchem("check", "main.kpp", "--rate-laws", "laws.f90", status=2).stderr


def test_a_file_past_the_size_limit_is_refused(hetchem, tmp_path):
    with open(tmp_path / "huge.kpp", "wb") as file:
        file.truncate(1 << 30)
    assert "larger than the limit of 64 MB" in hetchem("check", "huge.kpp", status=2).stderr


def test_branches_decided_in_each_cell_agree_with_branches_decided_at_load(hetchem, tmp_path):
    """With a constant argument only one path runs; with an input all do, and their results are merged."""
    count, points = 60, (-1.3, -0.2, 0.45, 1.9)
    calls = [f"f{n}({x})" for x in (*points, *(f"x{i}" for i in range(len(points)))) for n in range(count)]
    equations = "".join(f"A = B : {call};\n" for call in calls)
    files = {"m.kpp": f"#DEFVAR A; B;\n#INITVALUES A = 3;\n#EQUATIONS\n{equations}"}
    write_files(tmp_path, files | {"f.f90": random_fortran.functions(random.Random(2), count)})
    rates = survey(hetchem, "m.kpp", "--rate-laws", "f.f90", *(f"--set=x{i}={x}" for i, x in enumerate(points)))
    at_load, in_cells = rates["rate_constants"][: len(calls) // 2], rates["rate_constants"][len(calls) // 2 :]
    assert len(set(at_load)) > len(at_load) // 2
    assert in_cells == pytest.approx(at_load, rel=1e-12, abs=1e-12)


def write_large_mechanism(path, species, reactions):
    """As in the MCM, each compound reacts with a few oxidants, or at the rate of the peroxy sum, and gives compounds
    a little further down its chain, or small common ones. Every reaction turns one compound into one."""
    draw = random.Random(7)
    oxidants = ["OH", "HO2", "NO", "NO3", "O3"]
    count = species - len(oxidants)
    lines = ["#DEFVAR", *(f"{name} = IGNORE;" for name in [*oxidants, *(f"C{i}" for i in range(count))])]
    lines += ["#INLINE F90_RCONST", "RO2 = " + " + &\n".join(f"C(ind_C{i})" for i in range(0, count, 5)), "#ENDINLINE"]
    lines += ["#EQUATIONS"]
    for number in range(reactions):
        i = number % (count - 1)
        near, common = min(i + draw.randint(1, 40), count - 1), draw.randint(max(i + 1, count - 30), count - 1)
        partner, rate = draw.choice(
            [(f" + {name}", f"{draw.uniform(1, 9):.2f}D-12*EXP({draw.randint(-900, 400)}/TEMP)") for name in oxidants]
            + [("", "2.0D-13*RO2*0.6"), (" + hv", f"J({draw.randint(1, 30)})")]
        )
        lines.append(f"<{number + 1}> C{i}{partner} = 0.7 C{near} + 0.3 C{common} + {draw.choice(oxidants)} : {rate};")
    lines += ["#INITVALUES ALL_SPEC = 1e6;", "#INLINE F90_INIT", "REAL :: J(30)", "J = 1e-4; TEMP = 290", "#ENDINLINE"]
    path.write_text("\n".join(lines))


def test_a_mechanism_of_the_full_mcms_size_loads_and_conserves_its_compounds(hetchem, tmp_path):
    write_large_mechanism(tmp_path / "large.kpp", 6000, 17000)
    final = final_state(hetchem("box", "--mechanism", "large.kpp", "--duration", 600))
    assert len(final) == 6000
    assert final["C0"] < 0.999e6
    assert math.fsum(value for name, value in final.items() if name[0] == "C") == pytest.approx(5995e6, rel=1e-12)
