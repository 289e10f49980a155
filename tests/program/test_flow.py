"""What a solved flow computes and writes."""

import numpy as np
import pytest
import xarray
from conftest import real_backends
from decks import example
from scipy.interpolate import RectBivariateSpline

PERIODIC = """
grid = { cells = [48, 48], lower = [0, 0], upper = ["2*pi", "2*pi"], boundary = "periodic" }
time = { end = 0.5 }
run = { backend = "portable" }
flow = { viscosity = 0.1, initial = { u = "sin(x) * cos(y)", v = "-cos(x) * sin(y)" } }
"""

STRATIFIED = """
grid.cells = [12, 24]
grid.lower = [0, -1]
grid.upper = [1, 1]
grid.boundary = { x = "periodic", y = "wall" }
time = { end = 30 }
run = { backend = "portable" }
flow = { force = { v = "-9.8 - 100 * weight" } }
tracers.weight.initial = "-y"
output.history_steps = 1
"""


def column(work, name):
    return np.array([row[name] for row in work.history()])


def last_snapshot(work):
    return xarray.load_dataset(work.files("*.nc")[-1]).isel(time=0)


def test_the_quantities_of_a_vortex(work):
    work.write(PERIODIC)
    work.run()
    assert set(last_snapshot(work)) == {"u", "v"}
    work.run("--overwrite", "output.fields=['pressure', 'vorticity', 'q_criterion']")
    data = last_snapshot(work)
    x, y, decay = data.x, data.y, np.exp(-0.1)
    pressure = (np.cos(2 * x) + np.cos(2 * y)) / 4
    assert abs(data.pressure - pressure * decay**2).max() < 0.004
    assert abs(work.field("pressure", 0) - pressure).max() < 0.004
    assert abs(data.vorticity - 2 * np.sin(x) * np.sin(y) * decay).max() < 0.015
    assert abs(data.q_criterion + 2 * pressure * decay**2).max() < 0.015
    assert column(work, "energy")[-1] == pytest.approx(decay**2 / 4, rel=0.002)
    assert column(work, "enstrophy")[-1] == pytest.approx(decay**2 / 2, rel=0.003)
    assert column(work, "divergence").max() <= 1e-5


def test_the_vorticity_of_a_beltrami_flow_is_its_velocity(work):
    work.write(example("taylor_green"))
    work.run(
        "grid.cells=[40, 44, 48]",
        "run.max_steps=0",
        "flow.initial={ u = 'sin(z) + cos(y)', v = 'sin(x) + cos(z)', w = 'sin(y) + cos(x)' }",
        "output.fields=['u', 'v', 'w', 'vorticity', 'vorticity_x', 'vorticity_y', 'vorticity_z']",
    )
    data = last_snapshot(work)
    for component, axis in zip("uvw", "xyz", strict=True):
        assert abs(data[f"vorticity_{axis}"] - data[component]).max() < 0.01
    assert abs(data.vorticity - np.sqrt(data.u**2 + data.v**2 + data.w**2)).max() < 0.02


@real_backends
def test_the_cavity_matches_botella_and_peyret(work, backend):
    work.write(example("cavity"))
    work.run(backend)
    data = last_snapshot(work)
    u, v = (RectBivariateSpline(data.y, data.x, data[name]) for name in "uv")
    assert u([0.1016, 0.1719, 0.5, 0.8516], 0.5).ravel() == pytest.approx(
        [-0.3004561, -0.3885691, -0.0620561, 0.3372212], abs=0.003
    )
    assert v(0.5, [0.1563, 0.5, 0.8594, 0.9063]).ravel() == pytest.approx(
        [0.3769189, 0.0257995, -0.4264545, -0.5264392], abs=0.003
    )


def test_an_inviscid_flow_keeps_its_energy(work):
    work.write(PERIODIC)
    work.run("flow.viscosity=0", "flow.initial.u=1 + sin(x) * cos(y)", "time.end=30")
    assert column(work, "energy") == pytest.approx(0.75, rel=0.01)


@pytest.mark.parametrize("dt", [0.01, 1])
def test_viscosity_is_stable_at_any_step(work, dt):
    work.write(example("cavity"))
    work.run("grid.cells=[24, 24]", "flow.viscosity=100", f"time={{ end = 3, dt = {dt} }}")
    assert column(work, "energy")[-1] == pytest.approx(0.0325, rel=0.05)


def test_the_start_from_rest_does_not_depend_on_the_length_of_the_run(work):
    work.write(example("cavity"))
    work.run("grid.cells=[32, 32]", "time.end=0.5", "output.directory=short")
    work.run("grid.cells=[32, 32]", "time.end=1e5", "output.every=0.5", "run.max_steps=80")
    assert work.field("u", 1) == pytest.approx(work.field("u", 1, "short"), abs=0.003)


def test_stratified_fluid_stays_at_rest(work):
    work.write(STRATIFIED)
    work.run()
    assert column(work, "energy").max() < 1e-9


def test_an_internal_wave_has_its_frequency_and_does_not_grow(work):
    work.write(STRATIFIED)
    work.run("tracers.weight.initial=-y + 0.005 * sin(2*pi*x) * cos(pi*y/2)")
    time, energy = column(work, "time"), column(work, "energy")
    peaks = np.flatnonzero((energy[1:-1] > energy[:-2]) & (energy[1:-1] > energy[2:])) + 1
    frequency = np.pi / np.diff(time[peaks]).mean()
    assert frequency == pytest.approx(10 * 2 / np.hypot(2, 0.5), rel=0.04)
    assert 0.3 < energy[peaks[-1]] / energy[peaks[0]] < 1.02


def test_iterations_do_not_grow_with_the_grid(work):
    work.write(example("cylinder"))
    counts = []
    for cells in ([64, 32], [257, 129], [1000, 500], [700, 40]):
        work.run("--overwrite", f"grid.cells={cells}", "run.max_steps=0", "flow.tolerance=1e-6")
        counts.append(column(work, "iterations")[0])
    assert 0 < min(counts) <= max(counts) <= min(counts) + 2 <= 8


def test_a_snapshot_starts_another_flow(work):
    work.write(PERIODIC)
    work.run()
    file = work.files("*.nc")[-1]
    fields = [f"flow.initial.{name}={{ file = '{file}', variable = '{name}' }}" for name in "uv"]
    work.run(*fields, "output.directory=next")
    assert work.field("u", 0, "next") == pytest.approx(work.field("u"), abs=0.003)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("cylinder", [128, 64]), ("rayleigh_taylor", [32, 96]), ("smoke", [16, 16, 32])],
)
def test_the_examples_run(work, name, cells):
    work.write(example(name))
    work.run(f"grid.cells={cells}", "run.backend=portable")
    assert column(work, "energy")[-1] > 1e-3
    assert column(work, "divergence").max() < 1.1e-5
