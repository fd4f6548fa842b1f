"""The options that several functions share, each written once with its type and its meaning.

An editor reads them from `**options: Unpack[...]`, and `arguments.checked` shows them to `help`.
tests/api/test_arguments.py keeps them the same as the command line's.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from tui_tree.language.shape import listed_values, named_formula, named_order
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.workspace.choices import CHOICES

Name = str | int | tuple[Any, ...]
"""A column's label in its frame."""
Names = str | int | Iterable[str | int]
Texts = str | Iterable[str]
AlgorithmName = Literal["auto", "id3", "c45", "cart", "lookahead"]
CriterionName = Literal["entropy", "gain-ratio", "gini", "error", "variance"]
SplitsName = Literal["multiway", "binary"]
GapsName = Literal["branch", "fractions"]
ChanceName = Literal["allow", "skip"]
PruneName = Literal["none", "cv", "cv-1se", "pessimistic", "reduced-error"]
Orders = Mapping[Any, Iterable[Any]] | Texts
Payoffs = Mapping[tuple[Any, Any], float] | Texts

_LISTS = ("ignore", "use", "categorical", "numeric", "date", "missing", "where")
_NAMES = ("target", "weight", "count", "sheet")


class FileOptions(TypedDict, total=False):
    """How to read data. Each overrules a guess."""

    table: Annotated[str | None, "If the data is a database: a table or a view."]
    query: Annotated[str | None, "If the data is a database: one SELECT, whose rows are used."]
    categorical: Annotated[Names | None, "Columns to read as categories."]
    numeric: Annotated[Names | None, "Columns to read as numbers."]
    date: Annotated[Names | None, "Columns to read as dates."]
    order: Annotated[Orders | None, "Ordered categories, as {'dose': ['low', 'high']}."]
    missing: Annotated[
        str | float | Iterable[str | float] | None,
        "What means missing, in place of NA, ? and such.",
    ]
    sheet: Annotated[str | int | None, "A workbook's sheet, by name or by number from 1."]
    separator: Annotated[str | None, "The character between cells, or 'tab' or 'space'."]
    encoding: Annotated[str | None, "Such as 'utf-8' or 'cp1252'."]
    skip: Annotated[int | None, "The number of lines above the table."]
    header: Annotated[bool | None, "Whether the first row holds the columns' names."]
    decimal: Annotated[Literal[".", ","] | None, "The decimal mark."]
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, "How to read 01/02/03."]
    units: Annotated[Literal["keep", "drop"] | None, "What to do with the row under the header."]
    totals: Annotated[Literal["keep", "drop"] | None, "What to do with the last row."]
    index: Annotated[Literal["keep"] | None, "Use a file's unnamed first column."]
    ragged: Annotated[Literal["skip"] | None, "Leave out lines with too many or too few cells."]


class LearningOptions(FileOptions, total=False):
    """Those of a forest and of a single tree alike."""

    in_database: Annotated[bool | None, "Leave the rows where they are, as an Ibis table's are."]
    count: Annotated[Name | None, "The column of how many cases each row stands for, or 'none'."]
    weight: Annotated[Name | None, "The column of how much each row matters, as one case."]
    task: Annotated[Literal["classify", "regress"] | None, "By default, the target's values say."]
    ignore: Annotated[Names | None, "Columns to leave out."]
    use: Annotated[Names | None, "Columns never to set aside as identifiers."]
    derive: Annotated[Mapping[str, str] | Texts | None, "New columns, as {'late': 'delay > 15'}."]
    where: Annotated[Texts | None, "Conditions that a row must meet, such as 'Sex = Female'."]
    algorithm: Annotated[AlgorithmName | None, "Sets whatever you don't. The default is 'auto'."]
    criterion: Annotated[CriterionName | None, "How splits are scored."]
    splits: Annotated[SplitsName | None, "A branch for each category, or two groups."]
    gaps: Annotated[GapsName | None, "Missing values go down one branch, or down all in part."]
    chance: Annotated[ChanceName | None, "Whether a gain that is largely chance may be chosen."]
    min_leaf: Annotated[float | None, "The fewest rows in a branch."]
    min_gain: Annotated[float | None, "The least score worth a split."]
    max_depth: Annotated[int | None, "The most splits on the way to a leaf."]
    test: Annotated[float | None, "A share of the rows to hold out, such as 0.3."]
    test_where: Annotated[str | None, "Hold out the rows that meet this condition."]
    seed: Annotated[int | None, "For held-out rows, folds and draws. The default is 0."]


class TreeOptions(LearningOptions, total=False):
    """All of them."""

    max_leaves: Annotated[int | None, "The most leaves, grown best first."]
    prune: Annotated[PruneName | None, "By default, as the algorithm does."]
    laplace: Annotated[bool | None, "Smooth the leaves' probabilities."]
    shrinkage: Annotated[float | None, "Pull a small node's estimate towards its parent's."]
    focus: Annotated[str | float | None, "The class of interest; by default the rarer of two."]
    cutoff: Annotated[float | None, "Predict that class from this probability up."]
    payoff: Annotated[Payoffs | None, "What outcomes earn, as {(actual, predicted): value}."]


class SortedOptions(NamedTuple):
    reading: ReadOptions
    roles: Roles
    choices: dict[str, Any]
    """Those on the method, named as the fields of Settings."""


def sorted_options(options: Mapping[str, Any], target: object = None) -> SortedOptions:
    given = {name: v for name, v in {**options, "target": target}.items() if v is not None}
    given |= {name: several(given[name]) for name in _LISTS if name in given}
    given |= {name: " ".join(several(given[name])) for name in _NAMES if name in given}
    if not isinstance(given.get("payoff", {}), Mapping):
        given["payoff"] = several(given["payoff"])
    if "derive" in given:
        pairs = _named(given["derive"], named_formula)
        given["derive"] = tuple((str(name), str(formula)) for name, formula in pairs)
    if "order" in given:
        pairs = _named(given["order"], named_order)
        given["order"] = tuple((str(name), _in_order(values)) for name, values in pairs)

    def among(names: Iterable[str]) -> dict[str, Any]:
        return {name: given[name] for name in names if name in given}

    reading, roles = (among(field.name for field in fields(each)) for each in (ReadOptions, Roles))
    return SortedOptions(ReadOptions(**reading), Roles(**roles), among(CHOICES))


def _named(value: object, parse: Callable[[str], tuple[str, Any]]) -> Iterable[tuple[Any, Any]]:
    """A dict, or the command line's texts."""
    return value.items() if isinstance(value, Mapping) else map(parse, several(value))


def _in_order(values: object) -> tuple[str, ...]:
    return listed_values(values) if isinstance(values, str) else several(values)


def several(value: object) -> tuple[str, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    return () if value is None else (str(value),)
