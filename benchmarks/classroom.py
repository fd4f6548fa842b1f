"""A class of real ssh clients on loopback, each pressing 4 keys a second on mushroom.

Run it from the checkout, on Linux: python -m benchmarks.classroom
"""

import os
import random
import select
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from benchmarks.screen import MUSHROOM, RANKED, TOOLS, answered, arrival, fresh_home, launch_time
from tests.classroom.server.served import READY, Server
from tests.ui.terminal.session import DOWN, UP, Session, is_running, wait_until

SEATS = 30
KEY_EVERY = 0.25
SECONDS = 15
WALK = [DOWN] * 9 + [UP] * 9
"""Over the branches of the first split. Every step repaints all three panes."""


@dataclass(frozen=True)
class Figures:
    """Times are in seconds."""

    lone_key: float
    class_key: float
    """From a key to the last byte of its repaint, at the 95th percentile."""
    seat_megabytes: float
    """The proportional memory of the server and all its processes, divided by the seats."""
    join: float
    """From sending the password to the ranking."""
    cold_start: float
    kept_after_cut: int
    kept_after_kill: int
    seats_gone: float
    """From cutting every connection until the last seat's process has ended."""


def measure(seats: int = SEATS, seconds: float = SECONDS) -> Figures:
    with tempfile.TemporaryDirectory() as name, fresh_home() as home:
        folder = Path(name)
        (folder / "tables").mkdir()
        shutil.copy(MUSHROOM, folder / "tables")
        command = [TOOLS / "tui-tree", "mushroom"]
        cold_start = median([launch_time(command, RANKED, home) for _ in range(6)][1:])
        with Server(folder, "--seats", str(seats)) as server:
            with joined(server) as (students, join):
                edit(students, "s", "9 leaves")
                lone_key = key_time(students[:1], seconds)
                class_key = key_time(students, seconds)
                processes = [server.process.pid, server.fork_server, *server.seats]
                megabytes = sum(map(proportional_megabytes, processes)) / seats
                edit(students, "n", "16 leaves")
                cut = time.perf_counter()
                for student in students:
                    os.kill(student.pid, signal.SIGKILL)
                wait_until(lambda: not server.seats)
                seats_gone = time.perf_counter() - cut
            with joined(server) as (students, _):
                kept_after_cut = showing(students, "16 leaves")
                edit(students, "gxs", "9 leaves")
                processes = server.seats
                server.process.kill()
                wait_until(lambda: not any(map(is_running, processes)))
        with Server(folder, "--seats", str(seats)) as server, joined(server) as (students, _):
            kept_after_kill = showing(students, "9 leaves")
    kept = kept_after_cut, kept_after_kill
    return Figures(lone_key, class_key, megabytes, join, cold_start, *kept, seats_gone)


@contextmanager
def joined(server: Server) -> Iterator[tuple[list[Session], float]]:
    """Everyone, in turn, and the median time that a join took."""
    with ExitStack() as stack:
        students, times = [], []
        for user, password in server.passwords.items():
            student = stack.enter_context(
                server.knock(user, LC_ALL="C.UTF-8", TERM="xterm-256color")
            )
            start = time.perf_counter()
            student.send(password + "\r")
            times.append(arrival(student, RANKED) - start)
            student.wait_for(READY)
            students.append(student)
        yield students, median(times)


def edit(students: list[Session], keys: str, result: str) -> None:
    for student in students:
        student.send(keys)
    for student in students:
        student.wait_for(result)


def showing(students: list[Session], text: str) -> int:
    return sum(text in student.text for student in students)


def key_time(students: list[Session], seconds: float) -> float:
    """Each student keeps a beat of their own. No terminal is emulated while the clock runs."""
    chance, start = random.Random(0), time.perf_counter()
    beats = round(seconds / KEY_EVERY)
    presses = sorted(
        (start + phase + (beat + chance.uniform(-0.2, 0.2)) * KEY_EVERY, student.fd, beat)
        for student, phase in [(each, chance.uniform(0.1, 0.1 + KEY_EVERY)) for each in students]
        for beat in range(beats)
    )
    received = {student.fd: b"" for student in students}
    timings: dict[int, list[list[float]]] = {fd: [] for fd in received}

    def listen_until(moment: float) -> None:
        while (left := moment - time.perf_counter()) > 0:
            for fd in select.select(list(received), [], [], left)[0]:
                data = os.read(fd, 2**16)
                for timing in reversed(timings[fd]):  # The latest key, and any still unanswered.
                    if timing[1:] and timing is not timings[fd][-1]:
                        break
                    timing[1:] = [time.perf_counter()]
                received[fd] += answered(fd, data)

    for student in students:
        student.send("g")
        student.settle(0.05)
    delay = time.perf_counter() - start
    for moment, fd, beat in presses:
        listen_until(moment + delay)
        timings[fd].append([time.perf_counter()])
        os.write(fd, WALK[beat % len(WALK)].encode())
    listen_until(time.perf_counter() + 1)
    for student in students:
        student.show(received[student.fd])
    return quantiles([end - sent for each in timings.values() for sent, end in each], n=20)[-1]


def proportional_megabytes(pid: int) -> float:
    summary = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(summary.partition("\nPss:")[2].split()[0]) * 1024 / 1e6


def report(figures: Figures, seats: int = SEATS) -> str:
    key, lone, join, cold = (
        1000 * each
        for each in (figures.class_key, figures.lone_key, figures.join, figures.cold_start)
    )
    return f"""\
Key to repaint, 95th percentile  {key:.1f} ms, alone {lone:.1f} ms: {key / lone:.1f}x (at most 4x)
Proportional memory per seat     {figures.seat_megabytes:.1f} MB (at most 35)
Join                             {join:.0f} ms, cold {cold:.0f} ms: \
{join / cold:.2f}x (at most 0.5x)
Work kept, all connections cut   {figures.kept_after_cut} of {seats}, \
every seat gone in {figures.seats_gone:.2f} s
Work kept, server killed         {figures.kept_after_kill} of {seats}"""


if __name__ == "__main__":
    print(report(measure()))
