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

import numpy as np
from runs import (
    BARE_CUBIC,
    LINEAR,
    PEER_STEPS,
    UNSTEADY,
    Bench,
    Field,
    abc_fields,
    require_same,
    steps_of,
)
from scipy.ndimage import map_coordinates

CASES = {
    "linear, no mass correction": LINEAR,
    "the same in unsteady flow": LINEAR + UNSTEADY,
    "cubic, no limiter or correction": BARE_CUBIC,
    "cubic (the default)": [],
    "the same in unsteady flow ": UNSTEADY,
    "quintic": ["scheme.interpolation=quintic"],
}


def scipy_peer(cells: int) -> tuple[float, Field]:
    index = np.indices((cells,) * 3, dtype="f4")
    velocity, tracer = abc_fields(cells)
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


def time_peers(bench: Bench, cells: int) -> dict[str, float]:
    expected = bench.peer_result(cells, *LINEAR)
    rates = {}
    peers: dict[str, Callable[[int], tuple[float, Field]]] = {
        "Scalar loop": partial(compiled_peer, bench.build, "scalar_loop"),
        "OpenVDB": partial(compiled_peer, bench.build, "openvdb_step"),
        "SciPy": scipy_peer,
    }
    for name, peer in peers.items():
        seconds, result = peer(cells)
        difference = require_same(name, result, expected, margin=3 * PEER_STEPS, bound=1e-5)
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
