#!/usr/bin/env python3
"""Times whole `footpoint run` steps beside the plain kernel, on the same GPU in the same run."""

import argparse

from runs import LINEAR, UNCORRECTED, UNSTEADY, Bench, cube

# Each case: its overrides of inputs/abc.toml, and the plain kernel that it is compared with.
CASES = {
    "linear, no mass correction": (LINEAR, "linear"),
    "the same in unsteady flow": (LINEAR + UNSTEADY, "linear"),
    "linear": (LINEAR[:1], "linear"),
    "cubic, no limiter or correction": (["scheme.limiter=false", *UNCORRECTED], "cubic"),
    "cubic (the default)": ([], "cubic"),
    "quintic": (["scheme.interpolation=quintic", "time.end=1"], "cubic"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--cells", type=int, default=512, help="per side, a multiple of 128")
    options = parser.parse_args()

    bench = Bench(options.build, options.backend, options.scratch)
    plain = bench.plain_kernel(options.cells)
    print(f"{plain['device']}, copy {plain['copy_bytes_per_second'] / 1e9:.0f} GB/s\n")
    print("| Case | 10⁹ cells/s | Plain kernel | Ratio |\n|---|---|---|---|")
    for name, (overrides, yardstick) in CASES.items():
        rate = bench.rate(cube(options.cells), *overrides)
        print(
            f"| {name} | {rate / 1e9:.1f} | {plain[yardstick] / 1e9:.1f} "
            f"| {rate / plain[yardstick]:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
