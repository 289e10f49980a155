"""Seeded random decks: any mix of options is independent of ranks and restarts, and validates."""

import os
import random

import pytest

SEEDS = range(int(os.environ.get("FOOTPOINT_RANDOM_DECKS", "6")))


def random_deck(choose):
    axes = "xyz"[: choose.choice([2, 3])]

    def wave():
        phase = " + ".join(f"{choose.randint(0, 2)} * 2*pi*{axis}" for axis in axes)
        return f"{choose.uniform(0.2, 1):.2f} * sin({phase} + {choose.choice(['t', '1'])})"

    def sometimes(*lines):
        return "\n".join(line for line in lines if choose.random() < 0.4)

    faces = ["'periodic'", "'wall'", "'open'", "['wall', 'open']", "['open', 'wall']"]
    velocity = "\n".join(
        f"{name} = '{wave()} + {choose.uniform(-1, 1):.2f}'" for name in "uvw"[: len(axes)]
    )
    tracers = "\n".join(
        f"[tracers.q{n}]\ninitial = '1 + {wave()} + (x > 0.4)'\ninflow = '1 + {wave()}'\n"
        + sometimes(
            f"source = '{wave()}'",
            "decay = 0.8",
            "diffusivity = 0.01",
            f"settling = {choose.uniform(-1, 1):.2f}",
            "density = true",
            f"conserve = {choose.choice(['true', 'false'])}",
        )
        for n in range(choose.randint(1, 3))
    )
    return f"""
        [grid]
        cells = {[choose.choice([13, 18, 29])] + [choose.choice([1, 3, 8, 21]) for _ in axes[1:]]}
        lower = {[0] * len(axes)}
        upper = {[1] * len(axes)}
        boundary = {{ {", ".join(f"{axis} = {choose.choice(faces)}" for axis in axes)} }}
        {sometimes("solid = 'sin(17*x + 9*y) * cos(11*y - 5*x) > 0.7'")}
        [time]
        end = {choose.choice([0.6, -0.4])}
        {choose.choice(["cfl = 0.7", "cfl = 2", "cfl = 5", "dt = 0.15"])}
        [velocity]
        {velocity}
        {tracers}
        [scheme]
        interpolation = '{choose.choice(["linear", "cubic", "quintic"])}'
        {sometimes("trajectory = 'rk4'", "limiter = false")}
        [output]
        every = 0.2
        {sometimes("ftle_backward = 0.2")}
    """


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_deck(work, backend, seed):
    choose = random.Random(seed)
    work.write(random_deck(choose))
    work.run(backend, "output.directory=whole")
    work.run(backend, "run.max_steps=2", ranks=choose.choice([2, 3]))
    work.run(backend, "--resume", ranks=choose.choice([4, 6]))
    assert work.record() == work.record("whole")
    work.on_deck("validate", backend)
