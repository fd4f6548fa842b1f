"""Building a tree by typed commands."""

from __future__ import annotations

from tui_tree.classroom.assignment.evidence import attribute_counts, split_counts
from tui_tree.classroom.assignment.exercise import Exercise
from tui_tree.classroom.assignment.hiding import HiddenView, needs_typing
from tui_tree.classroom.assignment.rules import CHOOSE_FIRST, why_not
from tui_tree.classroom.plain.speech import grid_sentences, node_sentence, working_sentences
from tui_tree.classroom.plain.talk import MOST_SAID, Command, Talk
from tui_tree.describing.reasons import IMPURITY_NAMES, best_split_text, score_name, why_no_split
from tui_tree.engine.ranking import Entry
from tui_tree.engine.tree import Address, Tree
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically
from tui_tree.storage.autosave import Autosave
from tui_tree.storage.saved import model_text
from tui_tree.text import cell_text, counted, leaves_text, percent, short_number
from tui_tree.ui.access import Access
from tui_tree.workspace.edits import grown, with_split, without_split
from tui_tree.workspace.node import NodeView, Trial, node_view
from tui_tree.workspace.outputs import files_of, refuse_to_replace
from tui_tree.workspace.state import Workspace

MOST_BRANCHES = 1000
MOST_UNDONE = 500


