"""The build under test, and how to start its ranks."""

import os
import re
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
