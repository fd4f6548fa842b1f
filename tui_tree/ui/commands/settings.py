"""Changing the question, and how it is answered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.settings import Algorithm, Criterion, Pruning, SplitStyle
from tui_tree.engine.table import Column
from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import typed_number
from tui_tree.reading.read import Reading
from tui_tree.text import cell_text, counted, exact_number
from tui_tree.ui.explorer import UndoState
from tui_tree.ui.modals.form import Field, Form
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.workspace.choices import settings_from
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.testing import with_choices, with_settings

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

CRITERIA = {
    Criterion.ENTROPY: "Information gain, in bits, as in ID3",
    Criterion.GAIN_RATIO: "Gain over the entropy of the branch sizes, as in C4.5",
    Criterion.GINI: "The chance that two rows differ in class, as in CART",
}
GROWTH_HINTS = {
    "Algorithm": "id3: entropy, unpruned. c45: gain ratio, guarded and pruned. cart: Gini or "
    "variance, two-way splits, pruned by cross-validation.",
    "Pruning": "cv keeps the size that cross-validates best. pessimistic is C4.5's estimate.",
    "Max depth": "The most splits on the way to any leaf. Empty means no limit.",
    "Min leaf": "The fewest rows in a branch. The ranking keeps to it too.",
    "Min gain": "Growth stops where no split scores this much.",
    "Laplace": "Add one to each class's count when giving probabilities.",
}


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
    """Choosing an algorithm fills in its usual pruning and leaf size."""

    _filled_for: str | None = None

    def follow(self) -> None:
        algorithm = self.inputs["Algorithm"].value
        if self._filled_for not in (None, algorithm):
            usual = ALGORITHMS[Algorithm(algorithm)].defaults
            self.inputs["Pruning"].value = usual.prune
            self.inputs["Min leaf"].value = _limit(usual.min_leaf).text
        self._filled_for = algorithm
        super().follow()


def _limit(value: float | None) -> Field:
    return Field(exact_number(value) if value else "", "no limit")


def number_in(text: str, field: str) -> float:
    """An empty field is 0."""
    number = typed_number(text or "0")
    if number is None:
        raise UserError(f"{field} must be a number, not '{text}'.")
    return number


def growth(app: ExplorerApp) -> None:
    explorer, old = app.explorer, app.explorer.workspace.settings

    def accept(texts: dict[str, str]) -> None:
        choices = {
            "algorithm": texts["Algorithm"] if texts["Algorithm"] != old.algorithm else None,
            "prune": texts["Pruning"],
            "max_depth": number_in(texts["Max depth"], "Max depth") if texts["Max depth"] else None,
            "min_leaf": number_in(texts["Min leaf"], "Min leaf"),
            "min_gain": number_in(texts["Min gain"], "Min gain"),
            "laplace": texts["Laplace"] == "yes",
        }
        is_regression = explorer.workspace.train.is_regression
        new = settings_from(choices, is_regression, replace(old, max_depth=None))
        said = f"The algorithm is {new.algorithm}. Press a to grow, or n for one step."
        explorer.change(said, partial(with_settings, settings=new))

    fields = {
        "Algorithm": Field(old.algorithm, words=list(Algorithm)),
        "Pruning": Field(old.prune, words=list(Pruning)),
        "Max depth": _limit(old.max_depth),
        "Min leaf": _limit(old.min_leaf),
        "Min gain": _limit(old.min_gain),
        "Laplace": Field("yes" if old.laplace else "no", words=["no", "yes"]),
    }
    hinted = {name: replace(field, hint=GROWTH_HINTS[name]) for name, field in fields.items()}
    app.show(_GrowthForm("How to grow", hinted, accept))
