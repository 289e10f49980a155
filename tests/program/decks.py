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


def example(name):
    return (ROOT / "inputs" / f"{name}.toml").read_text()
