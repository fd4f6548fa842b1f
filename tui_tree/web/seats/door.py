"""Listening for browsers. Off loopback, there is only HTTPS."""

from __future__ import annotations

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from yarl import URL

from tui_tree.classroom.server.addresses import (
    addresses_of,
    explaining_failure,
    is_loopback,
    public_name,
)
from tui_tree.classroom.server.admission import LOGIN_WAIT, Strangers
from tui_tree.classroom.server.room import Room
from tui_tree.errors import UserError
from tui_tree.web.guards import log_only_our_faults
from tui_tree.web.seats.certificate import certified_name, fingerprint, own_certificate, tls_context
from tui_tree.web.seats.site import Site

HANDSHAKE_WAIT = 20.0
CLOSING_WAIT = 1.0


@dataclass(frozen=True)
class WebOptions:
    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None
    proxy: URL | None = None
    """The address that students open, if a proxy stands between."""
    light: bool = False


def proxy_address(text: str) -> URL:
    with suppress(ValueError):
        address = URL(text)
        extras = address.query or address.fragment or address.user
        if address.scheme == "https" and address.host and not extras:
            return address.with_path(address.path.rstrip("/") + "/")
    raise UserError(
        "--proxy takes the address that students will open, such as https://example.edu/trees/. "
        "It must be HTTPS, as their passwords go there."
    )


def protection(
    options: WebOptions, addresses: list[str], folder: Path
) -> tuple[ssl.SSLContext | None, list[str]]:
    """What encrypts the connections, and what the lecturer must know of it."""
    if options.certificate:
        return tls_context(options.certificate, options.key), []
    if is_loopback(addresses):
        return None, []
    own = own_certificate(folder, public_name(options.host, addresses))
    return tls_context(own), [
        "           Browsers will warn of its self-made certificate. Check its SHA-256:",
        f"           {fingerprint(own)}",
    ]


@asynccontextmanager
async def web_door(options: WebOptions, room: Room) -> AsyncIterator[list[str]]:
    """Gives the lines that say how to join."""
    strangers = Strangers(len(room.passwords))

    def connection() -> asyncio.Protocol:
        assert runner.server
        handler = runner.server()
        strangers.add(handler.force_close)
        return handler

    with explaining_failure(options.host, options.port, "--web-host", "--web-port"):
        addresses = addresses_of(options.host)
        tls, warning = protection(options, addresses, room.folder)
        listener = await asyncio.get_running_loop().create_server(
            connection,
            addresses,
            options.port,
            ssl=tls,
            ssl_handshake_timeout=HANDSHAKE_WAIT if tls else None,
            backlog=1024,  # A class arrives at once, and a browser opens six connections.
            start_serving=False,
        )
    port = listener.sockets[0].getsockname()[1]
    name = public_name(options.host, addresses)
    if options.certificate and name != options.host:
        name = certified_name(options.certificate) or name
    address = URL.build(scheme="https" if tls else "http", host=name, port=port, path="/")
    site = Site(room, strangers, port, options.proxy, bool(tls), options.light)
    log_only_our_faults()
    runner = web.AppRunner(
        site.application(),
        access_log=None,
        keepalive_timeout=LOGIN_WAIT,
        shutdown_timeout=CLOSING_WAIT,
    )
    await runner.setup()
    try:
        with closing(listener):
            await listener.start_serving()
            way = f"{options.proxy}, by a proxy to {address}" if options.proxy else address
            yield [f"Browser    {way}", *warning]
    finally:
        await runner.cleanup()
