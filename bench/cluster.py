#!/usr/bin/env python3
"""Measures how well reading, halo exchange and output hide behind the stepping."""

import argparse
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
from runs import LINEAR, Bench, cube, steps_of

SCHEMES = {"linear": LINEAR, "default": []}


def write_series(path: Path, cells: int, times: list[float]) -> None:
    """The ABC flow, pulsing."""
    centres = (np.arange(cells, dtype="f4") + 0.5) * 2 * np.pi / cells
    z, y, x = np.ix_(centres, centres, centres)
    with h5py.File(path, "w") as file:
        file["time"] = times
        for name, (a, b) in {"u": (z, y), "v": (x, z), "w": (y, x)}.items():
            data = file.create_dataset(name, (len(times), cells, cells, cells), "f4")
            for record in range(len(times)):
                data[record] = np.broadcast_to(
                    (np.sin(a) + np.cos(b)) * (0.8 + 0.2 * math.cos(record)), data.shape[1:]
                )


def read_series(path: Path) -> float:
    started = time.perf_counter()
    with h5py.File(path) as file:
        buffer = np.empty(file["u"].shape[1:], "f4")
        for record in range(len(file["time"])):
            for name in "uvw":
                file[name].read_direct(buffer, np.s_[record])
    return time.perf_counter() - started


def series(bench: Bench, cells: int, steps: int) -> None:
    """Stepping alone is the same run between just two records."""
    dt, records = 2 * math.pi / cells, math.ceil(steps / 20) + 1
    with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
        many, two = Path(directory) / "many.h5", Path(directory) / "two.h5"
        write_series(many, cells, [20 * dt * n for n in range(records)])
        write_series(two, cells, [0, steps * dt])
        for name, scheme in SCHEMES.items():
            deck = [*steps_of(cells, steps), *scheme]
            reading = read_series(many)
            alone, both = (
                cells**3
                * steps
                / bench.rate(*deck, f"velocity={{ file = '{path}', time_units = '1' }}", runs=2)
                for path in (two, many)
            )
            print(
                f"{name}, {records} records: reading {reading:.3g} s, stepping {alone:.3g} s, "
                f"both {both:.3g} s, ratio {both / max(reading, alone):.2f}"
            )


def exchange(bench: Bench, cells: int, steps: int, direct: bool = False) -> None:
    """One rank sends all six faces to itself, through the path that neighbours use."""
    for name, scheme in SCHEMES.items():
        deck = [
            cube(cells),
            *scheme,
            f"run.gpu_aware_mpi={str(direct).lower()}",
            f"run.max_steps={steps}",
            "output.stride=16",
        ]
        alone = bench.rate(*deck)
        hidden, plain = (
            1 - bench.rate(*deck, f"run.overlap={overlap}", loopback=True) / alone
            for overlap in ("true", "false")
        )
        print(
            f"{name}: a step takes {1e3 * cells**3 / alone:.3g} ms alone; the exchange is "
            f"{hidden:.1%} of one with overlap and {plain:.1%} without"
        )


def direct_exchange(bench: Bench, cells: int, steps: int) -> None:
    exchange(bench, cells, steps, direct=True)


def snapshot(bench: Bench, cells: int, steps: int) -> None:
    """The disk has the time of `steps` steps for each snapshot."""
    dt, intervals = 2 * math.pi / cells, 3
    deck = [f"time={{ end = {intervals * steps * dt}, dt = {dt} }}", f"output.every={steps * dt}"]
    stall = bench.run(cube(cells), *deck)["seconds"]["output"] / (intervals + 1)
    print(f"a snapshot stalls stepping for {1e3 * stall:.3g} ms")
    if bench.backend == "cuda_texture":
        copy = 4 * cells**3 / bench.plain_kernel(128)["download_bytes_per_second"]
        print(f"its copy to the host takes {1e3 * copy:.3g} ms, ratio {stall / copy:.2f}")


def scaling(bench: Bench, cells: int, steps: int) -> None:
    """Weak scaling to all cores. Runs that share only the memory system show what that allows."""

    def rate(scheme: list[str], parts: list[int]) -> float:
        ranks = math.prod(parts)
        deck = [
            f"grid.cells={[cells * n for n in parts]}",
            f"grid.upper={[2 * math.pi * n for n in parts]}",
            *scheme,
        ]
        # The timed job resumes, so that no snapshot is being written while it steps.
        with tempfile.TemporaryDirectory(dir=bench.scratch) as out:
            bench.run(*deck, "run.max_steps=0", ranks=ranks, out=Path(out))
            summary = bench.run(*deck, f"run.max_steps={steps}", ranks=ranks, out=Path(out))
        return float(summary["cell_updates_per_second"]) / ranks

    parts = [1, 1, 1]
    while 2 * math.prod(parts) <= len(os.sched_getaffinity(0)):
        parts = [parts[1], parts[2], 2 * parts[0]]
    ranks = math.prod(parts)
    for name, scheme in SCHEMES.items():
        one, together = rate(scheme, [1, 1, 1]), rate(scheme, parts)
        with ThreadPoolExecutor(ranks) as pool:
            apart = list(pool.map(rate, [scheme] * ranks, [[1, 1, 1]] * ranks))
        print(
            f"{name}: {one:.3g} cells/s on one rank, and {together / one:.0%} of that on each "
            f"of {ranks}; as separate runs, {min(apart) / one:.0%} to {max(apart) / one:.0%}"
        )


def resume(bench: Bench, cells: int, steps: int) -> None:
    """A grid too large for the tests must resume to the bits of an unbroken run."""
    deck = [cube(cells), *LINEAR, "output.stride=16"]
    with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
        whole, broken = Path(directory) / "whole", Path(directory) / "broken"
        bench.run(*deck, f"run.max_steps={2 * steps}", out=whole)
        for _ in range(2):
            print(bench.run(*deck, f"run.max_steps={steps}", out=broken)["seconds"])
        last = [max(out.glob("checkpoint_*")) for out in (whole, broken)]
        subprocess.run([bench.build / "bin/footpoint", "diff", *last], check=True)


# Each with the cells along a side, and the steps, that suit a GPU.
MEASURES: dict[str, tuple[Callable[[Bench, int, int], None], int, int]] = {
    "series": (series, 256, 400),
    "exchange": (exchange, 512, 400),
    "direct-exchange": (direct_exchange, 512, 400),
    "snapshot": (snapshot, 512, 400),
    "scaling": (scaling, 128, 40),
    "resume": (resume, 1300, 2),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--cells", type=int, help="along a side")
    parser.add_argument("--steps", type=int)
    Bench.add_options(parser)
    options = parser.parse_args()
    measure, cells, steps = MEASURES[options.measure]
    measure(
        Bench(options.build, options.backend, options.scratch),
        options.cells or cells,
        options.steps or steps,
    )


if __name__ == "__main__":
    main()
