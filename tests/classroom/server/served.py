"""A real server on loopback, and real ssh clients of it."""

import csv
import re
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import asyncssh

from tests.ui.terminal.openssh import ssh
from tests.ui.terminal.session import PROGRAM, Session, is_running, wait_until
from tests.web.served import COLUMNS, LINES, Tab

READY = "q quit"
WEB = ("--web", "--web-port", "0")


def children_of(pid):
    found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [child for child in map(int, found) if is_running(child)]


class Class:
    """What students can do with a running server, given its folder and what it has printed."""

    def __init__(self, folder, printed):
        self.folder = folder
        self.port = int(re.search(r"ssh -p (\d+)", printed)[1])
        found = re.search(r"Browser.* (https?://127\S+)", printed)
        self.address = found and found[1]

    @property
    def passwords(self):
        with (self.folder / "seats.csv").open() as file:
            return {row["user"]: row["password"] for row in csv.DictReader(file)}

    def knock(self, user, command=(), **options):
        """A client that is being asked for its password."""
        session = Session([*ssh(self.port, user), *command], **options)
        session.wait_for("password:")
        return session

    def join(self, user, expected=READY, **options):
        session = self.knock(user, **options)
        session.press(self.passwords[user] + "\r", expected)
        return session

    def connect(self, user, password=None):
        """A client that can ask for what OpenSSH's won't."""
        return asyncssh.connect(
            "127.0.0.1",
            self.port,
            username=user,
            password=password or self.passwords[user],
            known_hosts=None,
            client_keys=None,
            agent_path=None,
            config=None,
        )

    @asynccontextmanager
    async def browser(self, user=None, **options):
        """An HTTP client that keeps its cookies, logged in if there is a user."""
        jar = aiohttp.CookieJar(unsafe=True)
        async with aiohttp.ClientSession(self.address, cookie_jar=jar, **options) as client:
            if user:
                form = {"user": user, "password": self.passwords[user]}
                async with client.post("/", data=form) as response:
                    assert response.status == 200
            yield client

    @asynccontextmanager
    async def tab(self, client):
        address = f"/ws?width={COLUMNS}&height={LINES}"
        async with client.ws_connect(address, origin=self.address.rstrip("/")) as websocket:
            yield Tab(websocket)


class Server(Class):
    """With its output sent to a file."""

    def __init__(self, folder, *options, program=PROGRAM, environment=None):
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
        super().__init__(folder, self.printed)
        (self.fork_server,) = children_of(self.process.pid)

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


class Console(Class, Session):
    """On a terminal."""

    def __init__(self, folder, *options, program=PROGRAM, **terminal):
        Session.__init__(self, [*program, "serve", folder, "--port", "0", *options], **terminal)
        self.wait_for("connected", "j hides this", "q end")
        Class.__init__(self, folder, self.text)

    def row(self, user, *parts):
        """Waits for a seat's row in the table to have all of these."""

        def found():
            self.settle(0.01)
            rows = re.findall(rf"^ [●○!] {user} .*", self.text, re.M)
            return next((row for row in rows if all(part in row for part in parts)), None)

        return wait_until(found, lambda: f"{user} with {parts} in:\n{self.text}")
