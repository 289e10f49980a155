#!/usr/bin/env python3
"""Kills a rank at random moments, resumes on other rank counts, and compares with a whole run."""

import argparse
import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Files are written so often that many kills fall inside a write.
SETTINGS = [
    "grid.cells=[40, 36, 32]",
    "time.cfl=1",
    "output.every=0.1",
    "output.history_steps=2",
    "checkpoint.every_steps=3",
]


class Trial:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.program = str(options.build / "bin/footpoint")
        self.settings = [*SETTINGS, f"run.backend={options.backend}"]
        self.dice = random.Random(options.seed)
        self.whole, self.out = scratch / "whole", scratch / "out"
        self.kills = self.inside_writes = self.runs = 0

    def start(self, ranks: int, directory: Path) -> subprocess.Popen[str]:
        command = [os.environ.get("FOOTPOINT_MPIEXEC", "mpiexec"), "-n", str(ranks), self.program]
        command += ["run", str(ROOT / "inputs/leveque.toml"), "--resume"]
        for setting in [*self.settings, f"output.directory={directory}"]:
            command += ["--set", setting]
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def job(self, directory: Path, delay: float | None) -> bool:
        """Kills a rank this long after the program's first line. Returns whether the run ended."""
        with self.start(self.dice.choice([1, 2, 3, 4, 6]), directory) as launcher:
            assert launcher.stdout is not None
            log = launcher.stdout.readline()
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children")
            ranks = [os.pidfd_open(int(pid)) for pid in children.read_text().split()]
            if delay is not None:
                time.sleep(delay)
                with contextlib.suppress(ProcessLookupError):
                    signal.pidfd_send_signal(self.dice.choice(ranks), signal.SIGKILL)
            log += launcher.communicate(timeout=600)[0]
            for rank in ranks:
                os.close(rank)
        if "damaged" in log or "footpoint:" in log or (delay is None and launcher.returncode != 0):
            sys.exit(f"a job failed:\n{log}")
        if launcher.returncode != 0:
            self.kills += 1
            self.inside_writes += any(directory.glob("*.partial"))
        return launcher.returncode == 0

    def compare(self) -> None:
        names = {file.name for directory in (self.whole, self.out) for file in directory.iterdir()}
        for name in sorted(names - {"summary.json"}):
            files = [str(self.whole / name), str(self.out / name)]
            command = [self.program, "diff"] if name.endswith((".nc", ".h5")) else ["cmp"]
            if subprocess.run(
                [*command, *files], stdout=subprocess.DEVNULL, check=False
            ).returncode:
                sys.exit(f"{name} differs from the unbroken run's, after {self.kills} kills")
        shutil.rmtree(self.out)
        self.runs += 1

    def run(self, kills: int) -> None:
        started = time.monotonic()
        self.job(self.whole, None)
        longest_delay = (time.monotonic() - started) / 6
        while self.kills < kills:
            while not self.job(
                self.out, self.dice.uniform(0, longest_delay) if self.kills < kills else None
            ):
                pass
            self.compare()
        print(
            f"{self.kills} kills, {self.inside_writes} of them inside a write; "
            f"all {self.runs} runs equal the unbroken one"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scratch", type=Path, help="a directory on the file system to test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        Trial(options, Path(scratch)).run(options.kills)


if __name__ == "__main__":
    main()
