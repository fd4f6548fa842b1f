import asyncio
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import asyncssh
import pytest

from tests.classroom.server.served import READY, Server
from tests.ui.terminal.openssh import needs_ssh, ssh
from tests.ui.terminal.session import DOWN, PROGRAM, Session, is_running, wait_until
from tui_tree.classroom.server import sessions
from tui_tree.classroom.server.board import table_text
from tui_tree.cli import serve
from tui_tree.cli.main import main

pytestmark = [needs_ssh, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]


@pytest.fixture
def server(folder):
    with Server(folder, "--seats", "3") as running:
        yield running
    assert not is_running(running.fork_server)


def connect(server, user, password=None):
    return asyncssh.connect(
        "127.0.0.1",
        server.port,
        username=user,
        password=password or server.passwords[user],
        known_hosts=None,
        client_keys=None,
        agent_path=None,
        config=None,
    )


def test_a_student_joins_works_and_rejoins(server, folder):
    key = subprocess.run(["ssh-keygen", "-lf", folder / "host_key"], capture_output=True, text=True)
    assert key.stdout.split()[1] in server.printed
    assert "for this machine only" in server.printed
    with server.join("seat01") as ann, server.join("seat02", LC_ALL="C") as bob:
        ann.press("s", "weather", "3 leaves")
        server.wait_for("seat01 connected, data weather, leaves 3, accuracy 71.4%")
        assert "1 leaf" in bob.text and bob.output.isascii() and not ann.output.isascii()
        ann.resize(50, 12)
        ann.wait_for("This window is 50x12")
        ann.send("q")
        assert ann.status() == 0
        server.wait_for("seat01 left")
        shutil.copy(folder / "tables" / "weather.csv", folder / "tables" / "other.csv")
        with server.join("seat01", "other.csv") as ann:
            ann.press("weather\r", "3 leaves")
            ann.press(DOWN + "n", "4 leaves")
        with server.join("seat01", "4 leaves") as ann:
            server.process.send_signal(signal.SIGINT)
            ann.wait_for("The class is over")
            assert server.process.wait() == 0
    assert "Traceback" not in server.printed


def test_rejoining_takes_over_from_a_stale_connection(server):
    with server.join("seat01") as stale:
        stale.press("s", "3 leaves")
        os.kill(stale.pid, signal.SIGSTOP)
        with server.join("seat01", "3 leaves"):
            assert len(server.seats) == 1
            os.kill(stale.pid, signal.SIGCONT)
            stale.wait_for("joined from somewhere else")


def test_a_killed_server_loses_no_work_and_leaves_no_process(folder):
    with Server(folder) as first, first.join("seat30") as student:
        student.press("s", "3 leaves")
        left = [first.fork_server, *first.seats]
        first.process.kill()
        wait_until(lambda: not any(map(is_running, left)))
    with Server(folder) as second, second.join("seat30", "3 leaves"):
        assert second.passwords == first.passwords


def test_one_seats_crash_or_heavy_job_leaves_the_rest(folder):
    script = """
from tui_tree.cli.main import main
from tui_tree.ui.explorer import Explorer
def spin(self):
    while True: pass
Explorer.undo, Explorer.redo = spin, lambda self: bytearray(2**40)
raise SystemExit(main())
"""
    with (
        Server(folder, program=[sys.executable, "-c", script]) as server,
        server.join("seat01") as killed,
        server.join("seat02") as busy,
        server.join("seat03") as greedy,
        server.join("seat04") as calm,
    ):
        busy.send("u")
        greedy.press("sU", "isn't enough memory")
        os.kill(server.seats[0], signal.SIGKILL)
        killed.wait_for("Your seat stopped")
        assert (killed.status(), greedy.status()) == (1, 1)
        calm.press("s", "3 leaves")
        with server.join("seat02"), server.join("seat03", "3 leaves"):
            assert len(server.seats) == 3


def test_serving_makes_the_tables_folder_and_names_loose_tables(tmp_path):
    (tmp_path / "logins.csv").write_text("who,secret\nann,word\n")
    with Server(tmp_path) as server, server.join("seat01", "golf") as student:
        assert "Not shared logins.csv\n" in server.printed
        assert "logins" not in student.text
    assert (tmp_path / "tables").is_dir()


def test_work_that_cannot_be_saved_is_shown_to_the_lecturer_and_not_called_kept(server, folder):
    with server.join("seat01") as student:
        student.press("sn", "4 leaves")
        kept = folder / "work" / "seat01" / "autosave"
        kept.rename(kept.with_name("aside"))
        kept.touch()
        student.press("u", "Your work isn't saved")
        server.wait_for("seat01 has work that can't be saved")
        server.process.send_signal(signal.SIGINT)
        assert student.status() == 0
        assert b"The class is over. Your latest work couldn't be saved." in student.output


