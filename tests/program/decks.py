"""Decks that several test files share."""

from conftest import ROOT

# Unequal odd sides, every kind of face, and a flow that changes and does not separate.
MIXED = """
[grid]
cells = [23, 19, 17]
lower = [0, -1, 0]
upper = [1, 1, 0.5]
boundary = { x = "periodic", y = ["open", "wall"], z = "open" }

[time]
end = 1
cfl = 2.7

[velocity]
u = "0.3 + sin(pi*y + 3*z) * cos(2*t)"
v = "(1 - y) * sin(2*pi*x + t)"
w = "0.4 * cos(2*pi*x) * sin(3*t)"

[tracers.blob]
initial = "exp(-20 * ((x-0.5)^2 + y^2 + (z-0.25)^2))"
inflow = "0.5 + 0.3 * sin(2*pi*x + 4*t)"

[tracers.step]
initial = "y > 0.1"

[run]
backend = "portable"

[output]
every = 0.4
history_steps = 3
"""

STEADY = [
    "velocity={ u = '0.3 + sin(pi*y + 3*z)', v = '(1-y) * sin(2*pi*x)', w = 0.1 }",
    "time.cfl=0.9",
]

FLAT = [
    "grid={ cells = [31, 9], lower = [0, -1], upper = [1, 1], boundary = 'periodic' }",
    "velocity={ u = 'sin(pi*y) + t', v = '4 * cos(2*pi*x)' }",
    "tracers.blob.initial=sin(2*pi*x) * cos(pi*y)",
]


# With MIXED: every term and option of a tracer at once, among obstacles.
EVERYTHING = [
    "grid.solid=max((x-0.3)^2 + y^2 + (z-0.2)^2 < 0.03, (floor(x*23) == 17) * (y > 0))",
    "scheme.interpolation=quintic",
    "tracers.blob.source=exp(-30 * ((x-0.6)^2 + y^2)) * (1 + sin(3*t))",
    "tracers.blob.decay=0.3",
    "tracers.blob.diffusivity=0.004",
    "tracers.step.density=true",
    "tracers.ash={ initial = 'z > 0.3', settling = 0.2, conserve = true }",
    "output.ftle_forward=0.3",
    "output.ftle_backward=0.2",
]

# With MIXED: a closed flow that is solenoidal at first and then is not.
CLOSED = [
    "grid.boundary={ x = 'periodic', y = 'wall', z = 'wall' }",
    "velocity={ u = 'sin(2*pi*x) * cos(pi*y)', v = '-2 * cos(2*pi*x) * sin(pi*y) * (t < 0.8)' }",
]


# A solved flow on unequal odd sides, with every kind of face, an obstacle and a force.
FLOW = """
[grid]
cells = [23, 19, 17]
lower = [0, -1, 0]
upper = [2, 1, 1]
boundary = { x = "open", y = "periodic", z = "wall" }
solid = "(x - 0.7)^2 + y^2 + (z - 0.5)^2 < 0.08"

[time]
end = 0.6

[flow]
viscosity = 0.02
initial = { u = 0.5, v = "0.3 * sin(pi*y + x)" }
force = { v = "sin(t)", w = "2 * heat" }
boundary = { x = [{ u = "1 + t * z" }, "outflow"], z = ["free_slip", { u = 1, v = "x / 2" }] }

[tracers.heat]
initial = "exp(-9 * ((x - 1.2)^2 + y^2 + (z - 0.3)^2))"

[run]
backend = "portable"

[output]
every = 0.25
history_steps = 3
fields = ["heat", "u", "v", "w", "pressure", "vorticity", "q_criterion"]
"""


def example(name):
    return (ROOT / "inputs" / f"{name}.toml").read_text()
