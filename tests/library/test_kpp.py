"""hetchem generate --kpp: a host that was written for KPP gets KPP's indexes, steps, statuses and answers."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from built import BUILD
from host_tools import STRICT_FORTRAN, output_of

HERE = Path(__file__).with_name("kpp")
IERR, COUNTS, STEPS, TIMES, SPECIES, RATES = 0, slice(1, 9), 3, slice(9, 12), slice(12, 23), slice(23, None)
HELD = "icntrl(15)=-1"
FROM_KPP = dict(line.split(": ") for line in (HERE / "from_kpp.txt").read_text().splitlines()[1:])


def generate(folder, mechanism, *options):
    """Returns the Fortran files, in the order in which they compile."""
    said = output_of(BUILD / "hetchem", "generate", mechanism, "--kpp", *options, cwd=folder)
    return re.findall(r"\w+\.[fF]90", said.splitlines()[0])


def constants_of(path):
    return {name: int(value) for name, value in re.findall(r":: (\w+) = (\d+)", path.read_text())}


class Host:
    def __init__(self, folder, *options, edit=lambda folder: None):
        modules = generate(folder, HERE / "smog.kpp", *options)
        edit(folder)
        output_of("cc", "-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-c", "smog_hetchem.c", cwd=folder)
        flags = ("-O1", "-Wl,--fatal-warnings", "-fopenmp", "-DHETCHEM", "-ffpe-trap=zero,overflow")
        output_of(*STRICT_FORTRAN, *flags, *modules, HERE / "host.F90", "smog_hetchem.o", "-o", "host", cwd=folder)
        self.folder = folder

    def run(self, call):
        environment = os.environ | {"OMP_NUM_THREADS": "3"}
        text = f"&call {call} /\n"
        return subprocess.run(self.folder / "host", input=text, env=environment, capture_output=True, text=True)

    def __call__(self, call):
        result = self.run(call)
        assert result.returncode == 0, result.stderr
        return np.array([line.split() for line in result.stdout.splitlines()], dtype=float)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    return Host(tmp_path_factory.mktemp("smog"))


def assert_as_kpp(ours, call):
    """KPP's yields have single precision. Its steps hang on errors, which are differences of nearly equal numbers."""
    theirs = np.array(FROM_KPP[call].split(), dtype=float)
    assert (ours[IERR], *ours[COUNTS]) == (theirs[IERR], *theirs[COUNTS])
    assert ours[TIMES] == pytest.approx(theirs[TIMES], 1e-4)
    assert ours[SPECIES] == pytest.approx(theirs[SPECIES], rel=1e-6, abs=1e-3)


@pytest.mark.parametrize("call", FROM_KPP)
def test_each_control_does_what_it_does_in_kpp(host, call):
    assert_as_kpp(host(call)[0], call)


def test_the_constants_and_the_reactions_rates_are_kpp_s(host):
    names = "HCHO HNO3 LOx O CO H2O2 HO2 OH O3 NO NO2 O2 H2O".split()
    expected = {f"ind_{name}": place for place, name in enumerate(names, 1)} | {"ind_IDLE": 0, "indf_H2O": 2}
    expected |= {"NSPEC": 13, "NVAR": 11, "NVARACT": 9, "NFIX": 2, "NREACT": 10, "NONZERO": 41, "LU_NONZERO": 43}
    assert expected.items() <= constants_of(host.folder / "smog_Parameters.f90").items()
    rates = [6.50641524546e8, 0, 2.55188879693e9, 6.20118740425e5, 0, 0, 0, 0, 4.87981143409e6, 0]
    assert host("")[0, RATES] == pytest.approx(rates, 1e-10)


@pytest.mark.parametrize(
    ("entry", "setting", "entries", "digest"),
    [
        ("kpp_saprc99/rosenbrock90.kpp", "", 920, "21e328e9a79e"),
        ("kpp_saprc99/rosenbrock90.kpp", "#REORDER off", 3385, "5e9e4fd0b167"),
        ("wrf_mozart/mozart.kpp", "", 838, "f33cd74b9d4b"),
        ("geoschem_fullchem/fullchem.eqn", "", 5308, "3e92f48de270"),
    ],
)
def test_public_mechanisms_have_the_order_that_kpp_3_5_gives_them(shared, tmp_path, entry, setting, entries, digest):
    (tmp_path / "m.kpp").write_text(f'{setting}\n#INCLUDE "{shared / "mechanisms" / entry}"\n')
    generate(tmp_path, "m.kpp")
    constants = constants_of(tmp_path / "m_Parameters.f90")
    names = " ".join(name[4:] for name in constants if name.startswith("ind_"))
    assert (constants["LU_NONZERO"], hashlib.sha256(names.encode()).hexdigest()[:12]) == (entries, digest)