def test_a_seat_holds_nothing_of_the_server_or_another_seat(server):
    with server.join("seat01"), server.join("seat02"):
        held = []
        for pid in (server.process.pid, *server.seats):
            targets = {os.readlink(each) for each in Path(f"/proc/{pid}/fd").iterdir()}
            held.append({target for target in targets if not target.startswith("anon_inode")})
        of_server, first, second = held
        assert not first & second
        assert [target[:4] for target in second & of_server] == ["pipe"]  # Its own reports.


async def test_there_is_no_command_sftp_or_forwarding(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        requests = [
            lambda link: link.run(f"touch {tmp_path}/ran"),
            lambda link: link.run(f"touch {tmp_path}/ran", term_type="xterm"),
            lambda link: link.start_sftp_client(),
            lambda link: link.open_connection(*ours.getsockname()),
            lambda link: link.open_unix_connection(str(tmp_path / "socket")),
            lambda link: link.forward_remote_port("127.0.0.1", 0, *ours.getsockname()),
            lambda link: link.forward_remote_path(str(tmp_path / "a"), str(tmp_path / "b")),
        ]
        for request in requests:
            async with connect(server, "seat01") as link:
                with pytest.raises(
                    (asyncssh.ChannelOpenError, asyncssh.ChannelListenError),
                    match=r"request failed|refused|Failed to create",
                ):
                    await request(link)
    async with connect(server, "seat01") as link:
        result = await link.run()
        assert result.exit_status == 2 and "ssh -t" in result.stdout
    async with connect(server, "seat01") as link:
        result = await link.run(term_type="dumb")
        assert result.exit_status == 2 and "TERM" in result.stdout
    assert not (tmp_path / "ran").exists()


async def test_wrong_passwords_lock_nobody_out(server):
    async def mistype(user, password):
        with pytest.raises(asyncssh.PermissionDenied):
            await connect(server, user, password)

    wrong = [("seat01", "wröng"), ("seat01", server.passwords["seat02"]), ("nobody", "wrong")]
    await asyncio.gather(*(mistype(*pair) for pair in wrong * 4))
    async with connect(server, "seat01") as link:
        assert link.get_extra_info("username") == "seat01"


async def test_a_whole_class_can_be_at_the_password_prompt_at_once(folder):
    everyone_asked = asyncio.Barrier(30)

    async def join(user):
        async def password():
            await everyone_asked.wait()
            return server.passwords[user]

        async with connect(server, user, password) as link:
            return link.get_extra_info("username")

    with Server(folder) as server:
        assert await asyncio.gather(*map(join, server.passwords)) == list(server.passwords)


async def test_each_wrong_password_waits_longer_until_the_connection_is_cut(monkeypatch):
    happened = []

    class Connection:
        def abort(self):
            happened.append("cut")

    async def sleep(seconds):
        happened.append(seconds)

    door = sessions.Door(sessions.Room({"ann": "right"}, None))
    door.connection_made(Connection())
    monkeypatch.setattr(sessions.asyncio, "sleep", sleep)
    for password in ("a", "b", "", "right"):
        assert not await door.validate_password("ann", password)
    assert happened == [1, 2, 4, "cut"]


def test_the_lecturer_sees_a_live_table_with_quiz_scores(folder):
    with Session([*PROGRAM, "serve", folder, "--port", "0"], size=(120, 30)) as lecturer:
        lecturer.wait_for("0 of 30 seats connected", "weather.csv")
        port = re.search(r"ssh -p (\d+)", lecturer.text)[1]
        password = (folder / "seats.csv").read_text().split()[1].partition(",")[2]
        with Session(ssh(port, "seat01")) as student:
            student.wait_for("password:")
            student.press(password + "\r", READY)
            student.press("s", "3 leaves")
            lecturer.wait_for("1 of 30 seats connected", "71.4%")
            student.press("Q\r", "question 1 of")
            length = re.search(r"question 1 of (\d+)", student.text)[1]
            student.send("\t")
            lecturer.wait_for(f"0/{length}")
        lecturer.wait_for("0 of 30 seats connected", "seat01 ○")
        lecturer.send("\x03")
        assert lecturer.status() == 0


def test_a_whole_class_fits_80_columns():
    rows = {str(n): [f"seat{n:02}", "●", "mushroom", "24", "100.0%", "10/10"] for n in range(29)}
    lines = table_text(rows, 30, 80).splitlines()
    assert lines[0] == "29 of 30 seats connected (●)"
    assert len(lines) == 17 and max(map(len, lines)) <= 80
    assert lines[2].split()[::6] == ["seat00", "seat15"]


def test_a_port_in_use_gets_a_message(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*PROGRAM, "serve", folder, "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert "already in use. Choose another with --port" in result.stderr


def test_a_missing_folder_or_extra_gets_a_message(folder, monkeypatch, capsys):
    assert main(["serve", str(folder / "absent")]) == 2
    assert "There is no folder" in capsys.readouterr().err
    monkeypatch.setattr(serve, "find_spec", lambda _: None)
    assert main(["serve", str(folder)]) == 2
    assert 'pip install ".[serve]"' in capsys.readouterr().err
