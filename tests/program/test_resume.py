"""Stopping and resuming."""

import shutil

import h5py
import numpy as np
import pytest
from conftest import ROOT
from decks import CLOSED, EVERYTHING, MIXED, STEADY


@pytest.mark.parametrize(
    "case", [[], STEADY, EVERYTHING, CLOSED], ids=["unsteady", "steady", "everything", "closed"]
)
def test_a_run_resumed_on_other_rank_counts_equals_the_unbroken_one(work, backend, case):
    work.write(MIXED)
    work.run(backend, *case, "output.directory=whole")
    for ranks, steps in ((3, 4), (1, 1), (8, 3)):
        work.run(backend, *case, "--resume", f"run.max_steps={steps}", ranks=ranks)
        assert work.summary()["status"] == "stopped"
    assert "resuming from" in work.run(backend, *case, "--resume", ranks=2)
    assert work.summary()["status"] == "finished"
    assert work.record() == work.record("whole")
    assert len(work.files("checkpoint_*")) == 2


@pytest.mark.usefixtures("gpu")
def test_a_run_may_change_backend(work):
    work.write(MIXED)
    work.run("output.directory=whole")
    for name in ("cuda_texture", "portable", "cuda_texture"):
        work.run("--resume", "--backend", name, "run.max_steps=3")
    work.run("--resume")
    assert np.abs(work.field("blob") - work.field("blob", directory="whole")).mean() < 1e-3


def test_a_finished_run_stays_as_it_is_and_takes_a_later_end(work):
    work.write(MIXED)
    work.run("output.directory=whole")
    work.run("time.end=0.8")
    finished = work.record()
    work.run("time.end=0.8", "--resume")
    assert work.record() == finished
    assert "past time.end" in work.run("time.end=0.5", "--resume", status=2)
    work.run("--resume")
    assert work.record() == work.record("whole")


def test_another_problem_is_refused(work):
    work.write(MIXED)
    work.run("run.max_steps=2")
    before = work.contents()
    message = work.run("--resume", "velocity.w=0", "grid.lower=[0, 0, 0]", status=2)
    assert "grid.lower" in message
    assert "velocity.w" in message
    assert work.contents() == before


def flip_a_bit(checkpoint):
    with h5py.File(checkpoint) as file:
        offset = file["tracers/step"].id.get_offset() + 1001
    data = bytearray(checkpoint.read_bytes())
    data[offset] ^= 1
    checkpoint.write_bytes(data)


def truncate(checkpoint):
    checkpoint.write_bytes(checkpoint.read_bytes()[:20000])


@pytest.mark.parametrize("damage", [flip_a_bit, truncate])
def test_a_damaged_checkpoint_is_passed_over(work, damage):
    work.write(MIXED)
    work.run("checkpoint.every_steps=5")
    whole = work.record()
    damage(work.files("checkpoint_*")[-1])
    assert "is damaged" in work.run("--resume", ranks=2)
    assert work.record() == whole

    for checkpoint in work.files("checkpoint_*"):
        damage(checkpoint)
    before = work.contents()
    assert "every checkpoint" in work.run("--resume", status=1)
    assert work.contents() == before


def test_a_time_limit_stops_with_a_checkpoint(work):
    work.write(MIXED)
    work.run("run.max_minutes=1e-9", ranks=2)
    assert work.summary()["status"] == "stopped"
    assert work.files("checkpoint_*")


def test_the_stored_files_of_format_1_still_open(work):
    stored = ROOT / "tests" / "formats" / "version_1"
    shutil.copytree(stored, work.path, dirs_exist_ok=True)
    assert "identical" in work.call(
        "diff", *work.files("snapshot_000001.nc"), *work.files("checkpoint_*")
    )
    assert "resuming from" in work.run("--resume")
    assert work.summary()["errors"]["dye"]["max"] < 1e-6


def test_the_stored_flow_of_format_1_still_resumes(work):
    shutil.copytree(ROOT / "tests" / "formats" / "version_1_flow", work.path, dirs_exist_ok=True)
    assert "resuming from" in work.run("--resume")
    work.run("output.directory=fresh")
    ends = [work.files("*.nc", name)[-1] for name in ("out", "fresh")]
    work.call("diff", *ends, "--tolerance", "1e-4")
