"""Timing and reporting."""

import gc
import time


def best(work, runs=3, enough=2.0):
    """The quickest of several runs. Work that has used `enough` seconds isn't run again."""
    times = []
    while not times or (len(times) < runs and sum(times) < enough) or sum(times) < 0.1:
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def written(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def beside(job, ours, peer, theirs, target=None):
    """`target` is the least speed-up that is wanted."""
    verdict = "" if target is None else f"{target:.2g}×" + ", missed" * (theirs / ours < target)
    row(job, written(ours), peer, written(theirs), f"{theirs / ours:.2f}×", verdict)


BESIDE = ("Job", "tui-tree", "Peer", "Its time", "Speed-up", "Target")
