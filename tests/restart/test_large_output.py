"""Output at sizes where formats and memory matter."""

import shutil

import netCDF4
import pytest


def test_a_variable_over_4_gib(start, tmp_path):
    if shutil.disk_usage(tmp_path).free < 6e9:
        pytest.skip("this machine has no room for 4 GiB")
    try:
        assert start("large.nc", ranks=2, program="tests/restart/large_output.bin").finish() == (0, "")
        with netCDF4.Dataset(tmp_path / "large.nc") as file:
            tile = file["tile"]
            assert tile.shape == (1, 528, 1024, 1024) and list(file["time"][:]) == [7]
            assert (tile[0, :16, :32, :256] == 1).all() and (tile[0, -16:, -32:, -256:] == 4 * 32 * 33).all()
            assert tile[0, 0, 0, 256] == tile[0, -1, -1, -257] == 0
    finally:
        (tmp_path / "large.nc").unlink(missing_ok=True)


def test_species_written_in_batches_keep_their_own_values(hetchem, tmp_path):
    """The checkpoint reads the state by another route than the output does."""
    hetchem("-n", "9x6x2", "--tile", 4, "--duration", 600, "--species", "all", "--checkpoint", "a.ck")
    with netCDF4.Dataset(tmp_path / "hetchem.nc") as output, netCDF4.Dataset(tmp_path / "a.ck") as state:
        species = [name for name, variable in output.variables.items() if variable.ndim == 4]
        assert len(species) == 74
        for name in species:
            assert (output[name][-1] == 1e9 * state[name][:]).all(), name
