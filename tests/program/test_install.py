"""An installation that has been moved runs, and the examples build against it."""

import os
import tarfile

import pytest
from conftest import BUILD, LAUNCHER, execute


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    place = tmp_path_factory.mktemp("package")
    execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", place, cwd=place)
    with tarfile.open(next(place.glob("*.tar.gz"))) as package:
        package.extractall(place / "unpacked")
    return next((place / "unpacked").iterdir()).rename(place / "moved here")


def build_example(prefix, name, tree):
    source = prefix / "share/footpoint/examples" / name
    execute("cmake", "-S", source, "-B", tree, f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", tree)


def test_the_program_runs_with_nothing_from_the_build_tree(prefix, tmp_path):
    program = prefix / "bin/footpoint"
    deck = prefix / "share/footpoint/inputs/vortex.toml"
    assert "finished" in execute(*LAUNCHER, "2", program, "run", deck, cwd=tmp_path)
    assert str(BUILD) not in execute("ldd", program)
    assert str(BUILD) not in (prefix / "lib/cmake/Footpoint/FootpointTargets.cmake").read_text()


def test_the_hosts_in_three_languages(prefix, tmp_path):
    build_example(prefix, "host_solver", tmp_path)
    alone, shared = (execute(*LAUNCHER, ranks, tmp_path / "vortices") for ranks in "13")
    assert alone == shared
    assert "t = 5: mass ratio 1," in alone
    assert "t = 1.00: mass 1.5000" in execute(*LAUNCHER, "2", tmp_path / "drift_c")
    assert "mass 1.5000, at the inlet 0.00" in execute(*LAUNCHER, "2", tmp_path / "drift_fortran")


@pytest.mark.parametrize(
    ("compiler", "standard", "header"),
    [
        ("mpicxx", "c++17", "engine.hpp"),
        ("mpicxx", "c++17", "commands.hpp"),
        ("mpicc", "c99", "footpoint.h"),
    ],
)
def test_a_host_may_keep_an_older_standard(prefix, compiler, standard, header):
    flags = [f"-std={standard}", "-pedantic-errors", "-fsyntax-only", "-DOMPI_SKIP_MPICXX"]
    execute(compiler, *flags, "-I", prefix / "include", prefix / "include/footpoint" / header)


def test_a_backend_built_outside_the_tree_conforms(prefix, tmp_path):
    build_example(prefix, "backend", tmp_path)
    environment = os.environ | {"FOOTPOINT_BACKEND_PATH": str(tmp_path / "lib/footpoint")}
    assert "loops          ready" in execute(prefix / "bin/footpoint", "backends", env=environment)
    # Leaves out the long cases.
    cases = "--gtest_filter=*loops_float32-*Drifts*:*Keeps*:*TakesInflow*"
    report = execute(prefix / "bin/footpoint_conformance", cases, env=environment, cwd=tmp_path)
    assert report.count("[       OK ]") > 30
