"""Steady fields from NetCDF and HDF5 files."""

import h5py
import netCDF4
import numpy as np
import pytest

DECK = """
[grid]
cells = [12, 12, 7]
lower = [0, 0, 0]
upper = [12, 12, 7]
boundary = "periodic"
[time]
end = 3
dt = 1
[velocity]
u = { file = "wind é.nc", variable = "U" }
v = 0.4
w = "0.2 * t"
[tracers.q]
initial = "sin(pi*x/6) * cos(pi*y/6) + z"
"""
FORMULA = "velocity.u=(x - 2*y + 3*z) / 16"
AXES = {"z": np.arange(7) + 0.5, "y": np.arange(12) + 0.5, "x": np.arange(12) + 0.5}


def write_wind(work, order="zyx", flipped="", kind="NETCDF4", records=1, packed=False):
    axes = {name: AXES[name][:: -1 if name in flipped else 1] for name in order}
    place = dict(zip(order, np.meshgrid(*axes.values(), indexing="ij"), strict=True))
    with netCDF4.Dataset(work.path / "wind é.nc", "w", format=kind) as file:
        file.createDimension("time", None)
        for name, values in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f4", name)[:] = values
        wind = file.createVariable("U", "i2" if packed else "f4", ("time", *order))
        if packed:
            wind.scale_factor, wind.add_offset = -1 / 64, 0.5
        for record in range(records):
            wind[record] = (place["x"] - 2 * place["y"] + 3 * place["z"]) / 16 + (
                records - 1 - record
            )


def assert_equals_the_formula(work, *words):
    work.run(*words, ranks=3)
    work.run(*words, FORMULA, "output.directory=formula")
    np.testing.assert_allclose(work.field("q"), work.field("q", directory="formula"), atol=1e-5)


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"kind": "NETCDF3_CLASSIC"},
        {"kind": "NETCDF3_64BIT_DATA"},
        {"order": "xyz"},
        {"order": "yzx", "flipped": "zx"},
        {"packed": True},
    ],
    ids=str,
)
def test_each_layout_gives_the_formulas_result(work, layout):
    work.write(DECK)
    write_wind(work, **layout)
    assert_equals_the_formula(work)


def test_plain_hdf5_with_groups(work, backend):
    work.write(DECK.replace('"U"', '"/flow/U"'))
    z, y, x = np.meshgrid(*AXES.values(), indexing="ij")
    with h5py.File(work.path / "wind é.nc", "w") as file:
        file["flow/U"] = (x - 2 * y + 3 * z) / 16
    assert_equals_the_formula(work, backend)


def test_one_of_several_records_must_be_chosen(work):
    work.write(DECK)
    write_wind(work, records=3)
    assert "frame = N" in work.run(status=2)
    assert "no frame 3" in work.run("velocity.frame=3", status=2)
    assert_equals_the_formula(work, "velocity.frame=2")


def test_a_snapshot_can_start_a_run(work):
    work.write(DECK)
    work.run(FORMULA, "output.directory=first")
    work.run(
        FORMULA, "tracers.q.initial={ file = 'first/snapshot_000001.nc', variable = 'q' }", ranks=2
    )
    assert (work.field("q", 0) == work.field("q", directory="first")).all()


def assert_land_is_the_strip(work, *words):
    work.run(*words, ranks=3)
    work.run(FORMULA, "grid.solid=(floor(x) == 6) * (abs(y - 4) < 1)", "output.directory=formula")
    assert np.isnan(work.field("q")).sum() == 14
    np.testing.assert_allclose(work.field("q"), work.field("q", directory="formula"), atol=1e-5)


def test_a_mask_from_a_file_excuses_missing_velocity(work):
    work.write(DECK)
    write_wind(work)
    with netCDF4.Dataset(work.path / "wind é.nc", "a") as file:
        file.createVariable("land", "i1", ("z", "y", "x"))[:] = 0
        file["land"][:, 3:5, 6] = 1
        file["U"][0, :, 3:5, 6] = np.ma.masked
    assert_land_is_the_strip(work, "grid.solid={ file = 'wind é.nc', variable = 'land' }")


@pytest.mark.parametrize(
    ("packed", "stated", "land"),
    [
        (False, {"valid_range": np.float32([-1, 1])}, 9999),
        (False, {"valid_min": np.float32(-1), "valid_max": np.float32(1)}, -99),
        (False, {"valid_min": np.float32(-0.5)}, -99),
        (False, {"valid_max": np.float32(1)}, 9999),
        (True, {"valid_range": np.int16([-40, 80])}, 30000),
        (True, {"valid_range": np.float32([-1, 1])}, -400),
    ],
)
def test_only_values_far_outside_the_valid_range_are_land(work, packed, stated, land):
    """The wind runs from -1.3 to 1.9, so each range is too narrow for it."""
    work.write(DECK)
    write_wind(work, packed=packed)
    with netCDF4.Dataset(work.path / "wind é.nc", "a") as file:
        file.set_auto_maskandscale(False)
        file["U"].setncatts(stated)
        file["U"][0, :, 3:5, 6] = land
        file["x"].valid_range = np.float32([0, 1])
    assert_land_is_the_strip(work)


@pytest.mark.parametrize(
    "stated",
    [
        {"valid_range": "0 to 0.1"},
        {"valid_range": np.float32([0, 0])},
        {"valid_range": np.float32([0.1])},
        {"valid_min": np.float32(0)},
    ],
    ids=str,
)
def test_a_valid_range_that_is_no_range_is_passed_over(work, stated):
    work.write(DECK)
    write_wind(work)
    with netCDF4.Dataset(work.path / "wind é.nc", "a") as file:
        file["U"].setncatts(stated)
    assert_equals_the_formula(work)


def test_faults_in_a_file_are_named(work):
    work.write(DECK)
    write_wind(work, kind="NETCDF3_CLASSIC")
    for word, message in {
        "velocity.u.variable=u": "no variable 'u'; did you mean 'U'?",
        "velocity.u.file=wind.nc": "did you mean 'wind é.nc'?",
        "velocity.u.file=deck.toml": "not a whole NetCDF or HDF5 file",
        "grid.cells=[12, 12, 8]": "do not match grid.cells",
    }.items():
        for command in ("run", "check"):
            report = work.on_deck(command, word, status=2)
            assert message in report
            assert "deck.toml:11: velocity.u" in report

    path = work.path / "wind é.nc"
    with netCDF4.Dataset(path, "a") as file:
        file["U"][0, 6, 2, 1] = np.inf
    assert "not finite at step 1 (t = 0), in cell (1, 2, 6)" in work.run(status=1, ranks=2)
    path.write_bytes(path.read_bytes()[:-4])
    assert "truncated" in work.run(status=2)
    assert not work.files()
