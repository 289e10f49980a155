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
SIDES = [64, 80, 96, 128, 160, 192, 256, 320, 384, 512]
MPDATA = {
    "3 passes, third order": {"n_iters": 3, "third_order_terms": True},
    "infinite gauge": {"infinite_gauge": True},
    "infinite gauge, third order": {"infinite_gauge": True, "third_order_terms": True},
    "the same, non-oscillatory": {
        "infinite_gauge": True,
        "third_order_terms": True,
        "nonoscillatory": True,
    },
}
Point = tuple[float, float]  # seconds, mean error


def footpoint(bench: Bench, interpolation: str, side: int) -> Point:
    summary = bench.run(
        f"grid.cells={[side, side]}",
        f"scheme.interpolation={interpolation}",
        "output.every=5",
        "tracers.dye.exact=exp(-100 * ((x+0.2)^2 + (y+0.236338)^2))",
    )
    return summary["seconds"]["stepping"], summary["errors"]["dye"]["l1"]


def mpdata(options: Options, stepper: Stepper, side: int) -> Point:
    """At a Courant number of 0.95, with steps that follow the speed. Only `advance` is timed."""
    faces = np.linspace(0, np.pi, side + 1)
    stream = np.outer(np.sin(faces), np.sin(faces)) * side / np.pi
    shape = np.diff(stream, axis=1), -np.diff(stream, axis=0)
    x, y = np.ix_(*[(np.arange(side) + 0.5) / side - 0.5] * 2)
    start = np.exp(-100 * ((x + 0.2) ** 2 + (y + 0.236338) ** 2))
    walls = (Constant(0), Constant(0))
    tracer = ScalarField(start.astype("f4"), options.n_halo, walls)
    flow = VectorField(tuple(part.astype("f4") for part in shape), options.n_halo, walls)
    solver = Solver(stepper, tracer, flow)
    # The flow is one pattern times a function of time, so it is two steady legs, out and back.
    travel = 1.5 * 5 / math.pi * side
    steps = math.ceil(travel / 0.95)
    seconds = 0.0
    for sign in (1, -1):
        for axis, part in enumerate(shape):
            solver.advector.get_component(axis)[:] = sign * part * travel / steps
        solver.advance(0)
        started = time.perf_counter()
        solver.advance(steps)
        seconds += time.perf_counter() - started
    return seconds, float(np.abs(solver.advectee.get() - start).mean())


def refine(run: Callable[[int], Point]) -> list[Point]:
    points = []
    for side in SIDES:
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
    for name, settings in MPDATA.items():
        options = Options(**settings, dtype=np.float32)
        runs[f"PyMPDATA, {name}"] = partial(
            mpdata, options, Stepper(options=options, n_dims=2, n_threads=1)
        )

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Seconds", ylabel="Mean error")
    axes.axhline(MEAN_ERROR, color="grey", linewidth=1)
    print("| Code | Seconds |\n|---|---|")
    for name, run in runs.items():
        seconds, errors = np.transpose(refine(run))
        needed = np.exp(np.interp(-np.log(MEAN_ERROR), -np.log(errors), np.log(seconds)))
        print(f"| {name} | {'' if errors[-1] < MEAN_ERROR else 'over '}{needed:.2g} |", flush=True)
        axes.plot(seconds, errors, "o-" if "Footpoint" in name else "s--", label=name)
    axes.legend(fontsize="small")
    if arguments.plot:
        figure.savefig(arguments.plot, dpi=100)


if __name__ == "__main__":
    main()
