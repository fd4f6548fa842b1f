"""A class on loopback, half over ssh and half in browsers, each pressing 4 keys a second.

Run it from the checkout, on Linux: python -m benchmarks.classroom [KEYS_A_SECOND]
"""

import asyncio
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from benchmarks.screen import MUSHROOM, RANKED, TOOLS, answered, fresh_home, launch_time
from benchmarks.students import InBrowser, OverSsh, Student
from tests.classroom.server.served import READY, WEB, Console, children_of
from tests.ui.terminal.session import DOWN, PATIENCE, UP, is_running
from tui_tree.web.seats.certificate import own_certificate

SEATS = 60
KEYS_A_SECOND = 4
SECONDS = 15
WALK = [DOWN] * 9 + [UP] * 9
"""Over the branches of mushroom's first split. Every step repaints all three panes."""
WAYS = {"ssh": OverSsh, "browser": InBrowser}


@dataclass(frozen=True)
class Figures:
    """Times are in seconds, by the way in."""

    lone_key: dict[str, float]
    class_key: dict[str, float]
    """From a key to the last byte of its repaint, at the 95th percentile."""
    class_again: dict[str, float]
    """The same keys once more. The first time, everyone also ranks nine new nodes at once."""
    seat_megabytes: float
    """The proportional memory of the server and all its processes, divided by the seats."""
    join: dict[str, float]
    """From sending the password to the ranking."""
    cold_start: float
    kept_after_cut: int
    kept_after_kill: int
    seats_gone: float
    """From cutting every connection until the last seat's process has ended."""


def measure(seats: int = SEATS, rate: float = KEYS_A_SECOND) -> Figures:
    with tempfile.TemporaryDirectory() as name, fresh_home() as home:
        folder = Path(name)
        (folder / "tables").mkdir()
        shutil.copy(MUSHROOM, folder / "tables")
        command = [TOOLS / "tui-tree", "mushroom"]
        cold_start = median([launch_time(command, RANKED, home) for _ in range(6)][1:])
        return asyncio.run(_measure(folder, seats, rate, cold_start))


async def _measure(folder: Path, seats: int, rate: float, cold_start: float) -> Figures:
    with serving(folder, seats) as server:
        (fork_server,) = children_of(server.pid)
        async with joined(server) as (students, join):
            await edit(students, "s", "9 leaves")
            lone_key = {}
            for student in students[: len(WAYS)]:
                lone_key |= await key_times([student], rate)
            class_key = await key_times(students, rate)
            class_again = await key_times(students, rate)
            processes = [server.pid, fork_server, *children_of(fork_server)]
            megabytes = sum(map(proportional_megabytes, processes)) / seats
            await edit(students, "gn", "16 leaves")
            cut = time.perf_counter()
            for student in students:
                student.cut()
            await until(lambda: not children_of(fork_server))
            seats_gone = time.perf_counter() - cut
        async with joined(server) as (students, _):
            kept_after_cut = showing(students, "16 leaves")
            await edit(students, "gxs", "9 leaves")
            processes = children_of(fork_server)
            os.kill(server.pid, signal.SIGKILL)
            await until(lambda: not any(map(is_running, processes)))
    with serving(folder, seats) as server:
        async with joined(server) as (students, _):
            kept_after_kill = showing(students, "9 leaves")
    kept = kept_after_cut, kept_after_kill
    return Figures(lone_key, class_key, class_again, megabytes, join, cold_start, *kept, seats_gone)


@contextmanager
def serving(folder: Path, seats: int) -> Iterator[Console]:
    """As for a real class: with the console, and HTTPS."""
    options = "--seats", str(seats), *WEB, "--certificate", own_certificate(folder, "127.0.0.1")
    loop = asyncio.get_running_loop()
    with Console(folder, *options, LC_ALL="C.UTF-8", TERM="xterm-256color") as console:

        def read() -> None:
            if data := console.receive():
                answered(console.fd, data)
            else:
                loop.remove_reader(console.fd)

        console.press("j", absent="Host key")
        loop.add_reader(console.fd, read)
        try:
            yield console
        finally:
            loop.remove_reader(console.fd)


@asynccontextmanager
async def joined(server: Console) -> AsyncIterator[tuple[list[Student], dict[str, float]]]:
    """Everyone, in turn and by each way in turn, and the median time that a join took."""
    async with AsyncExitStack() as stack:
        students, times = [], {way: [] for way in WAYS}
        for number, user in enumerate(server.passwords):
            way = list(WAYS)[number % len(WAYS)]
            students.append(student := WAYS[way]())
            start = await student.join(server, user, stack)
            times[way].append(await student.arrival(RANKED) - start)
            await student.sees(READY)
        yield students, {way: median(each) for way, each in times.items()}


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


async def edit(students: list[Student], keys: str, result: str) -> None:
    for student in students:
        student.send(keys)
    for student in students:
        await student.sees(result)


def showing(students: list[Student], text: str) -> int:
    return sum(text in student.text for student in students)


async def key_times(students: list[Student], rate: float) -> dict[str, float]:
    """Each student keeps a beat of their own."""
    for student in students:
        student.send("g")
    await asyncio.sleep(1)
    chance, loop = random.Random(0), asyncio.get_running_loop()
    for student in students:
        phase = loop.time() + chance.uniform(0.1, 0.1 + 1 / rate)
        for beat in range(round(SECONDS * rate)):
            moment = phase + (beat + chance.uniform(-0.2, 0.2)) / rate
            loop.call_at(moment, student.press, WALK[beat % len(WALK)])
    await asyncio.sleep(SECONDS + 2)
    times: dict[str, list[float]] = {}
    for student in students:
        way = next(way for way, kind in WAYS.items() if isinstance(student, kind))
        times.setdefault(way, []).extend(end - sent for sent, end in student.timings)
        student.timings.clear()
    return {way: quantiles(each, n=20)[-1] for way, each in times.items()}


def proportional_megabytes(pid: int) -> float:
    summary = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(summary.partition("\nPss:")[2].split()[0]) * 1024 / 1e6


def report(figures: Figures, seats: int = SEATS) -> str:
    rows, cold = {}, figures.cold_start
    for name, times in (
        ("Key to repaint, 95th percentile", figures.class_key),
        ("Again, with no new node", figures.class_again),
    ):
        for way, key in times.items():
            lone = figures.lone_key[way]
            rows[f"{name}, {way}"] = (
                f"{1000 * key:.1f} ms, alone {1000 * lone:.1f} ms: {key / lone:.1f}x (at most 4x)"
            )
    rows["Proportional memory per seat"] = f"{figures.seat_megabytes:.1f} MB (at most 35)"
    for way, join in figures.join.items():
        rows[f"Join, {way}"] = (
            f"{1000 * join:.0f} ms, cold {1000 * cold:.0f} ms: {join / cold:.2f}x (at most 0.5x)"
        )
    rows["Work kept, all connections cut"] = (
        f"{figures.kept_after_cut} of {seats}, every seat gone in {figures.seats_gone:.2f} s"
    )
    rows["Work kept, server killed"] = f"{figures.kept_after_kill} of {seats}"
    return "\n".join(f"{name:42}{figure}" for name, figure in rows.items())


if __name__ == "__main__":
    print(report(measure(SEATS, *map(float, sys.argv[1:]))))
