"""Making and removing splits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_tree.describing.branches import branch_lines
from tui_tree.describing.chosen import algorithm_name, chosen_text, found_text
from tui_tree.describing.reasons import (
    IMPURITY_NAMES,
    SCORE_NAMES,
    cannot_split_text,
    impure_text,
    score_name,
    stop_text,
)
from tui_tree.drawing.lines import Line, clipped
from tui_tree.engine.grow import NextSplit, Stop, next_splits, why_stop
from tui_tree.engine.progress import Progress
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Pruning
from tui_tree.engine.splits import Split
from tui_tree.engine.stopping import leaf_stops
from tui_tree.errors import UserError
from tui_tree.language.labels import label, quoted, rule
from tui_tree.language.parse import parse_split
from tui_tree.text import leaves_text, percent, short_number
from tui_tree.ui.explorer import COLUMN_COST, NODE_COST, Explorer, UndoState
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.workspace.edits import grown, with_split, without_split
from tui_tree.workspace.node import NodeView, Trial, node_view
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

MOST_BRANCHES = 100_000


def split(app: ExplorerApp) -> None:
    explorer = app.explorer
    now, view, entry = explorer.now, explorer.view, explorer.highlighted

    def work(progress: Progress) -> UndoState | str:
        # A key that comes before the ranking is ready waits for it here.
        workspace = now.workspace
        here = view or node_view(workspace.train, now.steps, workspace.settings.scoring, progress)
        top = entry or next(iter(here.ranking.entries), None)
        stop = why_stop(here.ranking, 0, workspace.settings)
        if stop and (not top or here.ranking.summary.is_pure):
            return stop_text(stop, workspace.settings)
        assert top
        if stop and top.set_aside and not chosen:
            return stop_text(stop, workspace.settings)
        if top.ways > MOST_BRANCHES:
            return f"That would make {top.ways:,} branches; the most is {MOST_BRANCHES:,}."
        if not top.split:
            return cannot_split_text(top)
        return _after_split(now, top.split, top.score)

    chosen = explorer.chosen
    cost = NODE_COST * entry.ways if entry else explorer.ranking_cost
    explorer.edit("Splitting", work, explorer.table_cost + cost)


def split_with(explorer: Explorer, chosen: Split, score: float) -> None:
    """Make a split that was tried on the selected node's rows, or on their sample."""
    now, scoring = explorer.now, explorer.workspace.settings.scoring

    def work(_: Progress) -> UndoState | str:
        if not (train := now.workspace.train).is_in_database:
            return _after_split(now, chosen, score)
        trial = Trial.of(train, train.follow(now.steps), chosen, scoring.criterion)
        return _after_split(now, chosen, trial.score)

    explorer.edit("Splitting", work)


def _after_split(now: UndoState, chosen: Split, score: float) -> UndoState | str:
    workspace, old = now.workspace, now.workspace.tree.nodes[now.number].split
    names = " and ".join(chosen.columns)
    if chosen == old:
        return f"This node is already split on {names}. ↓ goes to a branch."
    measure = score_name(workspace.settings.criterion)
    said = f"Split on {names}: {measure} {short_number(score)}."
    said += " It replaces the old split." if old else ""
    return UndoState(with_split(workspace, now.number, chosen), now.address, said)


def type_split(app: ExplorerApp) -> None:
    explorer, view = app.explorer, app.explorer.view
    if not view:
        raise UserError("This node is still being ranked. Try again in a moment.")

    def tried(text: str) -> Trial | UserError:
        try:
            return view.typed(text)
        except UserError as error:
            return error

    def feedback(text: str, width: int) -> list[Line]:
        if not text.strip():
            return _examples(view)
        cost = 4 * len(view.cases) + explorer.query_cost
        trial = explorer.fetch("typed", (view, text), lambda _: tried(text), cost)
        if isinstance(trial, UserError):
            raise trial
        if not trial:
            return []
        criterion, best = view.ranking.scoring.criterion, view.ranking.best
        heading = [(f"{SCORE_NAMES[criterion]} ", ""), (short_number(trial.score), "accent bold")]
        if best:
            heading += [(f"   the best is {best.name}, {short_number(best.score)}", "dim")]
        tree = explorer.tree
        return [
            heading,
            *branch_lines(
                tree, explorer.number, trial.split, trial.children, criterion, width, 6, True
            ),
        ]

    def accept(text: str) -> None:
        if not view.dataset.is_in_database:
            trial = view.typed(text)
            split_with(explorer, trial.split, trial.score)
            return
        parse_split(text, view.dataset.table, lambda _: False)  # A slip keeps the prompt open.
        now = explorer.now

        def work(_: Progress) -> UndoState | str:
            trial = view.typed(text)
            return _after_split(now, trial.split, trial.score)

        explorer.edit("Splitting", work)

    app.show(Prompt("Type a split", accept, feedback, lines=7, verb="split"))


