"""The cases in tests/cases: each is one trap, with its rate constants, its final state or the words of its refusal."""

import json
from pathlib import Path

import pytest
from box_tools import TIGHT, columns, one_line, settings, survey

FOLDERS = sorted(path.parent for path in Path(__file__).parent.parent.glob("cases/*/expected.json"))
EXPECTED = {folder.name: json.loads((folder / "expected.json").read_text()) for folder in FOLDERS}


def having(key):
    return pytest.mark.parametrize("name", [name for name, expected in EXPECTED.items() if key in expected])


def arguments(name):
    folder = FOLDERS[0].parent / name
    laws = ["--rate-laws", folder / "laws.f90"] if (folder / "laws.f90").exists() else []
    return [folder / "case.kpp", *laws, *settings(EXPECTED[name]["conditions"])]


def assert_final_state(hetchem, name, *options):
    expected = EXPECTED[name]
    final = columns(hetchem("box", "--mechanism", *arguments(name), "--duration", expected["t_end"], *options).stdout)
    found = {species: final[species].item() for species in expected["final"]}
    assert found == pytest.approx(expected["final"], rel=expected["rtol"], abs=0)


@having("rates")
def test_rate_constants(hetchem, tmp_path, name):
    expected = pytest.approx(EXPECTED[name]["rates"], rel=EXPECTED[name]["rtol"], abs=0)
    checked = survey(hetchem, *arguments(name))["rate_constants"]
    assert checked == expected
    hetchem("box", "--mechanism", *arguments(name), "--duration", 0, "--rate-constants", "k.csv")
    assert [k.item() for k in columns((tmp_path / "k.csv").read_text()).values()] == expected


@having("final")
def test_final_state(hetchem, name):
    assert_final_state(hetchem, name, *TIGHT)


@having("error")
def test_refusal(hetchem, name):
    message = one_line(hetchem("box", "--mechanism", *arguments(name), "--duration", 60, status=2))
    assert [word for word in EXPECTED[name]["error"] if word not in message] == []


@pytest.mark.parametrize("first_step", [1e-6, 1e-3, 1])
@pytest.mark.parametrize("name", ["sunrise", "two_days"])
def test_no_first_step_strides_over_a_day(hetchem, name, first_step):
    assert_final_state(hetchem, name, "--rtol", "1e-7", "--first-step", first_step)
