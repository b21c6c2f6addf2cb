"""Fortran sections, through the installed module and a generated solver's."""

from pathlib import Path

import pytest
from built import BUILD
from host_tools import LINK, output_of

INSTALLED = """use hetchem
type(hc_solver) :: solver
type(hc_mechanism) :: mechanism
real(8) :: tolerances(6) = [1d-4, -1d0, 1d-5, -1d0, 1d-4, -1d0]
"""
CREATE = """call mechanism%load('chapman', status)
associate (each => tolerances(1::2))
  call solver%create(mechanism, status, inputs=['TEMP'], track_fluxes=.true., species_rtol=each)
end associate
"""


@pytest.mark.parametrize(("generated", "level"), [(False, "-O0"), (False, "-O2"), (True, "-O1")])
def test_a_fortran_section_may_have_a_name(hetchem, tmp_path, generated, level):
    head, create, module, link = INSTALLED, CREATE, BUILD / "generated/hetchem.f90", LINK
    if generated:
        hetchem("generate", "chapman", "--name=m", "--input=TEMP", "--fluxes")
        output_of("cc", "-c", "m.c", cwd=tmp_path)
        head, create, module, link = (
            "use m_mod\ntype(m_solver) :: solver\n",
            "call solver%create(status)\n",
            "m_mod.f90",
            ["m.o"],
        )
    output_of("gfortran", level, "-c", module, "-o", "module.o", cwd=tmp_path)
    body = Path(__file__).with_name("sections.f90").read_text()
    for kind in 8, 4:
        declarations = f"{head}integer, parameter :: wp = {kind}\ninteger :: status\n"
        (tmp_path / "host.f90").write_text(f"{declarations}{body}subroutine create()\n{create}end subroutine\nend\n")
        output_of("gfortran", "host.f90", "module.o", *link, "-o", "host", cwd=tmp_path)
        output_of(tmp_path / "host")
