#!/usr/bin/env python3
"""Times whole `footpoint run` steps beside the plain kernel and peers, on one GPU in one run."""

import argparse
import math
import tempfile
from pathlib import Path

from cluster import write_series
from peers import compare
from runs import BARE_CUBIC, LINEAR, UNCORRECTED, UNSTEADY, Bench, cube

# Each case: its overrides of inputs/abc.toml, and the plain kernel that it is compared with.
SCHEMES = {
    "linear, no mass correction": (LINEAR, "linear"),
    "the same in unsteady flow": (LINEAR + UNSTEADY, "linear"),
    "linear": (LINEAR[:1], "linear"),
    "cubic, no limiter or correction": (BARE_CUBIC, "cubic"),
    "cubic (the default)": ([], "cubic"),
    "quintic": (["scheme.interpolation=quintic"], "cubic"),
}

# Eddies of 13 and 31 cells at 512³, as fast as the flow that they lie on.
ROUGH = [
    "velocity.u=sin(z) + cos(y) + sin(40*x)*cos(40*y) + sin(17*z)",
    "velocity.v=sin(x) + cos(z) - cos(40*x)*sin(40*y) + sin(40*y)*cos(40*z)",
    "velocity.w=sin(y) + cos(x) - cos(40*y)*sin(40*z) + sin(17*x)",
]
PLANE = [
    "grid={ cells = [8192, 8192], lower = [0, 0], upper = ['2*pi', '2*pi'], boundary = 'periodic'}",
    "velocity={ u = 'cos(y)', v = 'sin(x)' }",
    "tracers.dye.initial=1.5 + sin(x) * cos(2*y)",
]


def rate(bench: Bench, shape: list[int], *overrides: str, tracers: int = 1) -> float:
    """Values a second, over enough steps to take half a second or so."""
    steps = min(4000, max(32, round(3e10 / math.prod(shape) / tracers)))
    words = [f"grid.cells={shape}", "time.end=1e4", "output.stride=16", *overrides]
    for n in range(1, tracers):
        words.append(f"tracers.dye{n}.initial=1.5 + sin(x + {n}) * cos(2*y) * sin(3*z)")
        words += [word.replace("dye", f"dye{n}") for word in overrides if word in UNCORRECTED]
    return tracers * bench.rate(*words, f"run.max_steps={steps}")


def schemes(bench: Bench, cells: int) -> None:
    plain = bench.plain_kernel(cells)
    print(f"{plain['device']}, copy {plain['copy_bytes_per_second'] / 1e9:.0f} GB/s\n")
    print("| Case | 10⁹ cells/s | Plain kernel | Ratio |\n|---|---|---|---|")
    for name, (overrides, yardstick) in SCHEMES.items():
        ours, theirs = rate(bench, [cells] * 3, *overrides) / 1e9, plain[yardstick] / 1e9
        print(f"| {name} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |", flush=True)


def inputs(bench: Bench, cells: int) -> None:
    def row(name: str, shape: list[int], *overrides: str, tracers: int = 1) -> None:
        rates = (rate(bench, shape, *overrides, *each, tracers=tracers) for each in (LINEAR, []))
        print(f"| {name} | {' | '.join(f'{value / 1e9:.1f}' for value in rates)} |", flush=True)

    print("| Case | Linear, 10⁹ values/s | Default |\n|---|---|---|")
    usual = [cells] * 3
    for side in (cells // 8, cells // 4, cells // 2, cells, cells * 2):
        row(f"{side}³", [side] * 3)
    for shape in ([250, 333, 97], [333, 401, 129], [2000, 1500, 40]):
        row("×".join(map(str, shape)), shape)
    row("8192², 2D", [8192, 8192], *PLANE)
    row("CFL 0.5", usual, "time.cfl=0.5")
    row("CFL 8", usual, "time.cfl=8")
    row("rough velocity", usual, *ROUGH)
    row("unsteady velocity", usual, *UNSTEADY)
    row("`rk4`", usual, "scheme.trajectory=rk4")
    row("float64", usual, "run.precision=float64")
    row("open faces", usual, "grid.boundary=open")
    row("obstacles", usual, "grid.solid=sin(x) * sin(y) * sin(z) > 0.8")
    row("8 tracers", usual, tracers=8)
    half = [cells // 2] * 3
    row(f"32 tracers, {half[0]}³", half, tracers=32)
    with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
        path = Path(directory) / "series.h5"
        write_series(path, half[0], [0, 1e4])
        row(f"between two records, {half[0]}³", half, f"velocity={{file='{path}', time_units='1'}}")


def start_up(bench: Bench, cells: int) -> None:
    for side in (cells // 8, cells):
        summary = bench.run(cube(side), "run.max_steps=1")
        print(
            f"{side}³ starts in {summary['seconds']['start_up']:.2f} s, "
            f"and takes {summary['memory']['device_bytes'] / side**3:.1f} bytes a cell"
        )


PARTS = {"schemes": schemes, "peers": compare, "inputs": inputs, "start-up": start_up}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--cells", type=int, default=512, help="per side, a multiple of 128")
    options = parser.parse_args()
    for part in options.only:
        PARTS[part](Bench(options.build, options.backend, options.scratch), options.cells)
        print()


if __name__ == "__main__":
    main()
