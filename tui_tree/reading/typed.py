"""A small table that was typed or pasted, and so lives in the tree that is saved."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.reading.cells import Sheet
from tui_tree.reading.files import read_bytes
from tui_tree.reading.layout import Expected
from tui_tree.reading.options import ColumnFormat, ReadOptions
from tui_tree.text import cell_text, visible

LONGEST = 100_000
NAME, FROM_NO_FILE = "typed table", "typed:"
TOO_LONG = f"A typed table can have at most {LONGEST:,} characters. Open a larger one as a file."
_RULE = re.compile(r"[-:|+ ]*-{3}[-:|+ ]*")
_WIDE_GAP = re.compile(" {2,}")


@dataclass(frozen=True)
class Typed:
    text: str = field(repr=False)
    name: str
    original: str
    """Where the table that it was edited from is, or else a mark of how it was first typed."""
    formats: tuple[ColumnFormat, ...] = ()
    marked: tuple[tuple[str, str], ...] = ()
    """How that table's columns were read, and the roles that its file gave them."""

    @classmethod
    def new(cls, text: str) -> Self:
        return cls(text, NAME, mark_of(hashlib.sha256(text.encode(errors="replace")).hexdigest()))

    def sheet(self, options: ReadOptions, expected: Expected, progress: Progress) -> Sheet:
        """An edited table is laid out as `table_text` wrote it, whatever its file was like."""
        known = replace(options, encoding="utf-8")
        if self.formats:
            known = replace(known, separator=",", header=True, skip=0, sheet=None, ragged=None)
            known = replace(known, totals="keep", units="keep", index="keep")
        sheet = read_bytes(self.as_bytes(), known, expected, progress)
        earlier = {each.name: each for each in self.formats}
        return replace(sheet, earlier=earlier, roles={**sheet.roles, **dict(self.marked)})

    def as_bytes(self) -> bytes:
        """Without the rules of a Markdown table, and with tabs for columns lined up by spaces."""
        if len(self.text) > LONGEST:
            raise UserError(TOO_LONG)
        lines = [
            line for line in re.split("\r\n|\r|\n", self.text.rstrip("\r\n")) if not _is_rule(line)
        ]
        filled = [line.strip() for line in lines if line.strip()]
        gaps = {len(_WIDE_GAP.findall(line)) for line in filled}
        if len(gaps) == 1 and gaps != {0} and not re.search("[\t,;|]", filled[0]):
            lines = [_WIDE_GAP.sub("\t", line) for line in filled]
        return "\n".join([*lines, ""]).encode(errors="replace")


def is_table_text(data: str) -> bool:
    """Whether it is a table's own text, and not a name."""
    return "\n" in data.strip()


def _is_rule(line: str) -> bool:
    return len(line) < 2000 and "|" in line and bool(_RULE.fullmatch(line))


def mark_of(fingerprint: str) -> str:
    return FROM_NO_FILE + fingerprint[:16]


def table_text(table: Table, formats: Sequence[ColumnFormat]) -> str:
    """Cells between commas, in columns that line up."""
    if table.cell_count > LONGEST // 4:
        raise UserError(TOO_LONG)
    columns = list(map(_cells, table.columns, formats))
    padded = [_padded(cells) for cells in columns[:-1]]
    text = "".join(" ".join(row).rstrip() + "\n" for row in zip(*padded, columns[-1], strict=True))
    if len(text) > LONGEST:
        raise UserError(TOO_LONG)
    return text


def _cells(column: Column, format_: ColumnFormat) -> list[str]:
    """Its name, and then its values as its format reads them."""
    texts = [cell_text(column, row) for row in range(len(column.values))]
    if column.kind is Kind.NUMERIC:
        texts = [text.replace(".", format_.decimal) for text in texts]
    if any(text != visible(text) for text in (column.name, *column.levels)):
        raise UserError(
            f"'{column.name}' has characters that can't be shown, so it can't be edited."
        )
    return list(map(_cell, [column.name, *texts]))


def _padded(cells: list[str]) -> list[str]:
    width = min(max(map(len, cells)), 24) + 1
    return [f"{cell},".ljust(width) for cell in cells]


def _cell(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if re.search("[,\"\n]|^['#]", text) else text
