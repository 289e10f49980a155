"""validate passes what is right and fails what is wrong."""

import pytest
from decks import CLOSED, EVERYTHING, MIXED, example

SMALL = "grid.cells=[45, 43, 41]"


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_every_face_and_scheme_passes(work, backend, precision):
    work.write(MIXED)
    for scheme in (
        [],
        ["scheme.interpolation=linear", "scheme.trajectory=rk4"],
        ["scheme.limiter=false"],
    ):
        assert "validation passed" in work.on_deck(
            "validate", backend, f"run.precision={precision}", *scheme
        )
    assert not work.files()


@pytest.mark.parametrize("case", [EVERYTHING, CLOSED], ids=["everything", "closed"])
def test_every_term_passes(work, backend, case):
    work.write(MIXED)
    assert "validation passed" in work.on_deck("validate", backend, *case)


@pytest.mark.usefixtures("gpu")
def test_the_backends_agree_in_float64(work):
    work.write(example("leveque"))
    terms = ["tracers.dye.diffusivity=1e-3", "tracers.dye.decay=0.1", "tracers.dye.source=x * t"]
    for name in ("portable", "cuda_texture"):
        work.run(
            SMALL,
            *terms,
            "run.precision=float64",
            f"run.backend={name}",
            f"output.directory={name}",
        )
    last = [work.files("*.nc", name)[-1] for name in ("portable", "cuda_texture")]
    print(work.call("diff", *last, "--tolerance", "1e-11"))


def test_the_deformation_passes(work, backend):
    work.write(example("leveque"))
    assert "validation passed" in work.on_deck("validate", backend, SMALL, ranks=2)


def test_real_turbulence_passes(work, backend, real_file):
    work.write(example("turbulence"))
    file = f"velocity.file={real_file('example_data_HIT.nc')}"
    assert "validation passed" in work.on_deck("validate", backend, file, ranks=4)


@pytest.mark.parametrize("fault", ["fast", "linear"])
def test_a_wrong_backend_fails(work, fault):
    work.write(example("vortex"))
    words = ["run.backend=faulty", "time.end=1.25"]
    work.use_faulty_backend("none")
    work.on_deck("validate", *words)
    work.use_faulty_backend(fault)
    assert "validation FAILED" in work.on_deck("validate", *words, status=1)
