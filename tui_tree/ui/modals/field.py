"""One line of text being typed."""

from tui_tree.drawing.lines import Line, width_of


class Field:
    def __init__(self, text: str = "", placeholder: str = "") -> None:
        self.before, self.after = text, ""
        """The text on each side of the caret."""
        self.placeholder = placeholder

    @property
    def text(self) -> str:
        return self.before + self.after

    def press(self, key: str) -> bool:
        before, after = self.before, self.after
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", self.text),
            "end": (self.text, ""),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
        }
        key = {"ctrl+a": "home", "ctrl+e": "end"}.get(key, key)
        if len(key) > 1 and key not in edits:
            return False
        self.before, self.after = edits.get(key, (before + key, after))
        return True

    def line(self, width: int, active: bool = True) -> Line:
        caret = "caret" if active else ""
        if not self.text:
            return ([(" ", caret)] if active else []) + [(self.placeholder, "dim")]
        before = self.before[-width:]
        while before and width_of(before) > width - 2:
            before = before[1:]
        return [
            (before, "bold"),
            (self.after[:1] or " ", f"bold {caret}"),
            (self.after[1:], "bold"),
        ]
