"""What happens to long jobs: signals, rivals, viewers, and disks that fail."""

import os
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import pytest
from conftest import BUILD
from decks import MIXED

NO_FALLOCATE = BUILD / "lib/test_backends/libno_fallocate.so"

ENDLESS = ["--set", "time.end=1e4", "--set", "output.every=1e4"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def job(work, *arguments, ranks=1):
    """A run that has written its first snapshot, and would go on for hours."""
    work.write(MIXED)
    command = work.command("run", "deck.toml", *ENDLESS, *arguments, ranks=ranks)
    with subprocess.Popen(command, cwd=work.path, stdin=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: work.files("series.xmf"))
            yield process
        finally:
            process.terminate()


def ranks_of(launcher):
    return Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()


def assert_stopped_whole(work, process, reason):
    assert process.wait(120) == 0
    summary = work.summary()
    assert (summary["status"], summary["stop_reason"]) == ("stopped", reason)
    work.call("run", "deck.toml", *ENDLESS, "--resume", "--set", "run.max_steps=2")
    work.on_deck(
        "run", *ENDLESS[1::2], f"run.max_steps={summary['steps'] + 2}", "output.directory=whole"
    )
    assert work.record() == work.record("whole")


@pytest.mark.parametrize("name", ["SIGUSR1", "SIGTERM", "SIGINT"])
def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(work, name):
    with job(work, ranks=3) as process:
        os.kill(int(ranks_of(process)[-1]), getattr(signal, name))
        assert_stopped_whole(work, process, name)


def test_the_launcher_passes_sigusr1_on(work):
    with job(work, ranks=2) as process:
        process.send_signal(signal.SIGUSR1)
        assert_stopped_whole(work, process, "SIGUSR1")


def test_a_stop_file_stops_one_job_only(work):
    with job(work, ranks=2) as process:
        (work.path / "out/STOP").touch()
        assert_stopped_whole(work, process, "stop file")


def test_a_directory_has_one_writer_and_a_killed_one_blocks_nobody(work):
    with job(work) as process:
        for flag in ("--resume", "--overwrite"):
            assert "another run is writing" in work.run(flag, status=2, ranks=2)
        assert work.files("snapshot_000000.nc")
        process.kill()
    work.run("--resume")
    assert not work.files(".*")


def test_a_lone_process_shares_no_session_directory_with_others(work):
    """Open MPI could make none inside a file."""
    work.write(MIXED)
    work.environment["OMPI_MCA_orte_tmpdir_base"] = str(work.path / "deck.toml")
    assert "finished" in work.run()


def test_a_viewer_disturbs_neither_resuming_nor_overwriting(work):
    work.write(MIXED)
    work.run("output.directory=whole")
    work.run("run.max_steps=3")
    with (
        h5py.File(work.files("*.nc")[-1]) as snapshot,
        h5py.File(work.files("*.h5")[-1]) as checkpoint,
    ):
        work.run("--resume", ranks=2)
        assert work.record() == work.record("whole")
        work.run("--overwrite")
        assert (snapshot["blob"][0] == checkpoint["tracers/blob"]).all()


def checkpoints(work):
    return {file.name: file.read_bytes() for file in work.files("checkpoint_*")}


@pytest.fixture
def halfway(work):
    """The checkpoints of a stopped run, which must end as an unbroken one does."""
    work.write(MIXED)
    work.run("output.directory=whole")
    work.run("run.max_steps=4", "checkpoint.every_steps=2")
    yield checkpoints(work)
    work.run("--resume")
    assert work.record() == work.record("whole")


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_file_that_cannot_grow_ends_the_run_with_its_cause(work, halfway, ranks):
    """The limit is set once MPI has started, as its own files are large."""
    command = work.command("run", "deck.toml", *ENDLESS, "--resume", ranks=ranks)
    with subprocess.Popen(
        command,
        cwd=work.path,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        next(line for line in process.stdout if "resuming from" in line)
        for rank in ranks_of(process) or [process.pid]:
            resource.prlimit(int(rank), resource.RLIMIT_FSIZE, (40000, 40000))
        process.send_signal(signal.SIGUSR1)
        try:
            report = process.communicate(timeout=60)[0]
        finally:
            process.terminate()
    assert process.returncode == 1
    assert "cannot write out/snapshot_000001.nc" in report, report
    assert "File too large" in report, report
    assert checkpoints(work) == halfway
    assert not work.files("*.partial")


@pytest.mark.parametrize(("ranks", "reserves"), [(1, True), (3, True), (1, False), (3, False)])
def test_a_full_disk_ends_the_run_with_its_cause(work, halfway, ranks, reserves):
    """The disk is a small tmpfs, in a mount namespace of the test's own."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("needs user namespaces")
    script = """mkdir disk; size=$(($(du -sk out | cut -f1) + 60))k
        mount -t tmpfs -o size=$size none disk || exit 77
        cp out/* disk; "$@"; status=$?; rm out/*; cp disk/* out; exit $status"""
    command = work.command(
        "run", "deck.toml", "--resume", "--set", "output.directory=disk", ranks=ranks
    )
    done = subprocess.run(
        [*unshare, "sh", "-c", script, "sh", *command],
        cwd=work.path,
        env=os.environ | ({} if reserves else {"LD_PRELOAD": str(NO_FALLOCATE)}),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    if done.returncode == 77:
        pytest.skip("needs to mount a tmpfs")
    assert done.returncode == 1
    assert "No space left on device" in done.stderr
    assert checkpoints(work) == halfway


def test_an_unwritable_directory_is_refused(work):
    work.write(MIXED)
    for directory in ("deck.toml/out", "/proc/footpoint"):
        assert f"cannot write to the output directory {directory}" in work.run(
            f"output.directory={directory}", status=2, ranks=2
        )


@pytest.mark.parametrize("fault", ["crash", "readback"])
def test_an_error_on_one_rank_ends_all_and_spares_the_checkpoints(work, halfway, fault):
    work.use_faulty_backend(fault)
    report = work.run("--resume", "run.backend=faulty", status=1, ranks=3)
    assert "rank 1: the device fell off the bus" in report
    assert checkpoints(work) == halfway
