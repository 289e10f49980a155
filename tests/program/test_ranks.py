"""No result depends on the number of ranks."""

import random

import numpy as np
import pytest
from decks import CLOSED, EVERYTHING, FLAT, FLOW, MIXED, STEADY

SMALL_SOURCES = [
    "time.cfl=1.5",
    "tracers.blob.source=(x < 0.1) * (abs(y) < 0.1) * (z > 0.45)",
    "tracers.blob.decay=0.5",
    "tracers.step.source=(abs(x - 0.5) < 0.05) * (y < -0.9)",
    "tracers.step.density=true",
]
CASES = {
    "unsteady": [],
    "everything": EVERYTHING,
    "closed": CLOSED,
    "small_sources": SMALL_SOURCES,
    "steady_rk4_float64": [*STEADY, "scheme.trajectory=rk4", "run.precision=float64"],
    "steady_linear": [
        *STEADY,
        "scheme.interpolation=linear",
        "tracers.blob.conserve=false",
        "tracers.step.conserve=false",
    ],
    "halo_wider_than_a_block": ["time.cfl=14"],
    "flat_with_substeps": [*FLAT, "time.dt=0.4"],
}


@pytest.mark.parametrize("case", CASES)
def test_any_rank_count_gives_the_same_bits(work, backend, case):
    work.write(MIXED)
    work.run(backend, *CASES[case])
    assert np.nanstd(work.field("blob")) > 0.01
    for ranks in (8,) if "simulated" in backend else (2, 3, 8):
        work.run(backend, *CASES[case], f"output.directory=on{ranks}", ranks=ranks)
        assert work.record(f"on{ranks}") == work.record(), ranks


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize(
    "case", [["scheme.trajectory=rk4"], EVERYTHING], ids=["plain", "everything"]
)
def test_packs_of_cells_give_the_bits_of_single_cells(work, case, precision):
    """Seven ranks cut each row into pieces too short for a vector register."""
    work.write(MIXED)
    words = [*case, "grid.cells=[21, 6, 5]", f"run.precision={precision}", "time.cfl=0.9"]
    work.run(*words)
    work.run(*words, "output.directory=singly", ranks=7)
    assert work.record("singly") == work.record()


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_a_flow_with_long_rows_gives_the_bits_of_short_ones(work, backend, precision):
    """A GPU takes packs from rows of 128 cells, or 64 in float64. Three ranks leave it none."""
    work.write(FLOW)
    words = [backend, "grid.cells=[150, 5, 4]", f"run.precision={precision}", "run.max_steps=2"]
    work.run(*words)
    assert "(3 x 1 x 1)" in work.run(*words, "output.directory=short", ranks=3)
    assert np.nanstd(work.field("pressure")) > 0.01
    assert work.record("short") == work.record()


@pytest.mark.parametrize("scheme", ["cubic", "quintic"])
def test_paths_that_fit_a_tile_give_the_bits_of_those_that_spread(work, backend, scheme):
    """The shear across a block of threads depends on where the ranks cut the grid."""
    work.write(MIXED)
    shear = (
        "velocity={ u = '0.2 * z', v = 'if(abs(x - 0.5) < 0.1, 1, 0.1)', w = '0.01 * sin(9*x)' }"
    )
    words = [backend, shear, "grid.cells=[100, 12, 9]", "time.cfl=12", "run.max_steps=2"]
    work.run(*words, f"scheme.interpolation={scheme}")
    log = work.run(*words, f"scheme.interpolation={scheme}", "output.directory=cut", ranks=2)
    assert "(2 x 1 x 1)" in log
    assert np.nanstd(work.field("blob")) > 0.01
    assert work.record("cut") == work.record()


@pytest.mark.parametrize(("length", "faces"), [(129, "periodic"), (250, "open"), (333, "periodic")])
def test_a_long_row_is_weighed_once(work, backend, length, faces):
    """A GPU's last pack of a row overlaps the one before it. Three ranks leave it no packs."""
    work.write(MIXED)
    words = [backend, f"grid.cells=[{length}, 5, 4]", f"grid.boundary={faces}", "run.max_steps=3"]
    words.append("tracers.step.conserve=true")
    work.run(*words)
    assert "(3 x 1 x 1)" in work.run(*words, "output.directory=singly", ranks=3)
    assert work.history()[-1]["step_correction"] != 0
    assert work.record("singly") == work.record()


