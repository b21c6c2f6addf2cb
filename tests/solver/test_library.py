"""The shared library, as a host model meets it."""

import csv
import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LIBRARY = Path(os.environ.get("HETCHEM_BUILD", SOURCE)) / ".libs" / "libhetchem.so"


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_it_links_neither_mpi_nor_starpu():
    linked = output_of("ldd", LIBRARY)
    assert "libglib" in linked
    assert not re.search("libmpi|starpu|hwloc|cuda|OpenCL", linked)


def test_it_exports_what_its_headers_declare_and_no_more():
    headers = "".join(path.read_text() for path in (SOURCE / "include" / "hetchem").glob("*.h"))
    declared = set(re.findall(r"^HC_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert set(output_of("nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY).split()) == declared


def test_the_example_gives_the_bits_of_the_command_line(hetchem, tmp_path):
    example = tmp_path / "cells"
    include, rpath = f"-I{SOURCE / 'include'}", f"-Wl,-rpath,{LIBRARY.parent}"
    output_of("cc", "-Wall", "-Wextra", "-Werror", include, SOURCE / "examples/cells.c", LIBRARY, rpath, "-o", example)
    (tmp_path / "cells.csv").write_text("TEMP\n280\n290\n300\n310\n")
    table = hetchem("box", "--mechanism", "saprc99", "--cells", "cells.csv", "--duration", 3600).stdout
    expected = [float(row["O3"]) for row in csv.DictReader(table.splitlines())]
    assert [float(line.split()[2]) for line in output_of(example).splitlines()] == expected
    assert len(set(expected)) == 4
