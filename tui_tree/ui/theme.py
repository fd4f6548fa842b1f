"""The app's own themes, and what each word of a line's style looks like in any theme."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

from tui_tree.drawing.palette import ANSI, ON_DARK, ON_LIGHT, class_colour


def _theme(name: str, dark: bool, accent: str, **colours: str) -> Theme:
    ground = colours["background"]
    return Theme(
        name,
        primary=accent,
        accent=accent,
        foreground=colours["foreground"],
        background=ground,
        surface=ground,
        panel=colours["panel"],
        success=colours["success"],
        error=colours["error"],
        dark=dark,
        variables={"footer-key-foreground": accent},
    )


# The accent is violet so that it is never taken for a class.
DARK = _theme(
    "tui-tree-dark",
    True,
    "#b79cff",
    foreground="#e4e6ee",
    background="#15161c",
    panel="#262833",
    success="#8fd9a8",
    error="#ff8f87",
)
LIGHT = _theme(
    "tui-tree-light",
    False,
    "#6236c9",
    foreground="#1b1d26",
    background="#ffffff",
    panel="#eeeef3",
    success="#17703c",
    error="#b3261e",
)
THEMES = (
    DARK,
    LIGHT,
    *(replace(BUILTIN_THEMES[name], accent="ansi_magenta") for name in ("ansi-dark", "ansi-light")),
)


@dataclass(frozen=True, eq=False)
class Looks:
    words: dict[str, str]
    classes: tuple[str, ...]
    text: str = ""
    ground: Color | None = None


_PLAIN = Looks({"bad": "bold", "key": "bold", "cursor": "reverse"}, ("",))
_SIXTEEN = Looks(
    {
        "accent": "magenta",
        "good": "green",
        "bad": "bold red",
        "key": "bold magenta",
        "cursor": "default reverse",
    },
    ANSI,
)
_looks: dict[str, Looks] = {}


def looks_of(theme: Theme, no_color: bool) -> Looks:
    if no_color or theme.ansi:
        return _PLAIN if no_color else _SIXTEEN
    if theme.name not in _looks:
        named = theme.to_color_system().generate()
        text, ground, accent, good, bad = (
            Color.parse(named[name])
            for name in ("foreground", "background", "accent", "success", "error")
        )
        words = {
            "dim": ground.blend(text, 0.68).hex6,
            "frame": ground.blend(text, 0.35).hex6,
            "accent": accent.hex6,
            "good": good.hex6,
            "bad": f"bold {bad.hex6}",
            "key": f"bold {accent.hex6}",
            "cursor": f"on {ground.blend(accent, 0.25).hex6}",
            "marked": f"on {ground.blend(text, 0.08).hex6}",
        }
        _looks[theme.name] = Looks(words, ON_DARK if theme.dark else ON_LIGHT, text.hex6, ground)
    return _looks[theme.name]


@cache
def style_of(looks: Looks, words: str) -> Style:
    parts = [looks.text]
    for word in words.split():
        if word.startswith("class:"):
            parts.append(class_colour(int(word[6:]), looks.classes))
        elif word.startswith("tint:") and looks.ground:
            colour = Color.parse(class_colour(int(word[5:]), looks.classes))
            parts.append(f"on {looks.ground.blend(colour, 0.14).hex6}")
        else:
            parts.append("bold" if word in ("bold", "heading") else looks.words.get(word, ""))
    return Style.combine(Style.parse(part or "none") for part in parts)
