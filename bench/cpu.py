#!/usr/bin/env python3
"""Times `portable` on one core, beside peers that take the same linear step."""

import argparse
import math
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray
from runs import LINEAR, UNCORRECTED, UNSTEADY, Bench, cube
from scipy.ndimage import map_coordinates

Field = NDArray[np.float32]
PEER_STEPS = 3
CASES = {
    "linear, no mass correction": LINEAR,
    "the same in unsteady flow": LINEAR + UNSTEADY,
    "cubic, no limiter or correction": ["scheme.limiter=false", *UNCORRECTED],
    "cubic (the default)": [],
    "the same in unsteady flow ": UNSTEADY,
    "quintic": ["scheme.interpolation=quintic"],
}


def scipy_peer(cells: int) -> tuple[float, Field]:
    index = np.indices((cells,) * 3, dtype="f4")
    z, y, x = (index + 0.5) * np.float32(2 * np.pi / cells)
    velocity = np.array([np.sin(y) + np.cos(x), np.sin(x) + np.cos(z), np.sin(z) + np.cos(y)])
    tracer = 1.5 + np.sin(x) * np.cos(2 * y) * np.sin(3 * z)
    sample = partial(map_coordinates, order=1, mode="nearest", prefilter=False)
    best = math.inf
    for _ in range(PEER_STEPS):
        started = time.perf_counter()
        middle = index - velocity / 2
        tracer = sample(tracer, index - np.array([sample(part, middle) for part in velocity]))
        best = min(best, time.perf_counter() - started)
    return best, tracer


def compiled_peer(build: Path, name: str, cells: int) -> tuple[float, Field]:
    with tempfile.NamedTemporaryFile() as result:
        seconds = subprocess.check_output(
            [build / "bin" / name, str(cells), str(PEER_STEPS), result.name]
        )
        return float(seconds), np.fromfile(result.name, "f4").reshape((cells,) * 3)


def steps_of(cells: int, steps: int) -> list[str]:
    dt = 2 * math.pi / cells
    return [cube(cells), f"time={{ end = {steps * dt}, dt = {dt} }}"]


def time_peers(bench: Bench, cells: int) -> dict[str, float]:
    """No peer wraps round, so results are compared away from the faces."""
    with tempfile.TemporaryDirectory() as out:
        bench.run(*steps_of(cells, PEER_STEPS), *LINEAR, out=Path(out))
        with h5py.File(Path(out) / "snapshot_000001.nc") as snapshot:
            expected = snapshot["dye"][0]
    inside = (slice(3 * PEER_STEPS, -3 * PEER_STEPS),) * 3
    rates = {}
    peers: dict[str, Callable[[int], tuple[float, Field]]] = {
        "Scalar loop": partial(compiled_peer, bench.build, "scalar_loop"),
        "OpenVDB": partial(compiled_peer, bench.build, "openvdb_step"),
        "SciPy": scipy_peer,
    }
    for name, peer in peers.items():
        seconds, result = peer(cells)
        difference = np.abs(result - expected)[inside].max()
        if not difference < 1e-5:
            raise SystemExit(f"{name} differs from Footpoint by {difference}")
        rates[name] = cells**3 / seconds
        print(f"{name}: {rates[name] / 1e6:.3g} million cells/s, within {difference:.0e}")
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=192, help="along a side")
    parser.add_argument("--steps", type=int, default=30)
    Bench.add_options(parser, "portable")
    options = parser.parse_args()
    bench = Bench(options.build, options.backend, options.scratch)
    peers = time_peers(bench, options.cells)
    print(f"\n| Case | 10⁶ cells/s | {' | '.join(peers)} |\n|---|---|{'---|' * len(peers)}")
    for name, overrides in CASES.items():
        rate = bench.rate(*steps_of(options.cells, options.steps), *overrides, runs=3)
        ratios = " | ".join(f"{rate / peer:.1f}" for peer in peers.values())
        print(f"| {name.strip()} | {rate / 1e6:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
