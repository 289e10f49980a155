"""Every way of storing one flow gives the result of the clean file."""

import random

import h5py
import netCDF4
import numpy as np
import pytest
import xarray
from conftest import Workspace
from flow_files import DECK, HOUR, TIMES, Layout, centres, sample, write_flow, write_plain_hdf5

CLEAN = Layout()
ALL, LOW, HIGH, INNER = slice(None), slice(0, -1), slice(1, None), slice(1, -1)
ROUNDING = 3e-6
# Half a level of 1/25000 of the top speed, over 10000 s, moves a point by 0.0002 cell.
PACKING = 2e-4


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("clean"))
    work.write(DECK)
    write_flow(work.path / "flow.nc")
    work.run("run.backend=portable")
    assert np.abs(work.field("q") - work.field("q", 0)).max() > 0.5
    return work.field("q")


def assert_gives(work, clean, *words, layout=CLEAN, ranks=1):
    work.write(DECK.replace("pi*", f"{layout.length_unit[1]}*pi*"))
    work.run("run.backend=portable", "--overwrite", *words, ranks=ranks)
    result = work.field("q")[:: -1 if layout.depth else 1]
    # Upside down, the limiter meets ties in another order.
    allowed = PACKING if layout.scale else 10 * ROUNDING if layout.depth else ROUNDING
    np.testing.assert_allclose(result, clean, atol=allowed, rtol=0, err_msg=str(layout))


