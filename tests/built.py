"""The build under test, and how to start its ranks."""

import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HETCHEM_BUILD", SOURCE))
WITH_CUDA = "#define HC_WITH_CUDA" in (BUILD / "config.h").read_text()
WITH_OPENCL = "#define HC_WITH_OPENCL" in (BUILD / "config.h").read_text()


def configured(name):
    """The words that configure gave a variable."""
    return re.search(rf"^{name} =(.*)", (BUILD / "Makefile").read_text(), re.MULTILINE)[1].split()


MPIRUN = configured("MPIRUN")

# Open MPI's settings go by the environment, so that any MPI's launcher takes the same command.
MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
MPI_ENVIRONMENT |= {"OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_orte_execute_quiet": "1"}
# Every rank is on this node, and Open MPI starts much sooner if it looks for no network.
MPI_ENVIRONMENT |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}


def launcher(ranks):
    """What precedes a command that is to run on so many ranks. None runs it alone."""
    return [*MPIRUN, "-n", str(ranks)] if ranks else []


def build_policy(source, folder):
    """Builds a policy as examples/policy does, for the build's StarPU, and returns the environment that loads it."""
    libraries = subprocess.check_output(["ldd", BUILD / "hetchem"], text=True)
    version, place = re.search(r"libstarpu-(1\.\d)\S* => (\S+)/", libraries).groups()
    (folder / "home.c").write_text(source)
    make = ["make", "-s", "-f", SOURCE / "examples/policy/Makefile", f"STARPU=starpu-{version}"]
    subprocess.run(make, cwd=folder, env=os.environ | {"PKG_CONFIG_PATH": f"{place}/pkgconfig"}, check=True)
    return {"STARPU_SCHED_LIB": str(folder / "libhome.so")}