@pytest.mark.parametrize("seed", range(3))
def test_a_wider_halo_changes_no_bit(work, backend, seed):
    """A GPU marches along z if the halo is narrow, and takes tiles if it is wide."""
    work.write(MIXED)
    dice = random.Random(seed)
    scale = 4 if "cuda" in backend else 1  # a real GPU takes long marches only on a large grid
    cells = [dice.randrange(33, 45) * scale, dice.randrange(9, 20) * scale, 70 * scale + seed]
    # The flow is smooth in one half and rough in the other.
    waves = [f"sin({dice.uniform(2, 9)} * (x + y + z) + 900 * x * z * (y > 0))" for _ in range(3)]
    move = 2.9 * (1 + seed)  # in cells; a march holds every path of the first
    speeds = [
        f"{move * side / count} * {wave}"
        for side, count, wave in zip((1, 2, 0.5), cells, waves, strict=True)
    ]
    words = [
        backend,
        f"grid.cells={cells}",
        "velocity={{ u = '{}', v = '{}', w = '{}' }}".format(*speeds),
        "time={ end = 2, dt = 1 }",
        "output={ every = 2 }",
        f"grid.boundary={'periodic' if seed == 1 else 'wall'}",
        f"tracers.step.conserve={'false' if seed == 0 else 'true'}",
    ]
    work.run(*words)
    # This widens the halo, but not so far that the step is split.
    falling = f"tracers.rain={{ initial = 0, settling = {(14 - move) * 0.5 / cells[2]} }}"
    work.run(*words, falling, "output.directory=wide")
    for name in ("blob", "step"):
        assert np.std(work.field(name)) > 0.01
        np.testing.assert_array_equal(work.field(name, directory="wide"), work.field(name))


def test_a_steady_source_is_summed_wherever_a_changing_one_is(work):
    work.write(MIXED)
    work.run(*SMALL_SOURCES, "time={ end = 0.5, dt = 0.04 }")
    changing = [word + " * (t > -1)" if "source" in word else word for word in SMALL_SOURCES]
    work.run(*changing, "time={ end = 0.5, dt = 0.04 }", "output.directory=changing")
    for name in ("blob", "step"):
        np.testing.assert_allclose(
            work.field(name), work.field(name, directory="changing"), atol=1e-6
        )


def test_too_many_ranks_are_told_how_many_would_do(work):
    work.write(MIXED)
    assert "4 ranks would do" in work.run("grid.cells=[2, 2, 2]", ranks=5, status=2)
    assert not work.files()


# Wide enough that a block has an inside, which is worked on while its halos travel.
WIDE = ["grid.cells=[150, 34, 30]", "time.cfl=1.5", "run.max_steps=3"]
SPLIT_ALONG_X = [*FLAT, "grid.cells=[400, 9]", "run.max_steps=9"]


@pytest.mark.parametrize(
    "case", [WIDE, CASES["steady_linear"] + WIDE, SPLIT_ALONG_X], ids=["wide", "linear", "along_x"]
)
def test_overlapping_the_exchange_changes_no_bit(work, backend, case):
    work.write(MIXED)
    work.run(backend, *case)
    for ranks, overlap in ((2, "true"), (8, "true"), (2, "false"), (1, "true")):
        if ranks == 1:
            work.environment["FOOTPOINT_HALO_LOOPBACK"] = "1"
        work.run(
            backend,
            *case,
            f"run.overlap={overlap}",
            "output.directory=other",
            "--overwrite",
            ranks=ranks,
        )
        assert work.record("other") == work.record(), (ranks, overlap)


def test_a_fault_is_reported_once_and_alike_on_any_rank_count(work, backend):
    work.write(MIXED)
    fault = "tracers.step.inflow=if(t > 0.5, sqrt(0.7 - x), 0)"
    messages = [
        [
            line
            for line in work.run(backend, fault, "--overwrite", ranks=ranks, status=1).splitlines()
            if line.startswith("footpoint:")
        ]
        for ranks in (1, 4)
    ]
    assert messages[0] == messages[1]
    assert len(messages[0]) == 1
    assert "tracer 'step' is not finite at step" in messages[0][0]
