"""Categories: which spellings are the same value."""

import unicodedata

from tui_tree.reading.options import ColumnFormat


def clean_text(text: str) -> str:
    """A cell's text without the spaces around it, in composed Unicode."""
    return unicodedata.normalize("NFC", text.strip())


def clean_category(text: str, column: ColumnFormat) -> str | None:
    """The level that a cell's text stands for, or None if it is missing."""
    text = clean_text(text)
    if not text or text in column.missing:
        return None
    return {level.lower(): level for level in column.any_case}.get(text.lower(), text)
