"""The step of inputs/abc.toml in other GPU frameworks. Axes are z, y, x, and lengths are in cells.

Each peer takes the velocity, the tracer and an order of interpolation. It returns a function
that takes so many steps from that tracer and waits for them, and one that gives their result.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from runs import Field

Stepper = tuple[Callable[[int], None], Callable[[], Field]]


def lagrange(t: Any, order: int) -> dict[int, Any]:
    if order == 1:
        return {0: 1 - t, 1: t}
    return {
        -1: t * (t - 1) * (t - 2) * (-1 / 6),
        0: (t + 1) * (t - 1) * (t - 2) * 0.5,
        1: (t + 1) * t * (t - 2) * -0.5,
        2: (t + 1) * t * (t - 1) * (1 / 6),
    }


def gathered(field: Any, corner: Any, fraction: Any, order: int) -> Any:
    """For a compiler to fuse. Indices are clipped, so cells near the faces are wrong."""
    side, flat = field.shape[0], field.reshape(-1)
    z, y, x = (part.clip(1, side - 3) for part in corner)
    first = (z * side + y) * side + x
    wz, wy, wx = (lagrange(part, order) for part in fraction)

    def row(start: int) -> Any:
        return sum(weight * flat[first + (start + i)] for i, weight in wx.items())

    return sum(
        c * sum(b * row((k * side + j) * side) for j, b in wy.items()) for k, c in wz.items()
    )


def step_by(sample: Callable[..., Any], index: Any, velocity: Any, tracer: Any, order: int) -> Any:
    middle = [place - part / 2 for place, part in zip(index, velocity, strict=True)]
    foot = [place - sample(part, middle, 1) for place, part in zip(index, velocity, strict=True)]
    return sample(tracer, foot, order)


def repeated(
    step: Callable[[Any], Any], start: Any, wait: Callable[[Any], Any], read: Callable[[Any], Field]
) -> Stepper:
    last = [start]

    def run(steps: int) -> None:
        last[0] = start
        for _ in range(steps):
            last[0] = step(last[0])
        wait(last[0])

    return run, lambda: read(last[0])


def torch_peer(velocity: Field, tracer: Field, order: int, library: bool) -> Stepper:
    """`grid_sample` has no cubic in 3D."""
    import torch

    side = len(tracer)

    def sample(field: Any, places: list[Any], order: int) -> Any:
        if library and order == 1:
            grid = torch.stack(places[::-1], -1)[None] * (2 / (side - 1)) - 1
            return torch.nn.functional.grid_sample(
                field[None, None], grid, padding_mode="border", align_corners=True
            )[0, 0]
        corner = [place.floor().int() for place in places]
        return gathered(field, corner, [place - place.floor() for place in places], order)

    def step(flow: Any, values: Any) -> Any:
        line = torch.arange(side, dtype=torch.float32, device=values.device)
        return step_by(sample, torch.meshgrid(line, line, line, indexing="ij"), flow, values, order)

    return repeated(
        partial(torch.compile(step), torch.from_numpy(velocity).cuda()),
        torch.from_numpy(tracer).cuda(),
        lambda _: torch.cuda.synchronize(),
        lambda values: values.cpu().numpy(),
    )


def jax_peer(velocity: Field, tracer: Field, order: int) -> Stepper:
    """Its `map_coordinates` has no cubic."""
    import jax
    import jax.numpy as jnp

    def sample(field: Any, places: list[Any], order: int) -> Any:
        corner = [jnp.floor(place).astype("i4") for place in places]
        return gathered(field, corner, [place - jnp.floor(place) for place in places], order)

    def step(flow: Any, values: Any) -> Any:
        return step_by(sample, jnp.indices(values.shape, "f4"), flow, values, order)

    flow = [jnp.asarray(part) for part in velocity]
    return repeated(
        partial(jax.jit(step), flow), jnp.asarray(tracer), jax.block_until_ready, np.asarray
    )


def cupy_peer(velocity: Field, tracer: Field, order: int) -> Stepper:
    """Its cubic is a spline, which needs a pass over the field first."""
    import cupy
    from cupyx.scipy.ndimage import map_coordinates

    index, flow = cupy.indices(tracer.shape, "f4"), cupy.asarray(velocity)

    def step(values: Any) -> Any:
        middle, foot = index - flow / 2, cupy.empty_like(flow)
        for part, result in zip(flow, foot, strict=True):
            map_coordinates(part, middle, result, order=1, mode="nearest")
        return map_coordinates(values, index - foot, order=order, mode="mirror")

    return repeated(
        step, cupy.asarray(tracer), lambda _: cupy.cuda.Device().synchronize(), cupy.asnumpy
    )


def taichi_peer(velocity: Field, tracer: Field, order: int, block: int) -> Stepper:
    import taichi as ti

    ti.init(arch=ti.cuda, offline_cache=False, log_level=ti.ERROR)
    side = len(tracer)
    u, v, w, start, *pair = (ti.field(ti.f32, tracer.shape) for _ in range(6))
    for field, values in zip((w, v, u, start), (*velocity, tracer), strict=True):
        field.from_numpy(values)

    def sample(field: Any, place: Any, order: Any) -> Any:
        corner = ti.math.clamp(ti.floor(place, ti.i32), 1, side - 3)
        t = place - ti.floor(place)
        weights = ti.Matrix.rows(ti.static(list(lagrange(t, order).values())))
        total = 0.0
        for k in ti.static(range(order + 1)):
            layer = 0.0
            for j in ti.static(range(order + 1)):
                row = 0.0
                for i in ti.static(range(order + 1)):
                    row += weights[i, 2] * field[corner + ti.Vector([k, j, i]) - order // 2]
                layer += weights[j, 1] * row
            total += weights[k, 0] * layer
        return total

    # Taichi takes its own types from the annotations.
    sample.__annotations__ = {"field": ti.template(), "order": ti.template(), "return": ti.f32}
    at = ti.func(sample)

    def step(source: Any, target: Any):  # type: ignore[no-untyped-def]  # Taichi refuses "-> None"
        ti.loop_config(block_dim=block)
        for cell in ti.grouped(u):
            middle = cell - ti.Vector([w[cell], v[cell], u[cell]]) / 2
            move = ti.Vector([at(w, middle, 1), at(v, middle, 1), at(u, middle, 1)])
            target[cell] = at(source, cell - move, order)

    step.__annotations__ = {"source": ti.template(), "target": ti.template()}
    kernel = ti.kernel(step)

    def advance(source: Any) -> Any:
        kernel(source, target := pair[source is pair[0]])
        return target

    return repeated(advance, start, lambda _: ti.sync(), lambda field: field.to_numpy())


# Each framework, by the name of its module, with the forms that are tried.
PEERS: dict[str, list[Callable[[Field, Field, int], Stepper]]] = {
    "torch": [partial(torch_peer, library=library) for library in (False, True)],
    "jax": [jax_peer],
    "cupy": [cupy_peer],
    "taichi": [partial(taichi_peer, block=block) for block in (128, 512)],
}
