"""What the server and a seat's process say to each other, as lines of JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from tui_tree.ui.terminal.ascii import LOCALE_VARIABLES

CLIENT_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", *LOCALE_VARIABLES)
"""All that a seat takes from its student's environment."""
Picture = list[list[list[str]]]
"""A screen's lines. Each is a list of pairs: some text, and its style as Rich spells it."""


@dataclass(frozen=True)
class Request:
    """For a new process."""

    user: str
    variables: Mapping[str, str]
    kind: Literal["explorer", "plain", "lecturer"] = "explorer"


class Notices(TypedDict, total=False):
    """From the server. Each says how things now stand, so a newer one replaces an older."""

    is_watched: bool
    has_hand_up: bool
    messages: list[str]
    shown: Picture | None
    """The lecturer's screen."""


class Report(TypedDict, total=False):
    """From a seat."""

    tree: dict[str, str]
    """Its data, target, leaves and accuracy."""
    has_unsaved_work: bool
    has_hand_up: bool
    wrote: str
    """The name of a file of its own."""
    switches_showing: bool
    """From the lecturer's explorer."""
    status: int
    last_words: str


def encoded(message: Notices | Report) -> bytes:
    return json.dumps(message).encode() + b"\n"


class Decoder:
    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[Any]:
        *lines, self._rest = (self._rest + data).split(b"\n")
        return list(map(json.loads, lines))
