#!/usr/bin/env python3
"""Times steps with a host's velocity beside steps of a deck whose velocity changes too."""

import argparse
import math
import subprocess

from runs import LINEAR, UNSTEADY, Bench, cube

VELOCITY_BYTES = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--cells", type=int, default=512, help="per side")
    options = parser.parse_args()

    bench = Bench(options.build, options.backend, options.scratch)
    command = [str(options.build / "bin/hosted_step"), options.backend, str(options.cells)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    # On a GPU, the deck is charged for reading the velocity once at the copy bandwidth.
    bandwidth = math.inf
    if options.backend == "cuda_texture":
        bandwidth = bench.plain_kernel(options.cells)["copy_bytes_per_second"]
    print("| Scheme | Deck, 10⁶ cells/s | Host | With `fastest` | A new scale at every step |")
    print("|---|---|---|---|---|")
    cases = {"linear, no mass correction": LINEAR, "cubic (the default)": []}
    for (name, overrides), line in zip(cases.items(), lines.splitlines(), strict=True):
        rate = bench.rate(cube(options.cells), *overrides, *UNSTEADY, "time.end=2")
        charged = 1 / (1 / rate + VELOCITY_BYTES / bandwidth)
        ratios = " | ".join(f"{float(hosted) / charged:.2f}" for hosted in line.split())
        print(f"| {name} | {charged / 1e6:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
