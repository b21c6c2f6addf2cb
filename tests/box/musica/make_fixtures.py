"""Remakes micm.json: what MICM computes, at tight tolerances, from conditions of our own.

    pip install musica
    PYTHONPATH=bench python3 tests/box/musica/make_fixtures.py ./hetchem ../shared/mechanisms

hetchem only lists the names that need a value. Chapman and TS1 are NCAR's files, which are read in place.
"""

import json
import subprocess
import sys
import zlib
from pathlib import Path

import micm
import numpy as np

HERE = Path(__file__).parent
DURATION = 600.0
AIRS = [(291.0, 98000.0), (228.0, 9000.0)]  # K, Pa
MIXING_RATIOS = {"O2": 0.21, "N2": 0.78, "H2O": 2e-3, "O3": 6e-8, "CO": 1e-7, "CH4": 1.8e-6, "NO2": 2e-9, "NO": 1e-9}


def spread(name, lowest, highest):
    """A number between two powers of ten that depends on the name alone."""
    return 10 ** (lowest + (highest - lowest) * zlib.crc32(name.encode()) / 2**32)


def condition(name, temperature, pressure):
    if name in ("TEMP", "PRESS"):
        return temperature if name == "TEMP" else pressure
    if name.startswith("SURF."):
        return spread(name, -7.5, -6.5) if "radius" in name else spread(name, 8, 10)
    if name.startswith(("PHOTO.jo2", "PHOTO.jO2", "PHOTO.jh2o_", "EMIS.")):
        return spread(name, -12, -11)
    if name.startswith(micm.INPUT_PREFIXES):
        return spread(name, -6, -2.5)
    return MIXING_RATIOS.get(name, spread(name, -13, -9.5)) * pressure / (8.314 * temperature)


def fixture(hetchem, config):
    survey = json.loads(subprocess.check_output([hetchem, "check", config, "--json"]))
    names = survey["variable_species"] + survey["inputs"]
    cells = {name: [float(f"{condition(name, *air):.4g}") for air in AIRS] for name in names}
    problem = micm.Problem(config, survey["variable_species"], {name: np.array(v) for name, v in cells.items()})
    run = micm.Run(problem, micm.Setting("rosenbrock_standard_order", 1), rtol=1e-10, atol=1e-26, first_step=1e-9)
    run.solve(DURATION)
    final = {name: [float(f"{value:.9g}") for value in values] for name, values in run.concentrations().items()}
    return {"cells": cells, "final": final}


def main(hetchem, public):
    configs = {
        "every_type": HERE / "every_type.yaml",
        "chapman_v0": Path(public, "musica_chapman_v0/config.json"),
        "chapman_v1": Path(public, "musica_chapman_v1/config.json"),
        "ts1": Path(public, "musica_ts1_v1/ts1.json"),
    }
    fixtures = {"made_by": f"MICM, through musica {micm.package().__version__}", "duration": DURATION}
    fixtures |= {name: fixture(hetchem, config) for name, config in configs.items()}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fixtures.items())
    (HERE / "micm.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
