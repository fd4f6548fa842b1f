"""A plain seat in a served class: the lecturer is heard in whole lines, and a hand is typed."""

from __future__ import annotations

import threading

from tui_tree.classroom.plain.talk import Talk
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.protocol import Notices

_HANDS = {"raise hand": True, "lower hand": False}
_STATES = {
    "is_watched": ("The lecturer has stopped watching.", "The lecturer is watching your screen."),
    "has_hand_up": ("Your hand is down.", "Your hand is up."),
    "shown": (
        "The lecturer has stopped showing their screen.",
        "The lecturer is showing their screen, which can't be read out here. You can carry on.",
    ),
}
"""What is said when each ends, and when it begins."""


class ClassTalk(Talk):
    def __init__(self, line: ServerLine) -> None:
        super().__init__()
        self._line = line
        self._states = dict.fromkeys(_STATES, False)
        self._messages_said = 0
        self._listener = threading.Thread(target=self._listen, daemon=True)

    def ask(self, prompt: str) -> str:
        if not self._listener.ident:  # So that nothing breaks into the opening words.
            self.say("At any prompt, type raise hand to call the lecturer, or lower hand.")
            self._listener.start()
        while (is_up := _HANDS.get((typed := super().ask(prompt)).casefold())) is not None:
            self._states["has_hand_up"] = is_up
            self._line.report({"has_hand_up": is_up})
            self.say(_STATES["has_hand_up"][is_up])
        return typed

    def _listen(self) -> None:
        for notices in self._line:
            if news := self._news(notices):
                self._send("\n")  # A prompt is waiting on this line.
                self.say(*news)

    def _news(self, notices: Notices) -> list[str]:
        news = []
        for name, words in _STATES.items():
            if name in notices and bool(notices.get(name)) != self._states[name]:
                self._states[name] = not self._states[name]
                news.append(words[self._states[name]])
        unsaid = notices.get("messages", [])[self._messages_said :]
        self._messages_said += len(unsaid)
        return news + [f"The lecturer, at {message}" for message in unsaid]
