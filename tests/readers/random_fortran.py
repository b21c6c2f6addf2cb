"""Random Fortran functions of one argument, rich in branches, loops and early exits. Their values stay small."""


def value(random, depth, counters):
    leaves = ["x", "a", "b", "v(2)", str(random.randint(1, 5)), f"{random.uniform(0.1, 2):.3f}d0", *counters]
    leaves += [f"v({counter})" for counter in counters]
    if depth == 0:
        return random.choice(leaves)
    left, right = (value(random, random.randrange(depth), counters) for _ in range(2))
    forms = [
        f"({left} + {right})",
        f"({left} - {right}*0.37d0)",
        f"cos(1d0*{left}*{right})",
        f"{left}/(1 + {right}**2)",
        f"min(1d0*{left}, 1d0*{right})",
        f"int(3.1d0*{left} + 0.017d0)/2",
        f"sum(v(1:2)*v(2:3))/9*{left}",
    ]
    return f"({random.choice(forms)})"


def condition(random, counters):
    test = f"{value(random, 1, counters)} {random.choice(['<', '.GE.'])} x*{random.uniform(-2, 3):.5f}d0 + 0.0123d0"
    return f"{test} {random.choice(['.and.', '.or. .not.'])} x > 0.1" if random.random() < 0.3 else test


def block(random, depth, counters):
    lines = []
    for _ in range(random.randint(1, 3)):
        target = random.choice(["a", "b", "f", "v(1)", "v(2:3)"])
        kind = random.random()
        if depth == 0 or kind < 0.3:
            lines.append(f"{target} = 0.5d0*{target} + sin(1d0*{value(random, 2, counters)})")
        elif kind < 0.5:
            jump = random.choice(["exit", "cycle", "return"] if counters else ["return"])
            lines += [f"if ({condition(random, counters)}) then", "f = f + a", jump, "end if"]
        elif kind < 0.6:
            lines.append(f"call nudge({random.choice(['a', 'b', 'v(3)'])}, 0.7d0*x)")
        elif kind < 0.8:
            lines += [f"if ({condition(random, counters)}) then", *block(random, depth - 1, counters)]
            lines += [f"else if ({condition(random, counters)}) then", *block(random, depth - 1, counters)]
            lines += ["else", *block(random, depth - 1, counters), "end if"]
        else:
            counter = f"i{depth}"
            lines += [f"do {counter} = {random.choice(['1, 3', '3, 1, -2'])}"]
            lines += [*block(random, depth - 1, [*counters, counter]), "end do", f"b = b + {counter}*0.1d0"]
    return lines


def functions(random, count):
    """The text of f0, f1 and so on, and of the subroutine that they call."""
    lines = ["subroutine nudge(y, by)", "real*8 y, by", "if (y > by) return", "y = y + by", "end subroutine"]
    for number in range(count):
        lines += [f"function f{number}(x) result(f)", "real*8 x, f, a, b, v(3)", "integer i1, i2, i3"]
        lines += ["f = 1; a = x; b = -x; v = [0.3d0, 0.5d0, 0.9d0]", *block(random, 3, []), *block(random, 3, [])]
        lines += ["f = f + a + b + sum(v)", "end function"]
    return "\n".join(lines) + "\n"
