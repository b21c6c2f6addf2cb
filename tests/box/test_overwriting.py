"""No command's output replaces a file that it reads."""

import json

import pytest

FLOW = """cells: [8, 8, 8]
duration: 1e-6
gamma: 1.4
molar_mass: 0.029
chemistry: {mechanism: m.kpp, rate_laws: [laws.f90]}
regions: [{density: 1, pressure: 1e5}]
"""
BOX = ["box", "--duration=10", "--mechanism=m.kpp", "--rate-laws=laws.f90"]
RUN = ["run", "-n", 4, "--mechanism=m.kpp", "--rate-laws=laws.f90"]
GRID_OUTPUTS = ["--output", "--report", "--trace", "--checkpoint"]


@pytest.fixture
def refused(hetchem, tmp_path):
    files = {
        "m.kpp": "#DEFVAR\nA = IGNORE; B = IGNORE;\n#INCLUDE m.eqn\n",
        "m.eqn": "#EQUATIONS\nA = B : LOSS;\n",
        "laws.f90": "INCLUDE 'loss.inc'\n",
        "loss.inc": "REAL, PARAMETER :: LOSS = 1e-3\n",
        "flow.yaml": FLOW,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "soft").symlink_to("m.eqn")
    (tmp_path / "hard").hardlink_to(tmp_path / "m.eqn")

    def run(*arguments):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        message = hetchem(*arguments, status=2).stderr
        assert "overwritten" in message or "will not write over it" in message
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

    return run


@pytest.mark.parametrize(
    "command",
    [[*BOX, option] for option in ("--output", "--fluxes", "--rate-constants", "--replay")]
    + [[*start, option] for start in (RUN, ["flow", "flow.yaml"]) for option in GRID_OUTPUTS],
    ids=lambda command: command[0] + command[-1],
)
def test_output_never_replaces_an_included_file(refused, command):
    refused(*command, "m.eqn")


@pytest.mark.parametrize("name", ["soft", "hard", "loss.inc"])
def test_links_and_the_includes_of_rate_laws_count(refused, name):
    refused(*BOX, "--output", name)


def test_every_series_counts(refused, tmp_path):
    (tmp_path / "a.csv").write_text("time,TEMP\n0,300\n10,300\n")
    (tmp_path / "b.csv").write_text("time,k(1)\n0,1\n10,1\n")
    refused(*BOX, "--series=a.csv", "--series=b.csv", "--output=a.csv")


def test_the_files_of_a_musica_configuration_count(refused, tmp_path):
    reaction = {"type": "ARRHENIUS", "A": 0.01, "reactants": {"A": {}}, "products": {}}
    data = [{"name": "A", "type": "CHEM_SPEC"}, {"name": "m", "type": "MECHANISM", "reactions": [reaction]}]
    (tmp_path / "data.json").write_text(json.dumps({"camp-data": data}))
    (tmp_path / "config.json").write_text(json.dumps({"camp-files": ["data.json"]}))
    refused("box", "--duration=1", "--mechanism=config.json", "--output=data.json")


def test_generate_spares_a_file_of_its_own_that_the_mechanism_reads(refused, tmp_path):
    (tmp_path / "m_mod.f90").write_text("! Once written by hetchem 0.1\nREAL, PARAMETER :: LOSS = 1e-3\n")
    refused("generate", "m.kpp", "--rate-laws=m_mod.f90")
