"""What a browser can and can't reach."""

import sys
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from tests.classroom.server.served import READY, WEB, Server
from tui_tree.classroom.server import admission
from tui_tree.cli.main import main
from tui_tree.web.seats.door import proxy_address
from tui_tree.web.seats.site import Site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
RIGHT = {"user": "seat01", "password": "right-word"}
ROUTES = ["ws", "plain", "files", "download/a.txt", "static/textual.js", "static/seat.css", "other"]


@pytest.fixture
async def visit(folder):
    """Gives clients of the pages alone, with no seat behind them."""
    room = SimpleNamespace(folder=folder, sessions={}, passwords={"seat01": "right-word"})
    room.passwords["seat02"] = "other-word"
    clients = []

    async def client(proxy=None, like=None):
        site = Site(room, admission.Strangers(2), 8000, proxy, has_tls=False, light=False)
        server = like.server if like else TestServer(site.application())
        clients.append(TestClient(server, cookie_jar=aiohttp.CookieJar(unsafe=True)))
        await clients[-1].start_server()
        return clients[-1]

    client.passwords = room.passwords
    yield client
    for each in clients:
        await each.close()


async def is_logged_in(client, **options):
    return (await client.get("/static/page.js", **options)).status == 200


@pytest.mark.parametrize("cookies", [{}, {"tui-tree-8000": "guessed"}, {"tui-tree-8000": ""}])
async def test_without_a_password_there_is_only_the_login_page(visit, folder, cookies):
    (folder / "work" / "seat01").mkdir(parents=True)
    (folder / "work" / "seat01" / "a.txt").write_text("private")
    client = await visit()
    login = await (await client.get("/", cookies=cookies)).text()
    assert 'type="password"' in login and "<script" not in login and "static/" not in login
    for route in ROUTES:
        answer = await client.get(f"/{route}", cookies=cookies)
        assert (answer.status, await answer.text()) in [(403, "Log in first.\n"), (200, login)]
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.ws_connect("/ws", origin=str(client.make_url("")))


async def test_the_cookie_is_kept_from_scripts_and_other_sites(visit):
    client = await visit()
    answer = await client.post("/", data=RIGHT | {"user": " Seat01 "}, allow_redirects=False)
    (cookie,) = answer.cookies.values()
    assert cookie["httponly"] and cookie["samesite"] == "Strict" and not cookie["max-age"]
    assert "right-word" not in cookie.value and await is_logged_in(client)


async def test_a_login_ends_on_logging_out_a_login_elsewhere_or_a_new_password(visit):
    first = await visit()
    second = await visit(like=first)
    await first.post("/", data=RIGHT)
    kept = (await second.post("/", data=RIGHT, allow_redirects=False)).cookies
    assert not await is_logged_in(first) and await is_logged_in(second)
    await second.post("/logout")
    assert not await is_logged_in(second, cookies=kept)
    await first.post("/", data=RIGHT)
    visit.passwords["seat01"] = "a-new-word"
    assert not await is_logged_in(first)


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1", "https://other.example"])
async def test_a_websocket_or_form_from_another_origin_is_refused(visit, origin):
    client = await visit()
    if origin:
        assert (await client.post("/", data=RIGHT, headers={"Origin": origin})).status == 403
        assert not await is_logged_in(client)
    await client.post("/", data=RIGHT)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.ws_connect("/ws", origin=origin)


async def test_another_name_for_loopback_is_refused(visit):
    assert (await (await visit()).get("/", headers={"Host": "other.example"})).status == 403


async def test_wrong_passwords_are_slowed_as_over_ssh_and_lock_nobody_out(visit, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(admission, "asyncio", SimpleNamespace(sleep=sleep))
    client, closed = await visit(), []
    for user, password in [("seat01", "other-word"), ("<b>", ""), ("seat01", "wröng"), ("", "")]:
        answer = await client.post("/", data={"user": user, "password": password})
        page = await answer.text()
        assert answer.status == 403 and "don't match" in page and "<b>" not in page
        closed.append(answer.headers.get("Connection") == "close")
    assert (waits, closed) == ([1, 2, 4, 1], [False, False, True, False])
    await client.post("/", data=RIGHT)
    assert await is_logged_in(client)


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        (b"user=\xff", "application/x-www-form-urlencoded", 400),
        (b"user=a", "application/x-www-form-urlencoded; charset=none", 400),
        (b"junk", "multipart/form-data", 400),
        (b"a" * 5000, "application/x-www-form-urlencoded", 413),
    ],
)
async def test_a_damaged_form_is_refused(visit, body, kind, status):
    answer = await (await visit()).post("/", data=body, headers={"Content-Type": kind})
    assert answer.status == status


