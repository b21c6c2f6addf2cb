"""How a case is read, overridden, printed and refused."""

import json

import netCDF4
import numpy as np
import pytest

CASE = """\
title: A test
grid: {cells: [4, 4, 2]}
time:
  duration: 20 min
chemistry: {mechanism: saprc99}
initial:
  NO: 2 ppb
  O3: 0.05 ppm
emissions:
  - points: stacks.csv
    profile: day
profiles:
  day: [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1]
deposition: {O3: 0.4 cm/s}
output: {budget: true, stations: stations.csv}
runtime: {cpus: 1}
"""
STACKS = "name,latitude,longitude,height,NO,SO2\nOne,40.25,0.5,120,1.5,2\nTwo,39.5,-0.25,1800,0.25,0\n"
STATIONS = "station,lat,lon\nTown,40.25,0.5\n"


@pytest.fixture
def files(tmp_path):
    """Writes the case and its tables, each with any replacement that is given."""

    def write(old="", new=""):
        texts = {"study.yaml": CASE, "stacks.csv": STACKS, "stations.csv": STATIONS}
        assert not old or sum(old in text for text in texts.values()) == 1
        for name, text in texts.items():
            (tmp_path / name).write_text(text.replace(old, new, 1))
        return "study.yaml"

    return write


@pytest.mark.parametrize(
    ("old", "new", "start", "words"),
    [
        ("deposition:", "depostion:", "study.yaml:14:", "did you mean 'deposition'"),
        ("  duration:", "  duraton:", "study.yaml:4:", "did you mean 'duration'"),
        ("{cpus: 1}", "{cpu: 1}", "study.yaml:16:", "did you mean 'cpus'"),
        ("{cpus: 1}", "{cpus: many}", "study.yaml:16:", "cpus needs a whole number"),
        ("20 min", "20 m", "study.yaml:4:", "duration is in s, and 'm' cannot"),
        ("20 min", "20 min\n  end: 2000-06-21 12:00", "study.yaml:5:", "not both"),
        ("duration: 20 min", "start: 21/06/2000", "study.yaml:4:", "with the year first"),
        ("0.05 ppm", "100 ug/m3", "study.yaml:8:", "O3 is in ppb"),
        ("0.05 ppm", "0,05", "study.yaml:8:", "expected a number"),
        ("0.05 ppm", "[[0, 30], [1000]]", "study.yaml:8:", "needs a height and a value"),
        ("  NO: 2 ppb", "  NO: climatology", "study.yaml:7:", "only O3 has a climatology"),
        ("  NO: 2", "  HCHOO: 2", "study.yaml:7:", "did you mean 'HCHO'"),
        ("  NO: 2", "  HC3: 2", "study.yaml:7:", "no species"),
        ("  NO: 2", "  TEMP: 2", "study.yaml:7:", "not one of the species"),
        ("0.4 cm/s", "0.8", "study.yaml:14:", "write `O3: 0.8 cm/s`"),
        ("saprc99}", "saprc99, set: {TEMPP: 3}}", "study.yaml:5:", "did you mean 'TEMP'"),
        ("saprc99}", "missing.kpp}", "study.yaml:5:", "missing.kpp"),
        ("profile: day", "profile: dey", "study.yaml:11:", "did you mean 'day'"),
        ("[1, 1, 1, 1, 1, 1, 2", "[1, 1, 1, 1, 1, 2", "study.yaml:13:", "needs 24 numbers, not 23"),
        ("profile: day", "units: kg/h", "study.yaml:11:", "molar_mass"),
        ("profile: day", "units: mol", "study.yaml:11:", "neither moles nor mass in a time"),
        ("points: stacks.csv", "points: none.csv", "study.yaml:10:", "none.csv"),
        ("title: A test", "photolysis: {j_no2: [1, 1, 0]}", "study.yaml:1:", "j_no2"),
        ("title: A test", "solver:\n  controller: eager\n  method: ros9", "study.yaml:3:", "'ros9'"),
        ("title: A test", "solver:\n  method: ros3\n  controller: eagre", "study.yaml:3:", "'eagre'"),
        ("title: A test", "title: [", "study.yaml:", "not valid YAML"),
        ("budget: true", "budget: stacks.csv", "stacks.csv:", "reads this file"),
        ("budget: true", "budget: hetchem.nc", "hetchem.nc:", "a file of its own"),
        ("NO,SO2", "NO,SO22", "stacks.csv:1:", "did you mean 'SO2'"),
        ("NO,SO2", "NO,NO", "stacks.csv:1:", "repeats"),
        ("height,", "heigth,", "stacks.csv:1:", "did you mean 'height'"),
        ("1800,0.25", "1800,-0.25", "stacks.csv:3:", "cannot be negative"),
        ("Two,", "Total,", "stacks.csv:3:", "this row is a total"),
        ("height,", "stack,", "stacks.csv:1:", "`ignore: [stack]`"),
        ("lon\nTown,40.25,0.5", "lon,hight\nTown,40.25,0.5,90 m", "stations.csv:1:", "`ignore: [hight]`"),
        ("Two,39.5", "Two,139.5", "stacks.csv:3:", "swapped"),
        ("lat,lon\n", "lon,lat\n", "stations.csv:2:", "no row lies on the grid"),
    ],
)
def test_a_fault_is_refused_with_its_place(hetchem, files, tmp_path, old, new, start, words):
    (line,) = hetchem(files(old, new), status=2).stderr.splitlines()
    assert line.startswith(start) and words in line
    assert len(list(tmp_path.iterdir())) == 3


