"""Mass-action mechanisms as plain lists, written as KPP files and solved by SciPy."""

import csv
import io
import re
from dataclasses import dataclass

import numpy as np
from scipy.integrate import solve_ivp


@dataclass
class Problem:
    """An equation is (reactants, products, rate constant), each side a string of names. A product may be 0.5*NAME."""

    equations: list
    initial: dict
    duration: float

    @property
    def names(self):
        sides = (side for *both, _ in self.equations for side in both)
        return list(
            dict.fromkeys(name for side in sides for name in re.findall(r"(?<![\w.])[A-Za-z]\w*", side) if name != "hv")
        )

    def write(self, path, inline=""):
        lines = ["#DEFVAR", *(f"{name} = IGNORE;" for name in self.names), inline, "#EQUATIONS"]
        for left, right, rate in self.equations:
            lines.append(f"{' + '.join(left.split())} = {' + '.join(right.split()) or 'PROD'} : {rate};")
        lines += ["#INITVALUES", *(f"{name} = {value!r};" for name, value in self.initial.items()), ""]
        path.write_text("\n".join(lines))
        return path.name

    def scaled(self, factor):
        """The same problem in units that make each concentration that many times larger."""
        equations = [(a, b, k * factor ** (1 - len(a.replace("hv", "").split()))) for a, b, k in self.equations]
        return Problem(equations, {name: value * factor for name, value in self.initial.items()}, self.duration)

    def radau(self, rtol=1e-6, floor=1e-16):
        """Each species' final value and its peak. floor is the absolute tolerance over the largest initial value."""
        index = {name: i for i, name in enumerate(self.names)}
        count, each = len(index), np.arange(len(self.equations))
        factors = np.full((len(each), 3), count)  # the place past the species holds 1
        changes = np.zeros((count, len(each)))
        for r, (left, right, _) in enumerate(self.equations):
            reactants = [index[name] for name in left.split() if name != "hv"]
            factors[r, : len(reactants)] = reactants
            np.add.at(changes[:, r], reactants, -1)
            for coefficient, _, name in (product.rpartition("*") for product in right.split()):
                changes[index[name], r] += float(coefficient or 1)
        k = np.array([rate for *_, rate in self.equations])

        def forcing(_, y):
            return changes @ (k * np.append(y, 1)[factors].prod(axis=1))

        def jacobian(_, y):
            values, partials = np.append(y, 1)[factors], np.zeros((len(each), count + 1))
            for j in range(3):
                partials[each, factors[:, j]] += k * np.delete(values, j, axis=1).prod(axis=1)
            return changes @ partials[:, :count]

        start = np.array([self.initial.get(name, 0.0) for name in index])
        atol = floor * (start.max() or 1)
        path = solve_ivp(forcing, (0, self.duration), start, "Radau", rtol=rtol, atol=atol, jac=jacobian)
        assert path.success, path.message
        return dict(zip(index, path.y[:, -1], strict=True)), dict(zip(index, path.y.max(axis=1), strict=True))


def rows(text):
    """Of a box's output."""
    return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(io.StringIO(text))]


def worst_error(got, final, peaks):
    """Over the species above a millionth of the largest. One below a hundredth of its peak is judged against that."""
    judged = [name for name in final if final[name] > 1e-6 * max(final.values())]
    return max(abs(got[name] - final[name]) / max(final[name], peaks[name] / 100) for name in judged)


def random_problem(seed, count):
    """Every reaction keeps the sum of mass times concentration. Lifetimes span up to ten decades about the duration,
    some reactions have a reverse, and a third of the species start absent."""
    random = np.random.default_rng(seed)
    masses = np.array([1, 1, 2, *random.integers(1, 5, count - 3)])
    duration, decades = 10 ** random.uniform(0, 5), random.uniform(2, 8)

    def rate():
        return float(10 ** random.uniform(-2, decades) / duration)

    def side(mass):
        fitting = np.flatnonzero(masses <= mass)
        first = random.choice(fitting)
        rest = np.flatnonzero(masses == mass - masses[first])
        return [first] if masses[first] == mass else [first, random.choice(rest)] if len(rest) else side(mass)

    equations = []
    for first in [*range(count), *random.integers(0, count, random.integers(1, 2 * count))]:
        left = [first, *random.integers(0, count, random.integers(0, 2))]
        sides = [" ".join(f"S{i}" for i in species) for species in (left, side(masses[left].sum()))]
        equations.append((*sides, rate()))
        if random.random() < 0.25:
            equations.append((*sides[::-1], rate()))
    initial = {f"S{i}": float(10 ** random.uniform(-4, 0)) for i in range(count) if i == 2 or random.random() < 2 / 3}
    return Problem(equations, initial, duration)