@pytest.mark.parametrize("controls", ["", "icntrl(4)=30 rcntrl(2)=500", "absolute(1:6)=6*1e9 passive=1e9"])
def test_a_batch_gives_each_cell_what_its_own_call_does(host, controls):
    alone = host(f"cells=4200 {HELD} {controls}")
    assert np.array_equal(host(f"way='cells' cells=4200 {controls}"), alone)
    assert len(set(alone[:, STEPS])) > 3 and set(alone[:, IERR]) == ({1, -6} if "icntrl(4)" in controls else {1})


def test_threads_that_update_their_rates_do_not_meet(host):
    cells = host("cells=1680")  # which repeat after 840
    assert np.array_equal(cells[0], host("")[0]) and np.array_equal(cells[:840], cells[840:])


def test_wrf_chem_s_call(host):
    ours, kpp3 = (
        host("way='wrf' cells=9 icntrl(3)=2 icntrl(4)=-1 rcntrl(3)=18"),
        host(f"cells=9 icntrl(3)=2 {HELD} rcntrl(3)=18"),
    )
    for part in COUNTS, SPECIES, RATES:
        assert np.array_equal(ours[:, part], kpp3[:, part])
    # Its Hexit is the last step before the end of the call cut it.
    assert host("way='wrf' rcntrl(1:2)=2*700")[0, TIMES][1] == 700
    assert host(f"{HELD} rcntrl(1:2)=2*700")[0, TIMES][1] == 400


@pytest.mark.parametrize(
    ("call", "code", "word"),
    [
        ("icntrl(3)=6", -2, "ICNTRL(3)"),
        ("icntrl(12)=1", -2, "auto-reduction"),
        ("icntrl(15)=8", -2, "ICNTRL(15)"),
        ("way='cells' icntrl(15)=1", -2, "only INTEGRATE"),
        ("icntrl(16)=2", -2, "ICNTRL(16)"),
        ("icntrl(18)=1", -2, "ICNTRL(18)"),
        ("rcntrl(9)=1", -2, "RCNTRL(9)"),
        ("seconds=-1", -3, "TOUT"),
        ("seconds=nan", -3, "TOUT"),
        ("relative(2)=nan", -5, "RTOL(2)"),
    ],
)
def test_a_control_that_is_not_supported_is_refused(host, call, code, word):
    assert word in host.run(call).stderr
    refused, untouched = host(call)[0], host("seconds=0")[0]
    assert (refused[IERR], untouched[IERR]) == (code, 1) and np.array_equal(refused[SPECIES], untouched[SPECIES])


def test_a_refusal_stops_a_host_that_takes_no_error_code(host):
    assert host.run("way='bare' icntrl(12)=1").returncode != 0
    assert np.array_equal(host("way='bare'")[0, SPECIES], host("")[0, SPECIES])


@pytest.mark.parametrize("way", ["one", "cells"])
def test_a_rate_that_is_not_a_number_fails_only_its_cell(host, way):
    cells = host(f"way='{way}' cells=9 haze_factor=nan")
    assert cells[0, IERR] == -7 and np.array_equal(cells[0, SPECIES], host("seconds=0")[0, SPECIES])
    assert np.array_equal(cells[1:], host(f"way='{way}' cells=9")[1:])


def test_our_norm_and_controller_among_modules_of_another_order_and_an_older_kpp(host, tmp_path):
    def swap(folder):
        path = folder / "smog_Parameters.f90"
        path.write_text(
            path.read_text().replace("ind_HCHO = 1", "ind_HCHO = 2").replace("ind_HNO3 = 2", "ind_HNO3 = 1")
        )
        for path in folder / "smog_Global.f90", folder / "smog_Initialize.f90":
            path.write_text(path.read_text().replace("NonPassiveSpc_", "Other_"))

    options = "--norm max --controller eager --first-step 30 --method rodas4 --precision mixed".split()
    other = Host(tmp_path, *options, edit=swap)
    ours = other("cells=5 relative=11*1e-5")
    nitrogen = [cells[:, SPECIES][:, [0, 9, 10]].sum(1) for cells in (ours, other("cells=5 seconds=0"))]
    assert nitrogen[0] == pytest.approx(nitrogen[1], 1e-11) and other("icntrl(16)=1")[0, IERR] == -2
    exact = host("cells=5 relative=11*1e-8 icntrl(3)=5")
    assert ours[:, SPECIES][:, [1, 0, *range(2, 11)]] == pytest.approx(exact[:, SPECIES], 1e-3)
    assert np.array_equal(ours[:, COUNTS][:, 6], 6 * ours[:, STEPS])
    assert ours[0, STEPS] != host("icntrl(3)=5 rcntrl(3)=30 relative=11*1e-5")[0, STEPS]


