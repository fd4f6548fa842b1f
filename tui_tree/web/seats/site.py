"""The pages of a class. Without a password, there is only the one that asks for it."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import quote
from weakref import WeakKeyDictionary

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.server.admission import Strangers, Tries
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.room import Room
from tui_tree.web import guards
from tui_tree.web.downloads import as_attachment
from tui_tree.web.pages import FILES, page, static_files
from tui_tree.web.seats.logins import Logins
from tui_tree.web.seats.tab import Tab

PAGES = Path(__file__).with_name("page")
STATIC = FILES | {name: PAGES / name for name in ("seat.css", "seat.js", "plain.js")}
LONGEST_FORM = 4096
_POLICY = "Content-Security-Policy"
HEADERS = guards.HEADERS | {
    _POLICY: guards.HEADERS[_POLICY]
    .replace("form-action 'none'", "form-action 'self'")
    .replace("img-src", "img-src data:"),
    # Under no-referrer, a browser wouldn't say where a form came from.
    "Referrer-Policy": "same-origin",
}


class Site:
    """Every address in a page is relative, so a proxy may put the class under any path."""

    def __init__(
        self,
        room: Room,
        strangers: Strangers,
        port: int,
        proxy: URL | None,
        has_tls: bool,
        light: bool,
    ) -> None:
        self._room, self._strangers, self._proxy, self._light = room, strangers, proxy, light
        self._is_secure = has_tls or bool(proxy)
        self._logins = Logins(room.passwords)
        self._tries: WeakKeyDictionary[object, Tries] = WeakKeyDictionary()
        # A browser doesn't keep the cookies of two ports apart.
        self._cookie, self._path = f"tui-tree-{port}", proxy.raw_path if proxy else "/"

    def application(self) -> web.Application:
        origin = str(self._proxy.origin()) if self._proxy else None
        checks: list[Middleware] = [] if self._is_secure else [guards.loopback_only]
        checks += [guards.same_origin_only(origin), self._logged_in_only]
        app = web.Application(middlewares=checks, client_max_size=LONGEST_FORM)
        app.router.add_get("/", self._front)
        app.router.add_post("/", self._log_in)
        app.router.add_post("/logout", self._log_out)
        app.router.add_get("/plain", self._plain)
        app.router.add_get("/ws", self._sit)
        app.router.add_get("/files", self._files)
        app.router.add_get("/download/{name:.+}", self._download)
        app.router.add_get("/static/{name}", static_files(STATIC))
        app.on_response_prepare.append(guards.adding(HEADERS))
        return app

    def _user(self, request: web.Request) -> str:
        """Empty for a stranger."""
        return self._logins.user_of(request.cookies.get(self._cookie, "")) or ""

    @web.middleware
    async def _logged_in_only(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if self._user(request):
            self._strangers.forget(request.protocol.force_close)
        elif request.path in ("/plain", "/files", "/logout"):
            raise web.HTTPSeeOther("./")
        elif request.path != "/":
            raise web.HTTPForbidden(text="Log in first.\n")
        return await handler(request)

    async def _front(self, request: web.Request) -> web.Response:
        if user := self._user(request):
            return page(PAGES / "seat.html", self._light, title=f"{user} · tui-tree", user=user)
        return self._login_page()

    def _login_page(self, **filled: object) -> web.Response:
        # If a proxy also serves this page over HTTP, the password still goes by HTTPS.
        return page(PAGES / "login.html", self._light, action=self._proxy or "./", **filled)

    async def _log_in(self, request: web.Request) -> web.Response:
        try:
            form = await request.post()
        except (ValueError, LookupError, ConnectionError):
            raise web.HTTPBadRequest from None
        user, password = (str(form.get(name, "")) for name in ("user", "password"))
        tries = self._tries.setdefault(request.transport or request, Tries(self._room.passwords))
        if claim := await tries.check(user, password):
            self._strangers.forget(request.protocol.force_close)
            response = _going_to("plain" if "plain" in form else "./")
            response.set_cookie(
                self._cookie,
                self._logins.begin(claim),
                path=self._path,
                secure=self._is_secure,
                httponly=True,
                samesite="Strict",
            )
            return response
        response = self._login_page(was_wrong=True, typed=user, is_plain="plain" in form)
        response.set_status(403)
        if tries.are_spent:
            response.force_close()
        return response

    async def _log_out(self, request: web.Request) -> web.Response:
        user = self._user(request)
        self._logins.end(user)
        if (session := self._room.sessions.get(user)) and isinstance(session.link, Tab):
            session.dismiss("You have logged out.")
        response = _going_to("./")
        response.del_cookie(self._cookie, path=self._path)
        return response

    async def _plain(self, request: web.Request) -> web.Response:
        return page(PAGES / "plain.html", self._light, user=self._user(request))

    async def _sit(self, request: web.Request) -> web.WebSocketResponse:
        return await Tab().serve(request, self._room, self._user(request))

    def _own_files(self, request: web.Request) -> dict[str, Path]:
        folder = self._room.folder
        access = SeatAccess(folder, folder / WORK / self._user(request))
        return {path.name: path for path in access.own_files()}

    async def _files(self, request: web.Request) -> web.Response:
        links = {name: quote(name, safe="", errors="replace") for name in self._own_files(request)}
        return page(PAGES / "files.html", self._light, user=self._user(request), links=links)

    async def _download(self, request: web.Request) -> web.Response:
        if not (path := self._own_files(request).get(request.match_info["name"])):
            raise web.HTTPNotFound(text="You have no file of that name.\n")
        # A FileResponse would send NAME.gz in its place, if the student has such a file.
        return web.Response(body=path.open("rb"), headers=as_attachment(path.name))


def _going_to(address: str) -> web.Response:
    return web.Response(status=303, headers={"Location": address})
