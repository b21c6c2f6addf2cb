#!/usr/bin/env python3
"""Counts instructions and memory traffic in the machine code for an H100, and models the kernels' speed from them.

It needs nvcc, NVRTC and nvdisasm, a build with `make bench/gpu/solver-image`, and no GPU. The counts are exact for
straight code. The speeds are modelled, not measured; docs/gpu-strategies.md gives the assumptions.
"""

import argparse
import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

MULTIPROCESSORS, HERTZ, REGISTERS, SHARED_BYTES, BYTES_A_SECOND = 132, 1.755e9, 65536, 228 << 10, 3e12
# In cycles: an instruction of straight code and of ordinary code, a barrier with the load after it, device memory.
STRAIGHT, ORDINARY, BARRIER, MEMORY = 2, 4, 100, 600
ISSUED = 2  # instructions a cycle where many warps compete, of a possible 4
BUSY_LANES = 0.85
RATE_OPERATION = 40  # instructions of the interpreter for each operation of the rate constants
PLAIN_STEP = 5000  # instructions of a team's step outside its rounds


@dataclass
class Code:
    """A function's instructions, and the ranges of its loops."""

    lines: list[str] = field(default_factory=list)
    loops: list[range] = field(default_factory=list)


def count(lines: list[str], opcodes: str) -> int:
    return sum(bool(re.match(rf"(@\S+ )?({opcodes})\b", line)) for line in lines)


def disassemble(nvdisasm: str, cubin: Path) -> dict[str, Code]:
    functions: dict[str, Code] = {}
    labels: dict[str, int] = {}
    code = Code()
    for line in subprocess.check_output([nvdisasm, "-c", cubin], text=True).splitlines():
        if re.fullmatch(r"[$\w]+:", line):
            code, labels = functions.setdefault(line[:-1], Code()), {}
        elif re.fullmatch(r"\.L_x_\d+:", line):
            labels[line[:-1]] = len(code.lines)
        elif instruction := re.match(r"\s+/\*[0-9a-f]+\*/\s+(.*?) *(;|\(\*)", line):
            code.lines.append(instruction[1])
            if (branch := re.search(r"BRA.*(\.L_x_\d+)", line)) and branch[1] in labels:
                code.loops.append(range(labels[branch[1]], len(code.lines)))
    return functions


def compile_for_h100(source: str, bits: int, kernel: str, cubin: Path) -> int:
    """Returns the kernel's registers."""
    options = ["-x", "cu", "-std=c++17", "--fmad=false", f"--ftz={str(bits == 32).lower()}", f"-DHC_PRECISION={bits}"]
    options += ["-arch=sm_90", "-cubin", "-Xptxas=-v", f"-I{SOURCE}", f"-I{SOURCE}/include", "-o", str(cubin)]
    report = subprocess.check_output(["nvcc", *options, SOURCE / source], stderr=subprocess.STDOUT, text=True)
    return int(re.findall(r"Used (\d+) registers", report[report.index(f"'{kernel}'") :])[0])


