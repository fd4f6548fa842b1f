"""The manual's recipe for OpenSSH, with a real sshd."""

import getpass
import os
import re
import shlex
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from tests.classroom.server.served import READY
from tests.ui.terminal.openssh import needs_sshd, sshd
from tests.ui.terminal.session import PROGRAM, Session

MANUAL = Path(__file__).parents[3] / "docs" / "classroom.md"


@pytest.fixture
def login(folder, tmp_path):
    recipe = re.search(r"^Match Group students\n.*?(?=```)", MANUAL.read_text(), re.S | re.M)[0]
    recipe = recipe.replace("Group students", f"User {getpass.getuser()}")
    recipe = recipe.replace("/opt/tui-tree/bin/tui-tree", shlex.join(PROGRAM))
    with sshd(tmp_path, recipe.replace("/srv/class", str(folder))) as command:
        yield command


@needs_sshd
def test_an_account_gets_a_confined_seat_that_takes_over_and_resumes(login, folder):
    (folder / "answers.csv").write_text("a,b\nsecret,yes\n")
    with Session(login) as stale:
        stale.wait_for(READY, "weather")
        stale.press("s", "3 leaves")
        stale.press("oOpen a file\r../../answers.csv\r", "A seat opens only")
        os.kill(stale.pid, signal.SIGSTOP)
        with Session(login) as fresh:
            fresh.wait_for("3 leaves")
            fresh.send("q")
            assert fresh.status() == 0
        os.kill(stale.pid, signal.SIGCONT)
        assert stale.status() != 0
    assert list((folder / "work" / getpass.getuser() / "autosave").glob("*.json"))


@needs_sshd
def test_there_is_no_command_sftp_or_forwarding(login, tmp_path):
    def attempt(*before, after=()):
        command = [login[0], *before, *login[1:], *after]
        result = subprocess.run(command, capture_output=True, text=True, input="", timeout=60)
        assert result.returncode and not result.stdout
        return result.stderr

    assert "only the explorer" in attempt(after=[f"touch {tmp_path}/ran"])
    attempt("-s", after=["sftp"])  # sshd drops a subsystem's message.
    assert "needs a terminal" in attempt("-T")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = "{}:{}".format(*ours.getsockname())
        assert "forwarding failed" in attempt("-W", address)
        assert "forwarding failed" in attempt("-oExitOnForwardFailure=yes", "-NR", f"0:{address}")
    assert not (tmp_path / "ran").exists()


@needs_sshd
def test_plain_is_the_one_command(assigned, login):
    typed = "step 1\nsplit Outlook\n"
    result = subprocess.run(
        [*login, "plain"], capture_output=True, text=True, input=typed, timeout=60
    )
    assert result.returncode == 0 and "\x1b" not in result.stdout
    assert "Outlook = Rain: 5 rows" in result.stdout


def test_work_goes_to_the_accounts_own_folder_if_its_place_is_taken(folder, tmp_path):
    (folder / "work").mkdir()
    (tmp_path / "trap").mkdir()
    (folder / "work" / getpass.getuser()).symlink_to(tmp_path / "trap")
    with Session([*PROGRAM, "seat", folder], SSH_ORIGINAL_COMMAND=None) as session:
        session.wait_for(READY)
        session.send("sq")
        assert session.status() == 0
    assert not list((tmp_path / "trap").iterdir())
    assert list(Path(os.environ["TUI_TREE_STATE"], "seat", "autosave").glob("*.json"))
