"""Without the token, or from another origin, nothing opens."""

import asyncio
import re
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

from tests.web.served import serving

ROUTES = ["", "static/textual.js", "static/page.css", "ws", "download/key", "absent"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUI_TREE_STATE", str(tmp_path_factory.mktemp("state")))
        with serving("golf") as served:
            yield served


@pytest.fixture
async def client():
    async with aiohttp.ClientSession() as client:
        yield client


def test_the_address_is_on_loopback_and_new_each_time(served):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", served.address)
    with serving("golf") as other:
        assert other.token != served.token


@pytest.mark.parametrize("route", ROUTES)
async def test_every_route_needs_the_token(served, client, route):
    token = served.token
    for prefix in ["", "/", "é/", f"{token[:-1]}/", f"{token}x/", f"x/{token}/", "x" * 32 + "/"]:
        response = await client.get(f"{served.origin}/{prefix}{route}")
        assert response.status == 403
        assert token not in await response.text() + str(response.headers)


async def test_a_websocket_needs_the_token(served, client):
    for path in ["/ws", "/wrong/ws"]:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await client.ws_connect(served.origin + path, origin=served.origin)


@pytest.mark.parametrize("origin", [None, "null", "http://example.test", "http://127.0.0.1:1"])
async def test_a_websocket_from_another_origin_is_refused(served, client, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.ws_connect(served.address + "ws", origin=origin)
    assert served.explorers() == []


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Host": "example.test", "Origin": "http://example.test"},
        {"Host": "127.0.0.1.example.test"},
        {"Host": "localhost:80@example.test"},
    ],
)
async def test_another_origin_or_host_is_refused(served, client, route, headers):
    assert (await client.get(served.address + route, headers=headers)).status == 403


async def test_the_page_opens_through_a_forwarded_port_or_without_its_slash(served, client):
    assert (await client.get(served.address, headers={"Host": "localhost:9"})).status == 200
    assert str((await client.get(served.address.rstrip("/"))).url) == served.address


async def test_the_page_keeps_the_token_to_itself(served, client):
    headers = (await client.get(served.address)).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "Set-Cookie" not in headers
    policy = headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)


async def test_only_the_pages_own_files_are_served(served, client):
    names = re.findall(r'(?:src|href)="(.*?)"', await (await client.get(served.address)).text())
    assert {(await client.get(served.address + name)).status for name in names} == {200}
    for name in ["", "index.html", "..%2Fserver.py", "../../server.py"]:
        address = URL(f"{served.address}static/{name}", encoded=True)
        assert (await client.get(address)).status == 404


async def test_the_token_is_in_no_log_and_no_process_listing(client):
    with serving("golf") as served:
        await client.get(served.address)
        reader, writer = await asyncio.open_connection("127.0.0.1", URL(served.address).port)
        writer.write(f"GET /{served.token}/ not HTTP\r\n\r\n".encode())
        assert b"400" in await reader.readline()
        writer.close()
        async with served.tab() as tab:
            await tab.sees("Outlook")
            (explorer,) = served.explorers()
            for pid in served.process.pid, explorer:
                for part in "cmdline", "environ":
                    assert served.token.encode() not in Path(f"/proc/{pid}/{part}").read_bytes()
        served.press_ctrl_c()
        assert served.token not in served.ending()[1]
