"""A tree put to work on other data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from tui_tree.describing.stops import stopped_text, values_text
from tui_tree.engine.blending import Ends, ends_of
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.table import Floats, Ints, Mask, Rows
from tui_tree.export.lines import csv_lines
from tui_tree.export.spreadsheet import csv_line, csv_rows
from tui_tree.model import Model
from tui_tree.reading.options import GUESS_FORM, ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source
from tui_tree.text import counted
from tui_tree.workspace.other_data import read_for

EXAMPLES = 3
PIECE_CELLS = 6_000_000


@dataclass(frozen=True, eq=False)
class Predicted:
    """Each array has an entry for every row, and is worked out only when asked for."""

    model: Model
    reading: Reading
    by_row: Mapping[str, np.ndarray] = field(default_factory=dict)
    """More columns to add, each with a value for every row."""

    @cached_property
    def ends(self) -> Ends:
        return ends_of(self.model.tree, self.reading.table)

    @property
    def stops(self) -> Ints:
        """The number of each row's leaf, or of the node where it stopped early or was spread."""
        return self.ends.stops

    def probabilities(self) -> Floats:
        """[row, class]"""
        return self.ends.estimates.take(self.ends.outcomes, axis=0)

    @property
    def stopped_early(self) -> Mask:
        return self.ends.is_early

    @property
    def notes(self) -> list[str]:
        """How the data was read, and which rows stopped early."""
        notes = [note.text for note in self.reading.notes]
        if len(rows := np.flatnonzero(self.stopped_early)):
            notes.append(f"{stopped_text(len(rows))} {self._examples(rows)}")
        kept, where = self.reading.kept, " and ".join(self.model.roles.where)
        if kept is not None and (others := len(kept) - int(kept.sum())):
            notes.append(
                f"The tree was learned from the rows where {where}, "
                f"and is a poor guide to {counted(others, 'other row')} here."
            )
        return notes

    def _examples(self, rows: Rows) -> str:
        tree, reading = self.model.tree, self.reading
        told = [
            f"{reading.row_name(row)} at node {self.stops[row]}, where "
            + values_text(tree, int(self.stops[row]), reading.table, row)
            for row in rows[:EXAMPLES].tolist()
        ]
        more = f"; and {len(rows) - EXAMPLES:,} more" if len(rows) > EXAMPLES else ""
        return f"Stopped: {'; '.join(told)}{more}."

    @cached_property
    def ending(self) -> str:
        """What the added columns' names end in, all alike, if the data has any of them already."""
        return unused_ending([*self._added, *self.by_row], self.reading.names)

    @cached_property
    def _added(self) -> dict[str, np.ndarray]:
        """Each added column's value for each outcome."""
        tree, ends = self.model.tree, self.ends
        leaf = np.append(np.arange(len(tree.nodes)), ends.stops[ends.blended])
        if not tree.classes:
            return {"prediction": ends.predictions, "leaf": leaf}
        shares = zip(tree.classes, ends.estimates.T, strict=True)
        return {
            "prediction": np.array(tree.classes, object)[ends.predictions],
            **{f"probability: {name}": each for name, each in shares},
            "leaf": leaf,
        }

    def csv(self, progress: Progress = unwatched) -> Iterator[str]:
        """The data as it was written, then the prediction, the probabilities and the leaf.

        It comes in pieces, since cells as text take many times the memory of the table.
        """
        added = [name + self.ending for name in (*self._added, *self.by_row)]
        names = [*self.reading.names, *added]
        yield csv_line(names)
        for rows, lines in csv_lines(self.reading, 1 + PIECE_CELLS // len(names)):
            progress(rows[0] / self.reading.table.length)
            parts = lines * 2
            parts[::2], parts[1::2] = lines, self._line_ends(rows)
            yield "".join(parts)

    def _line_ends(self, rows: Rows) -> list[str]:
        """What follows each row's own cells. It is made once for the rows that end alike."""
        outcomes = self.ends.outcomes[rows]
        places, outcomes = (
            (np.arange(len(rows)), outcomes) if self.by_row else pd.factorize(outcomes)
        )
        added = {name: values[outcomes] for name, values in self._added.items()}
        added |= {name: cells[rows] for name, cells in self.by_row.items()}
        ends = [f",{line}\n" for line in csv_rows(pd.DataFrame(added, copy=False))]
        found: list[str] = np.array(ends, object)[places].tolist()
        return found


def unused_ending(names: Sequence[str], taken: Iterable[str]) -> str:
    """What to end some names with, such as ' (2)', so that none of them is taken in any case."""
    folded = {name.casefold() for name in taken}
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    return next(e for e in endings if folded.isdisjoint(name.casefold() + e for name in names))


def predicted(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Predicted:
    return Predicted(model, read_for(model, source, model.tree.columns, options, progress))
