import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import asyncssh
import pytest

from tests.classroom.server.served import Class, Server
from tests.ui.terminal.openssh import needs_ssh
from tests.ui.terminal.session import DOWN, PROGRAM, is_running, wait_until
from tui_tree.classroom.server import admission
from tui_tree.classroom.server.ssh import Connection
from tui_tree.cli import serve
from tui_tree.cli.main import main

pytestmark = [needs_ssh, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]


@pytest.fixture
def server(folder):
    with Server(folder, "--seats", "3") as running:
        yield running
    assert not is_running(running.fork_server)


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
        assert not second & of_server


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
            async with server.connect("seat01") as link:
                with pytest.raises(
                    (asyncssh.ChannelOpenError, asyncssh.ChannelListenError),
                    match=r"request failed|refused|Failed to create",
                ):
                    await request(link)
    async with server.connect("seat01") as link:
        result = await link.run()
        assert result.exit_status == 2 and "ssh -t" in result.stdout
    async with server.connect("seat01") as link:
        result = await link.run(term_type="dumb")
        assert result.exit_status == 2 and "TERM" in result.stdout
    assert not (tmp_path / "ran").exists()


async def test_wrong_passwords_lock_nobody_out(server):
    async def mistype(user, password):
        with pytest.raises(asyncssh.PermissionDenied):
            await server.connect(user, password)

    wrong = [("seat01", "wröng"), ("seat01", server.passwords["seat02"]), ("nobody", "wrong")]
    await asyncio.gather(*(mistype(*pair) for pair in wrong * 4))
    async with server.connect("seat01") as link:
        assert link.get_extra_info("username") == "seat01"


async def test_a_whole_class_can_be_at_the_password_prompt_at_once(folder):
    everyone_asked = asyncio.Barrier(30)

    async def join(user):
        async def password():
            await everyone_asked.wait()
            return server.passwords[user]

        async with server.connect(user, password) as link:
            return link.get_extra_info("username")

    with Server(folder) as server:
        assert await asyncio.gather(*map(join, server.passwords)) == list(server.passwords)


async def test_each_wrong_password_waits_longer_until_the_connection_is_cut(monkeypatch):
    happened = []

    async def sleep(seconds):
        happened.append(seconds)

    door = Connection(SimpleNamespace(passwords={"seat01": "right"}), admission.Strangers(1))
    door.connection_made(SimpleNamespace(abort=lambda: happened.append("cut")))
    monkeypatch.setattr(admission.asyncio, "sleep", sleep)
    for password in ("a", "b", "", "right"):
        assert not await door.validate_password("seat01", password)
    assert happened == [1, 2, 4, "cut"]


def test_the_oldest_connection_without_a_password_makes_way():
    strangers, cut = admission.Strangers(seats=2), []
    cuts = [partial(cut.append, number) for number in range(205)]
    strangers.add(cuts[0])
    strangers.forget(cuts[0])
    for each in cuts[1:]:
        strangers.add(each)
    assert cut == [1, 2]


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


def test_serving_needs_no_other_extra(folder):
    script = """
import sys
sys.modules.update(dict.fromkeys(["aiohttp", "jinja2", "textual_serve", "yarl", "ibis", "sklearn"]))
from tui_tree.cli.main import main
raise SystemExit(main())
"""
    program = [sys.executable, "-c", script]
    with Server(folder, program=program) as server, server.join("seat01"):
        assert "Browser" not in server.printed
    refused = subprocess.run([*program, "serve", folder, "--web"], capture_output=True, text=True)
    assert refused.returncode == 2 and 'pip install ".[serve,web]"' in refused.stderr


def test_the_class_outlasts_its_log(folder):
    command = [*PROGRAM, "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            server = Class(folder, os.read(process.stdout.fileno(), 4096).decode())
            process.stdout.close()
            with server.join("seat01") as student:
                assert b"The log has stopped" in process.stderr.readline()
                student.press("s", "3 leaves")
        finally:
            process.terminate()
    assert process.returncode == 0
