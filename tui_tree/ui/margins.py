"""The lines above and below the panes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, clipped, fit_line, line_width, restyled
from tui_tree.engine.settings import Algorithm
from tui_tree.text import counted, leaves_text, percent, short_number
from tui_tree.ui.jobs import Job
from tui_tree.workspace.state import Workspace

DOT = (" · ", "dim")


@lru_cache(maxsize=1)
def header(workspace: Workspace, width: int) -> list[Line]:
    """The question at the left and the tree's answer at the right, on two lines if need be."""
    tree, settings = workspace.tree, workspace.settings
    method = [str(settings.criterion)]
    method += [str(settings.splits)] if settings.splits == "binary" else []
    method += [str(settings.algorithm)] if settings.algorithm is not Algorithm.ID3 else []
    question = [
        (" " + clipped(workspace.reading.name, 20), "accent bold"),
        DOT,
        (counted(workspace.whole.size, "row"), ""),
        (" · target ", "dim"),
        (clipped(tree.target, 18), "bold"),
        DOT,
        (", ".join(method), ""),
    ]

    def figure(value: float | None) -> tuple[str, str]:
        return (percent(value or 0, 1) if tree.classes else short_number(value or 0), "bold")

    answer = [
        (leaves_text(len(tree.leaves)), "bold"),
        (f" · training {'accuracy' if tree.classes else 'RMSE'} ", "dim"),
        figure(workspace.train_fit.figure()),
    ]
    if workspace.test_fit:
        answer += [
            (f" · {workspace.test_word} ", "bad" if workspace.is_test_seen else "dim"),
            figure(workspace.test_fit.figure()),
        ]
    answer += [
        (f" · leaf {IMPURITY_NAMES[settings.criterion]} ", "dim"),
        (short_number(workspace.leaf_impurity), "bold"),
        (" ", ""),
    ]
    gap = width - line_width(question) - line_width(answer)
    lines = [[*question, (" " * gap, ""), *answer]] if gap > 1 else [question, [(" ", ""), *answer]]
    return [restyled(fit_line(line, width), "marked") for line in lines]


def footer(keys: Iterable[tuple[str, str]], last: Iterable[tuple[str, str]], width: int) -> Line:
    """As many of `keys` as fit, and then always `last`."""

    def entry(key: str, label: str) -> Line:
        return [(f" {key}", "key"), (f" {label} ", "")]

    ending = [span for pair in last for span in entry(*pair)]
    line: Line = []
    for pair in keys:
        if line_width([*line, *entry(*pair), *ending]) > width:
            break
        line += entry(*pair)
    return restyled(fit_line(line, width - line_width(ending)) + ending, "marked")


def progress_line(job: Job) -> Line:
    done = bar(job.done, 20).rstrip()
    return [
        (clipped(job.label, 36) + "  ", "bold"),
        (done, "accent"),
        ("·" * (20 - len(done)), "frame"),
        (f" {job.done:4.0%}  ", ""),
        ("Esc", "key"),
        (" cancels", "dim"),
    ]


def key_name(key: str) -> str:
    """A key as people write it."""
    names = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", " ": "Space"}
    names |= {"pageup": "PgUp", "pagedown": "PgDn"}
    return names.get(key, key if len(key) == 1 else key.title().replace("+", "-"))
