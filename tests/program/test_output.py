"""What a run writes, read back by the tools that scientists use."""

import os
import pty
import subprocess

import h5py
import numpy as np
import pytest
import xarray
from decks import CLOSED, EVERYTHING, MIXED
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIONetCDF import vtkNetCDFCFReader
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

AWKWARD_NAME = 'CO₂ <a&b>, "wet"'
TIMES = [0, 0.25, 0.5]


def write_ramp(work, dimensions):
    """A tracer that tells its own place and time."""
    ramp = "x - t + 10*y" + (" + 100*z" if dimensions == 3 else "")
    work.write(f"""
        time = {{ end = 0.5, dt = 0.1 }}
        velocity = {{ u = 1 }}
        scheme = {{ interpolation = "linear" }}
        output = {{ every = 0.25 }}
        [grid]
        cells = {[7, 5, 3][:dimensions]}
        lower = {[1, -2, 0.5][:dimensions]}
        upper = {[2.4, 3, 2][:dimensions]}
        [tracers.ramp]
        initial = "{ramp}"
        inflow = "{ramp}"
        units = "kg m-3"
        [tracers.'{AWKWARD_NAME}']
        initial = 7
        inflow = 7
    """)
    work.run(ranks=2)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_xarray_finds_the_axes_and_times(work, dimensions):
    write_ramp(work, dimensions)
    series = xarray.concat([xarray.load_dataset(file) for file in work.files("*.nc")], "time")
    assert series.ramp.dims == ("time", *"zyx"[-dimensions:])
    assert series.ramp.units == "kg m-3"
    assert list(series.time) == TIMES
    np.testing.assert_allclose(series.x, np.arange(1.1, 2.4, 0.2))
    np.testing.assert_allclose(series.y, np.arange(-1.5, 3))
    expected = series.x - series.time + 10 * series.y + 100 * series.get("z", 0)
    assert abs(series.ramp - expected).max() < 1e-4
    assert (series[AWKWARD_NAME] == 7).all()


def read_with_vtk(reader, file, time):
    reader.SetFileName(str(file))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS())
    reader.UpdateTimeStep(time)
    return times, reader.GetOutputDataObject(0)


def assert_is_the_ramp(grid, time, count):
    assert grid.GetNumberOfPoints() == count
    x, y, z = np.array([grid.GetPoint(n) for n in range(count)]).T
    assert (x.min(), y.max()) == pytest.approx((1.1, 2.5))
    values = vtk_to_numpy(grid.GetPointData().GetArray("ramp"))
    np.testing.assert_allclose(values, x - time + 10 * y + 100 * z, atol=1e-4)
    assert (vtk_to_numpy(grid.GetPointData().GetArray(AWKWARD_NAME)) == 7).all()


@pytest.mark.parametrize(("dimensions", "count"), [(2, 35), (3, 105)])
def test_vtk_finds_the_axes_and_times(work, dimensions, count):
    write_ramp(work, dimensions)
    for time, snapshot in zip(TIMES, work.files("*.nc"), strict=True):
        times, grid = read_with_vtk(vtkXdmfReader(), work.path / "out/series.xmf", time)
        assert list(times) == TIMES
        assert_is_the_ramp(grid, time, count)
        times, grid = read_with_vtk(vtkNetCDFCFReader(), snapshot, time)
        assert list(times) == [time]
        assert_is_the_ramp(grid, time, count)


def test_history_and_summary_describe_the_run(work):
    write_ramp(work, 3)
    last = work.history()[-1]
    ramp = work.field("ramp").astype(float)
    assert (last["step"], last["time"]) == (6, 0.5)
    assert (last["dt"], last["cfl"]) == pytest.approx((0.05, 0.5))
    assert (last["ramp_min"], last["ramp_max"]) == (ramp.min(), ramp.max())
    assert last["ramp_mass"] == pytest.approx(ramp.sum() * 0.2 * 0.5, rel=1e-13)
    assert last[f"{AWKWARD_NAME}_max"] == 7
    summary = work.summary()
    assert (summary["status"], summary["steps"], summary["time"]) == ("finished", 6, 0.5)
    assert summary["cell_updates_per_second"] == pytest.approx(
        6 * 105 / summary["seconds"]["stepping"]
    )
    assert not work.files("*.partial")


