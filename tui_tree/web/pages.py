"""Filling in a page, and serving the files that it loads."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import jinja2
import textual_serve
from aiohttp import web
from aiohttp.typedefs import Handler

PAGE = Path(__file__).with_name("page")
_STATIC = Path(textual_serve.__file__).with_name("static")
FILES = {
    "textual.js": _STATIC / "js/textual.js",
    "xterm.css": _STATIC / "css/xterm.css",
    "font.ttf": _STATIC / "fonts/RobotoMono-VariableFont_wght.ttf",
    **{name: PAGE / name for name in ("page.js", "look.css", "page.css", "icon.svg")},
}
"""What a page needs to show the explorer."""
# The system's own table of types may lack these, or have them wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf", ".svg": "image/svg+xml"}


def page(template: Path, light: bool, **values: object) -> web.Response:
    text = (
        _templates(template.parent)
        .get_template(template.name)
        .render(theme="light" if light else "dark", **values)
    )
    # A file's name need not be valid text.
    body = text.encode(errors="replace")
    return web.Response(body=body, content_type="text/html", charset="utf-8")


@cache
def _templates(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.FileSystemLoader([folder, PAGE]), autoescape=True)


def static_files(files: Mapping[str, Path]) -> Handler:
    async def handle(request: web.Request) -> web.FileResponse:
        if not (path := files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return web.FileResponse(path, headers={"Content-Type": _TYPES[path.suffix]})

    return handle
