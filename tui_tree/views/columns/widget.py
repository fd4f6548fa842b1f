"""How each column was read, and the part that it plays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from tui_tree.drawing.lines import (
    Line,
    Span,
    clipped,
    columns,
    fit,
    indented,
    line_width,
    ruled,
    width_of,
    wrapped,
)
from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Column, Floats, Kind
from tui_tree.reading.roles import CLASSIFY, REGRESS, Prepared
from tui_tree.text import count, counted
from tui_tree.ui.commands import shaping
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.modals.text import TextDialog, paragraphs
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View
from tui_tree.views.columns.arithmetic import BINS, Profile, profile
from tui_tree.views.columns.text import KIND_NAMES, contents_text, histogram
from tui_tree.workspace.columns import (
    Role,
    role_of,
    with_kind,
    with_role,
    with_task,
    without_derived,
)
from tui_tree.workspace.state import Workspace

ROLE_STYLES = {
    Role.TARGET: "accent bold",
    Role.WEIGHT: "accent",
    Role.COUNT: "accent",
    Role.USED: "",
}
ROLE_CHOICES = {
    Role.IGNORED: ("Ignore it", "Leave it out of the ranking and the tree"),
    Role.USED: ("Use it", "Rank it with the other attributes"),
    Role.TARGET: ("Make it the target", "Explain it with a new tree"),
    Role.COUNT: ("Make it the count", "Each row stands for this many separate cases"),
    Role.WEIGHT: ("Make it the weight", "Each row is one case, and matters this much"),
}
KIND_HINTS = {
    Kind.CATEGORICAL: "Each value stands alone, in no order",
    Kind.NUMERIC: "Split at cuts; other text becomes missing",
    Kind.DATE: "Split at cuts in time; other text becomes missing",
}


class ColumnsView(View, ListPane):
    BINDINGS = [
        bound("space", "change", "Ignore this column, or use it again", "ignore/use"),
        bound("enter", "choose", "Change its role or its kind", "role, kind"),
        bound("/", "find", "Find a column by name", "find"),
        bound("N", "show_notes", "Read all the notes on this file", "notes"),
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._profiles: dict[Column, Profile] = {}
        self._weights: Floats | None = None
        self._longest_name = 0
        self._noted: Prepared | None = None
        self.notes: dict[str | None, list[str]] = {}
        """By column, with those on the whole file under None."""

    @property
    def column(self) -> Column:
        return self.explorer.workspace.table.columns[self.cursor]

    def follow(self) -> None:
        workspace = self.explorer.workspace
        if self._noted is not workspace.prepared:
            self._noted, self.notes = workspace.prepared, {}
            self._longest_name = max(map(width_of, workspace.table.by_name))
            for note in workspace.notes:
                name = note.column if note.column in workspace.table.by_name else None
                self.notes.setdefault(name, []).append(note.text)
            for name, reason in workspace.train.set_aside.items():
                self.notes.setdefault(name, []).append(f"'{name}' is set aside as an {reason}.")
            for name, formula in workspace.roles.derive:
                self.notes.setdefault(name, []).insert(0, f"'{name}' = {formula}")
        super().follow()
        near = self.app.size.height
        self._fetch_profiles(
            workspace.table.columns[max(0, self.cursor - near) : self.cursor + near]
        )

    def title(self) -> str:
        workspace = self.explorer.workspace
        ignored = len(workspace.roles.ignore)
        return f"Columns · {self.length():,}" + (f" · {ignored:,} ignored" if ignored else "")

    def legend(self) -> Line:
        total = sum(map(len, self.notes.values()))
        return [("N", "key"), (f" shows the {counted(total, 'note')}", "dim")] if total else []

    def length(self) -> int:
        return len(self.explorer.workspace.table.columns)

    def action_find(self) -> None:
        options = [
            Option(column.name, "", partial(self.place, index))
            for index, column in enumerate(self.explorer.workspace.table.columns)
        ]
        self.app.show(Picker("Find a column", options, self.cursor))

    def action_show_notes(self) -> None:
        texts = [part for notes in self.notes.values() for text in notes for part in (text, "")]
        texts = texts[:-1] or ["There are none: the file was read just as it stands."]
        self.app.show(TextDialog("Notes on this file", paragraphs(texts)))

    def action_change(self) -> None:
        is_ignored = role_of(self.explorer.workspace, self.column.name) is Role.IGNORED
        self._give_role(self.column.name, Role.USED if is_ignored else Role.IGNORED)

    def action_choose(self) -> None:
        workspace, name, kind = self.explorer.workspace, self.column.name, self.column.kind
        role = role_of(workspace, name)
        options = [
            Option(*texts, partial(self._give_role, name, other))
            for other, texts in ROLE_CHOICES.items()
            if role not in (other, Role.TARGET)
            and (other not in (Role.WEIGHT, Role.COUNT) or kind is Kind.NUMERIC)
        ]
        if role is Role.TARGET and kind is not Kind.CATEGORICAL:
            task, as_what = (REGRESS, "a mean") if workspace.tree.classes else (CLASSIFY, "classes")
            change = partial(self._edit, name, f"is predicted as {as_what}", with_task, task)
            options.append(Option(f"Predict {as_what}", "The splits stay", change))
        is_derived = name in workspace.reading.shape.formulas
        if is_derived:
            remove = partial(self._edit, name, "is removed", without_derived, name)
            options += [
                Option(
                    "Change its formula",
                    dict(workspace.roles.derive)[name],
                    partial(shaping.derive, self.app, name),
                ),
                Option("Remove it", "With the splits on it", remove),
            ]
        elif kind is Kind.CATEGORICAL:
            ask = partial(shaping.order, self.app, self.column)
            options.append(Option("Put it in order", "Such as low, medium, high", ask))
        for other, hint in () if is_derived else KIND_HINTS.items():
            if other is not kind or self.column.order:
                said = f"is read as {KIND_NAMES[other]}"
                change = partial(self._edit, name, said, with_kind, name, other)
                options.append(Option(f"Read it as {KIND_NAMES[other]}", hint, change))
        self.app.show(Picker(f"{clipped(name, 30)} · {KIND_NAMES[kind]} · {role}", options))

    def _give_role(self, name: str, role: Role) -> None:
        self._edit(name, "", with_role, name, role)

    def _edit(self, name: str, said: str, edit: Callable[..., Workspace], *given: object) -> None:
        """With nothing `said`, the column's new role is told."""

        def told(after: Workspace) -> str:
            if said:
                return f"'{name}' {said}."
            role = role_of(after, name)
            article = "the " if role in (Role.TARGET, Role.WEIGHT, Role.COUNT) else ""
            return f"'{name}' is now {article}{role}."

        shaping.reshape(
            self.explorer, lambda workspace: edit(workspace, *given), told, "Its splits are gone"
        )

    def draw(self, width: int, height: int) -> Page:
        on_file = " ".join(self.notes.get(None, []))
        lines = indented(wrapped(on_file, width - 2, "accent"))[: height // 5] if on_file else []
        below = min(height // 3, 4) if height > 5 else 0
        sight = self.in_sight(height - len(lines) - 1 - below)
        shown = self.explorer.workspace.table.columns[sight.start : sight.stop]
        name_width = max(min(self._longest_name, max(width - 62, 12), 32), 6)
        # Headings as wide as their cells can be keep the table still while it scrolls.
        headings = (
            fit("column", name_width),
            fit("role", 9),
            fit("kind", 10),
            " values",
            "missing",
        )
        rows = [[(text, "dim") for text in (*headings, fit("", BINS))]]
        rows += [self._cells(column, name_width) for column in shown]
        heading, *figures = columns(rows, right=(3, 4), gap=1 + (width >= 76))
        lines.append([(" ", ""), *heading])
        room = width - line_width(heading) - 3
        items = [[*line, self._remark(c, room)] for c, line in zip(shown, figures, strict=True)]
        page = self.listing(lines, sight, items, width)
        if below:
            page.lines.extend([[]] * (height - below - len(page.lines)) + self._details(width))
        return page

    def _fetch_profiles(self, shown: Sequence[Column]) -> None:
        """Only the columns near the cursor are looked at, each once."""
        workspace = self.explorer.workspace
        weights, amounts = workspace.whole.weights, (workspace.roles.weight, workspace.roles.count)
        if weights is not self._weights:
            self._weights, self._profiles = weights, {}
        wanted = tuple(column for column in shown if column not in self._profiles)

        def work(progress: Progress) -> dict[Column, Profile]:
            found = {}
            for done, column in enumerate(wanted):
                progress(done / len(wanted))
                found[column] = profile(column, None if column.name in amounts else weights)
            return found

        if wanted:
            key = (wanted, workspace.whole)
            cost = 4 * workspace.table.length * len(wanted)
            self._profiles |= (
                self.explorer.fetch("columns", key, work, cost, "Counting", False) or {}
            )

    def _cells(self, column: Column, name_width: int) -> list[Span]:
        role, found = role_of(self.explorer.workspace, column.name), self._profiles.get(column)
        faded = "dim" if role is Role.IGNORED else ""
        return [
            (clipped(column.name, name_width), faded or "bold"),
            (role, ROLE_STYLES.get(role, "dim")),
            ("ordered" if column.order else KIND_NAMES[column.kind], faded),
            (count(found.distinct) if found else "…", faded),
            (count(found.missing), faded if found.missing else "dim") if found else ("", ""),
            (histogram(found) if found else "", faded or "accent"),
        ]

    def _remark(self, column: Column, room: int) -> Span:
        has_room = room >= 24
        if notes := self.notes.get(column.name):
            text = notes[0].removeprefix(f"'{column.name}' ") if has_room else "note"
            return f" ! {text}", "accent"
        found = self._profiles.get(column)
        return f" {contents_text(found, column.kind)}" if found and has_room else "", "dim"

    def _details(self, width: int) -> list[Line]:
        column, found = self.column, self._profiles.get(self.column)
        lines = [ln for note in self.notes.get(column.name, []) for ln in wrapped(note, width - 2)]
        if found:
            lines += wrapped(contents_text(found, column.kind), width - 2, "dim")
        return [ruled([(column.name + " ", "bold")], width), *indented(lines)]