def test_solids_are_masked_and_the_budget_adds_up(work):
    work.write(MIXED)
    work.run(*EVERYTHING)
    last = xarray.load_dataset(work.files("*.nc")[-1])
    assert np.isnan(last.blob.encoding["_FillValue"])
    assert last.blob.sel(x=0.3, y=0, z=0.2, method="nearest").isnull().all()
    assert 0.8 < last.blob.notnull().mean() < 1
    assert last.ftle_forward.notnull().any()
    assert "identical" in work.call("diff", work.files("*.nc")[-1], work.files("*.h5")[-1])
    first, *_, row = work.history()
    terms = [row[f"blob_{term}"] for term in ("source", "decay", "open", "correction", "advection")]
    assert all(terms)
    assert first["blob_mass"] + sum(terms) == pytest.approx(row["blob_mass"], rel=1e-12)


def test_the_log_says_which_rule_applies_to_mass(work):
    work.write(MIXED)
    rules = [line for line in work.run(*CLOSED).splitlines() if "the mass of blob" in line]
    assert len(rules) == 2
    assert "is conserved" in rules[0]
    assert "is free to change" in rules[1]


def test_a_backward_run_reports_physical_time(work):
    work.write(MIXED)
    work.run("time.start=0.5", "time.end=-0.5")
    times = [xarray.load_dataset(file).time.item() for file in work.files("*.nc")]
    assert times == pytest.approx([0.5, 0.1, -0.3, -0.5])
    assert work.history()[-1]["time"] == work.summary()["time"] == -0.5


def test_results_are_replaced_only_on_request_and_other_files_never(work):
    work.write(MIXED)
    work.run()
    (work.path / "out/snapshot_notes.nc").write_text("mine")
    before = work.contents()
    assert "--overwrite" in work.run(status=2, ranks=2)
    work.run("--overwrite", "tracers.blob.initial=log(y)", status=1)
    work.run("--overwrite", "velocity.u=log(y)", status=1)
    work.run(
        "--overwrite",
        "tracers.blob.initial={ file = 'out/snapshot_000001.nc', variable = 'blob' }",
        status=2,
    )
    assert work.contents() == before
    work.run("--overwrite", "time.end=0.1")
    assert [file.name for file in work.files("snap*")] == [
        "snapshot_000000.nc",
        "snapshot_000001.nc",
        "snapshot_notes.nc",
    ]


def test_diff_tells_equal_from_different(work):
    work.write(MIXED)
    work.run()
    work.run("output.directory=other", "run.precision=float64")
    last, other = work.files("*.nc")[-1], work.files("*.nc", "other")[-1]
    assert "identical" in work.call("diff", last, work.files("*.h5")[-1])
    largest = np.abs(work.field("blob") - work.field("blob", directory="other")).max()
    assert f"max {largest:.3e}" in work.call("diff", last, other, status=1)
    work.call("diff", last, other, "--tolerance", "1e-4")
    assert "times differ" in work.call("diff", last, work.files("*.nc")[0], status=1)
    assert "not a whole Footpoint" in work.call("diff", last, "deck.toml", status=2)


def test_a_later_format_is_refused_and_kept(work):
    work.write(MIXED)
    work.run()
    snapshot, checkpoint = work.files("*.nc")[-1], work.files("*.h5")[-1]
    for path in (snapshot, checkpoint):
        with h5py.File(path, "a") as file:
            file.attrs["format_version"] = 2
    before = work.contents()
    for command in (
        ["diff", snapshot, snapshot],
        ["plot", checkpoint],
        ["run", "deck.toml", "--resume"],
    ):
        assert "has format version 2" in work.call(*command, status=2)
    assert work.contents() == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_progress_is_drawn_on_a_terminal_only(work, ranks):
    work.write(MIXED)
    assert "\033" not in work.run(ranks=ranks)
    screen, terminal = pty.openpty()
    command = work.command("run", "deck.toml", "--overwrite", ranks=ranks)
    subprocess.run(
        command,
        cwd=work.path,
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        stderr=terminal,
        check=True,
    )
    shown = os.read(screen, 1 << 16).decode()
    assert "\r\033[K" in shown
    assert "cells/s" in shown
    assert " left" in shown
