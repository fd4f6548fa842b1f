"""The console in a real terminal, with a student over ssh and another in a tab."""

import os
import re
import signal
import sys
from contextlib import asynccontextmanager

import asyncssh
import pytest

from tests.classroom.server.served import READY, WEB, Console, children_of
from tests.ui.terminal.openssh import needs_ssh
from tests.ui.terminal.session import DOWN, is_running, wait_until

pytestmark = [needs_ssh, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]
WATCHED, SHOWN = "The lecturer is watching", "This is the lecturer's screen"
ESCAPE, CTRL_C, CTRL_G = "\x1b", "\x03", "\x07"


@asynccontextmanager
async def lab(folder, opening=READY):
    with Console(folder, "--seats", "3", *WEB) as console, console.join("seat01", opening) as ssh:
        console.press("j", absent="Host key")
        async with console.browser("seat02") as client, console.tab(client) as tab:
            await tab.sees(opening)
            yield console, ssh, tab


def wait_for_showing(console, student, *parts):
    """The lecturer's explorer waits for its own terminal, so that is read meanwhile."""

    def has_come():
        for each in (console, student):
            each.settle(0.01)
        return all(part in student.text for part in (SHOWN, *parts))

    wait_until(has_come, lambda: f"{parts} in:\n{student.text}")


async def test_the_table_follows_an_assignment_until_the_hand_in_closes(assigned):
    roster = "First name,Surname,user,password\n[b]A,\x1bB,seat01,\n"
    (assigned / "seats.csv").write_text(roster)
    async with lab(assigned, "Enter open") as (console, ssh, tab):
        ssh.press("\r", "target Play")
        ssh.press("SWind\r", "2 leaves")
        await tab.type("\r")
        await tab.sees("target Play")
        await tab.type("SWind\r!")
        await tab.sees("Your hand is up")
        console.row("seat01", "[b]A \\x1bB", "ssh", "1 Weather", "Play", "0/3", "<1m")
        console.row("seat02", "↑", "web", "0/3")
        console.wait_for("2 of 3 seats", "Commonest mistake (2 students)", "split on Wind")
        console.press("hl", absent="↑")
        await tab.until(lambda: "Your hand is up" not in tab.terminal.text)

        ssh.press("tH\r", "Handed in")
        console.wait_for("1 handed in", "hand-in open")
        console.press("c", "Close the hand-in?")
        console.press("\r", "hand-in closed")
        await tab.type("x")
        await tab.sees("marked as it stands")
        assert "2 leaves" in tab.terminal.text
        console.press("c", "Open the hand-in again?")
        console.press("\r", "hand-in open")

        (assigned / "assignment.toml").write_text("title = ")
        console.wait_for("Nobody can join", "line 1")


async def test_without_an_assignment_it_has_each_tree_and_quiz(folder):
    async with lab(folder) as (console, ssh, _):
        ssh.press("s", "3 leaves")
        console.row("seat01", "weather", "Play", " 3 ", "71.4%")
        ssh.press("Q\r", "question 1 of")
        length = re.search(r"question 1 of (\d+)", ssh.text)[1]
        ssh.press(CTRL_G + "\t", "Your hand is up")
        console.row("seat01", "↑", f"0/{length}")
        console.press("?", "Lower this seat's hand")
        console.press("\r", absent="Lower this")
        console.press("c", "has no assignment")
        console.press(CTRL_C, "End the class, with 2 seats connected?")
        console.send(CTRL_C)
        ssh.wait_for("The class is over")
        assert console.status() == 0


async def test_watching_is_live_and_read_only_and_the_student_is_told(folder):
    async with lab(folder) as (console, ssh, tab):
        ssh.press("SOutl", "Type a split")
        before = ssh.text
        console.press("w", "Watching seat01", "Type a split", "Outl")
        ssh.wait_for(WATCHED)
        console.send("xsp")
        console.press(ESCAPE, "seats connected")
        ssh.wait_for(before)
        console.press("\r", "Watching seat01")
        ssh.press("ook\r", "3 leaves")
        console.wait_for("3 leaves")
        assert WATCHED not in tab.terminal.text

        with console.join("seat01", "Command:", command=["plain"]) as plain:
            plain.wait_for(WATCHED)
            plain.press("nonsense\r", "no command")
            console.wait_for("There is no command 'nonsense'", absent="Information gain")
        console.wait_for("seat01 isn't connected")

        console.press(ESCAPE, "seats connected")
        console.press(DOWN + "w", "Watching seat02", "1 leaf")
        await tab.sees(WATCHED)


