#!/usr/bin/env python3
"""The errors of MacCormack and BFECC on inputs/vortex.toml, beside those of plain interpolation.

A NumPy model in float64, with fixed steps at CFL 4 and no limiter or mass correction.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float64]
Advect = Callable[[Field], Field]
SIDE, END, SPEED = 256, 5.0, 1.5
STEPS = math.ceil(END * SPEED * SIDE / 4)
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float64)


def advection(move: float, points: int) -> Advect:
    """One step, in which the fastest point moves `move` cells."""

    def back(rows: Field, columns: Field, share: float) -> tuple[Field, Field]:
        y, x = np.pi * (rows + 0.5) / SIDE, np.pi * (columns + 0.5) / SIDE
        length = share * move
        return ROWS + length * np.cos(x) * np.sin(y), COLUMNS - length * np.sin(x) * np.cos(y)

    def stencil(place: Field) -> list[tuple[NDArray[np.int64], Field]]:
        base, nodes = np.floor(place), range(1 - points // 2, 1 + points // 2)
        return [
            (
                np.clip(base + node, 0, SIDE - 1).astype(np.int64),
                np.prod([(place - base - m) / (node - m) for m in nodes if m != node], axis=0),
            )
            for node in nodes
        ]

    along_y, along_x = map(stencil, back(*back(ROWS, COLUMNS, 0.5), 1))
    return lambda q: np.sum([b * a * q[j, i] for j, b in along_y for i, a in along_x], axis=0)


def step(q: Field, method: str, move: float, points: int) -> Field:
    forth = advection(move, points)
    if method == "plain":
        return forth(q)
    ahead = forth(q)
    error = (q - advection(-move, points)(ahead)) / 2
    return ahead + error if method == "MacCormack" else forth(q + error)


def main() -> None:
    x, y = (COLUMNS + 0.5) / SIDE - 0.5, (ROWS + 0.5) / SIDE - 0.5
    start = np.exp(-100 * ((x + 0.2) ** 2 + (y + 0.236338) ** 2))
    dt = END / STEPS
    for method, points in [("plain", 2), ("MacCormack", 2), ("BFECC", 2), ("plain", 4)]:
        q = start
        for n in range(STEPS):
            move = SPEED * math.sin(2 * math.pi * (n + 0.5) / STEPS) * dt * SIDE
            q = step(q, method, move, points)
        error = np.abs(q - start)
        print(f"{method}, {points} points: mean {error.mean():.1e}, largest {error.max():.1e}")


if __name__ == "__main__":
    main()
