#!/usr/bin/env python3
"""Times whole `footpoint run` steps beside the plain kernel, on the same GPU in the same run."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

UNCORRECTED = ["tracers.dye.conserve=false"]
LINEAR = ["scheme.interpolation=linear", *UNCORRECTED]
UNSTEADY = [
    "velocity.u=(sin(z) + cos(y)) * cos(t/4)",
    "velocity.v=(sin(x) + cos(z)) * cos(t/4)",
    "velocity.w=(sin(y) + cos(x)) * cos(t/4)",
]
# Each case: its overrides of inputs/abc.toml, and the plain kernel that it is compared with.
CASES = {
    "linear, no mass correction": (LINEAR, "linear"),
    "the same in unsteady flow": (LINEAR + UNSTEADY, "linear"),
    "linear": (LINEAR[:1], "linear"),
    "cubic, no limiter or correction": (["scheme.limiter=false", *UNCORRECTED], "cubic"),
    "cubic (the default)": ([], "cubic"),
    "quintic": (["scheme.interpolation=quintic", "time.end=1"], "cubic"),
}


def run_rate(build: Path, overrides: list[str], scratch: Path | None) -> float:
    """The cell updates a second that the run reports."""
    with tempfile.TemporaryDirectory(dir=scratch) as directory:
        command = [str(build / "bin/footpoint"), "run", str(ROOT / "inputs/abc.toml")]
        for override in [*overrides, "run.backend=cuda_texture", f"output.directory={directory}"]:
            command += ["--set", override]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads((Path(directory) / "summary.json").read_text())
    return float(summary["cell_updates_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--cells", type=int, default=512, help="per side, a multiple of 128")
    parser.add_argument("--scratch", type=Path, help="where runs write their files")
    options = parser.parse_args()

    plain_kernel = [str(options.build / "bin/plain_kernel"), str(options.cells)]
    plain = json.loads(subprocess.run(plain_kernel, check=True, stdout=subprocess.PIPE).stdout)
    print(f"{plain['device']}, copy {plain['copy_bytes_per_second'] / 1e9:.0f} GB/s\n")
    print("| Case | 10⁹ cells/s | Plain kernel | Ratio |\n|---|---|---|---|")
    for name, (overrides, yardstick) in CASES.items():
        grid = f"grid.cells={[options.cells] * 3}"
        rate = run_rate(options.build, [grid, *overrides], options.scratch)
        print(
            f"| {name} | {rate / 1e9:.1f} | {plain[yardstick] / 1e9:.1f} "
            f"| {rate / plain[yardstick]:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
