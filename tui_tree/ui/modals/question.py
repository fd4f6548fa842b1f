"""Choose one of a few answers."""

from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.ui.modals.picker import Picker


class Question(Picker):
    """Typing doesn't narrow the answers, so stray keys and Enter give the first, safe one."""

    def press(self, key: str) -> bool:
        return len(key) == 1

    def _heading(self, width: int) -> list[Line]:
        # However long the question, the answers stay in sight.
        return indented([*wrapped(self.intro, width - 4)[:4], []], 2)
