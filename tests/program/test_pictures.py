"""Pictures show the right place in the right colour."""

import numpy as np
import pytest
from decks import MIXED
from matplotlib.image import imread

BOX = """
grid = { cells = [10, 8, 6], lower = [0, 0, 0], upper = [1, 1, 1] }
time.end = 1
velocity.u = 0
run.backend = "portable"
tracers."dÿe".initial = "(x > 0.7) * (y < 0.5) * (z > 0.5)"
"""


def panel(path):
    """The pixels inside the first frame, with the first row at the bottom."""
    image = imread(path)[..., :3]
    ink = (np.abs(image - 40 / 255) < 1e-3).all(axis=2)
    top, left = np.flatnonzero(ink.sum(axis=1) > 700)[0], np.flatnonzero(ink.sum(axis=0) > 700)[0]
    return image[top + 1 : top + 801, left + 1 : left + 801][::-1]


def bright(path):
    """The least and greatest share of the width and of the height at which it is yellow."""
    rows, columns = np.nonzero(panel(path)[..., 1] > 0.85)
    return [round(end / 800, 2) for along in (columns, rows) for end in (along.min(), along.max())]


@pytest.fixture
def snapshot(work):
    work.write(BOX)
    work.run()
    return work.files("*.nc")[0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--at", 0.9], [0.7, 1, 0, 0.5]),
        (["--across", "y", "--at", 0.1], [0.7, 1, 0.5, 1]),
        (["--across", "x", "--view", "max"], [0, 0.5, 0.5, 1]),
        (["--view", "mean", "--range", -0.001, 0.5], [0.7, 1, 0, 0.5]),
    ],
)
def test_views_are_the_right_way_round(work, snapshot, options, expected):
    work.call("plot", snapshot, *options, ranks=2)
    assert bright(snapshot.with_name("snapshot_000000_dÿe.png")) == expected


def test_lightness_rises_with_the_value_and_solids_are_grey(work):
    work.write(BOX)
    work.run("grid.cells=[40, 8, 1]", "grid.solid=y > 0.75", 'tracers."dÿe".initial=x')
    work.call("plot", work.files("*.nc")[0], "-o", "ramp.png")
    pixels = panel(work.path / "ramp.png")
    assert (np.diff((pixels[100, 10::20] ** 2.2) @ [0.2126, 0.7152, 0.0722]) > 0).all()
    assert np.ptp(pixels[600:], axis=2).max() == 0


def test_a_run_draws_each_snapshot_and_a_resumed_one_the_same(work):
    work.write(
        MIXED + '[pictures.blob]\n[pictures.side]\nfield = "step"\nacross = "x"\nview = "max"\n'
    )
    work.run()
    work.run("output.directory=parts", "run.max_steps=2", ranks=3)
    work.run("output.directory=parts", "--resume", ranks=2)
    pictures = {name: data for name, data in work.contents().items() if name.endswith(".png")}
    assert len(pictures) == 2 * len(work.files("*.nc"))
    assert pictures.items() <= work.contents("parts").items()
    work.call("plot", work.files("*.nc")[1], "-o", "again.png")
    assert (work.path / "again.png").read_bytes() == pictures["picture_blob_000001.png"]
    work.write(MIXED)
    work.run("--overwrite")
    assert not work.files("*.png")


def test_validate_draws_where_a_backend_is_wrong(work):
    work.write(BOX)
    work.use_faulty_backend("linear")
    words = ["run.backend=faulty", "grid.cells=[40, 40, 2]", "velocity.u=0.01"]
    words += ['tracers."dÿe".initial=exp(-200 * ((x-0.7)^2 + (y-0.2)^2))']
    work.on_deck("validate", *words, "--picture", "error.png", ranks=2, status=1)
    assert bright(work.path / "error.png") == pytest.approx([0.7, 0.7, 0.2, 0.2], abs=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--field", "dye"], "did you mean 'dÿe'"),
        (["--at", 3], "z runs from 0 to 1"),
        (["--at", "nan"], "no slice"),
        (["--at", 0.5, "--view", "max"], "only a slice"),
        (["--range", 1, 1], "from low to high"),
        (["--view", "sum"], "--view"),
        (["-o", "out/snapshot_000001.nc"], "must end in .png"),
        (["-o", "nowhere/a.png"], "no directory"),
    ],
)
def test_bad_options_are_refused(work, snapshot, options, message):
    before = work.contents()
    assert message in work.call("plot", snapshot, *options, status=2)
    assert work.contents() == before


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("pictures.u={}", "not among the output.fields"),
        ("pictures.blob.at=7", "z runs from 0 to 0.5"),
        ("pictures.'../blob'.field='blob'", "a picture's name"),
    ],
)
def test_bad_pictures_in_a_deck_are_refused(work, word, message):
    work.write(MIXED)
    assert message in work.run(word, status=2)
