"""What a request must show, and what a browser may do with the answer."""

from __future__ import annotations

import hmac
import re

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

# Any port, as `ssh -L` may bring the server to another one.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?")
REFUSAL = "Open the whole address that tui-tree printed. It is new each time tui-tree starts.\n"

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
        raise web.HTTPForbidden(text=REFUSAL)
    return await handler(request)


@web.middleware
async def same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any page may open a WebSocket to any server, but the browser always says which page."""
    must_match = "Origin" in request.headers or "Upgrade" in request.headers
    if must_match and request.headers.get("Origin") != f"{request.scheme}://{request.host}":
        raise web.HTTPForbidden(text=REFUSAL)
    return await handler(request)


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
