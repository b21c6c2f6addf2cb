"""What the tests that play a host model share."""

import csv
import subprocess

from built import BUILD

LIBRARY, WITH_STARPU = BUILD / ".libs/libhetchem.so", BUILD / ".libs/libhetchem-starpu.so"
LINK = (LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}")
STRICT_FORTRAN = ("gfortran", "-std=f2008", "-Wall", "-Werror", "-fcheck=bounds,pointer")


def output_of(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    return result.stdout


def columns_of(table):
    rows = list(csv.DictReader(table.splitlines()))
    return {name: [float(row[name]) for row in rows] for name in rows[0]}


def write_cells(path, columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
