"""Launch and key-to-repaint in a real pseudo-terminal, beside VisiData.

Run it from the checkout: python -m benchmarks.screen
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.ui.terminal.session import DOWN, PATIENCE, UP, Session
from tui_tree.reading.bundled import BUNDLED

MUSHROOM = BUNDLED["mushroom"].path
TOOLS = Path(sys.executable).parent
RANKED = b"0.906"
"""The gain of mushroom's best attribute."""
SIZE = (80, 24)
QUIET = 0.05


@contextmanager
def fresh_home() -> Iterator[dict[str, str | None]]:
    """No settings or earlier work, and compiled modules as an installed program has them."""
    with tempfile.TemporaryDirectory() as home:
        yield {
            "HOME": home,
            "TUI_TREE_STATE": home,
            "TERM": "xterm-256color",
            "LC_ALL": "C.UTF-8",
            "NO_COLOR": None,
            "PYTHONDONTWRITEBYTECODE": None,
            "PYTHONPYCACHEPREFIX": f"{home}/compiled",
        }


def arrival(session: Session, mark: bytes) -> float:
    """When the mark arrives. Emulating the terminal is slow, so that is left until after."""
    data, deadline = b"", time.monotonic() + PATIENCE
    while mark not in data:
        if time.monotonic() > deadline:
            raise TimeoutError(f"{mark!r} never came, after {data[-500:]!r}")
        data += session.receive(1)
    arrived = time.perf_counter()
    session.show(data)
    return arrived


def launch_time(command: list[str | Path], mark: bytes, home: dict[str, str | None]) -> float:
    start = time.perf_counter()
    with Session(command, SIZE, **home) as session:
        return arrival(session, mark) - start


def launch_times(runs: int = 7) -> tuple[float, float]:
    """Median seconds to mushroom's ranking here, and to its first rows in VisiData."""
    with fresh_home() as home:
        pairs = [
            (
                launch_time([TOOLS / "tui-tree", "mushroom"], RANKED, home),
                launch_time(_visidata(MUSHROOM), b"convex", home),
            )
            for _ in range(runs + 1)
        ]
    ours, theirs = zip(*pairs[1:], strict=True)  # The first pair compiled the modules.
    return median(ours), median(theirs)


def key_times(path: str | Path = MUSHROOM, presses: int = 60) -> tuple[float, float]:
    """Median seconds from a cursor key to the last byte of the repaint, here and in VisiData.

    Here the cursor moves between two nodes that it has visited, which repaints all three panes.
    """
    with fresh_home() as home:
        with Session([TOOLS / "tui-tree", path], SIZE, **home) as session:
            session.wait_for("┏━")
            session.press("" if "1 leaf" in session.text else "\r", "1 leaf")
            session.press("s", "leaves")
            ours = _cursor_time(session, DOWN + UP, presses)
        with Session(_visidata(path), SIZE, **home) as session:
            session.wait_for(" rows", absent="loading")
            theirs = _cursor_time(session, "jk", presses)
    return ours, theirs


def _visidata(path: str | Path) -> list[str | Path]:
    return [TOOLS / "vd", "--motd-url=", path]


def _cursor_time(session: Session, down_and_up: str, presses: int) -> float:
    half = len(down_and_up) // 2
    keys = (down_and_up[:half], down_and_up[half:])
    for key in keys:
        session.settle(1)
        session.send(key)
    session.settle(1)
    times = []
    for press in range(presses):
        start = time.perf_counter()
        session.send(keys[press % 2])
        data, end = session.receive(PATIENCE), time.perf_counter()
        while more := session.receive(QUIET):
            data, end = data + more, time.perf_counter()
        times.append(end - start)
        session.show(data)
        time.sleep(QUIET)
    return median(times)


if __name__ == "__main__":
    for name, (ours, theirs) in {"Launch": launch_times(), "Key": key_times()}.items():
        print(f"{name:<7} tui-tree {ours * 1000:6.1f} ms   VisiData {theirs * 1000:6.1f} ms")
