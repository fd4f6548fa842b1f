"""What a user can say about a file, and what reading it found. All of it is saved in tree files."""

from dataclasses import dataclass

CHOICES = {
    "decimal": (".", ","),
    "date_order": ("dmy", "mdy", "ymd"),
    "totals": ("keep", "drop"),
    "units": ("keep", "drop"),
    "index": ("keep",),
    "ragged": ("skip",),
}


@dataclass(frozen=True)
class ReadOptions:
    """Each field overrules one guess, and has the name of its command-line option."""

    sheet: str | None = None
    """A workbook's sheet, by name or by number from 1."""
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None
    """Whether the table's first row holds the columns' names."""
    skip: int | None = None
    """How many lines stand above the table."""
    missing: tuple[str, ...] | None = None
    """The texts that mean missing, in place of the usual ones. Empty cells always do."""
    decimal: str | None = None
    """'.' or ','."""
    date_order: str | None = None
    """'dmy', 'mdy' or 'ymd'."""
    totals: str | None = None
    """'keep' or 'drop' the last row."""
    units: str | None = None
    """'keep' or 'drop' the row under the header."""
    index: str | None = None
    """'keep' an unnamed first column that only labels the rows."""
    ragged: str | None = None
    """'skip' the lines with too many or too few cells."""
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    order: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each ordered category's name, and its values from the lowest up."""
    in_database: bool = False
    """The rows stay where they are, and a database counts them."""
    old_rules: bool = False
    """No option: work saved in format 1 sets it, to get the table that it was made on."""


@dataclass(frozen=True)
class Roles:
    """The part that each column plays, with any new columns and a filter on the rows."""

    target: str | None = None
    weight: str | None = None
    """How much each row matters, as one case. '' means none, and no guess at a count either."""
    task: str | None = None
    """'classify' or 'regress'."""
    ignore: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    """Attributes that are never set aside."""
    count: str | None = None
    """How many separate cases each row stands for. None means guess; '' means one each."""
    kinds_by_line: bool = False
    """The count has no say in the columns' kinds and spellings, as in work saved in format 1."""
    derive: tuple[tuple[str, str], ...] = ()
    """Each new column's name and formula."""
    where: tuple[str, ...] = ()
    """Conditions that a row must meet to be used."""


GUESS_FORM = ReadOptions()
GUESS_ROLES = Roles()


@dataclass(frozen=True)
class ColumnFormat:
    """How a column was read, so that another file can be read in the same way.

    A cell's text is stripped and composed (NFC). It is then missing if it is empty or in
    `missing`; else it is the level in `any_case` that has the same `lower()`, or the one in
    `numerals` that is the same number; else it is itself.
    """

    name: str
    kind: str
    """'categorical', 'numeric' or 'date'."""
    missing: tuple[str, ...] = ()
    decimal: str = "."
    date_order: str | None = None
    """'dmy', 'mdy' or 'ymd', for dates that don't start with a four-digit year."""
    boolean: bool = False
    """The levels are among 'False' and 'True'."""
    any_case: tuple[str, ...] = ()
    """The levels that are words, and so match in any letter case."""
    spellings: tuple[tuple[str, str], ...] = ()
    """Each cell text that was seen to differ from its level, as (text, level)."""
    unit: str = ""
    """What stood beside the numbers, such as '%' or 'kg'."""
    stored_as: str | None = None
    """'numbers' for a frame's categories of numbers, and 'text' for a frame's strings; or
    'spelled', if those wrote each level in one way, and `spellings` gives it back."""
    heading: str | None = None
    """The name as the source has it, if that needed tidying. A database knows only this one."""
    numerals: tuple[str, ...] = ()
    """The levels that are whole numbers, and that no other level equals as a number."""
    has_bounds: bool = False
    """Some of its numbers were written like <5 or 10+."""
    bounds_missing: bool = False
    """Such a cell is missing, as in work saved in format 1."""
    has_times: bool = False
    """Its numbers are times of day or durations, in seconds."""
    order: tuple[str, ...] = ()
    """If its categories are ordered, they are these, from the lowest up."""


@dataclass(frozen=True)
class Note:
    """Something that a user should know. The text names its column, so it can stand alone."""

    text: str
    column: str | None = None