def test_two_ranks_give_one_message(hetchem, files):
    assert hetchem(files("NO,SO2", "NO,SO22"), status=2, ranks=2).stderr.count("stacks.csv:1") == 1


def test_flags_override_the_case_and_the_output_can_be_run_again(study, files, tmp_path):
    flags = ("-n", "5x4x3", "--duration", "0.5h", "--species", "O3,NO", "--precision", "single", "--set", "TEMP=290")
    first = study(files(), *flags)
    assert first.fields["O3"].shape == (3, 3, 4, 5) and first.fields["O3"].dtype == np.float32
    assert first.fields["time"][-1] == 1800
    assert first.fields["O3"][0] == pytest.approx(50) and first.fields["NO"][0] == pytest.approx(2)
    with netCDF4.Dataset(tmp_path / "out.nc") as output:
        (tmp_path / "stored.yaml").write_text(output.case)
    again = study("stored.yaml", name="again")
    assert again.files == first.files


@pytest.mark.parametrize("flags", [(), ("--mechanism", "radm2")])
def test_the_printed_case_is_the_main_job(hetchem, study, tmp_path, flags):
    printed = hetchem("--print-case", *flags).stdout
    assert not list(tmp_path.iterdir())
    assert ("HC3" in printed) == bool(flags) != ("ALK1" in printed)
    (tmp_path / "printed.yaml").write_text(printed)
    short = ("-n", 4, "--duration", 600)
    assert study("printed.yaml", *short).files == study("run", *flags, *short, name="plain").files


def test_text_stays_text_in_the_stored_case(hetchem, tmp_path):
    title = 'a: "b" #c\n{d}, é\\'
    (tmp_path / "a.yaml").write_text(json.dumps({"title": title}))
    (tmp_path / "b.yaml").write_text(hetchem("a.yaml", "--print-case").stdout)
    hetchem("b.yaml", "-n", 1, "--duration", 1)
    with netCDF4.Dataset(tmp_path / "hetchem.nc") as output:
        assert output.title == title


def test_inputs_lie_beside_the_case_and_outputs_in_the_working_folder(hetchem, files, tmp_path):
    files("budget: true", "budget: true, file: mine.nc")
    (tmp_path / "elsewhere").mkdir()
    for path in list(tmp_path.glob("*.*")):
        path.rename(tmp_path / "elsewhere" / path.name)
    hetchem("elsewhere/study.yaml")
    assert {path.name for path in tmp_path.glob("*.*")} == {"mine.nc", "mine.budget.csv", "mine.stations.csv"}


def test_files_as_people_save_them_read_the_same(study, files, tmp_path):
    plain = study(files())
    assert plain.budget["SO2"]["emitted"] == pytest.approx(2 * 1200 * 3 * 24 / 37, rel=1e-13)
    (tmp_path / "study.yaml").write_bytes(("---\n# mine\n" + CASE).replace("\n", " \r\n").encode("utf-8-sig"))
    european = STACKS.replace(",", ";").replace(".", ",").replace("latitude", "Latitude")
    (tmp_path / "stacks.csv").write_bytes(f"Stacks of 2000;;\n\n{european};;;;;\n".encode("utf-8-sig"))
    (tmp_path / "stations.csv").write_text('"Lon"\t"Lat"\t"Station"\r0.5\t40.25\t"Town"')
    assert study("study.yaml", name="saved").files == plain.files


def test_columns_of_words_are_passed_over_and_dates_may_have_slashes(study, files, tmp_path):
    plain = study(files())
    files("  duration:", "  start: 2000/06/21 11:00\n  duration:")
    (tmp_path / "stacks.csv").write_text(STACKS.replace("SO2\n", "SO2,Remarks\n").replace(",2\n", ",2,shut in 2001\n"))
    (tmp_path / "stations.csv").write_text("Country,station,lat,lon\nSpain,Town,40.25,0.5\n")
    wordy = study("study.yaml", name="wordy")
    assert wordy.files == plain.files
    assert "stacks.csv: the column Remarks" in wordy.stderr and "stations.csv: the column Country" in wordy.stderr


def test_a_case_of_endless_aliases_is_refused(hetchem, tmp_path):
    levels = "".join(f"  - &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]\n" for i in range(6))
    (tmp_path / "big.yaml").write_text(f"emissions:\n  - &a0 1\n{levels}")
    assert "at most 50000" in hetchem("big.yaml", status=2).stderr


def test_a_repeated_list_adds_to_the_one_before(hetchem):
    repeated = hetchem("--print-case", "--species", "O3", "--species", "NO,CO", "--ppb", "O3", "--ppb", "NO")
    assert repeated.stdout == hetchem("--print-case", "--species", "O3,NO,CO", "--ppb", "O3,NO").stdout
    assert "[O3, NO, CO]" in repeated.stdout