def test_wrf_chem_s_modules_need_no_globals(tmp_path):
    (tmp_path / "w.kpp").write_text("#WRFCONFORM\n#DEFVAR A = IGNORE; B = IGNORE;\n#EQUATIONS A = B : j(Pj_a);\n")
    modules = generate(tmp_path, "w.kpp")
    assert modules == ["w_Precision.f90", "w_Parameters.f90", "w_Integrator.f90"]
    output_of(*STRICT_FORTRAN, "-Wno-unused-dummy-argument", "-fsyntax-only", *modules, cwd=tmp_path)


def test_a_mechanism_s_text_stays_text_and_its_rates_may_be_left_to_the_host(hetchem, tmp_path):
    tag = "a'/;stop\\&/*@name@"
    text = f"#UPPERCASEF90 on\n#DEFVAR A = IGNORE; B = IGNORE;\n#EQUATIONS <{tag}> A = B : J(4) * DT2;\n"
    for name, rates in ("m", text), ("n", text + "B = A : State%k;\n"):
        (tmp_path / f"{name}.kpp").write_text(rates)
        modules = generate(tmp_path, f"{name}.kpp")
        output_of(*STRICT_FORTRAN, "-Wno-unused-dummy-argument", "-fsyntax-only", *modules, cwd=tmp_path)
    assert "'a??;stop????@name@'" in (tmp_path / "m_Monitor.F90").read_text()
    assert "J(4) = hc_unset" in (tmp_path / "m_Global.F90").read_text()
    assert "keep KPP's Rates" in hetchem("generate", "n.kpp", "--kpp").stdout


def test_what_cannot_be_generated_is_refused_and_kpp_s_own_files_stay(hetchem, tmp_path):
    shutil.copy(HERE / "smog.kpp", tmp_path)
    for options, word in ("--rtol 1e-4", "RTOL"), ("--input TEMP", "--input"), ("--hold-time", "ICNTRL(15)"):
        assert word in hetchem("generate", "smog.kpp", "--kpp", *options.split(), status=2).stderr
    for text, word in ("#DOUBLE off #EQUATIONS A = PROD : 1;", "DOUBLE"), ("#EQUATIONS 0.5 A = PROD : 1;", "m.kpp:2"):
        (tmp_path / "m.kpp").write_text(f"#DEFVAR A = IGNORE;\n{text}\n")
        assert word in hetchem("generate", "m.kpp", "--kpp", status=2).stderr
    (tmp_path / "smog_Integrator.f90").write_text("MODULE smog_Integrator\n")
    assert "--output" in hetchem("generate", "smog.kpp", "--kpp", status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.kpp", "smog.kpp", "smog_Integrator.f90"]


def test_update_rconst_and_fun_agree_with_the_box_model(hetchem, tmp_path):
    rates = [
        "SQRT(TEMP) * LOG(TEMP) / LOG10(X) - SIN(X) * COS(-X)",
        "MIN(X, 2.5) + MAX(-X, -9.0) ** 2 + ABS(3 - X) + X ** (-0.3) + FLOOR(-X) + 9",
        "MERGE(1.0, 2.0, X < 7.25) + MERGE(10.0, 20.0, X <= 7.25) + MERGE(100.0, 200.0, X == TEMP)",
        "J(2) * SUN * C(ind_A) / C(ind_M)",
    ]
    equations = "".join(f"A + A + M = 0.3 B : {rate};\n" for rate in rates)
    species = "#DEFVAR A = IGNORE; B = IGNORE;\n#DEFFIX M = IGNORE;\n#INITVALUES A = 3; M = 5;\n"
    (tmp_path / "m.kpp").write_text(f"{species}#EQUATIONS\n{equations}")
    (tmp_path / "host.f90").write_text("""
        use m_Parameters; use m_Global; use m_Rates; use m_Function; use m_Initialize
        real(dp) :: change(NVAR)
        call Initialize()
        TEMP = 280; X = 7.25; J(2) = 0.5; TIME = 30000
        call Update_SUN(); call Update_RCONST(); call Fun(VAR, FIX, RCONST, change)
        print *, RCONST, change(ind_A), change(ind_B)
        end""")
    output_of("gfortran", *generate(tmp_path, "m.kpp")[:-2], "host.f90", "-o", "host", cwd=tmp_path)
    values = "--set TEMP=280 --set X=7.25 --set J(2)=0.5 --start 30000 --duration 0 --rate-constants k.csv".split()
    hetchem("box", "--mechanism", "m.kpp", *values)
    k = np.loadtxt(tmp_path / "k.csv", delimiter=",", skiprows=1)
    expected = [*k, -2 * 45 * k.sum(), 0.3 * 45 * k.sum()]
    assert list(map(float, output_of(tmp_path / "host").split())) == pytest.approx(expected, 1e-13)