async def test_a_seat_downloads_its_own_files_and_no_others(visit, folder):
    own, other = folder / "work" / "seat01", folder / "work" / "seat02"
    (own / "autosave").mkdir(parents=True)
    other.mkdir()
    name = "<b> {é} #1?.svg"
    (own / name).write_text("<svg/>")
    private = [other / "tree.json", folder / "seats.csv", folder / "assignment.toml"]
    for path in [*private, own / "a.quiz.json", own / "autosave" / "tree.json", own / f"{name}.gz"]:
        path.write_text("private")
    (own / "link.csv").symlink_to(folder / "seats.csv")
    client = await visit()
    await client.post("/", data=RIGHT)

    listing = await (await client.get("/files")).text()
    assert listing.count("<li>") == 2 and "&lt;b&gt; {é} #1?.svg" in listing
    link = listing.partition('<li><a href="')[2].partition('"')[0]
    answer = await client.get(URL(f"/{link}", encoded=True))
    assert await answer.read() == b"<svg/>"
    assert answer.content_type == "application/octet-stream"
    assert (answer.content_disposition.type, answer.content_disposition.filename) == (
        "attachment",
        name,
    )
    for wanted in [
        *("tree.json", "../seat02/tree.json", "..%2Fseat02%2Ftree.json", "..%2F..%2Fseats.csv"),
        *("link.csv", "a.quiz.json", "autosave/tree.json", folder / "assignment.toml"),
    ]:
        answer = await client.session.get(
            URL(f"{client.make_url('/download/')}{wanted}", encoded=True)
        )
        assert answer.status == 404, wanted


async def test_behind_a_proxy_the_public_address_is_the_origin(visit):
    client = await visit(proxy_address("https://lab.example/trees"))
    assert 'action="https://lab.example/trees/"' in await (await client.get("/")).text()
    for origin, status in [("http://lab.example", 403), ("https://lab.example", 303)]:
        headers = {"Origin": origin, "Host": "lab.example"}
        answer = await client.post("/", data=RIGHT, headers=headers, allow_redirects=False)
        assert answer.status == status
    (cookie,) = answer.cookies.values()
    assert cookie["secure"] and cookie["path"] == "/trees/"
    assert answer.headers["Location"] == "./"


async def test_a_tab_is_a_confined_seat_that_outlasts_junk(folder):
    with Server(folder, *WEB) as server:
        async with server.browser("seat01") as client, server.tab(client) as tab:
            await tab.sees(READY)
            for junk in ["{", "[]", "7", '["stdin", 1]', '["stdin", "\\ud800"]', "[" * 5000]:
                await tab.websocket.send_str(junk)
            await tab.websocket.send_json(["resize", {"width": 10**30, "height": 10}])
            await tab.sees("This window is 500x10")
            await tab.websocket.send_json(["resize", {"width": -1, "height": 0}])
            await tab.type("soOpen a file\r../../seats.csv\r")
            await tab.sees("A seat opens only")
            async with server.tab(client) as second:
                await second.sees("3 leaves")
                await tab.until(lambda: tab.websocket.closed)
                await client.post("/logout")
                await second.until(lambda: second.websocket.closed)
        server.wait_for("seat01 left, data weather, leaves 3")
        assert "Traceback" not in server.printed


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--web-port", "0"], "Add --web"),
        (["--proxy", "https://lab.example/"], "Add --web"),
        (["--web", "--key", "key.pem"], "Add --certificate"),
    ],
)
def test_options_that_would_do_nothing_get_a_message(folder, capsys, options, problem):
    assert main(["serve", str(folder), *options]) == 2
    assert problem in capsys.readouterr().err
