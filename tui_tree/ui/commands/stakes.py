"""Choosing the class of interest, its cutoff, and what each outcome earns."""

from __future__ import annotations

from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from tui_tree.describing.stakes import rule_text
from tui_tree.engine.decisions import Policy
from tui_tree.errors import UserError
from tui_tree.text import exact_number
from tui_tree.ui.commands.settings import number_in
from tui_tree.ui.modals.form import Field, Form
from tui_tree.workspace.stakes import with_stakes, without_stakes
from tui_tree.workspace.testing import with_settings

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

FOCUS, CUTOFF, ANOTHER = "Class of interest", "Cutoff", "Another payoff"
NO_FOCUS = "(none)"
MOST_CLASSES = 4
"""With more, there are too many pairs to list."""


def choose_stakes(app: ExplorerApp) -> None:
    explorer, workspace = app.explorer, app.explorer.workspace
    old, classes = workspace.settings, workspace.tree.classes
    if not classes:
        raise UserError("The target is a number, so it has no class of interest.")
    has_few = len(classes) <= MOST_CLASSES
    values = {(actual, predicted): value for actual, predicted, value in old.payoff}
    first = sorted(classes, key=lambda name: name != classes[workspace.tree.focus or 0])
    pairs = {
        f"Is {actual}, predicted {predicted}": (actual, predicted)
        for predicted, actual in (product(first, first) if has_few else map(reversed, values))
    }

    def accept(texts: dict[str, str]) -> None:
        payoffs = {pair: number_in(texts[name], name) for name, pair in pairs.items()}
        typed = [f"{actual}:{predicted}={n}" for (actual, predicted), n in payoffs.items() if n]
        cutoff = number_in(texts[CUTOFF], CUTOFF) / (100 if texts[CUTOFF].endswith("%") else 1)
        choices = {
            "focus": None if texts[FOCUS] in ("", NO_FOCUS) else texts[FOCUS],
            "cutoff": cutoff if texts[CUTOFF] else None,
            "payoff": [*typed, *filter(None, [texts.get(ANOTHER)])],
        }
        new = with_stakes(without_stakes(old), choices, workspace.whole)
        said = rule_text(workspace.tree.under(Policy.of(new)))
        explorer.change(said, partial(with_settings, settings=new))

    hint = "Nodes show its probability, and the leaf table and the curves follow it."
    fits = has_few and sum(map(len, classes)) <= 24
    fields = {
        FOCUS: Field(old.focus or NO_FOCUS, hint=hint, words=[NO_FOCUS, *classes])
        if fits
        else Field(old.focus or "", "a class's name", hint),
        CUTOFF: Field(
            "" if old.cutoff is None else exact_number(old.cutoff),
            "none",
            "Predict that class from this probability up. With none, the payoffs decide, or else "
            "the likeliest class is predicted.",
        ),
    }
    hint = "What this outcome earns, or costs if negative."
    for name, pair in pairs.items():
        fields[name] = Field(exact_number(values[pair]) if pair in values else "", "0", hint)
    if not has_few:
        fields[ANOTHER] = Field("", "actual:predicted=value", hint)
    app.show(Form("What is at stake", fields, accept))
