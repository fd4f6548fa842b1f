"""Launch and key-to-repaint in a real pseudo-terminal, beside VisiData.

Run it from the checkout: python -m benchmarks.screen
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import tables
from benchmarks.timing import BESIDE, beside, heading, row, written
from tests.ui.terminal.session import DOWN, PATIENCE, UP, Session
from tui_tree.reading.bundled import BUNDLED
from tui_tree.ui.terminal.driver import ASK_FOR_RECEIPT
from tui_tree.ui.terminal.sequences import RECEIPT

MUSHROOM = BUNDLED["mushroom"].path
TOOLS = Path(sys.executable).parent
RANKED = b"0.906"
"""The gain of mushroom's best attribute."""
SIZE = (80, 24)
QUIET = 0.05
OTHER_KEYS = {
    "Highlight another attribute": "][",
    "Unsplit, or split": "xs",
    "Go to another pane": "21",
    "Open or close a view": "ww",
    "Open or close the help": "??",
}
MARKS_FRAMES, FRAME = "\x1b[?2026;2$y", b"\x1b[?2026h"
"""A terminal's word that it paints whole frames, and what then starts each."""


@dataclass(frozen=True)
class Repaint:
    """Medians, over several presses."""

    seconds: float
    size: float
    frames: float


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


def answered(descriptor: int, data: bytes) -> bytes:
    """Send the receipts that the data asks for at once, as a terminal does."""
    asking = ASK_FOR_RECEIPT.encode()
    os.write(descriptor, RECEIPT.encode() * data.count(asking))
    return data.replace(asking, b"")


@contextmanager
def exploring(path: str | Path, size: tuple[int, int] = SIZE) -> Iterator[Session]:
    command = [TOOLS / "tui-tree", path, "--algorithm", "id3"]
    with fresh_home() as home, Session(command, size, **home) as session:
        session.wait_for("┏━")
        session.press(MARKS_FRAMES + ("" if "1 leaf" in session.text else "\r"), "1 leaf")
        yield session


def visidata_key(path: str | Path) -> Repaint:
    with fresh_home() as home, Session(_visidata(path), SIZE, **home) as session:
        session.wait_for(" rows", absent="loading")
        return repaint(session, "j", "k")


def _visidata(path: str | Path) -> list[str | Path]:
    return [TOOLS / "vd", "--motd-url=", path]


def repaint(session: Session, there: str, back: str, presses: int = 60) -> Repaint:
    """From a key to the last byte of its repaint, going to and fro between two visited places."""
    for key in (there, back):
        session.settle(1)
        session.send(key)
    session.settle(1)
    found = []
    for press in range(presses):
        start, data = time.perf_counter(), b""
        session.send(back if press % 2 else there)
        while more := session.receive(QUIET if data else PATIENCE):
            data, end = data + answered(session.fd, more), time.perf_counter()
        found.append((end - start, len(data), data.count(FRAME)))
        session.show(data)
        time.sleep(QUIET)
    return Repaint(*map(median, zip(*found, strict=True)))


def report() -> None:
    heading("Launch, in a pseudo-terminal at 80x24", *BESIDE)
    ours, theirs = launch_times()
    beside("Launch to a ranking, mushroom", ours, "VisiData", theirs, 1 / 1.5)
    heading("A cursor key", "Data", "tui-tree", "VisiData", "Speed-up", "Bytes", "Frames")
    with tempfile.TemporaryDirectory() as folder:
        rows, leaves = Path(folder, "rows.csv"), Path(folder, "leaves.csv")
        tables.floats(1_000_000).round(4).to_csv(rows, index=False)
        tables.floats(300_000, 4, classes=0).to_csv(leaves, index=False)
        for name, path, keys, sign in (
            ("mushroom", MUSHROOM, "s", "9 leaves"),
            ("1,000,000 rows", rows, "s", "2 leaves"),
            ("300,000 leaves, all open", leaves, "a", "300,000 leaves"),
        ):
            with exploring(path) as session:
                session.press(keys, sign, absent="cancels")
                if path is leaves:
                    session.press("+" * 99, "Every level is open")
                    session.send("G" + UP * 5)
                    session.settle(10)  # The work is being saved.
                key = repaint(session, DOWN, UP)
            peer = visidata_key(path).seconds
            times = written(key.seconds), written(peer), f"{peer / key.seconds:.2f}×"
            row(name, *times, f"{key.size:,.0f}", f"{key.frames:g}")
    heading("Other keys, on mushroom", "Key", "Time", "Bytes", "Frames")
    with exploring(MUSHROOM) as session:
        session.press("s", "9 leaves")
        for name, keys in OTHER_KEYS.items():
            key = repaint(session, *keys, presses=20)
            row(name, written(key.seconds), f"{key.size:,.0f}", f"{key.frames:g}")


if __name__ == "__main__":
    report()
