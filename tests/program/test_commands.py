"""The command line, and how it treats bad input."""

import shutil

import pytest
from conftest import BUILD, ROOT
from decks import MIXED, example


def test_help_and_version(work):
    assert all(
        name in work.call("--help") for name in ("run", "check", "validate", "diff", "backends")
    )
    assert "--resume" in work.call("run", "--help")
    assert work.call("--version").startswith("footpoint 0.")


def test_a_mistyped_command_line_is_bad_input(work):
    assert "did you mean 'validate'" in work.call("valdate", "deck.toml", status=2)
    assert "did you mean '--resume'" in work.run("--resum", status=2)
    work.write(MIXED)
    assert "did you mean 'deck.toml'" in work.call("run", "dekc.toml", status=2)
    assert "did you mean 'portable'" in work.run("--backend", "portabel", status=2)
    work.run("--resume", "--overwrite", status=2)
    work.call(status=2)


def test_bad_input_is_reported_once_and_touches_nothing(work):
    work.write(MIXED.replace("cfl", "cfll"))
    report = work.run(ranks=3, status=2)
    assert report.count("deck.toml:10: time.cfll: unknown key 'cfll'; did you mean 'cfl'?") == 1
    assert not (work.path / "out").exists()


def test_a_grid_too_large_is_refused_with_its_size(work, backend):
    work.write(MIXED)
    report = work.run(backend, "grid.cells=[6000, 6000, 6000]", status=2)
    assert "6000 x 6000 x 6000 grid needs" in report
    assert "TiB of memory" in report
    assert not (work.path / "out").exists()


def test_check_prints_a_deck_that_runs_the_same(work):
    work.write(MIXED)
    work.run("time.cfl=1.5", "output.directory=first")
    report = work.on_deck("check", "time.cfl=1.5")
    assert "# memory on portable" in report
    assert not work.files()
    work.write(report)
    work.run()
    assert work.record() == work.record("first")


def test_a_deck_saved_on_windows_runs_the_same(work):
    work.write(MIXED)
    work.run("output.directory=clean")
    (work.path / "deck.toml").write_bytes(MIXED.replace("\n", "\r\n").encode("utf-8-sig"))
    work.run()
    assert work.record() == work.record("clean")


def test_auto_says_which_backend_it_chose(work, backend_states):
    work.write(MIXED)
    expected = "cuda_texture" if backend_states["cuda_texture"].startswith("ready") else "portable"
    assert f"backend: {expected} on" in work.run("--backend", "auto")
    assert work.summary()["backend"] == expected


def test_backends_that_cannot_load_are_explained(work):
    work.use_faulty_backend("version")
    assert "was built for backend interface" in work.call("backends")
    work.write("not a library", "footpoint_backend_broken.so")
    work.environment["FOOTPOINT_BACKEND_PATH"] = str(work.path)
    assert "broken         unavailable" in work.call("backends")


def test_no_backend_is_loaded_from_the_working_directory(work):
    shutil.copy(BUILD / "lib/test_backends/footpoint_backend_faulty.so", work.path)
    work.environment["FOOTPOINT_BACKEND_PATH"] = ":."
    assert "faulty" not in work.call("backends")


def test_the_deck_reference_is_current(work):
    assert work.call("keys").strip() in (ROOT / "docs/deck.md").read_text()


@pytest.mark.parametrize(
    "name",
    sorted(
        {deck.stem for deck in (ROOT / "inputs").glob("*.toml")} - {"ocean", "turbulence", "winds"}
    ),
)
def test_the_examples_are_valid(work, name):
    work.write(example(name))
    assert "# steps: " in work.on_deck("check")
