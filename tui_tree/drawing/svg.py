"""The pieces that every SVG picture is made of. Users' text stays text in all of them.

Keyword arguments become attributes, with `-` for `_`; those that are None are left out.
"""

from collections.abc import Iterable
from html import escape as escape_markup
from itertools import accumulate
from unicodedata import combining, east_asian_width

from tui_tree.text import visible

Attribute = str | float | None

FONT = "'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
INK = "#1f2933"
MUTED = "#5f6b7a"
RULE = "#c5ccd6"
PAPER = "#ffffff"


def escape(text: str) -> str:
    return escape_markup(visible(text))


def element(tag: str, markup: str = "", **attributes: Attribute) -> str:
    """An element around markup that is already escaped."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else _short(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{markup}</{tag}>" if markup else f"<{tag}{written}/>"


def text(x: float, y: float, content: str, **attributes: Attribute) -> str:
    return element("text", escape(content), x=x, y=y, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: Attribute) -> str:
    return element("rect", "", x=x, y=y, width=width, height=height, **attributes)


def document(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    """A whole picture on white paper, with 13-pixel text in INK unless a part says otherwise."""
    body = [element("title", escape(title)), rect(0, 0, width, height, fill=PAPER), *parts]
    picture = element(
        "svg",
        "\n" + "\n".join(body) + "\n",
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {_short(width)} {_short(height)}",
        role="img",
        font_family=FONT,
        font_size=13,
        fill=INK,
    )
    return picture + "\n"


def text_width(content: str, size: float = 13) -> float:
    """About how wide text is drawn, erring on the wide side: the reader's font is unknown."""
    return size * sum(map(_character_width, visible(content)))


def shortened(content: str, width: float, size: float = 13) -> str:
    """Text that fits a width, with an ellipsis where some was cut off. Empty if none fits."""
    if text_width(content, size) <= width:
        return content
    ends = accumulate(text_width(each, size) for each in content[: int(width / size * 3)])
    room = width - text_width("…", size)
    kept = content[: sum(end <= room for end in ends)]
    return kept + "…" if kept else ""


def _character_width(character: str) -> float:
    if combining(character):
        return 0
    if character in "mwMW%@…" or east_asian_width(character) in "WF":
        return 1.0
    if character in " iljtfrI.,:;'!|()[]-":
        return 0.34
    return 0.74 if character.isupper() else 0.59


def _short(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")