LAYOUTS = {
    "classic": {"kind": "NETCDF3_CLASSIC"},
    "compressed": {"compressed": True},
    "packed": {"scale": 4e-5},
    "negative_scale": {"scale": -4e-5, "kind": "NETCDF3_64BIT_OFFSET"},
    "fortran_order": {"order": "xyzt"},
    "mixed_order": {"order": "ytxz"},
    "descending": {"flipped": "tzyx"},
    "depth": {"depth": True, "flipped": "z"},
    "descending_depth": {"depth": True},
    "km_and_cm_per_s": {"length_unit": ("km", 1000), "speed_unit": ("centimeter second-1", 0.01)},
    "knots": {"speed_unit": ("knots", 1852 / 3600)},
    "days": {"time_unit": ("days since 1950-1-1", 86400, 18320.25)},
    "standard_names_only": {"variables": {"u": "a", "v": "c", "w": "b"}},
    "usual_names_only": {"variables": {"u": "UO", "v": "vo", "w": "wo"}, "standard_names": False},
    "odd_dimensions": {"names": {"t": "record", "x": "i", "y": "j", "z": "k"}, "order": "txyz"},
    "group": {"group": "model/run 1"},
    "vector": {"vector": True},
    "c_grid": {"faces": {"x": ALL, "y": ALL, "z": ALL}},
    "c_grid_one_side": {"faces": {"x": LOW, "y": HIGH, "z": HIGH}},
    "c_grid_descending": {"faces": {"x": HIGH, "y": LOW, "z": INNER}, "flipped": "xyz"},
    "c_grid_by_length": {"faces": {"x": ALL, "z": INNER}, "face_coordinates": False},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout(work, clean, name):
    layout = CLEAN.but(**LAYOUTS[name])
    write_flow(work.path / "flow.nc", layout)
    assert_gives(work, clean, layout=layout, ranks=4 if "c_grid" in name else 1)


@pytest.mark.parametrize("seed", range(12))
def test_random_mixtures_of_layouts(work, clean, seed):
    dice = random.Random(seed)
    layout = CLEAN
    apart = {"classic", "negative_scale", "vector", "standard_names_only", "c_grid_by_length"}
    for name in dice.sample(sorted(set(LAYOUTS) - apart), 4):
        layout = layout.but(**LAYOUTS[name])
    write_flow(work.path / "flow.nc", layout.but(order="".join(dice.sample("tzyx", 4))))
    assert_gives(work, clean, layout=layout, ranks=dice.choice([1, 1, 3]))


@pytest.mark.parametrize(
    ("calendar", "day"), [("standard", "02-29"), ("noleap", "03-01"), ("360_day", "02-29")]
)
def test_files_are_ordered_by_their_dates(work, clean, calendar, day):
    """Each file counts from a date of its own, and their names are in another order."""
    for name, records, units, shift in (
        ("flow_c.nc", (0, 1), "hours since 2000-02-28 22:00", 0),
        ("flow_a.nc", (2,), f"hours since 2000-{day}T00:00:00Z", -2),
        ("flow_b.nc", (3,), f"hours since 2000-{day} 03:00:00 +02:00", -3),
    ):
        write_flow(
            work.path / name,
            CLEAN.but(records=records, time_unit=(units, HOUR, shift), calendar=calendar),
        )
    assert_gives(work, clean)
    assert_gives(work, clean, "velocity.file=['flow_b.nc', 'flow_a.nc', 'flow_c.nc']", ranks=2)
    last = xarray.load_dataset(work.files("*.nc")[-1])
    assert last.time.dt.strftime("%m-%d %H:%M:%S").item() == f"{day} 00:46:40"
    assert (last.x.units, last.z.positive) == ("m", "up")


def test_a_component_in_each_file(work, clean):
    for name in "uvw":
        for part, records in enumerate([(0, 1), (2, 3)]):
            write_flow(
                work.path / f"flow_{name}{part}.nc", CLEAN.but(components=name, records=records)
            )
    assert_gives(work, clean)
    assert_gives(
        work, clean, "velocity={ " + ", ".join(f"{c}.file = 'flow_{c}?.nc'" for c in "uvw") + " }"
    )


@pytest.mark.parametrize(("order", "vector"), [("tzyx", False), ("xyzt", False), ("tzyx", True)])
def test_plain_hdf5_with_coordinates_beside_it(work, clean, order, vector):
    write_plain_hdf5(work.path / "flow.nc", order, vector=vector)
    assert_gives(work, clean)


PLACED = ["grid.lower=[0, 0, -60]", "grid.upper=[16000, 18000, 0]", "velocity.time_units=hours"]


def test_plain_hdf5_with_nothing_but_arrays(work, clean):
    write_plain_hdf5(work.path / "flow.nc", coordinates=False)
    assert_gives(work, clean, *PLACED)
    write_plain_hdf5(work.path / "flow.nc", "xtzy", coordinates=False)
    assert_gives(work, clean, *PLACED, "velocity.dimensions=['x', 'time', 'z', 'y']")


def test_numbered_files_with_one_record_each(work, clean):
    for n in range(4):
        with h5py.File(work.path / f"flow_{8 + n}.nc", "w") as file:
            for name in "uvw":
                file[name] = sample(name)[n]
    assert_gives(work, clean, *PLACED)
    for n, time in enumerate(TIMES):
        with h5py.File(work.path / f"flow_{8 + n}.nc", "a") as file:
            file.attrs["time"] = 50 + time
    assert_gives(work, clean, *PLACED[:2])


def test_the_deck_settles_what_the_file_leaves_open(work, clean):
    layout = CLEAN.but(faces={"x": LOW, "y": HIGH}, face_coordinates=False, speed_unit=("", 0.01))
    write_flow(work.path / "flow.nc", layout)
    work.write(DECK)
    assert "stagger" in work.run(status=2)
    faces = ["velocity.u.stagger=low", "velocity.v.stagger=high"]
    assert "velocity.units" in work.run(*faces, status=2)
    assert_gives(work, clean, *faces, "velocity.units=cm/s")


@pytest.mark.parametrize("marker", ["_FillValue", "missing_value", "nan", "packed", "fluid"])
def test_each_way_to_mark_land(work, marker):
    island = "(abs(x - 6000) < 2000) * (abs(y - 9000) < 3000) * (z < -20)"
    z, y, x = np.meshgrid(*map(centres, "zyx"), indexing="ij")
    land = (abs(x - 6000) < 2000) * (abs(y - 9000) < 3000) * (z < -20)
    work.write(DECK)
    write_flow(work.path / "flow.nc", CLEAN.but(scale=4e-5 * (marker == "packed")))
    work.run("run.backend=portable", f"grid.solid={island}", "output.directory=stated")
    with netCDF4.Dataset(work.path / "flow.nc", "a") as file:
        file.createVariable("sea", "i1", ("z", "y", "x"))[:] = ~land
        for name in "uvw":
            if marker == "missing_value":
                file[name].setncattr("missing_value", np.float32(1e20))
            file[name].set_auto_maskandscale(False)
            value = {"missing_value": 1e20, "nan": np.nan, "fluid": 99}.get(marker, -32767)
            file[name][:] = np.where(land, value, file[name][:])
    words = ["grid.fluid.variable=sea"] if marker == "fluid" else []
    work.run("run.backend=portable", *words, ranks=3)
    assert (np.isnan(work.field("q")) == land).all()
    assert work.record() == work.record("stated")


def test_a_deck_saved_on_windows_with_accents_and_spaces(work, clean):
    folder = work.path / "données [été] 2016"
    folder.mkdir()
    write_flow(folder / "flow é 1.nc")
    (folder / "mon deck.toml").write_bytes(DECK.replace("\n", "\r\n").encode("utf-8-sig"))
    work.call(
        "run",
        folder / "mon deck.toml",
        "--backend",
        "portable",
        "--set",
        "output.directory=résultats à moi",
        ranks=2,
    )
    assert (work.field("q", directory="résultats à moi") == clean).all()
