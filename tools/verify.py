#!/usr/bin/env python3
"""Reruns the published cases, and rewrites the table and the plot of docs/verification.md."""

import argparse
import csv
import json
import re
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[1]
SCHEMES = ["linear", "cubic", "quintic"]
SIDES = [64, 128, 256, 512]
# The mean errors in Basilisk's src/test/advection.ref, at CFL 0.8.
BASILISK = {64: 1.02e-2, 128: 2.77e-3, 256: 5.23e-4}
CASES = {
    "vortex": "Reversing vortex, 256²",
    "doswell": "Doswell's front, 256²",
    "cone": "Cone, 101²",
    "zalesak": "Slotted disc, 200²",
    "sphere": "Sphere, 59³",
    "leveque": "LeVeque's deformation, 64³",
}
OVERRIDES = {"leveque": ["grid.cells=[64, 64, 64]"]}


@dataclass
class Outcome:
    steps: int
    errors: dict[str, float]
    lowest: float
    peak: float
    mass_change: float
    backend: str


def run_case(program: Path, deck: str, overrides: list[str]) -> Outcome:
    path = ROOT / f"inputs/{deck}.toml"
    ((name, tracer),) = tomllib.loads(path.read_text())["tracers"].items()
    # A deck with no exact solution ends where it began.
    overrides = [*overrides, f"tracers.{name}.exact={tracer.get('exact', tracer['initial'])}"]
    with tempfile.TemporaryDirectory() as directory:
        command = [str(program), "run", str(path)]
        for override in [*overrides, f"output.directory={directory}"]:
            command += ["--set", override]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads((Path(directory) / "summary.json").read_text())
        with open(Path(directory) / "history.csv", newline="") as file:
            rows = list(csv.DictReader(file))
    errors = summary["errors"][name]
    first, last = float(rows[0][f"{name}_mass"]), float(rows[-1][f"{name}_mass"])
    lowest = min(float(row[f"{name}_min"]) for row in rows)
    peak = float(rows[-1][f"{name}_max"])
    # A front's mass is 0, so a change in it has no relative size.
    change = last / first - 1 if abs(first) > 1e-6 else float("nan")
    return Outcome(summary["steps"], errors, lowest, peak, change, summary["backend"])


def table(program: Path, common: list[str]) -> str:
    lines = [
        "| Case | Scheme | Steps | Mean error | Rms | Largest | Lowest value | Final peak | Mass |",
        "|---|---|---|---|---|---|---|---|---|",
    ]
    for deck, title in CASES.items():
        for scheme in SCHEMES[1:]:
            overrides = [*common, *OVERRIDES.get(deck, []), f"scheme.interpolation={scheme}"]
            found = run_case(program, deck, overrides)
            errors = " | ".join(f"{found.errors[norm]:.2e}" for norm in ("l1", "l2", "max"))
            mass = f"{found.mass_change:+.1e}".replace("+nan", "")
            lines.append(
                f"| {title} | {scheme} | {found.steps} | {errors} "
                f"| {round(found.lowest, 30):.3g} | {found.peak:.4f} | {mass} |"
            )
    return "\n".join([*lines, "", f"Backend: `{found.backend}`."])


def plot(program: Path, common: list[str], path: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for index, deck in enumerate(["vortex", "doswell"]):
        axes = figure.add_subplot(1, 2, index + 1)
        for scheme in SCHEMES:
            overrides = [*common, f"scheme.interpolation={scheme}"]
            runs = [run_case(program, deck, [*overrides, f"grid.cells={[n, n]}"]) for n in SIDES]
            axes.loglog(SIDES, [run.errors["l1"] for run in runs], "o-", label=scheme)
        if deck == "vortex":
            axes.loglog(list(BASILISK), list(BASILISK.values()), "ks--", label="Basilisk")
        axes.set(title=CASES[deck].split(",")[0], xlabel="cells a side", ylabel="mean error")
        axes.set_xticks(SIDES, [str(side) for side in SIDES])
        axes.set_xticks([], minor=True)
        axes.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    program, common = options.build / "bin/footpoint", [f"run.backend={options.backend}"]

    results = table(program, common)
    print(results)
    page = ROOT / "docs/verification.md"
    generated = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end of table -->)", re.DOTALL)
    page.write_text(generated.sub(results + "\n", page.read_text()))
    plot(program, common, ROOT / "docs/convergence.png")


if __name__ == "__main__":
    main()
