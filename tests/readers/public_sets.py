"""The conditions under which the public mechanisms are compared with KPP. Each value follows from its name."""

import zlib

ENTRY_FILES = {
    "wrf_radm2": "radm2.kpp",
    "wrf_racm": "racm.kpp",
    "wrf_cbmz_bb": "cbmz_bb.kpp",
    "wrf_mozart": "mozart.kpp",
    "wrf_saprc99": "saprc99.kpp",
    "mcm_cri_subset": "CRI_subset.kpp",
}
MAJOR_SPECIES = {"O3": 1e12, "NO": 5e10, "NO2": 1e11, "CO": 3e12}
HOST = {"TEMP": 281.0, "C_M": 2.1e19, "M": 2.1e19, "O2": 4.4e18, "N2": 1.64e19, "rc_n2o5": 1e-4}
HOST |= {"C_H2O": 2.5e17, "H2O": 2.5e17}


def spread(name):
    return 1 + zlib.crc32(name.upper().encode()) % 100


def conditions(survey):
    """Values for what `check --json` finds missing, which beyond HOST are photolysis rates, and for every species."""
    values = {name: HOST.get(name, spread(name) / 1e5) for name in survey["missing"]}
    return values | {name: MAJOR_SPECIES.get(name, 1e7 * spread(name)) for name in survey["variable_species"]}
