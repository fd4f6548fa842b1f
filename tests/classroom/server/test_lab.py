"""A marked lab from end to end, with real ssh clients and a real browser."""

import csv
import io
import os
import signal
import subprocess
import sys

import pytest

from tests.classroom.server.served import WEB, Server
from tests.cli.running import run
from tests.ui.terminal.openssh import needs_ssh
from tests.ui.terminal.session import PROGRAM, Session
from tests.web.chromium import Watcher

pytestmark = [needs_ssh, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]
TASK = "Find out when to play."
ROOT_GAIN = b"0.247"
"""Outlook's, as in Quinlan's paper."""


async def log_in(page, server, user, plain=False):
    await page.goto(server.address)
    await page.get_by_label("Seat").fill(user)
    await page.get_by_label("Password").fill(server.passwords[user])
    await page.get_by_label("Plain text").set_checked(plain)
    await page.get_by_role("button", name="Join").click()


def totals(folder):
    rows = csv.DictReader(io.StringIO(run("mark", folder, "--format", "gradebook").out))
    return {row["user"]: float(row["total"]) for row in rows}


async def test_join_work_drop_rejoin_the_other_way_hand_in_and_mark(assigned, page):
    browser = Watcher(page)
    with Server(assigned, "--seats", "3", *WEB) as server:
        # seat01 begins over SSH, and its link drops.
        with server.join("seat01", TASK) as first:
            first.press("\r", "target Play")
            first.press("a", "by hand")
            assert ROOT_GAIN not in first.output
            first.press("s", "3 leaves", ROOT_GAIN.decode())
            first.press("W\x15mine.json\r", "Saved mine.json")
            os.kill(first.pid, signal.SIGKILL)
        server.wait_for("seat01 left, step 1 Weather, splits 1/3")

        # seat02 begins in a browser, and reaches nothing of seat01's or the lecturer's.
        await log_in(page, server, "seat02")
        await browser.sees(TASK)
        await browser.press("\n", "Choose an attribute")
        for name in ("mine.json", "..%2Fseat01%2Fmine.json", "..%2F..%2Fassignment.toml"):
            assert (await page.request.get(f"{server.address}download/{name}")).status == 404
        assert ROOT_GAIN not in browser.received and b"3 leaves" not in browser.received
        await browser.press("SWind\n", "2 leaves")
        await page.goto("about:blank")
        with server.join("seat02", TASK) as second:
            second.press("\r", "target Play", "2 leaves")
            second.press("tH\r", "Handed in")
        await page.context.clear_cookies()

        # seat01 finishes in a browser.
        await log_in(page, server, "seat01")
        await browser.sees(TASK)
        await browser.press("\n", "3 leaves · training")
        await browser.press("jjSWind\n", "4 leaves")
        await browser.press("}SHumidity\n", "5 leaves")
        async with page.expect_download() as arriving:
            await page.keyboard.type("Erules\n\n")
        download = await arriving.value
        rules = (await download.path()).read_text()
        assert "IF Outlook = Sunny and Humidity = High THEN Play = No" in rules
        assert (assigned / "work" / "seat01" / download.suggested_filename).read_text() == rules
        await browser.press("tH\n", "Handed in")
        server.wait_for("seat01 connected, step 1 Weather, splits 3/3, handed in")
        assert browser.errors == []

        server.process.send_signal(signal.SIGINT)
        await page.get_by_text("The class is over. Your work is kept.").wait_for()
        assert server.process.wait() == 0 and "Traceback" not in server.printed
    assert [url for url in browser.requested if not url.startswith(server.address)] == []
    assert totals(assigned) == {"seat01": 9, "seat02": 0, "seat03": 0}


async def test_a_plain_seat_works_with_a_terminal_without_one_and_in_a_browser(assigned, page):
    with Server(assigned, "--seats", "1", *WEB) as server:
        with server.join("seat01", "Command:", command=["plain"]) as student:
            student.press("step 1\r", "1 leaf")
            assert ROOT_GAIN not in student.output
            student.press("split Outlook\r", ROOT_GAIN.decode())
            student.send("\x04")
            assert student.status() == 0 and b"\x1b" not in student.output

        async with server.connect("seat01") as link:
            typed = "step 1\rgo 2\rsplit Winx\x7fd\rquit\r"
            result = await link.run("plain", term_type="xterm", input=typed)
            assert result.exit_status == 0 and "Wind = Weak" in result.stdout

        await log_in(page, server, "seat01", plain=True)
        said = page.get_by_role("log")
        await said.get_by_text("Command:").wait_for()
        await page.keyboard.type("raise hand\nstep 1\ngo 5\nsplit Humidity\n<b>\n")
        await said.get_by_text("There is no command '<b>' here").wait_for()
        server.wait_for("splits 3/3, hand up")
    assert totals(assigned) == {"seat01": 9}


def test_an_accounts_seat_opens_on_the_assignment_either_way(assigned):
    with Session([*PROGRAM, "seat", assigned], SSH_ORIGINAL_COMMAND=None) as student:
        student.wait_for(TASK)
        student.press("\r", "target Play")
        student.press("s", "3 leaves")
        student.send("q")
        assert student.status() == 0
    plain = subprocess.run(
        [*PROGRAM, "seat", assigned],
        input="step 1\n",
        capture_output=True,
        text=True,
        env=os.environ | {"SSH_ORIGINAL_COMMAND": "plain"},
    )
    assert plain.returncode == 0 and TASK in plain.stdout and "3 leaves" in plain.stdout


@pytest.mark.parametrize(("good", "bad", "line"), [('"Play"', '"Ply"', 3), ("= 9", "= nine", 9)])
def test_a_mistake_in_the_assignment_stops_the_server_before_it_listens(assigned, good, bad, line):
    path = assigned / "assignment.toml"
    path.write_text(path.read_text().replace(good, bad))
    command = [*PROGRAM, "serve", assigned, "--port", "0"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"line {line}" in result.stderr and not (assigned / "seats.csv").exists()
