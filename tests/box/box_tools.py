"""What the tests of box and check share."""

import csv
import io
import json

import numpy as np

TIGHT = ("--rtol", "1e-9", "--atol", "1e-6")


def columns(text):
    header, *rows = csv.reader(io.StringIO(text))
    return dict(zip(header, np.array(rows, dtype=float).T, strict=True))


def write_table(path, table):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])


def settings(values):
    return [word for name, value in values.items() for word in ("--set", f"{name}={value!r}")]


def survey(hetchem, *arguments):
    return json.loads(hetchem("check", *arguments, "--json").stdout)


def one_line(result):
    """The only message of a run that printed no result."""
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr


def write_kpp(path, equations, variable="A B", fixed="", initial="A = 1.0e9;"):
    """Equation n is on line n + 3."""

    def declare(names):
        return " ".join(f"{name};" if "=" in name else f"{name} = IGNORE;" for name in names.split())

    lines = [f"#DEFVAR {declare(variable)}", f"#DEFFIX {declare(fixed)}", "#EQUATIONS", *equations]
    path.write_text("\n".join([*lines, f"#INITVALUES {initial}", ""]))
    return path.name
