"""Velocity that changes from record to record, and what can be wrong with its files."""

import netCDF4
import numpy as np
import pytest
import xarray
from flow_files import DECK, Layout, centres, sample, write_flow

CLEAN = Layout()


@pytest.fixture
def flow(work):
    work.write(DECK)
    write_flow(work.path / "flow.nc")
    return work.path / "flow.nc"


def uniform_series(work, speeds, extra=""):
    """A wave in a uniform flow, whose speed has these values at the times 0, 1, ..."""
    with netCDF4.Dataset(work.path / "u.nc", "w") as file:
        for name, length in (("time", len(speeds)), ("y", 2), ("x", 64)):
            file.createDimension(name, length)
            file.createVariable(name, "f4", name)[:] = np.arange(length)
        file.createVariable("u", "f4", ("time", "y", "x"))[:] = np.reshape(speeds, (-1, 1, 1))
    work.write(f"""
        grid.boundary = "periodic"
        time.end = 1
        velocity = {{ file = "u.nc", v = 0 {extra} }}
        scheme.interpolation = "quintic"
        tracers.q.initial = "sin(pi*x/32)"
    """)


@pytest.mark.parametrize(
    ("extend", "times", "distance"),
    [
        ("", "{ end = 3 }", 5 + 3 + 18),
        ("", "{ end = 3, dt = 0.7 }", 5 + 3 + 18),
        ("", "{ start = 2.5, end = 0.5 }", -(3.75 + 3 + 3.5)),
        (", extend = 'hold'", "{ start = -1, end = 4 }", 26 + 40),
        (", extend = 'loop'", "{ start = -1, end = 9 }", 20 + 2 * 46 + 5),
        (", extend = 'loop', period = 5", "{ end = 6 }", 26 + 40 + 5),
        (", frame = 1", "{ end = 7 }", 70),
    ],
)
def test_a_wave_travels_the_integral_of_the_speed(work, backend, extend, times, distance):
    uniform_series(work, [0, 10, -4, 40], extend)
    work.run(backend, f"time={times}", ranks=2)
    np.testing.assert_allclose(
        work.field("q")[0], np.sin(np.pi * (np.arange(64) - distance) / 32), atol=2e-3
    )
    assert "dt" in times or max(row["cfl"] for row in work.history()) <= 4.0001


FINE = [
    "grid.refine=[3, 2, 2]",
    "time={ end = 20000, cfl = 3 }",
    "velocity.extend=loop",
    "grid.solid=(x - 5000)^2 + (y - 9000)^2 < 2500^2",
    "tracers.q.diffusivity=[20, 20, 0.001]",
    "tracers.mud={ source = 'z < -50', settling = 0.001, density = true }",
    "output={ every = 7000, ftle_backward = 3000, fields = ['q', 'mud', 'u'], history_steps = 2 }",
]


@pytest.mark.parametrize("case", [[], FINE], ids=["plain", "refined"])
def test_rank_counts_and_resuming_change_no_bit(work, flow, backend, case):
    work.run(backend, *case, "output.directory=whole")
    for ranks in (8, 3):
        work.run(backend, *case, "--resume", "run.max_steps=4", ranks=ranks)
    work.run(backend, *case, "--resume", ranks=2)
    assert work.record() == work.record("whole")
    assert "validation passed" in work.on_deck("validate", backend, *case, ranks=2)


def test_a_resumed_run_notices_another_first_record(work, flow):
    work.run("run.max_steps=2")
    write_flow(work.path / "flow_earlier.nc", CLEAN.but(records=(-1,)))
    assert "first record" in work.run("--resume", status=2)


def test_velocity_can_be_written(work, flow):
    work.run("output.fields=['w', 'u']", "time={ start = 5400, end = 3600 }")
    np.testing.assert_allclose(work.field("u", 0), sample("u")[1:3].mean(axis=0), atol=1e-6)
    np.testing.assert_allclose(work.field("w"), sample("w")[1], atol=1e-8)


