"""Times the GPU frameworks that are installed beside `footpoint run`, and compares results."""

import importlib.util
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

from gpu_peers import PEERS
from runs import BARE_CUBIC, LINEAR, PEER_STEPS, Bench, Field, abc_fields, cube, require_same

SCHEMES = {1: LINEAR, 3: BARE_CUBIC}


def time_peer(name: str, cells: int, expected: dict[int, Field]) -> list[tuple[float, float]]:
    """For each order, the best rate of its forms, and that form's difference from Footpoint."""
    velocity, tracer = abc_fields(cells)
    found = []
    for order in SCHEMES:
        trials = []
        for form in PEERS[name]:
            run, result = form(velocity, tracer, order)
            run(PEER_STEPS)
            # CuPy's spline is another cubic, and its filter reaches far from the faces.
            difference = require_same(name, result(), expected[order], margin=24, bound=2e-4)
            started = time.perf_counter()
            run(10)
            trials.append((10 * cells**3 / (time.perf_counter() - started), difference))
        found.append(max(trials))
    return found


def compare(bench: Bench, cells: int) -> None:
    expected = {order: bench.peer_result(cells, *words) for order, words in SCHEMES.items()}
    rates = [bench.rate(cube(cells), *words) for words in SCHEMES.values()]
    print(
        "| Peer | Linear, 10⁹ cells/s | Ratio | Cubic | Ratio | Differs by |\n" + "|---" * 6 + "|"
    )
    print(f"| Footpoint | {rates[0] / 1e9:.1f} | | {rates[1] / 1e9:.1f} | | |")
    for name in PEERS:
        if importlib.util.find_spec(name) is None:
            print(f"| {name} is not installed | | | | | |")
            continue
        # A process each, as a framework keeps the memory that it has used.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found = pool.submit(time_peer, name, cells, expected).result()
        parts = (
            f"{its / 1e9:.1f} | {ours / its:.1f}"
            for ours, (its, _) in zip(rates, found, strict=True)
        )
        print(f"| {name} | {' | '.join(parts)} | {max(gap for _, gap in found):.0e} |", flush=True)
