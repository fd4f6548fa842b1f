"""The lecturer's doings reach a seat whatever it is in the middle of, and leave it as it was."""

import asyncio
import random
import socket
from contextlib import asynccontextmanager

import pytest

from tests.ui.screen import running
from tui_tree.classroom.console.mirror import Mirror
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.inside.student import StudentInClass
from tui_tree.classroom.server.protocol import encoded
from tui_tree.classroom.server.seat import seat_app

PICTURE = [[["[b]From the front", "bold #ff0000"]]]


@asynccontextmanager
async def seated(folder):
    """Gives the screen, and a way to tell the seat something and wait for some text."""
    (own := folder / "work" / "seat01").mkdir(parents=True)
    server, seat = socket.socketpair()
    student = StudentInClass(ServerLine(seat.detach()))
    app = seat_app(SeatAccess(folder, own), "seat01", more_actions=student.actions)
    student.attach(app)
    app.after_update = student.follow

    async def tell(is_done, **notices):
        server.sendall(encoded(notices))
        for _ in range(600):
            await asyncio.sleep(0.01)
            await screen.settle()
            if is_done(screen.text):
                return
        raise AssertionError(screen.text)

    with server:
        async with running(app) as screen:
            yield screen, tell


@pytest.mark.parametrize(
    "keys", ["s", "sdz", "?", ":gro", "o", "SOut", "Q", ("Q", "enter", "0"), "@"], ids=str
)
async def test_the_screen_comes_back_as_it_was(folder, keys):
    async with seated(folder) as (screen, tell):
        before = await screen.press(*keys)
        await tell(lambda text: "is watching" in text.splitlines()[0], is_watched=True)
        await tell(lambda text: "[b]From the front" in text, shown=PICTURE, is_watched=False)
        assert "leaf" not in await screen.press("x", "escape", "enter", "q", ":")
        await tell(lambda text: text == before, shown=None)


async def test_a_window_that_shrinks_meanwhile_gets_its_screen_back(folder):
    async with seated(folder) as (screen, tell):
        before = screen.text
        await tell(lambda text: "From the front" in text, shown=PICTURE)
        await screen.resize(40, 10)
        await tell(lambda text: "Yours is kept" not in text, shown=None)
        await screen.resize(80, 24)
        assert screen.text.split() == before.split()


async def test_no_order_of_keys_and_notices_loses_the_explorer(assigned):
    chance = random.Random(18)
    keys = [*'!"tsxu?S:', "enter", "escape", "escape", "down", "ctrl+g"]
    choices = {"shown": [None, PICTURE], "is_watched": [True, False], "has_hand_up": [True, False]}
    async with seated(assigned) as (screen, tell):
        for turn in range(60):
            notices = {name: chance.choice(each) for name, each in choices.items()}
            await screen.press_at_once(*chance.choices(keys, k=2))
            await tell(bool, **notices, messages=["Look up"] * (turn // 10))
        await tell(lambda text: "From the front" not in text, shown=None)
        assert not screen.has_quit


def test_a_mirror_keeps_colours_and_wide_characters_and_outlasts_junk():
    mirror = Mirror((6, 2))
    mirror.feed(b"\x1b[1;2;3A", (6, 2))
    mirror.feed("\x1b[1;38;2;1;2;3;43m木\x1b[0;93ma\x1b[0m\nb".encode(), (6, 2))
    assert mirror.picture() == [
        [["木", "bold #010203 on yellow"], ["a", "bright_yellow"], ["   ", "none"]],
        [["b     ", "none"]],
    ]
