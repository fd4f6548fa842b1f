"""A small table that was typed or pasted, and so lives in the tree that is saved."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Self

from tui_tree.engine.table import Table
from tui_tree.errors import UserError
from tui_tree.text import cell_text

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

    @classmethod
    def new(cls, text: str) -> Self:
        return cls(text, NAME, mark_of(hashlib.sha256(text.encode(errors="replace")).hexdigest()))

    def as_bytes(self) -> bytes:
        """Without the rules of a Markdown table, and with tabs for columns lined up by spaces."""
        if len(self.text) > LONGEST:
            raise UserError(TOO_LONG)
        lines = [line for line in self.text.splitlines() if not _is_rule(line)]
        filled = [line.strip() for line in lines if line.strip()]
        gaps = {len(_WIDE_GAP.findall(line)) for line in filled}
        if len(gaps) == 1 and gaps != {0} and not re.search("[\t,;|]", filled[0]):
            lines = [_WIDE_GAP.sub("\t", line) for line in filled]
        return "\n".join([*lines, ""]).encode(errors="replace")


def _is_rule(line: str) -> bool:
    return len(line) < 2000 and "|" in line and bool(_RULE.fullmatch(line))


def mark_of(fingerprint: str) -> str:
    return FROM_NO_FILE + fingerprint[:16]


def table_text(table: Table) -> str:
    """Cells between commas, in columns that line up."""
    if table.cell_count > LONGEST // 4:
        raise UserError(TOO_LONG)
    columns = [
        [
            _cell(each)
            for each in (column.name, *(cell_text(column, r) for r in range(table.length)))
        ]
        for column in table.columns
    ]
    padded = [_padded(cells) for cells in columns[:-1]]
    text = "".join(" ".join(row).rstrip() + "\n" for row in zip(*padded, columns[-1], strict=True))
    if len(text) > LONGEST:
        raise UserError(TOO_LONG)
    return text


def _padded(cells: list[str]) -> list[str]:
    width = min(max(map(len, cells)), 24) + 1
    return [f"{cell},".ljust(width) for cell in cells]


def _cell(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if re.search("[,\"\n]|^['#]", text) else text
