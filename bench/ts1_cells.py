#!/usr/bin/env python3
"""Writes ts1.json and ts1-cells.csv, a workload for compare.py, into the working folder.

Both come from the TS1 example in NCAR's `musica` package. Its one cell is spread over temperatures, hours of the day
and two decades of pollution, spun up for an hour, and then disturbed by a pulse of emissions, as a 3-D model's are.
"""

import argparse
import csv
import json
import shutil
from pathlib import Path

import micm
import numpy as np
from compare import output_of, read_columns
from micm import Columns

POLLUTANTS = ("NO", "NO2", "CO", "SO2", "ISOP", "C2H4", "C3H6", "BIGALK", "TOLUENE", "XYLENES", "CH2O")
MECHANISM, CELLS = Path("ts1.json"), Path("ts1-cells.csv")


def example_cell(path: Path) -> dict[str, float]:
    cell = {}
    for name, *numbers in csv.reader(path.read_text().splitlines()):
        if name.startswith("SURF."):
            cell[f"{name}.effective radius [m]"] = float(numbers[0])
            cell[f"{name}.particle number concentration [# m-3]"] = float(numbers[1])
        elif not name.startswith("ENV."):
            cell[name.removeprefix("CONC.")] = float(numbers[0])
    return cell


def write_cells(cells: Columns) -> None:
    np.savetxt(CELLS, np.array(list(cells.values())).T, delimiter=",", header=",".join(cells), comments="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=256, help="cells (256)")
    parser.add_argument("--hetchem", default="./hetchem", help="the program (./hetchem)")
    options = parser.parse_args()
    example = Path(micm.package().__file__).parent / "configs" / "v1" / "ts1"
    shutil.copyfile(example / "ts1.json", MECHANISM)

    random = np.random.default_rng(1)
    survey = json.loads(output_of([options.hetchem, "check", str(MECHANISM), "--json"]))
    cell = example_cell(example / "initial_conditions.csv")
    # The example leaves out the stratosphere's heterogeneous rates, which MICM then takes as zero.
    cells = {
        name: np.full(options.count, cell.get(name, 0.0)) for name in survey["variable_species"] + survey["inputs"]
    }
    cells["TEMP"] = random.uniform(250, 305, options.count)
    cells["PRESS"] = np.full(options.count, 101325.0)
    sun = np.maximum(0, np.cos(random.uniform(0, 2 * np.pi, options.count)) + 0.38) / 1.38
    pollution = 10 ** random.uniform(-1, 1, options.count)
    for name in cells:
        cells[name] *= sun if name.startswith("PHOTO.") else pollution if name in POLLUTANTS else 1
    pulse = {name: 0.2 * cells[name] for name in POLLUTANTS}
    write_cells(cells)
    spin_up = [options.hetchem, "box", "--mechanism", str(MECHANISM), "--cells", str(CELLS), "--duration", "3600"]
    for name, values in read_columns(output_of(spin_up)).items():
        cells[name] = np.maximum(values, 0) + pulse.get(name, 0)
    write_cells(cells)


if __name__ == "__main__":
    main()
