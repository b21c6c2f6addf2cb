"""The build under test, and how to start its ranks."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HETCHEM_BUILD", SOURCE))
WITH_CUDA = "#define HC_WITH_CUDA" in (BUILD / "config.h").read_text()
WITH_OPENCL = "#define HC_WITH_OPENCL" in (BUILD / "config.h").read_text()

MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# Every rank is on this node, and Open MPI starts much sooner if it looks for no network.
MPI_ENVIRONMENT |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
