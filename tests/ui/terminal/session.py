"""A program in a real pseudo-terminal, and what a terminal would show of it."""

import os
import select
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte

PATIENCE = 60
PROGRAM = [sys.executable, "-m", "tui_tree"]
UP, DOWN = "\x1b[A", "\x1b[B"


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, (
            f"Gave up waiting for {what() if callable(what) else what}"
        )
        time.sleep(0.01)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Screen(pyte.Screen):
    """tmux asks private questions, which pyte doesn't expect."""

    def report_device_status(self, mode=0, private=False):
        if not private:
            super().report_device_status(mode)

    def report_device_attributes(self, *_, **__):
        pass


class Session:
    def __init__(self, command, size=(80, 24), cwd=None, answers=True, **environment):
        """A variable given as None is unset. `answers` is whether it reports its status."""
        variables = {**os.environ, "COLORTERM": None, **environment}
        self.child = pexpect.spawn(
            str(command[0]),
            [str(word) for word in command[1:]],
            env={name: str(value) for name, value in variables.items() if value is not None},
            dimensions=size[::-1],
            cwd=cwd,
        )
        self.child.ptyproc.delayafterclose = 0
        self.fd, self.pid = self.child.child_fd, self.child.pid
        self.screen = Screen(*size)
        if answers:
            self.screen.write_process_input = self.send
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    def send(self, keys):
        with suppress(OSError):
            os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())

    def receive(self, wait=0.0):
        """What has arrived, which is not yet shown."""
        with suppress(OSError):
            if select.select([self.fd], [], [], wait)[0]:
                return os.read(self.fd, 2**16)
        return b""

    def show(self, data):
        self.output += data
        self.stream.feed(data)

    def settle(self, quiet=0.2):
        """Show everything, until nothing comes for a while."""
        start = len(self.output)
        while data := self.receive(quiet):
            self.show(data)
        return self.output[start:]

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_for(self, *parts, absent=None):
        def is_shown():
            self.settle(0.01)
            text = self.text
            return all(part in text for part in parts) and not (absent and absent in text)

        wait_until(is_shown, lambda: f"{parts} in:\n{self.text}")

    def press(self, keys, *parts, absent=None):
        self.send(keys)
        self.wait_for(*parts, absent=absent)

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.child.setwinsize(height, width)

    def hang_up(self):
        """Close the terminal's end, as a dropped link does."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.fd)

    def status(self, reading=True):
        def has_ended():
            if reading:
                self.settle(0.01)
            return not self.child.isalive()

        wait_until(has_ended, lambda: f"the end of:\n{self.text}")
        if reading:
            self.settle(0.01)
        return self.child.exitstatus


def explorer(*arguments, **options):
    return Session([*PROGRAM, *arguments], **options)