def test_fields_from_files_follow_crop_and_refine(work, flow):
    z, y, x = np.meshgrid(*map(centres, "zyx"), indexing="ij")
    with netCDF4.Dataset(flow, "a") as file:
        heat = file.createVariable("heat", "f8", ("time", "z", "y", "x"))
        heat[:] = np.reshape(range(4), (4, 1, 1, 1)) + x / 1000 + y / 100 + z
        file.createVariable("emission", "f4", ("y", "x"))[:] = 1e-4 * (x[0] < 6000)
    words = [
        "grid={ refine = 2, crop = { x = [2000, 9000], z = [-40, 0] }, boundary = 'wall' }",
        "time.start=3600",
        "tracers={ q.initial.variable = 'heat', smoke.source.variable = 'emission' }",
    ]
    work.run(*words, ranks=4)
    first = xarray.load_dataset(work.files("*.nc")[0]).isel(time=0)
    assert first.q.shape == (4, 24, 14)
    error = first.q - (1 + first.x / 1000 + first.y / 100 + first.z)
    assert abs(error[:, 1:-1, 1:-1]).max() < 2e-5
    assert work.history()[-1]["smoke_source"] == pytest.approx(1e-4 * 4000 * 18000 * 40 * 6400)

    restart = "tracers.q.initial={ file = 'out/snapshot_000001.nc', variable = 'q' }"
    work.run(*words, restart, "output.directory=next", ranks=3)
    assert (work.field("q", 0, "next") == work.field("q")).all()
    assert "frame = N" in work.run("--overwrite", *words, "time.start=100", status=2)


def refused(work, *words):
    """The message of both commands. Neither leaves a file."""
    reports = [work.on_deck("check", *words, status=2), work.run(*words, ranks=2, status=2)]
    lines = [
        [line for line in report.splitlines() if line.startswith("footpoint:")]
        for report in reports
    ]
    assert lines[0] == lines[1]
    assert not work.files()
    return reports[0]


def test_a_run_past_the_data_is_refused_at_the_start(work, flow):
    assert "past the end of the data, which covers 0 to 10800" in refused(work, "time.end=10900")
    assert "past the start" in refused(work, "output.ftle_backward=100")


def test_gaps_and_duplicates_fail_only_the_runs_that_meet_them(work):
    work.write(DECK)
    write_flow(work.path / "flow_1.nc", CLEAN.but(records=(0, 1, 2)))
    write_flow(work.path / "flow_2.nc", CLEAN.but(records=(4, 5, 6)))
    write_flow(work.path / "flow_3.nc", CLEAN.but(records=(6, 7)))
    assert "gap in time: no record lies between 2000-02-29 00:00:00" in refused(work)
    assert "record 2 of flow_2.nc and record 0 of flow_3.nc" in refused(
        work, "time={ start = 15000, end = 20000 }"
    )
    work.run("time.end=7200")
    work.run("velocity.max_gap=7200", "--overwrite")


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_a_truncated_file_is_refused(work, flow, kind):
    write_flow(flow, CLEAN.but(kind=kind))
    flow.write_bytes(flow.read_bytes()[:-3000])
    assert ("truncated" if "3" in kind else "not a whole NetCDF") in refused(work)


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ((2,), "'v' in record 2 of flow.nc is all fill"),
        ((2, 1, 7, 3), "has no data in cell (3, 7, 1)"),
    ],
)
def test_a_bad_record_stops_the_run_with_nothing_lost(work, flow, place, message):
    work.run("output.directory=whole")
    with netCDF4.Dataset(flow, "a") as file:
        file["v"][place] = np.ma.masked
    work.run("time.end=3600", "output.directory=short")
    assert message in work.on_deck("check", status=2)
    assert message in work.run(status=2, ranks=3)
    write_flow(flow)
    assert "at t = 3600" in work.run("--resume")
    assert work.record() == work.record("whole")


