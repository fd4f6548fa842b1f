"""The explorer in a real pseudo-terminal."""

import os
import re
import shlex
import signal
import subprocess
import sys
import termios
import time

import pytest

from tests.ui.terminal.session import DOWN, PROGRAM, UP, Session, explorer, wait_until
from tui_tree.reading.bundled import BUNDLED

READY = "q quit"
LEFT = b"\x1b[?1049l"


def colour_codes(output):
    return {code for found in re.findall(rb"\x1b\[([\d;]*)m", output) for code in found.split(b";")}


def after_leaving(session):
    """What was printed on the shell's own screen."""
    assert LEFT in session.output
    return re.sub(rb"\x1b\[\?\d+[hl]", b"", session.output.rpartition(LEFT)[2])


def assert_work_is_offered(data, leaves):
    with explorer(data) as again:
        again.wait_for("resumes your earlier work", leaves)


def patched(code, **options):
    """The explorer on golf, after some code has broken a part of it."""
    script = f"{code}\nfrom tui_tree.cli.main import main\nraise SystemExit(main(['golf']))"
    return Session([sys.executable, "-c", script], **options)


def test_a_whole_visit_leaves_the_terminal_as_it_was():
    with explorer("titanic") as session:
        session.wait_for("2,201 rows", "0.142", READY)
        session.press(b"\xe9\xff\x1b[24~s" + DOWN.encode(), "2 leaves", "0.219")
        session.settle(0.5)
        assert session.settle(1) == b""
        session.press("?", "To begin")
        session.press("\x1b", absent="To begin")
        session.resize(40, 10)
        session.wait_for("This window is 40x10")
        session.resize(120, 40)
        session.wait_for("2 leaves", "q quit")
        session.press("\x1b[<0;10;5M\x1b[<0;10;5m", "1,731")
        session.send("q")
        assert session.status() == 0
        assert after_leaving(session).startswith(b"Your tree is kept.")
        assert termios.tcgetattr(session.fd)[3] & termios.ECHO


def test_piped_data_leaves_the_keys_alive():
    line = f"cat {shlex.quote(str(BUNDLED['golf'].path))} | {shlex.join(PROGRAM)} -"
    with Session(["sh", "-c", line]) as session:
        session.wait_for("Which column")
        session.press("\r", READY)
        session.press("s", "3 leaves")
        session.send("q")
        assert session.status() == 0


def test_an_absent_or_dumb_terminal_gets_a_message():
    absent = subprocess.run([*PROGRAM, "golf"], capture_output=True, text=True, input="")
    assert (absent.returncode, absent.stdout) == (2, "")
    assert "needs a terminal" in absent.stderr
    with explorer("golf", TERM="dumb") as session:
        assert session.status() == 2
        assert b"TERM=xterm-256color" in session.output
        assert b"\x1b" not in session.output


@pytest.mark.parametrize(
    ("locale", "is_ascii"),
    [
        ({"LANG": "C"}, True),
        ({}, True),
        ({"LC_ALL": "POSIX", "LANG": "C.UTF-8"}, True),
        ({"LANG": "en_GB.ISO-8859-1"}, True),
        ({"LC_CTYPE": "C.UTF-8"}, False),
        ({"LANG": "xx_XX.UTF-8"}, False),
    ],
)
def test_ascii_where_the_locale_is_not_utf8(locale, is_ascii):
    unset = dict.fromkeys(["LC_ALL", "LC_CTYPE", "LANG", "PYTHONUTF8"])
    with explorer("iris", **unset | locale) as session:
        session.wait_for(READY)
        assert session.output.isascii() == is_ascii
        assert session.screen.display[2].startswith("+= 1 Tree =" if is_ascii else "┏━ 1 Tree ━")


def test_no_color_sends_no_colour_and_16_colours_send_no_more():
    with explorer("iris", NO_COLOR="1") as plain, explorer("iris", TERM="xterm") as basic:
        plain.wait_for(READY)
        basic.wait_for(READY)
    assert colour_codes(plain.output) == {
        b"0",
        b"1",
        b"7",
        b"39",
        b"49",
    }  # The last are the defaults.
    assert b"35" in colour_codes(basic.output)
    assert not colour_codes(basic.output) & {b"38", b"48"}


def test_a_held_key_builds_no_backlog_in_a_slow_links_buffers():
    with explorer("mushroom") as session:
        session.wait_for(READY)
        session.press("s" + DOWN, "9 leaves")
        session.settle()
        queued = b""  # The link takes everything, and delivers nothing yet.
        for key in [DOWN, UP] * 60 + [DOWN] * 8:
            session.send(key)
            queued += session.receive(0.01)
        assert len(queued) < 25_000
        session.show(queued)
        session.wait_for("▸└")


