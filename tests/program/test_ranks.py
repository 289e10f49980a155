"""No result depends on the number of ranks."""

import numpy as np
import pytest
from decks import CLOSED, EVERYTHING, FLAT, MIXED, STEADY

CASES = {
    "unsteady": [],
    "everything": EVERYTHING,
    "closed": CLOSED,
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
    for ranks in (2, 3, 8):
        work.run(backend, *CASES[case], f"output.directory=on{ranks}", ranks=ranks)
        assert work.record(f"on{ranks}") == work.record(), ranks


def test_too_many_ranks_are_told_how_many_would_do(work):
    work.write(MIXED)
    assert "4 ranks would do" in work.run("grid.cells=[2, 2, 2]", ranks=5, status=2)
    assert not work.files()


@pytest.mark.parametrize("fault", ["crash", "readback"])
def test_a_failure_on_one_rank_ends_them_all(work, fault):
    work.write(MIXED)
    work.use_faulty_backend(fault)
    assert "rank 1: the device fell off the bus" in work.run(
        "run.backend=faulty", ranks=3, status=1
    )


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
