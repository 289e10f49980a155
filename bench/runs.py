"""Runs the program for the benchmarks."""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

UNCORRECTED = ["tracers.dye.conserve=false"]
LINEAR = ["scheme.interpolation=linear", *UNCORRECTED]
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

    def plain_kernel(self, cells: int) -> Any:
        command = [str(self.build / "bin/plain_kernel"), str(cells)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def cube(cells: int) -> str:
    return f"grid.cells={[cells] * 3}"