class Builder:
    """Each change is saved before it is made, so none is ever lost."""

    def __init__(
        self,
        talk: Talk,
        workspace: Workspace,
        access: Access,
        autosave: Autosave,
        exercise: Exercise | None = None,
    ) -> None:
        self.talk, self.workspace, self.access = talk, workspace, access
        self.autosave, self.exercise = autosave, exercise
        self.address: Address = ()
        self._past: list[tuple[Workspace, Address]] = []

    def commands(self) -> list[Command]:
        """Each goes by the rule for the explorer's action of the same kind."""
        split = "ATTRIBUTE, or a condition such as Age <= 30"
        by_action = [
            ("tree", Command("tree", "", "read out every node", self._read_tree)),
            ("tree", Command("here", "", "read out this node and its attributes", self.read_node)),
            ("tree", Command("go", "NUMBER", "go to a node; 0 is the root", self._go)),
            ("tree", Command("next", "", "go to the next mixed leaf", self._next)),
            ("tree", Command("up", "", "go to the node above", self._up)),
            ("counts", Command("counts", split, "what each branch would hold", self._counts)),
            ("search", Command("rows", "", "read out this node's rows", self._rows)),
            ("split", Command("split", split, "split this node", self._split)),
            ("unsplit", Command("unsplit", "", "remove this node's split", self._unsplit)),
            ("undo", Command("undo", "", "take back the last change", self._undo)),
            ("working", Command("working", "ATTRIBUTE", "its score, step by step", self._working)),
            ("grow", Command("grow", "", "let the algorithm grow below this node", self._grow)),
            ("save", Command("save", "FILE", "write the tree to a file", self._save)),
        ]
        step = self.exercise.step if self.exercise else None
        return [command for action, command in by_action if not (step and why_not(step, action))]

    @property
    def tree(self) -> Tree:
        return self.workspace.tree

    @property
    def number(self) -> int:
        return self.tree.number(self.address)

    def _view(self) -> NodeView:
        workspace, number = self.workspace, self.number
        view = node_view(workspace.train, self.tree.steps(number), workspace.settings.scoring)
        has_split = bool(self.tree.nodes[number].split)
        return self.exercise.shown(view, has_split) if self.exercise else view

    def introduce(self) -> None:
        self.talk.say(f"The table is {self.workspace.reading.name}. {self._standing()}")
        self.read_node()

    def _standing(self) -> str:
        tree, figure = self.tree, self.workspace.train_fit.figure() or 0
        fit = f"accuracy {percent(figure, 1)}" if tree.classes else f"RMSE {short_number(figure)}"
        return (
            f"The tree for {tree.target} has {leaves_text(len(tree.leaves))}, and training {fit}."
        )

    def _read_tree(self, _: str) -> None:
        self.talk.say(self._standing())
        nodes = len(self.tree.nodes)
        self.talk.say_some((node_sentence(self.tree, number) for number in range(nodes)), nodes)

    def read_node(self, _: str = "") -> None:
        self.talk.say(node_sentence(self.tree, self.number))
        self._read_branches()
        summary = self.tree.nodes[self.number].summary
        if summary.size and not summary.is_pure:
            self._read_ranking()

    def _read_branches(self) -> None:
        below = self.tree.children[self.number]
        self.talk.say_some((node_sentence(self.tree, child) for child in below), len(below))

    def _read_ranking(self) -> None:
        view = self._view()
        ranking, criterion = view.ranking, view.ranking.scoring.criterion
        if is_hidden := isinstance(view, HiddenView):
            self.talk.say("The scores are hidden until you split. The attributes are:")
        else:
            impurity = f"{IMPURITY_NAMES[criterion]} here is {short_number(ranking.impurity)}"
            self.talk.say(f"The {impurity}. By {score_name(criterion)}, the attributes are:")
        said = (_entry_sentence(entry, is_hidden) for entry in ranking.entries)
        self.talk.say_some(said, len(ranking.entries))

    def _go(self, typed: str) -> None:
        last = len(self.tree.nodes) - 1
        if not (typed.isdecimal() and len(typed) < 10 and int(typed) <= last):
            raise UserError(f"Give a node's number, from 0 to {last}. tree reads them out.")
        self.address = self.tree.address(int(typed))
        self.read_node()

    def _next(self, _: str) -> None:
        leaves = ((leaf, self.tree.nodes[leaf].summary) for leaf in self.tree.leaves)
        if not (mixed := [leaf for leaf, each in leaves if each.size and not each.is_pure]):
            raise UserError("Every leaf is pure.")
        self._go(str(next((leaf for leaf in mixed if leaf > self.number), mixed[0])))

    def _up(self, _: str) -> None:
        if not self.number:
            raise UserError("This is the root.")
        self._go(str(self.tree.parents[self.number]))

    def _named(self, view: NodeView, typed: str) -> Entry | None:
        """The attribute, if a name alone was typed."""
        if not typed:
            raise UserError("Name an attribute after the command. here reads them out.")
        name = view.parsed(typed)
        return next((entry for entry in view.ranking.entries if entry.name == name), None)

    def _tried(self, view: NodeView, typed: str) -> Trial:
        if (entry := self._named(view, typed)) and entry.ways > MOST_BRANCHES:
            raise UserError(f"That has {entry.ways:,} branches; the most is {MOST_BRANCHES:,}.")
        return view.typed(typed)

    def _counts(self, typed: str) -> None:
        view = self._view()
        if entry := self._named(view, typed):
            grid, rest = attribute_counts(self.tree, view, entry, MOST_SAID)
        else:
            grid, rest = split_counts(self.tree, view, view.typed(typed).split), 0
        self.talk.say_some(grid_sentences(grid), len(grid) - 1 + rest)

    def _rows(self, _: str) -> None:
        train = self.workspace.train.sample
        rows = self.tree.cases_at(self.number, train).rows
        columns = (train.target, *train.attributes)
        if sample := self.workspace.sample_text:
            self.talk.say(f"In {sample}, this node has {counted(len(rows), 'row')}.")

        def sentence(row: int) -> str:
            cells = (f"{each.name} {cell_text(each, row) or 'missing'}" for each in columns)
            return f"Row {row + 1}: {', '.join(cells)}."

        self.talk.say_some(map(sentence, rows[:MOST_SAID].tolist()), len(rows))

    def _working(self, typed: str) -> None:
        if isinstance(view := self._view(), HiddenView):
            raise UserError(CHOOSE_FIRST)
        in_use = self.tree.nodes[self.number].split
        trial = view.trial(in_use) if in_use and not typed else self._tried(view, typed)
        self.talk.say(*working_sentences(self.tree, trial, self.workspace.settings.criterion))

    def _split(self, typed: str) -> None:
        view = self._view()
        if view.ranking.summary.is_pure:
            raise UserError("This node is pure, so no split can gain. next goes to a mixed leaf.")
        trial = self._tried(view, typed)
        self._change(with_split(self.workspace, self.number, trial.split))
        score = f"{score_name(trial.criterion)} {short_number(trial.score)}"
        self.talk.say(f"Split on {' and '.join(trial.split.columns)}: {score}.")
        if isinstance(view, HiddenView):
            self._read_ranking()
        self._read_branches()

    def _unsplit(self, _: str) -> None:
        if not self.tree.nodes[self.number].split:
            raise UserError("This node is a leaf. up goes to the split above it.")
        self._change(without_split(self.workspace, self.number))
        self.talk.say("Removed the split.", node_sentence(self.tree, self.number))

    def _grow(self, _: str) -> None:
        self._change(grown(self.workspace, self.number))
        self.talk.say(self._standing())

    def _undo(self, _: str) -> None:
        if not self._past:
            raise UserError("There is nothing to undo.")
        self._keep(self._past[-1][0])
        self.workspace, self.address = self._past.pop()
        self.talk.say(f"Undone. {self._standing()}", node_sentence(self.tree, self.number))

    def _change(self, edited: Workspace) -> None:
        self._keep(edited)
        self._past = [*self._past[1 - MOST_UNDONE :], (self.workspace, self.address)]
        self.workspace = edited

    def _keep(self, edited: Workspace) -> None:
        text = model_text(edited.model)
        if most := self.access.largest_tree():
            self.autosave.require_room(edited.model, text, most)
        if self.exercise:
            self.exercise.check(edited)
        self.autosave.save(edited.model, text)

    def _save(self, name: str) -> None:
        if not name:
            raise UserError("Name the file, such as: save tree.json")
        path, model = self.access.to_write(name), self.workspace.model
        refuse_to_replace(path, files_of(model))
        if not path.exists() or self.talk.agrees(f"{name} already exists. Replace it?"):
            write_atomically(path, model_text(model))
            self.talk.say(f"Saved {name}.")


def _entry_sentence(entry: Entry, is_hidden: bool) -> str:
    aside = ", set aside" if entry.set_aside else ""
    if is_hidden and needs_typing(entry):
        return f"{entry.name}: you say where to split it{aside}."
    if not entry.ways:
        return f"{entry.name}: {why_no_split(entry)}."
    score = "" if is_hidden else f"{short_number(entry.score)}, "
    return f"{entry.name}: {score}{best_split_text(entry).replace(' | ', ' against ')}{aside}."