@pytest.mark.parametrize("ending", ["hang up", "terminate"])
def test_the_work_outlasts_an_end_while_output_is_stalled(ending):
    with explorer("mushroom", answers=False) as session:
        session.wait_for(READY)
        session.press("s", "9 leaves")
        for key in [DOWN, UP] * 40:  # Nothing is read from here on.
            session.send(key)
            time.sleep(0.005)
        if ending == "hang up":
            session.hang_up()
        else:
            os.kill(session.pid, signal.SIGTERM)
        assert session.status(reading=False) == {"hang up": 129, "terminate": 143}[ending]
    assert_work_is_offered("mushroom", "9 leaves")


def test_a_signal_ends_a_stuck_loop_and_saves_what_was_not_yet_saved():
    code = """
import time
from tui_tree.ui.autosaver import Autosaver
def keep(self, workspace):
    self._waiting = [workspace]
    __import__("os").write(1, b"stuck")
    time.sleep(600)
Autosaver.keep = keep
"""
    with patched(code) as session:
        session.wait_for(READY)
        session.send("s")
        while b"stuck" not in session.output:
            session.settle()
        os.kill(session.pid, signal.SIGTERM)
        assert session.status() == 143
        assert session.output.endswith(LEFT)
    assert_work_is_offered("golf", "3 leaves")


def test_a_crash_fails_shows_no_data_and_keeps_the_work():
    code = """
from tui_tree.ui.explorer import Explorer
def undo(self):
    cell = "pri" + "vate"
    raise KeyError(cell)
Explorer.undo = undo
"""
    with patched(code) as session:
        session.wait_for(READY)
        session.send("su")
        assert session.status() == 1
    report = session.output.partition(LEFT)[2].decode()
    assert "KeyError" in report and "in undo" in report and "work is kept" in report
    assert b"private" not in session.output
    assert_work_is_offered("golf", "3 leaves")


@pytest.fixture
def unsaved(tmp_path):
    """An explorer with work that it can't save."""
    (tmp_path / "file").touch()
    with explorer("golf", TUI_TREE_STATE=tmp_path / "file" / "state") as session:
        session.wait_for(READY)
        session.press("s", "Your work isn't saved")
        yield session


def test_work_that_is_given_up_is_not_called_kept(unsaved):
    unsaved.press("\x03", "Quit and lose it")
    unsaved.send(DOWN + DOWN + "\r")
    assert unsaved.status() == 0
    assert after_leaving(unsaved) == b""


def test_a_final_save_that_fails_is_reported(unsaved):
    os.kill(unsaved.pid, signal.SIGTERM)
    assert unsaved.status() == 143
    assert b"Your latest work was not saved" in unsaved.output.partition(LEFT)[2]


def test_no_alt_key_reply_or_split_sequence_edits_the_tree():
    with explorer("golf") as session:
        session.wait_for(READY)
        replies = "\x1b[?62;22c\x1b]11;rgb:aaaa/aaaa/aaaa\x1b\\\x1bP>|an xterm\x1b\\\x1b[3n"
        session.send("\x1bs\x1ba" + replies)
        for part in ("\x1b", "[1;", "2S", "\x1b", "OS", "\x1b[", "3n"):
            session.send(part)
            session.settle(0.2)
        session.press("SWind", "0.048")
        session.press("\x1bb\x1b[1;3D\r", "2 leaves", "Wind = Weak")
        session.press("uu", "nothing to undo")


def test_a_key_paints_one_frame():
    with explorer("mushroom") as session:
        session.wait_for(READY)
        session.press("\x1b[?2026;2$ys", "9 leaves")
        for key in (DOWN, UP, "]", "x", "s", "2", "1", "w", "w"):
            session.settle(0.5)
            start = len(session.output)
            session.send(key)
            wait_until(lambda start=start: session.settle(0.3) or session.output[start:])
            assert session.output[start:].count(b"\x1b[?2026h") == 1, key


def test_moving_from_leaf_to_leaf_sends_at_most_6_kb():
    with explorer("mushroom") as session:
        session.wait_for(READY)
        session.press("s", "9 leaves")
        session.press(DOWN, "Pure")  # This move also clears the split's message, and sends more.
        for _ in range(6):
            session.settle(0.5)
            start = len(session.output)
            session.send(DOWN)
            wait_until(lambda start=start: session.settle(0.3) or session.output[start:])
            assert len(session.output) - start <= 6000


def test_ctrl_z_suspends_and_fg_returns():
    with Session(["bash", "--norc"], PS1="ready>") as shell:
        shell.press(shlex.join([*PROGRAM, "golf"]) + "\r", READY)
        shell.press("s\x1a", "Stopped")
        shell.press("echo $((6 * 7))\r", "42")
        shell.press("clear; fg\r", "3 leaves", READY)
        shell.press("x", "1 leaf")
