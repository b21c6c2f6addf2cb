"""Builds libhetchem for the Python package, with the project's own configure and make."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

SOURCE = Path(__file__).resolve().parent
NEEDS = "build-essential autoconf automake libtool pkg-config libglib2.0-dev libfyaml-dev"


def copy_sources(to: Path) -> None:
    """configure refuses to build apart from a checkout that has been built in place, so it gets a clean copy."""
    products = shutil.ignore_patterns(".*", "*.o", "*.lo", "*.la", "*.d", "*.bin", "*.nc")
    folders = {rules.relative_to(SOURCE).parts[0] for glob in ("*/*.mk", "*/*/local.mk") for rules in SOURCE.glob(glob)}
    for folder in folders | {"build-aux", "m4"}:
        if (SOURCE / folder).is_dir():
            shutil.copytree(SOURCE / folder, to / folder, ignore=products)
    for pattern in "configure*", "Makefile.am", "*.in", "aclocal.m4":
        for file in SOURCE.glob(pattern):
            shutil.copy2(file, to)


def build_library(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy_sources(Path(folder))
        commands = [] if (SOURCE / "configure").exists() else [["autoreconf", "--install"]]
        commands += [
            ["./configure", "--quiet", "--disable-program", *shlex.split(os.environ.get("HETCHEM_CONFIGURE", ""))],
            ["make", "--silent", f"-j{len(os.sched_getaffinity(0))}", "libhetchem.la"],
        ]
        try:
            for command in commands:
                subprocess.run(command, cwd=folder, check=True)
        except (OSError, subprocess.CalledProcessError) as cause:
            raise SystemExit(f"libhetchem was not built: {cause}\nOn Debian it needs: {NEEDS}") from None
        shutil.copy(Path(folder, ".libs", target.name), target)


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        packages = SOURCE / "bindings/python" if self.editable_mode else Path(self.build_lib)
        build_library(packages / "hetchem/libhetchem.so")


class Compiled(Distribution):
    """The wheel serves one platform."""

    def has_ext_modules(self) -> bool:
        return True


setup(
    version=re.findall(r"AC_INIT\(\[hetchem\], \[(.*?)\]", (SOURCE / "configure.ac").read_text())[0],
    cmdclass={"build_py": BuildWithLibrary},
    distclass=Compiled,
)
