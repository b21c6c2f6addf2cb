"""The main job by another method: parcels of air are traced back through its wind, and SciPy solves their chemistry.

The job has no mixing, so this is exact but for the grid. The rates are read from KPP's own file of SAPRC-99.
"""

import re
from math import exp, log10

import numpy as np
from kinetics import Problem
from scipy.integrate import solve_ivp

R, AVOGADRO = 8.314462618, 6.02214076e23
START, STEP, TOP = 11 * 3600, 600, 3000
CENTRE, RADIUS = np.array([72e3, 84e3]), 30e3


def table(case, key):
    """One of the printed case's maps from species to numbers."""
    text = re.search(rf"(?m)^( *){key}:.*\n((?:\1 +.*\n)+)", re.sub(r" *#.*", "", case))[2]
    return {name: float(value) for name, value in re.findall(r"(\w+)\"?: ([-+.\de]+)", text)}


def temperature(z):
    return 300 - 6.5e-3 * z


def moles(z):
    """Of air, in a cubic metre."""
    return 101325 / (R * 300) * (temperature(z) / 300) ** (9.80665 * 0.028965 / (R * 6.5e-3) - 1)


def wind(_, at):
    x, _, z = at
    up, wavenumber = z / TOP, 2 * np.pi / 128e3
    speed, heading, phase = 4 + 5 * up, np.radians(50 - 60 * up), wavenumber * (x - CENTRE[0])
    roll, east = 0.02 * moles(0) / moles(z), speed * np.cos(heading)
    return [
        east - roll / wavenumber * np.sin(phase) * 4 * (1 - 2 * up) / TOP,
        speed * np.sin(heading) + east * 6e3 * wavenumber * np.cos(phase),
        roll * np.cos(phase) * 4 * up * (1 - up),
    ]


def bump(at, depth):
    """The shape of the city's sources and of its dome of pollution: 1 on the ground at its centre."""
    return np.prod(np.maximum(0, 1 - np.append((at[:2] - CENTRE) / RADIUS, at[2] / depth) ** 2) ** 2)


def rate_laws(t, air, sun):
    def arrhenius(a, b=0, c=0):
        return a * exp(-b / t) * (t / 300) ** c

    def fall(a0, b0, c0, a1, b1, c1, f):
        low, high = arrhenius(a0, b0, c0) * air, arrhenius(a1, b1, c1)
        return low / (1 + low / high) * f ** (1 / (1 + log10(low / high) ** 2))

    return {
        "SUN": sun,
        "ARR_ab": arrhenius,
        "ARR_abc": arrhenius,
        "ARR_ac": lambda a, c: arrhenius(a, 0, c),
        "FALL": fall,
        "EP2": lambda a0, c0, a2, c2, a3, c3: arrhenius(a0, c0)
        + 1 / (1 / arrhenius(a3, c3) / air + 1 / arrhenius(a2, c2)),
        "EP3": lambda a1, c1, a2, c2: arrhenius(a1, c1) + arrhenius(a2, c2) * air,
    }


def read_equations(path):
    """Each equation's reactants, its products as kinetics.Problem writes them, and its rate's text."""

    def terms(side):
        return [
            (float(count or 1), name) for count, name in re.findall(r"([\d.]*)\s*([A-Za-z]\w*)", side) if name != "hv"
        ]

    found = re.findall(r"<\d+>([^=]*)=([^:]*):([^;]*);", path.read_text())
    return [(terms(left), terms(right), " ".join(rate.split())) for left, right, rate in found]


def react(equations, ppb, z, time):
    """Advances mixing ratios over the step that starts at that time."""
    air = moles(z) * AVOGADRO * 1e-6
    fixed = {"AIR": 1e9, "H2O": 0.018e9 * exp(-z / 2500)} | {name: ppb[name] for name in ("O2", "H2", "CH4")}
    laws = rate_laws(temperature(z), air, (1 + np.cos(np.pi * (((time + STEP / 2) / 3600 - 12) / 7.5) ** 2)) / 2)
    reduced = []
    for left, right, rate in equations:
        reactants = [name for count, name in left for _ in range(int(count))]
        k = (
            eval(rate, laws)
            * (1e-9 * air) ** (len(reactants) - 1)
            * np.prod([fixed.get(name, 1) for name in reactants])
        )
        products = " ".join(f"{count}*{name}" for count, name in right if name not in fixed)
        reduced.append((" ".join(name for name in reactants if name not in fixed), products, k))
    return ppb | Problem(reduced, ppb, STEP).radau(rtol=1e-4, floor=1e-11)[0]


def ozone_at(end, case, equations):
    """In ppb, after the hour, at a place in m."""
    times = STEP * np.arange(6, -1, -1)
    path = solve_ivp(wind, (times[0], 0), end, t_eval=times, rtol=1e-8).y.T[::-1]
    ppb = table(case, "initial")
    for name, excess in table(case, "excess").items():
        ppb[name] = ppb.get(name, 0) + excess * bump(path[0], 1800)
    volume = (16 / 15 * RADIUS) ** 2 * 8 / 15 * 600  # the integral of the sources' shape
    for step, at in enumerate(path[1:]):
        for name, rate in table(case, "emits").items():
            ppb[name] = ppb.get(name, 0) + 1e9 * rate * STEP * bump(at, 600) / volume / moles(at[2])
        ppb = react(equations, ppb, at[2], START + step * STEP)
    return ppb["O3"]
