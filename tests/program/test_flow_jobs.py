"""A solved flow across ranks, restarts and backends, and decks that are refused."""

import random

import pytest
from decks import FLOW, example


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_ranks_and_restarts_change_no_bit(work, backend, precision):
    work.write(FLOW)
    words = [backend, f"run.precision={precision}"]
    if "simulated" in backend:
        words += ["grid.cells=[11, 9, 7]"]
    work.run(*words)
    for ranks, steps in ((3, 0), (4, 5), (2, 1000)):
        work.run(
            *words, "--resume", "output.directory=parts", f"run.max_steps={steps}", ranks=ranks
        )
    assert work.record() == work.record("parts")
    ends = [work.files("checkpoint_*", name)[-1] for name in ("out", "parts")]
    assert "flow/pressure" in work.call("diff", *ends)


@pytest.mark.parametrize("seed", range(8))
def test_random_flows_are_solenoidal_and_alike_on_any_ranks(work, seed):
    pick = random.Random(seed)
    axes = "xyz"[: 2 + seed % 2]
    # Large grids share coarse levels among ranks; on small ones a block is thinner than a halo.
    sides = {2: [(3, 9), (190, 230)], 3: [(2, 7), (41, 47)]}[len(axes)][seed // 2 % 2]
    cells = [pick.randint(*sides) for _ in axes]
    cells[0] = max(cells[0], 5)
    faces = {axis: pick.choice(["periodic", "wall", "open"]) for axis in axes}
    work.write(f"""
        [grid]
        cells = {cells}
        lower = {[0 for _ in axes]}
        upper = {[pick.uniform(0.7, 1.4) for _ in axes]}
        boundary = {{ {", ".join(f"{axis} = '{kind}'" for axis, kind in faces.items())} }}
        solid = "sin(9*x) * sin(7*y) > {pick.choice([0.6, 2])}"
        [time]
        end = 100
        cfl = {pick.uniform(0.5, 5)}
        [flow]
        viscosity = {pick.choice([0, 0.003])}
        initial = {{ u = "sin(9*x*y) + 0.3", v = "cos(5*x + {axes[-1]})" }}
        [scheme]
        interpolation = "{pick.choice(["linear", "cubic", "quintic"])}"
        trajectory = "{pick.choice(["rk2", "rk4"])}"
        [run]
        backend = "portable"
        max_steps = 9
    """)
    work.run()
    work.run("output.directory=many", ranks=pick.choice([3, 4, 5]))
    assert work.record() == work.record("many")
    assert max(row["divergence"] for row in work.history()) < 3e-5


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_validate_passes(work, backend, precision):
    work.write(FLOW)
    assert "ok    velocity" in work.on_deck(
        "validate", backend, f"run.precision={precision}", ranks=2
    )


@pytest.mark.parametrize("name", ["rayleigh_taylor", "cavity"])
def test_validate_passes_a_flow_that_starts_from_rest(work, backend, name):
    work.write(example(name))
    words = [backend, "grid.cells=[16, 48]", "time.end=3"]
    assert "validation passed" in work.on_deck("validate", *words)


@pytest.mark.parametrize("fault", ["hasty", "linear"])
def test_validate_fails_a_wrong_backend(work, fault):
    work.write(example("taylor_green"))
    work.use_faulty_backend(fault)
    words = ["run.backend=faulty", "grid.cells=[16, 16, 16]", "time.end=2"]
    assert "FAIL  velocity" in work.on_deck("validate", *words, status=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["flow.boundary.x=[{ u = 1 }, { u = 0.5 }]"], "did not converge at the start"),
        (["flow.boundary.x=[{ u = '1 + t' }, { u = 1 }]"], "did not converge at"),
        (["flow.max_iterations=1"], "raise flow.max_iterations"),
        (["flow.force.u=sqrt(0.3 - t)"], "the flow is not finite at step"),
        (["flow.initial.u=log(y)"], "the flow is not finite at the start"),
        (["tracers.heat.source=sqrt(0.3 - t)"], "tracer 'heat' is not finite"),
        (["flow.viscosity=1e12"], "check its units"),
    ],
)
def test_a_failure_stops_every_rank(work, words, message):
    work.write(FLOW)
    assert message in work.run(*words, ranks=2, status=1)


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("velocity.u=1", "either [flow] or [velocity]"),
        ("flow.force.w=haet", "did you mean 'heat'"),
        ("flow.force=1", "a table such as { u = ... }"),
        ("flow.initial.u=heat", "unknown name 'heat'"),
        ("constants.heat=1", "rename the tracer"),
        ("tracers.pressure.initial=1", "rename that tracer"),
        ("flow.boundary.y=no_slip", "is periodic"),
        ("flow.boundary.x=no_slip", "is open"),
        ("flow.boundary.z=outflow", "is a wall"),
        ("flow.boundary.z={ w = 1 }", "moves only along itself"),
        ("flow.viscosity=0", "needs a viscosity"),
        ("flow.viscosity=-1", "flow.viscosity"),
        ("flow.tolerance=1e-9", "float64"),
        ("time.end=-1", "backwards"),
        ("grid.refine=2", "grid.refine"),
        ("grid.geometry=lonlat", "cartesian"),
        ("grid.solid=1", "no fluid"),
        ("grid.cells=[1, 8, 8]", "at least 2 cells"),
        ("output.ftle_forward=1", "needs a [velocity]"),
    ],
)
def test_bad_decks_are_refused(work, word, message):
    work.write(FLOW)
    assert message in work.run(word, status=2)
    assert not work.files("*.nc")


def test_another_flow_cannot_resume(work):
    work.write(FLOW)
    work.run("run.max_steps=1")
    assert "flow.viscosity" in work.run("--resume", "flow.viscosity=0.03", status=2)
    work.run("--resume", "flow.max_iterations=50")


def test_the_resolved_deck_gives_the_same_flow(work):
    work.write(FLOW)
    work.run()
    work.write(work.on_deck("check"))
    work.run("output.directory=again")
    assert work.record() == work.record("again")