async def test_messages_reach_one_seat_or_all_and_take_no_key(folder):
    async with lab(folder) as (console, ssh, tab):
        ssh.press("SOut", "Type a split")
        console.press("m", "A message to seat01")
        console.send("Try [b]Outlook\r")
        ssh.wait_for("Try [b]Outlook")
        ssh.press("look\r", "3 leaves", "Try [b]Outlook")
        console.press("M", "A message to every seat")
        console.send("Ten minutes left\r")
        await tab.sees("Ten minutes left")
        assert "Try" not in tab.terminal.text
        ssh.wait_for("Ten minutes left")
        ssh.press('"', absent="Lecturer")
        ssh.press('"', "From the lecturer", "Try [b]Outlook", "Ten minutes left")
        with console.join("seat03", "Ten minutes left", command=["plain"]) as late:
            assert b"\x1b" not in late.output


async def test_the_lecturers_explorer_is_shown_and_each_screen_is_given_back(assigned):
    async with lab(assigned, "Enter open") as (console, ssh, tab):
        ssh.press("\r", "target Play")
        ssh.press("SOut", "Type a split")
        ssh.settle()
        before, tabs_before = ssh.text, tab.terminal.text
        console.press("e", "Private")
        console.press("iris\r", "target species")
        ssh.settle()
        assert ssh.text == before
        console.press("!s", "ON EVERY SEAT", "2 leaves")
        wait_for_showing(console, ssh, "iris", "2 leaves")
        await tab.sees("petal_length <= 2.45")
        assert ssh.text.splitlines()[1:3] == console.text.splitlines()[1:3]
        ssh.press("q\rx!", "Your hand is up")
        ssh.press("!", absent="Your hand is up")
        with console.join("seat03", SHOWN, LC_ALL="C") as late:
            late.wait_for("iris")
            console.press("!", "Private")
            late.wait_for("Find out when to play")
            assert late.output.isascii()
        ssh.wait_for(before)

        console.press("q", "seats connected")
        console.press("s", "ON EVERY SEAT", "2 leaves")
        wait_for_showing(console, ssh)
        console.press("q", "seats connected")
        ssh.wait_for(before)
        await tab.until(lambda: tab.terminal.text == tabs_before)
        ssh.press("look\r", "3 leaves")


async def test_a_new_password_replaces_the_old_everywhere_and_keeps_the_work(folder):
    (folder / "seats.csv").write_text("SIS User ID,user,password\n007,seat01,\n")
    async with lab(folder) as (console, ssh, tab):
        ssh.press("s", "3 leaves")
        old = console.passwords
        async with console.connect("seat01") as waiting:
            console.press("p", "Give seat01 a new password?")
            console.press("\r", "is now")
            ssh.wait_for("a new password. Your work is kept.")
            assert (await waiting.run(term_type="xterm")).exit_status == 2
        new = console.passwords
        assert new["seat01"] in console.text
        assert [user for user in old if old[user] != new[user]] == ["seat01"]
        assert (folder / "seats.csv").read_text().startswith("SIS User ID,user,password\n007,")
        with pytest.raises(asyncssh.PermissionDenied):
            await console.connect("seat01", old["seat01"])
        with console.join("seat01", "3 leaves"):
            await tab.type("s")
            await tab.sees("3 leaves")


@pytest.mark.parametrize("ending", ["hang up", "hang up while showing", "terminate while stalled"])
def test_the_class_outlasts_a_stalled_terminal_and_ends_with_a_lost_one(folder, ending):
    with Console(folder, size=(200, 60)) as console, console.join("seat01") as student:
        left = [console.pid, *children_of(console.pid)]
        if "showing" in ending:
            console.send("s")
            wait_for_showing(console, student)
        if "stalled" in ending:
            console.send("j" * 200)  # Each repaints it all, and nothing reads the terminal.
            student.press("s", "3 leaves")
            student.press(DOWN + "n", "4 leaves")
            os.kill(console.pid, signal.SIGTERM)
        else:
            console.hang_up()
        assert student.status() == 0
        assert b"The class is over. Your work is kept." in student.output
        wait_until(lambda: not any(map(is_running, left)))


def test_a_fault_in_the_console_leaves_the_class_running_and_prints_no_password(folder):
    script = """
from tui_tree.classroom.console.app import Console
from tui_tree.cli.main import main
def fail(self):
    passwords = self._room.passwords
    raise ValueError
Console.action_next_hand = fail
raise SystemExit(main())
"""
    with Console(folder, program=[sys.executable, "-c", script]) as console:
        console.press("h", "The class goes on")
        with console.join("seat01"):
            console.wait_for("seat01 connected")
        assert console.passwords["seat01"].encode() not in console.output
        console.send(CTRL_C)
        assert console.status() == 0