def _examples(view: NodeView) -> list[Line]:
    """Splits that would work here, written with this data's own names."""
    splits = [e.split for e in view.ranking.entries[:20] if 0 < e.ways < 100 and e.split]
    tests = [label(each.branches[0]) for each in splits]
    examples = {"one condition": tests[0]} if tests else {}
    if len(tests) > 1 and "or missing" not in tests[0] + tests[1]:
        examples["both at once"] = f"{tests[0]} and {tests[1]}"
    examples["a group of values"] = "NAME in A, B"
    examples["several cuts"] = "NAME at 18, 65"
    if splits:
        examples["its best split"] = quoted(splits[0].columns[0])
    return [[(f"{what:<19}", "dim"), (text, "")] for what, text in examples.items()]


def unsplit(app: ExplorerApp) -> None:
    explorer = app.explorer
    number, old = explorer.number, explorer.node.split
    if not old:
        raise UserError("This node is a leaf. To remove the split above it, press ← and then x.")
    said = f"Removed the split on {' and '.join(old.columns)}."
    explorer.change(said, lambda workspace: without_split(workspace, number))


def grow(app: ExplorerApp) -> None:
    explorer = app.explorer
    now, settings = explorer.now, explorer.workspace.settings

    def work(progress: Progress) -> UndoState | str:
        before, after = now.workspace, grown(now.workspace, now.number, progress)
        splits = [[node.split for node in each.tree.nodes] for each in (before, after)]
        if splits[0] != splits[1] or after.settings != settings:
            return UndoState(after, now.address, _grown_text(after, now.number, progress))
        if before.tree.nodes[now.number].split:
            return "There is nothing more to grow here. Each leaf says why."
        cases = before.tree.cases_at(now.number, before.train)
        ranking = rank(before.train, cases, settings.scoring)
        stop = why_stop(ranking, len(now.address), settings, len(before.tree.leaves))
        if not stop and found_text(settings, False):
            return f"No split was found that helps here, to depth {settings.max_depth}."
        return stop_text(stop, settings) if stop else "Pruning removed every split that was grown."

    share = explorer.node.summary.size / explorer.workspace.train.size
    explorer.edit("Growing", work, explorer.table_cost + max(share, 0.1) * explorer.growing_cost)


def _grown_text(workspace: Workspace, below: int, progress: Progress) -> str:
    settings, tree, train = workspace.settings, workspace.tree, workspace.train
    pruned = ", then pruned" if settings.prune is not Pruning.NONE else ""
    grew = f"Grew with {algorithm_name(settings)}{pruned}: {leaves_text(len(tree.leaves))}."
    if found := found_text(settings, workspace.is_proven, workspace.sample_text):
        return f"{grew} {found}"
    chosen = chosen_text(settings, train, workspace.sample_text)
    stops = leaf_stops(train, tree, settings, lambda _: progress(1), below)
    why = "" if pruned else impure_text(stops, settings, brief=True)
    if "max_leaves" in settings.chosen:
        then = f"{'' if workspace.test else 'H holds out rows; '}r has the results."
        return f"{chosen} {then if Stop.MAX_LEAVES in stops or not why else why}"
    then = "X prunes" if workspace.test else "H holds out rows to test it"
    return " ".join(filter(None, [grew, chosen, why, f"{then}; r has the results."]))


def next_step(app: ExplorerApp) -> None:
    explorer = app.explorer
    workspace = explorer.workspace

    def work(progress: Progress) -> UndoState | str:
        steps = next_splits(workspace.train, workspace.tree, workspace.settings, progress)
        if not steps and (limit := workspace.settings.leaf_limit):
            return f"The tree is finished: no split worth making fits in {leaves_text(limit)}."
        if not steps:
            return "The tree is finished: no leaf has a split worth making."
        step = steps[0]
        after = with_split(workspace, step.leaf, step.best.split, by_hand=False)
        return UndoState(after, workspace.tree.address(step.leaf), _why_it_won(workspace, steps))

    cells = (workspace.table.length + 2 * COLUMN_COST) * len(workspace.train.attributes)
    explorer.edit("Finding the next split", work, explorer.table_cost + cells)


def _why_it_won(workspace: Workspace, steps: list[NextSplit]) -> str:
    step, tree = steps[0], workspace.tree
    name, gain = step.best.split.columns[0], short_number(step.best.gain)
    measure = IMPURITY_NAMES[workspace.settings.criterion]
    if not step.leaf:
        return f"Split on {name}: it tops the ranking, and cuts the leaf {measure} by {gain}."
    share = percent(tree.nodes[step.leaf].summary.size / workspace.train.size)
    rival = "no other leaf can be split"
    if len(steps) > 1:
        where = clipped(rule(tree.path(steps[1].leaf)[-1:]), 30)
        rival = f"the next best, at {where}, gives {short_number(steps[1].removes)}"
    return (
        f"Split on {name}: a gain of {gain} on {share} of the rows cuts the leaf {measure} by "
        f"{short_number(step.removes)}; {rival}."
    )
