"""Changing the question, and how it is answered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.widgets import Input

from tui_tree.describing.chosen import algorithm_name
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.algorithms.auto import TUNED, left_to_auto
from tui_tree.engine.settings import (
    Algorithm,
    Chance,
    Criterion,
    Gaps,
    Pruning,
    Settings,
    SplitStyle,
)
from tui_tree.engine.table import Column
from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import typed_number
from tui_tree.reading.reading import Reading
from tui_tree.text import cell_text, count, counted, exact_number
from tui_tree.ui.explorer import UndoState
from tui_tree.ui.modals.form import Field, Form
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.workspace.choices import released, settings_from
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.testing import with_choices, with_settings

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

CRITERIA = {
    Criterion.ENTROPY: "Information gain, in bits, as in ID3",
    Criterion.GAIN_RATIO: "Gain over the entropy of the branch sizes, as in C4.5",
    Criterion.GINI: "The chance that two rows differ in class, as in CART",
    Criterion.ERROR: "The share of rows that the commonest class gets wrong",
}
GROWTH_HINTS = {
    "Algorithm": "auto: tunes itself. id3: entropy, unpruned. c45: gain ratio, pruned. cart: Gini, "
    "two-way, pruned. lookahead: best of its depth.",
    "Pruning": "cv: the best size by cross-validation. cv-1se: the smallest nearly as good. "
    "pessimistic: C4.5's. reduced-error: by a third of the rows.",
    "Max depth": "The most splits on the way to any leaf. Empty means no limit.",
    "Min leaf": "The fewest rows in a branch. The ranking keeps to it too.",
    "Min gain": "Growth stops where no split scores this much.",
    "Laplace": "Add one to each class's count when giving probabilities.",
    "Max leaves": "Grow best first, to at most this many leaves.",
    "Shrinkage": "A step down from a node of this many rows counts for half in an estimate.",
    "Splits": "A branch for each of a category's values, or two groups of them.",
    "By chance": "Whether growth may choose a category marked ?, whose gain is largely chance.",
    "Gaps": "A row with a missing value goes down one branch, or down all of them in part.",
}
AUTO = "auto"
_NUMBERS = {"Min leaf": "min_leaf", "Max leaves": "max_leaves", "Shrinkage": "shrinkage"}
_WORDS = {"Pruning": "prune", "Splits": "splits", "By chance": "chance"}


def ask_target(
    app: ExplorerApp, reading: Reading, guess: str, chosen: Callable[[str], object]
) -> None:
    columns = reading.table.columns
    options = [Option(c.name, _glimpse(c), partial(chosen, c.name)) for c in columns]
    selected = [column.name for column in columns].index(guess)
    app.show(Picker("Which column should the tree explain?", options, selected))


def _glimpse(column: Column) -> str:
    if not column.is_categorical:
        texts = dict.fromkeys(cell_text(column, row) for row in range(min(len(column.values), 6)))
        kind = "dates" if column.kind == "date" else "numbers"
        return f"{kind} such as {', '.join(filter(None, texts))}"
    return f"{counted(len(column.levels), 'value')}: {', '.join(column.levels[:40])}"


def target(app: ExplorerApp) -> None:
    explorer, roles = app.explorer, app.explorer.workspace.roles

    def chosen(name: str) -> None:
        if name == roles.target:
            return
        workspace = explorer.workspace

        def work(_: object) -> UndoState:
            after = with_role(workspace, name, Role.TARGET)
            notes = [note.text for note in after.prepared.notes if note.column == name]
            return UndoState(after, (), " ".join([f"The target is now {name}.", *notes]))

        explorer.edit("Changing the target", work, workspace.table.cell_count)

    ask_target(app, explorer.workspace.reading, explorer.tree.target, chosen)


def criterion(app: ExplorerApp) -> None:
    explorer = app.explorer
    if explorer.workspace.train.is_regression:
        raise UserError("The target is a number, so the criterion is variance.")

    def chosen(new: Criterion) -> None:
        explorer.change(f"Ranking by {new}.", partial(with_choices, choices={"criterion": new}))

    options = [Option(each, text, partial(chosen, each)) for each, text in CRITERIA.items()]
    selected = list(CRITERIA).index(explorer.workspace.settings.criterion)
    app.show(Picker("Rank attributes by", options, selected))


def split_style(app: ExplorerApp) -> None:
    is_binary = app.explorer.workspace.settings.splits is SplitStyle.BINARY
    new = SplitStyle.MULTIWAY if is_binary else SplitStyle.BINARY
    said = f"Categories now split into {'a branch per value' if is_binary else 'two groups'}."
    app.explorer.change(said, partial(with_choices, choices={"splits": new}))


class _GrowthForm(Form):
    """Choosing an algorithm fills in its usual pruning, leaf size, split style and gaps."""

    _filled_for: str | None = None

    def follow(self) -> None:
        algorithm = self.inputs["Algorithm"].value
        if self._filled_for not in (None, algorithm):
            usual = ALGORITHMS[Algorithm(algorithm)].defaults
            self.inputs["Gaps"].value = usual.gaps
            for name, field in _tunable(usual).items():
                widget = self.inputs[name]
                if name not in ("Max leaves", "Shrinkage"):
                    widget.value = field.text
                if isinstance(widget, Input):
                    widget.placeholder = field.placeholder
        self._filled_for = algorithm
        super().follow()


def _limit(value: float | None) -> Field:
    return Field(exact_number(value) if value else "", "no limit")


def _tunable(settings: Settings) -> dict[str, Field]:
    """The fields that auto decides if they are left to it. What it last chose shows faintly."""
    is_auto, left = settings.algorithm is Algorithm.AUTO, left_to_auto(settings)
    words: dict[str, list[str]] = {
        "Pruning": list(Pruning),
        "Splits": list(SplitStyle),
        "By chance": list(Chance),
    }
    fields = {
        label: Field(AUTO if name in left else getattr(settings, name), words=[*words[label], AUTO])
        for label, name in _WORDS.items()
    }
    for label, name in _NUMBERS.items():
        value = getattr(settings, name)
        text = "" if name in left or not (value or is_auto) else exact_number(value)
        empty = AUTO if is_auto else "none" if name == "shrinkage" else "no limit"
        fields[label] = Field(text, f"auto: {count(value)}" if name in settings.chosen else empty)
    return fields


def number_in(text: str, field: str) -> float:
    """An empty field is 0."""
    number = typed_number(text or "0")
    if number is None:
        raise UserError(f"{field} must be a number, not '{text}'.")
    return number


def growth(app: ExplorerApp, first: str | None = None) -> None:
    explorer, old = app.explorer, app.explorer.workspace.settings

    def accept(texts: dict[str, str]) -> None:
        choices = {
            "algorithm": texts["Algorithm"] if texts["Algorithm"] != old.algorithm else None,
            "max_depth": number_in(texts["Max depth"], "Max depth") if texts["Max depth"] else None,
            "min_gain": number_in(texts["Min gain"], "Min gain"),
            "laplace": texts["Laplace"] == "yes",
            "gaps": texts["Gaps"],
        }
        own: dict[str, object] = {n: texts[k] for k, n in _WORDS.items() if texts[k] != AUTO}
        own |= {name: number_in(texts[k], k) for k, name in _NUMBERS.items() if texts[k]}
        if texts["Algorithm"] != AUTO:
            own.setdefault("min_leaf", 0)
        is_regression = explorer.workspace.train.is_regression
        base = released(replace(old, max_depth=None), TUNED)
        new = settings_from(choices | own, is_regression, base)
        said = f"The algorithm is {algorithm_name(new)}. Press a to grow, or n for one step."
        if new.prune is Pruning.REDUCED_ERROR and old.prune is not new.prune:
            said = f"A third of the training rows is now kept for validation. {said}"
        explorer.change(said, partial(with_settings, settings=new))

    tunable = _tunable(old)
    by_chance = tunable.pop("By chance")
    fields = {
        "Algorithm": Field(old.algorithm, words=list(Algorithm)),
        "Pruning": tunable.pop("Pruning"),
        "Max depth": _limit(old.max_depth),
        "Min leaf": tunable.pop("Min leaf"),
        "Min gain": _limit(old.min_gain),
        "Laplace": Field("yes" if old.laplace else "no", words=["no", "yes"]),
        **tunable,
        "Gaps": Field(old.gaps, words=list(Gaps)),
        "By chance": by_chance,
    }
    hinted = {name: replace(field, hint=GROWTH_HINTS[name]) for name, field in fields.items()}
    app.show(_GrowthForm("How to grow", hinted, accept, first=first))
