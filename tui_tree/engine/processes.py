"""Folds and a forest's trees, shared among processes. Most of their time is Python's own, which
threads can't share."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from typing import TypeVar

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.memory import collecting_seldom
from tui_tree.engine.progress import Progress, portion, unwatched

Result = TypeVar("Result")
Work = Callable[[int, Progress], Result]
TRIAL_SECONDS, WORTH_SECONDS = 0.15, 1.5
"""After a trial here, a job moves to other processes if that much of it seems to be left."""
MOST_CELLS, MOST_PROCESSES = 5_000_000, 8
"""Each process has a copy of the table, and trees of its own."""
_one_launch = threading.Lock()


def each_part(work: Work[Result], parts: int, dataset: Dataset, progress: Progress) -> list[Result]:
    """The result of each part of a job on a dataset, in order, wherever it was worked out."""

    class Slow(Exception):
        """One for each call, since a part may have parts."""

    results: list[Result] = []
    began, reached = time.monotonic(), 0.0

    def watch(done: float) -> None:
        nonlocal reached
        progress(reached := max(reached, done))
        spent = time.monotonic() - began
        is_slow = spent >= TRIAL_SECONDS and spent * (1 - done) >= WORTH_SECONDS * done
        if is_slow and len(results) + 1 < parts and processes_for(dataset) > 1:
            raise Slow

    try:
        for part in range(parts):
            results.append(work(part, portion(watch, part / parts, (part + 1) / parts)))
        return results
    except Slow:
        rest = range(len(results), parts)
    progress = portion(progress, reached, 1)
    try:
        return results + _shared(work, rest, processes_for(dataset), progress)
    except (BrokenExecutor, OSError, NotImplementedError):
        # The system won't start processes, or stopped one for lack of memory.
        return results + [work(part, lambda _: progress(1.0)) for part in rest]


def processes_for(dataset: Dataset) -> int:
    return 1 if dataset.table.cell_count > MOST_CELLS else _cores()


@cache
def _cores() -> int:
    """One in a worker, ours or another library's, as the other cores have work already."""
    import multiprocessing

    import loky

    return 1 if multiprocessing.parent_process() else min(int(loky.cpu_count()), MOST_PROCESSES)


def _shared(
    work: Work[Result], parts: Sequence[int], processes: int, progress: Progress
) -> list[Result]:
    import loky

    with ExitStack() as stack:
        with _launching():
            pool = loky.ProcessPoolExecutor(
                min(processes, len(parts)),
                initializer=_start,
                initargs=(os.getpid(),),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            stack.push(lambda error, *_: pool.shutdown(kill_workers=bool(error)))
            futures = [pool.submit(_alone, work, part) for part in parts]
        waiting = set(futures)
        while waiting:
            done, waiting = wait(waiting, 0.05, FIRST_COMPLETED)
            for future in done:
                future.result()  # An error needn't wait for the other parts.
            progress(1 - len(waiting) / len(parts))
        return [future.result() for future in futures]


@contextmanager
def _launching() -> Iterator[None]:
    """What new processes inherit. loky starts a helper of its own, which takes no settings."""
    # The explorer's stand-in for this stream isn't a file.
    with _one_launch, redirect_stderr(sys.__stderr__), ExitStack() as undo:
        # Or Python would import from the working folder, which may hold anyone's random.py.
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        yield


def _start(parent: int) -> None:
    """A worker leaves Ctrl-C for its parent to answer, and doesn't outlive it."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


@collecting_seldom()
def _alone(work: Work[Result], part: int) -> Result:
    return work(part, unwatched)
