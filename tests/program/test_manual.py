"""The manual's decks and commands work as they are written, on small grids."""

import re
import shutil

import netCDF4
import pytest
from conftest import BUILD, ROOT, execute
from flow_files import Layout, write_flow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# What installs or builds is left to tools/test and test_install.py, and timing to the benchmarks.
NOT_RUN = re.compile(r"tools/|bench/|cmake|cpack|apt-get|\.venv/|#SBATCH")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def script(page):
    return "".join(block for block in blocks(page, "sh") if not NOT_RUN.search(block))


@pytest.mark.parametrize("page", list(filter(script, PAGES)), ids=lambda page: page.name)
def test_the_commands(work, page, real_file):
    (work.path / "build/tutorial").mkdir(parents=True)
    (work.path / "build/bin").symlink_to(BUILD / "bin")
    (work.path / "inputs").mkdir()
    for deck in (ROOT / "inputs").glob("*.toml"):
        small = re.sub(
            r"^cells = .*", lambda line: re.sub(r"\d+", "24", line[0]), deck.read_text(), flags=re.M
        )
        work.write(small, f"inputs/{deck.name}")
    write_flow(work.path / "currents.nc")
    if "nc4uvt.nc" in script(page):
        shutil.copy(real_file("nc4uvt.nc"), work.path / "build/tutorial")
    execute("bash", "-euc", f'PATH="{BUILD}/bin:$PATH"\n{script(page)}', cwd=work.path)
    for named in re.findall(
        r"`(out/\S+\.\w+)`", page.read_text() if "tutorial" in page.name else ""
    ):
        assert (work.path / "build/tutorial" / named).exists()


@pytest.mark.parametrize(
    "deck", [deck for page in PAGES for deck in blocks(page, "toml")], ids=lambda deck: "deck"
)
def test_the_decks(work, deck):
    words = ["run.max_steps=2"]
    if "[velocity]\nfile" in deck or "velocity.file" in deck:
        write_flow(work.path / "currents_1.nc")
        write_flow(work.path / "flow.nc")
        write_flow(work.path / "other.h5", Layout(group="group", variables={"v": "V"}))
        with netCDF4.Dataset(work.path / "flow.nc", "a") as flow:
            flow.createVariable("temperature", "f4", flow["u"].dimensions)[:] = 7
        words += ["time.end=60"]
    work.write(deck)
    assert "step" in work.run(*words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