def test_components_must_agree(work):
    work.write(DECK)
    write_flow(work.path / "flow_u.nc", CLEAN.but(components="uw"))
    for changes, message in (
        ({"length_unit": ("m", 1.1)}, "the grids do not match"),
        ({"records": (0, 1, 3)}, "no record at 2000-02-29 00:00:00"),
        ({"records": (0, 0.5, 1, 2, 3)}, "only it has a record at"),
        ({"calendar": "noleap"}, "times do not match"),
    ):
        write_flow(work.path / "flow_v.nc", CLEAN.but(components="v", **changes))
        assert message in refused(work)
    write_flow(work.path / "flow_u.nc", CLEAN.but(records=(0, 1)))
    write_flow(work.path / "flow_v.nc", CLEAN.but(records=(2, 3), length_unit=("km", 1)))
    assert "flow_v.nc: the grids do not match" in refused(work)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"speed_unit": ("furlongs a fortnight", 1)}, "velocity.units"),
        ({"speed_unit": ("s/m", 1)}, "not a known speed"),
        ({"speed_unit": ("kg m-2 s-1", 1)}, "not a known speed"),
        ({"length_unit": ("cubits", 1)}, "not a known length"),
        ({"time_unit": ("months since 2000-01-01", 3600, 0)}, "time_units"),
        ({"time_unit": ("hours since 2000-02-30", 3600, 0)}, "a date that the calendar lacks"),
        ({"time_unit": ("", 1, 0)}, "time_units"),
        ({"calendar": "lunar"}, "not a calendar"),
        (
            {"variables": {"u": "a", "v": "b", "w": "c"}, "standard_names": False},
            "b(time = 4, z = 6",
        ),
    ],
)
def test_what_is_unknown_is_named(work, changes, message):
    work.write(DECK)
    write_flow(work.path / "flow.nc", CLEAN.but(**changes))
    assert message in refused(work)


def test_a_flat_box_does_not_place_a_file_with_layers(work, flow):
    assert "a third number" in refused(
        work, "grid={ lower = [0, 0], upper = [1, 1] }", "tracers.q.initial=1"
    )


def test_two_candidates_for_a_component_are_listed(work, flow):
    with netCDF4.Dataset(flow, "a") as file:
        file.createVariable("u10", "f4", file["u"].dimensions).standard_name = "x_wind"
    assert "any of u, u10 could be u" in refused(work)


def test_a_curvilinear_grid_is_refused(work):
    with netCDF4.Dataset(work.path / "flow.nc", "w") as file:
        for name in ("eta_rho", "xi_rho"):
            file.createDimension(name, 5)
        for name in ("lon_rho", "lat_rho", "u", "v"):
            file.createVariable(name, "f4", ("eta_rho", "xi_rho"))[:] = 1
    work.write(DECK)
    assert "curvilinear" in refused(work)


def test_check_reports_the_files(work, flow):
    report = work.on_deck("check", ranks=2)
    work.run()
    for line in (
        "u is 'u' in m s-1",
        "4 records, from 2000-02-28 22:00:00 to 2000-02-29 01:00:00",
        "x: 16 cells along x centred from 500 to 15500 m, even; periodic",
        "masked: 0%",
        f"speed along y: from {sample('v').min():.4g} to {sample('v').max():.4g} m/s",
        f"steps: {work.summary()['steps']}\n",
    ):
        assert line in report


def test_init_writes_a_deck_that_runs(work, flow):
    (work.path / "decks").mkdir()
    work.call("init", "flow.nc", "--output", "decks/a.toml")
    assert "--overwrite" in work.call("init", "flow.nc", "--output", "decks/a.toml", status=2)
    work.call("run", "decks/a.toml")
    assert work.summary()["time"] == 10800
    assert np.abs(work.field("dye") - work.field("dye", 0)).max() > 0.3
