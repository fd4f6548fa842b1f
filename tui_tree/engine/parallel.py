"""Work shared among the cores. numpy and pandas let go of the interpreter for large arrays."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tui_tree.engine.progress import Progress, unwatched

Item = TypeVar("Item")
Result = TypeVar("Result")
THREADS = min(os.cpu_count() or 1, 8)


def for_each(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = unwatched,
    threaded: bool = True,
) -> list[Result]:
    """The results in order. Once cancelled, no further item is started."""
    pool = ThreadPoolExecutor(THREADS) if threaded and len(items) > 1 else None
    results = []
    try:
        for result in pool.map(work, items) if pool else map(work, items):
            results.append(result)
            progress(len(results) / len(items))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return results
