#!/usr/bin/env python3
"""Times the Taylor-Green vortex to t = 12, or counts the pressure's iterations on several grids."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from runs import Bench, cube

SMALL_OUTPUT = "output={ fields = ['u'], stride = 8, history_steps = 5 }"
BALLS = "grid.solid=sin(2*x) * sin(2*y) * sin(2*z) > 0.5"
ROUGH = "flow.initial={ u = 'sin(x) + sin(9*x*y)', v = 'y > 0', w = 'sin(40*z*z + x)' }"


def run(bench: Bench, *overrides: str) -> tuple[Any, Any]:
    """The summary and the history."""
    with tempfile.TemporaryDirectory(dir=bench.scratch) as out:
        summary = bench.run(SMALL_OUTPUT, *overrides, out=Path(out))
        return summary, np.genfromtxt(Path(out) / "history.csv", delimiter=",", names=True)


def time_vortex(bench: Bench, cells: int, scheme: str, spectral: Path | None) -> None:
    summary, history = run(bench, cube(cells), f"scheme.interpolation={scheme}")
    time, energy = history["time"], history["energy"]
    dissipation = -np.diff(energy) / np.diff(time)
    peak = dissipation.argmax()
    print(f"{summary['device']}, {cells}³, {scheme}: {summary['steps']} steps")
    print(f"{1e9 / summary['cell_updates_per_second']:.3g} ns per cell and step")
    print(f"{summary['seconds']['stepping']:.3g} s to t = 12")
    print(f"{history['iterations'][1:].mean():.1f} iterations a step")
    print(f"dissipation peaks at {dissipation[peak]:.5f}, t = {time[peak : peak + 2].mean():.2f}")
    if spectral:
        curve = np.loadtxt(spectral)
        worst = np.abs(energy / np.interp(time, curve[:, 0], curve[:, 1]) - 1).max()
        excess = dissipation[peak] / curve[:, 2].max() - 1
        print(f"against the curve: energy within {worst:.2%}, peak {excess:+.1%}")


def count_iterations(bench: Bench, largest: int) -> None:
    print("| Cells | Cold | With obstacles | In a step | With obstacles |\n|---|---|---|---|---|")
    for cells in (side for side in (64, 100, 128, 256, 512) if side <= largest):
        words = [cube(cells), "scheme.interpolation=cubic", "output.history_steps=1"]
        cold, warm = [], []
        for solids in ([], [BALLS]):
            _, history = run(bench, *words, *solids, ROUGH, "run.max_steps=3")
            cold.append(f"{history['iterations'][0]:.0f}")
            warm.append(f"{history['iterations'][1:].max():.0f}")
        print(f"| {cells}³ | {' | '.join(cold + warm)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("task", choices=["vortex", "iterations"])
    parser.add_argument("--cells", type=int, default=512, help="per side")
    parser.add_argument("--scheme", default="quintic")
    parser.add_argument("--spectral", type=Path, help="columns of time, energy and dissipation")
    options = parser.parse_args()

    bench = Bench(options.build, options.backend, options.scratch, "taylor_green")
    if options.task == "vortex":
        time_vortex(bench, options.cells, options.scheme, options.spectral)
    else:
        count_iterations(bench, options.cells)


if __name__ == "__main__":
    main()
