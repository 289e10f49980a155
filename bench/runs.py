"""Runs the program for the benchmarks."""

import argparse
import json
import math
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]
PEER_STEPS = 3
ROOT = Path(__file__).resolve().parents[1]

UNCORRECTED = ["tracers.dye.conserve=false"]
LINEAR = ["scheme.interpolation=linear", *UNCORRECTED]
BARE_CUBIC = ["scheme.limiter=false", *UNCORRECTED]
UNSTEADY = [
    "velocity.u=(sin(z) + cos(y)) * cos(t/4)",
    "velocity.v=(sin(x) + cos(z)) * cos(t/4)",
    "velocity.w=(sin(y) + cos(x)) * cos(t/4)",
]


@dataclass
class Bench:
    build: Path
    backend: str
    scratch: Path | None
    deck: str = "abc"

    @staticmethod
    def add_options(parser: argparse.ArgumentParser, backend: str = "cuda_texture") -> None:
        parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
        parser.add_argument("--backend", default=backend)
        parser.add_argument("--scratch", type=Path, help="where runs write their files")

    def run(
        self, *overrides: str, ranks: int = 1, out: Path | None = None, loopback: bool = False
    ) -> Any:
        """The summary of the deck with these overrides. It resumes whatever is in `out`."""
        launcher = ["mpiexec", "-n", str(ranks)] if ranks > 1 else []
        command = [
            *launcher,
            str(self.build / "bin/footpoint"),
            "run",
            str(ROOT / f"inputs/{self.deck}.toml"),
            "--resume",
        ]
        environment = os.environ | ({"FOOTPOINT_HALO_LOOPBACK": "1"} if loopback else {})
        with tempfile.TemporaryDirectory(dir=self.scratch) as temporary:
            out = out or Path(temporary)
            for override in [*overrides, f"run.backend={self.backend}", f"output.directory={out}"]:
                command += ["--set", override]
            subprocess.run(command, check=True, env=environment, stdout=subprocess.DEVNULL)
            return json.loads((out / "summary.json").read_text())

    def rate(self, *overrides: str, ranks: int = 1, loopback: bool = False, runs: int = 1) -> float:
        """The best of some runs, in cell updates a second."""
        summaries = (self.run(*overrides, ranks=ranks, loopback=loopback) for _ in range(runs))
        return max(float(summary["cell_updates_per_second"]) for summary in summaries)

    def peer_result(self, cells: int, *overrides: str) -> Field:
        """The tracer after the steps that peers take."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            self.run(*steps_of(cells, PEER_STEPS), *overrides, out=Path(out))
            with h5py.File(Path(out) / "snapshot_000001.nc") as snapshot:
                return np.asarray(snapshot["dye"][0])

    def plain_kernel(self, cells: int) -> Any:
        command = [str(self.build / "bin/plain_kernel"), str(cells)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def cube(cells: int) -> str:
    return f"grid.cells={[cells] * 3}"


def steps_of(cells: int, steps: int) -> list[str]:
    dt = 2 * math.pi / cells
    return [cube(cells), f"time={{ end = {steps * dt}, dt = {dt} }}"]


def abc_fields(cells: int) -> tuple[Field, Field]:
    """w, v and u in cells per step, and the tracer."""
    centres = (np.arange(cells, dtype="f4") + 0.5) * np.float32(2 * np.pi / cells)
    z, y, x = np.ix_(centres, centres, centres)
    parts = np.broadcast_arrays(np.sin(y) + np.cos(x), np.sin(x) + np.cos(z), np.sin(z) + np.cos(y))
    return np.array(parts), 1.5 + np.sin(x) * np.cos(2 * y) * np.sin(3 * z)


def require_same(peer: str, result: Field, expected: Field, margin: int, bound: float) -> float:
    """No peer wraps round, so results are compared `margin` cells from the faces."""
    inside = (slice(margin, -margin),) * 3
    difference = float(np.abs(result[inside] - expected[inside]).max())
    if not difference < bound:
        raise ValueError(f"{peer} differs from Footpoint by {difference}")
    return difference
