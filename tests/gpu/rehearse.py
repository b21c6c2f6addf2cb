#!/usr/bin/env python3
"""Runs `check-gpu --small` from an archive in a bare root, on the stand-in for CUDA's runtime.

The root has a shell, Python and the C library, no network, and an empty environment. compute-sanitizer is a plain run.
FOLDER keeps the root, with the results in root/results, and the stand-in's kernels for the next rehearsal.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TOOLS = "bash sh env cat cksum cmp cut dirname find grep mkdir mktemp rm sed tee timeout"
FLAGS = ["-shared", "-fPIC", "-w", "-ffp-contract=off", f"-I{SOURCE}", f"-I{SOURCE}/include"]
# Unoptimised and not inlined, kernels compile in a moment.
KERNEL_FLAGS = ["-Dalways_inline=unused", *(f"-D{a}_cmpxchg=__sync_val_compare_and_swap" for a in ("atom", "atomic"))]
SANITIZER = '#!/bin/sh\nwhile [ "$1" != hetchem ]; do shift; done\nexec "$@"\n'
PLAIN_CUDA = """
#include <hetchem/vector/device.h>
#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads)
struct double3 { double x, y, z; };
struct first_axis { unsigned x; };
#define threadIdx first_axis{unsigned(hc_thread())}
#define blockIdx first_axis{unsigned(hc_group())}
#define blockDim first_axis{unsigned(hc_group_size())}
"""
ENTER = """
root=$1
shift
ip link set lo up
for folder in dev proc sys; do mount --rbind "/$folder" "$root/$folder"; done
exec chroot "$root" /usr/bin/env -i PATH=/usr/bin HOME=/tmp "$@"
"""


def build_kernels(stem, text, kernels):
    """Builds STEM.fatbin.so, where the stem ends with the precision, unless it is up to date."""
    bits = stem.name[-2:]
    lines = ['#include "tests/run/cuda_stand_in.h"', "#include <hetchem/vector/flush.h>", "#include <math.h>"]
    lines += ["#define HC_EMULATED", f"#define HC_PRECISION {bits}"]
    lines += ['extern "C" { extern struct hc_emulated_thread hc_emulated; void hc_barrier(void); }']
    lines += ["template <typename T> T atomicAdd(T *sum, T term) { return *sum += term; }"]
    lines += [text if "HC_EMULATED" in text else PLAIN_CUDA + text]
    for kernel in kernels:
        lines += [f'extern "C" bound_kernel bind_{kernel}(void **arguments) {{']
        lines += [f"auto bound = bind_arguments({kernel}, arguments);"]
        lines += ["bound.thread = [run = bound.thread] { HC_FLUSH_IN_SINGLE; run(); }; return bound; }"]
    source, library, code = Path(f"{stem}.cc"), Path(f"{stem}.fatbin.so"), "\n".join(lines)
    if not (library.exists() and source.read_text() == code):
        library.unlink(missing_ok=True)
        source.write_text(code)
        subprocess.run(["g++", *FLAGS, *KERNEL_FLAGS, source, "-o", library], check=True)


def build_stand_in(build, folder):
    folder.mkdir(parents=True, exist_ok=True)
    cuda = Path(re.search(r"^NVCC = (.*)", (build / "Makefile").read_text(), re.MULTILINE)[1]).resolve().parents[1]
    libraries = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0", "cmocka"], text=True).split()
    sources = ["-x", "c", SOURCE / "tests/emulator.c", "-x", "c++", SOURCE / "tests/run/cuda_stand_in.cc"]
    sources += [SOURCE / "tests/gpu/stand_in_extras.cc", *libraries, "-lstdc++", "-Wl,-rpath,/stand-in/lib"]
    subprocess.run(["gcc", *FLAGS, "-O1", f"-I{cuda}/include", *sources, "-o", folder / "stand_in.so"], check=True)
    for fatbin in build.glob("generated/**/*.fatbin"):
        embedded = fatbin.with_name(fatbin.name[: -len("f64.fatbin")] + "text.c").read_text()
        text = bytes(int(digits, 8) for digits in re.findall(r"\\(\d{3})", embedded)).decode()
        kernels = sorted(set(re.findall(r"entry function '(\w+)'", Path(f"{fatbin}.txt").read_text())))
        build_kernels(folder / fatbin.stem, text, kernels)
        shutil.copy(fatbin, folder)
    (folder / "lib").mkdir(exist_ok=True)
    for library in libraries_of(folder / "stand_in.so"):
        if not re.match(r"(libc|libm|ld-linux.*)\.so", library.name):
            shutil.copy(library, folder / "lib")


def libraries_of(program):
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    return [Path(path) for path in re.findall(r"(/\S+) \(0x", listing)]


def make_root(root, archive):
    for folder in ("dev", "proc", "sys", "etc", "tmp", "bin", "usr/bin", "usr/local/cuda/lib64"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    tools = [shutil.which(tool) for tool in TOOLS.split()]
    for program in [*tools, "/usr/bin/python3"]:
        shutil.copy(program, root / "usr/bin")
        for library in libraries_of(program):
            (root / library.parent.relative_to("/")).mkdir(parents=True, exist_ok=True)
            shutil.copy(library, root / library.relative_to("/"))
    shutil.copy(shutil.which("sh"), root / "bin")
    libc = next(library for library in libraries_of(tools[0]) if library.name.startswith("libc.so"))
    for part in ("libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1", "libresolv.so.2"):
        shutil.copy(libc.parent / part, root / libc.parent.relative_to("/"))
    modules = Path("/usr/lib") / Path("/usr/bin/python3").resolve().name
    unused = shutil.ignore_patterns("test", "config-*", "sitecustomize.py")
    shutil.copytree(modules, root / modules.relative_to("/"), ignore=unused, dirs_exist_ok=True)
    (root / "etc/passwd").write_text("root:x:0:0::/tmp:/bin/sh\n")
    (root / "usr/bin/compute-sanitizer").write_text(SANITIZER)
    (root / "usr/bin/compute-sanitizer").chmod(0o755)
    shutil.copy(root / "stand-in/stand_in.so", root / "usr/local/cuda/lib64/libnvrtc.so.13")
    shutil.rmtree(root / "hetchem-gpu", ignore_errors=True)
    subprocess.run(["tar", "-C", root, "-xf", archive], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build that was packed")
    parser.add_argument("archive", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default=".", help="as check-gpu takes it")
    options = parser.parse_args()
    root = options.folder.resolve() / "root"
    build_stand_in(options.build, root / "stand-in")
    make_root(root, options.archive)
    enter = ["unshare", "--map-root-user", "--mount", "--net", "sh", "-ec", ENTER, "-", root]
    # First with no stand-in, whose libraries could hide one that the archive lacks.
    subprocess.run([*enter, "bash", "-c", ". /hetchem-gpu/environment && hetchem --version"], check=True)
    settings = ["LD_PRELOAD=/stand-in/stand_in.so", "STAND_IN_KERNELS=/stand-in", "HETCHEM_DEVICE_SOLVER=thread"]
    with subprocess.Popen(
        [*enter, *settings, "/hetchem-gpu/check-gpu", "--small", "--only", options.only, "/results"]
    ) as run:
        while run.poll() is None:
            for asked in (root / "stand-in").glob("*.text"):
                stem, text = asked.with_suffix(""), asked.read_text()
                asked.unlink()
                try:
                    build_kernels(stem, text, ["solve_cells"])
                finally:
                    Path(f"{stem}.fatbin").write_text(stem.name)
            time.sleep(0.1)
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
