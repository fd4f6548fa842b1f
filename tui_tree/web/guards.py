"""What a request must show, and what a browser may do with the answer."""

from __future__ import annotations

import hmac
import logging
import re
from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

# Any port, as `ssh -L` may bring the server to another one.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?")
REFUSAL = "Open the whole address that tui-tree printed. It is new each time tui-tree starts.\n"
WRONG_ADDRESS = "Open the address that tui-tree printed.\n"

HEADERS = {
    # xterm.js writes style elements of its own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # The address holds the token.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def requiring_token(token: str) -> Middleware:
    """Every path starts with the token. A cookie would go to every other port of this host too."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        shown = request.rel_url.raw_path.removeprefix("/").partition("/")[0]
        if not hmac.compare_digest(shown.encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(text=REFUSAL)
        return await handler(request)

    return guard


@web.middleware
async def loopback_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A site that points its own name at 127.0.0.1 still sends that name."""
    if not LOOPBACK_HOST.fullmatch(request.headers.get("Host", "")):
        raise web.HTTPForbidden(text=WRONG_ADDRESS)
    return await handler(request)


def same_origin_only(origin: str | None = None) -> Middleware:
    """Any page may open a WebSocket to any server, but the browser always says which page.

    Behind a proxy, a request doesn't show the `origin` that the browser was given.
    """

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        ours = origin or f"{request.scheme}://{request.host}"
        must_match = "Origin" in request.headers or "Upgrade" in request.headers
        if must_match and request.headers.get("Origin") != ours:
            raise web.HTTPForbidden(text=WRONG_ADDRESS)
        return await handler(request)

    return guard


def adding(
    headers: Mapping[str, str],
) -> Callable[[web.Request, web.StreamResponse], Awaitable[None]]:
    async def add(_request: web.Request, response: web.StreamResponse) -> None:
        for name, value in headers.items():
            response.headers.setdefault(name, value)

    return add


def log_only_our_faults() -> None:
    """aiohttp would quote a malformed request, and with it a token or a cookie."""
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)


def _is_our_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
