"""Runs the built program as a user would. CTest says where the build and mpiexec are."""

import csv
import json
import os
import subprocess
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FOOTPOINT_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("FOOTPOINT_DATA", ROOT.parent / "shared" / "data")).resolve()
PROGRAM = BUILD / "bin" / "footpoint"
LAUNCHER = [os.environ.get("FOOTPOINT_MPIEXEC", "mpiexec"), "-n"]
TIME_LIMIT = 300 * int(os.environ.get("FOOTPOINT_TEST_SLOWDOWN", "1"))


# For cases that would take the mock of CUDA minutes.
real_backends = pytest.mark.parametrize("backend", ["portable", "cuda_texture"], indirect=True)


def execute(*command, status=0, **options):
    """Returns all that was printed. The time limit catches a rank left hanging."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT,
        check=False,
        **options,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


class Workspace:
    """A directory with one deck in it."""

    def __init__(self, path):
        self.path = path
        self.environment = dict(os.environ)

    def write(self, text, name="deck.toml"):
        (self.path / name).write_text(text, encoding="utf-8")

    def command(self, *arguments, ranks=1):
        return [*([*LAUNCHER, str(ranks)] if ranks > 1 else []), str(PROGRAM), *map(str, arguments)]

    def call(self, *arguments, ranks=1, status=0):
        command = self.command(*arguments, ranks=ranks)
        return execute(*command, status=status, cwd=self.path, env=self.environment)

    def on_deck(self, command, *words, **options):
        """A word of the form key=value becomes a --set."""
        arguments = [
            part for word in words for part in (["--set", word] if "=" in word else [word])
        ]
        return self.call(command, "deck.toml", *arguments, **options)

    def run(self, *words, **options):
        return self.on_deck("run", *words, **options)

    def use_test_backends(self):
        self.environment["FOOTPOINT_BACKEND_PATH"] = str(BUILD / "lib" / "test_backends")

    def use_faulty_backend(self, fault):
        self.use_test_backends()
        self.environment["FAULT"] = fault

    def files(self, pattern="*", directory="out"):
        return sorted((self.path / directory).glob(pattern))

    def contents(self, directory="out"):
        return {file.name: file.read_bytes() for file in self.files("*", directory)}

    def field(self, name, index=-1, directory="out"):
        with h5py.File(self.files("snapshot_*.nc", directory)[index]) as snapshot:
            return snapshot[name][0]

    def record(self, directory="out"):
        """All that two runs of one deck must share, bit for bit."""
        record = {
            name: (self.path / directory / name).read_text()
            for name in ("history.csv", "series.xmf")
        }
        for file in self.files("snapshot_*.nc", directory):
            with h5py.File(file) as snapshot:
                record |= {(file.name, name): data[()].tobytes() for name, data in snapshot.items()}
        return record

    def summary(self, directory="out"):
        return json.loads((self.path / directory / "summary.json").read_text())

    def history(self, directory="out"):
        with open(self.path / directory / "history.csv", encoding="utf-8", newline="") as file:
            return [
                {key: float(value) for key, value in row.items()} for row in csv.DictReader(file)
            ]


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def backend_states():
    listing = subprocess.run(
        [PROGRAM, "backends"], capture_output=True, text=True, check=True
    ).stdout
    return dict(line.split(maxsplit=1) for line in listing.splitlines())


@pytest.fixture
def gpu(backend_states):
    state = backend_states["cuda_texture"]
    if not state.startswith("ready"):
        stop = pytest.fail if "FOOTPOINT_REQUIRE_GPU" in os.environ else pytest.skip
        stop(f"needs a GPU, and cuda_texture is {state}")


@pytest.fixture(params=["portable", "cuda_texture", "simulated_gpu"])
def backend(request):
    """The override that selects each backend in turn."""
    if request.param == "cuda_texture":
        request.getfixturevalue("gpu")
    elif request.param == "simulated_gpu":
        request.getfixturevalue("work").use_test_backends()
    return f"run.backend={request.param}"


@pytest.fixture
def real_file():
    def find(name):
        if not (DATA / name).exists():
            pytest.skip(f"needs {name}; set FOOTPOINT_DATA to its directory")
        return DATA / name

    return find
