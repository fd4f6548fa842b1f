"""A real server on loopback, and real ssh clients of it."""

import csv
import re
import subprocess
import tempfile
from pathlib import Path

from tests.ui.terminal.openssh import ssh
from tests.ui.terminal.session import PROGRAM, Session, is_running, wait_until

READY = "q quit"


def children_of(pid):
    found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [child for child in map(int, found) if is_running(child)]


class Server:
    def __init__(self, folder, *options, program=PROGRAM, environment=None):
        self.folder = folder
        self._output = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
        command = [*program, "serve", folder, "--port", "0", *options]
        self.process = subprocess.Popen(
            command, stdout=self._output, stderr=subprocess.STDOUT, env=environment
        )
        try:
            self.wait_for("Ctrl-C")
        except AssertionError:
            self.process.kill()
            raise
        self.port = int(re.search(r"ssh -p (\d+)", self.printed)[1])
        (self.fork_server,) = children_of(self.process.pid)
        with (folder / "seats.csv").open() as file:
            self.passwords = {row["user"]: row["password"] for row in csv.DictReader(file)}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self._output.close()

    @property
    def printed(self):
        return Path(self._output.name).read_text()

    @property
    def seats(self):
        """The seats' process numbers, oldest first."""
        return children_of(self.fork_server)

    def wait_for(self, text):
        wait_until(lambda: text in self.printed, lambda: f"{text!r} in:\n{self.printed}")

    def knock(self, user, **options):
        """A client that is being asked for its password."""
        session = Session(ssh(self.port, user), **options)
        session.wait_for("password:")
        return session

    def join(self, user, expected=READY, **options):
        session = self.knock(user, **options)
        session.press(self.passwords[user] + "\r", expected)
        return session
