#!/usr/bin/env python3
"""The stepping time that one core needs to reach Basilisk's error in the reversing vortex."""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PyMPDATA import Options, ScalarField, Solver, Stepper, VectorField
from PyMPDATA.boundary_conditions import Constant
from runs import Bench

MEAN_ERROR = 5.23e-4
FOOTPOINT_SIDES = [64, 96, 128, 160, 192, 256]
MPDATA_SIDES = [128, 192, 256, 320, 384]
# Its fastest settings. Without the infinite gauge it takes several times as long, float32 is
# slower, and at a Courant number of 0.95 it is unstable.
MPDATA = {
    "infinite gauge": Options(infinite_gauge=True),
    "non-oscillatory too": Options(infinite_gauge=True, nonoscillatory=True),
}
COURANT = 0.7
Point = tuple[float, float]  # seconds, mean error


def footpoint(bench: Bench, interpolation: str, side: int) -> Point:
    summary = bench.run(
        f"grid.cells={[side, side]}",
        f"scheme.interpolation={interpolation}",
        "output.every=5",
        "tracers.dye.exact=exp(-100 * ((x+0.2)^2 + (y+0.236338)^2))",
    )
    return summary["seconds"]["stepping"], summary["errors"]["dye"]["l1"]


def mpdata(options: Options, side: int) -> Point:
    """Steps follow the speed. Neither compiling nor setting the velocity is timed."""
    faces = np.linspace(0, np.pi, side + 1)
    stream = np.outer(np.sin(faces), np.sin(faces)) * side / np.pi
    shape = np.diff(stream, axis=1), -np.diff(stream, axis=0)
    x, y = np.ix_(*[(np.arange(side) + 0.5) / side - 0.5] * 2)
    start = np.exp(-100 * ((x + 0.2) ** 2 + (y + 0.236338) ** 2))
    walls = (Constant(0), Constant(0))
    tracer = ScalarField(start, options.n_halo, walls)
    flow = VectorField(shape, options.n_halo, walls)
    solver = Solver(Stepper(options=options, grid=(side, side), n_threads=1), tracer, flow)
    # The flow is one pattern times a function of time, so it is two steady legs, out and back.
    travel = 1.5 * 5 / math.pi * side
    steps = math.ceil(travel / COURANT)
    seconds = 0.0
    for sign in (1, -1):
        for axis, part in enumerate(shape):
            solver.advector.get_component(axis)[:] = sign * part * travel / steps
        solver.advance(0)
        started = time.perf_counter()
        solver.advance(steps)
        seconds += time.perf_counter() - started
    return seconds, float(np.abs(solver.advectee.get() - start).mean())


def refine(run: Callable[[int], Point], sides: list[int]) -> list[Point]:
    points = []
    for side in sides:
        points.append(min(run(side) for _ in range(2)))
        if points[-1][1] < MEAN_ERROR and len(points) > 1:
            break
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="a picture of error against time")
    Bench.add_options(parser, "portable")
    arguments = parser.parse_args()
    bench = Bench(arguments.build, arguments.backend, arguments.scratch, "vortex")
    runs = {f"Footpoint, {name}": partial(footpoint, bench, name) for name in ("cubic", "quintic")}
    runs |= {f"PyMPDATA, {name}": partial(mpdata, options) for name, options in MPDATA.items()}

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Seconds", ylabel="Mean error")
    axes.axhline(MEAN_ERROR, color="grey", linewidth=1)
    print("| Code | Seconds |\n|---|---|")
    for name, run in runs.items():
        ours = name.startswith("Footpoint")
        seconds, errors = np.transpose(refine(run, FOOTPOINT_SIDES if ours else MPDATA_SIDES))
        needed = np.exp(np.interp(-np.log(MEAN_ERROR), -np.log(errors), np.log(seconds)))
        print(f"| {name} | {'' if errors[-1] < MEAN_ERROR else 'over '}{needed:.2g} |", flush=True)
        axes.plot(seconds, errors, "o-" if ours else "s--", label=name)
    axes.legend(fontsize="small")
    if arguments.plot:
        figure.savefig(arguments.plot, dpi=100)


if __name__ == "__main__":
    main()
