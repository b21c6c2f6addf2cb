"""Rates follow their file's language: C and Fortran 77 as their compilers read them, and Matlab as its manual does."""

import ctypes
import json
import math
import re
import subprocess
from pathlib import Path

import pytest

LAWS = Path(__file__).with_name("laws")
TEMPERATURES = (217.0, 250.5, 298.0)
MATLAB = [  # GNU Octave agrees
    lambda t: 60 + t,
    lambda t: t + 1,
    lambda t: {217: 1, 250.5: 2, 298: 3}[t],
    lambda t: 9 * t + 35.5,
    lambda t: 7 if t < 250 else 11.5,
    lambda t: 2 if t < 250 else 2 * t + 100,
    lambda t: -t % 7 - t % 7 - t // 7 + math.floor(t + 0.5) / 2 + 0.5 + math.pi + (t - 200) / 100,
]


@pytest.fixture
def check(hetchem, tmp_path):
    """The findings for some rates, or the message if a status is expected. Rate n is on line n + 2."""

    def run(language, rates, *options, status=0, **blocks):
        lines = [f"#DEFVAR A; B; {f'#LANGUAGE {language}' if language else ''}", "#EQUATIONS"]
        lines += [f"A = B : {rate};" for rate in rates]
        lines += [f"#INLINE {kind}\n{code}\n#ENDINLINE" for kind, code in blocks.items()]
        (tmp_path / "m.kpp").write_text("\n".join(lines))
        result = hetchem("check", "m.kpp", "--json", *options, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


def assert_laws(check, language, laws, *options, **blocks):
    """A constant argument takes one path through the code, and an input takes all."""
    arguments = [*TEMPERATURES, *(f"t{i}" for i in range(len(TEMPERATURES)))]
    rates = [f"law{n + 1}({argument})" for n in range(len(laws)) for argument in arguments]
    found = check(language, rates, *options, *(f"--set=t{i}={t}" for i, t in enumerate(TEMPERATURES)), **blocks)
    assert found["missing"] == []
    assert found["rate_constants"] == pytest.approx([law(t) for law in laws for t in 2 * TEMPERATURES], rel=1e-13)


def compiled(tmp_path, command, source, suffix, passed):
    subprocess.run([*command, "-w", "-shared", "-fPIC", source, "-lm", "-o", tmp_path / "laws.so"], check=True)
    library = ctypes.CDLL(tmp_path / "laws.so")
    names = sorted(set(re.findall(r"law\d", source.read_text().lower())) - {"law0"})
    for name in names:
        getattr(library, name + suffix).restype = ctypes.c_double
    return [lambda t, name=name: getattr(library, name + suffix)(passed(ctypes.c_double(t))) for name in names]


def test_c_agrees_with_its_compiler(check, tmp_path):
    code = (LAWS / "c.txt").read_text()
    source = tmp_path / "laws.c"
    source.write_text(code)
    laws = compiled(tmp_path, ["cc", "-include", "stdlib.h"], source, "", lambda t: t)
    assert len(laws) == 9
    assert_laws(check, "C", laws, C_RATES=code)
    assert_laws(check, None, laws, "--rate-laws", source)


def test_fortran_77_agrees_with_its_compiler(check, tmp_path):
    source = LAWS / "fortran77.f"
    laws = compiled(tmp_path, ["gfortran", "-std=legacy"], source, "_", ctypes.byref)
    assert len(laws) == 6
    assert_laws(check, "Fortran77", laws, F77_RATES=source.read_text())
    assert_laws(check, "Fortran90", laws, "--rate-laws", source)


def test_matlab_follows_its_manual(check):
    assert_laws(check, "Matlab", MATLAB, MATLAB_RATES=(LAWS / "matlab.m").read_text())
    assert_laws(check, None, MATLAB, "--rate-laws", LAWS / "matlab.m")
    assert "only a mechanism with that #LANGUAGE" in check("C", ["1"], "--rate-laws", LAWS / "matlab.m", status=2)


@pytest.mark.parametrize(
    ("other_rate", "blocks", "value"),
    [
        ("2^2", {}, 1.5),
        ("2**2", {}, 1),
        ("1._dp", {}, 1),
        ("1 ? 2 : 3", {}, 1),
        ("1", {"MATLAB_INIT": "x = 1;"}, 1.5),
        ("1", {"C_INIT": "x = 1;", "F90_INIT": "x = 1"}, 1),
        ("1", {"MATLAB_INIT": "x = 1;", "F90_INIT": "x = 1"}, None),
        ("1", {}, None),
    ],
)
def test_a_file_that_names_no_language_is_read_only_as_far_as_it_shows_one(check, other_rate, blocks, value):
    found = check(None, ["3/2", other_rate, "4/2"], **blocks)
    if value:
        assert found["rate_constants"][::2] == [value, 2]
    else:
        (problem,) = found["missing"]
        assert "m.kpp:3: 3/2 is 1 in Fortran and C but 1.5 in Matlab" in problem


@pytest.mark.parametrize(
    ("language", "rate", "words"),
    [
        ("C", "TEMP^2", "'^' is not a power in C"),
        ("Fortran90", "TEMP^2", "'^' is not a power in Fortran"),
        ("Matlab", "2^-1^2", "can be read in two ways"),
        ("Matlab", "(" * 5000, "nests past the limit"),
        ("Matlab", "[" * 5000, "nests past the limit"),
        ("Matlab", "-" * 5000 + "1", "nests past the limit"),
        ("C", "1?" * 5000 + "1", "nests past the limit"),
        ("C", "(int)" * 5000 + "1", "nests past the limit"),
        ("C", "7%" * 40000 + "1", "past the limit"),
        ("Matlab", "1" + "^1" * 40000, "past the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_rate_that_is_not_of_its_language_is_refused(check, language, rate, words):
    message = check(language, [rate], status=2)
    assert "m.kpp:3" in message
    assert words in message


@pytest.mark.parametrize(
    ("kind", "code", "words"),
    [
        ("C", "k = 1; k <<= 1;", "m.kpp:5"),
        ("C", "k = 1; scan(&k);", "m.kpp:5"),
        ("C", "k = 1; goto done; k = 2; done: ;", "goto is not supported"),
        ("C", "k = 1; while (k < TEMP) k++;", "how often this loop runs"),
        ("MATLAB", "k = 1; [k, n] = deal(2, 3);", "m.kpp:5"),
        ("MATLAB", "k = [1 2]*[3; 4];", "matrix algebra is not supported"),
        ("MATLAB", "k = 1; if TEMP > 1, k = 2;", "has no 'end'"),
        ("F90", "k = g(TEMP)\nfunction g(t)\nn = t/7\ng = n\nend", "implicit typing would make an integer"),
    ],
    ids=lambda value: value[:24],
)
def test_code_that_cannot_be_followed_gives_no_number(check, kind, code, words):
    found = check(None, ["k"], "--set=TEMP=1000", **{f"{kind}_RCONST": code})
    assert "rate_constants" not in found
    assert words in "".join(found["missing"])


def test_common_goes_by_position_whatever_the_names(check):
    code = "function p()\ncommon /air/ x, y\np = x\nend\nfunction q()\ncommon /air/ y, x\nq = x\nend"
    assert check(None, ["p()", "q()"], F90_RATES=code)["missing"] == ["x", "/air/1/x"]


def test_a_module_s_constant_does_not_hide_the_mechanism_s_common(check, tmp_path):
    (tmp_path / "constants.f90").write_text("module constants\nreal, parameter :: scale = 2\nend module")
    found = check(None, ["scale"], "--rate-laws", "constants.f90", F77_GLOBAL="      COMMON /UNITS/ scale")
    assert found["missing"] == ["scale"]


@pytest.mark.parametrize(
    ("kind", "code", "words"),
    [
        ("C", "".join(f"#define M{i + 1} M{i} + M{i}\n" for i in range(60)) + "k = M60;", "past the limit of 4 MB"),
        ("C", "{" * 5000 + "k = 1;" + "}" * 5000, "m.kpp:5: constructs nest past the limit"),
        ("C", "for (;;) k = 1;", "runs past the limit"),
        ("MATLAB", "if 1, " * 5000 + "k = 1;" + "end;" * 5000, "m.kpp:5: constructs nest past the limit"),
        ("MATLAB", "while true, end", "runs past the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_runaway_code_is_refused(check, kind, code, words):
    assert words in check(None, ["k"], status=2, **{f"{kind}_RCONST": code})


def test_a_host_s_lookups_and_members_are_inputs_as_written(check):
    rates = ["host.scale*light('J_NO2', TIME, host)", "uptake(2, TIME, host)", "angle(TIME)"]
    assert check("Matlab", rates)["missing"] == [
        "host.scale",
        "light('J_NO2',TIME,host)",
        "uptake(2,TIME,host)",
        "angle",
    ]
    given = ["--set=host.scale=2", "--set=light(J_NO2, TIME, host)=3", "--set=uptake(2,TIME,host)=4"]
    assert check("Matlab", rates[:2], *given)["rate_constants"] == [6, 4]


@pytest.mark.parametrize(
    ("rate", "blocks", "name"),
    [
        ("jx(ip_a)", {"F90_GLOBAL": "INTEGER, PARAMETER :: ip_a = 2\nREAL(dp) :: jx(3) = 0."}, "jx(ip_a)"),
        ("0.5*rate(2)", {"F90_GLOBAL": "REAL(dp) :: rate(3)", "F90_INIT": "rate(:) = 0"}, "rate(2)"),
        ("J(2)", {"F90_GLOBAL": "REAL :: J(3)", "F90_INIT": "DO i = 1, 3\nJ(i) = 0\nEND DO"}, "J(2)"),
        ("PH(2)", {"F77_GLOBAL": "      REAL*8 PH(3)\n      DATA PH /3*0D0/"}, "PH(2)"),
        ("0.5*J[J_A]", {"C_GLOBAL": "#define J_A 1\ndouble J[3] = {0};"}, "J[J_A]"),
        ("J(2)", {"MATLAB_GLOBAL": "global J\nJ = zeros(1, 3);"}, "J(2)"),
        ("j_a", {"F90_GLOBAL": "REAL(dp) :: j_a = 0"}, "j_a"),
    ],
)
def test_photolysis_that_a_host_must_fill_is_missing(check, hetchem, rate, blocks, name):
    assert len(check(None, [rate], **blocks)["missing"]) == 1
    assert re.split(r"[(\[]", name)[0] in hetchem("box", "--mechanism", "m.kpp", "--duration", 600, status=2).stderr
    assert check(None, [rate], f"--set={name}=2", **blocks)["rate_constants"] == [1 if "0.5" in rate else 2]


def test_a_zero_that_the_file_means_is_a_default(check):
    found = check(None, ["wall", "yields(2)"], F90_INIT="REAL :: yields(2)\nwall = 0\nyields = [1., 0.]")
    assert (found["missing"], found["rate_constants"]) == ([], [0, 0])
