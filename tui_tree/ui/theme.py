"""What each word of a style looks like, on each kind of terminal."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

from tui_tree.drawing.palette import ANSI, ON_DARK, ON_LIGHT, class_colour


@dataclass(frozen=True, eq=False)
class Theme:
    base: str
    looks: dict[str, str]
    classes: tuple[str, ...]


def _coloured(
    classes: tuple[str, ...],
    *,
    text: str,
    ground: str,
    dim: str,
    frame: str,
    accent: str,
    good: str,
    bad: str,
    lit: str,
    raised: str,
) -> Theme:
    looks = {
        "dim": dim,
        "frame": frame,
        "accent": accent,
        "good": good,
        "bad": f"bold {bad}",
        "key": f"bold {accent}",
        "cursor": f"on {lit}",
        "marked": f"on {raised}",
    }
    return Theme(f"{text} on {ground}", looks, classes)


# The accent is violet so that it is never taken for a class.
DARK = _coloured(
    ON_DARK,
    text="#e4e6ee",
    ground="#15161c",
    dim="#9a9fb0",
    frame="#565b6e",
    accent="#b79cff",
    good="#8fd9a8",
    bad="#ff8f87",
    lit="#3a3560",
    raised="#262833",
)
LIGHT = _coloured(
    ON_LIGHT,
    text="#1b1d26",
    ground="#ffffff",
    dim="#595e6e",
    frame="#9499a8",
    accent="#6236c9",
    good="#17703c",
    bad="#b3261e",
    lit="#ddd3fb",
    raised="#eeeef3",
)
# With 16 colours or none, the terminal's own text and ground are the only safe pair.
PLAIN = Theme("", {"bad": "bold", "key": "bold", "cursor": "reverse"}, ("",))
BASIC = Theme(
    "",
    {
        "accent": "magenta",
        "good": "green",
        "bad": "bold red",
        "key": "bold magenta",
        "cursor": "default reverse",
    },
    ANSI,
)
_SHARED = {"bold": "bold", "heading": "bold", "caret": "reverse"}


@cache
def style_of(theme: Theme, words: str) -> Style:
    looks = [theme.base]
    for word in words.split():
        if word.startswith("class:"):
            looks.append(class_colour(int(word[6:]), theme.classes))
        elif word.startswith("tint:") and theme.base:
            ground = Color.parse(theme.base.split()[-1]).get_truecolor()
            colour = Color.parse(class_colour(int(word[5:]), theme.classes)).get_truecolor()
            looks.append(f"on {blend_rgb(ground, colour, 0.14).hex}")
        else:
            looks.append(theme.looks.get(word) or _SHARED.get(word, ""))
    return Style.combine(Style.parse(look or "none") for look in looks)
