"""Choosing the rows to test on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from tui_tree.describing.chosen import chosen_text
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.language.parse import parse_condition
from tui_tree.reading.sources import Source
from tui_tree.text import counted, leaves_text, percent
from tui_tree.ui.commands.databases import with_rows
from tui_tree.ui.commands.settings import number_in
from tui_tree.ui.explorer import Explorer, UndoState
from tui_tree.ui.jobs import SLOW
from tui_tree.ui.modals.files import FilePicker
from tui_tree.ui.modals.form import Field, Form
from tui_tree.ui.modals.picker import Option, Picker, Question
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.views.results.text import SEEN_TEXT
from tui_tree.workspace.choices import settings_from
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import started_again, with_choices, with_test_file

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

START_AGAIN = "Start again", "From the training rows alone, for a fair test; u undoes it"
SEEN_BY_YOU = "You chose your splits with these rows in sight, so they can't test them."


def hold_out(app: ExplorerApp) -> None:
    explorer = app.explorer
    workspace = explorer.workspace

    def share_typed(texts: dict[str, str]) -> None:
        share = number_in(texts["Percent"], "Percent") / 100
        if not 0 <= share < 1:
            raise UserError("Percent must be at least 0 and under 100.")
        _hold(app, {"test": share, "seed": number_in(texts["Seed"], "Seed")})

    def ask_share() -> None:
        fields = {
            "Percent": Field(f"{workspace.settings.test * 100 or 30:g}"),
            "Seed": Field(str(workspace.settings.seed), hint="Another seed holds out other rows."),
        }
        app.show(Form("Hold out", fields, share_typed))

    def condition_typed(text: str) -> None:
        parse_condition(text, workspace.table)  # A slip is refused while the prompt is open.
        _hold(app, {"test_where": text})

    def ask_condition() -> None:
        hint, typed = "A condition, such as year >= 2024.", workspace.settings.test_where or ""
        app.show(Prompt("Hold out the rows where", condition_typed, hint, typed, 2))

    def test_on(source: Source) -> None:
        _change(explorer, lambda before, progress: with_test_file(before, source, progress), SLOW)

    how = "at random" if workspace.whole.is_in_database else "with each class in proportion"
    options = [
        Option(
            "30%",
            f"The usual share, {how}",
            partial(_hold, app, {"test": 0.3}),
        ),
        Option("Another share…", "Type a share and a seed", ask_share),
        Option(
            "A test file…",
            "Train on all these rows, and test on another file",
            lambda: app.show(FilePicker(app, "Test on", partial(with_rows, app, then=test_on))),
        ),
        Option("By a condition…", "Such as the latest year", ask_condition),
        Option("Nothing", "Train on every row", partial(_hold, app, {"test": 0.0})),
    ]
    if workspace.is_test_seen and not workspace.parts.overlap:
        options.insert(0, Option(*START_AGAIN, partial(_change, explorer, started_again)))
    app.show(Picker("Hold out for testing", options))


def _hold(app: ExplorerApp, choices: Mapping[str, Any]) -> None:
    """Splits by hand are someone's work, so they are asked before those go."""
    explorer = app.explorer
    now = explorer.workspace
    settings = settings_from(choices, now.train.is_regression, now.settings)

    def keeping(before: Workspace, progress: Progress) -> Workspace:
        return with_choices(
            with_test_file(before, None) if before.test_reading else before, choices, progress
        )

    def afresh(before: Workspace, progress: Progress) -> Workspace:
        after = keeping(before, progress)
        return started_again(after, progress) if after.is_test_seen else after

    is_as_before = settings.holds_out == now.settings.holds_out and not now.is_test_seen
    if not (settings.holds_out and now.tree.has_splits_by_hand) or is_as_before:
        _change(explorer, afresh)
        return
    options = [
        Option(*START_AGAIN, partial(_change, explorer, afresh)),
        Option(
            "Keep the splits",
            "The figure on these rows will flatter, and be marked as seen",
            partial(_change, explorer, keeping),
        ),
    ]
    app.show(Question("These rows have been seen", options, intro=SEEN_BY_YOU))


def _change(
    explorer: Explorer, edit: Callable[[Workspace, Progress], Workspace], cost: float = 0
) -> None:
    now = explorer.now
    cost += 8 * explorer.table_cost + (
        explorer.growing_cost if now.workspace.tree.root.split else 0
    )

    def work(progress: Progress) -> UndoState:
        after = edit(now.workspace, progress)
        return UndoState(after, now.address, _outcome(now.workspace, after))

    explorer.edit("Holding out", work, cost)


def _outcome(before: Workspace, after: Workspace) -> str:
    if not after.test:
        return "No rows are held out."
    verb = "Set apart" if after.is_test_seen else "Held out"
    if after.test_reading:
        said = f"{'Scoring' if after.is_test_seen else 'Testing on'} {after.test_reading.name}."
    elif where := after.settings.test_where:
        said = f"{verb} the {counted(after.test.size, 'row')} where {where}."
    else:
        said = f"{verb} {percent(after.settings.test)} of the rows."
    if after.is_test_seen:
        overlap = "It holds rows of the training data, so its figure flatters."
        return f"{said} {overlap if after.test_reading and after.parts.overlap else SEEN_TEXT}"
    if [node.split for node in after.tree.nodes] == [node.split for node in before.tree.nodes]:
        return said
    if after.settings.chosen:
        chosen = chosen_text(after.settings, after.train, after.sample_text)
        return f"{said} Grown again without them. {chosen}"
    if after.tree.root.split:
        return (
            f"{said} The tree was grown again without them: {leaves_text(len(after.tree.leaves))}."
        )
    return f"{said} The tree starts again; u undoes that."