def phases_of(code: Code, warps: int, phases: int) -> list[list[list[str]]]:
    """Each phase's instructions on each warp. Barriers named by a register serve only warps that have diverged."""
    ends = [i + 1 for i, line in enumerate(code.lines) if re.fullmatch(r"BAR.SYNC\S* 0x0", line)]
    if len(ends) != warps * phases:
        raise SystemExit("the compiler has merged the warps' code, which this script cannot follow")
    shares = [code.lines[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]
    return [shares[phase::phases] for phase in range(phases)]


def set_up_cycles(shape: dict[str, int]) -> float:
    """For one cell's rate constants, with 32 cells to a warp."""
    return shape["rate_operations"] * RATE_OPERATION / 32 / ISSUED


def report_speed(label: str, cycles: float, shape: dict[str, int], options: argparse.Namespace) -> None:
    rate = MULTIPROCESSORS * HERTZ / (cycles + set_up_cycles(shape) / options.steps)
    print(f"  {label}: {cycles:.0f} cycles a cell and step, {rate / 1e6:.0f} million steps a second (modelled)")


def model_generated(options: argparse.Namespace, precision: str, cubin: Path) -> dict[str, int]:
    command = [options.build / "bench/gpu/solver-image", options.mechanism, precision, "90", cubin]
    built = subprocess.run(command, capture_output=True, text=True, check=True)
    shape: dict[str, int] = json.loads(built.stdout)
    code = disassemble(options.nvdisasm, cubin)
    warps, value_bytes = -(-shape["threads"] // 32), 8 if precision == "double" else 4
    passes = -(-shape["cells"] * value_bytes // 128)  # of shared memory, for one instruction
    registers, spilled = re.findall(r"Used (\d+) reg", built.stderr)[0], re.findall(r"(\d+) bytes spill", built.stderr)
    print(f"generated, {precision}: {shape['cells']} cells in {shape['shared_bytes']} bytes, {registers} registers,")
    print(f"  {sum(map(int, spilled))} bytes spilled, {sum(len(c.lines) for c in code.values()) // 64} KB of code")

    # Each instruction of the step counts once, in every warp: both sides of a branch, and a change of cell.
    step = code["solve_cells"].lines
    instructions, shared = warps * len(step), warps * count(step, "LDS|STS") * value_bytes // 4
    print(f"  step: {len(step)} instructions a warp, {count(step, 'LDG|STG')} of them on device memory")
    barriers = count(step, "BAR") + shape["stages"]
    cycles = dict.fromkeys((2.0, 1.0, 0.5), float(ORDINARY * len(step) + BARRIER * barriers + 4 * MEMORY))
    parts = ("forcing", shape["forcings"], 1), ("factor", 1, shape["factor_phases"])
    for part, calls, phases in (*parts, ("solve", shape["stages"] + 1, shape["solve_phases"])):
        function = next(c for name, c in code.items() if f"{part}_share" in name)
        total, accesses = 0, 0
        for shares in phases_of(function, warps, phases):
            issued, moved = sum(map(len, shares)), passes * sum(count(share, "LDS|STS") for share in shares)
            total, accesses = total + issued, accesses + moved
            for fetched in cycles:
                cycles[fetched] += calls * (BARRIER + max(STRAIGHT * max(map(len, shares)), moved, issued / fetched))
        print(f"  {part}: {calls} x {total} instructions in {phases} phases, {accesses} cycles of shared memory,")
        print(f"    {count(function.lines, 'LDG|STG|LDL|STL|LD|ST')} accesses to device memory")
        instructions, shared = instructions + calls * total, shared + calls * accesses
    cell_bytes = 2 * (shape["reactions"] + shape["species"]) * value_bytes
    print(
        f"  a cell and step: {instructions // shape['cells']} instructions, {shared * 128 // shape['cells']} bytes of"
    )
    print(f"    shared memory; a cell and call: {cell_bytes} bytes of state and rate constants in device memory")
    for fetched, total_cycles in cycles.items():
        label = f"fetching {fetched:g} instructions a cycle"
        report_speed(label, total_cycles / shape["cells"] / BUSY_LANES, shape, options)
    return shape


def model_team(options: argparse.Namespace, shape: dict[str, int], cubin: Path) -> None:
    registers = compile_for_h100("codelets/solver/solver_team.cu", 64, "solve_cells", cubin)
    code = disassemble(options.nvdisasm, cubin)["solve_cells"]
    loops = [code.lines[loop.start : loop.stop] for loop in code.loops]
    lengths = [len(loop) for loop in loops if count(loop, "CCTL") == 1 and count(loop, "BAR") == 1]
    length = sum(lengths) / len(lengths)
    rounds = shape["forcings"] * shape["team_forcing"] + shape["team_factor"]
    rounds += (shape["stages"] + 1) * shape["team_solve"]
    cells = min(SHARED_BYTES // (shape["team_slots"] * 8 + 1024), REGISTERS // 32 // (-(-registers // 8) * 8))
    print(f"team, double: {registers} registers, {cells} cells,")
    print(f"  {rounds} rounds a step, of {min(lengths)} to {max(lengths)} instructions")
    latency = rounds * (STRAIGHT * length + BARRIER) + ORDINARY * PLAIN_STEP
    report_speed(
        "bound by latency or issue", max(latency / cells, (rounds * length + PLAIN_STEP) / ISSUED), shape, options
    )


def model_gas(options: argparse.Namespace, cubin: Path) -> None:
    """A group of two warps streams a pencil of 4 x 4 cells, in briquettes of 4 planes, with two more to fill up."""
    registers = compile_for_h100("ppm/gas/gas.cu", 32, "hc_one_fluid_f32", cubin)
    code = disassemble(options.nvdisasm, cubin)["hc_one_fluid_f32"]
    loop = max(code.loops, key=len)
    groups = REGISTERS // 64 // (-(-registers // 8) * 8)
    print(f"one fluid, single: {registers} registers, {groups} groups, {len(loop)} instructions a briquette and warp")
    briquette = ORDINARY * len(loop) + BARRIER * count(code.lines[loop.start : loop.stop], "BAR") + MEMORY
    briquette = max(briquette, groups * 2 * len(loop) // ISSUED)
    for tile in (32, 64, 128):
        cycles = (tile / 4 + 2) * briquette + ORDINARY * (len(code.lines) - len(loop))
        sweep = cycles / (groups * 16 * tile) / MULTIPROCESSORS / HERTZ
        moved = 5 * 4 * (2 + 3 * 8 / tile)  # the state both ways; halos are read, written and read
        rate = 1 / (3 * (sweep + moved / BYTES_A_SECOND))
        print(
            f"  tiles of {tile}: {3 * moved:.0f} bytes an update, {rate / 1e6:.0f} million updates a second (modelled)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path.cwd())
    parser.add_argument("--nvdisasm", default="nvdisasm")
    parser.add_argument("--mechanism", default="saprc99")
    parser.add_argument("--steps", type=float, default=6, help="of a cell in a call, which share its rate constants")
    parser.add_argument(
        "parts", nargs="*", default=["double", "team", "mixed", "single", "gas"], help="team follows double"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernel.cubin"
        for precision in ("double", "mixed", "single"):
            if precision in options.parts:
                shape = model_generated(options, precision, cubin)
                if precision == "double" and "team" in options.parts:
                    model_team(options, shape, cubin)
        if "gas" in options.parts:
            model_gas(options, cubin)


if __name__ == "__main__":
    main()
