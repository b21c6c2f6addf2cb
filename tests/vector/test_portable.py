"""The vector primitive away from x86's registers: on aarch64, and with several lanes in a device's thread."""

import shutil
import subprocess
import sys

import pytest
from built import BUILD, SOURCE, WITH_OPENCL
from device_checks import assert_no_spills

INCLUDES = [f"-I{SOURCE}", f"-I{SOURCE}/include"]
FLAGS = [*INCLUDES, "-O1", "-D_GNU_SOURCE", "-ffp-contract=off", "-fno-math-errno", "-Wall", "-Werror", "-Wno-psabi"]
BARE = [*FLAGS, "-DBARE", "-include", SOURCE / "tests/vector/bare_unit.h"]
ARM = "aarch64-linux-gnu-gcc"
STUDIES = SOURCE / "examples/vector"


def output_of(*command, status=0):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert result.returncode == status, result.stdout
    return result.stdout


def primitive_tests(folder, compiler, several_lanes):
    """Builds the primitive's own tests for one lane and for four. Four doubles are two NEON registers."""
    for bits in 32, 64:
        for name, lanes, command in ("scalar", 1, [compiler]), ("generic", 4, several_lanes):
            defines = [f"-DHC_BUILD_ISA={name}", f"-DHC_LANES={lanes}", f"-DHC_PRECISION={bits}"]
            output_of(
                *command,
                *BARE,
                *defines,
                "-c",
                SOURCE / "tests/solver/vector_checks.c",
                "-o",
                folder / f"{name}{bits}.o",
            )
    output_of(
        compiler,
        *BARE,
        SOURCE / "tests/solver/test_vector.c",
        *folder.glob("*.o"),
        "-lm",
        "-static",
        "-o",
        folder / "tests",
    )
    return folder / "tests"


@pytest.fixture(scope="module")
def with_cuda_lanes(tmp_path_factory):
    return output_of(primitive_tests(tmp_path_factory.mktemp("lanes"), "cc", ["c++", "-xc++", "-DHC_EMULATED"]))


def test_the_primitive_passes_its_tests_with_the_lanes_of_a_cuda_thread(with_cuda_lanes):
    assert with_cuda_lanes.count("passed:") == 5


def test_the_primitive_passes_its_tests_on_aarch64_with_the_same_bits(with_cuda_lanes, tmp_path):
    assert output_of("qemu-aarch64", primitive_tests(tmp_path, ARM, [ARM])) == with_cuda_lanes


def test_the_studies_match_their_oracles_on_aarch64(tmp_path):
    flags = [*FLAGS, "-DHC_BUILD_ISA=generic", "-DHC_LANES=4", "-fopenmp-simd"]
    output_of(ARM, *flags, "-DAUTOMATIC_FORM", "-c", STUDIES / "plain.c", "-o", tmp_path / "automatic.o")
    output_of(ARM, *flags, *STUDIES.glob("*.c"), tmp_path / "automatic.o", "-lm", "-static", "-o", tmp_path / "studies")
    assert output_of("qemu-aarch64", tmp_path / "studies", "--small").count("GEMM") == 4


def test_the_studies_give_the_bits_of_the_cpu_with_1_2_and_4_lanes_in_an_opencl_thread():
    if not WITH_OPENCL:
        pytest.skip("this needs a build with OpenCL")
    table = output_of(BUILD / "bench/vector/on_device.bin", "opencl", "small").splitlines()
    assert table[1].split() == ["Study", "1", "2", "4"] and len(table) == 12


@pytest.mark.parametrize(
    "source", ["examples/vector/device", "bench/vector/lanes_2", "bench/vector/lanes_4", "examples/vector/twins"]
)
def test_the_studies_compile_for_cuda_without_spills(source):
    assert_no_spills(f"{source}.cu", 4, [64])


def test_every_operation_compiles_for_cuda_with_several_lanes(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("this machine has no nvcc")
    targets = [f"-gencode=arch=compute_80,code=sm_{arch}" for arch in (80, 90)]
    options = ["--fmad=false", "-Xptxas=-v", "-DHC_PRECISION=32", "-DHC_LANES=4", "-fatbin", "-o", tmp_path / "out"]
    report = output_of("nvcc", *INCLUDES, *targets, *options, SOURCE / "tests/vector/every_operation.cu")
    assert report.count(" 0 bytes stack frame") == 2  # the lanes stay in registers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3 3 1\n1 1 1\n", "m.mtx:1: the file must start"),
        ("%%MatrixMarket matrix array real general\n", "m.mtx:1: only real"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 1\n", "m.mtx:4: the file ends early"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 1\n1 4 1\n", "m.mtx:3: the matrix has no such column"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 1\n1 1 1,5\n", "m.mtx:3: there is more on this line"),
    ],
)
def test_the_benchmark_refuses_a_bad_matrix(tmp_path, text, words):
    (tmp_path / "m.mtx").write_text(text)
    assert words in output_of(BUILD / "examples/vector/studies.bin", tmp_path / "m.mtx", status=2)


def test_the_benchmark_takes_a_mechanisms_stoichiometric_matrix(hetchem, tmp_path):
    (tmp_path / "m.kpp").write_text("#DEFVAR A = IGNORE; B = IGNORE;\n#EQUATIONS A + A = B : 1; A + B = 0.5 A + B : 1;")
    described = hetchem("check", "m.kpp", "--json").stdout
    matrix = subprocess.check_output([sys.executable, STUDIES / "stoichiometry.py"], input=described, text=True)
    assert matrix.splitlines()[1:] == ["2 2 3", "1 1 -2.0", "2 1 1.0", "1 2 -0.5"]
    (tmp_path / "m.mtx").write_text(matrix)
    assert "SpMV" in output_of(BUILD / "examples/vector/studies.bin", "--small", tmp_path / "m.mtx")
